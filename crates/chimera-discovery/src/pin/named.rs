//! The files of its plugin that a text names.

use std::collections::BTreeSet;

use camino::{Utf8Path, Utf8PathBuf};
use chimera_fs::join_plainly;

/// The paths in `text` that start at the plugin's `root`, or that climb out of the folder `dir`.
///
/// They need not exist.
pub(super) fn paths(text: &str, dir: &Utf8Path, root: &Utf8Path) -> BTreeSet<Utf8PathBuf> {
    let is_in_path = |c: char| c.is_alphanumeric() || "._-/+".contains(c);
    // These may stand within a path, as in `"${CLAUDE_PLUGIN_ROOT}"/a`.
    let text = text.replace("}\"/", "/").replace("}/", "/");
    let paths = text.split(|c| !is_in_path(c)).filter_map(|word| {
        match word.trim_end_matches('.').split_once('/')? {
            ("CLAUDE_PLUGIN_ROOT", rest) => Some(join_plainly(root, rest)),
            ("CLAUDE_SKILL_DIR", rest) => Some(join_plainly(dir, rest)),
            ("..", rest) => Some(join_plainly(dir.parent()?, rest)),
            _ => None,
        }
    });
    paths.filter(|path| path.starts_with(root)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn paths_are_found_in_prose_links_and_commands() {
        let text = r#"Run `sh "${CLAUDE_PLUGIN_ROOT}"/a.sh` or $CLAUDE_PLUGIN_ROOT/b/, see [c](../c.md#top)
            and @${CLAUDE_SKILL_DIR}/../../d.md. Not ../../../out.md, e/f.md or ${CLAUDE_PLUGIN_ROOT}."#;
        let found = paths(text, "/p/skills/s".into(), "/p".into());
        let expected = ["/p/a.sh", "/p/b", "/p/d.md", "/p/skills/c.md"];
        assert_eq!(found, expected.map(Utf8PathBuf::from).into());
    }
}
