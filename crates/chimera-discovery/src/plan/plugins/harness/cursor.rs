//! Cursor's local plugins, by its documentation. Its manifest's paths may be globs.

use camino::{Utf8Path, Utf8PathBuf};
use chimera_fs::{is_clutter, list};
use chimera_model::limits::SKILL_DEPTH;
use chimera_model::{Node, PluginFormat};
use globset::{GlobBuilder, GlobSetBuilder};

use super::reader::PluginReader;
use crate::files::layout::Layout;
use crate::format::Part;
use crate::plan::plugins::contents::{Contents, field, key_of};
use crate::plan::plugins::files::{PluginFiles, folders_in};
use crate::plan::plugins::install::Install;
use crate::plan::plugins::paths::MOST_PATHS;
use crate::site::Site;

pub(super) struct Cursor;

impl PluginReader for Cursor {
    fn installed(
        &self,
        folder: &Utf8Path,
        _: &Layout<'_>,
        files: &mut PluginFiles<'_>,
    ) -> Vec<Install> {
        files.others_unknown("it publishes no record of the plugins from its marketplace");
        let dirs = folders_in(folder, files);
        dirs.iter().map(|dir| Install::new(dir.file_name().unwrap_or_default(), dir)).collect()
    }

    fn admit(&self, contents: &Contents, files: &mut PluginFiles<'_>) -> Option<()> {
        contents.require_manifest(files)
    }

    fn sites(&self, contents: &Contents, part: Part, files: &mut PluginFiles<'_>) -> Vec<Site> {
        let key = key_of(part);
        match (contents.format, field(contents.manifest(), key)) {
            (Some(PluginFormat::Portable), _) => {
                Vec::from_iter((part == Part::Skills).then(|| contents.portable_skills()))
            }
            (_, None) => vec![contents.usual_or_top(part, files)],
            (_, Some(listed)) => {
                let (manifest, dir) = (contents.file.as_ref(), contents.dir());
                let mut paths = files.paths_in(manifest, listed, key, dir, |path| !is_glob(path));
                paths.extend(matching(listed, contents, files));
                contents.sites_at(part, &paths, files)
            }
        }
    }
}

fn is_glob(path: &Node) -> bool {
    path.as_text().is_some_and(|path| path.contains(['*', '?', '[', '{']))
}

/// What the globs among `listed` match in the plugin, less what lies below another match.
fn matching(listed: &Node, contents: &Contents, files: &mut PluginFiles<'_>) -> Vec<Utf8PathBuf> {
    let (manifest, mut globs) = (contents.manifest_or_folder(), GlobSetBuilder::new());
    for written in listed.items().iter().take(MOST_PATHS).filter(|path| is_glob(path)) {
        let pattern = written.written().trim_start_matches("./").trim_end_matches('/');
        match GlobBuilder::new(pattern).literal_separator(true).build() {
            Ok(glob) => drop(globs.add(glob)),
            Err(error) => drop(files.invalid::<()>(manifest, &error.to_string(), "it is skipped")),
        }
    }
    let globs = globs
        .build()
        .ok()
        .or_else(|| files.invalid(manifest, "its globs are too large", "they are skipped"));
    let Some(globs) = globs.filter(|globs| !globs.is_empty()) else { return Vec::new() };

    let found = list(files.fs, contents.dir(), SKILL_DEPTH + 2, |_, name, _| !is_clutter(name));
    files.diagnostics.extend(found.diagnostics);
    let mut paths: Vec<Utf8PathBuf> = Vec::new();
    for (below, _) in found.entries.iter().filter(|(below, _)| globs.is_match(below)) {
        let path = contents.dir().join(below);
        if !paths.last().is_some_and(|above| path.starts_with(above)) {
            paths.push(path);
        }
    }
    if paths.len() > MOST_PATHS {
        let cause = format!("its globs match over {MOST_PATHS} paths");
        files.invalid::<()>(manifest, &cause, "the rest are skipped");
        paths.truncate(MOST_PATHS);
    }
    paths
}
