//! Bytes to text, and back in the form that the file was saved in.

use std::borrow::Cow;

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};

/// What the mark at the start of a file says of its encoding.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ByteOrderMark {
    /// UTF-8, which needs no mark.
    Utf8,
    /// UTF-16, in either byte order.
    Utf16,
}

/// A file's bytes as text, with no byte-order mark and `\n` for every line end.
#[derive(Clone, Debug)]
pub struct Decoded<'a> {
    saved: Cow<'a, str>,
    /// `saved` with its line ends replaced, if any is not `\n`.
    unified: Option<String>,
    lossy: bool,
    /// The encoding that the file's byte-order mark announced, if it had one.
    mark: Option<&'static Encoding>,
}

impl<'a> Decoded<'a> {
    /// Decodes UTF-8, or UTF-16 with a byte-order mark. Invalid bytes become U+FFFD.
    pub fn new(bytes: &'a [u8]) -> Decoded<'a> {
        let (saved, _, lossy) = UTF_8.decode(bytes);
        let mark = Encoding::for_bom(bytes).map(|(encoding, _)| encoding);
        let has_return = memchr::memchr(b'\r', saved.as_bytes()).is_some();
        let unified = has_return.then(|| saved.replace("\r\n", "\n").replace('\r', "\n"));
        Decoded { saved, unified, lossy, mark }
    }

    /// The text.
    pub fn as_str(&self) -> &str {
        self.unified.as_deref().unwrap_or(&self.saved)
    }

    /// The text with the line ends that it was saved with.
    pub fn as_saved(&self) -> &str {
        &self.saved
    }

    /// The byte-order mark that the file started with.
    pub fn mark(&self) -> Option<ByteOrderMark> {
        Some(if self.mark? == UTF_8 { ByteOrderMark::Utf8 } else { ByteOrderMark::Utf16 })
    }

    /// The offset in the text of the first byte that had to be replaced.
    pub fn first_invalid(&self) -> Option<usize> {
        let text = self.as_str();
        self.lossy.then(|| text.find('\u{FFFD}').unwrap_or(text.len()))
    }

    /// Encodes `text` with the encoding and the usual line ends that this file was saved with.
    pub fn encode(&self, text: &str) -> Vec<u8> {
        let crlf = 2 * self.saved.matches("\r\n").count() > self.saved.matches('\n').count();
        let text = if crlf { text.replace('\n', "\r\n") } else { text.to_owned() };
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
        let (utf8, utf16) = (Some(ByteOrderMark::Utf8), Some(ByteOrderMark::Utf16));
        for (bytes, mark) in files.into_iter().zip([None, utf8, utf16, utf16]) {
            let decoded = Decoded::new(&bytes);
            assert_eq!(decoded.mark(), mark);
            assert_eq!((decoded.as_str(), decoded.first_invalid()), ("é\n", None));
            assert_eq!(decoded.encode("é\n"), bytes);
        }
        assert_eq!(Decoded::new(b"caf\xE9").first_invalid(), Some(3));
        assert_eq!(Decoded::new(b"\xFF\xFEa\0b").first_invalid(), Some(1));
    }
}
