//! The paths that a skill's text mentions, and how surely each is meant as a file of the skill.

use std::collections::BTreeSet;
use std::ops::Range;

use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag, TagEnd, TextMergeWithOffset};

const SKILL_DIR: &str = "${CLAUDE_SKILL_DIR}";
/// Words that send the reader to the path after them.
const CUES: [&str; 8] = ["see", "read", "open", "load", "consult", "follow", "run", "refer"];
/// Words that may stand between one of those and its path.
const FILLERS: [&str; 4] = ["the", "to", "also", "file"];
/// Words after which the rest of a paragraph is about files that need not exist.
const HEDGES: [&str; 8] = ["e.g", "example", "such", "like", "create", "write", "save", "its"];
/// A code block in one of these languages shows how to write a skill.
const SAMPLE_LANGUAGES: [&str; 4] = ["markdown", "md", "yaml", "yml"];
/// Each mention asks the disk.
const MOST_MENTIONS: usize = 1000;

/// How surely a mention means a file of the skill.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Manner {
    /// In the course of a sentence.
    Passing,
    /// After "in".
    Placed,
    /// First after a bullet or in a cell of a table.
    Listed,
    /// After a word such as "see".
    Pointed,
    /// As the target of a link.
    Linked,
    /// After the variable for the skill's folder.
    Anchored,
}

pub(super) struct Mention {
    pub(super) path: String,
    pub(super) manner: Manner,
    pub(super) span: Range<usize>,
    /// Where the last list or table started.
    pub(super) list: usize,
}

/// What has been read of the current paragraph, item or cell.
#[derive(Default)]
struct Sentence {
    /// Whether the next word is the first after a bullet or in a cell.
    is_entry: bool,
    is_cued: bool,
    follows_in: bool,
    is_hedged: bool,
}

impl Sentence {
    /// Moves past `word`, and tells how it is mentioned, unless it is only an example.
    fn pass(&mut self, word: &str) -> Option<Manner> {
        let manner = if self.is_cued {
            Manner::Pointed
        } else if self.is_entry {
            Manner::Listed
        } else if self.follows_in {
            Manner::Placed
        } else {
            Manner::Passing
        };
        let manner = (!self.is_hedged).then_some(manner);
        let word = word.trim_matches(|c: char| !c.is_alphanumeric());
        let is_among = |words: &[&str]| words.iter().any(|known| known.eq_ignore_ascii_case(word));
        if !word.is_empty() {
            self.is_entry = false;
            self.follows_in = is_among(&["in"]);
            self.is_cued = is_among(&CUES) || (self.is_cued && is_among(&FILLERS));
            self.is_hedged = !self.is_cued && (self.is_hedged || is_among(&HEDGES));
        }
        manner
    }
}

/// What kind of text is being read.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Block {
    Prose,
    /// The header or a code block.
    Verbatim,
    Sample,
}

/// The relative paths of files in `text`.
pub(super) fn mentions(text: &str) -> Vec<Mention> {
    let options = Options::ENABLE_TABLES | Options::ENABLE_YAML_STYLE_METADATA_BLOCKS;
    let events = TextMergeWithOffset::new(Parser::new_ext(text, options).into_offset_iter());
    let (mut found, mut sentence, mut block) = (Vec::new(), Sentence::default(), Block::Prose);
    let (mut in_link, mut plain_until, mut list) = (false, 0, 0);
    let signs = signs_of_files(text);
    for (event, span) in events {
        // Most blocks name no file, and to weigh each of their words would double a check's time.
        if let Event::Start(Tag::Paragraph | Tag::Heading { .. } | Tag::Item | Tag::TableCell) =
            event
            && signs.range(span.clone()).next().is_none()
        {
            plain_until = plain_until.max(span.end);
        } else if matches!(event, Event::Text(_)) && span.end <= plain_until {
            continue;
        }
        let mut add = |written: &str, manner: Option<Manner>| {
            let (path, manner) = match written.split_once(SKILL_DIR) {
                Some((_, after)) => (anchored_path(after), manner.map(|_| Manner::Anchored)),
                None => (file_path(written), manner),
            };
            let Some((path, manner)) = path.zip(manner) else { return };
            if found.len() < MOST_MENTIONS {
                let at = text[span.clone()].rfind(path).map(|at| span.start + at);
                let span = at.map_or(span.clone(), |at| at..at + path.len());
                found.push(Mention { path: path.to_owned(), manner, span, list });
            }
        };
        match event {
            Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(language)))
                if SAMPLE_LANGUAGES.contains(&&*language) =>
            {
                block = Block::Sample;
            }
            Event::Start(Tag::CodeBlock(_) | Tag::MetadataBlock(_)) => block = Block::Verbatim,
            Event::End(TagEnd::CodeBlock | TagEnd::MetadataBlock(_)) => block = Block::Prose,
            Event::Start(Tag::List(_) | Tag::Table(_)) => list = span.start,
            Event::Start(Tag::Item | Tag::TableCell) => {
                // A numbered item is a step, and not an entry in an index of files.
                let is_entry = !text[span.clone()].trim_start().starts_with(char::is_numeric);
                sentence = Sentence { is_entry, ..Sentence::default() };
            }
            Event::End(TagEnd::Paragraph | TagEnd::Item | TagEnd::Heading(_) | TagEnd::Table) => {
                sentence = Sentence::default();
            }
            Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }) => {
                add(&dest_url, (!sentence.is_hedged).then_some(Manner::Linked));
                in_link = true;
            }
            Event::End(TagEnd::Link | TagEnd::Image) => {
                in_link = false;
                sentence = Sentence { is_hedged: sentence.is_hedged, ..Sentence::default() };
            }
            _ if in_link || block == Block::Sample => {}
            // Markdown that is quoted as code is an example.
            Event::Code(code) if !code.contains("](") => {
                // An index lists files, and a command in it may run one of the user's.
                sentence.is_entry &=
                    !code.contains(' ') || code.split(' ').next().is_some_and(is_path);
                let manner = sentence.pass("code");
                code.split_whitespace().for_each(|word| add(word, manner));
            }
            // Most skills run their scripts from a code block, where only the variable is sure.
            Event::Text(words) if block == Block::Verbatim => {
                let own = words.split_whitespace().filter(|word| word.contains(SKILL_DIR));
                own.for_each(|word| add(word, Some(Manner::Anchored)));
            }
            Event::Text(words) => {
                words.split_whitespace().for_each(|word| add(word, sentence.pass(word)));
            }
            _ => {}
        }
    }
    found
}

/// Where `text` may name a file: a path that counts has a folder, is a document's or is in a link.
///
/// They are found once, because to search each block would be quadratic in nested lists.
fn signs_of_files(text: &str) -> BTreeSet<usize> {
    let signs = text.match_indices('/').chain(text.match_indices('['));
    signs.chain(text.match_indices(".md")).map(|(at, _)| at).collect()
}

fn is_path(word: &str) -> bool {
    file_path(word).is_some()
}

/// The path in `word`, if it names one file below a folder: no address, pattern or placeholder.
fn file_path(word: &str) -> Option<&str> {
    let word = word.split('#').next()?.trim_start_matches(['(', '"', '\'']);
    let path = word.trim_end_matches([')', '"', '\'', '.', ',', ':', ';']).trim_start_matches("./");
    let (_, extension) = path.rsplit_once('.')?;
    (extension.chars().all(char::is_alphanumeric) && path.split('/').all(is_plain)).then_some(path)
}

/// The path in what follows the variable, as in `"/run.sh:*)`. It may climb, and need no extension.
fn anchored_path(after: &str) -> Option<&str> {
    let rest = after.trim_start_matches('"').strip_prefix('/')?;
    let path = rest.split(|c| "\"'`):;,|&#\\".contains(c)).next()?.trim_end_matches('.');
    path.trim_start_matches("../").split('/').all(is_plain).then_some(path)
}

fn is_plain(name: &str) -> bool {
    name.trim_start_matches('_').starts_with(char::is_alphanumeric)
        && name.chars().all(|c| c.is_alphanumeric() || "-_.".contains(c))
}
