//! What the model must not reach, by any tool or URI.

use std::io;
use std::sync::{Arc, Mutex};

use crate::common::{CONFIG, Client, Era, Machine, OWN, refused};
use chimera_interop::fs::{Disk, Entries, Metadata, OpenFile};
use chimera_interop::{FileSystem, Harness, Root, Sources, Utf8Path, Utf8PathBuf};
use chimera_mcp::Server;
use serde_json::json;

const MANUAL: &str = "disable-model-invocation: true";

/// `root` is the way from the skill `open` to the folder that holds `name`.
#[track_caller]
fn assert_unreachable(client: &mut Client, root: &str, name: &str, cause: &str) {
    let description = format!("All about {name}");
    assert!(!client.instructions().contains(name) && !client.descriptions().contains(name));
    assert!(!client.search(&description).contains(&format!("**{name}**")));
    refused(client.load(name), cause);
    refused(client.read(name, "SKILL.md"), cause);
    refused(client.read("open", &format!("{root}/{name}/SKILL.md")), "leads out of the skill");
    let uri = format!("skill://{name}/SKILL.md");
    assert!(!client.list("skills", "uri").contains(&uri));
    assert!(!client.list("resources", "uri").contains(&uri));
    refused(client.ask("skills/get", json!({ "uri": uri })), "-32602");
    for way in [name.to_owned(), format!("open/../{name}"), format!("open/%2E%2E%2F{name}")] {
        refused(client.fetch(&format!("skill://{way}/SKILL.md")), "-32602");
    }
}

#[test]
fn manual_only_and_disabled_skills_are_unreachable() {
    let machine = Machine::new();
    machine.write(CONFIG, "skills.disabled = ['retired']");
    for (name, more) in [("open", ""), ("deploy", MANUAL), ("retired", "")] {
        machine.skill(OWN, name, more);
    }
    let mut client = machine.client();
    assert_unreachable(&mut client, "..", "deploy", "manual-only");
    assert_unreachable(&mut client, "..", "retired", "switched off");
    assert!(!client.load("deplyo").unwrap_err().contains("deploy"));

    assert_eq!(client.list("prompts", "name"), ["deploy", "open"]);
    assert!(client.ask("prompts/get", json!({ "name": "deploy" })).is_ok());
    refused(client.ask("prompts/get", json!({ "name": "retired" })), "switched off");
}

#[test]
fn an_unapproved_skill_is_unreachable() {
    let machine = Machine::new();
    machine.write(CONFIG, "policy.review = 'required'\nskills.scan-foreign = true");
    machine.skill(OWN, "open", "");
    machine.skill("home/.claude/skills", "stranger", "");
    let mut client = machine.client();
    assert_unreachable(&mut client, "../../../.claude/skills", "stranger", "not approved");
    refused(client.ask("prompts/get", json!({ "name": "stranger" })), "not approved");
    assert_eq!(client.list("prompts", "name"), ["open"]);
}

#[test]
fn denying_the_skill_tool_closes_every_way_for_the_model() {
    let machine = Machine::new();
    machine.write(CONFIG, "policy.deny = ['Skill']");
    machine.skill(OWN, "open", "");
    let mut client = machine.client();
    assert!(client.instructions().starts_with("No skill can be loaded"));
    assert!(!client.descriptions().contains("open"));
    assert!(!client.search("open").contains("All about"));
    refused(client.load("open"), "Skill");
    refused(client.read("open", "SKILL.md"), "Skill");
    refused(client.fetch("skill://open/SKILL.md"), "Skill");
    assert_eq!(client.list("skills", "uri"), [""; 0]);
}

#[test]
fn a_plugins_skill_is_no_way_to_its_neighbours() {
    let machine = Machine::new();
    machine.write(CONFIG, "skills.disabled = ['kit:retired']");
    machine.write("kit/.claude-plugin/plugin.json", r#"{"name": "kit"}"#);
    for (name, more) in [("open", ""), ("friend", ""), ("deploy", MANUAL), ("retired", "")] {
        machine.skill("kit/skills", name, more);
        machine.write(&format!("kit/skills/{name}/notes.txt"), name);
    }
    machine.write("kit/shared.md", "shared");
    machine.write("kit/commands/ship.md", format!("---\n{MANUAL}\n---\nShip."));
    #[cfg(unix)]
    std::os::unix::fs::symlink("../deploy/notes.txt", machine.path("kit/skills/open/link"))
        .unwrap();
    let interop = machine.unbundled().sources(Sources::new().with_plugin(machine.path("kit")));
    let mut client = Client::new(Server::new(interop.build()), Era::Modern);

    assert_eq!(client.read("open", "../../shared.md").unwrap(), "shared");
    assert_eq!(client.read("open", "../friend/notes.txt").unwrap(), "friend");
    let absolute = machine.path("kit/skills/deploy/SKILL.md");
    let paths = [
        "../deploy/notes.txt",
        "../deploy/absent",
        "../retired/SKILL.md",
        "../../commands/ship.md",
    ];
    for path in paths.into_iter().chain([absolute.as_str()]).chain(cfg!(unix).then_some("link")) {
        refused(client.read("open", path), "that the model may not use");
    }
    let entry = client.ask("skills/get", json!({ "uri": "skill://_plugin/kit/open/SKILL.md" }));
    assert_eq!(entry.unwrap()["skill"]["resources"].as_array().unwrap().len(), 2);
}

#[test]
fn a_skill_is_no_way_to_a_withheld_one_inside_it() {
    let machine = Machine::new();
    machine.write(CONFIG, "skills.disabled = ['retired']");
    machine.skill("skills", "outer", "");
    for (name, more) in [("inner", ""), ("deploy", MANUAL), ("retired", "")] {
        machine.skill("skills/outer", name, more);
        machine.write(&format!("skills/outer/{name}/notes.txt"), name);
    }
    let roots = vec![Root::skills(machine.path("skills")).with_nested_skills()];
    let mut client = Client::new(Server::new(machine.unbundled().plan(roots).build()), Era::Modern);
    refused(client.read("outer", "deploy/SKILL.md"), "that the model may not use");
    refused(client.fetch("skill://outer/deploy/SKILL.md"), "no such file");
    assert!(client.fetch("skill://outer/inner/SKILL.md").is_ok());
    let loaded = client.load("outer").unwrap();
    assert_eq!(
        ["inner", "deploy", "retired"].map(|name| loaded.contains(name)),
        [true, false, false]
    );

    // These fill the list before it comes to any `SKILL.md`.
    (0..201).for_each(|number| machine.write(&format!("skills/outer/deploy/{number}"), ""));
    assert!(!client.load("outer").unwrap().contains("deploy"));
}

#[test]
fn a_definition_that_no_scan_lists_is_no_resource_either() {
    let machine = Machine::new();
    machine.write(CONFIG, "skills.disabled = ['kit:x', 'kit:y']");
    machine.skill(OWN, "outer", "");
    machine.skill(&format!("{OWN}/outer"), "ship", MANUAL);
    machine.write("kit/.claude-plugin/plugin.json", r#"{"name": "kit"}"#);
    machine.skill("kit/skills", "open", "");
    machine.write("solo/.claude-plugin/plugin.json", r#"{"name": "solo"}"#);
    machine.define("solo/SKILL.md", "name: solo\ndescription: d", "Go.");
    for file in ["kit/commands/x.md", "kit/commands/y.MD", "kit/commands/free.md"] {
        machine.write(file, "Go.");
    }
    for file in ["kit/commands/m.MD", "solo/commands/m.md"] {
        machine.define(file, MANUAL, "Go.");
    }
    machine.define(&format!("{OWN}/outer/inner/commands/m.md"), MANUAL, "Go.");
    machine.write(&format!("{OWN}/outer/commands/unclosed.md"), format!("---\n{MANUAL}\nGo."));
    let plugins = Sources::new().with_plugin(machine.path("kit")).with_plugin(machine.path("solo"));
    let mut client =
        Client::new(Server::new(machine.unbundled().sources(plugins).build()), Era::Modern);
    for (skill, path) in [
        ("outer", "ship/SKILL.md"),
        ("outer", "inner/commands/m.md"),
        ("outer", "commands/unclosed.md"),
        ("solo", "commands/m.md"),
        ("open", "../../commands/x.md"),
        ("open", "../../commands/y.MD"),
        ("open", "../../commands/m.MD"),
    ] {
        refused(client.read(skill, path), "that the model may not use");
    }
    assert_eq!(client.read("open", "../../commands/free.md").unwrap(), "Go.");
    assert!(!client.load("outer").unwrap().contains("ship"));
    assert!(!client.load("solo").unwrap().contains("m.md"));
}

#[test]
fn a_name_that_the_client_denies_is_not_served_from_another_folder() {
    for folders in [&[".claude", ".codex"][..], &[".codex"], &[".chimera"]] {
        let machine = Machine::new();
        machine.write(CONFIG, "skills.scan-foreign = true");
        machine.skill(OWN, "open", "");
        for folder in folders {
            machine.skill(&format!("home/{folder}/skills"), "deploy", "");
        }
        let denial = r#"{"permissions": {"deny": ["Skill(deploy)"]}}"#;
        machine.write("home/.claude/settings.json", denial);
        let server = Server::new(machine.unbundled().build()).except(Harness::Claude);
        let mut client = Client::new(server, Era::Modern);
        assert_unreachable(&mut client, "..", "deploy", "switched off");
        assert_eq!(client.list("prompts", "name"), ["open"]);
    }
}

#[test]
fn a_skill_that_the_client_switches_off_by_path_is_not_served_by_name() {
    let machine = Machine::new();
    machine.skill(OWN, "open", "");
    machine.skill(OWN, "deploy", "");
    machine.skill("home/.codex/skills", "deploy", "");
    let switch = "[[skills.config]]\npath = 'skills/deploy/SKILL.md'\nenabled = false";
    machine.write("home/.codex/config.toml", switch);
    let server = Server::new(machine.unbundled().build()).except(Harness::Codex);
    assert_unreachable(&mut Client::new(server, Era::Modern), "..", "deploy", "switched off");
}

#[test]
#[cfg_attr(windows, ignore = "Wine cannot make links")]
fn a_disabled_agent_is_no_resource_of_the_skill_that_it_is_linked_from() {
    let machine = Machine::new();
    machine.write(CONFIG, "agents.disabled = ['helper']");
    machine.skill(OWN, "open", "");
    machine.define(&format!("{OWN}/open/helper.md"), "name: helper\ndescription: d", "Go.");
    machine.link("home/.claude/agents/helper.md", &format!("{OWN}/open/helper.md"));
    refused(machine.client().read("open", "helper.md"), "that the model may not use");
}

#[test]
fn a_name_only_skill_loads_but_no_list_has_its_description() {
    let machine = Machine::new();
    machine.write(CONFIG, "skills.scan-foreign = true");
    machine.skill("home/.claude/skills", "quiet", "");
    machine.write("home/.claude/settings.json", r#"{"skillOverrides": {"quiet": "name-only"}}"#);
    let mut client = machine.client();
    for method in ["skills/list", "resources/list", "tools/list"] {
        assert!(!client.ask(method, json!({})).unwrap().to_string().contains("All about"));
    }
    assert!(!client.greeting.to_string().contains("All about"));
    assert!(client.load("quiet").unwrap().contains("Steps of quiet"));
}

#[test]
fn hidden_files_are_kept_from_the_model_but_not_from_the_host() {
    let machine = Machine::new();
    let manifest = r#"{"name": "kit", "skills": "./.claude/skills"}"#;
    machine.write("kit/.claude-plugin/plugin.json", manifest);
    for name in ["open", "friend"] {
        machine.skill("kit/.claude/skills", name, "");
    }
    let mut paths = vec![".env", "scripts/.keys/a.txt", "../friend/.env", "../../../.mcp.json"];
    for path in &paths {
        machine.write(&format!("kit/.claude/skills/open/{path}"), "secret");
    }
    #[cfg(unix)]
    machine.link("kit/.claude/skills/open/notes.txt", "kit/.claude/skills/open/.env");
    paths.extend(cfg!(unix).then_some("notes.txt"));
    let interop = machine.unbundled().sources(Sources::new().with_plugin(machine.path("kit")));
    let interop = interop.build();
    let (catalog, session) = (interop.scan(), interop.session([]));
    let mut client = Client::new(Server::new(interop), Era::Modern);

    for path in paths {
        refused(client.read("open", path), "kept from the model");
        assert_eq!(session.read_resource(catalog.skill("open").unwrap(), path).unwrap(), b"secret");
    }
    refused(client.read("open", ".absent"), "kept from the model");
    refused(client.read("open", "node_modules/a/index.js"), "kept from the model");
    machine.write("kit/.claude/skills/open/assets/.env.example", "KEY=");
    assert!(client.read("open", "assets/.env.example").is_ok());
    assert!(client.read("open", "../friend/SKILL.md").is_ok());
}

#[test]
#[cfg_attr(windows, ignore = "Wine cannot make links")]
fn no_answer_tells_what_exists_outside_a_skill() {
    let machine = Machine::new();
    let dir = "project/.chimera/skills/open";
    machine.skill("project/.chimera/skills", "open", "");
    machine.link(&format!("{dir}/folder"), "project/other");
    machine.link(&format!("{dir}/file"), "project/other/a.md");
    machine.write(&format!("{dir}/text.md"), "../../../other/a.md");
    let absolute = machine.path("project/other/a.md");
    let paths = [absolute.as_str(), "../../../other/a.md", "folder/a.md", "file", "text.md"];
    let mut client = machine.client();
    let mut answers = || {
        let back_in = client.read("open", "../../../other/../.chimera/skills/open/SKILL.md");
        (paths.map(|path| client.read("open", path)), back_in)
    };

    let before = answers();
    machine.write("project/other/a.md", "Some words.");
    assert_eq!(answers(), before);
    before.0.into_iter().for_each(|answer| refused(answer, "leads out of the skill"));
}

/// The real disk, and each path that was asked of it.
#[derive(Debug, Default)]
struct Logged(Mutex<Vec<Utf8PathBuf>>);

impl Logged {
    fn log(&self, path: &Utf8Path) -> &Disk {
        self.0.lock().expect("no panic").push(path.to_owned());
        &Disk
    }
}

impl FileSystem for Logged {
    fn metadata(&self, path: &Utf8Path) -> io::Result<Metadata> {
        self.log(path).metadata(path)
    }

    fn entries(&self, dir: &Utf8Path) -> io::Result<Entries<'_>> {
        self.log(dir).entries(dir)
    }

    fn open(&self, path: &Utf8Path) -> io::Result<OpenFile<'_>> {
        self.log(path).open(path)
    }

    fn resolve(&self, path: &Utf8Path) -> io::Result<Utf8PathBuf> {
        self.log(path).resolve(path)
    }
}

#[test]
fn with_the_foreign_scan_off_only_the_clients_settings_are_touched() {
    let machine = Machine::new();
    machine.skill(OWN, "open", "");
    machine.skill("home/.codex/skills", "foreign", "");
    let disk = Arc::new(Logged::default());
    let server = Server::new(machine.unbundled().file_system(disk.clone()).build());
    let mut client = Client::new(server.except(Harness::Codex), Era::Modern);
    assert_eq!(client.list("skills", "uri"), ["skill://open/SKILL.md"]);
    refused(client.load("foreign"), "was not found");
    let touched = disk.0.lock().unwrap();
    let has = |folder| touched.iter().any(|path| path.iter().any(|part| part == folder));
    assert_eq!(
        ["config.toml", "foreign", ".claude", ".agents"].map(has),
        [true, false, false, false]
    );
}
