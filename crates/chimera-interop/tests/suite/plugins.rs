//! One plugin, as each harness installs it.

use std::sync::Arc;

use chimera_interop::Harness::{self, Claude, Codex, Copilot, Cursor, Gemini, OpenCode};
use chimera_interop::{InteropBuilder, Key};
use serde_json::json;

use crate::common::{Logged, Machine, approve_pending};

const WITH_PLUGINS: [Harness; 5] = [Claude, Codex, Gemini, Copilot, Cursor];

/// Installs the plugin `kit`, with the skill `tidy`, and gives its folder.
fn install(machine: &Machine, harness: Harness, is_on: bool) -> &'static str {
    let (dir, manifest) = match harness {
        Claude => ("home/.claude/plugins/cache/shop/kit/1", ".claude-plugin/plugin.json"),
        Codex => ("home/.codex/plugins/cache/shop/kit/local", ".codex-plugin/plugin.json"),
        Gemini => ("home/.gemini/extensions/kit", "gemini-extension.json"),
        Copilot => ("home/.copilot/installed-plugins/shop/kit", "plugin.json"),
        _ => ("home/.cursor/plugins/local/kit", ".cursor-plugin/plugin.json"),
    };
    machine.write(&format!("{dir}/{manifest}"), r#"{"name": "kit", "version": "1.0.0"}"#);
    let body = format!("Tidy, for {harness}. Run ${{extensionPath}}/tidy.sh.");
    machine.define(&format!("{dir}/skills/tidy/SKILL.md"), "name: tidy\ndescription: d", &body);

    let write = |path, json: serde_json::Value| machine.write(path, json.to_string());
    let (path, settings) = (machine.path(dir), json!({"enabledPlugins": {"kit@shop": is_on}}));
    match harness {
        Claude => {
            let records = json!({"plugins": {"kit@shop": [{"installPath": path.as_str()}]}});
            write("home/.claude/plugins/installed_plugins.json", records);
            write("home/.claude/settings.json", settings);
        }
        Codex => machine
            .write("home/.codex/config.toml", format!("[plugins.\"kit@shop\"]\nenabled = {is_on}")),
        Gemini => {
            let rule = if is_on { "/*" } else { "!/*" };
            write(
                "home/.gemini/extensions/extension-enablement.json",
                json!({"kit": {"overrides": [rule]}}),
            );
        }
        Copilot => {
            let record = json!({"name": "kit", "marketplace": "shop", "cache_path": path.as_str()});
            write("home/.copilot/config.json", json!({"installedPlugins": [record]}));
            write("home/.copilot/settings.json", settings);
        }
        _ => {}
    }
    dir
}

/// The plugins' skills that `mcp --except harness` would serve.
fn lacked_by(machine: &Machine, harness: Harness) -> Vec<String> {
    let interop = machine.builder().all_sources().build();
    let lacked = interop.skills_lacked_by(harness, &interop.scan());
    let names = lacked.iter().map(|skill| skill.name().to_string());
    names.filter(|name| name.starts_with("kit:")).collect()
}

#[test]
fn a_harness_lacks_no_skill_of_a_plugin_that_it_has_on_or_off() {
    for first in WITH_PLUGINS {
        for second in WITH_PLUGINS.into_iter().filter(|second| *second != first) {
            let machine = Machine::new();
            install(&machine, first, true);
            assert_eq!(lacked_by(&machine, first), [""; 0], "{first}");
            assert_eq!(lacked_by(&machine, second), ["kit:tidy"], "{first}, {second}");
            for is_on in [true, false] {
                install(&machine, second, is_on);
                assert_eq!(lacked_by(&machine, second), [""; 0], "{first}, {second}, {is_on}");
                assert_eq!(lacked_by(&machine, OpenCode), ["kit:tidy"], "{first}, {second}");
            }
        }
    }
}

#[test]
fn a_harness_lacks_only_the_commands_that_its_own_copy_does_not_give_it() {
    let machine = Machine::new();
    for harness in [Claude, Codex, Gemini, Copilot] {
        let dir = install(&machine, harness, true);
        machine.define(&format!("{dir}/commands/ship.md"), "description: d", "Ship.");
        machine.write(&format!("{dir}/commands/bare.md"), "Go.");
    }
    let converted = "kit/local/.codex-plugin/migrated-command-skills/source-command-ship/SKILL.md";
    let header = "name: source-command-ship\ndescription: d";
    machine.define(&format!("home/.codex/plugins/cache/shop/{converted}"), header, "Ship.");

    assert_eq!(lacked_by(&machine, Copilot), [""; 0]);
    assert_eq!(lacked_by(&machine, Codex), ["kit:bare"]);
    assert_eq!(lacked_by(&machine, Gemini), ["kit:bare", "kit:ship"]);
    let reviewed = serde_json::to_string(&machine.builder().build().review()).unwrap();
    assert!(reviewed.contains("kit:source-command-ship"), "{reviewed}");
}

#[test]
fn review_withholds_a_plugins_skill_until_it_and_the_script_that_it_names_are_approved() {
    for harness in WITH_PLUGINS {
        let machine = Machine::new();
        machine.write("home/.chimera/config.toml", "policy.review = \"required\"");
        let script = format!("{}/tidy.sh", install(&machine, harness, true));
        machine.write(&script, "true");
        let loads = || machine.builder().all_sources().build().scan().skill("kit:tidy").is_ok();

        assert!(!loads(), "{harness}");
        approve_pending(&machine.builder().build());
        assert!(loads(), "{harness}");
        machine.write(&script, "false; false");
        assert!(!loads(), "{harness}");
    }
}

#[test]
fn another_harnesss_plugins_are_not_touched_unless_both_scans_are_on() {
    let machine = Machine::new();
    let dirs = [Codex, Gemini, Copilot, Cursor].map(|harness| install(&machine, harness, true));
    // Each has a folder of its own in its harness's, such as `.codex/plugins`.
    let stores = dirs.map(|dir| machine.path(&Vec::from_iter(dir.split('/').take(3)).join("/")));
    let touched = |builder: InteropBuilder| {
        let disk = Arc::new(Logged::default());
        drop(builder.file_system(disk.clone()).build().scan());
        let paths = disk.paths();
        stores.iter().filter(|store| paths.iter().any(|path| path.starts_with(store))).count()
    };
    assert_eq!(touched(machine.builder()), 0);
    assert_eq!(touched(machine.builder().all_sources().argument(Key::ScanForeign, false)), 0);
    assert_eq!(touched(machine.builder().all_sources().argument(Key::ScanPlugins, false)), 0);
    assert_eq!(touched(machine.builder().all_sources()), 4);
}

#[test]
fn only_so_many_of_geminis_patterns_can_allow_an_extension() {
    let machine = Machine::new();
    let dir = install(&machine, Gemini, true);
    let record = json!({"type": "git", "source": "https://example.com/kit"});
    machine.write(&format!("{dir}/.gemini-extension-install.json"), record.to_string());
    for (others, loads) in [(199, true), (200, false)] {
        let patterns = [vec!["other"; others], vec!["example"]].concat();
        let settings = json!({"security": {"allowedExtensions": patterns}});
        machine.write("home/.gemini/settings.json", settings.to_string());
        assert_eq!(machine.builder().all_sources().build().scan().skill("kit:tidy").is_ok(), loads);
    }
}

#[test]
fn a_skill_that_is_a_whole_plugin_does_not_name_a_manual_only_command() {
    let machine = Machine::new();
    machine.write("kit/.claude-plugin/plugin.json", r#"{"name": "kit", "commands": "./extra"}"#);
    machine.define("kit/SKILL.md", "name: tidy\ndescription: d", "Tidy.");
    machine.define("kit/extra/wipe.md", "description: d\ndisable-model-invocation: true", "Wipe.");
    machine.write("kit/notes.txt", "Notes.");
    let sources = chimera_interop::Sources::new().with_plugin(machine.path("kit"));
    let interop = machine.builder().sources(sources).build();
    let session = interop.session(chimera_interop::Vocabulary::Claude.tools(["Skill"]));
    let text = session.activate(interop.scan().skill("kit:tidy").unwrap(), "").unwrap().to_string();
    assert!(text.contains("notes.txt") && !text.contains("wipe"), "{text}");
}

/// The names of the plugins' skills that load with every source on.
fn loaded(machine: &Machine) -> Vec<String> {
    let catalog = machine.builder().all_sources().argument(Key::Bundled, false).build().scan();
    catalog.skills().iter().map(|skill| skill.name().to_string()).collect()
}

#[test]
fn codex_can_switch_all_its_plugins_off() {
    let machine = Machine::new();
    install(&machine, Codex, true);
    machine.write("project/.codex/config.toml", "features.plugins = false");
    assert_eq!(loaded(&machine), [""; 0]);
}

#[test]
fn codex_drops_a_listed_path_that_climbs() {
    let machine = Machine::new();
    let dir = install(&machine, Codex, true);
    let manifest = json!({"name": "kit", "skills": "./skills/../extra"});
    machine.write(&format!("{dir}/.codex-plugin/plugin.json"), manifest.to_string());
    machine.define(&format!("{dir}/extra/wipe/SKILL.md"), "name: wipe\ndescription: d", "Wipe.");
    assert_eq!(loaded(&machine), ["kit:tidy"]);
}

#[test]
fn a_plugin_that_copilot_installed_from_a_folder_is_off_unless_its_record_says_on() {
    let machine = Machine::new();
    let path = machine.path(install(&machine, Copilot, true));
    for (enabled, count) in [(json!(true), 1), (json!("maybe"), 0), (json!(null), 0)] {
        let record = json!({"name": "kit", "cache_path": path.as_str(), "enabled": enabled});
        machine
            .write("home/.copilot/config.json", json!({"installedPlugins": [record]}).to_string());
        assert_eq!(loaded(&machine).len(), count, "{enabled}");
    }
}

#[test]
fn cursors_globs_match_only_so_many_paths() {
    let machine = Machine::new();
    let dir = install(&machine, Cursor, true);
    let manifest = json!({"name": "kit", "skills": "skills/*"});
    machine.write(&format!("{dir}/.cursor-plugin/plugin.json"), manifest.to_string());
    (0..1000).for_each(|number| machine.folder(&format!("{dir}/skills/{number}")));
    let catalog = machine.builder().all_sources().build().scan();
    assert!(catalog.diagnostics().iter().any(|found| found.problem().contains("over 1000 paths")));
}
