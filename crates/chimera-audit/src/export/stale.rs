//! Whether an earlier export still has its source.
//!
//! A folder is judged by a scan from its own base, so the answer is the same in every project.

use std::cell::OnceCell;

use camino::Utf8Path;
use chimera_discovery::steps::Stamp;
use chimera_discovery::{Candidate, Catalog, Outcome, PlaceState};
use chimera_model::{Code, Name, Scope};
use foldhash::HashMap;

use super::base::{Base, Bases};
use super::folder::Folder;
use super::source::name_of;

/// The problems that may hide an installed plugin, or one of its agents, from a scan.
const GAPS: [Code; 6] = [
    Code::PluginFileInvalid,
    Code::PluginMissing,
    Code::Unreadable,
    Code::FileLimit,
    Code::EntryLimit,
    Code::ScanLimit,
];

/// What has become of an export's source.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Fate {
    Loaded,
    /// It is gone, off, unapproved or rejected.
    Stale,
    /// It is still there, but was not searched for or could not be read.
    Unknown,
}

/// The sources of one folder's exports. Nothing is scanned until one is asked about.
pub(super) struct Sources<'a> {
    folder: &'a Folder,
    bases: &'a Bases<'a>,
    /// The scan, and the positions of its candidates by their labels.
    scanned: OnceCell<(Catalog, HashMap<String, Vec<usize>>)>,
}

impl<'a> Sources<'a> {
    pub(super) fn of(folder: &'a Folder, bases: &'a Bases<'a>) -> Sources<'a> {
        Sources { folder, bases, scanned: OnceCell::new() }
    }

    pub(super) fn fate(&self, stamp: &Stamp) -> Fate {
        let (scan, by_label) = self.scanned.get_or_init(|| self.scan());
        let in_file = by_label.get(&stamp.source).into_iter().flatten();
        let in_file = Vec::from_iter(in_file.map(|&index| &scan.candidates()[index]));
        if let Some(source) = in_file.iter().find(|found| name_of(found) == stamp.name) {
            return self.fate_of(source, scan);
        }
        let home = self.bases.layout.environment.home();
        let Some(path) = stamp.source_path(&self.folder.real, home) else { return Fate::Unknown };
        let is_searched = |file: &Utf8Path| {
            let mut places = scan.places().iter();
            places.any(|place| place.dir() == Some(file) && *place.state() == PlaceState::Searched)
                && !scan
                    .diagnostics()
                    .iter()
                    .any(|gap| gap.path() == Some(file) && GAPS.contains(&gap.code()))
        };
        let is_gone = self.is_missing(&path)
            || in_file.iter().any(|found| found.record().was_read())
            || is_searched(&path)
            || self.has_lost_plugin(&stamp.name, &path, scan);
        if is_gone { Fate::Stale } else { Fate::Unknown }
    }

    fn scan(&self) -> (Catalog, HashMap<String, Vec<usize>>) {
        let scan = self.bases.scan_from(&self.folder.base);
        let mut by_label = HashMap::<_, Vec<_>>::default();
        for (index, candidate) in scan.candidates().iter().enumerate() {
            let label = self.folder.label(candidate.origin().path(), self.bases);
            by_label.entry(label).or_default().push(index);
        }
        (scan, by_label)
    }

    fn fate_of(&self, source: &Candidate, scan: &Catalog) -> Fate {
        let is_out = matches!(self.folder.base, Base::Out(_));
        match source.outcome() {
            // A plugin that was one project's may be the home's by now.
            Outcome::Loaded
                if matches!(self.folder.base, Base::Project(_))
                    && source.origin().scope() == Scope::Plugin
                    && self.bases.of(source.origin(), scan.place_of(source).dir())
                        == Base::Home =>
            {
                Fate::Stale
            }
            Outcome::Loaded | Outcome::Waiting(_) => Fate::Loaded,
            Outcome::Shadowed(_) | Outcome::SameFile(_) if is_out => Fate::Loaded,
            Outcome::Rejected(_) | Outcome::Skipped(_)
                if !source.record().was_read() && source.origin().entry().is_none() =>
            {
                Fate::Unknown
            }
            _ => Fate::Stale,
        }
    }

    /// A worktree may have borrowed the file from its main checkout.
    fn is_missing(&self, path: &Utf8Path) -> bool {
        let layout = self.bases.layout;
        let in_main =
            path.strip_prefix(&layout.top).map(|below| layout.main_checkout().join(below));
        layout.fs.is_missing(path) && in_main.ok().is_none_or(|path| layout.fs.is_missing(&path))
    }

    /// Whether the plugin of the agent `name` is off, updated or uninstalled. Its old files linger.
    fn has_lost_plugin(&self, name: &Name, path: &Utf8Path, scan: &Catalog) -> bool {
        // Another project may have the plugin, and may have exported it to the same folder.
        if matches!(self.folder.base, Base::Out(_)) {
            return false;
        }
        let Some((plugin, _)) = name.as_str().split_once(':') else { return false };
        let source = Name::from(format!("plugin:{plugin}"));
        let is_off = scan.places().iter().any(|place| {
            matches!(place.state(), PlaceState::Inactive(_)) && source == *place.source().as_str()
        });
        let is_unlisted = self.bases.installer_of(path).is_some_and(|harness| {
            let mut gaps = scan.diagnostics().iter().filter(|gap| GAPS.contains(&gap.code()));
            self.bases.reads_plugins_of(harness)
                && !gaps
                    .any(|gap| gap.path().is_some_and(|at| self.bases.installer_of(at).is_some()))
        });
        is_off || is_unlisted
    }
}
