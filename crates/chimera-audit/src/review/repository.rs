//! One listing of a whole repository, in which a review finds both definitions and settings.

use std::collections::BTreeSet;

use camino::{Utf8Path, Utf8PathBuf};
use chimera_fs::{FileSystem, Tree};

use super::known::KNOWN;
use crate::survey::{DEEPEST, matters};

pub(super) struct Repository<'a> {
    pub(super) top: &'a Utf8Path,
    pub(super) tree: Tree,
    /// The folders that hold a harness's folder, settings, a manifest or a marketplace.
    pub(super) marked: BTreeSet<Utf8PathBuf>,
    /// `AGENTS.md` and its kin.
    pub(super) instructions: Vec<Utf8PathBuf>,
    pub(super) json_files: Vec<Utf8PathBuf>,
}

impl<'a> Repository<'a> {
    pub(super) fn list(fs: &dyn FileSystem, top: &'a Utf8Path) -> Repository<'a> {
        let marks = KNOWN.marks();
        let is_mark = |name: &str| marks.iter().any(|mark| mark.eq_ignore_ascii_case(name));
        let tree = chimera_fs::list(fs, top, DEEPEST, |_, name, kind| {
            matters(name, kind)
                || is_mark(name)
                || name.ends_with(".json")
                || KNOWN.is_instruction_name(name)
        });
        let (mut marked, mut instructions, mut json_files) =
            (BTreeSet::new(), Vec::new(), Vec::new());
        for (path, _) in &tree.entries {
            let name = path.as_str().rsplit(std::path::is_separator).next().unwrap_or_default();
            if is_mark(name) {
                marked.extend(top.join(path).parent().map(Utf8Path::to_owned));
            }
            if KNOWN.is_instruction_name(name) {
                instructions.push(top.join(path));
            } else if name.ends_with(".json") {
                json_files.push(top.join(path));
            }
        }
        Repository { top, tree, marked, instructions, json_files }
    }
}
