//! The agents that a harness has before anything is exported to it.

use camino::Utf8Path;
use chimera_discovery::Catalog;
use chimera_discovery::steps::Scanner;
use chimera_model::{Harness, Kind, Name, Origin, Row};
use foldhash::HashMap;

use super::table::Table;
use super::{Comparer, Verdict};

/// The agents that one harness loads from files that no export wrote.
pub(crate) struct HarnessAgents {
    harness: Harness,
    table: Table,
    /// The row that has each name, and each [`file_id`].
    holders: HashMap<Name, usize>,
}

/// Reads the agents, plugins and switches of `harness` alone. No file of `scan` is parsed again.
pub(crate) fn agents_of(harness: Harness, scanner: &Scanner<'_>, scan: &Catalog) -> HarnessAgents {
    let harnesses = [harness];
    let comparer = Comparer::new(scanner, &harnesses);
    scanner.remember(scan.candidates(), scan.places());
    let folders = comparer.walk_machine(Kind::Agent, scan.settings());
    let table = comparer.compare(&folders, &[], |way| way.candidate.record().stamp().is_none());
    let mut holders = HashMap::default();
    for (at, row) in table.rows.iter().enumerate().filter(|(_, row)| !row.way().only_adjusts()) {
        let Ok(name) = row.loads_in(harness) else { continue };
        holders.entry(name.into()).or_insert(at);
        let file = row.origin().own_file().filter(|_| row.origin().plugin().is_none());
        if let Some(id) = file.and_then(|file| file_id(harness, file)) {
            holders.entry(id.into()).or_insert(at);
        }
    }
    HarnessAgents { harness, holders, table }
}

/// What tells the agent at `path` from others, if `harness` goes by the file and not by the name.
pub(crate) fn file_id(harness: Harness, path: &Utf8Path) -> Option<&str> {
    let name = path.file_name()?;
    name.strip_suffix(Row::of(harness).agent_suffix?).or(path.file_stem())
}

impl HarnessAgents {
    /// What it makes of the very file of `agent`, if any of its folders leads there.
    pub(crate) fn verdict_on(&self, agent: &Origin) -> Option<&Verdict> {
        Some(self.table.find(agent)?.verdict(self.harness))
    }

    /// Where it has the agent from that it calls `name`, or whose [`file_id`] that is.
    pub(crate) fn holder_of(&self, name: &str) -> Option<&Origin> {
        Some(self.table.rows[*self.holders.get(&Name::from(name))?].origin())
    }
}
