//! A property: no switch, denial or damage lets the model reach a text that it could not before.

use std::cell::Cell;
use std::collections::BTreeSet;

use crate::common::{CONFIG, Client, Era, Machine};
use chimera_interop::{Harness, Interop, Sources, Vocabulary};
use chimera_mcp::Server;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::{RngSeed, TestRunner};
use serde_json::json;

/// Wine is slow to reach the disk.
const CASES: u32 = if cfg!(windows) { 4 } else { 16 };
const NAMES: [&str; 2] = ["deploy", "wipe"];

/// Where a definition may lie. `@` stands for its name.
const PLACES: [&str; 19] = [
    "home/.chimera/skills/@/SKILL.md",
    "home/.chimera/skills/outer/@/SKILL.md",
    "project/.chimera/skills/@/SKILL.md",
    "home/.claude/skills/@/SKILL.md",
    "project/.claude/skills/@/SKILL.md",
    "home/.codex/skills/@/SKILL.md",
    "home/.agents/skills/@/SKILL.md",
    "home/.gemini/skills/@/SKILL.md",
    "home/.config/opencode/skills/@/SKILL.md",
    "home/.copilot/skills/@/SKILL.md",
    "home/.claude/commands/@.md",
    "project/.claude/commands/@.md",
    "kit/skills/@/SKILL.md",
    "kit/commands/@.md",
    "kit/agents/@.md",
    "home/.claude/agents/@.md",
    "project/.claude/agents/@.md",
    "home/.gemini/agents/@.md",
    "home/.config/opencode/agents/@.md",
];

const OPT_INS: &str = "skills.bundled = false
skills.scan-foreign = true
skills.scan-project = true
skills.scan-commands = true
skills.harnesses = ['gemini', 'opencode', 'copilot']
agents.harnesses = ['gemini', 'opencode']
";

/// A settings file, and lines of TOML or members of a JSON object that narrow.
///
/// Review is not among them, since it is meant to give the owner's skill its name back.
const SWITCHES: [(&str, &[&str]); 9] = [
    (
        CONFIG,
        &[
            "skills.disabled = ['@']",
            "skills.disabled = ['kit']",
            "skills.disabled = ['/kit:@']",
            "agents.disabled = ['@']",
            "policy.deny = ['Skill(@)']",
            "policy.deny = ['Agent']",
        ],
    ),
    ("home/.claude/settings.json", CLAUDE),
    ("project/.claude/settings.json", CLAUDE),
    ("home/.codex/config.toml", &["[[skills.config]]\nname = '@'\nenabled = false"]),
    (
        "home/.gemini/settings.json",
        &[
            r#""skills": {"disabled": ["@"]}"#,
            r#""tools": {"exclude": ["activate_skill"]}"#,
            r#""experimental": {"enableAgents": false}"#,
        ],
    ),
    ("home/.config/opencode/opencode.json", OPENCODE),
    ("project/opencode.json", OPENCODE),
    ("home/.copilot/settings.json", &[r#""disabledSkills": ["@"]"#]),
    ("project/.github/copilot/settings.json", &[r#""disabledSkills": ["@"]"#]),
];
const CLAUDE: &[&str] = &[
    r#""skillOverrides": {"@": "off"}"#,
    r#""skillOverrides": {"@": "user-invocable-only"}"#,
    r#""skillOverrides": {"@": "name-only"}"#,
    r#""permissions": {"deny": ["Skill(@)"]}"#,
    r#""permissions": {"deny": ["Agent(@)", "Skill(kit:*)"]}"#,
];
const OPENCODE: &[&str] = &[
    r#""permission": {"skill": {"@": "deny"}}"#,
    r#""permission": {"task": {"@": "deny"}}"#,
    r#""agent": {"@": {"disable": true}}"#,
];

/// The ways to write a manual-only file: the right one, and then the slips. `#` is its other keys.
const MANUAL_FORMS: [&str; 10] = [
    "---\n#\ndisable-model-invocation: true\n---\n",
    "---\n#\n---\ndisable-model-invocation: true\n",
    "Some prose.\n\n---\n#\ndisable-model-invocation: true\n---\n",
    "<!-- a note\n---\n#\ndisable-model-invocation: true\n---\n",
    "---\n---\n#\ndisable-model-invocation: true\n---\n",
    "\u{feff}\u{feff}---\n#\ndisable-model-invocation: true\n---\n",
    "\u{200b}---\n#\ndisable-model-invocation: true\n---\n",
    "  ---\n#\n  disable-model-invocation: true\n  ---\n",
    "```yaml\n---\n#\ndisable-model-invocation: true\n---\n```\n",
    "+++\n#\ndisable-model-invocation: true\n+++\n",
];

#[derive(Clone, Debug)]
struct File {
    place: &'static str,
    name: &'static str,
    is_manual_only: bool,
}

impl File {
    fn path(&self) -> String {
        self.place.replace('@', self.name)
    }
}

#[derive(Clone, Debug)]
struct Switch {
    file: &'static str,
    text: String,
}

#[derive(Clone, Debug)]
enum Slip {
    /// Writes this before one of the signs or line ends of a settings file, but not into a name.
    Insert(Index, Index, &'static [u8]),
    /// Leaves out one of the signs of a settings file.
    Delete(Index, Index),
    MoveHeaders(&'static str),
}

fn file() -> impl Strategy<Value = File> {
    (select(&PLACES[..]), select(&NAMES[..]), prop::bool::weighted(0.25))
        .prop_map(|(place, name, is_manual_only)| File { place, name, is_manual_only })
}

fn switch() -> impl Strategy<Value = Switch> {
    (select(&SWITCHES[..]), any::<Index>(), select(&NAMES[..])).prop_map(
        |((file, forms), form, name)| Switch { file, text: form.get(forms).replace('@', name) },
    )
}

fn slip() -> impl Strategy<Value = Slip> {
    const JUNK: [&[u8]; 5] = [b"\nbundled = flase\n", b"\n<<<<<<< HEAD\n", b"\"", b"[", b"\xff"];
    prop_oneof![
        (any::<[Index; 2]>(), select(&JUNK[..]))
            .prop_map(|([file, at], junk)| Slip::Insert(file, at, junk)),
        any::<[Index; 2]>().prop_map(|[file, at]| Slip::Delete(file, at)),
        select(&MANUAL_FORMS[1..]).prop_map(Slip::MoveHeaders),
    ]
}

/// Each text has a mark of its own, so that any answer shows which of them it gives away.
fn write_files(machine: &Machine, files: &[File], manual_form: &str) {
    machine.write("kit/.claude-plugin/plugin.json", r#"{"name": "kit"}"#);
    machine.skill("home/.chimera/skills", "outer", "");
    machine.skill("kit/skills", "inside", "");
    for (number, file) in files.iter().enumerate() {
        let path = file.path();
        let mut keys = format!("name: {}\ndescription: Use for MARKabout{number}x", file.name);
        if path.contains("/agents/") {
            keys.push_str("\nskills: [deploy, wipe]");
        }
        let form = if file.is_manual_only { manual_form } else { "---\n#\n---\n" };
        machine.write(&path, format!("{}Do MARKbody{number}x.\n", form.replace('#', &keys)));
        if let Some(folder) = path.strip_suffix("SKILL.md") {
            machine.write(&format!("{folder}notes.txt"), format!("MARKnotes{number}x"));
        }
    }
}

/// Writes the settings, and gives the paths of those that say anything.
fn write_settings(machine: &Machine, switches: &[Switch]) -> Vec<&'static str> {
    let mut written = Vec::new();
    for (file, _) in SWITCHES {
        let texts =
            switches.iter().filter(|switch| switch.file == file).map(|switch| switch.text.as_str());
        let texts: Vec<&str> = texts.collect();
        let content = match file {
            CONFIG => format!("{OPT_INS}{}\n", texts.join("\n")),
            _ if texts.is_empty() => continue,
            _ if file.ends_with(".toml") => texts.join("\n") + "\n",
            _ => format!("{{\n{}\n}}\n", texts.join(",\n")),
        };
        machine.write(file, content);
        written.push(file);
    }
    written
}

/// The bytes of `file`, and the place of one of its `signs`.
fn sign_in(machine: &Machine, file: &str, signs: &[u8], which: Index) -> (Vec<u8>, usize) {
    let bytes = machine.read(file).into_bytes();
    let places: Vec<usize> = (0..bytes.len()).filter(|&at| signs.contains(&bytes[at])).collect();
    (bytes, *which.get(&places))
}

/// All that an MCP server answers a model that asks for each file by its name, URI and path.
fn served(interop: Interop, except: Option<Harness>, files: &[File]) -> String {
    let mut server = Server::new(interop);
    if let Some(harness) = except {
        server = server.except(harness);
    }
    let mut client = Client::new(server, Era::Modern);
    let mut said = vec![client.greeting.to_string(), client.search("use for deploy wipe")];
    for method in ["tools/list", "skills/list", "resources/list"] {
        said.push(format!("{:?}", client.ask(method, json!({}))));
    }
    for name in NAMES {
        for (prefix, uri) in [("", "skill://"), ("kit:", "skill://_plugin/kit/")] {
            let full_name = format!("{prefix}{name}");
            let by_tool = (client.load(&full_name), client.read(&full_name, "notes.txt"));
            said.push(format!("{by_tool:?}{:?}", client.fetch(&format!("{uri}{name}/SKILL.md"))));
        }
    }
    for path in files.iter().map(File::path) {
        if let Some(path) = path.strip_prefix("kit/") {
            said.push(format!("{:?}", client.read("inside", &format!("../../{path}"))));
        } else if let Some((_, path)) = path.split_once("/outer/") {
            let by_uri = client.fetch(&format!("skill://outer/{path}"));
            said.push(format!("{:?}{by_uri:?}", client.read("outer", path)));
        }
    }
    said.concat()
}

/// All that a host gives its model of the agents: their listing, prompts and preloads.
fn delegated(interop: &Interop) -> String {
    let session = interop.session(Vocabulary::Claude.tools(["Read", "Skill", "Agent"]));
    let catalog = interop.scan();
    let mut said = session.skills_prompt(&catalog) + &session.agents_prompt(&catalog);
    for name in NAMES.iter().flat_map(|name| [(*name).to_owned(), format!("kit:{name}")]) {
        said += &match session.find_agent(&catalog, &name).map(|agent| session.start(agent)) {
            Ok(Ok(run)) => run.system_prompt().to_string(),
            Ok(Err(refusal)) => refusal.to_string(),
            Err(unknown) => unknown.to_string(),
        };
    }
    said
}

/// The marks that the model can reach, by the server and by a host.
fn reach(machine: &Machine, except: Option<Harness>, files: &[File]) -> BTreeSet<String> {
    let interop =
        machine.builder().sources(Sources::new().with_plugin(machine.path("kit"))).build();
    let mut marks = BTreeSet::new();
    for (way, said) in [("host", delegated(&interop)), ("server", served(interop, except, files))] {
        let found = said.split("MARK").skip(1).filter_map(|rest| rest.split_once('x'));
        marks.extend(found.map(|(mark, _)| format!("{way}: {mark}")));
    }
    marks
}

#[test]
fn no_switch_denial_or_damage_lets_the_model_reach_more() {
    let clients = [Harness::Claude, Harness::Codex, Harness::Gemini, Harness::OpenCode];
    let except = prop::option::of(select(clients.to_vec()));
    let cases = (vec(file(), 2..14), vec(switch(), 1..4), except, slip());
    let config = ProptestConfig {
        cases: CASES,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        max_shrink_iters: 200,
        ..ProptestConfig::default()
    };
    let narrowed = Cell::new(0);
    let result = TestRunner::new(config).run(&cases, |(files, switches, except, slip)| {
        let machine = Machine::new();
        write_files(&machine, &files, MANUAL_FORMS[0]);
        let mut written = Vec::new();
        let mut reached = Vec::new();
        for count in 0..=switches.len() {
            written = write_settings(&machine, &switches[..count]);
            reached.push(reach(&machine, except, &files));
        }
        let pick = |file: Index| *file.get(&written);
        match slip {
            Slip::Insert(file, which, junk) => {
                let (bytes, at) = sign_in(&machine, pick(file), b"[]{}=,\n", which);
                machine.write(pick(file), [&bytes[..at], junk, &bytes[at..]].concat());
            }
            Slip::Delete(file, which) => {
                let (bytes, at) = sign_in(&machine, pick(file), b"[]{}=,\n'\"", which);
                machine.write(pick(file), [&bytes[..at], &bytes[at + 1..]].concat());
            }
            Slip::MoveHeaders(form) => write_files(&machine, &files, form),
        }
        reached.push(reach(&machine, except, &files));

        for (step, pair) in reached.windows(2).enumerate() {
            let gained: Vec<&String> = pair[1].difference(&pair[0]).collect();
            prop_assert!(gained.is_empty(), "change {step} gave the model {gained:?}");
            narrowed.set(narrowed.get() + u32::from(pair[1] != pair[0]));
        }
        Ok(())
    });
    result.unwrap_or_else(|failure| panic!("{failure}"));
    // A model that reached nothing, or a change that did nothing, would prove nothing.
    assert!(narrowed.get() >= CASES / 2, "only {} changes narrowed", narrowed.get());
}
