//! The rules about what a skill's file holds.

use chimera_model::{Diagnostic, SkillRule, text};

use super::source::{is_utf16, refusal};
use crate::header::yaml::{Fields, Yaml, parse_strict, quote};

/// Off-switches go by name, so a new name alone could switch a skill back on.
const RENAME: &str = "here and in any setting that names it";

pub(super) fn check_bytes(rule: SkillRule, bytes: &[u8]) -> Result<(), Diagnostic> {
    let problem = match rule {
        SkillRule::MaxBytes(most) if bytes.len() > most => {
            let problem = format!("it has more than {most} bytes");
            return Err(refusal(problem, "move part of its body to a file beside it"));
        }
        SkillRule::PlainUtf8 | SkillRule::NotUtf16 if is_utf16(bytes) => "it is saved as UTF-16",
        SkillRule::PlainUtf8 if bytes.starts_with(b"\xEF\xBB\xBF") => {
            "it starts with a byte-order mark"
        }
        SkillRule::PlainUtf8 if str::from_utf8(bytes).is_err() => "it is not valid UTF-8",
        _ => return Ok(()),
    };
    Err(refusal(problem, "save it as UTF-8 without a byte-order mark"))
}

/// `name` is the header's, or else the folder's.
pub(super) fn check_fields(rule: SkillRule, fields: &Fields, name: &str) -> Result<(), Diagnostic> {
    let is_not = |key, allowed: fn(&Yaml) -> bool| fields.get(key).is_some_and(|it| !allowed(it));
    let text_of = |key| match key {
        "name" => name.trim(),
        _ => fields.get(key).and_then(Yaml::as_str).unwrap_or_default(),
    };
    Err(match rule {
        SkillRule::Has(key @ "name") if !fields.contains_key(key) => {
            refusal("it has no `name`", format!("add `name: {}` to its header", as_value(name)))
        }
        SkillRule::Has(key) if !fields.contains_key(key) => {
            refusal(format!("it has no `{key}`"), "add one to its header")
        }
        SkillRule::Text(key) if fields.get(key).is_some_and(Yaml::is_null) => {
            refusal(format!("its `{key}` has no value"), "give it one")
        }
        SkillRule::Text(key) | SkillRule::TextOrNull(key)
            if is_not(key, |value| value.is_string() || value.is_null()) =>
        {
            refusal(format!("its `{key}` is not a string"), "write it as text in quotes")
        }
        SkillRule::TextOrList(key) if is_not(key, is_text_or_list) => refusal(
            format!("its `{key}` is not a string or a list of strings"),
            "write it as a list with each item in quotes, or as `[]` for none",
        ),
        SkillRule::Bool(key, narrowest) if is_not(key, Yaml::is_bool) => {
            let written = match fields.get(key) {
                Some(Yaml::Number(number)) => number.to_string(),
                _ => text_of(key).to_owned(),
            };
            let meant = text::switch(&written).unwrap_or(narrowest);
            refusal(format!("its `{key}` is not a boolean"), format!("write `{key}: {meant}`"))
        }
        SkillRule::MaxChars(key, most) => return fits(key, text_of(key).chars().count(), most),
        SkillRule::MaxUtf16Units(key, most) => {
            return fits(key, text_of(key).encode_utf16().count(), most);
        }
        SkillRule::AsciiName if !is_ascii_name(name.trim()) => refusal(
            "its name is not ASCII letters, digits, spaces and `-_.:`, led by a letter or digit",
            format!("give it a `name` of lower-case letters, digits and hyphens, {RENAME}"),
        ),
        _ => return Ok(()),
    })
}

fn fits(key: &str, length: usize, most: usize) -> Result<(), Diagnostic> {
    if length <= most {
        return Ok(());
    }
    let remedy = if key == "name" { format!("shorten it, {RENAME}") } else { "shorten it".into() };
    Err(refusal(format!("its `{key}` has {length} characters, and the limit is {most}"), remedy))
}

fn is_text_or_list(value: &Yaml) -> bool {
    value.is_string() || value.as_sequence().is_some_and(|items| items.iter().all(Yaml::is_string))
}

fn is_ascii_name(name: &str) -> bool {
    name.starts_with(|c: char| c.is_ascii_alphanumeric())
        && name.chars().all(|c| c.is_ascii_alphanumeric() || " -_.:".contains(c))
}

/// `name` as YAML that reads back as that string.
fn as_value(name: &str) -> String {
    let is_plain = name.starts_with(char::is_alphabetic)
        && parse_strict::<Yaml>(name).is_ok_and(|read| read == name);
    if is_plain { name.to_owned() } else { quote(name) }
}
