use std::collections::HashSet;

use serde::{Serialize, Serializer};

/// What a parser gives to a [`Header`](super::Header): a value with both its type and its text.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Node {
    /// No value, and how that was written, such as `~` or nothing at all.
    Null(String),
    /// A boolean, and how it was written.
    Bool(bool, String),
    /// A whole number, and how it was written.
    Integer(i128, String),
    /// Any other number, and how it was written.
    Float(f64, String),
    /// A string.
    Text(String),
    /// A sequence.
    List(Vec<Node>),
    /// A mapping, in the order written. Its keys are scalars.
    Map(Vec<(Node, Node)>),
    /// A restriction that no one value can stand for, and its text. Reading it is an error.
    Unreadable(String),
}

impl Node {
    /// The text of a scalar.
    pub(super) fn text(&self) -> Option<&str> {
        match self {
            Node::Null(text)
            | Node::Bool(_, text)
            | Node::Integer(_, text)
            | Node::Float(_, text)
            | Node::Text(text) => Some(text),
            Node::List(_) | Node::Map(_) | Node::Unreadable(_) => None,
        }
    }

    pub(super) fn as_key(&self) -> &str {
        self.text().unwrap_or_default()
    }

    /// Roughly the bytes that it holds.
    pub(super) fn size(&self) -> usize {
        size_of::<Node>()
            + match self {
                Node::List(items) => items.iter().map(Node::size).sum(),
                Node::Map(fields) => {
                    fields.iter().map(|(key, value)| key.size() + value.size()).sum()
                }
                Node::Unreadable(text) => text.len(),
                scalar => scalar.as_key().len(),
            }
    }

    /// Keeps the first of each key, since a second would make a host's whole struct fail.
    pub(super) fn drop_repeated_keys(&mut self) {
        match self {
            Node::List(items) => items.iter_mut().for_each(Node::drop_repeated_keys),
            Node::Map(fields) => {
                let mut seen = HashSet::new();
                fields.retain(|(key, _)| seen.insert(key.as_key().to_owned()));
                fields.iter_mut().for_each(|(_, value)| value.drop_repeated_keys());
            }
            _ => {}
        }
    }
}

impl Serialize for Node {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Node::Null(_) => serializer.serialize_none(),
            Node::Bool(on, _) => serializer.serialize_bool(*on),
            Node::Integer(number, text) => match (i64::try_from(*number), u64::try_from(*number)) {
                (Ok(number), _) => serializer.serialize_i64(number),
                (_, Ok(number)) => serializer.serialize_u64(number),
                _ => serializer.serialize_str(text),
            },
            Node::Float(number, _) if number.is_finite() => serializer.serialize_f64(*number),
            Node::Float(_, text) | Node::Text(text) | Node::Unreadable(text) => {
                serializer.serialize_str(text)
            }
            Node::List(items) => serializer.collect_seq(items),
            Node::Map(fields) => {
                serializer.collect_map(fields.iter().map(|(key, value)| (key.as_key(), value)))
            }
        }
    }
}
