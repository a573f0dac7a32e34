//! A whole file of settings, or a manifest.

use std::ops::Range;

use chimera_model::{Location, Node};

use super::json::{self, Leniency};
use super::toml;

/// How a file of settings or a manifest is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum DocumentSyntax {
    /// JSON as its standard has it.
    Json,
    /// JSON that may have comments, trailing commas and the like.
    JsonWithComments,
    /// TOML.
    Toml,
}

/// Why a document cannot be read. It never quotes the file, since settings may hold secrets.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum DocumentError {
    /// It breaks the rules of its syntax.
    #[error("line {line} is not valid {syntax} ({cause})")]
    Invalid {
        /// `JSON` or `TOML`.
        syntax: &'static str,
        /// The line that `span` starts on, counted from 1.
        line: usize,
        /// The bytes at fault.
        span: Range<usize>,
        /// What is wrong with them.
        cause: String,
    },
    /// It is valid JSON, but a list or a scalar.
    #[error("it is not a JSON object")]
    NotAnObject,
}

/// Parses a whole document to a map, or to a null if it is JSON and has no value.
///
/// Keys keep the order written, and JSON's may repeat. The caller bounds the text, with
/// [`is_too_dense`](chimera_fs::is_too_dense) as well as by its length.
///
/// ```
/// use chimera_frontmatter::{DocumentSyntax, parse_document};
///
/// let text = r#"{"skills": {"pdf": false}} // mine"#;
/// let settings = parse_document(text, DocumentSyntax::JsonWithComments)?;
/// let pdf = settings.get("skills").and_then(|skills| skills.get("pdf")).unwrap();
/// assert_eq!((pdf.as_bool(), &text[pdf.span()]), (Some(false), "false"));
/// # Ok::<(), chimera_frontmatter::DocumentError>(())
/// ```
pub fn parse_document(text: &str, syntax: DocumentSyntax) -> Result<Node, DocumentError> {
    let (name, parsed) = match syntax {
        DocumentSyntax::Json => ("JSON", json::parse(text, Leniency::Strict)),
        DocumentSyntax::JsonWithComments => ("JSON", json::parse(text, Leniency::Loose)),
        DocumentSyntax::Toml => ("TOML", toml::parse(text)),
    };
    let root = parsed.map_err(|error| DocumentError::Invalid {
        syntax: name,
        line: Location::new(text, error.span.clone()).line(),
        span: error.span,
        cause: error.cause,
    })?;
    let has_no_value = match syntax {
        DocumentSyntax::Json => text.trim().is_empty(),
        DocumentSyntax::JsonWithComments | DocumentSyntax::Toml => root.is_null(),
    };
    if root.as_map().is_some() || has_no_value { Ok(root) } else { Err(DocumentError::NotAnObject) }
}
