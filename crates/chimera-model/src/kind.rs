use crate::keyword::keywords;

keywords! {
    /// The two kinds of definition. Each has its own names.
    pub enum Kind {
        /// A `SKILL.md`.
        Skill = "skill",
        /// A subagent.
        Agent = "agent",
    }
}
