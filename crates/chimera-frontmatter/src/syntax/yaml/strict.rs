//! YAML as a program sees it that hands a header straight to `serde_yaml`.
//!
//! Such a program takes tags, and lists or maps as keys. It refuses a key that is written twice.

use std::collections::HashSet;
use std::fmt;

use chimera_model::{Node, ScalarKind};
use serde::de::{
    self, Deserialize, DeserializeOwned, Deserializer, EnumAccess, IgnoredAny, MapAccess,
    SeqAccess, VariantAccess, Visitor,
};

use super::error::describe;
use super::{full, plain};
use crate::syntax::error::SyntaxError;

/// Each alias can at most double a document, so this many are harmless.
const FEW_ALIASES: usize = 8;

/// Deserialises `text` with nothing forgiven, if that is affordable.
pub(crate) fn deserialize<T: DeserializeOwned>(text: &str) -> Result<T, SyntaxError> {
    let may_multiply = || text.contains('&') && text.matches('*').count() > FEW_ALIASES;
    match full::check(text) {
        // The guarded parser stopped early, so it cannot vouch for the aliases further on.
        Err(error) if error.is_too_complex() || may_multiply() => Err(error),
        _ => serde_yaml::from_str(text).map_err(|error| describe(&error)),
    }
}

/// Parses any value.
pub(crate) fn parse(text: &str) -> Result<Strict, SyntaxError> {
    match plain::parse(&text.into(), 0..text.len()).filter(reads_alike) {
        Some(node) if node.fields().next().is_some() => Ok(Strict { node, tags: Tags::None }),
        _ => deserialize(text),
    }
}

/// Whether a strict parser gives the same `node` as the lenient one did.
pub(crate) fn reads_alike(node: &Node) -> bool {
    if let Some(pairs) = node.as_map() {
        // Keys that are not strings can be equal though they are written differently.
        let mut keys: Vec<&str> = pairs.iter().filter_map(|(key, _)| key.as_text()).collect();
        keys.sort_unstable();
        keys.dedup();
        keys.len() == pairs.len() && pairs.iter().all(|(_, value)| reads_alike(value))
    } else if let Some(items) = node.as_list() {
        items.iter().all(reads_alike)
    } else {
        let fits = |number: i128| (i64::MIN.into()..=u64::MAX.into()).contains(&number);
        node.kind() != Some(ScalarKind::Integer) || node.as_integer().is_some_and(fits)
    }
}

/// A value whose spans, and whose numbers' texts, need not be as in the file.
pub(crate) struct Strict {
    pub(crate) node: Node,
    pub(crate) tags: Tags,
}

/// Where a value has tags such as `!name`, which its nodes do not show.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Tags {
    None,
    Inside,
    OnItself,
}

impl Strict {
    fn scalar<E>(kind: ScalarKind, text: &str) -> Result<Strict, E> {
        Ok(Strict { node: Node::scalar(kind, text, 0..0), tags: Tags::None })
    }
}

impl<'de> Deserialize<'de> for Strict {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Strict, D::Error> {
        deserializer.deserialize_any(StrictVisitor)
    }
}

struct StrictVisitor;

impl<'de> Visitor<'de> for StrictVisitor {
    type Value = Strict;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("any YAML value")
    }

    fn visit_unit<E>(self) -> Result<Strict, E> {
        Strict::scalar(ScalarKind::Null, "")
    }

    fn visit_none<E>(self) -> Result<Strict, E> {
        Strict::scalar(ScalarKind::Null, "")
    }

    fn visit_bool<E>(self, is_on: bool) -> Result<Strict, E> {
        Strict::scalar(ScalarKind::Bool, &is_on.to_string())
    }

    fn visit_i64<E>(self, number: i64) -> Result<Strict, E> {
        Strict::scalar(ScalarKind::Integer, &number.to_string())
    }

    fn visit_u64<E>(self, number: u64) -> Result<Strict, E> {
        Strict::scalar(ScalarKind::Integer, &number.to_string())
    }

    fn visit_f64<E>(self, number: f64) -> Result<Strict, E> {
        Strict::scalar(ScalarKind::Float, &serde_yaml::Number::from(number).to_string())
    }

    fn visit_str<E>(self, text: &str) -> Result<Strict, E> {
        Strict::scalar(ScalarKind::Text, text)
    }

    fn visit_enum<A: EnumAccess<'de>>(self, tagged: A) -> Result<Strict, A::Error> {
        let (IgnoredAny, value) = tagged.variant()?;
        Ok(Strict { tags: Tags::OnItself, ..value.newtype_variant()? })
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut seq: A) -> Result<Strict, A::Error> {
        let (mut items, mut tags) = (Vec::new(), Tags::None);
        while let Some(item) = seq.next_element::<Strict>()? {
            if item.tags != Tags::None {
                tags = Tags::Inside;
            }
            items.push(item.node);
        }
        Ok(Strict { node: Node::list(items, 0..0), tags })
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Strict, A::Error> {
        let (mut pairs, mut tags) = (Vec::new(), Tags::None);
        let mut seen = HashSet::new();
        while let Some(key) = map.next_key::<Strict>()? {
            // `!a name` is not `name`, so no rule can ask for it.
            let is_plain = key.tags == Tags::None;
            if is_plain && !seen.insert(key.node.clone()) {
                return Err(de::Error::custom(repeated(&key.node)));
            }
            let value: Strict = map.next_value()?;
            if value.tags != Tags::None {
                tags = Tags::Inside;
            }
            if is_plain {
                pairs.push((key.node, value.node));
            }
        }
        Ok(Strict { node: Node::map(pairs, 0..0), tags })
    }
}

/// The words that such a program refuses a second `key` with.
fn repeated(key: &Node) -> String {
    let text = key.written();
    match key.kind() {
        Some(ScalarKind::Null) => "duplicate entry with null key".to_owned(),
        Some(ScalarKind::Bool) => format!("duplicate entry with key `{text}`"),
        Some(ScalarKind::Text) => format!("duplicate entry with key {text:?}"),
        Some(_) => format!("duplicate entry with key {text}"),
        None => "duplicate entry in YAML map".to_owned(),
    }
}
