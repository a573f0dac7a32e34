use camino::Utf8PathBuf;
use chimera_config::{Key, Layer, Settings};
use chimera_discovery::{Candidate, Catalog, Outcome, PlaceState};
use chimera_fs::with_slashes;
use chimera_model::{
    Agent, Code, Diagnostic, Form, Harness, Invocation, Kind, Name, Origin, Plugin, Scope, Skill,
    Source,
};
use serde::{Serialize, Serializer};

use super::sources::{Overview, SourceEntry};

/// Each file that bears a name, and what became of it: `why`.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Why {
    /// The files, highest-ranked first. A miss has none.
    pub candidates: Vec<CandidateEntry>,
    /// On a miss, the names that may have been meant.
    pub near: Vec<Name>,
    /// On a miss, every source, on or off.
    pub sources: Vec<SourceEntry>,
    /// What each harness makes of the files that bear the name, if it is from `Interop::why`.
    #[cfg(feature = "audit")]
    pub harnesses: Option<chimera_audit::view::HarnessTable>,
    /// The candidates' problems, and then each limit that left files unread. On a miss, every
    /// problem of the scan.
    pub diagnostics: Vec<Diagnostic>,
}

impl Why {
    /// Explains `name`, which is a skill's or agent's own, or its folder's or file's.
    pub fn new(name: &str, catalog: &Catalog) -> Why {
        let wanted = Name::from(name);
        let bearers = catalog.candidates().iter().filter(|candidate| candidate.bears(&wanted));
        let candidates: Vec<_> =
            bearers.map(|candidate| CandidateEntry::new(candidate, catalog)).collect();
        let (near, sources, diagnostics) = if candidates.is_empty() {
            let near = Kind::ALL.iter().flat_map(|&kind| catalog.near_names(kind, name));
            let Overview { sources, diagnostics, .. } = Overview::new(catalog);
            (near.map(Name::from).collect(), sources, diagnostics)
        } else {
            // A file that was never read may bear the name too.
            let is_limit = |diagnostic: &&Diagnostic| {
                matches!(diagnostic.code(), Code::FileLimit | Code::EntryLimit | Code::ScanLimit)
            };
            let limits = catalog.diagnostics().iter().filter(is_limit);
            let own = candidates.iter().flat_map(|candidate| &candidate.diagnostics);
            (Vec::new(), Vec::new(), own.chain(limits).cloned().collect())
        };
        Why {
            candidates,
            near,
            sources,
            #[cfg(feature = "audit")]
            harnesses: None,
            diagnostics,
        }
    }
}

/// A file that bears the name.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct CandidateEntry {
    /// Whether it is a skill or an agent.
    pub kind: Kind,
    /// The name that it has, or would have had.
    pub name: Name,
    /// What became of it.
    #[serde(serialize_with = "outcome_word")]
    pub outcome: Outcome,
    /// Its file, unless it is in memory.
    pub path: Option<Utf8PathBuf>,
    /// The rule or setting that decided, in words.
    pub reason: String,
    /// Whose it is.
    pub scope: Scope,
    /// Where it was found.
    pub source: Source,
    /// The problems of this file. They are serialised once, in [`Why::diagnostics`].
    #[serde(skip)]
    pub diagnostics: Vec<Diagnostic>,
}

impl CandidateEntry {
    /// The view of `candidate`, which is from `catalog`.
    pub fn new(candidate: &Candidate, catalog: &Catalog) -> CandidateEntry {
        let origin = candidate.origin();
        CandidateEntry {
            kind: candidate.kind(),
            name: candidate.name().clone(),
            outcome: candidate.outcome().clone(),
            path: origin.path().map(Into::into),
            reason: reason(candidate, catalog),
            scope: origin.scope(),
            source: origin.source().clone(),
            diagnostics: candidate.diagnostics().to_vec(),
        }
    }
}

fn outcome_word<S: Serializer>(outcome: &Outcome, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_str(outcome.as_str())
}

fn reason(candidate: &Candidate, catalog: &Catalog) -> String {
    let (kind, origin) = (candidate.kind(), candidate.origin());
    let setting = |key: Key| {
        let layers: Vec<_> = catalog.settings().layers(&key).iter().map(Layer::to_string).collect();
        format!("`{key}` (set by {})", layers.join(" + "))
    };
    match candidate.outcome() {
        Outcome::Loaded => {
            let switch = match kind {
                _ if !origin.source().is_foreign() => None,
                Kind::Skill => skill_switch(candidate, catalog.settings()),
                _ if origin.scope() == Scope::Plugin && !is_named(origin) => {
                    Some(Key::ClaudeAgents)
                }
                _ => Some(Key::Harnesses),
            };
            let mut reason = "nothing ranks above it".to_owned();
            if let Some(key) = switch {
                reason += &format!("; its folder is searched because of {}", setting(key));
            }
            if let Some(dir) = origin.nested_in() {
                reason += &format!("; a file in {} is touched", with_slashes(dir));
            }
            let invocation = candidate.skill().map(Skill::invocation);
            if invocation.or(candidate.agent().map(Agent::invocation))
                == Some(Invocation::ManualOnly)
            {
                reason += "; it is manual-only, so the model is not told of it";
            } else if candidate.skill().is_some_and(|skill| skill.is_name_only()) {
                reason += "; the model is told only its name";
            } else if kind == Kind::Agent && candidate.narrowed_by().is_some() {
                reason += "; it gets no memory";
            }
            if let Some(switch) = candidate.narrowed_by() {
                reason += &format!(" ({switch})");
            }
            reason
        }
        Outcome::Shadowed(winner) if origin.is_in_settings() => format!(
            "{winner} has the name and ranks higher (files come first, then the entries of \
             settings, in the order that OpenCode gives them)"
        ),
        Outcome::Shadowed(winner) => {
            let rule = order(catalog, kind);
            format!(
                "{winner} has the name and ranks higher (the order is {rule}; within a folder, by path)"
            )
        }
        Outcome::SameFile(first) => format!("it is the same file as {first}"),
        Outcome::Disabled => {
            let list = if kind == Kind::Skill { Key::DisabledSkills } else { Key::DisabledAgents };
            let by_switch = candidate.switched_off_by().map(str::to_owned);
            by_switch.unwrap_or_else(|| format!("it is in {}", setting(list)))
        }
        Outcome::Rejected(why) | Outcome::Skipped(why) | Outcome::Unapproved(why) => why.message(),
        Outcome::Waiting(why) => why.clone(),
        other => other.as_str().to_owned(),
    }
}

/// Whether it is in a plugin that loads only if the owner names the harness that installed it.
fn is_named(origin: &Origin) -> bool {
    origin.plugin().and_then(Plugin::installer).is_some_and(|harness| harness != Harness::Claude)
}

/// The setting that says most about why a foreign skill or command was found.
fn skill_switch(candidate: &Candidate, settings: &Settings) -> Option<Key> {
    let origin = candidate.origin();
    let label = origin.source().as_str();
    let mut named = settings.skill_harnesses().iter();
    let is_allowed = settings.foreign_dirs().iter().any(|dir| dir == label);
    if candidate.skill()?.form() == Form::Command {
        settings.scan_commands().then_some(Key::ScanCommands)
    } else if is_named(origin) {
        Some(Key::SkillHarnesses)
    } else if origin.scope() == Scope::Plugin {
        // With these off, the host passed the plugin.
        (settings.scan_foreign() && settings.scan_plugins()).then_some(Key::ScanPlugins)
    } else if !is_allowed && named.any(|harness| harness.user_dirs(Kind::Skill).contains(&label)) {
        Some(Key::SkillHarnesses)
    } else {
        Some(Key::ScanForeign)
    }
}

/// The order of the plan, in words. Plugins shadow nothing but commands, and nested folders only
/// their own.
fn order(catalog: &Catalog, kind: Kind) -> String {
    let mut ranks = Vec::new();
    for place in catalog.places().iter().filter(|place| place.kind() == kind) {
        let rank = match (kind, place.scope()) {
            _ if place.origin().nested_in().is_some() => continue,
            _ if place.form() == Some(Form::Command) => match place.state() {
                PlaceState::Searched => "commands, plugins' first",
                _ => continue,
            },
            (_, Scope::Plugin) => continue,
            (_, Scope::Bundled) => "bundled",
            (Kind::Skill, _) if place.source().is_foreign() => "foreign folders in order",
            (Kind::Skill, Scope::Project) => "the project",
            (Kind::Skill, _) => "the user",
            (_, Scope::Project) => "each project level, nearest first",
            _ => "the home",
        };
        if !ranks.contains(&rank) {
            ranks.push(rank);
        }
    }
    let last = ranks.pop().unwrap_or_default();
    if ranks.is_empty() { last.to_owned() } else { format!("{}, then {last}", ranks.join(", ")) }
}
