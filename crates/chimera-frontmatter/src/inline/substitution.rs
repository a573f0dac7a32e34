//! OpenCode's `{file:PATH}` and `{env:NAME}`.

use chimera_model::limits::FILE_BYTES;
use chimera_model::{Code, Diagnostic, Node};

use crate::parsed::Report;

const FILE: &str = "{file:";
const VARIABLE: &str = "{env:";

/// Gives the text of the file that a `{file:PATH}` names, or why it cannot be had.
pub type Include<'a> = &'a dyn Fn(&str) -> Result<String, String>;

pub(super) fn has_substitution(value: &Node) -> bool {
    value.as_text().is_some_and(|text| text.contains(FILE) || text.contains(VARIABLE))
}

/// The text `value`, with each file that it names taken in. What a file holds is not searched again.
///
/// A variable may hold a secret, so it stays as it is written.
pub(super) fn expand(
    value: &Node,
    include: Include<'_>,
    report: &mut Report<'_>,
) -> Result<String, Diagnostic> {
    let (span, mut rest) = (value.span(), value.written());
    if rest.contains(VARIABLE) {
        let problem = "an `{env:…}` stays as it is written, since a variable may hold a secret";
        report.add(&span, Code::FieldIgnored, problem);
    }
    let mut text = String::new();
    while let Some((before, after)) = rest.split_once(FILE)
        && let Some((path, after)) = after.split_once('}')
        && text.len() <= FILE_BYTES
    {
        let included = match path {
            "" => Ok(format!("{FILE}}}")),
            _ if path.contains(VARIABLE) => Err("a variable is part of its path".to_owned()),
            _ => include(path),
        };
        let included = included.map_err(|cause| {
            let problem = format!("`{FILE}{path}}}` is not read: {cause}");
            report.locate(&span, Code::IncludeUnreadable, problem)
        })?;
        text.extend([before, included.trim()]);
        rest = after;
    }
    text += rest;
    if text.len() > FILE_BYTES {
        return Err(report.locate(
            &span,
            Code::FileTooLarge,
            "this text is over the limit of 1 MiB",
        ));
    }
    Ok(text)
}
