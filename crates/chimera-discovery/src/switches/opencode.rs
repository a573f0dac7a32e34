//! OpenCode's `agent` table and its `skill` permission, in which the last match wins.

use chimera_model::{Kind, Value};
use wildmatch::WildMatch;

use super::document::{Mistyped, Setting};
use super::rules::{Rules, Target};
use crate::catalog::switch::Effect;
use crate::files::layout::Layout;

pub(super) fn read(settings: &Setting<'_>, _: &Layout<'_>, rules: &mut Rules) {
    rules.section(&[Kind::Agent], |rules| {
        for (name, agent) in settings.get("agent")?.fields()? {
            rules.add_flag((Kind::Agent, Target::Name(name.into())), &agent, "disable", true);
        }
        Ok(())
    });
    rules.section(&[Kind::Skill], |rules| {
        // `tools` is the older spelling, and `permission` overrides it.
        rules.add_flag((Kind::Skill, Target::All), &settings.get("tools")?, "skill", false);
        for (tool, permission) in by_pattern(settings.get("permission")?)? {
            if WildMatch::new(tool).matches("skill") {
                for (pattern, action) in by_pattern(permission)? {
                    add_action(pattern, &action, rules);
                }
            }
        }
        Ok(())
    });
}

/// The fields of a table of patterns. A lone action is for every name.
fn by_pattern(setting: Setting<'_>) -> Result<Vec<(&str, Setting<'_>)>, Mistyped> {
    if matches!(setting.value, Value::Text(_)) {
        Ok(vec![("*", setting)])
    } else {
        setting.fields()
    }
}

fn add_action(pattern: &str, action: &Setting<'_>, rules: &mut Rules) {
    let switch = match action.value.as_str() {
        Some("allow" | "ask") => None,
        Some("deny") => Some(rules.switch(Effect::Off, action, "is `deny`")),
        _ => Some(rules.doubt(Effect::Off, &action.mistyped("`allow`, `ask` or `deny`"))),
    };
    rules.add(Kind::Skill, Target::Pattern(pattern.to_owned()), switch);
}
