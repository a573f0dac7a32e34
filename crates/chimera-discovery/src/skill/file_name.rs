pub(crate) const SKILL_FILE: &str = "SKILL.md";

pub(crate) fn is_skill_file(name: &str) -> bool {
    name.eq_ignore_ascii_case(SKILL_FILE)
}
