//! Which plugins a harness's settings switch on, where those have a table of plugins' ids.

use std::collections::{BTreeMap, BTreeSet};

use camino::{Utf8Path, Utf8PathBuf};
use chimera_model::{Code, Diagnostic, Node, Origin};

use super::files::{PluginFiles, owners};
use super::install::State;
use crate::catalog::idle::IdleCause;
use crate::files::document;
use crate::files::layout::Layout;

/// Where and how a harness says which plugins are on. Each list of files has the lowest first.
pub(super) struct Switchboard {
    /// The key of the table.
    pub(super) key: &'static str,
    /// Whether an entry of the table is on, unless it is mistyped.
    pub(super) is_on: fn(&Node) -> Option<bool>,
    /// What follows if a file cannot be read.
    pub(super) outcome: &'static str,
    pub(super) owner: Vec<Utf8PathBuf>,
    /// The repository's files, of which a later one overrides an earlier one.
    pub(super) shared: Vec<Utf8PathBuf>,
    /// The repository's files that override those. Among these, off wins.
    pub(super) local: Vec<Utf8PathBuf>,
    pub(super) managed: Vec<Utf8PathBuf>,
}

/// By plugin id, the last word on it and the file that had it.
type Choices = BTreeMap<String, (bool, Utf8PathBuf)>;

/// What happens where two files disagree.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Merge {
    LastWins,
    OffWins,
}

/// Who has switched which plugin on or off.
pub(super) struct Enabled {
    key: &'static str,
    owner: Choices,
    repository: Choices,
    managed: Choices,
    /// Whose file cannot be read. It might switch any plugin off.
    doubt: Option<IdleCause>,
}

/// Reads `true` or `false`.
pub(super) fn flag(value: &Node) -> Option<bool> {
    value.as_str()?.parse().ok()
}

impl Switchboard {
    pub(super) fn read(&self, layout: &Layout<'_>, files: &mut PluginFiles<'_>) -> Enabled {
        let in_repository = |path: &Utf8Path| layout.repository_origin(path);
        let owner = self.merge(&self.owner, |_| owners(), Merge::LastWins, files);
        let shared = self.merge(&self.shared, in_repository, Merge::LastWins, files);
        let local = self.merge(&self.local, in_repository, Merge::OffWins, files);
        let managed = self.merge(&self.managed, |_| owners(), Merge::LastWins, files);
        let doubt =
            match (shared.is_some() && local.is_some(), owner.is_some() && managed.is_some()) {
                (false, _) => Some(IdleCause::Repository),
                (true, false) => Some(IdleCause::Owner),
                (true, true) => None,
            };
        let repository = shared.into_iter().chain(local).flatten().collect();
        let (owner, managed) = (owner.unwrap_or_default(), managed.unwrap_or_default());
        Enabled { key: self.key, owner, repository, managed, doubt }
    }

    fn merge(
        &self,
        paths: &[Utf8PathBuf],
        origin: impl Fn(&Utf8Path) -> Origin,
        merge: Merge,
        files: &mut PluginFiles<'_>,
    ) -> Option<Choices> {
        let mut choices = Choices::new();
        for path in paths {
            let settings = match document::read(files.fs, path, &origin(path), &mut files.consulted)
            {
                Ok(settings) => settings,
                Err(cause) => return files.invalid(path, &cause, self.outcome),
            };
            let mut entries = settings[self.key].clone();
            entries.sort_keys();
            if !entries.is_null() && entries.as_map().is_none() {
                return files.invalid(
                    path,
                    &format!("`{}` is not an object", self.key),
                    self.outcome,
                );
            }
            for (id, value) in entries.fields() {
                let on = (self.is_on)(value).or_else(|| {
                    files.invalid(path, &format!("`{id}` is neither true nor false"), "it is off")
                });
                if merge == Merge::LastWins || !matches!(choices.get(id), Some((false, _))) {
                    choices.insert(id.to_owned(), (on == Some(true), path.clone()));
                }
            }
        }
        Some(choices)
    }
}

impl Enabled {
    /// The state of the plugin `id`.
    ///
    /// A repository can switch any plugin off, but on only one that was installed for it.
    pub(super) fn state(&self, id: &str, for_this_project: bool) -> State {
        if let Some(cause) = self.doubt {
            return State::in_doubt(cause);
        }
        let repository = self.repository.get(id).filter(|(on, _)| !on || for_this_project);
        match self.managed.get(id).or(repository).or(self.owner.get(id)) {
            None => State::Unset,
            Some((true, _)) => State::On,
            Some((false, file)) => {
                let by_repository = matches!(repository, Some((false, _)));
                let cause = if by_repository { IdleCause::Repository } else { IdleCause::Owner };
                State::Idle(cause, format!("`{}` in {file} switches `{id}` off", self.key))
            }
        }
    }

    /// Like [`state`](Self::state), in a harness where a plugin is off until the owner switches it on.
    pub(super) fn state_or_off(&self, id: &str, owners_file: &Utf8Path) -> State {
        match self.state(id, false) {
            State::Unset => {
                let why = format!("`{}` in {owners_file} does not switch `{id}` on", self.key);
                State::Idle(IdleCause::Owner, why)
            }
            state => state,
        }
    }

    /// Each id that the owner has spoken of or that the repository asks for, once and in order.
    pub(super) fn ids(&self) -> impl Iterator<Item = &str> {
        let asked_for = self.repository.keys().filter(|id| self.is_asked_for(id));
        let ids = self.owner.keys().chain(asked_for).map(String::as_str);
        BTreeSet::from_iter(ids).into_iter()
    }

    pub(super) fn is_asked_for(&self, id: &str) -> bool {
        matches!(self.repository.get(id), Some((true, _)))
    }

    /// Whether anyone has switched off a plugin whose id ends in `suffix`.
    pub(super) fn has_off(&self, suffix: &str) -> bool {
        let mut all = self.owner.iter().chain(&self.repository).chain(&self.managed);
        all.any(|(id, (on, _))| !on && id.ends_with(suffix))
    }

    /// A note for each plugin that the repository switches on in vain.
    pub(super) fn unheeded(&self, is_on: impl Fn(&str) -> bool) -> Vec<Diagnostic> {
        let wanted = self
            .repository
            .iter()
            .filter(|(id, (on, _))| *on && !is_on(id) && self.doubt.is_none());
        let note = |(id, (_, path)): (&String, &(bool, Utf8PathBuf))| {
            let problem = format!("the project asks for the plugin `{id}`, which stays off");
            Diagnostic::new(Code::PluginNotEnabled, problem).with_path(path.as_path())
        };
        wanted.take(100).map(note).collect()
    }
}
