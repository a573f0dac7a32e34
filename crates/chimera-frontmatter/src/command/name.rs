//! What each harness calls a command.

use camino::Utf8Path;
use chimera_model::{Handle, Harness};

/// The name of the command at `path`, below one of `harness`'s folders of commands.
///
/// It has no plugin's prefix yet, and a Copilot file's header may replace it.
/// `None` means that `harness` does not take such a file for a command.
///
/// ```
/// use chimera_frontmatter::{Harness, command_name};
///
/// let name = |harness, path: &str| command_name(harness, path.into());
/// assert_eq!(name(Harness::Claude, "git/_sync all.md").unwrap(), "git:_sync-all");
/// assert_eq!(name(Harness::Gemini, "git/sync all.toml").unwrap(), "git:sync_all");
/// assert_eq!(name(Harness::OpenCode, "git/sync.md").unwrap(), "git/sync");
/// assert_eq!(name(Harness::Copilot, "git/sync.prompt.md").unwrap(), "sync");
/// assert_eq!(name(Harness::Copilot, "README.md"), None);
/// ```
pub fn command_name(harness: Harness, path: &Utf8Path) -> Option<String> {
    // With no separator, a command's folders add nothing to its name.
    let (suffix, separator) = match harness {
        Harness::Claude => (".md", Some(":")),
        Harness::Gemini => (".toml", Some(":")),
        Harness::OpenCode => (".md", Some("/")),
        Harness::Copilot => (".prompt.md", None),
        Harness::Cursor => (".md", None),
        _ => return None,
    };
    let file = path.file_name()?;
    let (stem, ending) = file.split_at_checked(file.len().checked_sub(suffix.len())?)?;
    let folders = path.parent().into_iter().flatten().filter(|_| separator.is_some());
    let parts = folders.chain([stem]).map(|part| match harness {
        Harness::Gemini => typable(&part.replace(is_replaced_by_gemini, "_")),
        _ => typable(part),
    });
    let name = || parts.collect::<Vec<_>>().join(separator.unwrap_or_default());
    ending.eq_ignore_ascii_case(suffix).then(name)
}

/// Gemini CLI replaces letters outside ASCII too, but that would give many commands one name.
fn is_replaced_by_gemini(c: char) -> bool {
    c.is_ascii() && !c.is_ascii_alphanumeric() && !"-.".contains(c)
}

/// `name` as handles between colons. A leading `_` stays, so that `_a` does not take the name `a`.
pub(super) fn typable(name: &str) -> String {
    let parts = name.split(':').map(|part| {
        let rest = part.trim_start_matches('_');
        format!("{}{}", &part[..part.len() - rest.len()], Handle::lossy(rest))
    });
    parts.collect::<Vec<_>>().join(":")
}
