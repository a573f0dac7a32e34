//! Counting things in words, and fitting words into columns.

use std::collections::BTreeMap;

use chimera_interop::Diagnostic;
use chimera_model::text;
use textwrap::WordSeparator;
use textwrap::core::break_words;
use textwrap::wrap_algorithms::wrap_first_fit;

/// Text is not wrapped narrower than this, whatever stands before it.
const NARROWEST: usize = 20;
/// Stands for a space at which no line may end. Printable text never holds this character.
const GLUE: &str = "\u{FFFF}";
/// How many words of a folder's name are looked through for the rest of a path.
const FOLDER_WORDS: usize = 3;

/// `1 skill`, `2 skills`.
pub(crate) fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// `12,345`.
pub(crate) fn thousands(number: usize) -> String {
    match number {
        ..1000 => number.to_string(),
        _ => format!("{},{:03}", thousands(number / 1000), number % 1000),
    }
}

/// `a, b and c`.
pub(crate) fn enumerate(words: &[&str]) -> String {
    match words {
        [most @ .., last] if !most.is_empty() => format!("{} and {last}", most.join(", ")),
        _ => words.concat(),
    }
}

/// Adds up the numbers of each key.
pub(crate) fn totals<K: Ord>(numbers: impl IntoIterator<Item = (K, usize)>) -> BTreeMap<K, usize> {
    let mut totals = BTreeMap::new();
    for (key, number) in numbers {
        *totals.entry(key).or_default() += number;
    }
    totals
}

/// `1 error, 2 notes`.
pub(crate) fn tally(diagnostics: &[Diagnostic]) -> String {
    let totals =
        totals(diagnostics.iter().map(|diagnostic| (diagnostic.severity(), 1))).into_iter().rev();
    Vec::from_iter(totals.map(|(severity, number)| count(number, severity.as_str()))).join(", ")
}

/// The columns that `text` takes on a terminal.
pub(crate) fn columns(text: &str) -> usize {
    textwrap::core::display_width(&text::reveal(text))
}

/// Breaks `text` into printable lines of `width` columns. A longer path or command overflows, to be copied whole.
pub(crate) fn wrap(text: &str, width: usize) -> Vec<String> {
    let (text, width) = (glue_commands(&glue_paths(&text::one_line(text))), width.max(NARROWEST));
    let words = WordSeparator::AsciiSpace.find_words(&text);
    let words: Vec<_> = words
        .flat_map(|word| {
            if is_path(&word) || word.contains(GLUE) {
                vec![word]
            } else {
                break_words([word], width)
            }
        })
        .collect();
    let lines = wrap_first_fit(&words, &[width as f64]).into_iter().map(|words| {
        let line: String = words.iter().flat_map(|word| [word.word, word.whitespace]).collect();
        line.trim_end().replace(GLUE, " ")
    });
    lines.collect()
}

fn is_path(word: &str) -> bool {
    word.contains(std::path::is_separator)
}

/// Makes one word of a path that has spaces, such as `~/Library/Application Support/Code`.
fn glue_paths(text: &str) -> String {
    let words: Vec<&str> = text.split(' ').collect();
    let (mut glued, mut path_end) = (String::new(), 0);
    for (index, word) in words.iter().enumerate() {
        if index > 0 {
            glued += if index <= path_end { GLUE } else { " " };
        }
        glued += word;
        if is_path(word) && !word.ends_with([',', ';', ':', '`']) {
            let mut ahead = words.iter().enumerate().skip(index + 1).take(FOLDER_WORDS);
            let rest = ahead.find(|(_, word)| is_path(word));
            let rest = rest.filter(|(_, word)| word.starts_with(char::is_alphanumeric));
            path_end = rest.map_or(path_end, |(index, _)| index);
        }
    }
    glued
}

/// Makes one word of each command of ours that `text` suggests.
fn glue_commands(text: &str) -> String {
    let glue = |span: &str| match span.starts_with("chimera-interop ") && span.ends_with('`') {
        true => span.replace(' ', GLUE),
        false => span.to_owned(),
    };
    text.split_inclusive('`').map(glue).collect()
}

/// Pads `text` to `width` columns.
pub(crate) fn pad(text: &str, width: usize) -> String {
    format!("{text}{}", " ".repeat(width.saturating_sub(columns(text))))
}

/// Cuts `text` to `width` columns.
pub(crate) fn cut(text: &str, width: usize) -> String {
    let fits = (0..=width)
        .rev()
        .map(|chars| text::shorten(text, chars))
        .find(|short| columns(short) <= width);
    fits.unwrap_or_default().into_owned()
}

/// Cuts the middle out of `text` to leave `width` columns, since a command's end names its script.
pub(crate) fn cut_middle(text: &str, width: usize) -> String {
    if columns(text) <= width {
        return text.to_owned();
    }
    let start = cut(text, width / 2);
    let ends = text.char_indices().rev().map(|(at, _)| &text[at..]);
    let end = ends.take(width).take_while(|end| columns(&start) + columns(end) <= width).last();
    start + end.unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_path_is_never_broken() {
        for path in ["~/a-folder/with-a-long-name/SKILL.md", "~/Library/My Own Skills/a b/SKILL.md"]
        {
            assert_eq!(wrap(&format!("it is {path} here"), 20), ["it is", path, "here"]);
        }
    }

    #[test]
    fn a_suggested_command_is_never_broken() {
        let lines = wrap("so run `chimera-interop why NAME` and `then this one` too", 20);
        assert_eq!(lines, ["so run", "`chimera-interop why NAME`", "and `then this one`", "too"]);
    }

    #[test]
    fn other_text_keeps_to_the_width() {
        assert_eq!(wrap(&"技".repeat(12), 20), ["技".repeat(10), "技".repeat(2)]);
        assert_eq!(wrap("one/folder, another/folder", 20), ["one/folder,", "another/folder"]);
        assert_eq!(wrap("", 20), [""]);
    }
}
