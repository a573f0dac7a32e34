//! What one skill or agent asks for, in its header and by its files.

use std::collections::HashSet;

use camino::{Utf8Path, Utf8PathBuf};
use chimera_config::Settings;
use chimera_discovery::{Candidate, Outcome};
use chimera_frontmatter::load_body;
use chimera_fs::Decoded;
use chimera_model::{
    Agent, Ask, AskKind, Code, Diagnostic, Fingerprint, Header, Node, Origin, PLUGIN_ROOT, Role,
    SIDECAR_FILE, Skill, ToolAccess, ToolList, ToolPattern, ToolRule, skill_folder,
};
use chimera_policy::Policy;

use super::content::{self, AsDefinition};
use super::files::{Files, Notable};
use super::keys::words;
use super::snippets;
use crate::survey::has_extension;

/// A shared folder with more scripts than this is named in their place.
const MOST_SHARED_SCRIPTS: usize = 20;

/// All that the file of `candidate` asks for, earlier kinds first.
///
/// A file that was skipped gives `None` if it is only prose, as a README among agents is.
pub(super) fn asks(
    candidate: &Candidate,
    fingerprint: Option<&Fingerprint>,
    files: &Files<'_>,
    settings: &Settings,
) -> Option<Vec<Ask>> {
    let (origin, record) = (candidate.origin(), candidate.record());
    let (skill, agent, path) = (record.as_skill(), record.as_agent(), origin.path());
    let mut asks = skill.map(of_skill).or(agent.map(of_agent)).unwrap_or_default();
    if let Some((sidecar, dir)) = skill.and_then(|skill| skill.sidecar().zip(skill.dir())) {
        asks.extend(content::of_header(&sorted(sidecar), Some(&dir.join(SIDECAR_FILE))));
    }
    if origin.own_file().is_none() {
        let description = skill.map(Skill::description).or(agent.map(Agent::description));
        let body = skill.and_then(Skill::body).or(agent.map(Agent::body));
        // The first line of its text may stand in for its description.
        let description = description.filter(|own| !body.is_some_and(|body| body.contains(own)));
        let text = String::from_iter(description.into_iter().chain(body));
        asks.extend(content::hidden("its text", &text, path));
    }
    if let Some(skill) = skill.filter(|skill| skill.body().is_some()) {
        asks.extend(snippets::of_skill(skill));
        // A harness that misses its header would run all of its text, and that is not kept.
        let misplaced =
            candidate.diagnostics().iter().find(|problem| problem.code() == Code::HeaderMisplaced);
        asks.extend(misplaced.map(|problem| unread(problem.problem(), path)));
    }
    let mut is_prose = false;
    // The walk has held the path to the link policy.
    match origin.real_path().zip(origin.own_file()).map(|(real, path)| (files.read(real), path)) {
        Some((Ok(bytes), _)) if fingerprint.is_some_and(|files| !files.holds(&bytes)) => {
            asks.push(unread("it changed while it was being read", path));
        }
        Some((Ok(bytes), path)) => {
            asks.extend(content::unseen(path.file_name().unwrap_or_default(), &bytes, Some(path)));
            if let Some(skill) = skill {
                asks.extend(of_saved_body(skill, &bytes));
            } else if agent.is_none() {
                let refused = AsDefinition::of(path, &bytes);
                is_prose = !refused.has_header;
                asks.extend(refused.asks);
            }
        }
        Some((Err(reason), _)) if agent.is_none() => asks.push(unread(reason.problem(), path)),
        _ => {}
    }
    if let Some(fingerprint) = fingerprint {
        let folder = skill.map_or_else(|| own_folder(candidate), Skill::dir);
        asks.extend(of_other_files(fingerprint, origin, folder, files));
    }
    let model = skill.and_then(Skill::model).or(agent.and_then(Agent::model));
    let top_model = model.filter(|model| is_top(model, origin, settings));
    asks.extend(top_model.map(|model| Ask::new(AskKind::TopModel, model, path)));
    match candidate.outcome() {
        Outcome::Rejected(why) => asks.push(unread(why.problem(), path)),
        Outcome::Skipped(_) if is_prose && asks.is_empty() => return None,
        Outcome::Skipped(why) => {
            let detail = format!("it is not loaded here: {}", why.problem());
            asks.push(Ask::new(AskKind::Setting, detail, path));
        }
        _ => {}
    }

    let mut seen = HashSet::new();
    asks.retain(|ask| seen.insert(ask.clone()));
    asks.sort_by_key(Ask::kind);
    Some(asks)
}

/// The folder of a `SKILL.md`, whether or not it gave a skill.
pub(super) fn own_folder(candidate: &Candidate) -> Option<&Utf8Path> {
    candidate
        .origin()
        .path()
        .filter(|_| candidate.record().is_skill_folder())
        .and_then(skill_folder)
}

/// The policy alone knows which role a name selects, and it judges only agents.
fn is_top(model: &str, origin: &Origin, settings: &Settings) -> bool {
    let agent = Agent::new("", "", "", origin.clone()).with_model(model);
    let policy = Policy::new([]).with_models(settings.models().clone());
    policy.grant(&agent).model().role() == Some(Role::Top)
}

fn unread(why: &str, path: Option<&Utf8Path>) -> Ask {
    Ask::new(AskKind::Unread, why, path)
}

/// What the body of `listed` asks for, given all the `bytes` of its file.
fn of_saved_body(listed: &Skill, bytes: &[u8]) -> Vec<Ask> {
    let path = listed.origin().path();
    let mut asks = match load_body(listed, bytes) {
        Ok(skill) => snippets::of_skill(&skill),
        Err(reason) => vec![unread(reason.problem(), path)],
    };
    // A harness that misses a header which is not at the very top takes the whole file for the body.
    let is_markdown = !path.is_some_and(|path| has_extension(path, "toml"));
    if is_markdown && !bytes.starts_with(b"---\n") && !bytes.starts_with(b"---\r\n") {
        asks.extend(snippets::of_skill(&listed.clone().with_body(Decoded::new(bytes).as_str())));
    }
    asks
}

/// What the files in `fingerprint` ask for, but for the definition's own.
fn of_other_files(
    fingerprint: &Fingerprint,
    origin: &Origin,
    folder: Option<&Utf8Path>,
    files: &Files<'_>,
) -> Vec<Ask> {
    let own = origin.path().map(Utf8Path::as_str);
    let of_file = |file: &str| {
        let path = locate(file, origin, folder).filter(|path| Some(path.as_str()) != own);
        let Some(path) = path else { return Vec::new() };
        of_other_file(file, &path, files, origin)
            .unwrap_or_else(|why| vec![unread(&format!("{file}: {}", why.problem()), Some(&path))])
    };
    let mut asks = Vec::from_iter(fingerprint.own_files().flat_map(|(file, _)| of_file(file)));
    for (key, shared) in fingerprint.shared_folders() {
        let in_folder = |file: &str| of_file(&format!("{key}/{file}"));
        let notable = files.notable(shared, || Notable::among(shared, in_folder));
        asks.extend(notable.others.iter().flat_map(|file| in_folder(file)));
        if notable.scripts.len() > MOST_SHARED_SCRIPTS {
            let detail = format!("{key}/ ({} scripts)", notable.scripts.len());
            asks.push(Ask::new(AskKind::Script, detail, locate(key, origin, folder).as_deref()));
        } else {
            asks.extend(notable.scripts.iter().flat_map(|file| in_folder(file)));
        }
    }
    asks
}

fn of_other_file(
    file: &str,
    path: &Utf8Path,
    files: &Files<'_>,
    origin: &Origin,
) -> Result<Vec<Ask>, Diagnostic> {
    if let Some(link) = path.as_str().strip_suffix(" (link)") {
        files.check_link(link.into(), origin)?;
    }
    // Some entries of a fingerprint stand for a link or a manifest, and are no files.
    let Some(other) = files.other(path, origin)? else { return Ok(Vec::new()) };
    let mut asks = content::unseen(file, &other.bytes, Some(path));
    if content::is_script(file.into(), &other.bytes) {
        asks.push(Ask::new(AskKind::Script, file, Some(path)));
    }
    // Some harnesses load a skill inside a skill.
    if has_extension(file.into(), "md")
        && let Some(nested) = files.as_skill(&other, origin)
    {
        let mut inside = of_skill(&nested);
        if skill_folder(path).is_some() {
            inside
                .extend(snippets::of_skill(&nested.with_body(Decoded::new(&other.bytes).as_str())));
        }
        let inside = inside.into_iter().filter(|ask| ask.kind() != AskKind::Tool);
        asks.extend(inside.map(|ask| ask.found_in(file, path)));
    }
    Ok(asks)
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

fn of_skill(skill: &Skill) -> Vec<Ask> {
    let (header, path) = (sorted(skill.header()), skill.origin().path());
    let items = |key| header[key].items().iter().map(words).filter(|item| !item.is_empty());
    let mut asks = content::of_header(&header, path);
    let mut add = |kind, detail: String| asks.push(Ask::new(kind, detail, path));
    for rule in skill.allowed_tools() {
        add(AskKind::PreApprovedTool, rule.to_string());
    }
    if *skill.allowed_tool_list() == ToolList::Unreadable {
        let written = Vec::from_iter(items("allowed-tools")).join(", ");
        add(AskKind::PreApprovedTool, format!("{written} (this list is in doubt)"));
    }
    for tool in items("tools") {
        add(AskKind::Tool, tool);
    }
    asks
}

fn of_agent(agent: &Agent) -> Vec<Ask> {
    let (header, path) = (sorted(agent.header()), agent.origin().path());
    let mut facts = Vec::new();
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
    let mut asks = content::of_agents_header(&header, path);
    asks.extend(facts.into_iter().map(|(kind, detail)| Ask::new(kind, detail, path)));
    asks
}
