//! How Claude Code itself finds and parses a header.

use chimera_model::{Diagnostic, Location, Node};

use crate::loaders::{SkillFile, as_object, bounded, invalid, no_header, refusal};
use crate::syntax::yaml::{self, quote};
use crate::syntax::{Fault, SyntaxError};

/// The keys that it has of `file`.
pub(crate) fn fields(file: &SkillFile<'_>) -> Result<Node, Diagnostic> {
    file.require_not_utf16()?;
    let header = find(file)?;
    parse(file, &header).map_err(|error| early_end(file).unwrap_or_else(|| invalid(&header, error)))
}

/// The `---` inside a line at which it takes the header to end, if there is one.
pub(super) fn early_end(file: &SkillFile<'_>) -> Option<Diagnostic> {
    let (text, start) = (file.text(), "---".len());
    let at = start + text.strip_prefix("---")?.find("---")?;
    let refusal =
        refusal("a `---` inside a line ends its header", "write another dash there, such as `--`");
    let location = Location::new(text, at..at + start).with_credentials_masked();
    (!text[..at].ends_with('\n')).then(|| refusal.with_location(location))
}

/// Whether Claude Code can parse the header of the skill, command or agent in `bytes`.
///
/// # Errors
///
/// It cannot, even with its values put in quotes, and so it drops every key.
pub fn claude_reads_header(bytes: &[u8]) -> Result<(), Diagnostic> {
    let file = SkillFile::new(bytes, None);
    let Ok(header) = find(&file) else { return Ok(()) };
    match parse(&file, &header) {
        Err(error) if error.fault == Fault::Malformed => {
            Err(early_end(&file).unwrap_or_else(|| invalid(&header, error)))
        }
        _ => Ok(()),
    }
}

/// The header ends at the next `---`, even in the middle of a line.
fn find(file: &SkillFile<'_>) -> Result<String, Diagnostic> {
    let opened = file.text().split_once('\n').filter(|(first, _)| first.trim_end() == "---");
    let (header, _) = opened.and_then(|(_, rest)| rest.split_once("---")).ok_or_else(no_header)?;
    bounded(header.lines())
}

fn parse(file: &SkillFile<'_>, header: &str) -> Result<Node, SyntaxError> {
    let retried = || Vec::from_iter(header.lines().map(as_retried)).join("\n");
    parse_once(file, header).or_else(|error| parse_once(file, &retried()).map_err(|_| error))
}

/// Unlike `serde_yaml`, its parser wants each further line of a value indented.
fn parse_once(file: &SkillFile<'_>, header: &str) -> Result<Node, SyntaxError> {
    let tree = match file.known(header) {
        Some(tree) => tree,
        None => &yaml::parse(&format!("{header}\n"))?,
    };
    let mut keys = tree.fields().map(|(key, _)| key).peekable();
    let mut start = 0;
    for line in header.split('\n') {
        let starts_key = |key: &&str| line.trim_start_matches(['"', '\'']).starts_with(key);
        let is_within = line.is_empty() || line.starts_with([' ', '\t', '#', '-', ']', '}']);
        if !is_within && keys.next_if(starts_key).is_none() && !header.starts_with('{') {
            let cause = "a value goes on in a line that is not indented";
            return Err(SyntaxError::new(Fault::Malformed, start..start, cause));
        }
        start += line.len() + 1;
    }
    Ok(as_object(tree))
}

/// `line` as it is on the second try, when tabs indent and odd values are quoted.
fn as_retried(line: &str) -> String {
    let is_key = |key: &str| key.chars().all(|c| c.is_ascii_alphabetic() || "_-".contains(c));
    let is_quoted =
        |value: &str| ['"', '\''].iter().any(|&q| value.starts_with(q) && value.ends_with(q));
    let is_list =
        |value: &str| value.starts_with('[') && value.ends_with(']') && yaml::parse(line).is_ok();
    let is_odd = |value: &str| {
        value.contains(": ")
            || value.contains(|c| "{}[]*&#!|>%@`".contains(c))
            || value.starts_with(',')
    };
    match line.split_once(": ").map(|(key, value)| (key, value.trim())) {
        Some((key, value))
            if is_key(key) && is_odd(value) && !is_quoted(value) && !is_list(value) =>
        {
            format!("{key}: {}", quote(value))
        }
        _ => {
            let rest = line.trim_start_matches('\t');
            "  ".repeat(line.len() - rest.len()) + rest
        }
    }
}
