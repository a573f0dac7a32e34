//! `serde_yaml`, behind the guards that it needs.
//!
//! Left alone, it expands 4 KB of nested anchors to gigabytes, and takes time
//! quadratic in the depth of `[`. It also turns `1.10` into a number.

use std::cell::Cell;
use std::fmt;
use std::ops::Range;

use chimera_model::{Node, ScalarKind};
use serde::de::{
    self, DeserializeSeed, Deserializer, EnumAccess, IgnoredAny, MapAccess, SeqAccess,
    VariantAccess, Visitor,
};

use super::error::describe;
use crate::syntax::error::{Fault, SyntaxError};
use crate::syntax::line::{Line, lines};

pub(crate) const MAX_DEPTH: usize = 32;
const MAX_OPEN_BRACKETS: usize = 256;

/// Parses the mapping at `span` of `file`.
pub(super) fn parse(file: &str, span: Range<usize>) -> Result<Node, SyntaxError> {
    let text = &file[span.clone()];
    // Serde hands over a scalar's type or its text but never both, and asking for text fails on a
    // collection. So a first pass gets the types of values and the text of keys, and a second the rest.
    let root = first_pass(text).and_then(|(root, is_partial)| {
        if is_partial && !root.is_null() { Ok(pass(text, Some(&root))?.0) } else { Ok(root) }
    });
    match root {
        Ok(root) => {
            let mut pairs = root.as_map().unwrap_or_default().to_vec();
            add_spans(&mut pairs, file, span.clone());
            Ok(Node::map(pairs, span))
        }
        Err(error) => {
            let at = span.start + error.span.start;
            Err(SyntaxError { span: at..at, ..error })
        }
    }
}

/// Whether [`parse`] would take `text`.
pub(super) fn check(text: &str) -> Result<(), SyntaxError> {
    first_pass(text).map(drop)
}

fn first_pass(text: &str) -> Result<(Node, bool), SyntaxError> {
    if may_nest_too_deeply(text) {
        return Err(SyntaxError::too_complex());
    }
    let (root, is_partial) = pass(text, None)?;
    if root.as_map().is_none() && !root.is_null() {
        let cause = "it is not a list of `key: value` lines";
        return Err(SyntaxError::new(Fault::Malformed, 0..0, cause));
    }
    Ok((root, is_partial))
}

/// Gives the tree, and whether a type or a text may be missing from it.
fn pass(text: &str, shape: Option<&Node>) -> Result<(Node, bool), SyntaxError> {
    let state =
        State { budget: Cell::new(Some(4 * text.len() + 4096)), is_partial: Cell::new(false) };
    let seed = Seed { state: &state, shape, depth: 0, is_key: false };
    match seed.deserialize(serde_yaml::Deserializer::from_str(text)) {
        Ok(root) => Ok((root, state.is_partial.get())),
        Err(_) if state.budget.get().is_none() => Err(SyntaxError::too_complex()),
        Err(error) => Err(describe(&error)),
    }
}

/// Finds the lines of each key and its value, since `serde_yaml` gives positions only for errors.
///
/// A key that starts no line, as in a `{…}` header, gets an empty span, and its value all of `span`.
fn add_spans(pairs: &mut [(Node, Node)], file: &str, span: Range<usize>) {
    let mut rest = lines(file, span.clone()).filter(|line| !line.is_blank_or_comment()).peekable();
    let margin = rest.peek().map_or(0, Line::indent);
    for (key, _) in pairs.iter_mut() {
        let line_of_key = |line: Line<'_>| {
            let unquoted = line.text.trim_start().trim_start_matches(['"', '\'']);
            let after = unquoted.strip_prefix(key.written()).filter(|_| line.indent() == margin)?;
            Some(line.span().start..line.end() - after.len())
        };
        // A miss uses up the lines. Looking again for each later key would take quadratic time.
        let found = rest.find_map(line_of_key);
        key.set_span(found.unwrap_or(span.start..span.start));
    }
    let mut end = span.end;
    for (key, value) in pairs.iter_mut().rev() {
        value.set_span(key.span().end..end);
        if !key.span().is_empty() {
            end = key.span().start;
        }
    }
}

/// Bounds the depth of flow collections from above, without parsing.
///
/// A bracket after an ordinary word is prose. A closing bracket counts only if
/// no quote, comment or tag could be hiding it from the parser.
fn may_nest_too_deeply(text: &str) -> bool {
    let (mut open, mut unsure) = (0_usize, 0);
    for line in text.split(['\n', '\u{85}', '\u{2028}', '\u{2029}']) {
        let mut value_may_start = true;
        for word in line.split([' ', '\t', '\u{FEFF}']).filter(|word| !word.is_empty()) {
            let is_property = word.starts_with(['&', '!']);
            if open + unsure > 0 || is_property || (value_may_start && word.starts_with(['[', '{']))
            {
                for byte in word.bytes() {
                    match byte {
                        b'[' | b'{' => open += 1,
                        b']' | b'}' => open = open.saturating_sub(1),
                        b'"' | b'\'' | b'#' | b'!' => unsure += std::mem::take(&mut open),
                        _ => {}
                    }
                    if open + unsure > MAX_OPEN_BRACKETS {
                        return true;
                    }
                }
            }
            value_may_start = is_property || word.ends_with([':', '-', '?']);
        }
    }
    false
}

struct State {
    /// Nodes and bytes that may still be built; `None` once overspent.
    budget: Cell<Option<usize>>,
    is_partial: Cell<bool>,
}

/// Builds one node, within the budget.
#[derive(Clone, Copy)]
struct Seed<'a> {
    state: &'a State,
    /// This node as the first pass saw it.
    shape: Option<&'a Node>,
    depth: usize,
    is_key: bool,
}

impl<'a> Seed<'a> {
    fn spend<E: de::Error>(self, cost: usize) -> Result<(), E> {
        let left = self.state.budget.get().and_then(|left| left.checked_sub(cost));
        self.state.budget.set(left.filter(|_| self.depth <= MAX_DEPTH));
        self.state.budget.get().map(drop).ok_or_else(|| E::custom("too complex"))
    }

    fn child(self, shape: Option<&'a Node>) -> Seed<'a> {
        Seed { shape, depth: self.depth + 1, ..self }
    }

    fn without_text<E>(self, kind: ScalarKind) -> Result<Node, E> {
        self.state.is_partial.set(true);
        Ok(Node::scalar(kind, "", 0..0))
    }

    /// Reads the next key as text, or learns the type of the one that the first pass saw as `shape`.
    fn next_key<'de, A: MapAccess<'de>>(
        self,
        map: &mut A,
        shape: Option<&Node>,
    ) -> Result<Option<Node>, A::Error> {
        if let Some(shape) = shape {
            let typed = map.next_key_seed(Seed { shape: None, is_key: true, ..self })?;
            let kind = typed.and_then(|key| key.kind()).unwrap_or(ScalarKind::Text);
            return Ok(Some(Node::scalar(kind, shape.written(), 0..0)));
        }
        let Some(text) = map.next_key::<String>()? else { return Ok(None) };
        self.spend(text.len())?;
        let is_keyword =
            ["true", "false", "null"].iter().any(|word| text.eq_ignore_ascii_case(word));
        if is_keyword || !text.starts_with(char::is_alphabetic) {
            self.state.is_partial.set(true);
        }
        Ok(Some(Node::scalar(ScalarKind::Text, &text, 0..0)))
    }
}

impl<'de> DeserializeSeed<'de> for Seed<'_> {
    type Value = Node;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Node, D::Error> {
        if !self.is_key {
            self.spend(1)?;
        }
        match self.shape.and_then(Node::kind) {
            Some(_) => deserializer.deserialize_str(self),
            None => deserializer.deserialize_any(self),
        }
    }
}

macro_rules! visit_without_text {
    ($($method:ident($($type:ty)?): $kind:ident),+) => {
        $(fn $method<E>(self, $(_: $type)?) -> Result<Node, E> {
            self.without_text(ScalarKind::$kind)
        })+
    };
}

impl<'de> Visitor<'de> for Seed<'_> {
    type Value = Node;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a value that does not start with `!`")
    }

    visit_without_text!(
        visit_unit(): Null, visit_none(): Null, visit_bool(bool): Bool, visit_f64(f64): Float,
        visit_i64(i64): Integer, visit_u64(u64): Integer,
        visit_i128(i128): Integer, visit_u128(u128): Integer
    );

    fn visit_str<E: de::Error>(self, text: &str) -> Result<Node, E> {
        self.spend(text.len())?;
        Ok(Node::scalar(self.shape.and_then(Node::kind).unwrap_or(ScalarKind::Text), text, 0..0))
    }

    /// Serde shows a tag as an enum. On a key, as in `!a b: c`, it changes nothing.
    fn visit_enum<A: EnumAccess<'de>>(self, tagged: A) -> Result<Node, A::Error> {
        if !self.is_key {
            return Err(de::Error::invalid_type(de::Unexpected::Enum, &self));
        }
        let (IgnoredAny, key) = tagged.variant()?;
        self.visit_str(&key.newtype_variant::<String>()?)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut seq: A) -> Result<Node, A::Error> {
        let shapes = self.shape.and_then(Node::as_list).unwrap_or_default();
        let mut items = Vec::new();
        while let Some(item) = seq.next_element_seed(self.child(shapes.get(items.len())))? {
            items.push(item);
        }
        Ok(Node::list(items, 0..0))
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Node, A::Error> {
        let mut shapes = self.shape.and_then(Node::as_map).unwrap_or_default().iter();
        let mut pairs = Vec::new();
        loop {
            let (key_shape, value_shape) = shapes.next().map(|(key, value)| (key, value)).unzip();
            let Some(key) = self.next_key(&mut map, key_shape)? else {
                return Ok(Node::map(pairs, 0..0));
            };
            pairs.push((key, map.next_value_seed(self.child(value_shape))?));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(text: &str) -> Result<Node, SyntaxError> {
        super::parse(text, 0..text.len())
    }

    #[test]
    fn scalars_keep_their_type_and_their_text_at_any_depth() {
        assert_eq!(
            format!("{:?}", parse("a: 1.10\nb: {7: [0x1F, True, ~, '1']}").unwrap()),
            r#"{Text("a"): Float("1.10"), Text("b"): {Integer("7"): [Integer("0x1F"), Bool("True"), Null("~"), Text("1")]}}"#
        );
    }

    #[test]
    fn a_value_spans_the_lines_up_to_the_next_key() {
        let text = "# note\n'a':\n  - b\nb: {c: d}\n";
        let root = parse(text).unwrap();
        let spans = root.fields().map(|(_, value)| &text[value.span()]);
        assert_eq!(spans.collect::<Vec<_>>(), ["':\n  - b\n", ": {c: d}\n"]);
    }

    #[test]
    fn depth_cannot_be_hidden_from_the_guard() {
        for unit in ["[", "{", "[ ", "[\n", "[\"]\",", "[']',", "[ #]\n", "[!<]> a,", "{a: "] {
            for start in ["a: ", "a:\n  - ", "? ", "a: &x ", "a: !t ", "a:\u{2028} ", "a: [b]\nc: "]
            {
                assert!(
                    may_nest_too_deeply(&format!("{start}{}", unit.repeat(300))),
                    "{start}{unit}"
                );
            }
        }
        assert!(parse(&format!("a:\n{}x", "- ".repeat(100))).unwrap_err().is_too_complex());
    }

    #[test]
    fn prose_may_hold_any_number_of_brackets_and_stars() {
        for prose in
            ["x [".repeat(2000), "see [a] &b *c ".repeat(2000), format!("\"{}\"", "[".repeat(2000))]
        {
            assert!(parse(&format!("tags: [a]\ndescription: {prose}")).is_ok());
        }
    }

    #[test]
    fn aliases_work_until_they_multiply() {
        let root = parse("a: &x [1]\nb: *x").unwrap();
        assert_eq!(root.get("b"), root.get("a"));
        let wide = format!("a: &x {}\nb: [{}]", "y".repeat(2000), "*x,".repeat(2000));
        assert!(parse(&wide).unwrap_err().is_too_complex());
        assert!(parse("a: &x [*x]").unwrap_err().is_too_complex());
    }
}
