//! The plugins that Chimera has installed: each is `NAME/tree`, beside a record.

use camino::Utf8Path;
use chimera_config::Settings;
use chimera_model::Conventions;

use super::files::{PluginFiles, folders_in, owners};
use super::install::Install;
use crate::catalog::idle::IdleCause;
use crate::files::layout::Layout;
use crate::skill::bundle;

const RECORD: &str = "plugin.record.json";

/// Those that the owner switched on, if the host has a folder of them.
pub(super) fn installed(
    layout: &Layout<'_>,
    settings: &Settings,
    files: &mut PluginFiles<'_>,
) -> Vec<Install> {
    let Some(folder) = Conventions::of(layout.host).plugins_folder else { return Vec::new() };
    let data =
        settings.data_dir().map(Into::into).or_else(|| layout.environment.host_dir(layout.host));
    let Some(data) = data else { return Vec::new() };
    folders_in(&data.join(folder), files).iter().filter_map(|dir| read(dir, files)).collect()
}

fn read(dir: &Utf8Path, files: &mut PluginFiles<'_>) -> Option<Install> {
    let (name, path) = (dir.file_name()?, dir.join(RECORD));
    if bundle::is_half_installed(dir) {
        return None;
    } else if files.fs.is_missing(&path) {
        files.keep_off(name, IdleCause::NotInstalled, format!("there is no {path}"));
        return None;
    }
    let record = files.object(&path, &owners(), "the plugin is off")?;
    if let Some(why) = bundle::why_off(&record) {
        let why = format!("{why} in {path}; run `chimera plugin enable {name}`");
        files.keep_off(name, IdleCause::Owner, why);
        return None;
    }
    Some(Install::new(name, dir.join("tree")))
}
