//! Which candidate a name refers to.

use chimera_model::{Kind, Name};
use foldhash::HashMap;

use crate::candidate::Candidate;

/// How a name can refer to a candidate. An earlier way hides the later ones.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Way {
    Name,
    Folder,
    /// A plugin's definition, by its folder or without its prefix. Several may share such a name.
    InPlugin,
    /// A command, by its file or without its prefixes. Several may share such a name too.
    Command,
}

/// An index of the candidates that hold a name.
#[derive(Debug, Default)]
pub(crate) struct Names(HashMap<(Kind, Name), (Way, Vec<usize>)>);

impl Names {
    pub(crate) fn of(candidates: &[Candidate]) -> Names {
        let mut names = Names::default();
        for (index, candidate) in candidates.iter().enumerate().filter(|(_, it)| it.holds_name()) {
            let way = match candidate.origin().plugin() {
                _ if candidate.is_command() => Way::Command,
                Some(_) => Way::InPlugin,
                None => Way::Folder,
            };
            names.add(candidate.kind(), candidate.name().clone(), Way::Name, index);
            for name in candidate.other_names() {
                names.add(candidate.kind(), name, way, index);
            }
        }
        names
    }

    fn add(&mut self, kind: Kind, name: Name, way: Way, index: usize) {
        let (best, holders) = self.0.entry((kind, name)).or_insert_with(|| (way, vec![index]));
        if way < *best {
            (*best, *holders) = (way, vec![index]);
        } else if way == *best && way >= Way::InPlugin && holders.last() != Some(&index) {
            holders.push(index);
        }
    }

    /// The candidates that `name` refers to. More than one means that it is ambiguous.
    pub(crate) fn resolve(&self, kind: Kind, name: &Name) -> &[usize] {
        self.0.get(&(kind, name.clone())).map_or(&[], |(_, holders)| holders)
    }
}
