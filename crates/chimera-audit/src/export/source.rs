//! Which of a scan's files are exported, and why the others are not.

use chimera_discovery::{Candidate, Catalog, LookupError, Outcome};
use chimera_model::{Cause, Code, Kind, Name, Refusal};
use foldhash::HashSet;

/// The agents that a run is asked for.
pub(super) struct Selection(Option<HashSet<Name>>);

impl Selection {
    /// `None` selects every agent. A name that finds no file at all is an error.
    pub(super) fn of(names: Option<&[String]>, scan: &Catalog) -> Result<Selection, Refusal> {
        let Some(names) = names else { return Ok(Selection(None)) };
        let mut selected = HashSet::default();
        for name in names {
            let wanted = Name::from(name.as_str());
            let mut files = scan.holders(Kind::Agent, &wanted);
            if files.is_empty() {
                // One that was not read has no name yet, but is worth an explanation.
                let explained =
                    scan.candidates().iter().filter(|file| why_not_loaded(file).is_some());
                files.extend(explained.filter(|file| file.bears(&wanted)));
            }
            match scan.agent(name).map_err(LookupError::for_owner) {
                Err(error) if files.is_empty() || error.cause() == Cause::Ambiguous => {
                    return Err(error.into());
                }
                _ => selected.extend(files.into_iter().map(name_of)),
            }
        }
        Ok(Selection(Some(selected)))
    }

    pub(super) fn is_everything(&self) -> bool {
        self.0.is_none()
    }

    pub(super) fn has(&self, name: &Name) -> bool {
        self.0.as_ref().is_none_or(|names| names.contains(name))
    }
}

/// The name that is exported. A nested agent goes to its own folder, and needs no prefix there.
pub(super) fn name_of(candidate: &Candidate) -> Name {
    let (origin, name) = (candidate.origin(), candidate.name());
    if origin.nested_in().is_some() { origin.unqualified(name) } else { name.clone() }
}

/// Why `candidate` is not loaded, unless it was never meant as an agent of its own.
pub(super) fn why_not_loaded(candidate: &Candidate) -> Option<String> {
    Some(match candidate.outcome() {
        Outcome::Shadowed(winner) => format!("it is shadowed by an agent of {}", winner.source()),
        Outcome::Disabled => match candidate.switched_off_by() {
            Some(switch) => format!("it is switched off: {switch}"),
            None => "it is in `agents.disabled`".to_owned(),
        },
        Outcome::Unapproved(why) => format!("it is not approved: {}", why.message()),
        Outcome::Rejected(why) => format!("it was rejected: {why}"),
        Outcome::Skipped(why) if matches!(why.code(), Code::NotRead | Code::NotASubagent) => {
            why.message()
        }
        Outcome::Waiting(why) => why.clone(),
        _ => return None,
    })
}
