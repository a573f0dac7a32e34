//! The shell commands that a body asks for.

use chimera_model::{Ask, AskKind, Harness, Skill};
use chimera_prompt::shell_snippets;

/// Each `` !`command` `` in `text`, whatever comes before it, as OpenCode finds them.
pub(super) fn anywhere(mut text: &str) -> Vec<&str> {
    let mut commands = Vec::new();
    while let Some((command, rest)) = text.split_once("!`").and_then(|(_, on)| on.split_once('`')) {
        commands.extend(Some(command.trim()).filter(|command| !command.is_empty()));
        text = rest;
    }
    commands
}

/// The shell commands in the body of `skill`, for any harness that reads such a file.
pub(super) fn of_skill(skill: &Skill) -> Vec<Ask> {
    let mut commands = shell_snippets(skill);
    if matches!(skill.harness(), None | Some(Harness::OpenCode)) {
        commands.extend(anywhere(skill.body().unwrap_or_default()));
    }
    let ask = |command| Ask::new(AskKind::ShellSnippet, command, skill.origin().path());
    commands.into_iter().map(ask).collect()
}
