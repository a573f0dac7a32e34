//! YAML with the type of each scalar, which only a host's own structs need.

use std::fmt;

use chimera_model::{Node, Value};
use serde::de::{self, DeserializeSeed, Deserializer, MapAccess, SeqAccess, Visitor};

/// Parses a mapping, or gives nothing if [`parse`](super::parse) refuses it.
pub(crate) fn parse_typed(text: &str) -> Vec<(Node, Node)> {
    // The guarded parser goes first, so `serde_yaml` sees only what it can afford.
    let Ok(mapping) = super::parse(text) else { return Vec::new() };
    let mut root = untyped(Value::Map(mapping));
    // A key with a tag, such as `!a b: c`, stops this pass. The values from there on stay text.
    Retype(&mut root).deserialize(serde_yaml::Deserializer::from_str(text)).ok();
    if let Node::Map(fields) = root { fields } else { Vec::new() }
}

fn untyped(value: Value) -> Node {
    match value {
        Value::Text(text) => Node::Text(text),
        Value::List(items) => Node::List(items.into_iter().map(untyped).collect()),
        Value::Map(fields) => Node::Map(
            fields.into_iter().map(|(key, value)| (Node::Text(key), untyped(value))).collect(),
        ),
        _ => Node::Null(String::new()),
    }
}

/// Walks a node beside the YAML that it came from, and gives each scalar its type.
struct Retype<'a>(&'a mut Node);

impl Retype<'_> {
    fn set<E>(self, typed: impl FnOnce(String) -> Node) -> Result<(), E> {
        if let Node::Text(text) = self.0 {
            *self.0 = typed(std::mem::take(text));
        }
        Ok(())
    }
}

impl<'de> DeserializeSeed<'de> for Retype<'_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        match self.0 {
            // A null is the one scalar whose type is known already, and whose text is not.
            Node::Null(text) => de::Deserialize::deserialize(deserializer).map(|it| *text = it),
            _ => deserializer.deserialize_any(self),
        }
    }
}

impl<'de> Visitor<'de> for Retype<'_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a value without a tag")
    }

    fn visit_unit<E>(self) -> Result<(), E> {
        self.set(Node::Null)
    }

    fn visit_bool<E>(self, on: bool) -> Result<(), E> {
        self.set(|text| Node::Bool(on, text))
    }

    fn visit_i64<E: de::Error>(self, number: i64) -> Result<(), E> {
        self.visit_i128(number.into())
    }

    fn visit_u64<E: de::Error>(self, number: u64) -> Result<(), E> {
        self.visit_i128(number.into())
    }

    fn visit_u128<E: de::Error>(self, number: u128) -> Result<(), E> {
        i128::try_from(number).map_or(Ok(()), |number| self.visit_i128(number))
    }

    fn visit_i128<E>(self, number: i128) -> Result<(), E> {
        self.set(|text| Node::Integer(number, text))
    }

    fn visit_f64<E>(self, number: f64) -> Result<(), E> {
        self.set(|text| Node::Float(number, text))
    }

    fn visit_str<E>(self, _: &str) -> Result<(), E> {
        Ok(())
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut seq: A) -> Result<(), A::Error> {
        let Node::List(items) = self.0 else { return Ok(()) };
        items.iter_mut().try_for_each(|item| seq.next_element_seed(Retype(item)).map(drop))
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<(), A::Error> {
        let Node::Map(fields) = self.0 else { return Ok(()) };
        fields
            .iter_mut()
            .try_for_each(|(key, value)| map.next_entry_seed(Retype(key), Retype(value)).map(drop))
    }
}
