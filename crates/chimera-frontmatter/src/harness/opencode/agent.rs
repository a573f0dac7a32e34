//! OpenCode's agents.

use chimera_model::{Agent, Code, Diagnostic, Harness, Invocation, ToolRule};

use super::{narrow, rules, tools};
use crate::dialect::{AgentFile, Dialect, KEYS, Naming, Owner};
use crate::header::{COMMON, Entry, Key, Schema, Shape};

const OWN_KEYS: &[Key] = &[
    // `tools` is a map of switches here, so a broken one may hide a denial.
    Key::new("tools", Shape::Denial),
    Key::new("permission", Shape::Denial),
    Key::new("permissions", Shape::Denial),
    Key::new("disable", Shape::Denial),
    Key::new("disabled", Shape::Denial),
    Key::new("mode", Shape::Word),
    Key::new("hidden", Shape::Word),
    Key::new("steps", Shape::Word),
    Key::new("maxSteps", Shape::Word),
    Key::new("temperature", Shape::Word),
];

/// What a subagent lacks unless one of its rules names it.
const OFF_UNLESS_NAMED: [&str; 2] = ["Agent", "TodoWrite"];

pub(super) static DIALECT: Dialect = Dialect {
    naming: Naming::HeaderOrPath,
    schema: Schema(&[OWN_KEYS, KEYS, COMMON]),
    tool_names: tools::NAMES,
    how_to_restrict: "write `permission:` in its place, with lines such as `bash: deny` below it",
    has_table_of_tools: true,
    telltale_keys: &["mode", "permission"],
    read_settings,
    narrow: |agent, file| require_subagent(file).and_then(|()| apply_own_keys(agent, file)),
    ..Dialect::base(Owner::Harness(Harness::OpenCode), &read_agent)
};

fn read_agent(file: &mut AgentFile<'_, '_>) -> Result<Agent, Diagnostic> {
    let body = file.markdown()?;
    require_subagent(file)?;
    read_subagent(file, body)
}

/// Refuses an agent that OpenCode would not start as a subagent.
pub(crate) fn require_subagent(file: &mut AgentFile<'_, '_>) -> Result<(), Diagnostic> {
    let mode = file.header.take_text("mode", file.report).unwrap_or_default();
    if mode.trim().eq_ignore_ascii_case("primary") {
        let problem = "it has `mode: primary`, so it is not a subagent";
        return Err(Diagnostic::new(Code::NotASubagent, problem));
    }
    for key in ["disable", "disabled"] {
        if file.header.take_restriction(key, true, file.report) {
            return Err(Diagnostic::new(Code::NotASubagent, format!("it has `{key}: true`")));
        }
    }
    Ok(())
}

pub(crate) fn read_subagent(file: &mut AgentFile<'_, '_>, body: &str) -> Result<Agent, Diagnostic> {
    let mut agent = file.agent(body)?;
    agent = file.option(agent, "maxSteps", Agent::with_max_turns);
    agent = file.option(agent, "steps", Agent::with_max_turns);
    apply_own_keys(agent, file)
}

fn apply_own_keys(mut agent: Agent, file: &mut AgentFile<'_, '_>) -> Result<Agent, Diagnostic> {
    if file.header.take_restriction("hidden", true, file.report) {
        agent = agent.with_invocation(Invocation::ModelOnly);
    }
    let agent = apply_permissions(agent, file)?;
    Ok(apply_orphans(agent, file))
}

/// The settings of one file are one list of rules, so those for one agent override those for all.
fn read_settings(agent: Agent, file: &mut AgentFile<'_, '_>) -> Result<Agent, Diagnostic> {
    let entries = std::mem::take(&mut file.header.entries);
    let mut list = Vec::new();
    for entry in &entries {
        list.extend(rules::read(entry, file)?);
    }
    let (exceptions, rest) = narrow::split_off_exceptions(&list);
    Ok(narrow::apply(agent.with_exceptions(exceptions), &rest, file))
}

fn apply_permissions(mut agent: Agent, file: &mut AgentFile<'_, '_>) -> Result<Agent, Diagnostic> {
    let holds_rules = |entry: &mut Entry| {
        entry.is("permission")
            || entry.is("permissions")
            || (entry.is("tools") && !lists_names(entry))
    };
    let mut entries: Vec<Entry> = file.header.entries.extract_if(.., holds_rules).collect();
    // Whatever the order written, `tools` comes first, then `permission`, then `permissions`.
    entries.sort_by_key(|entry| (!entry.is("tools"), !entry.is("permission")));
    let mut lists = Vec::new();
    for entry in &entries {
        lists.push(rules::read(entry, file)?);
    }
    // OpenCode lets `permission` override `tools`. Any further list can only narrow.
    if let [tools, permission, ..] = &entries[..]
        && (tools.is("tools") && permission.written == "permission" && !permission.recovered)
    {
        let overrides = lists.remove(1);
        lists[0].extend(overrides);
    }
    if !file.header.entries.iter().any(|entry| entry.is("tools")) {
        let is_named = |tool: &&str| lists.iter().flatten().any(|rule| rule.names(tool));
        let unnamed = OFF_UNLESS_NAMED.into_iter().filter(|tool| !is_named(tool));
        agent = agent.with_denied(unnamed.map(ToolRule::named));
    }
    for list in &lists {
        agent = narrow::apply(agent, list, file);
    }
    Ok(agent)
}

/// Whether a `tools` is Claude Code's kind, which is read as in every other dialect.
///
/// Recovered text such as `bash: false` is a broken map, not a list.
fn lists_names(entry: &Entry) -> bool {
    let has_switch = |items: &[&str]| items.iter().any(|item| item.contains([':', '=']));
    entry.items().is_some_and(|items| !(entry.recovered && has_switch(&items)))
}

/// Applies each line such as `bash: deny` that has lost its indentation.
fn apply_orphans(mut agent: Agent, file: &mut AgentFile<'_, '_>) -> Agent {
    let is_orphan = |entry: &mut Entry| {
        let is_tool = DIALECT.knows_tool(&entry.written);
        entry.key.is_none()
            && (entry.is_one_of(&["deny", "ask"]) || (is_tool && !rules::allows_all(&entry.value)))
    };
    for entry in file.header.entries.extract_if(.., is_orphan).collect::<Vec<_>>() {
        let problem =
            format!("`{}` is not indented under `permission`, but it is applied", entry.written);
        let misplaced = Diagnostic::new(Code::RestrictionMisplaced, problem);
        let remedy = "indent it as the last line of `permission`";
        file.report.push(&entry.span, misplaced.with_remedy(remedy));
        agent = narrow::apply(agent, &[rules::Rule::denial(&entry)], file);
    }
    agent
}
