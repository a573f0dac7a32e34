//! Which earlier approval a definition or a file is compared with.

use std::sync::OnceLock;

use camino::Utf8Path;
use chimera_config::{Approved, ApprovedSet, Label};
use chimera_fs::FileSystem;
use foldhash::HashMap;

pub(super) struct History<'a> {
    fs: &'a dyn FileSystem,
    pub(super) record: &'a ApprovedSet,
    by_label: HashMap<&'a Label, Namesakes<'a>>,
}

#[derive(Default)]
struct Namesakes<'a> {
    oldest_first: Vec<&'a Approved>,
    by_path: HashMap<Option<&'a Utf8Path>, &'a Approved>,
    /// The latest whose file is no longer where it was.
    moved: OnceLock<Option<&'a Approved>>,
}

impl<'a> History<'a> {
    pub(super) fn new(fs: &'a dyn FileSystem, record: &'a ApprovedSet) -> History<'a> {
        let mut by_label = HashMap::<_, Namesakes<'_>>::default();
        for entry in record.entries() {
            let namesakes = by_label.entry(&entry.label).or_default();
            namesakes.oldest_first.push(entry);
            namesakes.by_path.insert(entry.path.as_deref(), entry);
        }
        History { fs, record, by_label }
    }

    /// The approval of an earlier version of what lies at `path`, and not of a namesake elsewhere.
    pub(super) fn earlier(&self, label: &Label, path: Option<&Utf8Path>) -> Option<&'a Approved> {
        let Namesakes { oldest_first, by_path, moved } = self.by_label.get(label)?;
        let mut latest_first = oldest_first.iter().rev().copied();
        let is_gone =
            |entry: &&Approved| entry.path.as_ref().is_some_and(|then| self.fs.is_missing(then));
        match by_path.get(&path) {
            Some(here) => Some(here),
            // Each version of a plugin has a folder of its own.
            None if label.source.starts_with("plugin:") => latest_first.next(),
            None => *moved.get_or_init(|| latest_first.find(is_gone)),
        }
    }
}
