//! The shell commands that a body asks for.

use std::collections::HashSet;

use chimera_model::{Ask, AskKind, Harness, Skill};
use chimera_prompt::shell_snippets;

/// Each `` !`command` `` in `text`, whatever comes before it, as OpenCode finds them.
pub(super) fn anywhere(mut text: &str) -> Vec<&str> {
    let mut commands = Vec::new();
    // Few texts have any, and this search is several times as fast as the one below.
    if !text.contains("!`") {
        return commands;
    }
    while let Some((command, rest)) = text.split_once("!`").and_then(|(_, on)| on.split_once('`')) {
        commands.extend(Some(command.trim()).filter(|command| !command.is_empty()));
        text = rest;
    }
    commands
}

/// The shell commands in the body of `skill`, for any harness that reads such a file.
pub(super) fn of_skill(skill: &Skill) -> Vec<Ask> {
    let ask = |command: &str| Ask::new(AskKind::ShellSnippet, command, skill.origin().path());
    let usual = shell_snippets(skill);
    let mut asks = Vec::from_iter(usual.iter().copied().map(ask));
    if matches!(skill.harness(), None | Some(Harness::OpenCode)) {
        // Prose such as "the `!` operator" is among these, so they say who would run them.
        let usual = HashSet::<&str>::from_iter(usual);
        let more = anywhere(skill.body().unwrap_or_default()).into_iter();
        let more = more.filter(|command| !usual.contains(command));
        asks.extend(more.map(|command| ask(&format!("{command} (in OpenCode)"))));
    }
    asks
}
