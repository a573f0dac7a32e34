//! Giving a model one part of a long result, and telling it how to get the next.

use chimera_prompt::PartSize;

/// What is set aside for the last line of a part.
const NOTE: PartSize = PartSize { bytes: 100, lines: 2 };

/// The part of a result that a call asks for.
#[derive(Clone, Copy)]
pub(crate) struct Part {
    /// From 1.
    number: i64,
    /// The room for its text.
    pub(crate) size: PartSize,
}

impl Part {
    pub(crate) fn new(number: i64, result: PartSize) -> Part {
        let size = PartSize { bytes: result.bytes - NOTE.bytes, lines: result.lines - NOTE.lines };
        Part { number, size }
    }

    pub(crate) fn of(self, text: &str) -> Result<String, String> {
        self.among(&self.size.split(text))
    }

    pub(crate) fn among(self, parts: &[impl AsRef<str>]) -> Result<String, String> {
        let (number, count) = (self.number, parts.len());
        let Some((at, text)) = parts.iter().enumerate().find(|(at, _)| *at as i64 + 1 == number)
        else {
            return Err(format!("there is no part {number}; the parts run from 1 to {count}"));
        };
        let text = text.as_ref();
        Ok(if count == 1 {
            text.to_owned()
        } else if at + 1 == count {
            format!("{text}\n\n[Part {number} of {count}. This is the last.]")
        } else {
            format!(
                "{text}\n\n[Part {number} of {count}. For the next, call this tool again with the \
                 same input and \"part\": {}.]",
                number + 1
            )
        })
    }
}
