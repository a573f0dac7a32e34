//! One agent's file in one program's folder, and what we say of it.

use std::collections::BTreeSet;
use std::fs;

use anyhow::{Context, Result};
use camino::{Utf8Path, Utf8PathBuf};
use chimera_frontmatter::{
    AgentVerdict, Dialect, FileKind, InlineEntry, Parsed, agent_found_by, agent_loads_in,
    inline_agent_loads, parse_agent, parse_inline_agent,
};
use chimera_model::{Agent, Harness, Kind, Origin, Row, Scope, Source};

/// A program, and the harness in whose folder it finds the file.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Target {
    pub(super) program: Harness,
    pub(super) folder: Harness,
}

impl Target {
    /// Every way in which a program can be given Markdown.
    pub(super) const MARKDOWN: [Target; 5] = [
        Target::own(Harness::Claude),
        Target::own(Harness::Gemini),
        Target::own(Harness::OpenCode),
        Target::own(Harness::Copilot),
        Target { program: Harness::Copilot, folder: Harness::Claude },
    ];

    pub(super) const fn own(harness: Harness) -> Target {
        Target { program: harness, folder: harness }
    }

    pub(super) fn all() -> impl Iterator<Item = Target> {
        Target::MARKDOWN.into_iter().chain([Target::own(Harness::Codex)])
    }

    pub(super) fn label(self) -> String {
        let Target { program, folder } = self;
        if program == folder { program.to_string() } else { format!("{program} in .{folder}") }
    }
}

/// The path of a case that is an entry of OpenCode's settings.
pub(super) const SETTINGS: &str = "opencode.json";

#[derive(Clone)]
pub(super) struct Case {
    /// What the report calls it.
    pub(super) label: String,
    pub(super) target: Target,
    /// Where it is put, below the agents folder.
    pub(super) path: Utf8PathBuf,
    pub(super) bytes: Vec<u8>,
    pub(super) kind: FileKind,
}

fn origin() -> Origin {
    Origin::new(Scope::Project, Source::native("trial"))
}

impl Case {
    fn entry(&self) -> Option<InlineEntry<'_>> {
        let text = str::from_utf8(&self.bytes).ok().filter(|_| self.path == SETTINGS)?;
        InlineEntry::all(text, Kind::Agent).ok()?.pop()?.ok()
    }

    pub(super) fn verdict(&self) -> AgentVerdict {
        if let Some(entry) = self.entry() {
            return inline_agent_loads(&entry, &origin());
        }
        let Target { program, folder } = self.target;
        match agent_found_by(program, &self.path, self.kind) {
            Ok(()) => {
                agent_loads_in(program, &self.bytes, Dialect::of(folder), &self.path, &origin())
            }
            Err(why) => AgentVerdict::Rejected(why),
        }
    }

    /// The agent as we load it.
    pub(super) fn reading(&self) -> Parsed<Agent> {
        match self.entry() {
            Some(entry) => {
                parse_inline_agent(&entry, &origin(), &|_| Err("no file is read".into()))
            }
            None => parse_agent(&self.bytes, Dialect::of(self.target.folder), &self.path, origin()),
        }
    }

    /// The names that a program might give it, the likeliest first.
    pub(super) fn names(&self) -> Vec<String> {
        let mut names = Vec::new();
        if let AgentVerdict::Loads { name, .. } = self.verdict() {
            names.push(name);
        }
        let reading = self.reading();
        names.extend(reading.refused_name().map(ToString::to_string));
        names.extend(reading.into_result().map(|agent| agent.name().to_string()));
        let text = String::from_utf8_lossy(&self.bytes);
        let written = text.lines().find_map(|line| line.strip_prefix("name:"));
        names.extend(written.map(|name| name.trim().trim_matches(['"', '\'']).to_owned()));
        names.push(self.path.with_extension("").into_string());
        let mut seen = BTreeSet::new();
        names.retain(|name| seen.insert(name.clone()));
        names
    }
}

/// Each agent below `dir`: Claude Code's for every program that reads Markdown, and any other for its own.
pub(super) fn read(dir: &Utf8Path) -> Result<Vec<Case>> {
    let walk =
        ignore::WalkBuilder::new(dir).standard_filters(false).sort_by_file_name(Ord::cmp).build();
    let mut cases = Vec::new();
    for entry in walk {
        let file = Utf8PathBuf::try_from(entry?.into_path())?;
        let below = file.strip_prefix(dir)?;
        let targets = match owner(below).filter(|_| file.is_file()) {
            None | Some(Harness::Cursor) => continue,
            // Copilot finds it where it is, so nobody copies it.
            Some(Harness::Claude) => Vec::from_iter(
                Target::MARKDOWN.into_iter().filter(|target| target.folder != Harness::Copilot),
            ),
            Some(harness) => vec![Target::own(harness)],
        };
        let bytes = fs::read(&file).with_context(|| format!("cannot read {file}"))?;
        if runs_programs(&bytes) {
            println!("left out {below}: a trial would run its hooks or servers");
            continue;
        }
        cases.extend(targets.into_iter().map(|target| Case {
            label: below.to_string(),
            target,
            path: file.file_name().unwrap_or_default().into(),
            bytes: bytes.clone(),
            kind: FileKind::File,
        }));
    }
    Ok(cases)
}

/// The harness that the nearest folder names, as `.gemini` and `gemini` do, or else the ending.
fn owner(path: &Utf8Path) -> Option<Harness> {
    let named = |folder: &str| {
        let is_its = |harness: &Harness| {
            folder == harness.as_str() || folder == Row::of(*harness).project_folder
        };
        Harness::ALL.iter().copied().find(is_its)
    };
    match path.extension()? {
        "toml" => Some(Harness::Codex),
        "md" => path.iter().rev().find_map(named).or(Some(Harness::Claude)),
        _ => None,
    }
}

fn runs_programs(bytes: &[u8]) -> bool {
    String::from_utf8_lossy(bytes).lines().any(|line| {
        let key =
            line.trim_start_matches(['[', ' ', '"', '\'']).replace(['-', '_'], "").to_lowercase();
        key.starts_with("mcpservers") || key.starts_with("hooks:") || key.starts_with("hooks.")
    })
}
