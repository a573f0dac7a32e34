//! Reading one word, with its quotes, variables and substitutions.

use chimera_model::text::windows;

use super::parts::{HOME, is_name_char};
use super::{Obstacle, STAR, Shell, Splitter, Word, WordKind, is_control};

const DEEPEST_SUBSTITUTION: usize = 8;

impl<'a> Splitter<'a> {
    pub(super) fn word(&mut self) -> Result<Word<'a>, Obstacle> {
        let (start, mut word) = (self.rest, Word::default());
        let (mut in_brackets, mut in_braces, mut has_choices) = (false, false, false);
        while !self.at_word_end() {
            if self.known_variable(&mut word)? {
                continue;
            }
            let Some(c) = self.next() else { break };
            match c {
                '\'' | '"' => self.quoted(c, &mut word)?,
                '*' => {
                    word.mark(WordKind::Glob);
                    word.text.push(STAR);
                }
                '~' if word.text.is_empty() && self.since(start) == "~" => word.text.push(HOME),
                _ if self.shell == Shell::Power && is_power_syntax(c, self.rest) => {
                    return Err(Obstacle::PowerShell);
                }
                '\\' if self.shell == Shell::Posix => {
                    match self.next().ok_or(Obstacle::Unclosed)? {
                        '\n' => {}
                        c => word.text.push(c),
                    }
                }
                '`' => return Err(Obstacle::Backticks),
                '$' => self.dollar(&mut word, false)?,
                _ => {
                    // `HEAD@{1}`, `{}` and a lone `[` are not expanded.
                    in_brackets |= c == '[';
                    in_braces |= c == '{';
                    has_choices |=
                        in_braces && (c == ',' || (c == '.' && word.text.ends_with('.')));
                    if c == '?' || (c == ']' && in_brackets) || (c == '}' && has_choices) {
                        word.mark(WordKind::Glob);
                    }
                    word.text.push(c);
                }
            }
        }
        word.source = self.since(start);
        // `c:\kit\run.sh` is `C:/kit/run.sh`, which is how a variable's value is spelled.
        if cfg!(windows) && starts_with_drive(&word.text) {
            word.text = word.text.replace('\\', "/");
            word.text[..1].make_ascii_uppercase();
        }
        Ok(word)
    }

    /// Reads through the closing `quote`.
    fn quoted(&mut self, quote: char, word: &mut Word<'_>) -> Result<(), Obstacle> {
        let power = self.shell == Shell::Power;
        loop {
            if self.known_variable(word)? {
                continue;
            }
            match self.next().ok_or(Obstacle::Unclosed)? {
                // To PowerShell, `'a'b` is two words.
                c if c == quote && power && !self.at_word_end() => {
                    return Err(Obstacle::PowerShell);
                }
                c if c == quote => return Ok(()),
                // It takes curly quotes for quotes, and may pass an inner `"` on unescaped.
                '\u{2018}'..='\u{201e}' | '"' if power => return Err(Obstacle::PowerShell),
                c if quote == '\'' => word.text.push(c),
                '$' | '`' if power => return Err(Obstacle::PowerShell),
                '`' => return Err(Obstacle::Backticks),
                '$' => self.dollar(word, true)?,
                '\\' if !power => match self.next().ok_or(Obstacle::Unclosed)? {
                    '\n' => {}
                    c @ ('"' | '\\' | '$' | '`') => word.text.push(c),
                    c => word.text.extend(['\\', c]),
                },
                c => word.text.push(c),
            }
        }
    }

    /// Takes a `${NAME}` whose value is known, if one comes next.
    fn known_variable(&mut self, word: &mut Word<'_>) -> Result<bool, Obstacle> {
        let Some((name, rest)) = self.rest.strip_prefix('$').and_then(braced) else {
            return Ok(false);
        };
        let Some(dir) = self.directories.and_then(|known| known.get(name)) else {
            return Ok(false);
        };
        if dir.as_str().contains(is_control) {
            return Err(Obstacle::Control);
        }
        word.text.push_str(&windows::slashed(dir));
        self.rest = rest;
        Ok(true)
    }

    /// Reads what follows a `$`.
    fn dollar(&mut self, word: &mut Word<'_>, in_quotes: bool) -> Result<(), Obstacle> {
        if self.rest.starts_with("((") || self.rest.starts_with("\\\n") {
            return Err(Obstacle::Expansion);
        }
        if self.eat("(") {
            return self.substitution(word, in_quotes);
        }
        if let Some(rest) = after_parameter(self.rest) {
            self.rest = rest;
            word.mark(WordKind::Substituted);
            return Ok(());
        }
        match self.peek() {
            Some(c) if is_name_char(c) || "?@*#!".contains(c) => {
                self.next();
                word.mark(WordKind::Substituted);
            }
            // A `$` that starts nothing is itself, as in `grep "end$"`.
            Some('"' | '\'') if in_quotes => word.text.push('$'),
            next if next.is_none_or(|c| " \t\n/|)]\\.,:;%".contains(c)) => word.text.push('$'),
            _ => return Err(Obstacle::Expansion),
        }
        Ok(())
    }

    /// Reads what follows a `$(`, through its `)`.
    fn substitution(&mut self, word: &mut Word<'_>, in_quotes: bool) -> Result<(), Obstacle> {
        // Shells differ on where an earlier here-document starts if a line ends in here.
        if !self.bodies.is_empty() {
            return Err(Obstacle::HereDocument);
        }
        if self.depth == DEEPEST_SUBSTITUTION {
            return Err(Obstacle::TooLarge);
        }
        self.depth += 1;
        let start = self.rest;
        match self.cat_of_text() {
            Some(text) if in_quotes => word.text.push_str(text.trim_end_matches('\n')),
            Some(_) => word.mark(WordKind::Substituted),
            None => {
                self.rest = start;
                self.list()?;
                word.mark(WordKind::Substituted);
            }
        }
        self.depth -= 1;
        Ok(())
    }
}

fn starts_with_drive(text: &str) -> bool {
    matches!(text.as_bytes(), [drive, b':', b'/' | b'\\', ..] if drive.is_ascii_alphabetic())
}

/// Splits `{NAME}rest` into the name and the rest.
fn braced(text: &str) -> Option<(&str, &str)> {
    let inside = text.strip_prefix('{')?;
    let (name, rest) = inside.split_at(inside.find(|c| !is_name_char(c))?);
    Some((name, rest.strip_prefix('}').filter(|_| !name.is_empty())?))
}

/// What follows `{NAME}`, or a form such as `{NAME:-$OTHER/x}` or `{NAME#v}`.
///
/// The other forms can assign or do arithmetic, which in bash can run a command. Quotes and spaces
/// are left out too, since shells differ on them here.
fn after_parameter(mut text: &str) -> Option<&str> {
    let mut open = 0_usize;
    loop {
        if let Some(inside) = text.strip_prefix('{').filter(|rest| rest.starts_with(is_name_char)) {
            text = inside.trim_start_matches(is_name_char);
            [":-", ":+", "#", "%", "}"].iter().find(|operator| text.starts_with(**operator))?;
            open += 1;
        } else if open == 0 || !text.starts_with(is_name_char) {
            return None;
        }
        // Text and closing braces follow, up to the `$` of an inner variable.
        loop {
            text = text.trim_start_matches(|c| is_name_char(c) || ":-+#%./*~".contains(c));
            let Some(rest) = text.strip_prefix('}') else { break };
            (text, open) = (rest, open - 1);
            if open == 0 {
                return Some(text);
            }
        }
        text = text.strip_prefix('$')?;
    }
}

/// Whether PowerShell may give an unquoted `c` a meaning, when `rest` follows it.
fn is_power_syntax(c: char, rest: &str) -> bool {
    let stops_parsing = c == '-' && rest.starts_with("-%");
    stops_parsing || !(c.is_alphanumeric() || "-_./\\:=+%?[]^~!".contains(c))
}
