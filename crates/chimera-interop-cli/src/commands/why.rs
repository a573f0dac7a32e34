//! `why NAME`: each file that bears a name, and what became of it.

use std::io;

use chimera_interop::discovery::{Candidate, Outcome, PlaceState};
use chimera_interop::model::{Invocation, Name};
use chimera_interop::{Catalog, Code, Key, Kind, Scope, Utf8Path};
use serde::Serialize;

use super::{config, places};
use crate::screen::{BAD, BOLD, CAUTION, DIM, GOOD, PLAIN, Screen, severity_style};
use crate::{App, Failure, json};

#[derive(Serialize)]
struct CandidateJson<'a> {
    kind: &'static str,
    name: &'a str,
    scope: &'static str,
    source: &'a str,
    path: Option<&'a Utf8Path>,
    outcome: &'static str,
    reason: String,
}

pub(super) fn explain(app: &mut App<'_>, name: &str) -> Result<(), Failure> {
    let catalog = app.interop.scan();
    let wanted = Name::from(name);
    let bearers: Vec<&Candidate> =
        catalog.candidates().iter().filter(|candidate| candidate.bears(&wanted)).collect();
    let near = Kind::ALL.iter().flat_map(|&kind| catalog.near_names(kind, name));
    let near: Vec<&str> = near.filter(|_| bearers.is_empty()).collect();
    // A file that was never read may bear the name too.
    let limits = catalog
        .diagnostics()
        .iter()
        .filter(|found| matches!(found.code(), Code::FileLimit | Code::EntryLimit));
    if app.json {
        let candidates = bearers.iter().map(|candidate| CandidateJson {
            kind: candidate.kind().as_str(),
            name: candidate.name().as_str(),
            scope: candidate.origin().scope().as_str(),
            source: candidate.origin().source().as_str(),
            path: candidate.origin().path(),
            outcome: candidate.outcome().as_str(),
            reason: reason(&app.screen, candidate, &catalog),
        });
        let sources = if bearers.is_empty() { places::json(&catalog) } else { Vec::new() };
        let body = serde_json::json!({ "candidates": candidates.collect::<Vec<_>>(), "near": near, "sources": sources });
        let own = bearers.iter().flat_map(|candidate| candidate.diagnostics()).chain(limits);
        let shown = if bearers.is_empty() {
            catalog.diagnostics().iter().collect()
        } else {
            own.collect::<Vec<_>>()
        };
        app.screen.json(&json::document(body, shown))?;
    } else if bearers.is_empty() {
        miss(&mut app.screen, name, &near, &catalog)?;
    } else {
        for (number, candidate) in bearers.iter().enumerate() {
            if number > 0 {
                app.screen.line(&[])?;
            }
            entry(&mut app.screen, candidate, &catalog)?;
        }
        app.screen.diagnostics(limits);
    }
    if bearers.is_empty() { Err(Failure::Reported) } else { Ok(()) }
}

/// The rule or setting that decided.
fn reason(screen: &Screen<'_>, candidate: &Candidate, catalog: &Catalog) -> String {
    let (kind, origin) = (candidate.kind(), candidate.origin());
    let setting =
        |key: Key| format!("`{key}` (set by {})", config::set_by(screen, catalog.settings(), &key));
    match candidate.outcome() {
        Outcome::Loaded => {
            let manual = kind == Kind::Skill
                && catalog
                    .skill(candidate.name().as_str())
                    .is_ok_and(|skill| skill.invocation() == Invocation::ManualOnly);
            let switch = match kind {
                _ if !origin.source().is_foreign() => None,
                Kind::Skill => Some(Key::ScanForeign),
                _ => Some(if origin.scope() == Scope::Plugin {
                    Key::ClaudeAgents
                } else {
                    Key::Harnesses
                }),
            };
            let searched = switch
                .map(|key| format!("; its folder is searched because of {}", setting(key)))
                .unwrap_or_default();
            let manual =
                if manual { "; it is manual-only, so the model is not told of it" } else { "" };
            format!("nothing ranks above it{searched}{manual}")
        }
        Outcome::Shadowed(winner) => {
            let rule = order(catalog, kind);
            format!(
                "{winner} has the name and ranks higher (the order is {rule}; within a folder, by path)"
            )
        }
        Outcome::SameFile(first) => format!("it is the same file as {first}"),
        Outcome::Disabled => format!(
            "it is in {}",
            setting(if kind == Kind::Skill { Key::DisabledSkills } else { Key::DisabledAgents })
        ),
        Outcome::Rejected(why) | Outcome::Skipped(why) => why.message(),
        other => other.as_str().to_owned(),
    }
}

/// The order of the plan, in words. Plugins are left out, since they shadow nobody.
fn order(catalog: &Catalog, kind: Kind) -> String {
    let mut tiers = Vec::new();
    for place in catalog.places().iter().filter(|place| place.kind() == kind) {
        let tier = match (kind, place.scope()) {
            (_, Scope::Plugin) => continue,
            (_, Scope::Bundled) => "bundled",
            (Kind::Skill, _) if place.source().is_foreign() => "foreign folders in order",
            (Kind::Skill, Scope::Project) => "the project",
            (Kind::Skill, _) => "the user",
            (_, Scope::Project) => "each project level, nearest first",
            _ => "the home",
        };
        if !tiers.contains(&tier) {
            tiers.push(tier);
        }
    }
    let last = tiers.pop().unwrap_or_default();
    if tiers.is_empty() { last.to_owned() } else { format!("{}, then {last}", tiers.join(", ")) }
}

fn entry(screen: &mut Screen<'_>, candidate: &Candidate, catalog: &Catalog) -> io::Result<()> {
    let (outcome, origin) = (candidate.outcome(), candidate.origin());
    let style = match outcome {
        Outcome::Loaded => GOOD,
        Outcome::Rejected(_) => BAD,
        _ => CAUTION,
    };
    let what = format!(
        "{} {} ({}, {})",
        candidate.kind(),
        candidate.name(),
        origin.scope(),
        origin.source()
    );
    screen.wrapped((style, &format!("{}: ", outcome.as_str())), BOLD, &what)?;
    if let Some(path) = origin.path() {
        screen.field("file", PLAIN, path.as_str())?;
    }
    screen.field("because", PLAIN, &reason(screen, candidate, catalog))?;
    for diagnostic in candidate.diagnostics() {
        let line =
            diagnostic.location().map(|at| format!("line {}: ", at.line())).unwrap_or_default();
        match outcome {
            Outcome::Rejected(why) | Outcome::Skipped(why) if why == diagnostic => {
                diagnostic.location().map_or(Ok(()), |at| {
                    screen.field("at", PLAIN, &format!("{line}{}", at.excerpt()))
                })?;
            }
            _ => screen.field(
                diagnostic.severity().as_str(),
                severity_style(diagnostic.severity()),
                &(line + &diagnostic.message()),
            )?,
        }
    }
    Ok(())
}

fn miss(screen: &mut Screen<'_>, name: &str, near: &[&str], catalog: &Catalog) -> io::Result<()> {
    screen.wrapped(
        (BAD, "not found: "),
        PLAIN,
        &format!("nothing in the folders that were tried bears the name `{name}`"),
    )?;
    if !near.is_empty() {
        screen.field("near", BOLD, &near.join(", "))?;
    }
    for (kind, heading) in [(Kind::Skill, "Skills"), (Kind::Agent, "Agents")] {
        screen.line(&[])?;
        screen.line(&[(BOLD, heading)])?;
        let looked = catalog.places().iter().filter(|place| {
            place.kind() == kind
                && !matches!(place.state(), PlaceState::Off(_) | PlaceState::Inactive(_))
        });
        let mut titles: Vec<String> = looked.map(places::title).collect();
        titles.dedup();
        screen.field("tried", PLAIN, &titles.join(", "))?;
        places::print_off(screen, catalog, kind)?;
        if kind == Kind::Skill {
            screen.field("other", PLAIN, "any other folder, for one run")?;
            screen.line(&[(
                DIM,
                "            $ chimera-interop skills --foreign --foreign-dir DIR",
            )])?;
        }
    }
    screen.line(&[])?;
    screen.wrapped((PLAIN, ""), PLAIN, "Each `$` command searches the folders above it. Nothing above the repository root is searched.")?;
    screen.summary(catalog.diagnostics());
    Ok(())
}
