//! Reading a [`Node`] into a host's type.

use serde::de::value::{MapAccessDeserializer, MapDeserializer, SeqDeserializer};
use serde::de::{DeserializeOwned, Deserializer, Error as _, IntoDeserializer, Visitor};

use super::error::HeaderError;
use super::node::{Node, ScalarKind};
use crate::text;

/// A key as the file spells it, and its proper name, which the file does not have.
pub(super) type Respelling = (String, &'static str);

pub(super) fn from_node<T: DeserializeOwned>(
    node: &Node,
    respellings: &[Respelling],
) -> Result<T, HeaderError> {
    T::deserialize(NodeDeserializer { node, step: Step::Top(respellings) })
}

/// How a node is reached from its parent. An error gathers these on its way out.
#[derive(Clone, Copy)]
enum Step<'de> {
    /// It is the whole header.
    Top(&'de [Respelling]),
    Nowhere,
    Key(&'de str),
    Index(usize),
}

#[derive(Clone, Copy)]
struct NodeDeserializer<'de> {
    node: &'de Node,
    step: Step<'de>,
}

impl<'de> NodeDeserializer<'de> {
    fn locate<T>(self, result: Result<T, HeaderError>) -> Result<T, HeaderError> {
        result.map_err(|error| match self.step {
            Step::Top(_) | Step::Nowhere => error,
            Step::Key(key) => error.under(key),
            Step::Index(index) => error.under(&format!("[{index}]")),
        })
    }

    /// The same node, for a visitor whose errors this one will locate.
    fn inner(self) -> NodeDeserializer<'de> {
        match self.step {
            Step::Top(_) => self,
            _ => NodeDeserializer { step: Step::Nowhere, ..self },
        }
    }

    /// The text of a scalar that a string can take.
    fn text(self) -> Option<&'de str> {
        (self.node.kind()? != ScalarKind::Unreadable).then(|| self.node.written())
    }

    fn visit_list<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, HeaderError> {
        let item = |(index, node)| NodeDeserializer { node, step: Step::Index(index) };
        SeqDeserializer::new(self.node.items().iter().enumerate().map(item))
            .deserialize_any(visitor)
    }

    fn visit_map<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, HeaderError> {
        MapDeserializer::new(fields(self.node.as_map().unwrap_or_default()))
            .deserialize_any(visitor)
    }
}

fn fields(
    fields: &[(Node, Node)],
) -> impl Iterator<Item = (NodeDeserializer<'_>, NodeDeserializer<'_>)> {
    fields.iter().map(|(key, value)| {
        let step = Step::Key(key.written());
        (NodeDeserializer { node: key, step }, NodeDeserializer { node: value, step })
    })
}

impl<'de> IntoDeserializer<'de, HeaderError> for NodeDeserializer<'de> {
    type Deserializer = NodeDeserializer<'de>;

    fn into_deserializer(self) -> NodeDeserializer<'de> {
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

impl<'de> Deserializer<'de> for NodeDeserializer<'de> {
    type Error = HeaderError;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, HeaderError> {
        let (node, integer) = (self.node, self.node.as_integer());
        self.locate(if node.as_list().is_some() {
            self.visit_list(visitor)
        } else if node.as_map().is_some() {
            self.visit_map(visitor)
        } else if node.is_null() {
            visitor.visit_unit()
        } else if let Some(is_on) = node.as_bool() {
            visitor.visit_bool(is_on)
        } else if let Some(Ok(number)) = integer.map(u64::try_from) {
            visitor.visit_u64(number)
        } else if let Some(Ok(number)) = integer.map(i64::try_from) {
            visitor.visit_i64(number)
        } else if let Some(number) = node.as_float() {
            visitor.visit_f64(number)
        } else if let Some(text) = self.text() {
            // This includes a wider number, to which a generic value would lose the whole header.
            visitor.visit_borrowed_str(text)
        } else {
            Err(HeaderError::custom(
                "it is a restriction that is broken, or is written more than once; mend the file",
            ))
        })
    }

    fn deserialize_bool<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, HeaderError> {
        match self.text().and_then(text::switch) {
            Some(is_on) => self.locate(visitor.visit_bool(is_on)),
            None => self.deserialize_any(visitor),
        }
    }

    fn deserialize_ignored_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, HeaderError> {
        visitor.visit_unit()
    }

    fn deserialize_str<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, HeaderError> {
        match self.text() {
            Some(text) => self.locate(visitor.visit_borrowed_str(text)),
            None => self.deserialize_any(visitor),
        }
    }

    fn deserialize_i128<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, HeaderError> {
        match self.node.as_integer() {
            Some(number) => self.locate(visitor.visit_i128(number)),
            None => self.deserialize_any(visitor),
        }
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, HeaderError> {
        self.locate(if self.node.is_null() {
            visitor.visit_none()
        } else {
            visitor.visit_some(self.inner())
        })
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        visitor: V,
    ) -> Result<V::Value, HeaderError> {
        self.locate(visitor.visit_newtype_struct(self.inner()))
    }

    /// `key:`, with nothing after it, is the empty list or map that the host asks for.
    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, HeaderError> {
        if self.node.is_null() {
            self.locate(self.visit_list(visitor))
        } else {
            self.deserialize_any(visitor)
        }
    }

    fn deserialize_map<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, HeaderError> {
        if self.node.is_null() {
            self.locate(self.visit_map(visitor))
        } else {
            self.deserialize_any(visitor)
        }
    }

    /// `names` has each field's aliases too, and a field that came under two of them would be an error.
    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        names: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, HeaderError> {
        let Step::Top(respellings) = self.step else { return self.deserialize_map(visitor) };
        let known = respellings.iter().filter(|(written, _)| names.contains(&written.as_str()));
        let spare: Vec<&str> = known.map(|(_, proper)| *proper).collect();
        let fields = fields(self.node.as_map().unwrap_or_default())
            .filter(|(key, _)| !spare.contains(&key.node.written()));
        MapDeserializer::new(fields).deserialize_any(visitor)
    }

    /// A variant is its name, or a map from its name to its data.
    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &'static str,
        _: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, HeaderError> {
        self.locate(match (self.node.as_map(), self.text()) {
            (_, Some(name)) => visitor.visit_enum(name.into_deserializer()),
            (Some(map), _) if map.len() == 1 => {
                visitor.visit_enum(MapAccessDeserializer::new(MapDeserializer::new(fields(map))))
            }
            _ => self.inner().deserialize_any(visitor),
        })
    }

    forward!(deserialize_str: deserialize_string() deserialize_char() deserialize_identifier());
    forward!(deserialize_i128: deserialize_u128());

    serde::forward_to_deserialize_any! {
        i8 i16 i32 i64 u8 u16 u32 u64 f32 f64 bytes byte_buf unit unit_struct tuple
        tuple_struct
    }
}
