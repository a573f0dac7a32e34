//! The first screen: what the owner has in each harness, and the one next step.

use std::io;

use chimera_interop::Harness;
use chimera_interop::view::Overview;

use super::harnesses::{Rows, attention, compare, lacks, print_folders, summary};
use crate::screen::{BOLD, CAUTION, DIM, GOOD, PLAIN, Screen};
use crate::words::{count, cut};
use crate::{App, Failure};

/// With this many things that need attention, the screen still has at most 24 lines.
const MOST_HEADLINES: usize = 6;

pub(super) fn show(app: &mut App<'_>) -> Result<(), Failure> {
    if app.json {
        return super::sources::show(app);
    }
    let table = compare(app);
    let (screen, scan) = (&mut app.screen, Overview::new(&app.interop.scan()));
    let in_use = summary::in_use(&table);
    let concerns = attention::to_all(&table, in_use, screen);
    let headlines = Vec::from_iter(concerns.into_iter().map(|concern| concern.headline));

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

/// Our own lists follow the owner's settings, and so have less than the lines above.
fn print_scan(screen: &mut Screen<'_>, scan: &Overview) -> io::Result<()> {
    let text = "`skills` and `agents` list only what this program's settings switch on. Add `--all` \
        for every harness's, or see `sources`.";
    screen.paragraph(DIM, text)?;
    match scan.unapproved.len() {
        0 => Ok(()),
        held => screen
            .paragraph(CAUTION, &format!("Held back for review: {}.", count(held, "definition"))),
    }
}
