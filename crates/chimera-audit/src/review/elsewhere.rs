//! What the settings files of a repository or plugin ask of other harnesses.

use std::collections::{BTreeMap, BTreeSet, HashSet, VecDeque};

use camino::{Utf8Path, Utf8PathBuf};
use chimera_discovery::Place;
use chimera_discovery::steps::{Findings, Layout, PluginFiles, document};
use chimera_fs::{Decoded, FileKind, join_plainly, links, with_slashes};
use chimera_model::limits::{LIST_ITEMS, SETTINGS_BYTES};
use chimera_model::{Ask, AskKind, Node, Origin, PLUGIN_ROOT, Scope, Source};

use super::repository::{Repository, plugin_files, settings_files};
use super::{codex_rules, keys};

/// A settings file, and the key whose bare value it may hold, as `.mcp.json` may hold `mcpServers`.
type FileToRead = (Utf8PathBuf, Option<&'static str>);

/// A folder that has settings files, and whose they are.
struct Base<'a> {
    dir: &'a Utf8Path,
    origin: &'a Origin,
}

pub(super) struct Elsewhere<'a> {
    layout: &'a Layout<'a>,
    /// What has been read, by real path. One reading of a file must not stand for another.
    seen: HashSet<FileToRead>,
    found: Vec<(Source, Ask)>,
}

/// The label of a file or folder in the repository.
pub(super) fn label(path: &Utf8Path, layout: &Layout<'_>) -> Source {
    let below = path.strip_prefix(&layout.top).map(with_slashes);
    Source::foreign(&below.map_or_else(|_| path.to_string(), |below| format!("./{below}")))
}

impl<'a> Elsewhere<'a> {
    /// Searches the `repository`, and each plugin that the walk of `findings` has met.
    pub(super) fn search(
        layout: &'a Layout<'a>,
        repository: Option<&Repository<'_>>,
        findings: &Findings,
    ) -> Vec<(Source, Ask)> {
        let mut this = Elsewhere { layout, seen: HashSet::new(), found: Vec::new() };
        let origins = findings.places.iter().map(Place::origin);
        let plugins: BTreeMap<&Utf8Path, &Origin> =
            origins.filter_map(|origin| Some((origin.plugin()?.dir(), origin))).collect();
        for (dir, origin) in &plugins {
            for file in plugin_files() {
                this.path(file, &Base { dir, origin });
            }
        }
        if let Some(repository) = repository {
            this.repository(repository);
        }
        let consulted = findings.consulted.iter();
        for path in
            BTreeSet::from_iter(consulted.filter(|path| path.ends_with(PluginFiles::MARKETPLACE)))
        {
            this.installed_from(path, &plugins);
        }
        this.found
    }

    /// A harness reads the settings of the folder that it starts in, which may be any.
    fn repository(&mut self, repository: &Repository<'_>) {
        let origin = &self.layout.repository_origin(repository.top);
        for gap in &repository.tree.diagnostics {
            let ask = Ask::new(AskKind::Unread, gap.problem(), gap.path());
            self.found.push((label(repository.top, self.layout), ask));
        }
        let mut dirs = repository.folders_with_settings();
        dirs.extend(self.layout.levels.iter().cloned());
        for dir in &dirs {
            for file in settings_files() {
                self.path(file, &Base { dir, origin });
            }
        }
        for path in repository.json_files() {
            self.loose(&path, origin);
        }
    }

    /// Reads the file of `base` at `below`, or each file there if that ends in `/`.
    fn path(&mut self, below: &str, base: &Base<'_>) {
        let (fs, path) = (self.layout.fs, base.dir.join(below.trim_end_matches('/')));
        if links::is_missing(fs, &path, base.origin) {
            return;
        }
        if !below.ends_with('/') {
            let bare = match path.file_name() {
                Some(".mcp.json" | "mcp.json") => Some("mcpServers"),
                Some(".lsp.json") => Some("lspServers"),
                _ => None,
            };
            return self.files(vec![(path, bare)], base);
        }
        let real = match links::resolve(fs, &path, base.origin) {
            Ok(real) => real,
            Err(reason) => return self.unread(&path, reason.problem(), base),
        };
        let entries = chimera_fs::list(fs, &real, 1, |_, _, kind| kind != FileKind::Folder).entries;
        for (name, _) in entries {
            let file = path.join(&name);
            match name.extension() {
                Some("json" | "toml") => self.files(vec![(file, None)], base),
                Some("rules") => self.codex_rules(&file, base),
                Some("js" | "ts") if below.contains("/plugin") => {
                    self.add(&file, vec![(AskKind::Hook, format!("plugin: {name}"))], base);
                }
                _ => {}
            }
        }
    }

    /// Reads `files`, and those that they name in turn.
    fn files(&mut self, files: Vec<FileToRead>, base: &Base<'_>) {
        let mut queue = VecDeque::from(files);
        while let Some((path, bare)) = queue.pop_front() {
            if let Some(document) = self.document(&path, None, base) {
                queue.extend(self.settings(&path, &document, base));
            }
            if let Some(key) = bare
                && let Some(document) = self.document(&path, bare, base)
            {
                self.add(&path, keys::bare_asks(key, &document), base);
            }
        }
    }

    /// Adds what `document` itself asks for, and gives the files that it names.
    fn settings(&mut self, path: &Utf8Path, document: &Node, base: &Base<'_>) -> Vec<FileToRead> {
        let file_of = |item: &Node| {
            let written =
                item.as_text().filter(|path| path.ends_with(".json") && !path.contains(':'));
            let written = written?.trim_start_matches(PLUGIN_ROOT);
            Some(join_plainly(base.dir, written)).filter(|file| file.starts_with(base.dir))
        };
        let (mut named, mut own) = (Vec::new(), Vec::new());
        for (key, value) in document.fields() {
            let part = PluginFiles::JSON_PARTS.iter().find(|(part, _)| *part == key);
            let Some((part, _)) = part else {
                own.push((key, value.clone()));
                continue;
            };
            let mut inline = Vec::new();
            for item in value.items() {
                match file_of(item) {
                    Some(file) => named.push((file, Some(*part))),
                    None => inline.push(item.clone()),
                }
            }
            own.push((key, Node::list(inline, value.span())));
        }
        self.add(path, keys::asks(&Node::table(own)), base);
        if path.ends_with(PluginFiles::MARKETPLACE) {
            for entry in document["plugins"].items() {
                let name = entry["name"].as_str().unwrap_or_default();
                let source = Source::foreign(&format!("plugin:{name}"));
                for (kind, detail) in keys::asks(entry) {
                    self.found.push((source.clone(), Ask::new(kind, detail, Some(path))));
                }
            }
        }
        named
    }

    /// Reads the entries that a marketplace of the owner's has for the `plugins`.
    fn installed_from(&mut self, path: &Utf8Path, plugins: &BTreeMap<&Utf8Path, &Origin>) {
        let origin = &Origin::new(Scope::User, Source::native("marketplace"));
        let Some(document) = self.document(path, None, &Base { dir: path, origin }) else {
            return;
        };
        for (dir, origin) in plugins {
            let name = origin.plugin().map(|plugin| plugin.name().as_str());
            let mut entries = document["plugins"].items().iter();
            if let Some(entry) = entries.find(|entry| entry["name"].as_str() == name) {
                let base = &Base { dir, origin };
                let named = self.settings(path, entry, base);
                self.files(named, base);
            }
        }
    }

    /// Reads a file that no harness reads where it lies, if it is made to be copied to where one does.
    fn loose(&mut self, path: &Utf8Path, origin: &Origin) {
        let fs = self.layout.fs;
        let is_new =
            links::resolve(fs, path, origin).is_ok_and(|real| !self.seen.contains(&(real, None)));
        let Some(Ok(text)) = is_new.then(|| document::text(fs, path, origin)) else { return };
        let marks = ["\"hooks\"", "\"mcpServers\"", "\"allow\""];
        if !marks.iter().any(|mark| text.contains(mark)) {
            return;
        }
        let Ok(mut document) = document::parse(&text, path) else { return };
        document.sort_keys();
        // Git's hook managers have a `hooks` too, but theirs holds no lists of tables.
        let lists_tables = |handlers: &Node| {
            handlers.as_list().and_then(<[Node]>::first).is_some_and(keys::is_table)
        };
        let wanted = document.fields().filter(|(key, value)| match *key {
            "hooks" => value.fields().any(|(_, handlers)| lists_tables(handlers)),
            "mcpServers" => keys::is_table(value),
            _ => *key == "permissions",
        });
        let wanted = Node::table(wanted.map(|(key, value)| (key, value.clone())));
        let asks = keys::asks(&wanted)
            .into_iter()
            .map(|(kind, detail)| Ask::new(kind, detail, Some(path)));
        self.found.extend(asks.take(LIST_ITEMS).map(|ask| (Source::foreign("templates"), ask)));
    }

    fn codex_rules(&mut self, path: &Utf8Path, base: &Base<'_>) {
        let bytes = match links::read(self.layout.fs, path, base.origin, SETTINGS_BYTES) {
            Ok(bytes) => bytes,
            Err(reason) => return self.unread(path, reason.problem(), base),
        };
        let rules = codex_rules::allowing(Decoded::new(&bytes).as_str()).into_iter();
        self.add(path, rules.map(|rule| (AskKind::AllowRule, rule)).collect(), base);
    }

    /// The contents of `path`, unless it cannot be read, or has been read in this way before.
    fn document(
        &mut self,
        path: &Utf8Path,
        bare: Option<&'static str>,
        base: &Base<'_>,
    ) -> Option<Node> {
        let fs = self.layout.fs;
        let real = links::resolve(fs, path, base.origin).unwrap_or_else(|_| path.to_owned());
        if !self.seen.insert((real, bare)) {
            return None;
        }
        match document::read(fs, path, base.origin, &mut Vec::new()) {
            Ok(mut document) => {
                document.sort_keys();
                return Some(document);
            }
            Err(why) if bare.is_none() => self.unread(path, &why, base),
            // The plain reading comes first, and has said why.
            Err(_) => {}
        }
        None
    }

    fn unread(&mut self, path: &Utf8Path, why: &str, base: &Base<'_>) {
        self.add(path, vec![(AskKind::Unread, why.to_owned())], base);
    }

    fn add(&mut self, path: &Utf8Path, mut asks: Vec<(AskKind, String)>, base: &Base<'_>) {
        if asks.len() > LIST_ITEMS {
            let more = asks.drain(LIST_ITEMS..).count();
            asks.push((AskKind::Unread, format!("it asks for {more} more, which are not listed")));
        }
        let source = match base.origin.plugin() {
            Some(_) => base.origin.source().clone(),
            None => label(path, self.layout),
        };
        let asks = asks.into_iter().map(|(what, detail)| Ask::new(what, detail, Some(path)));
        self.found.extend(asks.map(|ask| (source.clone(), ask)));
    }
}
