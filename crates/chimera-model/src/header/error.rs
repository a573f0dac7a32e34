use std::fmt;

use crate::text;

/// Characters of a key or a message. Either may quote a value as long as the header.
const QUOTED_CHARS: usize = 300;

/// A [`Header`](super::Header) does not fit the type that it was read into.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{} cannot be read: {problem}", self.place())]
pub struct HeaderError {
    key: Option<String>,
    problem: String,
}

impl HeaderError {
    /// The key at fault, such as `mcpServers.db.args[0]`. It is `None` for the header as a whole.
    pub fn key(&self) -> Option<&str> {
        self.key.as_deref()
    }

    fn place(&self) -> String {
        self.key().map_or("the header".to_owned(), |key| format!("`{key}` in the header"))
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

impl serde::de::Error for HeaderError {
    fn custom<T: fmt::Display>(problem: T) -> HeaderError {
        HeaderError { key: None, problem: printable(&problem.to_string()) }
    }
}
