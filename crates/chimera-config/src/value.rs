use std::fmt;
use std::str::FromStr;

use chimera_fs::Decoded;
use chimera_model::{Cause, Refusal, text};
use toml::de::DeValue;

use crate::Key;

/// A setting's value, before or after it is checked against its key.
///
/// Text is accepted for any key: `"yes"` is a switch, and one string is a list of one.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(untagged)]
#[non_exhaustive]
pub enum SettingValue {
    /// No value.
    Unset,
    /// On or off.
    Switch(bool),
    /// A whole number.
    Number(i64),
    /// A word, a name or a path.
    Text(String),
    /// Several of them.
    List(Vec<String>),
}

/// A value that its key does not accept.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("`{key}` cannot take this value: {expected}")]
pub struct InvalidSetting {
    pub(crate) key: Key,
    pub(crate) expected: String,
}

impl From<InvalidSetting> for Refusal {
    fn from(error: InvalidSetting) -> Refusal {
        Refusal::new(Cause::InvalidValue, error)
    }
}

/// Says what was expected instead.
pub(crate) type OrExpected<T> = Result<T, String>;

pub(crate) const NOT_UTF8: &str = "expected text in UTF-8";

/// Whether `text`, which comes from `file`, is where the decoder had to replace bytes.
pub(crate) fn has_lost_bytes(text: &str, file: &Decoded<'_>) -> bool {
    text.contains(char::REPLACEMENT_CHARACTER) && file.first_invalid().is_some()
}

/// A value of `file`, unless it has lost bytes and so is not what its author meant.
pub(crate) fn from_file(value: &DeValue<'_>, file: &Decoded<'_>) -> OrExpected<SettingValue> {
    let value = convert(value);
    let texts = match &value {
        SettingValue::Text(text) => std::slice::from_ref(text),
        SettingValue::List(items) => items,
        _ => &[],
    };
    if texts.iter().any(|text| has_lost_bytes(text, file)) {
        return Err(NOT_UTF8.to_owned());
    }
    Ok(value)
}

/// Gives [`SettingValue::Unset`], which no key accepts, for what cannot be a setting.
pub(crate) fn convert(value: &DeValue<'_>) -> SettingValue {
    let converted = match value {
        DeValue::Boolean(on) => Some(SettingValue::Switch(*on)),
        DeValue::Integer(number) => {
            i64::from_str_radix(number.as_str(), number.radix()).ok().map(SettingValue::Number)
        }
        DeValue::String(text) => Some(text.as_ref().into()),
        DeValue::Array(items) => items.iter().map(|item| item.get_ref().as_str()).collect(),
        _ => None,
    };
    converted.unwrap_or(SettingValue::Unset)
}

/// Those items of a list that are text, so that one bad item does not undo the others.
pub(crate) fn readable_items(value: &DeValue<'_>, file: &Decoded<'_>) -> SettingValue {
    let items = value.as_array().into_iter().flatten().filter_map(|item| item.get_ref().as_str());
    items.filter(|item| !has_lost_bytes(item, file)).collect()
}

impl SettingValue {
    /// Reads a value for `key` as typed on a command line.
    ///
    /// A list is a TOML array, or items separated by commas.
    pub fn parse(key: &Key, typed: &str) -> Result<SettingValue, InvalidSetting> {
        Ok(match DeValue::parse(typed.trim()).map(|value| convert(value.get_ref())) {
            Ok(value @ (SettingValue::List(_) | SettingValue::Text(_))) => value,
            Ok(SettingValue::Unset) if typed.trim().starts_with('[') => {
                return Err(InvalidSetting {
                    key: key.clone(),
                    expected: "expected a list of strings".to_owned(),
                });
            }
            // Tool rules have commas of their own, and their parser splits them.
            _ if !key.is_list() || key.is_tool_list() => typed.into(),
            _ => typed.trim().trim_matches(['[', ']']).split(',').collect(),
        })
    }

    pub(crate) fn switch(&self) -> OrExpected<bool> {
        let switch = match self {
            SettingValue::Switch(on) => Some(*on),
            SettingValue::Number(number) => text::switch(&number.to_string()),
            SettingValue::Text(word) => text::switch(word),
            _ => None,
        };
        switch.ok_or_else(|| "expected true or false".to_owned())
    }

    pub(crate) fn count(&self) -> OrExpected<usize> {
        let count = match self {
            SettingValue::Number(number) => usize::try_from(*number).ok(),
            SettingValue::Text(digits) => digits.trim().parse().ok(),
            _ => None,
        };
        count.ok_or_else(|| "expected a whole number, 0 or more".to_owned())
    }

    pub(crate) fn text(&self) -> OrExpected<Option<String>> {
        match self {
            SettingValue::Text(text) => {
                Ok(Some(text.trim().to_owned()).filter(|text| !text.is_empty()))
            }
            _ => Err("expected a string".to_owned()),
        }
    }

    pub(crate) fn keyword<T: FromStr<Err: fmt::Display>>(&self) -> OrExpected<T> {
        let word = self.text().ok().flatten().unwrap_or_default();
        word.parse().map_err(|error: T::Err| error.to_string())
    }

    pub(crate) fn list(&self) -> OrExpected<Vec<String>> {
        match self {
            SettingValue::List(items) => Ok(items
                .iter()
                .map(|item| item.trim().to_owned())
                .filter(|item| !item.is_empty())
                .collect()),
            SettingValue::Text(_) => Ok(self.text()?.into_iter().collect()),
            _ => Err("expected a list of strings".to_owned()),
        }
    }
}

impl From<bool> for SettingValue {
    fn from(on: bool) -> SettingValue {
        SettingValue::Switch(on)
    }
}

impl From<i64> for SettingValue {
    fn from(number: i64) -> SettingValue {
        SettingValue::Number(number)
    }
}

impl From<String> for SettingValue {
    fn from(text: String) -> SettingValue {
        SettingValue::Text(text)
    }
}

impl From<Vec<String>> for SettingValue {
    fn from(items: Vec<String>) -> SettingValue {
        SettingValue::List(items)
    }
}

impl From<&str> for SettingValue {
    fn from(text: &str) -> SettingValue {
        SettingValue::Text(text.to_owned())
    }
}

impl<T: ToString> FromIterator<T> for SettingValue {
    fn from_iter<I: IntoIterator<Item = T>>(items: I) -> SettingValue {
        SettingValue::List(items.into_iter().map(|item| item.to_string()).collect())
    }
}

impl<const N: usize> From<[&str; N]> for SettingValue {
    fn from(items: [&str; N]) -> SettingValue {
        items.into_iter().collect()
    }
}

/// Shows the value much as `config.toml` would.
impl fmt::Display for SettingValue {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            SettingValue::Unset => f.write_str("unset"),
            SettingValue::Switch(on) => write!(f, "{on}"),
            SettingValue::Number(number) => write!(f, "{number}"),
            SettingValue::Text(text) => write!(f, "{text:?}"),
            SettingValue::List(items) => write!(f, "{items:?}"),
        }
    }
}
