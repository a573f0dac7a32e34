//! Many skills or agents at once, each as it would be shown alone.

use std::sync::Arc;

use camino::Utf8PathBuf;
use chimera_discovery::Catalog;
use chimera_model::{Agent, Definition, Diagnostic, Kind, Name, Refusal, Skill, Source};
use chimera_prompt::Activation;
use serde::Serialize;

use super::problems::Problems;
use super::unapproved::{UnapprovedEntry, held_back};
use super::{AgentDetail, SkillDetail};
use crate::{Error, Run, Session};

/// Skills that were each activated: `skills list --full`.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct FullSkillList {
    /// The skills, in the order given.
    pub skills: Vec<SkillDetail>,
    /// The skills that could not be activated.
    pub refused: Vec<RefusedEntry>,
    /// The skills that wait for approval. The key is absent if there are none.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub unapproved: Vec<UnapprovedEntry>,
    /// Every problem of the scan.
    pub diagnostics: Vec<Diagnostic>,
}

impl FullSkillList {
    /// Calls `activate` on each of `skills`, which are from `catalog`. This blocks on the disk.
    ///
    /// Their text goes on the ledger of `session`.
    pub fn new<'a>(
        session: &Session,
        catalog: &Catalog,
        skills: impl IntoIterator<Item = &'a Skill>,
        activate: impl Fn(&Session, &Skill) -> Result<Activation, Error>,
    ) -> FullSkillList {
        let problems = Problems::in_scan(catalog);
        let (skills, refused) = each_alone(session, skills, |alone, skill| {
            Ok(SkillDetail::with_problems(&activate(alone, skill)?, &problems))
        });
        let unapproved = held_back(catalog, &[Kind::Skill]);
        FullSkillList { skills, refused, unapproved, diagnostics: catalog.diagnostics().to_vec() }
    }
}

/// Agents that were each started: `agents list --full`.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct FullAgentList {
    /// The agents, in the order given. The `taint` of each is only what its own start added.
    pub agents: Vec<AgentDetail>,
    /// The agents that could not be started.
    pub refused: Vec<RefusedEntry>,
    /// The agents that wait for approval. The key is absent if there are none.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub unapproved: Vec<UnapprovedEntry>,
    /// Every problem of the scan.
    pub diagnostics: Vec<Diagnostic>,
}

impl FullAgentList {
    /// Calls `start` on each of `agents`, which are from `catalog`. This blocks on the disk.
    ///
    /// Their text goes on the ledger of `session`.
    pub fn new<'a>(
        session: &Session,
        catalog: &Catalog,
        agents: impl IntoIterator<Item = &'a Agent>,
        start: impl Fn(&Session, &Agent) -> Result<Run, Error>,
    ) -> FullAgentList {
        let problems = Problems::in_scan(catalog);
        let (agents, refused) = each_alone(session, agents, |alone, agent| {
            Ok(AgentDetail::with_problems(&start(alone, agent)?, catalog, &problems))
        });
        let unapproved = held_back(catalog, &[Kind::Agent]);
        FullAgentList { agents, refused, unapproved, diagnostics: catalog.diagnostics().to_vec() }
    }
}

/// A skill or an agent that a full list lacks.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct RefusedEntry {
    /// Its name.
    pub name: Name,
    /// Where it was found.
    pub source: Source,
    /// Its file, unless it is in memory.
    pub path: Option<Utf8PathBuf>,
    /// What `show` would have said.
    #[serde(flatten)]
    pub refusal: Refusal,
}

/// Shows each definition in a session of its own, so that no entry repeats its neighbours' taint.
fn each_alone<'a, D: Copy + Into<Definition<'a>>, T>(
    session: &Session,
    definitions: impl IntoIterator<Item = D>,
    show: impl Fn(&Session, D) -> Result<T, Error>,
) -> (Vec<T>, Vec<RefusedEntry>) {
    let (mut shown, mut refused, scan) = (Vec::new(), Vec::new(), Arc::default());
    for definition in definitions {
        let alone = session.apart(&scan);
        match show(&alone, definition) {
            Ok(detail) => shown.push(detail),
            Err(error) => {
                let definition = definition.into();
                refused.push(RefusedEntry {
                    name: definition.name().clone(),
                    source: definition.origin().source().clone(),
                    path: definition.origin().path().map(Into::into),
                    refusal: error.into(),
                });
            }
        }
        session.taint().restore(alone.taint().save());
    }
    (shown, refused)
}
