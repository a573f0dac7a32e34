//! Fields of an `awk` program, which Claude Code takes for the positions of arguments.

use std::ops::Range;

/// The first field of each `awk` program in `text`, from the offset `from` on.
pub(super) fn fields(text: &str, mut from: usize) -> Vec<Range<usize>> {
    let mut fields = Vec::new();
    while let Some(at) = text[from..].find("awk ") {
        from += at + "awk ".len();
        let (length, field) = first_field(&text[from..]);
        if let Some(start) = field.map(|at| from + at) {
            let digits = text[start + 1..].bytes().take_while(u8::is_ascii_digit).count();
            fields.push(start..start + 1 + digits);
        }
        from += length;
    }
    fields
}

/// Reads the words that follow `awk`. Gives their length, and where their first `$N` is.
///
/// Only the program counts, which is in single quotes. In `-v name='$1'` the argument is meant.
fn first_field(words: &str) -> (usize, Option<usize>) {
    if !words.starts_with(['-', '\'']) {
        return (0, None);
    }
    let mut start = 0;
    loop {
        let rest = &words[start..];
        let (outside, rest) = rest.split_at(rest.find(['\'', '\n', '`']).unwrap_or(rest.len()));
        start += outside.len();
        let Some((quoted, _)) = rest.strip_prefix('\'').and_then(|rest| rest.split_once('\''))
        else {
            return (start, None);
        };
        let end = start + quoted.len() + "''".len();
        // The program is the first word in quotes that belongs to no option.
        if !outside.ends_with('=') && !outside.trim_end().ends_with("-F") {
            let is_field = |&at: &usize| {
                words[at + 1..].starts_with(|c: char| c.is_ascii_digit())
                    && !words[..at].ends_with('\\')
            };
            return (end, quoted.match_indices('$').map(|(at, _)| start + 1 + at).find(is_field));
        }
        start = end;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_field_of_the_program_counts() {
        for words in ["'{print $1}'", "-F'|' '{print $1}'", "-v a='$2' '{\n print $1\n}'"] {
            assert_eq!(first_field(words).1, words.find("$1"), "{words}");
        }
        for words in ["'{print \\$1, $(2), $NF}' | grep '$1'", "-f a.awk $1\necho '$1'", "is '$1'"]
        {
            assert_eq!(first_field(words).1, None, "{words}");
        }
    }

    #[test]
    fn what_was_read_is_not_read_again() {
        assert_eq!(first_field("-awk -awk -\n'").0, "-awk -awk -".len());
    }
}
