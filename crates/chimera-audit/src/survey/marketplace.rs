//! Finding marketplaces, and the plugins that they list in their own folders.

use std::collections::HashSet;

use camino::{Utf8Path, Utf8PathBuf};
use chimera_discovery::steps::PluginFiles;
use chimera_fs::{FileKind, join_plainly, links};
use chimera_model::{Code, Diagnostic, Harness, Manifest, Node, PluginFormat};

use super::Survey;
use super::below::is_passed_over;
use super::packages::{MOST_ENTRIES, Marketplace};

impl Survey<'_> {
    /// Adds the marketplaces whose files lie in `dir`, and says whether there are any.
    pub(super) fn marketplaces_in(&mut self, dir: &Utf8Path, top: &Utf8Path) -> bool {
        let mut paths = Vec::new();
        for (file, _) in Marketplace::files() {
            match file.rsplit_once('/') {
                Some((folder, name)) if dir.ends_with(folder) => paths.push(dir.join(name)),
                None if dir == top => paths.push(dir.join(file)),
                _ => {}
            }
        }
        paths.sort();
        paths.dedup();
        paths.iter().filter(|path| self.marketplace(path)).count() > 0
    }

    /// Adds the marketplace whose file is at `path`, and says whether there is one.
    pub(super) fn marketplace(&mut self, path: &Utf8Path) -> bool {
        let fs = self.layout.fs;
        let is_there = |_: &Marketplace| !links::is_missing(fs, path, &self.origin);
        let Some(marketplace) = Marketplace::at(path).filter(is_there) else { return false };
        let mut files = PluginFiles::new(fs);
        let listing = files.object(path, &self.origin, "it cannot be used").unwrap_or_default();
        // Other programs have a `marketplace.json` too.
        let has_sources =
            listing["plugins"].items().iter().any(|entry| entry.get("source").is_some());
        if !marketplace.file.contains('/') && !has_sources {
            return false;
        }
        self.diagnostics.extend(files.diagnostics);
        if listing["plugins"].items().len() > MOST_ENTRIES {
            let problem = format!("only the first {MOST_ENTRIES} plugins are checked");
            self.diagnostics.push(Diagnostic::new(Code::EntryLimit, problem).with_path(path));
        }
        let base = Marketplace::base(&listing);
        for (number, entry) in Marketplace::entries(&listing).iter().enumerate() {
            let Some(dir) = self.folder_of(entry, base, &marketplace) else { continue };
            // The listing finds the others, unless they are left out.
            if is_passed_over(&dir, &marketplace.root) && self.is_plugin(&dir) {
                self.plugin(&dir);
            }
            if marketplace.format == PluginFormat::Claude {
                self.as_listed(&dir, entry, path, number);
            }
        }
        self.packages.marketplaces.push(marketplace);
        true
    }

    /// The folder of the plugin of `entry`, if it is in the marketplace and may be entered.
    fn folder_of(
        &mut self,
        entry: &Node,
        base: Option<&str>,
        marketplace: &Marketplace,
    ) -> Option<Utf8PathBuf> {
        let dir = join_plainly(&marketplace.root, marketplace.folder_of(entry, base)?);
        if !dir.starts_with(&marketplace.root) || self.fs.is_missing(&dir) {
            return None;
        }
        let real = links::resolve(self.layout.fs, &dir, &self.origin);
        let real = real.map_err(|reason| self.diagnostics.push(reason)).ok()?;
        (self.fs.kind(&real) == Some(FileKind::Folder)).then_some(dir)
    }

    /// Adds the plugin in `dir` as Claude Code's `entry` has it, if that is not what its manifest gives.
    fn as_listed(&mut self, dir: &Utf8Path, entry: &Node, file: &Utf8Path, number: usize) {
        let fs = self.layout.fs;
        let (mut alone, mut listed) = (PluginFiles::new(fs), PluginFiles::new(fs));
        let own_sites =
            alone.sites_for(Harness::Claude, dir, Node::table([("name", entry["name"].clone())]));
        let sites = listed.sites_for(Harness::Claude, dir, entry.clone());
        let own_faults: HashSet<_> = alone.diagnostics.into_iter().collect();
        let faults = listed.diagnostics.into_iter().filter(|fault| !own_faults.contains(fault));
        self.diagnostics.extend(faults.map(|fault| fault.with_path(file)));
        if fs.is_missing(&dir.join(Manifest::CLAUDE.path)) || sites != own_sites {
            // Several plugins may share one folder, so each is a group under its number.
            self.add_plugin(dir, file.join(number.to_string()), sites);
        }
    }
}
