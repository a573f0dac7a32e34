//! `harnesses`: a line for each harness, and then what needs attention or the rows that were asked for.

pub(super) mod attention;
pub(super) mod lacks;
mod reasons;
mod rows;
pub(super) mod summary;

use std::io;
use std::mem::ManuallyDrop;

use chimera_interop::view::{HarnessEntry, HarnessTable, Refusal};
use chimera_interop::{Cause, Harness, Kind};

use super::listing::Filter;
use super::sighting::{names, print_breakage, unread};
use crate::screen::{BOLD, DIM, GOOD, PLAIN, Screen};
use crate::words::count;
use crate::{App, Failure, hints};

pub(super) fn show(app: &mut App<'_>, words: &[String], is_full: bool) -> Result<(), Failure> {
    let mut table = compare(app);
    let screen = &mut app.screen;
    hints::harnesses(&mut table, screen.rerun());
    let (mut named, mut patterns) = (Vec::from(Harness::ALL), words.to_vec());
    named.retain(|harness| words.iter().any(|word| word.parse().ok() == Some(*harness)));
    patterns.retain(|word| word.parse::<Harness>().is_err());
    let harnesses = if named.is_empty() { Harness::ALL } else { &named };

    let filter = Filter::new(&patterns, screen);
    let is_shown = |entry: &HarnessEntry| {
        if patterns.is_empty() && !named.is_empty() && !is_full {
            named.iter().any(|harness| entry.seen_by[harness].is_in_folders)
        } else {
            filter.keeps(&entry.name, &entry.source)
        }
    };
    if !patterns.is_empty() && !table.skills.iter().chain(&table.agents).any(is_shown) {
        return Err(no_match(&patterns, screen).into());
    }
    if app.json {
        table.skills.retain(is_shown);
        table.agents.retain(is_shown);
        return Ok(screen.json(&*table)?);
    }

    let mut shown = Rows::of(&table);
    shown.0.retain(|(_, entry)| is_shown(entry));
    if summary::is_blank(&table) {
        print_folders(screen)?;
    } else if !patterns.is_empty() {
        rows::print(screen, &shown, harnesses)?;
        lacks::print(screen, &table, &shown, harnesses)?;
        print_breakage(screen, &table)?;
    } else if words.is_empty() && !is_full {
        print_brief(screen, &table)?;
    } else {
        summary::print(screen, &table, harnesses, harnesses)?;
        attention::print(screen, &attention::to_lists(&table, harnesses, screen))?;
        screen.line(&[])?;
        rows::print(screen, &shown, harnesses)?;
        lacks::print(screen, &table, &Rows::of(&table), harnesses)?;
        print_breakage(screen, &table)?;
    }
    screen.diagnostics(unread(&table));
    Ok(())
}

/// The process is about to end, and to free a large table takes a twentieth of its time.
pub(super) fn compare(app: &App<'_>) -> ManuallyDrop<HarnessTable> {
    let comparison = ManuallyDrop::new(app.interop.compare_harnesses());
    ManuallyDrop::new(HarnessTable::new(&comparison))
}

/// Some of a table's skills and agents.
pub(super) struct Rows<'a>(Vec<(Kind, &'a HarnessEntry)>);

impl<'a> Rows<'a> {
    pub(super) fn of(table: &'a HarnessTable) -> Rows<'a> {
        let skills = table.skills.iter().map(|entry| (Kind::Skill, entry));
        Rows(skills.chain(table.agents.iter().map(|entry| (Kind::Agent, entry))).collect())
    }

    fn of_kind(&self, kind: Kind) -> impl Iterator<Item = &'a HarnessEntry> {
        self.0.iter().filter(move |(own, _)| *own == kind).map(|&(_, entry)| entry)
    }
}

fn no_match(patterns: &[String], screen: &Screen<'_>) -> Refusal {
    let problem = format!("no harness, skill or agent matches `{}`", patterns.join("` or `"));
    let all = screen.rerun().command("harnesses --full");
    let words = Vec::from_iter(Harness::ALL.iter().map(|harness| harness.as_str())).join(", ");
    let remedy = format!("the harnesses are {words}, and `{all}` shows every skill and agent");
    Refusal::new(Cause::NotFound, problem).with_remedy(&remedy)
}

/// The screen with no rows, which speaks only of the harnesses that the owner has.
fn print_brief(screen: &mut Screen<'_>, table: &HarnessTable) -> io::Result<()> {
    let in_use = summary::in_use(table);
    summary::print(screen, table, Harness::ALL, in_use)?;
    let concerns = attention::to_all(table, in_use, screen);
    attention::print(screen, &concerns)?;
    if concerns.is_empty() {
        screen.line(&[])?;
        screen.line(&[(GOOD, "Nothing needs attention.")])?;
    }
    lacks::print(screen, table, &Rows::of(table), in_use)?;

    screen.line(&[])?;
    let mut others = Vec::from(Harness::ALL);
    others
        .retain(|&harness| !in_use.contains(&harness) && attention::is_due(table, harness, screen));
    if !others.is_empty() {
        let text = format!("More would need attention if you set up {}.", names(others));
        screen.paragraph(DIM, &text)?;
    }
    let (command, files) =
        (screen.rerun().command("harnesses"), table.skills.len() + table.agents.len());
    let hint = format!(
        "`{command} NAME` has the rows of a harness, plugin, skill or agent, and `--full` has those of {}.",
        count(files, "file")
    );
    screen.paragraph(DIM, &hint)
}

pub(super) fn print_folders(screen: &mut Screen<'_>) -> io::Result<()> {
    screen.paragraph(PLAIN, "No harness has a skill or an agent here. They look for skills in:")?;
    for harness in Harness::ALL {
        let dirs = [harness.project_dirs(Kind::Skill), harness.user_dirs(Kind::Skill)].concat();
        let label = format!("  {:<13}", harness.display_name());
        screen.wrapped((BOLD, &label), PLAIN, &dirs.join(", "))?;
    }
    let check = screen.rerun().command("check . --for all");
    screen.paragraph(DIM, &format!("For skills that you publish, run `{check}`."))
}
