//! `harnesses`: a table of skills and agents against harnesses, with each reason given once below it.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::io;

use chimera_interop::audit::HindranceKind;
use chimera_interop::view::{HarnessEntry, HarnessTable};
use chimera_interop::{Code, Harness, Kind, Scope, Utf8Path};

use super::sighting::{explain, mark, names, print_breakage};
use crate::screen::{BOLD, DIM, PLAIN, Screen};
use crate::words::{columns, count, pad};
use crate::{App, Failure, hints};

/// The narrowest column, which has room for `off 12`.
const COLUMN: usize = 6;

pub(super) fn show(app: &mut App<'_>) -> Result<(), Failure> {
    let mut table = HarnessTable::new(&app.interop.compare_harnesses());
    hints::harnesses(&mut table, app.screen.rerun());
    let screen = &mut app.screen;
    if app.json {
        return Ok(screen.json(&table)?);
    }
    let mut kinds = vec![(Kind::Skill, &table.skills), (Kind::Agent, &table.agents)];
    kinds.retain(|(_, entries)| !entries.is_empty());
    if kinds.is_empty() {
        print_folders(screen)?;
    } else {
        let mut notes = Notes::default();
        for &(kind, entries) in &kinds {
            for group in entries.chunk_by(|a, b| heading(a, kind) == heading(b, kind)) {
                print_group(screen, kind, group, &mut notes)?;
            }
        }
        notes.print(screen)?;
        print_totals(screen, &kinds)?;
    }
    print_breakage(screen, &table)?;
    screen
        .diagnostics(table.diagnostics.iter().filter(|found| found.code() != Code::HarnessBreaks));
    Ok(())
}

fn heading(entry: &HarnessEntry, kind: Kind) -> String {
    match (entry.scope, entry.source.is_foreign(), kind) {
        (Scope::Plugin, _, Kind::Skill) => "plugins".to_owned(),
        (Scope::Plugin, ..) => "plugins' agents".to_owned(),
        (_, true, _) => entry.source.to_string(),
        (scope, false, Kind::Skill) => format!("{} ({scope})", entry.source),
        (scope, false, _) => format!("{} ({scope} agents)", entry.source),
    }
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
    kind: Kind,
    entries: &'a [HarnessEntry],
    notes: &mut Notes<'a>,
) -> io::Result<()> {
    let titles = row(|harness| harness.to_string());
    screen.line(&[(DIM, &titles), (BOLD, &heading(&entries[0], kind))])?;
    let room = screen.width().saturating_sub(titles.len());
    let is_tight = entries.iter().any(|entry| columns(entry.name.as_str()) > room);
    let mut last_plugin = None;
    for entry in entries {
        let mut name = entry.name.as_str();
        // Where names do not fit, each plugin's is given once, above its rows.
        let in_plugin = name.split_once(':').filter(|_| is_tight && entry.scope == Scope::Plugin);
        if let Some((plugin, bare)) = in_plugin {
            if last_plugin.replace(plugin) != Some(plugin) {
                screen.line(&[(BOLD, plugin), (BOLD, ":")])?;
            }
            name = bare;
        }
        let mut cells = Vec::new();
        for (&harness, seen) in &entry.seen_by {
            let (style, word) = mark(seen);
            let number = notes.add(kind, entry, harness).map(|number| format!(" {number}"));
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
    /// By reason. Each harness has its own way to restrict, so for `lax` the remedy counts too.
    numbers: HashMap<(Cow<'a, str>, Option<Cow<'a, str>>), usize>,
    /// Each remedy for a file that is not in a harness's folders, and whom it serves.
    elsewhere: BTreeMap<(Sort, Cow<'a, str>), BTreeSet<Harness>>,
    has_copy: bool,
    has_lax: bool,
}

/// The files that share a remedy for not being in a harness's folders.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Sort {
    Skills(Scope),
    Agents,
}

struct Footnote<'a> {
    reason: Cow<'a, str>,
    harnesses: BTreeSet<Harness>,
    /// The files that it holds for, by their remedy.
    files: BTreeMap<Option<Cow<'a, str>>, BTreeSet<&'a Utf8Path>>,
}

impl<'a> Notes<'a> {
    /// Records why `harness` does not load `entry` whole, and gives the note's number if it needs one.
    fn add(&mut self, kind: Kind, entry: &'a HarnessEntry, harness: Harness) -> Option<usize> {
        let seen = &entry.seen_by[&harness];
        let (mut reason, remedy) = explain(seen)?;
        let names_file = match seen.cause {
            Some(HindranceKind::Copy) => {
                self.has_copy = true;
                return None;
            }
            Some(HindranceKind::Elsewhere) => {
                let sort =
                    if kind == Kind::Skill { Sort::Skills(entry.scope) } else { Sort::Agents };
                self.elsewhere.entry((sort, remedy?)).or_default().insert(harness);
                return None;
            }
            // These mostly hold for whole plugins, and then no file is to be mended.
            Some(HindranceKind::Unknown | HindranceKind::SwitchedOff) => {
                entry.scope != Scope::Plugin
            }
            Some(HindranceKind::Breaks) => {
                reason = format!("it will not start, since in this agent {reason}").into();
                true
            }
            // One harness's version of an agent is no fault in another's.
            Some(HindranceKind::Namesake) => kind == Kind::Skill,
            Some(_) => true,
            None => {
                self.has_lax = true;
                false
            }
        };
        let key = (reason, remedy.clone().filter(|_| seen.loads));
        let number = *self.numbers.entry(key).or_insert_with_key(|(reason, _)| {
            let (harnesses, files) = Default::default();
            self.numbered.push(Footnote { reason: reason.clone(), harnesses, files });
            self.numbered.len()
        });
        let note = &mut self.numbered[number - 1];
        note.harnesses.insert(harness);
        note.files.entry(remedy).or_default().extend(names_file.then_some(&*entry.path));
        Some(number)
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
        if self.has_lax {
            let text = "the harness loads the file, but ignores a restriction in it";
            screen.wrapped((BOLD, &label("lax")), PLAIN, text)?;
        }
        if self.has_copy {
            let text = "the harness loads another file that has the same bytes, or the same source";
            screen.wrapped((BOLD, &label("copy")), PLAIN, text)?;
        }
        if !self.elsewhere.is_empty() {
            screen.wrapped(
                (BOLD, &label("-")),
                PLAIN,
                "it is not in the harness's folders; what to do depends on whose it is",
            )?;
        }
        for ((sort, remedy), harnesses) in self.elsewhere {
            let sort = if let Sort::Skills(scope) = sort { scope.as_str() } else { "agent" };
            let text = format!("{remedy} ({})", names(harnesses));
            screen.wrapped((DIM, &format!("{indent}{sort:<9}")), PLAIN, &text)?;
        }
        screen.line(&[])
    }
}

fn print_totals(screen: &mut Screen<'_>, kinds: &[(Kind, &Vec<HarnessEntry>)]) -> io::Result<()> {
    screen.line(&[(DIM, &row(|harness| harness.to_string()))])?;
    for (kind, entries) in kinds {
        let loaded = |harness| entries.iter().filter(|entry| entry.seen_by[&harness].loads).count();
        let all = format!("of {} loaded", count(entries.len(), kind.as_str()));
        screen.line(&[(BOLD, &row(|harness| loaded(harness).to_string())), (PLAIN, &all)])?;
    }
    screen.paragraph(DIM, "Judged from documentation alone: Cursor, and Claude Code's skills.")
}

fn print_folders(screen: &mut Screen<'_>) -> io::Result<()> {
    screen.paragraph(PLAIN, "No harness has a skill or an agent here. They look for skills in:")?;
    for harness in Harness::ALL {
        let dirs = [harness.project_dirs(Kind::Skill), harness.user_dirs(Kind::Skill)].concat();
        let label = format!("  {:<13}", harness.display_name());
        screen.wrapped((BOLD, &label), PLAIN, &dirs.join(", "))?;
    }
    screen
        .paragraph(DIM, "For skills that you publish, run `chimera-interop check . --for HARNESS`.")
}
