//! Problems that loading does not need to look for, but that an author should hear of.

use camino::Utf8Path;
use chimera_model::text::{self, Decoded};
use chimera_model::{Code, Diagnostic, Origin, ToolAccess, ToolRule, Value};

use crate::document::Document;
use crate::header::Header;
use crate::parsed::Report;
use crate::schema::{Schema, same_key, slips};
use crate::{Dialect, parse_agent, parse_skill, skill, spec};

/// Known only so that they end a recovered description. No harness acts on them.
const COSMETIC_KEYS: [&str; 3] = ["version", "author", "tags"];
/// Real keys of other harnesses that are one slip from a known one.
const LOOKALIKE_KEYS: [&str; 3] = ["mode", "agents", "models"];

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
    let header = reparse(&report, skill::SCHEMA);
    if let Some(header) = &header {
        keys(header, skill::SCHEMA, Spelling::Exact, &mut report);
        let is_flat = |value: &Value| matches!(value, Value::Map(fields) if fields.iter().all(|(_, value)| value.as_str().is_some()));
        if let Some(entry) =
            header.entries.iter().find(|entry| entry.is("metadata") && !is_flat(&entry.value))
        {
            report.add(
                &entry.span,
                Code::MetadataNested,
                "`metadata` is not a flat map of strings, so some harnesses drop this skill",
            );
        }
    }
    tools(skill.allowed_tools().iter(), Unknown::Always, &mut report);
    hidden_characters(&mut report);
    if strictness == Strictness::Strict {
        spec::check(bytes, header.as_ref(), &diagnostics, folder, &mut report);
        diagnostics.extend(origin.path().and_then(spec::check_file_name));
    }
    diagnostics.extend(report.into_diagnostics());
    diagnostics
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
    // Other harnesses have spellings and tools of their own that are not all known here.
    let is_other = Dialect::harnesses().contains(&dialect);
    if let Some(header) = reparse(&report, dialect.schema) {
        keys(
            &header,
            dialect.schema,
            if is_other { Spelling::Any } else { Spelling::Exact },
            &mut report,
        );
    }
    if let Ok(agent) = parsed.into_result() {
        diagnostics.extend_from_slice(agent.notes());
        if agent.body().is_empty() {
            let problem = "nothing follows the header, so the agent has no instructions";
            report.add(&(0..report.text().len()), Code::BodyMissing, problem);
        }
        let listed = if let ToolAccess::Listed(lists) = agent.tools() { &lists[..] } else { &[] };
        let unknown = if is_other { Unknown::IfNearlyKnown } else { Unknown::Always };
        tools(listed.iter().flatten().chain(agent.denied()), unknown, &mut report);
        hidden_characters(&mut report);
    }
    diagnostics.extend(report.into_diagnostics());
    diagnostics
}

/// The header with all its entries, which parsing took apart.
fn reparse(report: &Report<'_>, schema: Schema) -> Option<Header> {
    Document::split(report.text())
        .ok()?
        .header(schema, &mut Report::new(report.text(), None))
        .ok()?
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Spelling {
    Exact,
    Any,
}

fn keys(header: &Header, schema: Schema, spelling: Spelling, report: &mut Report<'_>) {
    for entry in &header.entries {
        let written = entry.written.as_str();
        let (meant, effect) = match entry.key {
            Some(key)
                if spelling == Spelling::Exact
                    && key.name != written
                    && same_key(key.name, written) =>
            {
                (key.name, "is read here, but other harnesses ignore it")
            }
            None if !LOOKALIKE_KEYS.contains(&written) => {
                // A slip for a restriction is unknown only if it could mean the opposite too.
                let mut harmless = schema.keys().filter(|key| !key.restricts());
                match harmless.find(|key| slips(written, key.name).is_some()) {
                    Some(key) => (key.name, "is not a known key, so it has no effect"),
                    None => continue,
                }
            }
            _ => continue,
        };
        if !COSMETIC_KEYS.contains(&meant) {
            let diagnostic = Diagnostic::new(Code::KeyMisspelled, format!("`{written}` {effect}"));
            report.push(&entry.span, diagnostic.with_remedy(format!("write `{meant}`")));
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Unknown {
    Always,
    IfNearlyKnown,
}

fn tools<'a>(
    rules: impl Iterator<Item = &'a ToolRule>,
    report_if: Unknown,
    report: &mut Report<'_>,
) {
    for rule in rules {
        let name = rule.name();
        if rule.is_known() {
            continue;
        } else if !report.has_room_for(Code::ToolUnknown) {
            return;
        }
        let unknown = Diagnostic::new(Code::ToolUnknown, format!("`{name}` is not a known tool"));
        let diagnostic = match rule.nearest_known() {
            Some(nearest) => unknown.with_remedy(format!("did you mean `{nearest}`?")),
            None if report_if == Unknown::Always => unknown,
            None => continue,
        };
        let file = report.text();
        let list = file.find("ools").unwrap_or(0);
        let is_whole = |&(at, _): &(usize, &str)| {
            !file[..list + at].ends_with(char::is_alphanumeric)
                && !file[list + at + name.len()..].starts_with(char::is_alphanumeric)
        };
        let at = file[list..].match_indices(name).find(is_whole).map_or(list, |(at, _)| list + at);
        report.push(&(at..at + name.len()), diagnostic);
    }
}

fn hidden_characters(report: &mut Report<'_>) {
    let mut found = text::hidden(report.text()).peekable();
    while let Some((start, first)) =
        found.next().filter(|_| report.has_room_for(Code::HiddenCharacter))
    {
        // A run of them, such as a sentence in tag characters, is one problem.
        let (mut end, mut more) = (start + first.len_utf8(), 0);
        while let Some((_, next)) = found.next_if(|(at, _)| *at == end) {
            (end, more) = (end + next.len_utf8(), more + 1);
        }
        let others = if more > 0 { format!(", with {more} more after it") } else { String::new() };
        report.add(
            &(start..end),
            Code::HiddenCharacter,
            format!("the hidden character U+{:04X} is here{others}", u32::from(first)),
        );
    }
}
