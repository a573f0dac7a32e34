//! Skills and agents against harnesses, with each reason given once below them.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};
use std::io;

use chimera_interop::audit::HindranceKind;
use chimera_interop::view::HarnessEntry;
use chimera_interop::{Harness, Kind, Scope};

use super::Rows;
use super::reasons::Reasons;
use crate::commands::sighting::{explain, mark, names};
use crate::screen::{BOLD, DIM, PLAIN, Screen};
use crate::words::{columns, pad};

/// The narrowest column, which has room for `off 12`.
const COLUMN: usize = 6;
const INDENT: &str = "      ";

/// The marks that no numbered reason explains.
const LEGEND: [(&str, &str); 5] = [
    ("lax", "the harness loads the file, but ignores a restriction in it"),
    ("cut", "the harness loads the skill, but shortens or drops its description"),
    ("omit", "the harness loads the skill, but leaves it out of its list"),
    ("copy", "the harness loads another that has all the same files, or the same source"),
    ("-", "it is not in the harness's folders; what to do depends on whose it is"),
];

/// Prints `rows`, with a column for each of `harnesses`.
pub(super) fn print(
    screen: &mut Screen<'_>,
    rows: &Rows<'_>,
    harnesses: &[Harness],
) -> io::Result<()> {
    let mut notes = Notes::default();
    let groups = rows.0.chunk_by(|a, b| a.0 == b.0 && heading(a.0, a.1) == heading(b.0, b.1));
    for (number, group) in groups.enumerate() {
        if number > 0 {
            screen.line(&[])?;
        }
        print_group(screen, group, harnesses, &mut notes)?;
    }
    notes.print(screen)
}

fn heading(kind: Kind, entry: &HarnessEntry) -> String {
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

/// The name comes last, so that a long one is neither cut nor moves the columns.
fn print_group<'a>(
    screen: &mut Screen<'_>,
    group: &[(Kind, &'a HarnessEntry)],
    harnesses: &[Harness],
    notes: &mut Notes<'a>,
) -> io::Result<()> {
    let titles = String::from_iter(harnesses.iter().map(|&own| cell(own, own.as_str())));
    screen.line(&[(DIM, &titles), (BOLD, &heading(group[0].0, group[0].1))])?;
    let room = screen.width().saturating_sub(titles.len());
    let is_tight = group.iter().any(|(_, entry)| columns(entry.name.as_str()) > room);
    let mut last_plugin = None;
    for &(kind, entry) in group {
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
        for &harness in harnesses {
            let (style, word) = mark(&entry.seen_by[&harness]);
            notes.marks.insert(word);
            let number = notes.add(kind, entry, harness).map(|number| format!(" {number}"));
            cells.push((style, cell(harness, &format!("{word}{}", number.unwrap_or_default()))));
        }
        let cells = cells.iter().map(|(style, text)| (*style, text.as_str()));
        screen.line(&cells.chain([(PLAIN, name)]).collect::<Vec<_>>())?;
    }
    Ok(())
}

/// All that the rows refer to.
#[derive(Default)]
struct Notes<'a> {
    reasons: Reasons<'a>,
    marks: BTreeSet<&'static str>,
    /// Each remedy for a file that is not in a harness's folders, and whom it serves.
    elsewhere: BTreeMap<(Sort, Cow<'a, str>), BTreeSet<Harness>>,
}

/// The files that share a remedy for not being in a harness's folders.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Sort {
    Skills(Scope),
    Agents,
}

impl<'a> Notes<'a> {
    /// Records why `harness` does not load `entry` whole, and gives the note's number if it needs one.
    fn add(&mut self, kind: Kind, entry: &'a HarnessEntry, harness: Harness) -> Option<usize> {
        let seen = &entry.seen_by[&harness];
        let names_file = match seen.cause {
            Some(HindranceKind::Copy) => return None,
            Some(HindranceKind::Elsewhere) => {
                let sort =
                    if kind == Kind::Skill { Sort::Skills(entry.scope) } else { Sort::Agents };
                self.elsewhere.entry((sort, explain(seen)?.1?)).or_default().insert(harness);
                return None;
            }
            // These mostly hold for whole plugins, and then no file is to be mended.
            Some(HindranceKind::Unknown | HindranceKind::SwitchedOff) => {
                entry.scope != Scope::Plugin
            }
            // One harness's version of an agent is no fault in another's.
            Some(HindranceKind::Namesake) => kind == Kind::Skill,
            Some(_) => true,
            None => false,
        };
        Some(self.reasons.add(entry, harness, names_file.then_some(&entry.path))? + 1)
    }

    fn print(self, screen: &mut Screen<'_>) -> io::Result<()> {
        let legend = Vec::from_iter(LEGEND.iter().filter(|(mark, _)| self.marks.contains(mark)));
        if self.reasons.all.is_empty() && legend.is_empty() {
            return Ok(());
        }
        screen.line(&[])?;
        let label = |word: &str| pad(word, INDENT.len());
        for (number, reason) in (1..).zip(&self.reasons.all) {
            let sentence = screen.shorten(reason.sentence());
            screen.wrapped((BOLD, &label(&number.to_string())), PLAIN, &sentence)?;
            for (remedy, files) in &reason.files {
                if let Some(remedy) = remedy {
                    let help = format!("{INDENT}help: ");
                    screen.wrapped((DIM, &help), PLAIN, &screen.shorten(remedy))?;
                }
                for file in files {
                    screen.line(&[(PLAIN, INDENT), (DIM, &screen.shorten(file))])?;
                }
            }
        }
        for (mark, meaning) in legend {
            screen.wrapped((BOLD, &label(mark)), PLAIN, meaning)?;
        }
        for ((sort, remedy), harnesses) in self.elsewhere {
            let sort = if let Sort::Skills(scope) = sort { scope.as_str() } else { "agent" };
            let text = format!("{remedy} ({})", names(harnesses));
            screen.wrapped((DIM, &format!("{INDENT}{sort:<9}")), PLAIN, &text)?;
        }
        Ok(())
    }
}
