//! What one skill or agent asks for, in its header and by its files.

use std::collections::HashSet;

use camino::{Utf8Path, Utf8PathBuf};
use chimera_config::Settings;
use chimera_discovery::Candidate;
use chimera_frontmatter::load_body;
use chimera_fs::Decoded;
use chimera_model::{
    Agent, Ask, AskKind, Code, Diagnostic, Header, Node, Origin, PLUGIN_ROOT, Role, SIDECAR_FILE,
    Skill, ToolAccess, ToolList, ToolPattern, ToolRule, text,
};
use chimera_policy::Policy;
use chimera_prompt::shell_snippets;

use super::files::Files;
use super::keys;
use crate::survey::has_extension;

#[rustfmt::skip]
const SCRIPT_EXTENSIONS: [&str; 19] = [
    "sh", "bash", "zsh", "fish", "ps1", "bat", "cmd", "exe", "jar",
    "py", "pyc", "js", "mjs", "cjs", "ts", "rb", "pl", "php", "lua",
];
/// How a script with an interpreter, and a program for Linux or macOS, start.
const PROGRAM_STARTS: [&[u8]; 4] = [b"#!", b"\x7fELF", b"\xcf\xfa\xed\xfe", b"\xca\xfe\xba\xbe"];

type Facts = Vec<(AskKind, String)>;

/// All that the definition of `candidate` asks for, earlier kinds first.
pub(super) fn asks(candidate: &Candidate, files: &Files<'_>, settings: &Settings) -> Vec<Ask> {
    let (origin, record) = (candidate.origin(), candidate.record());
    let (skill, agent) = (record.as_skill(), record.as_agent());
    let mut asks = Vec::new();
    let mut add = |path: Option<&Utf8Path>, facts: Facts| {
        asks.extend(facts.into_iter().map(|(what, detail)| Ask::new(what, detail, path)));
    };
    add(origin.path(), skill.map(of_skill).or(agent.map(of_agent)).unwrap_or_default());
    if let Some((sidecar, dir)) = skill.and_then(|skill| skill.sidecar().zip(skill.dir())) {
        add(Some(&dir.join(SIDECAR_FILE)), of_header(&sorted(sidecar)));
    }
    if origin.path().is_none() {
        let body = skill.and_then(Skill::body).or(agent.map(Agent::body));
        add(None, Vec::from_iter(hidden("its text", body.unwrap_or_default())));
    }
    if let Some(skill) = skill.filter(|skill| skill.body().is_some()) {
        add(origin.path(), of_body(skill));
        // A harness that misses its header would run all of its text, and that is not kept.
        let misplaced =
            candidate.diagnostics().iter().find(|problem| problem.code() == Code::HeaderMisplaced);
        add(origin.path(), misplaced.map(|problem| unread(problem.problem())).unwrap_or_default());
    }
    if let Some(Ok(fingerprint)) = candidate.fingerprint() {
        // The walk has held the path to the link policy.
        let own_bytes = origin.real_path().map(|real| files.read(real));
        for (file, _) in fingerprint.files() {
            let Some(path) = locate(file, origin, skill.and_then(Skill::dir)) else { continue };
            let facts = match own_bytes.as_ref().filter(|_| Some(&*path) == origin.path()) {
                Some(bytes) => {
                    bytes.as_ref().map(|bytes| of_file(file, bytes)).map_err(Clone::clone)
                }
                None => of_other_file(file, &path, files, origin),
            };
            add(
                Some(&path),
                facts.unwrap_or_else(|reason| unread(&format!("{file}: {}", reason.problem()))),
            );
        }
        match own_bytes {
            Some(Ok(bytes)) if !fingerprint.holds(&bytes) => {
                add(origin.path(), unread("it changed while it was being read"))
            }
            Some(Ok(bytes)) => add(
                origin.path(),
                skill.map(|skill| of_saved_body(skill, &bytes)).unwrap_or_default(),
            ),
            Some(Err(reason)) if skill.is_some() => add(origin.path(), unread(reason.problem())),
            _ => {}
        }
    }
    let model = skill.and_then(Skill::model).or(agent.and_then(Agent::model));
    let top_model = model.filter(|model| is_top(model, origin, settings));
    add(
        origin.path(),
        Vec::from_iter(top_model.map(|model| (AskKind::TopModel, model.to_owned()))),
    );

    let mut seen = HashSet::new();
    asks.retain(|ask| seen.insert(ask.clone()));
    asks.sort_by_key(Ask::kind);
    asks
}

/// The policy alone knows which role a name selects, and it judges only agents.
fn is_top(model: &str, origin: &Origin, settings: &Settings) -> bool {
    let agent = Agent::new("", "", "", origin.clone()).with_model(model);
    let policy = Policy::new([]).with_models(settings.models().clone());
    policy.grant(&agent).model().role() == Some(Role::Top)
}

fn unread(why: &str) -> Facts {
    vec![(AskKind::Unread, why.to_owned())]
}

/// What the body of `listed` asks for, given all the `bytes` of its file.
fn of_saved_body(listed: &Skill, bytes: &[u8]) -> Facts {
    let mut facts = match load_body(listed, bytes) {
        Ok(skill) => of_body(&skill),
        Err(reason) => unread(reason.problem()),
    };
    // A harness that misses a header which is not at the very top takes the whole file for the body.
    let is_markdown = !listed.origin().path().is_some_and(|path| has_extension(path, "toml"));
    if is_markdown && !bytes.starts_with(b"---\n") && !bytes.starts_with(b"---\r\n") {
        facts.extend(of_body(&listed.clone().with_body(Decoded::new(bytes).as_str())));
    }
    facts
}

fn of_body(skill: &Skill) -> Facts {
    let commands = shell_snippets(skill).into_iter();
    commands.map(|command| (AskKind::ShellSnippet, command.to_owned())).collect()
}

fn of_other_file(
    file: &str,
    path: &Utf8Path,
    files: &Files<'_>,
    origin: &Origin,
) -> Result<Facts, Diagnostic> {
    // Some entries of a fingerprint stand for a link or a manifest, and are no files.
    let Some(other) = files.other(path, origin)? else { return Ok(Vec::new()) };
    let mut facts = of_file(file, &other.bytes);
    // Some harnesses load a skill inside a skill.
    if file.to_ascii_lowercase().ends_with(".md")
        && let Some(nested) = files.as_skill(&other, origin)
    {
        let asked = of_skill(&nested).into_iter().filter(|(what, _)| *what != AskKind::Tool);
        facts.extend(asked.map(|(what, detail)| (what, format!("{detail} (in {file})"))));
    }
    Ok(facts)
}

/// Where the file lies that a fingerprint calls `file`.
fn locate(file: &str, origin: &Origin, folder: Option<&Utf8Path>) -> Option<Utf8PathBuf> {
    match (file.strip_prefix(PLUGIN_ROOT).zip(origin.plugin()), folder) {
        (Some((below, plugin)), _) => Some(plugin.dir().join(below)),
        (None, Some(folder)) => Some(folder.join(file)),
        (None, None) => origin.path().filter(|path| path.ends_with(file)).map(Into::into),
    }
}

fn sorted(header: &Header) -> Node {
    let mut node = header.to_node();
    node.sort_keys();
    node
}

fn of_header(header: &Node) -> Facts {
    let in_definition = |(what, detail)| match what {
        AskKind::AllowRule => (AskKind::PreApprovedTool, detail),
        _ => (what, detail),
    };
    keys::asks(header).into_iter().map(in_definition).collect()
}

fn of_skill(skill: &Skill) -> Facts {
    let header = sorted(skill.header());
    let mut facts = of_header(&header);
    facts.extend(
        skill.allowed_tools().iter().map(|rule| (AskKind::PreApprovedTool, rule.to_string())),
    );
    if *skill.allowed_tool_list() == ToolList::Unreadable {
        let written = keys::items(&header["allowed-tools"]).join(", ");
        facts.push((AskKind::PreApprovedTool, format!("{written} (this list is in doubt)")));
    }
    facts.extend(keys::items(&header["tools"]).into_iter().map(|tool| (AskKind::Tool, tool)));
    facts
}

fn of_agent(agent: &Agent) -> Facts {
    let header = sorted(agent.header());
    let mut facts = of_header(&header);
    let is_open = |rule: &ToolRule| {
        rule.patterns()
            .iter()
            .any(|pattern| matches!(pattern, ToolPattern::All | ToolPattern::AllBut(_)))
    };
    // A tool must be on every list, so any one that names its tools is an upper bound.
    let named = match agent.tools() {
        ToolAccess::Listed(lists) => lists.iter().find(|list| !list.iter().any(is_open)),
        _ => None,
    };
    match named {
        Some(rules) => facts.extend(rules.iter().map(|rule| (AskKind::Tool, rule.to_string()))),
        None if agent.plan_mode() => facts.push((AskKind::Tool, "every read-only tool".to_owned())),
        // What OpenCode would only ask about is denied here, so the denials would say too little.
        None if header.get("permission").is_some() => {
            facts.push((AskKind::AllTools, "every tool that its `permission` leaves".to_owned()));
        }
        None => {
            let whole = agent.denied().iter().filter(|rule| rule.scope().is_none());
            let names = whole.flat_map(ToolRule::patterns).filter_map(|pattern| match pattern {
                ToolPattern::Named(name) => Some(name.as_str()),
                _ => None,
            });
            let denied: Vec<&str> = names.collect();
            let but = if denied.is_empty() { "" } else { " but " };
            facts.push((AskKind::AllTools, format!("every tool{but}{}", denied.join(", "))));
        }
    }
    facts.extend(agent.memory().map(|scope| (AskKind::Memory, scope.to_string())));
    facts
}

fn of_file(file: &str, bytes: &[u8]) -> Facts {
    let extension = Utf8Path::new(file).extension().unwrap_or_default().to_ascii_lowercase();
    let is_script = SCRIPT_EXTENSIONS.contains(&extension.as_str())
        || PROGRAM_STARTS.iter().any(|start| bytes.starts_with(start));
    let mut facts = Vec::from_iter(is_script.then(|| (AskKind::Script, file.to_owned())));
    let decoded = Decoded::new(bytes);
    // An image is full of control characters, but one bad byte must not hide those of a prompt.
    if decoded.first_invalid().is_none() || ["md", "txt", "toml"].contains(&extension.as_str()) {
        facts.extend(hidden(file, decoded.as_str()));
    }
    facts
}

fn hidden(file: &str, text: &str) -> Option<(AskKind, String)> {
    let mut found = text::hidden(text);
    let first = u32::from(found.next()?.1);
    let detail = format!("{} in {file}, starting with U+{first:04X}", found.count() + 1);
    Some((AskKind::HiddenCharacters, detail))
}
