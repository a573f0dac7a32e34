//! A review in full: each definition and settings file, with all that it asks for.

use std::collections::BTreeMap;
use std::io;

use anstyle::Style;
use chimera_interop::Utf8Path;
use chimera_interop::model::{Ask, AskKind};
use chimera_interop::view::{ReviewItem, ReviewReport, ReviewStatus};

use crate::screen::{BAD, BOLD, CAUTION, DIM, GOOD, PLAIN, Screen};
use crate::words::pad;

const LABEL_COLUMNS: usize = 16;

/// What a screen calls one ask of this kind.
pub(super) fn noun(kind: AskKind) -> &'static str {
    match kind {
        AskKind::McpServer => "MCP server",
        AskKind::PermissionMode => "wider mode",
        AskKind::HiddenCharacters => "hidden text",
        AskKind::AllowRule => "allow rule",
        AskKind::PreApprovedTool => "pre-approved",
        AskKind::ShellSnippet => "snippet",
        AskKind::AllTools => "all tools",
        AskKind::TopModel => "top model",
        other => other.as_str(),
    }
}

pub(super) fn status(status: ReviewStatus) -> (Style, &'static str) {
    match status {
        ReviewStatus::Changed => (BAD, "changed"),
        ReviewStatus::Approved => (GOOD, "approved"),
        _ => (CAUTION, "new"),
    }
}

/// In a report that is not `full`, definitions that ask for nothing are only named.
pub(super) fn print(screen: &mut Screen<'_>, report: &ReviewReport, full: bool) -> io::Result<()> {
    let mut files: BTreeMap<Option<&Utf8Path>, Vec<&Ask>> = BTreeMap::new();
    for entry in &report.elsewhere {
        files.entry(entry.ask.path()).or_default().push(&entry.ask);
    }
    let mut files = Vec::from_iter(files.into_values());
    files.sort_by_key(|asks| asks[0].kind());
    let mut files = files.into_iter().peekable();

    let mut plain = BTreeMap::<_, Vec<_>>::new();
    for item in &report.items {
        // Both lists are in order of attention, and are merged in it.
        let first = item.asks.first().map(Ask::kind);
        let precedes = |asks: &Vec<&Ask>| {
            item.changes.is_empty() && first.is_none_or(|kind| asks[0].kind() <= kind)
        };
        while let Some(asks) = files.next_if(precedes) {
            file(screen, asks)?;
        }
        if !full && first.is_none() && item.changes.is_empty() && item.problem.is_none() {
            plain.entry(item.source.as_str()).or_default().push(item.name.as_str());
        } else {
            definition(screen, item, full)?;
        }
    }
    for asks in files {
        file(screen, asks)?;
    }
    for (source, names) in plain {
        heading(screen, (PLAIN, "instructions only"), source)?;
        screen.wrapped((PLAIN, "  "), PLAIN, &names.join(", "))?;
    }
    Ok(())
}

fn file(screen: &mut Screen<'_>, all: Vec<&Ask>) -> io::Result<()> {
    let path = screen.shorten(all[0].path().map_or("", Utf8Path::as_str));
    heading(screen, (CAUTION, "for other harnesses"), &path)?;
    asks(screen, (DIM, ""), all)
}

pub(super) fn definition(screen: &mut Screen<'_>, item: &ReviewItem, full: bool) -> io::Result<()> {
    let title = format!("{} {} ({})", item.kind, item.name, item.source);
    heading(screen, status(item.status), &title)?;
    if let Some(path) = item.path.as_ref().filter(|_| full) {
        screen.line(&[(DIM, &label("file")), (PLAIN, &screen.shorten(path))])?;
    }
    if let Some(problem) = &item.problem {
        screen.wrapped((BAD, &label("cannot approve ")), PLAIN, &problem.message())?;
    }
    if !item.changes.is_empty() {
        screen.wrapped((DIM, &label("files")), PLAIN, &item.changes.join(", "))?;
    }
    asks(screen, (BAD, "+ "), item.new_asks.iter().collect())?;
    let mut newly = item.new_asks.iter().peekable();
    let known = item.asks.iter().filter(|ask| newly.next_if_eq(ask).is_none());
    asks(screen, (DIM, ""), known.collect())?;
    match item.digest {
        Some(digest) if full => screen.line(&[(DIM, &format!("  {digest}"))]),
        _ => Ok(()),
    }
}

/// A command takes a line of its own, and names share one.
fn asks(screen: &mut Screen<'_>, (style, mark): (Style, &str), asks: Vec<&Ask>) -> io::Result<()> {
    use AskKind::{AllowRule, PreApprovedTool, Script, Tool};
    let is_name = |kind| matches!(kind, AllowRule | PreApprovedTool | Script | Tool);
    for same in asks.chunk_by(|a, b| a.kind() == b.kind() && is_name(a.kind())) {
        let details: Vec<&str> = same.iter().map(|ask| ask.detail()).collect();
        let name = label(&format!("{mark}{}", noun(same[0].kind())));
        screen.wrapped((style, &name), PLAIN, &details.join(", "))?;
    }
    Ok(())
}

fn heading(screen: &mut Screen<'_>, (style, word): (Style, &str), text: &str) -> io::Result<()> {
    screen.line(&[])?;
    screen.wrapped((style, &format!("{word}: ")), BOLD, text)
}

fn label(name: &str) -> String {
    format!("  {}", pad(name, LABEL_COLUMNS - 1))
}
