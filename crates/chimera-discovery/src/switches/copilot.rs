//! Copilot's `disabledSkills`, `ignoredSkillsLocations` and `subagents.disabledSubagents`.

use camino::Utf8PathBuf;
use chimera_config::Environment;
use chimera_model::Kind;

use super::harness_settings::HarnessSettings;
use super::rules::{Author, Rules, SettingsFile, Target};
use super::setting::Setting;
use crate::catalog::switch::Effect;
use crate::files::layout::Layout;

pub(super) struct Copilot;

impl HarnessSettings for Copilot {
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

    fn kinds(&self, _: Author) -> &'static [Kind] {
        Kind::ALL
    }

    fn variables(&self, _: &Environment) -> Vec<(&'static str, String)> {
        Vec::new()
    }

    fn more_files(&self, _: &Layout<'_>, _: &mut Vec<Utf8PathBuf>) -> Vec<SettingsFile> {
        Vec::new()
    }

    fn plugin_file(&self) -> Option<&'static str> {
        None
    }
}
