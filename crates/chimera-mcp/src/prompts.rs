//! What the owner gets: a prompt for each skill and command that a user may invoke.

use chimera_interop::{Invocation, Skill};
use chimera_model::limits::DESCRIPTION_CHARS;
use chimera_model::text;
use chimera_prompt::{INERT_NOTE, inert};
use rmcp::model::{
    GetPromptRequestParams, GetPromptResult, Prompt, PromptArgument, PromptMessage, Role,
};

use crate::snapshot::{Snapshot, echo};

const ARGUMENTS: &str = "arguments";
/// OpenCode fetches a prompt with this as its arguments, and later puts the real ones in its place.
const DEFERRED: &str = "$1";
/// Holds the place of deferred arguments while the text around them is made inert.
const GAP: &str = "\u{FFFC}";

/// All of them, on one page, since some clients never ask for a second.
pub(crate) fn list(snapshot: &Snapshot) -> Vec<Prompt> {
    let skills = snapshot.skills().iter();
    skills.filter(|skill| skill.invocation() != Invocation::ModelOnly).map(describe).collect()
}

fn describe(skill: &Skill) -> Prompt {
    let line = |words| text::shorten(&text::one_line(words), DESCRIPTION_CHARS).into_owned();
    let mut description = line(skill.description());
    if skill.source().is_foreign() {
        description += &format!(" (source: {})", line(skill.source().as_str()));
    }
    let hint = line(skill.argument_hint().unwrap_or("Arguments, if any"));
    let argument = PromptArgument::new(ARGUMENTS).with_description(hint).with_required(false);
    Prompt::new(skill.name().as_str(), Some(description), Some(vec![argument]))
}

pub(crate) fn get(
    snapshot: &Snapshot,
    request: &GetPromptRequestParams,
) -> Result<GetPromptResult, String> {
    let skill = snapshot.skill(&request.name)?;
    if skill.invocation() == Invocation::ModelOnly {
        return Err(format!("the skill `{}` is for the model alone", skill.name()));
    }
    let mut arguments = "";
    for (key, value) in request.arguments.iter().flatten() {
        arguments = value.as_str().filter(|_| key == ARGUMENTS).ok_or_else(|| {
            format!("`{}` is not understood; a prompt takes one string, `{ARGUMENTS}`", echo(key))
        })?;
    }
    let is_deferred = arguments == DEFERRED;
    let arguments = if is_deferred { GAP } else { arguments };
    let activation = snapshot.session.activate_as_owner(skill, arguments);
    let activation = activation.map_err(|error| error.to_string())?;
    let pieces =
        if is_deferred { activation.text().split(GAP).collect() } else { vec![activation.text()] };
    Ok(GetPromptResult::new(vec![PromptMessage::new_text(Role::User, join_inert(&pieces))]))
}

/// The text of a prompt in which the client finds nothing to act on but the gaps between `pieces`.
fn join_inert(pieces: &[&str]) -> String {
    let inert_pieces: Vec<String> = pieces.iter().copied().map(inert).collect();
    let text = inert_pieces.join(DEFERRED);
    if inert_pieces == pieces { text } else { format!("{text}\n\n{INERT_NOTE}") }
}
