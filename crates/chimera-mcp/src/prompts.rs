//! What the owner gets: a prompt for each skill and command that a user may invoke.

use std::collections::BTreeMap;
use std::iter;

use chimera_interop::{Invocation, Skill};
use chimera_model::limits::DESCRIPTION_CHARS;
use chimera_model::text;
use chimera_prompt::{INERT_NOTE, inert};
use rmcp::model::{
    GetPromptRequestParams, GetPromptResult, Prompt, PromptArgument, PromptMessage, Role,
};

use crate::client::TypedWords;
use crate::gaps;
use crate::snapshot::{Snapshot, echo};

const ARGUMENTS: &str = "arguments";
/// The arguments for a client that gives each one word. Its user sees them all, so they are few.
const WORDS: usize = 32;

/// All of them, on one page, since some clients never ask for a second.
pub(crate) fn list(snapshot: &Snapshot, typed_words: TypedWords) -> Vec<Prompt> {
    let skills = snapshot.skills().iter();
    let for_owner = skills.filter(|skill| skill.invocation() != Invocation::ModelOnly);
    for_owner.map(|skill| describe(skill, typed_words)).collect()
}

fn describe(skill: &Skill, typed_words: TypedWords) -> Prompt {
    let line = |words| text::shorten(&text::one_line(words), DESCRIPTION_CHARS).into_owned();
    let mut description = line(skill.description());
    if skill.source().is_foreign() {
        description += &format!(" (source: {})", line(skill.source().as_str()));
    }
    let hint = line(skill.argument_hint().unwrap_or("Arguments, if any"));
    let mut arguments = Vec::from_iter(argument_names(typed_words).map(PromptArgument::new));
    arguments[0].description = Some(hint);
    arguments[0].required = Some(typed_words == TypedWords::ToRequired);
    Prompt::new(skill.name().as_str(), Some(description), Some(arguments))
}

pub(crate) fn get(
    snapshot: &Snapshot,
    typed_words: TypedWords,
    request: &GetPromptRequestParams,
) -> Result<GetPromptResult, String> {
    let skill = snapshot.skill(&request.name)?;
    if skill.invocation() == Invocation::ModelOnly {
        return Err(format!("the skill `{}` is for the model alone", skill.name()));
    }
    let values = values(request, typed_words)?;
    let is_deferred = typed_words == TypedWords::Together && values == [gaps::DEFERRED];
    let arguments = match typed_words {
        _ if is_deferred => gaps::arguments(skill),
        // The client has taken off the quotes, so a value with a space is still one word.
        TypedWords::OneEach => Vec::from_iter(values.iter().map(ToString::to_string)).into(),
        TypedWords::Together | TypedWords::ToRequired => values.concat().into(),
    };
    let activation = snapshot.session.activate_as_owner(skill, arguments);
    let activation = activation.map_err(|error| error.to_string())?;
    let written = activation.text();
    let mut text = if is_deferred { gaps::inert_between(written) } else { inert(written) };
    if text != written {
        text.extend(["\n\n", INERT_NOTE]);
    }
    if is_deferred {
        text = gaps::mark(text);
    }
    if values.len() == WORDS {
        text += &format!(
            "\n\nOnly the first {WORDS} words of the user's command were put into this skill. \
             Any further words there belong to its arguments too."
        );
    }
    Ok(GetPromptResult::new(vec![PromptMessage::new_text(Role::User, text)]))
}

/// The names of a prompt's arguments: `arguments`, and where each takes a word, `2`, `3` and so on.
fn argument_names(typed_words: TypedWords) -> impl Iterator<Item = String> {
    let count = if typed_words == TypedWords::OneEach { WORDS } else { 1 };
    iter::once(ARGUMENTS.to_owned()).chain((2..=count).map(|number| number.to_string()))
}

/// The values that `request` has, in the order of the arguments.
fn values(request: &GetPromptRequestParams, typed_words: TypedWords) -> Result<Vec<&str>, String> {
    let names = Vec::from_iter(argument_names(typed_words));
    let mut values = BTreeMap::new();
    for (key, value) in request.arguments.iter().flatten() {
        let place = names.iter().position(|name| name == key);
        let (place, value) = place.zip(value.as_str()).ok_or_else(|| {
            format!("`{}` is not understood; a prompt takes one string, `{ARGUMENTS}`", echo(key))
        })?;
        values.insert(place, value);
    }
    Ok(values.into_values().collect())
}
