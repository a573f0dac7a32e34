//! Skills that an agent preloads, but that nothing in the check provides.

use std::cell::LazyCell;
use std::collections::HashSet;

use camino::{Utf8Path, Utf8PathBuf};
use chimera_config::Settings;
use chimera_fs::Decoded;
use chimera_model::limits::{FILE_BYTES, PRELOADS};
use chimera_model::{Agent, Code, Diagnostic, Invocation, Kind, Name};

use super::pointing;
use crate::catalog::Catalog;
use crate::catalog::lookup::LookupErrorKind;
use crate::discovery::Discovery;
use crate::files::layout::join_plainly;
use crate::files::links;
use crate::plan::plugins::json::Reader;
use crate::plan::plugins::manifest::MANIFEST;

/// `catalogs` hold all that was found under `paths`.
///
/// An agent is judged only if the folder above its own was checked, since its skills lie there.
pub(super) fn lint(
    catalogs: &[Catalog],
    paths: &[Utf8PathBuf],
    discovery: &Discovery,
    settings: &Settings,
) -> Vec<Diagnostic> {
    let (fs, project) = (&*discovery.fs, discovery.layout().project);
    let tops = paths.iter().map(|path| join_plainly(&project, path));
    let tops: Vec<_> = tops.flat_map(|top| fs.resolve(&top).into_iter().chain([top])).collect();
    let candidates = || catalogs.iter().flat_map(Catalog::candidates);
    let provided = LazyCell::new(|| {
        let skills = candidates().filter(|it| it.kind() == Kind::Skill && it.holds_name());
        skills.flat_map(|it| it.other_names().chain([it.name().clone()])).collect()
    });
    let plugins = LazyCell::new(|| {
        candidates().filter_map(|it| Some(it.origin().plugin()?.name().as_str())).collect()
    });
    let installed = LazyCell::new(|| discovery.scan_only(Kind::Skill, settings));
    let is_elsewhere = |name: &Name| {
        HashSet::<Name>::contains(&provided, name)
            || match name.as_str().split_once(':') {
                Some((plugin, _)) => !HashSet::<&str>::contains(&plugins, plugin),
                None => !is_unknown(&installed, name.as_str()),
            }
    };

    let mut warnings = Vec::new();
    for catalog in catalogs {
        for candidate in catalog.candidates() {
            let agent = candidate.found.as_agent().filter(|agent| !agent.skills().is_empty());
            let Some(agent) = agent else { continue };
            let above = || catalog.places()[candidate.place].dir()?.parent();
            let home = agent.origin().plugin().map(|plugin| plugin.dir()).or_else(above);
            let Some(home) = home.filter(|home| tops.iter().any(|top| home.starts_with(top)))
            else {
                continue;
            };
            let borrows = LazyCell::new(|| relies_on_plugins(agent, home, discovery));
            let faults = agent.skills().iter().take(PRELOADS).filter_map(|name| {
                let own = catalog.skill(agent.origin().qualify(name.as_str()).as_str());
                match own.or_else(|_| catalog.skill(name.as_str())) {
                    Ok(skill) if skill.invocation() == Invocation::ManualOnly => {
                        Some((name, manual_only(name)))
                    }
                    Err(_) if !is_elsewhere(name) && !*borrows => {
                        Some((name, missing(name, catalog)))
                    }
                    _ => None,
                }
            });
            let file = LazyCell::new(|| {
                let read = |path| links::read(fs, path, agent.origin(), FILE_BYTES).ok();
                Decoded::new(&agent.origin().path().and_then(read).unwrap_or_default())
                    .as_str()
                    .to_owned()
            });
            warnings.extend(faults.map(|(name, warning)| {
                let warning = warning.with_path(agent.origin().path());
                pointing::at_value(warning, &file, "skills", name.as_str())
            }));
        }
    }
    warnings
}

fn is_unknown(catalog: &Catalog, name: &str) -> bool {
    catalog.skill(name).is_err_and(|error| error.kind() == LookupErrorKind::NotFound)
}

/// Whether the agent's plugin or project brings in plugins, which may have any skill.
fn relies_on_plugins(agent: &Agent, home: &Utf8Path, discovery: &Discovery) -> bool {
    let (file, key) = match agent.origin().plugin() {
        Some(_) => (MANIFEST, "dependencies"),
        None => ("settings.json", "enabledPlugins"),
    };
    let file = Reader::new(&*discovery.fs).object(&home.join(file), agent.origin(), "");
    file.is_some_and(|file| file.contains_key(key))
}

fn manual_only(name: &Name) -> Diagnostic {
    Diagnostic::new(
        Code::PreloadMissing,
        format!("`{name}` is manual-only, so it is not preloaded"),
    )
    .with_remedy("remove it from `skills`")
}

fn missing(name: &Name, catalog: &Catalog) -> Diagnostic {
    let problem = format!("no skill here is called `{name}`, so it is not preloaded");
    let warning = Diagnostic::new(Code::PreloadMissing, problem);
    let own = catalog.skills().iter().filter(|it| it.invocation() != Invocation::ManualOnly);
    let own: Vec<Name> = own.map(|skill| skill.name().bare()).collect();
    match chimera_model::text::near(name.bare().as_str(), own.iter().map(Name::as_str)).first() {
        Some(near) => warning.with_remedy(format!("did you mean `{near}`?")),
        None => warning,
    }
}
