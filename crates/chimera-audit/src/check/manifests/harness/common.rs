//! The shapes that several harnesses have.

use chimera_model::Node;

use crate::check::manifests::shape::Outcome::{Ignores, LosesSkills};
use crate::check::manifests::shape::Shape::{self, *};
use crate::check::manifests::shape::{Breach, Key, may, must};

pub(super) const TEXTS: Shape = List(&Text);
pub(super) const FILLED: Shape = Spelled(|text| !text.is_empty(), Breach("is empty", "fill it in"));
pub(super) const URL: Shape = Spelled(is_url, NO_URL);
/// An address that may be put together when the server starts.
pub(super) const SERVER_URL: Shape =
    Spelled(|url| url.is_empty() || url.contains('$') || is_url(url), NO_URL);
const NO_URL: Breach = Breach("is not a URL", "write it in full, as in `https://example.com/a`");

pub(super) const JSON_PATH: Shape = All(&[
    DOTTED,
    Spelled(|path| path.ends_with(".json"), Breach("does not end in `.json`", "name the file")),
]);

pub(super) const POSITIVE: Shape = All(&[
    Number,
    Such(
        |number| number.written().parse().is_ok_and(|number: f64| number > 0.0),
        Breach("is not above zero", "raise it, or remove it"),
    ),
]);

pub(super) const WHOLE: Shape = Such(
    |number| number.as_integer().is_some_and(|number| number >= 0),
    Breach("is not a whole number", "write one, with no sign or point"),
);

pub(super) const PERSON: Shape =
    Object(&[&[must("name", FILLED), may("email", Text), may("url", Text)]]);

pub(super) const COMMIT: Shape = Spelled(
    |sha| sha.len() == 40 && sha.bytes().all(|byte| matches!(byte, b'0'..=b'9' | b'a'..=b'f')),
    Breach("is not a whole commit", "write all 40 digits, in lower case"),
);

pub(super) const DOTTED: Shape = All(&[
    Inside,
    Spelled(
        |path| path.starts_with("./"),
        Breach("does not start with `./`", "put `./` before it"),
    ),
    NO_CLIMBING,
]);

pub(super) const NO_CLIMBING: Shape = Spelled(
    |path| path.split(['/', '\\']).all(|part| part != ".."),
    Breach("has `..` in it", "write the path without it"),
);

/// A path that takes the place of `skills/`, so that a wrong one costs the plugin its skills.
pub(super) const SKILLS_INSTEAD: Shape = Chosen(|path| {
    // Generators write the usual folder for a plugin that has no skills, and nothing is lost.
    match path.written().trim_start_matches("./").trim_end_matches('/') {
        "skills" => &Else(Ignores, &Path),
        _ => &Else(LosesSkills, &Folder),
    }
});

pub(super) const REACHABLE: Shape = Such(
    |server| has_any(server, &["command", "url"]),
    Breach("has neither a `command` nor a `url`", "add one of them"),
);

pub(super) const REVISION: &[Key] = &[may("ref", Text), may("sha", COMMIT)];

fn is_url(text: &str) -> bool {
    url::Url::parse(text).is_ok()
}

/// Whether `name` has only ASCII letters, digits and these `marks`, and is not empty.
pub(super) fn is_made_of(name: &str, marks: &str) -> bool {
    !name.is_empty() && name.chars().all(|c| c.is_ascii_alphanumeric() || marks.contains(c))
}

/// Whether `name` is in lower case, with `-` and `.` only inside it.
pub(super) fn is_lower_name(name: &str) -> bool {
    is_made_of(name, "-.")
        && !name.contains(char::is_uppercase)
        && name.trim_matches(['-', '.']) == name
}

pub(super) fn has_any(object: &Node, keys: &[&str]) -> bool {
    keys.iter().any(|key| !object[*key].is_null())
}
