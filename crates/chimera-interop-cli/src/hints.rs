//! Which command to run, or which flag to pass.
//!
//! The libraries word a remedy so that it holds for any host. This puts it in our own terms.

use chimera_interop::audit::Hindrance;
use chimera_interop::config::Layer;
use chimera_interop::discovery::{Outcome, PlaceState};
use chimera_interop::view::{CandidateEntry, HarnessTable, Refusal, SourceEntry, UnapprovedEntry};
use chimera_interop::{Cause, Code, Diagnostic, Harness, Host, Key, LookupError, Settings};
use chimera_model::WITHHELD_SWITCH;

const ASK_WHY: &str = "`chimera-interop why` names the file and key";

/// Why a name gave no skill or agent.
pub(crate) fn lookup(error: LookupError) -> Refusal {
    let approve = how_to_approve(error.name());
    let refusal = Refusal::from(error);
    let Some((problem, _)) = &refusal.parts else { return refusal };
    let message = match refusal.cause {
        Cause::Unapproved => format!("{problem}; {approve}"),
        Cause::Rejected => format!("{problem}; `chimera-interop check` says why"),
        Cause::Disabled => format!("{problem}: {ASK_WHY}"),
        _ => return refusal,
    };
    Refusal::new(refusal.cause, message)
}

/// Why the names given to `review`, `approve` or `revoke` were refused.
pub(crate) fn selection(refusal: Refusal) -> Refusal {
    let Some((problem, remedy)) = &refusal.parts else { return refusal };
    let remedy = match refusal.cause {
        Cause::NotFound => "`chimera-interop review` shows what there is".to_owned(),
        Cause::Ambiguous => format!("add `--digest`, or {remedy}"),
        _ => return refusal,
    };
    Refusal::new(refusal.cause, problem).with_remedy(&remedy)
}

/// A diagnostic of `check`.
pub(crate) fn check(mut diagnostic: Diagnostic) -> Diagnostic {
    note(&mut diagnostic);
    let Some(remedy) = diagnostic.remedy() else { return diagnostic };
    let is_usual = diagnostic.code().remedy() == Some(remedy);
    let remedy = match diagnostic.code() {
        Code::SpecKey if is_usual => format!("{remedy}; `--allow spec-key` accepts such keys"),
        Code::Unclassified if is_usual => {
            "to say whose agent it is, pass `--dialect`; to leave it out, pass `--exclude`"
                .to_owned()
        }
        // The other remedy of this code is to exclude a folder that it names.
        Code::Unclassified => remedy.replacen("exclude `", "pass `--exclude ", 1),
        Code::HarnessRejects | Code::HarnessLacks if remedy == Hindrance::EXPORT => {
            let is_named =
                |harness: &&Harness| diagnostic.problem().starts_with(harness.display_name());
            how_to_export(
                Harness::ALL.iter().find(is_named).map_or("HARNESS", |named| named.as_str()),
            )
        }
        _ => return diagnostic,
    };
    diagnostic.with_remedy(remedy)
}

/// Says how to export each agent that a harness lacks. One remedy serves all the harnesses.
pub(crate) fn harnesses(table: &mut HarnessTable) {
    let sightings = table.agents.iter_mut().flat_map(|agent| agent.seen_by.values_mut());
    for remedy in sightings.filter_map(|seen| seen.remedy.as_mut()) {
        *remedy = remedy.replace(Hindrance::EXPORT, &how_to_export("HARNESS"));
    }
}

fn how_to_export(harness: &str) -> String {
    format!("run `chimera-interop agents export --to {harness}` where a scan loads it")
}

/// A note on an agent, which holds back a switch's file and key from a model.
pub(crate) fn note(note: &mut Diagnostic) {
    if note.problem().contains(WITHHELD_SWITCH) {
        *note = note.clone().with_problem(note.problem().replace(WITHHELD_SWITCH, ASK_WHY));
    }
}

/// Says how to approve each definition that a listing lacks.
pub(crate) fn unapproved(entries: &mut [UnapprovedEntry]) {
    for entry in entries {
        entry.reason = held_back(entry.name.as_str(), &entry.diagnostic);
    }
}

/// Says how to get each of the files that `why` shows, if it is held back or waits.
pub(crate) fn candidates(entries: &mut [CandidateEntry]) {
    for entry in entries {
        match &entry.outcome {
            Outcome::Unapproved(why) => entry.reason = held_back(entry.name.as_str(), why),
            Outcome::Waiting(_) => entry.reason += "; `--touched PATH` names one",
            _ => {}
        }
    }
}

fn held_back(name: &str, why: &Diagnostic) -> String {
    match why.code() {
        Code::Unapproved => why.clone().with_remedy(how_to_approve(name)).message(),
        _ => why.message(),
    }
}

/// The commands are safe to paste into a shell.
fn how_to_approve(name: &str) -> String {
    let is_plain = name.chars().all(|c| c.is_alphanumeric() || "-_.:".contains(c));
    let word = if is_plain { name.into() } else { shlex::try_quote(name).unwrap_or_default() };
    let word = if name.starts_with('-') { format!("-- {word}").into() } else { word };
    format!(
        "its owner can run `chimera-interop review {word}`, then `chimera-interop approve {word}`"
    )
}

/// Makes each step that switches a source on a shell command.
pub(crate) fn sources(sources: &mut [SourceEntry], settings: &Settings) {
    for source in sources {
        let PlaceState::Off(keys) = &source.state else { continue };
        let command = |key: &Key| match (settings.layers(key), source.awaited_harness) {
            ([Layer::Variable(name)], _) => format!("export {name}=1"),
            ([Layer::EnvFile(_)], _) => {
                format!("export {}=1", key.variable(&Host::default()).unwrap_or_default())
            }
            ([Layer::Argument], _) => "chimera-interop --foreign".to_owned(),
            ([Layer::Fallback], _) => {
                "chimera-interop check  # then mend the config file".to_owned()
            }
            (_, Some(harness)) if key.is_list() => add_to_list(key, harness.as_str()),
            _ => format!("chimera-interop config set {key} true"),
        };
        source.switch_on = keys.iter().map(command).collect();
    }
}

/// The command that adds `items`, which commas separate, to the list under `key`.
pub(crate) fn add_to_list(key: &Key, items: &str) -> String {
    format!("chimera-interop config set {key} {items} --add")
}
