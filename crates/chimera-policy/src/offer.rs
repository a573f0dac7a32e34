use std::fmt;
use std::sync::Arc;

use chimera_model::Tool;

type Filter = Arc<dyn Fn(&Tool) -> bool + Send + Sync>;

/// The host's side of a session: its tools, and what it promises about them.
#[derive(Clone, Default)]
pub struct Offer {
    pub(crate) tools: Vec<Tool>,
    pub(crate) governance: Vec<Filter>,
    pub(crate) authorizes: bool,
    pub(crate) models: Vec<String>,
}

impl Offer {
    /// Offers `tools`.
    pub fn new(tools: impl IntoIterator<Item = Tool>) -> Offer {
        Offer { tools: tools.into_iter().collect(), ..Offer::default() }
    }

    /// Promises that the host calls `authorize` before every tool call.
    ///
    /// Without this promise nothing would enforce a scope, so `Bash(git *)` grants nothing.
    #[must_use]
    pub fn authorizing_each_call(mut self) -> Offer {
        self.authorizes = true;
        self
    }

    /// Adds a filter of the host's own. A tool for which `keep` is false is out of the session.
    ///
    /// The filter runs when a grant is made, not on each call.
    #[must_use]
    pub fn with_governance(
        mut self,
        keep: impl Fn(&Tool) -> bool + Send + Sync + 'static,
    ) -> Offer {
        self.governance.push(Arc::new(keep));
        self
    }

    /// Lists the model ids that the owner's own agents may name in full.
    #[must_use]
    pub fn with_model_ids(mut self, ids: impl IntoIterator<Item: Into<String>>) -> Offer {
        self.models = ids.into_iter().map(Into::into).collect();
        self
    }
}

impl From<Vec<Tool>> for Offer {
    fn from(tools: Vec<Tool>) -> Offer {
        Offer::new(tools)
    }
}

impl<const N: usize> From<[Tool; N]> for Offer {
    fn from(tools: [Tool; N]) -> Offer {
        Offer::new(tools)
    }
}

impl fmt::Debug for Offer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Offer")
            .field("tools", &self.tools)
            .field("authorizes", &self.authorizes)
            .finish_non_exhaustive()
    }
}
