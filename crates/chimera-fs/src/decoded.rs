//! Bytes to text, and back in the form that the file was saved in.

use std::borrow::Cow;

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};

/// A file's bytes as text, with no byte-order mark and `\n` for every line end.
#[derive(Clone, Debug)]
pub struct Decoded<'a> {
    text: Cow<'a, str>,
    lossy: bool,
    /// The encoding that the file's byte-order mark announced, if it had one.
    mark: Option<&'static Encoding>,
    crlf: bool,
}

impl<'a> Decoded<'a> {
    /// Decodes UTF-8, or UTF-16 with a byte-order mark. Invalid bytes become U+FFFD.
    pub fn new(bytes: &'a [u8]) -> Decoded<'a> {
        let (mut text, _, lossy) = UTF_8.decode(bytes);
        let mark = Encoding::for_bom(bytes).map(|(encoding, _)| encoding);
        let mut crlf = false;
        if text.contains('\r') {
            crlf = 2 * text.matches("\r\n").count() > text.matches('\n').count();
            text = text.replace("\r\n", "\n").replace('\r', "\n").into();
        }
        Decoded { text, lossy, mark, crlf }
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
        let Some(encoding) = self.mark else { return text.into_bytes() };
        let marked = format!("\u{FEFF}{text}");
        // `encoding_rs` reads UTF-16 but does not write it.
        if encoding == UTF_16LE {
            marked.encode_utf16().flat_map(u16::to_le_bytes).collect()
        } else if encoding == UTF_16BE {
            marked.encode_utf16().flat_map(u16::to_be_bytes).collect()
        } else {
            marked.into_bytes()
        }
    }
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
        assert_eq!(Decoded::new(b"\xFF\xFEa\0b").first_invalid(), Some(1));
    }
}
