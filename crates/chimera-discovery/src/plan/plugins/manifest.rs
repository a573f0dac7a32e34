//! Opening a plugin: which manifest counts, and what the plugin is called.

use camino::Utf8Path;
use chimera_fs::{FileKind, links};
use chimera_model::{
    Code, Diagnostic, Handle, Harness, Manifest, Node, Origin, Plugin, PluginFormat, Row,
};

use super::contents::Contents;
use super::files::{JsonFile, LEFT_OUT, PluginFiles};
use super::harness;
use super::install::{Install, State};
use crate::catalog::idle::IdleCause;
use crate::files::document;
use crate::format::Part;
use crate::site::Site;

const PORTABLE_VERSIONS: [&str; 2] = ["1.0.0", "1.1.0"];
/// Other programs have a `plugin.json` too. A harness's has one of these beside it, or among its keys.
#[rustfmt::skip]
const PARTS: [&str; 8] = [
    "skills", "agents", "commands", "hooks.json", ".mcp.json", "mcp.json", "mcpServers", "lspServers",
];

impl PluginFiles<'_> {
    /// Claude Code's list of plugins, from a marketplace's folder.
    pub const MARKETPLACE: &'static str = ".claude-plugin/marketplace.json";

    /// The manifests that make `dir` a plugin, whether or not they can be read.
    pub fn manifests_in(&self, dir: &Utf8Path, origin: &Origin) -> Vec<Manifest> {
        let is_a_harnesss = |manifest: &Manifest| {
            let is_shared_name = *manifest == Manifest::COPILOT[1];
            !is_shared_name || {
                let object = self.peek(&dir.join(manifest.path), origin);
                let has = |part| object.get(part).is_some() || !self.fs.is_missing(&dir.join(part));
                object.get("hooks").is_some() || PARTS.into_iter().any(has)
            }
        };
        let present = Manifest::ALL.into_iter().filter(|&manifest| self.has(dir, manifest, origin));
        present.filter(is_a_harnesss).collect()
    }

    /// The plugin in `dir`, unless it cannot be loaded.
    pub fn plugin_in(&mut self, dir: &Utf8Path) -> Option<Plugin> {
        Some(self.passed(dir)?.plugin)
    }

    /// Where `harness` would find the skills, commands and agents of the plugin in `dir`.
    ///
    /// `entry` is its marketplace's, or null. Only Claude Code lets one say what a plugin holds.
    pub fn sites_for(&mut self, harness: Harness, dir: &Utf8Path, entry: Node) -> Vec<Site> {
        let name = entry["name"].as_text().or(dir.file_name()).unwrap_or_default();
        let install = Install::new(name, dir);
        let contents = self.open_as(Some(harness), &Install { entry, ..install });
        contents.map(|contents| self.sites_in(&contents)).unwrap_or_default()
    }

    pub(super) fn sites_in(&mut self, contents: &Contents) -> Vec<Site> {
        Part::ALL.iter().flat_map(|&part| harness::sites(contents, part, self)).collect()
    }

    /// Opens a plugin that is given as a folder.
    pub(super) fn passed(&mut self, dir: &Utf8Path) -> Option<Contents> {
        self.open(&Install::new(dir.file_name().unwrap_or_default(), dir))
    }

    /// Opens a plugin as its installer does, or else as its manifest's own harness does.
    pub(super) fn open(&mut self, install: &Install) -> Option<Contents> {
        self.open_as(install.installer, install)
    }

    fn open_as(&mut self, reader: Option<Harness>, install: &Install) -> Option<Contents> {
        let real = self.fs.resolve(&install.dir).ok();
        let Some(dir) = real.filter(|dir| self.fs.kind(dir) == Some(FileKind::Folder)) else {
            let problem = format!("the folder of the plugin `{}` is not there", install.name);
            let missing = Diagnostic::new(Code::PluginMissing, problem);
            self.diagnostics.push(missing.with_path(&*install.dir));
            return None;
        };
        let named = |name: &str| Plugin::new(Handle::lossy(name), &dir);
        let origin = Origin::in_plugin(named(&install.name));
        let found = self.first_manifest(reader, &dir, &origin);
        let file = match found {
            Some(manifest) => Some(self.file(&dir.join(manifest.path), &origin, LEFT_OUT)?),
            None => None,
        };
        if let Some(file) = file.as_ref().filter(|_| found == Some(Manifest::PORTABLE)) {
            self.require_known_version(file)?;
        }

        let mut plugin = match &file {
            Some(JsonFile { path, object, .. }) => match object.get("name").map(Node::as_text) {
                None | Some(Some("")) => named(&install.name),
                Some(Some(name)) => named(name),
                Some(None) => return self.invalid(path, "`name` is not a string", LEFT_OUT),
            },
            None => named(&install.name),
        };
        if let Some(data_dir) = &install.data_dir {
            plugin = plugin.with_data_dir(data_dir);
        }
        if let Some(installer) = install.installer {
            plugin = plugin.with_installer(installer);
        }
        let format = found.map(|manifest| manifest.format);
        let reader = reader.or(format.map(PluginFormat::harness)).unwrap_or(Harness::Claude);
        let (entry, lies_among_skills) = (install.entry.clone(), install.lies_among_skills);
        let contents = Contents { plugin, format, file, entry, lies_among_skills, reader };

        let by_default =
            install.entry.get("defaultEnabled").or(contents.manifest().get("defaultEnabled"));
        if install.state == State::Unset && by_default.is_some_and(|on| on.as_bool() != Some(true))
        {
            let why = "it is off by default; add it to `enabledPlugins`";
            self.keep_off(&install.name, IdleCause::Owner, why);
            return None;
        }
        harness::admit(&contents, self)?;
        Some(contents)
    }

    /// The manifest that `reader` would read in `dir`. Without a reader, any harness's counts.
    fn first_manifest(
        &mut self,
        reader: Option<Harness>,
        dir: &Utf8Path,
        origin: &Origin,
    ) -> Option<Manifest> {
        let plugins = reader.and_then(|harness| Row::of(harness).plugins);
        let order = plugins.map_or(&Manifest::ALL[..], |plugins| plugins.manifests);
        order.iter().copied().find(|&manifest| {
            self.consulted.push(dir.join(manifest.path));
            self.has(dir, manifest, origin)
        })
    }

    fn has(&self, dir: &Utf8Path, manifest: Manifest, origin: &Origin) -> bool {
        let path = dir.join(manifest.path);
        if links::is_missing(self.fs, &path, origin) {
            return false;
        }
        if manifest.path != Manifest::PORTABLE.path {
            return true;
        }
        // Two formats have this path, and only the portable one has a schema.
        let is_portable = self.peek(&path, origin)["$schema"]
            .written()
            .starts_with(PluginFormat::PORTABLE_SCHEMAS);
        is_portable == (manifest == Manifest::PORTABLE) && Manifest::plugin_of(&path) == Some(dir)
    }

    /// What the file at `path` holds. Its proper reading reports any fault.
    pub fn peek(&self, path: &Utf8Path, origin: &Origin) -> Node {
        document::read(self.fs, path, origin, &mut Vec::new()).unwrap_or_default()
    }

    fn require_known_version(&mut self, file: &JsonFile) -> Option<()> {
        let schema =
            |version| format!("{}{version}/plugin.schema.json", PluginFormat::PORTABLE_SCHEMAS);
        if PORTABLE_VERSIONS
            .into_iter()
            .any(|version| file.object["$schema"].written() == schema(version))
        {
            return Some(());
        }
        let cause = format!(
            "its `$schema` is not that of Agent Plugins {}",
            PORTABLE_VERSIONS.join(" or ")
        );
        self.invalid(&file.path, &cause, LEFT_OUT)
    }
}
