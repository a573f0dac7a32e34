//! The rules of the Agent Skills specification, as its reference validator applies them.

use camino::Utf8Path;
use chimera_fs::Decoded;
use chimera_model::{Code, Diagnostic, Header};
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use super::keys::COSMETIC_KEYS;
use crate::header::{Document, Entry};
use crate::parsed::Report;

const KEYS: [&str; 6] =
    ["name", "description", "license", "compatibility", "metadata", "allowed-tools"];
const FILE_NAMES: [&str; 2] = ["SKILL.md", "skill.md"];
const NAME_CHARS: usize = 64;
const DESCRIPTION_CHARS: usize = 1024;
const COMPATIBILITY_CHARS: usize = 500;

/// The breach of the specification in the name of the skill's file at `path`, if there is one.
pub fn lint_file_name(path: &Utf8Path) -> Option<Diagnostic> {
    let name = path.file_name().filter(|name| !FILE_NAMES.contains(name))?;
    let problem = format!("the file is called `{name}`, so other harnesses may not find it");
    Some(Diagnostic::new(Code::SpecFileName, problem).with_path(path))
}

/// Reports each breach in the file's text. `entries` are those of its `header`.
pub(crate) fn check(
    decoded: &Decoded<'_>,
    document: &Document,
    header: &Header,
    entries: &[Entry],
    folder: &str,
    report: &mut Report<'_>,
) {
    let start = 0..report.text().len();
    if document.header.is_none() {
        return report.add(&start, Code::SpecHeader, "the file has no header");
    }
    if decoded.mark().is_some() || !decoded.as_str().starts_with("---") {
        report.add(
            &start,
            Code::SpecHeader,
            "a byte-order mark or other text comes before the header",
        );
    }
    if !header.is_sound() {
        let breach =
            Diagnostic::new(Code::SpecHeader, "the specification requires a header of valid YAML");
        report.push(&start, breach.with_remedy("mend what the warning on it points to"));
    }
    for entry in entries.iter().filter(|entry| !KEYS.contains(&entry.written.as_str())) {
        report.push(&entry.span, other_key(entry));
    }

    let entry = |key: &str| entries.iter().find(|entry| entry.written == key);
    let mut required = |key: &str, code, breach: &dyn Fn(&str) -> Option<String>| {
        let text = entry(key)
            .and_then(|entry| entry.value.as_str())
            .filter(|text| !text.trim().is_empty());
        let lack = if entry(key).is_some() { "is empty, or is not text" } else { "is missing" };
        if let Some(problem) = text.map_or(Some(lack.to_owned()), breach) {
            report.add(
                entry(key).map_or(&start, |entry| &entry.span),
                code,
                format!("`{key}` {problem}"),
            );
        }
    };
    required("name", Code::SpecName, &|name| name_breach(name, folder));
    required("description", Code::SpecDescription, &|text| over(text, DESCRIPTION_CHARS));
    if entry("compatibility").is_some() {
        required("compatibility", Code::SpecCompatibility, &|text| over(text, COMPATIBILITY_CHARS));
    }
}

/// Only a key that is known to have no effect is sent to `metadata`, where it could have none.
fn other_key(entry: &Entry) -> Diagnostic {
    let problem = format!("`{}` is not in the specification", entry.written);
    let breach = Diagnostic::new(Code::SpecKey, problem);
    match entry.key {
        Some(key) if KEYS.contains(&key.name) => {
            breach.with_remedy("mend what the warning on it points to")
        }
        Some(key) if COSMETIC_KEYS.contains(&key.name) && entry.value.as_str().is_some() => {
            breach.with_remedy("move it under `metadata`, with its value in quotes")
        }
        _ => breach,
    }
}

fn over(text: &str, most: usize) -> Option<String> {
    let length = text.chars().count();
    (length > most).then(|| format!("has {length} characters, and may have {most}"))
}

fn name_breach(written: &str, folder: &str) -> Option<String> {
    let name: String = written.trim().nfkc().collect();
    let is_plain = |c: char| c == '-' || (c.is_alphanumeric() && !is_combining_mark(c));
    let breaches = [
        over(&name, NAME_CHARS),
        (name != name.to_lowercase()).then(|| "has capitals".to_owned()),
        (!name.chars().all(is_plain))
            .then(|| "has characters besides letters, digits and hyphens".to_owned()),
        name.split('-')
            .any(str::is_empty)
            .then(|| "has a hyphen at an end, or two in a row".to_owned()),
        (!folder.nfkc().eq(name.chars())).then(|| format!("is not the folder's name, `{folder}`")),
    ];
    let breaches: Vec<String> = breaches.into_iter().flatten().collect();
    (!breaches.is_empty()).then(|| breaches.join(", and "))
}
