//! Codex's `[[skills.config]]`, in which a later entry overrides an earlier one, and its limits on tools.

use camino::Utf8PathBuf;
use chimera_config::Environment;
use chimera_model::Kind;

use super::harness_settings::HarnessSettings;
use super::rules::{Author, Rules, SettingsFile, Target};
use super::setting::Setting;
use crate::catalog::switch::Effect;
use crate::files::layout::Layout;

/// The keys that take tools away, each with the tables that lead to it.
const LIMITS: [&[&str]; 9] = [
    &["sandbox_mode"],
    &["default_permissions"],
    &["mcp_servers"],
    &["web_search"],
    &["tools", "web_search"],
    &["features", "shell_tool"],
    &["features", "web_search_request"],
    &["features", "multi_agent"],
    &["features", "collab"],
];

pub(super) struct Codex;

impl HarnessSettings for Codex {
    fn read(&self, settings: &Setting<'_>, layout: &Layout<'_>, rules: &mut Rules) {
        rules.section(&[Kind::Agent], |rules| {
            let profile = settings.get("profile")?.text()?;
            let profile = profile.map(|name| settings.get("profiles")?.get(name)).transpose()?;
            for table in [settings].into_iter().chain(&profile) {
                for path in LIMITS {
                    let setting =
                        path.iter().try_fold(table.clone(), |table, key| table.get(key))?;
                    rules.limits.for_all.extend(setting.as_field(path[path.len() - 1])?);
                }
            }
            Ok(())
        });
        if !self.kinds(rules.author).contains(&Kind::Skill) {
            return;
        }
        rules.section(&[Kind::Skill], |rules| {
            for entry in settings.get("skills")?.get("config")?.items() {
                let (path, name) = (entry.get("path")?.text()?, entry.get("name")?.text()?);
                let (target, selector) = match (path, name) {
                    (Some(path), None) => match real_path(path, layout, rules) {
                        Some(real) => (Target::Path(real), path),
                        None => continue,
                    },
                    (None, Some(name)) => (Target::Name(name.into()), name),
                    // Codex ignores an entry that has both or neither.
                    _ => continue,
                };
                let enabled = entry.get("enabled")?;
                let switch = match enabled.flag() {
                    Ok(None) => continue,
                    Ok(Some(true)) => None,
                    Ok(Some(false)) => {
                        let says = format!("has `enabled = false` for `{selector}`");
                        Some(rules.switch(Effect::Off, &entry, &says))
                    }
                    Err(mistyped) => Some(rules.doubt(Effect::Off, &mistyped)),
                };
                rules.add(Kind::Skill, target, switch);
            }
            Ok(())
        });
    }

    /// Codex takes no switch for a skill from a project.
    fn kinds(&self, author: Author) -> &'static [Kind] {
        if author == Author::Repository { &[Kind::Agent] } else { Kind::ALL }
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

/// A relative path starts at the settings file, and `~` is the home whatever `CODEX_HOME` says.
fn real_path(written: &str, layout: &Layout<'_>, rules: &Rules) -> Option<Utf8PathBuf> {
    let path = match written.strip_prefix("~/") {
        Some(rest) => layout.environment.home()?.join(rest),
        None => rules.file.parent()?.join(written),
    };
    layout.fs.resolve(&path).ok()
}
