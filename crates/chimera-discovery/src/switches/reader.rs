//! What differs from one harness's switches to another's.

use camino::Utf8PathBuf;
use chimera_config::Environment;
use chimera_model::{Diagnostic, Kind};

use super::rules::{Author, Rules};
use super::setting::Setting;
use crate::catalog::place::Place;
use crate::files::layout::Layout;

/// One harness's switches. A method that is given `consulted` adds the paths that it depends on.
pub(super) trait Reader {
    /// Adds the switches of one settings file to the rules.
    fn read(&self, settings: &Setting<'_>, layout: &Layout<'_>, rules: &mut Rules);

    /// The kinds that a file of this author's can narrow.
    fn kinds(&self, _: Author) -> &'static [Kind] {
        Kind::ALL
    }

    /// Each of its variables that is set, with the settings in JSON that it stands for.
    fn variables(&self, _: &Environment) -> Vec<(&'static str, String)> {
        Vec::new()
    }

    /// The settings files that its row does not name: an administrator's, and those of variables.
    fn more_files(
        &self,
        _: &Layout<'_>,
        _consulted: &mut Vec<Utf8PathBuf>,
    ) -> Vec<(Utf8PathBuf, Author)> {
        Vec::new()
    }

    /// Whether the place is in a plugin that it has installed.
    fn has_installed(&self, _: &Place, _: &Layout<'_>) -> bool {
        false
    }

    /// Notes for what it defines where no scan reads. It is given the places that it governs.
    fn unread(
        &self,
        _: &[&Place],
        _: &Layout<'_>,
        _consulted: &mut Vec<Utf8PathBuf>,
    ) -> Vec<Diagnostic> {
        Vec::new()
    }
}
