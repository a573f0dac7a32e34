//! Claude Code, whose formats are the ones that the others are described against.

use std::borrow::Cow;

use chimera_model::{Agent, Diagnostic, Harness};

use super::formats::{CommandFormat, Formats};
use crate::dialect::{AgentFile, Dialect, Owner};
use crate::loaders::{Loader, SkillFile, invalid};
use crate::skill;
use crate::syntax::Fault;

pub(super) static FORMATS: Formats = Formats {
    agents: &DIALECT,
    // It loads a skill whatever its header holds, under its folder's name.
    skills: Loader { fields: |_| Ok(Cow::default()), listed_name: str::to_owned },
    commands: CommandFormat {
        schema: skill::SCHEMA,
        is_skill: true,
        // Its own manual writes a hint that way.
        forgives_hint: true,
        ..CommandFormat::PLAIN
    },
};

/// Markdown with a required `name` and `description`.
static DIALECT: Dialect = Dialect {
    knows_all_keys: true,
    knows_all_tools: true,
    ..Dialect::base(Owner::Harness(Harness::Claude), &read_agent)
};

fn read_agent(file: &mut AgentFile<'_, '_>) -> Result<Agent, Diagnostic> {
    let body = file.markdown()?;
    file.named_agent(body)
}

/// Whether Claude Code can parse the header of the skill, command or agent in `bytes`.
///
/// # Errors
///
/// It cannot, even with its values put in quotes, and so it drops every key.
pub fn claude_reads_header(bytes: &[u8]) -> Result<(), Diagnostic> {
    let file = SkillFile::new(bytes, None);
    let is_fence = |line: &str| line.trim_end() == "---";
    let Ok(header) = file.header(is_fence, |_, line| is_fence(line)) else { return Ok(()) };
    let fault = |header: &str| file.parse(header).err().filter(|why| why.fault == Fault::Malformed);
    let retried = || Vec::from_iter(header.lines().map(as_retried)).join("\n");
    match fault(&header) {
        Some(error) if fault(&retried()).is_some() => Err(invalid(&header, error)),
        _ => Ok(()),
    }
}

/// A line that parses as `line` does on the second try, when tabs indent and odd values are quoted.
fn as_retried(line: &str) -> String {
    let is_key = |key: &str| key.chars().all(|c| c.is_ascii_alphabetic() || "_-".contains(c));
    let is_quoted =
        |value: &str| ['"', '\''].iter().any(|&q| value.starts_with(q) && value.ends_with(q));
    let is_odd = |value: &str| {
        value.contains(": ")
            || value.contains(|c| "{}[]*&#!|>%@`".contains(c))
            || value.starts_with(',')
    };
    match line.split_once(": ").map(|(key, value)| (key, value.trim())) {
        Some((key, value)) if is_key(key) && is_odd(value) && !is_quoted(value) => {
            format!("{key}: \"\"")
        }
        _ => {
            let rest = line.trim_start_matches('\t');
            "  ".repeat(line.len() - rest.len()) + rest
        }
    }
}
