//! Reading another program's file of settings.

use camino::{Utf8Path, Utf8PathBuf};
use chimera_frontmatter::{DocumentSyntax, parse_document};
use chimera_fs::{Decoded, FileSystem, is_too_dense, links};
use chimera_model::limits::SETTINGS_BYTES;
use chimera_model::{Node, Origin};

/// The text of a JSON or TOML file that is safe to parse, or why there is none.
pub fn text(fs: &dyn FileSystem, path: &Utf8Path, origin: &Origin) -> Result<String, String> {
    let bytes = links::read(fs, path, origin, SETTINGS_BYTES)
        .map_err(|cause| cause.problem().to_owned())?;
    let text = Decoded::new(&bytes).as_str().to_owned();
    if is_too_dense(&text) {
        Err("it holds too many values to parse safely".into())
    } else {
        Ok(text)
    }
}

/// The settings in `path`, which are null if there is no such file; or why they cannot be read.
///
/// A cause never quotes the file, since settings may hold secrets.
pub fn read(
    fs: &dyn FileSystem,
    path: &Utf8Path,
    origin: &Origin,
    consulted: &mut Vec<Utf8PathBuf>,
) -> Result<Node, String> {
    consulted.push(path.to_owned());
    if links::is_missing(fs, path, origin) {
        return Ok(Node::default());
    }
    consulted.extend(links::resolve(fs, path, origin).ok());
    parse(&text(fs, path, origin)?, path)
}

/// The settings in `text`, which is TOML if `path` says so, and otherwise JSON with comments.
pub fn parse(text: &str, path: &Utf8Path) -> Result<Node, String> {
    let syntax = match path.extension() {
        Some("toml") => DocumentSyntax::Toml,
        _ => DocumentSyntax::JsonWithComments,
    };
    parse_document(text, syntax).map_err(|error| error.to_string())
}
