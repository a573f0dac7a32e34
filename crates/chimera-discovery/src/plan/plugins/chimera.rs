//! The plugins that Chimera has installed: each is `NAME/tree`, beside a record.

use camino::Utf8Path;
use chimera_config::Settings;
use chimera_fs::{FileKind, is_clutter, list};
use chimera_model::Conventions;

use super::json::{PluginFiles, owners};
use super::manifest::{Contents, Install};
use crate::files::layout::Layout;
use crate::skill::bundle;

const RECORD: &str = "plugin.record.json";

/// Those that the owner switched on, if the host has a folder of them.
pub(super) fn active(
    layout: &Layout<'_>,
    settings: &Settings,
    files: &mut PluginFiles<'_>,
) -> Vec<Contents> {
    let Some(folder) = Conventions::of(layout.host).plugins_folder else { return Vec::new() };
    let data =
        settings.data_dir().map(Into::into).or_else(|| layout.environment.host_dir(layout.host));
    let Some(data) = data else { return Vec::new() };
    let dir = &data.join(folder);
    files.consulted.push(dir.to_owned());
    if files.fs.is_missing(dir) {
        return Vec::new();
    }
    let mut found =
        list(files.fs, dir, 1, |_, name, kind| kind != FileKind::File && !is_clutter(name));
    files.diagnostics.append(&mut found.diagnostics);
    found
        .entries
        .iter()
        .filter_map(|(name, _)| read(&dir.join(name), name.as_str(), files))
        .collect()
}

fn read(dir: &Utf8Path, name: &str, files: &mut PluginFiles<'_>) -> Option<Contents> {
    let path = dir.join(RECORD);
    if bundle::is_half_installed(dir) {
        return None;
    } else if files.fs.is_missing(&path) {
        files.keep_off(name, format!("there is no {path}"));
        return None;
    }
    let record = files.object(&path, &owners(), "the plugin is off")?;
    if let Some(why) = bundle::why_off(&record) {
        files.keep_off(name, format!("{why} in {path}; run `chimera plugin enable {name}`"));
        return None;
    }
    files.plugin(&dir.join("tree"), &Install::new(name))
}
