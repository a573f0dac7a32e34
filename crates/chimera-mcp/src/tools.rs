//! What the model gets: three read-only tools.

use std::error::Error;

use chimera_fs::Decoded;
use chimera_interop::{Skill, ToolSchema, Utf8Path, Utf8PathBuf};
use chimera_model::limits::{FILE_BYTES, MOST_SEARCH_RESULTS, SEARCH_RESULTS};
use chimera_prompt::defused;
use rmcp::model::{
    CallToolRequestParams, CallToolResult, ContentBlock, ErrorData, Tool, ToolAnnotations,
};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use crate::client::Client;
use crate::parts::Part;
use crate::snapshot::{Snapshot, echo};
use crate::{advice, contents};

const SEARCH: &str = "search_skills";
const LOAD: &str = "load_skill";
const READ: &str = "read_skill_resource";

const WHEN_TO_LOAD: &str = "Gives a skill's instructions, and lists the files that come with it. \
    Call it when a skill fits your task; `search_skills` finds the names. A long skill comes in \
    parts: read them all before you start.";
const WHEN_TO_READ: &str = "Reads a file that comes with a skill, such as a reference or a script. \
    A long file comes in parts.";
/// The kinds of picture that models take.
const IMAGES: [&str; 4] = ["image/png", "image/jpeg", "image/gif", "image/webp"];

type ToolResult = Result<Vec<ContentBlock>, Box<dyn Error>>;

/// No schema names a skill, so a client with an old list can still load a new skill.
pub(crate) fn list(snapshot: &Snapshot) -> Vec<Tool> {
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
    let tools = [
        (SEARCH, advice::when_to_search(snapshot), json!(ToolSchema::for_search())),
        (LOAD, WHEN_TO_LOAD.to_owned(), load),
        (READ, WHEN_TO_READ.to_owned(), read),
    ];
    let annotations = ToolAnnotations::new().read_only(true).destructive(false).open_world(false);
    let tool = |(name, description, mut schema): (&'static str, String, Value)| {
        schema["properties"]["part"] = json!({
            "type": "integer",
            "minimum": 1,
            "default": 1,
            "description": "Which part of a long result to give",
        });
        Tool::new(name, description, schema.as_object().cloned().unwrap_or_default())
            .with_annotations(annotations.clone())
    };
    tools.map(tool).into()
}

/// A tool's own failure is a result, so that the model sees it and can try again.
pub(crate) fn call(
    snapshot: &Snapshot,
    client: Client,
    request: CallToolRequestParams,
) -> Result<CallToolResult, ErrorData> {
    let tool = match &*request.name {
        SEARCH => search,
        LOAD => load,
        READ => read,
        name => {
            let problem =
                format!("no tool is called `{}`; use {SEARCH}, {LOAD} or {READ}", echo(name));
            return Err(ErrorData::invalid_params(problem, None));
        }
    };
    let input = Value::Object(request.arguments.unwrap_or_default());
    let outcome = parse(&input).and_then(|AnyInput { part }| {
        tool(snapshot, &input, Part::new(part.map_or(1, |part| part.0), client.result))
    });
    Ok(match outcome {
        Ok(content) => CallToolResult::success(content),
        Err(error) => CallToolResult::error(vec![ContentBlock::text(error.to_string())]),
    })
}

fn parse<T: DeserializeOwned>(input: &Value) -> Result<T, Box<dyn Error>> {
    T::deserialize(input).map_err(|error| {
        format!("the input does not fit the tool's schema: {}", echo(&error.to_string())).into()
    })
}

/// An integer as JSON Schema has it, which may be written `3.0`.
#[derive(Deserialize)]
#[serde(try_from = "serde_json::Number")]
struct Integer(i64);

impl TryFrom<serde_json::Number> for Integer {
    type Error = String;

    fn try_from(number: serde_json::Number) -> Result<Integer, String> {
        let whole = number.as_f64().filter(|value| value.fract() == 0.0);
        whole.map(|value| Integer(value as i64)).ok_or_else(|| format!("{number} is no integer"))
    }
}

#[derive(Deserialize)]
struct AnyInput {
    part: Option<Integer>,
}

#[derive(Deserialize)]
struct Search {
    query: String,
    limit: Option<Integer>,
}

fn search(snapshot: &Snapshot, input: &Value, part: Part) -> ToolResult {
    let Search { query, limit } = parse(input)?;
    let limit =
        limit.map_or(SEARCH_RESULTS, |limit| limit.0.clamp(1, MOST_SEARCH_RESULTS as i64) as usize);
    let matches = snapshot.session.search_skills(snapshot.index(), &query, limit);
    Ok(vec![ContentBlock::text(part.of(matches.text())?)])
}

#[derive(Deserialize)]
struct Load {
    name: String,
    arguments: Option<String>,
}

fn load(snapshot: &Snapshot, input: &Value, part: Part) -> ToolResult {
    let Load { name, arguments } = parse(input)?;
    let activation =
        snapshot.session.activate(snapshot.skill(&name)?, arguments.unwrap_or_default())?;
    Ok(vec![ContentBlock::text(part.among(&activation.parts(part.size))?)])
}

#[derive(Deserialize)]
struct Read {
    name: String,
    path: Utf8PathBuf,
}

fn read(snapshot: &Snapshot, input: &Value, part: Part) -> ToolResult {
    let Read { name, path } = parse(input)?;
    let skill = snapshot.skill(&name)?;
    let bytes =
        snapshot.session.read_resource_for_model(&snapshot.catalog, skill, &path, FILE_BYTES)?;
    let text = Decoded::new(&bytes);
    if text.first_invalid().is_none() && !text.as_str().contains('\0') {
        return Ok(vec![ContentBlock::text(part.of(text.as_str())?)]);
    }
    read_binary(skill, &path, &bytes, part)
}

/// A piece of such a file is of no use, so a large one is left to the harness's own tools.
///
/// The note is there even beside a blob, which Copilot CLI drops without a word.
fn read_binary(skill: &Skill, path: &Utf8Path, bytes: &[u8], part: Part) -> ToolResult {
    let within = skill.dir().and_then(|dir| path.strip_prefix(dir).ok()).unwrap_or(path);
    let file = skill.dir().map_or_else(|| path.to_owned(), |dir| dir.join(path));
    let (uri, kind) = (contents::uri(skill, within), contents::binary_type(bytes));
    let note = part.of(&format!(
        "This file is not text in UTF-8 or UTF-16 ({kind}, {} bytes). Your own tools can use it at {}",
        bytes.len(),
        defused(file.as_str())
    ))?;
    // Codex shows a blob to its model as JSON, so it counts as text.
    let blob = ContentBlock::resource(contents::unaltered(&uri, bytes));
    let whole = if json!(blob).to_string().len() + note.len() <= part.size.bytes {
        Some(blob)
    } else {
        IMAGES.contains(&kind).then(|| ContentBlock::image(contents::base64(bytes), kind))
    };
    Ok(whole.into_iter().chain([ContentBlock::text(note)]).collect())
}
