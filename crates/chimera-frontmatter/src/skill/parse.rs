//! Parsing a whole `SKILL.md`, or as little of it as a listing needs.

use std::io::{self, Read};

use camino::Utf8Path;
use chimera_fs::Decoded;
use chimera_model::limits::{FILE_BYTES, HEADER_BYTES};
use chimera_model::{Code, Diagnostic, Handle, Origin, Skill};

use super::fields;
use crate::description::first_prose;
use crate::header::{Document, Searched, check_encoding, evident_name};
use crate::parsed::{Parsed, Report};

/// Enough for most headers. Copying more of each file shows in the time of a scan.
const FIRST_READ: usize = 1024;
/// Enough for nearly every header, and one page of the file cache.
const PAGE: usize = 4096;
/// Enough for the longest comment, header and stretch of misplaced keys in UTF-16, and some prose.
const LONGEST_HEAD: usize = 2 * (3 * HEADER_BYTES + PAGE);

/// How much of the file is at hand, and wanted.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Portion {
    Head,
    Whole,
}

/// Parses a whole `SKILL.md`, body included.
///
/// `folder` is the name of the skill's folder, which names it where the header does not.
/// `Origin::default()` suits a text that could be anyone's.
pub fn parse_skill(text: impl AsRef<[u8]>, folder: &str, origin: Origin) -> Parsed<Skill> {
    parse_bytes(text.as_ref(), Portion::Whole, folder, &origin)
}

/// Parses as much of a `SKILL.md` as a listing needs, and leaves out the body.
///
/// For most files this is one read of 1 KiB. The only errors are `reader`'s own.
pub fn parse_skill_head(
    mut reader: impl Read,
    folder: &str,
    origin: Origin,
) -> io::Result<Parsed<Skill>> {
    let (mut page, mut length) = ([0; PAGE], 0);
    for most in [FIRST_READ, PAGE] {
        match reader.read(&mut page[length..most]) {
            Ok(0) => return Ok(parse_bytes(&page[..length], Portion::Head, folder, &origin)),
            Ok(read) => length += read,
            Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
            Err(error) => return Err(error),
        }
        if let Some(parsed) = parse_start(&page[..length], folder, &origin) {
            return Ok(parsed);
        }
    }
    let mut head = page[..length].to_vec();
    reader.take((LONGEST_HEAD - length) as u64).read_to_end(&mut head)?;
    Ok(parse_bytes(&head, Portion::Head, folder, &origin))
}

fn parse_bytes(bytes: &[u8], portion: Portion, folder: &str, origin: &Origin) -> Parsed<Skill> {
    let decoded = Decoded::new(bytes);
    let text = decoded.as_str();
    let parts = split(text).map(|document| (Searched::of(&document, text), document));
    parse(&decoded, parts, portion, folder, origin)
}

pub(crate) fn split(text: &str) -> Result<Document, Diagnostic> {
    Document::split_titled(text, fields::SCHEMA)
}

/// The body of a whole file, if it is within the limit.
pub(crate) fn body<'a>(document: &Document, text: &'a str) -> Result<&'a str, Diagnostic> {
    if document.body.len() > FILE_BYTES {
        return Err(Diagnostic::new(Code::FileTooLarge, "the body is over the limit of 1 MiB"));
    }
    Ok(document.body(text))
}

/// The `folder` that a skill on a disk is parsed with.
pub(crate) fn folder_name(skill: &Skill) -> &str {
    skill.dir().and_then(Utf8Path::file_name).unwrap_or_default()
}

/// Parses the start of a file, unless what follows could change the result.
fn parse_start(bytes: &[u8], folder: &str, origin: &Origin) -> Option<Parsed<Skill>> {
    let decoded = Decoded::new(bytes);
    let text = decoded.as_str();
    // The last line may be cut, so only what comes before it is certain.
    let certain = &text[..=memchr::memrchr(b'\n', text.as_bytes())?];
    let document = Document::split(certain).ok()?;
    let searched = Searched::of(&document, certain);
    if document.header.is_none() || !searched.is_complete {
        return None;
    }
    let body = &certain[document.body.clone()];
    let parsed = parse(&decoded, Ok((searched, document)), Portion::Head, folder, origin);
    let needs_prose =
        parsed.diagnostics().iter().any(|found| found.code() == Code::DescriptionMissing);
    (!needs_prose || first_prose(body).is_some()).then_some(parsed)
}

fn parse(
    decoded: &Decoded<'_>,
    parts: Result<(Searched, Document), Diagnostic>,
    portion: Portion,
    folder: &str,
    origin: &Origin,
) -> Parsed<Skill> {
    let text = decoded.as_str();
    let mut report = Report::new(text, origin.path());
    let result = parts.and_then(|(searched, document)| {
        let used = if portion == Portion::Whole { text.len() } else { document.header_end() };
        check_encoding(decoded, 0..used, &mut report);
        let skill = fields::build(&document, &searched, folder, origin, &mut report)?;
        match portion {
            Portion::Head => Ok(skill),
            Portion::Whole => Ok(skill.with_body(body(&document, text)?)),
        }
    });
    report.finish(result, || {
        let name =
            evident_name(text).and_then(|name| Handle::new(fields::unprefixed(name, origin)).ok());
        origin.qualify(name.unwrap_or_else(|| Handle::lossy(folder)).as_str())
    })
}
