//! Reading the here-documents that are plain text.

use super::parts::is_name_char;
use super::{Delimiter, Obstacle, Splitter};

impl<'a> Splitter<'a> {
    /// Reads what follows `<<`, if it is quoted, for only then is the body plain text.
    pub(super) fn delimiter(&mut self) -> Option<Delimiter<'a>> {
        let strips_tabs = self.eat("-");
        self.blanks();
        let quote = self.next().filter(|c| matches!(c, '\'' | '"' | '\\'))?;
        let line = self.take_while(|c| is_name_char(c) || c == '-' || c == '.');
        let is_closed = quote == '\\' || self.next() == Some(quote);
        (is_closed && !line.is_empty() && self.at_word_end())
            .then_some(Delimiter { line, strips_tabs })
    }

    /// Reads a here-document through its closing line.
    pub(super) fn body(&mut self, delimiter: &Delimiter<'_>) -> Result<String, Obstacle> {
        let mut body = String::new();
        while !self.rest.is_empty() {
            self.take_while(|c| c == '\t' && delimiter.strips_tabs);
            let line = self.take_while(|c| c != '\n');
            self.next();
            match line.strip_prefix(delimiter.line) {
                Some("") => return Ok(body),
                // Inside `$(`, bash also ends the body at a line such as `END)`, and `sh` does not.
                Some(after) if self.depth > 0 && after.contains(')') => break,
                _ => body.extend([line, "\n"]),
            }
        }
        Err(Obstacle::HereDocument)
    }

    /// Reads `cat <<'END' … END)`, which is how a model passes several lines as one word.
    pub(super) fn cat_of_text(&mut self) -> Option<String> {
        for token in ["cat", "<<"] {
            self.blanks();
            self.eat(token).then_some(())?;
        }
        let delimiter = self.delimiter()?;
        self.blanks();
        self.eat("\n").then_some(())?;
        let text = self.body(&delimiter).ok()?;
        self.take_while(|c| matches!(c, ' ' | '\t' | '\n'));
        self.eat(")").then_some(text)
    }
}
