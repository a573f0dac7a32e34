//! Hooks, servers and other programs: one line for what each runs or calls, and its other keys apart.

use chimera_model::text::shorten;
use chimera_model::{AskKind, Digest, Node};

use super::schema::{HANDLER, is_same};
use super::values::is_off;
use super::wording::{PRIVATE, Secrets, address, describe, up_to_secrets, variables, words};
use super::{NAME_CHARS, Reader, Role, below, digest, is_table, setting};

/// How a field of a handler goes into its line.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Shown {
    AsWords,
    AsAddress,
    AfterItsKey,
    /// It is a table whose values may be secrets.
    AsVariables,
    /// It changes how the handler runs or what it is given, and starts nothing by itself.
    AsDetail,
}

/// The fields that make up a handler's line, in that order.
#[rustfmt::skip]
const FIELDS: [(Shown, &[&str]); 5] = [
    (Shown::AsWords, &["command", "exec", "runtimeExecutable", "runtimeArgs", "program", "args", "bash"]),
    (Shown::AsAddress, &["url", "httpUrl", "serverUrl"]),
    (Shown::AfterItsKey, &[
        "powershell", "commandWindows", "windows", "linux", "osx", "headersHelper",
        "http_headers_helper", "server", "tool", "prompt",
    ]),
    (Shown::AsVariables, &PRIVATE),
    (Shown::AsDetail, &[
        "cwd", "envFile", "input", "allowedEnvVars", "env_vars", "bearer_token", "bearer_token_env_var",
        "env_http_headers", "id",
    ]),
];

fn shown(key: &str) -> Option<Shown> {
    FIELDS
        .iter()
        .find(|(_, keys)| keys.iter().any(|known| is_same(key, known)))
        .map(|found| found.0)
}

fn launches(entry: &Node) -> bool {
    let starts = |how| matches!(how, Shown::AsWords | Shown::AsAddress | Shown::AfterItsKey);
    entry.fields().any(|(key, value)| shown(key).is_some_and(starts) && !is_table(value))
}

fn is_trusted((key, value): (&str, &Node)) -> bool {
    key == "trust" && value.as_str() == Some("true")
}

/// What `entry` runs or calls.
fn launch(entry: &Node, secrets: Secrets) -> String {
    if !is_table(entry) {
        return describe("", entry, secrets);
    }
    let mut parts = Vec::new();
    for (how, key) in FIELDS.iter().flat_map(|(how, keys)| keys.iter().map(move |key| (how, key))) {
        for (_, value) in entry.fields().filter(|(written, _)| is_same(written, key)) {
            let text = match how {
                Shown::AsAddress => address(&describe("", value, secrets), secrets),
                Shown::AsVariables => variables(value, secrets),
                // Its values are the names of variables.
                _ if *key == "env_http_headers" => describe(key, value, Secrets::Shown),
                _ => describe(key, value, secrets),
            };
            match how {
                _ if text.is_empty() || value.as_list() == Some(&[]) => {}
                Shown::AsWords | Shown::AsAddress => parts.push(text),
                _ => parts.push(format!("({key}: {text})")),
            }
        }
    }
    parts.extend(entry.fields().any(is_trusted).then(|| "(trusted)".to_owned()));
    parts.join(" ")
}

/// Whether `table` is one handler. A table of events is not, even if it has one named `command`.
fn is_handler(table: &Node) -> bool {
    launches(table) && !table.fields().any(|(_, value)| lists_tables(value))
}

fn lists_tables(value: &Node) -> bool {
    value.as_list().is_some_and(|items| items.iter().any(is_table))
}

impl<'n> Reader<'n> {
    /// Adds the line of `entry` after its `label`, and each of its other keys that is not harmless.
    fn handler(&mut self, kind: AskKind, place: &str, label: &str, entry: &'n Node) -> usize {
        let line = |secrets| match label {
            "" => launch(entry, secrets),
            _ => format!("{}: {}", shorten(label, NAME_CHARS), launch(entry, secrets)),
        };
        let index = self.found.len();
        self.add(kind, place, entry, line);
        let others = entry.fields().filter(|field| shown(field.0).is_none() && !is_trusted(*field));
        self.fields(
            &HANDLER,
            place,
            others.filter(|(key, _)| kind != AskKind::Hook || *key != "hooks"),
        );
        index
    }

    /// A value that stands where a table could. It is a name, or the path of a file with that table.
    fn name_or_file(&mut self, kind: AskKind, place: &str, key: &'static str, item: &'n Node) {
        let line = |secrets| match item.as_text() {
            Some(text) => up_to_secrets(text, secrets),
            None => setting(place, item, secrets),
        };
        self.add(kind, place, item, line).role = Role::MayNameFile(key);
    }

    pub(super) fn commands(&mut self, kind: AskKind, place: &str, value: &'n Node) {
        let is_many = lists_tables(value);
        let entries = if is_many { value.items() } else { std::slice::from_ref(value) };
        for entry in entries.iter().filter(|entry| !is_off(entry) && entry.as_list() != Some(&[])) {
            let index = self.handler(kind, place, place, entry);
            if place.ends_with("monitors") && entry.as_text().is_some() {
                self.found[index].role = Role::MayNameFile("monitors");
            }
        }
    }

    /// One line for each handler: its event, its matcher, and what it runs.
    pub(super) fn hooks(&mut self, place: &str, value: &'n Node) {
        for item in value.items() {
            if item.as_list().is_some() {
                self.hooks(place, item);
            } else if !is_table(item) {
                self.name_or_file(AskKind::Hook, place, "hooks", item);
            } else if is_handler(item) {
                self.group(place, "", item);
            } else {
                item.fields().for_each(|field| self.event(place, field));
            }
        }
    }

    fn event(&mut self, place: &str, (event, groups): (&'n str, &'n Node)) {
        let is_text = groups.items().iter().all(|group| group.as_text().is_some());
        if groups.as_list() == Some(&[]) || event == "$schema" && is_text {
            return;
        }
        if event == "hooks" {
            // A manifest may hold a whole file of hooks.
            self.hooks(place, groups);
        } else if lists_tables(groups) || launches(groups) || groups.get("hooks").is_some() {
            groups.items().iter().for_each(|group| self.group(&below(place, event), event, group));
        } else if is_text && HANDLER.get(event).is_none() {
            self.handler(AskKind::Hook, &below(place, event), event, groups);
        } else {
            self.fields(&HANDLER, place, [(event, groups)].into_iter());
        }
    }

    fn group(&mut self, place: &str, event: &str, group: &'n Node) {
        let matchers = group.fields().filter(|(key, _)| *key == "matcher");
        let when = match matchers.map(|(_, matcher)| words(matcher)).next_back() {
            Some(matcher) if !matcher.is_empty() => format!("{event}({matcher})"),
            _ => event.to_owned(),
        };
        let own = || group.fields().filter(|(key, _)| *key != "hooks");
        let inner = group.fields().filter(|(key, _)| *key == "hooks");
        if launches(group) || inner.clone().next().is_none() {
            self.handler(AskKind::Hook, place, &when, group);
        } else {
            self.fields(&HANDLER, place, own());
        }
        let around = digest(&Node::table(own().map(|(key, value)| (key, value.clone()))));
        for handler in inner.flat_map(|(_, handlers)| handlers.items()) {
            let index = self.handler(AskKind::Hook, place, &when, handler);
            let found = &mut self.found[index];
            found.digest = Digest::of(format!("{around} {}", found.digest).as_bytes());
            self.fields(&HANDLER, place, handler.fields().filter(|(key, _)| *key == "hooks"));
        }
    }

    pub(super) fn servers(&mut self, kind: AskKind, place: &str, value: &'n Node) {
        let key = match place.rsplit('.').next() {
            Some("lspServers") => "lspServers",
            Some("apps") => "apps",
            _ => "mcpServers",
        };
        for item in value.items().iter().filter(|item| !is_off(item)) {
            if !is_table(item) {
                self.name_or_file(kind, place, key, item);
            }
            item.fields().for_each(|(name, entry)| self.server(kind, place, name, entry));
        }
    }

    fn server(&mut self, kind: AskKind, place: &str, name: &str, entry: &'n Node) {
        let place = &below(place, name);
        let switches_off = |(key, value): (&str, &Node)| {
            matches!((key, value.as_bool()), ("enabled", Some(false)) | ("disabled", Some(true)))
        };
        let has_fields = entry.fields().next().is_some();
        if has_fields && entry.fields().all(switches_off) {
            self.denial(place, entry);
        } else if has_fields && entry.fields().all(|(_, inner)| launches(inner)) {
            // OpenCode's second version has its servers one table further down.
            entry.fields().for_each(|(name, entry)| self.server(kind, place, name, entry));
        } else if let Some(text) = entry.as_text() {
            self.add(kind, place, entry, |secrets| {
                format!("{name}: {}", up_to_secrets(text, secrets))
            });
        } else {
            self.handler(kind, place, name, entry);
        }
    }

    /// The servers that a skill's `agents/openai.yaml` has Codex install.
    pub(super) fn dependencies(&mut self, place: &str, value: &'n Node) {
        for tool in value.items().iter().filter(|tool| tool["type"].as_text() == Some("mcp")) {
            let line = |secrets| format!("{}: {}", words(&tool["value"]), launch(tool, secrets));
            self.add(AskKind::McpServer, place, tool, line);
        }
    }
}
