//! What Cursor makes of an agent, by its documentation alone: the program cannot be run here.

use chimera_model::{Diagnostic, Node};

use crate::loaders::agent::{AgentLoader, Applied, Gap, Loaded, Offered};

pub(super) const AGENTS: AgentLoader = AgentLoader {
    load,
    how_to_restrict: "keep it, and add `readonly: true` if the agent only reads; Cursor has no other limit",
};

const APPLIES: &[Applied] = &[("readonly", |seen| {
    let is_on = seen.value.as_bool() == Some(true);
    (!is_on).then(|| Gap::new("is not a boolean", "write exactly `true`, with no quotes"))
})];

/// Every key is optional. Nothing says that a broken header is read, so none of its keys counts.
fn load(offered: &Offered<'_>) -> Result<Loaded, Diagnostic> {
    let is_fence = |line: &str| line.trim_end() == "---";
    let header = offered.file.header(is_fence, |_, line| is_fence(line)).unwrap_or_default();
    let fields = offered.file.parse(&header).unwrap_or_default().into_owned();
    let name = fields.get("name").and_then(Node::as_text).unwrap_or(offered.stem()).to_owned();
    Ok(Loaded::new(name, fields, APPLIES))
}
