//! Splitting a command line into its simple commands.
//!
//! This reads the part of the language on which `sh` and `bash` agree, in one pass, and refuses all
//! the rest. A full parser would cost more than it saves: brush-parser brings some sixty crates,
//! tree-sitter-bash needs a C compiler for every target, and either would still need this
//! allow-list, since they read `bash` alone.
//!
//! One [`Splitter`] goes through the line. Its methods for [`commands`], [`words`] and a
//! [`here_document`] call each other, because a word can hold commands inside `$(…)`.

mod commands;
mod here_document;
mod obstacle;
mod parts;
mod words;

use chimera_model::Directories;

use obstacle::Obstacle;
pub(crate) use parts::{END, STAR, Shell, SimpleCommand, Word, WordKind};

/// Linux passes no longer argument to `sh -c`.
const LONGEST_LINE: usize = 128 * 1024;

/// Every simple command in `line`, those inside `$(…)` included.
///
/// A `${NAME}` that is one of the `directories` is that text, however it is quoted.
pub(super) fn split<'a>(
    line: &'a str,
    shell: Shell,
    directories: Option<Directories<'a>>,
) -> Result<Vec<SimpleCommand<'a>>, Obstacle> {
    if line.len() > LONGEST_LINE {
        return Err(Obstacle::TooLarge);
    }
    if line.contains(is_control) {
        return Err(Obstacle::Control);
    }
    let mut splitter =
        Splitter { rest: line, shell, directories, depth: 0, bodies: vec![], found: vec![] };
    splitter.list()?;
    Ok(splitter.found)
}

struct Splitter<'a> {
    rest: &'a str,
    shell: Shell,
    directories: Option<Directories<'a>>,
    /// How many `$(` are open.
    depth: usize,
    /// The here-documents whose bodies start on the next line.
    bodies: Vec<Delimiter<'a>>,
    found: Vec<SimpleCommand<'a>>,
}

struct Delimiter<'a> {
    line: &'a str,
    strips_tabs: bool,
}

impl<'a> Splitter<'a> {
    fn blanks(&mut self) {
        while self.eat(" ") || self.eat("\t") || (self.shell == Shell::Posix && self.eat("\\\n")) {}
    }

    fn at_word_end(&self) -> bool {
        self.peek().is_none_or(|c| " \t\n;&|<>()".contains(c))
    }

    fn peek(&self) -> Option<char> {
        self.rest.chars().next()
    }

    fn next(&mut self) -> Option<char> {
        let c = self.peek()?;
        self.rest = &self.rest[c.len_utf8()..];
        Some(c)
    }

    fn eat(&mut self, token: &str) -> bool {
        self.rest.strip_prefix(token).map(|rest| self.rest = rest).is_some()
    }

    fn take_while(&mut self, wanted: impl Fn(char) -> bool) -> &'a str {
        let start = self.rest;
        self.rest = start.trim_start_matches(wanted);
        self.since(start)
    }

    /// What has been read since `start` was the rest.
    fn since(&self, start: &'a str) -> &'a str {
        &start[..start.len() - self.rest.len()]
    }
}

fn is_control(c: char) -> bool {
    c.is_control() && c != '\n' && c != '\t'
}
