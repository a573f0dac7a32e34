//! What differs from one harness's list to another's.

use camino::Utf8Path;
use chimera_model::{Paths, Plugin};

use super::list::List;
use super::offers::Offer;
use super::settings_file::SettingsFile;
use super::setup::Setup;
use super::step::Step;

/// No method has a default, so a new harness has to answer each question.
pub(super) trait Lister {
    /// The folders of Claude Code's commands that it lists among its skills, if it lists any
    /// command. It then lists its plugins' too.
    fn command_dirs(&self) -> Option<Paths>;

    /// The list that it sends at the start of a session.
    fn list<'a>(&self, offers: &'a [Offer], setup: &Setup<'_>) -> List<'a>;

    /// What takes one skill off the list.
    fn remove_skill(&self, skill: &Target<'_>, settings: &SettingsFile) -> Option<Step>;

    /// What switches a plugin off.
    fn remove_plugin(&self, plugin: &Plugin, settings: &SettingsFile) -> Option<Step>;
}

/// A skill in the list, as a switch can name it.
pub(super) struct Target<'a> {
    pub(super) name: &'a str,
    pub(super) path: &'a Utf8Path,
    pub(super) is_in_plugin: bool,
}
