//! `approved.toml`: the record of the definitions that the owner has approved.

use camino::{Utf8Path, Utf8PathBuf};
use chimera_fs::{Decoded, FileSystem};
use chimera_model::{Cause, Code, Diagnostic, Fingerprint, Host, Kind, Name, Origin, Source};
use toml_edit::{Array, ArrayOfTables, DocumentMut, Item, Table, value};

use crate::write::edit_file;
use crate::write::refusal;
use crate::{Actor, Config, Environment, Refusal, toml_file};

const FILE: &str = "approved.toml";
const VERSION: i64 = 1;
const ENTRIES: &str = "approved";

/// One definition, as it was when the owner approved it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Approved {
    kind: Kind,
    name: Name,
    source: String,
    path: Option<Utf8PathBuf>,
    asks: Vec<String>,
    fingerprint: Fingerprint,
}

impl Approved {
    /// The approval of these files, under this name and the source of `origin`.
    pub fn new(kind: Kind, name: Name, origin: &Origin, fingerprint: Fingerprint) -> Approved {
        let (source, path) = (origin.source().to_string(), origin.path().map(Into::into));
        Approved { kind, name, source, path, asks: Vec::new(), fingerprint }
    }

    /// Notes what it asks for, so that a later review can tell what is new.
    #[must_use]
    pub fn with_asks(self, asks: Vec<String>) -> Approved {
        Approved { asks, ..self }
    }

    /// Whether it is a skill or an agent.
    pub fn kind(&self) -> Kind {
        self.kind
    }

    /// Its name.
    pub fn name(&self) -> &Name {
        &self.name
    }

    /// The label of its source.
    pub fn source(&self) -> &str {
        &self.source
    }

    /// Where its file was. The approval holds wherever that is now.
    pub fn path(&self) -> Option<&Utf8Path> {
        self.path.as_deref()
    }

    /// What it asked for, in words.
    pub fn asks(&self) -> &[String] {
        &self.asks
    }

    /// Its files.
    pub fn fingerprint(&self) -> &Fingerprint {
        &self.fingerprint
    }

    fn key(&self) -> (Kind, &str, &Name) {
        (self.kind, &self.source, &self.name)
    }

    fn from_table(table: &Table) -> Option<Approved> {
        let text = |key| table.get(key).and_then(Item::as_str);
        let files = table.get("files")?.as_table_like()?.iter();
        let files =
            files.map(|(file, digest)| Some((file.to_owned(), digest.as_str()?.parse().ok()?)));
        let asks = table.get("asks").and_then(Item::as_array).into_iter().flatten();
        Some(Approved {
            kind: text("kind")?.parse().ok()?,
            name: text("name")?.into(),
            source: text("source")?.to_owned(),
            path: text("path").map(Into::into),
            asks: asks.filter_map(|ask| ask.as_str().map(str::to_owned)).collect(),
            fingerprint: files.collect::<Option<_>>()?,
        })
    }

    fn to_table(&self) -> Table {
        let mut table = Table::new();
        table["kind"] = value(self.kind.as_str());
        table["name"] = value(self.name.as_str());
        table["source"] = value(&self.source);
        if let Some(path) = &self.path {
            table["path"] = value(path.as_str());
        }
        table["asks"] = value(self.asks.iter().collect::<Array>());
        let files =
            self.fingerprint.files().map(|(file, digest)| (file, value(digest.to_string())));
        table["files"] = Item::Table(files.collect());
        table
    }
}

/// All that the owner has approved. The default approves nothing.
///
/// One name from one source can have several approvals, since two repositories may each have a
/// `.claude/agents/reviewer.md`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct ApprovedSet(Vec<Approved>);

impl ApprovedSet {
    /// Where the record is, or would be: beside `config.toml`.
    pub fn path(host: &Host, environment: &Environment) -> Option<Utf8PathBuf> {
        Some(environment.host_dir(host)?.join(FILE))
    }

    /// Reads the record, which is empty if there is no such file. This blocks on the disk.
    pub fn read(fs: &dyn FileSystem, path: &Utf8Path) -> Result<ApprovedSet, Diagnostic> {
        if fs.is_missing(path) {
            return Ok(ApprovedSet::default());
        }
        let unreadable = |problem: &str| {
            let problem = format!("{problem}, so nothing is approved");
            Diagnostic::new(Code::ApprovalsUnreadable, problem).with_path(path)
        };
        let relabel = |cause: Diagnostic| match cause.location() {
            Some(at) => unreadable(cause.problem()).with_location(at.clone()),
            None => unreadable(cause.problem()),
        };
        let bytes = toml_file::read(fs, path).map_err(relabel)?;
        let document = toml_file::document(&Decoded::new(&bytes), path).map_err(relabel)?;
        entries(&document).map(ApprovedSet::new).map_err(|flaw| {
            unreadable(flaw.problem()).with_remedy(flaw.remedy().unwrap_or_default())
        })
    }

    fn new(mut entries: Vec<Approved>) -> ApprovedSet {
        entries.sort_by(|a, b| a.key().cmp(&b.key()));
        ApprovedSet(entries)
    }

    /// Each approval under this name from this source, oldest first.
    pub fn of(&self, kind: Kind, source: &Source, name: &Name) -> &[Approved] {
        self.with_key((kind, source.as_str(), name))
    }

    fn with_key(&self, key: (Kind, &str, &Name)) -> &[Approved] {
        let from = &self.0[self.0.partition_point(|entry| entry.key() < key)..];
        &from[..from.partition_point(|entry| entry.key() == key)]
    }
}

/// The entries of a record, in the order written. An empty file is an empty record.
fn entries(document: &DocumentMut) -> Result<Vec<Approved>, Diagnostic> {
    let flaw = |problem: &str| Diagnostic::new(Code::ApprovalsUnreadable, problem);
    let broken =
        |problem: &str| flaw(problem).with_remedy("mend the file, or delete it and approve again");
    match document.get("version").and_then(Item::as_integer) {
        Some(VERSION) => {}
        None if document.is_empty() => {}
        Some(later) if later > VERSION => {
            let problem =
                format!("it has version {later}, and this release reads only version {VERSION}");
            return Err(flaw(&problem).with_remedy("upgrade to the release that wrote it"));
        }
        _ => return Err(broken("it has no valid `version`")),
    }
    let Some(tables) = document.get(ENTRIES) else { return Ok(Vec::new()) };
    let tables = tables.as_array_of_tables();
    let tables = tables.ok_or_else(|| broken("`approved` is not a list of tables"))?;
    let entry = |(number, table)| {
        let problem =
            || format!("entry {number} lacks a valid `kind`, `name`, `source` or `files`");
        Approved::from_table(table).ok_or_else(|| broken(&problem()))
    };
    (1..).zip(tables).map(entry).collect()
}

/// The record is written as `config.toml` is, and one that cannot be read is never overwritten.
impl Config {
    /// Records approvals, each in place of an earlier one of the same file. Only the owner may.
    pub fn approve(
        &self,
        actor: Actor,
        approved: impl IntoIterator<Item = Approved>,
    ) -> Result<(), Refusal> {
        if actor != Actor::Owner {
            let message = "approving is owner-only: a bridge may only revoke";
            return Err(refusal(Cause::OwnerOnly, message));
        }
        let new = ApprovedSet::new(approved.into_iter().collect());
        let is_replaced =
            |old: &Approved| new.with_key(old.key()).iter().any(|entry| entry.path == old.path);
        self.edit_approvals(is_replaced, &new.0).map(drop)
    }

    /// Removes the approvals that `which` picks, and gives them. A bridge may do this too.
    pub fn revoke(&self, which: impl Fn(&Approved) -> bool) -> Result<Vec<Approved>, Refusal> {
        self.edit_approvals(which, &[])
    }

    fn edit_approvals(
        &self,
        is_removed: impl Fn(&Approved) -> bool,
        added: &[Approved],
    ) -> Result<Vec<Approved>, Refusal> {
        let path = ApprovedSet::path(self.host(), self.environment()).ok_or_else(|| {
            let message = "there is no record of approvals to change: no usable home is known";
            refusal(Cause::File, message)
        })?;
        edit_file(&path, "approve fewer, or revoke some", |document| {
            let mut removed = entries(document).map_err(|flaw| {
                let message = format!("{path} was not changed: {}", flaw.message());
                refusal(Cause::File, message)
            })?;
            removed.retain(&is_removed);
            if removed.is_empty() && added.is_empty() {
                return Ok(removed);
            }
            document.entry("version").or_insert(value(VERSION));
            let tables = document.entry(ENTRIES).or_insert(ArrayOfTables::new().into());
            if let Some(tables) = tables.as_array_of_tables_mut() {
                tables.retain(|table| {
                    !Approved::from_table(table).is_some_and(|old| is_removed(&old))
                });
                tables.extend(added.iter().map(Approved::to_table));
            }
            Ok(removed)
        })
    }
}
