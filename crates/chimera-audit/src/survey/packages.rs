//! The plugins and marketplaces that a survey has found.

use camino::{Utf8Path, Utf8PathBuf};
use chimera_model::{Node, Origin, PluginFormat, Row};

/// Each plugin in the marketplace's own folders is opened, so their number needs a limit.
pub(super) const MOST_ENTRIES: usize = 10_000;
/// Others read Claude Code's file too, so it comes first.
const FORMATS: [PluginFormat; 4] =
    [PluginFormat::Claude, PluginFormat::Codex, PluginFormat::Cursor, PluginFormat::Copilot];

/// What a harness would install, and so has a say on.
pub(crate) struct Packages {
    /// Where the links in their files may lead.
    pub(crate) origin: Origin,
    pub(crate) plugins: Vec<Utf8PathBuf>,
    pub(crate) marketplaces: Vec<Marketplace>,
    /// The folders that were given, which may have hooks and servers though they are no plugins.
    pub(crate) projects: Vec<Utf8PathBuf>,
    /// The one file of theirs that was given, if it is not a manifest.
    pub(crate) only: Option<Utf8PathBuf>,
}

impl Packages {
    pub(super) fn new(origin: Origin) -> Packages {
        let (plugins, marketplaces, projects, only) = Default::default();
        Packages { origin, plugins, marketplaces, projects, only }
    }
}

/// A file that lists plugins.
pub(crate) struct Marketplace {
    pub(crate) root: Utf8PathBuf,
    /// Its path from the root.
    pub(crate) file: &'static str,
    /// The format of the harness whose own file it is.
    pub(crate) format: PluginFormat,
}

impl Marketplace {
    /// Each harness's files, with its format.
    pub(super) fn files() -> impl Iterator<Item = (&'static str, PluginFormat)> {
        FORMATS.into_iter().flat_map(|format| {
            let plugins = Row::of(format.harness()).plugins;
            plugins
                .into_iter()
                .flat_map(|plugins| plugins.marketplaces)
                .map(move |file| (*file, format))
        })
    }

    /// What a file at `path` would be.
    pub(super) fn at(path: &Utf8Path) -> Option<Marketplace> {
        let fitting = Marketplace::files().filter(|(file, _)| path.ends_with(file));
        let (file, format) = fitting.min_by_key(|(file, _)| !file.contains('/'))?;
        let root = path.ancestors().nth(file.split('/').count())?.to_owned();
        Some(Marketplace { root, file, format })
    }

    /// The entries that are checked.
    pub(crate) fn entries(listing: &Node) -> &[Node] {
        let entries = listing["plugins"].as_list().unwrap_or_default();
        &entries[..entries.len().min(MOST_ENTRIES)]
    }

    /// The folder that its entries' sources may start at.
    pub(crate) fn base(listing: &Node) -> Option<&str> {
        listing["metadata"]["pluginRoot"].as_text()
    }

    /// The path from the root to the plugin of `entry`, unless that is fetched.
    pub(crate) fn folder_of(&self, entry: &Node, base: Option<&str>) -> Option<String> {
        let source = &entry["source"];
        let is_local = source["source"].as_text() == Some("local");
        let written = if is_local { &source["path"] } else { source }.as_text()?;
        let has_base = match self.format {
            PluginFormat::Claude => !written.contains('/') && written != ".",
            PluginFormat::Codex => false,
            _ => true,
        };
        match base.filter(|_| has_base) {
            _ if self.format == PluginFormat::Cursor && written.contains("://") => None,
            Some(base) => Some(format!("{}/{written}", base.trim_end_matches('/'))),
            None => Some(written.to_owned()),
        }
    }
}
