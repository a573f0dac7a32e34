//! What the keys of a header or a settings file come to.
//!
//! A `schema` says what is known of each key. This walks a document beside it, and every key ends as
//! harmless, as a [`Finding`], or as an unknown setting. `values` reads the keys that ask, `handlers`
//! the hooks and servers among them, and `wording` keeps credentials out of their lines.

mod handlers;
mod schema;
mod values;
mod wording;

use camino::Utf8Path;
use chimera_model::text::shorten;
use chimera_model::{Ask, AskKind, Digest, Node};

use self::schema::Meaning;
pub(super) use self::schema::{HEADER, MANIFEST, MARKETPLACE, Schema};
use self::wording::{Line, Secrets, describe};
pub(super) use self::wording::{is_table, texts, words};

/// A name is repeated for each value below it, so its length needs a bound.
const NAME_CHARS: usize = 200;

/// One value that is not simply harmless.
pub(super) struct Finding<'n> {
    /// The keys that lead to it.
    pub(super) place: String,
    pub(super) value: &'n Node,
    /// The digest of the value, and of what else decides what it does.
    pub(super) digest: Digest,
    pub(super) kind: AskKind,
    line: Line,
    pub(super) role: Role,
}

/// What the reader of a document does with a [`Finding`].
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    /// It shows it.
    Shown,
    /// It shows it, and a folder that it names is loaded whole.
    Loads,
    /// It has an approval cover it, and does not show it.
    Denial,
    /// It shows it, unless it is the path of a file that holds the value of this key.
    MayNameFile(&'static str),
    /// It shows it, unless it is the path of a folder in the plugin.
    MayNameFolder,
}

impl<'n> Finding<'n> {
    fn new(kind: AskKind, place: &str, value: &'n Node, line: impl Fn(Secrets) -> String) -> Self {
        let (place, digest, line) = (place.to_owned(), digest(value), Line::new(line));
        Finding { place, value, digest, kind, line, role: Role::Shown }
    }

    pub(super) fn ask(&self, kind: AskKind, path: Option<&Utf8Path>) -> Ask {
        Ask::new(kind, &self.line.masked, path).with_unmasked(self.line.written.clone())
    }
}

/// All among the `fields` of a document that `schema` does not know to be harmless, in their order.
pub(super) fn findings<'n>(
    schema: &'static Schema,
    fields: impl IntoIterator<Item = (&'n str, &'n Node)>,
) -> Vec<Finding<'n>> {
    let mut reader = Reader::default();
    reader.fields(schema, "", fields.into_iter());
    reader.found
}

/// The `source` of a marketplace's entry that is not in the marketplace's own folders.
pub(super) fn fetched_source(source: &Node) -> Finding<'_> {
    let runs = matches!(source["source"].as_text(), Some("command" | "npm"));
    let kind = if runs { AskKind::Program } else { AskKind::Setting };
    Finding::new(kind, "source", source, |secrets| setting("source", source, secrets))
}

fn digest(value: &Node) -> Digest {
    Digest::of(&serde_json::to_vec(value).unwrap_or_default())
}

fn below(place: &str, key: &str) -> String {
    let key = shorten(key, NAME_CHARS);
    if place.is_empty() {
        key.into_owned()
    } else {
        format!("{}.{key}", shorten(place, NAME_CHARS))
    }
}

#[derive(Default)]
struct Reader<'n> {
    found: Vec<Finding<'n>>,
}

impl<'n> Reader<'n> {
    fn fields(
        &mut self,
        schema: &'static Schema,
        place: &str,
        fields: impl Iterator<Item = (&'n str, &'n Node)>,
    ) {
        for (key, value) in fields {
            match schema.get(key) {
                Some(known) => self.value(known, &below(place, key), value),
                None => self.unknown(&below(place, key), value),
            }
        }
    }

    fn value(&mut self, schema: &'static Schema, place: &str, value: &'n Node) {
        if is_table(value) && schema.has_keys() {
            return self.fields(schema, place, value.fields());
        }
        let is_plain = value.items().iter().all(|item| item.kind().is_some());
        for meaning in schema.meanings() {
            match *meaning {
                Meaning::Whole => return,
                Meaning::Any if is_plain => return,
                // Such a value switches something off, which its removal would switch on again.
                Meaning::Only(harmless) if value.as_str() == Some(harmless) => {
                    return self.denial(place, value);
                }
                Meaning::Denial => return self.denial(place, value),
                Meaning::Folder if is_plain => return self.folders(place, value),
                Meaning::Asks(kind, reading) => return self.asking(kind, reading, place, value),
                Meaning::Any | Meaning::Only(_) | Meaning::Folder => {}
            }
        }
        match value.as_list() {
            // An empty list where a table belongs can replace the owner's.
            Some(items) if !items.is_empty() && !schema.is_unknown() => {
                for item in items {
                    self.value(schema, place, item);
                }
            }
            _ => self.unknown(place, value),
        }
    }

    fn unknown(&mut self, place: &str, value: &'n Node) {
        self.add(AskKind::Setting, place, value, |secrets| setting(place, value, secrets));
    }

    fn denial(&mut self, place: &str, value: &'n Node) {
        self.add(AskKind::Setting, place, value, |_| place.to_owned()).role = Role::Denial;
    }

    fn folders(&mut self, place: &str, value: &'n Node) {
        for item in value.items() {
            let line = |secrets| setting(place, item, secrets);
            self.add(AskKind::Setting, place, item, line).role = Role::MayNameFolder;
        }
    }

    fn add(
        &mut self,
        kind: AskKind,
        place: &str,
        value: &'n Node,
        line: impl Fn(Secrets) -> String,
    ) -> &mut Finding<'n> {
        self.found.push(Finding::new(kind, place, value, line));
        let last = self.found.len() - 1;
        &mut self.found[last]
    }
}

fn setting(place: &str, value: &Node, secrets: Secrets) -> String {
    format!("{place}: {}", describe(place, value, secrets))
}
