//! Keeping a file's text from acting as a prompt's structure.

use std::collections::HashSet;

use chimera_model::text;

/// Tags that this crate writes, and tags that chat templates and hosts give meaning to.
/// They are compared without case, `-` and `_`.
const RESERVED_TAGS: &[&str] = &[
    "availableagents",
    "untrustedprojectdata",
    "agentmemory",
    "skillcontent",
    "skillresources",
    "availableskills",
    "system",
    "systemreminder",
    "sys",
    "s",
    "bos",
    "eos",
    "think",
    "startofturn",
    "endofturn",
    "imstart",
    "imend",
    "toolcall",
    "toolcalls",
    "tooluse",
    "toolresponse",
    "toolresult",
    "toolresults",
    "function",
    "functioncall",
    "functioncalls",
    "functionresults",
    "startoffunctioncall",
    "endoffunctioncall",
    "startoffunctionresponse",
    "endoffunctionresponse",
];

/// Control tokens in square brackets, compared in the same way.
const RESERVED_BRACKETS: [&str; 5] =
    ["inst", "systemprompt", "availabletools", "toolcalls", "toolresults"];

/// What follows an opening bracket, read as a tag.
struct Tag {
    closing: bool,
    /// In lower case, with only its letters and digits.
    name: String,
    next: Option<char>,
}

impl Tag {
    fn read(after_bracket: &str) -> Tag {
        // Joiners and other characters that pass unseen must not disguise a name.
        let unseen = |c: char| !c.is_ascii() && !c.is_alphanumeric() && !"＞／".contains(c);
        let rest = after_bracket
            .trim_start_matches(|c: char| c.is_whitespace() || "/／\\".contains(c) || unseen(c));
        let closing = after_bracket[..after_bracket.len() - rest.len()].contains(['/', '／']);
        let end = rest
            .find(|c: char| !(c.is_alphanumeric() || "-_".contains(c) || unseen(c)))
            .unwrap_or(rest.len());
        let name = rest[..end]
            .chars()
            .filter(|c| c.is_alphanumeric())
            .flat_map(char::to_lowercase)
            .collect();
        Tag { closing, name, next: rest[end..].chars().next() }
    }

    fn is_reserved(&self, after_bracket: &str) -> bool {
        // `a < system` and `Vec<S>` are code, not tags.
        let is_tag = self.closing || after_bracket.starts_with(|c: char| !c.is_whitespace());
        let is_short_token =
            self.name.len() > 1 || after_bracket.trim_start_matches('/').starts_with("s>");
        // A model may read `</agent- memory>` as a closing tag, though no parser would.
        let inside = after_bracket
            .split('>')
            .next()
            .unwrap_or_default()
            .chars()
            .filter(|c| c.is_alphanumeric());
        let is_spaced_out = |tag: &&str| {
            tag.len() > 1 && inside.clone().map(|c| c.to_ascii_lowercase()).eq(tag.chars())
        };
        (is_tag && is_short_token && RESERVED_TAGS.contains(&self.name.as_str()))
            || (self.closing && RESERVED_TAGS.iter().any(is_spaced_out))
    }
}

/// Whether `<` and then this text is a token such as `<|im_start|>`.
fn is_bar_token(after_bracket: &str) -> bool {
    let bars = ['|', '｜'];
    after_bracket
        .strip_prefix(bars)
        .is_some_and(|rest| rest.starts_with(|c: char| !c.is_whitespace() && c != '>'))
}

/// Reveals hidden characters, and swaps the bracket of each control token for a look-alike.
fn defuse(raw: &str, mut also: impl FnMut(&Tag, &str) -> bool) -> String {
    let shown = text::reveal(raw);
    let swap = |(at, c): (usize, char)| {
        if !matches!(c, '<' | '＜' | '[') {
            return c;
        }
        let after = &shown[at + c.len_utf8()..];
        // Stopping at the next bracket keeps the whole pass linear.
        let after = &after[..after.find(['<', '＜', '[']).unwrap_or(after.len())];
        let tag = Tag::read(after);
        match c {
            '[' if tag.next == Some(']') && RESERVED_BRACKETS.contains(&tag.name.as_str()) => '⟦',
            '[' => c,
            _ if is_bar_token(after) || tag.is_reserved(after) || also(&tag, after) => '‹',
            _ => c,
        }
    };
    shown.char_indices().map(swap).collect()
}

/// Makes text of many lines safe between this crate's tags.
pub(crate) fn block(raw: &str) -> String {
    defuse(raw, |_, _| false)
}

/// Makes text safe in an XML element or attribute, on one line.
pub(crate) fn xml(raw: &str) -> String {
    let entities = [
        ('&', "&amp;"),
        ('<', "&lt;"),
        ('>', "&gt;"),
        ('"', "&quot;"),
        ('\'', "&#x27;"),
        ('\n', "&#xA;"),
    ];
    block(&entities.into_iter().fold(raw.to_owned(), |text, (c, entity)| text.replace(c, entity)))
}

/// Makes text safe as part of one line of a list.
///
/// Besides control tokens, this stops it from closing a tag that the host put
/// around the list, from opening a comment, and from faking a label.
pub(crate) fn inline(raw: &str) -> String {
    let mut open = HashSet::new();
    let line = defuse(&text::one_line(raw), |tag, after| match tag.closing {
        true => !tag.name.is_empty() && !open.remove(&tag.name),
        false => {
            open.insert(tag.name.clone());
            after.starts_with("!--")
        }
    });
    let mut pieces = line.split('(');
    let first = pieces.next().unwrap_or_default().to_owned();
    pieces.fold(first, |line, piece| {
        let tag = Tag::read(piece);
        let is_mark = piece
            .get(.."no tools)".len())
            .is_some_and(|start| start.eq_ignore_ascii_case("no tools)"));
        line + if is_mark || (tag.name == "source" && tag.next == Some(':')) { "⟮" } else { "(" }
            + piece
    })
}

/// Makes a path safe in a sentence. Unlike [`inline`], this keeps its spaces.
pub(crate) fn path(path: &camino::Utf8Path) -> String {
    block(path.as_str()).replace('\n', "\\n")
}
