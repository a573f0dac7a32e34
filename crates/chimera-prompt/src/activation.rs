//! A skill as the model gets it.

use std::fmt;
use std::ops::Range;

use camino::{Utf8Path, Utf8PathBuf};
use chimera_model::limits::{ACTIVATION_BYTES, LISTED_RESOURCES};
use chimera_model::{Diagnostic, Effort, Form, Resource, Skill};

use crate::arguments::Arguments;
use crate::defuse;
use crate::fence::Fence;
use crate::parts::PartSize;
use crate::placeholders::Variables;
use crate::requests::Requests;
use crate::snippet::Snippet;
use crate::template::Template;

const CLOSE: &str = "\n</skill_content>";

/// Builds the text of an activated skill from a skill that has its body.
///
/// ```
/// use chimera_prompt::{Handle, Origin, Scope, Skill, SkillPrompt, Source};
///
/// let origin = Origin::new(Scope::User, Source::native("mine"));
/// let skill = Skill::new(Handle::new("fix")?, "Fixes", origin).with_body("Fix $ARGUMENTS for $0.10.");
/// let activation = SkillPrompt::new(&skill).with_arguments("the build").render()?;
/// assert!(activation.text().contains("Fix the build for $0.10."));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct SkillPrompt<'a> {
    skill: &'a Skill,
    arguments: Arguments,
    variables: Variables<'a>,
    resources: Vec<Resource>,
}

/// An activated skill.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Activation {
    skill: Skill,
    text: String,
    /// Where the body is in the text, inside any fence.
    body: Range<usize>,
    /// Where what follows the body and its fence is.
    appendix: Range<usize>,
    resources: Vec<Resource>,
    requests: Requests,
}

/// A skill that, with its arguments put in, is over the limit of 2 MiB.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the skill `{0}` would be over 2 MiB once activated; shorten it or its arguments")]
pub struct TooLarge(chimera_model::Name);

impl<'a> SkillPrompt<'a> {
    /// The prompt of `skill`, with no arguments.
    pub fn new(skill: &'a Skill) -> SkillPrompt<'a> {
        let (arguments, variables, resources) = Default::default();
        SkillPrompt { skill, arguments, variables, resources }
    }

    /// Sets its arguments. Those that no placeholder takes are appended.
    #[must_use]
    pub fn with_arguments(self, arguments: impl Into<Arguments>) -> SkillPrompt<'a> {
        SkillPrompt { arguments: arguments.into(), ..self }
    }

    /// Sets the value of `${CLAUDE_PROJECT_DIR}`.
    #[must_use]
    pub fn with_project(mut self, dir: &'a Utf8Path) -> SkillPrompt<'a> {
        self.variables.project = Some(dir);
        self
    }

    /// Sets the value of `${CLAUDE_SESSION_ID}`.
    #[must_use]
    pub fn with_session_id(mut self, id: &'a str) -> SkillPrompt<'a> {
        self.variables.session_id = Some(id);
        self
    }

    /// Sets the value of `${CLAUDE_EFFORT}`.
    #[must_use]
    pub fn with_effort(mut self, effort: Effort) -> SkillPrompt<'a> {
        self.variables.effort = Some(effort);
        self
    }

    /// Sets the files in its folder. The first 200 are listed.
    #[must_use]
    pub fn with_resources(self, resources: Vec<Resource>) -> SkillPrompt<'a> {
        SkillPrompt { resources, ..self }
    }

    /// Renders it. A repository's or plugin's body is fenced. No command in it is run.
    pub fn render(self) -> Result<Activation, TooLarge> {
        let SkillPrompt { skill, arguments, variables, mut resources } = self;
        let too_large = || TooLarge(skill.name().clone());
        let template = Template::of_skill(skill, arguments, variables);
        let body = template.expand(skill.body().unwrap_or_default()).ok_or_else(too_large)?;
        let requests = Requests::of(skill, &template);

        let mut paragraphs = Vec::new();
        if !requests.snippets.is_empty() {
            paragraphs.push("The commands marked with `!` above were not run.".to_owned());
        }
        // A skill with a folder is told below where its files are, so only a command needs this.
        if !requests.attachments.is_empty() && skill.form() == Form::Command {
            paragraphs.push("The files named above were not attached.".to_owned());
        }
        if let Some(dir) = skill.dir() {
            paragraphs.push(format!(
                "Skill directory: {}\nRelative paths in this skill start there.",
                defuse::path(dir)
            ));
        }
        let unlisted = resources.split_off(resources.len().min(LISTED_RESOURCES));
        if !resources.is_empty() {
            let files: String = resources
                .iter()
                .map(|file| format!("<file>{}</file>\n", defuse::xml(file.path().as_str())))
                .collect();
            let more = if unlisted.is_empty() {
                ""
            } else {
                "<note>More files are there than are listed.</note>\n"
            };
            paragraphs.push(format!("<skill_resources>\n{files}{more}</skill_resources>"));
        }

        let fence = Fence::unless_owners(skill.origin()).unwrap_or_default();
        let mut text = String::new();
        let mut append = |piece: &str| {
            text += piece;
            text.len() - piece.len()..text.len()
        };
        append(&opening(skill));
        append(&fence.open);
        let body = append(&defuse::block(&body));
        append(&fence.close);
        let appendix =
            append(&String::from_iter(paragraphs.iter().flat_map(|paragraph| ["\n\n", paragraph])));
        append(CLOSE);
        if text.len() > ACTIVATION_BYTES {
            return Err(too_large());
        }
        Ok(Activation { skill: skill.clone(), text, body, appendix, resources, requests })
    }
}

fn opening(skill: &Skill) -> String {
    let source = skill.source();
    let source = if source.is_foreign() {
        format!(" source=\"{}\"", defuse::xml(source.as_str()))
    } else {
        String::new()
    };
    format!("<skill_content name=\"{}\"{source}>\n", defuse::xml(skill.name().as_str()))
}

impl Activation {
    /// The text for the model.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// The text in parts of at most `size`, each with the skill's label and a whole fence.
    pub fn parts(&self, size: PartSize) -> Vec<String> {
        let Activation { text, body, appendix, .. } = self;
        if size.holds(text) {
            return vec![text.clone()];
        }
        let close = [&text[body.end..appendix.start], CLOSE].concat();
        let mut parts = size.split_between(&text[..body.start], &text[body.clone()], &close);

        // The list of files ends the last part if there is room, and else gets parts of its own.
        if let Some(last) = parts.last_mut() {
            let ended = [&last[..last.len() - CLOSE.len()], &text[appendix.start..]].concat();
            if size.holds(&ended) {
                *last = ended;
                return parts;
            }
        }
        let open = opening(&self.skill);
        let pieces = size.without(&open).without(CLOSE).split(text[appendix.clone()].trim_start());
        parts.extend(pieces.into_iter().map(|piece| [&open, piece, CLOSE].concat()));
        parts
    }

    /// The skill as it was read for this activation.
    pub fn skill(&self) -> &Skill {
        &self.skill
    }

    /// The resource files that the text lists.
    pub fn resources(&self) -> &[Resource] {
        &self.resources
    }

    /// The shell commands whose output it asks for, in order. None was run.
    ///
    /// They come from the file alone. Do not search the text for more, since it holds the arguments.
    pub fn snippets(&self) -> &[Snippet] {
        &self.requests.snippets
    }

    /// The files that it asks to have attached, absolute or relative to the project.
    ///
    /// None was read or checked. A host that attaches one should first authorize it as a read.
    pub fn attachments(&self) -> &[Utf8PathBuf] {
        &self.requests.attachments
    }

    /// What the skill asked for and did not get.
    pub fn notes(&self) -> &[Diagnostic] {
        &self.requests.notes
    }
}

impl fmt::Display for Activation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}
