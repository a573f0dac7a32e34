//! A skill's file as an MCP resource.

use base64::prelude::{BASE64_STANDARD, Engine};
use chimera_interop::{Skill, Utf8Path};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use rmcp::model::ResourceContents;

pub(crate) const MARKDOWN: &str = "text/markdown";

/// All but the unreserved characters of RFC 3986.
const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_').remove(b'~');

/// The parts of the URI of a skill's folder.
///
/// No conforming skill is called `_plugin`, so a plugin's URIs never lie inside another skill's.
/// The same goes for `_nested`.
pub(crate) fn folder(skill: &Skill) -> impl Iterator<Item = &str> {
    let origin = skill.origin();
    let prefix = origin.plugin().map(|_| "_plugin").or(origin.nested_in().map(|_| "_nested"));
    prefix.into_iter().chain(skill.name().as_str().split(':'))
}

/// The URI of the file at `path` in `skill`.
pub(crate) fn uri(skill: &Skill, path: &Utf8Path) -> String {
    let parts =
        folder(skill).chain(path).map(|part| utf8_percent_encode(part, ESCAPED).to_string());
    format!("skill://{}", parts.collect::<Vec<_>>().join("/"))
}

/// The very bytes of a file, as text if they are, and else as a blob.
pub(crate) fn unaltered(uri: &str, bytes: &[u8]) -> ResourceContents {
    match str::from_utf8(bytes) {
        Ok(text) if !text.contains('\0') => ResourceContents::text(text, uri)
            .with_mime_type(if uri.ends_with(".md") { MARKDOWN } else { "text/plain" }),
        _ => ResourceContents::blob(base64(bytes), uri).with_mime_type(binary_type(bytes)),
    }
}

pub(crate) fn base64(bytes: &[u8]) -> String {
    BASE64_STANDARD.encode(bytes)
}

/// The media type of a file that is not text.
pub(crate) fn binary_type(bytes: &[u8]) -> &'static str {
    infer::get(bytes).map_or("application/octet-stream", |kind| kind.mime_type())
}
