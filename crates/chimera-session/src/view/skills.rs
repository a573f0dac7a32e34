use camino::Utf8PathBuf;
use chimera_discovery::Catalog;
use chimera_model::{Diagnostic, Header, Invocation, Kind, Skill, ToolList, ToolRule};
use chimera_prompt::{Activation, Snippet};
use serde::ser::{Serialize, SerializeStruct, Serializer};

use super::problems::Problems;
use super::section::estimate_tokens;
use super::unapproved::{UnapprovedEntry, held_back};
use crate::Matches;

/// The loaded skills: `skills list`.
#[derive(Clone, Debug, serde::Serialize)]
#[non_exhaustive]
pub struct SkillList {
    /// The skills, in the catalog's order.
    pub skills: Vec<SkillEntry>,
    /// The skills that wait for approval. The key is absent if there are none.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub unapproved: Vec<UnapprovedEntry>,
    /// Every problem of the scan.
    pub diagnostics: Vec<Diagnostic>,
}

impl SkillList {
    /// All the skills of `catalog`.
    pub fn new(catalog: &Catalog) -> SkillList {
        SkillList {
            skills: catalog.skills().iter().map(SkillEntry::new).collect(),
            unapproved: held_back(catalog, &[Kind::Skill]),
            diagnostics: catalog.diagnostics().to_vec(),
        }
    }
}

/// The best matches for a query: `skills search`.
#[derive(Clone, Debug, serde::Serialize)]
#[non_exhaustive]
pub struct SkillMatches {
    /// The skills, best first. A name-only one has no description here.
    pub skills: Vec<SkillEntry>,
    /// What the model gets.
    pub prompt: String,
    /// The skills that wait for approval, and were not searched. The key is absent if there are none.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub unapproved: Vec<UnapprovedEntry>,
    /// Every problem of the scan.
    pub diagnostics: Vec<Diagnostic>,
}

impl SkillMatches {
    /// The view of `matches`, whose skills are from `catalog`.
    pub fn new(matches: &Matches, catalog: &Catalog) -> SkillMatches {
        let entry = |skill: &Skill| SkillEntry {
            skill: skill.clone(),
            is_described: !skill.is_name_only(),
        };
        SkillMatches {
            skills: matches.skills().iter().map(entry).collect(),
            prompt: matches.to_string(),
            unapproved: held_back(catalog, &[Kind::Skill]),
            diagnostics: catalog.diagnostics().to_vec(),
        }
    }
}

/// A skill in a list. It shares the skill, so a long list copies no text.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct SkillEntry {
    /// The skill. Its name, description, origin and form are serialised, and whether it is manual-only.
    pub skill: Skill,
    is_described: bool,
}

impl SkillEntry {
    fn new(skill: &Skill) -> SkillEntry {
        SkillEntry { skill: skill.clone(), is_described: true }
    }

    /// The description to show, which is empty for a name-only skill that a search found.
    pub fn description(&self) -> &str {
        if self.is_described { self.skill.description() } else { "" }
    }
}

impl Serialize for SkillEntry {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let skill = &self.skill;
        let mut entry = serializer.serialize_struct("SkillEntry", 7)?;
        entry.serialize_field("name", skill.name())?;
        entry.serialize_field("description", self.description())?;
        entry.serialize_field("source", skill.source())?;
        entry.serialize_field("scope", &skill.origin().scope())?;
        entry.serialize_field("path", &skill.origin().path())?;
        entry.serialize_field("manual_only", &(skill.invocation() == Invocation::ManualOnly))?;
        entry.serialize_field("form", &skill.form())?;
        entry.end()
    }
}

/// An activated skill: `skills show`.
#[derive(Clone, Debug, serde::Serialize)]
#[non_exhaustive]
pub struct SkillDetail {
    /// What a list says of it.
    #[serde(flatten)]
    pub entry: SkillEntry,
    /// What the model gets.
    pub content: String,
    /// The files beside it, by their paths below its folder.
    pub resources: Vec<Utf8PathBuf>,
    /// What it costs a model.
    pub estimated_tokens: SkillTokens,
    /// Whether it belongs in the owner's menus.
    pub user_invocable: bool,
    /// The hint shown while the owner types arguments.
    pub argument_hint: Option<String>,
    /// Its `allowed-tools`, which grant nothing.
    #[serde(flatten, serialize_with = "allowed_tools")]
    pub allowed_tools: ToolList,
    /// The shell commands whose output it asks for. None was run.
    pub snippets: Vec<Snippet>,
    /// The files that it asks to have attached. None was read.
    pub attachments: Vec<Utf8PathBuf>,
    /// Whether it asks to run in a subagent.
    pub fork: bool,
    /// The agent that it asks to be run by.
    pub agent: Option<String>,
    /// The model that it asks for.
    pub model: Option<String>,
    /// Its whole header, which nothing has vetted.
    pub header: Header,
    /// Codex's `agents/openai.yaml` in its folder.
    pub sidecar: Option<Header>,
    /// The problems of its own file, and of this activation.
    pub diagnostics: Vec<Diagnostic>,
}

/// A guess at the size of a skill's parts, at four bytes a token.
#[derive(Clone, Debug, serde::Serialize)]
#[non_exhaustive]
pub struct SkillTokens {
    /// What the model gets when the skill is activated.
    pub content: u64,
    /// Its name and description.
    pub listing: u64,
    /// All its resources.
    pub resources: u64,
}

impl SkillDetail {
    /// The view of `activation`, whose skill is from `catalog`.
    pub fn new(activation: &Activation, catalog: &Catalog) -> SkillDetail {
        SkillDetail::with_problems(activation, &Problems::in_scan(catalog))
    }

    pub(super) fn with_problems(activation: &Activation, problems: &Problems<'_>) -> SkillDetail {
        let (skill, resources) = (activation.skill(), activation.resources());
        let own = problems.of(skill.origin()).into_iter();
        let listing = skill.name().as_str().len() + skill.description().len();
        SkillDetail {
            entry: SkillEntry::new(skill),
            content: activation.text().to_owned(),
            resources: resources.iter().map(|resource| resource.path().to_owned()).collect(),
            estimated_tokens: SkillTokens {
                content: estimate_tokens(activation.text().len() as u64),
                listing: estimate_tokens(listing as u64),
                resources: estimate_tokens(resources.iter().map(|resource| resource.size()).sum()),
            },
            user_invocable: skill.invocation() != Invocation::ModelOnly,
            argument_hint: skill.argument_hint().map(Into::into),
            allowed_tools: skill.allowed_tool_list().clone(),
            snippets: activation.snippets().to_vec(),
            attachments: activation.attachments().to_vec(),
            fork: skill.forks(),
            agent: skill.agent().map(Into::into),
            model: skill.model().map(Into::into),
            header: skill.header().clone(),
            sidecar: skill.sidecar().cloned(),
            diagnostics: own.chain(activation.notes()).cloned().collect(),
        }
    }
}

/// Doubt has a key of its own, so that a script that loops over the rules always gets a list or null.
fn allowed_tools<S: Serializer>(list: &ToolList, serializer: S) -> Result<S::Ok, S::Error> {
    let rules: Vec<String> = list.rules().iter().map(ToolRule::to_string).collect();
    let mut keys = serializer.serialize_struct("AllowedTools", 2)?;
    keys.serialize_field("allowed_tools", &(*list != ToolList::Absent).then_some(rules))?;
    keys.serialize_field("allowed_tools_unreadable", &(*list == ToolList::Unreadable))?;
    keys.end()
}
