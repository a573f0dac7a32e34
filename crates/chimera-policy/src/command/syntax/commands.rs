//! Reading commands, their separators and their redirections.

use std::mem;

use super::{Obstacle, Shell, SimpleCommand, Splitter, WordKind};

const MOST_COMMANDS: usize = 1000;

impl<'a> Splitter<'a> {
    /// Reads commands up to the end of the text, or through the `)` of a `$(`.
    pub(super) fn list(&mut self) -> Result<(), Obstacle> {
        let mut needs_command = true;
        loop {
            let command = self.command()?;
            if !command.source.is_empty() {
                self.found.push(command);
                needs_command = self.eat("&&") || self.eat("||") || self.eat("|");
                if self.shell == Shell::Posix && self.rest.starts_with('&') {
                    // This is either the end of `|&` or a job in the background.
                    self.next();
                } else if !needs_command {
                    self.eat(";");
                }
                if self.found.len() > MOST_COMMANDS {
                    return Err(Obstacle::TooLarge);
                }
                continue;
            }
            match self.next() {
                Some('\n') => {
                    for delimiter in mem::take(&mut self.bodies) {
                        self.body(&delimiter)?;
                    }
                }
                _ if needs_command => return Err(Obstacle::Missing),
                Some(')') if self.depth > 0 => return Ok(()),
                Some(_) => return Err(Obstacle::Missing),
                None if self.depth > 0 => return Err(Obstacle::Unclosed),
                None if self.bodies.is_empty() => return Ok(()),
                None => return Err(Obstacle::HereDocument),
            }
        }
    }

    /// Reads up to the next separator. The command is empty if that comes first.
    fn command(&mut self) -> Result<SimpleCommand<'a>, Obstacle> {
        let posix = self.shell == Shell::Posix;
        let mut command = SimpleCommand::default();
        // To `sh`, `&>` ends the command, so a word after it would be a program.
        let mut may_have_ended = false;
        self.blanks();
        let start = self.rest;
        loop {
            match self.peek() {
                Some('#') if posix => {
                    self.take_while(|c| c != '\n');
                    continue;
                }
                Some('(' | ')' | '<' | '>' | '&') if !posix && !self.rest.starts_with("&&") => {
                    return Err(Obstacle::PowerShell);
                }
                Some('(') => return Err(Obstacle::Compound),
                Some('&') if self.rest.starts_with("&>") => {
                    self.next();
                    may_have_ended = true;
                    self.redirection(&command)?;
                }
                None | Some('\n' | ';' | '&' | '|' | ')') => return Ok(command),
                Some('<' | '>') => self.redirection(&command)?,
                Some(_) if posix && self.descriptor() => self.redirection(&command)?,
                Some(_) => {
                    let word = self.word()?;
                    // Shells differ on whether `10>` and `{name}>` name a descriptor.
                    let is_descriptor = self.rest.starts_with(['<', '>'])
                        && (word.text.starts_with('{')
                            || word.text.bytes().all(|b| b.is_ascii_digit()));
                    if may_have_ended || is_descriptor {
                        return Err(Obstacle::Redirection);
                    } else if command.words.is_empty() && posix && word.is_assignment() {
                        command.assignments.push(word);
                    } else if command.words.is_empty() && !word.can_be_program() {
                        return Err(Obstacle::Compound);
                    } else {
                        command.words.push(word);
                    }
                }
            }
            command.source = self.since(start);
            self.blanks();
        }
    }

    /// Takes the number of a standard stream, if a redirection follows it.
    fn descriptor(&mut self) -> bool {
        matches!(self.rest.as_bytes(), [b'0'..=b'2', b'<' | b'>', ..]) && self.next().is_some()
    }

    fn redirection(&mut self, command: &SimpleCommand<'_>) -> Result<(), Obstacle> {
        if command.words.is_empty() || self.rest.starts_with("<<<") {
            return Err(Obstacle::Redirection);
        }
        if self.eat("<<") {
            let delimiter = self.delimiter().filter(|_| self.depth == 0);
            self.bodies.push(delimiter.ok_or(Obstacle::HereDocument)?);
            return Ok(());
        }
        let harmless: &[&str] = if self.eat(">&") {
            &["1", "2"]
        } else {
            let _ = self.eat(">>") || self.eat(">") || self.eat("<");
            &["/dev/null"]
        };
        self.blanks();
        let target = self.word()?;
        // In `>&1>x` a shell may take the `1` for the next redirection's descriptor.
        let is_whole = !self.rest.starts_with(['<', '>']);
        let is_harmless = target.kind == WordKind::Plain && harmless.contains(&&*target.text);
        if is_whole && is_harmless { Ok(()) } else { Err(Obstacle::Redirection) }
    }
}
