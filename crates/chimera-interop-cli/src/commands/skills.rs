//! `skills list`, `skills show` and `skills prompt`.

use chimera_interop::config::Layer;
use chimera_interop::model::limits::DESCRIPTION_CHARS;
use chimera_interop::model::{Invocation, text};
use chimera_interop::view::{SkillDetail, SkillEntry, SkillList};
use chimera_interop::{Key, Kind, Vocabulary};

use super::section;
use crate::args::{ActivationArgs, Invoker, PromptArgs};
use crate::screen::{BOLD, DIM, PLAIN};
use crate::words::{columns, cut, pad};
use crate::{App, Failure};

/// One long name should not push every description off the screen.
const NAME_COLUMNS: usize = 24;
/// A description that would get less room than this takes a line of its own.
const DESCRIPTION_COLUMNS: usize = 16;

pub(super) fn list(app: &mut App<'_>) -> Result<(), Failure> {
    // The process ends with this command, and freeing each skill first would take a twentieth of its time.
    let catalog = std::mem::ManuallyDrop::new(app.interop.scan_only(Kind::Skill));
    super::taint::record_descriptions(app, catalog.skills(), &[]);
    let list = SkillList::new(&catalog);
    if app.json {
        return Ok(app.screen.json(&list)?);
    }
    let widths = list.skills.iter().map(|entry| columns(entry.skill.name().as_str()));
    let name_width = widths.max().unwrap_or(0).min(NAME_COLUMNS);
    for SkillEntry { skill, .. } in &list.skills {
        let name = pad(skill.name().as_str(), name_width) + "  ";
        let mut labels = String::new();
        if skill.invocation() == Invocation::ManualOnly {
            labels += "  (manual only)";
        }
        if skill.source().is_foreign() {
            labels += &format!("  (source: {})", skill.source());
        }
        let description = text::one_line(skill.description());
        let description = match app.screen.cut_width() {
            Some(width) => {
                let room = width.saturating_sub(columns(&name) + columns(&labels));
                if room < DESCRIPTION_COLUMNS {
                    app.screen.line(&[(BOLD, skill.name().as_str()), (DIM, &labels)])?;
                    app.screen.line(&[(PLAIN, "  "), (PLAIN, &cut(&description, width - 2))])?;
                    continue;
                }
                cut(&description, room)
            }
            None => text::shorten(&description, DESCRIPTION_CHARS).into_owned(),
        };
        app.screen.line(&[(BOLD, &name), (PLAIN, &description), (DIM, &labels)])?;
    }
    super::review::note_unapproved(&mut app.screen, &list.unapproved);
    if list.skills.is_empty() && list.unapproved.is_empty() {
        app.screen.aside(
            BOLD,
            "no skills",
            "run `chimera-interop` to see where they are looked for",
        );
    }
    // An owner who has switched them off has no need of the hint.
    let settings = catalog.settings();
    if !settings.scan_foreign() && settings.layers(&Key::ScanForeign) == [Layer::Default] {
        let hint = "other harnesses' skills are off; run `chimera-interop config enable-all`";
        app.screen.aside(BOLD, "note", hint);
    }
    app.screen.summary(&list.diagnostics);
    Ok(())
}

pub(super) fn show(app: &mut App<'_>, args: ActivationArgs) -> Result<(), Failure> {
    let ActivationArgs { name, arguments, actor, session_id, effort } = args;
    let catalog = app.interop.scan_only(Kind::Skill);
    let skill = catalog.skill(&name)?;
    // A rule can remove the `Skill` tool only from a session that offers it.
    let session = app.session(Vocabulary::Claude.tools(["Skill"]));
    if let Some(id) = session_id {
        session.set_session_id(id);
    }
    if let Some(effort) = effort {
        session.set_effort(effort);
    }
    let activation = match actor {
        Invoker::Owner => session.activate_as_owner(skill, arguments)?,
        Invoker::Model => session.activate(skill, arguments)?,
    };
    let detail = SkillDetail::new(&activation, &catalog);
    if app.json {
        return Ok(app.screen.json(&detail)?);
    }
    app.screen.document(&detail.content)?;
    app.screen.diagnostics(&detail.diagnostics);
    Ok(())
}

pub(super) fn prompt(app: &mut App<'_>, args: &PromptArgs) -> Result<(), Failure> {
    let catalog = app.interop.scan_only(Kind::Skill);
    let session = app.session([]);
    section::print(app, args, &catalog, |listing| session.skills_section(catalog.skills(), listing))
}
