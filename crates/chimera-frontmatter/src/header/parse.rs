//! A header as a list of entries, none of whose restrictions is lost.

use std::collections::VecDeque;
use std::ops::Range;

use chimera_model::limits::LIST_ITEMS;
use chimera_model::{Code, Diagnostic, Header, Value};

use super::advice::mend_structure;
use super::entry::Entry;
use super::line::{Line, lines};
use super::recover::misplaced::{self, HeaderNeed};
use super::recover::{block, stray};
use super::schema::{MERGE, Schema};
use super::split::Document;
use super::yaml::{self, Mapping};
use super::{settled, warn, whole};
use crate::parsed::Report;

/// The entries of a header that no one has taken yet.
#[derive(Clone, Debug, Default)]
pub(crate) struct ParsedHeader {
    pub(crate) entries: Vec<Entry>,
    /// Lines that look like restrictions, but that no entry stands for.
    pub(crate) doubts: Vec<Range<usize>>,
    /// All of it, for the host. Taking entries leaves this as it is.
    pub(crate) whole: Header,
}

impl ParsedHeader {
    /// The header of a file that needed no recovery.
    pub(crate) fn new(entries: Vec<Entry>, whole: Header, report: &mut Report<'_>) -> ParsedHeader {
        warn::check(&entries, report);
        ParsedHeader { entries, doubts: Vec::new(), whole }
    }

    /// Parses the header of `document`, if it has one.
    pub(crate) fn of(
        document: &Document,
        schema: Schema,
        report: &mut Report<'_>,
    ) -> Result<Option<ParsedHeader>, Diagnostic> {
        let Some(span) = &document.header else { return Ok(None) };
        if let Some(preamble) = &document.preamble {
            let problem = match preamble.is_empty() {
                true => "no `---` opens this header, so other harnesses see no header",
                false => "this comes before the header, so other harnesses see no header",
            };
            report.add(preamble, Code::HeaderMisplaced, problem);
        }
        ParsedHeader::parse(span.clone(), schema, report).map(Some)
    }

    /// Like [`of`](Self::of), for a skill or command, which may have no header.
    pub(crate) fn of_skill(
        document: &Document,
        need: HeaderNeed,
        schema: Schema,
        report: &mut Report<'_>,
    ) -> Result<ParsedHeader, Diagnostic> {
        let mut header = ParsedHeader::of(document, schema, report)?.unwrap_or_default();
        if document.preamble.is_some() {
            // Other harnesses see no header here, so people know the file by its path.
            header.take("name");
        }
        header.add_misplaced(document, need, schema, report)?;
        header.settle(schema);
        Ok(header)
    }

    /// Parses the YAML at `span` of the report's file.
    pub(crate) fn parse(
        span: Range<usize>,
        schema: Schema,
        report: &mut Report<'_>,
    ) -> Result<ParsedHeader, Diagnostic> {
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
            Ok(ParsedHeader { entries, doubts, whole })
        });
        let mut header = header.map_err(|_| too_complex(&(0..span.start), report))?;
        warn::check(&header.entries, report);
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

    /// Adds the denials of `schema` that were meant for the header, and lie outside it.
    pub(crate) fn add_misplaced(
        &mut self,
        document: &Document,
        need: HeaderNeed,
        schema: Schema,
        report: &mut Report<'_>,
    ) -> Result<(), Diagnostic> {
        let found = misplaced::denials(document, need, &self.entries, schema, report);
        self.entries.extend(found.map_err(|_| too_complex(&document.body, report))?);
        Ok(())
    }

    /// Gives the host each restriction as its entries add up, however they were written.
    pub(crate) fn settle(&mut self, schema: Schema) {
        let restrictions = settled::restrictions(&self.entries, schema);
        self.whole = std::mem::take(&mut self.whole).with_fields(restrictions);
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
            let entry = |(written, value)| Entry::new(schema, written, value, span.clone());
            pending.extend(fields.into_iter().map(entry));
        }
    }

    /// A `<<` that could not be merged. It may have held a restriction.
    pub(crate) fn lost_merge(&self) -> Option<&Entry> {
        self.entries.iter().find(|entry| entry.written == MERGE)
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
                let outcome = format!("it counts as {narrow}");
                entry.report_narrowed(report, &narrow.to_string(), &outcome);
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
        let kept = self.entries.into_iter().filter(fits).map(|entry| (entry.written, entry.value));
        // Collecting reuses the list of all entries, which may be far longer.
        let mut extra: Mapping = kept.collect();
        extra.shrink_to_fit();
        extra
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
    report.locate(span, Code::HeaderTooComplex, problem)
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
        Entry::new(schema, written, value, line.map_or(span.start..span.start, |line| line.span()))
    });
    entries.collect()
}
