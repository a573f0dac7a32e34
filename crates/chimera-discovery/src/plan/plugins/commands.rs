//! From the `commands` key of a plugin's manifest and marketplace entry to its sites.

use std::sync::Arc;

use chimera_model::{Harness, Node, Origin, Plugin};

use super::json::PluginFiles;
use super::manifest::{Contents, MOST_PATHS};
use crate::format::FileFormat;
use crate::site::{Declared, Site};

const KEY: &str = "commands";
const FORMAT: FileFormat = FileFormat::Commands(Harness::Claude);

impl PluginFiles<'_> {
    /// Where a plugin's commands are. Nothing looks at their paths before this does.
    pub(super) fn command_sites(&mut self, contents: &Contents) -> Vec<Site> {
        let Contents { plugin, commands, .. } = contents;
        let sites = commands.iter().flat_map(|listed| match listed {
            Some(entries) if entries.as_map().is_some() => self.named(entries, plugin),
            paths => self.sites(KEY, paths.as_ref(), FORMAT, plugin),
        });
        sites.collect()
    }

    fn named(&mut self, entries: &Node, plugin: &Plugin) -> Vec<Site> {
        let manifest = &self.manifest_or_folder(plugin.dir());
        let origin = Origin::in_plugin(plugin.clone());
        if entries.fields().count() > MOST_PATHS {
            let cause = format!("`{KEY}` has over {MOST_PATHS} entries");
            self.invalid::<()>(manifest, &cause, "the rest are skipped");
        }
        let mut sites = Vec::new();
        for (name, entry) in entries.fields().take(MOST_PATHS) {
            let (source, content) = (&entry["source"], &entry["content"]);
            let (site, content) = match (source.as_text(), content.as_text()) {
                (Some(_), _) if content.is_null() => {
                    (self.sites(KEY, Some(source), FORMAT, plugin).pop(), None)
                }
                (_, Some(content)) if source.is_null() => {
                    (Some(Site::new(manifest, FORMAT, origin.clone())), Some(content.to_owned()))
                }
                _ => {
                    let cause = format!("the command `{name}` needs either `source` or `content`");
                    (self.invalid(manifest, &cause, "it is skipped"), None)
                }
            };
            let fields = entry.fields().filter(|(key, _)| *key != "content");
            let fields = fields.map(|(key, value)| (key.to_owned(), value.clone())).collect();
            let declared = Some(Arc::new(Declared { name: name.to_owned(), fields, content }));
            sites.extend(site.map(|site| Site { declared, ..site }));
        }
        sites
    }
}
