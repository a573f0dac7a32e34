//! Reading a file of settings, a manifest, or a file that one of those names for its value.

use camino::Utf8Path;
use chimera_discovery::steps::document;
use chimera_fs::{FileKind, join_plainly, links};
use chimera_model::limits::SETTINGS_BYTES;
use chimera_model::{Ask, AskKind, Digest, Node, Reading};
use foldhash::{HashMap, HashSet};

use super::reviewed_file::Entry;
use super::search::{Base, Search, Treatment};
use crate::review::content;
use crate::review::keys::{self, Finding, Role, Schema};
use crate::review::known::{DEFINITION_FOLDERS, KNOWN, KnownFiles};

/// The most entries that one file has in a review.
pub(super) const MOST_ENTRIES: usize = 10_000;

impl Search<'_> {
    /// Reads those of the `known` files of settings that `base` has and that need no listing.
    pub(super) fn fixed_settings(&mut self, base: &Base, known: &'static KnownFiles) {
        let mut is_there = HashMap::default();
        for (relative, file) in known.fixed_settings() {
            // One lookup rules out all the files of a harness whose folder is not there.
            let first = relative.split('/').next().unwrap_or(relative);
            if !*is_there
                .entry(first)
                .or_insert_with(|| self.layout.fs.metadata(&base.dir.join(first)).is_ok())
            {
                continue;
            }
            let path = base.dir.join(relative);
            if !links::is_missing(self.layout.fs, &path, &base.origin) {
                self.settings(&path, base, &file.schema, file.reading);
            }
        }
    }

    pub(super) fn settings(
        &mut self,
        path: &Utf8Path,
        base: &Base,
        schema: &'static Schema,
        reading: Reading,
    ) {
        let bare = if let Reading::Bare(key) = reading { Some(key) } else { None };
        if !self.readings.insert((path.to_owned(), base.dir.clone(), bare)) {
            return;
        }
        for document in self.documents(path, base, reading) {
            let document = match bare {
                Some(key) => under_key(key, document, schema),
                None => document,
            };
            self.add_findings(path, base, keys::findings(schema, document.fields()));
        }
    }

    /// Each document that a harness may take the file at `path` for. Any fault or doubt is shown.
    pub(super) fn documents(
        &mut self,
        path: &Utf8Path,
        base: &Base,
        reading: Reading,
    ) -> Vec<Node> {
        let real = links::resolve(self.layout.fs, path, &base.origin);
        self.parsed.insert(real.unwrap_or_else(|_| path.to_owned()));
        // It may have lost all that was approved in it.
        self.file_of(path, base);
        let bytes = links::read(self.layout.fs, path, &base.origin, SETTINGS_BYTES);
        let bytes = bytes.map_err(|why| why.problem().to_owned());
        let read = bytes.and_then(|bytes| {
            self.spend(bytes.len() as u64)?;
            document::Readings::of(&bytes, path)
        });
        let (texts, mut fault) = match read {
            Ok(document::Readings { text, doubt: None }) => (vec![text], None),
            Ok(document::Readings { doubt: Some((why, texts)), .. }) => (texts.into(), Some(why)),
            Err(why) => (Vec::new(), Some(why)),
        };
        let mut documents = Vec::new();
        for text in &texts {
            if reading == Reading::Substituted {
                fault = fault.or(self.substitutions(text, path, base).err());
            }
            let as_list = |why| match reading {
                Reading::Bare(key) if text.trim_start().starts_with('[') => {
                    document::parse(&format!("{{\"{key}\": {text}\n}}"), path)
                }
                _ => Err(why),
            };
            match document::parse(text, path).or_else(as_list) {
                Ok(document) => documents.push(document),
                Err(why) => fault = fault.or(Some(why)),
            }
        }
        if let Some(why) = fault {
            self.unread(path, base, &why);
        }
        // A harmless key may hold instructions, as Codex's `developer_instructions` does.
        let text =
            Vec::from_iter(documents.iter().flat_map(keys::texts)).join("\n").replace("\r\n", "\n");
        if let Some(ask) = content::hidden("its values", &text, Some(path)) {
            let file = self.file_of(path, base);
            let part = file.cover_value("its values", Digest::of(text.as_bytes()));
            file.show(&part, [ask]);
        }
        documents
    }

    /// Shows what OpenCode would put into `text`, and fails if that could change which keys it has.
    fn substitutions(&mut self, text: &str, path: &Utf8Path, base: &Base) -> Result<(), String> {
        let starts = text.match_indices("{env:").chain(text.match_indices("{file:"));
        let mut seen = HashSet::default();
        for (start, _) in starts {
            let is_plain = |c: char| c.is_alphanumeric() || "_-./~: @+".contains(c);
            let end = text[start + 1..].find(|c| !is_plain(c)).map(|length| start + 1 + length);
            let Some(end) = end.filter(|end| text[*end..].starts_with('}')) else {
                return Err("an `{env:…}` or a `{file:…}` in it may hide a key".into());
            };
            let written = &text[start..=end];
            if seen.insert(written) && seen.len() <= MOST_ENTRIES {
                let file = written.strip_prefix("{file:").map(|file| file.trim_end_matches('}'));
                let named = self.named_in(file.unwrap_or_default(), Role::Shown, path, base);
                let ask =
                    Ask::new(AskKind::Setting, format!("{written} is put in its text"), Some(path));
                let file = self.file_of(path, base);
                let part = file.cover_value(written, Digest::of(written.as_bytes()));
                file.entries.push(Entry { ask, part, named });
            }
        }
        if seen.len() > MOST_ENTRIES { Err(too_many(seen.len())) } else { Ok(()) }
    }

    /// Says `why` not all of the file at `path` is shown, and has an approval cover each of its bytes.
    pub(super) fn unread(&mut self, path: &Utf8Path, base: &Base, why: &str) {
        let digest = self.digest_of(path, &base.origin);
        let file = self.file_of(path, base);
        match digest {
            Ok(digest) => file.show_whole(digest, [Ask::new(AskKind::Unread, why, Some(path))]),
            Err(_) => file.refuse(why),
        }
    }

    /// Adds what was `found` in the file at `path`, and follows it to the files that it names.
    pub(super) fn add_findings(
        &mut self,
        path: &Utf8Path,
        base: &Base,
        mut found: Vec<Finding<'_>>,
    ) {
        found.retain(|finding| !self.follow(finding, base));
        found.sort_by_key(|finding| finding.kind);
        if found.len() > MOST_ENTRIES {
            self.unread(path, base, &too_many(found.len()));
            found.truncate(MOST_ENTRIES);
        }
        for finding in found {
            let part = self.file_of(path, base).cover_value(&finding.place, finding.digest);
            let named = match (finding.role, finding.kind) {
                (Role::Denial, _) => continue,
                // These only spare a question. What runs is still for the model to choose.
                (_, AskKind::AllowRule | AskKind::PermissionMode) => Vec::new(),
                (role, _) => {
                    self.named_in(&keys::texts(finding.value).join("\n"), role, path, base)
                }
            };
            let ask = finding.ask(finding.kind, Some(path));
            self.file_of(path, base).entries.push(Entry { ask, part, named });
        }
    }

    /// Reviews the file or folder of `base` that `finding` stands for, and says whether there is one.
    fn follow(&mut self, finding: &Finding<'_>, base: &Base) -> bool {
        let written =
            finding.value.as_text().filter(|text| !text.contains(':') && !text.starts_with('~'));
        let path = written.map(|written| join_plainly(&base.dir, without_variable(written)));
        let Some(path) = path.filter(|path| path.starts_with(&base.dir)) else { return false };
        match finding.role {
            Role::MayNameFile(key) if self.layout.fs.kind(&path) == Some(FileKind::File) => {
                let Some(file) = KNOWN.plugin.holding(key) else { return false };
                self.settings(&path, base, &file.schema, file.reading);
                true
            }
            Role::MayNameFolder => {
                if finding.place.split('.').any(|key| DEFINITION_FOLDERS.contains(&key)) {
                    self.declared.insert((base.dir.clone(), path));
                } else if self.layout.fs.kind(&path) == Some(FileKind::File) {
                    self.treat(&path, Treatment::Instructions, &base.origin);
                }
                true
            }
            _ => false,
        }
    }
}

/// `written` without a variable at its start, such as `${CLAUDE_PLUGIN_ROOT}/`.
fn without_variable(written: &str) -> &str {
    written
        .split_once('/')
        .filter(|(first, _)| first.starts_with('$'))
        .map_or(written, |(_, rest)| rest)
}

pub(super) fn too_many(count: usize) -> String {
    format!("it asks for {} more, which are not listed", count - MOST_ENTRIES)
}

/// `document` with its unknown fields put under `key`, unless it has that key.
fn under_key(key: &'static str, document: Node, schema: &Schema) -> Node {
    if document.get(key).is_some() {
        return document;
    }
    let fields = document.fields().map(|(name, value)| (name, value.clone()));
    // A server may be called `version`.
    let is_known =
        |(name, value): &(&str, Node)| schema.get(name).is_some() && value.kind().is_some();
    let (own, bare): (Vec<_>, Vec<_>) = fields.partition(is_known);
    Node::table(own.into_iter().chain([(key, Node::table(bare))]))
}
