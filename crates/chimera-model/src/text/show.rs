//! Showing text from a file, such as a description, without letting it act.

use std::borrow::Cow;

/// Finds the characters that act on a terminal or hide from a reader, with their offsets.
///
/// These are control characters other than `\n` and `\t`, bidirectional controls,
/// invisible operators and tag characters. Emoji and the joiners that scripts need pass.
pub fn hidden(text: &str) -> impl Iterator<Item = (usize, char)> {
    // The only emoji that are spelled with tag characters.
    const FLAGS: [&str; 3] = [
        "\u{1F3F4}\u{E0067}\u{E0062}\u{E0065}\u{E006E}\u{E0067}\u{E007F}",
        "\u{1F3F4}\u{E0067}\u{E0062}\u{E0073}\u{E0063}\u{E0074}\u{E007F}",
        "\u{1F3F4}\u{E0067}\u{E0062}\u{E0077}\u{E006C}\u{E0073}\u{E007F}",
    ];
    let mut flag_end = 0;
    let first = next_unusual(text.as_bytes(), 0);
    let offsets = std::iter::successors(first, |at| next_unusual(text.as_bytes(), at + 1));
    offsets.filter_map(|at| Some((at, text.get(at..)?.chars().next()?))).filter(move |&(at, c)| {
        match c {
            '\n' | '\t' => false,
            '\u{1F3F4}' => {
                let flag = FLAGS.iter().find(|flag| text[at..].starts_with(**flag));
                flag_end = at + flag.map_or(0, |flag| flag.len());
                false
            }
            '\u{E0000}'..='\u{E007F}' => at >= flag_end,
            '\u{61C}' | '\u{200E}' | '\u{200F}' | '\u{2028}'..='\u{202E}' => true,
            '\u{2060}'..='\u{206F}' | '\u{FEFF}' | '\u{FFF9}'..='\u{FFFB}' => true,
            '\u{FFFE}' | '\u{FFFF}' => true,
            _ => c.is_control(),
        }
    })
}

/// The first byte from `start` on that is no printable ASCII or line end.
///
/// Most text has few, so it is skipped a block at a time. Inlined into a crate that is built for
/// size, that loop would not be vectorised.
#[inline(never)]
fn next_unusual(bytes: &[u8], start: usize) -> Option<usize> {
    const BLOCK: usize = 32;
    let is_usual = |byte: &u8| matches!(byte, b' '..=b'~' | b'\n');
    let (blocks, _) = bytes[start..].as_chunks::<BLOCK>();
    let is_plain =
        |block: &&[u8; BLOCK]| block.iter().fold(true, |plain, byte| plain & is_usual(byte));
    let start = start + BLOCK * blocks.iter().take_while(is_plain).count();
    Some(start + bytes[start..].iter().position(|byte| !is_usual(byte))?)
}

/// Whether `c` takes no room, so that text looks the same with it and without.
pub fn is_zero_width(c: char) -> bool {
    matches!(
        c,
        '\u{AD}' | '\u{200B}'..='\u{200F}' | '\u{2060}' | '\u{FE00}'..='\u{FE0F}' | '\u{FEFF}'
    )
}

/// Replaces each [`hidden`] character with a visible escape such as `\u{1b}`.
pub fn reveal(text: &str) -> Cow<'_, str> {
    let mut shown = String::new();
    let mut copied = 0;
    for (at, c) in hidden(text) {
        shown.push_str(&text[copied..at]);
        shown.extend(c.escape_unicode());
        copied = at + c.len_utf8();
    }
    if copied == 0 { Cow::Borrowed(text) } else { Cow::Owned(shown + &text[copied..]) }
}

/// Makes `text` one [revealed](reveal) line, with single spaces between its words.
pub fn one_line(text: &str) -> String {
    let breaks = |c: char| c.is_ascii_whitespace() || "\u{B}\u{85}\u{2028}\u{2029}".contains(c);
    let words: Vec<&str> = text.split(breaks).filter(|word| !word.is_empty()).collect();
    reveal(&words.join(" ")).into_owned()
}

/// Cuts `text` to at most `max_chars` characters, the last of which is then `…`.
pub fn shorten(text: &str, max_chars: usize) -> Cow<'_, str> {
    let mut starts = text.char_indices().map(|(at, _)| at);
    match max_chars.checked_sub(1).map(|last| (starts.nth(last), starts.next())) {
        None => Cow::Borrowed(""),
        Some((Some(cut), Some(_))) => Cow::Owned(format!("{}…", &text[..cut])),
        Some(_) => Cow::Borrowed(text),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn hidden_characters_become_visible() {
        assert_eq!(
            reveal("a\x1b[2J\u{9b}\u{202E}\u{E0041}\r"),
            r"a\u{1b}[2J\u{9b}\u{202e}\u{e0041}\u{d}"
        );
        assert_eq!(reveal("🏴\u{E0061}\u{E007F}"), r"🏴\u{e0061}\u{e007f}");
    }

    #[test]
    fn emoji_and_scripts_pass() {
        let text = "👩\u{200D}💻 ❤\u{FE0F} می\u{200C}خواهم 技能 🏴\u{E0067}\u{E0062}\u{E0073}\u{E0063}\u{E0074}\u{E007F}";
        assert_eq!(reveal(text), text);
    }

    #[test]
    fn shortening_counts_characters() {
        assert_eq!([0, 1, 2, 3].map(|max| shorten("äöü", max)), ["", "…", "ä…", "äöü"]);
    }
}
