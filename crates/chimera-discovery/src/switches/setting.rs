//! One value of a settings file, read as the type that its key takes.

use chimera_model::Value;
use chimera_model::limits::HEADER_BYTES;

/// A value, and the dotted key that leads to it. One that is absent is null.
#[derive(Clone)]
pub(super) struct Setting<'a> {
    pub(super) key: String,
    pub(super) value: &'a Value,
}

/// A value that is not of the type that its key takes.
pub(super) struct Mistyped {
    pub(super) key: String,
    pub(super) wanted: &'static str,
}

impl<'a> Setting<'a> {
    pub(super) fn root(value: &'a Value) -> Setting<'a> {
        Setting { key: String::new(), value }
    }

    fn child(&self, name: &str, value: &'a Value) -> Setting<'a> {
        let dot = if self.key.is_empty() { "" } else { "." };
        // A long key would otherwise be copied once for each value below it.
        let name = chimera_model::text::shorten(name, 256);
        Setting { key: format!("{}{dot}{name}", self.key), value }
    }

    pub(super) fn mistyped(&self, wanted: &'static str) -> Mistyped {
        Mistyped { key: self.key.clone(), wanted }
    }

    fn table(&self) -> Result<&'a [(String, Value)], Mistyped> {
        match self.value {
            Value::Null => Ok(&[]),
            Value::Map(fields) => Ok(fields),
            _ => Err(self.mistyped("a table")),
        }
    }

    /// The field `name`. Two that differ are an error, since a harness drops the first in silence.
    pub(super) fn get(&self, name: &str) -> Result<Setting<'a>, Mistyped> {
        let mut values =
            self.table()?.iter().filter(|(key, _)| key == name).map(|(_, value)| value);
        let field = self.child(name, values.next().unwrap_or(&Value::Null));
        match values.all(|other| other == field.value) {
            true => Ok(field),
            false => Err(field.mistyped("unique (it is written twice)")),
        }
    }

    /// Each field, in the order written.
    pub(super) fn fields(&self) -> Result<Vec<(&'a str, Setting<'a>)>, Mistyped> {
        let fields = self.table()?.iter();
        Ok(fields.map(|(name, value)| (name.as_str(), self.child(name, value))).collect())
    }

    /// Each item of a list. Any other value is a list of one.
    pub(super) fn items(&self) -> impl Iterator<Item = Setting<'a>> + use<'a> {
        let items = match self.value {
            Value::Null => &[],
            Value::List(items) => items.as_slice(),
            one => std::slice::from_ref(one),
        };
        let key = self.key.clone();
        items.iter().map(move |value| Setting { key: key.clone(), value })
    }

    /// Fails if it is too large for each agent to be given a copy.
    pub(super) fn require_small(&self) -> Result<(), Mistyped> {
        let size = serde_json::to_string(self.value).map_or(usize::MAX, |json| json.len());
        if size <= HEADER_BYTES { Ok(()) } else { Err(self.mistyped("within 64 KiB")) }
    }

    /// It as the field `key` of a header, unless it is absent.
    pub(super) fn as_field(&self, key: &str) -> Result<Option<(String, Value)>, Mistyped> {
        self.require_small()?;
        Ok((*self.value != Value::Null).then(|| (key.to_owned(), self.value.clone())))
    }

    pub(super) fn text(&self) -> Result<Option<&'a str>, Mistyped> {
        match self.value {
            Value::Null => Ok(None),
            value => {
                value.as_str().map(|text| Some(text.trim())).ok_or_else(|| self.mistyped("text"))
            }
        }
    }

    pub(super) fn flag(&self) -> Result<Option<bool>, Mistyped> {
        match self.value {
            Value::Null => Ok(None),
            value => value.as_bool().map(Some).ok_or_else(|| self.mistyped("true or false")),
        }
    }
}
