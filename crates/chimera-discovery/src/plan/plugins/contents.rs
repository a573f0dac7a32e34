//! The one model of a plugin, and the steps from its manifest's keys to sites that readers share.

use std::sync::LazyLock;

use camino::{Utf8Path, Utf8PathBuf};
use chimera_frontmatter::Dialect;
use chimera_fs::{FileKind, links};
use chimera_model::{
    Code, Diagnostic, Harness, Node, Origin, Plugin, PluginFormat, SKILL_FILE, is_skill_file,
};

use super::files::{JsonFile, LEFT_OUT, PluginFiles};
use crate::format::{FileFormat, Part};
use crate::site::Site;

/// A plugin whose manifest has been read.
///
/// Its reader says where its definitions lie, and its format says which dialect they have. So a
/// Claude Code plugin that Copilot has installed keeps the restrictions that only Claude Code knows.
pub(super) struct Contents {
    pub(super) plugin: Plugin,
    /// Absent if it has no manifest.
    pub(super) format: Option<PluginFormat>,
    pub(super) file: Option<JsonFile>,
    /// Its marketplace's entry, if that has a say in what it holds.
    pub(super) entry: Node,
    /// Whether its folder is in one of Claude Code's skills folders.
    pub(super) lies_among_skills: bool,
    /// The harness whose reading of it counts.
    pub(super) reader: Harness,
}

/// The key that lists `part` in a manifest, which is also the name of its usual folder.
pub(super) fn key_of(part: Part) -> &'static str {
    match part {
        Part::Skills => "skills",
        Part::Commands => "commands",
        Part::Agents => "agents",
    }
}

/// The value of `key`, unless that is null.
pub(super) fn field<'a>(object: &'a Node, key: &str) -> Option<&'a Node> {
    object.get(key).filter(|value| !value.is_null())
}

/// The format of the files of `part` in a plugin that is written for `harness`.
pub(super) fn format_in(harness: Harness, part: Part) -> FileFormat {
    match (part, harness) {
        (Part::Skills, _) => FileFormat::Skills,
        // These two have no commands of their own in a plugin, and take Claude Code's.
        (Part::Commands, Harness::Codex | Harness::Copilot) => {
            FileFormat::Commands(Harness::Claude)
        }
        (Part::Commands, _) => FileFormat::Commands(harness),
        (Part::Agents, _) => FileFormat::Agents(Dialect::of(harness)),
    }
}

impl Contents {
    pub(super) fn dir(&self) -> &Utf8Path {
        self.plugin.dir()
    }

    /// The keys of its manifest, of which there are none if it has no manifest.
    pub(super) fn manifest(&self) -> &Node {
        static NONE: LazyLock<Node> = LazyLock::new(Node::default);
        self.file.as_ref().map_or(&NONE, |file| &file.object)
    }

    /// Where a problem with its keys is reported. With no manifest, they are its entry's.
    pub(super) fn manifest_or_folder(&self) -> &Utf8Path {
        self.file.as_ref().map_or(self.dir(), |file| &file.path)
    }

    /// Reports it if there is no manifest, for a reader that then refuses the plugin.
    pub(super) fn require_manifest(&self, files: &mut PluginFiles<'_>) -> Option<()> {
        if self.format.is_some() {
            return Some(());
        }
        let reader = self.reader.display_name();
        let problem = format!("it has no manifest that {reader} reads, so {LEFT_OUT}");
        let error = Diagnostic::new(Code::PluginFileInvalid, problem).with_path(self.dir());
        files.diagnostics.push(error.with_remedy("reinstall the plugin, or remove this folder"));
        None
    }

    pub(super) fn origin(&self) -> Origin {
        Origin::in_plugin(self.plugin.clone())
    }

    /// The format of its files of `part`.
    pub(super) fn format_of(&self, part: Part) -> FileFormat {
        format_in(self.format.map_or(self.reader, PluginFormat::harness), part)
    }

    /// The site of `part` at `path`, which is taken from the plugin's folder.
    pub(super) fn site(&self, part: Part, path: impl AsRef<Utf8Path>) -> Site {
        let path = self.dir().join(path);
        match part {
            Part::Skills => Site::skill_or_skills(&path, self.origin()),
            _ => Site::new(&path, self.format_of(part), self.origin()),
        }
    }

    /// The site of `part` in the folder of its name.
    pub(super) fn usual(&self, part: Part) -> Site {
        self.site(part, key_of(part))
    }

    /// Like [`usual`](Self::usual), but a plugin with no folder of skills may be one skill.
    pub(super) fn usual_or_top(&self, part: Part, files: &PluginFiles<'_>) -> Site {
        let has = |name| !files.fs.is_missing(&self.dir().join(name));
        if part == Part::Skills && !has(key_of(part)) && has(SKILL_FILE) {
            return Site::skill_or_skills(self.dir(), self.origin());
        }
        self.usual(part)
    }

    /// The skills of a portable plugin, which lie one level down in a folder that cannot be moved.
    pub(super) fn portable_skills(&self) -> Site {
        let mut site = self.usual(Part::Skills);
        site.rules.depth = Some(1);
        site
    }

    /// The sites of `part` at the paths that `value` lists.
    pub(super) fn listed(
        &self,
        part: Part,
        value: &Node,
        files: &mut PluginFiles<'_>,
    ) -> Vec<Site> {
        let paths = files.paths_in(self.file.as_ref(), value, key_of(part), self.dir(), |_| true);
        self.sites_at(part, &paths, files)
    }

    pub(super) fn sites_at(
        &self,
        part: Part,
        paths: &[Utf8PathBuf],
        files: &mut PluginFiles<'_>,
    ) -> Vec<Site> {
        let places = paths.iter().filter_map(|path| match part {
            Part::Skills => skill_folder(path, files),
            _ => Some(path.as_path()),
        });
        places.map(|path| self.site(part, path)).collect()
    }
}

/// The folder that `path` means in `skills`, where authors also name a skill by its file.
fn skill_folder<'p>(path: &'p Utf8Path, files: &mut PluginFiles<'_>) -> Option<&'p Utf8Path> {
    let name = path.file_name().unwrap_or_default();
    if is_skill_file(name) {
        return path.parent();
    }
    if links::may_stand_for_folder(name) || files.fs.kind(path) != Some(FileKind::File) {
        return Some(path);
    }
    let problem = format!("its plugin lists it in `skills`, but it is not a {SKILL_FILE}");
    files.diagnostics.push(Diagnostic::new(Code::LooseFile, problem).with_path(path));
    None
}
