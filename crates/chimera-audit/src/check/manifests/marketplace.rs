//! Holding a marketplace to its harness's rules, and each entry to the plugin that it lists.

use std::collections::{HashMap, HashSet};

use camino::{Utf8Path, Utf8PathBuf};
use chimera_discovery::steps::PluginFiles;
use chimera_fs::{FileKind, join_plainly, links};
use chimera_model::{Code, Manifest, Node, PluginFormat, Row};

use super::judge::{Fault, Judge, Subject};
use super::rules::{Demand, Rules};
use super::shape::Outcome;
use super::{Lint, harness};
use crate::survey::{MOST_SHARERS, Marketplace};

/// The keys by which an entry says what its plugin holds.
const COMPONENTS: [&str; 6] = ["skills", "agents", "commands", "hooks", "outputStyles", "themes"];

impl<'a> Lint<'a> {
    pub(super) fn marketplace(&mut self, marketplace: &Marketplace) {
        let Ok(root) = self.fs.resolve(&marketplace.root) else { return };
        let path = root.join(marketplace.file);
        let mut reading = self.read(&path, harness::rules(marketplace.format), Outcome::Rejects);
        let faults = reading.object.as_ref().map(|object| self.listing(marketplace, &root, object));
        self.files.entry(path).or_default().extend(reading.locate(faults.unwrap_or_default()));
    }

    /// The faults of the marketplace's own file, which holds `object`.
    fn listing(&mut self, marketplace: &Marketplace, root: &Utf8Path, object: &Node) -> Vec<Fault> {
        let rules = harness::rules_within(marketplace.format, object);
        let Some(market) = &rules.marketplace else { return Vec::new() };
        let mut judge = self.judge(rules, Code::MarketplaceInvalid, root);
        judge.hold(Subject::file(object, Outcome::Rejects), &market.file);

        let entries = Marketplace::entries(object);
        let names: HashSet<&str> = entries.iter().map(|entry| entry["name"].written()).collect();
        let list = Subject::file(object, Outcome::RejectsEntry).key("plugins");
        let (mut seen, mut sharers) = (HashSet::new(), HashMap::new());
        let base = Marketplace::base(object);
        for entry in entries {
            let it = list.item(entry);
            let is_new = entry["name"].as_text().is_none_or(|name| seen.insert(name));
            if !is_new && market.demands.contains(&Demand::DistinctNames) {
                let remedy = "rename or remove one of them";
                judge.breach(it.key("name"), "is also that of an earlier entry", remedy);
            }
            // A source that is badly written is not looked for.
            let earlier = judge.faults.len();
            judge.dir = Some(root.to_owned());
            if entry.get("source").is_some() {
                judge.hold(it.key("source"), &market.source);
            }
            if is_bare(&entry["source"])
                && base.is_none()
                && market.demands.contains(&Demand::RootForBareNames)
            {
                let remedy = "put `./` before it, or set `metadata.pluginRoot`";
                judge.breach(it.key("source"), "does not start with `./`", remedy);
            }
            let folder = marketplace.folder_of(entry, base);
            let folder = folder.filter(|_| judge.faults.len() == earlier);
            judge.dir = folder.and_then(|folder| self.folder(root, &folder, it, &mut judge));
            judge.hold(it, &market.entry);
            judge.scripts(entry);
            let Some(dir) = judge.dir.clone() else { continue };
            let named = std::mem::take(&mut judge.named);
            self.follow(Judge { named, ..self.judge(rules, Code::ManifestInvalid, &dir) });
            let sharers: &mut usize = sharers.entry(dir).or_default();
            *sharers += 1;
            if *sharers <= MOST_SHARERS {
                self.listed_plugin(entry, it, &names, market.demands, &mut judge);
            }
        }
        judge.faults
    }

    /// Where an entry's `folder` really lies, if it is there.
    fn folder(
        &self,
        root: &Utf8Path,
        folder: &str,
        entry: Subject<'_>,
        judge: &mut Judge<'_>,
    ) -> Option<Utf8PathBuf> {
        let dir = join_plainly(root, folder);
        if !dir.starts_with(root) {
            judge.breach(entry.key("source"), "leaves the marketplace", "move the plugin into it");
            return None;
        }
        match links::resolve(self.fs, &dir, self.origin) {
            Ok(real) if self.fs.kind(&real) == Some(FileKind::Folder) => return Some(real),
            // The survey says why a link is not followed.
            Err(_) if !self.fs.is_missing(&dir) => {}
            _ => {
                let remedy = judge.guess(folder, "restore the folder, or remove the entry");
                let fault = format!("leads to `{folder}`, where there is no folder");
                judge.breach(entry.key("source"), &fault, &remedy);
            }
        }
        None
    }

    /// Holds the plugin of `entry` to the marketplace's harness, even if its manifest is another's.
    fn listed_plugin(
        &mut self,
        entry: &Node,
        it: Subject<'_>,
        names: &HashSet<&str>,
        demands: &[Demand],
        judge: &mut Judge<'a>,
    ) {
        let Some(dir) = judge.dir.clone() else { return };
        let present = PluginFiles::new(self.fs).manifests_in(&dir, self.origin);
        let read = Row::of(judge.rules.format.harness()).plugins.map(|plugins| plugins.manifests);
        let read = read.unwrap_or_default();
        let manifest = read.iter().copied().find(|manifest| present.contains(manifest));
        if manifest.is_none() && demands.contains(&Demand::Manifest) {
            let own = read.iter().find(|manifest| manifest.format == judge.rules.format);
            let remedy = format!("add `{}` to it", own.map_or("", |own| own.path));
            return judge.breach(it.key("source"), "is a folder with no manifest", &remedy);
        }
        if manifest.is_none() && demands.contains(&Demand::SoundBareManifest) {
            self.bare_manifest(&dir.join(Manifest::PORTABLE.path), judge.rules);
        }
        let rules = match manifest {
            Some(Manifest::PORTABLE) => harness::rules(PluginFormat::Portable),
            _ => judge.rules,
        };
        let Some(object) = self.plugin(&dir, manifest, rules) else { return };

        let name = object["name"].as_text().filter(|name| !name.is_empty());
        let other_name =
            name.filter(|name| entry["name"].as_text().is_some_and(|own| own != *name));
        if let Some(name) = other_name.filter(|_| demands.contains(&Demand::SameName)) {
            let fault = format!("differs from `{name}` in the plugin's manifest");
            judge.breach(it.key("name"), &fault, "give both the same name");
        }
        let is_whole = entry["strict"].as_bool() == Some(false)
            && COMPONENTS.iter().any(|key| entry.get(key).is_some());
        if is_whole && demands.contains(&Demand::OneDefinition) {
            let fault =
                "is false in an entry that lists components, though the plugin has a manifest";
            judge.breach(it.key("strict"), fault, "remove it, or list them only in the manifest");
        }
        if demands.contains(&Demand::Dependencies) {
            let mut needed = object["dependencies"].items().iter().filter_map(Node::as_text);
            // One with `@` is another marketplace's.
            if let Some(name) = needed.find(|name| !name.contains('@') && !names.contains(name)) {
                let fault = format!("is a plugin that needs `{name}`, which is not listed");
                judge.breach(it, &fault, "list it, or write `NAME@MARKETPLACE` in `dependencies`");
            }
        }
    }

    /// Claude Code judges how this file writes its paths when it installs, and never reads it again.
    fn bare_manifest(&mut self, path: &Utf8Path, rules: &'static Rules) {
        if links::is_missing(self.fs, path, self.origin) {
            return;
        }
        let mut reading = self.read(path, rules, Outcome::Rejects);
        let mut judge = Judge { dir: None, ..self.judge(rules, Code::ManifestInvalid, path) };
        if let Some(object) = &reading.object {
            let keys = ["name", "skills", "agents", "commands"].into_iter();
            let judged = Node::table(keys.filter_map(|key| Some((key, object.get(key)?.clone()))));
            judge.hold(Subject::file(&judged, Outcome::Rejects), &rules.manifest);
        }
        self.files.entry(path.to_owned()).or_default().extend(reading.locate(judge.faults));
    }
}

fn is_bare(source: &Node) -> bool {
    source.as_text().is_some_and(|path| !path.contains(['/', '\\']) && path != ".")
}
