//! `harnesses`: a table of skills against harnesses, with each reason given once below it.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::io;

use anstyle::Style;
use chimera_interop::audit::HindranceKind;
use chimera_interop::view::{HarnessEntry, HarnessTable, Sighting};
use chimera_interop::{Harness, Kind, Scope, Utf8Path};

use crate::screen::{BAD, BOLD, CAUTION, DIM, GOOD, PLAIN, Screen};
use crate::words::{columns, count, pad};
use crate::{App, Failure};

/// The narrowest column, which has room for `off 12`.
const COLUMN: usize = 6;

pub(super) fn show(app: &mut App<'_>) -> Result<(), Failure> {
    let table = HarnessTable::new(&app.interop.compare_harnesses());
    let screen = &mut app.screen;
    if app.json {
        return Ok(screen.json(&table)?);
    }
    if table.skills.is_empty() {
        print_folders(screen)?;
    } else {
        let mut notes = Notes::default();
        for group in table.skills.chunk_by(|a, b| heading(a) == heading(b)) {
            print_group(screen, group, &mut notes)?;
        }
        notes.print(screen)?;
        print_totals(screen, &table.skills)?;
    }
    screen.diagnostics(&table.diagnostics);
    Ok(())
}

/// The part of `why` that says what each harness makes of `skill`.
pub(super) fn print_one(screen: &mut Screen<'_>, skill: &HarnessEntry) -> io::Result<()> {
    screen.line(&[])?;
    screen.line(&[(BOLD, "harnesses: "), (PLAIN, &screen.shorten(&skill.path))])?;
    let mut groups = BTreeMap::<_, Vec<Harness>>::new();
    for (&harness, seen) in &skill.seen_by {
        groups.entry((seen.cause, &seen.reason, &seen.remedy)).or_default().push(harness);
    }
    for ((cause, reason, remedy), harnesses) in groups {
        let reason = reason.as_ref().map(|reason| format!(": {reason}")).unwrap_or_default();
        let remedy = remedy.as_ref().map(|remedy| format!("; {remedy}")).unwrap_or_default();
        let label = match cause {
            Some(HindranceKind::Elsewhere) => "no",
            _ => mark(cause).1,
        };
        screen.field(label, PLAIN, &format!("{}{reason}{remedy}", names(harnesses)))?;
    }
    Ok(())
}

fn heading(skill: &HarnessEntry) -> String {
    match (skill.scope, skill.source.is_foreign()) {
        (Scope::Plugin, _) => "plugins".to_owned(),
        (_, true) => skill.source.to_string(),
        (scope, false) => format!("{} ({scope})", skill.source),
    }
}

fn mark(cause: Option<HindranceKind>) -> (Style, &'static str) {
    match cause {
        None => (GOOD, "yes"),
        Some(HindranceKind::Elsewhere) => (DIM, "-"),
        Some(HindranceKind::Copy) => (GOOD, "copy"),
        Some(HindranceKind::Unknown) => (CAUTION, "?"),
        Some(HindranceKind::SwitchedOff) => (CAUTION, "off"),
        Some(HindranceKind::Waiting) => (CAUTION, "wait"),
        Some(_) => (BAD, "no"),
    }
}

fn names(harnesses: impl IntoIterator<Item = Harness>) -> String {
    harnesses.into_iter().map(Harness::display_name).collect::<Vec<_>>().join(", ")
}

fn cell(harness: Harness, text: &str) -> String {
    pad(text, COLUMN.max(harness.as_str().len())) + " "
}

fn row(text: impl Fn(Harness) -> String) -> String {
    Harness::ALL.iter().map(|&harness| cell(harness, &text(harness))).collect()
}

/// The name comes last, so that a long one is neither cut nor moves the columns.
fn print_group<'a>(
    screen: &mut Screen<'_>,
    skills: &'a [HarnessEntry],
    notes: &mut Notes<'a>,
) -> io::Result<()> {
    let titles = row(|harness| harness.to_string());
    screen.line(&[(DIM, &titles), (BOLD, &heading(&skills[0]))])?;
    let room = screen.width().saturating_sub(titles.len());
    let is_tight = skills.iter().any(|skill| columns(skill.name.as_str()) > room);
    let mut last_plugin = None;
    for skill in skills {
        let mut name = skill.name.as_str();
        // Where names do not fit, each plugin's is given once, above its skills.
        let in_plugin = name.split_once(':').filter(|_| is_tight && skill.scope == Scope::Plugin);
        if let Some((plugin, bare)) = in_plugin {
            if last_plugin.replace(plugin) != Some(plugin) {
                screen.line(&[(BOLD, plugin), (BOLD, ":")])?;
            }
            name = bare;
        }
        let mut cells = Vec::new();
        for (&harness, seen) in &skill.seen_by {
            let (style, word) = mark(seen.cause);
            let number = notes.add(skill, harness, seen).map(|number| format!(" {number}"));
            cells.push((style, cell(harness, &format!("{word}{}", number.unwrap_or_default()))));
        }
        let cells = cells.iter().map(|(style, text)| (*style, text.as_str()));
        screen.line(&cells.chain([(PLAIN, name)]).collect::<Vec<_>>())?;
    }
    screen.line(&[])
}

/// The reasons that the table refers to, in the order of their first use.
#[derive(Default)]
struct Notes<'a> {
    numbered: Vec<Footnote<'a>>,
    numbers: HashMap<&'a str, usize>,
    /// Each remedy for a skill that is not in a harness's folders, and whom it serves.
    elsewhere: BTreeMap<(Scope, &'a str), BTreeSet<Harness>>,
    has_copy: bool,
}

struct Footnote<'a> {
    reason: &'a str,
    harnesses: BTreeSet<Harness>,
    /// The files that it holds for, by their remedy.
    files: BTreeMap<Option<&'a str>, BTreeSet<&'a Utf8Path>>,
}

impl<'a> Notes<'a> {
    /// Records why `harness` does not load `skill`, and gives the note's number if it needs one.
    fn add(
        &mut self,
        skill: &'a HarnessEntry,
        harness: Harness,
        seen: &'a Sighting,
    ) -> Option<usize> {
        let (reason, remedy) = (seen.reason.as_deref()?, seen.remedy.as_deref());
        match seen.cause? {
            HindranceKind::Copy => self.has_copy = true,
            HindranceKind::Elsewhere => {
                self.elsewhere.entry((skill.scope, remedy?)).or_default().insert(harness);
            }
            cause => {
                let number = *self.numbers.entry(reason).or_insert_with(|| {
                    let (harnesses, files) = Default::default();
                    self.numbered.push(Footnote { reason, harnesses, files });
                    self.numbered.len()
                });
                let note = &mut self.numbered[number - 1];
                note.harnesses.insert(harness);
                let files = note.files.entry(remedy).or_default();
                // These mostly hold for whole plugins, and then no file is to be mended.
                let is_of_plugin =
                    matches!(cause, HindranceKind::Unknown | HindranceKind::SwitchedOff);
                if !(is_of_plugin && skill.scope == Scope::Plugin) {
                    files.insert(&skill.path);
                }
                return Some(number);
            }
        }
        None
    }

    fn print(self, screen: &mut Screen<'_>) -> io::Result<()> {
        if self.numbered.is_empty() && self.elsewhere.is_empty() && !self.has_copy {
            return Ok(());
        }
        let indent = " ".repeat(6);
        let label = |word: &str| pad(word, indent.len());
        for (number, note) in (1..).zip(self.numbered) {
            let text = screen.shorten(format!("{}: {}", names(note.harnesses), note.reason));
            screen.wrapped((BOLD, &label(&number.to_string())), PLAIN, &text)?;
            for (remedy, files) in note.files {
                if let Some(remedy) = remedy {
                    screen.wrapped(
                        (DIM, &format!("{indent}help: ")),
                        PLAIN,
                        &screen.shorten(remedy),
                    )?;
                }
                for file in files {
                    screen.line(&[(PLAIN, &indent), (DIM, &screen.shorten(file))])?;
                }
            }
        }
        if self.has_copy {
            let text = "the harness loads another file that has the same bytes";
            screen.wrapped((BOLD, &label("copy")), PLAIN, text)?;
        }
        if !self.elsewhere.is_empty() {
            screen.wrapped(
                (BOLD, &label("-")),
                PLAIN,
                "it is not in the harness's folders; what to do depends on whose it is",
            )?;
        }
        for ((scope, remedy), harnesses) in self.elsewhere {
            let text = format!("{remedy} ({})", names(harnesses));
            screen.wrapped((DIM, &format!("{indent}{scope:<9}")), PLAIN, &text)?;
        }
        screen.line(&[])
    }
}

fn print_totals(screen: &mut Screen<'_>, skills: &[HarnessEntry]) -> io::Result<()> {
    let loaded = |harness| skills.iter().filter(|skill| skill.seen_by[&harness].loads).count();
    let all = format!("of {} loaded", count(skills.len(), "skill"));
    screen.line(&[(DIM, &row(|harness| harness.to_string()))])?;
    screen.line(&[(BOLD, &row(|harness| loaded(harness).to_string())), (PLAIN, &all)])?;
    let untried = Harness::ALL.iter().copied().filter(|harness| harness.tested_version().is_none());
    let caveat = format!("Judged from their documentation alone: {}.", names(untried));
    screen.paragraph(DIM, &caveat)
}

fn print_folders(screen: &mut Screen<'_>) -> io::Result<()> {
    screen.paragraph(PLAIN, "No harness has a skill here. They look in:")?;
    for harness in Harness::ALL {
        let dirs = [harness.project_dirs(Kind::Skill), harness.user_dirs(Kind::Skill)].concat();
        let label = format!("  {:<13}", harness.display_name());
        screen.wrapped((BOLD, &label), PLAIN, &dirs.join(", "))?;
    }
    screen
        .paragraph(DIM, "For skills that you publish, run `chimera-interop check . --for HARNESS`.")
}
