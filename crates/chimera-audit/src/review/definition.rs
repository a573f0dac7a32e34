//! What one skill or agent asks for, in its header and by its files.

use camino::{Utf8Path, Utf8PathBuf};
use chimera_discovery::Candidate;
use chimera_frontmatter::parse_skill_head;
use chimera_fs::{Decoded, FileKind, FileSystem, links};
use chimera_model::limits::REVIEW_BYTES;
use chimera_model::{
    Agent, Ask, AskKind, Header, Origin, PLUGIN_ROOT, Skill, ToolAccess, ToolList, ToolPattern,
    ToolRule, text,
};
use serde_json::Value;

use super::keys;

#[rustfmt::skip]
const SCRIPT_EXTENSIONS: [&str; 19] = [
    "sh", "bash", "zsh", "fish", "ps1", "bat", "cmd", "exe", "jar",
    "py", "pyc", "js", "mjs", "cjs", "ts", "rb", "pl", "php", "lua",
];
/// How a script with an interpreter, and a program for Linux or macOS, start.
const PROGRAM_STARTS: [&[u8]; 4] = [b"#!", b"\x7fELF", b"\xcf\xfa\xed\xfe", b"\xca\xfe\xba\xbe"];

type Facts = Vec<(AskKind, String)>;

pub(super) fn asks(fs: &dyn FileSystem, candidate: &Candidate) -> Vec<Ask> {
    let (origin, skill) = (candidate.origin(), candidate.record().as_skill());
    let at = |path: Option<&Utf8Path>, facts: Facts| -> Vec<Ask> {
        facts.into_iter().map(|(what, detail)| Ask::new(what, detail, path)).collect()
    };
    let own = skill.map(of_skill).or(candidate.record().as_agent().map(of_agent));
    let mut asks = at(origin.path(), own.unwrap_or_default());
    if let Some((sidecar, dir)) = skill.and_then(|skill| skill.sidecar().zip(skill.dir())) {
        asks.extend(at(Some(&dir.join("agents/openai.yaml")), of_header(&json(sidecar))));
    }
    if origin.path().is_none() {
        let body = skill.and_then(Skill::body).or(candidate.record().as_agent().map(Agent::body));
        asks.extend(at(None, Vec::from_iter(hidden("its text", body.unwrap_or_default()))));
    }
    let files = candidate.fingerprint().and_then(Result::ok).into_iter().flat_map(|it| it.files());
    for (file, _) in files {
        let Some(path) = locate(file, origin, skill.and_then(Skill::dir)) else { continue };
        // Some entries of a fingerprint stand for a link or a manifest, and are no files.
        let real = links::resolve(fs, &path, origin).ok();
        let Some(real) = real.filter(|real| fs.kind(real) == Some(FileKind::File)) else {
            continue;
        };
        let facts = match fs.read(&real, REVIEW_BYTES) {
            Ok(bytes) if Some(&*path) == origin.path() => of_file(file, &bytes),
            Ok(bytes) => [of_file(file, &bytes), of_nested(file, &bytes, origin)].concat(),
            Err(reason) => vec![(AskKind::Unread, format!("{file}: {}", reason.problem()))],
        };
        asks.extend(at(Some(&path), facts));
    }
    asks
}

/// Where the file lies that a fingerprint calls `file`.
fn locate(file: &str, origin: &Origin, folder: Option<&Utf8Path>) -> Option<Utf8PathBuf> {
    match (file.strip_prefix(PLUGIN_ROOT).zip(origin.plugin()), folder) {
        (Some((below, plugin)), _) => Some(plugin.dir().join(below)),
        (None, Some(folder)) => Some(folder.join(file)),
        (None, None) => origin.path().filter(|path| path.ends_with(file)).map(Into::into),
    }
}

fn json(header: &Header) -> Value {
    serde_json::to_value(header).unwrap_or_default()
}

fn of_header(header: &Value) -> Facts {
    let in_definition = |(what, detail)| match what {
        AskKind::AllowRule => (AskKind::PreApprovedTool, detail),
        _ => (what, detail),
    };
    keys::asks(header).into_iter().map(in_definition).collect()
}

fn of_skill(skill: &Skill) -> Facts {
    let header = json(skill.header());
    let mut facts = of_header(&header);
    facts.extend(skill.allowed_tools().iter().map(|it| (AskKind::PreApprovedTool, it.to_string())));
    if *skill.allowed_tool_list() == ToolList::Unreadable {
        let written = keys::items(&header["allowed-tools"]).join(", ");
        facts.push((AskKind::PreApprovedTool, format!("{written} (this list is in doubt)")));
    }
    facts.extend(keys::items(&header["tools"]).into_iter().map(|it| (AskKind::Tool, it)));
    facts
}

fn of_agent(agent: &Agent) -> Facts {
    let header = json(agent.header());
    let mut facts = of_header(&header);
    let is_open = |rule: &ToolRule| {
        rule.patterns().iter().any(|it| matches!(it, ToolPattern::All | ToolPattern::AllBut(_)))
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

/// What the header of another Markdown file asks for. Some harnesses load a skill inside a skill.
fn of_nested(file: &str, bytes: &[u8], origin: &Origin) -> Facts {
    if !file.to_ascii_lowercase().ends_with(".md") {
        return Vec::new();
    }
    let nested = parse_skill_head(bytes, "nested", origin.clone()).ok();
    let nested = nested.and_then(|parsed| parsed.into_result().ok());
    let facts = nested.iter().flat_map(of_skill).filter(|(what, _)| *what != AskKind::Tool);
    facts.map(|(what, detail)| (what, format!("{detail} (in {file})"))).collect()
}

fn hidden(file: &str, text: &str) -> Option<(AskKind, String)> {
    let mut found = text::hidden(text);
    let first = u32::from(found.next()?.1);
    let detail = format!("{} in {file}, starting with U+{first:04X}", found.count() + 1);
    Some((AskKind::HiddenCharacters, detail))
}
