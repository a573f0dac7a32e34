//! The owner's lists of what is switched off.

use std::collections::HashSet;

use chimera_model::{Kind, Name, Origin};

/// `skills.disabled` or `agents.disabled`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct DisabledList {
    entries: Vec<Name>,
    names: HashSet<Name>,
    patterns: Vec<Name>,
    /// Whether the owner wrote more than could be read.
    is_in_doubt: bool,
}

impl DisabledList {
    pub(crate) fn extend(&mut self, entries: Vec<String>) {
        for entry in entries.iter().flat_map(|entry| entry.split(',')).map(str::trim) {
            let name = DisabledList::meaning(entry);
            if entry.contains('*') {
                self.patterns.push(name);
            } else {
                self.names.insert(name);
            }
            self.entries.push(entry.into());
        }
    }

    /// The `entries` without those that mean one of `names`.
    pub(crate) fn without(entries: Vec<String>, names: &[String]) -> Vec<String> {
        let gone: HashSet<Name> = names.iter().map(|name| DisabledList::meaning(name)).collect();
        let mut kept = Vec::new();
        for written in entries {
            let mut parts: Vec<&str> = written.split(',').collect();
            parts.retain(|part| !gone.contains(&DisabledList::meaning(part.trim())));
            kept.extend((!parts.is_empty()).then(|| parts.join(",")));
        }
        kept
    }

    /// The first entry that [covers](Self::covers_name) `name`.
    pub(crate) fn entry_for(&self, name: &Name) -> Option<&Name> {
        if !self.covers_name(name) {
            return None;
        }
        self.entries.iter().find(|entry| {
            let mut alone = DisabledList::default();
            alone.extend(vec![entry.to_string()]);
            alone.covers_name(name)
        })
    }

    pub(crate) fn doubt(&mut self) {
        self.is_in_doubt = true;
    }

    /// The name or pattern in `entry`, which may start with the sign that calls it in a harness.
    pub fn meaning(entry: &str) -> Name {
        entry.trim_start_matches(['/', '$', '@']).into()
    }

    /// Its entries, as they are written.
    pub fn entries(&self) -> &[Name] {
        &self.entries
    }

    /// Whether some of it could not be read. Anything may have been meant, so all is manual-only.
    pub fn is_in_doubt(&self) -> bool {
        self.is_in_doubt
    }

    /// Whether it has `name`, or a pattern that fits it.
    fn has(&self, name: &Name) -> bool {
        self.names.contains(name) || self.patterns.iter().any(|pattern| name.fits(pattern))
    }

    /// Whether it switches off the definition called `name`, by any of [its names](Self::names_of).
    ///
    /// A lookup takes only the best match for a name. If this did so too, a repository could
    /// switch the owner's skill back on by adding a better one.
    pub fn covers(&self, kind: Kind, name: &Name, origin: &Origin) -> bool {
        !self.entries.is_empty()
            && DisabledList::names_of(kind, name, origin).iter().any(|name| self.has(name))
    }

    /// Like [`covers`](Self::covers), where only the name is known, as in a call.
    pub fn covers_name(&self, name: &Name) -> bool {
        let plugin = name.as_str().split_once(':').map(|(plugin, _)| Name::from(plugin));
        name.shortenings().iter().chain(&plugin).any(|name| self.has(name))
    }

    /// The names that switch a definition off: each that finds it, and its plugin's.
    pub fn names_of(kind: Kind, name: &Name, origin: &Origin) -> Vec<Name> {
        let mut names = origin.other_names(kind, name);
        names.push(name.clone());
        names.extend(origin.nested_name(name));
        names.extend(origin.plugin().map(|plugin| plugin.name().as_name().clone()));
        names
    }
}
