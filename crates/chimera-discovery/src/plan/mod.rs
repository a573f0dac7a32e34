//! The first step of a scan: which roots there are, in what order, and where each one lies.

mod bundled;
pub(crate) mod locate;
pub(crate) mod nested;
pub(crate) mod plugins;
pub(crate) mod root;
pub(crate) mod sources;
pub(crate) mod standard;

use std::fmt;
use std::panic::{AssertUnwindSafe, RefUnwindSafe};
use std::sync::Arc;

use self::root::Root;

/// Where a scan looks, as an ordered list of [`Root`]s. That order is the whole of precedence.
///
/// A list of roots converts to a plan that has exactly those.
///
/// ```
/// use chimera_discovery::{Plan, Root, Scope};
///
/// let own = Plan::from([Root::skills("skills"), Root::skills("~/.goose/skills")]);
///
/// let owner_first = Plan::standard()
///     .edited(|roots| roots.sort_by_key(|root| root.scope() != Some(Scope::User)));
/// ```
#[derive(Clone, Default)]
#[must_use]
pub struct Plan {
    /// Absent for the standard roots.
    own: Option<Vec<Root>>,
    edits: Vec<Arc<Edit>>,
}

/// It is marked safe to unwind so that the types that hold a plan are too.
type Edit = dyn Fn(&mut Vec<Root>) + Send + Sync + RefUnwindSafe;

impl Plan {
    /// The roots that the settings, the project's levels and any [`Sources`](crate::Sources) give.
    pub fn standard() -> Plan {
        Plan::default()
    }

    /// Lets `edit` change the roots before each scan, so that they still follow the settings.
    pub fn edited(mut self, edit: impl Fn(&mut Vec<Root>) + Send + Sync + 'static) -> Plan {
        let edit = AssertUnwindSafe(edit);
        self.edits.push(Arc::new(move |roots| (*edit)(roots)));
        self
    }

    pub(crate) fn roots(&self, standard: impl FnOnce() -> Vec<Root>) -> Vec<Root> {
        let mut roots = self.own.clone().unwrap_or_else(standard);
        for edit in &self.edits {
            edit(&mut roots);
        }
        roots
    }
}

impl<R: IntoIterator<Item = Root>> From<R> for Plan {
    fn from(roots: R) -> Plan {
        Plan { own: Some(roots.into_iter().collect()), edits: Vec::new() }
    }
}

impl fmt::Debug for Plan {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Plan").field("own", &self.own).finish_non_exhaustive()
    }
}
