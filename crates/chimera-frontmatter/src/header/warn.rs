//! Warning of what parses, but not as its author meant.

use chimera_model::{Code, Diagnostic, Node};

use super::advice::{merge, respell};
use super::entry::Entry;
use super::schema::{Shape, same_key};
use crate::parsed::Report;
use crate::syntax::line::MERGE;

pub(crate) fn check(entries: &[Entry], report: &mut Report<'_>) {
    for key in duplicates(entries.iter().map(|entry| entry.written.as_str())) {
        if let Some(entry) = entries.iter().rfind(|entry| entry.written == key) {
            let mut twice =
                Diagnostic::new(Code::KeyDuplicate, format!("`{key}` is written twice"));
            if let Some(key) = entry.key {
                twice = twice.with_remedy(merge(key));
            }
            report.push(&entry.span, twice);
        }
    }
    for entry in entries {
        if let Some(key) = nested_duplicate(&entry.value) {
            let problem = format!("`{key}` is written twice under `{}`", entry.written);
            report.add(&entry.span, Code::KeyDuplicate, problem);
        }
        let Some(key) = entry.key else { continue };
        if key.name != entry.written
            && !same_key(key.name, &entry.written)
            && report.has_room_for(Code::KeyMisspelled)
        {
            let problem = format!(
                "`{}` is read as `{}` here, but other harnesses ignore it",
                entry.written, key.name
            );
            let diagnostic = Diagnostic::new(Code::KeyMisspelled, problem);
            report.push(&entry.span, diagnostic.with_remedy(respell(entry, key, entries)));
        }
        if key.shape == Shape::Prose
            && let Some(at) = comment_after_prose(entry, report.text())
        {
            let problem = format!("`{}` ends at this `#`, which starts a comment", key.name);
            report.add(&(at..entry.span.end), Code::DescriptionCut, problem);
        }
    }
}

fn duplicates<'a>(keys: impl Iterator<Item = &'a str>) -> Vec<&'a str> {
    let mut keys: Vec<&str> = keys.filter(|key| *key != MERGE).collect();
    keys.sort_unstable();
    keys.chunk_by(|a, b| a == b)
        .filter(|same| same.len() > 1)
        .map(|same| same[0])
        .take(10)
        .collect()
}

pub(super) fn nested_duplicate(value: &Node) -> Option<&str> {
    if let Some(items) = value.as_list() {
        return items.iter().find_map(nested_duplicate);
    }
    let here = duplicates(value.fields().map(|(key, _)| key)).pop();
    here.or_else(|| value.fields().find_map(|(_, value)| nested_duplicate(value)))
}

/// The offset of a `#` that ends an unquoted value early.
fn comment_after_prose(entry: &Entry, file: &str) -> Option<usize> {
    let line = &file[entry.span.clone()];
    let at = memchr::memchr_iter(b'#', line.as_bytes())
        .map(|at| at.saturating_sub(1))
        .find(|&at| line.as_bytes()[at] == b' ')?;
    let value = line[..at].split_once(':')?.1.trim();
    let cut = !entry.recovered && entry.value.as_str().unwrap_or_default() == value;
    cut.then_some(entry.span.start + at + 1)
}
