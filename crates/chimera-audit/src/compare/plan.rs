//! Where one harness looks by itself, highest-ranked first.

use chimera_discovery::Root;
use chimera_discovery::steps::{FileFormat, Layout};
use chimera_frontmatter::Dialect;
use chimera_model::{Harness, Kind, Paths, Precedence, Row, Source};

/// How much a comparison reads.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Extent {
    /// The project's folders and the home's, with plugins and each harness's settings.
    Machine,
    /// The project's folders alone.
    Project,
    /// The home's folders alone.
    Home,
}

/// Picks a project's paths, or the home's.
type Side = fn(Paths) -> &'static [&'static str];

/// The roots in which `harness` looks for `kind`.
pub(super) fn roots(
    harness: Harness,
    kind: Kind,
    layout: &Layout<'_>,
    extent: Extent,
) -> Vec<Root> {
    let row = Row::of(harness);
    let levels = if extent == Extent::Home { 0 } else { layout.levels.len() };
    let levels = if row.reads_parent_folders { levels } else { levels.min(1) };
    let has_home = extent != Extent::Project;
    let rank = |places: &dyn Fn(Side) -> Vec<(&'static str, FileFormat)>, precedence| {
        let mut ups = Vec::from_iter((0..levels).map(|up| "../".repeat(up)));
        if precedence == Precedence::Outermost {
            ups.reverse();
        }
        let mut roots = Vec::new();
        // A root that is relative is a repository's, and is not borrowed from a main checkout.
        for (path, format) in places(|paths| paths.project) {
            roots.extend(ups.iter().map(|up| root(&format!("{up}{path}"), format)));
        }
        let in_home = places(|paths| paths.user).into_iter().filter(|_| has_home);
        let at = if precedence == Precedence::Home { 0 } else { roots.len() };
        roots.splice(at..at, in_home.map(|(path, format)| root(path, format)));
        roots
    };

    let precedence = if kind == Kind::Skill { row.skill_precedence } else { row.agent_precedence };
    let mut roots = rank(&|side| folders(harness, kind, side), precedence);
    if (harness, kind) == (Harness::OpenCode, Kind::Agent) {
        // Any file outranks an entry of its settings, and of those files a later one ranks higher.
        let format = FileFormat::Agents(Dialect::of(harness));
        let files =
            |side: Side| side(row.settings).iter().rev().map(|&file| (file, format)).collect();
        roots.extend(rank(&files, Precedence::Nearest));
    }
    if extent == Extent::Machine && row.plugins.is_some_and(|own| own.kinds.contains(&kind)) {
        roots.push(Root::plugins_of(harness, kind).with_nested_skills());
    }
    roots
}

/// The folders on one `side` in which `harness` looks for `kind`, each with the format of its files.
pub(super) fn folders(harness: Harness, kind: Kind, side: Side) -> Vec<(&'static str, FileFormat)> {
    let row = Row::of(harness);
    if kind == Kind::Skill {
        return side(row.skills).iter().map(|&dir| (dir, FileFormat::Skills)).collect();
    }
    let with_format = |&dir: &&'static str| {
        let owner = Harness::ALL.iter().find(|&&owner| side(Row::of(owner).agents).contains(&dir));
        (dir, FileFormat::Agents(Dialect::of(owner.copied().unwrap_or(harness))))
    };
    side(row.agents).iter().chain(side(row.borrowed_agents)).map(with_format).collect()
}

fn root(path: &str, format: FileFormat) -> Root {
    let root = match format.dialect() {
        Some(dialect) => Root::agents(path, dialect),
        None => Root::skills(path),
    };
    root.with_source(Source::foreign(path)).with_nested_skills()
}
