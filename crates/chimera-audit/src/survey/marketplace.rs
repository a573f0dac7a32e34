//! A `marketplace.json`, and the plugins that it lists in its own folders.

use std::collections::HashSet;

use camino::{Utf8Path, Utf8PathBuf};
use chimera_discovery::steps::{PluginFiles, Site};
use chimera_fs::{FileKind, FileSystem, join_plainly, links};
use chimera_model::{Code, Diagnostic, Origin};
use serde_json::{Map, Value};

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
    /// Problems of the marketplace's file, each with a JSON pointer to its place.
    faults: Vec<(String, Diagnostic)>,
}

impl<'a> Marketplace<'a> {
    /// Checks the marketplace whose root is `root`, if there is one.
    pub(super) fn at(fs: &'a dyn FileSystem, root: &'a Utf8Path, origin: &'a Origin) -> Self {
        let mut files = PluginFiles::new(fs);
        let file = files.file(&root.join(PluginFiles::MARKETPLACE), origin, "it cannot be used");
        let (diagnostics, plugins, faults) = (files.diagnostics, Vec::new(), Vec::new());
        let mut this = Marketplace { fs, root, origin, diagnostics, plugins, faults };
        if let Some(file) = file {
            this.check(&file.object);
            this.diagnostics.extend(file.place(this.faults.drain(..)));
        }
        this
    }

    fn check(&mut self, object: &Map<String, Value>) {
        let Some(entries) = object.get("plugins").and_then(Value::as_array) else {
            return self.fault("/plugins", "the marketplace has no list of `plugins`", "add one");
        };
        if let Some(fault) = name_fault(object.get("name")) {
            self.fault("/name", &format!("the marketplace {fault}"), NAME_REMEDY);
        }
        if !object.get("owner").is_some_and(|owner| owner["name"].is_string()) {
            let remedy = r#"write `"owner": {"name": "…"}`"#;
            self.fault("/owner", "the marketplace has no `owner` with a `name`", remedy);
        }
        if entries.len() > MOST_ENTRIES {
            let problem = format!("only the first {MOST_ENTRIES} plugins are checked");
            self.faults.push(("/plugins".to_owned(), Diagnostic::new(Code::EntryLimit, problem)));
        }

        let plugin_root = object.get("metadata").and_then(|it| it["pluginRoot"].as_str());
        let mut names = HashSet::new();
        for (index, entry) in entries.iter().enumerate().take(MOST_ENTRIES) {
            let at = format!("/plugins/{index}");
            let Some(entry) = entry.as_object() else {
                self.fault(&at, "this entry is not an object", "give it a `name` and a `source`");
                continue;
            };
            let name = entry.get("name");
            if let Some(fault) = name_fault(name) {
                self.fault(&format!("{at}/name"), &format!("this entry {fault}"), NAME_REMEDY);
            } else if let Some(name) = name.and_then(Value::as_str).filter(|it| !names.insert(*it))
            {
                let problem = format!("an earlier entry is also called `{name}`");
                self.fault(&format!("{at}/name"), &problem, "rename or remove one of them");
            }
            match folder_of(entry.get("source"), plugin_root) {
                Ok(None) => {}
                Ok(Some(folder)) => self.plugin(&folder, entry, &at),
                Err(fault) => self.faults.push((format!("{at}/source"), fault)),
            }
        }
    }

    fn fault(&mut self, at: &str, problem: &str, remedy: &str) {
        self.faults.push((at.to_owned(), invalid(problem, remedy)));
    }

    /// Reads the plugin in `folder` as `entry` has it. What its manifest alone gives is not repeated.
    fn plugin(&mut self, folder: &str, entry: &Map<String, Value>, at: &str) {
        let (fs, dir) = (self.fs, join_plainly(self.root, folder));
        match links::resolve(fs, &dir, self.origin) {
            Ok(real) if fs.kind(&real) == Some(FileKind::Folder) => {}
            Err(reason) if !fs.is_missing(&dir) => return self.diagnostics.push(reason),
            _ => {
                let problem = format!("the plugin's folder `{folder}` is not there");
                let remedy = "restore it, or remove the entry";
                return self.fault(&format!("{at}/source"), &problem, remedy);
            }
        }
        let (mut alone, mut listed) = (PluginFiles::new(fs), PluginFiles::new(fs));
        let name = entry.get_key_value("name").map(|(key, name)| (key.clone(), name.clone()));
        let own_sites = alone.all_sites(&dir, name.into_iter().collect());
        let sites = listed.all_sites(&dir, entry.clone());
        let own_faults: HashSet<_> = alone.diagnostics.into_iter().collect();
        let faults = listed.diagnostics.into_iter().filter(|it| !own_faults.contains(it));
        self.faults.extend(faults.map(|fault| (format!("{at}/name"), fault)));
        let has_manifest = !fs.is_missing(&dir.join(PluginFiles::MANIFEST));
        if !has_manifest {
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

/// The folder below the root that `source` names, or `None` if it is fetched.
fn folder_of(source: Option<&Value>, base: Option<&str>) -> Result<Option<String>, Diagnostic> {
    match source {
        Some(Value::String(written)) => {
            let folder = match base {
                Some(base) if !written.contains('/') && written != "." => {
                    format!("./{}/{written}", base.trim_start_matches("./").trim_end_matches('/'))
                }
                _ => written.clone(),
            };
            let mut parts = folder.split('/');
            if parts.next() == Some(".") && parts.all(|it| it != ".." && !it.contains('\\')) {
                return Ok(Some(folder));
            }
            Err(invalid(
                &format!("`{written}` is not a path that Claude Code accepts as a source"),
                "start it with `./`, and use neither `..` nor `\\`; a repository needs an object",
            ))
        }
        Some(source @ Value::Object(_)) => {
            let Some((kind, keys)) = FETCHED.iter().find(|(kind, _)| source["source"] == *kind)
            else {
                let kinds = FETCHED.map(|(kind, _)| kind).join(", ");
                let remedy = format!("set its `source` to one of {kinds}");
                return Err(invalid("this source is of no known kind", &remedy));
            };
            match keys.iter().find(|key| !source[**key].is_string()) {
                Some(key) => {
                    Err(invalid(&format!("this `{kind}` source has no `{key}`"), "add it"))
                }
                None => Ok(None),
            }
        }
        _ => Err(invalid(
            "this entry has no `source` that is a path or an object",
            "add one, such as `./plugins/NAME`",
        )),
    }
}
