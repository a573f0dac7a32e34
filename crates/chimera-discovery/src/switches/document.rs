//! Reading a settings file, in JSON with comments or in TOML.

use camino::{Utf8Path, Utf8PathBuf};
use chimera_fs::{Decoded, FileSystem, is_too_dense};
use chimera_model::limits::SETTINGS_BYTES;
use chimera_model::{Location, Origin, Value};
use jsonc_parser::ast::Value as Json;
use toml::de::{DeTable, DeValue};

use crate::files::links;

/// The contents of `path`, which are null if there is no such file; or why it cannot be read.
///
/// A cause never quotes the file, since settings may hold secrets.
pub(crate) fn read(
    fs: &dyn FileSystem,
    path: &Utf8Path,
    origin: &Origin,
    consulted: &mut Vec<Utf8PathBuf>,
) -> Result<Value, String> {
    consulted.push(path.to_owned());
    if links::is_missing(fs, path, origin) {
        return Ok(Value::Null);
    }
    consulted.extend(links::resolve(fs, path, origin).ok());
    let bytes = links::read(fs, path, origin, SETTINGS_BYTES)
        .map_err(|cause| cause.problem().to_owned())?;
    let decoded = Decoded::new(&bytes);
    let text = decoded.as_str();
    if is_too_dense(text) {
        return Err("it holds too many values to parse safely".to_owned());
    }
    let invalid = |syntax: &str, at: usize, cause: &str| {
        format!("line {} is not valid {syntax} ({cause})", Location::new(text, at..at).line())
    };
    if path.extension() == Some("toml") {
        let table = DeTable::parse(text).map_err(|error| {
            invalid("TOML", error.span().unwrap_or_default().start, error.message())
        })?;
        return Ok(of_toml(&DeValue::Table(table.into_inner())));
    }
    let parsed = jsonc_parser::parse_to_ast(text, &Default::default(), &Default::default())
        .map_err(|error| invalid("JSON", error.range().start, &error.kind().to_string()))?;
    match parsed.value.map_or(Value::Null, of_json) {
        document @ (Value::Null | Value::Map(_)) => Ok(document),
        _ => Err("it is not a JSON object".to_owned()),
    }
}

fn of_json(json: Json<'_>) -> Value {
    match json {
        Json::Object(object) => {
            let fields = object.properties.into_iter();
            Value::Map(fields.map(|it| (it.name.into_string(), of_json(it.value))).collect())
        }
        Json::Array(array) => Value::List(array.elements.into_iter().map(of_json).collect()),
        Json::StringLit(text) => Value::Text(text.value.into_owned()),
        Json::NumberLit(number) => Value::Text(number.value.to_owned()),
        Json::BooleanLit(on) => Value::Text(on.value.to_string()),
        Json::NullKeyword(_) => Value::Null,
    }
}

fn of_toml(toml: &DeValue<'_>) -> Value {
    match toml {
        DeValue::Table(table) => {
            let fields = table.iter();
            Value::Map(
                fields
                    .map(|(key, it)| (key.get_ref().to_string(), of_toml(it.get_ref())))
                    .collect(),
            )
        }
        DeValue::Array(items) => {
            Value::List(items.iter().map(|it| of_toml(it.get_ref())).collect())
        }
        DeValue::String(text) => Value::Text(text.to_string()),
        DeValue::Boolean(on) => Value::Text(on.to_string()),
        DeValue::Integer(number) => Value::Text(number.to_string()),
        DeValue::Float(number) => Value::Text(number.to_string()),
        DeValue::Datetime(when) => Value::Text(when.to_string()),
    }
}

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
