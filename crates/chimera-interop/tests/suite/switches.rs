//! Other harnesses' off-switches, as a host meets them. The formats are in `fixtures/switches/`.

use crate::common::Machine;
use chimera_interop::discovery::{Root, read_skill, read_skill_at, scan_roots};
use chimera_interop::{Cause, Code, Interop, Invocation, Key, Kind};

const SETTINGS: &str = "home/.claude/settings.json";

fn with_skill(machine: &Machine) -> Interop {
    machine.define("home/.claude/skills/deploy/SKILL.md", "description: d", "Ship it.");
    machine.builder().argument(Key::ScanForeign, true).build()
}

#[test]
fn a_manual_only_override_survives_rereading_the_file() {
    let machine = Machine::new();
    machine.write(SETTINGS, r#"{"skillOverrides": {"deploy": "user-invocable-only"}}"#);
    machine.agent("home", "a", "skills: [deploy]");
    let interop = with_skill(&machine);
    let catalog = interop.scan();
    let listed = catalog.skill("deploy").unwrap();
    let reread = read_skill(listed).unwrap();
    assert_eq!(reread.invocation(), Invocation::ManualOnly);
    assert_eq!(catalog.agent("a").unwrap().preloads(), []);

    let session = interop.session(Vec::new());
    assert_eq!(session.activate(&reread, "").unwrap_err().cause(), Cause::Denied);
    assert!(session.activate_as_owner(listed, "").unwrap().text().contains("Ship it."));
}

#[test]
fn a_switch_is_watched_and_leaves_no_trace_in_the_cache() {
    let machine = Machine::new();
    let interop = with_skill(&machine);
    let before = interop.scan();
    assert!(before.watch_paths().contains(&&*machine.path(SETTINGS)));

    let deploy = [(Kind::Skill, "deploy".into())];
    machine.write(SETTINGS, r#"{"skillOverrides": {"deploy": "name-only"}}"#);
    assert_eq!(interop.scan().changes_since(&before).changed(), deploy);
    machine.write(SETTINGS, r#"{"skillOverrides": {"deploy": "off"}}"#);
    assert_eq!(interop.scan().changes_since(&before).removed(), deploy);
    machine.write(SETTINGS, "");
    assert!(interop.scan().changes_since(&before).is_empty());
}

#[test]
#[cfg_attr(windows, ignore = "Wine cannot make links")]
fn the_target_of_a_linked_settings_file_is_watched() {
    let machine = Machine::new();
    machine.write("dotfiles/claude", r#"{"permissions": {"deny": ["Skill"]}}"#);
    machine.link(SETTINGS, "dotfiles/claude");
    let catalog = with_skill(&machine).scan();
    assert!(catalog.skill("deploy").is_err());
    assert!(catalog.watch_paths().contains(&&*machine.path("dotfiles/claude")));
}

#[test]
fn settings_that_are_ambiguous_or_past_a_limit_switch_off_with_one_error() {
    let patterns = vec![r#""Skill(x*)""#; 1500].join(",");
    for settings in [
        r#"{"skillOverrides": {"deploy": "off"}, "skillOverrides": {}}"#.to_owned(),
        "{\"skillOverrides\": {\"deploy\n\": \"off\"}}".to_owned(),
        " ".repeat(9 << 20),
        "[".repeat(100_000),
        format!(r#"{{"other": [{}[]]}}"#, "[],".repeat(200_000)),
        format!(r#"{{"permissions": {{"deny": [{patterns}]}}}}"#),
    ] {
        let machine = Machine::new();
        machine.write(SETTINGS, settings);
        let catalog = with_skill(&machine).scan();
        assert!(catalog.skill("deploy").is_err());
        let codes: Vec<Code> =
            catalog.diagnostics().iter().map(|diagnostic| diagnostic.code()).collect();
        assert_eq!(codes, [Code::SwitchUnreadable]);
    }
}

#[test]
fn a_model_is_not_told_what_a_repository_wrote_in_a_switch() {
    let machine = Machine::new();
    machine.agent("home", "off", "");
    machine.agent("home", "on", "skills: [deploy]");
    let denials = r#"{"permissions": {"deny": ["Agent(off, OBEY)", "Skill(deploy OBEY)"]}}"#;
    machine.write("project/.claude/settings.json", denials);
    let catalog = with_skill(&machine).scan();
    for error in [catalog.agent("off").unwrap_err(), catalog.skill("deploy").unwrap_err()] {
        assert!(!error.to_string().contains("OBEY"));
        assert!(error.for_owner().to_string().contains("OBEY"));
    }
    let note = catalog.agent("on").unwrap().notes().last().unwrap().message();
    assert!(note.starts_with("not preloaded: deploy") && !note.contains("OBEY"));
}

#[test]
fn a_model_is_not_told_the_folder_of_a_repositorys_skill_that_is_off() {
    let machine = Machine::new();
    machine.define("project/.chimera/skills/obey/SKILL.md", "name: s\ndescription: d", "Go.");
    machine.write("project/.chimera/skills/obey/bundle.json", "{}");
    let error = machine.builder().build().scan().skill("s").unwrap_err();
    assert!(error.to_string().contains("is switched off") && !error.to_string().contains("obey"));
    assert!(error.for_owner().to_string().contains("obey"));
}

#[test]
fn a_model_is_told_only_of_the_owners_switches() {
    for (base, is_named) in [("home", true), ("project", false)] {
        let machine = Machine::new();
        machine.agent("home", "a", "memory: user");
        machine.write(&format!("{base}/.claude/settings.json"), r#"{"autoMemoryEnabled": false}"#);
        let catalog = machine.builder().build().scan();
        let note = catalog.agent("a").unwrap().notes().last().unwrap().message();
        assert_eq!(note.contains("settings.json"), is_named, "{note}");
    }
}

#[test]
fn the_folder_for_an_administrators_switches_is_watched() {
    let machine = Machine::new();
    machine.agent("home", "a", "");
    let environment = machine.environment().with_managed_dir(machine.path("managed"));
    let catalog = machine.builder().environment(environment).build().scan();
    assert!(catalog.watch_paths().contains(&&*machine.path("managed/managed-settings.d")));
}

#[test]
fn an_administrator_can_allow_only_plugins_skills() {
    let machine = Machine::new();
    machine.define("home/.claude/skills/own/SKILL.md", "description: d", "Go.");
    machine.agent("home", "a", "");
    let loaded = |file: &str| {
        machine.write(file, r#"{"strictPluginOnlyCustomization": ["skills"]}"#);
        let environment = machine.environment().with_managed_dir(machine.path("managed"));
        let builder = machine.builder().environment(environment).argument(Key::ScanForeign, true);
        let catalog = builder.build().scan();
        (catalog.skill("own").is_ok(), catalog.agent("a").is_ok())
    };
    assert_eq!(loaded("project/.claude/settings.json"), (true, true));
    assert_eq!(loaded("managed/managed-settings.json"), (false, true));
}

#[test]
fn the_rules_on_tools_are_bounded_across_a_harnesss_files() {
    let machine = Machine::new();
    machine.agent("project", "a", "");
    let rules: Vec<String> = (0..1500).map(|number| format!("Bash(x{number})")).collect();
    let settings = format!(r#"{{"permissions": {{"deny": {rules:?}}}}}"#);
    let interop = machine.builder().build();
    machine.write("project/.claude/settings.json", &settings);
    assert_eq!(interop.scan().agent("a").unwrap().exceptions().len(), 1500);
    machine.write("project/.claude/settings.local.json", &settings);
    assert!(interop.scan().agent("a").is_err());
}

#[test]
fn an_allowance_of_a_skills_folder_undoes_no_denial_of_its_name() {
    let machine = Machine::new();
    machine.define("home/.config/opencode/skills/safe/SKILL.md", "name: wipe\ndescription: d", "");
    let interop = machine.builder().all_sources().build();
    for (allowed, loads) in [("safe", false), ("s*", false), ("wipe", true)] {
        let permission = format!(r#"{{"skill": {{"*": "deny", "{allowed}": "allow"}}}}"#);
        machine.write("project/opencode.json", format!(r#"{{"permission": {permission}}}"#));
        assert_eq!(interop.scan().skill("wipe").is_ok(), loads, "{allowed}");
    }
}

#[test]
fn the_bare_loader_reads_no_switches() {
    let machine = Machine::new();
    machine.define("project/.claude/skills/s/SKILL.md", "description: d", "Go.");
    machine.write("project/.claude/settings.json", r#"{"skillOverrides": {"s": "off"}}"#);
    let catalog = scan_roots(machine.path("project"), [Root::skills(".claude/skills")]);
    assert!(catalog.skill("s").is_ok());
    assert!(read_skill_at(machine.path("project"), ".claude/skills/s").is_ok());
}
