//! Claude Code's `autoMemoryEnabled`, `skillOverrides` and `permissions.deny`.

use camino::Utf8PathBuf;
use chimera_config::Environment;
use chimera_model::{Harness, Kind, Plugin, text};

use super::reader::Reader;
use super::rules::{Rules, Target};
use super::setting::{Mistyped, Setting};
use crate::catalog::place::Place;
use crate::catalog::switch::{Effect, Switch};
use crate::files::layout::Layout;

const DISABLE_MEMORY: &str = "CLAUDE_CODE_DISABLE_AUTO_MEMORY";

pub(super) struct Claude;

impl Reader for Claude {
    /// The last rule that matches decides, so the narrowest come last.
    fn read(&self, settings: &Setting<'_>, _: &Layout<'_>, rules: &mut Rules) {
        rules.section(&[Kind::Agent], |rules| memory(&settings.get("autoMemoryEnabled")?, rules));
        rules.section(&[Kind::Skill], |rules| overrides(&settings.get("skillOverrides")?, rules));
        rules
            .section(Kind::ALL, |rules| denials(&settings.get("permissions")?.get("deny")?, rules));
    }

    fn variables(&self, environment: &Environment) -> Option<Rules> {
        environment.variable(DISABLE_MEMORY).filter(|it| text::switch(it) != Some(false))?;
        let mut rules = Rules::new(Harness::Claude, "".into());
        let switch = Switch::new(Effect::NoMemory, &format!("{DISABLE_MEMORY} is set"));
        rules.add(Kind::Agent, Target::All, Some(switch));
        Some(rules)
    }

    fn managed(&self, layout: &Layout<'_>, consulted: &mut Vec<Utf8PathBuf>) -> Vec<Utf8PathBuf> {
        consulted.extend(layout.managed_drop_ins());
        layout.managed_settings()
    }

    /// An installed plugin may lie anywhere, but its data is always kept in one folder.
    fn has_installed(&self, place: &Place, layout: &Layout<'_>) -> bool {
        let Some(data) = place.origin.plugin().and_then(Plugin::data_dir) else { return false };
        layout.environment.expand("~/.claude/plugins").is_some_and(|dir| data.starts_with(dir))
    }
}

fn memory(enabled: &Setting<'_>, rules: &mut Rules) -> Result<(), Mistyped> {
    let switch = match enabled.flag() {
        Ok(None | Some(true)) => return Ok(()),
        Ok(Some(false)) => rules.switch(Effect::NoMemory, enabled, "is false"),
        Err(mistyped) => rules.doubt(Effect::NoMemory, &mistyped),
    };
    rules.add(Kind::Agent, Target::All, Some(switch));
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
        rules.add(Kind::Skill, Target::Name(name.into()), Some(switch));
    }
    Ok(())
}

fn denials(list: &Setting<'_>, rules: &mut Rules) -> Result<(), Mistyped> {
    for entry in list.items() {
        let Some(rule) = entry.text()? else { continue };
        let (tool, scope) = rule.split_once('(').unwrap_or((rule, ""));
        let kinds: &[Kind] = match tool.trim().to_ascii_lowercase().as_str() {
            "agent" | "task" => &[Kind::Agent],
            "skill" => &[Kind::Skill],
            "*" => Kind::ALL,
            _ => continue,
        };
        let scope = scope.strip_suffix(')').unwrap_or(scope).trim();
        let says = format!("has `{}`", text::shorten(rule, 256));
        let switch = rules.switch(Effect::Off, &entry, &says);
        for &kind in kinds {
            let scope = if scope.is_empty() { "*" } else { scope };
            for pattern in scope.split(',').flat_map(|name| patterns(kind, name.trim())) {
                rules.add(kind, Target::Pattern(pattern), Some(switch.clone()));
            }
        }
    }
    Ok(())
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
