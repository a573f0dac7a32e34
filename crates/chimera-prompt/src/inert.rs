//! Text for another program, which may take it for a template.
//!
//! OpenCode runs the `` !`…` `` of an MCP prompt, attaches its `@path` and replaces its `$2`. Which
//! marks a program acts on cannot be known, so those of every harness are disarmed.

use chimera_model::Harness;

use crate::harnesses::SYNTAX;
use crate::marks::Sign;

/// What tells a model how to read text that [`inert`] has changed. It is inert itself.
pub const INERT_NOTE: &str = "Above, full-width signs such as ！, ＠, ＄ and ＃ stand for the ordinary ones. Write the ordinary ones.";

/// Swaps each sign that starts a harness's mark for its full-width form.
///
/// The result stays inert whatever inert text is put before or after it.
///
/// ```
/// let text = chimera_prompt::inert("Run !`ls` on @a.md for $2. Mail me@a.io, now!\n");
/// assert_eq!(text, "Run ！`ls` on ＠a.md for ＄2. Mail me@a.io, now!\n");
/// ```
pub fn inert(text: &str) -> String {
    let mut disarmed = String::with_capacity(text.len());
    for (at, c) in text.char_indices() {
        let sign = Sign { before: &text[..at], text: &text[at..] };
        let acts_on_it = |&harness: &Harness| (SYNTAX.get(harness).acts_on)(sign);
        let is_live = c.is_ascii_punctuation() && Harness::ALL.iter().any(acts_on_it);
        disarmed.push(if is_live { full_width(c) } else { c });
    }
    disarmed
}

/// Like [`inert`], for text that will follow words which are not inert, such as a user's.
///
/// Those may end in the start of a mark. So the text cannot go on with the backtick of a command,
/// nor lead an attached path to a hidden file or out of its folder. Nor can it add a digit to the `$1`
/// that stands for them.
///
/// ```
/// use chimera_prompt::inert_after_unknown;
///
/// assert_eq!(inert_after_unknown("` ls `a`"), "｀ ls `a`");
/// assert_eq!(inert_after_unknown("00"), "０0");
/// assert_eq!(inert_after_unknown("/../.env and ./a"), "/．．/．env and ./a");
/// ```
pub fn inert_after_unknown(text: &str) -> String {
    let text = inert(text);
    let (word, rest) = text.split_at(text.find([' ', '\t', '\n']).unwrap_or(text.len()));
    let disarm = |(at, c): (usize, char)| {
        let (before, after) = (&word[..at], &text[at + c.len_utf8()..]);
        // More such words may follow the end, and be empty.
        let is_live = match c {
            '`' | '0'..='9' => before.is_empty(),
            '.' => before.ends_with('/') || after.starts_with('/') || after.is_empty(),
            _ => false,
        };
        if is_live { full_width(c) } else { c }
    };
    String::from_iter(word.char_indices().map(disarm)) + rest
}

/// Unicode has the full-width forms in the order of ASCII, starting with `！`.
fn full_width(sign: char) -> char {
    let form = u32::from(sign) - u32::from('!') + u32::from('！');
    char::from_u32(form).unwrap_or(char::REPLACEMENT_CHARACTER)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::marks;

    #[test]
    fn no_harness_finds_a_snippet_or_a_mention() {
        let body = "!`a` Hi!`b` !{c} x@{d} @e.md (@f.md) é@g.md #file:h.md\n```!\ni\n```";
        for &harness in Harness::ALL {
            assert_eq!(marks::find(&inert(body), SYNTAX.get(harness).mark), []);
        }
        assert_eq!(inert(body).matches(['!', '@', '#']).count(), 0);
        assert_eq!(inert(INERT_NOTE), INERT_NOTE);
    }

    #[test]
    fn the_note_explains_each_sign_that_is_swapped() {
        // At the end of a text, a sign may start any mark that it is the first of.
        for sign in ('!'..='~').filter(char::is_ascii_punctuation) {
            let swapped = inert(&sign.to_string());
            assert!(swapped.is_ascii() || INERT_NOTE.contains(&swapped), "{sign}");
        }
    }

    #[test]
    fn two_texts_do_not_make_a_mark_between_them() {
        for (first, second, joined) in [
            ("!", "`a`", "！`a`"),
            ("a", "@b.md", "a＠b.md"),
            ("@", "b.md", "＠b.md"),
            ("$", "2", "＄2"),
            ("$ARGU", "MENTS", "＄ARGUMENTS"),
        ] {
            assert_eq!(inert(first) + &inert(second), joined);
        }
    }

    #[test]
    fn other_uses_of_the_signs_stay() {
        let text = "#!/bin/sh\n[ a != b ] && echo $HOME ${1} $API_KEY! `@types/node` a @ b ![i](j)";
        assert_eq!(inert(text), text);
    }
}
