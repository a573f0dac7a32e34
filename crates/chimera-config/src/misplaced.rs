//! Which setting a key means when it is misspelt, or stands outside its table.

use chimera_model::text;
use toml::Spanned;
use toml::de::{DeString, DeValue};

use crate::Key;
use crate::key::{TABLES, normalize};

/// The table that a key stands in.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Table {
    /// None: the key is at the top of the file, which other tools share.
    Top,
    /// One of the library's, or a slip for one.
    Ours(&'static str),
    /// One whose heading cannot be read.
    Unknown,
    /// Another tool's.
    Other,
}

impl Table {
    pub(crate) fn named(written: &str) -> Table {
        let near = text::near(&normalize(written), TABLES);
        near.first().map_or(Table::Other, |table| Table::Ours(table))
    }

    /// The settings that `written` may mean here. `disabled` on its own means both lists.
    pub(crate) fn settings_meant_by(self, written: &str) -> Vec<Key> {
        let written = normalize(written);
        let mut keys: Vec<Key> = Key::fixed().collect();
        let leaf = match self {
            Table::Top => Some(written.as_str()),
            Table::Other => None,
            _ if written.contains("disabled") => Some("disabled"),
            _ => text::near(&written, keys.iter().map(Key::leaf)).first().copied(),
        };
        let leaf = leaf.map(str::to_owned);
        keys.retain(|key| Some(key.leaf()) == leaf.as_deref());
        if keys.iter().any(|key| self.holds(key)) {
            keys.retain(|key| self.holds(key));
        }
        keys
    }

    /// Whether this is the table of `key`.
    pub(crate) fn holds(self, key: &Key) -> bool {
        matches!(self, Table::Ours(table) if table == key.path()[0])
    }
}

/// A value, and the setting that its key seems to mean.
pub(crate) struct Meant<'a> {
    pub(crate) key: Key,
    pub(crate) written: &'a Spanned<DeString<'a>>,
    pub(crate) value: &'a DeValue<'a>,
}

/// The settings that one entry of `table` seems to mean, also in the tables below it.
pub(crate) fn settings_in<'a>(
    table: Table,
    written: &'a Spanned<DeString<'a>>,
    value: &'a DeValue<'a>,
) -> Vec<Meant<'a>> {
    let keys = table.settings_meant_by(written.get_ref());
    // A table at the top may be another tool's, even if it has a setting's name.
    let may_be_table = table == Table::Top || keys.is_empty();
    let Some(inner) = value.as_table().filter(|_| may_be_table) else {
        return keys.into_iter().map(|key| Meant { key, written, value }).collect();
    };
    // Whatever lies in another tool's table is that tool's.
    if table == Table::Other {
        return Vec::new();
    }
    let table = Table::named(written.get_ref());
    inner.iter().flat_map(|(name, value)| settings_in(table, name, value.get_ref())).collect()
}
