//! Gemini CLI's switches for skills and agents, and its lists of tools.

use camino::Utf8PathBuf;
use chimera_config::Environment;
use chimera_model::{Harness, Kind, Manifest, Node};

use super::harness_settings::HarnessSettings;
use super::rules::{Author, Rules, SettingsFile, Target};
use super::setting::{Mistyped, Setting};
use super::territory;
use crate::catalog::switch::Effect;
use crate::files::layout::Layout;

const SKILL_TOOL: &str = "activate_skill";

/// The settings may also name a tool by the class that makes it.
const CLASSES: [(&str, &str); 11] = [
    ("ActivateSkillTool", SKILL_TOOL),
    ("EditTool", "replace"),
    ("GlobTool", "glob"),
    ("GrepTool", "grep_search"),
    ("LSTool", "list_directory"),
    ("ReadFileTool", "read_file"),
    ("ReadManyFilesTool", "read_many_files"),
    ("ShellTool", "run_shell_command"),
    ("WebFetchTool", "web_fetch"),
    ("WebSearchTool", "google_web_search"),
    ("WriteFileTool", "write_file"),
];

pub(super) struct Gemini;

impl HarnessSettings for Gemini {
    fn read(&self, settings: &Setting<'_>, _: &Layout<'_>, rules: &mut Rules) {
        if rules.author == Author::Plugin {
            return rules
                .section(&[Kind::Agent], |rules| exclude(&settings.get("excludeTools")?, rules));
        }
        // The last rule that matches decides, so what is only manual-only comes first.
        rules.section(Kind::ALL, |rules| tools(&settings.get("tools")?, rules));
        rules.section(&[Kind::Skill], |rules| {
            let skills = settings.get("skills")?;
            rules.add_names(Kind::Skill, &skills.get("disabled")?)?;
            rules.add_flag((Kind::Skill, Target::All), &skills, "enabled", false);
            Ok(())
        });
        rules.section(&[Kind::Agent], |rules| {
            for (name, agent) in settings.get("agents")?.get("overrides")?.fields()? {
                let target = (Kind::Agent, Target::Name(name.into()));
                rules.add_flag(target.clone(), &agent, "enabled", false);
                // Earlier versions spelled it this way.
                rules.add_flag(target, &agent, "disabled", true);
            }
            let experimental = settings.get("experimental")?;
            rules.add_flag((Kind::Agent, Target::All), &experimental, "enableAgents", false);
            Ok(())
        });
    }

    fn kinds(&self, _: Author) -> &'static [Kind] {
        Kind::ALL
    }

    fn variables(&self, _: &Environment) -> Vec<(&'static str, String)> {
        Vec::new()
    }

    fn more_files(&self, layout: &Layout<'_>, _: &mut Vec<Utf8PathBuf>) -> Vec<SettingsFile> {
        let mut files =
            territory::managed(Harness::Gemini, &["settings.json", "system-defaults.json"], layout);
        for variable in ["GEMINI_CLI_SYSTEM_SETTINGS_PATH", "GEMINI_CLI_SYSTEM_DEFAULTS_PATH"] {
            files.extend(territory::named_by(variable, &[], layout));
        }
        files
    }

    fn plugin_file(&self) -> Option<&'static str> {
        Some(Manifest::GEMINI.path)
    }
}

/// Reads `core`, which are the only built-in tools, and `exclude`.
fn tools(table: &Setting<'_>, rules: &mut Rules) -> Result<(), Mistyped> {
    let (core, excluded) = (table.get("core")?, table.get("exclude")?);
    if tool_names(&excluded)?.iter().any(|name| name == SKILL_TOOL) {
        let switch = rules.switch(Effect::ManualOnly, &excluded, &format!("has `{SKILL_TOOL}`"));
        rules.add(Kind::Skill, Target::All, Some(switch));
    }
    exclude(&excluded, rules)?;
    if !core.value.is_null() {
        let mut names = tool_names(&core)?;
        names.push("mcp_*".to_owned());
        rules.limits.for_all.push(("tools".to_owned(), list(names)));
    }
    Ok(())
}

/// Takes the tools in `excluded` from every agent.
fn exclude(excluded: &Setting<'_>, rules: &mut Rules) -> Result<(), Mistyped> {
    let names = tool_names(excluded)?;
    if !names.is_empty() {
        rules.limits.for_all.push(("disallowedTools".to_owned(), list(names)));
    }
    Ok(())
}

fn list(names: Vec<String>) -> Node {
    Node::list(names.iter().map(|name| Node::text(name)).collect(), 0..0)
}

/// The rules in `list`, with each tool under the name that an agent's header has for it.
fn tool_names(list: &Setting<'_>) -> Result<Vec<String>, Mistyped> {
    list.require_small()?;
    let mut names = Vec::new();
    for entry in list.items() {
        let Some(rule) = entry.text()? else { continue };
        let renamed = CLASSES
            .iter()
            .find_map(|(class, name)| Some([name, rule.strip_prefix(class)?].concat()));
        let rule = renamed.unwrap_or_else(|| rule.to_owned());
        // Here a shell's scope is the start of a command.
        let start = rule.strip_prefix("run_shell_command(").and_then(|rest| rest.strip_suffix(')'));
        let open_ended = start.filter(|start| !start.ends_with('*'));
        names
            .push(open_ended.map_or(rule.clone(), |start| format!("run_shell_command({start} *)")));
    }
    Ok(names)
}
