//! One value of a settings file, read as the type that its key takes.

use chimera_model::Value;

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

    /// The field `name`. Of two, the last counts, as in every harness's parser.
    pub(super) fn get(&self, name: &str) -> Result<Setting<'a>, Mistyped> {
        let field = self.table()?.iter().rfind(|(key, _)| key == name);
        Ok(self.child(name, field.map_or(&Value::Null, |(_, value)| value)))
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

    pub(super) fn text(&self) -> Result<Option<&'a str>, Mistyped> {
        match self.value {
            Value::Null => Ok(None),
            value => value.as_str().map(|it| Some(it.trim())).ok_or_else(|| self.mistyped("text")),
        }
    }

    pub(super) fn flag(&self) -> Result<Option<bool>, Mistyped> {
        match self.value {
            Value::Null => Ok(None),
            value => value.as_bool().map(Some).ok_or_else(|| self.mistyped("true or false")),
        }
    }
}
