//! What every dialect of agent file has in common.
//!
//! A dialect reads only the keys that are its own. Restrictions and options
//! are then read here for all of them, so that no dialect can forget a restriction.

mod backstop;
mod narrowing;
mod options;
mod restrictions;
mod settings;
mod wording;

use camino::Utf8Path;
use chimera_fs::Decoded;
use chimera_model::limits::FILE_BYTES;
use chimera_model::{Agent, Code, Diagnostic, Header, Origin};

pub(crate) use self::narrowing::restrictions_of;
use crate::dialect::{AgentFile, Dialect};
use crate::header::{Document, ParsedHeader, check_encoding};
use crate::parsed::{Parsed, Report};

/// Parses an agent file.
///
/// `path` is the file's path below its agents folder, which names the agent where
/// the header does not. `Origin::default()` suits a text that could be anyone's.
///
/// ```
/// use chimera_frontmatter::{Dialect, Origin, parse_agent};
/// use chimera_model::ToolAccess;
///
/// let file = b"---\nname: reviewer\ndescription: Reviews code\ntools:\n---\nBe brief.\n";
/// let origin = Origin::default();
/// let agent = parse_agent(file, Dialect::claude(), "reviewer.md".into(), origin).into_result()?;
///
/// // A blank `tools:` means none, not all.
/// assert_eq!(agent.tools(), &ToolAccess::Listed(vec![vec![]]));
/// # Ok::<(), chimera_frontmatter::Diagnostic>(())
/// ```
pub fn parse_agent(
    text: impl AsRef<[u8]>,
    dialect: &'static Dialect,
    path: &Utf8Path,
    origin: Origin,
) -> Parsed<Agent> {
    let bytes = text.as_ref();
    let decoded = Decoded::new(&bytes[..bytes.len().min(FILE_BYTES)]);
    let text = decoded.as_str();
    let mut report = Report::new(text, origin.path());
    let mut file = AgentFile::new(&mut report, dialect.schema, dialect.naming, path, &origin);
    let result = if bytes.len() > FILE_BYTES {
        Err(Diagnostic::new(Code::FileTooLarge, "the file is over the limit of 1 MiB"))
    } else {
        read(&mut file, dialect, &decoded)
    };
    let (name, mut header) = (file.name(), file.header.whole);
    // A file that is refused for its name or its size is still linted.
    if let Err(reason) = &result
        && matches!(reason.code(), Code::NotASubagent | Code::FileTooLarge)
        && header.source().is_empty()
    {
        header = unreported_header(text, dialect).unwrap_or(header);
    }
    report.finish(result, || origin.qualify(&name)).with_refused_header(header)
}

fn read(
    file: &mut AgentFile<'_, '_>,
    dialect: &Dialect,
    decoded: &Decoded<'_>,
) -> Result<Agent, Diagnostic> {
    let agent = (dialect.read)(file)?;
    check_encoding(decoded, 0..decoded.as_str().len(), file.report);
    finish(agent, file, dialect)
}

/// Gives `agent` all that its dialect has left in the header.
pub(crate) fn finish(
    agent: Agent,
    file: &mut AgentFile<'_, '_>,
    dialect: &Dialect,
) -> Result<Agent, Diagnostic> {
    let whole = 0..file.report.text().len();
    let agent = restrictions::apply(agent, file, dialect)?;
    if file.expects_body && agent.body().is_empty() {
        let problem = "nothing follows the header, so the agent has no instructions";
        file.report.add(&whole, Code::BodyMissing, problem);
    }
    let agent = options::apply(agent, file);
    let agent = backstop::apply(agent, file, dialect).with_header(file.header.whole.clone());
    Ok(agent.with_extra(std::mem::take(&mut file.header).into_extra(file.report)))
}

fn unreported_header(text: &str, dialect: &Dialect) -> Option<Header> {
    let document = Document::split(text).ok()?;
    let mut header =
        ParsedHeader::of(&document, dialect.schema, &mut Report::new(text, None)).ok()??;
    header.settle(dialect.schema);
    Some(header.whole)
}
