//! From text to a [`Node`](chimera_model::Node), with one module for each syntax.
//!
//! Nothing here knows what a key means, and nothing is recovered.

mod document;
mod error;
pub(crate) mod json;
pub(crate) mod line;
pub(crate) mod toml;
pub(crate) mod yaml;

pub use document::{DocumentError, DocumentSyntax, parse_document};
pub(crate) use error::{Fault, SyntaxError};
