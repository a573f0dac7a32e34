//! A header as a list of entries, none of whose restrictions is lost.

use std::collections::VecDeque;
use std::ops::Range;

use chimera_model::limits::LIST_ITEMS;
use chimera_model::{Code, Diagnostic, Value};

use super::advice::mend_structure;
use super::entry::Entry;
use super::line::{Line, lines};
use super::recover::{block, stray};
use super::review::review;
use super::schema::{MERGE, Schema};
use super::split::Document;
use super::whole;
use super::yaml::{self, Mapping};
use crate::parsed::Report;

#[derive(Clone, Debug, Default)]
pub(crate) struct Header {
    pub(crate) entries: Vec<Entry>,
    /// Lines that look like restrictions, but that no entry stands for.
    pub(crate) doubts: Vec<Range<usize>>,
    /// All of it, for the host. Taking entries leaves this as it is.
    pub(crate) whole: chimera_model::Header,
}

impl Header {
    /// Parses the header of `document`, if it has one.
    pub(crate) fn of(
        document: &Document,
        schema: Schema,
        report: &mut Report<'_>,
    ) -> Result<Option<Header>, Diagnostic> {
        let Some(span) = &document.header else { return Ok(None) };
        if let Some(preamble) = &document.preamble {
            let problem = "this comes before the header, so other harnesses see no header";
            report.add(preamble, Code::HeaderMisplaced, problem);
        }
        Header::parse(span.clone(), schema, report).map(Some)
    }

    /// Parses the YAML at `span` of the report's file.
    pub(crate) fn parse(
        span: Range<usize>,
        schema: Schema,
        report: &mut Report<'_>,
    ) -> Result<Header, Diagnostic> {
        let text = report.text();
        let parsed = yaml::parse(&text[span.clone()]);
        let as_written = parsed.is_ok().then(|| whole::of_yaml(&text[span.clone()]));
        let entries = match parsed {
            Ok(mapping) => Ok(locate(mapping, text, span.clone(), schema)),
            Err(yaml::Error::Invalid { at, cause }) => {
                let problem = format!(
                    "the header is not valid YAML ({cause}), so other harnesses may drop this file"
                );
                let entries = block::entries(text, span.clone(), schema);
                let remedy = entries.as_deref().ok().and_then(mend_structure);
                let invalid = Diagnostic::new(Code::YamlInvalid, problem);
                let invalid = remedy.into_iter().fold(invalid, Diagnostic::with_remedy);
                report.push(&(span.start + at..span.end), invalid);
                entries
            }
            Err(error) => Err(error),
        };
        let header = entries.and_then(|mut entries| {
            let doubts = stray::in_header(&mut entries, span.clone(), schema, report)?;
            let whole = as_written.unwrap_or_else(|| whole::of_recovered(&entries));
            Ok(Header { entries, doubts, whole })
        });
        let mut header = header.map_err(|_| too_complex(&(0..span.start), report))?;
        review(&header.entries, report);
        header.merge(schema);
        Ok(header)
    }

    /// Adds the restrictions at `span`, which an early `---` has left in the body.
    pub(crate) fn add_overflow(
        &mut self,
        span: Range<usize>,
        schema: Schema,
        report: &mut Report<'_>,
    ) -> Result<(), Diagnostic> {
        let doubts = stray::below_header(&mut self.entries, span.clone(), schema, report);
        self.doubts.extend(doubts.map_err(|_| too_complex(&span, report))?);
        Ok(())
    }

    /// Replaces each `<<` with the keys that it brings, after those written out.
    fn merge(&mut self, schema: Schema) {
        let mergeable = |entry: &Entry| {
            entry.written == MERGE && matches!(entry.value, Value::Map(_) | Value::List(_))
        };
        let mut pending: VecDeque<Entry> =
            self.entries.extract_if(.., |entry| mergeable(entry)).collect();
        while let Some(entry) = pending.pop_front() {
            if !mergeable(&entry) {
                self.entries.push(entry);
                continue;
            }
            let Entry { value, span, .. } = entry;
            let fields = match value {
                Value::List(items) => {
                    items.into_iter().map(|item| (MERGE.to_owned(), item)).collect()
                }
                Value::Map(fields) => fields,
                _ => Vec::new(),
            };
            pending.extend(fields.into_iter().map(|(written, value)| Entry {
                key: schema.find(&written),
                written,
                value,
                span: span.clone(),
                recovered: false,
                repaired: None,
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
        self.take(name)?.into_text(report.text())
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
                entry.report_narrowed(
                    report,
                    &narrow.to_string(),
                    &format!("it counts as {narrow}"),
                );
                narrow
            });
            restricts || value == narrow
        })
    }

    /// What no one took, as far as it fits in [`LIST_ITEMS`] values.
    pub(crate) fn into_extra(self, report: &mut Report<'_>) -> Mapping {
        let mut room = LIST_ITEMS;
        let fits = |entry: &Entry| {
            let left = room.checked_sub(count_values(&entry.value));
            room = left.unwrap_or(room);
            if left.is_none() {
                entry.report_too_long(report, "it is not kept");
            }
            left.is_some()
        };
        self.entries.into_iter().filter(fits).map(|entry| (entry.written, entry.value)).collect()
    }
}

fn count_values(value: &Value) -> usize {
    1 + match value {
        Value::List(items) => items.iter().map(count_values).sum(),
        Value::Map(fields) => fields.iter().map(|(_, value)| count_values(value)).sum(),
        _ => 0,
    }
}

fn too_complex(span: &Range<usize>, report: &Report<'_>) -> Diagnostic {
    let problem = "the header nests too deeply, or its anchors expand too far";
    report.refusal(span, Code::HeaderTooComplex, problem)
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
        Entry { key: schema.find(&written), written, value, span, recovered: false, repaired: None }
    });
    entries.collect()
}
