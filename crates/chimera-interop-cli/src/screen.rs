//! The only way to the terminal. No text that passes through here can carry an escape.

use std::fmt::Write as _;
use std::io::{self, Write};

use anstyle::{AnsiColor, Style};
use chimera_interop::config::Config;
use chimera_interop::{Code, Diagnostic, Host, Severity, Utf8Path, Utf8PathBuf};
use chimera_model::text;
use chimera_model::text::windows;
use clap::ColorChoice;
use serde::Serialize;

use crate::Process;
use crate::rerun::Rerun;
use crate::words::{columns, pad, tally, wrap};

pub(crate) const PLAIN: Style = Style::new();
pub(crate) const BOLD: Style = Style::new().bold();
pub(crate) const DIM: Style = Style::new().dimmed();
pub(crate) const GOOD: Style = AnsiColor::Green.on_default();
pub(crate) const BAD: Style = AnsiColor::Red.on_default().bold();
pub(crate) const CAUTION: Style = AnsiColor::Yellow.on_default();

const DEFAULT_WIDTH: usize = 80;
const NARROWEST: usize = 40;

struct Stream<'a> {
    writer: &'a mut dyn Write,
    color: bool,
    /// Output that may not be shown yet.
    held: Option<Vec<u8>>,
}

impl Stream<'_> {
    fn sink(&mut self) -> &mut dyn Write {
        match &mut self.held {
            Some(held) => held,
            None => self.writer,
        }
    }

    /// A closed pipe is not an error: the reader has what it wanted.
    fn write(&mut self, text: &str) -> io::Result<()> {
        forgive_closed_pipe(self.sink().write_all(text.as_bytes()))
    }

    fn line(&mut self, spans: &[(Style, &str)]) -> io::Result<()> {
        let mut line = String::new();
        for &(style, span) in spans.iter().filter(|(_, span)| !span.is_empty()) {
            let style = if self.color { style } else { PLAIN };
            let _ =
                write!(line, "{style}{}{style:#}", text::reveal(span).replace(['\n', '\t'], " "));
        }
        self.write(&format!("{}\n", line.trim_end()))
    }
}

fn forgive_closed_pipe(result: io::Result<()>) -> io::Result<()> {
    match result {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        other => other,
    }
}

/// Output that is laid out, and not yet printed.
pub(crate) struct Draft {
    pub(crate) lines: usize,
    pub(crate) bytes: Vec<u8>,
}

pub(crate) struct Screen<'a> {
    out: Stream<'a>,
    err: Stream<'a>,
    /// Known for a terminal, or where `COLUMNS` is set.
    width: Option<usize>,
    home: Option<Utf8PathBuf>,
    directory: Option<Utf8PathBuf>,
    host: Host,
    /// The host's folder in the home.
    host_dir: Option<Utf8PathBuf>,
    verbose: bool,
    rerun: Rerun,
}

impl<'a> Screen<'a> {
    pub(crate) fn new(
        process: &Process,
        color: ColorChoice,
        out: &'a mut dyn Write,
        err: &'a mut dyn Write,
    ) -> Screen<'a> {
        let variable = |name| process.environment.variable(name);
        let color = |is_terminal: bool| match color {
            ColorChoice::Always => true,
            ColorChoice::Never => false,
            ColorChoice::Auto => {
                is_terminal && variable("NO_COLOR").is_none() && variable("TERM") != Some("dumb")
            }
        };
        Screen {
            out: Stream { writer: out, color: color(process.stdout_is_terminal), held: None },
            err: Stream { writer: err, color: color(process.stderr_is_terminal), held: None },
            width: variable("COLUMNS")
                .and_then(|columns| columns.parse().ok())
                .or(process.terminal_width),
            home: None,
            directory: process
                .directory
                .as_ref()
                .ok()
                .and_then(|dir| Utf8PathBuf::try_from(dir.clone()).ok()),
            host: Host::default(),
            host_dir: None,
            verbose: false,
            rerun: Rerun::default(),
        }
    }

    /// Makes paths in the home start with `~`, and summaries list every diagnostic if `verbose`.
    pub(crate) fn configure(&mut self, config: &Config, verbose: bool, rerun: Rerun) {
        self.home = config.environment().home().map(Utf8Path::to_owned);
        self.host = config.host().clone();
        self.host_dir = config.environment().host_dir(config.host());
        self.verbose = verbose;
        self.rerun = rerun;
    }

    /// Spells each command that is suggested.
    pub(crate) fn rerun(&self) -> &Rerun {
        &self.rerun
    }

    /// What a sentence calls the host. Its bare name could be taken for a harness's.
    pub(crate) fn host_name(&self) -> String {
        if self.host == Host::default() {
            "Chimera".to_owned()
        } else {
            format!("the host {}", self.host.source())
        }
    }

    /// The host's folder in the home, as the owner would spell it.
    pub(crate) fn host_dir(&self) -> String {
        let usual = || format!("~/{}", self.host.folder());
        self.host_dir.as_ref().map_or_else(usual, |dir| self.shorten(dir))
    }

    /// Standard output itself, for a protocol.
    pub(crate) fn output(&mut self) -> &mut dyn Write {
        self.out.writer
    }

    pub(crate) fn is_verbose(&self) -> bool {
        self.verbose
    }

    /// The width to wrap text at.
    pub(crate) fn width(&self) -> usize {
        self.width.unwrap_or(DEFAULT_WIDTH).max(NARROWEST)
    }

    /// The width to cut text at. A pipe has none, so that `grep` sees whole lines.
    pub(crate) fn cut_width(&self) -> Option<usize> {
        self.width.map(|_| self.width())
    }

    /// Spells the paths in `message` as the owner would: from the working directory, or from `~`.
    pub(crate) fn shorten(&self, message: impl AsRef<str>) -> String {
        let here = self.directory.iter().filter(|dir| Some(*dir) != self.home.as_ref());
        let home = self.home.iter().map(|home| (home, "~/"));
        let mut bases: Vec<_> = here.map(|dir| (dir, "")).chain(home).collect();
        bases.retain(|(dir, _)| dir.parent().is_some());
        bases.sort_by_key(|(dir, _)| std::cmp::Reverse(dir.as_str().len()));
        // The space keeps a base from matching in the middle of another path.
        let mut message = format!(" {}", message.as_ref());
        for (dir, short) in bases {
            let base = format!(" {}", windows::plain(dir.join("")));
            let mut pieces = message.split(&base);
            let mut shorter = pieces.next().unwrap_or_default().to_owned();
            for piece in pieces {
                // A short path has `/` on Windows too, as the names of sources have.
                let (path, rest) = piece.split_at(piece.find(' ').unwrap_or(piece.len()));
                shorter.extend([" ", short, &windows::slashed(path.into()), rest]);
            }
            message = shorter;
        }
        message.split_off(1)
    }

    pub(crate) fn line(&mut self, spans: &[(Style, &str)]) -> io::Result<()> {
        self.out.line(spans)
    }

    /// Prints `label` and then `text`, wrapped so that its lines stay clear of the label.
    pub(crate) fn wrapped(
        &mut self,
        label: (Style, &str),
        style: Style,
        text: &str,
    ) -> io::Result<()> {
        let indent = " ".repeat(columns(label.1));
        for (number, line) in
            wrap(text, self.width().saturating_sub(indent.len())).iter().enumerate()
        {
            self.line(&[if number == 0 { label } else { (PLAIN, &indent) }, (style, line)])?;
        }
        Ok(())
    }

    /// Prints `text`, wrapped.
    pub(crate) fn paragraph(&mut self, style: Style, text: &str) -> io::Result<()> {
        self.wrapped((PLAIN, ""), style, text)
    }

    /// Prints an indented, labelled field of an entry.
    pub(crate) fn field(&mut self, name: &str, style: Style, text: &str) -> io::Result<()> {
        self.wrapped((DIM, &label(name)), style, &self.shorten(text))
    }

    /// Prints the field that names an entry's file, on one line however long it is.
    pub(crate) fn file(&mut self, path: &Utf8Path) -> io::Result<()> {
        self.line(&[(DIM, &label("file")), (PLAIN, &self.shorten(path))])
    }

    /// Prints commands to paste, each with a comment. None is wrapped.
    pub(crate) fn commands(&mut self, indent: &str, commands: &[(String, &str)]) -> io::Result<()> {
        let width = commands.iter().map(|(command, _)| columns(command)).max().unwrap_or_default();
        commands.iter().try_for_each(|(command, comment)| {
            let command = format!("{indent}$ {}  ", pad(command, width));
            self.line(&[(PLAIN, &command), (DIM, "# "), (DIM, comment)])
        })
    }

    /// Prints text of several lines, such as a prompt, and ends its last line.
    pub(crate) fn document(&mut self, document: &str) -> io::Result<()> {
        self.verbatim(document)?;
        self.out.write(if document.is_empty() || document.ends_with('\n') { "" } else { "\n" })
    }

    /// Prints what `draw` makes, in colour if it is told to. It must use only text that is safe to print.
    pub(crate) fn drawing(&mut self, draw: impl FnOnce(bool) -> String) -> io::Result<()> {
        self.out.write(&draw(self.out.color))
    }

    pub(crate) fn verbatim(&mut self, document: &str) -> io::Result<()> {
        self.out.write(&text::reveal(document))
    }

    pub(crate) fn json(&mut self, value: &impl Serialize) -> io::Result<()> {
        forgive_closed_pipe(crate::json::write(self.out.sink(), value))
    }

    /// Prints bytes as they are. They must be safe already, or be going to a pipe.
    pub(crate) fn raw(&mut self, bytes: &[u8]) -> io::Result<()> {
        forgive_closed_pipe(self.out.sink().write_all(bytes))
    }

    /// Gives what `draw` would print, so that it can be measured before [`raw`](Self::raw) prints it.
    pub(crate) fn draft(
        &mut self,
        draw: impl FnOnce(&mut Self) -> io::Result<()>,
    ) -> io::Result<Draft> {
        let earlier = self.out.held.replace(Vec::new());
        let result = draw(self);
        let bytes = std::mem::replace(&mut self.out.held, earlier).unwrap_or_default();
        result.map(|()| Draft { lines: bytes.iter().filter(|&&byte| byte == b'\n').count(), bytes })
    }

    /// Keeps standard output back until [`take_held`](Self::take_held).
    pub(crate) fn hold(&mut self) {
        self.out.held = Some(Vec::new());
    }

    pub(crate) fn take_held(&mut self) -> Vec<u8> {
        self.out.held.take().unwrap_or_default()
    }

    pub(crate) fn flush(&mut self) -> io::Result<()> {
        forgive_closed_pipe(self.out.writer.flush())
    }

    /// Writes to standard error, after whatever standard output has waiting.
    pub(crate) fn aside(&mut self, style: Style, label: &str, message: &str) {
        // There is nowhere left to report a failure of standard error.
        self.flush().ok();
        self.err.line(&[(style, label), (PLAIN, ": "), (PLAIN, &self.shorten(message))]).ok();
    }

    /// Like [`aside`](Self::aside), for a message that is meant to be read and not searched.
    pub(crate) fn wrapped_aside(&mut self, style: Style, label: &str, message: &str) {
        self.flush().ok();
        let (label, indent) = (format!("{label}: "), "  ");
        let lines = wrap(&format!("{label}{message}"), self.width() - indent.len());
        for (number, line) in lines.iter().enumerate() {
            let spans = match line.strip_prefix(&label) {
                Some(rest) if number == 0 => [(style, &*label), (PLAIN, rest)],
                _ => [(PLAIN, indent), (PLAIN, line)],
            };
            self.err.line(&spans).ok();
        }
    }

    pub(crate) fn error(&mut self, message: &str) {
        self.aside(BAD, "error", message);
    }

    /// Prints each diagnostic on one line of standard error.
    pub(crate) fn diagnostics<'d>(
        &mut self,
        diagnostics: impl IntoIterator<Item = &'d Diagnostic>,
    ) {
        for diagnostic in diagnostics {
            let label = format!("{}[{}]", diagnostic.severity(), diagnostic.code());
            self.aside(severity_style(diagnostic.severity()), &label, &diagnostic.to_string());
        }
    }

    /// Sums up a listing's diagnostics in one line of standard error.
    pub(crate) fn summary(&mut self, diagnostics: &[Diagnostic]) {
        match diagnostics.iter().map(Diagnostic::severity).max() {
            Some(_) if self.verbose => self.diagnostics(diagnostics),
            Some(worst) => {
                // A listing that was cut short must not pass for a whole one.
                self.diagnostics(
                    diagnostics.iter().filter(|found| found.code() == Code::ScanLimit),
                );
                let remedy = format!("run `{}` for details", self.rerun.command("check"));
                self.aside(severity_style(worst), &tally(diagnostics), &remedy);
            }
            None => {}
        }
    }

    /// Prints help or a usage error, and returns the exit status.
    pub(crate) fn usage(&mut self, error: &clap::Error) -> u8 {
        let stream = if error.use_stderr() { &mut self.err } else { &mut self.out };
        let rendered = error.render();
        // An error quotes the arguments, so only help keeps its colour.
        let help_in_color = stream.color && !error.use_stderr();
        let text = if help_in_color {
            rendered.ansi().to_string()
        } else {
            text::reveal(&rendered.to_string()).into_owned()
        };
        stream.write(&text).and_then(|()| self.flush()).ok();
        if error.use_stderr() { 2 } else { 0 }
    }
}

fn label(field: &str) -> String {
    format!("  {field:<8}")
}

pub(crate) fn severity_style(severity: Severity) -> Style {
    match severity {
        Severity::Error => BAD,
        Severity::Warning => CAUTION,
        _ => BOLD,
    }
}
