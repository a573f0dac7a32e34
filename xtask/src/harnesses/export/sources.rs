//! The agents to export, and where they are put.

use std::collections::HashSet;
use std::fs;

use anyhow::{Result, ensure};
use camino::{Utf8Path, Utf8PathBuf};
use chimera_interop::frontmatter::parse_agent;
use chimera_interop::{Dialect, Harness, Kind, Origin, Scope};

use super::Round;
use crate::harnesses::namesakes;
use crate::harnesses::programs::Sandbox;

/// Whose agents the sources are.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub(super) enum Place {
    #[default]
    Home,
    Project,
}

impl Place {
    fn top(self, sandbox: &Sandbox) -> Utf8PathBuf {
        match self {
            Place::Home => sandbox.home().to_owned(),
            Place::Project => sandbox.project(),
        }
    }

    pub(super) fn agents(self, sandbox: &Sandbox, harness: Harness) -> Utf8PathBuf {
        let folders = match self {
            Place::Home => harness.user_dirs(Kind::Agent),
            Place::Project => harness.project_dirs(Kind::Agent),
        };
        self.top(sandbox).join(folders[0].trim_start_matches("~/"))
    }
}

pub(super) struct Source {
    /// Its path as given. A folder in it that is named for a harness gives the dialect.
    pub(super) label: Utf8PathBuf,
    pub(super) bytes: Vec<u8>,
}

impl Source {
    fn harness(&self) -> Harness {
        let folders = self.label.iter().rev().skip(1).take(2);
        let mut named = folders.flat_map(|folder| folder.trim_start_matches('.').parse());
        named.next().unwrap_or(Harness::Claude)
    }

    fn file_name(&self) -> &str {
        self.label.file_name().unwrap_or_default()
    }

    /// Where it is put for `round`.
    pub(super) fn path(&self, sandbox: &Sandbox, round: &Round<'_>) -> Utf8PathBuf {
        let folder = match self.harness() {
            // This folder takes Claude Code's format, and Claude Code does not read it.
            Harness::Claude if round.target == Harness::Claude => {
                round.place.top(sandbox).join(".chimera/agents")
            }
            harness => round.place.agents(sandbox, harness),
        };
        folder.join(self.file_name())
    }

    /// The names that it may have in a target.
    fn claims(&self) -> HashSet<String> {
        let origin = Origin::new(Scope::User, chimera_interop::Source::native("judge"));
        let dialect = Dialect::of(self.harness());
        let agent = parse_agent(&self.bytes, dialect, self.file_name().into(), origin);
        let name = agent.into_result().ok().map(|agent| agent.name().to_string());
        let names = name.as_deref().into_iter().chain([stem(&self.label)]);
        names.map(|name| letters(name).to_lowercase()).collect()
    }
}

/// A file's name without `.md` or `.agent.md`.
pub(super) fn stem(path: &Utf8Path) -> &str {
    let stem = path.file_stem().unwrap_or_default();
    stem.strip_suffix(".agent").unwrap_or(stem)
}

/// The letters and digits of `text`, which stay as they are when its marks are disarmed.
pub(super) fn letters(text: &str) -> String {
    // Claude Code reads `\n` in a description as a line break, however it is escaped.
    text.replace("\\n", "").chars().filter(|character| character.is_alphanumeric()).collect()
}

/// The agents of `agents.txt`, each with the tools that its author meant it to have.
pub(super) fn own_with_tools() -> impl Iterator<Item = (Source, &'static str)> {
    include_str!("agents.txt").split("\n==> ").skip(1).filter_map(|file| {
        let (title, text) = file.split_once('\n')?;
        let (label, tools) = title.split_once(": ")?;
        Some((Source { label: label.into(), bytes: text.into() }, tools))
    })
}

pub(super) fn own() -> Vec<Source> {
    own_with_tools().map(|(source, _)| source).collect()
}

/// Every Markdown and TOML file below `dirs`.
pub(super) fn read(dirs: &[Utf8PathBuf]) -> Result<Vec<Source>> {
    let mut sources = Vec::new();
    for dir in dirs {
        let mut walk = ignore::WalkBuilder::new(dir);
        for entry in walk.standard_filters(false).sort_by_file_name(Ord::cmp).build() {
            let label = Utf8PathBuf::try_from(entry?.into_path())?;
            if label.is_file() && matches!(label.extension(), Some("md" | "toml")) {
                sources.push(Source { bytes: fs::read(&label)?, label });
            }
        }
    }
    ensure!(!sources.is_empty(), "there is no `.md` or `.toml` file to export");
    Ok(sources)
}

/// Keeps namesakes apart, and leaves out the agents that `target` has in its own folder already.
pub(super) fn batches(sources: &[Source], target: Harness) -> Vec<Vec<&Source>> {
    // A scan reads 200 files of a folder. Copilot starts each agent more slowly the more it has.
    let most = if target == Harness::Copilot { 35 } else { 200 };
    let is_foreign = |source: &&Source| target == Harness::Claude || source.harness() != target;
    namesakes::apart(sources.iter().filter(is_foreign), most, Source::claims)
}
