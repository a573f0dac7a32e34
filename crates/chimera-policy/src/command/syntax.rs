//! Splitting a command line into its simple commands.
//!
//! This reads the part of the language on which `sh` and `bash` agree, in one pass, and refuses all
//! the rest. A full parser would cost more than it saves: brush-parser brings some sixty crates,
//! tree-sitter-bash needs a C compiler for every target, and either would still need this
//! allow-list, since they read `bash` alone.

use std::mem;

// Control characters are refused in the input, so these marks cannot be forged.
/// Stands in a word's text for an unquoted `*`.
pub(super) const STAR: char = '\u{1}';
/// Stands for an unquoted `~` that starts a word, which is not the same path as a quoted one.
const HOME: char = '\u{2}';
/// Ends each word where several are joined, since a word may hold spaces.
pub(super) const END: char = '\u{3}';

/// Linux passes no longer argument to `sh -c`.
const LONGEST_LINE: usize = 128 * 1024;
const MOST_COMMANDS: usize = 1000;
const DEEPEST_SUBSTITUTION: usize = 8;

/// Words that give a command a structure, when they come first.
const RESERVED: [&str; 18] = [
    "case", "coproc", "do", "done", "elif", "else", "esac", "fi", "for", "function", "if", "in",
    "select", "then", "until", "while", "!", "]]",
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Shell {
    Posix,
    /// Only PowerShell's plain words, quotes and separators are read.
    Power,
}

/// One program and its arguments, less the redirections, which are all harmless.
#[derive(Debug, Default)]
pub(super) struct Command<'a> {
    pub(super) source: &'a str,
    pub(super) assignments: Vec<Word<'a>>,
    pub(super) words: Vec<Word<'a>>,
}

#[derive(Debug, Default)]
pub(super) struct Word<'a> {
    pub(super) source: &'a str,
    /// The word without its quotes. The program gets this only if the word is `Plain`.
    pub(super) text: String,
    pub(super) kind: Kind,
}

/// How much of a word is left to the shell, from least to most.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Kind {
    #[default]
    Plain,
    /// It has a glob or braces, and may become several words.
    Glob,
    /// It has a variable or a command's output, and may become any words at all.
    Substituted,
}

impl Word<'_> {
    fn mark(&mut self, kind: Kind) {
        self.kind = self.kind.max(kind);
    }

    /// Whether the shell takes it for a program when it comes first, and not for syntax.
    pub(super) fn can_be_program(&self) -> bool {
        // To bash, `a+=1` and `a[ 0 ]=1` are assignments too.
        let head = self.text.split('/').next().unwrap_or_default();
        self.text == "["
            || !(RESERVED.contains(&&*self.text) || head.contains(['=', '[', '{', '}']))
    }

    fn is_assignment(&self) -> bool {
        self.source.split_once('=').is_some_and(|(name, _)| is_name(name))
    }
}

/// What keeps a command line from being read.
#[derive(Clone, Copy, Debug)]
pub(super) enum Refusal {
    Backticks,
    Compound,
    Control,
    Expansion,
    HereDocument,
    Missing,
    PowerShell,
    Redirection,
    TooLarge,
    Unclosed,
}

impl Refusal {
    /// What was found, and how to do without it.
    pub(super) fn explain(self) -> (&'static str, &'static str) {
        match self {
            Refusal::Backticks => ("backticks", "use `$(…)`, or put plain text in single quotes"),
            Refusal::Compound => (
                "a subshell, a loop or other shell syntax",
                "write plain commands joined by `&&`, `||`, `;` or `|`",
            ),
            Refusal::Control => ("a control character", "remove it"),
            Refusal::Expansion => (
                "a `$` other than `$NAME`, `${NAME}` or `$(…)`",
                "write the value out, or put plain text in single quotes",
            ),
            Refusal::HereDocument => (
                "a here-document that may not be plain text",
                "open it with `<<'END'`, close it with `END` alone on a line, \
                 and inside `$(…)` give it only to `cat`",
            ),
            Refusal::Missing => {
                ("no program where one is needed", "start each part with a program")
            }
            Refusal::PowerShell => (
                "PowerShell syntax",
                "use only plain or wholly quoted words, `;`, `|`, `&&` and `||`",
            ),
            Refusal::Redirection => (
                "a redirection",
                "use a file tool or pass the file as an argument, \
                 and end a command only with `2>&1` or `>/dev/null`",
            ),
            Refusal::TooLarge => {
                ("over 128 KiB, 1000 parts or 8 levels of `$(…)`", "split it into several calls")
            }
            Refusal::Unclosed => ("an unclosed quote, `$(` or `\\`", "close it"),
        }
    }
}

/// Every simple command in `line`, those inside `$(…)` included.
pub(super) fn split(line: &str, shell: Shell) -> Result<Vec<Command<'_>>, Refusal> {
    split_with(line, shell, &|_| None)
}

/// As [`split`], but a `${NAME}` that `known` has a value for is that text, however it is quoted.
pub(super) fn split_with<'a>(
    line: &'a str,
    shell: Shell,
    known: &dyn Fn(&str) -> Option<String>,
) -> Result<Vec<Command<'a>>, Refusal> {
    if line.len() > LONGEST_LINE {
        return Err(Refusal::TooLarge);
    }
    if line.contains(is_control) {
        return Err(Refusal::Control);
    }
    let mut reader = Reader { rest: line, shell, known, depth: 0, bodies: vec![], found: vec![] };
    reader.list()?;
    Ok(reader.found)
}

struct Reader<'a, 'k> {
    rest: &'a str,
    shell: Shell,
    known: &'k dyn Fn(&str) -> Option<String>,
    /// How many `$(` are open.
    depth: usize,
    /// The here-documents whose bodies start on the next line.
    bodies: Vec<Delimiter<'a>>,
    found: Vec<Command<'a>>,
}

struct Delimiter<'a> {
    line: &'a str,
    strips_tabs: bool,
}

impl<'a> Reader<'a, '_> {
    /// Reads commands up to the end of the text, or through the `)` of a `$(`.
    fn list(&mut self) -> Result<(), Refusal> {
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
                    return Err(Refusal::TooLarge);
                }
                continue;
            }
            match self.next() {
                Some('\n') => {
                    for delimiter in mem::take(&mut self.bodies) {
                        self.body(&delimiter)?;
                    }
                }
                _ if needs_command => return Err(Refusal::Missing),
                Some(')') if self.depth > 0 => return Ok(()),
                Some(_) => return Err(Refusal::Missing),
                None if self.depth > 0 => return Err(Refusal::Unclosed),
                None if self.bodies.is_empty() => return Ok(()),
                None => return Err(Refusal::HereDocument),
            }
        }
    }

    /// Reads up to the next separator. The command is empty if that comes first.
    fn command(&mut self) -> Result<Command<'a>, Refusal> {
        let posix = self.shell == Shell::Posix;
        let mut command = Command::default();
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
                    return Err(Refusal::PowerShell);
                }
                Some('(') => return Err(Refusal::Compound),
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
                        return Err(Refusal::Redirection);
                    } else if command.words.is_empty() && posix && word.is_assignment() {
                        command.assignments.push(word);
                    } else if command.words.is_empty() && !word.can_be_program() {
                        return Err(Refusal::Compound);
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

    fn redirection(&mut self, command: &Command<'_>) -> Result<(), Refusal> {
        if command.words.is_empty() || self.rest.starts_with("<<<") {
            return Err(Refusal::Redirection);
        }
        if self.eat("<<") {
            let delimiter = self.delimiter().filter(|_| self.depth == 0);
            self.bodies.push(delimiter.ok_or(Refusal::HereDocument)?);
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
        let is_harmless = target.kind == Kind::Plain && harmless.contains(&&*target.text);
        if is_whole && is_harmless { Ok(()) } else { Err(Refusal::Redirection) }
    }

    /// Reads what follows `<<`, if it is quoted, for only then is the body plain text.
    fn delimiter(&mut self) -> Option<Delimiter<'a>> {
        let strips_tabs = self.eat("-");
        self.blanks();
        let quote = self.next().filter(|c| matches!(c, '\'' | '"' | '\\'))?;
        let line = self.take_while(|c| is_name_char(c) || c == '-' || c == '.');
        let is_closed = quote == '\\' || self.next() == Some(quote);
        (is_closed && !line.is_empty() && self.at_word_end())
            .then_some(Delimiter { line, strips_tabs })
    }

    /// Reads a here-document through its closing line.
    fn body(&mut self, delimiter: &Delimiter<'_>) -> Result<String, Refusal> {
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
        Err(Refusal::HereDocument)
    }

    fn word(&mut self) -> Result<Word<'a>, Refusal> {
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
                    word.mark(Kind::Glob);
                    word.text.push(STAR);
                }
                '~' if word.text.is_empty() && self.since(start) == "~" => word.text.push(HOME),
                _ if self.shell == Shell::Power && is_power_syntax(c, self.rest) => {
                    return Err(Refusal::PowerShell);
                }
                '\\' if self.shell == Shell::Posix => {
                    word.text
                        .extend(Some(self.next().ok_or(Refusal::Unclosed)?).filter(|&c| c != '\n'));
                }
                '`' => return Err(Refusal::Backticks),
                '$' => self.dollar(&mut word, false)?,
                _ => {
                    // `HEAD@{1}`, `{}` and a lone `[` are not expanded.
                    in_brackets |= c == '[';
                    in_braces |= c == '{';
                    has_choices |=
                        in_braces && (c == ',' || (c == '.' && word.text.ends_with('.')));
                    if c == '?' || (c == ']' && in_brackets) || (c == '}' && has_choices) {
                        word.mark(Kind::Glob);
                    }
                    word.text.push(c);
                }
            }
        }
        word.source = self.since(start);
        Ok(word)
    }

    /// Reads through the closing `quote`.
    fn quoted(&mut self, quote: char, word: &mut Word<'_>) -> Result<(), Refusal> {
        let power = self.shell == Shell::Power;
        loop {
            if self.known_variable(word)? {
                continue;
            }
            match self.next().ok_or(Refusal::Unclosed)? {
                // To PowerShell, `'a'b` is two words.
                c if c == quote && power && !self.at_word_end() => return Err(Refusal::PowerShell),
                c if c == quote => return Ok(()),
                // It takes curly quotes for quotes, and may pass an inner `"` on unescaped.
                '\u{2018}'..='\u{201e}' | '"' if power => return Err(Refusal::PowerShell),
                c if quote == '\'' => word.text.push(c),
                '$' | '`' if power => return Err(Refusal::PowerShell),
                '`' => return Err(Refusal::Backticks),
                '$' => self.dollar(word, true)?,
                '\\' if !power => match self.next().ok_or(Refusal::Unclosed)? {
                    '\n' => {}
                    c @ ('"' | '\\' | '$' | '`') => word.text.push(c),
                    c => word.text.extend(['\\', c]),
                },
                c => word.text.push(c),
            }
        }
    }

    /// Takes a `${NAME}` whose value is known, if one comes next.
    fn known_variable(&mut self, word: &mut Word<'_>) -> Result<bool, Refusal> {
        let Some((name, rest)) = self.rest.strip_prefix('$').and_then(braced) else {
            return Ok(false);
        };
        let Some(value) = (self.known)(name) else { return Ok(false) };
        if value.contains(is_control) {
            return Err(Refusal::Control);
        }
        word.text.push_str(&value);
        self.rest = rest;
        Ok(true)
    }

    /// Reads what follows a `$`.
    fn dollar(&mut self, word: &mut Word<'_>, in_quotes: bool) -> Result<(), Refusal> {
        if self.rest.starts_with("((") || self.rest.starts_with("\\\n") {
            return Err(Refusal::Expansion);
        }
        if self.eat("(") {
            return self.substitution(word, in_quotes);
        }
        if let Some(rest) = after_parameter(self.rest) {
            self.rest = rest;
            word.mark(Kind::Substituted);
            return Ok(());
        }
        match self.peek() {
            Some(c) if is_name_char(c) || "?@*#!".contains(c) => {
                self.next();
                word.mark(Kind::Substituted);
            }
            // A `$` that starts nothing is itself, as in `grep "end$"`.
            Some('"' | '\'') if in_quotes => word.text.push('$'),
            next if next.is_none_or(|c| " \t\n/|)]\\.,:;%".contains(c)) => word.text.push('$'),
            _ => return Err(Refusal::Expansion),
        }
        Ok(())
    }

    /// Reads what follows a `$(`, through its `)`.
    fn substitution(&mut self, word: &mut Word<'_>, in_quotes: bool) -> Result<(), Refusal> {
        // Shells differ on where an earlier here-document starts if a line ends in here.
        if !self.bodies.is_empty() {
            return Err(Refusal::HereDocument);
        }
        if self.depth == DEEPEST_SUBSTITUTION {
            return Err(Refusal::TooLarge);
        }
        self.depth += 1;
        let start = self.rest;
        match self.cat_of_text() {
            Some(text) if in_quotes => word.text.push_str(text.trim_end_matches('\n')),
            Some(_) => word.mark(Kind::Substituted),
            None => {
                self.rest = start;
                self.list()?;
                word.mark(Kind::Substituted);
            }
        }
        self.depth -= 1;
        Ok(())
    }

    /// Reads `cat <<'END' … END)`, which is how a model passes several lines as one word.
    fn cat_of_text(&mut self) -> Option<String> {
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

fn is_name(text: &str) -> bool {
    text.starts_with(|c: char| !c.is_ascii_digit()) && text.chars().all(is_name_char)
}

fn is_name_char(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_'
}

fn is_control(c: char) -> bool {
    c.is_control() && c != '\n' && c != '\t'
}

/// Whether PowerShell may give an unquoted `c` a meaning, when `rest` follows it.
fn is_power_syntax(c: char, rest: &str) -> bool {
    let stops_parsing = c == '-' && rest.starts_with("-%");
    stops_parsing || !(c.is_alphanumeric() || "-_./\\:=+%?[]^~!".contains(c))
}
