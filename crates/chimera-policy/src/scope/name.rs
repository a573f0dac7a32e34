//! The scopes of Agent and Skill.

use chimera_model::{Kind, Name};

use super::Flaw;

/// A name, in which `*` stands for any text.
#[derive(Clone, Debug)]
pub(super) struct NamePattern(Name);

impl NamePattern {
    pub(super) fn list(kind: Kind, scope: &str) -> Result<Vec<NamePattern>, Flaw> {
        let mut patterns = Vec::new();
        for entry in scope.split(',').map(str::trim).filter(|entry| !entry.is_empty()) {
            // `Skill(tidy *)` is that skill with any arguments.
            let name = entry.strip_suffix(" *").unwrap_or(entry);
            if kind == Kind::Skill && name.contains(char::is_whitespace) {
                return Err(Flaw::SkillArguments);
            }
            patterns.push(NamePattern(name.into()));
        }
        if patterns.is_empty() { Err(Flaw::Empty) } else { Ok(patterns) }
    }

    /// A wildcard for its names under any prefix, however the prefix is joined to them.
    pub(super) fn wildcard(&self) -> String {
        // `kit:*` has no bare name but `*`.
        let name = Some(self.0.bare())
            .filter(|bare| bare.as_str() != "*")
            .unwrap_or_else(|| self.0.clone());
        format!("*{}", name.as_str().replace(":*", "*").replace(':', "*"))
    }

    pub(super) fn allows(&self, name: &str) -> bool {
        Name::from(name).fits(&self.0)
    }
}
