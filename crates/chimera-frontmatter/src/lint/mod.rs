//! Problems that loading does not need to look for, but that an author should hear of.

mod awk;
mod hidden;
mod keys;
mod positions;
mod spec;
mod tools;

use camino::Utf8Path;
use chimera_fs::Decoded;
use chimera_model::{
    Code, Diagnostic, Harness, Header, Origin, Scope, Skill, Source, ToolAccess, Value,
};

use self::keys::Spelling;
use crate::agent::parse_agent;
use crate::command;
use crate::dialect::Dialect;
use crate::header::{Document, ParsedHeader, Schema, whole};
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
    let Ok(skill) = parsed.into_result() else { return diagnostics };
    let decoded = Decoded::new(bytes);
    let mut report = Report::new(decoded.as_str(), origin.path());
    let header = reparse(&report, skill::split, skill::SCHEMA);
    if let Some(header) = &header {
        keys::check(header, skill::SCHEMA, Spelling::Exact, &mut report);
        check_metadata(header, &mut report);
    }
    check_claude_fields(&skill, header.as_ref(), &mut report);
    hidden::check(&mut report);
    if strictness == Strictness::Strict {
        spec::check(bytes, header.as_ref(), &diagnostics, folder, &mut report);
        diagnostics.extend(origin.path().and_then(spec::check_file_name));
    }
    diagnostics.extend(report.into_diagnostics());
    diagnostics
}

/// The header of a `SKILL.md` as any YAML parser reads it, with nothing recovered.
///
/// It fails with the file's first breach of the Agent Skills specification. Other keys are no breach.
pub fn conforming_header(bytes: &[u8], folder: &str) -> Result<Header, Diagnostic> {
    let origin = Origin::new(Scope::User, Source::native("any"));
    let breaches =
        [Code::SpecHeader, Code::SpecName, Code::SpecDescription, Code::SpecCompatibility];
    parse_skill(bytes, folder, origin.clone()).into_result()?;
    let mut problems = lint_skill(bytes, folder, &origin, Strictness::Strict).into_iter();
    if let Some(breach) = problems.find(|problem| breaches.contains(&problem.code())) {
        return Err(breach);
    }
    let breach = |problem| Diagnostic::new(Code::SpecHeader, problem);
    str::from_utf8(bytes).map_err(|_| breach("the file is not UTF-8"))?;
    let decoded = Decoded::new(bytes);
    let text = decoded.as_str();
    let is_fence = |rest: &str| rest.lines().next().is_some_and(|it| it.trim_ascii_end() == "---");
    let header =
        Document::split(text)?.header.filter(|it| is_fence(text) && is_fence(&text[it.end..]));
    let header = header.ok_or_else(|| breach("the header is not between two lines of `---`"))?;
    Ok(whole::of_yaml(&text[header]))
}

/// Every problem in `bytes`, the file of the command `listed`, those that parsing reports included.
pub fn lint_command(bytes: &[u8], listed: &Skill) -> Vec<Diagnostic> {
    let parsed = command::reparse_command(bytes, listed);
    let mut diagnostics = parsed.diagnostics().to_vec();
    let Ok(command) = parsed.into_result() else { return diagnostics };
    let decoded = Decoded::new(bytes);
    let mut report = Report::new(decoded.as_str(), listed.origin().path());
    let harness = command.harness().unwrap_or(Harness::Claude);
    if let Ok(command::Parts { header, .. }) =
        command::split(harness, &mut Report::new(decoded.as_str(), None))
    {
        keys::check(&header, command::schema(harness), Spelling::Exact, &mut report);
        if harness == Harness::Claude {
            check_claude_fields(&command, Some(&header), &mut report);
        }
    }
    hidden::check(&mut report);
    diagnostics.extend(report.into_diagnostics());
    diagnostics
}

fn check_metadata(header: &ParsedHeader, report: &mut Report<'_>) {
    let is_flat = |value: &Value| match value {
        Value::Map(fields) => fields.iter().all(|(_, value)| value.as_str().is_some()),
        _ => false,
    };
    if let Some(entry) = header.entries.iter().find(|it| it.is("metadata") && !is_flat(&it.value)) {
        let problem = "`metadata` is not a flat map of strings, so some harnesses drop this skill";
        report.add(&entry.span, Code::MetadataNested, problem);
    }
}

/// What a skill and one of Claude Code's commands have in common.
fn check_claude_fields(skill: &Skill, header: Option<&ParsedHeader>, report: &mut Report<'_>) {
    let rules = skill.allowed_tools().iter().chain(skill.disallowed_tool_list().rules());
    tools::check(rules, Dialect::claude(), header, report);
    positions::check(skill, report);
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
    let decoded = Decoded::new(bytes);
    let mut report = Report::new(decoded.as_str(), origin.path());
    // Other harnesses have spellings of their own that are not all known here.
    let is_other = ![Dialect::claude(), Dialect::native()].contains(&dialect);
    let spelling = if is_other { Spelling::Any } else { Spelling::Exact };
    let header = reparse(&report, Document::split, dialect.schema);
    if let Some(header) = &header {
        keys::check(header, dialect.schema, spelling, &mut report);
    }
    if let Ok(agent) = parsed.into_result() {
        diagnostics.extend_from_slice(agent.notes());
        let listed = if let ToolAccess::Listed(lists) = agent.tools() { &lists[..] } else { &[] };
        let rules = listed.iter().flatten().chain(agent.denied());
        tools::check(rules, dialect, header.as_ref(), &mut report);
        hidden::check(&mut report);
    }
    diagnostics.extend(report.into_diagnostics());
    diagnostics
}

/// The header with all its entries, which parsing took apart.
fn reparse(
    report: &Report<'_>,
    split: fn(&str) -> Result<Document, Diagnostic>,
    schema: Schema,
) -> Option<ParsedHeader> {
    let document = split(report.text()).ok()?;
    ParsedHeader::of(&document, schema, &mut Report::new(report.text(), None)).ok()?
}
