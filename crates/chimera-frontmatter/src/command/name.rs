//! What each harness calls a command.

use camino::Utf8Path;
use chimera_model::{Handle, Harness, Row};

use crate::harness::CommandFormat;

/// The name of the command at `path`, below one of `harness`'s folders of commands.
///
/// It has no plugin's prefix yet, and in some harnesses the file's header may replace it.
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
    let commands = Row::of(harness).commands?;
    let file = path.file_name()?;
    let (stem, ending) = file.split_at_checked(file.len().checked_sub(commands.suffix.len())?)?;
    if !ending.eq_ignore_ascii_case(commands.suffix) {
        return None;
    }
    let part = |part: &str| typable(&part.replace(CommandFormat::of(harness).is_replaced, "_"));
    let Some(separator) = commands.separator else { return Some(part(stem)) };
    let parts: Vec<String> = path.parent()?.iter().chain([stem]).map(part).collect();
    Some(parts.join(separator))
}

/// `name` as handles between colons. A leading `_` stays, so that `_a` does not take the name `a`.
pub(crate) fn typable(name: &str) -> String {
    let parts = name.split(':').map(|part| {
        let rest = part.trim_start_matches('_');
        format!("{}{}", &part[..part.len() - rest.len()], Handle::lossy(rest))
    });
    parts.collect::<Vec<_>>().join(":")
}
