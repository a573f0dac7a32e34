//! The survey of plugins and marketplaces, which say themselves where their files are.

use camino::{Utf8Path, Utf8PathBuf};
use chimera_discovery::steps::{FileFormat, Part, PluginFiles, Site};
use chimera_fs::{FileKind, parallel};
use chimera_model::{Manifest, Node};
use foldhash::HashSet;

use super::Survey;
use super::below::PathsBelow;
use super::places::is_hidden;

/// A folder is walked for each plugin that has it, and a marketplace can give one to thousands.
pub(crate) const MOST_SHARERS: usize = 20;

impl Survey<'_> {
    pub(super) fn is_plugin(&self, dir: &Utf8Path) -> bool {
        !PluginFiles::new(self.layout.fs).manifests_in(dir, &self.origin).is_empty()
    }

    /// The nearest plugin that has `path`, unless a hidden folder such as `.claude` lies between.
    pub(super) fn plugin_above<'p>(&self, path: &'p Utf8Path) -> Option<&'p Utf8Path> {
        let mut above = path.ancestors().take_while(|above| !is_hidden(above));
        above.find(|dir| self.is_plugin(dir))
    }

    /// The plugins among `top` and what lies `below` it. The listing saves a look into each folder.
    pub(super) fn plugins_among(&self, top: &Utf8Path, below: &PathsBelow) -> HashSet<Utf8PathBuf> {
        let marks =
            below.paths.iter().filter(|path| path.file_name().is_some_and(Manifest::starts_with));
        let links = below.links.iter().map(AsRef::as_ref);
        // A folder such as `.kimi-plugin` holds some other harness's manifest, and is no plugin.
        let is_for_manifest = |dir: &Utf8Path| is_hidden(dir) && dir.as_str().ends_with("plugin");
        let dirs = marks.filter_map(|mark| mark.parent()).filter(|dir| !is_for_manifest(dir));
        let dirs = dirs.chain(links).chain([top]);
        let dirs = Vec::from_iter(HashSet::from_iter(dirs));
        let (fs, origin) = (self.layout.fs, &self.origin);
        let plugins = parallel::map(&dirs, |dir| {
            let has_manifest = !PluginFiles::new(fs).manifests_in(dir, origin).is_empty();
            (has_manifest && fs.kind(dir) == Some(FileKind::Folder)).then(|| dir.to_path_buf())
        });
        plugins.into_iter().flatten().collect()
    }

    /// What each harness that `plugin` has a manifest for reads there. The first to read a folder has it.
    pub(super) fn sites_of(&self, plugin: &Utf8Path, files: &mut PluginFiles<'_>) -> Vec<Site> {
        let (mut sites, mut read) = (Vec::new(), HashSet::default());
        let manifests = files.manifests_in(plugin, &self.origin);
        for manifest in &manifests {
            let mut own = files.sites_for(manifest.format.harness(), plugin, Node::default());
            own.retain(|site| !read.contains(&(site.dir.clone(), site.format.part())));
            read.extend(own.iter().map(|site| (site.dir.clone(), site.format.part())));
            sites.append(&mut own);
        }
        // Gemini CLI's commands lie among the others', so there each file has to say whose it is.
        if manifests.len() > 1 && manifests.contains(&Manifest::GEMINI) {
            let is_shared = |site: &Site| {
                site.origin.plugin().is_some_and(|plugin| site.dir == plugin.dir().join("commands"))
            };
            sites.retain(|site| site.format.part() != Part::Commands || !is_shared(site));
        }
        if let Some(dialect) = self.dialect.filter(|dialect| dialect.extension() == "md") {
            for site in sites.iter_mut().filter(|site| site.format.dialect().is_some()) {
                site.format = FileFormat::Agents(dialect);
            }
        }
        sites
    }

    pub(super) fn plugin(&mut self, dir: &Utf8Path) {
        if self.groups.contains_key(&dir.join(Manifest::CLAUDE.path)) {
            return;
        }
        let mut files = PluginFiles::new(self.layout.fs);
        let sites = self.sites_of(dir, &mut files);
        self.follow_json_parts(dir, &mut files);
        self.diagnostics.extend(files.diagnostics);
        self.packages.plugins.push(dir.to_owned());
        self.add_plugin(dir, dir.join(Manifest::CLAUDE.path), sites);
    }

    /// Has `files` report the hooks and servers that lie outside the plugin, which a review cannot show.
    fn follow_json_parts(&self, dir: &Utf8Path, files: &mut PluginFiles<'_>) {
        let Ok(dir) = self.fs.resolve(dir) else { return };
        let path = dir.join(Manifest::CLAUDE.path);
        let Some(manifest) = PluginFiles::new(self.layout.fs).file(&path, &self.origin, "") else {
            return;
        };
        let is_path = |value: &Node| value.as_text().is_some_and(|path| !path.contains("://"));
        for key in ["hooks", "mcpServers", "lspServers"] {
            files.paths_in(Some(&manifest), &manifest.object[key], key, &dir, is_path);
        }
    }

    pub(super) fn add_plugin(&mut self, dir: &Utf8Path, group: Utf8PathBuf, mut sites: Vec<Site>) {
        // A plugin's sites have their links resolved, and `dir` may not.
        let real = self.fs.resolve(dir).unwrap_or_default();
        let claim = |site: &Site| Some((dir.join(site.dir.strip_prefix(&real).ok()?), site.format));
        self.claimed.extend(sites.iter().filter_map(claim));
        let mut own = HashSet::default();
        sites.retain(|Site { dir, format, declared, origin, .. }| {
            let key = (self.fs.resolve(dir).unwrap_or(dir.clone()), *format, declared.clone());
            let sharers = self.sharers.entry(key.clone()).or_default();
            // A plugin that repeats a path counts once.
            *sharers += usize::from(own.insert(key));
            if *sharers > MOST_SHARERS {
                self.partial.extend(origin.plugin().map(|plugin| plugin.name().to_string()));
            }
            *sharers <= MOST_SHARERS
        });
        self.groups.entry(group).or_default().extend(sites);
    }
}
