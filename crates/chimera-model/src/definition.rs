use crate::{Agent, Fingerprint, Invocation, Kind, Name, Origin, Skill};

/// A skill or an agent, for the rules that hold for both.
#[derive(Clone, Copy, Debug)]
pub enum Definition<'a> {
    /// A skill or a command.
    Skill(&'a Skill),
    /// A subagent.
    Agent(&'a Agent),
}

impl<'a> Definition<'a> {
    /// Which of the two it is.
    pub fn kind(self) -> Kind {
        match self {
            Definition::Skill(_) => Kind::Skill,
            Definition::Agent(_) => Kind::Agent,
        }
    }

    /// Its name.
    pub fn name(self) -> &'a Name {
        match self {
            Definition::Skill(skill) => skill.name(),
            Definition::Agent(agent) => agent.name(),
        }
    }

    /// Its description, whole and as parsed. Not yet safe for a prompt or a terminal.
    pub fn description(self) -> &'a str {
        match self {
            Definition::Skill(skill) => skill.description(),
            Definition::Agent(agent) => agent.description(),
        }
    }

    /// Where it came from.
    pub fn origin(self) -> &'a Origin {
        match self {
            Definition::Skill(skill) => skill.origin(),
            Definition::Agent(agent) => agent.origin(),
        }
    }

    /// The files that it is held to, if it was found while review was required.
    pub fn fingerprint(self) -> Option<&'a Fingerprint> {
        match self {
            Definition::Skill(skill) => skill.fingerprint(),
            Definition::Agent(agent) => agent.fingerprint(),
        }
    }

    /// Whether it is for the owner alone.
    pub fn is_manual_only(self) -> bool {
        let invocation = match self {
            Definition::Skill(skill) => skill.invocation(),
            Definition::Agent(agent) => agent.invocation(),
        };
        invocation == Invocation::ManualOnly
    }
}

impl<'a> From<&'a Skill> for Definition<'a> {
    fn from(skill: &'a Skill) -> Definition<'a> {
        Definition::Skill(skill)
    }
}

impl<'a> From<&'a Agent> for Definition<'a> {
    fn from(agent: &'a Agent) -> Definition<'a> {
        Definition::Agent(agent)
    }
}
