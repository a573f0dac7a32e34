//! Plugins that lie in one of Claude Code's skills folders, which it calls `<name>@skills-dir`.

use std::collections::BTreeSet;

use camino::{Utf8Path, Utf8PathBuf};
use chimera_fs::{FileKind, child, is_clutter, links, list, parallel};
use chimera_model::Origin;

use super::enabled::{Enabled, SKILLS_DIR, why_off};
use super::json::PluginFiles;
use super::manifest::{Contents, Install, MANIFEST};
use crate::files::layout::Layout;
use crate::format::FileFormat;
use crate::site::Site;

/// The plugins among some skills.
#[derive(Default)]
pub(super) struct SkillsDirPlugins {
    pub(super) active: Vec<Contents>,
    /// The real folders that are not walked as ordinary skills, since they are plugins or are off.
    pub(super) folders: BTreeSet<Utf8PathBuf>,
}

/// Finds the plugins in `sites`, of which an earlier one keeps a name.
///
/// Unless `plugins_are_on`, their skills stay ordinary ones, so only those switched off matter.
pub(super) fn find(
    sites: &[Site],
    plugins_are_on: bool,
    layout: &Layout<'_>,
    files: &mut PluginFiles<'_>,
) -> SkillsDirPlugins {
    let mut found = SkillsDirPlugins::default();
    let switches_one_off = || {
        Enabled::read(layout, &mut PluginFiles::new(layout.fs))
            .is_some_and(|enabled| enabled.has_off(SKILLS_DIR))
    };
    if sites.is_empty() || !(plugins_are_on || switches_one_off()) {
        return found;
    }
    let folders: Vec<_> = sites.iter().flat_map(|site| with_manifests(site, layout)).collect();
    if folders.is_empty() {
        return found;
    }
    let Some(enabled) = Enabled::read(layout, files) else {
        found.folders.extend(folders.into_iter().map(|(_, dir)| dir));
        return found;
    };
    for (folder, dir) in folders {
        let named = PluginFiles::new(layout.fs)
            .passed(&dir)
            .map(|contents| contents.plugin.name().to_string());
        let name = named.as_deref().unwrap_or(&folder);
        let id = |name: &str| format!("{name}{SKILLS_DIR}");
        let switches = [name, &folder].map(|name| enabled.get(&id(name), false));
        if let Some((_, file)) = switches.iter().flatten().find(|(on, _)| !on) {
            files.keep_off(name, why_off(&id(name), file));
        } else if plugins_are_on {
            let install = Install {
                data_dir: super::installed::data_dir(&id(name), layout),
                switched_on: switches.iter().any(Option::is_some),
                ..Install::new(name)
            };
            found.active.extend(files.plugin(&dir, &install).map(with_all_skills));
        } else {
            continue;
        }
        found.folders.insert(dir);
    }
    found
}

/// The name and real path of each folder in `site` that has a manifest.
///
/// The walk of `site` reports whatever cannot be read or followed here.
fn with_manifests(site: &Site, Layout { fs, .. }: &Layout<'_>) -> Vec<(String, Utf8PathBuf)> {
    let real = |path: &Utf8Path| links::resolve(*fs, path, &site.origin).ok();
    let Some(dir) = real(&site.dir) else { return Vec::new() };
    let found = list(*fs, &dir, 1, |_, name, kind| {
        !is_clutter(name) && (kind != FileKind::File || links::may_stand_for_folder(name))
    });
    let plugins = parallel::map(&found.entries, |(name, kind)| {
        let path = child(&dir, name.as_str());
        let path = if *kind == FileKind::Folder { path } else { real(&path)? };
        fs.metadata(&child(&path, MANIFEST)).is_ok().then(|| (name.to_string(), path))
    });
    plugins.into_iter().flatten().collect()
}

/// Adds the skills that the manifest leaves out, which load while the folder is no plugin.
fn with_all_skills(mut contents: Contents) -> Contents {
    let dir = contents.plugin.dir();
    let listed = contents.sites.iter().filter(|site| site.format == FileFormat::Skills);
    let apart: BTreeSet<_> = listed.map(|site| site.dir.clone()).collect();
    if !apart.contains(dir) {
        let rest = Site::skill_or_skills(dir, Origin::in_plugin(contents.plugin.clone()));
        contents.sites.push(Site { apart, ..rest });
    }
    contents
}
