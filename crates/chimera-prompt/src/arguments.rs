//! The words that follow the name of a skill.

/// What a skill is called with: a line of text, or words that are already split.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Arguments {
    pub(crate) line: String,
    pub(crate) words: Vec<String>,
}

/// Splits with shell quoting, or at spaces if a quote is not closed.
impl From<&str> for Arguments {
    fn from(line: &str) -> Arguments {
        // `#12` is an argument here, not a comment, so the `#` is hidden behind a noncharacter.
        const HASH: &str = "\u{FDD0}";
        let words = match shlex::split(&line.replace('#', HASH)) {
            Some(words) => words.iter().map(|word| word.replace(HASH, "#")).collect(),
            None => line.split_whitespace().map(str::to_owned).collect(),
        };
        Arguments { line: line.trim().to_owned(), words }
    }
}

impl From<&String> for Arguments {
    fn from(line: &String) -> Arguments {
        line.as_str().into()
    }
}

impl From<String> for Arguments {
    fn from(line: String) -> Arguments {
        line.as_str().into()
    }
}

impl From<Vec<String>> for Arguments {
    fn from(words: Vec<String>) -> Arguments {
        Arguments { line: words.join(" "), words }
    }
}
