//! A header as a list of entries, none of whose restrictions is lost.

use std::ops::Range;

use chimera_model::{Code, Diagnostic, Value};

use crate::line::{Line, lines};
use crate::parsed::Report;
use crate::recover::{self, Block};
use crate::schema::{Key, Schema, Shape, same_key};
use crate::yaml::{self, Mapping};

pub(crate) const MERGE: &str = "<<";

#[derive(Clone, Debug)]
pub(crate) struct Entry {
    /// The key as the file spells it.
    pub(crate) written: String,
    pub(crate) key: Option<&'static Key>,
    pub(crate) value: Value,
    /// The line that the key stands on.
    pub(crate) span: Range<usize>,
    /// Whether the value is raw text that YAML refused.
    pub(crate) recovered: bool,
}

impl Entry {
    pub(crate) fn is(&self, name: &str) -> bool {
        self.key.is_some_and(|key| key.name == name)
    }

    /// The value's items, if it is a scalar or a list of scalars.
    pub(crate) fn items(&self) -> Option<Vec<&str>> {
        match &self.value {
            Value::Null => Some(Vec::new()),
            Value::List(items) => {
                items.iter().filter(|item| **item != Value::Null).map(Value::as_str).collect()
            }
            value => value.as_str().map(|text| vec![text]),
        }
    }

    /// The value as words, whether it is a list or is split by commas or spaces.
    pub(crate) fn words(&self) -> Option<Vec<String>> {
        let words = self.items()?.into_iter().flat_map(|item| item.split([',', ' ', '\n', '\t']));
        Some(words.filter(|word| !word.is_empty()).map(str::to_owned).collect())
    }

    /// The value as text. `[file]` is a list to YAML, but text to its author.
    pub(crate) fn text(&self, file: &str) -> Option<String> {
        let text = match &self.value {
            Value::Text(text) => text.clone(),
            Value::Null => return None,
            value => {
                let on_line = Line { start: 0, text: &file[self.span.clone()] }.key();
                on_line
                    .filter(|line| line.value.ends_with([']', '}']))
                    .map_or_else(|| flatten(value), |line| line.value.to_owned())
            }
        };
        Some(text).filter(|text| !text.trim().is_empty())
    }

    pub(crate) fn report_invalid(&self, report: &mut Report<'_>, expected: &str, outcome: &str) {
        let problem = format!("`{}` cannot be read, so {outcome}", self.written);
        let diagnostic = Diagnostic::new(Code::ValueInvalid, problem);
        report.push(&self.span, diagnostic.with_remedy(format!("write {expected}")));
    }
}

fn flatten(value: &Value) -> String {
    let parts: Vec<String> = match value {
        Value::List(items) => items.iter().map(flatten).collect(),
        Value::Map(entries) => {
            entries.iter().map(|(key, value)| format!("{key}: {}", flatten(value))).collect()
        }
        scalar => return scalar.as_str().unwrap_or_default().to_owned(),
    };
    parts.join(" ")
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Header {
    pub(crate) entries: Vec<Entry>,
}

impl Header {
    /// Parses the YAML at `span` of the report's file.
    pub(crate) fn parse(
        span: Range<usize>,
        schema: Schema,
        report: &mut Report<'_>,
    ) -> Result<Header, Diagnostic> {
        let text = report.text();
        let entries = match yaml::parse(&text[span.clone()]) {
            Ok(mapping) => Ok(locate(mapping, text, span.clone(), schema)),
            Err(yaml::Error::Invalid { at, cause }) => {
                let problem = format!(
                    "the header is not valid YAML ({cause}), so other harnesses may drop this file"
                );
                report.add(&(span.start + at..span.end), Code::YamlInvalid, problem);
                recover::entries(text, span.clone(), schema)
            }
            Err(error) => Err(error),
        };
        let entries = entries.and_then(|mut entries| {
            let strays = stray_restrictions(&entries, span.clone(), schema, report)?;
            entries.extend(strays);
            Ok(entries)
        });
        let entries = entries.map_err(|_| {
            let problem = "the header nests too deeply, or its anchors expand too far";
            report.refusal(&(0..span.start), Code::HeaderTooComplex, problem)
        })?;
        let mut header = Header { entries };
        header.review(report);
        header.merge(schema);
        Ok(header)
    }

    /// Warns of what parses, but not as its author meant.
    pub(crate) fn review(&self, report: &mut Report<'_>) {
        for key in duplicates(self.entries.iter().map(|entry| entry.written.as_str())) {
            if let Some(entry) = self.entries.iter().rfind(|entry| entry.written == key) {
                report.add(&entry.span, Code::KeyDuplicate, format!("`{key}` is written twice"));
            }
        }
        for entry in &self.entries {
            if let Some(key) = nested_duplicate(&entry.value) {
                let problem = format!("`{key}` is written twice under `{}`", entry.written);
                report.add(&entry.span, Code::KeyDuplicate, problem);
            }
            let Some(key) = entry.key else { continue };
            if key.name != entry.written && !same_key(key.name, &entry.written) {
                let problem = format!(
                    "`{}` is read as `{}` here, but other harnesses ignore it",
                    entry.written, key.name
                );
                let diagnostic = Diagnostic::new(Code::KeyMisspelled, problem);
                report.push(&entry.span, diagnostic.with_remedy(format!("write `{}`", key.name)));
            }
            if key.shape == Shape::Prose
                && let Some(at) = comment_after_prose(entry, report.text())
            {
                let problem = format!("`{}` ends at this `#`, which starts a comment", key.name);
                report.add(&(at..entry.span.end), Code::DescriptionCut, problem);
            }
        }
    }

    /// Replaces each `<<` with the keys that it brings, after those written out.
    fn merge(&mut self, schema: Schema) {
        let mergeable = |entry: &Entry| {
            entry.written == MERGE && matches!(entry.value, Value::Map(_) | Value::List(_))
        };
        while let Some(at) = self.entries.iter().position(mergeable) {
            let Entry { value, span, .. } = self.entries.remove(at);
            let fields = match value {
                Value::List(items) => {
                    items.into_iter().map(|item| (MERGE.to_owned(), item)).collect()
                }
                Value::Map(fields) => fields,
                _ => Vec::new(),
            };
            self.entries.extend(fields.into_iter().map(|(written, value)| Entry {
                key: schema.find(&written),
                written,
                value,
                span: span.clone(),
                recovered: false,
            }));
        }
    }

    /// Whether a `<<` could not be merged. It may have held a restriction.
    pub(crate) fn has_lost_merge(&self) -> bool {
        self.entries.iter().any(|entry| entry.written == MERGE)
    }

    /// Removes and returns every entry for the key `name`.
    pub(crate) fn take_all(&mut self, name: &str) -> Vec<Entry> {
        self.entries.extract_if(.., |entry| entry.is(name)).collect()
    }

    /// Removes every entry for the key `name`, and returns the one that counts:
    /// the first that is spelled exactly, or else the first.
    pub(crate) fn take(&mut self, name: &str) -> Option<Entry> {
        self.entries
            .extract_if(.., |entry| entry.is(name))
            .min_by_key(|entry| entry.written != name)
    }

    /// The text that [`take_text`](Self::take_text) would give.
    pub(crate) fn text(&self, name: &str, report: &Report<'_>) -> Option<String> {
        self.entries
            .iter()
            .filter(|entry| entry.is(name))
            .min_by_key(|entry| entry.written != name)?
            .text(report.text())
    }

    pub(crate) fn take_text(&mut self, name: &str, report: &Report<'_>) -> Option<String> {
        let entry = self.take(name)?;
        match entry.value {
            Value::Text(text) => Some(text).filter(|text| !text.trim().is_empty()),
            _ => entry.text(report.text()),
        }
    }

    pub(crate) fn take_switch(&mut self, name: &str) -> Option<bool> {
        self.take(name)?.value.as_bool()
    }

    /// Whether the switch `name`, which restricts when it is `narrow`, does so.
    ///
    /// It does if any copy of it says so, or cannot be read.
    pub(crate) fn take_restriction(
        &mut self,
        name: &str,
        narrow: bool,
        report: &mut Report<'_>,
    ) -> bool {
        self.take_all(name).iter().fold(false, |restricts, entry| {
            let value = entry.value.as_bool().unwrap_or_else(|| {
                entry.report_invalid(report, "true or false", &format!("it counts as {narrow}"));
                narrow
            });
            restricts || value == narrow
        })
    }

    /// What no one took.
    pub(crate) fn into_extra(self) -> Mapping {
        self.entries.into_iter().map(|entry| (entry.written, entry.value)).collect()
    }
}

/// Finds the line of each key. `serde_yaml` gives positions only for errors.
fn locate(mapping: Mapping, text: &str, span: Range<usize>, schema: Schema) -> Vec<Entry> {
    let mut rest = lines(text, span.clone()).filter(|line| !line.is_blank_or_comment());
    let margin = rest.clone().next().map_or(0, |line| line.indent());
    let mut lost = false;
    let entries = mapping.into_iter().map(|(written, value)| {
        let mut ahead = rest.clone();
        let starts_with_key = |line: &Line<'_>| {
            line.indent() == margin
                && line.text[margin..].trim_start_matches(['"', '\'']).starts_with(&written)
        };
        // After one miss, as in a `{…}` header, looking again would take quadratic time.
        let line = if lost { None } else { ahead.find(starts_with_key) };
        match line {
            Some(_) => rest = ahead,
            None => lost = true,
        }
        let span = line.map_or(span.start..span.start, |line| line.span());
        Entry { key: schema.find(&written), written, value, span, recovered: false }
    });
    entries.collect()
}

/// Reads the lines that were meant as restrictions but ended up inside another value.
fn stray_restrictions(
    entries: &[Entry],
    span: Range<usize>,
    schema: Schema,
    report: &mut Report<'_>,
) -> Result<Vec<Entry>, yaml::Error> {
    let mut strays = Vec::new();
    let mut upcoming = entries.iter().peekable();
    let mut owner: Option<(&Entry, usize)> = None;
    let mut lines =
        lines(report.text(), span).filter(|line| !line.is_blank_or_comment()).peekable();
    while let Some(line) = lines.next() {
        if let Some(entry) = upcoming.next_if(|entry| entry.span.start <= line.end()) {
            owner = Some((entry, line.indent()));
            if entry.key.is_some() {
                continue;
            }
        }
        let nested_in = owner.filter(|(_, margin)| line.indent() > *margin).map(|(entry, _)| entry);
        let is_nested_data = nested_in.is_some_and(|entry| match entry.key.map(|key| key.shape) {
            // `metadata` and its kind may have a `tools` of their own.
            None | Some(Shape::Nested) => entry.value.as_str().is_none(),
            Some(Shape::Allowance | Shape::Denial) => matches!(entry.value, Value::Map(_)),
            Some(Shape::Prose | Shape::Word) => false,
        });
        let Some(mut block) =
            Block::start(line, schema).filter(|block| block.restricts() && !is_nested_data)
        else {
            continue;
        };
        // A line that is itself an unknown key, such as `tools:Bash(a: b)`, stands among no prose.
        let prose = owner.filter(|(entry, _)| {
            entry.span.end < line.start && entry.key.is_none_or(|key| key.shape == Shape::Prose)
        });
        if prose.is_some_and(|(_, margin)| !block.restricts_amid_prose(margin)) {
            continue;
        }
        let continues = |next: &Line<'_>| {
            (next.indent() > line.indent() || next.is_list_item())
                && !Block::start(*next, schema).is_some_and(|next| next.restricts())
        };
        while let Some(next) = lines.next_if(continues) {
            block.extend(next);
        }
        let entry = block.read()?;
        let problem =
            format!("this `{}` does not parse as a key, but it is applied", entry.written);
        report.add(&entry.span, Code::RestrictionMisplaced, problem);
        strays.push(entry);
    }
    Ok(strays)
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

fn nested_duplicate(value: &Value) -> Option<&str> {
    match value {
        Value::List(items) => items.iter().find_map(nested_duplicate),
        Value::Map(fields) => {
            let here = duplicates(fields.iter().map(|(key, _)| key.as_str())).pop();
            here.or_else(|| fields.iter().find_map(|(_, value)| nested_duplicate(value)))
        }
        _ => None,
    }
}

/// The offset of a `#` that ends an unquoted value early.
fn comment_after_prose(entry: &Entry, file: &str) -> Option<usize> {
    let line = &file[entry.span.clone()];
    let at = line
        .match_indices('#')
        .map(|(at, _)| at.saturating_sub(1))
        .find(|&at| line.as_bytes()[at] == b' ')?;
    let value = line[..at].split_once(':')?.1.trim();
    let cut = !entry.recovered && entry.value.as_str().unwrap_or_default() == value;
    cut.then_some(entry.span.start + at + 1)
}
