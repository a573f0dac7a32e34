//! One key of a header, and the ways to read its value.

use std::ops::Range;

use chimera_model::limits::LIST_ITEMS;
use chimera_model::{Code, Diagnostic, Node, ScalarKind};

use super::schema::{Key, Schema, same_key};
use crate::parsed::Report;
use crate::syntax::line::{Line, lines};

#[derive(Clone, Debug)]
pub(crate) struct Entry {
    /// The key as the file spells it.
    pub(crate) written: String,
    pub(crate) key: Option<&'static Key>,
    pub(crate) value: Node,
    /// The line that the key stands on.
    pub(crate) span: Range<usize>,
    /// Whether the value is raw text that YAML refused.
    pub(crate) recovered: bool,
}

impl Entry {
    /// An entry that needed no recovery.
    pub(crate) fn new(schema: Schema, written: &str, value: Node, span: Range<usize>) -> Entry {
        Entry {
            key: schema.find(written),
            written: written.to_owned(),
            value,
            span,
            recovered: false,
        }
    }

    /// An entry that a manifest or a settings file gives, and so has no place in this file.
    pub(crate) fn from_elsewhere(schema: Schema, written: &str, value: &Node) -> Entry {
        let mut value = value.clone();
        value.set_span(0..0);
        Entry::new(schema, written, value, 0..0)
    }

    /// The entry for a `key` of `file` and its `value`, which spans the rest of the key's line.
    pub(crate) fn on_line(schema: Schema, (key, value): &(Node, Node), file: &str) -> Entry {
        let mut span = key.span();
        if !span.is_empty() {
            span.end =
                lines(file, span.start..file.len()).next().map_or(span.end, |line| line.end());
        }
        Entry::new(schema, key.written(), value.clone(), span)
    }

    /// Its key and its value, as a map holds them.
    pub(crate) fn to_pair(&self) -> (Node, Node) {
        (Node::scalar(ScalarKind::Text, &self.written, self.span.clone()), self.value.clone())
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
        self.value.items().iter().filter(|item| !item.is_null()).map(Node::as_str).collect()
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
        let text = if self.value.kind().is_some() {
            self.value.as_str()?.to_owned()
        } else {
            match (Line { start: 0, text: &file[self.span.clone()] }).key() {
                Some(line) if line.value.ends_with([']', '}']) => line.value.to_owned(),
                _ => flatten(&self.value),
            }
        };
        Some(text).filter(|text| !text.trim().is_empty())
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

fn flatten(value: &Node) -> String {
    if value.kind().is_some() {
        return value.as_str().unwrap_or_default().to_owned();
    }
    let items = value.as_list().unwrap_or_default().iter().map(flatten);
    let fields = value.fields().map(|(key, value)| format!("{key}: {}", flatten(value)));
    items.chain(fields).collect::<Vec<_>>().join(" ")
}
