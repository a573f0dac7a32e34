//! One value of a settings file, read as the type that its key takes.

use chimera_model::Node;
use chimera_model::limits::HEADER_BYTES;

/// A value, and the dotted key that leads to it. One that is absent is null.
#[derive(Clone)]
pub(super) struct Setting<'a> {
    pub(super) key: String,
    pub(super) value: &'a Node,
}

/// A value that is not of the type that its key takes.
pub(super) struct Mistyped {
    pub(super) key: String,
    pub(super) wanted: &'static str,
}

impl<'a> Setting<'a> {
    pub(super) fn root(value: &'a Node) -> Setting<'a> {
        Setting { key: String::new(), value }
    }

    fn child(&self, name: &str, value: &'a Node) -> Setting<'a> {
        let dot = if self.key.is_empty() { "" } else { "." };
        // A long key would otherwise be copied once for each value below it.
        let name = chimera_model::text::shorten(name, 256);
        Setting { key: format!("{}{dot}{name}", self.key), value }
    }

    pub(super) fn mistyped(&self, wanted: &'static str) -> Mistyped {
        Mistyped { key: self.key.clone(), wanted }
    }

    fn require_table(&self) -> Result<(), Mistyped> {
        if self.value.is_null() || self.value.as_map().is_some() {
            Ok(())
        } else {
            Err(self.mistyped("a table"))
        }
    }

    /// The field `name`. Two that differ are an error, since a harness drops the first in silence.
    pub(super) fn get(&self, name: &str) -> Result<Setting<'a>, Mistyped> {
        self.require_table()?;
        let field = self.child(name, &self.value[name]);
        if self.value.fields().any(|(key, value)| key == name && value != field.value) {
            return Err(field.mistyped("unique (it is written twice)"));
        }
        Ok(field)
    }

    /// Each field, in the order written.
    pub(super) fn fields(&self) -> Result<Vec<(&'a str, Setting<'a>)>, Mistyped> {
        self.require_table()?;
        Ok(self.value.fields().map(|(name, value)| (name, self.child(name, value))).collect())
    }

    /// Each item of a list. Any other value is a list of one.
    pub(super) fn items(&self) -> impl Iterator<Item = Setting<'a>> + use<'a> {
        let key = self.key.clone();
        self.value.items().iter().map(move |value| Setting { key: key.clone(), value })
    }

    /// Fails if it is too large for each agent to be given a copy.
    pub(super) fn require_small(&self) -> Result<(), Mistyped> {
        let size = serde_json::to_string(self.value).map_or(usize::MAX, |json| json.len());
        if size <= HEADER_BYTES { Ok(()) } else { Err(self.mistyped("within 64 KiB")) }
    }

    /// It as the field `key` of a header, unless it is absent.
    pub(super) fn as_field(&self, key: &str) -> Result<Option<(String, Node)>, Mistyped> {
        self.require_small()?;
        Ok((!self.value.is_null()).then(|| (key.to_owned(), self.value.clone())))
    }

    pub(super) fn text(&self) -> Result<Option<&'a str>, Mistyped> {
        match self.value.as_str() {
            Some(text) => Ok(Some(text.trim())),
            None if self.value.is_null() => Ok(None),
            None => Err(self.mistyped("text")),
        }
    }

    pub(super) fn flag(&self) -> Result<Option<bool>, Mistyped> {
        match self.value.as_switch() {
            None if !self.value.is_null() => Err(self.mistyped("true or false")),
            flag => Ok(flag),
        }
    }
}
