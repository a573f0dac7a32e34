//! A header as a list of entries, none of whose restrictions is lost.

use std::collections::{HashSet, VecDeque};
use std::ops::Range;
use std::sync::Arc;

use chimera_model::limits::LIST_ITEMS;
use chimera_model::{Code, Diagnostic, Header, Node, Value};

use super::advice::mend_structure;
use super::entry::Entry;
use super::recover::misplaced::{self, HeaderNeed, Searched};
use super::recover::{block, stray};
use super::schema::Schema;
use super::split::Document;
use super::{settled, warn};
use crate::parsed::Report;
use crate::syntax::line::MERGE;
use crate::syntax::{SyntaxError, yaml};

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
    /// The header with these `entries`, after a warning of each that is not as its author meant.
    pub(crate) fn new(
        entries: Vec<Entry>,
        mut whole: Header,
        report: &mut Report<'_>,
    ) -> ParsedHeader {
        warn::check(&entries, report);
        if report.has(Code::YamlInvalid) || report.has(Code::KeyDuplicate) {
            whole.set_unsound();
        }
        ParsedHeader { entries, doubts: Vec::new(), whole }
    }

    /// The entries of a `header` that a definition has kept, as they were before any was taken.
    pub(crate) fn of_kept(header: &Header, schema: Schema) -> ParsedHeader {
        let entry = |pair| Entry::on_line(schema, pair, header.source());
        let entries = header.entries().iter().map(entry).collect();
        ParsedHeader { entries, doubts: Vec::new(), whole: header.clone() }
    }

    /// Parses the header of `document`, if it has one.
    pub(crate) fn of(
        document: &Document,
        schema: Schema,
        report: &mut Report<'_>,
    ) -> Result<Option<ParsedHeader>, Diagnostic> {
        let Some(span) = &document.header else { return Ok(None) };
        if let Some(preamble) = &document.preamble {
            let problem = if preamble.is_empty() {
                "no `---` opens this header, so other harnesses see no header"
            } else {
                "this comes before the header, so other harnesses see no header"
            };
            report.add(preamble, Code::HeaderMisplaced, problem);
        }
        ParsedHeader::parse(span.clone(), schema, report).map(Some)
    }

    /// Like [`of`](Self::of), for a skill or command, which may have no header.
    pub(crate) fn of_skill(
        document: &Document,
        searched: &Searched,
        need: HeaderNeed,
        schema: Schema,
        report: &mut Report<'_>,
    ) -> Result<ParsedHeader, Diagnostic> {
        let mut header = ParsedHeader::of(document, schema, report)?.unwrap_or_default();
        header.add_misplaced(document, searched, need, schema, report)?;
        header.settle(schema);
        header.drop_unseen_name(document);
        Ok(header)
    }

    /// Where other harnesses see no header, people know a skill by its path.
    pub(crate) fn drop_unseen_name(&mut self, document: &Document) {
        if document.preamble.is_some() {
            self.take("name");
        }
    }

    /// Parses the YAML at `span` of the report's file.
    pub(crate) fn parse(
        span: Range<usize>,
        schema: Schema,
        report: &mut Report<'_>,
    ) -> Result<ParsedHeader, Diagnostic> {
        let text = report.text();
        let source: Arc<str> = text[..span.end].into();
        let (mut entries, written) = match yaml::parse_at(&source, span.clone()) {
            Ok(map) => {
                let pairs = map.as_map().unwrap_or_default().iter();
                (pairs.map(|pair| Entry::on_line(schema, pair, text)).collect(), Some(map))
            }
            Err(error) => (recover(&error, span.clone(), schema, report)?, None),
        };
        let doubts = stray::in_header(&mut entries, span.clone(), schema, report)
            .map_err(|_| too_complex(&(0..span.start), report))?;
        let written = written
            .unwrap_or_else(|| Node::map(entries.iter().map(Entry::to_pair).collect(), span));
        let mut header = ParsedHeader::new(entries, Header::new(source, written), report);
        header.doubts = doubts;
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
        let count = self.entries.len();
        let doubts = stray::below_header(&mut self.entries, span.clone(), schema, report);
        self.doubts.extend(doubts.map_err(|_| too_complex(&span, report))?);
        if self.entries.len() > count {
            self.keep_text_up_to(span.end, report);
        }
        Ok(())
    }

    /// Adds the denials of `schema` that were meant for the header, and lie outside it.
    pub(crate) fn add_misplaced(
        &mut self,
        document: &Document,
        searched: &Searched,
        need: HeaderNeed,
        schema: Schema,
        report: &mut Report<'_>,
    ) -> Result<(), Diagnostic> {
        let found = misplaced::denials(document, searched, need, &self.entries, schema, report)
            .map_err(|_| too_complex(&document.body, report))?;
        if !found.is_empty() {
            self.entries.extend(found);
            self.keep_text_up_to(searched.span.end, report);
        }
        Ok(())
    }

    /// Makes the text that is kept cover entries below the header.
    fn keep_text_up_to(&mut self, end: usize, report: &Report<'_>) {
        if end > self.whole.source().len() {
            self.whole.set_source(&report.text()[..end]);
        }
    }

    /// Records in [`whole`](Self::whole) how the entries were read, and what each restriction adds up to.
    pub(crate) fn settle(&mut self, schema: Schema) {
        if self.entries.is_empty() && self.whole.entries().is_empty() {
            return;
        }
        let written = self.whole.entries().iter().map(|(key, _)| (key.written(), key.span().start));
        if !written.eq(self.entries.iter().map(|entry| (entry.written.as_str(), entry.span.start)))
        {
            self.whole.set_entries(self.entries.iter().map(Entry::to_pair).collect());
        }
        let mut aliases = Vec::new();
        for entry in &self.entries {
            if let Some(key) = entry.key.filter(|key| key.name != entry.written) {
                aliases.push((entry.written.clone(), key.name));
            }
        }
        self.whole.set_aliases(aliases);
        self.whole.set_settled(settled::restrictions(&self.entries, schema));
    }

    /// Replaces each `<<` with the keys that it brings, after those written out.
    fn merge(&mut self, schema: Schema) {
        let mergeable = |entry: &Entry| entry.written == MERGE && entry.value.kind().is_none();
        let mut pending: VecDeque<Entry> =
            self.entries.extract_if(.., |entry| mergeable(entry)).collect();
        while let Some(entry) = pending.pop_front() {
            if !mergeable(&entry) {
                self.entries.push(entry);
                continue;
            }
            let items = entry.value.as_list().unwrap_or_default().iter().map(|item| (MERGE, item));
            for (written, value) in items.chain(entry.value.fields()) {
                pending.push_back(Entry::new(schema, written, value.clone(), entry.span.clone()));
            }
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
    pub(crate) fn text(&self, name: &str, file: &str) -> Option<String> {
        self.entries
            .iter()
            .filter(|entry| entry.is(name))
            .min_by_key(|entry| entry.written != name)?
            .text(file)
    }

    pub(crate) fn take_text(&mut self, name: &str, report: &Report<'_>) -> Option<String> {
        self.take(name)?.text(report.text())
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
        let mut restricts = false;
        for entry in self.take_all(name) {
            let value = entry.value.as_switch().unwrap_or_else(|| {
                let outcome = format!("it counts as {narrow}");
                entry.report_narrowed(report, &narrow.to_string(), &outcome);
                narrow
            });
            restricts |= value == narrow;
        }
        restricts
    }

    /// What no one took, as far as it fits in [`LIST_ITEMS`] values. Of a repeated key, it has the first.
    pub(crate) fn into_extra(self, report: &mut Report<'_>) -> Vec<(String, Value)> {
        let (mut extra, mut room) = (Vec::with_capacity(self.entries.len()), LIST_ITEMS);
        let mut seen = HashSet::new();
        for entry in self.entries.iter().filter(|entry| seen.insert(entry.written.as_str())) {
            match room.checked_sub(count_values(&entry.value)) {
                Some(left) => {
                    room = left;
                    extra.push((entry.written.clone(), entry.value.to_value()));
                }
                None => entry.report_too_long(report, "it is not kept"),
            }
        }
        extra.shrink_to_fit();
        extra
    }
}

/// Reports the `error` in the YAML at `span`, and reads that one key at a time.
fn recover(
    error: &SyntaxError,
    span: Range<usize>,
    schema: Schema,
    report: &mut Report<'_>,
) -> Result<Vec<Entry>, Diagnostic> {
    if error.is_too_complex() {
        return Err(too_complex(&(0..span.start), report));
    }
    let entries = block::entries(report.text(), span.clone(), schema);
    let cause = &error.cause;
    let problem =
        format!("the header is not valid YAML ({cause}), so other harnesses may drop this file");
    let mut invalid = Diagnostic::new(Code::YamlInvalid, problem);
    if let Some(remedy) = entries.as_deref().ok().and_then(mend_structure) {
        invalid = invalid.with_remedy(remedy);
    }
    report.push(&(error.span.start..span.end), invalid);
    entries.map_err(|_| too_complex(&(0..span.start), report))
}

fn count_values(value: &Node) -> usize {
    let items = value.as_list().unwrap_or_default().iter();
    1 + items.chain(value.fields().map(|(_, value)| value)).map(count_values).sum::<usize>()
}

fn too_complex(span: &Range<usize>, report: &Report<'_>) -> Diagnostic {
    let problem = "the header nests too deeply, or its anchors expand too far";
    report.locate(span, Code::HeaderTooComplex, problem)
}
