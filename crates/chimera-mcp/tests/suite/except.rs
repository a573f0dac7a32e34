//! What a harness has by itself is not served to it.

use std::fs;

use crate::common::{CONFIG, Client, Era, Machine, OWN, refused};
use chimera_interop::Harness;
use chimera_mcp::Server;
use serde_json::json;

const CODEXS: &str = "home/.codex/skills";

fn client_of(harness: Harness, machine: &Machine) -> Client {
    let server = Server::new(machine.unbundled().all_sources().build()).except(harness);
    Client::new(server, Era::Initialize)
}

#[test]
fn what_a_harness_loads_itself_can_be_left_out() {
    let machine = Machine::new();
    machine.write(CONFIG, "skills.scan-foreign = true");
    machine.skill("home/.codex/skills", "known", "");
    machine.skill("home/.claude/skills", "new", "");
    let server = Server::new(machine.unbundled().build()).except(Harness::Codex);
    let mut client = Client::new(server, Era::Modern);
    assert_eq!(client.list("prompts", "description"), ["All about new (source: ~/.claude/skills)"]);
    assert_eq!(client.list("skills", "uri"), ["skill://new/SKILL.md"]);
    assert!(!client.search("all about known").contains("**known**"));
    refused(client.load("known"), "loads it by itself");
}

#[test]
fn a_command_inside_opencodes_settings_is_served_to_every_client_but_opencode() {
    let machine = Machine::new();
    let opt_ins =
        "skills = { scan-foreign = true, scan-commands = true, harnesses = ['opencode'] }";
    machine.write("home/.chimera/config.toml", opt_ins);
    let settings = r#"{"command": {"lint": {"template": "Lint."}, "ship": {"template": "Ship."}}}"#;
    machine.write("home/.config/opencode/opencode.json", settings);
    for (client, served) in [(Harness::Codex, &["lint", "ship"][..]), (Harness::OpenCode, &[])] {
        let server = Server::new(machine.unbundled().build()).except(client);
        assert_eq!(Client::new(server, Era::Modern).list("prompts", "name"), served);
    }
}

#[test]
fn a_skill_is_withheld_only_while_the_harness_has_a_copy() {
    let machine = Machine::new();
    machine.skill(OWN, "shared", "");
    machine.skill(CODEXS, "shared", "");
    let mut client = client_of(Harness::Codex, &machine);
    refused(client.load("shared"), "loads it by itself");

    // Neither change shows in the skills folder itself.
    fs::remove_file(machine.path(&format!("{CODEXS}/shared/SKILL.md"))).unwrap();
    assert!(client.load("shared").is_ok() && client.search("shared").contains("**shared**"));
    machine.skill(CODEXS, "shared", "");
    refused(client.load("shared"), "loads it by itself");
}

#[test]
fn a_copy_is_followed_among_many_skills_too() {
    let machine = Machine::new();
    (0..1001).for_each(|number| machine.skill(OWN, &format!("skill-{number}"), ""));
    machine.skill(CODEXS, "skill-1", "");
    machine.skill(CODEXS, "skill-2", "");
    let mut client = client_of(Harness::Codex, &machine);
    refused(client.load("skill-1"), "loads it by itself");

    fs::remove_file(machine.path(&format!("{CODEXS}/skill-1/SKILL.md"))).unwrap();
    client.next(|message| message["method"] == "notifications/prompts/list_changed");
    assert!(client.load("skill-1").is_ok());

    fs::remove_dir_all(machine.path(&format!("{CODEXS}/skill-2"))).unwrap();
    assert!(client.load("skill-2").is_ok());
    machine.skill(CODEXS, "skill-3", "");
    refused(client.load("skill-3"), "loads it by itself");
}

#[test]
fn a_plugin_that_the_harness_installed_is_not_served_to_it_again() {
    let machine = Machine::new();
    let dir = "home/.gemini/extensions/kit";
    let manifest = json!({ "name": "kit", "version": "1.0.0" });
    machine.write(&format!("{dir}/gemini-extension.json"), manifest.to_string());
    machine.skill(&format!("{dir}/skills"), "tidy", "");
    refused(client_of(Harness::Gemini, &machine).load("kit:tidy"), "loads it by itself");
    assert!(client_of(Harness::Codex, &machine).load("kit:tidy").is_ok());
}

#[test]
fn a_name_that_the_harness_keeps_from_its_model_is_not_served_from_another_file() {
    let machine = Machine::new();
    machine.skill(OWN, "deploy", "");
    machine.skill(CODEXS, "deploy", "");
    let policy = "policy:\n  allow_implicit_invocation: false\n";
    machine.write(&format!("{CODEXS}/deploy/agents/openai.yaml"), policy);
    let mut client = client_of(Harness::Codex, &machine);
    assert!(client.load("deploy").is_err() && !client.search("deploy").contains("**deploy**"));
}

#[test]
fn what_the_harness_leaves_out_of_its_list_is_served() {
    let machine = Machine::new();
    (100..160).for_each(|number| machine.skill(CODEXS, &format!("skill-{number}"), ""));
    machine.write("home/.codex/config.toml", "[skills]\nmax_context_tokens = 300\n");
    let mut client = client_of(Harness::Codex, &machine);
    refused(client.load("skill-100"), "loads it by itself");
    assert!(client.load("skill-159").is_ok());
}
