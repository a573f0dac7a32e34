//! What the owner has set in one harness.

use camino::Utf8PathBuf;
use chimera_config::Environment;
use chimera_discovery::steps::{Layout, document, settings_of};
use chimera_model::{Harness, Node, Origin, Row, Scope, Source};
use serde_json::Value;

use super::settings_file::SettingsFile;
use super::step::Step;

/// A harness's settings and variables. A file that cannot be read counts as empty.
pub(super) struct Setup<'a> {
    /// The later ones win.
    files: Vec<SettingsFile>,
    /// The one in which the owner keeps settings.
    pub(super) file: SettingsFile,
    layout: &'a Layout<'a>,
}

impl<'a> Setup<'a> {
    pub(super) fn read(harness: Harness, layout: &'a Layout<'a>) -> Setup<'a> {
        let files = settings_of(harness, layout);
        let files = Vec::from_iter(
            files.filter_map(|(path, held)| Some(SettingsFile { path, tree: held.ok()? })),
        );
        let expand = |file: &&str| layout.environment.expand(file).unwrap_or_else(|| file.into());
        // OpenCode still reads a `config.json`, but that is not the file to make.
        let owners = Row::of(harness).settings.user.iter();
        let owners =
            Vec::from_iter(owners.filter(|file| !file.ends_with("/config.json")).map(expand));
        let file = files.iter().rfind(|file| owners.contains(&file.path) && !file.tree.is_null());
        let file = file.cloned().unwrap_or_else(|| SettingsFile {
            path: owners.first().cloned().unwrap_or_default(),
            tree: Node::default(),
        });
        Setup { files, file, layout }
    }

    /// The step that gives `value` to the key at `path`, in the file whose value would else win.
    pub(super) fn set(&self, path: &[&str], value: impl Into<Value>) -> Step {
        let winner = self.files.iter().rfind(|file| !file.at(path).is_null());
        winner.unwrap_or(&self.file).set(path, value)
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
        let values = self.files.iter().map(|file| file.at(path));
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
