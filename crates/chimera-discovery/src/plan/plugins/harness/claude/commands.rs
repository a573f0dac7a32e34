//! The commands that a manifest or a marketplace's entry declares by name.

use std::sync::Arc;

use chimera_model::Node;

use crate::format::Part;
use crate::plan::plugins::contents::Contents;
use crate::plan::plugins::files::PluginFiles;
use crate::plan::plugins::paths::MOST_PATHS;
use crate::site::{Declared, Site};

/// A site for each of `entries`, which is the value of `commands`.
pub(super) fn named(entries: &Node, contents: &Contents, files: &mut PluginFiles<'_>) -> Vec<Site> {
    let manifest = contents.manifest_or_folder();
    if entries.fields().count() > MOST_PATHS {
        let cause = format!("`commands` has over {MOST_PATHS} entries");
        files.invalid::<()>(manifest, &cause, "the rest are skipped");
    }
    let mut sites = Vec::new();
    for (name, entry) in entries.fields().take(MOST_PATHS) {
        let (source, content) = (&entry["source"], &entry["content"]);
        let (site, content) = match (source.as_text(), content.as_text()) {
            (Some(_), _) if content.is_null() => {
                (contents.listed(Part::Commands, source, files).pop(), None)
            }
            (_, Some(content)) if source.is_null() => {
                (Some(contents.site(Part::Commands, manifest)), Some(content.to_owned()))
            }
            _ => {
                let cause = format!("the command `{name}` needs either `source` or `content`");
                (files.invalid(manifest, &cause, "it is skipped"), None)
            }
        };
        let fields = entry.fields().filter(|(key, _)| *key != "content");
        let fields = fields.map(|(key, value)| (key.to_owned(), value.clone())).collect();
        let declared = Some(Arc::new(Declared { name: name.to_owned(), fields, content }));
        sites.extend(site.map(|site| Site { declared, ..site }));
    }
    sites
}
