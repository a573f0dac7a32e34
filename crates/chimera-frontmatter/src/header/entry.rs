//! One key of a header, and the ways to read its value.

use std::ops::Range;

use chimera_model::limits::LIST_ITEMS;
use chimera_model::{Code, Diagnostic, Value};

use super::line::Line;
use super::schema::{Key, Schema, same_key};
use crate::parsed::Report;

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
    /// The key and its value as valid YAML, if they were read apart from the rest of the header.
    pub(crate) repaired: Option<String>,
}

impl Entry {
    /// An entry that needed no recovery.
    pub(crate) fn new(schema: Schema, written: String, value: Value, span: Range<usize>) -> Entry {
        Entry { key: schema.find(&written), written, value, span, recovered: false, repaired: None }
    }

    pub(crate) fn is(&self, name: &str) -> bool {
        self.key.is_some_and(|key| key.name == name)
    }

    /// Whether the value is one of `words`, in any case and with any `-` or `_`.
    pub(crate) fn is_one_of(&self, words: &[&str]) -> bool {
        self.value
            .as_str()
            .is_some_and(|value| words.iter().any(|word| same_key(word, value.trim())))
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

    /// The first [`LIST_ITEMS`] of its [`words`](Self::words).
    pub(crate) fn names(&self, report: &mut Report<'_>) -> Option<Vec<String>> {
        let words = self.words()?;
        if words.len() > LIST_ITEMS {
            self.report_too_long(report, "the rest are left out");
        }
        Some(words.iter().take(LIST_ITEMS).cloned().collect())
    }

    pub(crate) fn report_too_long(&self, report: &mut Report<'_>, outcome: &str) {
        let problem =
            format!("`{}` passes the limit of {LIST_ITEMS} values, so {outcome}", self.written);
        let restricts = self.key.is_some_and(Key::restricts);
        let remedy = if restricts {
            "shorten it with `*`, so that it forbids no less"
        } else {
            "shorten it"
        };
        report.push(&self.span, Diagnostic::new(Code::ValueInvalid, problem).with_remedy(remedy));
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

    /// The same as [`text`](Self::text), without a copy.
    pub(crate) fn into_text(self, file: &str) -> Option<String> {
        match self.value {
            Value::Text(text) if !text.trim().is_empty() => Some(text),
            _ => self.text(file),
        }
    }

    /// Reports a restriction that counts as `narrow`, which is the only value that is safe to advise.
    pub(crate) fn report_narrowed(&self, report: &mut Report<'_>, narrow: &str, outcome: &str) {
        self.report_invalid(report, &format!("`{narrow}` to keep it so"), outcome);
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
