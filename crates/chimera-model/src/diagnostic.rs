use std::collections::HashSet;
use std::fmt;
use std::ops::Range;

use camino::{Utf8Path, Utf8PathBuf};
use serde::ser::{Serialize, SerializeStruct, Serializer};

use crate::{Code, Severity, text};

/// Messages quote files, so their length has to be bounded.
const MESSAGE_CHARS: usize = 1000;
const EXCERPT_CHARS: usize = 200;
/// A screen keeps a highlight in view at the cost of what is around it, so one is kept short.
const HIGHLIGHT_CHARS: usize = 40;

/// A place in a file, with the line that stands there.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Location {
    line: usize,
    column: usize,
    excerpt: String,
    highlight: Range<usize>,
}

impl Location {
    /// Locates the bytes `span` of `text`. A span is cut at the end of its first line, or sooner if long.
    pub fn new(text: &str, span: Range<usize>) -> Location {
        let boundary =
            |at| (0..=text.len().min(at)).rfind(|&at| text.is_char_boundary(at)).unwrap_or(0);
        let start = boundary(span.start);
        let line_start = text[..start].rfind('\n').map_or(0, |at| at + 1);
        let line_end = text[start..].find('\n').map_or(text.len(), |at| start + at);
        let end = boundary(span.end).clamp(start, line_end);
        let cut = text[start..end].char_indices().nth(HIGHLIGHT_CHARS);
        let end = cut.map_or(end, |(length, _)| start + length);

        let before = &text[line_start..start];
        let mut excerpt = match before.char_indices().nth_back(EXCERPT_CHARS) {
            Some((cut, _)) => format!("…{}", text::reveal(&before[cut..])),
            None => text::reveal(before).into_owned(),
        };
        let highlight_start = excerpt.len();
        excerpt += &text::reveal(&text[start..end]);
        let highlight = highlight_start..excerpt.len();
        excerpt += &text::reveal(&text::shorten(&text[end..line_end], EXCERPT_CHARS));

        let line = text[..line_start].matches('\n').count() + 1;
        Location { line, column: before.chars().count() + 1, excerpt, highlight }
    }

    /// The same place, for a text that is part of a file and starts at this `line` and `column`.
    #[must_use]
    pub fn counted_from(mut self, line: usize, column: usize) -> Location {
        if self.line == 1 {
            self.column += column.saturating_sub(1);
        }
        self.line += line.saturating_sub(1);
        self
    }

    /// The same place, with only the start of each credential in its excerpt.
    #[must_use]
    pub fn with_credentials_masked(mut self) -> Location {
        let masked = text::mask_credentials(&self.excerpt).into_owned();
        // What follows a credential has moved, so it is not underlined.
        let alike = masked.chars().zip(self.excerpt.chars()).take_while(|(new, old)| new == old);
        let kept = alike.map(|(c, _)| c.len_utf8()).sum();
        self.highlight = self.highlight.start.min(kept)..self.highlight.end.min(kept);
        self.excerpt = masked;
        self
    }

    /// The line, counted from 1.
    pub fn line(&self) -> usize {
        self.line
    }

    /// The column in characters, counted from 1.
    pub fn column(&self) -> usize {
        self.column
    }

    /// The line's text, shortened and safe to print.
    pub fn excerpt(&self) -> &str {
        &self.excerpt
    }

    /// The bytes of the [excerpt](Self::excerpt) to underline.
    pub fn highlight(&self) -> Range<usize> {
        self.highlight.clone()
    }
}

/// Something that the owner should hear: what happened, where, and what to do.
///
/// Its texts are single lines that are safe to print.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Diagnostic {
    code: Code,
    problem: String,
    remedy: Option<String>,
    path: Option<Utf8PathBuf>,
    location: Option<Box<Location>>,
}

fn printable(message: &str) -> String {
    text::one_line(&text::shorten(message, MESSAGE_CHARS))
}

impl Diagnostic {
    /// A diagnostic with its code's usual remedy.
    pub fn new(code: Code, problem: impl AsRef<str>) -> Diagnostic {
        let problem = printable(problem.as_ref());
        Diagnostic { code, problem, remedy: None, path: None, location: None }
    }

    /// Words the problem anew, and keeps the rest.
    #[must_use]
    pub fn with_problem(mut self, problem: impl AsRef<str>) -> Diagnostic {
        self.problem = printable(problem.as_ref());
        self
    }

    /// Replaces the usual remedy.
    #[must_use]
    pub fn with_remedy(mut self, remedy: impl AsRef<str>) -> Diagnostic {
        self.remedy = Some(printable(remedy.as_ref()));
        self
    }

    /// Names the file or folder, if there is one.
    #[must_use]
    pub fn with_path<'a>(mut self, path: impl Into<Option<&'a Utf8Path>>) -> Diagnostic {
        self.path = path.into().map(Utf8Path::to_owned);
        self
    }

    /// Points into the file.
    #[must_use]
    pub fn with_location(mut self, location: Location) -> Diagnostic {
        self.location = Some(Box::new(location));
        self
    }

    /// Its stable code.
    pub fn code(&self) -> Code {
        self.code
    }

    /// Its code's severity.
    pub fn severity(&self) -> Severity {
        self.code.severity()
    }

    /// What happened.
    pub fn problem(&self) -> &str {
        &self.problem
    }

    /// What to do, unless nothing needs doing.
    pub fn remedy(&self) -> Option<&str> {
        self.remedy.as_deref().or(self.code.remedy())
    }

    /// The problem and the remedy in one line.
    pub fn message(&self) -> String {
        match self.remedy() {
            Some(remedy) => format!("{}; {remedy}", self.problem),
            None => self.problem.clone(),
        }
    }

    /// The file or folder.
    pub fn path(&self) -> Option<&Utf8Path> {
        self.path.as_deref()
    }

    /// The place in the file.
    pub fn location(&self) -> Option<&Location> {
        self.location.as_deref()
    }
}

/// Keeps the first of equal diagnostics, which two ways to one folder give.
pub fn drop_repeats(diagnostics: &mut Vec<Diagnostic>) {
    let mut seen = HashSet::new();
    let is_first: Vec<bool> =
        diagnostics.iter().map(|diagnostic| seen.insert(diagnostic)).collect();
    let mut is_first = is_first.into_iter();
    diagnostics.retain(|_| is_first.next() == Some(true));
}

/// Shows `path:line:column: message`.
impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(path) = &self.path {
            f.write_str(&text::one_line(path.as_str()))?;
            if let Some(at) = &self.location {
                write!(f, ":{}:{}", at.line, at.column)?;
            }
            f.write_str(": ")?;
        }
        f.write_str(&self.message())
    }
}

impl Serialize for Diagnostic {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut fields = serializer.serialize_struct("Diagnostic", 6)?;
        fields.serialize_field("code", &self.code)?;
        fields.serialize_field("severity", &self.severity())?;
        fields.serialize_field("message", &self.message())?;
        fields.serialize_field("path", &self.path)?;
        fields.serialize_field("line", &self.location().map(Location::line))?;
        fields.serialize_field("column", &self.location().map(Location::column))?;
        fields.end()
    }
}

impl std::error::Error for Diagnostic {}
