use std::collections::BTreeMap;

use chimera_model::{Approval, Models, Name, Reach, Tool, ToolRule};

use crate::Offer;

/// What a session allows at one moment: the host's offer, under the owner's settings.
#[derive(Clone, Debug)]
pub struct Policy {
    pub(crate) offer: Offer,
    pub(crate) reach: Reach,
    pub(crate) approval: Approval,
    pub(crate) allowlist: Option<Vec<ToolRule>>,
    pub(crate) denylist: Vec<ToolRule>,
    pub(crate) models: Models,
    pub(crate) plugin_tools: BTreeMap<Name, Vec<ToolRule>>,
}

impl Policy {
    /// A policy with full reach, which asks for approval once the session is tainted.
    pub fn new(offer: impl Into<Offer>) -> Policy {
        Policy {
            offer: offer.into(),
            reach: Reach::WorkspaceShell,
            approval: Approval::Suspicious,
            allowlist: None,
            denylist: Vec::new(),
            models: Models::default(),
            plugin_tools: BTreeMap::new(),
        }
    }

    /// Replaces the tools on offer. The host's filters and promises stay.
    #[must_use]
    pub fn with_tools(mut self, tools: impl IntoIterator<Item = Tool>) -> Policy {
        self.offer.tools = tools.into_iter().collect();
        self
    }

    /// Sets how far tools may reach.
    #[must_use]
    pub fn with_reach(self, reach: Reach) -> Policy {
        Policy { reach, ..self }
    }

    /// Sets when the owner is asked.
    #[must_use]
    pub fn with_approval(self, approval: Approval) -> Policy {
        Policy { approval, ..self }
    }

    /// Sets the only tools that anyone may use, or lifts that bound. A scoped rule allows nothing.
    #[must_use]
    pub fn with_allowlist(self, allowlist: Option<Vec<ToolRule>>) -> Policy {
        Policy { allowlist, ..self }
    }

    /// Sets the tools that no one may use. A scoped rule removes its whole tool, and those like it.
    #[must_use]
    pub fn with_denylist(self, denylist: Vec<ToolRule>) -> Policy {
        Policy { denylist, ..self }
    }

    /// Sets the owner's model map.
    #[must_use]
    pub fn with_models(self, models: Models) -> Policy {
        Policy { models, ..self }
    }

    /// Sets, by plugin, the owner's tool list for its agents that declare none.
    #[must_use]
    pub fn with_plugin_tools(self, plugin_tools: BTreeMap<Name, Vec<ToolRule>>) -> Policy {
        Policy { plugin_tools, ..self }
    }
}
