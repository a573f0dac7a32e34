//! Plugins that lie in one of Claude Code's skills folders, which it calls `<name>@skills-dir`.

use std::collections::BTreeSet;

use camino::{Utf8Path, Utf8PathBuf};
use chimera_fs::{FileKind, child, is_clutter, links, list, parallel};
use chimera_model::{Harness, Manifest};

use super::installed::{SKILLS_DIR, data_dir, enabled};
use crate::files::layout::Layout;
use crate::plan::plugins::contents::Contents;
use crate::plan::plugins::files::PluginFiles;
use crate::plan::plugins::install::{Install, State};
use crate::site::Site;

/// The plugins among some skills.
#[derive(Default)]
pub(in crate::plan::plugins) struct SkillsDirPlugins {
    pub(in crate::plan::plugins) installs: Vec<Install>,
    /// The real folders that are not walked as ordinary skills, since they are plugins or are off.
    pub(in crate::plan::plugins) folders: BTreeSet<Utf8PathBuf>,
}

/// Finds the plugins in `sites`, of which an earlier one keeps a name.
///
/// Unless `plugins_are_on`, their skills stay ordinary ones, so only those switched off matter.
pub(in crate::plan::plugins) fn find(
    sites: &[Site],
    plugins_are_on: bool,
    layout: &Layout<'_>,
    files: &mut PluginFiles<'_>,
) -> SkillsDirPlugins {
    let mut found = SkillsDirPlugins::default();
    let switches_one_off = || enabled(layout, &mut PluginFiles::new(layout.fs)).has_off(SKILLS_DIR);
    if sites.is_empty() || !(plugins_are_on || switches_one_off()) {
        return found;
    }
    let folders: Vec<_> = sites.iter().flat_map(|site| with_manifests(site, layout)).collect();
    if folders.is_empty() {
        return found;
    }
    let enabled = enabled(layout, files);
    for (folder, dir) in folders {
        let named = PluginFiles::new(layout.fs)
            .passed(&dir)
            .map(|contents| contents.plugin.name().to_string());
        let name = named.as_deref().unwrap_or(&folder);
        let id = |name: &str| format!("{name}{SKILLS_DIR}");
        let states = [name, &folder].map(|name| enabled.state(&id(name), false));
        let off = states.iter().find(|state| matches!(state, State::Idle(..)));
        if off.is_none() && !plugins_are_on {
            continue;
        }
        let state = off.or(states.iter().find(|state| **state == State::On));
        found.installs.push(Install {
            installer: Some(Harness::Claude),
            data_dir: data_dir(&id(name), layout),
            state: state.cloned().unwrap_or(State::Unset),
            lies_among_skills: true,
            ..Install::new(name, &dir)
        });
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
        fs.metadata(&child(&path, Manifest::CLAUDE.path)).is_ok().then(|| (name.to_string(), path))
    });
    plugins.into_iter().flatten().collect()
}

/// The site of the skills that `listed` leaves out, which load while the folder is no plugin.
pub(super) fn other_skills(contents: &Contents, listed: &[Site]) -> Option<Site> {
    let apart: BTreeSet<_> = listed.iter().map(|site| site.dir.clone()).collect();
    let rest = Site::skill_or_skills(contents.dir(), contents.origin());
    (!apart.contains(contents.dir())).then_some(Site { apart, ..rest })
}
