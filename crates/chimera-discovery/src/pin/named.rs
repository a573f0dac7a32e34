//! The files of its plugin that a text names.

use std::collections::BTreeSet;

use camino::{Utf8Path, Utf8PathBuf};
use chimera_fs::join_plainly;

/// The words of `text` that start at a plugin's root, or that may climb out of a folder.
pub(super) fn words(text: &str) -> BTreeSet<String> {
    // These may stand within a path, as in `"${CLAUDE_PLUGIN_ROOT}"/a`.
    let text = text.replace("${/}", "/").replace("${pathSeparator}", "/");
    let mut words = words_with("/", &text);
    if text.contains('\\') {
        words.extend(words_with("\\", &text).iter().map(|word| word.replace('\\', "/")));
    }
    words
}

/// Those words in which `slash` is the first separator. After a `/`, a `\` is an escape.
fn words_with(slash: &str, text: &str) -> BTreeSet<String> {
    let is_in_path = |c: char| c.is_alphanumeric() || "._-/+".contains(c) || slash.contains(c);
    let text = text.replace(&format!("}}\"{slash}"), slash).replace(&format!("}}{slash}"), slash);
    let starts = ["CLAUDE_PLUGIN_ROOT", "extensionPath", "CLAUDE_SKILL_DIR", ".."];
    let words = text.split(|c| !is_in_path(c)).map(|word| word.trim_end_matches('.'));
    let paths = words
        .filter(|word| word.split_once(slash).is_some_and(|(start, _)| starts.contains(&start)));
    paths.map(str::to_owned).collect()
}

/// The paths below the plugin's `root` that the `words` of a text in `dir` name. They need not exist.
pub(super) fn paths<'w>(
    words: impl IntoIterator<Item = &'w String>,
    dir: &Utf8Path,
    root: &Utf8Path,
) -> BTreeSet<Utf8PathBuf> {
    let paths = words.into_iter().filter_map(|word| match word.split_once('/')? {
        ("CLAUDE_PLUGIN_ROOT" | "extensionPath", rest) => Some(join_plainly(root, rest)),
        ("CLAUDE_SKILL_DIR", rest) => Some(join_plainly(dir, rest)),
        (_, rest) => Some(join_plainly(dir.parent()?, rest)),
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
        let found = paths(&words(text), "/p/skills/s".into(), "/p".into());
        let expected = ["/p/a.sh", "/p/b", "/p/d.md", "/p/skills/c.md"];
        assert_eq!(found, expected.map(Utf8PathBuf::from).into());
    }

    #[test]
    fn a_path_may_have_backslashes_as_on_windows() {
        let text = r"Run ${CLAUDE_PLUGIN_ROOT}\bin\a.ps1 and ..\b.md, or printf '../c.md\n'.";
        let found = paths(&words(text), "/p/skills/s".into(), "/p".into());
        let expected = ["/p/bin/a.ps1", "/p/skills/b.md", "/p/skills/c.md"];
        assert_eq!(found, expected.map(Utf8PathBuf::from).into());
    }
}
