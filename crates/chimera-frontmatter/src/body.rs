//! Giving a listed skill its instructions.

use chimera_fs::Decoded;
use chimera_model::limits::FILE_BYTES;
use chimera_model::{Diagnostic, Skill};

use crate::command;
use crate::description::summary;
use crate::harness::{CommandFormat, CommandLayout};
use crate::header::{Document, ParsedHeader, Schema, Searched};
use crate::skill::{self, parse_skill};

/// The skill or command `listed`, with the body that its file now has. `bytes` is the whole file.
///
/// If the file still says all that the listing took from it, this parses nothing, and gives
/// `listed` as it is. Otherwise it gives what the file says now, without anything that was set on
/// `listed` from elsewhere, such as a sidecar or an off-switch.
///
/// ```
/// use chimera_frontmatter::{Origin, Scope, Source, load_body, parse_skill_head};
///
/// let file = &b"---\ndescription: Review a diff\n---\nBe brief.\n"[..];
/// let origin = Origin::new(Scope::User, Source::native("mine"));
/// let listed = parse_skill_head(file, "review", origin)?.into_result()?;
/// assert_eq!(load_body(&listed, file)?.body(), Some("Be brief."));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn load_body(listed: &Skill, bytes: &[u8]) -> Result<Skill, Diagnostic> {
    let decoded = Decoded::new(bytes);
    if let Some(body) = body_if_unchanged(listed, decoded.as_str()) {
        return Ok(listed.clone().with_body(body));
    }
    let parsed = match listed.harness() {
        Some(harness) => command::parse_listed(bytes, harness, listed),
        None => parse_skill(bytes, skill::folder_name(listed), listed.origin().clone()),
    };
    parsed.into_result()
}

fn body_if_unchanged<'a>(listed: &'a Skill, text: &'a str) -> Option<&'a str> {
    let Some(harness) = listed.harness() else { return markdown_body(listed, skill::SCHEMA, text) };
    let (format, header) = (CommandFormat::of(harness), listed.header());
    match format.layout {
        CommandLayout::Markdown => markdown_body(listed, format.schema, text),
        CommandLayout::Toml(prompt) if header.source() == text => {
            Some(header.get(prompt)?.as_str()?.trim())
        }
        CommandLayout::Toml(_) => None,
    }
}

fn markdown_body<'a>(listed: &Skill, schema: Schema, text: &'a str) -> Option<&'a str> {
    let document = Document::split(text).ok()?;
    // Whether a header that is not at the top counts can depend on any line below it.
    let is_at_top = document.header.is_some() && document.preamble.is_none();
    if !is_at_top || document.body.len() > FILE_BYTES {
        return None;
    }
    let end = Searched::of(&document, text).end_of_denials(text, schema);
    if listed.header().source() != &text[..end.unwrap_or(document.header_end())] {
        return None;
    }
    // The first line of prose stands in for a description that is missing.
    let is_described =
        ParsedHeader::of_kept(listed.header(), schema).text("description", text).is_some();
    let stand_in = || summary(&text[document.header_end()..], listed.name().as_str());
    (is_described || stand_in() == listed.description()).then(|| document.body(text))
}
