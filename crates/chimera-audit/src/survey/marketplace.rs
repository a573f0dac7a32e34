//! A `marketplace.json`, and the plugins that it lists in its own folders.

use std::collections::HashSet;
use std::ops::Range;

use camino::{Utf8Path, Utf8PathBuf};
use chimera_discovery::steps::{PluginFiles, Site};
use chimera_fs::{FileKind, FileSystem, join_plainly, links};
use chimera_model::{Code, Diagnostic, Node, Origin};

use super::manifest;
use super::manifest::name_fault;

const NAME_REMEDY: &str = "give it a name of letters, digits and `-`";
/// Each plugin in the marketplace's own folders is opened, so their number needs a limit.
const MOST_ENTRIES: usize = 10_000;
/// The kinds of source that are fetched, each with the keys that it needs.
const FETCHED: [(&str, &[&str]); 6] = [
    ("github", &["repo"]),
    ("url", &["url"]),
    ("git-subdir", &["url", "path"]),
    ("npm", &["package"]),
    ("archive", &["url"]),
    ("command", &["command"]),
];

/// What checking a marketplace found.
pub(super) struct Marketplace<'a> {
    fs: &'a dyn FileSystem,
    root: &'a Utf8Path,
    origin: &'a Origin,
    pub(super) diagnostics: Vec<Diagnostic>,
    /// The folder and sites of each plugin that its entry defines, or adds to.
    pub(super) plugins: Vec<(Utf8PathBuf, Vec<Site>)>,
    /// The folder of each plugin that has a manifest of its own.
    pub(super) with_manifest: Vec<Utf8PathBuf>,
    /// Problems of the marketplace's file, each with its place there.
    faults: Vec<(Range<usize>, Diagnostic)>,
}

impl<'a> Marketplace<'a> {
    /// Checks the marketplace whose root is `root`, if there is one.
    pub(super) fn at(fs: &'a dyn FileSystem, root: &'a Utf8Path, origin: &'a Origin) -> Self {
        let mut files = PluginFiles::new(fs);
        let file = files.file(&root.join(PluginFiles::MARKETPLACE), origin, "it cannot be used");
        let (diagnostics, (plugins, with_manifest, faults)) =
            (files.diagnostics, Default::default());
        let mut this =
            Marketplace { fs, root, origin, diagnostics, plugins, with_manifest, faults };
        if let Some(file) = file {
            this.check(&file.object);
            this.diagnostics.extend(file.place(this.faults.drain(..)));
        }
        this
    }

    fn check(&mut self, object: &Node) {
        let Some(entries) = object["plugins"].as_list() else {
            return self.fault(
                span_of(object, "plugins"),
                "the marketplace has no list of `plugins`",
                "add one",
            );
        };
        if let Some(fault) = name_fault(object.get("name")) {
            self.fault(span_of(object, "name"), &format!("the marketplace {fault}"), NAME_REMEDY);
        }
        if object["owner"]["name"].as_text().is_none() {
            let remedy = r#"write `"owner": {"name": "…"}`"#;
            self.fault(
                span_of(object, "owner"),
                "the marketplace has no `owner` with a `name`",
                remedy,
            );
        }
        if entries.len() > MOST_ENTRIES {
            let problem = format!("only the first {MOST_ENTRIES} plugins are checked");
            self.faults
                .push((span_of(object, "plugins"), Diagnostic::new(Code::EntryLimit, problem)));
        }
        let plugin_root = object["metadata"]["pluginRoot"].as_text();
        let mut names = HashSet::new();
        for entry in entries.iter().take(MOST_ENTRIES) {
            if entry.as_map().is_none() {
                self.fault(
                    entry.span(),
                    "this entry is not an object",
                    "give it a `name` and a `source`",
                );
                continue;
            }
            let name = entry["name"].written();
            if let Some(fault) = name_fault(entry.get("name")) {
                self.fault(span_of(entry, "name"), &format!("this entry {fault}"), NAME_REMEDY);
            } else if !names.insert(name) {
                let problem = format!("an earlier entry is also called `{name}`");
                self.fault(span_of(entry, "name"), &problem, "rename or remove one of them");
            }
            match folder_of(&entry["source"], plugin_root) {
                Ok(None) => {}
                Ok(Some(folder)) => self.plugin(&folder, entry),
                Err(fault) => self.faults.push((span_of(entry, "source"), fault)),
            }
        }
    }

    fn fault(&mut self, at: Range<usize>, problem: &str, remedy: &str) {
        self.faults.push((at, invalid(problem, remedy)));
    }

    /// Reads the plugin in `folder` as `entry` has it. What its manifest alone gives is not repeated.
    fn plugin(&mut self, folder: &str, entry: &Node) {
        let (fs, dir) = (self.fs, join_plainly(self.root, folder));
        match links::resolve(fs, &dir, self.origin) {
            Ok(real) if fs.kind(&real) == Some(FileKind::Folder) => {}
            Err(reason) if !fs.is_missing(&dir) => return self.diagnostics.push(reason),
            _ => {
                let problem = format!("the plugin's folder `{folder}` is not there");
                let remedy = "restore it, or remove the entry";
                return self.fault(span_of(entry, "source"), &problem, remedy);
            }
        }
        let (mut alone, mut listed) = (PluginFiles::new(fs), PluginFiles::new(fs));
        let own_sites = alone.all_sites(&dir, Node::table([("name", entry["name"].clone())]));
        let sites = listed.all_sites(&dir, entry.clone());
        let own_faults: HashSet<_> = alone.diagnostics.into_iter().collect();
        let faults = listed.diagnostics.into_iter().filter(|fault| !own_faults.contains(fault));
        self.faults.extend(faults.map(|fault| (span_of(entry, "name"), fault)));
        let has_manifest = !fs.is_missing(&dir.join(PluginFiles::MANIFEST));
        if has_manifest {
            self.with_manifest.push(dir.clone());
        } else {
            self.diagnostics.extend(manifest::lint(fs, &dir, self.origin));
        }
        if !has_manifest || sites != own_sites {
            self.plugins.push((dir, sites));
        }
    }
}

fn invalid(problem: &str, remedy: &str) -> Diagnostic {
    Diagnostic::new(Code::MarketplaceInvalid, problem).with_remedy(remedy)
}

/// Where `key` stands in `object`, or else where the object does.
fn span_of(object: &Node, key: &str) -> Range<usize> {
    object.get(key).unwrap_or(object).span()
}

/// The folder below the root that `source` names, or `None` if it is fetched.
fn folder_of(source: &Node, base: Option<&str>) -> Result<Option<String>, Diagnostic> {
    if source.as_map().is_some() {
        return check_fetched(source).map(|()| None);
    }
    let Some(written) = source.as_text() else {
        return Err(invalid(
            "this entry has no `source` that is a path or an object",
            "add one, such as `./plugins/NAME`",
        ));
    };
    let folder = match base {
        Some(base) if !written.contains('/') && written != "." => {
            format!("./{}/{written}", base.trim_start_matches("./").trim_end_matches('/'))
        }
        _ => written.to_owned(),
    };
    let mut parts = folder.split('/');
    if parts.next() == Some(".") && parts.all(|part| part != ".." && !part.contains('\\')) {
        return Ok(Some(folder));
    }
    Err(invalid(
        &format!("`{written}` is not a path that Claude Code accepts as a source"),
        "start it with `./`, and use neither `..` nor `\\`; a repository needs an object",
    ))
}

fn check_fetched(source: &Node) -> Result<(), Diagnostic> {
    let written = source["source"].as_text();
    let Some((kind, keys)) = FETCHED.iter().find(|(kind, _)| written == Some(kind)) else {
        let kinds = FETCHED.map(|(kind, _)| kind).join(", ");
        let remedy = format!("set its `source` to one of {kinds}");
        return Err(invalid("this source is of no known kind", &remedy));
    };
    match keys.iter().find(|&&key| source[key].as_text().is_none()) {
        Some(key) => Err(invalid(&format!("this `{kind}` source has no `{key}`"), "add it")),
        None => Ok(()),
    }
}
