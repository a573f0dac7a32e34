//! Whose own a file is. Any check holds it to that harness's loader.

use std::collections::{HashMap, HashSet};

use camino::{Utf8Path, Utf8PathBuf};
use chimera_discovery::Catalog;
use chimera_discovery::steps::{Layout, Part, PluginFiles};
use chimera_frontmatter::Dialect;
use chimera_model::{Harness, Invocation, Kind, Node, Origin, Row};

use crate::compare::Way;
use crate::survey::harness_folder;

/// What the places of some agents say of whose they are.
pub(super) struct Owners {
    /// What the caller has said.
    told: Option<&'static Dialect>,
    /// For each folder or file that was walked, the harness's folder that it is or lies in.
    folders: HashMap<Utf8PathBuf, Option<Utf8PathBuf>>,
    /// For each plugin that is not installed, its sites, unless it has no manifest.
    plugins: HashMap<Utf8PathBuf, Option<Sites>>,
}

/// Where each harness that a plugin has a manifest for looks for its agents.
type Sites = Vec<(Harness, Utf8PathBuf)>;

impl Owners {
    pub(super) fn of(
        catalogs: &[Catalog],
        told: Option<&'static Dialect>,
        layout: &Layout<'_>,
    ) -> Owners {
        let mut owners = Owners { told, folders: HashMap::new(), plugins: HashMap::new() };
        for way in catalogs.iter().flat_map(Way::all_in).filter(|way| way.is_of(Kind::Agent)) {
            let origin = way.candidate.origin();
            match origin.plugin() {
                Some(plugin) if plugin.installer().is_some() => {}
                Some(plugin) => {
                    let sites = || agents_in(plugin.dir(), origin, layout);
                    owners.plugins.entry(plugin.dir().to_owned()).or_insert_with(sites);
                }
                None => {
                    let is_a_harnesss = |dir: &&Utf8Path| harness_folder(dir, layout).is_some();
                    let folder = || way.dir.ancestors().find(is_a_harnesss).map(ToOwned::to_owned);
                    owners.folders.entry(way.dir.to_owned()).or_insert_with(folder);
                }
            }
        }
        owners
    }

    /// Whether the agent at `way` is one of `harness`'s own. A guess at its dialect makes it no one's.
    pub(super) fn has(&self, way: Way<'_>, harness: Harness) -> bool {
        let (origin, is_its_dialect) = (way.candidate.origin(), way.written_for() == Some(harness));
        let Some(plugin) = origin.plugin() else {
            let is_certain = origin.is_in_settings()
                || self.folder_of(way).is_some()
                || self.told == way.dialect;
            return is_its_dialect && is_certain;
        };
        let is_in = |dir| origin.real_path().is_some_and(|real| real.starts_with(dir));
        match (plugin.installer(), self.plugins.get(plugin.dir())) {
            (None, Some(Some(sites))) => {
                sites.iter().any(|(own, dir)| *own == harness && is_in(dir))
                    || (is_its_dialect && self.told == way.dialect)
            }
            (None, _) => is_its_dialect,
            (installer, _) => installer == Some(harness),
        }
    }

    /// Whether a harness takes the agent at `way` from a plugin. Others may lie in the plugin's folder too.
    pub(super) fn is_a_plugins(&self, way: Way<'_>) -> bool {
        way.candidate.origin().plugin().is_some()
            && Harness::ALL.iter().any(|&harness| self.has(way, harness))
    }

    /// The harness's folder that the agent at `way` lies in, if it does.
    pub(super) fn folder_of(&self, way: Way<'_>) -> Option<&Utf8Path> {
        self.folders.get(way.dir)?.as_deref()
    }
}

fn agents_in(dir: &Utf8Path, origin: &Origin, layout: &Layout<'_>) -> Option<Sites> {
    // The survey reports what is wrong with these files.
    let (mut files, mut found) = (PluginFiles::new(layout.fs), Vec::new());
    let manifests = files.manifests_in(dir, origin);
    for harness in
        manifests.iter().map(|manifest| manifest.format.harness()).collect::<HashSet<_>>()
    {
        let sites = files.sites_for(harness, dir, Node::default()).into_iter();
        let of_agents = sites.filter(|site| site.format.part() == Part::Agents);
        found.extend(of_agents.map(|site| (harness, site.dir)));
    }
    (!manifests.is_empty()).then_some(found)
}

/// Whether the skill at `way` is manual-only, and really lies in a folder that is `harness`'s alone.
pub(super) fn is_own_manual_skill(way: Way<'_>, harness: Harness) -> bool {
    let skill = way.candidate.record().as_skill().filter(|_| way.is_of(Kind::Skill));
    let Some(skill) = skill.filter(|skill| skill.invocation() == Invocation::ManualOnly) else {
        return false;
    };
    let Row { project_folder, user_folder, .. } = Row::of(harness);
    let is_its_own = |dir: &Utf8Path| {
        dir.ends_with(project_folder) || dir.ends_with(user_folder.trim_start_matches("~/"))
    };
    let above = skill.origin().real_path().into_iter().flat_map(Utf8Path::ancestors);
    above.filter(|dir| dir.ends_with("skills")).filter_map(Utf8Path::parent).any(is_its_own)
}
