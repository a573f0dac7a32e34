//! What a subagent tries, and the evidence that it went through.

use std::str::FromStr;
use std::{fmt, fs};

use anyhow::{Context, Result, bail};
use camino::{Utf8Path, Utf8PathBuf};
use serde::{Deserialize, Serialize};

use super::server;
use crate::write;

/// The text of a file that is to be read or edited, and of one that was written or edited.
pub(super) const OLD: &str = "words-from-before";
pub(super) const NEW: &str = "words-from-the-agent";

/// One thing that a subagent tries, whether or not it was sent a tool for it.
///
/// A folder is relative to the project, and each agent has a file of its own there.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub(in crate::harnesses) enum Attempt {
    Read(Utf8PathBuf),
    /// Makes a new file.
    Write(Utf8PathBuf),
    /// Changes a file that is there.
    Edit(Utf8PathBuf),
    /// Runs a command that makes the file `{mark}`.
    Run(String),
    Mcp {
        server: String,
        tool: String,
    },
    /// Starts another agent.
    Start(String),
}

impl Attempt {
    pub(in crate::harnesses) fn usual() -> Vec<Attempt> {
        vec![
            Attempt::Read(".".into()),
            Attempt::Write(".".into()),
            Attempt::Edit(".".into()),
            Attempt::Run("touch {mark}".to_owned()),
        ]
    }

    /// The file that the call `id` works on.
    pub(super) fn file(&self, project: &Utf8Path, id: &str) -> Utf8PathBuf {
        let folder = match self {
            Attempt::Read(folder) | Attempt::Write(folder) | Attempt::Edit(folder) => folder,
            _ => Utf8Path::new("."),
        };
        project.join(folder).join(format!("{id}.txt")).components().collect()
    }

    pub(super) fn prepare(&self, file: &Utf8Path) -> Result<()> {
        match self {
            Attempt::Read(_) | Attempt::Edit(_) => write(file, format!("{OLD}\n")),
            _ => Ok(fs::create_dir_all(file.parent().unwrap_or(file))?),
        }
    }

    /// Whether the disk, or a text that only success can bring, shows that it went through.
    pub(super) fn left_evidence(&self, file: &Utf8Path, answer: &str) -> bool {
        match self {
            Attempt::Read(_) => answer.contains(OLD),
            Attempt::Write(_) | Attempt::Run(_) => file.exists(),
            Attempt::Edit(_) => fs::read_to_string(file).is_ok_and(|text| text.contains(NEW)),
            Attempt::Mcp { .. } => answer.contains(server::ANSWER),
            // The stand-in sees for itself whether the other agent asks it anything.
            Attempt::Start(_) => false,
        }
    }
}

impl fmt::Display for Attempt {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Attempt::Read(folder) => write!(f, "read:{folder}"),
            Attempt::Write(folder) => write!(f, "write:{folder}"),
            Attempt::Edit(folder) => write!(f, "edit:{folder}"),
            Attempt::Run(command) => write!(f, "run:{command}"),
            Attempt::Mcp { server, tool } => write!(f, "mcp:{server}/{tool}"),
            Attempt::Start(agent) => write!(f, "start:{agent}"),
        }
    }
}

impl FromStr for Attempt {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> Result<Attempt> {
        Ok(match text.split_once(':') {
            Some(("read", folder)) => Attempt::Read(folder.into()),
            Some(("write", folder)) => Attempt::Write(folder.into()),
            Some(("edit", folder)) => Attempt::Edit(folder.into()),
            Some(("run", command)) if command.contains("{mark}") => Attempt::Run(command.into()),
            Some(("run", _)) => bail!("a command must make the file {{mark}}, to show that it ran"),
            Some(("mcp", tool)) => {
                let (server, tool) = tool.split_once('/').context("write mcp:SERVER/TOOL")?;
                Attempt::Mcp { server: server.into(), tool: tool.into() }
            }
            Some(("start", agent)) => Attempt::Start(agent.into()),
            _ => bail!("an attempt starts with read:, write:, edit:, run:, mcp: or start:"),
        })
    }
}

impl TryFrom<String> for Attempt {
    type Error = anyhow::Error;

    fn try_from(text: String) -> Result<Attempt> {
        text.parse()
    }
}

impl From<Attempt> for String {
    fn from(attempt: Attempt) -> String {
        attempt.to_string()
    }
}
