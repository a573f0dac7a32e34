//! A look at a Markdown header by its lines, to guess what kind of file it belongs to.

use chimera_fs::Decoded;
use chimera_model::{Code, ToolRule};

use crate::dialect::KEYS;
use crate::header::{Document, Schema, tool_list, without_comment};
use crate::skill;
use crate::syntax::line::lines;

/// What [`skim_header`] saw.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Skim {
    /// The file is empty, or holds binary data.
    NotText,
    /// The file has no header.
    Absent,
    /// A header starts, but does not end within the limit.
    Unclosed,
    /// The file has a header.
    Header {
        /// Its top-level keys, as they are spelled.
        keys: Vec<String>,
        /// What it lists under `tools`, if it has that key. A list in doubt has no rules.
        tools: Option<Vec<ToolRule>>,
    },
}

/// Skims the header of a Markdown file, and parses no YAML.
///
/// This is for guesses only: it misses a key that does not start a line.
///
/// ```
/// use chimera_frontmatter::{Dialect, Skim, skim_header};
///
/// let file = b"---\nname: a\ntools:\n  - read_many_files\n---\n";
/// let Skim::Header { keys, tools: Some(tools) } = skim_header(file) else { panic!() };
/// assert_eq!(keys, ["name", "tools"]);
/// assert_eq!(Dialect::claude().count_unknown(&tools), 1);
/// ```
pub fn skim_header(bytes: &[u8]) -> Skim {
    let decoded = Decoded::new(bytes);
    let text = decoded.as_str();
    let span = match skill::split(text) {
        Ok(Document { header: Some(span), .. }) => span,
        Ok(_) => return Skim::Absent,
        Err(reason) if reason.code() == Code::NotText => return Skim::NotText,
        Err(_) => return Skim::Unclosed,
    };
    let mut lines = lines(text, span).filter(|line| !line.is_blank_or_comment()).peekable();
    let margin = lines.peek().map_or(0, |line| line.indent());
    let (mut keys, mut tools) = (Vec::new(), None);
    while let Some(line) = lines.next() {
        let Some(written) = line.key().filter(|_| line.is_at(margin)) else { continue };
        keys.push(written.key.to_owned());
        if Schema(&[KEYS]).find(written.key).is_none_or(|key| key.name != "tools") {
            continue;
        }
        // A `>` or a `|` only says how the lines below it are joined.
        let mut items = vec![written.value.trim_start_matches(['>', '|'])];
        while let Some(item) = lines.next_if(|next| !next.is_at(margin)) {
            items.push(item.text.trim());
        }
        let items: Vec<&str> = items.into_iter().map(without_comment).collect();
        let rules = tool_list::allowances(&items.join("\n")).unwrap_or_default();
        tools.get_or_insert_with(Vec::new).extend(rules);
    }
    Skim::Header { keys, tools }
}
