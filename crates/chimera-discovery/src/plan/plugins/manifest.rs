//! From a plugin's manifest and marketplace entry to its sites.

use camino::{Utf8Path, Utf8PathBuf};
use chimera_frontmatter::Dialect;
use chimera_fs::{FileKind, join_plainly, links};
use chimera_model::{
    Code, Diagnostic, Handle, Node, Origin, Plugin, SKILL_FILE, Scope, Source, is_skill_file,
};

use super::json::PluginFiles;
use crate::format::FileFormat;
use crate::site::Site;

pub(super) const MANIFEST: &str = PluginFiles::MANIFEST;
const LEFT_OUT: &str = "the plugin is left out";
/// Each path is a site with limits of its own, so their number needs one too.
pub(super) const MOST_PATHS: usize = 1000;

/// One plugin, and where its definitions are.
pub(super) struct Contents {
    pub(super) plugin: Plugin,
    pub(super) sites: Vec<Site>,
    /// The values of `commands` that are [`applying`], which only a scan for commands follows.
    pub(super) commands: Vec<Option<Node>>,
}

/// What is known of a plugin before its folder is opened.
pub(super) struct Install<'a> {
    /// Its name, unless its manifest has another.
    pub(super) name: &'a str,
    pub(super) entry: Node,
    pub(super) data_dir: Option<Utf8PathBuf>,
    /// Whether someone switched it on, so that `defaultEnabled` has no say.
    pub(super) switched_on: bool,
}

impl<'a> Install<'a> {
    /// A plugin that is switched on, and of which nothing else is known.
    pub(super) fn new(name: &'a str) -> Install<'a> {
        Install { name, entry: Node::default(), data_dir: None, switched_on: true }
    }
}

fn field<'a>(object: &'a Node, key: &str) -> Option<&'a Node> {
    object.get(key).filter(|value| !value.is_null())
}

fn has_keys(object: &Node) -> bool {
    object.fields().next().is_some()
}

/// Each value of `agents` or `commands` that applies. `None` stands for the usual folder.
///
/// The manifest's key replaces that folder, and the entry's adds to a manifest.
fn applying(key: &str, manifest: Option<&Node>, entry: &Node) -> Vec<Option<Node>> {
    let own = |object| field(object, key).cloned();
    let from_entry = own(entry);
    let manifest = manifest.filter(|manifest| has_keys(manifest) || from_entry.is_none());
    manifest.map(own).into_iter().chain(from_entry.map(Some)).collect()
}

impl PluginFiles<'_> {
    /// A plugin's manifest, from its folder.
    pub const MANIFEST: &'static str = ".claude-plugin/plugin.json";

    /// A marketplace's list of plugins, from its folder.
    pub const MARKETPLACE: &'static str = ".claude-plugin/marketplace.json";

    /// The manifest's keys that may name JSON files, each with the file that is read in any case.
    pub const JSON_PARTS: [(&'static str, &'static str); 3] =
        [("hooks", "hooks/hooks.json"), ("mcpServers", ".mcp.json"), ("lspServers", ".lsp.json")];

    /// The plugin in `dir`, unless it cannot be loaded.
    pub fn plugin_in(&mut self, dir: &Utf8Path) -> Option<Plugin> {
        Some(self.passed(dir)?.plugin)
    }

    /// Reads a plugin that is given as a folder.
    pub(super) fn passed(&mut self, dir: &Utf8Path) -> Option<Contents> {
        self.plugin(dir, &Install::new(dir.file_name().unwrap_or_default()))
    }

    /// Where the plugin in `dir` has its skills, agents and commands, given its marketplace's `entry`.
    pub fn all_sites(&mut self, dir: &Utf8Path, entry: Node) -> Vec<Site> {
        let name = entry["name"].as_text().or(dir.file_name());
        let name = &name.unwrap_or_default().to_owned();
        self.installed_sites(dir, &Install { entry, ..Install::new(name) })
    }

    pub(super) fn installed_sites(&mut self, dir: &Utf8Path, install: &Install<'_>) -> Vec<Site> {
        let Some(contents) = self.plugin(dir, install) else { return Vec::new() };
        let commands = self.command_sites(&contents);
        [contents.sites, commands].concat()
    }

    pub(super) fn plugin(&mut self, dir: &Utf8Path, install: &Install<'_>) -> Option<Contents> {
        let real = self.fs.resolve(dir).ok();
        let Some(dir) = real.filter(|dir| self.fs.kind(dir) == Some(FileKind::Folder)) else {
            let problem = format!("the folder of the plugin `{}` is not there", install.name);
            self.diagnostics.push(Diagnostic::new(Code::PluginMissing, problem).with_path(dir));
            return None;
        };
        let named = |name: &str| Plugin::new(Handle::lossy(name), &dir);
        let path = dir.join(MANIFEST);
        let manifest = self.object(&path, &Origin::in_plugin(named(install.name)), LEFT_OUT)?;
        let by_default = install.entry.get("defaultEnabled").or(manifest.get("defaultEnabled"));
        if !install.switched_on && by_default.is_some_and(|on| on.as_bool() != Some(true)) {
            self.keep_off(install.name, "it is off by default; add it to `enabledPlugins`");
            return None;
        }
        let declares = |object: &Node| {
            ["agents", "skills", "commands"].iter().any(|key| object.get(key).is_some())
        };
        let conflicts = install.entry["strict"].as_bool() == Some(false)
            && declares(&install.entry)
            && has_keys(&manifest);
        if conflicts && declares(&manifest) {
            return self.invalid(
                &path,
                "it lists components, and so does its marketplace entry with `strict: false`",
                LEFT_OUT,
            );
        } else if conflicts {
            let problem = "its marketplace entry lists components with `strict: false`, so only \
                           those load here, and Claude Code refuses the plugin";
            self.diagnostics.push(Diagnostic::new(Code::PluginConflict, problem).with_path(&*path));
        }
        let mut plugin = match manifest.get("name").map(Node::as_text) {
            None => named(install.name),
            Some(Some(name)) => named(name),
            Some(None) => return self.invalid(&path, "`name` is not a string", LEFT_OUT),
        };
        if let Some(data_dir) = &install.data_dir {
            plugin = plugin.with_data_dir(data_dir);
        }
        let origin = Origin::in_plugin(plugin.clone());
        let (heeded, entry) = ((!conflicts).then_some(&manifest), &install.entry);
        let skills = self.skill_dirs(heeded, entry, &dir);
        let skills = skills.iter().filter_map(|path| self.skill_folder(path));
        let mut sites: Vec<_> =
            skills.map(|dir| Site::skill_or_skills(dir, origin.clone())).collect();
        for listed in applying("agents", heeded, entry) {
            let format = FileFormat::Agents(Dialect::claude());
            sites.extend(self.sites("agents", listed.as_ref(), format, &plugin));
        }
        Some(Contents { plugin, commands: applying("commands", heeded, entry), sites })
    }

    /// The sites at the paths that `key` lists, or else at the folder of that name.
    pub(super) fn sites(
        &mut self,
        key: &str,
        listed: Option<&Node>,
        format: FileFormat,
        plugin: &Plugin,
    ) -> Vec<Site> {
        let paths = match listed {
            Some(listed) => self.paths(listed, key, plugin.dir(), |_| true),
            None => vec![plugin.dir().join(key)],
        };
        let origin = Origin::in_plugin(plugin.clone());
        paths.iter().map(|path| Site::new(path, format, origin.clone())).collect()
    }

    /// The folder that `path` means in `skills`, where authors also name a skill by its file.
    fn skill_folder<'p>(&mut self, path: &'p Utf8Path) -> Option<&'p Utf8Path> {
        let name = path.file_name().unwrap_or_default();
        if is_skill_file(name) {
            return path.parent();
        }
        if links::may_stand_for_folder(name) || self.fs.kind(path) != Some(FileKind::File) {
            return Some(path);
        }
        let problem = format!("its plugin lists it in `skills`, but it is not a {SKILL_FILE}");
        self.diagnostics.push(Diagnostic::new(Code::LooseFile, problem).with_path(path));
        None
    }

    /// `skills` adds to the default folder, except where plugins share their marketplace's.
    fn skill_dirs(
        &mut self,
        manifest: Option<&Node>,
        entry: &Node,
        dir: &Utf8Path,
    ) -> Vec<Utf8PathBuf> {
        let mut paths =
            |object| Some(self.paths(field(object, "skills")?, "skills", dir, |_| true));
        let from_entry = paths(entry);
        let source = entry["source"].as_text();
        let shares_folder = source.is_some_and(|source| join_plainly(dir, source) == dir);
        let has_own = shares_folder && from_entry.as_ref().is_some_and(|own| !own.is_empty());
        let Some(manifest) = manifest.filter(|_| !has_own) else {
            return from_entry.unwrap_or_default();
        };
        let listed = [paths(manifest), from_entry];
        let default = dir.join("skills");
        if listed == [None, None]
            && self.fs.is_missing(&default)
            && !self.fs.is_missing(&dir.join(SKILL_FILE))
        {
            return vec![dir.to_owned()];
        }
        [default].into_iter().chain(listed.into_iter().flatten().flatten()).collect()
    }

    /// The paths in `value`, which is that of `key`, that exist and stay inside `dir`.
    ///
    /// Where a key holds other things too, `is_path` picks the paths.
    pub fn paths(
        &mut self,
        value: &Node,
        key: &str,
        dir: &Utf8Path,
        is_path: fn(&Node) -> bool,
    ) -> Vec<Utf8PathBuf> {
        let manifest = &self.manifest_or_folder(dir);
        let written = value.as_list().unwrap_or(std::slice::from_ref(value));
        if written.len() > MOST_PATHS {
            self.invalid::<()>(
                manifest,
                &format!("`{key}` lists over {MOST_PATHS} paths"),
                "the rest are skipped",
            );
        }
        let origin = Origin::new(Scope::Plugin, Source::foreign("plugins")).with_boundary(dir);
        let (mut paths, mut problems) = (Vec::new(), Vec::new());
        for item in written.iter().take(MOST_PATHS).filter(|item| is_path(item)) {
            let Some(written) = item.as_text() else {
                let problem = format!("an entry of `{key}` is not a path, so it is skipped");
                problems.push((item.span(), Diagnostic::new(Code::PluginFileInvalid, problem)));
                continue;
            };
            let path = join_plainly(dir, written);
            let about =
                |code, what| Diagnostic::new(code, format!("`{written}` in `{key}` {what}"));
            if !path.starts_with(dir) {
                problems.push((item.span(), about(Code::PluginPathRefused, "leaves the plugin")));
            } else if links::is_missing(self.fs, &path, &origin) {
                let missing = about(Code::PluginMissing, "does not exist");
                let remedy = "correct the path, or reinstall the plugin if it is not yours";
                problems.push((item.span(), missing.with_remedy(remedy)));
            } else {
                paths.push(path);
            }
        }
        if !problems.is_empty() {
            // The key may be the marketplace entry's, and then the manifest has no line for it.
            let file = PluginFiles::new(self.fs).file(&dir.join(MANIFEST), &origin, LEFT_OUT);
            match file.filter(|file| {
                file.object[key] == *value && file.object[key].span() == value.span()
            }) {
                Some(file) => self.diagnostics.extend(file.place(problems)),
                None => self.diagnostics.extend(
                    problems.into_iter().map(|(_, problem)| problem.with_path(&**manifest)),
                ),
            }
        }
        paths
    }

    /// Where a problem with a plugin's keys is reported. With no manifest, they are its entry's.
    pub(super) fn manifest_or_folder(&self, dir: &Utf8Path) -> Utf8PathBuf {
        Some(dir.join(MANIFEST))
            .filter(|manifest| !self.fs.is_missing(manifest))
            .unwrap_or_else(|| dir.to_owned())
    }
}
