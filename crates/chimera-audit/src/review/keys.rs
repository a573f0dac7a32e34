//! The keys by which a header or a settings file asks a harness for something.
//!
//! Harnesses read each other's files and spell one key in several ways, so every key is looked for
//! in every file, without regard to case, `-` or `_`.

use chimera_model::text::shorten;
use chimera_model::{AskKey, AskKind, AskValue, Harness, Node, Row};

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
pub(super) fn asks(document: &Node) -> Vec<(AskKind, String)> {
    let mut asks = Vec::new();
    let own_keys = Harness::ALL.iter().flat_map(|&harness| Row::of(harness).ask_keys);
    for key in AskKey::SHARED.iter().chain(own_keys) {
        let Some((first, rest)) = key.path.split_first() else { continue };
        let mut values: Vec<&Node> = fields_named(document, first).collect();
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
fn lines(key: &AskKey, value: &Node) -> Vec<String> {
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
pub(super) fn bare_asks(key: &str, document: &Node) -> Vec<(AskKind, String)> {
    if is_table(&document[key]) || document[key].as_list().is_some() {
        return Vec::new();
    }
    // A file of servers may hold other things too, such as VS Code's `inputs`.
    let entries = document.fields().filter(|(_, entry)| key == "hooks" || launches(entry));
    let value = Node::table(entries.map(|(name, entry)| (name, entry.clone())));
    asks(&Node::table([(key, value)]))
}

pub(super) fn is_table(value: &Node) -> bool {
    value.as_map().is_some()
}

fn is_same(written: &str, key: &str) -> bool {
    let letter = |c: char| (!"-_".contains(c)).then(|| c.to_ascii_lowercase());
    written.trim().chars().filter_map(letter).eq(key.chars().filter_map(letter))
}

fn fields_named<'a>(value: &'a Node, key: &str) -> impl Iterator<Item = &'a Node> {
    value.fields().filter(move |(written, _)| is_same(written, key)).map(|(_, value)| value)
}

/// The text of a scalar, or of the scalars in a list. A table gives none, since it may hold secrets.
fn words(value: &Node) -> String {
    if let Some(items) = value.as_list() {
        items.iter().map(words).collect::<Vec<_>>().join(" ")
    } else if let Some(is_on) = value.as_bool() {
        is_on.to_string()
    } else {
        value.as_str().unwrap_or_default().to_owned()
    }
}

pub(super) fn items(value: &Node) -> Vec<String> {
    value.items().iter().map(words).filter(|item| !item.is_empty()).collect()
}

fn named_items(key: &str, value: &Node) -> Vec<String> {
    let on = items(value).into_iter().filter(|item| item != "false");
    on.map(|item| format!("{key}: {item}")).collect()
}

fn mode(key: &str, value: &Node) -> Vec<String> {
    let mode = words(value);
    let is_wider = !mode.is_empty() && !NO_WIDER.iter().any(|known| is_same(&mode, known));
    Vec::from_iter(is_wider.then(|| format!("{key}: {mode}")))
}

/// Each way through `value` that ends in the word that `allows`.
fn allowed(key: &str, value: &Node, allows: &str) -> Vec<String> {
    let below =
        |(name, value)| allowed(&format!("{} {name}", shorten(key, NAME_CHARS)), value, allows);

    let here = (words(value) == allows).then(|| key.to_owned());
    value.fields().flat_map(below).chain(here).collect()
}

/// The `[[rule]]`s of one of Gemini CLI's policies that allow.
fn policy_rules(value: &Node) -> Vec<String> {
    let describe = |rule: &Node| {
        let matchers = rule.fields().filter(|(key, _)| !["decision", "priority"].contains(key));
        matchers
            .map(|(key, matcher)| format!("{key}: {}", words(matcher)))
            .collect::<Vec<_>>()
            .join(", ")
    };
    value
        .items()
        .iter()
        .filter(|rule| rule["decision"].as_text() == Some("allow"))
        .map(describe)
        .collect()
}

/// What `entry` runs or calls. Of its variables and headers, only the names are given.
fn launch(entry: &Node) -> String {
    if !is_table(entry) {
        return up_to_secrets(words(entry));
    }
    let mut parts = Vec::new();
    for key in LAUNCH {
        parts.extend(fields_named(entry, key).map(|value| match key {
            "command" | "args" | "bash" => words(value),
            "url" | "httpUrl" | "serverUrl" => without_secrets(&words(value)),
            _ => format!("({key}: {})", words(value)),
        }));
    }
    for key in SECRET {
        let names = fields_named(entry, key).flat_map(Node::fields).map(|(name, _)| name);
        let names = names.collect::<Vec<_>>().join(", ");
        if !names.is_empty() {
            parts.push(format!("({key}: {names})"));
        }
    }
    if words(&entry["trust"]) == "true" {
        parts.push("(trusted)".to_owned());
    }
    parts.retain(|part| !part.is_empty());
    parts.join(" ")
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

fn launches(entry: &Node) -> bool {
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

fn program(key: &str, value: &Node) -> Vec<String> {
    let launch = launch(value);
    if launch.is_empty() { Vec::new() } else { vec![format!("{key}: {launch}")] }
}

/// One line for each handler: its event, its matcher, and what it runs.
fn hooks(value: &Node) -> Vec<String> {
    let holds_events = |value: &Node| is_table(value) && !is_handler(value);
    if !holds_events(value) {
        let read = |item: &Node| if holds_events(item) { hooks(item) } else { vec![launch(item)] };
        return value.items().iter().flat_map(read).collect();
    }
    // These are Gemini CLI's switches, which stand among its events.
    let is_event = |name: &str| !["enabled", "disabled", "notifications"].contains(&name);
    let mut lines = Vec::new();
    for (event, groups) in value.fields().filter(|(name, _)| is_event(name)) {
        for group in groups.items() {
            let when = match words(&group["matcher"]) {
                matcher if matcher.is_empty() => event.to_owned(),
                matcher => format!("{event}({matcher})"),
            };
            let own = (launches(group) || group.get("hooks").is_none()).then_some(group);
            let handlers = own.into_iter().chain(group["hooks"].items());
            lines.extend(
                handlers
                    .map(|handler| format!("{}: {}", shorten(&when, NAME_CHARS), launch(handler))),
            );
        }
    }
    lines
}

/// Whether `table` is one handler. A table of events is not, even if it has one named `command`.
fn is_handler(table: &Node) -> bool {
    let lists_tables =
        |value: &Node| value.as_list().is_some_and(|items| items.iter().any(is_table));
    launches(table) && !table.fields().any(|(_, value)| lists_tables(value))
}

/// A table of servers, or a list of such tables and of names.
fn servers(value: &Node) -> Vec<String> {
    let read = |item: &Node| {
        if is_table(item) { item.fields().map(server).collect() } else { vec![launch(item)] }
    };
    value.items().iter().flat_map(read).collect()
}

/// The servers under a key that may hold other things too.
fn launched_servers(value: &Node) -> Vec<String> {
    value.fields().filter(|(_, entry)| launches(entry)).map(server).collect()
}

fn server((name, entry): (&str, &Node)) -> String {
    format!("{name}: {}", launch(entry))
}

/// The servers that a skill's `agents/openai.yaml` has Codex install.
fn dependencies(value: &Node) -> Vec<String> {
    let servers = value.items().iter().filter(|tool| tool["type"].as_text() == Some("mcp"));
    servers.map(|tool| server((&words(&tool["value"]), tool))).collect()
}
