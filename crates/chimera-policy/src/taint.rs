//! The record of untrusted text that a session has seen.

use std::collections::BTreeSet;
use std::fmt;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use serde::{Deserialize, Serialize};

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
pub struct TaintLedger(Arc<Mutex<BTreeSet<Taint>>>);

/// A ledger as it is stored, in any serde format. Every later release can read it.
///
/// ```json
/// {"version": 1, "entries": [{"kind": "host", "source": "https://example.com"}]}
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct SavedLedger {
    version: Version,
    entries: Vec<Taint>,
}

/// Refuses a later format, since reading part of a ledger would lose taint.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "u32", into = "u32")]
struct Version(u32);

impl From<Version> for u32 {
    fn from(version: Version) -> u32 {
        version.0
    }
}

impl TryFrom<u32> for Version {
    type Error = String;

    fn try_from(number: u32) -> Result<Version, String> {
        match number {
            1 => Ok(Version(1)),
            _ => Err(format!("this ledger has format {number}; open it with a newer release")),
        }
    }
}

impl TaintLedger {
    /// An empty ledger.
    pub fn new() -> TaintLedger {
        TaintLedger::default()
    }

    fn lock(&self) -> MutexGuard<'_, BTreeSet<Taint>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Adds an entry, unless it is already there.
    pub fn record(&self, taint: Taint) {
        self.lock().insert(taint);
    }

    /// Whether there is any entry.
    pub fn is_tainted(&self) -> bool {
        !self.lock().is_empty()
    }

    /// The entries, sorted.
    pub fn entries(&self) -> Vec<Taint> {
        self.lock().iter().cloned().collect()
    }

    pub(crate) fn first(&self) -> Option<Taint> {
        self.lock().first().cloned()
    }

    /// The entries in a form to store with the conversation.
    pub fn save(&self) -> SavedLedger {
        SavedLedger { version: Version(1), entries: self.entries() }
    }

    /// Adds the entries of a saved ledger to those already here.
    pub fn restore(&self, saved: SavedLedger) {
        self.lock().extend(saved.entries);
    }
}
