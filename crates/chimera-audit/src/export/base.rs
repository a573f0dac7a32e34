//! Whether an agent goes to the home or to the repository, which must not change its trust or reach.

use std::cell::RefCell;

use camino::{Utf8Path, Utf8PathBuf};
use chimera_discovery::steps::Layout;
use chimera_discovery::{Catalog, Discovery, Root};
use chimera_fs::is_clutter;
use chimera_model::{Harness, Kind, Origin, Plugin, Row, Scope};
use foldhash::HashMap;

/// What the folder of an export lies in.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Base {
    Home,
    /// One level of the repository, or a nested folder.
    Project(Utf8PathBuf),
    /// The folder itself, which takes every agent.
    Out(Utf8PathBuf),
}

/// The bases of one export.
pub(super) struct Bases<'a> {
    discovery: &'a Discovery,
    pub(super) layout: &'a Layout<'a>,
    /// The project's own scan.
    pub(super) scan: &'a Catalog,
    /// The deepest comes first, and the home last.
    pub(super) all: Vec<Base>,
    scans: RefCell<HashMap<Utf8PathBuf, Catalog>>,
    of_plugins: RefCell<HashMap<Plugin, Base>>,
}

impl<'a> Bases<'a> {
    pub(super) fn new(
        discovery: &'a Discovery,
        layout: &'a Layout<'a>,
        scan: &'a Catalog,
        out: Option<Utf8PathBuf>,
    ) -> Bases<'a> {
        let nested = layout.nested.iter().map(|nested| layout.project.join(&nested.dir));
        let mut dirs = Vec::from_iter(nested.chain(layout.levels.iter().cloned()));
        dirs.sort_by_key(|dir| std::cmp::Reverse(dir.iter().count()));
        let all = match out {
            Some(dir) => vec![Base::Out(dir)],
            None => dirs.into_iter().map(Base::Project).chain([Base::Home]).collect(),
        };
        let (scans, of_plugins) = Default::default();
        Bases { discovery, layout, scan, all, scans, of_plugins }
    }

    /// Where the agent from `origin` goes. `dir` is the folder or file of settings that it was found in.
    pub(super) fn of(&self, origin: &Origin, dir: Option<&Utf8Path>) -> Base {
        match (&self.all[0], origin.plugin()) {
            (out @ Base::Out(_), _) => out.clone(),
            (_, Some(plugin)) => {
                let mut known = self.of_plugins.borrow_mut();
                known.entry(plugin.clone()).or_insert_with(|| self.of_plugin(plugin)).clone()
            }
            _ if origin.scope() == Scope::Project => self.level_of(dir.unwrap_or("".into())),
            _ => Base::Home,
        }
    }

    /// A plugin that the repository ships, or that is on only there, stays with the repository.
    fn of_plugin(&self, plugin: &Plugin) -> Base {
        let dir = self.in_worktree(plugin.dir());
        if self.is_in_repository(&dir) && self.installer_of(&dir).is_none() {
            return self.level_of(&dir);
        }
        let is_on = |base: &&Base| {
            self.scan_from(base)
                .places()
                .iter()
                .any(|place| place.origin().plugin() == Some(plugin))
        };
        let widest = self.all.iter().rev().find(is_on);
        widest.cloned().unwrap_or_else(|| Base::Project(self.layout.project.clone()))
    }

    /// The deepest level above `dir` that is not itself in a folder such as `.claude`.
    fn level_of(&self, dir: &Utf8Path) -> Base {
        let dir = self.in_worktree(dir);
        let top = &self.layout.top;
        let is_its = |base: &&Base| {
            let Base::Project(level) = base else { return false };
            let Ok(below) = dir.strip_prefix(level) else { return false };
            let is_hidden = level.strip_prefix(top).is_ok_and(|own| own.iter().any(is_clutter));
            !is_hidden || below.iter().any(is_clutter)
        };
        let level = self.all.iter().find(is_its);
        level.cloned().unwrap_or_else(|| Base::Project(self.layout.project.clone()))
    }

    /// What a scan finds in `base` itself, where no project or subfolder shadows or switches off.
    pub(super) fn scan_from(&self, base: &Base) -> Catalog {
        let dir = match base {
            Base::Home => self.layout.environment.home(),
            Base::Project(dir) => Some(dir.as_path()),
            Base::Out(_) => None,
        };
        let Some(dir) = dir.filter(|dir| *dir != self.layout.project) else {
            return self.scan.clone();
        };
        let scan = || self.discovery.at(dir).scan_only(Kind::Agent, self.scan.settings());
        self.scans.borrow_mut().entry(dir.to_owned()).or_insert_with(scan).clone()
    }

    /// The harness whose folder of plugins holds `path`.
    pub(super) fn installer_of(&self, path: &Utf8Path) -> Option<Harness> {
        let Layout { fs, environment, .. } = *self.layout;
        Harness::ALL.iter().copied().find(|&harness| {
            let dir =
                Row::of(harness).plugins.and_then(|plugins| environment.expand(plugins.folder));
            dir.is_some_and(|dir| {
                path.starts_with(&dir) || fs.resolve(&dir).is_ok_and(|real| path.starts_with(real))
            })
        })
    }

    /// Whether a scan reads the plugins that `harness` has installed.
    pub(super) fn reads_plugins_of(&self, harness: Harness) -> bool {
        let plugins = Root::plugins_of(harness, Kind::Agent);
        self.discovery.roots(self.scan.settings()).iter().any(|root| {
            root.holds(Kind::Agent) && root.source() == plugins.source() && !root.is_off()
        })
    }

    pub(super) fn is_in_repository(&self, path: &Utf8Path) -> bool {
        self.layout.own_top().is_some_and(|top| path.starts_with(top))
    }

    /// Where `path` would lie in this worktree, if it is borrowed from the main checkout.
    pub(super) fn in_worktree(&self, path: &Utf8Path) -> Utf8PathBuf {
        let Layout { top, .. } = self.layout;
        match path.strip_prefix(self.layout.main_checkout()) {
            Ok(below) if !path.starts_with(top) => top.join(below),
            _ => path.to_owned(),
        }
    }
}
