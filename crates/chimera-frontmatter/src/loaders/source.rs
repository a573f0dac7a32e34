//! A file as another program reads it, with its byte-order mark and line ends still in it.

use std::borrow::Cow;

use chimera_fs::Decoded;
use chimera_model::limits::HEADER_BYTES;
use chimera_model::{Code, Diagnostic, Location};

use crate::header::yaml::Error;

pub(super) const MARK: char = '\u{FEFF}';

pub(super) fn refusal(problem: impl AsRef<str>, remedy: impl AsRef<str>) -> Diagnostic {
    Diagnostic::new(Code::HarnessRejects, problem).with_remedy(remedy)
}

pub(super) fn no_header() -> Diagnostic {
    refusal(
        "it does not start with a header between two `---` lines",
        "put the header first, with `---` alone on the line above it and the line below it",
    )
}

pub(super) fn is_utf16(bytes: &[u8]) -> bool {
    matches!(bytes, [0xFF, 0xFE, ..] | [0xFE, 0xFF, ..])
}

pub(super) fn decode(bytes: &[u8]) -> Cow<'_, str> {
    if is_utf16(bytes) {
        Decoded::new(bytes).as_str().to_owned().into()
    } else {
        String::from_utf8_lossy(bytes)
    }
}

/// The lines after the first, up to the one that `closes` the header, which is given its index.
pub(super) fn header(
    text: &str,
    opens: impl Fn(&str) -> bool,
    closes: impl Fn(usize, &str) -> bool,
) -> Result<String, Diagnostic> {
    let mut lines = text.strip_prefix(MARK).unwrap_or(text).lines();
    lines.next().filter(|line| opens(line)).ok_or_else(no_header)?;
    let end = lines.clone().enumerate().position(|(index, line)| closes(index, line));
    bounded(lines.take(end.ok_or_else(no_header)?))
}

/// The refusal for an `error` in a `header` that starts on the second line.
pub(super) fn invalid(header: &str, error: Error) -> Diagnostic {
    match error {
        Error::TooComplex => {
            refusal("its header is too complex to judge", "use less nesting and fewer aliases")
        }
        Error::Invalid { at, cause } => {
            let text = format!("\n{header}");
            let (problem, remedy) = if cause.contains("duplicate ") {
                ("repeats a key", "keep one, with the value that allows less")
            } else if cause.contains("invalid type") {
                ("has a value of the wrong type", "write the value in the form expected")
            } else {
                ("is not valid YAML", "mend that line; most often its value needs quotes")
            };
            let refusal = refusal(format!("its header {problem}: {cause}"), remedy);
            if at == 0 {
                refusal
            } else {
                refusal.with_location(Location::new(&text, at + 1..text.len()))
            }
        }
    }
}

/// Joins the lines of a header, unless they pass the limit on what is parsed.
pub(super) fn bounded<'a>(
    lines: impl Iterator<Item = &'a str> + Clone,
) -> Result<String, Diagnostic> {
    if lines.clone().map(|line| line.len() + 1).sum::<usize>() > HEADER_BYTES {
        return Err(refusal("its header does not end within 64 KiB", "shorten it, or close it"));
    }
    Ok(lines.collect::<Vec<_>>().join("\n"))
}

/// How many spaces `line` starts with.
pub(super) fn indent(line: &str) -> usize {
    line.len() - line.trim_start_matches(' ').len()
}
