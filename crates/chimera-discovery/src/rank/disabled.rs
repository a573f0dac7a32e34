//! Applying the owner's `disabled` lists.

use chimera_config::{DisabledList, Settings};
use chimera_model::{Code, Diagnostic, Kind, Name, Origin, text};
use foldhash::HashSet;

use crate::catalog::candidate::{Candidate, Outcome};
use crate::catalog::switch::{Effect, Switch};

/// Each entry that is looked into is compared with every name, so their number is bounded.
const MOST_QUESTIONED: usize = 50;

/// Switches off each candidate that the list for `kind` covers.
pub(super) fn apply(candidates: &mut [Candidate], kind: Kind, list: &DisabledList) {
    if list.entries().is_empty() && !list.is_in_doubt() {
        return;
    }
    let is_named = |candidate: &Candidate| {
        candidate.kind() == kind && list.covers(kind, candidate.name(), candidate.origin())
    };
    // A link to a file speaks for that file, but a shadowed namesake does not.
    let aliases: Vec<Origin> = (candidates.iter())
        .filter(|alias| matches!(alias.outcome, Outcome::SameFile(_)) && is_named(alias))
        .map(|alias| alias.origin().clone())
        .collect();
    let linked: HashSet<_> = aliases.iter().filter_map(Origin::identity).collect();
    for candidate in candidates {
        let is_linked = candidate.origin().identity().is_some_and(|own| linked.contains(&own));
        candidate.disabled |= is_linked || is_named(candidate);
        if candidate.disabled
            && matches!(candidate.outcome, Outcome::Loaded | Outcome::Unapproved(_))
        {
            candidate.outcome = Outcome::Disabled;
        }
        if list.is_in_doubt() && candidate.kind() == kind {
            let reason = format!("`{kind}s.disabled` cannot be read, and may name it");
            candidate.restrict(Switch::new(Effect::ManualOnly, &reason));
        }
    }
}

/// Warns of each entry that switches nothing off, and cannot be meant for another project either.
pub(super) fn unmatched(
    candidates: &[Candidate],
    kind: Kind,
    settings: &Settings,
) -> Vec<Diagnostic> {
    let entries = settings.disabled(kind).entries();
    if entries.is_empty() {
        return Vec::new();
    }
    let of_kind = candidates.iter().filter(|candidate| candidate.kind() == kind);
    let names: HashSet<Name> = (of_kind.clone())
        .flat_map(|candidate| DisabledList::names_of(kind, candidate.name(), candidate.origin()))
        .collect();
    let loaded: Vec<&Candidate> =
        of_kind.filter(|candidate| candidate.loaded().is_some()).collect();

    let meanings = entries.iter().map(|entry| (entry, DisabledList::meaning(entry.as_str())));
    let mut warnings = Vec::new();
    for (entry, meaning) in meanings.filter(|(_, name)| !names.contains(name)).take(MOST_QUESTIONED)
    {
        if names.iter().any(|name| name.fits(&meaning)) {
            continue;
        }
        let problem = format!("`{entry}` in `{kind}s.disabled` switches nothing off");
        let warning = Diagnostic::new(Code::DisabledUnmatched, problem).with_path(settings.file());
        if let Some(name) = likely_meant(meaning.as_str(), &loaded) {
            warnings.push(warning.with_remedy(format!("did you mean `{name}`?")));
        } else if !can_be_a_name(meaning.as_str()) {
            warnings.push(warning);
        }
    }
    warnings
}

fn is_name_char(c: char) -> bool {
    c.is_alphanumeric() || "-_*".contains(c)
}

fn can_be_a_name(entry: &str) -> bool {
    entry.ends_with(is_name_char)
        && !entry.ends_with(".md")
        && entry.chars().all(|c| is_name_char(c) || !c.is_ascii() || " .:/".contains(c))
}

/// The name that `entry` is a slip for, or that it holds, as `Skill(wipe)` and `wipe.md` do.
fn likely_meant<'a>(entry: &str, loaded: &[&'a Candidate]) -> Option<&'a str> {
    let names = loaded.iter().map(|candidate| candidate.name().as_str());
    text::near(entry, names).first().copied().or_else(|| {
        // Another plugin's skill may share its bare name with one that is loaded.
        let words: Vec<Name> =
            entry.split(|c| !is_name_char(c) && c != ':').map(Name::from).collect();
        let holder =
            loaded.iter().find(|candidate| words.iter().any(|word| candidate.bears(word)))?;
        Some(holder.name().as_str())
    })
}
