//! Codex's `agents/openai.yaml`, which can make a skill manual-only.

use std::sync::Arc;

use chimera_fs::Decoded;
use chimera_model::limits::HEADER_BYTES;
use chimera_model::{Code, Diagnostic, Header, Invocation, Node, Skill};

use crate::header::same_key;
use crate::syntax::yaml;

/// Gives `skill` its `agents/openai.yaml`, as [`Skill::sidecar`].
///
/// The skill becomes manual-only if the file says so, or if there is an error.
pub fn apply_sidecar(skill: &mut Skill, bytes: &[u8]) -> Result<(), Diagnostic> {
    let invocation = parse(bytes).and_then(|sidecar| {
        *skill = skill.clone().with_sidecar(sidecar.clone());
        invocation(sidecar.written())
    });
    if invocation != Ok(Invocation::Anyone) {
        *skill = skill.clone().with_invocation(Invocation::ManualOnly);
    }
    invocation.map(drop)
}

fn invalid(cause: &str) -> Diagnostic {
    let problem = format!("the file cannot be read ({cause}), so its skill is manual-only");
    Diagnostic::new(Code::SidecarInvalid, problem)
}

fn parse(bytes: &[u8]) -> Result<Header, Diagnostic> {
    if bytes.len() > HEADER_BYTES {
        return Err(invalid("it is over 64 KiB"));
    }
    let source: Arc<str> = Decoded::new(bytes).as_str().into();
    let settings =
        yaml::parse_at(&source, 0..source.len()).map_err(|error| invalid(&error.cause))?;
    Ok(Header::new(source, settings))
}

pub(crate) fn invocation(settings: &Node) -> Result<Invocation, Diagnostic> {
    match allows_implicit(settings) {
        Some(true) => Ok(Invocation::Anyone),
        Some(false) => Ok(Invocation::ManualOnly),
        None => Err(invalid("`policy.allow_implicit_invocation` is neither true nor false")),
    }
}

/// Looks at every depth, so that a slip in indentation does not lose the restriction.
fn allows_implicit(settings: &Node) -> Option<bool> {
    let mut allowed = true;
    for (key, value) in settings.fields() {
        allowed &= if same_key(key, "allow_implicit_invocation") {
            value.as_switch()?
        } else if same_key(key, "policy") && value.as_map().is_none() && !value.is_null() {
            return None;
        } else {
            allows_implicit(value)?
        };
    }
    Some(allowed)
}
