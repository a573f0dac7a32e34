//! From the `commands` key of a plugin's manifest and marketplace entry to its sites.

use std::sync::Arc;

use chimera_model::{Harness, Origin, Plugin};
use serde_json::Value;

use super::json::{Object, PluginFiles};
use super::manifest::{Contents, MOST_PATHS};
use crate::format::Format;
use crate::site::{Declared, Site};

const KEY: &str = "commands";
const FORMAT: Format = Format::Commands(Harness::Claude);

impl PluginFiles<'_> {
    /// Where a plugin's commands are. Nothing looks at their paths before this does.
    pub(super) fn command_sites(&mut self, contents: &Contents) -> Vec<Site> {
        let Contents { plugin, commands, .. } = contents;
        let sites = commands.iter().flat_map(|listed| match listed {
            Some(Value::Object(entries)) => self.named(entries, plugin),
            paths => self.sites(KEY, paths.as_ref(), FORMAT, plugin),
        });
        sites.collect()
    }

    fn named(&mut self, entries: &Object, plugin: &Plugin) -> Vec<Site> {
        let manifest = &self.manifest_or_folder(plugin.dir());
        let origin = Origin::in_plugin(plugin.clone());
        if entries.len() > MOST_PATHS {
            let cause = format!("`{KEY}` has over {MOST_PATHS} entries");
            self.invalid::<()>(manifest, &cause, "the rest are skipped");
        }
        let mut sites = Vec::new();
        for (name, entry) in entries.iter().take(MOST_PATHS) {
            let (site, content) = match (&entry["source"], &entry["content"]) {
                (source @ Value::String(_), Value::Null) => {
                    (self.sites(KEY, Some(source), FORMAT, plugin).pop(), None)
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
