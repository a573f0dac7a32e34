//! A shell command that a body asks for, with its arguments quoted.

use chimera_model::{Skill, Value};

use crate::placeholders::Piece;
use crate::template::Template;

/// A shell command whose output a skill asks to have in its text. The library never runs it.
///
/// It is the file's own data. A host that runs it should first authorize it as a call of its shell.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize)]
pub struct Snippet {
    written: String,
    command: Option<String>,
}

impl Snippet {
    pub(crate) fn new<'a>(written: &'a str, skill: &Skill, template: &Template<'a>) -> Snippet {
        Snippet { written: written.to_owned(), command: fill(written, skill, template) }
    }

    /// The command as the file has it, placeholders included.
    pub fn written(&self) -> &str {
        &self.written
    }

    /// The command with its placeholders filled, and each value quoted for a POSIX shell.
    ///
    /// It is `None` if a value needs quotes where they may not hold, as in a here-document.
    pub fn command(&self) -> Option<&str> {
        self.command.as_deref()
    }
}

/// How a shell reads the next character.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Quoting {
    Bare,
    Inside(char),
    /// After syntax that is not followed here, such as a substitution or a comment.
    Unknown,
}

impl Quoting {
    fn after(self, text: &str) -> Quoting {
        text.char_indices().fold(self, |quoting, (at, c)| match (quoting, c) {
            (Quoting::Inside(quote), _) if c == quote => Quoting::Bare,
            (Quoting::Inside('\''), _) => quoting,
            (_, '$' | '`' | '\\') | (Quoting::Bare, '#' | '(' | '[') => Quoting::Unknown,
            (Quoting::Bare, '<') if text[at..].starts_with("<<") => Quoting::Unknown,
            (Quoting::Bare, '\'' | '"') => Quoting::Inside(c),
            _ => quoting,
        })
    }

    /// `value`, written so that it stays part of one word here.
    fn protect(self, value: &str) -> Option<String> {
        let quoted = shlex::try_quote(value).ok()?;
        match self {
            _ if value.is_empty() || quoted == value => Some(value.to_owned()),
            Quoting::Bare => Some(quoted.into_owned()),
            Quoting::Inside(quote) => Some(format!("{quote}{quoted}{quote}")),
            Quoting::Unknown => None,
        }
    }
}

fn fill<'a>(written: &'a str, skill: &Skill, template: &Template<'a>) -> Option<String> {
    let mut quoting = if uses_posix_shell(skill) { Quoting::Bare } else { Quoting::Unknown };
    let (words, mut command) = (&template.values.arguments.words, String::new());
    for piece in template.pieces(written) {
        // `NAME=$ARGUMENTS` must stay one word.
        let splits = quoting == Quoting::Bare
            && command.ends_with([' ', '\t'])
            && template.syntax.splits_arguments;
        let each = |words: &[String]| shlex::try_join(words.iter().map(String::as_str)).ok();
        command += &match piece {
            Piece::Written(text) => {
                quoting = quoting.after(text);
                text.to_owned()
            }
            Piece::Line if splits => each(words)?,
            Piece::Words(start, end) if splits => each(&words[start..end])?,
            value => quoting.protect(&template.text(value))?,
        };
    }
    Some(command)
}

fn uses_posix_shell(skill: &Skill) -> bool {
    let mut shells = skill.extra().iter().filter(|(key, _)| key.eq_ignore_ascii_case("shell"));
    // Only the header has the later copies of a repeated key.
    let entries = skill.header().entries().iter();
    let mut copies = entries.filter(|(key, _)| key.written().eq_ignore_ascii_case("shell"));
    shells.all(|(_, shell)| *shell == Value::Null || shell.as_str() == Some("bash"))
        && copies.all(|(_, shell)| shell.is_null() || shell.as_str() == Some("bash"))
}
