//! The names of nested definitions, which take no name that anything else has.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use camino::{Utf8Path, Utf8PathBuf};
use chimera_model::{Kind, Name, Origin};

use crate::catalog::candidate::{Candidate, Outcome};
use crate::catalog::findings::Findings;
use crate::catalog::idle::IdlePlugin;
use crate::files::layout::Layout;

/// Puts its folder before the name of each nested definition that has a rival for that name.
pub(super) fn prefix_clashes(findings: &mut Findings, layout: &Layout<'_>) {
    if layout.nested.is_empty() {
        return;
    }
    let rivals = Rivals::of(findings, layout);
    let prefixes = Vec::from_iter(findings.candidates.iter().map(|found| rivals.prefix_for(found)));
    for (candidate, prefix) in findings.candidates.iter_mut().zip(prefixes) {
        if let Some(prefix) = prefix {
            let origin = candidate.origin().clone().with_prefix(&prefix);
            let off = candidate.record.off.clone();
            let mut record = candidate.record.reached_as(origin);
            record.off = off;
            candidate.record = Arc::new(record);
        }
    }
}

/// Who else wants which name. One that is off or unapproved counts, so that no name moves with it.
#[derive(Default)]
struct Rivals<'a> {
    /// All the names that find a definition which is not nested.
    taken: HashSet<(Kind, Name)>,
    plugins: HashSet<(Kind, Name)>,
    touched: HashSet<&'a Utf8Path>,
    /// The nested folders that have each name, the touched ones first.
    folders: HashMap<(Kind, Name), Vec<&'a Utf8Path>>,
}

impl<'a> Rivals<'a> {
    fn of(findings: &'a Findings, layout: &'a Layout<'_>) -> Rivals<'a> {
        let mut rivals = Rivals::default();
        let touched = layout.nested.iter().filter(|nested| nested.is_touched);
        rivals.touched.extend(touched.map(|nested| nested.dir.as_path()));
        for place in &findings.places {
            let plugin = place.source().as_str().strip_prefix("plugin:");
            rivals.plugins.extend(plugin.map(|plugin| (place.kind(), plugin.into())));
        }
        for plugin in
            findings.idle_plugins.iter().filter_map(IdlePlugin::withheld_name).map(Name::from)
        {
            rivals.plugins.extend(Kind::ALL.iter().map(|&kind| (kind, plugin.clone())));
        }
        for candidate in findings.candidates.iter().filter(|candidate| wants_name(candidate)) {
            let (kind, origin) = (candidate.kind(), candidate.origin());
            if let Some(folder) = origin.nested_in() {
                let name = origin.unqualified(candidate.name());
                rivals.folders.entry((kind, name)).or_default().push(folder);
            } else {
                let names = candidate.record.other_names().into_iter();
                let names = names.chain([candidate.name().clone()]);
                rivals.taken.extend(names.map(|name| (kind, name)));
            }
        }
        for folders in rivals.folders.values_mut() {
            folders.sort_by_key(|folder| (!rivals.touched.contains(folder), *folder));
            folders.dedup();
        }
        rivals
    }

    fn prefix_for(&self, candidate: &Candidate) -> Option<String> {
        let (kind, origin) = (candidate.kind(), candidate.origin());
        let folder = origin.nested_in().filter(|_| wants_name(candidate))?;
        let name = origin.unqualified(candidate.name());
        // A folder that is only foreseen must not change what is loaded now.
        let sibling = self.folders[&(kind, name.clone())].iter().find(|other| **other != folder);
        let has_sibling = sibling
            .is_some_and(|other| self.touched.contains(other) || !self.touched.contains(folder));
        if !has_sibling && !self.is_taken(kind, name.as_str()) {
            return None;
        }
        // No plugin or command has a name that starts with `./`.
        let prefix = Name::of_folder(folder);
        let lead = if self.is_taken(kind, &format!("{prefix}:{name}")) { "./" } else { "" };
        Some(format!("{lead}{prefix}"))
    }

    fn is_taken(&self, kind: Kind, name: &str) -> bool {
        let is_plugins = |(prefix, _): (&str, _)| self.plugins.contains(&(kind, prefix.into()));
        self.taken.contains(&(kind, name.into())) || name.split_once(':').is_some_and(is_plugins)
    }
}

fn wants_name(candidate: &Candidate) -> bool {
    !matches!(candidate.outcome, Outcome::SameFile(_) | Outcome::Skipped(_))
}

/// What a nested agent means by a name: the definition in its own folder, or the nearest above.
pub(super) struct NestedNames(HashMap<(Kind, Utf8PathBuf, Name), Name>);

impl NestedNames {
    pub(super) fn of<'a>(all: impl Iterator<Item = &'a Candidate>) -> NestedNames {
        let entry = |candidate: &Candidate| {
            let (origin, name) = (candidate.origin(), candidate.name());
            let key = (candidate.kind(), origin.nested_in()?.to_owned(), origin.unqualified(name));
            Some((key, name.clone()))
        };
        NestedNames(all.filter(|candidate| wants_name(candidate)).filter_map(entry).collect())
    }

    /// The full name of what a definition at `origin` calls `name`, if that is nested too.
    pub(super) fn get(&self, kind: Kind, name: &Name, origin: &Origin) -> Option<&Name> {
        let mut folders = origin.nested_in()?.ancestors();
        folders.find_map(|folder| self.0.get(&(kind, folder.to_owned(), name.clone())))
    }
}
