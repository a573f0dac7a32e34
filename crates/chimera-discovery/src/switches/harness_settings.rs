//! What differs from one harness's switches to another's.

use camino::Utf8PathBuf;
use chimera_config::Environment;
use chimera_model::Kind;

use super::rules::{Author, Rules, SettingsFile};
use super::setting::Setting;
use crate::files::layout::Layout;

/// Where one harness keeps its switches, and how it spells them.
///
/// No method has a default, so a new harness has to answer each question. A method that is given
/// `consulted` adds the paths that its answer depends on.
pub(super) trait HarnessSettings {
    /// Adds the switches of one settings file to the rules.
    fn read(&self, settings: &Setting<'_>, layout: &Layout<'_>, rules: &mut Rules);

    /// The kinds that a file of this author's can narrow.
    fn kinds(&self, author: Author) -> &'static [Kind];

    /// Each of its variables that is set, with the settings in JSON that it stands for.
    fn variables(&self, environment: &Environment) -> Vec<(&'static str, String)>;

    /// The settings files that its row does not name: an administrator's, and those of variables.
    fn more_files(
        &self,
        layout: &Layout<'_>,
        consulted: &mut Vec<Utf8PathBuf>,
    ) -> Vec<SettingsFile>;

    /// The file in one of its plugins that can narrow the plugin's agents, as settings do.
    fn plugin_file(&self) -> Option<&'static str>;
}
