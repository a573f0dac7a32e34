//! The things that need an owner's attention, each with what to paste.

mod files;
mod lists;

use std::collections::HashSet;
use std::io;

use chimera_interop::view::{HarnessTable, Spot, Step};
use chimera_interop::{Harness, Utf8PathBuf};

pub(super) use self::lists::concerns as to_lists;
use crate::commands::sighting;
use crate::screen::{BOLD, DIM, PLAIN, Screen};
use crate::words::count;

/// How many reasons, files or names stand for all of their kind.
const EXAMPLES: usize = 3;
const INDENT: &str = "    ";
const PASTING: &str =
    "Each setting fits its file as that is now, so run this again after pasting one.";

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
    /// The same, for a step that takes a skill or a plugin off a list.
    Drop(String, Step),
}

/// All that needs attention in `harnesses`, the worst first.
pub(in crate::commands) fn to_all(
    table: &HarnessTable,
    harnesses: &[Harness],
    screen: &Screen<'_>,
) -> Vec<Concern> {
    let mut concerns = Vec::from_iter(unread(table));
    concerns.extend(files::concerns(table, harnesses, screen.rerun()));
    concerns.extend(to_lists(table, harnesses, screen));
    concerns
}

/// Whether anything needs attention in `harness` itself.
pub(super) fn is_due(table: &HarnessTable, harness: Harness, screen: &Screen<'_>) -> bool {
    !files::concerns(table, &[harness], screen.rerun()).is_empty()
        || !to_lists(table, &[harness], screen).is_empty()
}

/// A settings file that cannot be read counts as switching all off, although its harness may read it.
fn unread(table: &HarnessTable) -> Option<Concern> {
    let problems = Some(sighting::unread(table).count()).filter(|&all| all > 0)?;
    Some(Concern {
        headline: format!("These figures may be wrong, because of {}", count(problems, "problem")),
        details: vec![Detail::Aside("Each is given at the end, on standard error.".into())],
    })
}

pub(super) fn print(screen: &mut Screen<'_>, concerns: &[Concern]) -> io::Result<()> {
    for concern in concerns {
        screen.line(&[])?;
        screen.paragraph(BOLD, &concern.headline)?;
        concern.details.iter().try_for_each(|detail| print_detail(screen, detail))?;
    }
    let details = || concerns.iter().flat_map(|concern| &concern.details);
    let mut notes = Vec::new();
    if details().any(|detail| matches!(detail, Detail::Drop(..))) {
        let (mcp, own) = (screen.rerun().setting("mcp"), screen.host_dir());
        notes.push(format!(
            "What you drop in one harness, `{mcp}` may no longer serve to another. To keep a skill \
            out of every list and still have it found, move it to {own}/skills and serve it."
        ));
    }
    let mut files = HashSet::new();
    let mut steps = details().filter_map(|detail| match detail {
        Detail::Step(_, step) | Detail::Drop(_, step) => Some(step),
        _ => None,
    });
    if steps.any(|step| matches!(step, Step::Set { file, .. } if !files.insert(file))) {
        notes.push(PASTING.to_owned());
    }
    for note in notes {
        screen.line(&[])?;
        screen.paragraph(PLAIN, &note)?;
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
        Detail::Step(aim, step) | Detail::Drop(aim, step) => print_step(screen, aim, step),
    }
}

/// What is to be pasted is never wrapped or shortened.
fn print_step(screen: &mut Screen<'_>, aim: &str, step: &Step) -> io::Result<()> {
    match step {
        Step::Run(command) => {
            screen.wrapped((PLAIN, "  "), DIM, &format!("{aim}:"))?;
            screen.line(&[(PLAIN, INDENT), (DIM, "$ "), (PLAIN, command)])
        }
        Step::Set { file, spot, text } => {
            let file = screen.shorten(file);
            let caption = match spot {
                Spot::End => format!("{aim}, add at the end of {file}:"),
                Spot::EndOf(key) => format!("{aim}, add at the end of `{key}` in {file}:"),
                Spot::InPlaceOf(key) => format!("{aim}, replace `{key}` in {file} with:"),
                _ => format!("{aim}, put into {file}:"),
            };
            screen.wrapped((PLAIN, "  "), DIM, &caption)?;
            text.lines().try_for_each(|line| screen.line(&[(PLAIN, INDENT), (PLAIN, line)]))
        }
        _ => Ok(()),
    }
}
