//! OpenCode's `agent` table and its `skill` permission, in which the last match wins.

use camino::Utf8PathBuf;
use chimera_model::{Code, Diagnostic, Form, Harness, Kind, Value};
use wildmatch::WildMatch;

use super::reader::Reader;
use super::rules::{Rules, Target};
use super::setting::{Mistyped, Setting};
use super::territory::settings_files;
use crate::catalog::place::Place;
use crate::catalog::switch::Effect;
use crate::files::document;
use crate::files::layout::Layout;

pub(super) struct OpenCode;

impl Reader for OpenCode {
    fn read(&self, settings: &Setting<'_>, _: &Layout<'_>, rules: &mut Rules) {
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

    /// Its settings can define commands and agents, so they matter even if its folders are empty.
    fn unread(
        &self,
        places: &[&Place],
        layout: &Layout<'_>,
        consulted: &mut Vec<Utf8PathBuf>,
    ) -> Vec<Diagnostic> {
        let places = places.iter().filter(|place| place.form() != Some(Form::Folder));
        let mut notes = Vec::new();
        for (path, origin) in settings_files(Harness::OpenCode, layout, Vec::new()) {
            let beside: Vec<_> = places.clone().filter(|it| it.scope() == origin.scope()).collect();
            if !beside.is_empty()
                && let Ok(settings) = document::read(layout.fs, &path, &origin, consulted)
            {
                let found =
                    beside.iter().filter_map(|place| inline(&Setting::root(&settings), place));
                notes.extend(found.map(|note| note.with_path(&*path)));
            }
        }
        notes
    }
}

/// A note if `settings` define what `place` is searched for, which is commands or agents.
fn inline(settings: &Setting<'_>, place: &Place) -> Option<Diagnostic> {
    let (tables, folder): (&[&str], _) = match place.kind() {
        Kind::Skill => (&["command", "commands"], "commands"),
        _ => (&["agent"], "agents"),
    };
    let is_more_than_a_switch = |(_, entry): &(&str, Setting<'_>)| {
        entry.fields().is_ok_and(|fields| fields.iter().any(|(key, _)| *key != "disable"))
    };
    let table = tables.iter().find(|table| {
        let entries = settings.get(table).and_then(|table| table.fields());
        entries.is_ok_and(|entries| entries.iter().any(is_more_than_a_switch))
    })?;
    let problem = format!("what the `{table}` table defines is not read");
    let remedy = format!("move each entry to a file in OpenCode's `{folder}` folder");
    Some(Diagnostic::new(Code::SourceNotRead, problem).with_remedy(remedy))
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
