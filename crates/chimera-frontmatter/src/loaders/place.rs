//! The rules about where a skill or an agent lies.

use camino::Utf8Path;
use chimera_fs::FileKind;
use chimera_model::{AgentPlace, Diagnostic, Harness, Row, SkillRule, text};

use super::file::refusal;

/// Whether `harness` itself finds the file at `path` below one of its skills folders.
///
/// `path` is relative to that folder, and spelled as on disk. `kind` is that of the file itself,
/// with no link followed. `is_skill` says whether a folder above it holds a `SKILL.md`, and is given
/// a path that is relative in the same way.
///
/// # Errors
///
/// The first reason that it passes the file by, and what to change.
///
/// ```
/// use chimera_frontmatter::{FileKind, Harness, found_by};
///
/// let path = "docs/pdf/SKILL.md".into();
/// assert!(found_by(Harness::Codex, path, FileKind::File, |_| false).is_ok());
/// assert!(found_by(Harness::Gemini, path, FileKind::File, |_| false).is_err());
/// ```
pub fn found_by(
    harness: Harness,
    path: &Utf8Path,
    kind: FileKind,
    is_skill: impl Fn(&Utf8Path) -> bool,
) -> Result<(), Diagnostic> {
    if path.file_name() != Some("SKILL.md") {
        return Err(refusal("its file is not called exactly `SKILL.md`", "rename the file"));
    }
    let folder = path.parent().unwrap_or(path);
    let depth = folder.iter().count();
    // Where a skill was put aside on purpose, moving it would switch it on.
    let remedy = "if it is meant to load, give it a folder directly in the skills folder";
    let is_odd = |c: char| matches!(c, '<' | '>') || c.is_control() || text::is_zero_width(c);
    for rule in harness.skill_rules() {
        let problem = match *rule {
            SkillRule::Downloads(own) if depth > 1 && folder.starts_with(own) => break,
            SkillRule::Downloads(own) if folder.as_str().eq_ignore_ascii_case(own) => {
                return Err(refusal(format!("the name `{own}` is reserved"), "rename its folder"));
            }
            SkillRule::PlainFolderName if folder.as_str().contains(is_odd) => {
                let problem = "its folder's name has an angle bracket or a hidden character";
                return Err(refusal(problem, "rename its folder"));
            }
            SkillRule::NotLinked if kind == FileKind::Link => {
                return Err(refusal("its `SKILL.md` is a link", "link its folder instead"));
            }
            SkillRule::OwnFolder if depth == 0 => "it has no folder of its own".to_owned(),
            SkillRule::MaxDepth(most) if depth > most => {
                format!("it lies {depth} folders deep, and the limit is {most}")
            }
            SkillRule::NotHidden if folder.iter().any(|name| name.starts_with('.')) => {
                "it lies in a hidden folder".to_owned()
            }
            SkillRule::NotIn(skipped) if folder.iter().any(|name| name == skipped) => {
                format!("it lies in `{skipped}`")
            }
            SkillRule::NotNested if folder.ancestors().skip(1).any(&is_skill) => {
                "it lies inside another skill's folder".to_owned()
            }
            _ => continue,
        };
        return Err(refusal(problem, remedy));
    }
    Ok(())
}

/// Whether `harness` itself finds the file at `path` below one of its agents folders.
///
/// `path` and `kind` are as for [`found_by`].
///
/// # Errors
///
/// The first reason that it passes the file by, and what to change.
///
/// ```
/// use chimera_frontmatter::{FileKind, Harness, agent_found_by};
///
/// let path = "team/reviewer.md".into();
/// assert!(agent_found_by(Harness::OpenCode, path, FileKind::File).is_ok());
/// assert!(agent_found_by(Harness::Gemini, path, FileKind::File).is_err());
/// ```
pub fn agent_found_by(harness: Harness, path: &Utf8Path, kind: FileKind) -> Result<(), Diagnostic> {
    let name = path.file_name().unwrap_or_default();
    for rule in Row::of(harness).agent_places {
        let (problem, change) = match *rule {
            AgentPlace::EndsWith(ending) if !name.ends_with(ending) => {
                (format!("its name does not end in `{ending}`"), "save it in that format")
            }
            AgentPlace::NotPrefixed(start) if name.starts_with(start) => {
                (format!("its name starts with `{start}`"), "rename it")
            }
            AgentPlace::Flat if path.iter().count() > 1 => {
                ("it lies in a subfolder".to_owned(), "move it up into the agents folder")
            }
            AgentPlace::NotHidden if path.iter().any(|name| name.starts_with('.')) => {
                ("it or its folder is hidden".to_owned(), "take the dot off that name")
            }
            AgentPlace::NotIn(skipped) if path.iter().any(|name| name == skipped) => {
                (format!("it lies in `{skipped}`"), "move it out")
            }
            AgentPlace::NotLinked if kind == FileKind::Link => {
                ("it is a link".to_owned(), "copy the file instead")
            }
            _ => continue,
        };
        return Err(refusal(problem, format!("if it is meant to load, {change}")));
    }
    Ok(())
}
