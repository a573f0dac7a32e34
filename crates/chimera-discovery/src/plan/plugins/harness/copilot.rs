//! Copilot's plugins: copies that `config.json` records, and those of marketplaces on this disk.

use std::collections::{BTreeMap, HashMap};

use camino::{Utf8Path, Utf8PathBuf};
use chimera_frontmatter::Dialect;
use chimera_fs::{join_plainly, links, list};
use chimera_model::{Harness, Manifest, Node, Origin, PluginFormat, Row, Scope, Source};

use super::reader::PluginReader;
use crate::catalog::idle::IdleCause;
use crate::files::document;
use crate::files::layout::Layout;
use crate::format::{FileFormat, Part};
use crate::plan::plugins::contents::{Contents, field, key_of};
use crate::plan::plugins::enabled::{Enabled, Switchboard, flag};
use crate::plan::plugins::files::{PluginFiles, entries_by_name, owners};
use crate::plan::plugins::install::{Install, State, split_id};
use crate::plan::plugins::moved;
use crate::site::Site;

const ALL_OFF: &str = "Copilot's plugins are off";
/// The folder of a portable plugin that holds Copilot's own parts.
const VENDOR_FOLDER: &str = "com.github.copilot";
/// Copilot reads Claude Code's settings too, but only at the top of a repository.
const SHARED: [&str; 2] = [".claude/settings.json", ".github/copilot/settings.json"];
const LOCAL: [&str; 2] = [".claude/settings.local.json", ".github/copilot/settings.local.json"];

pub(super) struct Copilot;

impl PluginReader for Copilot {
    fn installed(
        &self,
        folder: &Utf8Path,
        layout: &Layout<'_>,
        files: &mut PluginFiles<'_>,
    ) -> Vec<Install> {
        let (config, settings) =
            (folder.with_file_name("config.json"), folder.with_file_name("settings.json"));
        let Some(records) = records(&config, files) else { return files.all_unknown(&config) };
        let marketplaces = local_marketplaces(&settings, layout);
        if records.is_empty() && marketplaces.as_ref().is_some_and(HashMap::is_empty) {
            files.consulted.push(settings);
            return Vec::new();
        }
        let enabled = enabled(&settings, layout, files);
        if marketplaces.is_none() {
            files.others_unknown(format!("{settings} cannot be read"));
        }

        // By id, each plugin's folder.
        let (mut from_marketplaces, mut installs) = (BTreeMap::new(), Vec::new());
        for record in &records {
            let dir = record["cache_path"].as_text().and_then(|dir| moved::folder(dir, layout));
            let Some((name, dir)) = record["name"].as_text().zip(dir) else {
                let cause =
                    "an entry of `installedPlugins` lacks a `name` or an absolute `cache_path`";
                files.invalid::<()>(&config, cause, "it is skipped");
                continue;
            };
            match record["marketplace"].as_text().filter(|marketplace| !marketplace.is_empty()) {
                Some(marketplace) => {
                    drop(from_marketplaces.insert(format!("{name}@{marketplace}"), dir))
                }
                // One that was installed from a folder or an address has its switch in the record.
                None => {
                    let state = match flag(&record["enabled"]) {
                        Some(true) => State::On,
                        _ => State::Idle(
                            IdleCause::Owner,
                            format!("its `enabled` in {config} is not true"),
                        ),
                    };
                    installs.push(Install { state, ..Install::new(name, dir) });
                }
            }
        }
        let is_recorded = |id: &str| from_marketplaces.contains_key(id);
        let live = live(&enabled, &marketplaces.unwrap_or_default(), is_recorded, files);
        from_marketplaces.extend(live);
        installs.extend(from_marketplaces.into_iter().map(|(id, dir)| Install {
            state: enabled.state_or_off(&id, &settings),
            is_asked_for: enabled.is_asked_for(&id),
            ..Install::new(split_id(&id).0, dir)
        }));
        installs
    }

    fn admit(&self, _: &Contents, _: &mut PluginFiles<'_>) -> Option<()> {
        Some(())
    }

    fn sites(&self, contents: &Contents, part: Part, files: &mut PluginFiles<'_>) -> Vec<Site> {
        let key = key_of(part);
        match (contents.format, field(contents.manifest(), key)) {
            (Some(PluginFormat::Portable), _) if part != Part::Skills => {
                vec![contents.site(part, Utf8Path::new(VENDOR_FOLDER).join(key))]
            }
            // Copilot itself goes deeper than the format allows.
            (Some(PluginFormat::Portable), _) if contents.plugin.installer().is_some() => {
                vec![contents.usual(part)]
            }
            (Some(PluginFormat::Portable), _) => vec![contents.portable_skills()],
            (_, Some(listed)) => contents.listed(part, listed, files),
            (_, None) => vec![contents.usual_or_top(part, files)],
        }
    }
}

/// Whether a plugin is meant for Copilot, whichever of its manifests counts.
pub(super) fn reads_too(contents: &Contents, files: &PluginFiles<'_>) -> bool {
    let has = |manifest: &Manifest| !files.fs.is_missing(&contents.dir().join(manifest.path));
    match contents.plugin.installer() {
        Some(installer) => installer == Harness::Copilot,
        None => Manifest::COPILOT.iter().any(has),
    }
}

/// Gives the files in `site` that have Copilot's own ending a site in its dialect.
pub(super) fn split_agents(mut site: Site, files: &PluginFiles<'_>) -> Vec<Site> {
    let suffix = Row::of(Harness::Copilot).agent_suffix;
    let is_its_own =
        |path: &Utf8PathBuf| suffix.is_some_and(|suffix| path.as_str().ends_with(suffix));
    let mut own =
        Site { format: FileFormat::Agents(Dialect::of(Harness::Copilot)), ..site.clone() };
    if own.format == site.format || is_its_own(&site.dir) {
        return vec![own];
    }
    // The walk reports what cannot be followed or listed.
    let Ok(real) = links::resolve(files.fs, &site.dir, &site.origin) else { return vec![site] };
    let entries = list(files.fs, &real, 1, |_, _, _| true).entries;
    (site.apart, own.apart) =
        entries.iter().map(|(name, _)| site.dir.join(name)).partition(is_its_own);
    if site.apart.is_empty() { vec![site] } else { vec![site, own] }
}

/// The entries of `installedPlugins`. The file also holds tokens, so no error may quote it.
fn records(config: &Utf8Path, files: &mut PluginFiles<'_>) -> Option<Vec<Node>> {
    let config_file = match document::read(files.fs, config, &owners(), &mut files.consulted) {
        Ok(file) => file,
        Err(cause) => return files.invalid(config, &cause, ALL_OFF),
    };
    match field(&config_file, "installedPlugins").map(Node::as_list) {
        None => Some(Vec::new()),
        Some(Some(records)) => Some(records.to_vec()),
        Some(None) => files.invalid(config, "`installedPlugins` is not a list", ALL_OFF),
    }
}

fn enabled(settings: &Utf8Path, layout: &Layout<'_>, files: &mut PluginFiles<'_>) -> Enabled {
    let at_top = |names: [&str; 2]| {
        let top = layout.levels.last().into_iter();
        top.flat_map(|top| names.map(|name| top.join(name))).collect()
    };
    let switchboard = Switchboard {
        key: "enabledPlugins",
        is_on: flag,
        outcome: ALL_OFF,
        owner: vec![settings.to_owned()],
        shared: at_top(SHARED),
        local: at_top(LOCAL),
        managed: Vec::new(),
    };
    switchboard.read(layout, files)
}

/// By name, the folder of each of the owner's marketplaces that lies on this disk.
///
/// It gives `None` if the `settings` cannot be read, which reading their switches reports.
fn local_marketplaces(
    settings: &Utf8Path,
    layout: &Layout<'_>,
) -> Option<HashMap<String, Utf8PathBuf>> {
    let settings = document::read(layout.fs, settings, &owners(), &mut Vec::new()).ok()?;
    let local = settings["extraKnownMarketplaces"].fields().filter_map(|(name, marketplace)| {
        let source = &marketplace["source"];
        let path =
            source["path"].as_text().filter(|_| source["source"].written() == "directory")?;
        Some((name.to_owned(), moved::folder(path, layout)?))
    });
    Some(local.collect())
}

/// The id and folder of each plugin of `marketplaces`. Copilot neither copies nor records these.
fn live(
    enabled: &Enabled,
    marketplaces: &HashMap<String, Utf8PathBuf>,
    is_recorded: impl Fn(&str) -> bool,
    files: &mut PluginFiles<'_>,
) -> Vec<(String, Utf8PathBuf)> {
    let (mut found, mut read) = (Vec::new(), HashMap::new());
    for id in enabled.ids() {
        let (name, marketplace) = split_id(id);
        let Some(root) = marketplaces.get(marketplace) else { continue };
        let folders = read.entry(marketplace).or_insert_with(|| plugin_folders(root, files));
        match folders.get(name) {
            Some(dir) => found.push((id.to_owned(), dir.clone())),
            None if is_recorded(id) => {}
            None => {
                let why = format!("the marketplace in {root} has no folder for `{id}`");
                files.keep_off(name, IdleCause::NotInstalled, why);
            }
        }
    }
    found
}

/// By name, the folder of each plugin that lies in the marketplace at `root`.
fn plugin_folders(root: &Utf8Path, files: &mut PluginFiles<'_>) -> HashMap<String, Utf8PathBuf> {
    let names = Row::of(Harness::Copilot).plugins.iter().flat_map(|plugins| plugins.marketplaces);
    let Some(path) = names.map(|name| root.join(name)).find(|path| !files.fs.is_missing(path))
    else {
        files.invalid::<()>(
            root,
            "this marketplace has no `marketplace.json`",
            "its plugins are off",
        );
        return HashMap::new();
    };
    // The marketplace is a third party's, so neither its file nor an entry may lead out of it.
    let real_root = files.fs.resolve(root).unwrap_or_default();
    let origin = Origin::new(Scope::Plugin, Source::foreign("plugins")).with_boundary(real_root);
    let marketplace = files.object(&path, &origin, "its plugins are off").unwrap_or_default();
    let base = join_plainly(root, marketplace["metadata"]["pluginRoot"].as_text().unwrap_or("."));
    let folders = entries_by_name(&marketplace).into_iter().filter_map(|(name, entry)| {
        let source = entry["source"].as_text()?;
        let mut dirs = [&*base, root].into_iter().map(|from| join_plainly(from, source));
        Some((name, dirs.find_map(|dir| links::resolve(files.fs, &dir, &origin).ok())?))
    });
    folders.collect()
}
