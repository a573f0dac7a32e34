//! The keys of a `SKILL.md`, and what each one means.

use chimera_model::limits::{ARGUMENT_NAMES, TOOL_RULES};
use chimera_model::{
    Code, Diagnostic, Handle, InvalidToolList, Invocation, Origin, Skill, ToolList, ToolRule,
};

use crate::description::stand_in_description;
use crate::header::{
    COMMON, Document, Entry, HeaderNeed, Key, MANUAL_ONLY, ParsedHeader, Schema, Searched, Shape,
    tool_list,
};
use crate::parsed::Report;

pub(crate) const SCHEMA: Schema = Schema(&[
    COMMON,
    &[
        Key::new("when_to_use", Shape::Prose),
        Key::new("argument-hint", Shape::Word),
        Key::new("arguments", Shape::Word),
        MANUAL_ONLY,
        Key::new("user-invocable", Shape::Word),
        Key::new("allowed-tools", Shape::Word),
        Key::new("disallowed-tools", Shape::Denial),
        Key::new("compatibility", Shape::Nested),
        Key::new("context", Shape::Word),
        Key::new("agent", Shape::Word),
        Key::new("paths", Shape::Word),
        Key::new("shell", Shape::Word),
    ],
]);

pub(super) fn build(
    document: &Document,
    searched: &Searched,
    folder: &str,
    origin: &Origin,
    report: &mut Report<'_>,
) -> Result<Skill, Diagnostic> {
    let text = report.text();
    let mut header =
        ParsedHeader::of_skill(document, searched, HeaderNeed::Required, SCHEMA, report)?;
    let name = name(&mut header, folder, origin, report);
    let description = header.take_text("description", report).unwrap_or_else(|| {
        stand_in_description(&text[document.header_end()..], name.as_str(), report)
    });

    let skill = Skill::new(name, description, origin.clone())
        .with_header(std::mem::take(&mut header.whole));
    Ok(with_fields(skill, header, report))
}

/// Gives `skill` what is left of `header` once its name and description are taken.
pub(crate) fn with_fields(
    mut skill: Skill,
    mut header: ParsedHeader,
    report: &mut Report<'_>,
) -> Skill {
    if header.entries.is_empty() {
        return skill;
    }
    skill = skill.with_invocation(invocation(&mut header, report));
    if let Some(text) = header.take_text("when_to_use", report) {
        skill = skill.with_when_to_use(text);
    }
    if let Some(hint) = header.take_text("argument-hint", report) {
        skill = skill.with_argument_hint(hint);
    }
    if let Some(entry) = header.take("arguments") {
        let names = entry.names(report).unwrap_or_else(|| {
            entry.report_invalid(report, "a list of names", "the arguments have no names");
            Vec::new()
        });
        if names.len() > ARGUMENT_NAMES {
            let problem = format!("only the first {ARGUMENT_NAMES} names are filled in");
            let too_many = Diagnostic::new(Code::ValueInvalid, problem).with_remedy("shorten it");
            report.push(&entry.span, too_many);
        }
        skill = skill.with_arguments(names);
    }
    if let Some(entry) = header.take("allowed-tools") {
        let rules = rules(&entry, tool_list::allowances, report);
        skill = skill.with_allowed_tool_list(rules.map_or(ToolList::Unreadable, ToolList::Listed));
    }
    skill = skill.with_disallowed_tool_list(disallowed_tools(&header, report));
    skill.with_extra(header.into_extra(report))
}

/// Every copy of `disallowed-tools` together. They stay in the header, and so reach `extra`.
fn disallowed_tools(header: &ParsedHeader, report: &mut Report<'_>) -> ToolList {
    if header.lost_merge().is_some() {
        return ToolList::Unreadable;
    }
    let mut denied: Option<Vec<ToolRule>> = None;
    for entry in header.entries.iter().filter(|entry| entry.is("disallowed-tools")) {
        let Some(rules) = rules(entry, tool_list::denials, report) else {
            return ToolList::Unreadable;
        };
        let denied = denied.get_or_insert_default();
        denied.extend(rules);
        if denied.len() > TOOL_RULES {
            entry.report_too_long(report, "it cannot be read");
            return ToolList::Unreadable;
        }
    }
    denied.map_or(ToolList::Absent, ToolList::Listed)
}

fn rules(
    entry: &Entry,
    parse: fn(&str) -> Result<Vec<ToolRule>, InvalidToolList>,
    report: &mut Report<'_>,
) -> Option<Vec<ToolRule>> {
    let outcome = match entry.items().map(|items| parse(&items.join(","))) {
        Some(Ok(rules)) => return Some(rules),
        Some(Err(cause)) => format!("it is ignored ({cause})"),
        None => "it is ignored".to_owned(),
    };
    entry.report_invalid(report, "a list of tool names", &outcome);
    None
}

/// `name` without its plugin's prefix, which some authors write and which is added in any case.
pub(super) fn unprefixed<'a>(name: &'a str, origin: &Origin) -> &'a str {
    match name.split_once(':') {
        Some((_, rest)) if origin.qualify(rest) == *name => rest,
        _ => name,
    }
}

fn name(
    header: &mut ParsedHeader,
    folder: &str,
    origin: &Origin,
    report: &mut Report<'_>,
) -> Handle {
    let written = header
        .take("name")
        .and_then(|entry| Some((entry.span.clone(), entry.text(report.text())?)));
    let Some((span, name)) = written else { return Handle::lossy(folder) };
    Handle::new(unprefixed(name.trim(), origin)).unwrap_or_else(|_| {
        let handle = Handle::lossy(folder);
        let problem =
            format!("this name cannot be typed as a command, so the skill is called `{handle}`");
        report.add(&span, Code::NameReplaced, problem);
        handle
    })
}

fn invocation(header: &mut ParsedHeader, report: &mut Report<'_>) -> Invocation {
    let manual = header.take_restriction(MANUAL_ONLY.name, true, report);
    let for_user = header.take("user-invocable").and_then(|entry| {
        let switch = entry.value.as_switch();
        if switch.is_none() {
            entry.report_invalid(report, "`true` or `false`", "it counts as true");
        }
        switch
    });
    match for_user {
        _ if manual || header.lost_merge().is_some() => Invocation::ManualOnly,
        Some(false) => Invocation::ModelOnly,
        _ => Invocation::Anyone,
    }
}
