//! The record as TOML.
//!
//! Version 1 has only definitions, each with all its files. Version 2 adds other files, shared
//! folders and revocations, and reads the entries of version 1 as they are.

use std::collections::{BTreeMap, HashMap, HashSet};

use camino::Utf8PathBuf;
use chimera_model::{Code, Diagnostic, Digest, Fingerprint, text};
use toml_edit::{Array, ArrayOfTables, DocumentMut, Item, Table, value};

use super::entry::{Approved, Label, Revoked, Subject};

const VERSION: i64 = 2;
const APPROVED: &str = "approved";
const REVOKED: &str = "revoked";
const FOLDERS: &str = "folders";
const FILE_KIND: &str = "file";

/// What a record holds, in the order written.
pub(super) struct Contents {
    pub(super) entries: Vec<Approved>,
    pub(super) revoked: Vec<Revoked>,
}

fn flaw(problem: &str) -> Diagnostic {
    Diagnostic::new(Code::ApprovalsUnreadable, problem)
}

fn broken(problem: &str) -> Diagnostic {
    flaw(problem).with_remedy("mend the file, or delete it and approve again")
}

/// An empty file is an empty record.
pub(super) fn read(document: &DocumentMut) -> Result<Contents, Diagnostic> {
    match document.get("version").and_then(Item::as_integer) {
        Some(1..=VERSION) => {}
        None if document.is_empty() => {}
        Some(later) if later > VERSION => {
            let problem =
                format!("it has version {later}, and this release reads only up to {VERSION}");
            return Err(flaw(&problem).with_remedy("upgrade to the release that wrote it"));
        }
        _ => return Err(broken("it has no valid `version`")),
    }
    let mut folders = HashMap::new();
    for (_, files) in document.get(FOLDERS).and_then(Item::as_table).into_iter().flatten() {
        let files = digests(files).ok_or_else(|| broken("one of its `folders` is not valid"))?;
        let folder = Fingerprint::from_iter(files);
        folders.insert(folder.digest(), folder);
    }
    let entry = |table: &Table| read_entry(table, &folders);
    Ok(Contents {
        entries: read_all(document, APPROVED, "`files` or `folders`", entry)?,
        revoked: read_all(document, REVOKED, "or `project`", read_revoked)?,
    })
}

fn read_all<T>(
    document: &DocumentMut,
    key: &str,
    other_fields: &str,
    read: impl Fn(&Table) -> Option<T>,
) -> Result<Vec<T>, Diagnostic> {
    let Some(tables) = document.get(key) else { return Ok(Vec::new()) };
    let not_tables = || broken(&format!("`{key}` is not a list of tables"));
    let numbered = (1..).zip(tables.as_array_of_tables().ok_or_else(not_tables)?);
    let invalid = |number: usize| {
        let fields = format!("`kind`, `name`, `source`, {other_fields}");
        broken(&format!("entry {number} of `{key}` lacks a valid {fields}"))
    };
    numbered.map(|(number, table)| read(table).ok_or_else(|| invalid(number))).collect()
}

fn digests(table: &Item) -> Option<BTreeMap<String, Digest>> {
    let pairs = table.as_table_like()?.iter();
    pairs.map(|(key, digest)| Some((key.to_owned(), digest.as_str()?.parse().ok()?))).collect()
}

/// Earlier records have `\\?\C:\…` on Windows.
fn read_path(table: &Table, key: &str) -> Option<Utf8PathBuf> {
    Some(text::windows::plain(table.get(key)?.as_str()?))
}

fn read_label(table: &Table) -> Option<Label> {
    let text = |key| table.get(key).and_then(Item::as_str);
    let subject = match text("kind")? {
        FILE_KIND => Subject::File,
        kind => Subject::Definition(kind.parse().ok()?),
    };
    Some(Label { subject, source: text("source")?.to_owned(), name: text("name")?.into() })
}

fn read_entry(table: &Table, folders: &HashMap<Digest, Fingerprint>) -> Option<Approved> {
    let named = table.get(FOLDERS).map_or(Some(BTreeMap::new()), digests)?.into_iter();
    let shared = named.map(|(key, digest)| Some((key, folders.get(&digest)?.clone())));
    let fingerprint =
        Fingerprint::new(digests(table.get("files")?)?, shared.collect::<Option<_>>()?);
    Some(Approved {
        label: read_label(table)?,
        path: read_path(table, "path"),
        asks: masked_asks(table),
        fingerprint,
    })
}

/// Version 1 stored what a file asked for as it was written, with any credentials.
fn masked_asks(table: &Table) -> Vec<String> {
    let asks = table.get("asks").and_then(Item::as_array).into_iter().flatten();
    asks.filter_map(|ask| Some(text::mask_credentials(ask.as_str()?).into_owned())).collect()
}

fn read_revoked(table: &Table) -> Option<Revoked> {
    Some(Revoked { label: read_label(table)?, project: read_path(table, "project")? })
}

/// A change to a record whose [`Contents`] have been read.
pub(super) struct Change<'a> {
    /// For each entry, in order, whether it stays.
    pub(super) stays: Vec<bool>,
    pub(super) added: &'a [Approved],
    pub(super) revoked: Vec<&'a Revoked>,
}

/// Makes the `change`, and leaves the rest of `document` as it is written.
pub(super) fn write(document: &mut DocumentMut, change: Change<'_>) {
    document["version"] = value(VERSION);
    let mut entries = take_tables(document, APPROVED);
    let mut stays = change.stays.into_iter();
    entries.retain(|_| stays.next().unwrap_or(true));
    for table in entries.iter_mut().filter(|table| table.contains_key("asks")) {
        table["asks"] = value(Array::from_iter(masked_asks(table)));
    }
    entries.extend(change.added.iter().map(entry_table));

    let mut folders =
        document.remove(FOLDERS).and_then(|item| item.into_table().ok()).unwrap_or_default();
    for (_, folder) in change.added.iter().flat_map(|entry| entry.fingerprint.shared_folders()) {
        let key = folder.digest().to_string();
        folders.entry(&key).or_insert_with(|| digest_table(folder.own_files()));
    }
    let named = entries.iter().filter_map(|table| digests(table.get(FOLDERS)?));
    let used: HashSet<Digest> = named.flat_map(BTreeMap::into_values).collect();
    folders.retain(|key, _| key.parse().is_ok_and(|digest| used.contains(&digest)));
    folders.set_implicit(true);

    let mut revoked = take_tables(document, REVOKED);
    revoked.extend(change.revoked.into_iter().map(|Revoked { label, project }| {
        let mut table = label_table(label);
        table["project"] = value(project.as_str());
        table
    }));
    document[APPROVED] = entries.into();
    document[FOLDERS] = folders.into();
    document[REVOKED] = revoked.into();
}

fn take_tables(document: &mut DocumentMut, key: &str) -> ArrayOfTables {
    document.remove(key).and_then(|item| item.into_array_of_tables().ok()).unwrap_or_default()
}

fn digest_table<'a>(digests: impl Iterator<Item = (&'a str, Digest)>) -> Item {
    Item::Table(digests.map(|(key, digest)| (key, value(digest.to_string()))).collect())
}

fn label_table(label: &Label) -> Table {
    let mut table = Table::new();
    table["kind"] = value(match label.subject {
        Subject::Definition(kind) => kind.as_str(),
        Subject::File => FILE_KIND,
    });
    table["name"] = value(label.name.as_str());
    table["source"] = value(&label.source);
    table
}

fn entry_table(Approved { label, path, asks, fingerprint }: &Approved) -> Table {
    let mut table = label_table(label);
    if let Some(path) = path {
        table["path"] = value(path.as_str());
    }
    if !asks.is_empty() {
        table["asks"] = value(Array::from_iter(asks));
    }
    table["files"] = digest_table(fingerprint.own_files());
    if fingerprint.shared_folders().next().is_some() {
        let shared = fingerprint.shared_folders();
        table[FOLDERS] = digest_table(shared.map(|(key, folder)| (key, folder.digest())));
    }
    table
}
