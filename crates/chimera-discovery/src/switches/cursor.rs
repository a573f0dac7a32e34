//! Cursor has no switches that can be read, so its row names no settings file.

use camino::Utf8PathBuf;
use chimera_config::Environment;
use chimera_model::Kind;

use super::harness_settings::HarnessSettings;
use super::rules::{Author, Rules, SettingsFile};
use super::setting::Setting;
use crate::files::layout::Layout;

pub(super) struct Cursor;

impl HarnessSettings for Cursor {
    fn read(&self, _: &Setting<'_>, _: &Layout<'_>, _: &mut Rules) {}

    fn kinds(&self, _: Author) -> &'static [Kind] {
        &[]
    }

    fn variables(&self, _: &Environment) -> Vec<(&'static str, String)> {
        Vec::new()
    }

    fn more_files(&self, _: &Layout<'_>, _: &mut Vec<Utf8PathBuf>) -> Vec<SettingsFile> {
        Vec::new()
    }

    fn plugin_file(&self) -> Option<&'static str> {
        None
    }
}
