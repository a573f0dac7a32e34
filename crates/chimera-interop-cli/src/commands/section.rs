//! What `skills prompt` and `agents prompt` share.

use chimera_interop::{Catalog, Format, Listing, Section};

use crate::args::{FormatArg, PromptArgs};
use crate::screen::CAUTION;
use crate::words::count;
use crate::{App, Failure, json};

/// A rough guide, at four bytes a token. Real tokenizers differ.
pub(super) fn estimate_tokens(bytes: u64) -> u64 {
    bytes.div_ceil(4)
}

pub(super) fn print(
    app: &mut App<'_>,
    args: &PromptArgs,
    catalog: &Catalog,
    render: impl FnOnce(Listing) -> Section,
) -> Result<(), Failure> {
    let listing = Listing::new().with_format(match args.format {
        FormatArg::Markdown => Format::Markdown,
        FormatArg::Xml => Format::Xml,
    });
    let section = render(args.budget.into_iter().fold(listing, Listing::with_budget));
    if app.json {
        let body = serde_json::json!({
            "prompt": section.text(),
            "shortened": section.shortened(),
            "omitted": section.omitted(),
            "estimated_tokens": estimate_tokens(section.text().len() as u64),
        });
        return Ok(app.screen.json(&json::document(body, catalog.diagnostics()))?);
    }
    // For a program that reads it, not even the final newline may take the output over its budget.
    if args.budget == Some(section.text().chars().count()) && !app.process.stdout_is_terminal {
        app.screen.verbatim(section.text())?;
    } else {
        app.screen.document(section.text())?;
    }
    let (shortened, omitted) = (section.shortened().len(), section.omitted().len());
    if shortened + omitted > 0 {
        let cuts = format!(
            "{} shortened and {omitted} left out; --json names them",
            count(shortened, "description")
        );
        app.screen.aside(CAUTION, "over budget", &cuts);
    }
    app.screen.summary(catalog.diagnostics());
    Ok(())
}
