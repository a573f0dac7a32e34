//! Writing a header that every parser reads alike.

use std::fmt::{Display, Write};

use super::draft::Draft;

/// `text` as a string on one line, which is the same in YAML and in TOML.
pub(super) fn quoted(text: &str) -> String {
    let mut quoted = String::from('"');
    for c in text.chars() {
        // Claude Code ends a header at any `---`, and YAML has more line ends than `\n`.
        let needs_code = c.is_control()
            || matches!(c, '\u{2028}' | '\u{2029}' | '\u{FEFF}' | '\u{FFFE}' | '\u{FFFF}')
            || (c == '-' && quoted.ends_with("--"));
        match c {
            '"' | '\\' => quoted.extend(['\\', c]),
            '\n' => quoted.push_str("\\n"),
            _ if needs_code => _ = write!(quoted, "\\u{:04X}", u32::from(c)),
            _ => quoted.push(c),
        }
    }
    quoted + "\""
}

/// A Markdown file, of which the header is being written.
pub(super) struct Markdown(String);

impl Markdown {
    pub(super) fn new(draft: &Draft<'_>) -> Markdown {
        let mut file = Markdown("---\n".to_owned());
        file.key("name", quoted(draft.name));
        file.key("description", quoted(&draft.description));
        file
    }

    pub(super) fn line(&mut self, line: impl Display) {
        _ = writeln!(self.0, "{line}");
    }

    pub(super) fn key(&mut self, key: &str, value: impl Display) {
        self.line(format_args!("{key}: {value}"));
    }

    pub(super) fn list(&mut self, key: &str, items: &[String]) {
        let items = Vec::from_iter(items.iter().map(|item| quoted(item)));
        self.key(key, format_args!("[{}]", items.join(", ")));
    }

    pub(super) fn with_body(self, body: &str) -> String {
        format!("{}---\n\n{}\n", self.0, body)
    }
}
