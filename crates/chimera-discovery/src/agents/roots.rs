//! Where agents are looked for, highest-ranked first.

use chimera_config::Key;
use chimera_frontmatter::Dialect;
use chimera_model::{Kind, Origin, Scope, Source};

use crate::Discovery;
use crate::layout::Layout;
use crate::plugins;
use crate::root::{Holds, Root};
use crate::scan::Scan;

pub(crate) fn search(
    discovery: &Discovery,
    layout: &Layout,
    plugins: &plugins::Active<'_>,
    scan: &mut Scan<'_>,
) {
    let (host, environment) = (&discovery.host, &discovery.environment);
    let native = Holds::Agents(Dialect::native());
    let mut dialects = Vec::new();
    if scan.settings.claude_agents() {
        dialects.push(Dialect::claude());
    }

    for level in &layout.levels {
        let dir = level.join(host.folder()).join("agents");
        scan.search(&Root { dir, holds: native, origin: layout.project_origin(host.source()) });
        for &dialect in &dialects {
            for folder in dialect.project_dirs() {
                let origin = layout.project_origin(source(dialect, folder));
                scan.search(&Root {
                    dir: level.join(folder),
                    holds: Holds::Agents(dialect),
                    origin,
                });
            }
        }
    }
    if let Some(dir) = environment.host_dir(host) {
        scan.search(&Root {
            dir: dir.join("agents"),
            holds: native,
            origin: Origin::new(Scope::User, host.source()),
        });
    }
    for &dialect in &dialects {
        for folder in dialect.user_dirs() {
            if let Some(dir) = environment.expand(folder) {
                let origin = Origin::new(Scope::User, source(dialect, folder));
                scan.search(&Root { dir, holds: Holds::Agents(dialect), origin });
            }
        }
    }

    if scan.settings.claude_agents() {
        for plugin in plugins.get(scan) {
            plugin.agents.iter().for_each(|root| scan.search(root));
        }
    } else {
        off(Dialect::claude(), Key::ClaudeAgents, scan);
        scan.off(Kind::Agent, plugins::unsearched(), vec![Key::ClaudeAgents]);
    }
}

/// Claude Code's agents are read by default, so only other harnesses' count as foreign.
fn source(dialect: &Dialect, folder: &str) -> Source {
    if dialect == Dialect::claude() { Source::native(folder) } else { Source::foreign(folder) }
}

fn off(dialect: &Dialect, needs: Key, scan: &mut Scan<'_>) {
    for (scope, folders) in
        [(Scope::Project, dialect.project_dirs()), (Scope::User, dialect.user_dirs())]
    {
        for folder in folders.iter().take(1) {
            scan.off(Kind::Agent, Origin::new(scope, source(dialect, folder)), vec![needs.clone()]);
        }
    }
}
