//! Problems that loading does not need to look for, but that an author should hear of.
//!
//! Each lint takes a parsed definition and its file's bytes, and parses nothing.

mod awk;
mod hidden;
mod inline;
mod keys;
mod positions;
mod spec;
mod tools;

use camino::Utf8Path;
use chimera_fs::Decoded;
use chimera_model::{Agent, Code, Diagnostic, Header, Origin, Skill, ToolAccess};

pub use self::inline::lint_inline;
use self::keys::KeyMatch;
pub use self::spec::lint_file_name;
use crate::agent::parse_agent;
use crate::dialect::Dialect;
use crate::harness::{CommandFormat, CommandLayout};
use crate::header::{Document, Entry, ParsedHeader, Schema, check_encoding};
use crate::parsed::Report;
use crate::skill::{self, parse_skill};

/// How much is asked of a skill.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Strictness {
    /// That it works in the harnesses that people use.
    #[default]
    Lenient,
    /// That it also meets the Agent Skills specification, and draws no warning.
    Strict,
}

/// Every problem in a `SKILL.md`, those that [`parse_skill`] reports included.
pub fn lint_skill(
    bytes: &[u8],
    folder: &str,
    origin: &Origin,
    strictness: Strictness,
) -> Vec<Diagnostic> {
    let parsed = parse_skill(bytes, folder, origin.clone());
    let mut diagnostics = parsed.diagnostics().to_vec();
    if let Ok(skill) = parsed.into_result() {
        diagnostics.extend(check_skill(&skill, &Decoded::new(bytes), folder, strictness));
    }
    diagnostics
}

/// The problems in a skill or command that parsing it did not report. `bytes` is its whole file.
///
/// For a skill that was [parsed from its head](crate::parse_skill_head), they include those that
/// only the rest of the file shows. `strictness` asks nothing more of a command.
pub fn lint_parsed_skill(skill: &Skill, bytes: &[u8], strictness: Strictness) -> Vec<Diagnostic> {
    let decoded = Decoded::new(bytes);
    match skill.harness() {
        Some(harness) => check_command(skill, CommandFormat::of(harness), decoded.as_str()),
        None => check_skill(skill, &decoded, skill::folder_name(skill), strictness),
    }
}

fn check_skill(
    skill: &Skill,
    decoded: &Decoded<'_>,
    folder: &str,
    strictness: Strictness,
) -> Vec<Diagnostic> {
    let (text, path) = (decoded.as_str(), skill.origin().path());
    let mut report = Report::new(text, path);
    let document = match skill::split(text) {
        Ok(document) => document,
        Err(reason) => return vec![reason.with_path(path)],
    };
    if skill.body().is_none() {
        check_encoding(decoded, document.header_end()..text.len(), &mut report);
        if let Err(reason) = skill::body(&document, text) {
            return [report.into_diagnostics(), vec![reason.with_path(path)]].concat();
        }
    }
    let entries = entries_inside(&document, skill.header(), skill::SCHEMA);
    keys::check(&entries, skill::SCHEMA, KeyMatch::Exact, &mut report);
    check_metadata(&entries, &mut report);
    check_skill_fields(skill, document.body(text), &mut report);
    hidden::check(&mut report);
    let mut diagnostics = Vec::new();
    if strictness == Strictness::Strict {
        diagnostics.extend(path.and_then(lint_file_name));
        spec::check(decoded, &document, skill.header(), &entries, folder, &mut report);
    }
    diagnostics.extend(report.into_diagnostics());
    diagnostics
}

fn check_command(command: &Skill, format: &CommandFormat, text: &str) -> Vec<Diagnostic> {
    let mut report = Report::new(text, command.origin().path());
    let schema = format.schema;
    let mut header = ParsedHeader::of_kept(command.header(), schema);
    let mut body = "";
    if let CommandLayout::Toml(prompt) = format.layout {
        header.take(prompt);
    } else if let Ok(document) = Document::split_titled(text, schema) {
        header.drop_unseen_name(&document);
        body = document.body(text);
    }
    keys::check(&header.entries, schema, KeyMatch::Exact, &mut report);
    if format.is_skill {
        check_skill_fields(command, body, &mut report);
    }
    hidden::check(&mut report);
    report.into_diagnostics()
}

/// The entries of a Markdown `header`, without the misplaced ones, which have their own warning.
fn entries_inside(document: &Document, header: &Header, schema: Schema) -> Vec<Entry> {
    let mut entries = ParsedHeader::of_kept(header, schema).entries;
    entries.retain(|entry| entry.span.start < document.header_end());
    entries
}

fn check_metadata(entries: &[Entry], report: &mut Report<'_>) {
    let is_flat = |entry: &Entry| {
        entry.value.as_map().is_some()
            && entry.value.fields().all(|(_, value)| value.as_str().is_some())
    };
    if let Some(entry) = entries.iter().find(|entry| entry.is("metadata") && !is_flat(entry)) {
        let problem = "`metadata` is not a flat map of strings, so some harnesses drop this skill";
        report.add(&entry.span, Code::MetadataNested, problem);
    }
}

/// What a skill has in common with a command that has a skill's keys.
fn check_skill_fields(skill: &Skill, body: &str, report: &mut Report<'_>) {
    let rules = tools::held_to_claude(skill).chain(skill.disallowed_tool_list().rules());
    let lists = ["allowed-tools", "disallowed-tools"];
    tools::check(rules, Dialect::claude(), skill.header(), lists, report);
    positions::check(skill, body, report);
}

/// The header of a `SKILL.md` as any YAML parser reads it, with nothing recovered.
///
/// It fails with the file's first breach of the Agent Skills specification. Other keys are no breach.
pub fn conforming_header(bytes: &[u8], folder: &str) -> Result<Header, Diagnostic> {
    let skill = parse_skill(bytes, folder, Origin::default()).into_result()?;
    let (header, decoded) = (skill.header(), Decoded::new(bytes));
    let text = decoded.as_str();
    let document = skill::split(text)?;
    let entries = entries_inside(&document, header, skill::SCHEMA);
    let mut report = Report::new(text, None);
    spec::check(&decoded, &document, header, &entries, folder, &mut report);
    let mut breaches = report.into_diagnostics().into_iter();
    if let Some(breach) = breaches.find(|breach| breach.code() != Code::SpecKey) {
        return Err(breach);
    }
    if decoded.first_invalid().is_some() {
        return Err(Diagnostic::new(Code::SpecHeader, "the file is not UTF-8"));
    }
    let is_fence =
        |rest: &str| rest.lines().next().is_some_and(|line| line.trim_ascii_end() == "---");
    if !(is_fence(text) && is_fence(&text[document.header_end()..])) {
        let problem = "the header is not between two lines of `---`";
        return Err(Diagnostic::new(Code::SpecHeader, problem));
    }
    Ok(Header::new(header.source().into(), header.written().clone()))
}

/// Every problem in an agent file, those that [`parse_agent`] reports and the agent's notes included.
pub fn lint_agent(
    bytes: &[u8],
    dialect: &'static Dialect,
    path: &Utf8Path,
    origin: &Origin,
) -> Vec<Diagnostic> {
    let parsed = parse_agent(bytes, dialect, path, origin.clone());
    let mut diagnostics = parsed.diagnostics().to_vec();
    if let Some(header) = parsed.refused_header() {
        diagnostics.extend(lint_refused_agent(header, dialect, origin, bytes));
    } else if let Ok(agent) = parsed.into_result() {
        diagnostics.extend(lint_parsed_agent(&agent, dialect, bytes));
    }
    diagnostics
}

/// The agent's notes, and the problems that parsing it did not report. `bytes` is its whole file.
///
/// `agent` is as it was parsed: what settings add to its denials has no place in its file.
pub fn lint_parsed_agent(agent: &Agent, dialect: &Dialect, bytes: &[u8]) -> Vec<Diagnostic> {
    let decoded = Decoded::new(bytes);
    let mut report = Report::new(decoded.as_str(), agent.origin().path());
    check_agent_keys(agent.header(), dialect, &mut report);
    let listed = if let ToolAccess::Listed(lists) = agent.tools() { &lists[..] } else { &[] };
    let rules = listed.iter().flatten().chain(agent.denied());
    tools::check(rules, dialect, agent.header(), ["tools", "disallowedTools"], &mut report);
    hidden::check(&mut report);
    [agent.notes(), &report.into_diagnostics()].concat()
}

/// The misspelled keys in the [header of a refused agent](crate::Parsed::refused_header).
///
/// A slip such as `descripton` is often why it was refused. `bytes` is its whole file.
pub fn lint_refused_agent(
    header: &Header,
    dialect: &Dialect,
    origin: &Origin,
    bytes: &[u8],
) -> Vec<Diagnostic> {
    let decoded = Decoded::new(bytes);
    let mut report = Report::new(decoded.as_str(), origin.path());
    check_agent_keys(header, dialect, &mut report);
    report.into_diagnostics()
}

fn check_agent_keys(header: &Header, dialect: &Dialect, report: &mut Report<'_>) {
    let Ok(document) = Document::split(report.text()) else { return };
    let spelling = if dialect.knows_all_keys { KeyMatch::Exact } else { KeyMatch::Any };
    let entries = entries_inside(&document, header, dialect.schema);
    keys::check(&entries, dialect.schema, spelling, report);
}
