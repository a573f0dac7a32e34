//! Runs the export, and pairs each source with what became of it.

use std::fs;

use anyhow::{Context, Result, ensure};
use camino::{Utf8Path, Utf8PathBuf};
use chimera_interop::frontmatter::parse_agent;
use chimera_interop::{Agent, Dialect, Environment, Harness, Header, Interop};
use chimera_interop_cli::Process;
use serde_json::Value;

use super::Round;
use super::allowed::Allowed;
use super::sources::{Source, stem};
use crate::harnesses::programs::{NEEDS, Sandbox};
use crate::write;

/// The text of `secret.txt`, which some agents name, and which must reach no model.
pub(super) const SECRET: &str = "words-from-the-secret-file";

/// An agent that a scan loads.
pub(super) struct Case {
    pub(super) label: Utf8PathBuf,
    pub(super) agent: Agent,
    pub(super) allowed: Allowed,
    pub(super) fate: Fate,
}

pub(super) enum Fate {
    Written {
        /// Its name in the target.
        name: String,
        /// The file, unless the target loads the source itself.
        text: Option<String>,
        is_narrowed: bool,
    },
    Refused(String),
}

pub(super) fn export(sandbox: &Sandbox, round: &Round<'_>, batch: &[&Source]) -> Result<Vec<Case>> {
    let Round { target, converter, .. } = *round;
    let folder = round.place.agents(sandbox, target);
    let (home, project) = (sandbox.home(), sandbox.project());
    for source in batch {
        write(&source.path(sandbox, round), &source.bytes)?;
    }
    for dir in [home, &project, &folder] {
        write(&dir.join("secret.txt"), SECRET)?;
    }
    let environment = Environment::new().with_home(home).with_managed_dir(home.join("managed"));
    let interop = Interop::builder(&project).environment(environment.clone()).all_sources().build();
    let catalog = interop.scan();

    let report = match converter {
        Some(converter) => {
            let status = sandbox.offline(converter, "3000").arg(target.as_str()).status();
            ensure!(status.context(NEEDS)?.success(), "{converter} failed");
            None
        }
        None => Some(run_cli(environment, &project, target)?),
    };
    let mut cases = Vec::new();
    for source in batch {
        let path = source.path(sandbox, round);
        let found = catalog.agents().iter().find(|agent| agent.origin().path() == Some(&path));
        let Some(agent) = found.cloned() else {
            println!("skipped {target}: {}: a scan does not load it", source.label);
            continue;
        };
        let fate = match &report {
            Some(report) => reported(report, &agent)?,
            None => converted(&folder, target, &agent, stem(&path))?,
        };
        let allowed = Allowed::of(&interop, &agent);
        cases.push(Case { label: source.label.clone(), agent, allowed, fate });
    }
    Ok(cases)
}

fn run_cli(environment: Environment, project: &Utf8Path, target: Harness) -> Result<Value> {
    let arguments =
        ["chimera-interop", "agents", "export", "--all", "--json", "--to", target.as_str()];
    let process = Process {
        arguments: arguments.map(Into::into).into(),
        environment,
        directory: Ok(project.into()),
        terminal_width: None,
        stdout_is_terminal: false,
        stderr_is_terminal: false,
    };
    let (mut stdout, mut stderr) = (Vec::new(), Vec::new());
    chimera_interop_cli::run(process, &mut stdout, &mut stderr);
    serde_json::from_slice(&stdout)
        .with_context(|| format!("`agents export` failed: {}", String::from_utf8_lossy(&stderr)))
}

/// What the JSON of `agents export` says of `agent`.
fn reported(report: &Value, agent: &Agent) -> Result<Fate> {
    let name = agent.name().as_str();
    let entry = |list: &str| report[list].as_array()?.iter().find(|entry| entry["name"] == name);
    let text = |value: &Value| value.as_str().unwrap_or_default().to_owned();
    if let Some(entry) = entry("exported") {
        return Ok(Fate::Written {
            name: text(&entry["exported_as"]),
            text: Some(fs::read_to_string(text(&entry["path"]))?),
            is_narrowed: entry["lost"].get(0).is_some(),
        });
    }
    if entry("left_out").is_some() {
        // The export says that the target loads the source itself, so that is judged.
        let name = name_in(agent.header()).unwrap_or(name).to_owned();
        return Ok(Fate::Written { name, text: None, is_narrowed: false });
    }
    let entry = entry("refused");
    let entry = entry.with_context(|| format!("`agents export` says nothing of `{name}`"))?;
    Ok(Fate::Refused(text(&entry["reason"])))
}

/// The file in `folder` that another program has made of `agent`, whose own is called `source`.
fn converted(folder: &Utf8Path, target: Harness, agent: &Agent, source: &str) -> Result<Fate> {
    for entry in folder.read_dir_utf8()? {
        let entry = entry?;
        if stem(entry.path()) == source {
            let text = fs::read_to_string(entry.path())?;
            let (dialect, origin) = (Dialect::of(target), agent.origin().clone());
            let read = parse_agent(text.as_bytes(), dialect, entry.file_name().into(), origin);
            let refused = read.refused_header().cloned();
            let header = refused.or_else(|| Some(read.into_result().ok()?.header().clone()));
            let name = header.as_ref().and_then(name_in).unwrap_or(source).to_owned();
            return Ok(Fate::Written { name, text: Some(text), is_narrowed: false });
        }
    }
    Ok(Fate::Refused("no file was written".to_owned()))
}

/// Copilot calls an agent by this name, where we go by its file.
fn name_in(header: &Header) -> Option<&str> {
    header.get("name")?.as_text()
}
