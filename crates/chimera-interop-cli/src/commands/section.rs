//! What `skills prompt` and `agents prompt` share.

use chimera_interop::view::PromptSection;
use chimera_interop::{Catalog, Format, Listing, Section};

use crate::args::{FormatArg, PromptArgs};
use crate::screen::CAUTION;
use crate::words::count;
use crate::{App, Failure};

pub(super) fn print(
    app: &mut App<'_>,
    args: &PromptArgs,
    catalog: &Catalog,
    render: impl FnOnce(Listing) -> Section,
) -> Result<(), Failure> {
    let mut listing = Listing::new().with_format(match args.format {
        FormatArg::Markdown => Format::Markdown,
        FormatArg::Xml => Format::Xml,
    });
    if let Some(budget) = args.budget {
        listing = listing.with_budget(budget);
    }
    let section = PromptSection::new(&render(listing), catalog);
    if app.json {
        return Ok(app.screen.json(&section)?);
    }
    // For a program that reads it, not even the final newline may take the output over its budget.
    if args.budget == Some(section.prompt.chars().count()) && !app.process.stdout_is_terminal {
        app.screen.verbatim(&section.prompt)?;
    } else {
        app.screen.document(&section.prompt)?;
    }
    let (shortened, omitted) = (section.shortened.len(), section.omitted.len());
    if shortened + omitted > 0 {
        let cuts = format!(
            "{} shortened and {omitted} left out; --json names them",
            count(shortened, "description")
        );
        app.screen.aside(CAUTION, "over budget", &cuts);
    }
    app.screen.summary(&section.diagnostics);
    Ok(())
}
