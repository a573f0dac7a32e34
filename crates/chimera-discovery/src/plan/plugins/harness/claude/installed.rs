//! `installed_plugins.json` and the marketplaces that it refers to.
//!
//! The plugin cache is never scanned: superseded versions linger there for weeks.

use std::collections::{BTreeMap, HashMap, HashSet};

use camino::{Utf8Path, Utf8PathBuf};
use chimera_model::Node;

use crate::catalog::idle::IdleCause;
use crate::files::layout::Layout;
use crate::plan::plugins::enabled::{Enabled, Switchboard, flag};
use crate::plan::plugins::files::{PluginFiles, entries_by_name, owners};
use crate::plan::plugins::install::{Install, State, split_id};
use crate::plan::plugins::moved;

/// What the id of a plugin in a skills folder ends in.
pub(super) const SKILLS_DIR: &str = "@skills-dir";
const RECORDS: &str = "installed_plugins.json";

/// One installation that applies here.
struct Installation {
    dir: Utf8PathBuf,
    /// The project level that it was installed for, nearest first; `None` for all projects.
    level: Option<usize>,
}

/// The plugins that are recorded in `home`, in the order of their ids.
pub(super) fn read(
    home: &Utf8Path,
    layout: &Layout<'_>,
    files: &mut PluginFiles<'_>,
) -> Vec<Install> {
    let path = home.join(RECORDS);
    let outcome = "none of Claude Code's plugins is loaded";
    let file = files.object(&path, &owners(), outcome).and_then(|file| {
        let is_sound = file.get("plugins").is_none_or(|plugins| plugins.as_map().is_some());
        if is_sound {
            Some(file)
        } else {
            files.invalid(&path, "`plugins` is not an object", outcome)
        }
    });
    let Some(file) = file else { return files.all_unknown(&path) };
    if file["plugins"].fields().next().is_none() {
        return Vec::new();
    }
    let enabled = enabled(layout, files);

    let mut marketplaces = Marketplaces { layout, home, known: None, read: BTreeMap::new() };
    let (mut installs, mut on) = (Vec::new(), HashSet::new());
    for (id, records) in file["plugins"].fields() {
        // Version 1 has one record for each plugin, and version 2 a list.
        let records = records.as_list().unwrap_or(std::slice::from_ref(records));
        let applicable = records.iter().filter_map(|record| {
            read_record(record, layout).unwrap_or_else(|cause| {
                files.invalid(&path, &format!("a record of `{id}` {cause}"), "it is skipped")
            })
        });
        let (dir, state) = match applicable.min_by_key(|record| record.level.unwrap_or(usize::MAX))
        {
            Some(record) => (record.dir, enabled.state(id, record.level.is_some())),
            None => {
                // Claude Code installs what a repository asks for, so review needs the folder.
                let mut dirs = records.iter().filter_map(|record| record["installPath"].as_text());
                let why = format!("install `{id}` for this project in Claude Code");
                let Some(dir) = dirs.find_map(|dir| moved::folder(dir, layout)) else {
                    files.keep_off(split_id(id).0, IdleCause::NotInstalled, why);
                    continue;
                };
                (dir, State::Idle(IdleCause::NotInstalled, why))
            }
        };
        let (name, marketplace) = split_id(id);
        let mut install = Install {
            data_dir: data_dir(id, layout),
            is_asked_for: enabled.is_asked_for(id),
            state,
            ..Install::new(name, dir)
        };
        let is_on = !matches!(install.state, State::Idle(..));
        if is_on || install.is_asked_for {
            install.entry = marketplaces.entry(marketplace, name, &install.dir, files);
        }
        on.extend(is_on.then_some(id));
        installs.push(install);
    }
    // One that lies among skills needs no record.
    files.diagnostics.extend(enabled.unheeded(|id| on.contains(id) || id.ends_with(SKILLS_DIR)));
    installs
}

/// What `enabledPlugins` says in all of Claude Code's settings.
pub(super) fn enabled(layout: &Layout<'_>, files: &mut PluginFiles<'_>) -> Enabled {
    let in_project =
        |name| layout.levels.iter().rev().map(move |level| level.join(".claude").join(name));
    let shared = in_project("settings.json").map(|own| layout.borrowed(&own).unwrap_or(own));
    // Claude Code soon gives a worktree local settings of its own, which must not hide the rest.
    // The owner's own choice is in the root's file, and a subfolder's may have been committed.
    let local = in_project("settings.local.json").flat_map(|own| [layout.in_main(&own), Some(own)]);
    let switchboard = Switchboard {
        key: "enabledPlugins",
        is_on: flag,
        outcome: "Claude Code's plugins are off",
        owner: Vec::from_iter(layout.environment.expand("~/.claude/settings.json")),
        shared: shared.collect(),
        local: local.flatten().collect(),
        managed: layout.managed_settings(),
    };
    switchboard.read(layout, files)
}

/// The folder that outlives the updates of the plugin `id`.
pub(super) fn data_dir(id: &str, layout: &Layout<'_>) -> Option<Utf8PathBuf> {
    let name = id.replace(|c: char| !c.is_ascii_alphanumeric() && !"_-".contains(c), "-");
    Some(layout.environment.expand("~/.claude/plugins/data")?.join(name))
}

/// Gives `None` for a record of another project.
fn read_record(record: &Node, layout: &Layout<'_>) -> Result<Option<Installation>, &'static str> {
    let path = |key: &str| moved::folder(record[key].as_text()?, layout);
    let level = match record.get("scope").map(Node::as_text) {
        None | Some(Some("user" | "managed")) => None,
        Some(Some("project" | "local")) => {
            let project = path("projectPath").ok_or("has no absolute `projectPath`")?;
            let project = layout.fs.resolve(&project).ok();
            // A worktree's own records come before its main checkout's.
            let in_main = layout.levels.iter().filter_map(|level| layout.in_main(level));
            let mut levels = layout.levels.iter().cloned().chain(in_main);
            match levels.position(|level| Some(level) == project) {
                None => return Ok(None),
                level => level,
            }
        }
        Some(_) => return Err("has an unknown `scope`"),
    };
    Ok(Some(Installation {
        dir: path("installPath").ok_or("has no absolute `installPath`")?,
        level,
    }))
}

/// Marketplace files, each read once.
struct Marketplaces<'a> {
    layout: &'a Layout<'a>,
    home: &'a Utf8Path,
    known: Option<Node>,
    /// The entries of each, by its folder.
    read: BTreeMap<Utf8PathBuf, HashMap<String, Node>>,
}

impl Marketplaces<'_> {
    /// What `marketplace` says of its plugin `name`.
    fn entry(
        &mut self,
        marketplace: &str,
        name: &str,
        install_dir: &Utf8Path,
        files: &mut PluginFiles<'_>,
    ) -> Node {
        let known = self.known.get_or_insert_with(|| {
            let path = self.home.join("known_marketplaces.json");
            files
                .object(&path, &owners(), "marketplaces are looked for in their usual folder")
                .unwrap_or_default()
        });
        let listed = known[marketplace]["installLocation"]
            .as_text()
            .and_then(|dir| moved::folder(dir, self.layout));
        // A plugin whose source is its marketplace's root carries a copy of the file.
        let dirs = listed
            .into_iter()
            .chain([self.home.join("marketplaces").join(marketplace), install_dir.to_owned()]);
        for dir in dirs {
            let entries = self.read.entry(dir).or_insert_with_key(|dir| {
                let path = dir.join(PluginFiles::MARKETPLACE);
                let outcome = "its plugins load from their own manifests alone";
                entries_by_name(&files.object(&path, &owners(), outcome).unwrap_or_default())
            });
            if let Some(entry) = entries.get(name) {
                return entry.clone();
            }
        }
        Node::default()
    }
}
