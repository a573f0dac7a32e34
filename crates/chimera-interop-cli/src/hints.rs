//! Which command to run, or which flag to pass.
//!
//! The libraries word a remedy so that it holds for any host. This puts it in our own terms.

use chimera_interop::config::Layer;
use chimera_interop::discovery::{Outcome, PlaceState};
use chimera_interop::view::{CandidateEntry, HarnessTable, Refusal, SourceEntry, UnapprovedEntry};
use chimera_interop::{Cause, Code, Diagnostic, Harness, Host, Key, LookupError, Settings};
use chimera_model::{EXPORT_REMEDY, WITHHELD_SWITCH};

use crate::rerun::{Rerun, operand};

fn ask_why(rerun: &Rerun) -> String {
    format!("`{}` names the file and key", rerun.command("why"))
}

/// Why a name gave no skill or agent.
pub(crate) fn lookup(error: LookupError, rerun: &Rerun) -> Refusal {
    let approve = how_to_approve(error.name(), rerun);
    let refusal = Refusal::from(error);
    let Some((problem, _)) = refusal.problem_and_remedy() else { return refusal };
    let message = match refusal.cause {
        Cause::Unapproved => format!("{problem}; {approve}"),
        Cause::Rejected => format!("{problem}; `{}` says why", rerun.command("check")),
        Cause::Disabled => format!("{problem}: {}", ask_why(rerun)),
        _ => return refusal,
    };
    Refusal::new(refusal.cause, message)
}

/// The same for the owner, who may have the name in a folder that the scan does not search.
pub(crate) fn owners_lookup(error: LookupError, rerun: &Rerun) -> Refusal {
    let why = rerun.command(&format!("why {}", operand(error.name())));
    let refusal = lookup(error.for_owner(), rerun);
    match refusal.cause {
        Cause::NotFound => Refusal::new(
            refusal.cause,
            format!("{refusal} (`{why}` looks in every harness's folders)"),
        ),
        _ => refusal,
    }
}

/// What an empty listing advises.
pub(crate) fn where_to_look(rerun: &Rerun) -> String {
    format!("run `{}` to see where they are looked for", rerun.command("sources"))
}

/// Why the names given to `review`, `approve` or `revoke` were refused.
pub(crate) fn selection(refusal: Refusal, rerun: &Rerun) -> Refusal {
    let Some((problem, remedy)) = refusal.problem_and_remedy() else { return refusal };
    let remedy = match refusal.cause {
        Cause::NotFound => format!("`{}` shows what there is", rerun.command("review")),
        Cause::Ambiguous => format!("add `--digest`, or {remedy}"),
        _ => return refusal,
    };
    Refusal::new(refusal.cause, problem).with_remedy(&remedy)
}

/// A diagnostic of `check`.
pub(crate) fn check(mut diagnostic: Diagnostic, rerun: &Rerun) -> Diagnostic {
    note(&mut diagnostic, rerun);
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
        Code::HarnessRejects | Code::HarnessLacks if remedy == EXPORT_REMEDY => {
            let is_named =
                |harness: &&Harness| diagnostic.problem().starts_with(harness.display_name());
            how_to_export(
                Harness::ALL.iter().find(is_named).map_or("HARNESS", |named| named.as_str()),
                rerun,
            )
        }
        _ => return diagnostic,
    };
    diagnostic.with_remedy(remedy)
}

/// Says how to export each agent that a harness lacks. One remedy serves all the harnesses.
pub(crate) fn harnesses(table: &mut HarnessTable, rerun: &Rerun) {
    let sightings = table.agents.iter_mut().flat_map(|agent| agent.seen_by.values_mut());
    for remedy in sightings.filter_map(|seen| seen.remedy.as_mut()) {
        *remedy = remedy.replace(EXPORT_REMEDY, &how_to_export("HARNESS", rerun));
    }
}

fn how_to_export(harness: &str, rerun: &Rerun) -> String {
    let export = rerun.command(&format!("agents export --to {harness}"));
    format!("run `{export}` where a scan loads it")
}

/// A note on an agent, which holds back a switch's file and key from a model.
pub(crate) fn note(note: &mut Diagnostic, rerun: &Rerun) {
    if note.problem().contains(WITHHELD_SWITCH) {
        *note = note.clone().with_problem(note.problem().replace(WITHHELD_SWITCH, &ask_why(rerun)));
    }
}

/// Says how to approve each definition that a listing lacks.
pub(crate) fn unapproved(entries: &mut [UnapprovedEntry], rerun: &Rerun) {
    for entry in entries {
        entry.reason = held_back(entry.name.as_str(), &entry.diagnostic, rerun);
    }
}

/// Says how to get each of the files that `why` shows, if it is held back or waits.
pub(crate) fn candidates(entries: &mut [CandidateEntry], rerun: &Rerun) {
    for entry in entries {
        match &entry.outcome {
            Outcome::Unapproved(why) => entry.reason = held_back(entry.name.as_str(), why, rerun),
            Outcome::Waiting(_) => entry.reason += "; `--touched PATH` names one",
            _ => {}
        }
    }
}

fn held_back(name: &str, why: &Diagnostic, rerun: &Rerun) -> String {
    match why.code() {
        Code::Unapproved => why.clone().with_remedy(how_to_approve(name, rerun)).message(),
        _ => why.message(),
    }
}

fn how_to_approve(name: &str, rerun: &Rerun) -> String {
    let [review, approve] =
        ["review", "approve"].map(|verb| rerun.command(&format!("{verb} {}", operand(name))));
    format!("its owner can run `{review}`, then `{approve}`")
}

/// Makes each step that switches a source on a shell command.
pub(crate) fn sources(sources: &mut [SourceEntry], settings: &Settings, rerun: &Rerun) {
    for source in sources {
        let PlaceState::Off(keys) = &source.state else { continue };
        let command = |key: &Key| match (settings.layers(key), source.awaited_harness) {
            ([Layer::Variable(name)], _) => format!("export {name}=1"),
            // Only Chimera has such a file.
            ([Layer::EnvFile(_)], _) => {
                format!("export {}=1", key.variable(&Host::default()).unwrap_or_default())
            }
            ([Layer::Argument], _) => rerun.adding("--foreign", "sources"),
            ([Layer::Fallback], _) => rerun.command("check  # then mend the config file"),
            (_, Some(harness)) if key.is_list() => add_to_list(key, harness.as_str(), rerun),
            _ => rerun.setting(&format!("config set {key} true")),
        };
        source.switch_on = keys.iter().map(command).collect();
    }
}

/// The command that adds `items`, which commas separate, to the list under `key`.
pub(crate) fn add_to_list(key: &Key, items: &str, rerun: &Rerun) -> String {
    rerun.setting(&format!("config set {key} {items} --add"))
}
