//! The things that need an owner's attention, each with what to paste.

mod files;
mod lists;

use std::collections::HashSet;
use std::io;

use chimera_interop::view::{HarnessTable, Spot, Step};
use chimera_interop::{Harness, Utf8PathBuf};

use crate::screen::{BOLD, DIM, PLAIN, Screen};

/// How many reasons, files or names stand for all of their kind.
const EXAMPLES: usize = 3;
const INDENT: &str = "    ";

/// One thing that needs attention.
pub(in crate::commands) struct Concern {
    /// What is wrong, in a line.
    pub(in crate::commands) headline: String,
    details: Vec<Detail>,
}

enum Detail {
    Text(String),
    Help(String),
    File(Utf8PathBuf),
    /// How many more there are, or where to see them.
    Aside(String),
    /// What a step does, as in `To switch it off`, and that step.
    Step(String, Step),
}

/// All that needs attention in `harnesses`, the worst first.
pub(in crate::commands) fn to_all(
    table: &HarnessTable,
    harnesses: &[Harness],
    screen: &Screen<'_>,
) -> Vec<Concern> {
    let mut concerns = files::concerns(table, harnesses, screen.rerun());
    concerns.extend(to_lists(table, harnesses, screen));
    concerns
}

/// What needs attention in their lists of skills, which no row shows.
pub(super) fn to_lists(
    table: &HarnessTable,
    harnesses: &[Harness],
    screen: &Screen<'_>,
) -> Vec<Concern> {
    lists::concerns(table, harnesses, screen)
}

pub(super) fn print<'a>(screen: &mut Screen<'_>, concerns: &'a [Concern]) -> io::Result<()> {
    for concern in concerns {
        screen.line(&[])?;
        screen.paragraph(BOLD, &concern.headline)?;
        concern.details.iter().try_for_each(|detail| print_detail(screen, detail))?;
    }
    let mut files = HashSet::new();
    let mut details = concerns.iter().flat_map(|concern| &concern.details);
    let is_second_in_file = |detail: &'a Detail| matches!(detail, Detail::Step(_, Step::Set { file, .. }) if !files.insert(file));
    if details.any(is_second_in_file) {
        screen.line(&[])?;
        let text =
            "Each setting fits its file as that is now, so run this again after pasting one.";
        screen.paragraph(PLAIN, text)?;
    }
    Ok(())
}

fn print_detail(screen: &mut Screen<'_>, detail: &Detail) -> io::Result<()> {
    match detail {
        Detail::Text(text) => screen.wrapped((PLAIN, "  "), PLAIN, &screen.shorten(text)),
        Detail::Help(text) => {
            screen.wrapped((DIM, &format!("{INDENT}help: ")), PLAIN, &screen.shorten(text))
        }
        Detail::File(path) => screen.line(&[(PLAIN, INDENT), (DIM, &screen.shorten(path))]),
        Detail::Aside(text) => screen.wrapped((PLAIN, "  "), DIM, text),
        // What is to be pasted is never wrapped or shortened.
        Detail::Step(aim, Step::Run(command)) => {
            screen.wrapped((PLAIN, "  "), DIM, &format!("{aim}:"))?;
            screen.line(&[(PLAIN, INDENT), (DIM, "$ "), (PLAIN, command)])
        }
        Detail::Step(aim, Step::Set { file, spot, text }) => {
            let file = screen.shorten(file);
            let caption = match spot {
                Spot::End => format!("{aim}, add at the end of {file}:"),
                Spot::EndOf(key) => format!("{aim}, add at the end of `{key}` in {file}:"),
                Spot::InPlaceOf(key) => format!("{aim}, replace `{key}` in {file} with:"),
            };
            screen.wrapped((PLAIN, "  "), DIM, &caption)?;
            text.lines().try_for_each(|line| screen.line(&[(PLAIN, INDENT), (PLAIN, line)]))
        }
    }
}
