//! `SKILL.md`.

use std::io::{self, Read};

use chimera_model::limits::{FILE_BYTES, HEADER_BYTES, TOOL_RULES};
use chimera_model::text::Decoded;
use chimera_model::{Code, Diagnostic, Handle, Invocation, Origin, Skill, ToolRule};

use crate::document::{Document, check_encoding, evident_name, first_prose, stand_in_description};
use crate::header::Header;
use crate::parsed::{Parsed, Report};
use crate::schema::{COMMON, Key, Schema, Shape};

/// Enough for nearly every header, and one page of the file cache.
const FIRST_READ: usize = 4096;
/// Enough for the largest header in UTF-16, and some prose after it.
const LONGEST_HEAD: usize = 2 * (HEADER_BYTES + FIRST_READ);

pub(crate) const SCHEMA: Schema = Schema(&[
    COMMON,
    &[
        Key::new("when_to_use", Shape::Prose),
        Key::new("argument-hint", Shape::Word),
        Key::new("arguments", Shape::Word),
        Key::new("disable-model-invocation", Shape::Denial),
        Key::new("user-invocable", Shape::Word),
        Key::new("allowed-tools", Shape::Word),
        Key::new("disallowed-tools", Shape::Word),
        Key::new("compatibility", Shape::Nested),
        Key::new("context", Shape::Word),
        Key::new("agent", Shape::Word),
        Key::new("paths", Shape::Word),
        Key::new("shell", Shape::Word),
    ],
]);

/// How much of the file is at hand, and wanted.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Extent {
    Head,
    Whole,
}

/// Parses a whole `SKILL.md`, body included.
///
/// `folder` is the name of the skill's folder, which names it where the header does not.
pub fn parse_skill(bytes: &[u8], folder: &str, origin: Origin) -> Parsed<Skill> {
    let decoded = Decoded::new(bytes);
    parse(&decoded, Document::split(decoded.as_str()), Extent::Whole, folder, &origin)
}

/// Parses as much of a `SKILL.md` as a listing needs, and leaves out the body.
///
/// For most files this is one read of 4 KiB. The only errors are `reader`'s own.
pub fn parse_skill_head(
    mut reader: impl Read,
    folder: &str,
    origin: Origin,
) -> io::Result<Parsed<Skill>> {
    let mut page = [0; FIRST_READ];
    let length = match reader.read(&mut page) {
        Err(error) if error.kind() == io::ErrorKind::Interrupted => 0,
        other => other?,
    };
    // Most often the header is all that is needed, so the rest is not even decoded.
    let header_end =
        memchr::memmem::find(&page[..length], b"\n---\n").map(|at| at + "\n---\n".len());
    for end in header_end.into_iter().chain([length]) {
        if let Some(parsed) = parse_start(&page[..end], folder, &origin) {
            return Ok(parsed);
        }
    }
    let mut head = page[..length].to_vec();
    reader.take((LONGEST_HEAD - length) as u64).read_to_end(&mut head)?;
    let decoded = Decoded::new(&head);
    Ok(parse(&decoded, Document::split(decoded.as_str()), Extent::Head, folder, &origin))
}

/// Parses the start of a file, unless what follows could change the result.
fn parse_start(bytes: &[u8], folder: &str, origin: &Origin) -> Option<Parsed<Skill>> {
    let decoded = Decoded::new(bytes);
    let text = decoded.as_str();
    // The last line may be cut, so only what comes before it is certain.
    let certain = &text[..=text.rfind('\n')?];
    let document = Document::split(certain)
        .ok()
        .filter(|found| found.header.is_some() || found.preamble.is_none())?;
    let body = &certain[document.body.clone()];
    let parsed = parse(&decoded, Ok(document), Extent::Head, folder, origin);
    let needs_prose =
        parsed.diagnostics().iter().any(|found| found.code() == Code::DescriptionMissing);
    (!needs_prose || first_prose(body).is_some()).then_some(parsed)
}

fn parse(
    decoded: &Decoded<'_>,
    document: Result<Document, Diagnostic>,
    extent: Extent,
    folder: &str,
    origin: &Origin,
) -> Parsed<Skill> {
    let text = decoded.as_str();
    let mut report = Report::new(text, origin.path());
    let result = document.and_then(|document| {
        let used = if extent == Extent::Whole { text.len() } else { document.body.start };
        check_encoding(decoded, used, &mut report);
        let skill = build(&document, folder, origin, &mut report)?;
        match extent {
            Extent::Head => Ok(skill),
            Extent::Whole if document.body.len() > FILE_BYTES => {
                Err(Diagnostic::new(Code::FileTooLarge, "the body is over the limit of 1 MiB"))
            }
            Extent::Whole => Ok(skill.with_body(document.body(text))),
        }
    });
    report.finish(result, || {
        let name = evident_name(text).and_then(|name| Handle::new(name).ok());
        origin.qualify(name.unwrap_or_else(|| Handle::lossy(folder)).as_str())
    })
}

fn build(
    document: &Document,
    folder: &str,
    origin: &Origin,
    report: &mut Report<'_>,
) -> Result<Skill, Diagnostic> {
    let text = report.text();
    let mut header = document.header(SCHEMA, report)?.unwrap_or_default();
    if document.preamble.is_some() {
        // Other harnesses see no header here, so people know the skill by its folder's name.
        header.take("name");
    }
    let name = name(&mut header, folder, report);
    let description = header.take_text("description", report).unwrap_or_else(|| {
        stand_in_description(&text[document.body.clone()], name.as_str(), report)
    });

    let mut skill = Skill::new(name, description, origin.clone());
    if header.entries.is_empty() {
        return Ok(skill);
    }
    skill = skill.with_invocation(invocation(&mut header, report));
    if let Some(text) = header.take_text("when_to_use", report) {
        skill = skill.with_when_to_use(text);
    }
    if let Some(hint) = header.take_text("argument-hint", report) {
        skill = skill.with_argument_hint(hint);
    }
    if let Some(entry) = header.take("arguments") {
        let names = entry.names(report).unwrap_or_else(|| {
            entry.report_invalid(report, "a list of names", "the arguments have no names");
            Vec::new()
        });
        skill = skill.with_arguments(names);
    }
    if let Some(entry) = header.take("allowed-tools") {
        match entry.items().map(|items| ToolRule::parse_at_most(&items.join(","), TOOL_RULES)) {
            Some(Ok(rules)) => skill = skill.with_allowed_tools(rules),
            Some(Err(cause)) => {
                let outcome = format!("it is ignored ({cause})");
                entry.report_invalid(report, "a list of tool names", &outcome)
            }
            None => entry.report_invalid(report, "a list of tool names", "it is ignored"),
        }
    }
    Ok(skill.with_extra(header.into_extra(report)))
}

fn name(header: &mut Header, folder: &str, report: &mut Report<'_>) -> Handle {
    let written =
        header.take("name").and_then(|entry| Some((entry.text(report.text())?, entry.span)));
    let Some((name, span)) = written else { return Handle::lossy(folder) };
    Handle::new(name.trim()).unwrap_or_else(|_| {
        let handle = Handle::lossy(folder);
        let problem =
            format!("this name cannot be typed as a command, so the skill is called `{handle}`");
        report.add(&span, Code::NameReplaced, problem);
        handle
    })
}

fn invocation(header: &mut Header, report: &mut Report<'_>) -> Invocation {
    let manual = header.take_restriction("disable-model-invocation", true, report);
    match header.take_switch("user-invocable") {
        _ if manual || header.has_lost_merge() => Invocation::ManualOnly,
        Some(false) => Invocation::ModelOnly,
        _ => Invocation::Anyone,
    }
}
