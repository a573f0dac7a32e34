//! The first screen: what the owner has in each harness, and the one next step.

use std::io;

use chimera_interop::view::{HarnessTable, Overview};
use chimera_interop::{Code, Harness, Kind, Scope};

use super::harnesses::{Rows, attention, lacks, print_folders, summary};
use crate::screen::{BOLD, CAUTION, DIM, GOOD, PLAIN, Screen};
use crate::words::{count, cut, enumerate};
use crate::{App, Failure};

/// With this many things that need attention, the screen still has at most 24 lines.
const MOST_HEADLINES: usize = 6;

pub(super) fn show(app: &mut App<'_>) -> Result<(), Failure> {
    if app.json {
        return super::sources::show(app);
    }
    let table = HarnessTable::new(&app.interop.compare_harnesses());
    let (screen, scan) = (&mut app.screen, Overview::new(&app.interop.scan()));
    let in_use = summary::in_use(&table);
    let concerns = attention::to_all(&table, in_use, screen);
    let mut headlines = Vec::from_iter(concerns.into_iter().map(|concern| concern.headline));
    let unread =
        table.diagnostics.iter().filter(|found| found.code() != Code::HarnessBreaks).count();
    if unread > 0 {
        headlines
            .insert(0, format!("The figures may be off, because of {}", count(unread, "problem")));
    }

    let next = if summary::is_blank(&table) {
        print_folders(screen)?;
        (!headlines.is_empty()).then_some(("harnesses", "what could not be read"))
    } else {
        summary::print(screen, &table, Harness::ALL, in_use)?;
        print_headlines(screen, &headlines)?;
        Some(if !headlines.is_empty() {
            ("harnesses", "what to paste for each")
        } else if !lacks::find(&table, &Rows::of(&table), in_use).is_empty() {
            ("harnesses", "how to give each what the others have")
        } else {
            ("harnesses --full", "each skill and agent")
        })
    };
    screen.line(&[])?;
    print_scan(screen, &scan)?;
    let next =
        if scan.unapproved.is_empty() { next } else { Some(("review", "what is held back")) };
    let (words, aim) = next.unwrap_or(("--help", "what else this can do"));
    screen.line(&[])?;
    let command = screen.rerun().command(words);
    screen.line(&[(BOLD, "Next: "), (PLAIN, &command), (DIM, &format!("  # {aim}"))])?;
    screen.summary(&scan.diagnostics);
    Ok(())
}

fn print_headlines(screen: &mut Screen<'_>, headlines: &[String]) -> io::Result<()> {
    screen.line(&[])?;
    if headlines.is_empty() {
        return screen.line(&[(GOOD, "Nothing needs attention.")]);
    }
    screen.line(&[(CAUTION, "Needs attention")])?;
    let shown = if headlines.len() > MOST_HEADLINES { MOST_HEADLINES - 1 } else { MOST_HEADLINES };
    for headline in headlines.iter().take(shown) {
        screen.line(&[(PLAIN, "  "), (PLAIN, &cut(headline, screen.width() - 2))])?;
    }
    match headlines.len().saturating_sub(shown) {
        0 => Ok(()),
        more => screen.line(&[(DIM, &format!("  and {more} more"))]),
    }
}

/// Says what our own commands and a host see, which the owner's settings decide.
fn print_scan(screen: &mut Screen<'_>, scan: &Overview) -> io::Result<()> {
    let loaded = |kind, is_bundled| -> usize {
        let places = scan.sources.iter().filter(|place| place.kind == kind);
        let places = places.filter(|place| (place.scope == Scope::Bundled) == is_bundled);
        places.map(|place| place.loaded).sum()
    };
    let parts = [
        (loaded(Kind::Skill, false), "skill"),
        (loaded(Kind::Agent, false), "agent"),
        (loaded(Kind::Skill, true), "bundled skill"),
    ];
    let parts = parts.iter().filter(|(number, _)| *number > 0);
    let parts = Vec::from_iter(parts.map(|&(number, noun)| count(number, noun)));
    let parts = Vec::from_iter(parts.iter().map(String::as_str));
    let what = if parts.is_empty() { "nothing".to_owned() } else { enumerate(&parts) };
    let held = match scan.unapproved.len() {
        0 => String::new(),
        held => format!(", and hold back {held} for review"),
    };
    let text = format!(
        "This program's own settings load {what}{held}. `skills` and `agents` list those, and `sources` says how to switch on more."
    );
    screen.paragraph(DIM, &text)
}
