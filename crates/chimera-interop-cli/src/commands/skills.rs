//! `skills list`, `skills search`, `skills show` and `skills prompt`.

use chimera_interop::config::Layer;
use chimera_interop::model::Invocation;
use chimera_interop::view::{
    FullSkillList, SkillDetail, SkillEntry, SkillList, SkillMatches, UnapprovedEntry,
};
use chimera_interop::{
    Activation, Catalog, Error, Form, Key, Kind, SearchIndex, Session, Settings, Skill, Vocabulary,
};

use super::listing::{Filter, LongList, Row, note_refused, print_lines};
use super::section;
use crate::args::{ActivationArgs, Invoker, PromptArgs, ShowArgs, SkillListArgs};
use crate::screen::{BOLD, DIM, Screen};
use crate::words::count;
use crate::{App, Failure, hints};

/// A list of more skills than this leaves a screen, and is summed up.
const MOST_UNSUMMED: usize = 24;

pub(super) fn list(app: &mut App<'_>, patterns: &[String]) -> Result<(), Failure> {
    // The process ends with this command, and freeing each skill first would take a twentieth of its time.
    let catalog = std::mem::ManuallyDrop::new(app.interop.scan_only(Kind::Skill));
    super::taint::record_descriptions(app, catalog.skills(), &[]);
    let mut list = SkillList::new(&catalog);
    let filter = Filter::new(patterns, &app.screen);
    list.skills.retain(|entry| filter.keeps(entry.skill.name(), entry.skill.source()));
    filter.narrow(&mut list.unapproved, &app.screen);
    if app.json {
        return Ok(app.screen.json(&list)?);
    }
    let rows = &rows(&list.skills);
    if rows.len() > MOST_UNSUMMED {
        let (total, command) = (total(&list.skills), app.screen.rerun().command("skills"));
        LongList { rows, total, command }.print(app, |_| Ok(()))?;
    } else {
        print_lines(&mut app.screen, rows)?;
    }
    if list.skills.is_empty() && list.unapproved.is_empty() {
        filter.note_empty(&mut app.screen, Kind::Skill);
    }
    footer(&mut app.screen, &list.unapproved, &catalog);
    Ok(())
}

pub(super) fn list_in_full(app: &mut App<'_>, args: &SkillListArgs) -> Result<(), Failure> {
    let catalog = app.interop.scan_only(Kind::Skill);
    let filter = Filter::new(&args.list.patterns, &app.screen);
    let skills = catalog.skills().iter().filter(|skill| filter.keeps(skill.name(), skill.source()));
    let mut list = FullSkillList::new(&session(app), &catalog, skills, |session, skill| {
        activate(session, skill, Vec::new(), &args.activation)
    });
    filter.narrow(&mut list.unapproved, &app.screen);
    if app.json {
        return Ok(app.screen.json(&list)?);
    }
    for (number, SkillDetail { entry, content, diagnostics, .. }) in list.skills.iter().enumerate()
    {
        if number > 0 {
            app.screen.line(&[])?;
        }
        let from = format!("  ({}, {})", entry.skill.origin().scope(), entry.skill.source());
        app.screen.line(&[(BOLD, entry.skill.name().as_str()), (DIM, &from)])?;
        app.screen.document(content)?;
        app.screen.diagnostics(diagnostics);
    }
    note_refused(&mut app.screen, &list.refused);
    if list.skills.is_empty() && list.refused.is_empty() && list.unapproved.is_empty() {
        filter.note_empty(&mut app.screen, Kind::Skill);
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
    print_lines(&mut app.screen, &rows(&matches.skills))?;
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

fn rows(entries: &[SkillEntry]) -> Vec<Row<'_>> {
    let rows = entries.iter().map(|entry @ SkillEntry { skill, .. }| Row {
        name: skill.name(),
        description: entry.description(),
        scope: skill.origin().scope(),
        source: skill.source(),
        marks: Vec::from_iter(
            (skill.invocation() == Invocation::ManualOnly).then_some("manual only"),
        ),
    });
    rows.collect()
}

fn total(entries: &[SkillEntry]) -> String {
    let commands = entries.iter().filter(|entry| entry.skill.form() == Form::Command).count();
    let skills = count(entries.len() - commands, "skill");
    if commands == 0 { skills } else { format!("{skills} and {}", count(commands, "command")) }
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

fn activate(
    session: &Session,
    skill: &Skill,
    arguments: Vec<String>,
    args: &ActivationArgs,
) -> Result<Activation, Error> {
    if let Some(id) = &args.session_id {
        session.set_session_id(id);
    }
    if let Some(effort) = args.effort {
        session.set_effort(effort);
    }
    match args.actor {
        Invoker::Owner => session.activate_as_owner(skill, arguments),
        Invoker::Model => session.activate(skill, arguments),
    }
}

pub(super) fn show(app: &mut App<'_>, args: ShowArgs) -> Result<(), Failure> {
    let ShowArgs { name, arguments, activation } = args;
    let catalog = app.interop.scan_only(Kind::Skill);
    let session = session(app);
    let skill = find(app, &catalog, &session, &name, activation.actor)?;
    let detail = SkillDetail::new(&activate(&session, skill, arguments, &activation)?, &catalog);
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
