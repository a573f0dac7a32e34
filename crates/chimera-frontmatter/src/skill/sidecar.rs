//! Codex's `agents/openai.yaml`, which can make a skill manual-only.

use chimera_fs::Decoded;
use chimera_model::limits::HEADER_BYTES;
use chimera_model::{Code, Diagnostic, Invocation, Value};

use crate::header::{same_key, yaml};

/// Reads who may activate a skill from its `agents/openai.yaml`.
///
/// The file may hold a restriction, so on an error the caller should treat the
/// skill as [`Invocation::ManualOnly`].
pub fn parse_sidecar(bytes: &[u8]) -> Result<Invocation, Diagnostic> {
    let invalid = |cause: &str| {
        Diagnostic::new(
            Code::SidecarInvalid,
            format!("the file cannot be read ({cause}), so its skill is manual-only"),
        )
    };
    if bytes.len() > HEADER_BYTES {
        return Err(invalid("it is over 64 KiB"));
    }
    let mapping = yaml::parse(Decoded::new(bytes).as_str()).map_err(|error| match error {
        yaml::Error::TooComplex => invalid("it nests too deeply"),
        yaml::Error::Invalid { cause, .. } => invalid(&cause),
    })?;
    match allows_implicit(&Value::Map(mapping)) {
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
