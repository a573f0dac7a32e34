//! The typed tree that YAML, TOML and JSON are all read into.

use std::collections::{BTreeMap, HashSet};
use std::fmt;
use std::hash::{Hash, Hasher};
use std::ops::{Index, Range};
use std::sync::{Arc, LazyLock};

use serde::{Serialize, Serializer};

use crate::{Value, text};

/// What a scalar is in the syntax that it was read from. `1.0` is a float, and `"1.0"` is text.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ScalarKind {
    /// No value, such as `~` or nothing at all.
    Null,
    /// `true` or `false`.
    Bool,
    /// A whole number.
    Integer,
    /// Any other number.
    Float,
    /// A string.
    Text,
    /// A restriction that no one value can stand for. Deserialising it is an error.
    Unreadable,
}

/// A value of a header or a settings file, with its type, its text and its place in the file.
///
/// Two nodes are equal if they have the same types and texts, wherever they stand.
#[derive(Clone)]
pub struct Node {
    content: Content,
    /// No file that is read comes near 4 GiB, and a listing holds many nodes.
    span: Range<u32>,
}

#[derive(Clone)]
enum Content {
    /// A scalar with a text of its own.
    Scalar(ScalarKind, Arc<str>),
    /// A scalar whose text is the node's span of this file, and so needs no copy.
    Slice(ScalarKind, Arc<str>),
    List(Box<[Node]>),
    Map(Box<[(Node, Node)]>),
}

impl Node {
    /// A scalar whose `text` is as it is written, but for any quotes and escapes.
    pub fn scalar(kind: ScalarKind, text: &str, span: Range<usize>) -> Node {
        Node::new(Content::Scalar(kind, text.into()), span)
    }

    /// A scalar whose text is `file[span]`. It shares `file`, and allocates nothing.
    pub fn slice(kind: ScalarKind, file: &Arc<str>, span: Range<usize>) -> Node {
        Node::new(Content::Slice(kind, Arc::clone(file)), span)
    }

    /// A string that is written in no file.
    pub fn text(text: &str) -> Node {
        Node::scalar(ScalarKind::Text, text, 0..0)
    }

    /// A mapping that is written in no file.
    pub fn table<'a>(fields: impl IntoIterator<Item = (&'a str, Node)>) -> Node {
        Node::map(fields.into_iter().map(|(key, value)| (Node::text(key), value)).collect(), 0..0)
    }

    /// A sequence.
    pub fn list(items: Vec<Node>, span: Range<usize>) -> Node {
        Node::new(Content::List(items.into()), span)
    }

    /// A mapping, in the order written. A key may repeat.
    pub fn map(pairs: Vec<(Node, Node)>, span: Range<usize>) -> Node {
        Node::new(Content::Map(pairs.into()), span)
    }

    fn new(content: Content, span: Range<usize>) -> Node {
        Node { content, span: span.start as u32..span.end as u32 }
    }

    /// The bytes of the file that it was read from. In YAML, those may be all of its key's value.
    pub fn span(&self) -> Range<usize> {
        self.span.start as usize..self.span.end as usize
    }

    /// Gives `span` to this node and to every node inside it.
    pub fn set_span(&mut self, span: Range<usize>) {
        match &mut self.content {
            Content::Scalar(..) => {}
            &mut Content::Slice(kind, _) => {
                self.content = Content::Scalar(kind, self.written().into());
            }
            Content::List(items) => {
                for item in items {
                    item.set_span(span.clone());
                }
            }
            Content::Map(pairs) => {
                for (key, value) in pairs {
                    key.set_span(span.clone());
                    value.set_span(span.clone());
                }
            }
        }
        self.span = span.start as u32..span.end as u32;
    }

    /// Its type, unless it is a list or a map.
    pub fn kind(&self) -> Option<ScalarKind> {
        match self.content {
            Content::Scalar(kind, _) | Content::Slice(kind, _) => Some(kind),
            Content::List(_) | Content::Map(_) => None,
        }
    }

    /// Whether it has no value.
    pub fn is_null(&self) -> bool {
        self.kind() == Some(ScalarKind::Null)
    }

    /// The text of any scalar, even of a null. A list or a map has none, and gives `""`.
    pub fn written(&self) -> &str {
        match &self.content {
            Content::Scalar(_, text) => text,
            Content::Slice(_, file) => file.get(self.span()).unwrap_or_default(),
            Content::List(_) | Content::Map(_) => "",
        }
    }

    /// The text of a scalar that is not null, so `1.10` gives `"1.10"`.
    pub fn as_str(&self) -> Option<&str> {
        (self.kind()? != ScalarKind::Null).then(|| self.written())
    }

    /// The text of a string. A number or a boolean gives `None`.
    pub fn as_text(&self) -> Option<&str> {
        (self.kind()? == ScalarKind::Text).then(|| self.written())
    }

    /// The value of a boolean. The string `"true"` gives `None`.
    pub fn as_bool(&self) -> Option<bool> {
        (self.kind()? == ScalarKind::Bool).then(|| self.written().eq_ignore_ascii_case("true"))
    }

    /// Any scalar read as a switch: `1 true yes on` or `0 false no off`, in any case.
    pub fn as_switch(&self) -> Option<bool> {
        text::switch(self.as_str()?)
    }

    /// The value of a whole number, if it fits.
    pub fn as_integer(&self) -> Option<i128> {
        if self.kind()? != ScalarKind::Integer {
            return None;
        }
        let unsigned = self.written().trim_start_matches(['+', '-']);
        let magnitude = match unsigned.split_at_checked(2) {
            Some(("0x" | "0X", digits)) => u128::from_str_radix(digits, 16),
            Some(("0o", digits)) => u128::from_str_radix(digits, 8),
            Some(("0b", digits)) => u128::from_str_radix(digits, 2),
            _ => unsigned.parse(),
        };
        if self.written().starts_with('-') {
            0_i128.checked_sub_unsigned(magnitude.ok()?)
        } else {
            magnitude.ok()?.try_into().ok()
        }
    }

    pub(super) fn as_float(&self) -> Option<f64> {
        if self.kind()? != ScalarKind::Float {
            return None;
        }
        // YAML puts a dot before `inf` and `nan`.
        let text = self.written();
        text.parse().or_else(|_| text.replace('.', "").parse()).ok()
    }

    /// The items of a list.
    pub fn as_list(&self) -> Option<&[Node]> {
        match &self.content {
            Content::List(items) => Some(items),
            _ => None,
        }
    }

    /// The keys and values of a map.
    pub fn as_map(&self) -> Option<&[(Node, Node)]> {
        match &self.content {
            Content::Map(pairs) => Some(pairs),
            _ => None,
        }
    }

    /// The items of a list. A null has none, and any other value is a list of one.
    pub fn items(&self) -> &[Node] {
        match self.as_list() {
            Some(items) => items,
            None if self.is_null() => &[],
            None => std::slice::from_ref(self),
        }
    }

    /// Each key of a map with its value, repeats included. Any other value has none.
    pub fn fields(&self) -> impl DoubleEndedIterator<Item = (&str, &Node)> + Clone {
        self.as_map().unwrap_or_default().iter().map(|(key, value)| (key.written(), value))
    }

    /// The first value under `key` in a map.
    pub fn get(&self, key: &str) -> Option<&Node> {
        self.fields().find(|(written, _)| *written == key).map(|(_, value)| value)
    }

    /// The same data with every scalar as text.
    pub fn to_value(&self) -> Value {
        match &self.content {
            Content::List(items) => Value::List(items.iter().map(Node::to_value).collect()),
            Content::Map(_) => {
                let fields = self.fields().map(|(key, value)| (key.to_owned(), value.to_value()));
                Value::Map(fields.collect())
            }
            _ if self.is_null() => Value::Null,
            _ => Value::Text(self.written().to_owned()),
        }
    }

    /// Roughly the bytes that it holds, without those of a file that it shares.
    pub fn size(&self) -> usize {
        /// What the allocator and a reference count add to an allocation.
        const OVERHEAD: usize = 32;
        let held = match &self.content {
            Content::Slice(..) => return size_of::<Node>(),
            Content::Scalar(_, text) => text.len(),
            Content::List(items) => items.iter().map(Node::size).sum(),
            Content::Map(pairs) => pairs.iter().map(|(key, value)| key.size() + value.size()).sum(),
        };
        size_of::<Node>() + OVERHEAD + held
    }

    /// Sorts each map in it by key. Of a key that repeats, the last stays, as a harness reads JSON.
    pub fn sort_keys(&mut self) {
        match &mut self.content {
            Content::List(items) => items.iter_mut().for_each(Node::sort_keys),
            Content::Map(pairs) => {
                let mut sorted = BTreeMap::new();
                for (key, mut value) in std::mem::take(pairs) {
                    value.sort_keys();
                    sorted.insert(key.written().to_owned(), (key, value));
                }
                *pairs = sorted.into_values().collect();
            }
            Content::Scalar(..) | Content::Slice(..) => {}
        }
    }

    /// Keeps the first of each key, since a second would make a host's whole struct fail.
    pub(super) fn drop_repeated_keys(&mut self) {
        match &mut self.content {
            Content::List(items) => items.iter_mut().for_each(Node::drop_repeated_keys),
            Content::Map(pairs) => {
                let mut seen = HashSet::new();
                let mut kept = std::mem::take(pairs).into_vec();
                kept.retain(|(key, _)| seen.insert(key.written().to_owned()));
                for (_, value) in &mut kept {
                    value.drop_repeated_keys();
                }
                *pairs = kept.into();
            }
            Content::Scalar(..) | Content::Slice(..) => {}
        }
    }
}

/// A null that stands nowhere.
impl Default for Node {
    fn default() -> Node {
        Node::new(Content::Scalar(ScalarKind::Null, Arc::default()), 0..0)
    }
}

/// As [`get`](Node::get), with a null for a value that is absent.
impl Index<&str> for Node {
    type Output = Node;

    fn index(&self, key: &str) -> &Node {
        static NULL: LazyLock<Node> = LazyLock::new(Node::default);
        self.get(key).unwrap_or(&NULL)
    }
}

impl PartialEq for Node {
    fn eq(&self, other: &Node) -> bool {
        self.kind() == other.kind()
            && self.written() == other.written()
            && self.as_list() == other.as_list()
            && self.as_map() == other.as_map()
    }
}

impl Eq for Node {}

impl Hash for Node {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (self.kind(), self.written(), self.as_list(), self.as_map()).hash(state);
    }
}

impl fmt::Debug for Node {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.content {
            Content::Scalar(kind, _) | Content::Slice(kind, _) => {
                write!(f, "{kind:?}({:?})", self.written())
            }
            Content::List(items) => f.debug_list().entries(items).finish(),
            Content::Map(pairs) => {
                f.debug_map().entries(pairs.iter().map(|(key, value)| (key, value))).finish()
            }
        }
    }
}

/// Keys, and numbers that JSON lacks, are given as text.
impl Serialize for Node {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let integer = self.as_integer();
        if let Some(items) = self.as_list() {
            serializer.collect_seq(items)
        } else if self.as_map().is_some() {
            serializer.collect_map(self.fields())
        } else if self.is_null() {
            serializer.serialize_none()
        } else if let Some(is_on) = self.as_bool() {
            serializer.serialize_bool(is_on)
        } else if let Some(Ok(number)) = integer.map(i64::try_from) {
            serializer.serialize_i64(number)
        } else if let Some(Ok(number)) = integer.map(u64::try_from) {
            serializer.serialize_u64(number)
        } else if let Some(number) = self.as_float().filter(|number| number.is_finite()) {
            serializer.serialize_f64(number)
        } else {
            serializer.serialize_str(self.written())
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_node_is_small() {
        assert!(size_of::<Node>() <= 32);
    }

    #[test]
    fn a_slice_keeps_its_text_when_it_moves() {
        let mut list = Node::list(vec![Node::slice(ScalarKind::Text, &"[ab]".into(), 1..3)], 0..4);
        list.set_span(7..9);
        assert_eq!((list.items()[0].written(), list.items()[0].span()), ("ab", 7..9));
    }
}
