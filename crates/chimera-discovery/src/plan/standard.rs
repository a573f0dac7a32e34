//! The standard plan. Its order is the whole of precedence.

use camino::Utf8Path;
use chimera_config::{Key, Settings};
use chimera_frontmatter::Dialect;
use chimera_model::{Harness, Kind, Scope, Source};

use super::root::{Holds, Root};
use super::sources::Sources;
use crate::layout::{Layout, is_relative, join_plainly};

/// Roots that share the project's levels: at each level, nearest first, the relative ones are
/// searched in turn, and the others follow the last level.
type Row = Vec<Root>;

/// Every root, highest-ranked first, with the relative folders still as they are written.
pub(crate) fn table(layout: &Layout<'_>, settings: &Settings, sources: &Sources) -> Vec<Row> {
    let host = layout.host;
    let scan_foreign = (Key::ScanForeign, settings.scan_foreign());
    let scan_project = [scan_foreign.clone(), (Key::ScanProject, settings.scan_project())];
    let scan_plugins = [scan_foreign.clone(), (Key::ScanPlugins, settings.scan_plugins())];
    let claude_agents = [(Key::ClaudeAgents, settings.claude_agents())];

    let hosts_dirs = |name: &str| {
        let in_home = layout.environment.host_dir(host).map(|dir| dir.join(name));
        let in_home = in_home.and_then(|dir| camino::absolute_utf8(dir).ok());
        [format!("{}/{name}", host.folder()).into()].into_iter().chain(in_home)
    };
    let hosts_memory = |root: Root| root.with_scope(Scope::User).with_source(host.source());
    let foreign = |dir: &str, switches: &[_]| {
        vec![Root::skills(dir).with_source(Source::foreign(dir)).needing(switches)]
    };
    let plugins = |kind, switches: &[_]| {
        let installed = Root::installed_plugins(kind).needing(switches);
        let passed = sources.plugins.iter().filter(|_| !installed.is_off());
        let passed = passed.map(|dir| Root::new(Holds::Plugin(dir.clone(), Some(kind))));
        let mut row: Row = passed.map(|root| root.with_scope(Scope::Plugin)).collect();
        row.push(installed);
        row
    };

    let mut table = Vec::new();
    if !sources.skills.is_empty() {
        table.push(vec![hosts_memory(Root::skills_in_memory(sources.skills.clone()))]);
    }
    table.push(hosts_dirs("skills").chain(sources.skill_dirs.clone()).map(Root::skills).collect());
    if settings.bundled() || host.is_chimera() {
        table.push(vec![Root::bundled().needing(&[(Key::Bundled, settings.bundled())])]);
    }
    for harness in Harness::DEFAULT_FOR_SKILLS {
        table.extend(
            harness.project_dirs(Kind::Skill).iter().map(|dir| foreign(dir, &scan_project)),
        );
    }
    table.extend(settings.foreign_dirs().iter().map(|dir| foreign(dir, &scan_project[..1])));
    table.push(plugins(Kind::Skill, &scan_plugins));

    if !sources.agents.is_empty() {
        table.push(vec![hosts_memory(Root::agents_in_memory(sources.agents.clone()))]);
    }
    let native = hosts_dirs("agents").map(|dir| (dir, Dialect::native()));
    let native = native.chain(sources.agent_dirs.clone());
    let mut agents: Row = native.map(|(dir, dialect)| Root::agents(dir, dialect)).collect();
    // Claude Code's agents are read by default, so only other harnesses' count as foreign.
    agents.extend(agents_of(Dialect::claude(), Source::native, &claude_agents));
    for dialect in Dialect::harnesses() {
        let named = settings.harnesses().contains(&dialect.name().into());
        agents.extend(agents_of(dialect, Source::foreign, &[(Key::Harnesses, named)]));
    }
    table.push(agents);
    table.push(plugins(Kind::Agent, &claude_agents));
    table
}

fn agents_of(
    dialect: &'static Dialect,
    label: fn(&str) -> Source,
    switches: &[(Key, bool)],
) -> Row {
    let root = |dir: &&str| Root::agents(*dir, dialect).with_source(label(dir)).needing(switches);
    dialect.project_dirs().iter().chain(dialect.user_dirs()).map(root).collect()
}

/// The table, spelled out for the levels of one project.
pub(crate) fn roots(layout: &Layout<'_>, settings: &Settings, sources: &Sources) -> Vec<Root> {
    table(layout, settings, sources).into_iter().flat_map(|row| spell_out(row, layout)).collect()
}

fn spell_out(row: Row, layout: &Layout<'_>) -> Vec<Root> {
    fn folder(root: &Root) -> Option<&Utf8Path> {
        if let Holds::Folder(dir, _) = &root.holds { Some(dir) } else { None }
    }
    let is_per_level = |root: &Root| folder(root).is_some_and(is_relative);
    let (mut off, on): (Row, Row) = row.into_iter().partition(Root::is_off);
    let (per_level, others): (Row, Row) = on.into_iter().partition(is_per_level);

    let mut roots = Vec::new();
    for level in &layout.levels {
        for mut root in per_level.iter().cloned() {
            if let Holds::Folder(dir, _) = &mut root.holds {
                *dir = join_plainly(level, &*dir);
            }
            roots.push(root.with_scope(Scope::Project));
        }
    }
    roots.extend(others.into_iter().map(|root| Root {
        scope: root.scope().or_else(|| Some(layout.scope_of(folder(&root)?))),
        ..root
    }));
    // A folder that is off must not be touched, even to learn whose it is.
    for root in off.iter_mut().filter(|root| root.scope().is_none()) {
        root.scope = Some(if is_per_level(root) { Scope::Project } else { Scope::User });
    }
    // One line is enough for a harness that spells its folder in two ways.
    off.dedup_by_key(|root| (root.dialect(), root.scope));
    roots.extend(off);
    roots
}
