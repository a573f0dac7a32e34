//! The whole header of a definition, for a host to read into types of its own.
//!
//! A [`Header`] holds only text, and the function that turns it into a [`Node`]. So a listing
//! pays for one copy of the text, and this crate need not know any file format.

mod de;
mod error;
mod node;

use std::fmt;
use std::sync::Arc;

use serde::de::DeserializeOwned;
use serde::{Serialize, Serializer};

pub use error::HeaderError;
pub use node::Node;

/// Every key of a header, as written or as recovered, with the type of each value.
///
/// This is the file's own data, `hooks` and `mcpServers` included: nothing in it is vetted,
/// narrowed or made safe for a prompt. Of a key that is written twice, it has the first, unless
/// that is a restriction: it then has what all the copies add up to.
///
/// It is parsed each time that it is read. Serialising it as JSON cannot fail, because keys, and
/// numbers that JSON lacks, are given as text. The default is empty, and cloning is cheap.
#[derive(Clone)]
pub struct Header {
    source: Arc<str>,
    read: fn(&str) -> Vec<(Node, Node)>,
    /// These take the place of what `source` has under their keys.
    fields: Option<Arc<[(String, Node)]>>,
}

impl Header {
    /// A header whose keys and values `read` takes from `source`, when they are asked for.
    pub fn new(source: &str, read: fn(&str) -> Vec<(Node, Node)>) -> Header {
        Header { source: source.into(), read, fields: None }
    }

    /// Gives each key of `fields` that value, whatever the source says or lacks.
    #[must_use]
    pub fn with_fields(self, fields: Vec<(String, Node)>) -> Header {
        Header { fields: (!fields.is_empty()).then(|| fields.into()), ..self }
    }

    /// Reads it into any type that serde can build.
    ///
    /// A string takes any scalar as it is written, so `version: 1.10` is `"1.10"`.
    pub fn deserialize<T: DeserializeOwned>(&self) -> Result<T, HeaderError> {
        de::from_node(&self.root())
    }

    /// Roughly the bytes that it holds.
    pub fn size(&self) -> usize {
        let fields = self.fields.as_deref().unwrap_or_default();
        self.source.len() + fields.iter().map(|(_, value)| value.size()).sum::<usize>()
    }

    fn root(&self) -> Node {
        let mut fields = (self.read)(&self.source);
        for (name, settled) in self.fields.as_deref().unwrap_or_default() {
            match fields.iter_mut().find(|(key, _)| key.as_key() == name) {
                Some((_, value)) => value.clone_from(settled),
                None => fields.push((Node::Text(name.clone()), settled.clone())),
            }
        }
        let mut root = Node::Map(fields);
        root.drop_repeated_keys();
        root
    }
}

impl Default for Header {
    fn default() -> Header {
        Header { source: Arc::default(), read: |_| Vec::new(), fields: None }
    }
}

impl Serialize for Header {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.root().serialize(serializer)
    }
}

/// Comments, layout and the style of quotes make no difference.
impl PartialEq for Header {
    fn eq(&self, other: &Header) -> bool {
        (self.source == other.source && self.fields == other.fields) || self.root() == other.root()
    }
}

impl Eq for Header {}

impl fmt::Debug for Header {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Header").field(&self.source).finish()
    }
}
