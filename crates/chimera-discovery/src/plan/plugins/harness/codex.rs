//! Codex's plugins. Its `config.toml` is the only record, and each version has a folder in a cache.

use std::cmp::Ordering;

use camino::{Utf8Path, Utf8PathBuf};
use chimera_model::{Code, Diagnostic, Node, PluginFormat};
use semver::Version;

use super::reader::PluginReader;
use crate::catalog::idle::IdleCause;
use crate::files::document;
use crate::files::layout::Layout;
use crate::format::Part;
use crate::plan::plugins::contents::{Contents, key_of};
use crate::plan::plugins::enabled::{Switchboard, flag};
use crate::plan::plugins::files::{PluginFiles, folders_in, owners};
use crate::plan::plugins::install::{Install, State, split_id};
use crate::site::Site;

/// Marks a plugin that was installed through an account, which then knows whether it is on.
const REMOTE_MARK: &str = ".codex-remote-plugin-install.json";

pub(super) struct Codex;

impl PluginReader for Codex {
    fn installed(
        &self,
        folder: &Utf8Path,
        layout: &Layout<'_>,
        files: &mut PluginFiles<'_>,
    ) -> Vec<Install> {
        let marketplaces = folders_in(&folder.join("cache"), files);
        let cached = marketplaces.iter().flat_map(|marketplace| folders_in(marketplace, files));
        let cached: Vec<(String, Utf8PathBuf)> = cached.map(|dir| (id_of(&dir), dir)).collect();
        if cached.is_empty() {
            return Vec::new();
        }
        let config = folder.with_file_name("config.toml");
        let switchboard = Switchboard {
            key: "plugins",
            is_on: |table| table.as_map().and(table.get("enabled").map_or(Some(true), flag)),
            outcome: "Codex's plugins are off",
            owner: vec![config.clone()],
            shared: layout
                .levels
                .iter()
                .rev()
                .map(|level| level.join(".codex/config.toml"))
                .collect(),
            local: Vec::new(),
            managed: Vec::new(),
        };
        let enabled = switchboard.read(layout, files);
        let all_off = all_off(&switchboard, layout);

        let mut installs = Vec::new();
        for (id, dir) in &cached {
            let state = match enabled.state(id, false) {
                State::Unset if !files.fs.is_missing(&dir.join(REMOTE_MARK)) => {
                    let why = format!("only your account knows whether `{id}` is on");
                    let note =
                        Diagnostic::new(Code::SourceNotRead, format!("{why}, so it is not read"));
                    files.diagnostics.push(note.with_path(&**dir));
                    State::Idle(IdleCause::Unknown, why)
                }
                // The cache may outlive a plugin.
                State::Unset if !enabled.is_asked_for(id) => continue,
                _ => all_off.clone().unwrap_or_else(|| enabled.state_or_off(id, &config)),
            };
            let Some(version) = folders_in(dir, files).into_iter().max_by(|a, b| by_version(a, b))
            else {
                continue;
            };
            let (name, marketplace) = split_id(id);
            installs.push(Install {
                data_dir: Some(folder.join("data").join(format!("{name}-{marketplace}"))),
                is_asked_for: enabled.is_asked_for(id),
                state,
                ..Install::new(name, version)
            });
        }
        installs
    }

    fn admit(&self, contents: &Contents, files: &mut PluginFiles<'_>) -> Option<()> {
        contents.require_manifest(files)
    }

    fn sites(&self, contents: &Contents, part: Part, files: &mut PluginFiles<'_>) -> Vec<Site> {
        let listed = &contents.manifest()[key_of(part)];
        match (part, contents.format) {
            (Part::Skills, Some(PluginFormat::Portable)) => vec![contents.portable_skills()],
            (Part::Agents, _) | (_, Some(PluginFormat::Portable)) => Vec::new(),
            // Codex drops a path that it does not take, and with none left it has the usual folder.
            _ if !listed.items().iter().any(is_taken) => vec![contents.usual(part)],
            _ => {
                let (manifest, dir) = (contents.file.as_ref(), contents.dir());
                let paths = files.paths_in(manifest, listed, key_of(part), dir, is_taken);
                contents.sites_at(part, &paths, files)
            }
        }
    }
}

/// The id of the plugin whose versions lie in `MARKETPLACE/NAME`.
fn id_of(dir: &Utf8Path) -> String {
    let marketplace = dir.parent().and_then(Utf8Path::file_name);
    format!("{}@{}", dir.file_name().unwrap_or_default(), marketplace.unwrap_or_default())
}

/// The state of every plugin, if one of the files of `switchboard` switches the whole feature off.
fn all_off(switchboard: &Switchboard, layout: &Layout<'_>) -> Option<State> {
    let owners = switchboard.owner.iter().map(|path| (path, owners()));
    let shared = switchboard.shared.iter().map(|path| (path, layout.repository_origin(path)));
    owners.chain(shared).find_map(|(path, origin)| {
        let settings = document::read(layout.fs, path, &origin, &mut Vec::new()).ok()?;
        let is_off = flag(settings["features"].get("plugins")?) != Some(true);
        let why = format!("`features.plugins` in {path} is not true");
        is_off.then(|| State::Idle(IdleCause::by(&origin), why))
    })
}

/// `local` is the highest. Names that are not both versions are compared as text.
fn by_version(a: &Utf8Path, b: &Utf8Path) -> Ordering {
    let (a, b) = (a.file_name().unwrap_or_default(), b.file_name().unwrap_or_default());
    (a == "local").cmp(&(b == "local")).then_with(|| match (Version::parse(a), Version::parse(b)) {
        (Ok(a), Ok(b)) => a.cmp(&b),
        _ => a.cmp(b),
    })
}

fn is_taken(path: &Node) -> bool {
    let below = path.as_text().and_then(|path| path.strip_prefix("./"));
    below
        .is_some_and(|below| !below.is_empty() && below.split(['/', '\\']).all(|part| part != ".."))
}
