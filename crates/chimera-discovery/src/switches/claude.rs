//! Claude Code's switches for memory, `skillOverrides`, `permissions.deny` and `strictPluginOnlyCustomization`.

use camino::Utf8PathBuf;
use chimera_config::Environment;
use chimera_model::text::windows::slashed;
use chimera_model::{CanonicalTool, Kind, ToolRule, text};
use serde_json::json;

use super::harness_settings::HarnessSettings;
use super::rules::{Author, Rules, SettingsFile, Target};
use super::setting::{Mistyped, Setting};
use crate::catalog::switch::{Effect, Switch};
use crate::files::layout::Layout;

const DISABLE_MEMORY: &str = "CLAUDE_CODE_DISABLE_AUTO_MEMORY";
/// Each choice in braces copies the rest of its rule, so more than these stand for any text.
const MOST_CHOICES: usize = 32;

pub(super) struct Claude;

impl HarnessSettings for Claude {
    /// The last rule that matches decides, so the narrowest come last.
    fn read(&self, settings: &Setting<'_>, layout: &Layout<'_>, rules: &mut Rules) {
        memory(settings, rules);
        rules.section(&[Kind::Skill], |rules| overrides(&settings.get("skillOverrides")?, rules));
        rules.section(Kind::ALL, |rules| {
            denials(&settings.get("permissions")?.get("deny")?, layout, rules)?;
            plugins_only(&settings.get("strictPluginOnlyCustomization")?, rules)
        });
    }

    fn kinds(&self, _: Author) -> &'static [Kind] {
        Kind::ALL
    }

    fn variables(&self, environment: &Environment) -> Vec<(&'static str, String)> {
        let Some(value) = environment.variable(DISABLE_MEMORY) else { return Vec::new() };
        vec![("the environment", json!({ "env": { DISABLE_MEMORY: value } }).to_string())]
    }

    fn more_files(
        &self,
        layout: &Layout<'_>,
        consulted: &mut Vec<Utf8PathBuf>,
    ) -> Vec<SettingsFile> {
        consulted.extend(layout.managed_drop_ins());
        layout.managed_settings().into_iter().map(|path| (path, Author::Administrator)).collect()
    }

    fn plugin_file(&self) -> Option<&'static str> {
        None
    }
}

fn memory(settings: &Setting<'_>, rules: &mut Rules) {
    let switch = memory_switch(settings, rules)
        .unwrap_or_else(|mistyped| Some(rules.doubt(Effect::NoMemory, &mistyped)));
    if switch.is_some() {
        rules.add(Kind::Agent, Target::All, switch);
    }
}

fn memory_switch(settings: &Setting<'_>, rules: &Rules) -> Result<Option<Switch>, Mistyped> {
    let enabled = settings.get("autoMemoryEnabled")?;
    if enabled.flag()? == Some(false) {
        return Ok(Some(rules.switch(Effect::NoMemory, &enabled, "is false")));
    }
    let variable = settings.get("env")?.get(DISABLE_MEMORY)?;
    let is_set = !matches!(variable.text(), Ok(None | Some("")))
        && variable.value.as_switch() != Some(false);
    Ok(is_set.then(|| rules.switch(Effect::NoMemory, &variable, "is set")))
}

/// Reads `true`, or a list such as `["skills", "hooks"]`. Only an administrator can set it.
fn plugins_only(setting: &Setting<'_>, rules: &mut Rules) -> Result<(), Mistyped> {
    if rules.author != Author::Administrator {
        return Ok(());
    }
    for item in setting.items() {
        let kinds: &[Kind] = match item.text()? {
            Some("skills") => &[Kind::Skill],
            Some("agents") => &[Kind::Agent],
            _ if item.value.as_switch() == Some(true) => Kind::ALL,
            _ => continue,
        };
        for &kind in kinds {
            let switch = rules.switch(Effect::Off, &item, &format!("allows only plugins' {kind}s"));
            rules.add(kind, Target::OutsidePlugins, Some(switch));
        }
    }
    Ok(())
}

fn overrides(table: &Setting<'_>, rules: &mut Rules) -> Result<(), Mistyped> {
    let mut switches = Vec::new();
    for (name, setting) in table.fields()? {
        let word = setting.text().unwrap_or(Some("")).unwrap_or("on").to_ascii_lowercase();
        let set = |effect| rules.switch(effect, &setting, &format!("is `{word}`"));
        let switch = match word.as_str() {
            "on" => continue,
            "name-only" => set(Effect::NameOnly),
            "user-invocable-only" => set(Effect::ManualOnly),
            "off" => set(Effect::Off),
            _ => {
                let wanted = "`on`, `name-only`, `user-invocable-only` or `off`";
                rules.doubt(Effect::Off, &setting.mistyped(wanted))
            }
        };
        switches.push((name, switch));
    }
    // One skill may be listed by its name and again by its folder.
    switches.sort_by_key(|(_, switch)| switch.effect);
    for (name, switch) in switches {
        rules.add(Kind::Skill, Target::NameOutsidePlugins(name.into()), Some(switch));
    }
    Ok(())
}

fn denials(list: &Setting<'_>, layout: &Layout<'_>, rules: &mut Rules) -> Result<(), Mistyped> {
    let may_bind_agents = list.require_small().is_ok();
    rules.section(&[Kind::Agent], |_| list.require_small());
    for entry in list.items() {
        let Some(rule) = entry.text()? else { continue };
        let (tool, scope) = rule.split_once('(').unwrap_or((rule, ""));
        let (tool, scope) =
            (tool.trim(), scope.trim_end().strip_suffix(')').unwrap_or(scope).trim());
        if may_bind_agents {
            let denied = exceptions(tool, scope, layout, rules);
            rules.limits.exceptions.extend(denied);
        }
        let kinds: &[Kind] = match CanonicalTool::named(tool) {
            Some(CanonicalTool::Agent) => &[Kind::Agent],
            Some(CanonicalTool::Skill) => &[Kind::Skill],
            _ if tool == "*" => Kind::ALL,
            _ => continue,
        };
        let says = format!("has `{}`", text::shorten(rule, 256));
        let switch = rules.switch(Effect::Off, &entry, &says);
        for &kind in kinds {
            for pattern in names(kind, scope) {
                rules.add(kind, Target::Pattern(pattern.into()), Some(switch.clone()));
            }
        }
    }
    Ok(())
}

/// The calls that a denial of `tool(scope)` covers.
fn exceptions(tool: &str, scope: &str, layout: &Layout<'_>, rules: &Rules) -> Vec<ToolRule> {
    use CanonicalTool::{Agent, Edit, Glob, Grep, Read, Skill, Write};
    let (tools, scopes) = match CanonicalTool::named(tool) {
        _ if scope.is_empty() => return vec![ToolRule::named(tool)],
        // `!` takes paths out of an earlier denial, which stays whole here.
        _ if scope.starts_with('!') => return Vec::new(),
        // What may not be read may not be changed.
        Some(Read) => (vec![tool, "Edit"], paths(scope, layout, rules)),
        Some(Grep | Glob) if scope != "*" => (vec!["Read"], paths(scope, layout, rules)),
        Some(Edit | Write) => (vec![tool], paths(scope, layout, rules)),
        Some(Agent) => (vec![tool], names(Kind::Agent, scope)),
        Some(Skill) => (vec![tool], names(Kind::Skill, scope)),
        _ => (vec![tool], vec![scope.to_owned()]),
    };
    let rule = |tool: &str, scope: &String| {
        // A scope that cannot be read may cover any call.
        let whole = |_| vec![ToolRule::named(tool)];
        ToolRule::parse_denials(&format!("{tool}({scope})")).unwrap_or_else(whole)
    };
    tools.iter().flat_map(|tool| scopes.iter().flat_map(move |scope| rule(tool, scope))).collect()
}

/// The path scopes that say what `scope` does in this file.
fn paths(scope: &str, layout: &Layout<'_>, rules: &Rules) -> Vec<String> {
    let mut scopes = Vec::new();
    // The settings of a nested folder are written for a session that starts there.
    let level = rules.file.ancestors().nth(2).filter(|_| rules.author == Author::Repository);
    let nested = level.filter(|dir| dir.starts_with(&layout.project) && *dir != layout.project);
    if let Some(rest) = scope.strip_prefix("$HOME/") {
        scopes.push(format!("~/{rest}"));
    } else if scope.starts_with("../") {
        let rest = scope.trim_start_matches("../");
        let start = nested.unwrap_or(&layout.project);
        let dir = start.ancestors().take(1 + (scope.len() - rest.len()) / 3).last();
        scopes.extend(dir.map(|dir| format!("/{}", slashed(&dir.join(rest)))));
    } else {
        // One `/` starts a path at the project, but in the owner's settings also at their folder.
        let is_anchored = scope.starts_with('/') && !scope.starts_with("//");
        let folder = rules.file.parent().filter(|_| is_anchored && rules.author == Author::Owner);
        scopes.extend(folder.map(|dir| format!("/{}{scope}", slashed(dir))));
        let nested = nested.filter(|_| !scope.starts_with("//") && !scope.starts_with('~'));
        let below = scope.trim_start_matches("./").trim_start_matches('/');
        scopes.extend(nested.map(|dir| format!("/{}/{below}", slashed(dir))));
        scopes.push(scope.to_owned());
    }
    scopes.iter().flat_map(|scope| with_each_choice(scope)).collect()
}

/// `*.pem` and `*.key`, for `*.{pem,key}`. A scope has no braces, and would deny neither.
fn with_each_choice(scope: &str) -> Vec<String> {
    let group =
        scope.split_once('{').and_then(|(start, rest)| Some((start, rest.split_once('}')?)));
    match group {
        Some((start, (choices, end))) if choices.split(',').count() > MOST_CHOICES => {
            vec![format!("{start}*{end}")]
        }
        Some((start, (choices, end))) if choices.contains(',') => {
            choices.split(',').map(|choice| format!("{start}{choice}{end}")).collect()
        }
        _ => vec![scope.to_owned()],
    }
}

/// The patterns of names that a scope denies.
fn names(kind: Kind, scope: &str) -> Vec<String> {
    let scope = if scope.is_empty() { "*" } else { scope };
    scope.split(',').flat_map(|part| patterns(kind, part.trim())).collect()
}

/// The names that one part of a scope denies.
fn patterns(kind: Kind, part: &str) -> Vec<String> {
    if kind == Kind::Agent {
        return vec![part.to_owned()];
    }
    let part = part.trim_start_matches('/');
    let part = part.strip_prefix("skill:").unwrap_or(part);
    // `x *` and `x:*` mean `x` with any arguments, and all that is in the namespace `x`.
    match part.strip_suffix(":*").or(part.split_once(' ').map(|(name, _)| name)) {
        Some(name) => vec![name.to_owned(), format!("{name}:*")],
        None => vec![part.to_owned()],
    }
}
