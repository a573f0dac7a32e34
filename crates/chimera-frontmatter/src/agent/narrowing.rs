//! Which entries of a header are restrictions: those that, alone, narrow an agent.

use chimera_model::{Agent, Diagnostic, Origin, ToolAccess, ToolPattern, ToolRule};

use super::{backstop, restrictions};
use crate::dialect::{AgentFile, Dialect};
use crate::header::Entry;
use crate::parsed::Report;

/// Those of `entries` that restrict an agent of `dialect`, each with the tools that it lists.
/// Their spans index `text`.
///
/// Each goes through the steps that load an agent, so there is no second list of such keys.
pub(crate) fn restrictions_of<'a>(
    entries: &'a [Entry],
    text: &'a str,
    dialect: &'a Dialect,
    origin: &'a Origin,
) -> impl Iterator<Item = (&'a Entry, Vec<ToolRule>)> {
    let read = move |entries: Vec<Entry>| -> Result<Agent, Diagnostic> {
        let mut report = Report::new(text, None);
        let mut file =
            AgentFile::new(&mut report, dialect.schema, dialect.naming, "".into(), origin);
        file.header.entries = entries;
        let agent = (dialect.narrow)(Agent::new("agent", "", "", origin.clone()), &mut file)?;
        let agent = restrictions::apply(agent, &mut file, dialect)?;
        Ok(backstop::apply(agent, &file, dialect))
    };
    let plain = read(Vec::new());
    entries.iter().filter_map(move |entry| match (read(vec![entry.clone()]), &plain) {
        (Ok(agent), Ok(plain)) => {
            is_narrower(&agent, plain).then(|| (entry, lists(&agent).concat()))
        }
        // What keeps an agent from loading restricts it most of all.
        _ => Some((entry, Vec::new())),
    })
}

fn lists(agent: &Agent) -> &[Vec<ToolRule>] {
    if let ToolAccess::Listed(lists) = agent.tools() { lists } else { &[] }
}

fn is_narrower(agent: &Agent, plain: &Agent) -> bool {
    let allows_all =
        |rule: &ToolRule| rule.patterns() == [ToolPattern::All] && rule.scope().is_none();
    lists(agent).iter().any(|list| !list.iter().any(allows_all))
        || agent.denied().iter().any(|rule| !plain.denied().contains(rule))
        || agent.plan_mode()
        || agent.invocation() != plain.invocation()
}
