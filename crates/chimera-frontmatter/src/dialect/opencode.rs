//! OpenCode: maps of permissions, which can remove tools but never add one.

use chimera_model::{Agent, Code, Diagnostic, Invocation, ToolPattern, ToolRule, Value, text};

use super::{Dialect, Naming};
use crate::agent::{AgentFile, KEYS};
use crate::entry::Entry;
use crate::header::MERGE;
use crate::schema::{COMMON, Key, Schema, Shape};

const OWN_KEYS: &[Key] = &[
    // `tools` is a map of switches here, so a broken one may hide a denial.
    Key::new("tools", Shape::Denial),
    Key::new("permission", Shape::Denial),
    Key::new("permissions", Shape::Denial),
    Key::new("disable", Shape::Denial),
    Key::new("mode", Shape::Word),
    Key::new("hidden", Shape::Word),
    Key::new("steps", Shape::Word),
    Key::new("maxSteps", Shape::Word),
    Key::new("temperature", Shape::Word),
];

/// Permissions that are not about one tool, and that no session can enforce.
const NOT_TOOLS: [&str; 2] = ["external_directory", "doom_loop"];

pub(super) static DIALECT: Dialect = Dialect {
    name: "opencode",
    project_dirs: &[".opencode/agents", ".opencode/agent"],
    user_dirs: &["~/.config/opencode/agents", "~/.config/opencode/agent"],
    extension: "md",
    naming: Naming::HeaderOrPath,
    schema: Schema(&[OWN_KEYS, KEYS, COMMON]),
    tool_names: &[
        (&["read"], &["Read", "NotebookRead"]),
        (&["glob", "list"], &["Glob", "LS"]),
        // In OpenCode, all of these are the one `edit` permission.
        (
            &["edit", "write", "patch", "apply_patch", "multiedit"],
            &["Edit", "Write", "NotebookEdit"],
        ),
        (&["bash", "shell"], &["Bash", "PowerShell", "Monitor"]),
        (&["question"], &["AskUserQuestion"]),
    ],
    other_tool: |_| None,
    read,
};

fn read(file: &mut AgentFile<'_, '_>) -> Result<Agent, Diagnostic> {
    let body = file.markdown()?;
    if file
        .header
        .take_text("mode", file.report)
        .is_some_and(|mode| mode.trim().eq_ignore_ascii_case("primary"))
    {
        return Err(Diagnostic::new(
            Code::NotASubagent,
            "it has `mode: primary`, so it is not a subagent",
        ));
    }
    if file.header.take_restriction("disable", true, file.report) {
        return Err(Diagnostic::new(Code::NotASubagent, "it has `disable: true`"));
    }
    let mut agent = file.agent(body)?;
    if file.header.take_switch("hidden") == Some(true) {
        agent = agent.with_invocation(Invocation::ModelOnly);
    }
    agent = file.option(agent, "maxSteps", Agent::with_max_turns);
    agent = file.option(agent, "steps", Agent::with_max_turns);

    // A `tools` that lists names is Claude Code's kind, and is read with the other dialects'.
    let is_map = |entry: &mut Entry| {
        let lists_names = entry.items().is_some_and(|items| {
            !items.iter().any(|item| item.contains([':', '='])) || !entry.recovered
        });
        entry.is("permission") || entry.is("permissions") || (entry.is("tools") && !lists_names)
    };
    for entry in file.header.entries.extract_if(.., is_map).collect::<Vec<_>>() {
        let mut denied = Vec::new();
        denials(&entry.value, &mut denied).ok_or_else(|| {
            file.unreadable_restriction(&entry, "it is not a map of tools").with_remedy(
                "indent a line such as `bash: deny` below it for each tool, with no `-`",
            )
        })?;
        for name in denied {
            agent = if NOT_TOOLS.contains(&name) {
                file.ignore(
                    agent,
                    &entry,
                    Code::FieldIgnored,
                    name,
                    "only whole tools can be removed",
                )
            } else {
                agent.with_denied([denial(name)])
            };
        }
    }
    // `bash: deny` with its indentation lost.
    let is_orphan = |entry: &mut Entry| {
        let is_tool =
            ToolRule::named(&entry.written).is_known() || DIALECT.meaning(&entry.written).is_some();
        entry.key.is_none()
            && (matches!(entry.value.as_str(), Some("deny" | "ask"))
                || (is_tool && !allows(&entry.value)))
    };
    for entry in file.header.entries.extract_if(.., is_orphan) {
        let problem =
            format!("`{}` is not indented under `permission`, but it is applied", entry.written);
        file.report.push(
            &entry.span,
            Diagnostic::new(Code::RestrictionMisplaced, problem).with_remedy("indent it"),
        );
        agent = agent.with_denied([denial(&entry.written)]);
    }
    Ok(agent)
}

/// Collects the keys of `map` that are not wholly allowed. `None` means that it is no such map.
fn denials<'a>(map: &'a Value, denied: &mut Vec<&'a str>) -> Option<()> {
    match map {
        Value::Null => {}
        Value::Map(fields) => {
            for (name, action) in fields {
                match name.as_str() {
                    MERGE => denials(action, denied)?,
                    // `bash:false` has no space, so YAML sees one odd key.
                    _ if name.contains([':', ' ']) => return None,
                    _ if allows(action) => {}
                    name => denied.push(name),
                }
            }
        }
        _ if allows(map) => {}
        Value::Text(action) if matches!(action.as_str(), "deny" | "ask") => denied.push("*"),
        _ => return None,
    }
    Some(())
}

/// A map of patterns allows its tool only if every pattern does.
fn allows(action: &Value) -> bool {
    match action {
        Value::Text(word) => word.eq_ignore_ascii_case("allow") || text::switch(word) == Some(true),
        Value::Map(patterns) => patterns.iter().all(|(_, action)| allows(action)),
        _ => false,
    }
}

/// Every tool that `name` could mean. In `server_tool`, any `_` may be the one that parts the two.
fn denial(name: &str) -> ToolRule {
    let mcp = ToolPattern::mcp;
    let mut patterns = DIALECT.meaning(name).unwrap_or_else(|| vec![ToolPattern::new(name)]);
    patterns
        .extend(name.match_indices('_').take(8).map(|(at, _)| mcp(&name[..at], &name[at + 1..])));
    if name.ends_with('*') {
        patterns.push(mcp(name, "*"));
        patterns.extend(name.strip_suffix("_*").map(|server| mcp(server, "*")));
    }
    ToolRule::named(name).with_patterns(patterns)
}
