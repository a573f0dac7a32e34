//! Reading the value of a key that asks. No shape of value goes without a line, unless it is off.

use chimera_model::text::shorten;
use chimera_model::{AskKind, AskValue, Node};

use super::schema::is_same;
use super::wording::{Secrets, describe, variable, words};
use super::{NAME_CHARS, Reader, Role, below, is_table, setting};
use crate::review::snippets;

/// The modes that ask the owner at least as often as a harness does by default.
#[rustfmt::skip]
const NO_WIDER: [&str; 10] = [
    "default", "manual", "plan", "dontAsk", "read-only", ":read-only", "untrusted", "on-request",
    "prompt", "user",
];
/// The answers under which no call goes ahead unasked.
const NOT_ALLOWING: [&str; 4] = ["deny", "ask", "ask_user", "false"];

pub(super) fn is_off(value: &Node) -> bool {
    value.as_bool() == Some(false) || value.is_null()
}

impl<'n> Reader<'n> {
    pub(super) fn asking(
        &mut self,
        kind: AskKind,
        reading: AskValue,
        place: &str,
        value: &'n Node,
    ) {
        match reading {
            AskValue::Items => {
                for item in value.items() {
                    self.add(kind, place, item, |secrets| describe("", item, secrets));
                }
            }
            AskValue::NamedItems => self.named_items(kind, place, value, Role::Shown),
            AskValue::Paths => self.named_items(kind, place, value, Role::Loads),
            AskValue::Mode => {
                let is_known = |mode| NO_WIDER.iter().any(|known| is_same(mode, known));
                if !value.is_null() && !value.as_str().is_some_and(is_known) {
                    self.add(kind, place, value, |secrets| setting(place, value, secrets));
                }
            }
            AskValue::Allowed => {
                // The last rule to match decides, so their order and the denials among them count.
                self.denial(place, value);
                self.allowed(kind, place, place, value);
            }
            AskValue::Rules => {
                self.denial(place, value);
                self.rules(kind, place, value);
            }
            AskValue::Commands => self.commands(kind, place, value),
            AskValue::Hooks => self.hooks(place, value),
            AskValue::Servers => self.servers(kind, place, value),
            AskValue::Dependencies => self.dependencies(place, value),
            AskValue::Variables if is_table(value) => {
                for (name, value) in value.fields() {
                    let place = &below(place, name);
                    let line = |secrets| format!("{place}: {}", variable(name, value, secrets));
                    // Any program in a folder there takes the place of the system's.
                    let role = if name == "PATH" { Role::Loads } else { Role::Shown };
                    self.add(kind, place, value, line).role = role;
                }
            }
            AskValue::Variables => self.unknown(place, value),
            AskValue::Prompt => {
                let text = words(value);
                let commands = snippets::anywhere(&text);
                if commands.is_empty() {
                    self.unknown(place, value);
                } else {
                    self.add(kind, place, value, |_| format!("{place}: {}", commands.join("; ")));
                }
            }
            AskValue::Credential => {
                if let Some(command) = value.as_str().and_then(|text| text.strip_prefix('!')) {
                    self.add(kind, place, value, |_| format!("{place} runs {command}"));
                }
            }
        }
    }

    fn named_items(&mut self, kind: AskKind, place: &str, value: &'n Node, role: Role) {
        let has_flags = |table: &Node| table.fields().all(|(_, flag)| flag.as_bool().is_some());
        match value.as_map().filter(|_| has_flags(value)) {
            Some(pairs) => {
                for (name, _) in pairs.iter().filter(|(_, flag)| !is_off(flag)) {
                    self.add(kind, place, name, |_| format!("{place}: {}", name.written())).role =
                        role;
                }
            }
            None => {
                for item in value.items().iter().filter(|item| !is_off(item)) {
                    self.add(kind, place, item, |secrets| setting(place, item, secrets)).role =
                        role;
                }
            }
        }
    }

    /// Each way through `value` that does not end in a denial or a question.
    fn allowed(&mut self, kind: AskKind, place: &str, way: &str, value: &'n Node) {
        let answer = value.as_str();
        if is_table(value) {
            // This says how VS Code matches a rule, and `approve` beside it says what follows.
            for (key, value) in value.fields().filter(|(key, _)| *key != "matchCommandLine") {
                let way = format!("{} {key}", shorten(way, NAME_CHARS));
                self.allowed(kind, &below(place, key), &way, value);
            }
        } else if matches!(answer, Some("allow" | "true")) {
            self.add(kind, place, value, |_| way.to_owned());
        } else if !answer.is_some_and(|answer| NOT_ALLOWING.contains(&answer)) {
            self.add(kind, place, value, |secrets| setting(way, value, secrets));
        }
    }

    fn rules(&mut self, kind: AskKind, place: &str, value: &'n Node) {
        let is_answer = |key: &str| matches!(key, "decision" | "effect");
        for rule in value.items() {
            let answers = Vec::from_iter(rule.fields().filter(|(key, _)| is_answer(key)));
            let restricts = |(_, answer): &(&str, &Node)| NOT_ALLOWING.contains(&answer.written());
            if !is_table(rule) || answers.is_empty() {
                self.unknown(place, rule);
            } else if !answers.iter().all(restricts) {
                self.add(kind, place, rule, |secrets| matchers(rule, secrets));
            }
        }
    }
}

fn matchers(rule: &Node, secrets: Secrets) -> String {
    let matchers =
        rule.fields().filter(|(key, _)| !["decision", "effect", "priority"].contains(key));
    Vec::from_iter(matchers.map(|(key, value)| setting(key, value, secrets))).join(", ")
}
