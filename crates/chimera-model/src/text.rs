//! Showing text from a file, such as a description, without letting it act.

use std::borrow::Cow;

/// The encodings that a byte-order mark can announce.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Encoding {
    Utf8,
    Utf8WithMark,
    Utf16Le,
    Utf16Be,
}

/// A file's bytes as text, with no byte-order mark and `\n` for every line end.
#[derive(Clone, Debug)]
#[doc(hidden)]
pub struct Decoded<'a> {
    text: Cow<'a, str>,
    lossy: bool,
    encoding: Encoding,
    crlf: bool,
}

impl<'a> Decoded<'a> {
    /// Decodes UTF-8, or UTF-16 with a byte-order mark. Invalid bytes become U+FFFD.
    pub fn new(bytes: &'a [u8]) -> Decoded<'a> {
        let utf8 = |bytes| match str::from_utf8(bytes) {
            Ok(text) => (Cow::Borrowed(text), false),
            Err(_) => (String::from_utf8_lossy(bytes), true),
        };
        let utf16 = |bytes: &[u8], unit: fn([u8; 2]) -> u16| {
            let (pairs, odd) = bytes.as_chunks();
            let units: Vec<u16> = pairs.iter().copied().map(unit).collect();
            match String::from_utf16(&units) {
                Ok(text) if odd.is_empty() => (Cow::Owned(text), false),
                _ => (Cow::Owned(String::from_utf16_lossy(&units)), true),
            }
        };
        let (encoding, (mut text, lossy)) = match bytes {
            [0xEF, 0xBB, 0xBF, rest @ ..] => (Encoding::Utf8WithMark, utf8(rest)),
            [0xFF, 0xFE, rest @ ..] => (Encoding::Utf16Le, utf16(rest, u16::from_le_bytes)),
            [0xFE, 0xFF, rest @ ..] => (Encoding::Utf16Be, utf16(rest, u16::from_be_bytes)),
            _ => (Encoding::Utf8, utf8(bytes)),
        };
        let mut crlf = false;
        if text.contains('\r') {
            crlf = 2 * text.matches("\r\n").count() > text.matches('\n').count();
            text = text.replace("\r\n", "\n").replace('\r', "\n").into();
        }
        Decoded { text, lossy, encoding, crlf }
    }

    /// The text.
    pub fn as_str(&self) -> &str {
        &self.text
    }

    /// The offset in the text of the first byte that had to be replaced.
    pub fn first_invalid(&self) -> Option<usize> {
        self.lossy.then(|| self.text.find('\u{FFFD}').unwrap_or(self.text.len()))
    }

    /// Encodes `text` with the encoding and the usual line ends that this file was saved with.
    pub fn encode(&self, text: &str) -> Vec<u8> {
        let text = if self.crlf { text.replace('\n', "\r\n") } else { text.to_owned() };
        let marked = format!("\u{FEFF}{text}");
        match self.encoding {
            Encoding::Utf8 => text.into_bytes(),
            Encoding::Utf8WithMark => marked.into_bytes(),
            Encoding::Utf16Le => marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            Encoding::Utf16Be => marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        }
    }
}

/// Reads `1 true yes on` and `0 false no off`, trimmed and in any case.
#[doc(hidden)]
pub fn switch(word: &str) -> Option<bool> {
    match word.trim().to_ascii_lowercase().as_str() {
        "1" | "true" | "yes" | "on" => Some(true),
        "0" | "false" | "no" | "off" => Some(false),
        _ => None,
    }
}

/// Finds the characters that act on a terminal or hide from a reader, with their offsets.
///
/// These are control characters other than `\n` and `\t`, bidirectional controls,
/// invisible operators and tag characters. Emoji and the joiners that scripts need pass.
pub fn hidden(text: &str) -> impl Iterator<Item = (usize, char)> {
    const BLOCK: usize = 32;
    // The only emoji that are spelled with tag characters.
    const FLAGS: [&str; 3] = [
        "\u{1F3F4}\u{E0067}\u{E0062}\u{E0065}\u{E006E}\u{E0067}\u{E007F}",
        "\u{1F3F4}\u{E0067}\u{E0062}\u{E0073}\u{E0063}\u{E0074}\u{E007F}",
        "\u{1F3F4}\u{E0067}\u{E0062}\u{E0077}\u{E006C}\u{E0073}\u{E007F}",
    ];
    let mut flag_end = 0;
    // Most text is printable ASCII, which is skipped a block at a time.
    let is_plain = |block: &[u8]| {
        block.iter().fold(true, |plain, byte| plain & matches!(byte, b' '..=b'~' | b'\n'))
    };
    let blocks =
        text.as_bytes().chunks(BLOCK).enumerate().filter(move |(_, block)| !is_plain(block));
    let offsets = blocks.flat_map(|(number, block)| number * BLOCK..number * BLOCK + block.len());
    let offsets = offsets.filter(|&at| !matches!(text.as_bytes()[at], b' '..=b'~'));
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

/// The candidates that `word` could be a slip for, nearest first.
#[doc(hidden)]
pub fn near<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Vec<&'a str> {
    let word = word.to_lowercase();
    let length = word.chars().count();
    let slips = (length / 3).clamp(1, 3);
    let mut found: Vec<(usize, &str)> = candidates
        .into_iter()
        .filter(|candidate| candidate.chars().count().abs_diff(length) <= slips)
        .map(|candidate| (strsim::osa_distance(&word, &candidate.to_lowercase()), candidate))
        .filter(|&(distance, _)| distance <= slips)
        .collect();
    found.sort_unstable();
    found.dedup();
    found.into_iter().map(|(_, candidate)| candidate).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_encoding_decodes_and_is_written_back() {
        let utf16 =
            |unit: fn(u16) -> [u8; 2]| "\u{FEFF}é\r\n".encode_utf16().flat_map(unit).collect();
        let files: [Vec<u8>; 4] = [
            "é\n".into(),
            "\u{FEFF}é\r\n".into(),
            utf16(u16::to_le_bytes),
            utf16(u16::to_be_bytes),
        ];
        for bytes in files {
            let decoded = Decoded::new(&bytes);
            assert_eq!((decoded.as_str(), decoded.first_invalid()), ("é\n", None));
            assert_eq!(decoded.encode("é\n"), bytes);
        }
        assert_eq!(Decoded::new(b"caf\xE9").first_invalid(), Some(3));
    }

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
