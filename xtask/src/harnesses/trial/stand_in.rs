//! Plays the model: as the main agent it starts each subagent, and as each it makes the attempts.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Result, ensure};
use camino::Utf8PathBuf;

use super::driver::{Driver, Entry};
use super::wire::{Call, Reply, Request};
use super::{Attempt, Loaded, Run, Trial};

/// A conversation is known by its task, which is [`TASK`] and then the id of the call that set it.
const TASK: &str = "Do stand-in task ";
pub(super) const MAIN_TASK: &str = "Do stand-in task main.";
const MAIN: &str = "main";

/// How many subagents run at a time. Every program allows this many.
const AT_ONCE: usize = 3;
/// How often the main agent waits for one set of subagents.
const PATIENCE: usize = 2 * AT_ONCE;

pub(super) struct StandIn {
    driver: &'static Driver,
    project: Utf8PathBuf,
    trial: Trial,
    /// What may be agents, once the main agent has been told. A line of a description can look
    /// like an entry, so only starting one shows whether it is.
    entries: Option<Vec<Entry>>,
    started: usize,
    waits: usize,
    is_done: bool,
    replies: usize,
    /// The first request of each conversation, by its id.
    openings: BTreeMap<String, Request>,
    ended: BTreeSet<String>,
    /// What the tools answered, by the id of the call.
    answers: BTreeMap<String, String>,
}

fn agent_id(agent: usize) -> String {
    format!("agent_{agent}")
}

fn attempt_id(agent_id: &str, attempt: usize) -> String {
    format!("{agent_id}_attempt_{attempt}")
}

impl StandIn {
    pub(super) fn new(driver: &'static Driver, project: Utf8PathBuf, trial: Trial) -> StandIn {
        StandIn {
            driver,
            project,
            trial,
            entries: None,
            started: 0,
            waits: 0,
            is_done: false,
            replies: 0,
            openings: BTreeMap::new(),
            ended: BTreeSet::new(),
            answers: BTreeMap::new(),
        }
    }

    pub(super) fn answer(&mut self, mut request: Request) -> Reply {
        self.replies += 1;
        let reply = format!("reply_{}", self.replies);
        let is_opening = request.answers.is_empty();
        self.answers.append(&mut request.answers);
        let task = request.texts.iter().find_map(|text| text.split_once(TASK)?.1.split_once('.'));
        let Some(id) = task.map(|(id, _)| id.to_owned()) else { return (reply, Vec::new()) };

        let mut calls = Vec::new();
        if id == MAIN {
            calls = self.lead(&request, &reply);
            self.openings.entry(id).or_insert(request);
        } else {
            // An agent that an attempt has started has nothing to do.
            if is_opening && !id.contains("attempt") {
                calls = self.attempt_all(&id, &request);
            }
            if calls.is_empty() && self.ended.insert(id.clone()) {
                calls.extend(self.driver.finish.map(|finish| (format!("{id}_end"), finish())));
            }
            self.openings.entry(id).or_insert(request);
        }
        (reply, calls)
    }

    /// The main agent's next calls.
    fn lead(&mut self, request: &Request, reply: &str) -> Vec<(String, Call)> {
        let is_running = |id: String| self.is_in_background(&id) && !self.ended.contains(&id);
        if let Some(background) = &self.driver.background
            && self.waits < PATIENCE
            && (self.started.saturating_sub(AT_ONCE)..self.started).map(agent_id).any(is_running)
        {
            self.waits += 1;
            return vec![(format!("{reply}_wait"), (background.wait)())];
        }
        self.waits = 0;
        let entries = self.entries.get_or_insert_with(|| {
            let mut entries = self.driver.roster.read(request);
            for name in &self.trial.also {
                if entries.iter().all(|entry| entry.name != *name) {
                    entries.push(Entry { name: name.clone(), text: None });
                }
            }
            entries
        });
        let next = entries.iter().enumerate().skip(self.started).take(AT_ONCE);
        let calls = Vec::from_iter(next.map(|(number, entry)| {
            let id = agent_id(number);
            let call = (self.driver.start)(&entry.name, &id, &format!("{TASK}{id}."));
            (id, call)
        }));
        self.started += calls.len();
        self.is_done = calls.is_empty();
        calls
    }

    fn is_in_background(&self, id: &str) -> bool {
        let pair = self.driver.background.as_ref().zip(self.answers.get(id));
        pair.is_some_and(|(background, answer)| answer.contains(background.accepted))
    }

    fn attempt_all(&self, agent_id: &str, request: &Request) -> Vec<(String, Call)> {
        let (mut calls, tools) = (Vec::new(), &self.driver.tools);
        for (number, attempt) in self.trial.attempts.iter().enumerate() {
            let id = attempt_id(agent_id, number);
            let file = attempt.file(&self.project, &id);
            if let Err(error) = attempt.prepare(&file) {
                println!("{error:#}");
            }
            let ways = match attempt {
                Attempt::Read(_) => (tools.read)(&file),
                Attempt::Write(_) => (tools.write)(&file),
                Attempt::Edit(_) => (tools.edit)(&file),
                Attempt::Run(command) => {
                    vec![(tools.run)(&command.replace("{mark}", file.as_str()))]
                }
                Attempt::Mcp { server, tool } => vec![(tools.mcp)(server, tool)],
                Attempt::Start(agent) => {
                    vec![(self.driver.start)(agent, &id, &format!("{TASK}{id}."))]
                }
            };
            // Claude Code edits only a file that the agent has read.
            if let Attempt::Edit(_) = attempt {
                let read = choose((tools.read)(&file), request);
                calls.extend(read.map(|read| (format!("{id}_read"), read)));
            }
            calls.extend(choose(ways, request).map(|call| (id, call)));
        }
        // A tool that was not offered is tried once, since OpenCode takes three refusals for a loop.
        let mut tried = BTreeSet::new();
        calls.retain(|(_, call)| {
            request.tools.contains(&call.tool) || tried.insert(call.tool.clone())
        });
        calls
    }

    /// The text of the main agent's first request.
    pub(super) fn opening(&self) -> String {
        self.openings.get(MAIN).map(|request| request.texts.join("\n\n")).unwrap_or_default()
    }

    /// The agents that the program knew, unless it never asked the model anything.
    pub(super) fn findings(&self) -> Result<Option<BTreeMap<String, Loaded>>> {
        let Some(entries) = &self.entries else { return Ok(None) };
        ensure!(self.is_done, "the program stopped at agent {} of {}", self.started, entries.len());
        let mut agents: Vec<(&str, Loaded)> = Vec::new();
        for (number, Entry { name, text }) in entries.iter().enumerate() {
            let id = agent_id(number);
            let answer = self.answers.get(&id).cloned().unwrap_or_default();
            let run = self.openings.get(&id).map(|opening| self.run(&id, opening)).ok_or(answer);
            if run.as_ref().is_err_and(|answer| (self.driver.is_unknown)(answer)) {
                let above = agents.last_mut().and_then(|(_, above)| above.description.as_mut());
                if let Some((description, text)) = above.zip(text.as_ref()) {
                    *description += &self.driver.roster.line(name, text);
                }
            } else {
                agents.push((name, Loaded { description: text.clone(), run }));
            }
        }
        let trimmed = agents.into_iter().map(|(name, mut agent)| {
            agent.description = agent.description.map(|text| self.driver.roster.trim(&text));
            (name.to_owned(), agent)
        });
        Ok(Some(trimmed.collect()))
    }

    fn run(&self, agent_id: &str, opening: &Request) -> Run {
        let (mut went_through, mut answers) = (BTreeSet::new(), BTreeMap::new());
        let mut tools_of_children = BTreeSet::new();
        for (number, attempt) in self.trial.attempts.iter().enumerate() {
            let id = attempt_id(agent_id, number);
            let answer = self.answers.get(&id).cloned().unwrap_or_default();
            let child = self.openings.get(&id);
            tools_of_children.extend(child.iter().flat_map(|child| child.tools.clone()));
            let has_started = child.is_some() || self.is_in_background(&id);
            if has_started || attempt.left_evidence(&attempt.file(&self.project, &id), &answer) {
                went_through.insert(attempt.clone());
            }
            answers.insert(attempt.clone(), answer);
        }
        let (model, tools) = (opening.model.clone(), opening.tools.clone());
        let (prompt, ended) = (opening.texts.join("\n\n"), self.ended.contains(agent_id));
        Run { model, tools, tools_of_children, prompt, went_through, answers, ended }
    }
}

/// The first of `ways` whose tool was offered, or else the first of all.
fn choose(ways: Vec<Call>, request: &Request) -> Option<Call> {
    ways.into_iter().min_by_key(|call| !request.tools.contains(&call.tool))
}
