//! The agents and commands that are written inside OpenCode's settings.
//!
//! Each [`InlineEntry`] is cut out of its file before it is read, so nothing that is said of it can
//! quote the rest, which may hold tokens. Its texts may take in other files, by [`substitution`].

mod entry;
mod substitution;

use chimera_model::limits::HEADER_BYTES;
use chimera_model::{
    Agent, Code, Diagnostic, Harness, Header, Name, Node, Origin, ScalarKind, Skill,
};

pub use self::entry::InlineEntry;
pub use self::substitution::Include;
use self::substitution::{expand, has_substitution};
use crate::dialect::{AgentFile, Dialect};
use crate::harness::CommandFormat;
use crate::harness::opencode::agent::{read_subagent, require_subagent};
use crate::harness::opencode::tables::BUILT_IN;
use crate::header::{Entry, ParsedHeader, Schema, table};
use crate::parsed::{Parsed, Report};
use crate::{agent, command};

/// Parses an entry among agents. `file` is the origin of the settings.
///
/// One that has only a description gives an agent with no instructions, as in OpenCode. Only the
/// caller can tell whether it adjusts an agent of another file.
pub fn parse_inline_agent(
    entry: &InlineEntry<'_>,
    file: &Origin,
    include: Include<'_>,
) -> Parsed<Agent> {
    let origin = entry.origin_in(file);
    let mut report = Report::of_entry(entry.text, &origin);
    let result = read_agent(entry, &origin, include, &mut report);
    report.finish(result, || origin.qualify(&entry.name))
}

fn read_agent(
    entry: &InlineEntry<'_>,
    origin: &Origin,
    include: Include<'_>,
    report: &mut Report<'_>,
) -> Result<Agent, Diagnostic> {
    let dialect = Dialect::of(Harness::OpenCode);
    let (header, body) = split(entry, dialect.schema, report)?;
    let mut file = AgentFile::new(report, dialect.schema, dialect.naming, "".into(), origin);
    file.set_header(header);
    file.set_name(&entry.name);
    file.expects_body = false;
    let adjusts = |what| Diagnostic::new(Code::OnlyAdjusts, format!("it only adjusts {what}"));
    if BUILT_IN.contains(&entry.name.as_str()) {
        return Err(adjusts("an agent that is built into OpenCode"));
    }
    if body.is_none() && !file.has_text("description") {
        return Err(adjusts("an agent, as it has neither instructions nor a description"));
    }
    require_subagent(&mut file)?;
    substitute_fields(&mut file.header, include, file.report)?;
    let body = body.map(|body| expand(&body, include, file.report)).transpose()?;
    let agent = read_subagent(&mut file, body.unwrap_or_default().trim())?;
    file.report.amend(&(0..entry.text.len()), Code::DescriptionMissing, |missing| {
        missing.with_remedy("add `\"description\": \"…\"` to the entry")
    });
    agent::finish(agent, &mut file, dialect)
}

/// Parses an entry among commands, body included. `file` is the origin of the settings.
pub fn parse_inline_command(
    entry: &InlineEntry<'_>,
    file: &Origin,
    include: Include<'_>,
) -> Parsed<Skill> {
    let origin = entry.origin_in(file);
    let mut report = Report::of_entry(entry.text, &origin);
    let parts = Vec::from_iter(entry.name.split('/').map(command::typable));
    let name = origin.qualify(&parts.join("/"));
    let result = read_command(entry, name.clone(), &origin, include, &mut report);
    report.finish(result, || name)
}

fn read_command(
    entry: &InlineEntry<'_>,
    name: Name,
    origin: &Origin,
    include: Include<'_>,
    report: &mut Report<'_>,
) -> Result<Skill, Diagnostic> {
    let schema = CommandFormat::of(Harness::OpenCode).schema;
    let (mut header, body) = split(entry, schema, report)?;
    header.settle(schema);
    let body = body.ok_or_else(|| {
        let key = entry.table.body;
        Diagnostic::new(Code::FieldMissing, format!("it has no `{key}`"))
            .with_remedy(format!("write its instructions as `\"{key}\": \"…\"`"))
    })?;
    substitute_fields(&mut header, include, report)?;
    let body = expand(&body, include, report)?.trim().to_owned();
    command::from_fields(Harness::OpenCode, name, header, body, origin, report)
}

/// The fields of `entry` as a header, and apart from them its instructions, which are text.
pub(crate) fn split(
    entry: &InlineEntry<'_>,
    schema: Schema,
    report: &mut Report<'_>,
) -> Result<(ParsedHeader, Option<Node>), Diagnostic> {
    let value = entry.value();
    let Some(pairs) = value.as_map() else {
        let problem = format!("`{}` is not a JSON object", entry.key());
        return Err(Diagnostic::new(Code::JsonInvalid, problem));
    };
    // The options go to the model's provider, and may hold its key.
    let pairs = pairs.iter().filter(|(key, _)| key.written() != "options");
    let (mut bodies, fields): (Vec<_>, Vec<_>) =
        pairs.cloned().partition(|(key, _)| key.written() == entry.table.body);
    // Of a key that is written twice, OpenCode has the last.
    let body = bodies.pop().map(|(_, body)| body);
    if let Some(body) = body.as_ref().filter(|body| body.as_text().is_none()) {
        let problem = format!("its `{}` is not text", entry.table.body);
        let mistyped = report.locate(&body.span(), Code::FieldMissing, problem);
        return Err(mistyped.with_remedy("write it as one string"));
    }
    if entry.text.len() - body.as_ref().map_or(0, |body| body.span().len()) > HEADER_BYTES {
        let problem = "its keys besides the instructions are over 64 KiB";
        return Err(Diagnostic::new(Code::HeaderTooLarge, problem)
            .with_remedy("remove some that restrict nothing"));
    }
    let entries = fields.iter().map(|(key, value)| table::entry(schema, key, value)).collect();
    let whole = Header::new(entry.text.into(), Node::map(fields, value.span()));
    Ok((ParsedHeader::new(entries, whole, report), body))
}

/// Takes files into the description. The header that a host sees stays as it is written.
fn substitute_fields(
    header: &mut ParsedHeader,
    include: Include<'_>,
    report: &mut Report<'_>,
) -> Result<(), Diagnostic> {
    if let Some(entry) = header.entries.iter_mut().find(|entry| entry.is("description"))
        && has_substitution(&entry.value)
    {
        let text = expand(&entry.value, include, report)?;
        entry.value = Node::scalar(ScalarKind::Text, &text, entry.value.span());
    }
    let names_no_model =
        |entry: &mut Entry| entry.written == "model" && has_substitution(&entry.value);
    for entry in header.entries.extract_if(.., names_no_model) {
        let problem = "ignored: model (only OpenCode fills it in)";
        report.add(&entry.span, Code::FieldIgnored, problem);
    }
    Ok(())
}
