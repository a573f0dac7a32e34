//! What parsing gives back.

use std::ops::Range;

use camino::Utf8Path;
use chimera_model::{Code, Diagnostic, Header, Location, Name, Origin};

/// Keeps a file of one mistake repeated from filling the screen.
pub(crate) const MOST_PER_CODE: usize = 10;
/// Characters in the name of an agent or a command.
pub(crate) const NAME_CHARS: usize = 256;

/// A definition, or the reason that there is none, with the problems met on the way.
#[derive(Clone, Debug)]
pub struct Parsed<T> {
    result: Result<T, Refused>,
    diagnostics: Vec<Diagnostic>,
}

#[derive(Clone, Debug)]
struct Refused {
    name: Name,
    header: Option<Header>,
    reason: Diagnostic,
}

impl<T> Parsed<T> {
    /// Everything to report, including the reason for a refusal.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.diagnostics
    }

    /// The name that a refused file evidently has.
    ///
    /// A loader needs it so that a namesake does not quietly take the file's place.
    pub fn refused_name(&self) -> Option<&Name> {
        self.result.as_ref().err().map(|refusal| &refusal.name)
    }

    /// The header of a refused agent, for [`lint_refused_agent`](crate::lint_refused_agent).
    pub fn refused_header(&self) -> Option<&Header> {
        self.result.as_ref().err()?.header.as_ref()
    }

    /// Keeps `header` if the file is refused.
    pub(crate) fn with_refused_header(mut self, header: Header) -> Parsed<T> {
        if let Err(refusal) = &mut self.result {
            refusal.header = Some(header);
        }
        self
    }

    /// The definition, or why there is none.
    ///
    /// A reason that is only a [note](chimera_model::Severity::Note) means that the file
    /// was never meant to load here, as with a README among agents.
    pub fn into_result(self) -> Result<T, Diagnostic> {
        self.result.map_err(|refusal| refusal.reason)
    }
}

/// Collects the diagnostics of one file.
pub(crate) struct Report<'a> {
    text: &'a str,
    path: Option<&'a Utf8Path>,
    /// Present if the text is only one entry of that file.
    entry: Option<&'a Origin>,
    /// Each with the offset that it points at.
    diagnostics: Vec<(usize, Diagnostic)>,
}

/// What stands in for a usual remedy that speaks of YAML, and so would break a TOML or JSON file.
fn remedy_for_table(diagnostic: &Diagnostic) -> Option<&'static str> {
    let is_usual = diagnostic.remedy() == diagnostic.code().remedy();
    match Some(diagnostic.code()).filter(|_| is_usual)? {
        Code::DescriptionMissing => Some("add `description` before its other keys"),
        Code::FieldMissing => Some("add it before the other keys"),
        Code::RestrictionUnreadable => Some("write it as a list of tool names"),
        _ => None,
    }
}

impl<'a> Report<'a> {
    pub(crate) fn new(text: &'a str, path: Option<&'a Utf8Path>) -> Report<'a> {
        Report { text, path, entry: None, diagnostics: Vec::new() }
    }

    /// A report on the `text` of the entry at `origin`, which quotes nothing else of its file.
    pub(crate) fn of_entry(text: &'a str, origin: &'a Origin) -> Report<'a> {
        Report { entry: Some(origin), ..Report::new(text, origin.path()) }
    }

    /// The whole file, which spans index.
    pub(crate) fn text(&self) -> &'a str {
        self.text
    }

    pub(crate) fn has(&self, code: Code) -> bool {
        self.diagnostics.iter().any(|(_, found)| found.code() == code)
    }

    pub(crate) fn has_room_for(&self, code: Code) -> bool {
        self.diagnostics.iter().filter(|(_, other)| other.code() == code).count() < MOST_PER_CODE
    }

    pub(crate) fn push(&mut self, span: &Range<usize>, diagnostic: Diagnostic) {
        if self.has_room_for(diagnostic.code()) {
            self.diagnostics.push((span.start, self.point_at(span, diagnostic)));
        }
    }

    pub(crate) fn add(&mut self, span: &Range<usize>, code: Code, problem: impl AsRef<str>) {
        self.push(span, Diagnostic::new(code, problem));
    }

    /// Rewrites each diagnostic of `code` that points into `span`, once more is known of the file.
    pub(crate) fn amend(
        &mut self,
        span: &Range<usize>,
        code: Code,
        amend: impl Fn(Diagnostic) -> Diagnostic,
    ) {
        for (at, found) in &mut self.diagnostics {
            if found.code() == code && (span.start..=span.end).contains(at) {
                *found = amend(found.clone());
            }
        }
    }

    /// A diagnostic that points at `span`, for the caller to return or keep as a note.
    pub(crate) fn locate(
        &self,
        span: &Range<usize>,
        code: Code,
        problem: impl AsRef<str>,
    ) -> Diagnostic {
        self.point_at(span, Diagnostic::new(code, problem))
    }

    /// This counts the lines above `span`, so a caller bounds how often it happens.
    fn point_at(&self, span: &Range<usize>, diagnostic: Diagnostic) -> Diagnostic {
        let mut found = diagnostic.with_location(Location::new(self.text, span.clone()));
        if let Some(remedy) = remedy_for_table(&found).filter(|_| self.is_table()) {
            found = found.with_remedy(remedy);
        }
        match self.entry {
            Some(origin) => origin.place(found),
            None => found.with_path(self.path),
        }
    }

    /// Whether the whole file is keys, with no header between `---` lines.
    fn is_table(&self) -> bool {
        let extension = self.path.and_then(Utf8Path::extension).unwrap_or_default();
        ["toml", "json", "jsonc"].iter().any(|table| extension.eq_ignore_ascii_case(table))
    }

    pub(crate) fn into_diagnostics(self) -> Vec<Diagnostic> {
        self.diagnostics.into_iter().map(|(_, diagnostic)| diagnostic).collect()
    }

    pub(crate) fn finish<T>(
        mut self,
        result: Result<T, Diagnostic>,
        refused_name: impl FnOnce() -> Name,
    ) -> Parsed<T> {
        let result = result.map_err(|reason| {
            let reason = match self.entry {
                Some(origin) if reason.location().is_none() => origin.place(reason),
                _ => reason.with_path(self.path),
            };
            self.diagnostics.push((0, reason.clone()));
            Refused { name: refused_name(), header: None, reason }
        });
        Parsed { result, diagnostics: self.into_diagnostics() }
    }
}
