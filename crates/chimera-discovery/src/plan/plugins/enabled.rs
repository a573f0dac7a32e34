//! `enabledPlugins`, over Claude Code's settings files.

use std::collections::BTreeMap;

use camino::{Utf8Path, Utf8PathBuf};
use chimera_model::{Code, Diagnostic, Origin};

use super::json::{PluginFiles, owners};
use crate::files::document;
use crate::files::layout::Layout;

const ALL_OFF: &str = "installed plugins are off";
/// What the id of a plugin in a skills folder ends in.
pub(super) const SKILLS_DIR: &str = "@skills-dir";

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
    owner: Choices,
    repository: Choices,
    managed: Choices,
}

impl Enabled {
    /// Gives `None` if a file cannot be read, since it might switch any plugin off.
    pub(super) fn read(
        layout @ Layout { environment, .. }: &Layout<'_>,
        files: &mut PluginFiles<'_>,
    ) -> Option<Enabled> {
        let owner = environment.expand("~/.claude/settings.json");
        let in_project =
            |name| layout.levels.iter().rev().map(move |level| level.join(".claude").join(name));
        let shared = in_project("settings.json").map(|own| layout.borrowed(&own).unwrap_or(own));
        // Claude Code soon gives a worktree local settings of its own, which must not hide the rest.
        let local =
            in_project("settings.local.json").flat_map(|own| [layout.in_main(&own), Some(own)]);
        let managed = layout.managed_settings();

        let in_repository = |path: &Utf8Path| layout.repository_origin(path);
        let owner = files.switches(owner, |_| owners(), Merge::LastWins);
        let shared = files.switches(shared, in_repository, Merge::LastWins);
        // The owner's own choice is in the root's file, and a subfolder's may have been committed.
        let local = files.switches(local.flatten(), in_repository, Merge::OffWins);
        let managed = files.switches(managed, |_| owners(), Merge::LastWins);
        let repository = shared?.into_iter().chain(local?).collect();
        Some(Enabled { owner: owner?, repository, managed: managed? })
    }

    /// Whether the plugin `id` is on, and the file that says so; `None` if no one has.
    ///
    /// A repository can switch any plugin off, but on only one that was installed for it.
    pub(super) fn get(&self, id: &str, for_this_project: bool) -> Option<&(bool, Utf8PathBuf)> {
        let repository = self.repository.get(id).filter(|(on, _)| !on || for_this_project);
        self.managed.get(id).or(repository).or(self.owner.get(id))
    }

    pub(super) fn is_on_in_repository(&self, id: &str) -> bool {
        matches!(self.repository.get(id), Some((true, _)))
    }

    pub(super) fn is_off_in_repository(&self, id: &str) -> bool {
        matches!(self.repository.get(id), Some((false, _)))
    }

    /// Whether anyone has switched off a plugin whose id ends in `suffix`.
    pub(super) fn has_off(&self, suffix: &str) -> bool {
        let mut all = self.owner.iter().chain(&self.repository).chain(&self.managed);
        all.any(|(id, (on, _))| !on && id.ends_with(suffix))
    }

    /// A note for each plugin that the repository switches on in vain.
    pub(super) fn unheeded(&self, active: &[&str]) -> Vec<Diagnostic> {
        let wanted =
            self.repository.iter().filter(|(id, (on, _))| *on && !active.contains(&id.as_str()));
        // One that lies among skills needs no record, so it is not among `active` even if it is on.
        let wanted = wanted.filter(|(id, _)| !id.ends_with(SKILLS_DIR));
        let note = |(id, (_, path)): (&String, &(bool, Utf8PathBuf))| {
            Diagnostic::new(
                Code::PluginNotEnabled,
                format!("the project asks for the plugin `{id}`, which stays off"),
            )
            .with_path(path.as_path())
        };
        wanted.take(100).map(note).collect()
    }
}

pub(super) fn why_off(id: &str, file: &Utf8Path) -> String {
    format!("`enabledPlugins` in {file} switches `{id}` off")
}

impl PluginFiles<'_> {
    /// Merges the files at `paths`, lowest first.
    fn switches(
        &mut self,
        paths: impl IntoIterator<Item = Utf8PathBuf>,
        origin: impl Fn(&Utf8Path) -> Origin,
        merge: Merge,
    ) -> Option<Choices> {
        let mut switches = Choices::new();
        for path in paths {
            let mut settings =
                match document::read(self.fs, &path, &origin(&path), &mut self.consulted) {
                    Ok(settings) => settings,
                    Err(cause) => return self.invalid(&path, &cause, ALL_OFF),
                };
            settings.sort_keys();
            let entries = &settings["enabledPlugins"];
            if !entries.is_null() && entries.as_map().is_none() {
                return self.invalid(&path, "`enabledPlugins` is not an object", ALL_OFF);
            }
            for (id, value) in entries.fields() {
                let on = value.as_str().and_then(|word| word.parse().ok()).or_else(|| {
                    self.invalid(&path, &format!("`{id}` is neither true nor false"), "it is off")
                });
                if merge == Merge::LastWins || !matches!(switches.get(id), Some((false, _))) {
                    switches.insert(id.to_owned(), (on == Some(true), path.clone()));
                }
            }
        }
        Some(switches)
    }
}
