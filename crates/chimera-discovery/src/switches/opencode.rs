//! OpenCode's table of agents, and its permissions, in which the last match wins.

use camino::Utf8PathBuf;
use chimera_config::Environment;
use chimera_model::{Harness, Kind};
use wildmatch::WildMatch;

use super::harness_settings::HarnessSettings;
use super::limits::Fields;
use super::rules::{Author, Rules, SettingsFile, Target};
use super::setting::{Mistyped, Setting};
use super::territory;
use crate::catalog::switch::Effect;
use crate::files::layout::Layout;

const FILES: [&str; 2] = ["opencode.json", "opencode.jsonc"];
/// The keys that hold rules, from the oldest spelling to the newest, which overrides the others.
const RULE_KEYS: [&str; 3] = ["tools", "permission", "permissions"];

/// A permission whose patterns are the names of skills or agents.
struct ByName {
    kind: Kind,
    tools: &'static [&'static str],
    denied: Effect,
}

const SKILLS: ByName = ByName { kind: Kind::Skill, tools: &["skill"], denied: Effect::Off };
/// The owner can still call on an agent that the model may not start.
const AGENTS: ByName =
    ByName { kind: Kind::Agent, tools: &["task", "subagent"], denied: Effect::ManualOnly };

pub(super) struct OpenCode;

impl HarnessSettings for OpenCode {
    fn read(&self, settings: &Setting<'_>, _: &Layout<'_>, rules: &mut Rules) {
        rules.section(&[Kind::Skill], |rules| SKILLS.read(settings, rules));
        rules.section(&[Kind::Agent], |rules| {
            // No permission switches an agent back on, so its own switches come last.
            AGENTS.read(settings, rules)?;
            rules.limits.for_all = permissions(settings)?;
            for table in ["agent", "agents"] {
                for (name, agent) in settings.get(table)?.fields()? {
                    read_agent(name, &agent, rules);
                }
            }
            for (name, mode) in settings.get("mode")?.fields()? {
                let switch = rules.switch(Effect::Off, &mode, "makes it a primary agent");
                rules.add(Kind::Agent, Target::Name(name.into()), Some(switch));
            }
            Ok(())
        });
    }

    fn kinds(&self, _: Author) -> &'static [Kind] {
        Kind::ALL
    }

    fn variables(&self, environment: &Environment) -> Vec<(&'static str, String)> {
        let mut set = Vec::new();
        if let Some(settings) = environment.variable("OPENCODE_CONFIG_CONTENT") {
            set.push(("OPENCODE_CONFIG_CONTENT", settings.to_owned()));
        }
        if let Some(permission) = environment.variable("OPENCODE_PERMISSION") {
            set.push(("OPENCODE_PERMISSION", format!(r#"{{"permission": {permission}}}"#)));
        }
        set
    }

    fn more_files(&self, layout: &Layout<'_>, _: &mut Vec<Utf8PathBuf>) -> Vec<SettingsFile> {
        let mut files = territory::managed(Harness::OpenCode, &FILES, layout);
        files.extend(territory::named_by("OPENCODE_CONFIG", &[], layout));
        for name in FILES {
            files.extend(territory::named_by("OPENCODE_CONFIG_DIR", &[name], layout));
        }
        files
    }

    fn plugin_file(&self) -> Option<&'static str> {
        None
    }
}

/// The fields of a table of patterns. A lone action is for every name.
fn by_pattern(setting: Setting<'_>) -> Result<Vec<(&str, Setting<'_>)>, Mistyped> {
    if setting.value.as_str().is_some() { Ok(vec![("*", setting)]) } else { setting.fields() }
}

/// The rules in `table`, which is the whole file or one agent's entry.
fn permissions(table: &Setting<'_>) -> Result<Fields, Mistyped> {
    let mut fields = Fields::new();
    for key in RULE_KEYS {
        fields.extend(table.get(key)?.as_field(key)?);
    }
    Ok(fields)
}

fn read_agent(name: &str, agent: &Setting<'_>, rules: &mut Rules) {
    let target = Target::Name(name.into());
    let switch = match permissions(agent).and_then(|fields| Ok((fields, agent.get("mode")?))) {
        Ok((_, mode)) if mode.value.as_str() == Some("primary") => {
            rules.switch(Effect::Off, &mode, "is `primary`, so it is not a subagent")
        }
        Ok((fields, _)) => {
            rules.limits.for_one.push((name.into(), fields));
            rules.add_flag((Kind::Agent, target.clone()), agent, "disable", true);
            return rules.add_flag((Kind::Agent, target), agent, "disabled", true);
        }
        Err(mistyped) => rules.doubt(Effect::Off, &mistyped),
    };
    rules.add(Kind::Agent, target, Some(switch));
}

impl ByName {
    fn read(&self, settings: &Setting<'_>, rules: &mut Rules) -> Result<(), Mistyped> {
        let is_about_it =
            |pattern: &str| self.tools.iter().any(|tool| WildMatch::new(pattern).matches(tool));
        for (tool, flag) in settings.get("tools")?.fields()? {
            if is_about_it(tool) {
                self.add("*", &flag, rules);
            }
        }
        for (tool, permission) in by_pattern(settings.get("permission")?)? {
            if is_about_it(tool) {
                for (pattern, action) in by_pattern(permission)? {
                    self.add(pattern, &action, rules);
                }
            }
        }
        for rule in settings.get("permissions")?.items() {
            let action = rule.get("action")?;
            if is_about_it(action.text()?.ok_or_else(|| action.mistyped("text"))?) {
                self.add(rule.get("resource")?.text()?.unwrap_or("*"), &rule.get("effect")?, rules);
            }
        }
        Ok(())
    }

    fn add(&self, pattern: &str, action: &Setting<'_>, rules: &mut Rules) {
        let switch = match action.value.as_str() {
            Some("allow" | "ask" | "true") => None,
            Some("deny") => Some(rules.switch(self.denied, action, "is `deny`")),
            Some("false") => Some(rules.switch(self.denied, action, "is false")),
            _ => Some(rules.doubt(self.denied, &action.mistyped("`allow`, `ask` or `deny`"))),
        };
        // A `?` is any one character. Here it denies any text, and allows only itself.
        let pattern = if switch.is_some() { &pattern.replace('?', "*") } else { pattern };
        rules.add(self.kind, Target::Pattern(pattern.into()), switch);
    }
}
