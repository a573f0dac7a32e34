//! `skills list`, `skills search`, `skills show` and `skills prompt`.

use chimera_interop::config::Layer;
use chimera_interop::model::Invocation;
use chimera_interop::view::{SkillDetail, SkillEntry, SkillList, SkillMatches, UnapprovedEntry};
use chimera_interop::{Catalog, Key, Kind, SearchIndex, Session, Settings, Skill, Vocabulary};
use chimera_model::limits::DESCRIPTION_CHARS;
use chimera_model::text;

use super::section;
use crate::args::{ActivationArgs, Invoker, PromptArgs};
use crate::screen::{BOLD, DIM, PLAIN, Screen};
use crate::words::{columns, cut, pad};
use crate::{App, Failure, hints};

/// One long name should not push every description off the screen.
const NAME_COLUMNS: usize = 24;
/// A description that would get less room than this takes a line of its own.
const DESCRIPTION_COLUMNS: usize = 16;

pub(super) fn list(app: &mut App<'_>) -> Result<(), Failure> {
    // The process ends with this command, and freeing each skill first would take a twentieth of its time.
    let catalog = std::mem::ManuallyDrop::new(app.interop.scan_only(Kind::Skill));
    super::taint::record_descriptions(app, catalog.skills(), &[]);
    let mut list = SkillList::new(&catalog);
    hints::unapproved(&mut list.unapproved, app.screen.rerun());
    if app.json {
        return Ok(app.screen.json(&list)?);
    }
    table(app, &list.skills)?;
    if list.skills.is_empty() && list.unapproved.is_empty() {
        app.screen.aside(BOLD, "no skills", &hints::where_to_look(app.screen.rerun()));
    }
    footer(&mut app.screen, &list.unapproved, &catalog);
    Ok(())
}

pub(super) fn search(app: &mut App<'_>, query: &str, limit: usize) -> Result<(), Failure> {
    let catalog = app.interop.scan_only(Kind::Skill);
    let matches = session(app).search_skills(&SearchIndex::new(catalog.skills()), query, limit);
    let mut matches = SkillMatches::new(&matches, &catalog);
    hints::unapproved(&mut matches.unapproved, app.screen.rerun());
    if app.json {
        return Ok(app.screen.json(&matches)?);
    }
    table(app, &matches.skills)?;
    if matches.skills.is_empty() {
        let hint = format!(
            "try other words; `{}` shows every skill",
            app.screen.rerun().command("skills")
        );
        app.screen.aside(BOLD, "no match", &hint);
    }
    footer(&mut app.screen, &matches.unapproved, &catalog);
    Ok(())
}

fn table(app: &mut App<'_>, entries: &[SkillEntry]) -> Result<(), Failure> {
    let widths = entries.iter().map(|entry| columns(entry.skill.name().as_str()));
    let name_width = widths.max().unwrap_or(0).min(NAME_COLUMNS);
    for entry @ SkillEntry { skill, .. } in entries {
        let name = pad(skill.name().as_str(), name_width) + "  ";
        let mut labels = String::new();
        if skill.invocation() == Invocation::ManualOnly {
            labels += "  (manual only)";
        }
        if skill.source().is_foreign() {
            labels += &format!("  (source: {})", skill.source());
        }
        let description = text::one_line(entry.description());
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
    Ok(())
}

/// Says below a table what it lacks.
fn footer(screen: &mut Screen<'_>, unapproved: &[UnapprovedEntry], catalog: &Catalog) {
    super::review::note_unapproved(screen, unapproved);
    if are_others_unasked(catalog.settings()) {
        let switch = screen.rerun().setting("config enable-all");
        screen.aside(BOLD, "note", &format!("other harnesses' skills are off; run `{switch}`"));
    }
    screen.summary(catalog.diagnostics());
}

/// Whether other harnesses' skills are off by default. An owner who has switched them off needs no hint.
pub(super) fn are_others_unasked(settings: &Settings) -> bool {
    !settings.scan_foreign() && settings.layers(&Key::ScanForeign) == [Layer::Default]
}

/// A rule can remove the `Skill` tool only from a session that offers it.
pub(super) fn session(app: &App<'_>) -> Session {
    app.session(Vocabulary::Claude.tools(["Skill"]))
}

pub(super) fn find<'c>(
    app: &App<'_>,
    catalog: &'c Catalog,
    session: &Session,
    name: &str,
    actor: Invoker,
) -> Result<&'c Skill, Failure> {
    Ok(match actor {
        Invoker::Owner => {
            catalog.skill(name).map_err(|error| hints::owners_lookup(error, app.screen.rerun()))?
        }
        Invoker::Model => session.find_skill(catalog, name)?,
    })
}

pub(super) fn show(app: &mut App<'_>, args: ActivationArgs) -> Result<(), Failure> {
    let ActivationArgs { name, arguments, actor, session_id, effort } = args;
    let catalog = app.interop.scan_only(Kind::Skill);
    let session = session(app);
    let skill = find(app, &catalog, &session, &name, actor)?;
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

pub(super) fn prompt(
    app: &mut App<'_>,
    args: &PromptArgs,
    query: Option<&str>,
) -> Result<(), Failure> {
    let catalog = app.interop.scan_only(Kind::Skill);
    let session = session(app);
    section::print(app, args, &catalog, |listing| match query {
        Some(query) => {
            session.skills_section_for(&SearchIndex::new(catalog.skills()), query, listing)
        }
        None => session.skills_section(catalog.skills(), listing),
    })
}
