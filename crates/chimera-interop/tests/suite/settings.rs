//! Settings that are large, or saved in the wrong encoding.

use crate::common::Machine;
use chimera_interop::config::Actor;
use chimera_interop::{Cause, Code, Key, Reach, SettingValue};

const CONFIG: &str = "home/.chimera/config.toml";

#[test]
fn no_write_makes_the_file_too_large_to_read() {
    let machine = Machine::new();
    let old = "[skills]\ndisabled = ['algo-dp']\n";
    machine.write(CONFIG, old);
    let interop = machine.builder().build();
    // The second is small, but would take too much memory to parse.
    for name in ["x".repeat(8 << 20), "x.".repeat(200_000)] {
        let error = interop.config().add(Actor::Bridge, &Key::DisabledSkills, name).unwrap_err();
        assert_eq!(error.cause, Cause::InvalidValue);
        assert!(error.to_string().contains("too large"), "{error}");
        assert_eq!(machine.read(CONFIG), old);
    }
}

#[test]
fn a_bridge_adds_ten_thousand_names_once_each() {
    let machine = Machine::new();
    let interop = machine.builder().build();
    let names = |count| (0..count).map(|n| format!("s{}", n % 10_000)).collect::<SettingValue>();
    interop.config().set(Actor::Bridge, &Key::DisabledSkills, names(5_000)).unwrap();
    interop.config().add(Actor::Bridge, &Key::DisabledSkills, names(20_000)).unwrap();
    assert_eq!(interop.settings().value(&Key::DisabledSkills), names(10_000));
    let error =
        interop.config().set(Actor::Bridge, &Key::DisabledSkills, names(9_999)).unwrap_err();
    assert_eq!(error.cause, Cause::OwnerOnly);
}

#[test]
fn a_name_that_is_not_utf8_is_not_lost_in_silence() {
    let machine = Machine::new();
    machine.write(CONFIG, b"skills.disabled = ['caf\xE9', 'b']\npolicy.deny = 'mcp__caf\xE9'\n");
    let settings = machine.builder().build().settings();
    let codes: Vec<Code> = settings.diagnostics().iter().map(|found| found.code()).collect();
    assert_eq!(codes, [Code::SettingInvalid; 2]);
    assert_eq!(
        (settings.value(&Key::DisabledSkills), settings.reach()),
        (["b"].into(), Reach::ReadOnly)
    );
}

#[test]
fn a_skill_is_switched_off_and_on_again() {
    let machine = Machine::new();
    machine.define("home/.chimera/skills/wipe/SKILL.md", "description: d", "");
    let interop = machine.builder().build();
    let (config, key) = (interop.config(), &Key::DisabledSkills);
    config.add(Actor::Bridge, key, "wipe").unwrap();
    assert_eq!(config.remove(Actor::Bridge, key, "wipe").unwrap_err().cause, Cause::OwnerOnly);
    assert_eq!(interop.scan().skill("wipe").unwrap_err().cause(), Cause::Disabled);
    config.remove(Actor::Owner, key, "wipe").unwrap();
    assert!(interop.scan().skill("wipe").is_ok());
}

#[test]
fn removing_takes_every_spelling_and_leaves_the_rest_as_written() {
    let machine = Machine::new();
    let config = machine.builder().build().config().clone();
    for (old, new) in [
        ("['a', 'wipe', 'b'] # why", "['a', 'b'] # why"),
        ("['/Wipe', 'a', 'wipe']", "['a']"),
        ("['a']", "['a']"),
        ("'a, wipe'", r#"["a"]"#),
        ("[\n 'a', # A\n 'wipe', # W\n # B\n 'b',\n]", "[\n 'a', # A\n # B\n 'b',\n]"),
        ("[\n 'a', # A\n 'wipe', # W\n]", "[\n 'a', # A\n]"),
        ("[\n 'wipe', # W\n]", "[\n]"),
    ] {
        machine.write(CONFIG, format!("skills.disabled = {old}\n"));
        config.remove(Actor::Owner, &Key::DisabledSkills, "wipe").unwrap();
        assert_eq!(machine.read(CONFIG), format!("skills.disabled = {new}\n"));
    }

    machine.write(CONFIG, "policy.deny = 'Edit, Bash(rm *)'\n");
    config.remove(Actor::Owner, &Key::Deny, "edit").unwrap();
    config.remove(Actor::Owner, &Key::Allow, "Edit").unwrap();
    assert_eq!(machine.read(CONFIG), "policy.deny = [\"Bash(rm *)\"]\n");
    let error = config.remove(Actor::Owner, &Key::Reach, "workspace").unwrap_err();
    assert_eq!(error.cause, Cause::InvalidValue);
}

#[test]
fn a_name_that_another_entry_keeps_off_is_not_said_to_be_on() {
    let machine = Machine::new();
    for entry in ["kit:*", "kit", "wipe"] {
        machine.write(CONFIG, format!("skills.disabled = ['a', 'kit:wipe', '{entry}']\n"));
        let interop = machine.builder().build();
        let error = interop.config().remove(Actor::Owner, &Key::DisabledSkills, "kit:wipe");
        assert!(error.unwrap_err().to_string().starts_with(&format!("`{entry}` in")));
    }
    // A list outside its table still switches off, and a write does not reach it.
    machine.write(CONFIG, "disabled = ['wipe']\n");
    let interop = machine.builder().build();
    let error = interop.config().remove(Actor::Owner, &Key::DisabledSkills, "wipe");
    assert_eq!(error.unwrap_err().cause, Cause::Disabled);
}
