//! A skill that narrows whoever uses it, for hosts that ask for that.

use std::sync::Arc;

use chimera_model::{Skill, ToolList};

use crate::denial::Denials;
use crate::grant::{Access, Grant, Removal, Terms};
use crate::lists::Lists;
use crate::matching::Capability;
use crate::policy::Policy;

/// How far an active skill narrows. Neither way can add a tool or spare a call its approval.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum SkillNarrowing {
    /// Its `disallowed-tools` are removed. If they cannot be read, only read-only tools are left.
    Disallowed,
    /// That, and all but its `allowed-tools` if it has the key. If they cannot be read, none is left.
    AllButAllowed,
}

impl Policy {
    /// What is left of `grant` while `skill` is active.
    pub fn narrow_by(&self, grant: &Grant, skill: &Skill, how: SkillNarrowing) -> Grant {
        let denied = Denials::new(skill.disallowed_tool_list().rules(), &self.offer.tools);
        let is_in_doubt = *skill.disallowed_tool_list() == ToolList::Unreadable;
        let allowed = [skill.allowed_tools().to_vec()];
        let binds =
            how == SkillNarrowing::AllButAllowed && *skill.allowed_tool_list() != ToolList::Absent;
        let lists = Lists::Declared(if binds { &allowed } else { &[] });
        let narrow = |limits, capability: &Capability| -> Access {
            if denied.remove(capability) || (is_in_doubt && !capability.tool.kind().is_read_only())
            {
                return Err(Removal::Skill);
            }
            lists
                .narrow(limits, self, skill.origin(), skill.dir(), capability)
                .map_err(|why| if why == Removal::NotListed { Removal::Skill } else { why })
        };
        let mut terms = Terms::clone(&grant.0);
        for permit in terms.holdings.iter_mut().flat_map(|holding| &mut holding.permits) {
            let narrow = |limits| narrow(limits, &permit.capability);
            permit.access = permit.access.clone().and_then(narrow);
            permit.in_memory = permit.in_memory.take().and_then(|limits| narrow(limits).ok());
        }
        Grant(Arc::new(terms))
    }
}
