//! The file that makes a folder a skill.

use camino::Utf8Path;

/// Its name, as the specification spells it.
pub const SKILL_FILE: &str = "SKILL.md";

/// The file of settings that Codex reads beside a skill, from the skill's folder.
pub const SIDECAR_FILE: &str = "agents/openai.yaml";

/// Whether `name` is [`SKILL_FILE`], in any case.
pub fn is_skill_file(name: &str) -> bool {
    name.eq_ignore_ascii_case(SKILL_FILE)
}

/// The folder of `file`, if that is a `SKILL.md`.
pub fn skill_folder(file: &Utf8Path) -> Option<&Utf8Path> {
    file.parent().filter(|_| file.file_name().is_some_and(is_skill_file))
}
