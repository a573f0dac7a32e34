//! Each harness's record of its plugins, and its reading of a manifest.

pub(super) mod claude;
mod codex;
mod copilot;
mod cursor;
mod gemini;
mod reader;

use chimera_model::{Harness, PerHarness, PluginFormat, Row};

use self::reader::PluginReader;
use super::contents::{Contents, format_in};
use super::files::PluginFiles;
use super::install::Install;
use crate::files::layout::Layout;
use crate::format::Part;
use crate::site::Site;

const READERS: PerHarness<Option<&dyn PluginReader>> = PerHarness {
    claude: Some(&claude::Claude),
    codex: Some(&codex::Codex),
    gemini: Some(&gemini::Gemini),
    // Its plugins are programs, and hold no definitions.
    opencode: None,
    copilot: Some(&copilot::Copilot),
    cursor: Some(&cursor::Cursor),
};

/// The plugins that `harness` has installed, on or off.
pub(super) fn installed(
    harness: Harness,
    layout: &Layout<'_>,
    files: &mut PluginFiles<'_>,
) -> Vec<Install> {
    let plugins = Row::of(harness).plugins;
    let folder = plugins.and_then(|plugins| layout.environment.expand(plugins.folder));
    let Some((reader, folder)) = READERS.get(harness).zip(folder) else { return Vec::new() };
    let installs = reader.installed(&folder, layout, files).into_iter();
    installs.map(|install| Install { installer: Some(harness), ..install }).collect()
}

/// Reports why its reader would refuse the whole plugin, and then gives `None`.
pub(super) fn admit(contents: &Contents, files: &mut PluginFiles<'_>) -> Option<()> {
    READERS.get(contents.reader).as_ref()?.admit(contents, files)
}

/// Where a plugin has `part`. Nothing looks at a part's paths before this does.
pub(super) fn sites(contents: &Contents, part: Part, files: &mut PluginFiles<'_>) -> Vec<Site> {
    let Some(reader) = READERS.get(contents.reader) else { return Vec::new() };
    let sites = reader.sites(contents, part, files);
    if part == Part::Agents && copilot::reads_too(contents, files) {
        return sites.into_iter().flat_map(|site| copilot::split_agents(site, files)).collect();
    }
    sites
}

/// Like [`sites`], for a plugin that the host passes.
///
/// Two formats lack a part, which Claude Code would read from its usual folder all the same.
pub(super) fn passed_sites(
    contents: &Contents,
    part: Part,
    files: &mut PluginFiles<'_>,
) -> Vec<Site> {
    let mut sites = sites(contents, part, files);
    let is_partial = matches!(contents.format, Some(PluginFormat::Codex | PluginFormat::Portable));
    let usual = Site { format: format_in(Harness::Claude, part), ..contents.usual(part) };
    if is_partial && part != Part::Skills && sites.iter().all(|site| site.dir != usual.dir) {
        sites.push(usual);
    }
    sites
}
