use std::fmt;

use crate::text;

/// Characters of a key or a message. Either may quote a value as long as the header.
const QUOTED_CHARS: usize = 300;

/// A [`Header`](super::Header) does not fit the type that it was read into.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct HeaderError {
    key: Option<String>,
    problem: String,
}

impl HeaderError {
    /// The key at fault, such as `mcpServers.db.args[0]`. It is `None` for the header as a whole.
    pub fn key(&self) -> Option<&str> {
        self.key.as_deref()
    }

    /// Puts `step`, a key or an `[index]`, in front of the path so far.
    pub(super) fn under(self, step: &str) -> HeaderError {
        let step = printable(step);
        let key = match self.key {
            None => step,
            Some(rest) if rest.starts_with('[') => step + &rest,
            Some(rest) => format!("{step}.{rest}"),
        };
        HeaderError { key: Some(key), ..self }
    }
}

fn printable(quoted: &str) -> String {
    text::one_line(&text::shorten(quoted, QUOTED_CHARS))
}

impl fmt::Display for HeaderError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.key {
            Some(key) => write!(f, "`{key}` in the header cannot be read: {}", self.problem),
            None => write!(f, "the header cannot be read: {}", self.problem),
        }
    }
}

impl std::error::Error for HeaderError {}

impl serde::de::Error for HeaderError {
    fn custom<T: fmt::Display>(problem: T) -> HeaderError {
        HeaderError { key: None, problem: printable(&problem.to_string()) }
    }
}
