//! The keys that restrict an agent in every dialect. What cannot be read is read the narrower way.

use chimera_model::{Agent, Code, Diagnostic, InvalidToolList, ToolRule, Value};

use super::AgentFile;
use crate::dialect::Dialect;
use crate::entry::Entry;
use crate::header::MERGE;
use crate::schema::same_key;

/// Modes that leave the session as it is.
const NEUTRAL_MODES: [&str; 4] = ["default", "manual", "ask", "inherit"];
/// Modes that would skip the owner's approval.
const WIDER_MODES: [&str; 6] =
    ["acceptEdits", "auto", "dontAsk", "bypassPermissions", "delegate", "ignore"];

pub(super) fn apply(mut agent: Agent, file: &mut AgentFile<'_, '_>) -> Result<Agent, Diagnostic> {
    if let Some(entry) = file.header.entries.iter().find(|entry| entry.written == MERGE) {
        return Err(file.unreadable_restriction(entry, "it may bring in a restriction"));
    }
    for entry in file.header.take_all("tools") {
        let list = rules(&entry, file, ToolRule::parse_list).unwrap_or_else(|cause| {
            entry.report_invalid(
                file.report,
                "tool names separated by commas",
                &format!("the agent gets no tools ({cause})"),
            );
            Vec::new()
        });
        if entry.value == Value::Null {
            let blank =
                Diagnostic::new(Code::ValueInvalid, "`tools` is blank, so the agent gets no tools");
            file.report.push(
                &entry.span,
                blank.with_remedy("write `[]` for none, or remove the line to inherit"),
            );
        }
        agent = agent.with_tools(list);
    }
    for entry in file.header.take_all("disallowedTools") {
        // `Bash: true` on the next line, with its indentation lost.
        let orphan = file
            .header
            .entries
            .iter()
            .find(|next| next.key.is_none() && ToolRule::named(&next.written).is_known());
        if let Some(orphan) = orphan.filter(|_| entry.value == Value::Null) {
            return Err(file.unreadable_restriction(
                &entry,
                &format!("it is blank, and `{}` stands as a key", orphan.written),
            ));
        }
        let denied = rules(&entry, file, ToolRule::parse_denials);
        agent =
            agent.with_denied(denied.map_err(|cause| file.unreadable_restriction(&entry, &cause))?);
    }
    for entry in file.header.take_all("permissionMode") {
        let is_one_of = |modes: &[&str]| {
            entry
                .value
                .as_str()
                .is_some_and(|mode| modes.iter().any(|known| same_key(known, mode.trim())))
        };
        if is_one_of(&WIDER_MODES) {
            agent = file.ignore_wider_mode(agent, &entry);
        } else if entry.value != Value::Null && !is_one_of(&NEUTRAL_MODES) {
            if !is_one_of(&["plan"]) {
                entry.report_invalid(file.report, "`default` or `plan`", "it counts as `plan`");
            }
            agent = agent.with_plan_mode();
        }
    }
    if file.header.take_restriction("readonly", true, file.report) {
        agent = agent.with_plan_mode();
    }
    Ok(flag_other_dialects(agent, file))
}

/// Flags each key that restricts in another harness's format, but not in this file's.
fn flag_other_dialects(agent: Agent, file: &AgentFile<'_, '_>) -> Agent {
    let unknown = file.header.entries.iter().filter(|entry| entry.key.is_none());
    unknown.fold(agent, |agent, entry| {
        // Codex's own `[tools]` is no restriction, and its dialect has said so.
        let is_own = file.dialect.schema.keys().any(|key| same_key(key.name, &entry.written));
        let restricts = |dialect: &&&Dialect| {
            dialect.schema.keys().any(|key| key.restricts() && same_key(key.name, &entry.written))
        };
        match Dialect::harnesses().iter().find(restricts).filter(|_| !is_own) {
            Some(other) => {
                let why = format!("it restricts only in {}'s format", other.name());
                file.ignore(agent, entry, Code::RestrictionIgnored, &entry.written, &why)
            }
            None => agent,
        }
    })
}

fn rules(
    entry: &Entry,
    file: &AgentFile<'_, '_>,
    parse: fn(&str) -> Result<Vec<ToolRule>, InvalidToolList>,
) -> Result<Vec<ToolRule>, String> {
    let items = entry.items().ok_or("it is not a list of names")?;
    // YAML splits `[Agent(a, b)]` at the comma, so the items are joined again first.
    let rules = parse(&items.join(", ")).map_err(|error| error.to_string())?;
    Ok(rules.into_iter().map(|rule| file.dialect.translate(rule)).collect())
}

impl AgentFile<'_, '_> {
    pub(crate) fn ignore_wider_mode(&self, agent: Agent, entry: &Entry) -> Agent {
        let what = format!("{} {}", entry.written, entry.value.as_str().unwrap_or_default());
        self.ignore(
            agent,
            entry,
            Code::PermissionModeIgnored,
            &what,
            "a file cannot raise the posture",
        )
    }

    pub(crate) fn unreadable_restriction(&self, entry: &Entry, cause: &str) -> Diagnostic {
        let problem =
            format!("`{}` cannot be read ({cause}), so the agent is not loaded", entry.written);
        self.report.refusal(&entry.span, Code::RestrictionUnreadable, problem)
    }
}
