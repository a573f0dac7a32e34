//! The rules about what a skill's file holds.

use chimera_fs::ByteOrderMark;
use chimera_model::{Diagnostic, Location, Node, SkillRule, text};

use super::file::{SkillFile, refusal};
use crate::syntax::yaml::{quote, strict};

/// Off-switches go by name, so a new name alone could switch a skill back on.
const RENAME: &str = "here and in any setting that names it";

pub(super) fn check_bytes(rule: SkillRule, file: &SkillFile<'_>) -> Result<(), Diagnostic> {
    let mark = file.decoded.mark();
    let problem = match rule {
        SkillRule::MaxBytes(most) if file.size > most => {
            let problem = format!("it has more than {most} bytes");
            return Err(refusal(problem, "move part of its body to a file beside it"));
        }
        SkillRule::PlainUtf8 | SkillRule::NotUtf16 if mark == Some(ByteOrderMark::Utf16) => {
            "it is saved as UTF-16"
        }
        SkillRule::PlainUtf8 if mark.is_some() => "it starts with a byte-order mark",
        SkillRule::PlainUtf8 if file.decoded.first_invalid().is_some() => "it is not valid UTF-8",
        _ => return Ok(()),
    };
    Err(refusal(problem, "save it as UTF-8 without a byte-order mark"))
}

impl SkillFile<'_> {
    /// Refuses a file that a program which reads UTF-8 cannot make sense of.
    pub(crate) fn require_not_utf16(&self) -> Result<(), Diagnostic> {
        check_bytes(SkillRule::NotUtf16, self)
    }

    /// Refuses a file with any bytes that are not UTF-8 too.
    pub(crate) fn require_utf8(&self) -> Result<(), Diagnostic> {
        self.require_not_utf16()?;
        let Some(at) = self.decoded.first_invalid() else { return Ok(()) };
        let location = Location::new(self.decoded.as_str(), at..at).with_credentials_masked();
        Err(refusal("it is not valid UTF-8", "save it as UTF-8").with_location(location))
    }
}

/// `name` is the header's, or else the folder's.
pub(super) fn check_fields(rule: SkillRule, fields: &Node, name: &str) -> Result<(), Diagnostic> {
    let is_not =
        |key, allowed: fn(&Node) -> bool| fields.get(key).is_some_and(|value| !allowed(value));
    let text_of = |key| match key {
        "name" => name.trim(),
        _ => fields.get(key).and_then(Node::as_text).unwrap_or_default(),
    };
    Err(match rule {
        SkillRule::Has(key @ "name") if fields.get(key).is_none() => {
            refusal("it has no `name`", format!("add `name: {}` to its header", as_value(name)))
        }
        SkillRule::Has(key) if fields.get(key).is_none() => {
            refusal(format!("it has no `{key}`"), "add one to its header")
        }
        SkillRule::Text(key) if fields.get(key).is_some_and(Node::is_null) => {
            refusal(format!("its `{key}` has no value"), "give it one")
        }
        SkillRule::Text(key) | SkillRule::TextOrNull(key)
            if is_not(key, |value| value.as_text().is_some() || value.is_null()) =>
        {
            refusal(format!("its `{key}` is not a string"), "write it as text in quotes")
        }
        SkillRule::TextOrList(key) if is_not(key, is_text_or_list) => refusal(
            format!("its `{key}` is not a string or a list of strings"),
            "write it as a list with each item in quotes, or as `[]` for none",
        ),
        SkillRule::Bool(key, narrowest) if is_not(key, |value| value.as_bool().is_some()) => {
            let written = match fields.get(key).and_then(Node::as_integer) {
                Some(number) => number.to_string(),
                None => text_of(key).to_owned(),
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

fn is_text_or_list(value: &Node) -> bool {
    !value.is_null() && value.items().iter().all(|item| item.as_text().is_some())
}

fn is_ascii_name(name: &str) -> bool {
    name.starts_with(|c: char| c.is_ascii_alphanumeric())
        && name.chars().all(|c| c.is_ascii_alphanumeric() || " -_.:".contains(c))
}

/// `name` as YAML that reads back as that string.
fn as_value(name: &str) -> String {
    let is_plain = name.starts_with(char::is_alphabetic)
        && strict::parse(name).is_ok_and(|read| read.node.as_text() == Some(name));
    if is_plain { name.to_owned() } else { quote(name) }
}
