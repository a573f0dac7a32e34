//! The standard plan. Its order is the whole of precedence.

use camino::{Utf8Path, Utf8PathBuf};
use chimera_config::Settings;
use chimera_frontmatter::Dialect;
use chimera_fs::join_plainly;
use chimera_model::{Conventions, Harness, Host, Kind, OptIn, Row, Scope, Source};

use super::root::{Holds, Root};
use super::sources::Sources;
use super::{bundled, nested};
use crate::files::layout::{Layout, is_relative};

/// Roots that share the project's levels: at each level, nearest first, the relative ones are
/// searched in turn, and the others follow the last level.
type Tier = Vec<Root>;

/// Every root, highest-ranked first, with the relative folders still as they are written.
pub(crate) fn table(layout: &Layout<'_>, settings: &Settings, sources: &Sources) -> Vec<Tier> {
    let mut table = skill_tiers(layout, settings, sources);
    table.extend(agent_tiers(layout, settings, sources));
    table
}

fn skill_tiers(layout: &Layout<'_>, settings: &Settings, sources: &Sources) -> Vec<Tier> {
    let host = layout.host;
    let mut table = Vec::new();
    if !sources.skills.is_empty() {
        let in_memory = Root::skills_in_memory(sources.skills.clone());
        table.push(vec![in_memory.with_scope(Scope::User).with_source(host.source())]);
    }
    let own = hosts_dirs("skills", layout, settings).map(Root::skills).map(|mut root| {
        root.rules.conventions = Conventions::of(host).skills;
        root
    });
    table.push(own.chain(sources.skill_dirs.iter().map(Root::skills)).collect());
    if settings.bundled() || Conventions::of(host).bundled_by_default {
        let bundled = Root::new(Holds::InMemory(Kind::Skill, bundled::optional()));
        table.push(vec![bundled.needing(OptIn::Bundled, settings)]);
    }
    for harness in Harness::DEFAULT_FOR_SKILLS {
        let dirs = harness.project_dirs(Kind::Skill).iter();
        table.extend(dirs.map(|dir| vec![in_foreign_scan(Root::skills(dir), dir, settings)]));
    }
    for dir in settings.foreign_dirs() {
        let root = Root::skills(dir).with_source(Source::foreign(dir));
        let root = root.needing(OptIn::ForeignDir(dir.as_str().into()), settings);
        table.push(vec![root.needing(OptIn::ForeignScan, settings)]);
    }
    table.push(Harness::ALL.iter().flat_map(|&harness| skills_of(harness, settings)).collect());
    // Plugins come before commands, or a repository's `commands/kit/x.md` would take the name `kit:x`.
    table.push(passed_plugins(Kind::Skill, sources));
    let installed = Root::installed_plugins(Kind::Skill).needing(OptIn::ForeignScan, settings);
    table.push(vec![installed.needing(OptIn::PluginScan, settings)]);
    table.extend(other_harnesses_plugins(Kind::Skill, OptIn::SkillsOf, settings));
    table.push(Harness::ALL.iter().flat_map(|&harness| commands_of(harness, settings)).collect());
    table.extend(in_opencodes_settings(|file| commands_in(file, Harness::OpenCode, settings)));
    table
}

fn agent_tiers(layout: &Layout<'_>, settings: &Settings, sources: &Sources) -> Vec<Tier> {
    let with_claude = |root: Root| root.needing(OptIn::ClaudeAgents, settings);
    let mut table = Vec::new();
    if !sources.agents.is_empty() {
        let in_memory = Root::agents_in_memory(sources.agents.clone());
        table.push(vec![in_memory.with_scope(Scope::User).with_source(layout.host.source())]);
    }
    let dialect = hosts_dialect(layout.host);
    let native = hosts_dirs("agents", layout, settings).map(|dir| (dir, dialect));
    let native = native.chain(sources.agent_dirs.clone());
    let mut agents: Tier = native.map(|(dir, dialect)| Root::agents(dir, dialect)).collect();
    // Claude Code's agents are read by default, so only other harnesses' count as foreign.
    agents.extend(agents_of(Dialect::claude(), Source::native).map(with_claude));
    for dialect in Dialect::harnesses() {
        let Some(harness) = dialect.harness() else { continue };
        let roots = agents_of(dialect, Source::foreign);
        agents.extend(roots.map(|root| root.needing(OptIn::AgentsOf(harness), settings)));
    }
    table.push(agents);
    table.extend(in_opencodes_settings(|file| {
        let root = Root::agents(file, Dialect::of(Harness::OpenCode));
        root.with_source(Source::foreign(file))
            .needing(OptIn::AgentsOf(Harness::OpenCode), settings)
    }));
    // To pass a plugin is to ask for its skills, but `agents.claude` covers every plugin's agents.
    if settings.claude_agents() {
        table.push(passed_plugins(Kind::Agent, sources).into_iter().map(with_claude).collect());
    }
    table.push(vec![with_claude(Root::installed_plugins(Kind::Agent))]);
    table.extend(other_harnesses_plugins(Kind::Agent, OptIn::AgentsOf, settings));
    table
}

/// The dialect of the host's own agents. Where its folder is a harness's, so are the files there.
fn hosts_dialect(host: &Host) -> &'static Dialect {
    let own = format!("{}/agents", host.folder());
    let keeps_agents_there = |dialect: &&Dialect| {
        let mut dirs = dialect.project_dirs().iter().chain(dialect.user_dirs());
        dirs.any(|dir| dir.trim_start_matches("~/") == own)
    };
    let mut dialects = Harness::ALL.iter().map(|&harness| Dialect::of(harness));
    dialects.find(keeps_agents_there).unwrap_or(Dialect::native())
}

/// The host's own folders called `name`: in a project, in its data folder, and in the home.
fn hosts_dirs(
    name: &str,
    layout: &Layout<'_>,
    settings: &Settings,
) -> impl Iterator<Item = Utf8PathBuf> {
    let in_home = layout.environment.host_dir(layout.host).map(|dir| dir.join(name));
    // Windows would add a drive to `/home`, which a host's own file system need not have.
    let in_home = in_home.and_then(|dir| {
        if cfg!(windows) && dir.has_root() { Some(dir) } else { camino::absolute_utf8(dir).ok() }
    });
    let moved = settings.data_dir().map(|dir| dir.join(name));
    let moved = moved.filter(|dir| Some(dir) != in_home.as_ref());
    // A host may share a harness's folder. Where that harness's variable moves the folder, its
    // settings are read from the new place, and would not govern what is left in the old one.
    let shared = format!("~/{}/{name}", layout.host.folder());
    let usual = layout.environment.home().map(|home| home.join(layout.host.folder()).join(name));
    let follows_harness = in_home == usual && layout.environment.expand(&shared) != usual;
    let in_home = if follows_harness { Some(shared.into()) } else { in_home };
    [format!("{}/{name}", layout.host.folder()).into()].into_iter().chain(moved).chain(in_home)
}

/// A tier for the plugins of each harness but Claude Code, which the owner has to name.
fn other_harnesses_plugins(
    kind: Kind,
    naming: fn(Harness) -> OptIn,
    settings: &Settings,
) -> Vec<Tier> {
    let others = Harness::ALL.iter().filter(|&&harness| harness != Harness::Claude);
    let tier = |&harness: &Harness| {
        let root = Root::plugins_of(harness, kind).needing(OptIn::ForeignScan, settings);
        vec![root.needing(OptIn::PluginScan, settings).needing(naming(harness), settings)]
    };
    let has_kind = |harness| Row::of(harness).plugins.is_some_and(|own| own.kinds.contains(&kind));
    others.filter(|&&harness| has_kind(harness)).map(tier).collect()
}

fn passed_plugins(kind: Kind, sources: &Sources) -> Tier {
    let root = |dir| Root::new(Holds::Plugin(dir, Some(kind))).with_scope(Scope::Plugin);
    sources.plugins.iter().cloned().map(root).collect()
}

/// The folders of skills that `harness` adds to those of the tiers above.
fn skills_of(harness: Harness, settings: &Settings) -> Tier {
    let dirs = |harness: Harness| {
        harness.project_dirs(Kind::Skill).iter().chain(harness.user_dirs(Kind::Skill)).copied()
    };
    let is_own = |dir: &&str| {
        let mut defaults = Harness::DEFAULT_FOR_SKILLS.iter();
        let first_reader = defaults.find(|other| dirs(**other).any(|theirs| theirs == *dir));
        first_reader.is_none_or(|first| *first == harness && !is_relative(Utf8Path::new(dir)))
    };
    let is_allowed =
        |dir: &str| settings.foreign_dirs().iter().any(|allowed| Utf8Path::new(allowed) == dir);
    let own = dirs(harness).filter(is_own).filter(|dir| !is_allowed(dir));
    let roots = own.map(|dir| in_foreign_scan(Root::skills(dir), dir, settings));
    roots.map(|root| root.needing(OptIn::SkillsOf(harness), settings)).collect()
}

fn commands_of(harness: Harness, settings: &Settings) -> Tier {
    Row::of(harness).command_dirs().map(|dir| commands_in(dir, harness, settings)).collect()
}

fn commands_in(dir: &str, harness: Harness, settings: &Settings) -> Root {
    let root = in_foreign_scan(Root::commands(dir, harness), dir, settings);
    let root = root.needing(OptIn::CommandScan, settings);
    // Claude Code's commands come with the scan, and any other harness must be named.
    if harness == Harness::Claude { root } else { root.needing(OptIn::SkillsOf(harness), settings) }
}

/// A `root` for each of OpenCode's files of settings. As there, a later file ranks higher.
///
/// Those that are off are left out, since its folders already say what switches them on.
fn in_opencodes_settings(root: impl Fn(&str) -> Root) -> [Tier; 3] {
    let Row { settings: files, user_folder, .. } = Row::of(Harness::OpenCode);
    // It reads `~/.opencode` after the project's files.
    let (first, last): (Vec<_>, Vec<_>) =
        files.user.iter().copied().partition(|file| file.starts_with(user_folder));
    [&last[..], files.project, &first].map(|files| {
        files.iter().rev().map(|file| root(file)).filter(|root| !root.is_off()).collect()
    })
}

/// Labels `root`, which is a harness's own folder `dir`, and puts it under the foreign scan.
fn in_foreign_scan(root: Root, dir: &str, settings: &Settings) -> Root {
    let root = root.with_source(Source::foreign(dir)).needing(OptIn::ForeignScan, settings);
    if is_relative(dir.into()) { root.needing(OptIn::ProjectScan, settings) } else { root }
}

fn agents_of(dialect: &'static Dialect, label: fn(&str) -> Source) -> impl Iterator<Item = Root> {
    let dirs = dialect.project_dirs().iter().chain(dialect.user_dirs());
    dirs.map(move |dir| Root::agents(dir, dialect).with_source(label(dir)))
}

/// The table, spelled out for the levels and the nested folders of one project.
pub(crate) fn roots(layout: &Layout<'_>, settings: &Settings, sources: &Sources) -> Vec<Root> {
    let table = table(layout, settings, sources);
    let nested = nested::roots(&table, layout);
    table.into_iter().flat_map(|tier| spell_out(tier, layout)).chain(nested).collect()
}

fn spell_out(tier: Tier, layout: &Layout<'_>) -> Vec<Root> {
    fn folder(root: &Root) -> Option<&Utf8Path> {
        if let Holds::Folder(dir, _) = &root.holds { Some(dir) } else { None }
    }
    fn parent(root: &Root) -> Option<&str> {
        Some(folder(root)?.parent()?.as_str())
    }
    let is_per_level = |root: &Root| folder(root).is_some_and(is_relative);
    let (mut off, on): (Tier, Tier) = tier.into_iter().partition(Root::is_off);
    let (per_level, others): (Tier, Tier) = on.into_iter().partition(is_per_level);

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
    off.dedup_by(|a, b| parent(a) == parent(b));
    roots.extend(off);
    roots
}
