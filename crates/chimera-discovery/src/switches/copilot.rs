//! Copilot's `disabledSkills`, `ignoredSkillsLocations` and `subagents.disabledSubagents`.

use chimera_model::Kind;

use super::reader::Reader;
use super::rules::{Rules, Target};
use super::setting::Setting;
use crate::catalog::switch::Effect;
use crate::files::layout::Layout;

pub(super) struct Copilot;

impl Reader for Copilot {
    fn read(&self, settings: &Setting<'_>, layout: &Layout<'_>, rules: &mut Rules) {
        rules.section(&[Kind::Skill], |rules| {
            rules.add_names(Kind::Skill, &settings.get("disabledSkills")?)?;
            for entry in settings.get("ignoredSkillsLocations")?.items() {
                let Some(written) = entry.text()? else { continue };
                let switch = rules.switch(Effect::Off, &entry, &format!("has `{written}`"));
                let Some(dir) = layout.environment.expand(written) else { continue };
                let dir = layout.project.join(dir);
                for dir in layout.fs.resolve(&dir).into_iter().chain([dir]) {
                    rules.add(Kind::Skill, Target::Below(dir), Some(switch.clone()));
                }
            }
            Ok(())
        });
        rules.section(&[Kind::Agent], |rules| {
            rules.add_names(Kind::Agent, &settings.get("subagents")?.get("disabledSubagents")?)
        });
    }
}
