//! A value in words, with and without its secrets.

use chimera_model::Node;
use chimera_model::text::{first_characters, holds_path_or_shell, names_credential};

/// The tables whose values may be secrets, whatever they are called there.
pub(super) const PRIVATE: [&str; 4] = ["env", "environment", "headers", "http_headers"];

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Secrets {
    Masked,
    Shown,
}

/// One line, in both ways.
pub(super) struct Line {
    pub(super) masked: String,
    pub(super) written: String,
}

impl Line {
    pub(super) fn new(line: impl Fn(Secrets) -> String) -> Line {
        Line { masked: line(Secrets::Masked), written: line(Secrets::Shown) }
    }
}

pub(in crate::review) fn is_table(value: &Node) -> bool {
    value.as_map().is_some()
}

/// The text of a scalar, or of the scalars in a list.
pub(in crate::review) fn words(value: &Node) -> String {
    match value.as_list() {
        Some(items) => Vec::from_iter(items.iter().map(words)).join(" "),
        None => value.as_str().unwrap_or_default().to_owned(),
    }
}

/// Each string in `value`, however deep it lies.
pub(in crate::review) fn texts(value: &Node) -> Vec<&str> {
    let inside = value.as_list().into_iter().flatten().chain(value.fields().map(|field| field.1));
    value.as_text().into_iter().chain(inside.flat_map(texts)).collect()
}

/// Any value, which is that of `key`, on one line.
pub(super) fn describe(key: &str, value: &Node, secrets: Secrets) -> String {
    let key = key.rsplit('.').next().unwrap_or(key);
    match value.as_list() {
        Some([]) => "[]".to_owned(),
        Some(items) => {
            Vec::from_iter(items.iter().map(|item| describe(key, item, secrets))).join(" ")
        }
        None if is_table(value) && PRIVATE.contains(&key) => {
            format!("{{{}}}", variables(value, secrets))
        }
        None if is_table(value) => {
            let field = |(key, value)| format!("{key}: {}", describe(key, value, secrets));
            format!("{{{}}}", Vec::from_iter(value.fields().map(field)).join(", "))
        }
        None if value.is_null() => "null".to_owned(),
        None if secrets == Secrets::Masked && is_credential(key, value) => {
            first_characters(value.written())
        }
        None if key.to_ascii_lowercase().ends_with("url") => address(value.written(), secrets),
        None => value.written().to_owned(),
    }
}

/// Whether `value` is a credential by its `name`, and is one word but for a scheme such as `Bearer`.
fn is_credential(name: &str, value: &Node) -> bool {
    let Some(text) = value.as_text().filter(|text| !text.is_empty()) else { return false };
    let text = text.strip_prefix("Bearer ").unwrap_or(text);
    // Codex's `env_key` names the variable that has the credential.
    name != "env_key"
        && names_credential(name)
        && !holds_path_or_shell(text)
        && !text.contains(char::is_whitespace)
}

/// The value of the environment variable `name`, which a settings file sets for every program.
pub(super) fn variable(name: &str, value: &Node, secrets: Secrets) -> String {
    let text = describe(name, value, secrets);
    if text.contains("://") && !text.contains(' ') { address(&text, secrets) } else { text }
}

/// A server's variables or headers. Any may be a secret, so only a value that plainly is none is given.
pub(super) fn variables(table: &Node, secrets: Secrets) -> String {
    if !is_table(table) {
        return if secrets == Secrets::Shown { words(table) } else { "…".to_owned() };
    }
    let one = |(name, value): (&str, &Node)| {
        let text = value.as_str().unwrap_or_default();
        let last = text.rsplit(' ').next().unwrap_or(text);
        let is_variable = last.starts_with("${") || last.starts_with("{env:");
        let is_path_or_option = text.starts_with(['.', '/', '~', '-']) && !names_credential(name);
        if secrets == Secrets::Shown || is_variable || is_path_or_option {
            format!("{name}={}", variable(name, value, secrets))
        } else {
            name.to_owned()
        }
    };
    Vec::from_iter(table.fields().map(one)).join(", ")
}

/// A table that is not valid YAML is recovered as text, with any secrets still in it.
pub(super) fn up_to_secrets(text: &str, secrets: Secrets) -> String {
    let is_key = |&(at, key): &(usize, &str)| {
        text[at + key.len()..].trim_start_matches(['"', '\'', ' ']).starts_with(':')
    };
    match PRIVATE.iter().filter_map(|key| text.match_indices(key).find(is_key)).min() {
        Some((at, key)) if secrets == Secrets::Masked => {
            format!("{}{key}: … (the rest may hold secrets)", &text[..at])
        }
        _ => text.to_owned(),
    }
}

/// `url`, with `…` for its credentials and its query. A query that names a variable sends it, so stays.
pub(super) fn address(url: &str, secrets: Secrets) -> String {
    if secrets == Secrets::Shown {
        return url.to_owned();
    }
    let (address, query) = match url.find('?').map(|at| url.split_at(at)) {
        Some((address, query)) => (address, if query.contains(['$', '{']) { query } else { "?…" }),
        None => (url, ""),
    };
    let Some((scheme, rest)) = address.split_once("://") else {
        return format!("{address}{query}");
    };
    // A backslash ends the host too, so that no `@` after one can pass for the start of the host.
    match rest.split(['/', '\\', '#']).next().and_then(|authority| authority.rfind('@')) {
        Some(at) => format!("{scheme}://…{}{query}", &rest[at..]),
        None => format!("{address}{query}"),
    }
}
