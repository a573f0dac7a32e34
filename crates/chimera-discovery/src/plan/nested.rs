//! The roots in a project's nested folders, which rank below all others.

use camino::{Utf8Component, Utf8Path};
use chimera_fs::{join_plainly, links};
use chimera_model::Scope;

use super::root::{Holds, Root};
use crate::files::layout::{Layout, is_relative};

/// The folder of `root`, if each nested folder may have one of its own.
pub(crate) fn folder_of(root: &Root) -> Option<&Utf8Path> {
    let Holds::Folder(dir, _) = &root.holds else { return None };
    let stays_inside = dir.components().all(|part| part != Utf8Component::ParentDir);
    (is_relative(dir) && stays_inside).then_some(dir)
}

/// Each of the project's roots in `table` that is on, once for each nested folder.
pub(super) fn roots(table: &[Vec<Root>], layout: &Layout<'_>) -> Vec<Root> {
    let mut roots = Vec::new();
    for nested in &layout.nested {
        let level = layout.project.join(&nested.dir);
        for mut root in table.iter().flatten().filter(|root| is_searched(root)).cloned() {
            let Holds::Folder(dir, _) = &mut root.holds else { continue };
            *dir = join_plainly(&level, &*dir);
            // A host watches the touched ones, which may yet be made.
            if nested.is_touched
                || !links::is_missing(layout.fs, dir, &layout.repository_origin(dir))
            {
                root.nested_in = Some(nested.dir.clone());
                roots.push(root.with_scope(Scope::Project));
            }
        }
    }
    roots
}

fn is_searched(root: &Root) -> bool {
    !root.is_off() && folder_of(root).is_some()
}
