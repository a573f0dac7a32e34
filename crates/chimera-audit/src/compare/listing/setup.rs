//! What the owner has set in one harness.

use camino::Utf8PathBuf;
use chimera_config::Environment;
use chimera_discovery::steps::{Layout, document, settings_of};
use chimera_model::{Harness, Node, Origin, Row, Scope, Source};

use super::settings_file::SettingsFile;

/// A harness's settings and variables. A file that cannot be read counts as empty.
pub(super) struct Setup<'a> {
    /// The later ones win.
    files: Vec<Node>,
    pub(super) file: SettingsFile,
    layout: &'a Layout<'a>,
}

impl<'a> Setup<'a> {
    pub(super) fn read(harness: Harness, layout: &'a Layout<'a>) -> Setup<'a> {
        let (paths, files): (Vec<_>, Vec<_>) = settings_of(harness, layout)
            .filter_map(|(path, held)| Some((path, held.ok()?)))
            .unzip();
        let expand = |file: &&str| layout.environment.expand(file).unwrap_or_else(|| file.into());
        // OpenCode still reads a `config.json`, but that is not the file to make.
        let owners = Row::of(harness).settings.user.iter();
        let owners =
            Vec::from_iter(owners.filter(|file| !file.ends_with("/config.json")).map(expand));
        let mut held = paths.into_iter().zip(&files).filter(|(path, _)| owners.contains(path));
        let file = match held.rfind(|(_, tree)| !tree.is_null()) {
            Some((path, tree)) => SettingsFile { path, tree: tree.clone() },
            None => SettingsFile {
                path: owners.first().cloned().unwrap_or_default(),
                tree: Node::default(),
            },
        };
        Setup { files, file, layout }
    }

    pub(super) fn environment(&self) -> &Environment {
        self.layout.environment
    }

    /// What another of the harness's files holds. `path` starts with `~`.
    pub(super) fn read_in_home(&self, path: &str) -> Node {
        let origin = Origin::new(Scope::User, Source::foreign(path));
        let read =
            |path: Utf8PathBuf| document::read(self.layout.fs, &path, &origin, &mut Vec::new());
        self.environment().expand(path).and_then(|path| read(path).ok()).unwrap_or_default()
    }

    /// Each file's value for the key at `path`, with the one that wins last.
    pub(super) fn all(&self, path: &[&str]) -> impl Iterator<Item = &Node> {
        let values = self.files.iter().map(|file| path.iter().fold(file, |node, &key| &node[key]));
        values.filter(|value| !value.is_null())
    }

    pub(super) fn text(&self, path: &[&str]) -> Option<&str> {
        self.all(path).last()?.as_str()
    }

    pub(super) fn flag(&self, path: &[&str]) -> Option<bool> {
        self.all(path).last()?.as_bool()
    }

    /// The whole number at `path`, if it is above zero.
    pub(super) fn count(&self, path: &[&str]) -> Option<usize> {
        usize::try_from(self.all(path).last()?.as_integer()?).ok().filter(|&count| count > 0)
    }

    /// The characters of `path` once its `~` is the home.
    pub(super) fn path_length(&self, path: &str) -> usize {
        let expanded = self.environment().expand(path);
        expanded.as_ref().map_or(path, |path| path.as_str()).chars().count()
    }

    /// The texts of the lists at `path` in all the files.
    pub(super) fn items(&self, path: &[&str]) -> impl Iterator<Item = &str> {
        self.all(path).flat_map(Node::items).filter_map(Node::as_text)
    }
}
