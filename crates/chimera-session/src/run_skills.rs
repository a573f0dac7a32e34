//! The skills that a running agent may use.

use camino::Utf8Path;
use chimera_discovery::Catalog;
use chimera_model::{Definition, Skill, Vocabulary};
use chimera_policy::{Call, Grant, Offer, Policy, Removal};
use chimera_prompt::{Activation, Arguments};

use crate::{Cause, Error, Run};

const TOOL: &str = "Skill";

impl Run {
    /// Activates `skill` for this agent, as [`Session::activate`](crate::Session::activate) does,
    /// if its `Skill` tool allows.
    pub fn activate(
        &self,
        skill: &Skill,
        arguments: impl Into<Arguments>,
    ) -> Result<Activation, Error> {
        self.require_skill(skill)?;
        self.session().activate(skill, arguments)
    }

    /// Fails if the model may not have `skill`, or this agent's `Skill` tool does not allow it.
    ///
    /// Unlike [`authorize`](Self::authorize), which gets only a name, it knows where `skill` is from.
    pub fn require_skill(&self, skill: &Skill) -> Result<(), Error> {
        self.require_under(&self.skill_grants(), skill)?;
        self.session().require_for_model(skill)
    }

    /// Reads a skill's file for this agent, as
    /// [`Session::read_resource_for_model`](crate::Session::read_resource_for_model) does.
    ///
    /// The agent must preload `skill`, or its `Skill` tool must allow it. The same goes for any
    /// other skill that `path` leads into.
    pub fn read_resource_for_model(
        &self,
        catalog: &Catalog,
        skill: &Skill,
        path: impl AsRef<Utf8Path>,
        limit: usize,
    ) -> Result<Vec<u8>, Error> {
        let grants = self.skill_grants();
        let require = |skill: &Skill| {
            let is_preloaded = self.agent().preloads().iter().any(|own| own.name() == skill.name());
            if is_preloaded { Ok(()) } else { self.require_under(&grants, skill) }
        };
        require(skill)?;
        let in_scope = |other: Definition<'_>| match other {
            Definition::Skill(other) => require(other).is_ok(),
            Definition::Agent(_) => true,
        };
        self.session().read_unless_withheld(catalog, &in_scope, skill, path.as_ref(), limit)
    }

    /// The grants that must all allow a skill.
    fn skill_grants(&self) -> Vec<Grant> {
        let grant = self.grant();
        if grant.why_not(TOOL) != Some(Removal::NotOffered) {
            return vec![grant];
        }
        // A host need not offer the tool to activate skills, but a scope on it must still hold.
        let offer = Offer::new(Vocabulary::Claude.tools([TOOL]));
        let policy = Policy::new(offer.authorizing_each_call());
        let grants = self.lineage().map(|run| policy.grant(run.agent()));
        grants.filter(|grant| matches!(grant.why_not(TOOL), None | Some(Removal::Scope))).collect()
    }

    fn require_under(&self, grants: &[Grant], skill: &Skill) -> Result<(), Error> {
        let call = Call::new(TOOL).with_skill(skill.name().as_str());
        grants.iter().try_for_each(|grant| self.session().require(grant, &call))?;
        // A grant knows only the name, which a repository can copy.
        let mut plugins = self.lineage().filter_map(|run| run.agent().origin().plugin());
        let Some(plugin) = plugins.find(|plugin| skill.imitates(plugin.name().as_name())) else {
            return Ok(());
        };
        let (name, plugin) = (skill.name(), plugin.name());
        let why =
            format!("`{name}` is the repository's, not the plugin `{plugin}`'s; do without it");
        Err(Error::new(Cause::Denied, why))
    }
}
