//! What each harness's own list costs. The record of `cargo xtask harnesses --listings` has the figures.

use chimera_interop::Harness::{self, Claude, Codex, Copilot, Cursor, Gemini, OpenCode};
use chimera_interop::Interop;
use chimera_interop::view::{Cut, HarnessTable, SkillListing, Spot, Step};

use crate::common::Machine;

fn table(interop: &Interop) -> HarnessTable {
    HarnessTable::new(&interop.compare_harnesses())
}

fn listing(machine: &Machine, harness: Harness) -> SkillListing {
    table(&machine.builder().build()).listings[&harness].clone()
}

fn names(listing: &SkillListing) -> Vec<&str> {
    listing.entries.iter().map(|entry| &*entry.name).collect()
}

fn skill(machine: &Machine, dir: &str, name: &str, description: &str) {
    let header = format!("name: {name}\ndescription: {description}");
    machine.define(&format!("{dir}/{name}/SKILL.md"), &header, "Work.");
}

/// A machine on which every harness has `count` skills with descriptions of 500 characters.
fn crowded(count: usize) -> Machine {
    let machine = Machine::new();
    for dir in ["home/.claude/skills", "home/.agents/skills"] {
        (0..count).for_each(|n| skill(&machine, dir, &format!("skill-{n:03}"), &"x".repeat(500)));
    }
    machine
}

/// Installs the plugin `kit` for Claude Code, and gives its folder.
fn claudes_plugin(machine: &Machine, manifest: &str) -> &'static str {
    let record = serde_json::json!([{"scope": "user", "installPath": machine.path("kit")}]);
    let installed = serde_json::json!({"version": 2, "plugins": {"kit@market": record}});
    machine.write("home/.claude/plugins/installed_plugins.json", installed.to_string());
    machine.write("home/.claude/settings.json", r#"{"enabledPlugins": {"kit@market": true}}"#);
    machine.write("kit/.claude-plugin/plugin.json", manifest);
    "kit/skills"
}

fn paste(machine: &Machine, step: Option<Step>) {
    let Some(Step::Set { file, text, .. }) = step else { panic!("{step:?} is no setting") };
    let is_toml = file.extension() == Some("toml");
    machine.write(file.as_str(), if is_toml { text } else { format!("{{{text}}}") });
}

#[test]
fn the_setting_that_raises_a_budget_ends_the_cuts() {
    let machine = crowded(500);
    for (harness, cut) in [(Claude, Cut::NameOnly), (Codex, Cut::Omitted)] {
        let has_cut = |listing: &SkillListing| listing.entries.iter().any(|e| e.cut == Some(cut));
        let before = listing(&machine, harness);
        assert!(has_cut(&before), "{harness}");
        paste(&machine, before.raise_budget);
        let after = listing(&machine, harness);
        assert!(!has_cut(&after) && after.raise_budget.is_none(), "{harness}");
        assert_eq!(after.characters, before.uncut_characters, "{harness}");
    }

    let raise = Step::Run("export SKILL_CHAR_BUDGET=305000".to_owned());
    assert_eq!(listing(&machine, Copilot).raise_budget, Some(raise));
    let raised = machine.environment().with_variable("SKILL_CHAR_BUDGET", "305000");
    assert_eq!(
        table(&machine.builder().environment(raised).build()).listings[&Copilot].shortened,
        0
    );
}

#[test]
fn codex_sends_descriptions_only_when_it_is_set_to() {
    let machine = crowded(1);
    let before = listing(&machine, Codex);
    assert_eq!((before.entries[0].cut, &before.raise_budget), (Some(Cut::NoDescriptions), &None));
    paste(&machine, before.send_descriptions);
    let after = listing(&machine, Codex);
    assert_eq!((after.shortened, after.send_descriptions), (0, None));
}

#[test]
fn the_setting_that_removes_a_skill_removes_no_other() {
    for harness in [Claude, Codex, OpenCode] {
        let machine = crowded(2);
        let before = listing(&machine, harness);
        paste(&machine, before.remove_skill(&before.entries[0]));
        assert_eq!(names(&listing(&machine, harness)), ["skill-001"], "{harness}");
    }
}

#[test]
fn a_name_stays_one_argument_of_a_command() {
    let machine = Machine::new();
    for (folder, name) in [("a", "a; rm $HOME"), ("b", "--all")] {
        let header = format!("name: '{name}'\ndescription: d");
        machine.define(&format!("home/.gemini/skills/{folder}/SKILL.md"), &header, "Work.");
    }
    let listing = listing(&machine, Gemini);
    let steps = Vec::from_iter(listing.entries.iter().map(|entry| listing.remove_skill(entry)));
    let quoted = Step::Run("gemini skills disable --scope user 'a; rm $HOME'".to_owned());
    assert_eq!(steps, [Some(quoted), None]);
}

#[test]
fn a_skill_is_listed_twice_under_one_name_or_with_one_description() {
    let machine = Machine::new();
    let plugin = claudes_plugin(&machine, r#"{"name": "kit"}"#);
    for (dir, description) in [("home/.claude/skills", "Mine"), (plugin, "Theirs")] {
        skill(&machine, dir, "pdf", "Reads a PDF");
        skill(&machine, dir, "review", description);
    }
    skill(&machine, "home/.codex/skills", "ship", "One");
    skill(&machine, "home/.agents/skills", "ship", "Another");
    skill(&machine, "home/.agents/skills", "skill-creator", "Codex has its own too");
    let twice = |harness| {
        let twice = listing(&machine, harness).twice.into_iter();
        Vec::from_iter(twice.map(|repeated| (repeated.name, repeated.entries.len())))
    };
    assert_eq!(twice(Claude), [("pdf".to_owned(), 2)]);
    assert_eq!(twice(Codex), [("ship".to_owned(), 2), ("skill-creator".to_owned(), 1)]);
    assert_eq!(twice(Gemini), []);
}

#[test]
fn claude_code_lists_nothing_of_a_plugin_whose_manifest_it_refuses() {
    for (manifest, listed) in [
        (r#"{"name": "kit", "author": "me", "agents": "./gone.md"}"#, &["kit:ship", "kit:pdf"][..]),
        (r#"{"name": "kit", "agents": ["./agents"]}"#, &[]),
    ] {
        let machine = Machine::new();
        skill(&machine, claudes_plugin(&machine, manifest), "pdf", "d");
        machine.define("kit/commands/ship.md", "description: d", "Ship.");
        let table = table(&machine.builder().build());
        assert_eq!(names(&table.listings[&Claude]), listed);
        assert_eq!(table.skills[0].seen_by[&Claude].loads, !listed.is_empty());
    }
}

#[test]
fn a_link_adds_what_was_foretold() {
    let machine = Machine::new();
    skill(&machine, "home/.chimera/skills", "pdf", "Reads a PDF");
    skill(&machine, "home/.codex/skills", "first", "Its folder has a short name by now");
    let before = table(&machine.builder().build());
    let pdf = before.skills.iter().find(|entry| entry.name.as_str() == "pdf").unwrap();
    let dirs = [".claude", ".codex", ".gemini", ".config/opencode", ".copilot"];
    for (harness, dir) in [Claude, Codex, Gemini, OpenCode, Copilot].into_iter().zip(dirs) {
        skill(&machine, &format!("home/{dir}/skills"), "pdf", "Reads a PDF");
        let [old, new] = [&before.listings[&harness], &listing(&machine, harness)];
        let added = new.characters.unwrap() - old.characters.unwrap();
        assert_eq!(pdf.seen_by[&harness].would_add, Some(added), "{harness}");
    }
    assert_eq!(pdf.seen_by[&Cursor].would_add, None);
}

#[test]
fn a_budget_that_makes_no_sense_is_the_default() {
    let machine = crowded(1);
    for value in ["0", "-1", "1e999", "\"many\"", "[]"] {
        let settings = format!(
            r#"{{"skillListingBudgetFraction": {value}, "skillListingMaxDescChars": {value}}}"#
        );
        machine.write("home/.claude/settings.json", settings);
        let listing = listing(&machine, Claude);
        assert_eq!((listing.budget, listing.shortened), (Some(30_000), 0), "{value}");
    }
}

#[test]
fn a_setting_goes_into_the_table_that_the_file_has() {
    let (end_of, in_place_of) =
        (|key: &str| Spot::EndOf(key.into()), |key: &str| Spot::InPlaceOf(key.into()));
    let opencode = [
        ("{}", Spot::End, r#""permission": {"skill": {"skill-000": "deny"}}"#),
        (
            r#"{"permission": {"bash": "deny"}}"#,
            end_of("permission"),
            r#""skill": {"skill-000": "deny"}"#,
        ),
        (
            r#"{"permission": {"skill": {"x": "deny"}}}"#,
            end_of("permission.skill"),
            r#""skill-000": "deny""#,
        ),
        (
            r#"{"permission": {"skill": {"skill-000": "ask"}}}"#,
            in_place_of("permission.skill.skill-000"),
            r#""skill-000": "deny""#,
        ),
        (
            r#"{"permission": "ask"}"#,
            in_place_of("permission"),
            r#""permission": {"*": "ask", "skill": {"skill-000": "deny"}}"#,
        ),
    ];
    for (settings, spot, text) in opencode {
        let (machine, file) = (crowded(1), "home/.config/opencode/opencode.jsonc");
        machine.write(file, settings);
        let list = listing(&machine, OpenCode);
        let expected = Step::Set { file: machine.path(file), spot, text: text.into() };
        assert_eq!(list.remove_skill(&list.entries[0]), Some(expected));
    }

    let line = "max_context_tokens = 10000";
    let codex = [
        ("", Spot::End, format!("[skills]\n{line}")),
        ("[[skills.config]]\nname = 'x'\nenabled = false", Spot::End, format!("[skills]\n{line}")),
        ("[skills]", end_of("skills"), line.into()),
        ("[skills]\ninclude_instructions = true", end_of("skills"), line.into()),
        (
            "[skills]\nmax_context_tokens = 500",
            in_place_of("skills.max_context_tokens"),
            line.into(),
        ),
    ];
    let (machine, file) = (crowded(500), "home/.codex/config.toml");
    for (settings, spot, text) in codex {
        machine.write(file, settings);
        let expected = Step::Set { file: machine.path(file), spot, text };
        assert_eq!(listing(&machine, Codex).raise_budget, Some(expected), "{settings}");
    }
}

#[test]
fn a_budget_is_raised_in_the_file_that_sets_it() {
    let (machine, file) = (crowded(500), "project/.claude/settings.json");
    machine.write(file, r#"{"skillListingBudgetFraction": 0.005}"#);
    let step = listing(&machine, Claude).raise_budget;
    assert!(matches!(&step, Some(Step::Set { file: own, .. }) if *own == machine.path(file)));
}

#[test]
fn a_name_that_would_switch_off_other_skills_gets_no_step() {
    let machine = Machine::new();
    machine.write("home/.agents/skills/all/SKILL.md", "---\nname: '*'\ndescription: d\n---\n");
    let list = listing(&machine, OpenCode);
    assert_eq!((&*list.entries[0].name, list.remove_skill(&list.entries[0])), ("*", None));
}
