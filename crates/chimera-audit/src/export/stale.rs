//! Whether an earlier export still has its source.
//!
//! A folder is judged by a scan from its own base, so the answer is the same in every project.

use std::cell::OnceCell;

use camino::{Utf8Path, Utf8PathBuf};
use chimera_discovery::steps::Stamp;
use chimera_discovery::{Candidate, Catalog, Outcome, PlaceState};
use chimera_model::{Code, Diagnostic, Harness, Name, Scope};
use foldhash::{HashMap, HashSet};

use super::base::{Base, Bases};
use super::folder::Folder;
use super::source::name_of;

/// The problems that may hide a plugin or an agent from a scan.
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
    scanned: OnceCell<Scanned>,
}

/// A scan from a folder's base, with all that is looked up in it for each export.
struct Scanned {
    scan: Catalog,
    /// The positions of its candidates, by their labels.
    by_label: HashMap<String, Vec<usize>>,
    /// The places that were searched to their end. Some are files of settings.
    searched: HashSet<Utf8PathBuf>,
    /// The label of each plugin that is off.
    inactive: HashSet<Name>,
    /// The harnesses of whose installed plugins it has missed nothing.
    installers: Vec<Harness>,
}

impl Scanned {
    fn of(folder: &Folder, bases: &Bases<'_>) -> Scanned {
        let scan = bases.scan_from(&folder.base);
        let mut by_label = HashMap::<_, Vec<_>>::default();
        for (index, candidate) in scan.candidates().iter().enumerate() {
            by_label.entry(folder.label(candidate.origin().path(), bases)).or_default().push(index);
        }
        let (mut searched, mut inactive) = (HashSet::default(), HashSet::default());
        for place in scan.places() {
            match place.state() {
                PlaceState::Searched => searched.extend(place.dir().map(Utf8Path::to_owned)),
                PlaceState::Inactive(_) => inactive.extend([place.source().as_str().into()]),
                _ => {}
            }
        }
        let mut installers = Harness::ALL.to_vec();
        installers.retain(|&harness| bases.reads_plugins_of(harness));
        let gaps = scan.diagnostics().iter().filter(|problem| GAPS.contains(&problem.code()));
        for path in gaps.filter_map(Diagnostic::path) {
            searched.remove(path);
            let installer = bases.installer_of(path);
            installers.retain(|&harness| Some(harness) != installer);
        }
        Scanned { scan, by_label, searched, inactive, installers }
    }
}

impl<'a> Sources<'a> {
    pub(super) fn of(folder: &'a Folder, bases: &'a Bases<'a>) -> Sources<'a> {
        Sources { folder, bases, scanned: OnceCell::new() }
    }

    pub(super) fn fate(&self, stamp: &Stamp) -> Fate {
        let scanned = self.scanned.get_or_init(|| Scanned::of(self.folder, self.bases));
        let Scanned { scan, by_label, searched, .. } = scanned;
        let in_file = by_label.get(&stamp.source).into_iter().flatten();
        let mut in_file = in_file.map(|&index| &scan.candidates()[index]);
        if let Some(source) = in_file.clone().find(|found| name_of(found) == stamp.name) {
            return self.fate_of(source, scan);
        }
        let home = self.bases.layout.environment.home();
        let Some(path) = stamp.source_path(&self.folder.real, home) else { return Fate::Unknown };
        let is_gone = self.is_missing(&path)
            || in_file.any(|found| found.record().was_read())
            || searched.contains(&path)
            || self.has_lost_plugin(&stamp.name, &path, scanned);
        if is_gone { Fate::Stale } else { Fate::Unknown }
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
    fn has_lost_plugin(&self, name: &Name, path: &Utf8Path, scanned: &Scanned) -> bool {
        // Another project may have the plugin, and may have exported it to the same folder.
        if matches!(self.folder.base, Base::Out(_)) {
            return false;
        }
        let Some((plugin, _)) = name.as_str().split_once(':') else { return false };
        scanned.inactive.contains(&Name::from(format!("plugin:{plugin}")))
            || self.bases.installer_of(path).is_some_and(|by| scanned.installers.contains(&by))
    }
}
