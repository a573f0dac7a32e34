//! The keys by which a header or a settings file asks a harness for something.
//!
//! Harnesses read each other's files and spell one key in several ways, so every key is looked for
//! in every file, without regard to case, `-` or `_`.

use chimera_model::text::shorten;
use chimera_model::{AskKey, AskKind, AskValue, Harness, Row};
use serde_json::{Value, json};

/// The modes that ask the owner at least as often as a harness does by default.
#[rustfmt::skip]
const NO_WIDER: [&str; 8] =
    ["default", "manual", "plan", "dontAsk", "read-only", ":read-only", "untrusted", "on-request"];
/// The fields that say what a hook or server runs or calls.
#[rustfmt::skip]
const LAUNCH: [&str; 13] = [
    "command", "args", "bash", "powershell", "windows", "linux", "osx",
    "url", "httpUrl", "serverUrl", "headersHelper", "tool", "prompt",
];
/// The fields whose values may be secrets.
const SECRET: [&str; 4] = ["env", "environment", "headers", "http_headers"];
/// A name is repeated for each value below it, so its length needs a bound.
const NAME_CHARS: usize = 200;

/// All that `document` asks for.
pub(super) fn asks(document: &Value) -> Vec<(AskKind, String)> {
    let mut asks = Vec::new();
    let own_keys = Harness::ALL.iter().flat_map(|&harness| Row::of(harness).ask_keys);
    for key in AskKey::SHARED.iter().chain(own_keys) {
        let Some((first, rest)) = key.path.split_first() else { continue };
        let mut values: Vec<&Value> = fields_named(document, first).collect();
        for name in rest {
            values = values.into_iter().flat_map(|table| fields_named(table, name)).collect();
        }
        for value in values {
            asks.extend(lines(key, value).into_iter().map(|line| (key.kind, line)));
        }
    }
    asks
}

/// One line for each thing that `value`, which is that of `key`, asks for.
fn lines(key: &AskKey, value: &Value) -> Vec<String> {
    let name = &key.path.join(".");
    match key.value {
        AskValue::Items => items(value),
        AskValue::NamedItems => named_items(name, value),
        AskValue::Mode => mode(name, value),
        AskValue::Allowed(word) => allowed(name, value, word),
        AskValue::PolicyRules => policy_rules(value),
        AskValue::CommandLine => program(name, value),
        AskValue::Hooks => hooks(value),
        AskValue::Servers => servers(value),
        AskValue::LaunchedServers => launched_servers(value),
        AskValue::Dependencies => dependencies(value),
    }
}

/// What `document` asks for if it is the value of `key`, as a plugin's files may be, and lacks that key.
pub(super) fn bare_asks(key: &str, document: &Value) -> Vec<(AskKind, String)> {
    if document[key].is_object() || document[key].is_array() {
        return Vec::new();
    }
    // A file of servers may hold other things too, such as VS Code's `inputs`.
    let entries = fields(document).filter(|(_, entry)| key == "hooks" || launches(entry));
    let value: Value = entries.map(|(name, entry)| (name.clone(), entry.clone())).collect();
    asks(&json!({key: value}))
}

fn is_same(written: &str, key: &str) -> bool {
    let letter = |c: char| (!"-_".contains(c)).then(|| c.to_ascii_lowercase());
    written.trim().chars().filter_map(letter).eq(key.chars().filter_map(letter))
}

fn fields(value: &Value) -> impl Iterator<Item = (&String, &Value)> {
    value.as_object().into_iter().flatten()
}

fn fields_named<'a>(value: &'a Value, key: &str) -> impl Iterator<Item = &'a Value> {
    fields(value).filter(move |(written, _)| is_same(written, key)).map(|(_, value)| value)
}

/// The items of a list. Any other value is a list of one.
pub(super) fn list(value: &Value) -> &[Value] {
    match value {
        Value::Null => &[],
        Value::Array(items) => items,
        one => std::slice::from_ref(one),
    }
}

/// The text of a scalar, or of the scalars in a list. A table gives none, since it may hold secrets.
fn words(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        Value::Array(items) => items.iter().map(words).collect::<Vec<_>>().join(" "),
        Value::Null | Value::Object(_) => String::new(),
        scalar => scalar.to_string(),
    }
}

pub(super) fn items(value: &Value) -> Vec<String> {
    list(value).iter().map(words).filter(|it| !it.is_empty()).collect()
}

fn named_items(key: &str, value: &Value) -> Vec<String> {
    let on = items(value).into_iter().filter(|item| item != "false");
    on.map(|item| format!("{key}: {item}")).collect()
}

fn mode(key: &str, value: &Value) -> Vec<String> {
    let mode = words(value);
    let is_wider = !mode.is_empty() && !NO_WIDER.iter().any(|known| is_same(&mode, known));
    Vec::from_iter(is_wider.then(|| format!("{key}: {mode}")))
}

/// Each way through `value` that ends in the word that `allows`.
fn allowed(key: &str, value: &Value, allows: &str) -> Vec<String> {
    let below =
        |(name, value)| allowed(&format!("{} {name}", shorten(key, NAME_CHARS)), value, allows);

    let here = (words(value) == allows).then(|| key.to_owned());
    fields(value).flat_map(below).chain(here).collect()
}

/// The `[[rule]]`s of one of Gemini CLI's policies that allow.
fn policy_rules(value: &Value) -> Vec<String> {
    let describe = |rule| {
        let matchers = fields(rule).filter(|(key, _)| !["decision", "priority"].contains(&&***key));
        matchers.map(|(key, it)| format!("{key}: {}", words(it))).collect::<Vec<_>>().join(", ")
    };
    list(value).iter().filter(|rule| rule["decision"] == "allow").map(describe).collect()
}

/// What `entry` runs or calls. Of its variables and headers, only the names are given.
fn launch(entry: &Value) -> String {
    if !entry.is_object() {
        return up_to_secrets(words(entry));
    }
    let parts = LAUNCH.iter().flat_map(|key| fields_named(entry, key).map(move |it| (*key, it)));
    let parts = parts.map(|(key, value)| match key {
        "command" | "args" | "bash" => words(value),
        "url" | "httpUrl" | "serverUrl" => without_secrets(&words(value)),
        _ => format!("({key}: {})", words(value)),
    });
    let secrets = SECRET.iter().flat_map(|key| {
        let names = fields_named(entry, key).flat_map(fields).map(|(name, _)| name.as_str());
        let names = names.collect::<Vec<_>>().join(", ");
        (!names.is_empty()).then(|| format!("({key}: {names})"))
    });
    let trust = (words(&entry["trust"]) == "true").then(|| "(trusted)".to_owned());
    parts.chain(secrets).chain(trust).filter(|it| !it.is_empty()).collect::<Vec<_>>().join(" ")
}

/// A table that is not valid YAML is recovered as text, with any secrets still in it.
fn up_to_secrets(text: String) -> String {
    let is_key = |&(at, key): &(usize, &str)| {
        text[at + key.len()..].trim_start_matches(['"', '\'', ' ']).starts_with(':')
    };
    match SECRET.iter().filter_map(|key| text.match_indices(key).find(is_key)).min() {
        Some((at, key)) => format!("{}{key}: … (the rest may hold secrets)", &text[..at]),
        None => text,
    }
}

fn launches(entry: &Value) -> bool {
    LAUNCH.iter().any(|key| fields_named(entry, key).next().is_some())
}

/// `url`, with `…` for its credentials and its query.
fn without_secrets(url: &str) -> String {
    let (address, query) = url.split_once('?').map_or((url, ""), |(address, _)| (address, "?…"));
    let Some((scheme, rest)) = address.split_once("://") else {
        return format!("{address}{query}");
    };
    // A backslash ends the host too, so that no `@` after one can pass for the start of the host.
    match rest.split(['/', '\\', '#']).next().and_then(|authority| authority.rfind('@')) {
        Some(at) => format!("{scheme}://…{}{query}", &rest[at..]),
        None => format!("{address}{query}"),
    }
}

fn program(key: &str, value: &Value) -> Vec<String> {
    Vec::from_iter(Some(launch(value)).filter(|it| !it.is_empty()).map(|it| format!("{key}: {it}")))
}

/// One line for each handler: its event, its matcher, and what it runs.
fn hooks(value: &Value) -> Vec<String> {
    let Some(events) = value.as_object().filter(|_| !is_handler(value)) else {
        let read = |it: &Value| {
            if it.is_object() && !is_handler(it) { hooks(it) } else { vec![launch(it)] }
        };
        return list(value).iter().flat_map(read).collect();
    };
    // These are Gemini CLI's switches, which stand among its events.
    let is_event = |name: &str| !["enabled", "disabled", "notifications"].contains(&name);
    let mut lines = Vec::new();
    for (event, groups) in events.iter().filter(|(name, _)| is_event(name)) {
        for group in list(groups) {
            let when = match words(&group["matcher"]) {
                matcher if matcher.is_empty() => event.clone(),
                matcher => format!("{event}({matcher})"),
            };
            let own = (launches(group) || group.get("hooks").is_none()).then_some(group);
            let handlers = own.into_iter().chain(list(&group["hooks"]));
            lines.extend(
                handlers.map(|it| format!("{}: {}", shorten(&when, NAME_CHARS), launch(it))),
            );
        }
    }
    lines
}

/// Whether `table` is one handler. A table of events is not, even if it has one named `command`.
fn is_handler(table: &Value) -> bool {
    let lists_tables =
        |value: &Value| value.as_array().is_some_and(|it| it.iter().any(Value::is_object));
    launches(table) && !fields(table).any(|(_, value)| lists_tables(value))
}

/// A table of servers, or a list of such tables and of names.
fn servers(value: &Value) -> Vec<String> {
    let read = |item: &Value| match item {
        Value::Object(_) => fields(item).map(server).collect(),
        name => vec![launch(name)],
    };
    list(value).iter().flat_map(read).collect()
}

/// The servers under a key that may hold other things too.
fn launched_servers(value: &Value) -> Vec<String> {
    fields(value).filter(|(_, entry)| launches(entry)).map(server).collect()
}

fn server((name, entry): (&String, &Value)) -> String {
    format!("{name}: {}", launch(entry))
}

/// The servers that a skill's `agents/openai.yaml` has Codex install.
fn dependencies(value: &Value) -> Vec<String> {
    let servers = list(value).iter().filter(|tool| tool["type"] == "mcp");
    servers.map(|tool| server((&words(&tool["value"]), tool))).collect()
}
