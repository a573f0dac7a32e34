//! The state of one search for the files that are no definitions, and the order of its steps.

use std::collections::{BTreeMap, BTreeSet};

use camino::{Utf8Path, Utf8PathBuf};
use chimera_config::Label;
use chimera_discovery::steps::{Findings, Layout, Texts};
use chimera_fs::with_slashes;
use chimera_model::{AskKind, Origin, Scope, Source};
use foldhash::{HashMap, HashSet};

use super::reviewed_file::ReviewedFile;
use crate::review::known::KNOWN;
use crate::review::repository::Repository;
use crate::view::Named;

/// Links can make a small repository seem endless, so all that one search reads has a bound.
const MOST_BYTES: u64 = 1 << 30;
/// What looking up or keeping one path takes from that.
const PATH_COST: u64 = 512;

/// A folder that a harness reads settings from, and whose they are.
#[derive(Clone)]
pub(super) struct Base {
    pub(super) dir: Utf8PathBuf,
    pub(super) origin: Origin,
}

impl Base {
    pub(super) fn is_plugin(&self) -> bool {
        self.origin.scope() == Scope::Plugin
    }
}

/// Why a file is looked at. Of several reasons, the greatest counts.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Treatment {
    /// A model reads it, so it is shown if it hides something.
    Instructions,
    Unknown,
    /// Something runs or loads it in passing, so it is shown unless it is reviewed in another way.
    Reached,
    /// A hook, a server or a setting names it.
    Named,
    /// It asks by being where it is.
    Asks(AskKind),
    /// It is an agent's memory, below this folder of the project.
    Memory(Utf8PathBuf),
}

/// What a name brings into a review.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Lead {
    /// These files, and the scripts that the scripts among them name in turn.
    Chain(BTreeSet<Utf8PathBuf>),
    /// The scripts in and below a folder.
    Scripts(Utf8PathBuf),
    /// Everything in and below a folder.
    All(Utf8PathBuf),
}

/// The label of a file or folder in the repository.
pub(in crate::review) fn label(path: &Utf8Path, layout: &Layout<'_>) -> Source {
    let below = path.strip_prefix(&layout.top).map(with_slashes);
    Source::foreign(&below.map_or_else(|_| path.to_string(), |below| format!("./{below}")))
}

/// One search has three stages. Plugins come first, since they decide whose a file is. Then settings are
/// read and folders listed, which only notes the other files. [`finish`](Self::finish) reads those,
/// once it is known why each matters.
pub(in crate::review) struct Search<'a> {
    pub(super) layout: &'a Layout<'a>,
    pub(super) texts: &'a Texts<'a>,
    /// The real files and folders that are reviewed as definitions, or as gaps in a scan.
    pub(super) accounted: HashSet<String>,
    pub(super) plugins: BTreeMap<Utf8PathBuf, Base>,
    /// Each plugin's folder, with a file or folder in which it says that it has definitions.
    pub(super) declared: BTreeSet<(Utf8PathBuf, Utf8PathBuf)>,
    /// Each reading of a file of settings: its path, its base, and the key whose bare value it may hold.
    pub(super) readings: HashSet<(Utf8PathBuf, Utf8PathBuf, Option<&'static str>)>,
    /// The real paths of those files.
    pub(super) parsed: HashSet<Utf8PathBuf>,
    /// The files that each lead brings in, from each base and for each reason.
    pub(super) leads: HashMap<(Lead, Utf8PathBuf, Treatment), Named>,
    /// The scripts that each script names, from each base.
    pub(super) mentions: HashMap<(Utf8PathBuf, Utf8PathBuf), Named>,
    /// The real folders that have been listed by way of a link.
    pub(super) linked: HashSet<Utf8PathBuf>,
    /// The files that are not read key by key, each with the origin that its links are held to.
    pub(super) whole: BTreeMap<Utf8PathBuf, (Treatment, Origin)>,
    pub(super) bytes_left: u64,
    files: BTreeMap<(Utf8PathBuf, String), ReviewedFile>,
}

impl<'a> Search<'a> {
    /// A search of the plugins that the walk of `findings` has met, less what is `accounted` for.
    pub(in crate::review) fn new(
        layout: &'a Layout<'a>,
        texts: &'a Texts<'a>,
        findings: &Findings,
        accounted: HashSet<String>,
    ) -> Search<'a> {
        let mut search = Search {
            layout,
            texts,
            accounted,
            plugins: BTreeMap::new(),
            declared: BTreeSet::new(),
            readings: HashSet::default(),
            parsed: HashSet::default(),
            leads: HashMap::default(),
            mentions: HashMap::default(),
            linked: HashSet::default(),
            whole: BTreeMap::new(),
            bytes_left: MOST_BYTES,
            files: BTreeMap::new(),
        };
        for plugin in findings.places.iter().filter_map(|place| place.origin().plugin()) {
            search.plugin(plugin.dir(), plugin.name().as_str());
        }
        search
    }

    /// Searches the project too. A harness reads the settings of the folder that it starts in.
    pub(in crate::review) fn in_project(&mut self, repository: Option<&Repository<'_>>) {
        let marked = repository.iter().flat_map(|repository| &repository.marked);
        let dirs = BTreeSet::from_iter(marked.chain(&self.layout.levels));
        let base = |dir: &Utf8PathBuf| Base {
            dir: dir.clone(),
            origin: self.layout.repository_origin(dir),
        };
        let bases = Vec::from_iter(dirs.into_iter().map(base));
        self.find_plugins(&bases);
        self.read_plugins();
        for base in &bases {
            self.fixed_settings(base, &KNOWN.project);
            self.list_harness_folders(base);
        }
        if let Some(repository) = repository {
            let origin = self.layout.repository_origin(repository.top);
            for path in &repository.instructions {
                self.treat(path, Treatment::Instructions, &origin);
            }
            for path in &repository.json_files {
                self.loose(path, &origin);
            }
        }
    }

    /// Searches the entries that the owner's marketplaces have too. Those are among `consulted`.
    pub(in crate::review) fn in_home(&mut self, consulted: &[Utf8PathBuf]) {
        self.read_installed_entries(consulted);
        self.read_plugins();
    }

    /// Each file that was read. One may ask for nothing.
    pub(in crate::review) fn finish(mut self) -> Vec<ReviewedFile> {
        self.add_imports();
        for (path, (treatment, origin)) in std::mem::take(&mut self.whole) {
            self.read_whole(&path, treatment, &origin);
        }
        self.files.into_values().collect()
    }

    /// The record of the file at `path`, as `source` has it below `dir`.
    pub(super) fn file(
        &mut self,
        path: &Utf8Path,
        source: Source,
        dir: &Utf8Path,
    ) -> &mut ReviewedFile {
        self.files.entry((path.to_owned(), source.to_string())).or_insert_with(|| {
            // A marketplace's file speaks for its plugins, and lies outside them.
            let outside = || path.file_name().unwrap_or_default().into();
            let label =
                Label::of_file(&source, path.strip_prefix(dir).unwrap_or_else(|_| outside()));
            ReviewedFile::new(source, label, path)
        })
    }

    /// The record of a file of settings.
    pub(super) fn file_of(&mut self, path: &Utf8Path, base: &Base) -> &mut ReviewedFile {
        if base.is_plugin() {
            return self.file(path, base.origin.source().clone(), &base.dir);
        }
        let layout = self.layout;
        self.file(path, label(path, layout), &layout.top)
    }

    /// Takes `bytes` from the budget, or says why they cannot be read.
    pub(super) fn spend(&mut self, bytes: u64) -> Result<(), String> {
        self.bytes_left = self.bytes_left.saturating_sub(bytes);
        if self.bytes_left == 0 {
            return Err(format!("the review has read its limit of {} MiB", MOST_BYTES >> 20));
        }
        Ok(())
    }

    /// Takes the cost of `count` paths from the budget. If that is spent, `path` is reported as unread.
    pub(super) fn has_room_for(&mut self, count: usize, path: &Utf8Path, base: &Base) -> bool {
        let Err(why) = self.spend(PATH_COST * count as u64) else { return true };
        self.file_of(path, base).refuse(&why);
        false
    }
}
