//! The agents that a harness has before anything is exported to it.

use chimera_discovery::Catalog;
use chimera_discovery::steps::Scanner;
use chimera_model::{Harness, Kind, Name, Origin};
use foldhash::HashMap;

use super::folders::Folders;
use super::table::Table;
use super::{Comparer, Extent};

/// The agents that one harness loads from files that no export wrote.
pub(crate) struct HarnessAgents {
    harness: Harness,
    table: Table,
    /// The row that has each name.
    holders: HashMap<Name, usize>,
}

/// Reads the agents, plugins and switches of `harness` alone. No file of `scan` is parsed again.
pub(crate) fn agents_of(harness: Harness, scanner: &Scanner<'_>, scan: &Catalog) -> HarnessAgents {
    let harnesses = [harness];
    let comparer = Comparer::new(scanner, &harnesses);
    scanner.remember(scan.candidates(), scan.places());
    let (layout, settings) = (scanner.layout(), scan.settings());
    let folders =
        Folders::walk(scanner, &harnesses, Kind::Agent, layout, settings, Extent::Machine);
    let table = comparer.compare(&folders, &[], |way| way.candidate.record().stamp().is_none());
    let names = table.rows.iter().enumerate().filter(|(_, row)| !row.way().only_adjusts());
    let holders = names.filter_map(|(at, row)| Some((row.loads_in(harness).ok()?.into(), at)));
    HarnessAgents { harness, holders: holders.collect(), table }
}

impl HarnessAgents {
    /// Whether it loads the very file of `agent`, and applies every restriction in that file.
    pub(crate) fn has_whole(&self, agent: &Origin) -> bool {
        let verdict = self.table.find(agent).map(|row| row.verdict(self.harness));
        verdict.is_some_and(|verdict| verdict.as_ref().is_ok_and(|own| own.ignores.is_empty()))
    }

    /// Where it has the agent from that it calls `name`.
    pub(crate) fn holder_of(&self, name: &str) -> Option<&Origin> {
        Some(self.table.rows[*self.holders.get(&Name::from(name))?].origin())
    }
}
