//! One listing of a whole repository, in which a review finds both definitions and settings.

use std::collections::BTreeSet;

use camino::{Utf8Path, Utf8PathBuf};
use chimera_discovery::steps::PluginFiles;
use chimera_fs::{FileSystem, Tree};
use chimera_model::{Harness, Row};

use crate::survey::{DEEPEST, matters};

pub(super) struct Repository<'a> {
    pub(super) top: &'a Utf8Path,
    pub(super) tree: Tree,
    starts: Starts,
}

impl<'a> Repository<'a> {
    pub(super) fn list(fs: &dyn FileSystem, top: &'a Utf8Path) -> Repository<'a> {
        let starts = Starts::of_settings();
        let tree = chimera_fs::list(fs, top, DEEPEST, |_, name, kind| {
            matters(name, kind) || starts.has(name) || name.ends_with(".json")
        });
        Repository { top, tree, starts }
    }

    /// The folders below which one of the [`settings_files`] may lie.
    pub(super) fn folders_with_settings(&self) -> BTreeSet<Utf8PathBuf> {
        let marked = self.paths_where(|name| self.starts.has(name));
        marked.filter_map(|path| path.parent().map(Utf8Path::to_owned)).collect()
    }

    pub(super) fn json_files(&self) -> impl Iterator<Item = Utf8PathBuf> {
        self.paths_where(|name| Utf8Path::new(name).extension() == Some("json"))
    }

    fn paths_where(&self, is_wanted: impl Fn(&str) -> bool) -> impl Iterator<Item = Utf8PathBuf> {
        let paths = self.tree.entries.iter().map(|(path, _)| path);
        let wanted = paths.filter(move |path| path.file_name().is_some_and(&is_wanted));
        wanted.map(|path| self.top.join(path))
    }
}

/// The first part of each of the [`settings_files`], such as `.claude`.
struct Starts(BTreeSet<&'static str>);

impl Starts {
    fn of_settings() -> Starts {
        Starts(settings_files().filter_map(|file| file.split('/').next()).collect())
    }

    fn has(&self, name: &str) -> bool {
        self.0.iter().any(|start| start.eq_ignore_ascii_case(name))
    }
}

/// The files, from any folder of a repository, that can ask a harness for something.
pub(super) fn settings_files() -> impl Iterator<Item = &'static str> {
    let settings = Harness::ALL.iter().flat_map(|&harness| Row::of(harness).review_files());
    settings.chain(plugin_files()).chain([PluginFiles::MARKETPLACE])
}

/// Those of them that a plugin may have.
pub(super) fn plugin_files() -> impl Iterator<Item = &'static str> {
    Harness::ALL.iter().flat_map(|&harness| Row::of(harness).plugin_files).copied()
}
