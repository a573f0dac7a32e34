//! Plays a model that notes what it is told, and may use a skill through our MCP server.
//!
//! It knows nothing of the client, and takes each step only if what it was sent leads there.

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::wire::{Call, Reply, Request};

const SEARCH: &str = "search_skills";
const LOAD: &str = "load_skill";
const READ: &str = "read_skill_resource";

/// Claude Code's tool for loading the tools that it has only named.
const TOOL_SEARCH: &str = "ToolSearch";
/// Codex's tool for running a script, through which its models reach all other tools.
const SCRIPT: &str = "functions.exec";

/// This ends the run if the parts never do.
const MOST_PARTS: usize = 100;

/// One run of a program, as its owner would make it.
#[derive(Serialize, Deserialize)]
pub(in crate::harnesses) struct Visit {
    /// What the user types, which may be a slash command.
    pub(in crate::harnesses) typed: String,
    /// The model that the program thinks it talks to, if not its default.
    pub(in crate::harnesses) model: Option<String>,
    pub(in crate::harnesses) errand: Option<Errand>,
}

/// Search for `query`, load `skill` if that finds it, and read `file` if the skill lists it.
#[derive(Serialize, Deserialize)]
pub(in crate::harnesses) struct Errand {
    pub(in crate::harnesses) query: String,
    pub(in crate::harnesses) skill: String,
    pub(in crate::harnesses) file: String,
}

/// What came of a [`Visit`].
#[derive(Clone, Default, Serialize, Deserialize)]
pub(in crate::harnesses) struct Transcript {
    /// All that the model was first sent: the messages, and the tools' descriptions.
    pub(in crate::harnesses) opening: String,
    /// The answers to the search, to the load, and to the read of each part, as far as it got.
    pub(in crate::harnesses) answers: Vec<String>,
    pub(in crate::harnesses) printed: String,
}

pub(super) struct Visitor {
    errand: Option<Errand>,
    transcript: Transcript,
    replies: usize,
    has_sought_tools: bool,
}

impl Visitor {
    pub(super) fn new(errand: Option<Errand>) -> Visitor {
        Visitor { errand, transcript: Transcript::default(), replies: 0, has_sought_tools: false }
    }

    pub(super) fn transcript(&self, printed: String) -> Transcript {
        Transcript { printed, ..self.transcript.clone() }
    }

    pub(super) fn answer(&mut self, request: Request) -> Reply {
        self.replies += 1;
        (format!("reply_{}", self.replies), Vec::from_iter(self.next_call(request)))
    }

    fn next_call(&mut self, mut request: Request) -> Option<(String, Call)> {
        // A request with no tools is for a side job, such as a title.
        if request.tools.is_empty() {
            return None;
        }
        if self.transcript.opening.is_empty() {
            self.transcript.opening = [&request.texts[..], &request.manuals].concat().join("\n\n");
        }
        let answer = request.answers.remove(&self.step_id());
        self.transcript.answers.extend(answer);
        let (tool, input) = self.next_step()?;
        if let Some(call) = reach(&request, tool, input) {
            return Some((self.step_id(), call));
        }
        if std::mem::replace(&mut self.has_sought_tools, true) {
            return None;
        }
        Some(("seek".to_owned(), seek_tools(&request)?))
    }

    fn step_id(&self) -> String {
        format!("step_{}", self.transcript.answers.len())
    }

    fn next_step(&self) -> Option<(&'static str, Value)> {
        let Errand { query, skill, file } = self.errand.as_ref()?;
        match &self.transcript.answers[..] {
            [] => Some((SEARCH, json!({"query": query}))),
            [found] => found.contains(skill).then(|| (LOAD, json!({"name": skill}))),
            [_, body] => body.contains(file).then(|| (READ, json!({"name": skill, "path": file}))),
            [_, _, earlier @ .., last] => {
                let part = next_part(last).filter(|_| earlier.len() < MOST_PARTS)?;
                Some((READ, json!({"name": skill, "path": file, "part": part})))
            }
        }
    }
}

/// The number that the note at the end of a part says to ask for.
fn next_part(answer: &str) -> Option<usize> {
    answer.rsplit_once(r#""part": "#)?.1.split_once('.')?.0.parse().ok()
}

/// A call to `tool`, under whatever prefix the client has given it.
fn reach(request: &Request, tool: &str, input: Value) -> Option<Call> {
    if let Some(offered) = request.tools.iter().find(|offered| offered.ends_with(tool)) {
        return Some(Call { tool: offered.clone(), input });
    }
    let script = format!(
        "const {{ name }} = ALL_TOOLS.find(tool => tool.name.endsWith('{tool}'));
         text((await tools[name]({input})).content[0].text);"
    );
    request.tools.contains(SCRIPT).then(|| Call { tool: SCRIPT.to_owned(), input: script.into() })
}

/// A call that loads our tools, if the client has named them.
fn seek_tools(request: &Request) -> Option<Call> {
    let lines = request.texts.iter().flat_map(|text| text.lines());
    let is_ours = |line: &&str| [SEARCH, LOAD, READ].iter().any(|tool| line.ends_with(tool));
    let query = format!("select:{}", Vec::from_iter(lines.filter(is_ours)).join(","));
    let call = Call { tool: TOOL_SEARCH.to_owned(), input: json!({"query": query}) };
    request.tools.contains(TOOL_SEARCH).then_some(call)
}
