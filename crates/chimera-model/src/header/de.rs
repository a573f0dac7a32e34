//! Reading a [`Node`] into a host's type.

use serde::de::value::{MapAccessDeserializer, MapDeserializer, SeqDeserializer};
use serde::de::{DeserializeOwned, Deserializer, Error as _, IntoDeserializer, Visitor};

use super::error::HeaderError;
use super::node::Node;
use crate::text;

pub(super) fn from_node<T: DeserializeOwned>(node: &Node) -> Result<T, HeaderError> {
    T::deserialize(Reader { node, step: Step::Nowhere })
}

/// How a node is reached from its parent. An error gathers these on its way out.
#[derive(Clone, Copy)]
enum Step<'de> {
    Nowhere,
    Key(&'de str),
    Index(usize),
}

#[derive(Clone, Copy)]
struct Reader<'de> {
    node: &'de Node,
    step: Step<'de>,
}

impl<'de> Reader<'de> {
    fn locate<T>(self, result: Result<T, HeaderError>) -> Result<T, HeaderError> {
        result.map_err(|error| match self.step {
            Step::Nowhere => error,
            Step::Key(key) => error.under(key),
            Step::Index(index) => error.under(&format!("[{index}]")),
        })
    }

    /// The same node, for a visitor whose errors this reader will locate.
    fn inner(self) -> Reader<'de> {
        Reader { step: Step::Nowhere, ..self }
    }

    /// Reads `key:`, with nothing after it, as the `empty` collection that the host asks for.
    fn collection<V: Visitor<'de>>(
        self,
        empty: &'de Node,
        visitor: V,
    ) -> Result<V::Value, HeaderError> {
        let node = if matches!(self.node, Node::Null(_)) { empty } else { self.node };
        Reader { node, ..self }.deserialize_any(visitor)
    }
}

fn fields(fields: &[(Node, Node)]) -> impl Iterator<Item = (Reader<'_>, Reader<'_>)> {
    fields.iter().map(|(key, value)| {
        let step = Step::Key(key.as_key());
        (Reader { node: key, step }, Reader { node: value, step })
    })
}

impl<'de> IntoDeserializer<'de, HeaderError> for Reader<'de> {
    type Deserializer = Reader<'de>;

    fn into_deserializer(self) -> Reader<'de> {
        self
    }
}

macro_rules! forward {
    ($to:ident: $($method:ident($($unused:ty),*))+) => {
        $(fn $method<V: Visitor<'de>>(
            self,
            $(_: $unused,)*
            visitor: V,
        ) -> Result<V::Value, HeaderError> {
            self.$to(visitor)
        })+
    };
}

impl<'de> Deserializer<'de> for Reader<'de> {
    type Error = HeaderError;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, HeaderError> {
        self.locate(match self.node {
            Node::Null(_) => visitor.visit_unit(),
            Node::Bool(on, _) => visitor.visit_bool(*on),
            Node::Integer(number, text) => match (u64::try_from(*number), i64::try_from(*number)) {
                (Ok(number), _) => visitor.visit_u64(number),
                (_, Ok(number)) => visitor.visit_i64(number),
                // Generic values refuse a wider number, and would lose the whole header to it.
                _ => visitor.visit_borrowed_str(text),
            },
            Node::Float(number, _) => visitor.visit_f64(*number),
            Node::Text(text) => visitor.visit_borrowed_str(text),
            Node::List(items) => {
                let reader = |(index, node)| Reader { node, step: Step::Index(index) };
                SeqDeserializer::new(items.iter().enumerate().map(reader)).deserialize_any(visitor)
            }
            Node::Map(map) => MapDeserializer::new(fields(map)).deserialize_any(visitor),
            Node::Unreadable(_) => Err(HeaderError::custom(
                "it is a restriction that is broken, or is written more than once; mend the file",
            )),
        })
    }

    fn deserialize_bool<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, HeaderError> {
        match self.node.text().and_then(text::switch) {
            Some(is_on) => self.locate(visitor.visit_bool(is_on)),
            None => self.deserialize_any(visitor),
        }
    }

    fn deserialize_ignored_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, HeaderError> {
        visitor.visit_unit()
    }

    fn deserialize_str<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, HeaderError> {
        match self.node.text() {
            Some(text) => self.locate(visitor.visit_borrowed_str(text)),
            None => self.deserialize_any(visitor),
        }
    }

    fn deserialize_i128<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, HeaderError> {
        match self.node {
            Node::Integer(number, _) => self.locate(visitor.visit_i128(*number)),
            _ => self.deserialize_any(visitor),
        }
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, HeaderError> {
        self.locate(match self.node {
            Node::Null(_) => visitor.visit_none(),
            _ => visitor.visit_some(self.inner()),
        })
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        visitor: V,
    ) -> Result<V::Value, HeaderError> {
        self.locate(visitor.visit_newtype_struct(self.inner()))
    }

    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, HeaderError> {
        self.collection(const { &Node::List(Vec::new()) }, visitor)
    }

    fn deserialize_map<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, HeaderError> {
        self.collection(const { &Node::Map(Vec::new()) }, visitor)
    }

    /// A variant is its name, or a map from its name to its data.
    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &'static str,
        _: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, HeaderError> {
        self.locate(match (self.node, self.node.text()) {
            (_, Some(name)) => visitor.visit_enum(name.into_deserializer()),
            (Node::Map(map), _) if map.len() == 1 => {
                visitor.visit_enum(MapAccessDeserializer::new(MapDeserializer::new(fields(map))))
            }
            _ => self.inner().deserialize_any(visitor),
        })
    }

    forward!(deserialize_str: deserialize_string() deserialize_char() deserialize_identifier());
    forward!(deserialize_i128: deserialize_u128());
    forward!(deserialize_map: deserialize_struct(&'static str, &'static [&'static str]));

    serde::forward_to_deserialize_any! {
        i8 i16 i32 i64 u8 u16 u32 u64 f32 f64 bytes byte_buf unit unit_struct tuple
        tuple_struct
    }
}
