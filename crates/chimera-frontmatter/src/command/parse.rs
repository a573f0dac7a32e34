//! From a command's file to a skill.

use std::ops::Range;

use camino::Utf8Path;
use chimera_fs::Decoded;
use chimera_model::limits::{DESCRIPTION_CHARS, FILE_BYTES};
use chimera_model::{Code, Diagnostic, Harness, Invocation, Name, Node, Origin, Skill, text};

use super::name::{command_name, typable};
use crate::description::summary;
use crate::harness::{CommandFormat, CommandLayout};
use crate::header::{
    Document, Entry, HeaderNeed, ParsedHeader, Schema, Searched, check_encoding, table,
};
use crate::parsed::{NAME_CHARS, Parsed, Report};
use crate::skill;
use crate::syntax::yaml;

/// The keys that a plugin's manifest may set for a command.
const OVERRIDABLE: [&str; 4] = ["description", "argument-hint", "model", "allowed-tools"];

/// Parses one of `harness`'s slash commands, body included.
///
/// `path` is the file's path below its folder of commands, which [names it](command_name).
///
/// ```
/// use chimera_frontmatter::{Harness, Origin, Scope, Source, parse_command};
///
/// let origin = Origin::new(Scope::User, Source::foreign("~/.gemini/commands"));
/// let file = b"prompt = 'Commit {{args}}'";
/// let command = parse_command(file, Harness::Gemini, "git/commit.toml".into(), origin);
///
/// assert_eq!(command.into_result()?.name(), "git:commit");
/// # Ok::<(), chimera_frontmatter::Diagnostic>(())
/// ```
pub fn parse_command(
    bytes: &[u8],
    harness: Harness,
    path: &Utf8Path,
    origin: Origin,
) -> Parsed<Skill> {
    let Some(name) = command_name(harness, path) else {
        let problem = format!("{} does not take this file for a command", harness.display_name());
        let reason = Diagnostic::new(Code::LooseFile, problem).with_remedy("rename or remove it");
        return Report::new("", origin.path()).finish(Err(reason), || path.as_str().into());
    };
    let name = origin.qualify(&name);
    let may_rename = CommandFormat::of(harness).may_rename;
    UnreadCommand { harness, name, may_rename, overrides: &[], origin: &origin }.parse(bytes)
}

/// Parses a command that a Claude Code plugin's manifest declares under `name`.
///
/// `bytes` is its `content`, or the file at its `source`. Of `fields`, which are the manifest's,
/// `description`, `argumentHint`, `model` and `allowedTools` win over the command's own header.
pub fn parse_declared_command(
    bytes: &[u8],
    name: &str,
    fields: &[(String, Node)],
    origin: Origin,
) -> Parsed<Skill> {
    let name = origin.qualify(&typable(name));
    let harness = Harness::Claude;
    UnreadCommand { harness, name, may_rename: false, overrides: fields, origin: &origin }
        .parse(bytes)
}

/// Parses `bytes`, the current content of the command `listed`, which keeps its name and overrides.
pub(crate) fn parse_listed(bytes: &[u8], harness: Harness, listed: &Skill) -> Parsed<Skill> {
    UnreadCommand {
        harness,
        name: listed.name().clone(),
        may_rename: false,
        overrides: listed.overrides(),
        origin: listed.origin(),
    }
    .parse(bytes)
}

/// The command `name` of `harness`, whose `header` and `body` were never one file.
pub(crate) fn from_fields(
    harness: Harness,
    name: Name,
    header: ParsedHeader,
    body: String,
    origin: &Origin,
    report: &mut Report<'_>,
) -> Result<Skill, Diagnostic> {
    UnreadCommand { harness, name, may_rename: false, overrides: &[], origin }
        .build(Parts { header, body, below_header: None }, report)
}

/// What is known of a command before its file is read.
struct UnreadCommand<'a> {
    harness: Harness,
    name: Name,
    /// Whether a `name` in its header counts.
    may_rename: bool,
    overrides: &'a [(String, Node)],
    origin: &'a Origin,
}

impl UnreadCommand<'_> {
    fn parse(mut self, bytes: &[u8]) -> Parsed<Skill> {
        let decoded = Decoded::new(bytes);
        let mut report = Report::new(decoded.as_str(), self.origin.path());
        let result = split(self.harness, &mut report).and_then(|parts| {
            check_encoding(&decoded, 0..decoded.as_str().len(), &mut report);
            self.build(parts, &mut report)
        });
        report.finish(result, || self.name)
    }

    fn build(&mut self, parts: Parts<'_>, report: &mut Report<'_>) -> Result<Skill, Diagnostic> {
        let Parts { mut header, body, below_header } = parts;
        if let Some(name) = header.take_text("name", report).filter(|_| self.may_rename) {
            self.name = self.origin.qualify(&typable(name.trim()));
        }
        if self.name.as_str().chars().count() > NAME_CHARS {
            let problem = format!("its name is over {NAME_CHARS} characters");
            return Err(Diagnostic::new(Code::NameInvalid, problem).with_remedy("shorten it"));
        }
        if body.len() > FILE_BYTES {
            return Err(Diagnostic::new(Code::FileTooLarge, "the body is over the limit of 1 MiB"));
        }
        let overrides = apply_overrides(self.overrides, &mut header);
        let description = header.take_text("description", report).unwrap_or_else(|| {
            let prose = below_header.unwrap_or(&body);
            text::shorten(summary(prose, self.name.as_str()), DESCRIPTION_CHARS).into_owned()
        });
        let mut command =
            Skill::command(self.harness, self.name.clone(), description, self.origin.clone())
                .with_header(std::mem::take(&mut header.whole))
                .with_overrides(overrides)
                .with_body(body);
        if CommandFormat::of(self.harness).is_skill {
            return Ok(skill::with_fields(command, header, report));
        }
        if let Some(hint) = header.take_text("argument-hint", report) {
            command = command.with_argument_hint(hint);
        }
        Ok(command.with_invocation(Invocation::ManualOnly).with_extra(header.into_extra(report)))
    }
}

/// A command's file, taken apart.
struct Parts<'a> {
    header: ParsedHeader,
    body: String,
    /// In Markdown, the text after the header. The body may include the header too.
    below_header: Option<&'a str>,
}

fn split<'a>(harness: Harness, report: &mut Report<'a>) -> Result<Parts<'a>, Diagnostic> {
    let format = CommandFormat::of(harness);
    if let CommandLayout::Toml(prompt) = format.layout {
        return split_toml(format.schema, prompt, report);
    }
    let text = report.text();
    let document = Document::split_titled(text, format.schema)?;
    let searched = Searched::of(&document, text);
    let header =
        ParsedHeader::of_skill(&document, &searched, HeaderNeed::Optional, format.schema, report)?;
    if format.forgives_hint
        && let Some(span) = &document.header
    {
        excuse_hint(harness, &header, span, report);
    }
    let below_header = Some(&text[document.header_end()..]);
    Ok(Parts { header, body: document.body(text).to_owned(), below_header })
}

/// Makes a note of invalid YAML if the only fault is `argument-hint: [a] [b]`.
fn excuse_hint(
    harness: Harness,
    header: &ParsedHeader,
    span: &Range<usize>,
    report: &mut Report<'_>,
) {
    let is_hint = |entry: &&Entry| entry.recovered && entry.written == "argument-hint";
    let Some(Entry { span: line, .. }) = header.entries.iter().find(is_hint) else { return };
    let text = report.text();
    let mended = [&text[span.start..line.start], "argument-hint: ''", &text[line.end..span.end]];
    if yaml::parse(&mended.concat()).is_ok() {
        let name = harness.display_name();
        let problem =
            format!("this is not valid YAML; {name} reads it, but a stricter harness may not");
        let note = report.locate(line, Code::HintUnquoted, problem);
        report.amend(line, Code::YamlInvalid, |_| note.clone());
    }
}

fn split_toml(
    schema: Schema,
    prompt: &str,
    report: &mut Report<'_>,
) -> Result<Parts<'static>, Diagnostic> {
    let mut header = table::read(schema, prompt, report)?;
    match header.take(prompt).as_ref().and_then(|entry| entry.value.as_str()) {
        Some(body) => Ok(Parts { header, body: body.trim().to_owned(), below_header: None }),
        None => {
            Err(Diagnostic::new(Code::FieldMissing, format!("it has no `{prompt}` that is text"))
                .with_remedy(format!("write `{prompt} = \"…\"` above any table")))
        }
    }
}

/// Puts those of `fields` that a manifest may set in place of the header's, and returns them.
fn apply_overrides(fields: &[(String, Node)], header: &mut ParsedHeader) -> Vec<(String, Node)> {
    let mut applied = Vec::new();
    for (written, value) in fields.iter().filter(|(_, value)| !value.is_null()) {
        let key = skill::SCHEMA.find(written).filter(|key| OVERRIDABLE.contains(&key.name));
        let Some(key) = key else { continue };
        header.take_all(key.name);
        header.entries.push(Entry::from_elsewhere(skill::SCHEMA, key.name, value));
        applied.push((key.name.to_owned(), value.clone()));
    }
    applied
}
