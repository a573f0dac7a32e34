//! The variables that a command may set although no rule spells them.

use super::syntax::{Word, WordKind};

/// These choose a mode or a form of output. None names code to load, a program or a server.
const HARMLESS: [&str; 11] = [
    "CI",
    "FORCE_COLOR",
    "LANG",
    "LC_ALL",
    "NODE_ENV",
    "NO_COLOR",
    "PYTHONDONTWRITEBYTECODE",
    "PYTHONUNBUFFERED",
    "RUST_BACKTRACE",
    "RUST_LOG",
    "TZ",
];

/// Whether `assignment` gives such a variable a plain value.
///
/// A path is not plain, since programs put `NODE_ENV`, `LANG` and `TZ` into the names of files.
pub(super) fn is_harmless(assignment: &Word<'_>) -> bool {
    let Some((name, value)) = assignment.text.split_once('=') else { return false };
    assignment.kind == WordKind::Plain
        && HARMLESS.contains(&name)
        && value.chars().all(|c| c.is_ascii_alphanumeric() || "_-.,:=".contains(c))
        && !value.starts_with(['.', '-'])
}
