//! Skills that an agent preloads, but that nothing in the check provides.

use std::cell::LazyCell;
use std::collections::HashSet;

use camino::{Utf8Path, Utf8PathBuf};
use chimera_config::Settings;
use chimera_discovery::Catalog;
use chimera_discovery::steps::{Part, Scanner, document};
use chimera_fs::FileSystem;
use chimera_model::limits::PRELOADS;
use chimera_model::{Agent, Code, Diagnostic, Invocation, Kind, Manifest, Name, text};

/// To look for a near name compares it with every skill, so one catalog gets no more such hints.
const MOST_HINTS: usize = 100;

/// `catalogs` hold all that was found under `tops`, but only a part of each `partial` plugin.
///
/// An agent is judged only if the folder above its own was checked, since its skills lie there.
pub(super) fn lint(
    catalogs: &[Catalog],
    partial: &HashSet<String>,
    tops: &[Utf8PathBuf],
    scanner: &Scanner<'_>,
    settings: &Settings,
) -> Vec<Diagnostic> {
    let candidates = || catalogs.iter().flat_map(Catalog::candidates);
    let provided: LazyCell<HashSet<Name>, _> = LazyCell::new(|| {
        let skills = candidates().filter(|skill| skill.kind() == Kind::Skill && skill.holds_name());
        skills
            .flat_map(|skill| {
                skill.record().other_names().into_iter().chain([skill.name().clone()])
            })
            .collect()
    });
    let plugins: LazyCell<HashSet<&str>, _> = LazyCell::new(|| {
        candidates().filter_map(|found| Some(found.origin().plugin()?.name().as_str())).collect()
    });
    let installed = LazyCell::new(|| scanner.scan(Part::of(Kind::Skill), settings));
    let is_missing = |name: &Name| {
        !provided.contains(name)
            && match name.as_str().split_once(':') {
                Some((plugin, _)) => plugins.contains(plugin) && !partial.contains(plugin),
                None => installed.holders(Kind::Skill, name).is_empty(),
            }
    };

    let (fs, mut warnings) = (scanner.layout().fs, Vec::new());
    for catalog in catalogs {
        let mut hints = 0..MOST_HINTS;
        for candidate in catalog.candidates() {
            let agent = candidate.record().as_agent().filter(|agent| !agent.skills().is_empty());
            let Some(agent) = agent else { continue };
            let origin = agent.origin();
            let above = || catalog.place_of(candidate).dir()?.parent();
            let home = origin.plugin().map(|plugin| plugin.dir()).or_else(above);
            let Some(home) = home.filter(|home| tops.iter().any(|top| home.starts_with(top)))
            else {
                continue;
            };
            let borrows = LazyCell::new(|| relies_on_plugins(agent, home, fs));
            for name in agent.skills().iter().take(PRELOADS) {
                let find = |name: &Name| match catalog.holders(Kind::Skill, name)[..] {
                    [only] => only.skill(),
                    _ => None,
                };
                let warning = match find(&origin.qualify(name.as_str())).or_else(|| find(name)) {
                    Some(skill) if skill.invocation() == Invocation::ManualOnly => {
                        manual_only(name)
                    }
                    None if is_missing(name) && !*borrows => {
                        missing(name, hints.next().and_then(|_| nearest(name, catalog)))
                    }
                    _ => continue,
                };
                let mut warning = warning.with_path(origin.path());
                if let Some(location) = agent.header().locate("skills", name.as_str()) {
                    warning = warning.with_location(location);
                }
                warnings.push(warning);
            }
        }
    }
    warnings
}

/// Whether the agent's plugin or project brings in plugins, which may have any skill.
fn relies_on_plugins(agent: &Agent, home: &Utf8Path, fs: &dyn FileSystem) -> bool {
    let (file, key) = match agent.origin().plugin() {
        Some(_) => (Manifest::CLAUDE.path, "dependencies"),
        None => ("settings.json", "enabledPlugins"),
    };
    let file = document::read(fs, &home.join(file), agent.origin(), &mut Vec::new());
    file.is_ok_and(|file| file.get(key).is_some())
}

fn manual_only(name: &Name) -> Diagnostic {
    let problem = format!("`{name}` is manual-only, so it is not preloaded");
    Diagnostic::new(Code::PreloadMissing, problem).with_remedy("remove it from `skills`")
}

fn missing(name: &Name, near: Option<String>) -> Diagnostic {
    let problem = format!("no skill here is called `{name}`, so it is not preloaded");
    let warning = Diagnostic::new(Code::PreloadMissing, problem);
    match near {
        Some(near) => warning.with_remedy(format!("did you mean `{near}`?")),
        None => warning,
    }
}

/// The skill that `name` may be a slip for, among those that can be preloaded.
fn nearest(name: &Name, catalog: &Catalog) -> Option<String> {
    let own = catalog.skills().iter().filter(|skill| skill.invocation() != Invocation::ManualOnly);
    let own: Vec<Name> = own.map(|skill| skill.name().bare()).collect();
    text::near(name.bare().as_str(), own.iter().map(Name::as_str))
        .first()
        .map(|near| near.to_string())
}
