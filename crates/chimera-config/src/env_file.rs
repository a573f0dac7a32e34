//! Chimera's `.env`. It also holds API keys, so nothing but the values asked for leaves this module.

use std::collections::BTreeMap;
use std::io::Read;

use camino::{Utf8Path, Utf8PathBuf};
use chimera_fs::{Decoded, FileSystem};
use chimera_model::limits::ENV_FILE_BYTES;
use chimera_model::{Code, Diagnostic, Location};
use dotenv::{EnvLoader, EnvSequence, Error, ParseErrorKind};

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
    value: Result<String, &'static str>,
}

const ONE_A_LINE: &str = "write one NAME=value on each line, and close every quote";

impl EnvFile {
    /// Reads the variables `names` a line at a time, so that a broken line hides no other.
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
        let mut statements = BTreeMap::new();
        let mut open_quote = None;
        let mut lines = (1..).zip(decoded.as_str().lines());
        while let Some((line, text)) = lines.next() {
            // A broken line may have been meant to set one, and an open quote swallows whole lines.
            let in_capitals = text.to_ascii_uppercase();
            for name in names.iter().filter(|name| mentions(&in_capitals, name)) {
                statements.insert(name.clone(), Statement { line, value: Err(ONE_A_LINE) });
            }
            // A line that continues a value is given to a name that nobody asks for.
            let start = open_quote.take().map(|quote| format!("_={quote}")).unwrap_or_default();
            let loader = EnvLoader::with_reader(start.as_bytes().chain(text.as_bytes()));
            match loader.sequence(EnvSequence::InputOnly).substitution(false).load() {
                Ok(variables) => {
                    statements.extend(variables.into_iter().filter_map(|(key, value)| {
                        let name = names.iter().find(|name| name.eq_ignore_ascii_case(&key))?;
                        Some((
                            name.clone(),
                            Statement { line, value: stands_alone(&value, &decoded) },
                        ))
                    }))
                }
                Err(Error::Parse(error, _)) => {
                    // A quote that nothing closes spoils only its own line, as in python-dotenv.
                    if let ParseErrorKind::UnterminatedQuote(quote) = *error.kind()
                        && (!start.is_empty() || lines.clone().any(|(_, it)| it.contains(quote)))
                    {
                        open_quote = Some(quote);
                    }
                }
                Err(_) => {}
            }
        }
        Ok(EnvFile { path: path.to_owned(), statements })
    }

    /// The value of `name`, or how to make it readable. An empty variable is unset.
    pub(crate) fn variable(&self, name: &str) -> Option<Result<&str, &'static str>> {
        let value = self.statements.get(name)?.value.as_deref().map_err(|remedy| *remedy);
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

/// Refuses a value that draws on another variable or has run into one, since that may be a secret.
fn stands_alone(value: &str, file: &Decoded<'_>) -> Result<String, &'static str> {
    if value.contains("${") {
        Err("write the value itself, because `${…}` is not expanded")
    } else if has_lost_bytes(value, file) {
        Err(NOT_UTF8)
    } else if value.contains('=') {
        Err(ONE_A_LINE)
    } else {
        Ok(value.trim().to_owned())
    }
}

/// Whether `line` has `name` outside a comment, and not as `$NAME` or part of a longer name.
fn mentions(line: &str, name: &str) -> bool {
    let code = line.split('#').next().unwrap_or_default();
    code.match_indices(name).any(|(at, _)| {
        !code[..at].ends_with(['$', '{', '_'])
            && !code[at + name.len()..].starts_with(|c: char| c.is_alphanumeric() || c == '_')
    })
}
