//! The record of untrusted text that a session has seen.

use std::collections::BTreeSet;
use std::fmt;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use serde::de::{self, value::MapAccessDeserializer};
use serde::{Deserialize, Deserializer, Serialize};

/// What kind of untrusted text it was.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum TaintKind {
    /// An agent's body.
    Agent,
    /// An agent's memory.
    Memory,
    /// A skill's body or one of its resources.
    Skill,
    /// A skill's or agent's description.
    Description,
    /// Something that the host recorded, such as a fetched page.
    Host,
}

impl TaintKind {
    /// The kind as one word, as it is saved.
    pub fn as_str(self) -> &'static str {
        match self {
            TaintKind::Agent => "agent",
            TaintKind::Memory => "memory",
            TaintKind::Skill => "skill",
            TaintKind::Description => "description",
            TaintKind::Host => "host",
        }
    }
}

/// One piece of untrusted text.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Taint {
    kind: TaintKind,
    source: String,
}

impl Taint {
    /// Text of this kind from `source`, a path or a URL.
    pub fn new(kind: TaintKind, source: impl Into<String>) -> Taint {
        Taint { kind, source: source.into() }
    }

    /// What kind of text it was.
    pub fn kind(&self) -> TaintKind {
        self.kind
    }

    /// Its path or URL.
    pub fn source(&self) -> &str {
        &self.source
    }
}

impl fmt::Display for Taint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} text from {}", self.kind.as_str(), self.source)
    }
}

/// The untrusted text that has reached a session's prompts. It only grows.
///
/// Clones share one ledger, which is how a session shares it with its agents.
#[derive(Clone, Debug, Default)]
pub struct TaintLedger(Arc<Mutex<Recorded>>);

#[derive(Debug, Default)]
struct Recorded {
    taint: BTreeSet<Taint>,
    /// Repository text that was used under trust. It becomes taint when that is withdrawn.
    trusted: BTreeSet<Taint>,
    trusts_workspace: bool,
}

impl Recorded {
    fn add_repository_text(&mut self, text: impl IntoIterator<Item = Taint>) {
        if self.trusts_workspace { &mut self.trusted } else { &mut self.taint }.extend(text);
    }
}

/// A ledger as it is stored, in any serde format. Every later release can read it.
///
/// ```json
/// {"version": 1, "entries": [{"kind": "host", "source": "https://example.com"}]}
/// ```
///
/// A ledger with repository text that was used under trust lists it under `trusted`, and has
/// version 2. A reader that knows only version 1 thus refuses it, and does not lose that text.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(transparent)]
pub struct SavedLedger(Stored);

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename = "SavedLedger")]
struct Stored {
    version: LedgerVersion,
    entries: Vec<Taint>,
    #[serde(skip_serializing_if = "Option::is_none")]
    trusted: Option<Vec<Taint>>,
}

/// A format without field names, such as bincode, must not be asked for a field that version 1 lacks.
impl<'de> Deserialize<'de> for SavedLedger {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<SavedLedger, D::Error> {
        let fields = &["version", "entries", "trusted"];
        let stored = deserializer.deserialize_struct("SavedLedger", fields, StoredVisitor)?;
        if stored.version == LedgerVersion(2) && stored.trusted.is_none() {
            return Err(de::Error::missing_field("trusted"));
        }
        Ok(SavedLedger(stored))
    }
}

struct StoredVisitor;

impl<'de> de::Visitor<'de> for StoredVisitor {
    type Value = Stored;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a saved ledger")
    }

    fn visit_map<A: de::MapAccess<'de>>(self, map: A) -> Result<Stored, A::Error> {
        Stored::deserialize(MapAccessDeserializer::new(map))
    }

    fn visit_seq<A: de::SeqAccess<'de>>(self, mut fields: A) -> Result<Stored, A::Error> {
        let version = fields.next_element()?.ok_or_else(|| de::Error::missing_field("version"))?;
        let entries = fields.next_element()?.ok_or_else(|| de::Error::missing_field("entries"))?;
        let trusted =
            if version == LedgerVersion(1) { None } else { fields.next_element()?.flatten() };
        Ok(Stored { version, entries, trusted })
    }
}

/// Refuses a later format, since reading part of a ledger would lose taint.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "u32", into = "u32")]
struct LedgerVersion(u32);

impl From<LedgerVersion> for u32 {
    fn from(version: LedgerVersion) -> u32 {
        version.0
    }
}

impl TryFrom<u32> for LedgerVersion {
    type Error = String;

    fn try_from(number: u32) -> Result<LedgerVersion, String> {
        match number {
            1 | 2 => Ok(LedgerVersion(number)),
            _ => Err(format!("this ledger has format {number}; open it with a newer release")),
        }
    }
}

impl TaintLedger {
    /// An empty ledger.
    pub fn new() -> TaintLedger {
        TaintLedger::default()
    }

    fn lock(&self) -> MutexGuard<'_, Recorded> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Adds an entry, unless it is already there.
    pub fn record(&self, taint: Taint) {
        self.lock().taint.insert(taint);
    }

    /// Adds a repository's text, which is an entry only once the workspace is not trusted.
    pub fn record_repository_text(&self, text: Taint) {
        self.lock().add_repository_text([text]);
    }

    /// Says whether the workspace is trusted. In a new ledger, it is not.
    ///
    /// A session keeps this in step with its settings. Trust removes no entry.
    pub fn set_trust_workspace(&self, trusted: bool) {
        let mut entries = self.lock();
        entries.trusts_workspace = trusted;
        let text = std::mem::take(&mut entries.trusted);
        entries.add_repository_text(text);
    }

    /// The entries, sorted.
    pub fn entries(&self) -> Vec<Taint> {
        self.lock().taint.iter().cloned().collect()
    }

    pub(crate) fn first(&self) -> Option<Taint> {
        self.lock().taint.first().cloned()
    }

    /// The entries in a form to store with the conversation.
    pub fn save(&self) -> SavedLedger {
        let Recorded { taint, trusted, .. } = &*self.lock();
        let trusted = (!trusted.is_empty()).then(|| trusted.iter().cloned().collect());
        let version = LedgerVersion(if trusted.is_some() { 2 } else { 1 });
        SavedLedger(Stored { version, entries: taint.iter().cloned().collect(), trusted })
    }

    /// Adds the entries of a saved ledger to those already here.
    pub fn restore(&self, saved: SavedLedger) {
        let mut entries = self.lock();
        entries.taint.extend(saved.0.entries);
        entries.add_repository_text(saved.0.trusted.unwrap_or_default());
    }
}
