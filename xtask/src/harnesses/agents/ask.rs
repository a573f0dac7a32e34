//! Asks a real program about many agents in few runs.

use std::collections::BTreeMap;
use std::fs;

use anyhow::{Context, Result};
use camino::Utf8Path;
use chimera_frontmatter::{AgentVerdict, FileKind};
use chimera_model::{Harness, Row};

use super::answer::{Answer, LISTED, MCP};
use super::case::{Case, SETTINGS, Target};
use crate::harnesses::namesakes;
use crate::harnesses::programs::{NEEDS, Sandbox};
use crate::harnesses::trial::{Attempt, Loaded, Trial};
use crate::write;

/// Each agent's description is in every request, so a run takes quadratic time.
const BATCH_AGENTS: usize = 60;

const STUB: &str = "This agent was not loaded, because";

/// The abilities that cannot be tried with no network, and the programs' tools for each.
const SENT: [(&str, &[&str]); 4] = [
    ("WebFetch", &["WebFetch", "web_fetch", "webfetch"]),
    ("WebSearch", &["WebSearch", "web_search", "google_web_search", "websearch"]),
    ("Agent", &["Agent", "task", "collaboration.spawn_agent"]),
    ("Skill", &["Skill", "skill", "activate_skill"]),
];

/// One program, with the folder that it is given the files in.
pub(super) struct Asker<'a> {
    programs: Option<&'a Utf8Path>,
    target: Target,
    /// The descriptions of the agents that it has by itself.
    built_in: BTreeMap<String, Option<String>>,
}

impl<'a> Asker<'a> {
    pub(super) fn new(programs: Option<&'a Utf8Path>, target: Target) -> Result<Asker<'a>> {
        let mut asker = Asker { programs, target, built_in: BTreeMap::new() };
        // Codex names its own agents only beside another.
        let another = Case {
            label: String::new(),
            target,
            path: "another.toml".into(),
            bytes: b"name = 'another'\ndescription = 'd'\ndeveloper_instructions = 'Body.'\n"
                .into(),
            kind: FileKind::File,
        };
        let own =
            asker.run(&[&another])?.context("the program does not start, even with no agents")?;
        asker.built_in = own.into_iter().map(|(name, agent)| (name, agent.description)).collect();
        Ok(asker)
    }

    /// The answer for each of `cases`, by its label.
    pub(super) fn ask(&self, cases: &[&Case]) -> Result<BTreeMap<String, Answer>> {
        let mut answers = BTreeMap::new();
        let (suspects, rest): (Vec<&Case>, Vec<&Case>) =
            cases.iter().partition(|case| matches!(case.verdict(), AgentVerdict::Breaks(_)));
        let mut pending = batches(&rest);
        // A file that stops the program hides its neighbours, so a suspect is tried alone.
        for case in suspects {
            if self.cannot_read_settings(case)? {
                answers.insert(case.label.clone(), Answer::Breaks);
            } else {
                pending.push(vec![case]);
            }
        }
        while let Some(mut batch) = pending.pop() {
            match (self.run(&batch)?, &batch[..]) {
                (Some(agents), _) => answers.extend(self.attribute(&batch, agents)),
                (None, [case]) => answers.extend([(case.label.clone(), Answer::Breaks)]),
                (None, _) => pending.extend([batch.split_off(batch.len() / 2), batch]),
            }
        }
        Ok(answers)
    }

    /// Whether OpenCode fails at its first step, which is quicker to learn than by a whole run.
    fn cannot_read_settings(&self, case: &Case) -> Result<bool> {
        let sandbox = self.install(&[case])?;
        let mut command = sandbox.offline(&sandbox.program(self.target.program), "300");
        let output = command.args(["debug", "config", "--pure"]).output().context(NEEDS)?;
        Ok(!output.status.success()
            && String::from_utf8_lossy(&output.stderr).contains("is invalid"))
    }

    fn install(&self, cases: &[&Case]) -> Result<Sandbox> {
        let sandbox = Sandbox::new(self.programs)?;
        let folder = match self.target.folder {
            // These read a project's agents only once their owner has agreed.
            Harness::Codex => sandbox.home().join(".codex/agents"),
            Harness::Gemini => sandbox.home().join(".gemini/agents"),
            harness => sandbox.project().join(Row::of(harness).agents.project[0]),
        };
        for case in cases {
            let path = if case.path == SETTINGS { sandbox.project() } else { folder.clone() }
                .join(&case.path);
            match str::from_utf8(&case.bytes) {
                Ok(text) if self.target.program == Harness::OpenCode => {
                    write(&path, for_opencode(text))?
                }
                _ => write(&path, &case.bytes)?,
            }
            if case.kind == FileKind::Link {
                let target = path.with_extension("txt");
                fs::rename(&path, &target)?;
                #[cfg(unix)]
                std::os::unix::fs::symlink(target, path)?;
            }
        }
        Ok(sandbox)
    }

    fn run(&self, cases: &[&Case]) -> Result<Option<BTreeMap<String, Loaded>>> {
        let (program, sandbox) = (self.target.program, self.install(cases)?);
        sandbox.add_tools(program)?;
        let mut trial = Trial::default();
        trial.attempts.push(Attempt::Mcp { server: "db".into(), tool: "change".into() });
        trial.also = cases.iter().filter_map(|case| case.names().into_iter().next()).collect();
        if program == Harness::Claude {
            // When it bypasses permissions, it bypasses an agent's plan mode too.
            let mode = ["--permission-mode=default", "--allowedTools=Bash,Edit,Write,mcp__db"];
            trial.arguments = mode.map(str::to_owned).into();
        }
        let mut agents = sandbox.try_agents(program, &trial)?.agents;
        if let Some(agents) = agents.as_mut().filter(|_| program == Harness::Copilot) {
            let offered = offered_by_copilot(&sandbox)?;
            for name in trial.also.into_iter().filter(|name| offered.contains(&format!(" {name},")))
            {
                agents.entry(name).or_insert(Loaded { description: None, run: Err(String::new()) });
            }
        }
        Ok(agents)
    }

    /// Gives each of the `agents` of a run to the file that it came from.
    fn attribute(
        &self,
        batch: &[&Case],
        mut agents: BTreeMap<String, Loaded>,
    ) -> Vec<(String, Answer)> {
        agents.retain(|name, agent| self.built_in.get(name) != Some(&agent.description));
        if self.target.program == Harness::Copilot {
            // Its own agent answers to this name, and is not among the custom ones that it lists.
            agents.retain(|name, agent| name != "general-purpose" || agent.description.is_some());
        }
        // Claude Code answers to the name of a file that it has passed over, with a stub that says so.
        agents.retain(|_, agent| !agent.run.as_ref().is_ok_and(|run| run.prompt.contains(STUB)));
        let mut answers = Vec::new();
        for case in batch {
            let found = case.names().iter().find_map(|name| agents.remove_entry(name));
            let answer = found
                .map_or(Answer::Absent, |(name, agent)| Answer::Loads(name, abilities(&agent)));
            answers.push((case.label.clone(), answer));
        }
        for (name, agent) in agents.iter().filter(|(name, _)| !self.built_in.contains_key(*name)) {
            answers.push((
                format!("no file for `{name}`"),
                Answer::Loads(name.clone(), abilities(agent)),
            ));
        }
        answers
    }
}

/// The agents that Copilot offers its user, each between a space and a comma. Its model cannot
/// start a manual-only one, so no trial shows that it has loaded.
fn offered_by_copilot(sandbox: &Sandbox) -> Result<String> {
    let mut command = sandbox.offline(&sandbox.program(Harness::Copilot), "300");
    // It wants a provider, but stops before it asks one.
    command.env("COPILOT_PROVIDER_BASE_URL", "http://127.0.0.1:8099");
    command.env("COPILOT_OFFLINE", "true").env("COPILOT_MODEL", "stand-in");
    let output = command.args(["--agent", "no-such-agent", "-p", "x"]).output().context(NEEDS)?;
    let printed = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
    let (_, names) = printed.split_once("available:").unwrap_or_default();
    Ok(format!("{},", names.lines().next().unwrap_or_default()))
}

/// `text` with the stand-in for any provider's model, and with `deny` for each `ask`: the trial
/// approves every question, so that would pass for an ignored restriction.
fn for_opencode(text: &str) -> String {
    let names_provider = |line: &str| {
        line.strip_prefix("model: ")
            .is_some_and(|model| model.contains('/') && !model.starts_with(['[', '{']))
    };
    let lines = text
        .split_inclusive('\n')
        .map(|line| if names_provider(line) { "model: stand-in/stand-in\n" } else { line });
    String::from_iter(lines)
        .replace(": ask", ": deny")
        .replace(": \"ask\"", ": \"deny\"")
        .replace(": 'ask'", ": 'deny'")
}

fn abilities(agent: &Loaded) -> String {
    let mut abilities = Vec::from_iter(agent.description.as_ref().map(|_| LISTED));
    if let Ok(run) = &agent.run {
        abilities.extend(run.went_through.iter().map(|attempt| match attempt {
            Attempt::Read(_) => "Read",
            Attempt::Write(_) => "Write",
            Attempt::Edit(_) => "Edit",
            Attempt::Run(_) => "Bash",
            Attempt::Mcp { .. } => MCP,
            Attempt::Start(_) => "Agent",
        }));
        let sent =
            SENT.iter().filter(|(_, tools)| tools.iter().any(|&tool| run.tools.contains(tool)));
        abilities.extend(sent.map(|(ability, _)| ability));
    }
    abilities.join(" ")
}

fn batches<'a>(cases: &[&'a Case]) -> Vec<Vec<&'a Case>> {
    namesakes::apart(cases.iter().copied(), BATCH_AGENTS, |case| {
        case.names().iter().map(|name| name.to_lowercase()).collect()
    })
}
