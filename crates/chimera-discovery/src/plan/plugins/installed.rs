//! `installed_plugins.json` and the marketplaces that it refers to.
//!
//! The plugin cache is never scanned: superseded versions linger there for weeks.

use std::collections::BTreeMap;

use camino::{Utf8Path, Utf8PathBuf};
use chimera_model::Node;

use super::enabled::{Enabled, why_off};
use super::json::{PluginFiles, owners};
use super::manifest::{Contents, Install};
use super::moved;
use crate::files::layout::Layout;
use crate::site::Site;

const RECORDS: &str = "installed_plugins.json";

/// One installation that applies here.
struct Installation {
    dir: Utf8PathBuf,
    /// The project level that it was installed for, nearest first; `None` for all projects.
    level: Option<usize>,
}

/// The installed plugins that are switched on, in the order of their ids.
pub(super) fn active(layout: &Layout<'_>, files: &mut PluginFiles<'_>) -> Vec<Contents> {
    let Some(home) = layout.environment.expand("~/.claude/plugins") else { return Vec::new() };
    let path = home.join(RECORDS);
    let outcome = "no installed plugin is loaded";
    let file = files.object(&path, &owners(), outcome).unwrap_or_default();
    let Some(plugins) = file.get("plugins") else { return Vec::new() };
    if plugins.as_map().is_none() {
        files.invalid::<()>(&path, "`plugins` is not an object", outcome);
    }
    if plugins.fields().next().is_none() {
        return Vec::new();
    }
    let Some(enabled) = Enabled::read(layout, files) else {
        files.reserved_prefixes.extend(plugins.fields().map(|(id, _)| split_id(id).0.into()));
        return Vec::new();
    };

    let mut marketplaces = Marketplaces { layout, home: &home, known: None, read: BTreeMap::new() };
    let (mut active, mut ids) = (Vec::new(), Vec::new());
    for (id, records) in plugins.fields() {
        // Version 1 has one record for each plugin, and version 2 a list.
        let records = records.as_list().unwrap_or(std::slice::from_ref(records));
        let applicable = records.iter().filter_map(|record| {
            read_record(record, layout).unwrap_or_else(|cause| {
                files.invalid(&path, &format!("a record of `{id}` {cause}"), "it is skipped")
            })
        });
        let record = applicable.min_by_key(|record| record.level.unwrap_or(usize::MAX));
        let (name, marketplace) = split_id(id);
        let Some(record) = record else {
            files.keep_off(name, format!("install `{id}` for this project in Claude Code"));
            continue;
        };
        let switched = enabled.get(id, record.level.is_some());
        if let Some((false, file)) = switched {
            files.keep_off(name, why_off(id, file));
            if enabled.is_off_in_repository(id) {
                files.reserved_prefixes.push(name.into());
            }
            continue;
        }
        let install = Install {
            name,
            entry: marketplaces.entry(marketplace, name, &record.dir, files),
            data_dir: data_dir(id, layout),
            switched_on: switched.is_some(),
        };
        if let Some(contents) = files.plugin(&record.dir, &install) {
            active.push(contents);
            ids.push(id);
        }
    }
    files.diagnostics.extend(enabled.unheeded(&ids));
    active
}

/// The sites of each installed plugin that the repository switches on, whatever the owner has said.
///
/// Such a plugin may stay off here, but Claude Code and Copilot do as the repository asks.
pub fn asked_for_by_repository(layout: &Layout<'_>) -> Vec<Site> {
    let Some(home) = layout.environment.expand("~/.claude/plugins") else { return Vec::new() };
    // A scan reports what is wrong with these files.
    let files = &mut PluginFiles::new(layout.fs);
    let file = files.object(&home.join(RECORDS), &owners(), "").unwrap_or_default();
    let Some(enabled) = Enabled::read(layout, files) else { return Vec::new() };
    let mut marketplaces = Marketplaces { layout, home: &home, known: None, read: BTreeMap::new() };
    let mut sites = Vec::new();
    for (id, records) in file["plugins"].fields().filter(|(id, _)| enabled.is_on_in_repository(id))
    {
        let (name, marketplace) = split_id(id);
        let dirs = records.items().iter().filter_map(|record| record["installPath"].as_text());
        for dir in dirs.filter_map(|dir| moved::folder(dir, layout)) {
            let entry = marketplaces.entry(marketplace, name, &dir, files);
            sites.extend(files.installed_sites(&dir, &Install { entry, ..Install::new(name) }));
        }
    }
    sites
}

/// The name and the marketplace in `id`.
fn split_id(id: &str) -> (&str, &str) {
    id.rsplit_once('@').unwrap_or((id, ""))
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
    read: BTreeMap<Utf8PathBuf, Node>,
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
            let file = self.read.entry(dir).or_insert_with_key(|dir| {
                let path = dir.join(PluginFiles::MARKETPLACE);
                files
                    .object(&path, &owners(), "its plugins load from their own manifests alone")
                    .unwrap_or_default()
            });
            let entries = file["plugins"].as_list().unwrap_or_default();
            if let Some(entry) = entries.iter().find(|entry| entry["name"].as_text() == Some(name))
            {
                return entry.clone();
            }
        }
        Node::default()
    }
}
