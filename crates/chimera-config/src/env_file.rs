//! Chimera's `.env`. It also holds API keys, so nothing but the values asked for leaves this module.

use std::collections::BTreeMap;

use camino::{Utf8Path, Utf8PathBuf};
use chimera_fs::{Decoded, FileSystem};
use chimera_model::limits::ENV_FILE_BYTES;
use chimera_model::{Code, Diagnostic, Location};
use dotenv::{EnvLoader, EnvMap, EnvSequence, Error};

use crate::value::{NOT_UTF8, has_lost_bytes};

/// The last word that a file has on each of the variables asked for.
#[derive(Default)]
pub(crate) struct EnvFile {
    pub(crate) path: Utf8PathBuf,
    statements: BTreeMap<String, Statement>,
}

struct Statement {
    line: usize,
    /// The value, or how to make it readable.
    value: Result<String, String>,
}

const ONE_A_LINE: &str = "write one NAME=value on each line, and close every quote";
const NOT_EXPANDED: &str = "write the value itself, because `${…}` is not expanded";

impl EnvFile {
    /// Reads the variables `names`. If the file does not parse, each that it mentions is unreadable.
    pub(crate) fn read(
        fs: &dyn FileSystem,
        path: &Utf8Path,
        names: &[String],
    ) -> Result<EnvFile, Diagnostic> {
        let bytes = fs.read(path, ENV_FILE_BYTES).map_err(|cause| {
            Diagnostic::new(Code::ConfigUnreadable, cause.problem()).with_path(path).with_remedy(
                "mend the file; until then optional scans are off and tools are read-only",
            )
        })?;
        let decoded = Decoded::new(&bytes);
        let text = decoded.as_str();
        let loader = EnvLoader::with_reader(text.as_bytes());
        let parsed = loader.sequence(EnvSequence::InputOnly).substitution(false).load();

        let mut statements = BTreeMap::new();
        for name in names {
            // The parser gives no lines, and a broken line may have been meant to set the variable.
            let lines = (1..).zip(text.lines()).filter(|(_, written)| mentions(written, name));
            let Some((line, written)) = lines.last() else { continue };
            let value = match &parsed {
                Ok(variables) => value_of(name, written, variables, &decoded).map_err(String::from),
                Err(_) if written.contains("${") => Err(NOT_EXPANDED.to_owned()),
                Err(error) => Err(remedy_for(error, names)),
            };
            statements.insert(name.clone(), Statement { line, value });
        }
        Ok(EnvFile { path: path.to_owned(), statements })
    }

    /// The value of `name`, or how to make it readable. An empty variable is unset.
    pub(crate) fn variable(&self, name: &str) -> Option<Result<&str, &str>> {
        let value = self.statements.get(name)?.value.as_deref().map_err(String::as_str);
        Some(value).filter(|value| *value != Ok(""))
    }

    /// Points `diagnostic` at the line that sets `name`. The excerpt is that name alone.
    pub(crate) fn locate(&self, name: &str, diagnostic: Diagnostic) -> Diagnostic {
        let Some(statement) = self.statements.get(name) else { return diagnostic };
        let above = "\n".repeat(statement.line - 1);
        let location = Location::new(&format!("{above}{name}"), above.len()..usize::MAX);
        diagnostic.with_path(&*self.path).with_location(location)
    }
}

/// The value that the line `written` gives to `name`.
///
/// One that draws on another variable or has run into one is refused, since that may be a secret.
fn value_of(
    name: &str,
    written: &str,
    variables: &EnvMap,
    file: &Decoded<'_>,
) -> Result<String, &'static str> {
    let is_swallowed =
        variables.values().flat_map(|value| value.lines()).any(|line| mentions(line, name));
    // A name may be set in several cases, and the last line has the last word.
    let entry =
        variables.iter().find(|(key, _)| key.eq_ignore_ascii_case(name) && written.contains(*key));
    let Some((_, value)) = entry.filter(|_| !is_swallowed) else { return Err(ONE_A_LINE) };
    let value = value.trim();
    if value.contains("${") {
        Err(NOT_EXPANDED)
    } else if value.contains(['=', '\n']) {
        Err(ONE_A_LINE)
    } else if has_lost_bytes(value, file) {
        Err(NOT_UTF8)
    } else {
        Ok(value.to_owned())
    }
}

/// The error's own words are not used, because they quote the line.
fn remedy_for(error: &Error, names: &[String]) -> String {
    match error {
        // A line with one of our names gets a diagnostic of its own.
        Error::Parse(error, _) if !names.iter().any(|name| mentions(error.source_line(), name)) => {
            format!("mend line {} first: {ONE_A_LINE}", error.line())
        }
        _ => ONE_A_LINE.to_owned(),
    }
}

/// Whether `line` has `name`, in any case, outside a comment, and not as `$NAME` or in a longer name.
fn mentions(line: &str, name: &str) -> bool {
    let code = line.split('#').next().unwrap_or_default().to_ascii_uppercase();
    code.match_indices(name).any(|(at, _)| {
        !code[..at].ends_with(['$', '{', '_'])
            && !code[at + name.len()..].starts_with(|c: char| c.is_alphanumeric() || c == '_')
    })
}
