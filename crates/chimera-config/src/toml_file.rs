//! Reading one of the owner's TOML files within the limits.

use camino::Utf8Path;
use chimera_fs::{Decoded, FileSystem, is_too_deep_toml, is_too_dense};
use chimera_model::limits::SETTINGS_BYTES;
use chimera_model::{Code, Diagnostic, Location};
use toml::Spanned;
use toml::de::DeTable;
use toml_edit::DocumentMut;

fn unreadable(path: &Utf8Path, problem: &str) -> Diagnostic {
    Diagnostic::new(Code::ConfigUnreadable, problem).with_path(path)
}

pub(crate) fn read(fs: &dyn FileSystem, path: &Utf8Path) -> Result<Vec<u8>, Diagnostic> {
    fs.read(path, SETTINGS_BYTES).map_err(|cause| unreadable(path, cause.problem()))
}

/// Why not even a part of `text` may be parsed.
pub(crate) fn unsafe_to_parse(text: &str) -> Option<&'static str> {
    if is_too_dense(text) {
        return Some("it holds too many values to parse safely");
    }
    is_too_deep_toml(text).then_some("it nests too deeply to parse safely")
}

pub(crate) fn parse<'a>(text: &'a str, path: &Utf8Path) -> Result<DeTable<'a>, Diagnostic> {
    if let Some(why) = unsafe_to_parse(text) {
        return Err(unreadable(path, why));
    }
    DeTable::parse(text).map(Spanned::into_inner).map_err(|error| {
        unreadable(path, &format!("it is not valid TOML: {}", error.message()))
            .with_location(Location::new(text, error.span().unwrap_or_default()))
    })
}

/// The file with its comments and layout. Invalid bytes are refused, since a write would lose them.
pub(crate) fn document(decoded: &Decoded<'_>, path: &Utf8Path) -> Result<DocumentMut, Diagnostic> {
    parse(decoded.as_str(), path)?;
    let document = decoded.as_str().parse().ok().filter(|_| decoded.first_invalid().is_none());
    document.ok_or_else(|| unreadable(path, "it is not valid text"))
}
