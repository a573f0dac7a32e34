//! Which folders are plugins, and what their manifests and marketplaces ask for.

use std::collections::{BTreeSet, HashMap};

use camino::{Utf8Path, Utf8PathBuf};
use chimera_discovery::steps::PluginFiles;
use chimera_fs::{FileKind, join_locally, join_plainly, links};
use chimera_model::{Handle, Manifest, Node, Origin, Reading, Scope, Source};

use super::search::{Base, Search};
use crate::review::keys::{self, MANIFEST, MARKETPLACE};
use crate::review::known::KNOWN;

impl Search<'_> {
    /// Takes the real folder `dir` for a plugin, which is called `name` unless it has a name already.
    pub(super) fn plugin(&mut self, dir: &Utf8Path, name: &str) -> Base {
        // Installing a plugin from a repository copies what its links there lead to.
        let boundary = self.layout.own_top().filter(|top| dir.starts_with(top)).unwrap_or(dir);
        let new = || Base { dir: dir.to_owned(), origin: origin_of(name, boundary) };
        self.plugins.entry(dir.to_owned()).or_insert_with(new).clone()
    }

    /// Finds the plugins that `bases` are or list, and reads their marketplaces.
    pub(super) fn find_plugins(&mut self, bases: &[Base]) {
        let files = PluginFiles::new(self.layout.fs);
        for base in bases {
            let mut manifests = files.manifests_in(&base.dir, &base.origin);
            // Whatever else it may be, a harness can install a repository that has this file.
            let has = |name| !self.layout.fs.is_missing(&base.dir.join(name));
            manifests.extend(
                (has(".git") && has(Manifest::PORTABLE.path)).then_some(Manifest::PORTABLE),
            );
            if let Some(first) = manifests.first() {
                let manifest = files.peek(&base.dir.join(first.path), &base.origin);
                let name = manifest["name"].as_text().or(base.dir.file_name());
                self.plugin(&base.dir, name.unwrap_or_default());
            }
        }
        for base in bases {
            for path in self.present(&KNOWN.marketplaces, base) {
                let is_bare = path.parent() == Some(&base.dir);
                if !is_bare || files.peek(&path, &base.origin)["plugins"].as_list().is_some() {
                    self.marketplace(&path, base);
                }
            }
        }
    }

    /// Those of `paths` that `base` has, but for one that a longer path gives to a folder above.
    fn present(&self, paths: &[&str], base: &Base) -> Vec<Utf8PathBuf> {
        let longest = |path: &Utf8Path| {
            paths.iter().filter(|known| path.ends_with(known)).max_by_key(|known| known.len())
        };
        let own = paths.iter().map(|known| (known, base.dir.join(known)));
        let own = own.filter(|(known, path)| longest(path) == Some(known)).map(|(_, path)| path);
        own.filter(|path| !links::is_missing(self.layout.fs, path, &base.origin)).collect()
    }

    fn marketplace(&mut self, path: &Utf8Path, root: &Base) {
        for document in self.documents(path, root, Reading::Plain) {
            let is_entries =
                |(key, value): &(&str, &Node)| *key == "plugins" && value.as_list().is_some();
            let (lists, own): (Vec<_>, Vec<_>) = document.fields().partition(is_entries);
            self.add_findings(path, root, keys::findings(&MARKETPLACE, own));
            let below = document["metadata"]["pluginRoot"].as_text().unwrap_or_default();
            for entry in lists.into_iter().flat_map(|(_, entries)| entries.items()) {
                self.entry(path, entry, root, below);
            }
        }
    }

    /// Reads one `entry` of the marketplace at `path`, whose plugins may lie `below` its `root`.
    fn entry(&mut self, path: &Utf8Path, entry: &Node, root: &Base, below: &str) {
        let name = entry["name"].written();
        let mut base = Base { dir: root.dir.clone(), origin: origin_of(name, &self.layout.top) };
        let mut fetched = Vec::new();
        for (_, source) in entry.fields().filter(|(key, _)| *key == "source") {
            let written = local_path(source).into_iter();
            let starts = [root.dir.clone(), join_locally(&root.dir, below)];
            let dirs = written.flat_map(|to| starts.each_ref().map(|dir| join_locally(dir, to)));
            let dirs = Vec::from_iter(dirs.filter_map(|dir| self.real_folder(&dir, &root.origin)));
            fetched.extend(dirs.is_empty().then(|| keys::fetched_source(source)));
            for dir in dirs {
                base = self.plugin(&dir, name);
            }
        }
        let mut found =
            keys::findings(&MANIFEST, entry.fields().filter(|(key, _)| *key != "source"));
        found.extend(fetched);
        self.add_findings(path, &base, found);
    }

    fn real_folder(&self, dir: &Utf8Path, origin: &Origin) -> Option<Utf8PathBuf> {
        let real = links::resolve(self.layout.fs, &join_plainly(dir, "."), origin).ok()?;
        (self.layout.fs.kind(&real) == Some(FileKind::Folder)).then_some(real)
    }

    /// Reads what each marketplace among `consulted` says of the plugins that are installed.
    pub(super) fn read_installed_entries(&mut self, consulted: &[Utf8PathBuf]) {
        let files = PluginFiles::new(self.layout.fs);
        let paths = consulted.iter().filter(|path| path.ends_with(PluginFiles::MARKETPLACE));
        for path in BTreeSet::from_iter(paths) {
            let document =
                files.peek(path, &Origin::new(Scope::User, Source::native("marketplace")));
            let entries = document["plugins"].items().iter().rev();
            let entries: HashMap<Source, &Node> =
                entries.map(|entry| (source_of(entry["name"].written()), entry)).collect();
            for base in Vec::from_iter(self.plugins.values().cloned()) {
                let fields =
                    entries.get(base.origin.source()).into_iter().flat_map(|entry| entry.fields());
                let found = keys::findings(&MANIFEST, fields.filter(|(key, _)| *key != "source"));
                self.add_findings(path, &base, found);
            }
        }
    }

    /// Reads the manifests and the files of each plugin.
    pub(super) fn read_plugins(&mut self) {
        let plugins = Vec::from_iter(self.plugins.values().cloned());
        for base in &plugins {
            for path in self.present(&KNOWN.manifests, base) {
                self.settings(&path, base, &MANIFEST, Reading::Plain);
            }
            self.fixed_settings(base, &KNOWN.plugin);
        }
        for base in &plugins {
            self.list_plugin(base);
        }
    }
}

fn source_of(name: &str) -> Source {
    Source::foreign(&format!("plugin:{}", Handle::lossy(name)))
}

fn origin_of(name: &str, boundary: &Utf8Path) -> Origin {
    Origin::new(Scope::Plugin, source_of(name)).with_boundary(boundary)
}

/// The path that an entry's `source` gives, unless that says anything more.
fn local_path(source: &Node) -> Option<&str> {
    let is_local = |(key, value): (&str, &Node)| match key {
        "source" => value.written() == "local",
        _ => key == "path",
    };
    let is_plain = source.fields().count() <= 2 && source.fields().all(is_local);
    source.as_text().or(source["path"].as_text().filter(|_| is_plain))
}
