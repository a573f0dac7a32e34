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
