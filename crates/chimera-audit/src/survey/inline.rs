//! OpenCode's files of settings, whose entries are agents and commands.

use camino::Utf8Path;
use chimera_discovery::steps::{FileFormat, Site};
use chimera_model::{Harness, Row};

use super::Survey;
use super::below::is_settings_name;
use super::places::is_hidden;

impl Survey<'_> {
    /// Whether `path` is one, in a project or in the home.
    pub(super) fn is_settings(&self, path: &Utf8Path) -> bool {
        let Some(name) = path.file_name() else { return false };
        let is_here = |own: &&str| {
            own.ends_with(name)
                && self.layout.environment.expand(own).is_some_and(|own| own == path)
        };
        is_settings_name(name) || Row::of(Harness::OpenCode).settings.user.iter().any(is_here)
    }

    /// Puts the file at `path` in the group of its project, whose Markdown files it may adjust.
    pub(super) fn add_settings(&mut self, path: &Utf8Path) {
        let dir = path.parent().unwrap_or(path);
        let project = dir.parent().filter(|_| is_hidden(dir)).unwrap_or(dir);
        let sites = FileFormat::inline().map(|format| Site::new(path, format, self.origin.clone()));
        self.groups.entry(project.to_owned()).or_default().extend(sites);
    }
}
