//! Which model an agent runs on. The owner pays, so the owner's map decides.

use chimera_model::{Agent, Alias, Code, Diagnostic, Effort, Role};

use crate::Policy;

/// The model for an agent. With neither a role nor an id, it is the conversation's.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct ModelChoice {
    role: Option<Role>,
    id: Option<String>,
}

impl ModelChoice {
    /// The role that the agent selects.
    pub fn role(&self) -> Option<Role> {
        self.role
    }

    /// The model to use. `None` means the conversation's.
    pub fn id(&self) -> Option<&str> {
        self.id.as_deref()
    }
}

pub(crate) fn choose(policy: &Policy, agent: &Agent, notes: &mut Vec<Diagnostic>) -> ModelChoice {
    let Some(written) = agent.model() else { return ModelChoice::default() };
    let models = &policy.models;
    let owners = agent.origin().scope().is_trusted();
    // `opus[1m]` is an alias with options.
    let word = written.split('[').next().unwrap_or_default().trim().to_ascii_lowercase();
    if word == "inherit" {
        return ModelChoice::default();
    }
    let mut role = word.parse().map(|alias| models.role(alias)).or_else(|_| word.parse()).ok();
    if role.is_none() {
        let playing =
            Role::ALL.iter().rev().copied().find(|&role| models.id(role) == Some(written));
        if owners && (playing.is_some() || policy.offer.models.iter().any(|id| id == written)) {
            return ModelChoice { role: playing, id: Some(written.to_owned()) };
        }
        let family = Alias::ALL
            .iter()
            .find(|alias| word.contains("claude") && word.contains(alias.as_str()));
        role = family.map(|&alias| models.role(alias));
        let why = if owners {
            "it is not among the owner's models"
        } else {
            "only the owner's agents may name a model"
        };
        let instead = family.map_or("it uses the conversation's model".to_owned(), |alias| {
            format!("it counts as {alias}")
        });
        notes.push(Diagnostic::new(
            Code::ModelIgnored,
            format!("ignored: model {written} ({why}); {instead}"),
        ));
    }
    if role == Some(Role::Top) && !owners {
        notes.push(Diagnostic::new(
            Code::TopTierModel,
            "selects the top tier, the owner's most expensive model",
        ));
    }
    ModelChoice { role, id: role.and_then(|role| models.id(role)).map(str::to_owned) }
}

pub(crate) fn effort(agent: &Agent, notes: &mut Vec<Diagnostic>) -> Option<Effort> {
    let effort = agent.effort()?;
    if agent.origin().scope().is_trusted() {
        return Some(effort);
    }
    notes.push(Diagnostic::new(
        Code::FieldIgnored,
        format!("ignored: effort {effort} (only the owner's agents may set it)"),
    ));
    None
}
