//! Restrictions that a harness's settings put on its agents, read as those in a header are.

use chimera_model::{Agent, Code, Diagnostic, Node, ToolAccess};

use super::restrictions;
use crate::dialect::{AgentFile, Dialect};
use crate::header::Entry;
use crate::parsed::Report;

impl Dialect {
    /// Narrows `agent` by `settings`, which are keys and values as a header in this dialect has them.
    ///
    /// A denial of some of a tool's calls becomes [an exception](Agent::with_exceptions).
    /// It also gives notes on what is narrower than was written. An error is a denial that cannot
    /// be read. Neither names a file, since only the caller knows where the settings are from.
    pub fn narrow(
        &self,
        agent: &Agent,
        settings: &[(String, Node)],
    ) -> Result<(Agent, Vec<Diagnostic>), Diagnostic> {
        let mut report = Report::new("", None);
        let mut file =
            AgentFile::new(&mut report, self.schema, self.naming, "".into(), agent.origin());
        for (key, value) in settings {
            file.header.entries.push(Entry::from_elsewhere(self.schema, key, value));
        }
        let blank = Agent::new("", "", "", agent.origin().clone());
        let limits = (self.read_settings)(blank, &mut file)
            .and_then(|limits| restrictions::apply(limits, &mut file, self))
            .map_err(|cause| unplaced(&cause))?;

        let mut notes = report.into_diagnostics();
        notes.extend_from_slice(limits.notes());
        // The settings are the harness's own to honour, so a wider one asks nothing of the host.
        notes.retain(|note| note.code() != Code::PermissionModeIgnored);
        let denials = limits.denied().iter().chain(limits.exceptions()).cloned();
        let (whole, scoped): (Vec<_>, Vec<_>) = denials.partition(|rule| rule.scope().is_none());
        let mut narrowed = agent.clone().with_denied(whole).with_exceptions(scoped);
        if let ToolAccess::Listed(lists) = limits.tools() {
            for list in lists {
                narrowed = narrowed.with_tools(list.clone());
            }
        }
        if limits.plan_mode() {
            narrowed = narrowed.with_plan_mode();
        }
        Ok((narrowed, notes.iter().map(unplaced).collect()))
    }
}

/// `diagnostic` without its line, and without a remedy that speaks of a header.
fn unplaced(diagnostic: &Diagnostic) -> Diagnostic {
    Diagnostic::new(diagnostic.code(), diagnostic.problem())
}
