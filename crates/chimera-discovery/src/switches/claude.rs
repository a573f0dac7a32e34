//! Claude Code's switches for memory, `skillOverrides`, `permissions.deny` and `strictPluginOnlyCustomization`.

use camino::Utf8PathBuf;
use chimera_config::Environment;
use chimera_model::{CanonicalTool, Kind, Plugin, ToolRule, text};
use serde_json::json;

use super::reader::Reader;
use super::rules::{Author, Rules, Target};
use super::setting::{Mistyped, Setting};
use crate::catalog::place::Place;
use crate::catalog::switch::Effect;
use crate::files::layout::Layout;

const DISABLE_MEMORY: &str = "CLAUDE_CODE_DISABLE_AUTO_MEMORY";

pub(super) struct Claude;

impl Reader for Claude {
    /// The last rule that matches decides, so the narrowest come last.
    fn read(&self, settings: &Setting<'_>, _: &Layout<'_>, rules: &mut Rules) {
        rules.section(&[Kind::Agent], |rules| memory(settings, rules));
        rules.section(&[Kind::Skill], |rules| overrides(&settings.get("skillOverrides")?, rules));
        rules.section(Kind::ALL, |rules| {
            denials(&settings.get("permissions")?.get("deny")?, rules)?;
            plugins_only(&settings.get("strictPluginOnlyCustomization")?, rules)
        });
    }

    fn variables(&self, environment: &Environment) -> Vec<(&'static str, String)> {
        let as_settings = |value| json!({ "env": { DISABLE_MEMORY: value } }).to_string();
        Vec::from_iter(
            environment
                .variable(DISABLE_MEMORY)
                .map(|value| ("the environment", as_settings(value))),
        )
    }

    fn more_files(
        &self,
        layout: &Layout<'_>,
        consulted: &mut Vec<Utf8PathBuf>,
    ) -> Vec<(Utf8PathBuf, Author)> {
        consulted.extend(layout.managed_drop_ins());
        layout.managed_settings().into_iter().map(|path| (path, Author::Administrator)).collect()
    }

    /// An installed plugin may lie anywhere, but its data is always kept in one folder.
    fn has_installed(&self, place: &Place, layout: &Layout<'_>) -> bool {
        let Some(data) = place.origin.plugin().and_then(Plugin::data_dir) else { return false };
        layout.environment.expand("~/.claude/plugins").is_some_and(|dir| data.starts_with(dir))
    }
}

fn memory(settings: &Setting<'_>, rules: &mut Rules) -> Result<(), Mistyped> {
    let enabled = settings.get("autoMemoryEnabled")?;
    let variable = settings.get("env")?.get(DISABLE_MEMORY)?;
    let is_set =
        !matches!(variable.text(), Ok(None | Some(""))) && variable.value.as_bool() != Some(false);
    let switch = match enabled.flag() {
        Ok(None | Some(true)) if is_set => rules.switch(Effect::NoMemory, &variable, "is set"),
        Ok(None | Some(true)) => return Ok(()),
        Ok(Some(false)) => rules.switch(Effect::NoMemory, &enabled, "is false"),
        Err(mistyped) => rules.doubt(Effect::NoMemory, &mistyped),
    };
    rules.add(Kind::Agent, Target::All, Some(switch));
    Ok(())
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
            _ if item.value.as_bool() == Some(true) => Kind::ALL,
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

fn denials(list: &Setting<'_>, rules: &mut Rules) -> Result<(), Mistyped> {
    rules.section(&[Kind::Agent], |_| list.require_small());
    for entry in list.items() {
        let Some(rule) = entry.text()? else { continue };
        let (tool, scope) = rule.split_once('(').unwrap_or((rule, ""));
        let scope = scope.trim_end().strip_suffix(')').unwrap_or(scope).trim();
        let kinds: &[Kind] = match CanonicalTool::named(tool.trim()) {
            Some(CanonicalTool::Agent) => &[Kind::Agent],
            Some(CanonicalTool::Skill) => &[Kind::Skill],
            _ if tool.trim() == "*" => Kind::ALL,
            _ => {
                let denied = exceptions(tool.trim(), scope, rules);
                rules.limits.exceptions.extend(denied);
                continue;
            }
        };
        let says = format!("has `{}`", text::shorten(rule, 256));
        let switch = rules.switch(Effect::Off, &entry, &says);
        for &kind in kinds {
            let scope = if scope.is_empty() { "*" } else { scope };
            for pattern in scope.split(',').flat_map(|name| patterns(kind, name.trim())) {
                rules.add(kind, Target::Pattern(pattern.into()), Some(switch.clone()));
            }
        }
    }
    Ok(())
}

/// The calls that a denial of `tool(scope)` covers.
fn exceptions(tool: &str, scope: &str, rules: &Rules) -> Vec<ToolRule> {
    let canonical = CanonicalTool::named(tool);
    let mut written = match scope {
        "" => vec![tool.to_owned()],
        // `!` takes paths out of an earlier denial, which stays whole here.
        _ if scope.starts_with('!') => Vec::new(),
        _ if matches!(canonical, Some(CanonicalTool::Read | CanonicalTool::Edit)) => {
            // What may not be read may not be changed.
            let both = |path| [format!("{tool}({path})"), format!("Edit({path})")];
            paths(scope, rules).into_iter().flat_map(both).collect()
        }
        _ => vec![format!("{tool}({scope})")],
    };
    written.dedup();
    // A scope that cannot be read may cover any call.
    let whole = |_| vec![ToolRule::named(tool)];
    written.iter().flat_map(|rule| ToolRule::parse_denials(rule).unwrap_or_else(whole)).collect()
}

/// One `/` starts a path at the project, but in the owner's settings also at their folder.
fn paths(scope: &str, rules: &Rules) -> Vec<String> {
    let is_anchored = scope.starts_with('/') && !scope.starts_with("//");
    let folder = rules.file.parent().filter(|_| is_anchored && rules.author == Author::Owner);
    folder.map(|dir| format!("/{dir}{scope}")).into_iter().chain([scope.to_owned()]).collect()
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
