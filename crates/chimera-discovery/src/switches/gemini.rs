//! Gemini CLI's `skills.enabled`, `skills.disabled` and `agents.overrides`.

use chimera_model::Kind;

use super::document::Setting;
use super::rules::{Rules, Target};
use crate::catalog::switch::Effect;
use crate::files::layout::Layout;

pub(super) fn read(settings: &Setting<'_>, _: &Layout<'_>, rules: &mut Rules) {
    rules.section(&[Kind::Skill], |rules| {
        let skills = settings.get("skills")?;
        for entry in skills.get("disabled")?.items() {
            let Some(name) = entry.text()? else { continue };
            let switch = rules.switch(Effect::Off, &entry, &format!("has `{name}`"));
            rules.add(Kind::Skill, Target::Name(name.into()), Some(switch));
        }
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
        Ok(())
    });
}
