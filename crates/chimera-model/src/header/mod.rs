//! The whole header of a definition, kept as it was parsed so that nothing parses it again.

mod de;
mod error;
mod node;

use std::collections::HashSet;
use std::fmt;
use std::ops::Range;
use std::sync::{Arc, LazyLock};

use serde::de::DeserializeOwned;
use serde::{Serialize, Serializer};

pub use error::HeaderError;
pub use node::{Node, ScalarKind};

use crate::Location;

/// Every key of a header, as written or as recovered, with the type and the place of each value.
///
/// This is the file's own data, `hooks` and `mcpServers` included: nothing in it is vetted,
/// narrowed or made safe for a prompt. Of a key that is written twice, it has the first, unless
/// that is a restriction: it then has what all the copies add up to.
///
/// Serialising it as JSON cannot fail, because keys, and numbers that JSON lacks, are given as
/// text. The default is empty, and cloning is cheap.
#[derive(Clone)]
pub struct Header(Arc<Inner>);

#[derive(Clone)]
struct Inner {
    source: Arc<str>,
    written: Node,
    is_sound: bool,
    /// This is `None` for nearly every header, whose entries are just the written ones.
    entries: Option<Box<[(Node, Node)]>>,
    /// These are sorted, since a header may have thousands.
    aliases: Box<[(String, &'static str)]>,
    settled: Box<[(String, Node)]>,
}

impl Header {
    /// A header of the map `written`, whose spans index `source`.
    pub fn new(source: Arc<str>, written: Node) -> Header {
        let (entries, aliases, settled) = Default::default();
        Header(Arc::new(Inner { source, written, is_sound: true, entries, aliases, settled }))
    }

    /// Replaces the [source](Self::source) with a longer start of the same file.
    pub fn set_source(&mut self, source: &str) {
        Arc::make_mut(&mut self.0).source = source.into();
    }

    /// Records that it is not [sound](Self::is_sound).
    pub fn set_unsound(&mut self) {
        Arc::make_mut(&mut self.0).is_sound = false;
    }

    /// Sets the [entries](Self::entries), where they are not just the written ones.
    pub fn set_entries(&mut self, entries: Vec<(Node, Node)>) {
        Arc::make_mut(&mut self.0).entries = Some(entries.into());
    }

    /// Pairs each key that is not written under its proper name with that name.
    pub fn set_aliases(&mut self, mut aliases: Vec<(String, &'static str)>) {
        aliases.sort_unstable();
        Arc::make_mut(&mut self.0).aliases = aliases.into();
    }

    /// Gives each key of `settled` that value, whatever the file says or lacks.
    pub fn set_settled(&mut self, settled: Vec<(String, Node)>) {
        Arc::make_mut(&mut self.0).settled = settled.into();
    }

    /// The start of the decoded file, up to the last key that was read. Every span indexes it.
    pub fn source(&self) -> &str {
        &self.0.source
    }

    /// The map as it is written or was recovered, with its repeats and any `<<`.
    pub fn written(&self) -> &Node {
        &self.0.written
    }

    /// Whether it needed no recovery and repeats no key.
    pub fn is_sound(&self) -> bool {
        self.0.is_sound
    }

    /// Each key that loading read, with its value, even if it is merged in or misplaced.
    pub fn entries(&self) -> &[(Node, Node)] {
        self.0.entries.as_deref().or(self.0.written.as_map()).unwrap_or_default()
    }

    /// The keys of its [entries](Self::entries), as they are spelled and in their order, each once.
    pub fn keys(&self) -> impl Iterator<Item = &str> {
        let mut seen = HashSet::new();
        self.entries().iter().map(|(key, _)| key.written()).filter(move |key| seen.insert(*key))
    }

    /// Each of the [entries](Self::entries) that is read as the key `name`, however it is spelled.
    pub fn entries_for(&self, name: &str) -> impl Iterator<Item = &(Node, Node)> {
        self.entries().iter().filter(move |(key, _)| self.proper_name(key.written()) == name)
    }

    fn proper_name<'a>(&self, written: &'a str) -> &'a str {
        let aliases = &self.0.aliases;
        let found = aliases.binary_search_by(|(alias, _)| alias.as_str().cmp(written));
        found.map_or(written, |at| aliases[at].1)
    }

    /// The text of the key `name`, trimmed, if its value is a scalar that is not null or blank.
    ///
    /// `1.10` gives `"1.10"`.
    pub fn text(&self, name: &str) -> Option<&str> {
        let value = self.get(name).filter(|value| value.kind() != Some(ScalarKind::Unreadable))?;
        Some(value.as_str()?.trim()).filter(|text| !text.is_empty())
    }

    /// The value of the key `name`, however it is spelled. A restriction has all that its copies say.
    pub fn get(&self, name: &str) -> Option<&Node> {
        if let Some((_, value)) = self.0.settled.iter().find(|(key, _)| key == name) {
            return Some(value);
        }
        let (_, value) = self.entries_for(name).min_by_key(|(key, _)| key.written() != name)?;
        Some(value)
    }

    /// The span of the first whole `word` in a value of the key `name`, however that is spelled.
    pub fn find(&self, name: &str, word: &str) -> Option<Range<usize>> {
        let source = self.source();
        let is_in_word = |c: char| c.is_alphanumeric() || "-_".contains(c);
        for (_, value) in self.entries_for(name) {
            for (at, _) in source.get(value.span())?.match_indices(word) {
                let start = value.span().start + at;
                let end = start + word.len();
                if !source[..start].ends_with(is_in_word) && !source[end..].starts_with(is_in_word)
                {
                    return Some(start..end);
                }
            }
        }
        None
    }

    /// What [`find`](Self::find) finds, for a diagnostic to point at.
    pub fn locate(&self, name: &str, word: &str) -> Option<Location> {
        Some(Location::new(self.source(), self.find(name, word)?))
    }

    /// Reads it into any type that serde can build.
    ///
    /// A string takes any scalar as it is written, so `version: 1.10` is `"1.10"`.
    pub fn deserialize<T: DeserializeOwned>(&self) -> Result<T, HeaderError> {
        let written: HashSet<&str> = self.keys().collect();
        let mut respellings = self.0.aliases.to_vec();
        respellings.retain(|(_, proper)| !written.contains(proper));
        respellings.dedup();
        de::from_node(&self.to_node(), &respellings)
    }

    /// The map that [`deserialize`](Self::deserialize) reads, in which no key repeats.
    pub fn to_node(&self) -> Node {
        let mut pairs = self.0.written.as_map().unwrap_or_default().to_vec();
        for (name, settled) in &self.0.settled {
            match pairs.iter_mut().find(|(key, _)| key.written() == name) {
                Some((_, value)) => value.clone_from(settled),
                None => pairs.push((Node::text(name), settled.clone())),
            }
        }
        let mut root = Node::map(pairs, self.0.written.span());
        root.drop_repeated_keys();
        root
    }

    /// Roughly the bytes of memory that it holds.
    pub fn size(&self) -> usize {
        let Inner { source, written, entries, aliases, settled, .. } = &*self.0;
        let entries = entries.iter().flatten().map(|(key, value)| key.size() + value.size());
        let aliases = aliases.iter().map(|alias| size_of_val(alias) + alias.0.len());
        let settled = settled.iter().map(|(name, value)| name.len() + value.size());
        let rest: usize = entries.chain(aliases).chain(settled).sum();
        size_of::<Inner>() + source.len() + written.size() + rest
    }
}

impl Default for Header {
    fn default() -> Header {
        // Every definition starts with an empty header, so they share one.
        static EMPTY: LazyLock<Header> =
            LazyLock::new(|| Header::new(Arc::default(), Node::map(Vec::new(), 0..0)));
        EMPTY.clone()
    }
}

impl Serialize for Header {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.to_node().serialize(serializer)
    }
}

/// Comments, layout and the style of quotes make no difference.
impl PartialEq for Header {
    fn eq(&self, other: &Header) -> bool {
        (self.0.written == other.0.written && self.0.settled == other.0.settled)
            || self.to_node() == other.to_node()
    }
}

impl Eq for Header {}

impl fmt::Debug for Header {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Header").field(&self.0.written).finish()
    }
}
