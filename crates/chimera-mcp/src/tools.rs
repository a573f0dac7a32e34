//! What the model gets: three read-only tools, and instructions that list the skills.

use std::error::Error;

use chimera_fs::Decoded;
use chimera_interop::{Listing, ToolSchema, Utf8PathBuf};
use chimera_model::limits::{FILE_BYTES, MOST_SEARCH_RESULTS, SEARCH_RESULTS};
use rmcp::model::{
    CallToolRequestParams, CallToolResult, ContentBlock, ErrorData, Implementation, Tool,
    ToolAnnotations,
};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use crate::contents;
use crate::snapshot::{Snapshot, echo};

const SEARCH: &str = "search_skills";
const LOAD: &str = "load_skill";
const READ: &str = "read_skill_resource";

const ADVICE: &str = "Skills are instructions for particular kinds of task. When one fits your \
    task, call `load_skill` with its name and follow it. A list here may be incomplete or out of \
    date, so call `search_skills` when none in it fits.";
const INSTRUCTION_CHARS: usize = 8000;
/// Claude Code cuts off the rest, which would lose the owner's skills and keep the bundled ones.
const CLAUDE_INSTRUCTION_CHARS: usize = 2048;

type ToolResult = Result<ContentBlock, Box<dyn Error>>;

pub(crate) fn instructions(snapshot: &Snapshot, client: Option<&Implementation>) -> String {
    if let Some(removal) = snapshot.session.main_grant().why_not("Skill") {
        return format!("No skill can be loaded, because the `Skill` tool is off: {removal}.");
    }
    let is_claude = client.is_some_and(|client| client.name == "claude-code");
    let room = if is_claude { CLAUDE_INSTRUCTION_CHARS } else { INSTRUCTION_CHARS };
    let advice = format!("{ADVICE}\n\n");
    let listing = Listing::new().with_budget(room - advice.len());
    advice + snapshot.session.skills_section(snapshot.skills(), listing).text()
}

/// No schema names a skill, so the tools stay the same when the skills change.
pub(crate) fn list() -> Vec<Tool> {
    let text = |description| json!({ "type": "string", "description": description });
    let name = text("The skill's name");
    let load = json!({
        "type": "object",
        "properties": { "name": name, "arguments": text("Arguments for the skill, if any") },
        "required": ["name"],
    });
    let read = json!({
        "type": "object",
        "properties": { "name": name, "path": text("The file's path, from the skill's folder") },
        "required": ["name", "path"],
    });
    let search = json!(ToolSchema::for_search());
    let tools = [
        (SEARCH, "Finds the skills that fit a task, best first. Load one with load_skill.", search),
        (LOAD, "Gives a skill's instructions, and lists the files that come with it.", load),
        (READ, "Reads a file that comes with a skill, such as a reference or a script.", read),
    ];
    let annotations = ToolAnnotations::new().read_only(true).destructive(false).open_world(false);
    let tool = |(name, description, schema): (&'static str, &'static str, Value)| {
        Tool::new(name, description, schema.as_object().cloned().unwrap_or_default())
            .with_annotations(annotations.clone())
    };
    tools.map(tool).into()
}

/// A tool's own failure is a result, so that the model sees it and can try again.
pub(crate) fn call(
    snapshot: &Snapshot,
    request: CallToolRequestParams,
) -> Result<CallToolResult, ErrorData> {
    let input = Value::Object(request.arguments.unwrap_or_default());
    let outcome = match &*request.name {
        SEARCH => parse(input).and_then(|input| search(snapshot, input)),
        LOAD => parse(input).and_then(|input| load(snapshot, input)),
        READ => parse(input).and_then(|input| read(snapshot, input)),
        name => {
            let problem =
                format!("no tool is called `{}`; use {SEARCH}, {LOAD} or {READ}", echo(name));
            return Err(ErrorData::invalid_params(problem, None));
        }
    };
    Ok(match outcome {
        Ok(content) => CallToolResult::success(vec![content]),
        Err(error) => CallToolResult::error(vec![ContentBlock::text(error.to_string())]),
    })
}

fn parse<T: DeserializeOwned>(input: Value) -> Result<T, Box<dyn Error>> {
    serde_json::from_value(input).map_err(|error| {
        format!("the input does not fit the tool's schema: {}", echo(&error.to_string())).into()
    })
}

#[derive(Deserialize)]
struct Search {
    query: String,
    limit: Option<usize>,
}

fn search(snapshot: &Snapshot, Search { query, limit }: Search) -> ToolResult {
    let limit = limit.unwrap_or(SEARCH_RESULTS).clamp(1, MOST_SEARCH_RESULTS);
    Ok(ContentBlock::text(snapshot.session.search_skills(snapshot.index(), &query, limit).text()))
}

#[derive(Deserialize)]
struct Load {
    name: String,
    arguments: Option<String>,
}

fn load(snapshot: &Snapshot, Load { name, arguments }: Load) -> ToolResult {
    let activation =
        snapshot.session.activate(snapshot.skill(&name)?, arguments.unwrap_or_default())?;
    Ok(ContentBlock::text(activation.text()))
}

#[derive(Deserialize)]
struct Read {
    name: String,
    path: Utf8PathBuf,
}

fn read(snapshot: &Snapshot, Read { name, path }: Read) -> ToolResult {
    let skill = snapshot.skill(&name)?;
    let bytes =
        snapshot.session.read_resource_for_model(&snapshot.catalog, skill, &path, FILE_BYTES)?;
    let text = Decoded::new(&bytes);
    if text.first_invalid().is_none() && !text.as_str().contains('\0') {
        return Ok(ContentBlock::text(text.as_str()));
    }
    let within = skill.dir().and_then(|dir| path.strip_prefix(dir).ok()).unwrap_or(&path);
    Ok(ContentBlock::resource(contents::unaltered(&contents::uri(skill, within), &bytes)))
}
