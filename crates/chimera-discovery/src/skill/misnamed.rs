//! Files that were meant as a `SKILL.md`, but that no harness reads.

use camino::Utf8Path;
use chimera_fs::{Decoded, FileSystem, links};
use chimera_model::limits::SKILL_FILE_BYTES;
use chimera_model::{Code, Diagnostic, Origin, is_skill_file, text};

/// An ending such as `.bak` or `.tmpl` is there on purpose, so it is not among these.
const ENDINGS: [&str; 7] = ["md", "", "txt", "md.txt", "md.md", "markdown", "mdx"];

fn is_near_miss(name: &str) -> bool {
    if !name.starts_with(['S', 's']) {
        return false;
    }
    let (stem, ending) = name.split_once('.').unwrap_or((name, ""));
    ENDINGS.iter().any(|known| known.eq_ignore_ascii_case(ending.trim()))
        && !is_skill_file(name)
        && !text::near("skill", [stem.trim()]).is_empty()
}

/// Outside a folder of skills, only capitals tell such a file from a site's page `skills.md`.
pub fn stands_out(name: &str) -> bool {
    name.starts_with("SK") && is_near_miss(name)
}

/// Warns of a file such as `SKILLS.md`. One with no header is taken for an index of skills.
pub fn warn(
    fs: &dyn FileSystem,
    dir: &Utf8Path,
    name: &str,
    origin: &Origin,
) -> Option<Diagnostic> {
    let path = is_near_miss(name).then(|| dir.join(name))?;
    let bytes = links::read(fs, &path, origin, SKILL_FILE_BYTES).ok()?;
    Decoded::new(&bytes).as_str().trim_start().starts_with("---").then(|| {
        let problem = format!("`{name}` is not read, so this folder is no skill");
        Diagnostic::new(Code::FileMisnamed, problem).with_path(&*path)
    })
}
