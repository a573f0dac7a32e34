//! The header of a Markdown file that gave no definition, as another harness might read it.

use chimera_model::limits::HEADER_BYTES;
use chimera_model::{Code, Diagnostic, Node};

use crate::dialect::KEYS;
use crate::header::{Document, Entry, ParsedHeader, Schema};
use crate::parsed::Report;

/// Every key of the header of `text`, if it has one. A header that never ends is taken to its end.
///
/// ```
/// let header = chimera_frontmatter::any_header("---\nmode: primary\nNo fence follows.")?.unwrap();
/// assert_eq!(header["mode"].as_str().and_then(|mode| mode.lines().next()), Some("primary"));
/// # Ok::<(), chimera_frontmatter::Diagnostic>(())
/// ```
pub fn any_header(text: &str) -> Result<Option<Node>, Diagnostic> {
    let document = match Document::split(text) {
        Err(_) if text.trim().is_empty() => return Ok(None),
        Err(why) if why.code() == Code::HeaderUnclosed && text.len() < HEADER_BYTES => {
            return any_header(&format!("{text}\n---\n"));
        }
        document => document?,
    };
    let header = ParsedHeader::of(&document, Schema(&[KEYS]), &mut Report::new(text, None))?;
    Ok(header.map(|header| Node::map(header.entries.iter().map(Entry::to_pair).collect(), 0..0)))
}
