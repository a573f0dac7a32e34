//! A review in full: each definition and settings file, with all that it asks for.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::io;

use anstyle::Style;
use chimera_interop::model::text::one_line;
use chimera_interop::model::{Ask, AskKind};
use chimera_interop::view::{ElsewhereEntry, ReviewItem, ReviewReport, ReviewStatus};
use chimera_interop::{Source, Utf8Path};

use crate::screen::{BAD, BOLD, CAUTION, DIM, GOOD, PLAIN, Screen};
use crate::words::pad;

const LABEL_COLUMNS: usize = 16;

/// How much of a report is shown.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Depth {
    /// Definitions that ask for nothing are only named, and no digest is given.
    Brief,
    Full,
}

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

/// `detail` with a mark for each line end, since what follows a shell's comment may be a new command.
pub(super) fn on_one_line(detail: &str) -> String {
    one_line(&detail.trim().replace('\n', " ↵ "))
}

pub(super) fn status(status: ReviewStatus) -> (Style, &'static str) {
    match status {
        ReviewStatus::Changed => (BAD, "changed"),
        ReviewStatus::Approved => (GOOD, "approved"),
        _ => (CAUTION, "new"),
    }
}

/// The sources that have more than definitions, and so are not only instructions.
pub(super) fn sources_with_files(report: &ReviewReport) -> HashSet<Source> {
    report.elsewhere.iter().map(|entry| entry.source.clone()).collect()
}

/// Definitions whose headings would be the same, so that only their paths tell them apart.
pub(super) struct Namesakes<'a>(HashMap<(&'a str, &'a str), usize>);

impl<'a> Namesakes<'a> {
    pub(super) fn among(items: &'a [ReviewItem]) -> Namesakes<'a> {
        let mut counts = HashMap::with_capacity(items.len());
        for item in items {
            *counts.entry((item.name.as_str(), item.source.as_str())).or_default() += 1;
        }
        Namesakes(counts)
    }

    /// The path of `item`, if it has a namesake.
    pub(super) fn path<'i>(&self, item: &'i ReviewItem) -> Option<&'i Utf8Path> {
        let count = self.0.get(&(item.name.as_str(), item.source.as_str()));
        item.path.as_deref().filter(|_| count > Some(&1))
    }
}

/// `mixed` are the [sources that have other files](sources_with_files), even if those are approved.
pub(super) fn print(
    screen: &mut Screen<'_>,
    report: &ReviewReport,
    depth: Depth,
    mixed: &HashSet<Source>,
) -> io::Result<()> {
    let mut files = by_file(screen, report).into_iter().peekable();
    let namesakes = Namesakes::among(&report.items);
    let mut plain = BTreeMap::<_, Vec<_>>::new();
    for item in &report.items {
        // Both lists are in order of attention, and are merged in it.
        let first = item.asks.first().map(Ask::kind);
        let precedes = |(_, entries): &(String, Vec<&ElsewhereEntry>)| {
            item.changes.is_empty() && first.is_none_or(|kind| entries[0].ask.kind() <= kind)
                || entries.iter().any(|entry| entry.status == ReviewStatus::Changed)
        };
        while let Some((title, entries)) = files.next_if(precedes) {
            file(screen, &title, &entries, depth)?;
        }
        let is_plain = first.is_none() && item.changes.is_empty() && item.problem.is_none();
        if depth == Depth::Brief && is_plain {
            let name =
                namesakes.path(item).map_or(item.name.to_string(), |path| screen.shorten(path));
            plain
                .entry((item.source.as_str(), mixed.contains(&item.source)))
                .or_default()
                .push(name);
        } else {
            let path =
                if depth == Depth::Full { item.path.as_deref() } else { namesakes.path(item) };
            definition(screen, item, path, depth)?;
        }
    }
    for (title, entries) in files {
        file(screen, &title, &entries, depth)?;
    }
    for ((source, is_mixed), names) in plain {
        heading(screen, (PLAIN, if is_mixed { "also in" } else { "instructions only" }), source)?;
        screen.wrapped((PLAIN, "  "), PLAIN, &names.join(", "))?;
    }
    Ok(())
}

/// What `entry` is listed under. Files that have only a name share their source's title.
pub(super) fn title(screen: &Screen<'_>, entry: &ElsewhereEntry) -> String {
    let is_only_a_name = entry.file.ends_with(entry.ask.detail());
    if is_only_a_name { entry.source.to_string() } else { screen.shorten(&entry.file) }
}

/// The entries under their titles, changed ones first.
fn by_file<'a>(
    screen: &Screen<'_>,
    report: &'a ReviewReport,
) -> Vec<(String, Vec<&'a ElsewhereEntry>)> {
    let mut files = BTreeMap::<_, Vec<_>>::new();
    for entry in &report.elsewhere {
        files.entry(title(screen, entry)).or_default().push(entry);
    }
    let mut files = Vec::from_iter(files);
    files.sort_by_key(|(_, entries)| {
        (entries.iter().map(|entry| entry.status).min(), entries[0].ask.kind())
    });
    files
}

fn file(
    screen: &mut Screen<'_>,
    title: &str,
    entries: &[&ElsewhereEntry],
    depth: Depth,
) -> io::Result<()> {
    let mut by_status = BTreeMap::<_, Vec<&Ask>>::new();
    for entry in entries {
        by_status.entry(entry.status).or_default().push(&entry.ask);
    }
    for (state, all) in by_status {
        heading(screen, status(state), title)?;
        asks(screen, (if state == ReviewStatus::Changed { BAD } else { DIM }, ""), all)?;
    }
    let is_one_file = entries.iter().all(|entry| entry.digest == entries[0].digest);
    match entries[0].digest {
        Some(digest) if depth == Depth::Full && is_one_file => {
            screen.line(&[(DIM, &format!("  {digest}"))])
        }
        _ => Ok(()),
    }
}

fn definition(
    screen: &mut Screen<'_>,
    item: &ReviewItem,
    path: Option<&Utf8Path>,
    depth: Depth,
) -> io::Result<()> {
    let title = format!("{} {} ({})", item.kind, item.name, item.source);
    heading(screen, status(item.status), &title)?;
    if let Some(path) = path {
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
        Some(digest) if depth == Depth::Full => screen.line(&[(DIM, &format!("  {digest}"))]),
        _ => Ok(()),
    }
}

/// A command takes a line of its own, and names share one.
fn asks(screen: &mut Screen<'_>, (style, mark): (Style, &str), asks: Vec<&Ask>) -> io::Result<()> {
    use AskKind::{AllowRule, File, PreApprovedTool, Script, Tool};
    let is_name = |kind| matches!(kind, AllowRule | File | PreApprovedTool | Script | Tool);
    for same in asks.chunk_by(|a, b| a.kind() == b.kind() && is_name(a.kind())) {
        let details = Vec::from_iter(same.iter().map(|ask| on_one_line(ask.detail())));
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
