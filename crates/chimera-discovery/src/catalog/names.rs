//! Which candidate a name refers to.

use chimera_model::{Kind, Name};
use foldhash::HashMap;

use crate::catalog::candidate::{Candidate, Outcome};

/// How a name can refer to a candidate. An earlier one hides the later ones.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Match {
    Name,
    Folder,
    /// A plugin's definition, by its folder or without its prefix. Several may share such a name.
    InPlugin,
    /// A command, by its file or without its prefixes. Several may share such a name too.
    Command,
    /// One that is not approved, by any of its names, so that a lookup can say why it fails.
    Unapproved,
    /// A nested definition, by its folder or without its prefix. It hides nothing, and may be one of several.
    Nested,
}

/// An index of the candidates that a name can refer to.
#[derive(Debug, Default)]
pub(crate) struct Names(HashMap<(Kind, Name), (Match, Vec<usize>)>);

impl Names {
    pub(crate) fn of(candidates: &[Candidate]) -> Names {
        let mut names = Names::default();
        for (index, candidate) in candidates.iter().enumerate() {
            let (own, by) = match candidate.origin().plugin() {
                _ if matches!(candidate.outcome, Outcome::SameFile(_) | Outcome::Skipped(_)) => {
                    continue;
                }
                _ if candidate.unapproved => (Match::Unapproved, Match::Unapproved),
                _ if !candidate.holds_name() => continue,
                _ if candidate.origin().nested_in().is_some() => (Match::Name, Match::Nested),
                _ if candidate.record.is_command() => (Match::Name, Match::Command),
                Some(_) => (Match::Name, Match::InPlugin),
                None => (Match::Name, Match::Folder),
            };
            names.add(candidate.kind(), candidate.name().clone(), own, index);
            for name in candidate.record.other_names() {
                names.add(candidate.kind(), name, by, index);
            }
        }
        names
    }

    fn add(&mut self, kind: Kind, name: Name, by: Match, index: usize) {
        let (best, holders) = self.0.entry((kind, name)).or_insert_with(|| (by, vec![index]));
        if by < *best {
            (*best, *holders) = (by, vec![index]);
        } else if by == *best
            && matches!(by, Match::InPlugin | Match::Command | Match::Nested)
            && holders.last() != Some(&index)
        {
            holders.push(index);
        }
    }

    /// The candidates that `name` refers to. More than one means that it is ambiguous.
    pub(crate) fn resolve(&self, kind: Kind, name: &Name) -> &[usize] {
        self.0.get(&(kind, name.clone())).map_or(&[], |(_, holders)| holders)
    }
}
