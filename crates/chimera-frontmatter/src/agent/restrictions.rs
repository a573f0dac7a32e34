//! The keys that restrict an agent in every dialect. What cannot be read is read the narrower way.

use chimera_model::limits::TOOL_RULES;
use chimera_model::{
    Agent, CanonicalTool, Code, Diagnostic, InvalidToolList, Invocation, ToolAccess, ToolRule,
    Vocabulary, text,
};

use crate::dialect::{AgentFile, Dialect, is_read_only};
use crate::header::{Entry, MANUAL_ONLY, tool_list};
use crate::parsed::Report;

/// Modes that leave the session as it is.
const NEUTRAL_MODES: [&str; 4] = ["default", "manual", "ask", "inherit"];
/// Modes that would skip the owner's approval.
const WIDER_MODES: [&str; 6] =
    ["acceptEdits", "auto", "dontAsk", "bypassPermissions", "delegate", "ignore"];

pub(super) fn apply(
    mut agent: Agent,
    file: &mut AgentFile<'_, '_>,
    dialect: &Dialect,
) -> Result<Agent, Diagnostic> {
    if let Some(entry) = file.header.lost_merge() {
        return Err(file.unreadable_restriction(entry, "it may bring in a restriction"));
    }
    for entry in file.header.take_all("tools") {
        let list = rules(&entry, dialect, tool_list::allowances).unwrap_or_else(|cause| {
            let outcome = format!("the agent gets no tools ({cause})");
            entry.report_invalid(file.report, "tool names separated by commas", &outcome);
            Vec::new()
        });
        if entry.value.is_null() {
            let problem = format!("`{}` is blank, so the agent gets no tools", entry.written);
            let blank = Diagnostic::new(Code::ValueInvalid, problem);
            file.report.push(&entry.span, blank.with_remedy("write `[]` to keep it so"));
        }
        // Advice to rename `allowedTools` to `tools` would break the file in such a harness.
        if let Some(harness) = dialect.harness().filter(|_| dialect.has_table_of_tools) {
            let name = harness.display_name();
            let remedy = format!("do not rename it: in {name}, `tools` is not a list of names");
            file.report.amend(&entry.span, Code::KeyMisspelled, |slip| slip.with_remedy(&remedy));
        }
        agent = within_limit(agent.with_tools(list))?;
    }
    for entry in file.header.take_all("disallowedTools") {
        let denied = rules(&entry, dialect, tool_list::denials);
        let denied = denied.map_err(|cause| file.unreadable_restriction(&entry, &cause))?;
        let denied = denied.into_iter().map(|rule| mend_slip(rule, &entry, dialect, file.report));
        agent = within_limit(agent.with_denied(denied))?;
    }
    for entry in file.header.take_all("permissionMode") {
        if entry.is_one_of(&WIDER_MODES) {
            agent = file.ignore_wider_mode(agent, &entry);
        } else if !entry.value.is_null() && !entry.is_one_of(&NEUTRAL_MODES) {
            if !entry.is_one_of(&["plan"]) {
                entry.report_narrowed(file.report, "plan", "it counts as `plan`");
            }
            agent = agent.with_plan_mode();
        }
    }
    let read_only = file.header.entries.extract_if(.., |entry| is_read_only(entry)).count() > 0;
    if file.header.take_restriction("readonly", true, file.report) || read_only {
        agent = agent.with_plan_mode();
    }
    if file.header.take_restriction(MANUAL_ONLY.name, true, file.report) {
        agent = agent.with_invocation(Invocation::ManualOnly);
    }
    within_limit(agent)
}

/// Makes a denial of `Wrte` remove Write too. The name stays, since the host may have such a tool.
fn mend_slip(
    rule: ToolRule,
    entry: &Entry,
    dialect: &Dialect,
    report: &mut Report<'_>,
) -> ToolRule {
    let is_foreign = CanonicalTool::named_elsewhere(rule.name()).next().is_some();
    if is_foreign || dialect.knows_tool(rule.name()) {
        return rule;
    }
    let own = dialect.own_tool_names();
    let known = Vocabulary::ALL.iter().flat_map(|vocabulary| vocabulary.names());
    let Some(&meant) = text::near(rule.name(), own.chain(known)).first() else { return rule };
    let problem = format!("`{}` is not a known tool, so `{meant}` is denied too", rule.name());
    let slip = Diagnostic::new(Code::ToolUnknown, problem).with_remedy(format!("write `{meant}`"));
    report.push(&entry.span, slip);
    let patterns = [rule.patterns(), dialect.translate(ToolRule::named(meant)).patterns()].concat();
    rule.with_patterns(patterns)
}

/// Rejects an agent whose lists together pass the limit, since leaving one out would widen it.
fn within_limit(agent: Agent) -> Result<Agent, Diagnostic> {
    let lists = if let ToolAccess::Listed(lists) = agent.tools() { &lists[..] } else { &[] };
    let allowed: usize = lists.iter().map(|list| list.len().max(1)).sum();
    if allowed + agent.denied().len() <= TOOL_RULES {
        return Ok(agent);
    }
    let problem = format!("it has over {TOOL_RULES} tool rules, so the agent is not loaded");
    Err(Diagnostic::new(Code::RestrictionUnreadable, problem)
        .with_remedy("allow the few tools that it needs, in place of the long lists"))
}

fn rules(
    entry: &Entry,
    dialect: &Dialect,
    parse: fn(&str) -> Result<Vec<ToolRule>, InvalidToolList>,
) -> Result<Vec<ToolRule>, String> {
    let items = entry.items().ok_or("it is not a list of names")?;
    // YAML splits `[Agent(a, b)]` at the comma, so the items are joined again first.
    let rules = parse(&items.join(", ")).map_err(|error| error.to_string())?;
    Ok(rules.into_iter().map(|rule| dialect.translate(rule)).collect())
}
