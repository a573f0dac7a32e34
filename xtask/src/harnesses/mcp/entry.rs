//! Reads each client's entry from the manual, and follows it as an owner would.

use std::fs;

use anyhow::{Context, Result, ensure};
use camino::{Utf8Path, Utf8PathBuf};
use chimera_interop::Harness;
use pulldown_cmark::{CodeBlockKind, Event, Parser, Tag};
use serde_json::Value;

use crate::harnesses::programs::Sandbox;
use crate::write;

/// One block of code in the manual. A path starts at the home.
#[derive(Debug, PartialEq)]
pub(super) enum Step {
    Run(Vec<String>),
    Merge(Utf8PathBuf, Value),
    Append(Utf8PathBuf, String),
}

/// The blocks between the heading that starts with the name of `harness` and the next heading.
/// One that is no command belongs in the file that was last named above it.
pub(super) fn read(manual: &str, harness: Harness) -> Result<Vec<Step>> {
    let heading = format!("\n### {}", harness.display_name());
    let section =
        manual.split_once(&heading).with_context(|| format!("no `{}`", heading.trim()))?;
    let events = Parser::new(section.1);
    let mut events = events.take_while(|event| !matches!(event, Event::Start(Tag::Heading { .. })));
    let (mut steps, mut file) = (Vec::new(), None);
    while let Some(event) = events.next() {
        match event {
            Event::Code(code) => file = code.strip_prefix("~/").map(Utf8PathBuf::from).or(file),
            Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(language))) => {
                let mut text = String::new();
                while let Some(Event::Text(line)) = events.next() {
                    text += &line;
                }
                let file = file.take().context("a block of settings has no file");
                steps.push(match &*language {
                    "sh" => Step::Run(shlex::split(&text).context("a quote is not closed")?),
                    "json" => Step::Merge(file?, serde_json::from_str(&text)?),
                    _ => Step::Append(file?, text),
                });
            }
            _ => {}
        }
    }
    Ok(steps)
}

impl Step {
    pub(super) fn follow(&self, sandbox: &Sandbox, harness: Harness) -> Result<()> {
        match self {
            Step::Run(words) => {
                let words = Vec::from_iter(words.iter().map(String::as_str));
                let arguments = words.strip_prefix(&[harness.as_str()]);
                let arguments =
                    arguments.with_context(|| format!("{words:?} is not {harness}'s"))?;
                ensure!(sandbox.attempt(harness, arguments)?.is_some(), "{words:?} failed");
                Ok(())
            }
            Step::Merge(file, addition) => {
                let path = sandbox.home().join(file);
                let mut settings = serde_json::from_str(&read_or(&path, "{}")?)?;
                merge(&mut settings, addition);
                write(&path, settings.to_string())
            }
            Step::Append(file, text) => {
                let path = sandbox.home().join(file);
                write(&path, read_or(&path, "")? + "\n" + text)
            }
        }
    }
}

fn read_or(path: &Utf8Path, empty: &str) -> Result<String> {
    Ok(if path.exists() { fs::read_to_string(path)? } else { empty.to_owned() })
}

fn merge(settings: &mut Value, addition: &Value) {
    match addition {
        Value::Object(entries) if settings.is_object() => {
            entries.iter().for_each(|(key, value)| merge(&mut settings[key], value));
        }
        _ => *settings = addition.clone(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::harnesses::programs::PINNED;

    #[test]
    fn the_manual_has_an_entry_for_each_client() {
        for (harness, ..) in PINNED {
            let steps = read(include_str!("../../../../docs/mcp.md"), harness).unwrap();
            assert!(format!("{steps:?}").contains("chimera-interop"), "{harness}: {steps:?}");
        }
    }

    #[test]
    fn an_entry_is_the_blocks_under_its_own_heading() {
        let manual = "\n### Codex\n\n```sh\ncodex add 'a b'\n```\nIn `~/a.toml`, set `key`:\n\
            ```toml\nkey = 1\n```\n### Cursor\n\n```sh\nother\n```\n";
        let run = Step::Run(["codex", "add", "a b"].map(String::from).into());
        let append = Step::Append("a.toml".into(), "key = 1\n".to_owned());
        assert_eq!(read(manual, Harness::Codex).unwrap(), [run, append]);
    }
}
