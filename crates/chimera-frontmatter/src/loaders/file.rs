//! A file as another program reads it, with its line ends as they were saved.

use std::borrow::Cow;
use std::collections::HashSet;

use chimera_fs::Decoded;
use chimera_model::limits::HEADER_BYTES;
use chimera_model::{Code, Diagnostic, Header, Location, Node, ScalarKind};

use crate::syntax::line::MERGE;
use crate::syntax::yaml::strict::{self, Strict, Tags};
use crate::syntax::{Fault, SyntaxError};

/// A `SKILL.md`, decoded once so that every harness can [judge](Self::loads_in) it.
#[derive(Debug)]
pub struct SkillFile<'a> {
    pub(crate) size: usize,
    pub(crate) decoded: Decoded<'a>,
    /// The lines of a header that every loader reads alike, and their tree.
    known: Option<(&'a str, &'a Node)>,
}

impl<'a> SkillFile<'a> {
    /// The file with these `bytes`, and the `header` of the skill that was parsed from it, if any.
    ///
    /// The header only saves time: a loader uses its tree where it finds the very same lines.
    pub fn new(bytes: &'a [u8], header: Option<&'a Header>) -> SkillFile<'a> {
        SkillFile {
            size: bytes.len(),
            decoded: Decoded::new(bytes),
            known: header.and_then(ordinary),
        }
    }

    pub(crate) fn text(&self) -> &str {
        self.decoded.as_saved()
    }

    /// The lines after the first, up to the one that `closes` the header, which is given its index.
    pub(crate) fn header(
        &self,
        opens: impl Fn(&str) -> bool,
        closes: impl Fn(usize, &str) -> bool,
    ) -> Result<String, Diagnostic> {
        let mut lines = self.text().lines();
        lines.next().filter(|line| opens(line)).ok_or_else(no_header)?;
        let end = lines.clone().enumerate().position(|(index, line)| closes(index, line));
        bounded(lines.take(end.ok_or_else(no_header)?))
    }

    /// The tree of `header` and a line end, if the skill has it already.
    pub(crate) fn known(&self, header: &str) -> Option<&'a Node> {
        self.known.filter(|(lines, _)| *lines == header).map(|(_, tree)| tree)
    }

    /// What `serde_yaml` makes of `header`, which has no line end after its last line.
    pub(crate) fn parse(&self, header: &str) -> Result<Cow<'a, Node>, SyntaxError> {
        // A block of text that comes last ends as the header does.
        let ends_in_block = |tree: &Node| {
            tree.fields().next_back().is_some_and(|(_, value)| value.written().ends_with('\n'))
        };
        if let Some(tree) = self.known(header).filter(|tree| !ends_in_block(tree)) {
            return Ok(Cow::Borrowed(tree));
        }
        let Strict { node, tags } = strict::parse(header)?;
        Ok(Cow::Owned(if tags == Tags::OnItself { Node::default() } else { node }))
    }
}

/// The lines and the tree of `header`, unless a strict parser might read them otherwise.
fn ordinary(header: &Header) -> Option<(&str, &Node)> {
    let tree = header.written();
    let pairs = tree.as_map().filter(|pairs| header.is_sound() && !pairs.is_empty())?;
    // A key that does not start its line may have a tag.
    if pairs.iter().any(|(key, _)| key.span().is_empty()) || !strict::reads_alike(tree) {
        return None;
    }
    Some((header.source().get(tree.span())?.strip_suffix('\n')?, tree))
}

pub(crate) fn refusal(problem: impl AsRef<str>, remedy: impl AsRef<str>) -> Diagnostic {
    Diagnostic::new(Code::HarnessRejects, problem).with_remedy(remedy)
}

pub(crate) fn no_header() -> Diagnostic {
    refusal(
        "it does not start with a header between two `---` lines",
        "put the header first, with `---` alone on the line above it and the line below it",
    )
}

/// The refusal for an `error` in a `header` that starts on the second line.
pub(crate) fn invalid(header: &str, error: SyntaxError) -> Diagnostic {
    let (problem, remedy) = match error.fault {
        Fault::TooComplex => {
            return refusal(
                "its header is too complex to judge",
                "use less nesting and fewer aliases",
            );
        }
        Fault::RepeatedKey => ("repeats a key", "keep one, with the value that allows less"),
        Fault::WrongType => {
            ("has a value of the wrong type", "write the value in the form expected")
        }
        Fault::Malformed => {
            ("is not valid YAML", "mend that line; most often its value needs quotes")
        }
    };
    let refusal = refusal(format!("its header {problem}: {}", error.cause), remedy);
    if error.span.start == 0 {
        return refusal;
    }
    let text = format!("\n{header}");
    refusal.with_location(Location::new(&text, error.span.start + 1..text.len()))
}

/// Joins the lines of a header, unless they pass the limit on what is parsed.
pub(crate) fn bounded<'a>(lines: impl Iterator<Item = &'a str>) -> Result<String, Diagnostic> {
    let mut header = String::with_capacity(1024);
    for line in lines {
        if header.len() + line.len() >= HEADER_BYTES {
            return Err(refusal(
                "its header does not end within 64 KiB",
                "shorten it, or close it",
            ));
        }
        header.extend([line, "\n"]);
    }
    header.pop();
    Ok(header)
}

/// A map of these keys and strings. Of a key that repeats, it has the first.
pub(crate) fn strings<'a>(fields: impl Iterator<Item = (&'a str, &'a str)>) -> Node {
    let text = |text| Node::scalar(ScalarKind::Text, text, 0..0);
    Node::map(fields.map(|(key, value)| (text(key), text(value))).collect(), 0..0)
}

/// How many spaces `line` starts with.
pub(crate) fn indent(line: &str) -> usize {
    line.len() - line.trim_start_matches(' ').len()
}

/// `map` as a JavaScript object: each `<<` is merged, and of a key that repeats it has the last.
pub(crate) fn as_object(map: &Node) -> Node {
    let pairs = map.as_map().unwrap_or_default().iter().rev();
    let (merges, own): (Vec<_>, Vec<_>) = pairs.partition(|(key, _)| key.written() == MERGE);
    let merged = merges.into_iter().flat_map(|(_, maps)| maps.items()).filter_map(Node::as_map);
    let mut seen = HashSet::new();
    let all = own.into_iter().chain(merged.flatten());
    let mut pairs = Vec::from_iter(all.filter(|(key, _)| seen.insert(key.written())).cloned());
    pairs.reverse();
    Node::map(pairs, map.span())
}
