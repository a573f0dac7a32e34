//! Cutting the entries out of a file of settings.

use std::collections::HashSet;

use chimera_model::{Code, Diagnostic, Kind, Location, Node, Origin};

use crate::harness::opencode::tables::{TABLES, Table};
use crate::syntax::json::{self, Leniency};
use crate::syntax::{DocumentError, DocumentSyntax, parse_document};

/// One entry of a table of agents or commands in OpenCode's settings.
#[derive(Debug)]
pub struct InlineEntry<'a> {
    pub(crate) table: &'static Table,
    pub(crate) name: String,
    /// The file from the start of its key to the end of its value.
    pub(crate) text: &'a str,
    /// Where in that text its value starts.
    value_start: usize,
    /// Its key's place in the file.
    start: Location,
}

impl<'a> InlineEntry<'a> {
    /// The entries for `kind` in the settings `text`. Of two with one name, the first wins it.
    /// A table that is no object gives an error in their place.
    ///
    /// The caller bounds the text, as for [`parse_document`].
    pub fn all(
        text: &'a str,
        kind: Kind,
    ) -> Result<Vec<Result<InlineEntry<'a>, Diagnostic>>, DocumentError> {
        let root = parse_document(text, DocumentSyntax::JsonWithComments)?;
        let mut entries = Vec::new();
        for table in TABLES.iter().filter(|table| table.kind == kind) {
            let Some((_, value)) = root.fields().rfind(|(key, _)| *key == table.key) else {
                continue;
            };
            if value.as_map().is_none() && !value.is_null() {
                let problem =
                    format!("`{}` is not a JSON object, so nothing in it is read", table.key);
                entries.push(Err(Diagnostic::new(Code::JsonInvalid, problem)));
            }
            let mut cursor = Cursor { text, offset: 0, line: 1, column: 1 };
            for (key, value) in last_of_each(value) {
                let own = &text[key.span().start..value.span().end];
                let (line, column) = cursor.advance_to(key.span().start);
                entries.push(Ok(InlineEntry {
                    table,
                    name: key.written().to_owned(),
                    text: own,
                    value_start: value.span().start - key.span().start,
                    start: Location::new(own, 0..key.span().len()).counted_from(line, column),
                }));
            }
        }
        Ok(entries)
    }

    /// Its key and value, as they are written.
    pub fn text(&self) -> &'a str {
        self.text
    }

    /// What tells it from its neighbours, such as `agent.review`.
    pub fn key(&self) -> String {
        format!("{}.{}", self.table.key, self.name)
    }

    /// Its origin, given that of its `file`.
    pub fn origin_in(&self, file: &Origin) -> Origin {
        file.clone().with_entry(&self.key(), Some(self.start.clone()))
    }

    /// Its value, with spans that index its own text.
    pub(crate) fn value(&self) -> Node {
        let without_key = " ".repeat(self.value_start) + &self.text[self.value_start..];
        json::parse(&without_key, Leniency::Loose).unwrap_or_default()
    }
}

/// The pairs of `map` in the order written. Of a key that repeats, OpenCode has the last.
fn last_of_each(map: &Node) -> Vec<&(Node, Node)> {
    let mut seen = HashSet::new();
    let pairs = map.as_map().unwrap_or_default().iter().rev();
    let mut last = Vec::from_iter(pairs.filter(|(key, _)| seen.insert(key.written())));
    last.reverse();
    last
}

/// Counts lines and columns in one pass, however many entries a file has.
struct Cursor<'a> {
    text: &'a str,
    offset: usize,
    line: usize,
    column: usize,
}

impl Cursor<'_> {
    /// The line and column of `offset`, which is not before the last one.
    fn advance_to(&mut self, offset: usize) -> (usize, usize) {
        for c in self.text[self.offset..offset].chars() {
            (self.line, self.column) =
                if c == '\n' { (self.line + 1, 1) } else { (self.line, self.column + 1) };
        }
        self.offset = offset;
        (self.line, self.column)
    }
}
