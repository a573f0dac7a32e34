//! What the target already has, apart from exports.

use chimera_discovery::Candidate;
use chimera_model::{Agent, Code, Diagnostic, Harness, Origin, Precedence, Row, Scope};

use super::base::Base;
use super::translate::Translation;
use crate::compare::{HarnessAgents, HindranceKind, file_id};

pub(super) struct Target {
    pub(super) harness: Harness,
    /// Absent if the export goes to a folder of the owner's choice.
    pub(super) agents: Option<HarnessAgents>,
}

/// What an agent needs, given what the target makes of its own file.
pub(super) enum Need {
    /// No export would add anything, for this reason.
    Nothing(String),
    /// The file is one of the target's own, so no copy can take its place.
    Mending(Diagnostic),
    /// The target loads the file too widely under this name, so the export has to hide it.
    Override(String),
    Copy,
}

impl Target {
    pub(super) fn need_of(&self, candidate: &Candidate, agent: &Agent) -> Need {
        let Some(agents) = &self.agents else { return Need::Copy };
        let (origin, title) = (agent.origin(), self.harness.display_name());
        let (is_own, is_plugins) = (self.owns(origin), origin.plugin().is_some());
        // The target knows nothing of another harness's settings.
        let is_narrowed = candidate.narrowed_by().is_some()
            || agent.notes().iter().any(|note| note.code() == Code::NarrowedBySettings);
        match agents.verdict_on(origin) {
            Some(Ok(loading))
                if loading.ignores.is_empty() && (is_own || is_plugins || !is_narrowed) =>
            {
                Need::Nothing(format!("{title} already loads it, with all its restrictions"))
            }
            Some(Ok(loading)) if is_own => Need::Mending(loading.ignores[0].diagnostic.clone()),
            Some(Ok(loading)) if !is_plugins => Need::Override(loading.name.to_string()),
            Some(Err(why))
                if is_own
                    && matches!(why.kind(), HindranceKind::Rejected | HindranceKind::Breaks) =>
            {
                Need::Mending(why.error(self.harness, origin))
            }
            _ if is_own => Need::Nothing(format!("it is in {title}'s own folder already")),
            _ => Need::Copy,
        }
    }

    /// Makes `translation` take the place of `source`, which the target loads as `name`.
    pub(super) fn hide_source(
        &self,
        translation: &mut Translation,
        name: &str,
        source: &Origin,
    ) -> Result<(), String> {
        let id = source.own_file().and_then(|file| file_id(self.harness, file));
        match id.zip(Row::of(self.harness).agent_suffix) {
            Some((id, suffix)) => translation.file = format!("{id}{suffix}").into(),
            None if translation.name == name => {}
            None => {
                let other = &translation.name;
                return Err(format!(
                    "an export would be called `{other}`, and not hide it; give it that name"
                ));
            }
        }
        Ok(())
    }

    /// A name of `translation` that the target already has, and the other file that gives it.
    ///
    /// One project's file does not keep an agent from the home, which all the others read.
    pub(super) fn rival<'t>(
        &self,
        translation: &'t Translation,
        source: &Origin,
        base: &Base,
    ) -> Option<(&'t str, &Origin)> {
        let agents = self.agents.as_ref()?;
        let names =
            [translation.name.as_str()].into_iter().chain(file_id(self.harness, &translation.file));
        names.filter_map(|name| Some((name, agents.holder_of(name)?))).find(|(_, holder)| {
            holder.identity() != source.identity()
                && (*base != Base::Home || holder.scope() != Scope::Project)
        })
    }

    /// Whether it prefers an agent in `other` to a namesake in `base`, where a scan does not.
    pub(super) fn prefers(&self, other: &Base, base: &Base) -> bool {
        match (Row::of(self.harness).agent_precedence, other, base) {
            (Precedence::Home, Base::Home, Base::Project(_)) => true,
            (Precedence::Outermost, Base::Project(outer), Base::Project(inner)) => {
                inner != outer && inner.starts_with(outer)
            }
            _ => false,
        }
    }

    fn owns(&self, origin: &Origin) -> bool {
        let dirs = Row::of(self.harness).agents;
        let mut dirs = dirs.project.iter().chain(dirs.user);
        dirs.any(|dir| *dir == origin.source().as_str())
            || (origin.is_in_settings() && self.harness == Harness::OpenCode)
    }
}
