//! `serde_yaml`, behind the guards that it needs.
//!
//! Left alone, it expands 4 KB of nested anchors to gigabytes, and takes time
//! quadratic in the depth of `[`. It also turns `1.10` into a number.

use std::cell::Cell;
use std::fmt;

use chimera_model::Value;
use serde::de::{self, DeserializeSeed, Deserializer, MapAccess, SeqAccess, Visitor};

const MAX_DEPTH: usize = 32;
const MAX_OPEN_BRACKETS: usize = 256;

pub(crate) type Mapping = Vec<(String, Value)>;

#[derive(Debug)]
pub(crate) enum Error {
    /// Parsing would cost too much.
    TooComplex,
    /// Not YAML, or not a mapping, at this byte offset.
    Invalid { at: usize, cause: String },
}

pub(super) fn parse(text: &str) -> Result<Mapping, Error> {
    if may_nest_too_deeply(text) {
        return Err(Error::TooComplex);
    }
    // Serde hands over numbers and booleans without their text, and asking for
    // text fails on a collection. So a first pass learns which is which.
    let (mut value, lost_text) = pass(text, None)?;
    if lost_text {
        (value, _) = pass(text, Some(&value))?;
    }
    match value {
        Value::Map(entries) => Ok(entries),
        Value::Null => Ok(Vec::new()),
        _ => Err(Error::Invalid {
            at: 0,
            cause: "it is not a list of `key: value` lines".to_owned(),
        }),
    }
}

fn pass(text: &str, shape: Option<&Value>) -> Result<(Value, bool), Error> {
    let state =
        State { budget: Cell::new(Some(4 * text.len() + 4096)), lost_text: Cell::new(false) };
    match (Seed { state: &state, shape, depth: 0 })
        .deserialize(serde_yaml::Deserializer::from_str(text))
    {
        Ok(value) => Ok((value, state.lost_text.get())),
        Err(error) => {
            let message = error.to_string();
            if state.budget.get().is_none() || message.contains("repetition limit") {
                return Err(Error::TooComplex);
            }
            Err(invalid(&error))
        }
    }
}

pub(super) fn invalid(error: &serde_yaml::Error) -> Error {
    // The positions in the message count from the header, not from the file.
    let cause = error.to_string().split(" at line ").next().unwrap_or_default().to_owned();
    Error::Invalid { at: error.location().map_or(0, |at| at.index()), cause }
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
    lost_text: Cell<bool>,
}

/// Builds one node, within the budget.
#[derive(Clone, Copy)]
struct Seed<'a> {
    state: &'a State,
    /// This node as the first pass saw it.
    shape: Option<&'a Value>,
    depth: usize,
}

impl<'a> Seed<'a> {
    fn spend<E: de::Error>(self, cost: usize) -> Result<(), E> {
        let left = self.state.budget.get().and_then(|left| left.checked_sub(cost));
        self.state.budget.set(left.filter(|_| self.depth <= MAX_DEPTH));
        self.state.budget.get().map(drop).ok_or_else(|| E::custom("too complex"))
    }

    fn child(self, shape: Option<&'a Value>) -> Seed<'a> {
        Seed { shape, depth: self.depth + 1, ..self }
    }

    fn without_text<E>(self) -> Result<Value, E> {
        self.state.lost_text.set(true);
        Ok(Value::Text(String::new()))
    }
}

impl<'de> DeserializeSeed<'de> for Seed<'_> {
    type Value = Value;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Value, D::Error> {
        self.spend(1)?;
        match self.shape {
            Some(Value::Text(_)) => deserializer.deserialize_str(self),
            _ => deserializer.deserialize_any(self),
        }
    }
}

macro_rules! visit_without_text {
    ($($method:ident: $type:ty),+) => {
        $(fn $method<E>(self, _: $type) -> Result<Value, E> {
            self.without_text()
        })+
    };
}

impl<'de> Visitor<'de> for Seed<'_> {
    type Value = Value;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a value that does not start with `!`")
    }

    visit_without_text!(
        visit_bool: bool, visit_i64: i64, visit_u64: u64, visit_i128: i128, visit_u128: u128, visit_f64: f64
    );

    fn visit_unit<E>(self) -> Result<Value, E> {
        Ok(Value::Null)
    }

    fn visit_none<E>(self) -> Result<Value, E> {
        Ok(Value::Null)
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<Value, E> {
        self.spend(text.len())?;
        Ok(Value::Text(text.to_owned()))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut seq: A) -> Result<Value, A::Error> {
        let shapes = if let Some(Value::List(shapes)) = self.shape { &shapes[..] } else { &[] };
        let mut items = Vec::new();
        while let Some(item) = seq.next_element_seed(self.child(shapes.get(items.len())))? {
            items.push(item);
        }
        Ok(Value::List(items))
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Value, A::Error> {
        let shapes = if let Some(Value::Map(shapes)) = self.shape { &shapes[..] } else { &[] };
        let mut entries = Vec::new();
        while let Some(key) = map.next_key::<String>()? {
            self.spend(key.len())?;
            let shape = shapes.get(entries.len()).map(|(_, shape)| shape);
            entries.push((key, map.next_value_seed(self.child(shape))?));
        }
        Ok(Value::Map(entries))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn scalars_keep_their_text_at_any_depth() {
        let map = parse("a: 1.10\nb: {c: [0x1F, True, ~]}").unwrap();
        let text = |text: &str| Value::Text(text.into());
        assert_eq!(map[0].1, text("1.10"));
        assert_eq!(
            map[1].1.get("c"),
            Some(&Value::List(vec![text("0x1F"), text("True"), Value::Null]))
        );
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
        assert!(matches!(parse(&format!("a:\n{}x", "- ".repeat(100))), Err(Error::TooComplex)));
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
        assert_eq!(
            parse("a: &x [1]\nb: *x").unwrap()[1].1,
            Value::List(vec![Value::Text("1".into())])
        );
        let wide = format!("a: &x {}\nb: [{}]", "y".repeat(2000), "*x,".repeat(2000));
        assert!(matches!(parse(&wide), Err(Error::TooComplex)));
        assert!(matches!(parse("a: &x [*x]"), Err(Error::TooComplex)));
    }
}
