//! The words that follow the name of a skill.

/// What a skill is called with: a line of text, or words that are already split.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Arguments {
    pub(crate) line: String,
    pub(crate) words: Vec<String>,
}

/// Splits at spaces outside quotes, and leaves all else as it was typed.
///
/// This is a person's text and no shell command, so `C:\work` keeps its backslash and `isn't` its
/// apostrophe. A quote counts only if it starts a word or follows `=`, and is closed.
impl From<&str> for Arguments {
    fn from(line: &str) -> Arguments {
        Arguments { line: line.trim().to_owned(), words: split(line) }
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

fn split(mut rest: &str) -> Vec<String> {
    let mut words = Vec::new();
    let mut word: Option<String> = None;
    // A quote that is not closed once is not looked for again, which keeps this linear.
    let mut quotes = vec!['"', '\''];
    while let Some(c) = rest.chars().next() {
        rest = &rest[c.len_utf8()..];
        if c.is_whitespace() {
            words.extend(word.take());
            continue;
        }
        let word = word.get_or_insert_default();
        if quotes.contains(&c) && (word.is_empty() || word.ends_with('=')) {
            if let Some((quoted, after)) = close(rest, c) {
                word.push_str(&quoted.replace(&format!("\\{c}"), &c.to_string()));
                rest = after;
                continue;
            }
            quotes.retain(|&quote| quote != c);
        }
        word.push(c);
    }
    words.extend(word);
    words
}

/// Splits `text` at the `quote` that closes it, which is the first that no letter or digit follows.
///
/// Escaped quotes come in pairs, as in `"say \"hi\""`. A lone one ends a path, as in `"C:\a b\"`.
fn close(text: &str, quote: char) -> Option<(&str, &str)> {
    let mut in_pair = false;
    for (at, _) in text.match_indices(quote) {
        let (before, after) = (&text[..at], &text[at + quote.len_utf8()..]);
        let ends_word = !after.starts_with(char::is_alphanumeric);
        if before.ends_with('\\') && (in_pair || !ends_word) {
            in_pair = !in_pair;
        } else if ends_word {
            return Some((before, after));
        }
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn backslashes_and_apostrophes_stay_as_typed() {
        for line in [r"C:\work\a.txt \\host\share\ \d+", "Ann's login isn't", "5\" or 6\" 'tis #1"]
        {
            assert_eq!(split(line), line.split(' ').collect::<Vec<_>>());
        }
    }

    #[test]
    fn quotes_make_one_word() {
        let cases: [(&str, &[&str]); 7] = [
            (r#" "two words"  'two words' "#, &["two words", "two words"]),
            (r#"Ann's "two words" isn't"#, &["Ann's", "two words", "isn't"]),
            ("'Ann's login' '' x", &["Ann's login", "", "x"]),
            (r#"--title="a b" "c d"/e"#, &["--title=a b", "c d/e"]),
            (r#""C:\a b\" "\\c\d e""#, &[r"C:\a b\", r"\\c\d e"]),
            (r#""say \"hi\" now" x"#, &[r#"say "hi" now"#, "x"]),
            (r#""open 'a b'"#, &["\"open", "a b"]),
        ];
        for (line, words) in cases {
            assert_eq!(split(line), words, "{line}");
        }
    }
}
