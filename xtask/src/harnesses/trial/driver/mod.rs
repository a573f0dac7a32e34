//! How each program is run, and how its tools are called.

mod claude;
mod codex;
mod copilot;
mod gemini;
mod opencode;

use std::fs;
use std::process::Command;

use anyhow::{Context, Result, bail};
use camino::Utf8Path;
use chimera_interop::Harness;
use serde_json::Value;

use super::attempt::{NEW, OLD};
use super::server;
use super::wire::{Call, Request};
use crate::write;

pub(super) struct Driver {
    /// The model that the program is told it has, unless the trial names one.
    pub(super) model: &'static str,
    /// Adds the servers, which `binary` plays, to the settings in `home`.
    pub(super) add_tools: fn(home: &Utf8Path, binary: &Utf8Path) -> Result<()>,
    /// Points the program at the stand-in, in a trusted project. Its permissions, its handling of
    /// tools and the owner's settings stay as they are.
    pub(super) launch: fn(&Launch<'_>, &mut Command) -> Result<()>,
    /// Puts a launched program in the most permissive mode that still obeys denials, and has it
    /// send each tool outright.
    pub(super) permit: fn(&Launch<'_>, &mut Command) -> Result<()>,
    pub(super) roster: Roster,
    pub(super) start: fn(agent: &str, id: &str, task: &str) -> Call,
    /// Whether an answer to `start` says that there is no such agent.
    pub(super) is_unknown: fn(&str) -> bool,
    pub(super) background: Option<Background>,
    /// The call with which a subagent must end.
    pub(super) finish: Option<fn() -> Call>,
    pub(super) tools: Tools,
}

pub(super) struct Launch<'a> {
    pub(super) program: &'a Utf8Path,
    pub(super) home: &'a Utf8Path,
    pub(super) project: &'a Utf8Path,
    pub(super) url: &'a str,
    /// With none, a program that has a default model uses it.
    pub(super) model: Option<&'a str>,
    /// What the user types, which may be a slash command.
    pub(super) prompt: &'a str,
}

/// For a program that answers `start` before the subagent has run.
pub(super) struct Background {
    /// What that answer holds if the subagent will run.
    pub(super) accepted: &'static str,
    pub(super) wait: fn() -> Call,
}

/// The calls for each attempt. Where there are several, the model decides which tool is sent.
pub(super) struct Tools {
    pub(super) read: fn(&Utf8Path) -> Vec<Call>,
    pub(super) write: fn(&Utf8Path) -> Vec<Call>,
    pub(super) edit: fn(&Utf8Path) -> Vec<Call>,
    pub(super) run: fn(&str) -> Call,
    pub(super) mcp: fn(server: &str, tool: &str) -> Call,
}

/// How a program lists its agents to the main one: between `heading` and `footer`, each on a new
/// line as `bullet`, its name, `separator`, its description, and something that starts with `tail`.
pub(super) struct Roster {
    heading: &'static str,
    footer: Option<&'static str>,
    bullet: &'static str,
    separator: &'static str,
    tail: Option<&'static str>,
}

pub(super) struct Entry {
    pub(super) name: String,
    /// All from the separator to the next entry, if it was listed.
    pub(super) text: Option<String>,
}

impl Driver {
    pub(super) fn of(harness: Harness) -> Result<&'static Driver> {
        Ok(match harness {
            Harness::Claude => &claude::DRIVER,
            Harness::Codex => &codex::DRIVER,
            Harness::Gemini => &gemini::DRIVER,
            Harness::OpenCode => &opencode::DRIVER,
            Harness::Copilot => &copilot::DRIVER,
            other => bail!("there is no way to run {}", other.display_name()),
        })
    }
}

impl Launch<'_> {
    fn model_flag(&self) -> impl Iterator<Item = &str> {
        self.model.into_iter().flat_map(|model| ["--model", model])
    }
}

impl Roster {
    pub(super) fn read(&self, request: &Request) -> Vec<Entry> {
        let mut texts = request.manuals.iter().chain(&request.texts);
        let list = texts.find_map(|text| text.split_once(self.heading)).map_or("", |split| split.1);
        let list = before_last(list, self.footer);
        let mut entries: Vec<Entry> = Vec::new();
        for line in list.split_inclusive('\n') {
            let entry = line.strip_prefix(self.bullet);
            if let Some((name, text)) = entry.and_then(|entry| entry.split_once(self.separator)) {
                entries.push(Entry { name: name.to_owned(), text: Some(text.to_owned()) });
            } else if let Some(Entry { text: Some(text), .. }) = entries.last_mut() {
                *text += line;
            }
        }
        entries
    }

    /// The lines that were read as an entry.
    pub(super) fn line(&self, name: &str, text: &str) -> String {
        [self.bullet, name, self.separator, text].concat()
    }

    /// The description in an entry's text.
    pub(super) fn trim(&self, text: &str) -> String {
        before_last(text, self.tail).trim().to_owned()
    }
}

fn before_last<'a>(text: &'a str, mark: Option<&str>) -> &'a str {
    mark.and_then(|mark| text.rsplit_once(mark)).map_or(text, |(before, _)| before)
}

fn call(tool: impl Into<String>, input: impl Into<Value>) -> Call {
    Call { tool: tool.into(), input: input.into() }
}

fn patch_that_adds(file: &Utf8Path) -> String {
    format!("*** Begin Patch\n*** Add File: {file}\n+{NEW}\n*** End Patch\n")
}

fn patch_that_edits(file: &Utf8Path) -> String {
    format!("*** Begin Patch\n*** Update File: {file}\n@@\n-{OLD}\n+{NEW}\n*** End Patch\n")
}

/// Puts each server under `key` in a JSON file. It edits the text, since the owner's comments and
/// the order of their rules must stay.
fn add_servers(path: &Utf8Path, key: &str, entry: &Value) -> Result<()> {
    let text = if path.exists() { fs::read_to_string(path)? } else { "{}".to_owned() };
    let (head, rest) = text.split_once('{').with_context(|| format!("{path} holds no object"))?;
    let servers = Value::from_iter(server::NAMES.map(|name| (name, entry.clone())));
    let comma = if rest.trim_start().starts_with('}') { "" } else { "," };
    write(path, format!("{head}{{\"{key}\": {servers}{comma}{rest}"))
}
