//! Reading another program's file of settings.

use camino::{Utf8Path, Utf8PathBuf};
use chimera_frontmatter::{DocumentSyntax, parse_document};
use chimera_fs::{Decoded, FileSystem, is_too_dense, links};
use chimera_model::limits::SETTINGS_BYTES;
use chimera_model::{Code, Diagnostic, Harness, Kind, Node, Origin};

/// What ends a `//` comment for some harnesses, and not for others.
const DOUBTFUL_LINE_ENDS: [char; 3] = ['\r', '\u{2028}', '\u{2029}'];

/// The text of a JSON or TOML file that is safe to parse, or why there is none.
pub fn text(fs: &dyn FileSystem, path: &Utf8Path, origin: &Origin) -> Result<String, String> {
    Ok(Readings::of(&bytes(fs, path, origin)?, path)?.text)
}

fn bytes(fs: &dyn FileSystem, path: &Utf8Path, origin: &Origin) -> Result<Vec<u8>, String> {
    links::read(fs, path, origin, SETTINGS_BYTES).map_err(|cause| cause.problem().to_owned())
}

/// What harnesses take a JSON or TOML file for.
#[derive(Debug)]
pub struct Readings {
    /// Its text.
    pub text: String,
    /// Why they disagree, if they do, and the other texts that they may see.
    pub doubt: Option<(String, [String; 2])>,
}

impl Readings {
    /// The readings of the `bytes` at `path`, or why they are not safe to parse.
    pub fn of(bytes: &[u8], path: &Utf8Path) -> Result<Readings, String> {
        let decoded = Decoded::new(bytes);
        if is_too_dense(decoded.as_str()) {
            return Err("it holds too many values to parse safely".into());
        }
        let doubt = if path.extension() == Some("toml") { None } else { doubt(&decoded) };
        Ok(Readings { text: decoded.as_str().to_owned(), doubt })
    }
}

fn doubt(decoded: &Decoded<'_>) -> Option<(String, [String; 2])> {
    let (text, saved) = (decoded.as_str(), decoded.as_saved());
    // In a file with no `\n`, each `\r` is a line end as its author meant it.
    let lines = if saved.trim_end().contains('\n') { saved.lines() } else { text.lines() };
    let is_in_doubt = |line: &str| {
        line.split_once("//").is_some_and(|(_, rest)| rest.trim_end().contains(DOUBTFUL_LINE_ENDS))
    };
    let line = lines.clone().position(is_in_doubt)? + 1;
    let with =
        |end| Vec::from_iter(lines.clone().map(|line| line.replace(DOUBTFUL_LINE_ENDS, end)));
    let why = format!(
        "line {line} has a stray line end after `//`, so harnesses disagree on where a comment ends"
    );
    Some((why, [with("\n").join("\n"), with(" ").join("\n")]))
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
    parse(&sure_text(fs, path, origin)?, path)
}

/// Like [`text`], unless harnesses disagree on what the file says.
pub(crate) fn sure_text(
    fs: &dyn FileSystem,
    path: &Utf8Path,
    origin: &Origin,
) -> Result<String, String> {
    match Readings::of(&bytes(fs, path, origin)?, path)? {
        Readings { doubt: Some((why, _)), .. } => Err(why),
        Readings { text, .. } => Ok(text),
    }
}

/// The error for the settings at `path`, which for `cause` leave all of a harness's `kinds` off.
pub(crate) fn all_off(
    harness: Harness,
    kinds: &[Kind],
    cause: &str,
    path: &Utf8Path,
) -> Diagnostic {
    let what = Vec::from_iter(kinds.iter().map(|kind| format!("{kind}s"))).join(" and ");
    let problem = format!("{cause}, so {}'s {what} are off", harness.display_name());
    Diagnostic::new(Code::SwitchUnreadable, problem).with_path(path)
}

/// The settings in `text`, which is TOML if `path` says so, and otherwise JSON with comments.
pub fn parse(text: &str, path: &Utf8Path) -> Result<Node, String> {
    let syntax = match path.extension() {
        Some("toml") => DocumentSyntax::Toml,
        _ => DocumentSyntax::JsonWithComments,
    };
    parse_document(text, syntax).map_err(|error| error.to_string())
}
