//! Where agents are looked for, highest-ranked first.

use chimera_config::Key;
use chimera_frontmatter::Dialect;
use chimera_model::{Kind, Origin, Scope, Source};

use crate::candidate::Item;
use crate::discovery::Search;
use crate::folders::Folder;
use crate::plugins;
use crate::root::{Holds, Place, PlaceState};
use crate::scan::Scan;

pub(crate) fn search(search: &Search<'_>, scan: &mut Scan<'_>) {
    let (host, sources) = (&search.discovery.host, &search.discovery.sources);
    scan.hosts_own(Kind::Agent, host, sources.agents.iter().cloned().map(Item::Agent));

    let claude = (Dialect::claude(), Key::ClaudeAgents, scan.settings.claude_agents());
    let named = scan.settings.harnesses();
    let others = Dialect::harnesses()
        .iter()
        .map(|&dialect| (dialect, Key::Harnesses, named.contains(&dialect.name().into())));
    let dialects: Vec<_> = [claude].into_iter().chain(others).collect();
    let added =
        sources.agent_dirs.iter().map(|(dir, dialect)| (dir.as_str(), Holds::Agents(dialect)));
    let mut folders = search.native_folders("agents", Holds::Agents(Dialect::native()), added);
    for &(dialect, ..) in dialects.iter().filter(|(.., on)| *on) {
        let folder = |entry: &&str| Folder {
            entry: (*entry).to_owned(),
            holds: Holds::Agents(dialect),
            source: source(dialect, entry),
        };
        folders.extend(dialect.project_dirs().iter().chain(dialect.user_dirs()).map(folder));
    }
    search.folders(&folders, scan);

    for (dialect, needs, _) in dialects.iter().filter(|(.., on)| !on) {
        for (scope, entries) in
            [(Scope::Project, dialect.project_dirs()), (Scope::User, dialect.user_dirs())]
        {
            if let Some(entry) = entries.first() {
                let place = Place::new(
                    Kind::Agent,
                    Origin::new(scope, source(dialect, entry)),
                    PlaceState::Off(vec![needs.clone()]),
                );
                scan.place(Place { dialect: Some(dialect), ..place }, Vec::new());
            }
        }
    }
    if scan.settings.claude_agents() {
        search.plugins(Kind::Agent, scan);
    } else {
        scan.off(Kind::Agent, plugins::unsearched(), vec![Key::ClaudeAgents]);
    }
}

/// Claude Code's agents are read by default, so only other harnesses' count as foreign.
fn source(dialect: &Dialect, entry: &str) -> Source {
    if dialect == Dialect::claude() { Source::native(entry) } else { Source::foreign(entry) }
}
