//! A review in full: each definition and settings file, with all that it asks for.

use std::collections::BTreeMap;
use std::io;

use anstyle::Style;
use chimera_interop::Utf8Path;
use chimera_interop::model::{Ask, AskKind};
use chimera_interop::view::{ElsewhereEntry, ReviewItem, ReviewStatus};

use crate::screen::{BAD, BOLD, CAUTION, DIM, GOOD, PLAIN, Screen};
use crate::words::{pad, wrap};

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

/// Lines that are laid out but not yet printed, so that they can be counted first.
pub(super) struct Lines {
    lines: Vec<[(Style, String); 2]>,
    width: usize,
}

impl Lines {
    pub(super) fn new(screen: &Screen<'_>) -> Lines {
        Lines { lines: Vec::new(), width: screen.width() }
    }

    /// In a report that is not `full`, definitions that ask for nothing are only named.
    pub(super) fn of(
        screen: &Screen<'_>,
        items: &[&ReviewItem],
        elsewhere: &[ElsewhereEntry],
        full: bool,
    ) -> Lines {
        let mut files: BTreeMap<Option<&Utf8Path>, Vec<&Ask>> = BTreeMap::new();
        elsewhere.iter().for_each(|it| files.entry(it.ask.path()).or_default().push(&it.ask));
        let mut files = Vec::from_iter(files.into_values());
        files.sort_by_key(|asks| asks[0].what());
        let mut files = files.into_iter().peekable();

        let (mut lines, mut plain) = (Lines::new(screen), BTreeMap::<_, Vec<_>>::new());
        for item in items {
            // Both lists are in order of attention, and are merged in it.
            let first = item.asks.first().map(Ask::what);
            let precedes = |asks: &Vec<&Ask>| {
                item.changes.is_empty() && first.is_none_or(|kind| asks[0].what() <= kind)
            };
            while let Some(asks) = files.next_if(precedes) {
                lines.file(screen, asks);
            }
            if !full && first.is_none() && item.changes.is_empty() && item.problem.is_none() {
                plain.entry(item.source.as_str()).or_default().push(item.name.as_str());
            } else {
                lines.item(screen, item, full);
            }
        }
        files.for_each(|asks| lines.file(screen, asks));
        for (source, names) in plain {
            lines.heading((PLAIN, "instructions only: "), source);
            lines.wrapped((PLAIN, "  "), PLAIN, &names.join(", "));
        }
        lines
    }

    fn file(&mut self, screen: &Screen<'_>, asks: Vec<&Ask>) {
        let path = screen.shorten(asks[0].path().map_or("", Utf8Path::as_str));
        self.heading((CAUTION, "for other harnesses: "), &path);
        self.asks("", asks);
    }

    pub(super) fn item(&mut self, screen: &Screen<'_>, item: &ReviewItem, full: bool) {
        let status = match item.status {
            ReviewStatus::Changed => (BAD, "changed: "),
            ReviewStatus::Approved => (GOOD, "approved: "),
            _ => (CAUTION, "new: "),
        };
        self.heading(status, &format!("{} {} ({})", item.kind, item.name, item.source));
        if let Some(path) = item.path.as_ref().filter(|_| full) {
            self.lines.push([(DIM, label("file")), (PLAIN, screen.shorten(path))]);
        }
        if let Some(problem) = &item.problem {
            self.wrapped((BAD, &label("cannot approve ")), PLAIN, &problem.message());
        }
        self.wrapped((DIM, &label("files")), PLAIN, &item.changes.join(", "));
        self.asks("+ ", item.new_asks.iter().collect());
        let mut newly = item.new_asks.iter().peekable();
        self.asks("", item.asks.iter().filter(|ask| newly.next_if_eq(ask).is_none()).collect());
        if let Some(digest) = item.digest.filter(|_| full) {
            self.lines.push([(DIM, format!("  {digest}")), (PLAIN, String::new())]);
        }
    }

    /// A command takes a line of its own, and names share one.
    fn asks(&mut self, mark: &str, asks: Vec<&Ask>) {
        use AskKind::{AllowRule, PreApprovedTool, Script, Tool};
        let is_name = |kind| matches!(kind, AllowRule | PreApprovedTool | Script | Tool);
        for same in asks.chunk_by(|a, b| a.what() == b.what() && is_name(a.what())) {
            let details: Vec<&str> = same.iter().map(|ask| ask.detail()).collect();
            let style = if mark.is_empty() { DIM } else { BAD };
            let name = label(&format!("{mark}{}", noun(same[0].what())));
            self.wrapped((style, &name), PLAIN, &details.join(", "));
        }
    }

    fn heading(&mut self, label: (Style, &str), text: &str) {
        self.lines.push(Default::default());
        self.wrapped(label, BOLD, text);
    }

    fn wrapped(&mut self, (label_style, label): (Style, &str), style: Style, text: &str) {
        let mut first = Some(label.to_owned());
        let lines = wrap(text, self.width.saturating_sub(label.len()));
        for line in lines.into_iter().filter(|_| !text.is_empty()) {
            let label = first.take().unwrap_or_else(|| pad("", label.len()));
            self.lines.push([(label_style, label), (style, line)]);
        }
    }

    pub(super) fn len(&self) -> usize {
        self.lines.len()
    }

    pub(super) fn print(&self, screen: &mut Screen<'_>) -> io::Result<()> {
        let mut lines = self.lines.iter();
        lines.try_for_each(|[(a, label), (b, text)]| screen.line(&[(*a, label), (*b, text)]))
    }
}

fn label(name: &str) -> String {
    format!("  {}", pad(name, LABEL_COLUMNS - 1))
}
