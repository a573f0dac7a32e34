//! The [`Keys`] of the harnesses' rows, as a tree that a document can be walked beside.

use std::sync::LazyLock;

use chimera_model::{AskKind, AskValue, Harness, Keys, Reviewed, Row};

/// The header of any definition. Only the keys that ask count there, since the file is approved whole.
pub(in crate::review) static HEADER: LazyLock<Schema> = LazyLock::new(|| {
    let mut schema = Schema::of_all(|reviewed| reviewed.header_keys);
    schema.add(&[Keys::Any("** permissions.** dependencies dependencies.** auth")]);
    schema
});

/// Any plugin's manifest, or its entry in a marketplace.
pub(in crate::review) static MANIFEST: LazyLock<Schema> = LazyLock::new(|| {
    let mut schema = Schema::of_all(|reviewed| reviewed.manifest_keys);
    // The cross-vendor format has each vendor's own keys under that vendor's name.
    *schema.at("extensions.*") = Schema::of_all(|reviewed| reviewed.manifest_keys);
    schema
});

/// Any marketplace. Its `plugins` are read one by one, as manifests.
pub(in crate::review) static MARKETPLACE: LazyLock<Schema> = LazyLock::new(|| {
    Schema::new(&[
        Keys::Any("$schema name version description interface.displayName"),
        Keys::Any("owner.name owner.email owner.url metadata.**"),
    ])
});

/// Any hook or server. Harnesses read each other's.
pub(super) static HANDLER: LazyLock<Schema> =
    LazyLock::new(|| Schema::of_all(|reviewed| reviewed.handler_keys));

/// What is known of one key, and of those below it.
#[derive(Debug, Default)]
pub(in crate::review) struct Schema {
    meanings: Vec<Meaning>,
    keys: Vec<(&'static str, Schema)>,
}

/// One of the [`Keys`], as it applies to a single key.
#[derive(Clone, Copy, Debug)]
pub(super) enum Meaning {
    /// It is harmless with all that is below it.
    Whole,
    Any,
    Only(&'static str),
    Denial,
    Folder,
    Asks(AskKind, AskValue),
}

impl Schema {
    pub(in crate::review) fn new(keys: &[Keys]) -> Schema {
        let mut schema = Schema::default();
        schema.add(keys);
        schema
    }

    fn of_all(keys: impl Fn(&'static Reviewed) -> &'static [Keys]) -> Schema {
        let mut schema = Schema::default();
        for &harness in Harness::ALL {
            schema.add(keys(&Row::of(harness).reviewed));
        }
        schema
    }

    fn add(&mut self, all: &[Keys]) {
        for keys in all {
            let (paths, meaning) = match *keys {
                Keys::Any(paths) => (paths, Meaning::Any),
                Keys::Only(value, paths) => (paths, Meaning::Only(value)),
                Keys::Denials(paths) => (paths, Meaning::Denial),
                Keys::Folders(paths) => (paths, Meaning::Folder),
                Keys::Asks(kind, value, paths) => (paths, Meaning::Asks(kind, value)),
                Keys::Under(tables, keys) => {
                    tables.split_whitespace().for_each(|table| self.at(table).add(keys));
                    continue;
                }
            };
            for path in paths.split_whitespace() {
                let meaning = if path.ends_with("**") { Meaning::Whole } else { meaning };
                self.at(path).meanings.push(meaning);
            }
        }
    }

    fn at(&mut self, path: &'static str) -> &mut Schema {
        path.split('.').fold(self, |schema, name| {
            let known = schema.keys.iter().position(|(key, _)| *key == name);
            let index = known.unwrap_or_else(|| {
                schema.keys.push((name, Schema::default()));
                schema.keys.len() - 1
            });
            &mut schema.keys[index].1
        })
    }

    /// What is known of `key` in this table.
    pub(in crate::review) fn get(&self, key: &str) -> Option<&Schema> {
        if let Some(named) = self.named(key) {
            return Some(named);
        }
        // VS Code writes a whole path as one key.
        match key.split_once('.').and_then(|(first, rest)| Some((self.named(first)?, rest))) {
            Some((table, rest)) => table.below(rest),
            None => self.any(),
        }
    }

    /// Like [`get`](Self::get), for the rest of a key that has dots.
    fn below(&self, path: &str) -> Option<&Schema> {
        let mut schema = self;
        for name in path.split('.') {
            if matches!(schema.meanings[..], [Meaning::Whole]) {
                break;
            }
            schema = schema.named(name).or_else(|| schema.any())?;
        }
        Some(schema)
    }

    /// Harnesses spell one key in several ways, so a key that asks is found in any of them.
    fn named(&self, name: &str) -> Option<&Schema> {
        let exact = self.keys.iter().find(|(key, _)| *key == name && !key.starts_with('*'));
        let loose = || self.keys.iter().find(|(key, below)| is_same(name, key) && below.asks());
        exact.or_else(loose).map(|(_, schema)| schema)
    }

    fn any(&self) -> Option<&Schema> {
        self.keys.iter().find(|(key, _)| key.starts_with('*')).map(|(_, schema)| schema)
    }

    fn asks(&self) -> bool {
        self.meanings.iter().any(|meaning| matches!(meaning, Meaning::Asks(..)))
    }

    pub(super) fn meanings(&self) -> &[Meaning] {
        &self.meanings
    }

    pub(super) fn has_keys(&self) -> bool {
        !self.keys.is_empty()
    }

    pub(super) fn is_unknown(&self) -> bool {
        self.keys.is_empty() && self.meanings.is_empty()
    }
}

/// Whether two keys are the same but for case, `-` and `_`.
pub(super) fn is_same(written: &str, key: &str) -> bool {
    let letter = |c: char| (!"-_".contains(c)).then(|| c.to_ascii_lowercase());
    written.trim().chars().filter_map(letter).eq(key.chars().filter_map(letter))
}
