//! Reading another harness's settings file, in JSON with comments or in TOML.

use camino::{Utf8Path, Utf8PathBuf};
use chimera_fs::{Decoded, FileSystem, is_too_dense, links};
use chimera_model::limits::SETTINGS_BYTES;
use chimera_model::{Location, Origin, Value};
use jsonc_parser::Scanner;
use jsonc_parser::ast::Value as Json;
use jsonc_parser::tokens::Token;
use toml::de::{DeTable, DeValue};

/// The text of a JSON or TOML file that is safe to parse, or why there is none.
pub fn text(fs: &dyn FileSystem, path: &Utf8Path, origin: &Origin) -> Result<String, String> {
    let bytes = links::read(fs, path, origin, SETTINGS_BYTES)
        .map_err(|cause| cause.problem().to_owned())?;
    let text = Decoded::new(&bytes).as_str().to_owned();
    if is_too_dense(&text) {
        Err("it holds too many values to parse safely".into())
    } else {
        Ok(text)
    }
}

/// The settings in `path`, which are null if there is no such file; or why they cannot be read.
///
/// A cause never quotes the file, since settings may hold secrets.
pub fn read(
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
    parse(&text(fs, path, origin)?, path)
}

/// The settings in `text`, which is that of `path`. Each scalar becomes text.
pub fn parse(text: &str, path: &Utf8Path) -> Result<Value, String> {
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
    if let Some(at) = string_over_lines(text) {
        return Err(invalid("JSON", at, "a string has no closing quote"));
    }
    match parsed.value.map_or(Value::Null, of_json) {
        document @ (Value::Null | Value::Map(_)) => Ok(document),
        _ => Err("it is not a JSON object".to_owned()),
    }
}

/// Where a string runs past its line. The parser allows that, so a stray quote could hide a switch.
fn string_over_lines(text: &str) -> Option<usize> {
    let mut scanner = Scanner::new(text, &Default::default());
    while let Ok(Some(token)) = scanner.scan() {
        let span = scanner.token_start()..scanner.token_end();
        if matches!(token, Token::String(_)) && text[span.clone()].contains('\n') {
            return Some(span.start);
        }
    }
    None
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
