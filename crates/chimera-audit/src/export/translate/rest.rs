//! What an agent asks for besides tools, and what becomes of it in a target.

use chimera_model::{Invocation, PLUGIN_ROOT};

use super::draft::Draft;

/// The keys that change what an agent does, and that never travel.
const LEFT_BEHIND: [&str; 6] =
    ["hooks", "mcpServers", "memory", "skills", "initialPrompt", "timeout_mins"];

/// A restriction that is not about tools, and that only some targets can say.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Restriction {
    ManualOnly,
    MaxTurns,
    Isolation,
}

/// Records what is different in a target that `applies` only these restrictions.
pub(super) fn account_for(draft: &mut Draft<'_>, applies: &[Restriction]) {
    let agent = draft.agent;
    if agent.invocation() == Invocation::ManualOnly && !applies.contains(&Restriction::ManualOnly) {
        draft.gain("automatic use by the model");
    }
    if agent.max_turns().is_some() && !applies.contains(&Restriction::MaxTurns) {
        draft.lose("maxTurns");
        draft.note("cannot limit an agent's turns");
    }
    if agent.isolation().is_some() && !applies.contains(&Restriction::Isolation) {
        draft.lose("isolation");
        draft.note("runs an agent in the checkout itself, and not in a worktree");
    }
    for key in LEFT_BEHIND.into_iter().filter(|key| agent.header().get(key).is_some()) {
        draft.lose(key);
        draft.note(format!("is not given an agent's `{key}`"));
    }
    if agent.model().is_some_and(|model| model != "inherit") {
        draft.note("runs it on the conversation's model");
    }
    if agent.origin().plugin().is_some() && agent.body().contains(PLUGIN_ROOT) {
        draft.note("does not put the plugin's folder in place of `${CLAUDE_PLUGIN_ROOT}`");
    }
}
