//! Codex's `agents/openai.yaml`, which can make a skill manual-only.

use chimera_fs::Decoded;
use chimera_model::limits::HEADER_BYTES;
use chimera_model::{Code, Diagnostic, Header, Invocation, Skill, Value};

use crate::header::{same_key, whole, yaml};

/// Reads who may activate a skill from its `agents/openai.yaml`.
///
/// The file may hold a restriction, so on an error the caller should treat the
/// skill as [`Invocation::ManualOnly`]. [`apply_sidecar`] does that, and keeps the file too.
pub fn parse_sidecar(bytes: &[u8]) -> Result<Invocation, Diagnostic> {
    invocation(&parse(bytes)?.0)
}

/// Gives `skill` its `agents/openai.yaml`, as [`Skill::sidecar`].
///
/// The skill becomes manual-only if the file says so, or if there is an error.
pub fn apply_sidecar(skill: &mut Skill, bytes: &[u8]) -> Result<(), Diagnostic> {
    let invocation = parse(bytes).and_then(|(settings, whole)| {
        *skill = skill.clone().with_sidecar(whole);
        invocation(&settings)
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

fn parse(bytes: &[u8]) -> Result<(Value, Header), Diagnostic> {
    if bytes.len() > HEADER_BYTES {
        return Err(invalid("it is over 64 KiB"));
    }
    let decoded = Decoded::new(bytes);
    let mapping = yaml::parse(decoded.as_str()).map_err(|error| match error {
        yaml::Error::TooComplex => invalid("it nests too deeply"),
        yaml::Error::Invalid { cause, .. } => invalid(&cause),
    })?;
    Ok((Value::Map(mapping), whole::of_yaml(decoded.as_str())))
}

fn invocation(settings: &Value) -> Result<Invocation, Diagnostic> {
    match allows_implicit(settings) {
        Some(true) => Ok(Invocation::Anyone),
        Some(false) => Ok(Invocation::ManualOnly),
        None => Err(invalid("`policy.allow_implicit_invocation` is neither true nor false")),
    }
}

/// Looks at every depth, so that a slip in indentation does not lose the restriction.
fn allows_implicit(value: &Value) -> Option<bool> {
    let Value::Map(fields) = value else { return Some(true) };
    fields.iter().try_fold(true, |allowed, (key, value)| {
        let here = match value {
            _ if same_key(key, "allow_implicit_invocation") => value.as_bool(),
            Value::Text(_) | Value::List(_) if same_key(key, "policy") => None,
            _ => allows_implicit(value),
        };
        Some(allowed & here?)
    })
}
