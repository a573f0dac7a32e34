//! Which entries of a header are restrictions: those that, alone, narrow an agent.

use chimera_model::{Agent, Diagnostic, Origin, ToolAccess};

use super::{backstop, restrictions};
use crate::dialect::{AgentFile, Dialect};
use crate::header::Entry;
use crate::parsed::Report;

/// Those of `entries` that restrict an agent of `dialect`. Their spans index `text`.
///
/// Each goes through the steps that load an agent, so there is no second list of such keys.
pub(crate) fn restrictions_of<'a>(
    entries: &'a [Entry],
    text: &'a str,
    dialect: &'a Dialect,
    origin: &'a Origin,
) -> impl Iterator<Item = &'a Entry> {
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
    entries.iter().filter(move |&entry| match (read(vec![entry.clone()]), &plain) {
        (Ok(agent), Ok(plain)) => is_narrower(&agent, plain),
        // What keeps an agent from loading restricts it most of all.
        _ => true,
    })
}

fn is_narrower(agent: &Agent, plain: &Agent) -> bool {
    let lists = if let ToolAccess::Listed(lists) = agent.tools() { &lists[..] } else { &[] };
    lists.iter().any(|list| list.iter().all(|rule| rule.name() != "*"))
        || agent.denied().iter().any(|rule| !plain.denied().contains(rule))
        || agent.plan_mode()
        || agent.invocation() != plain.invocation()
}
