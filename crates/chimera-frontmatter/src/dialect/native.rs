//! The host's own format: four keys and `permissions: read_only`, and no others.

use chimera_model::{Agent, Code, Diagnostic};

use crate::dialect::{AgentFile, Dialect, KEYS, Owner, is_read_only};
use crate::header::{COMMON, Entry, Key, Schema, Shape, same_key};

const ALLOWED: [&str; 4] = ["description", "tools", "steps", "model"];
const MOST_STEPS: u32 = 32;

impl Dialect {
    /// The format of the host's own agents folder. A file with a `name` is read as Claude Code's.
    pub fn native() -> &'static Dialect {
        &DIALECT
    }
}

static DIALECT: Dialect = Dialect {
    schema: Schema(&[KEYS, COMMON, &[Key::new("steps", Shape::Word)]]),
    // The `chimera-run` program has these names. Each also means a host's tool of that name.
    tool_names: &[
        (&["search"], &["search", "Grep"]),
        (&["list_files"], &["list_files", "LS", "Glob"]),
        (&["web_fetch"], &["web_fetch", "WebFetch"]),
        (&["replace_in_file"], &["replace_in_file", "Edit"]),
    ],
    knows_all_keys: true,
    knows_all_tools: true,
    ..Dialect::base(Owner::Host("native"), &read)
};

fn read(file: &mut AgentFile<'_, '_>) -> Result<Agent, Diagnostic> {
    let body = file.markdown()?;
    if file.has_text("name") {
        return file.named_agent(body);
    }
    let entries = &file.header.entries;
    let is_allowed = |entry: &Entry| {
        is_read_only(entry) || ALLOWED.iter().any(|key| same_key(key, &entry.written))
    };
    if let Some(entry) = entries.iter().find(|entry| !is_allowed(entry)) {
        let problem = match &entry.written {
            key if same_key(key, "permissions") => format!("`{key}` can only be `read_only`"),
            key => format!("`{key}` is not a key of the native format"),
        };
        return Err(file.report.locate(&entry.span, Code::NativeFormat, problem));
    }
    file.require("description")?;
    if !entries.iter().any(|entry| entry.is("tools") || is_read_only(entry)) {
        file.require("tools")?;
    }
    let agent = file.agent(body)?;
    let Some(entry) = file.header.take("steps") else { return Ok(agent) };
    match entry.value.as_str().and_then(|steps| steps.parse::<std::num::NonZeroU32>().ok()) {
        Some(steps) if steps.get() <= MOST_STEPS => Ok(agent.with_max_turns(steps)),
        _ => {
            let problem = format!("`steps` is not a number from 1 to {MOST_STEPS}");
            let refusal = file.report.locate(&entry.span, Code::NativeFormat, problem);
            Err(refusal.with_remedy("write such a number"))
        }
    }
}
