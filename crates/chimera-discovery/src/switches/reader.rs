//! What differs from one harness's switches to another's.

use camino::Utf8PathBuf;
use chimera_config::Environment;
use chimera_model::{Diagnostic, Kind};

use super::rules::Rules;
use super::setting::Setting;
use crate::catalog::place::Place;
use crate::files::layout::Layout;

/// One harness's switches. A method that is given `consulted` adds the paths that it depends on.
pub(super) trait Reader {
    /// Adds the switches of one settings file to the rules.
    fn read(&self, settings: &Setting<'_>, layout: &Layout<'_>, rules: &mut Rules);

    /// The kinds that it can switch off.
    fn kinds(&self) -> &'static [Kind] {
        Kind::ALL
    }

    /// The switches that its variables set.
    fn variables(&self, _: &Environment) -> Option<Rules> {
        None
    }

    /// An administrator's settings files.
    fn managed(&self, _: &Layout<'_>, _consulted: &mut Vec<Utf8PathBuf>) -> Vec<Utf8PathBuf> {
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
