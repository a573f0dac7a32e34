//! Files of its own that a skill refers to but lacks.
//!
//! Most paths in a skill are not its own: they are examples, or lie in the user's project. So a
//! path counts only if both its folder and the way that it is mentioned say that it is the skill's.

use std::collections::{BTreeSet, HashSet};
use std::ops::Range;

use camino::Utf8Path;
use chimera_discovery::Candidate;
use chimera_fs::{FileSystem, links};
use chimera_model::{Code, Diagnostic, Location, Skill};
use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd, TextMergeWithOffset};

use super::rules::MOST_WARNINGS;

const SKILL_DIR: &str = "${CLAUDE_SKILL_DIR}/";
/// Folders in which skills keep documents, and projects seldom do.
const DOCUMENT_FOLDERS: [&str; 3] = ["references", "reference", "resources"];
/// Folders that a project has as often as a skill does.
const SHARED_FOLDERS: [&str; 4] = ["scripts", "assets", "templates", "examples"];
/// Words that send the reader to the path after them.
const CUES: [&str; 7] = ["see", "read", "open", "load", "consult", "follow", "run"];
/// Words after which the rest of a paragraph is about files that need not exist.
const HEDGES: [&str; 8] = ["e.g", "example", "such", "like", "create", "write", "save", "its"];
/// Each mention asks the disk.
const MOST_MENTIONS: usize = 1000;

/// How surely a mention means a file of the skill.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Manner {
    /// In the course of a sentence.
    Passing,
    /// After a word such as "see", or first after a bullet or in a cell of a table.
    Pointed,
    /// As the target of a link, or after the variable for the skill's folder.
    Linked,
}

struct Mention {
    path: String,
    manner: Manner,
    span: Range<usize>,
}

/// A folder that is missing as a whole is reported once.
pub(super) fn lint(candidate: &Candidate, text: &str, fs: &dyn FileSystem) -> Vec<Diagnostic> {
    let origin = candidate.origin();
    let skill = candidate.record().as_skill().filter(|_| !candidate.record().is_command());
    let Some(dir) = skill.and_then(Skill::dir) else { return Vec::new() };
    let has = |base: &Utf8Path, path: &str| !links::is_missing(fs, &base.join(path), origin);
    // Authors also write paths from the top of their plugin or repository, or of a linked skill.
    let bases = [Some(dir), origin.real_path().and_then(Utf8Path::parent), origin.boundary()];
    let mut reported = HashSet::new();
    let warnings = mentions(text).into_iter().filter_map(|Mention { path, manner, span }| {
        let folder = path.split_once('/').map(|(folder, _)| folder);
        let least = least_manner(&path, folder, |folder| has(dir, folder))?;
        if manner < least || bases.iter().flatten().any(|base| has(base, &path)) {
            return None;
        }
        let (missing, problem) = match folder.filter(|folder| !has(dir, folder)) {
            Some(folder) => (folder, format!("it has no `{folder}` folder")),
            None => (path.as_str(), "it has no such file".to_owned()),
        };
        // The skill may make the file, by sending a command's output there.
        let is_made = || text.contains(&format!(" > {path}"));
        (reported.insert(missing.to_owned()) && !is_made()).then(|| {
            Diagnostic::new(
                Code::FileMissing,
                format!("the skill refers to `{path}`, but {problem}"),
            )
            .with_path(origin.path())
            .with_location(Location::new(text, span))
        })
    });
    warnings.take(MOST_WARNINGS).collect()
}

/// How `path`, which starts with `folder`, has to be mentioned to count as the skill's.
fn least_manner(path: &str, folder: Option<&str>, has: impl Fn(&str) -> bool) -> Option<Manner> {
    let is_document = path.ends_with(".md");
    let Some(folder) = folder else { return is_document.then_some(Manner::Linked) };
    let holds_documents = DOCUMENT_FOLDERS.contains(&folder);
    let is_usual = holds_documents || SHARED_FOLDERS.contains(&folder);
    match (is_usual, has(folder)) {
        (true, true) => Some(Manner::Pointed),
        (true, false) if holds_documents && is_document => Some(Manner::Passing),
        (true, false) | (false, true) => Some(Manner::Linked),
        (false, false) => None,
    }
}

/// What has been read of the current paragraph, item or cell.
#[derive(Default)]
struct Sentence {
    /// Whether the next word is pointed at.
    points: bool,
    is_hedged: bool,
}

impl Sentence {
    /// Moves past `word`, and tells how it is mentioned, unless it is only an example.
    fn pass(&mut self, word: &str) -> Option<Manner> {
        let manner = if self.points { Manner::Pointed } else { Manner::Passing };
        let manner = (!self.is_hedged).then_some(manner);
        let word = word.trim_matches(|c: char| !c.is_alphanumeric());
        let is_among = |words: &[&str]| words.iter().any(|known| known.eq_ignore_ascii_case(word));
        if !word.is_empty() {
            self.points = is_among(&CUES);
            self.is_hedged = !self.points && (self.is_hedged || is_among(&HEDGES));
        }
        manner
    }
}

/// The relative paths of files in `text`, outside its header and code blocks.
fn mentions(text: &str) -> Vec<Mention> {
    let options = Options::ENABLE_TABLES | Options::ENABLE_YAML_STYLE_METADATA_BLOCKS;
    let events = TextMergeWithOffset::new(Parser::new_ext(text, options).into_offset_iter());
    let (mut found, mut sentence, mut is_verbatim) = (Vec::new(), Sentence::default(), false);
    let (mut in_link, mut plain_until) = (false, 0);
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
            let (written, manner) = match written.split_once(SKILL_DIR) {
                Some((_, own)) => (own, manner.map(|_| Manner::Linked)),
                None => (written, manner),
            };
            let Some((path, manner)) = file_path(written).zip(manner) else { return };
            if found.len() < MOST_MENTIONS {
                let at = text[span.clone()].rfind(path).map(|at| span.start + at);
                let span = at.map_or(span.clone(), |at| at..at + path.len());
                found.push(Mention { path: path.to_owned(), manner, span });
            }
        };
        match event {
            Event::Start(Tag::CodeBlock(_) | Tag::MetadataBlock(_)) => is_verbatim = true,
            Event::End(TagEnd::CodeBlock | TagEnd::MetadataBlock(_)) => is_verbatim = false,
            Event::Start(Tag::Item | Tag::TableCell) => {
                // A numbered item is a step, and not an entry in an index of files.
                let points = !text[span.clone()].trim_start().starts_with(char::is_numeric);
                sentence = Sentence { points, is_hedged: false };
            }
            Event::End(TagEnd::Paragraph | TagEnd::Item | TagEnd::Heading(_) | TagEnd::Table) => {
                sentence = Sentence::default();
            }
            Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }) => {
                add(&dest_url, (!sentence.is_hedged).then_some(Manner::Linked));
                in_link = true;
            }
            Event::End(TagEnd::Link | TagEnd::Image) => (in_link, sentence.points) = (false, false),
            _ if in_link => {}
            // Markdown that is quoted as code is an example.
            Event::Code(code) if !code.contains("](") => {
                let manner = sentence.pass("code");
                code.split_whitespace().for_each(|word| add(word, manner));
            }
            // Most skills run their scripts from a code block, where only the variable is sure.
            Event::Text(words) if is_verbatim => {
                let own = words.split_whitespace().filter(|word| word.contains(SKILL_DIR));
                own.for_each(|word| add(word, Some(Manner::Linked)));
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

/// The path in `word`, if it names one file below a folder: no address, pattern or placeholder.
fn file_path(word: &str) -> Option<&str> {
    let word = word.split('#').next()?.trim_start_matches(['(', '"', '\'']);
    let path = word.trim_end_matches([')', '"', '\'', '.', ',', ':', ';']).trim_start_matches("./");
    let (_, extension) = path.rsplit_once('.')?;
    let is_plain = |part: &str| {
        part.starts_with(char::is_alphanumeric)
            && part.chars().all(|c| c.is_alphanumeric() || "-_.".contains(c))
    };
    (extension.chars().all(char::is_alphanumeric) && path.split('/').all(is_plain)).then_some(path)
}
