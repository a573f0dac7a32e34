//! What a command line is split into.

// Control characters are refused in the input, so these marks cannot be forged.
/// Stands in a word's text for an unquoted `*`.
pub(crate) const STAR: char = '\u{1}';
/// Stands for an unquoted `~` that starts a word, which is not the same path as a quoted one.
pub(super) const HOME: char = '\u{2}';
/// Ends each word where several are joined, since a word may hold spaces.
pub(crate) const END: char = '\u{3}';

/// Words that give a command a structure, when they come first.
const RESERVED: [&str; 18] = [
    "case", "coproc", "do", "done", "elif", "else", "esac", "fi", "for", "function", "if", "in",
    "select", "then", "until", "while", "!", "]]",
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Shell {
    Posix,
    /// Only PowerShell's plain words, quotes and separators are read.
    Power,
}

/// One program and its arguments, less the redirections, which are all harmless.
#[derive(Debug, Default)]
pub(crate) struct SimpleCommand<'a> {
    pub(crate) source: &'a str,
    pub(crate) assignments: Vec<Word<'a>>,
    pub(crate) words: Vec<Word<'a>>,
}

#[derive(Debug, Default)]
pub(crate) struct Word<'a> {
    pub(crate) source: &'a str,
    /// The word without its quotes. The program gets this only if the word is `Plain`.
    pub(crate) text: String,
    pub(crate) kind: WordKind,
}

/// How much of a word is left to the shell, from least to most.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum WordKind {
    #[default]
    Plain,
    /// It has a glob or braces, and may become several words.
    Glob,
    /// It has a variable or a command's output, and may become any words at all.
    Substituted,
}

impl Word<'_> {
    pub(super) fn mark(&mut self, kind: WordKind) {
        self.kind = self.kind.max(kind);
    }

    /// Whether the shell takes it for a program when it comes first, and not for syntax.
    pub(crate) fn can_be_program(&self) -> bool {
        // To bash, `a+=1` and `a[ 0 ]=1` are assignments too.
        let head = self.text.split('/').next().unwrap_or_default();
        self.text == "["
            || !(RESERVED.contains(&&*self.text) || head.contains(['=', '[', '{', '}']))
    }

    pub(super) fn is_assignment(&self) -> bool {
        self.source.split_once('=').is_some_and(|(name, _)| is_name(name))
    }
}

fn is_name(text: &str) -> bool {
    text.starts_with(|c: char| !c.is_ascii_digit()) && text.chars().all(is_name_char)
}

pub(super) fn is_name_char(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_'
}
