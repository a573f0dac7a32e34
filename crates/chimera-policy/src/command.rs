//! Splitting a shell command into its simple commands.
//!
//! This accepts the small part of POSIX `sh` that is plainly words, and refuses
//! all the rest. It narrows what can be run; it is no sandbox.

/// Words that give a command a structure, when they come first.
const RESERVED: [&str; 20] = [
    "case", "coproc", "do", "done", "elif", "else", "esac", "fi", "for", "function", "if", "in",
    "select", "then", "time", "until", "while", "!", "[[", "]]",
];

/// The words of each simple command in `command`, or what keeps it from being plainly words.
fn split(command: &str) -> Result<Vec<Vec<String>>, &'static str> {
    if command.contains(|c: char| c.is_control() && c != '\n' && c != '\t') {
        return Err("a control character");
    }
    let mut parts = Vec::new();
    let mut words = Vec::new();
    let mut word: Option<String> = None;
    let mut awaits_command = false;
    let mut chars = command.chars().chain(['\n']).peekable();
    while let Some(c) = chars.next() {
        match c {
            ' ' | '\t' => words.extend(word.take()),
            '\n' | ';' | '&' | '|' => {
                words.extend(word.take());
                let doubled = matches!(c, '&' | '|') && chars.next_if_eq(&c).is_some();
                if !words.is_empty() {
                    parts.push(simple_command(std::mem::take(&mut words))?);
                    awaits_command = doubled || c == '|';
                } else if c != '\n' {
                    return Err("an operator with no command before it");
                }
            }
            '\'' | '"' => quoted(c, &mut chars, word.get_or_insert_default())?,
            '\\' => word.get_or_insert_default().push(escaped(&mut chars)?),
            '$' | '`' => return Err("a substitution"),
            '<' | '>' => return Err("a redirection"),
            '(' | ')' => return Err("a subshell"),
            '#' if word.is_none() => return Err("a comment"),
            _ => word.get_or_insert_default().push(c),
        }
    }
    if parts.is_empty() || awaits_command {
        Err("no command where one is needed")
    } else {
        Ok(parts)
    }
}

fn escaped(chars: &mut impl Iterator<Item = char>) -> Result<char, &'static str> {
    chars.next().filter(|&c| c != '\n').ok_or("a continued line")
}

/// Reads up to the closing `quote`.
fn quoted(
    quote: char,
    chars: &mut impl Iterator<Item = char>,
    word: &mut String,
) -> Result<(), &'static str> {
    loop {
        match chars.next().ok_or("an unclosed quote")? {
            c if c == quote => return Ok(()),
            '$' | '`' if quote == '"' => return Err("a substitution"),
            '\\' if quote == '"' => match escaped(chars)? {
                c @ ('"' | '\\' | '$' | '`') => word.push(c),
                c => word.extend(['\\', c]),
            },
            c => word.push(c),
        }
    }
}

fn simple_command(words: Vec<String>) -> Result<Vec<String>, &'static str> {
    match words.first().map_or("", String::as_str) {
        program if program.contains('=') => Err("an assignment"),
        program if RESERVED.contains(&program) || program.contains(['{', '}']) => {
            Err("a compound command")
        }
        _ => Ok(words),
    }
}

/// The commands that a scope such as `git log *` allows.
#[derive(Clone, Debug)]
struct Words {
    /// `*` here is any one word.
    words: Vec<String>,
    /// Whether more words may follow.
    open: bool,
}

impl Words {
    /// Reads `git status`, `git *`, `git:*` or `git*`. The last three mean the same.
    fn new(scope: &str) -> Option<Words> {
        let prefix = scope.strip_suffix(":*").or(scope.strip_suffix('*'));
        let words = match prefix.unwrap_or(scope).trim() {
            "" if prefix.is_some() => Vec::new(),
            text => <[_; 1]>::try_from(split(text).ok()?).map(|[words]| words).ok()?,
        };
        Some(Words { words, open: prefix.is_some() })
    }

    fn allows(&self, words: &[String]) -> bool {
        let fits = if self.open {
            words.len() >= self.words.len()
        } else {
            words.len() == self.words.len()
        };
        fits && self.words.iter().zip(words).all(|(wanted, word)| wanted == "*" || wanted == word)
    }
}

/// The commands that one written scope allows.
#[derive(Clone, Debug)]
pub(crate) struct Pattern(Vec<Words>);

impl Pattern {
    /// Reads a `scope` of the tool `canonical`: Bash, Monitor or PowerShell.
    ///
    /// `directory` gives the folder for the `NAME` of a `${NAME}`, which is then literal text. The
    /// error is a clause that says why the scope can match nothing, such as "it has a redirection".
    pub(crate) fn new(
        canonical: &str,
        scope: &str,
        _directory: &dyn Fn(&str) -> Option<String>,
    ) -> Result<Pattern, String> {
        // People write `Bash(git:*, npm:*)`; any other comma belongs to the command.
        let each = scope.replace("*,", "*\0");
        let read: Option<_> = each.split('\0').map(|one| Words::new(one.trim())).collect();
        let read = read.filter(|_| canonical == "Bash");
        read.map(Pattern).ok_or_else(|| "it is not one plain shell command".to_owned())
    }
}

/// Says why `patterns` do not allow `command`, if they do not. The denial quotes `scope`.
pub(crate) fn check(
    patterns: &[Pattern],
    command: &str,
    scope: &dyn std::fmt::Display,
) -> Result<(), String> {
    let parts = split(command).map_err(|found| {
        format!("the command has {found}, so it cannot be held to the scope ({scope})")
    })?;
    let allowed = |words: &[String]| patterns.iter().flat_map(|p| &p.0).any(|p| p.allows(words));
    match parts.iter().find(|words| !allowed(words)) {
        Some(words) => Err(format!("`{}` is outside its scope ({scope})", words.join(" "))),
        None => Ok(()),
    }
}
