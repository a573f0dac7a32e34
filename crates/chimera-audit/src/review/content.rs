//! What a file asks for by its bytes, whether or not it gave a definition.

use camino::Utf8Path;
use chimera_discovery::steps::document;
use chimera_frontmatter::any_header;
use chimera_fs::Decoded;
use chimera_model::limits::SKILL_FILE_BYTES;
use chimera_model::{Ask, AskKind, Harness, Node, Origin, Scope, Skill, Source, text};

use super::keys::{self, HEADER, Role, Schema};
use super::known::KNOWN;
use super::snippets;
use crate::survey::has_extension;

#[rustfmt::skip]
const SCRIPT_EXTENSIONS: [&str; 22] = [
    "sh", "bash", "zsh", "fish", "ps1", "bat", "cmd", "exe", "jar",
    "py", "pyc", "js", "mjs", "cjs", "ts", "mts", "cts", "rb", "pl", "php", "lua", "go",
];
/// How a script with an interpreter, and a program for Linux or macOS, start.
const PROGRAM_STARTS: [&[u8]; 4] = [b"#!", b"\x7fELF", b"\xcf\xfa\xed\xfe", b"\xca\xfe\xba\xbe"];

pub(super) fn has_script_extension(file: &Utf8Path) -> bool {
    SCRIPT_EXTENSIONS.iter().any(|extension| has_extension(file, extension))
}

pub(super) fn is_script(file: &Utf8Path, bytes: &[u8]) -> bool {
    has_script_extension(file) || PROGRAM_STARTS.iter().any(|start| bytes.starts_with(start))
}

/// What a reader of the file called `file` would miss in it.
pub(super) fn unseen(file: &str, bytes: &[u8], path: Option<&Utf8Path>) -> Vec<Ask> {
    let decoded = Decoded::new(bytes);
    let is_named = |extension| has_extension(file.into(), extension);
    let mut asks = Vec::new();
    if is_named("md") && has_program_for_header(decoded.as_saved()) {
        let detail = format!("the header of {file} is JavaScript, which OpenCode runs");
        asks.push(Ask::new(AskKind::Program, detail, path));
    }
    // An image is full of control characters, but one bad byte must not hide those of a prompt.
    if decoded.first_invalid().is_none() || ["md", "mdc", "txt", "toml"].into_iter().any(is_named) {
        asks.extend(hidden(file, decoded.as_str(), path));
    }
    asks
}

pub(super) fn hidden(file: &str, text: &str, path: Option<&Utf8Path>) -> Option<Ask> {
    let mut found = text::hidden(text);
    let first = u32::from(found.next()?.1);
    let detail = format!("{} in {file}, starting with U+{first:04X}", found.count() + 1);
    Some(Ask::new(AskKind::HiddenCharacters, detail, path))
}

/// OpenCode's parser takes a word after the opening `---` for the language of the header.
fn has_program_for_header(text: &str) -> bool {
    let Some(rest) = text.strip_prefix("---") else { return false };
    let word = rest.split('\n').next().unwrap_or_default();
    let word = word.trim_matches(|c: char| c.is_whitespace() || c == '\u{FEFF}');
    word.eq_ignore_ascii_case("js") || word.eq_ignore_ascii_case("javascript")
}

/// What the `header` of the definition at `path` asks for.
pub(super) fn of_header(header: &Node, path: Option<&Utf8Path>) -> Vec<Ask> {
    of_keys(&HEADER, header, path)
}

/// The same for an agent, which in TOML is a layer of Codex's settings and may hold any of them.
pub(super) fn of_agents_header(header: &Node, path: Option<&Utf8Path>) -> Vec<Ask> {
    let is_toml = path.is_some_and(|path| has_extension(path, "toml"));
    let settings = KNOWN.project.settings(".codex/config.toml").filter(|_| is_toml);
    of_keys(settings.map_or(&HEADER, |settings| &settings.schema), header, path)
}

fn of_keys(schema: &'static Schema, header: &Node, path: Option<&Utf8Path>) -> Vec<Ask> {
    let found = keys::findings(schema, header.fields());
    let shown = found.iter().filter(|finding| finding.role != Role::Denial);
    let in_definition =
        |kind| if kind == AskKind::AllowRule { AskKind::PreApprovedTool } else { kind };
    shown.map(|finding| finding.ask(in_definition(finding.kind), path)).collect()
}

/// What some harness could take a file for that gave no definition here.
pub(super) struct AsDefinition {
    pub(super) has_header: bool,
    pub(super) asks: Vec<Ask>,
}

impl AsDefinition {
    pub(super) fn of(path: &Utf8Path, bytes: &[u8]) -> AsDefinition {
        let unread = |why: &str| vec![Ask::new(AskKind::Unread, why, Some(path))];
        if bytes.len() > SKILL_FILE_BYTES {
            return AsDefinition {
                has_header: false,
                asks: unread("it is over the limit of 1 MiB"),
            };
        }
        let decoded = Decoded::new(bytes);
        let (header, harness) = if has_extension(path, "toml") {
            let readings = document::Readings::of(bytes, path);
            (readings.and_then(|read| document::parse(&read.text, path)).map(Some), Harness::Gemini)
        } else {
            (
                any_header(decoded.as_str()).map_err(|why| why.problem().to_owned()),
                Harness::OpenCode,
            )
        };
        let mut asks = match &header {
            Ok(Some(header)) if header.get("prompt").is_some() => of_header(header, Some(path)),
            Ok(Some(header)) => of_agents_header(header, Some(path)),
            Ok(None) => Vec::new(),
            Err(why) => unread(why),
        };
        let tools = header.iter().flatten().map(|header| keys::words(&header["allowed-tools"]));
        let tools = tools.filter(|tools| !tools.is_empty());
        asks.extend(tools.map(|tools| Ask::new(AskKind::PreApprovedTool, tools, Some(path))));

        let origin = Origin::new(Scope::Project, Source::foreign("")).with_path(path);
        for harness in [Harness::Claude, harness] {
            let command = Skill::command(harness, "".into(), "", origin.clone());
            asks.extend(snippets::of_skill(&command.with_body(decoded.as_str())));
        }
        AsDefinition { has_header: header != Ok(None), asks }
    }
}
