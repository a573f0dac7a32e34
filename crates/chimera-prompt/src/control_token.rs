//! Telling a control token, however it is disguised, from code that resembles one.

use unicode_normalization::char::{decompose_compatible, is_combining_mark};

/// The letters of the tags that this crate writes.
const OWN_TAGS: [&str; 6] = [
    "availableagents",
    "availableskills",
    "untrustedprojectdata",
    "agentmemory",
    "skillcontent",
    "skillresources",
];

/// Tags that chat templates and hosts give meaning to, in any case and with `-` or `_`.
#[rustfmt::skip]
const CHAT_TAGS: &[&str] = &[
    "system", "system_reminder", "think", "bos", "eos", "im_start", "im_end",
    "start_of_turn", "end_of_turn", "start_of_image", "end_of_image",
    "beginning_of_sentence", "end_of_sentence",
    "tool_call", "tool_calls", "tool_use", "tool_response", "tool_result", "tool_results",
    "function_call", "function_calls", "function_results",
    "start_function_call", "end_function_call", "start_function_response", "end_function_response",
    "minimax:tool_call", "seed:bos", "seed:eos", "seed:think", "seed:tool_call",
];

/// Control tokens in square brackets. In any other case, they are an index or a list in code.
#[rustfmt::skip]
const SQUARE_TOKENS: &[&str] = &[
    "INST", "THINK", "gMASK", "SYSTEM_PROMPT",
    "AVAILABLE_TOOLS", "TOOL_CALLS", "TOOL_RESULTS", "TOOL_CONTENT",
];

/// A kind of opening bracket.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Bracket {
    Angle,
    Square,
    Round,
}

impl Bracket {
    pub(crate) fn of(c: char) -> Option<Bracket> {
        match c {
            '<' | '＜' | '﹤' => Some(Bracket::Angle),
            '[' | '［' => Some(Bracket::Square),
            '(' | '（' | '﹙' => Some(Bracket::Round),
            _ => None,
        }
    }

    /// A character that a reader takes for this bracket, and a parser does not.
    pub(crate) fn look_alike(self) -> char {
        match self {
            Bracket::Angle => '‹',
            Bracket::Square => '⟦',
            Bracket::Round => '⟮',
        }
    }

    /// The ways to read the text after this bracket. The first leaves out each unseen character,
    /// and the second, if it differs, takes each for a space.
    pub(crate) fn readings(self, after: &str) -> Vec<String> {
        // Stopping at the next bracket of this kind keeps a pass over a whole text linear.
        let end = after.find(|c| Bracket::of(c) == Some(self)).unwrap_or(after.len());
        let mut readings = vec![String::new(), String::new()];
        for written in after[..end].chars() {
            decompose_compatible(written, |c| {
                let seen =
                    if written.is_ascii() || !written.is_whitespace() { plain(c) } else { None };
                readings[0].extend(seen);
                readings[1].push(seen.unwrap_or(' '));
            });
            if matches!(
                (self, written),
                (Bracket::Angle, '>') | (Bracket::Square, ']') | (Bracket::Round, ')')
            ) {
                break;
            }
        }
        readings.dedup();
        readings
    }
}

/// What a reader takes a decomposed character for, or `None` if they may pass over it.
fn plain(c: char) -> Option<char> {
    match c {
        '\u{2010}'..='\u{2015}' | '\u{2212}' => Some('-'),
        '\u{2044}' | '\u{2215}' => Some('/'),
        '\u{2236}' | '\u{A789}' | '\u{2D0}' => Some(':'),
        // The Hangul fillers are the only invisible characters that count as letters.
        '\u{115F}' | '\u{1160}' => None,
        _ if c.is_ascii_graphic() || c.is_ascii_whitespace() => Some(c),
        _ => Some(c).filter(|&c| c.is_alphanumeric() && !is_combining_mark(c)),
    }
}

/// Whether `seen` starts with the lower-case `word`.
///
/// Any letter of another script counts as a look-alike. Two characters must really match, or all
/// Chinese text would spell every word.
fn spells(mut seen: impl Iterator<Item = char>, word: &str) -> bool {
    let mut strangers = 0;
    let matches = word.chars().all(|expected| match seen.next() {
        Some(c) if !c.is_ascii() && expected.is_alphabetic() => {
            strangers += 1;
            true
        }
        c => c.is_some_and(|c| c.eq_ignore_ascii_case(&expected)),
    });
    matches && strangers + 1 < word.len()
}

/// What follows an opening bracket, read as a tag.
pub(crate) struct Tag<'a> {
    pub(crate) closing: bool,
    pub(crate) name: &'a str,
    rest: &'a str,
}

impl<'a> Tag<'a> {
    pub(crate) fn read(after: &'a str) -> Tag<'a> {
        let inside = after.trim_start_matches(|c: char| c.is_whitespace() || "/\\".contains(c));
        let end = inside.find(|c: char| !c.is_alphanumeric() && !"-_:".contains(c));
        let (name, rest) = inside.split_at(end.unwrap_or(inside.len()));
        Tag { closing: after[..after.len() - inside.len()].contains('/'), name, rest }
    }

    /// Whether it goes on as a tag does, unlike `<sys/types.h>` and `i<s && j<t`.
    fn is_well_formed(&self) -> bool {
        let next = self.rest.trim_start();
        let past_word = next.trim_start_matches(|c: char| c.is_alphanumeric() || "-_".contains(c));
        let has_attribute = past_word.len() < next.len() && past_word.starts_with('=');
        let is_left_open = self.closing && (next.is_empty() || next.len() < self.rest.len());
        next.starts_with('>') || next.starts_with("/>") || has_attribute || is_left_open
    }

    /// Whether it is a type's argument, as in `Arc<System>`.
    fn is_type_argument(&self, before: &str) -> bool {
        !self.closing
            && before.ends_with(|c: char| c.is_ascii_alphanumeric() || c == ':')
            && self.name.starts_with(|c: char| c.is_ascii_uppercase())
            && self.name.contains(|c: char| c.is_ascii_lowercase())
            && self.name.chars().all(|c| c.is_ascii_alphanumeric())
    }

    /// Whether it is one of [`OWN_TAGS`], however its words are joined.
    fn is_own(&self) -> bool {
        // A model may take `</agent memory, etc>` for a closing tag, though no parser would.
        let rest = if self.closing { self.rest } else { "" };
        let words = [self.name, rest]
            .into_iter()
            .flat_map(|part| part.split(|c: char| !c.is_alphanumeric()));
        let letters = words.clone().flat_map(str::chars);
        let is_whole = |tag: &str| {
            let mut ends = words.clone().scan(0, |end, word| {
                *end += word.chars().count();
                Some(*end)
            });
            if self.closing {
                ends.any(|end| end == tag.len())
            } else {
                ends.last() == Some(tag.len())
            }
        };
        (self.closing || self.is_well_formed())
            && OWN_TAGS.iter().any(|tag| spells(letters.clone(), tag) && is_whole(tag))
    }

    fn is_chat_tag(&self, before: &str) -> bool {
        match self.name {
            "function" if !self.closing => self.rest.starts_with('='),
            "function" | "s" => self.is_well_formed(),
            // In `analysis/<system>/plan.md` it is a placeholder.
            "system" if !self.closing && before.ends_with('/') => false,
            "SYS" => before.ends_with('<') && self.is_well_formed(),
            name => {
                let name = name.to_ascii_lowercase().replace('-', "_");
                CHAT_TAGS.contains(&name.as_str()) && self.is_well_formed()
            }
        }
    }
}

/// Whether it is `<|im_start|>`, `<|turn>` or `<turn|>`, and not an operator such as `<|--` or `<|>`.
fn is_bar_token(after: &str) -> bool {
    let after = after.trim_start_matches('/');
    let (word, rest) = after.split_at(after.find([' ', '\t', '\n', '>']).unwrap_or(after.len()));
    let has_name = word.contains(|c: char| c.is_alphanumeric() || c == '"');
    let is_closed = rest.starts_with('>');
    has_name
        && match word.strip_prefix('|') {
            Some(name) => is_closed || name.contains('|'),
            None => is_closed && word.ends_with('|'),
        }
}

/// Whether `bracket`, between `before` and a [reading](Bracket::readings), starts a control token.
pub(crate) fn is_control(before: &str, bracket: Bracket, after: &str) -> bool {
    let tag = Tag::read(after);
    match bracket {
        Bracket::Round => false,
        Bracket::Square => {
            SQUARE_TOKENS.contains(&tag.name) && tag.rest.trim_start().starts_with(']')
        }
        Bracket::Angle if is_bar_token(after) => true,
        Bracket::Angle if tag.is_type_argument(before) => false,
        Bracket::Angle => {
            // With its space, `a < system > b` is a comparison.
            let is_tight = tag.closing || after.starts_with(tag.name);
            tag.is_own() || (is_tight && tag.is_chat_tag(before))
        }
    }
}

/// Whether a round bracket and then this reading is one of the labels that a listing adds.
pub(crate) fn is_label(after: &str) -> bool {
    let seen = after.chars().filter(|&c| c.is_alphanumeric() || ":)".contains(c));
    spells(seen.clone(), "source:") || spells(seen, "notools)")
}
