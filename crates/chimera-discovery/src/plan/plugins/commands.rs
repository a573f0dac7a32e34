//! From the `commands` key of a plugin's manifest and marketplace entry to its sites.

use std::sync::Arc;

use camino::Utf8Path;
use chimera_model::{Harness, Origin, Plugin};
use serde_json::Value;

use super::json::{Object, Reader};
use super::manifest::{Contents, MANIFEST, MOST_PATHS};
use crate::site::{Declared, Format, Site};

const KEY: &str = "commands";
const FORMAT: Format = Format::Commands(Harness::Claude);

impl Reader<'_> {
    /// Where a plugin's commands are. Nothing looks at their paths before this does.
    pub(crate) fn command_sites(&mut self, contents: &Contents) -> Vec<Site> {
        let Contents { plugin, commands, .. } = contents;
        let origin = Origin::in_plugin(plugin.clone());
        let mut sites = Vec::new();
        for listed in commands {
            match listed {
                None => sites.push(Site::new(&plugin.dir().join(KEY), FORMAT, origin.clone())),
                Some(Value::Object(entries)) => sites.extend(self.named(entries, plugin, &origin)),
                Some(paths) => sites.extend(self.at_paths(paths, plugin.dir(), &origin)),
            }
        }
        sites
    }

    fn at_paths(&mut self, paths: &Value, dir: &Utf8Path, origin: &Origin) -> Vec<Site> {
        let object = Object::from_iter([(KEY.to_owned(), paths.clone())]);
        let paths = self.paths(&object, KEY, dir).unwrap_or_default();
        paths.iter().map(|path| Site::new(path, FORMAT, origin.clone())).collect()
    }

    fn named(&mut self, entries: &Object, plugin: &Plugin, origin: &Origin) -> Vec<Site> {
        let manifest = plugin.dir().join(MANIFEST);
        // With no manifest, the key was in the marketplace's entry.
        let manifest = if self.fs.is_missing(&manifest) { plugin.dir() } else { &manifest };
        if entries.len() > MOST_PATHS {
            let cause = format!("`{KEY}` has over {MOST_PATHS} entries");
            self.invalid::<()>(manifest, &cause, "the rest are skipped");
        }
        let mut sites = Vec::new();
        for (name, entry) in entries.iter().take(MOST_PATHS) {
            let (site, content) = match (&entry["source"], &entry["content"]) {
                (source @ Value::String(_), Value::Null) => {
                    (self.at_paths(source, plugin.dir(), origin).pop(), None)
                }
                (Value::Null, Value::String(content)) => {
                    (Some(Site::new(manifest, FORMAT, origin.clone())), Some(content.clone()))
                }
                _ => {
                    let cause = format!("the command `{name}` needs either `source` or `content`");
                    (self.invalid(manifest, &cause, "it is skipped"), None)
                }
            };
            let fields = entry.as_object().into_iter().flatten();
            let fields = fields.filter(|(key, _)| *key != "content");
            let fields = fields.map(|(key, value)| (key.clone(), field(value))).collect();
            let declared = Some(Arc::new(Declared { name: name.clone(), fields, content }));
            sites.extend(site.map(|site| Site { declared, ..site }));
        }
        sites
    }
}

/// A JSON value as a header would have it.
fn field(json: &Value) -> chimera_model::Value {
    use chimera_model::Value::{List, Map, Null, Text};
    match json {
        Value::Null => Null,
        Value::String(text) => Text(text.clone()),
        Value::Array(items) => List(items.iter().map(field).collect()),
        Value::Object(map) => Map(map.iter().map(|(key, it)| (key.clone(), field(it))).collect()),
        scalar => Text(scalar.to_string()),
    }
}
