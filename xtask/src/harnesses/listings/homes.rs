//! The homes whose lists are compared: made-up ones, and ones with real skills.

use std::collections::HashSet;
use std::fs;

use anyhow::Result;
use camino::Utf8Path;
use chimera_interop::{Harness, Kind};
use serde_json::{Value, json};

use crate::harnesses::skills::Sample;
use crate::write;

/// A made-up home.
pub(super) struct Case {
    pub(super) name: &'static str,
    pub(super) harnesses: &'static [Harness],
    /// How many ordinary skills it has, besides the [`ODD`] ones.
    skills: usize,
    /// The harness's settings: TOML for Codex, and JSON for the others.
    settings: &'static str,
}

use Harness::{Claude, Codex, Copilot, Gemini, OpenCode};

const ALL: &[Harness] = &[Claude, Codex, Gemini, OpenCode, Copilot];

#[rustfmt::skip]
pub(super) const CASES: &[Case] = &[
    Case { name: "few", harnesses: ALL, skills: 6, settings: "" },
    Case { name: "many", harnesses: ALL, skills: 470, settings: "" },
    Case { name: "wider", harnesses: &[Claude], skills: 200,
        settings: r#"{"skillListingBudgetFraction": 0.02, "skillListingMaxDescChars": 400}"# },
    Case { name: "older model", harnesses: &[Claude], skills: 20,
        settings: r#"{"model": "claude-opus-4-5", "disableBundledSkills": true}"# },
    Case { name: "variable", harnesses: &[Claude], skills: 20,
        settings: r#"{"env": {"SLASH_COMMAND_TOOL_CHAR_BUDGET": "12000"}}"# },
    Case { name: "switches", harnesses: &[Claude], skills: 6, settings: r#"{
        "skillOverrides": {"run": "name-only", "too-long": "user-invocable-only", "loop": "off"},
        "permissions": {"deny": ["Skill(lines)", "Skill(kit:paired)"]}}"# },
    Case { name: "descriptions", harnesses: &[Codex], skills: 6,
        settings: "[features]\nomit_skill_descriptions = false" },
    Case { name: "shared descriptions", harnesses: &[Codex], skills: 70,
        settings: "[features]\nomit_skill_descriptions = false" },
    Case { name: "narrower", harnesses: &[Codex], skills: 70,
        settings: "[skills]\nmax_context_tokens = 900\nbundled.enabled = false" },
    Case { name: "switches", harnesses: &[Codex], skills: 6,
        settings: "[[skills.config]]\nname = 'imagegen'\nenabled = false\n\
                   [[skills.config]]\nname = 'kit:paired'\nenabled = false" },
    Case { name: "switches", harnesses: &[Gemini], skills: 6,
        settings: r#"{"skills": {"disabled": ["lines", "antigravity-support"]}}"# },
    Case { name: "switches", harnesses: &[OpenCode], skills: 6,
        settings: r#"{"permission": {"skill": {"lines": "deny"}}}"# },
    Case { name: "switches", harnesses: &[Copilot], skills: 6,
        settings: r#"{"disabledSkills": ["lines", "ship", "github-pr-media"]}"# },
];

/// The folder and the header of each skill that some program lists in a way of its own.
#[rustfmt::skip]
const ODD: &[(&str, &str)] = &[
    ("paired", "name: paired\ndescription: A plugin has this one too"),
    ("folder", "name: another-name\ndescription: Its name is not its folder's"),
    ("skill-creator", "name: skill-creator\ndescription: Two programs have one built in"),
    ("simplify", "name: simplify\ndescription: Claude Code has one built in"),
    ("lines", "name: lines\ndescription: |\n  One  <line> & \"its\"\n\n  next's"),
    ("wide", "name: wide\ndescription: «漢字😀é×60»"),
    ("too-long", "name: too-long\ndescription: «word ×400»end"),
    ("when", "name: when\ndescription: Says when\nwhen_to_use: «Often. ×30»Yes"),
    ("manual", "name: manual\ndescription: d\ndisable-model-invocation: true"),
    ("waiting", "name: waiting\ndescription: d\npaths: src/**"),
    ("undescribed", "name: undescribed"),
    ("Zebra_first", "name: Zebra_first\ndescription: Programs sort this differently"),
];

const COMMANDS: &[(&str, &str)] = &[
    ("ship.md", "---\ndescription: Ships the branch\n---\nShip it.\n"),
    ("bare.md", "# A command with no header\n\nDo it.\n"),
    ("git/undo.md", "---\ndescription: Undoes a commit\n---\nUndo it.\n"),
    ("by-hand.md", "---\ndescription: d\ndisable-model-invocation: true\n---\nAsk.\n"),
];

impl Case {
    /// Fills `home`, whose project is its folder `project`.
    pub(super) fn lay_out(&self, harness: Harness, home: &Utf8Path) -> Result<()> {
        let (own, project) = (skills_dir(harness, home), home.join("project"));
        let in_project = project.join(harness.project_dirs(Kind::Skill)[0]);
        let skill = |dir: &Utf8Path, folder: &str, header: &str| {
            let text = format!("---\n{header}\n---\n# Title\n\nThe body.\n");
            write(&dir.join(folder).join("SKILL.md"), crate::harnesses::awkward::expand("", &text)?)
        };
        ODD.iter().try_for_each(|(folder, header)| skill(&own, folder, header))?;

        let plugins = ["kit", "aid"].map(|name| (name, plugin_dir(harness, home, name)));
        let mut dirs = vec![own.clone(), own, in_project];
        dirs.extend(plugins.iter().flat_map(|(_, dir)| dir).map(|dir| dir.join("skills")));
        for number in 0..self.skills {
            let verb = ["review", "deploy", "Test", "plan_out"][number % 4];
            let name = format!("{verb}-part-{number}");
            // The lengths are scattered from 40 to 640 characters, as real ones are.
            let description = "Does a thing. ".repeat(3 + number * 17 % 43);
            let header = format!("name: {name}\ndescription: {description}Done");
            skill(&dirs[number % dirs.len()], &name, &header)?;
        }

        let mut commands = vec![home.join(".claude"), project.join(".claude")];
        if let (_, Some(kit)) = &plugins[0] {
            skill(&kit.join("skills"), ODD[0].0, ODD[0].1)?;
            commands.push(kit.clone());
        }
        for (dir, (file, text)) in
            commands.iter().flat_map(|dir| COMMANDS.iter().map(move |c| (dir, c)))
        {
            write(&dir.join("commands").join(file), text)?;
        }
        let plugins = plugins.iter().filter_map(|(name, dir)| Some((*name, dir.as_deref()?)));
        self.install(harness, home, &Vec::from_iter(plugins))
    }

    /// Writes the settings, and the records that the program's own installer would.
    fn install(
        &self,
        harness: Harness,
        home: &Utf8Path,
        plugins: &[(&str, &Utf8Path)],
    ) -> Result<()> {
        for (name, dir) in plugins {
            let manifest = json!({"name": name, "version": "1.0.0"}).to_string();
            write(&dir.join(".claude-plugin/plugin.json"), &manifest)?;
            write(&dir.join("gemini-extension.json"), &manifest)?;
        }
        let ids = plugins.iter().map(|(name, dir)| (format!("{name}@market"), dir));
        if harness == Codex {
            let tables = ids.map(|(id, _)| format!("\n[plugins.'{id}']\nenabled = true"));
            let text = self.settings.to_owned() + &String::from_iter(tables);
            return write(&home.join(".codex/config.toml"), text);
        }
        let mut settings: Value = match self.settings {
            "" => json!({}),
            text => serde_json::from_str(text)?,
        };
        let file = match harness {
            Claude => {
                settings["enabledPlugins"] = ids.clone().map(|(id, _)| (id, true)).collect();
                let installed =
                    ids.map(|(id, dir)| (id, json!([{"scope": "user", "installPath": dir}])));
                let installed = json!({"version": 2, "plugins": Value::from_iter(installed)});
                write(&home.join(".claude/plugins/installed_plugins.json"), installed.to_string())?;
                let used = json!({"usageCount": 3, "lastUsedAt": 1});
                let usage = json!({"skillUsage": {"aid:Test-part-94": used, "ship": used}});
                write(&home.join(".claude.json"), usage.to_string())?;
                add_claudes_marketplace(home, plugins)?;
                ".claude/settings.json"
            }
            Copilot => {
                let installed = Value::from_iter(plugins.iter().map(|(name, dir)| {
                    json!({"name": name, "marketplace": "", "enabled": true, "cache_path": dir,
                           "source": {"source": "local", "path": dir},
                           "installed_at": "2026-01-01T00:00:00Z"})
                }));
                let config = json!({"installedPlugins": installed});
                write(&home.join(".copilot/config.json"), config.to_string())?;
                ".copilot/settings.json"
            }
            Gemini => ".gemini/settings.json",
            _ => ".config/opencode/opencode.json",
        };
        write(&home.join(file), settings.to_string())
    }
}

fn add_claudes_marketplace(home: &Utf8Path, plugins: &[(&str, &Utf8Path)]) -> Result<()> {
    let dir = home.join(".claude/plugins/marketplaces/market");
    let source = json!({"source": "github", "repo": "made/up"});
    let plugins = plugins.iter().map(|(name, _)| json!({"name": name, "source": source}));
    let market =
        json!({"name": "market", "owner": {"name": "x"}, "plugins": Value::from_iter(plugins)});
    write(&dir.join(".claude-plugin/marketplace.json"), market.to_string())?;
    let known =
        json!({"source": source, "installLocation": dir, "lastUpdated": "2026-01-01T00:00:00Z"});
    write(
        &home.join(".claude/plugins/known_marketplaces.json"),
        json!({"market": known}).to_string(),
    )
}

fn skills_dir(harness: Harness, home: &Utf8Path) -> camino::Utf8PathBuf {
    home.join(harness.user_dirs(Kind::Skill)[0].trim_start_matches("~/"))
}

fn plugin_dir(harness: Harness, home: &Utf8Path, name: &str) -> Option<camino::Utf8PathBuf> {
    Some(home.join(match harness {
        Claude | Codex => format!(".{harness}/plugins/cache/market/{name}/1.0.0"),
        Gemini => format!(".gemini/extensions/{name}"),
        Copilot => format!(".copilot/installed-plugins/_direct/{name}"),
        _ => return None,
    }))
}

/// Puts `count` of the `real` skills where `harness` reads them, picked evenly and by their folders.
pub(super) fn fill(harness: Harness, home: &Utf8Path, real: &[Sample], count: usize) -> Result<()> {
    let mut folders = HashSet::new();
    let own = real.iter().filter(|skill| skill.path.iter().count() == 2);
    let own = Vec::from_iter(own.filter(|skill| folders.insert(skill.path.parent())));
    let count = count.min(own.len());
    for skill in (0..count).map(|number| own[number * own.len() / count]) {
        write(&skills_dir(harness, home).join(&skill.path), &skill.bytes)?;
    }
    Ok(())
}

/// Points the records of installed plugins at `home`, which is a copy of `original`.
pub(super) fn move_records(original: &Utf8Path, home: &Utf8Path) -> Result<()> {
    for record in [
        ".claude/plugins/installed_plugins.json",
        ".claude/plugins/known_marketplaces.json",
        ".copilot/config.json",
    ] {
        if let Ok(text) = fs::read_to_string(home.join(record)) {
            write(&home.join(record), text.replace(original.as_str(), home.as_str()))?;
        }
    }
    Ok(())
}
