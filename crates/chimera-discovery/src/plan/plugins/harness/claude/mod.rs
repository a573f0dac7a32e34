//! Claude Code's plugins, to which a marketplace's entry may add as a manifest does.

mod commands;
mod installed;
pub(in crate::plan::plugins) mod skills_dir;

use camino::Utf8Path;
use chimera_fs::join_plainly;
use chimera_model::{Code, Diagnostic, Node};

use super::reader::PluginReader;
use crate::files::layout::Layout;
use crate::format::Part;
use crate::plan::plugins::contents::{Contents, field, key_of};
use crate::plan::plugins::files::{LEFT_OUT, PluginFiles};
use crate::plan::plugins::install::Install;
use crate::site::Site;

pub(super) struct Claude;

impl PluginReader for Claude {
    fn installed(
        &self,
        folder: &Utf8Path,
        layout: &Layout<'_>,
        files: &mut PluginFiles<'_>,
    ) -> Vec<Install> {
        installed::read(folder, layout, files)
    }

    fn admit(&self, contents: &Contents, files: &mut PluginFiles<'_>) -> Option<()> {
        let path = contents.manifest_or_folder();
        if heeded_manifest(contents).is_some() {
            return Some(());
        } else if lists_parts(contents.manifest()) {
            let cause =
                "it lists components, and so does its marketplace entry with `strict: false`";
            return files.invalid(path, cause, LEFT_OUT);
        }
        let problem = "its marketplace entry lists components with `strict: false`, so only those \
                       load here, and Claude Code refuses the plugin";
        files.diagnostics.push(Diagnostic::new(Code::PluginConflict, problem).with_path(path));
        Some(())
    }

    fn sites(&self, contents: &Contents, part: Part, files: &mut PluginFiles<'_>) -> Vec<Site> {
        if part == Part::Skills {
            let mut sites = skills(contents, files);
            if contents.lies_among_skills {
                sites.extend(skills_dir::other_skills(contents, &sites));
            }
            return sites;
        }
        // The manifest's key replaces the usual folder, and the entry's adds to a manifest.
        let from_entry = field(&contents.entry, key_of(part));
        let manifest =
            heeded_manifest(contents).filter(|manifest| has_keys(manifest) || from_entry.is_none());
        let values = manifest.map(|manifest| field(manifest, key_of(part)));
        let sites = values.into_iter().chain(from_entry.map(Some)).flat_map(|value| match value {
            None => vec![contents.usual(part)],
            Some(entries) if part == Part::Commands && entries.as_map().is_some() => {
                commands::named(entries, contents, files)
            }
            Some(paths) => contents.listed(part, paths, files),
        });
        sites.collect()
    }
}

fn has_keys(object: &Node) -> bool {
    object.fields().next().is_some()
}

fn lists_parts(object: &Node) -> bool {
    Part::ALL.iter().any(|&part| object.get(key_of(part)).is_some())
}

/// The manifest, unless an entry with `strict: false` takes its place.
fn heeded_manifest(contents: &Contents) -> Option<&Node> {
    let (manifest, entry) = (contents.manifest(), &contents.entry);
    let conflicts =
        entry["strict"].as_bool() == Some(false) && lists_parts(entry) && has_keys(manifest);
    (!conflicts).then_some(manifest)
}

/// `skills` adds to the usual folder, except where plugins share their marketplace's.
fn skills(contents: &Contents, files: &mut PluginFiles<'_>) -> Vec<Site> {
    let mut listed = |object| Some(contents.listed(Part::Skills, field(object, "skills")?, files));
    let from_entry = listed(&contents.entry);
    let source = contents.entry["source"].as_text();
    let shares_folder =
        source.is_some_and(|source| join_plainly(contents.dir(), source) == contents.dir());
    let has_own = shares_folder && from_entry.as_ref().is_some_and(|own| !own.is_empty());
    let Some(manifest) = heeded_manifest(contents).filter(|_| !has_own) else {
        return from_entry.unwrap_or_default();
    };
    match [listed(manifest), from_entry] {
        [None, None] => vec![contents.usual_or_top(Part::Skills, files)],
        listed => {
            let listed = listed.into_iter().flatten().flatten();
            [contents.usual(Part::Skills)].into_iter().chain(listed).collect()
        }
    }
}
