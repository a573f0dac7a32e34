//! Gemini CLI's `skills.enabled`, `skills.disabled` and `agents.overrides`.

use camino::Utf8PathBuf;
use chimera_fs::FileKind;
use chimera_model::{Code, Diagnostic, Kind};

use super::reader::Reader;
use super::rules::{Rules, Target};
use super::setting::Setting;
use crate::catalog::place::Place;
use crate::catalog::switch::Effect;
use crate::files::layout::Layout;
use crate::files::tree::{Lister, is_clutter};

pub(super) struct Gemini;

impl Reader for Gemini {
    fn read(&self, settings: &Setting<'_>, _: &Layout<'_>, rules: &mut Rules) {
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

    fn unread(
        &self,
        _: &[&Place],
        layout: &Layout<'_>,
        _: &mut Vec<Utf8PathBuf>,
    ) -> Vec<Diagnostic> {
        let Some(dir) = layout.environment.expand("~/.gemini/extensions") else {
            return Vec::new();
        };
        let is_extension = |name: &str, kind| kind != FileKind::File && !is_clutter(name);
        if Lister::new(layout.fs, &dir).list(&dir, is_extension).is_empty() {
            return Vec::new();
        }
        let problem = "the skills, commands and agents of Gemini CLI's extensions are not read";
        let remedy = "link those that you use into Gemini CLI's own folders";
        vec![Diagnostic::new(Code::SourceNotRead, problem).with_remedy(remedy).with_path(&*dir)]
    }
}
