//! Whether a command line may run what an exception such as `git push *` names.

use chimera_model::{Directories, text};

use super::programs::{self, Starts};
use super::syntax::{self, END, STAR, Shell, Word, WordKind};
use super::wildcard::{SLASHES, Wildcard};
use super::{LONGEST_QUOTE, alternatives, spelling};

/// Each rule is compared with all the commands that a line may run, and a launcher multiplies them.
const MOST_BYTES: usize = 512 * 1024;

/// One alternative of a scope.
pub(crate) struct DeniedCommands(SoughtAs);

enum SoughtAs {
    /// There are several in a rule like `curl * | sh`.
    Commands(Vec<Pattern>),
    /// A rule like `rm -rf $HOME` or `> /dev/*` names no known words, so its text is looked for.
    Text(String),
}

struct Pattern {
    head: Wildcard,
    /// Whether any words may follow, or none.
    is_open: bool,
}

pub(crate) struct CommandLine {
    /// The commands that it may run, in each way to spell them.
    spellings: Vec<Spelling>,
    text: String,
}

struct Spelling {
    /// The words before the first that is not known in advance.
    known: String,
    has_unknown: bool,
}

/// Wildcards for the commands that `scope` names, also after a launcher or with a folder.
///
/// A final ` *` may stand for no words. There are none for a rule of several commands, or with
/// other shell syntax.
pub(crate) fn wildcards(scope: &str) -> Option<Vec<String>> {
    let is_plain = |c: char| c.is_alphanumeric() || " *-_./:=@+,~".contains(c);
    let mut wildcards = Vec::new();
    for one in alternatives(scope).ok()? {
        if !one.chars().all(is_plain) {
            return None;
        }
        wildcards.extend(["", "* ", "*/"].map(|before| format!("{before}{one}")));
    }
    Some(wildcards)
}

impl DeniedCommands {
    /// The alternatives of `scope`, if it can be read.
    pub(crate) fn list(
        scope: &str,
        shell: Shell,
        directories: Directories<'_>,
    ) -> Option<Vec<DeniedCommands>> {
        let commands = |one: &str| {
            let commands = syntax::split(one, shell, Some(directories)).ok()?;
            let patterns = commands.iter().map(|command| Pattern::new(&command.words));
            patterns.collect::<Option<_>>().map(SoughtAs::Commands)
        };
        let read = |one: &String| commands(one).unwrap_or_else(|| SoughtAs::Text(plain_text(one)));
        Some(alternatives(scope).ok()?.iter().map(read).map(DeniedCommands).collect())
    }

    pub(crate) fn may_cover(&self, line: &CommandLine) -> bool {
        match &self.0 {
            SoughtAs::Commands(patterns) => patterns
                .iter()
                .all(|pattern| line.spellings.iter().any(|spelling| pattern.may_match(spelling))),
            SoughtAs::Text(pattern) => {
                let mut parts = pattern.trim_end_matches(" *").split('*');
                parts.try_fold(&*line.text, |rest, part| Some(rest.split_once(part)?.1)).is_some()
            }
        }
    }
}

impl Pattern {
    fn new(words: &[Word<'_>]) -> Option<Pattern> {
        if words.iter().any(|word| word.kind == WordKind::Substituted) {
            return None;
        }
        let (last, before) = words.split_last()?;
        let is_open = last.text.chars().eq([STAR]);
        let words = if is_open { before } else { words };
        // Without its folder, `scripts/*` would be every program.
        let text = if words.first().is_some_and(|program| program.text.contains(STAR)) {
            spelling::joined(words.iter().map(|word| &word.text), Shell::Posix)
        } else {
            with_bare_program(words)
        };
        let head = Wildcard::new(folded(&text).split_terminator(END)).widened();
        Some(Pattern { head, is_open })
    }

    fn may_match(&self, Spelling { known, has_unknown }: &Spelling) -> bool {
        let Pattern { head, is_open } = self;
        let matches = if *is_open { head.strip(known).is_some() } else { head.matches(known) };
        let may_go_on_to_match =
            head.start.starts_with(known) || (head.has_star() && known.starts_with(&head.start));
        matches || (*has_unknown && may_go_on_to_match)
    }
}

impl CommandLine {
    /// Reads `line`, or says why what it runs cannot be known.
    pub(crate) fn read(line: &str, shell: Shell) -> Result<CommandLine, String> {
        const PURPOSE: &str = "so that it can be checked against the exceptions";
        let commands = syntax::split(line, shell, None).map_err(|obstacle| {
            let (found, remedy) = obstacle.explain();
            format!("the command has {found}; {remedy}, {PURPOSE}")
        })?;
        let (mut spellings, mut bytes) = (Vec::new(), 0);
        for command in &commands {
            let mut words = &command.words[..];
            let (mut is_launched, mut gets_more_words) = (false, false);
            while let Some((program, arguments)) = words.split_first() {
                bytes += words.iter().map(|word| word.text.len() + 1).sum::<usize>();
                if bytes > MOST_BYTES {
                    return Err(format!("the command is too long; split it, {PURPOSE}"));
                }
                spellings.extend(Spelling::all(words, gets_more_words, shell));
                let program = bare_name(program);
                let starts = match programs::starts(&program, arguments) {
                    // In `xargs env`, the input names the program.
                    Starts::LaterWord if gets_more_words => Starts::Unseen,
                    starts => starts,
                };
                gets_more_words |= program == "xargs";
                if let Some(inner) = programs::unwrap(words).filter(|_| !is_launched) {
                    words = inner;
                    continue;
                }
                match starts {
                    Starts::Nothing if !is_launched => break,
                    Starts::Nothing | Starts::LaterWord => (words, is_launched) = (arguments, true),
                    Starts::Unseen => {
                        let quote = text::shorten(command.source, LONGEST_QUOTE);
                        return Err(format!(
                            "`{quote}` may run text as a command; run that directly, {PURPOSE}"
                        ));
                    }
                }
            }
        }
        Ok(CommandLine { spellings, text: plain_text(line) })
    }
}

impl Spelling {
    fn all(words: &[Word<'_>], gets_more_words: bool, shell: Shell) -> Vec<Spelling> {
        let plain = words.iter().take_while(|word| word.kind == WordKind::Plain).count();
        let has_unknown = gets_more_words || plain < words.len();
        let mut texts = spelling::all(&words[..plain], shell);
        texts.insert(0, with_bare_program(&words[..plain]));
        texts.dedup();
        texts.iter().map(|text| Spelling { known: folded(text), has_unknown }).collect()
    }
}

/// `rm`, for `/bin/rm` or `RM.exe`.
fn bare_name(program: &Word<'_>) -> String {
    let name = program.text.rsplit(SLASHES).next().unwrap_or_default().to_lowercase();
    name.trim_end_matches(".exe").to_owned()
}

fn with_bare_program(words: &[Word<'_>]) -> String {
    let arguments = words.iter().skip(1).map(|word| word.text.clone());
    spelling::joined(words.first().map(bare_name).into_iter().chain(arguments), Shell::Posix)
}

/// Drops case, quotes, braces and repeated spaces, so that `"${HOME}"` is `$HOME`.
fn plain_text(line: &str) -> String {
    let line = line
        .chars()
        .map(one_slash)
        .collect::<String>()
        .to_lowercase()
        .replace(['"', '\'', '{', '}'], "");
    line.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// Drops case and quoting, so that `*drop table*` is found in `psql -c 'DROP TABLE a'`.
fn folded(words: &str) -> String {
    words
        .chars()
        .map(|c| if c.is_whitespace() { END } else { one_slash(c) })
        .flat_map(char::to_lowercase)
        .collect()
}

/// On Windows, a rule and a command may each spell a path with either slash.
fn one_slash(c: char) -> char {
    if std::path::is_separator(c) { '/' } else { c }
}
