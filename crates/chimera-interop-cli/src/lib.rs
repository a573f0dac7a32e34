//! The inside of the `chimera-interop` binary, so that fixtures and the Python package can run it.
//!
//! This is not a public API. To embed the library, depend on `chimera-interop`.
#![doc(hidden)]

mod args;
mod commands;
mod failure;
mod hints;
mod json;
mod ledger;
mod rerun;
mod screen;
mod words;

use std::cell::RefCell;
use std::ffi::OsString;
use std::io::{self, BufWriter, IsTerminal, Write};
use std::path::PathBuf;

use chimera_interop::config::SettingValue;
use chimera_interop::{
    Cache, Environment, Interop, Key, Offer, Session, Sources, TaintLedger, Utf8PathBuf,
};

use crate::args::{AgentsCommand, Cli, Command, Global, SkillsCommand};
use crate::failure::Failure;
use crate::ledger::LedgerFile;
use crate::rerun::Rerun;
use crate::screen::{CAUTION, Screen};

/// All that the program knows of its process.
#[derive(Debug)]
pub struct Process {
    pub arguments: Vec<OsString>,
    pub environment: Environment,
    pub directory: io::Result<PathBuf>,
    pub terminal_width: Option<usize>,
    pub stdout_is_terminal: bool,
    pub stderr_is_terminal: bool,
}

/// What a command works with.
struct App<'a> {
    interop: Interop,
    screen: Screen<'a>,
    process: &'a Process,
    json: bool,
    ledger: Option<LedgerFile>,
    /// The taint of each session that the command has started.
    taints: RefCell<Vec<TaintLedger>>,
}

impl App<'_> {
    /// Starts a session that continues the ledger. Every command gets its sessions here.
    fn session(&self, offer: impl Into<Offer>) -> Session {
        let session = self.interop.session(offer);
        if let Some(file) = &self.ledger {
            file.restore(session.taint());
        }
        self.taints.borrow_mut().push(session.taint().clone());
        session
    }

    /// Runs `command`. With a ledger, its output waits until the ledger has recorded it.
    fn run(&mut self, command: Option<Command>) -> Result<(), Failure> {
        if self.ledger.is_some() {
            self.screen.hold();
        }
        let result = commands::run(command, self);
        let saved = match &self.ledger {
            Some(file) => self.taints.borrow().iter().try_for_each(|taint| file.save(taint)),
            None => Ok(()),
        };
        let held = self.screen.take_held();
        saved?;
        self.screen.raw(&held)?;
        result
    }
}

/// Runs the program as this process, which must end afterwards: some commands leave their memory to that.
pub fn main(arguments: Vec<OsString>) -> u8 {
    let process = Process {
        arguments,
        environment: Environment::from_process(),
        directory: std::env::current_dir(),
        terminal_width: terminal_size::terminal_size_of(io::stdout())
            .map(|(width, _)| width.0.into()),
        stdout_is_terminal: io::stdout().is_terminal(),
        stderr_is_terminal: io::stderr().is_terminal(),
    };
    // Colour is decided later; these streams only translate it for old Windows consoles.
    let mut stdout = BufWriter::new(anstream::AutoStream::always(io::stdout().lock()));
    let mut stderr = anstream::AutoStream::always(io::stderr());
    run(process, &mut stdout, &mut stderr)
}

/// Runs the program and returns its exit status.
pub fn run(process: Process, stdout: &mut dyn Write, stderr: &mut dyn Write) -> u8 {
    let cli = match Cli::read(&process.arguments) {
        Ok(cli) => cli,
        Err(error) => {
            return Screen::new(&process, clap::ColorChoice::Auto, stdout, stderr).usage(&error);
        }
    };
    if cli.global.verbose {
        let subscriber =
            tracing_subscriber::fmt().with_max_level(tracing::Level::DEBUG).with_writer(io::stderr);
        // A failure to write would be reported with `eprintln!`, which panics on that same failure.
        subscriber.log_internal_errors(false).without_time().try_init().ok();
    }
    let mut screen = Screen::new(&process, cli.global.color, stdout, stderr);
    let result = match open(&cli, &process) {
        Ok((interop, ledger)) => {
            screen.configure(interop.config(), cli.global.verbose, Rerun::new(&cli));
            let is_idle = !cli.global.foreign_dir.is_empty() && !interop.settings().scan_foreign();
            if is_idle && !cli.global.json {
                screen.aside(CAUTION, "note", "--foreign-dir is not searched without --foreign");
            }
            let (json, taints) = (cli.global.json, RefCell::default());
            let mut app = App { interop, screen, process: &process, json, ledger, taints };
            let result = app.run(cli.command);
            screen = app.screen;
            result
        }
        Err(failure) => Err(failure),
    };
    let failure = match screen.flush().map_err(Failure::from).and(result) {
        Ok(()) => return 0,
        Err(Failure::Reported) => return 1,
        Err(Failure::Lookup(error)) => hints::lookup(error, screen.rerun()).into(),
        Err(failure) => failure,
    };
    if let (true, Failure::Refused(refusal)) = (cli.global.json, &failure) {
        screen.json(refusal).ok();
    }
    screen.error(&failure.to_string());
    if matches!(failure, Failure::Usage(_)) { 2 } else { 1 }
}

fn open(cli: &Cli, process: &Process) -> Result<(Interop, Option<LedgerFile>), Failure> {
    let global = &cli.global;
    // The server scans again and again, and an activation may scan once more.
    let cache = match cli.command {
        Some(
            Command::Mcp { .. }
            | Command::Skills { command: Some(SkillsCommand::Show(_)) }
            | Command::Agents { command: Some(AgentsCommand::Show { .. }), .. },
        ) => Cache::default(),
        _ => Cache::with_capacity(0),
    };
    let ledger = global.ledger.as_ref().map(|path| absolute(path, process)).transpose()?;
    Ok((interop(global, cache, process)?, ledger.map(LedgerFile::open).transpose()?))
}

fn interop(global: &Global, cache: Cache, process: &Process) -> Result<Interop, Failure> {
    let folder = |flag: &str, path: &Utf8PathBuf| {
        let path = absolute(path, process)?;
        if path.is_dir() {
            Ok(path)
        } else {
            Err(Failure::Usage(format!("{flag}: {path} is not a folder")))
        }
    };
    let mut environment = process.environment.clone();
    if let Some(home) = &global.home {
        environment = environment.with_home(absolute(home, process)?);
    }
    let project = folder("--project", &global.project.clone().unwrap_or_default())?;
    let mut builder = Interop::builder(project).environment(environment).cache(cache);
    if let Some(host) = &global.host {
        builder = builder.host(host.clone().avoiding_harness_config());
    }
    if global.all {
        builder = builder.all_sources();
    }
    if global.foreign || global.no_foreign {
        builder = builder.argument(Key::ScanForeign, global.foreign);
    }
    if !global.foreign_dir.is_empty() {
        builder =
            builder.argument(Key::ForeignDirs, global.foreign_dir.iter().collect::<SettingValue>());
    }
    if !global.touched.is_empty() {
        builder = builder.touched(global.touched.iter().collect());
    }
    let mut sources = Sources::new();
    for dir in &global.plugin_dir {
        sources = sources.with_plugin(folder("--plugin-dir", dir)?);
    }
    Ok(builder.sources(sources).build())
}

/// Resolves a path from the command line against the working directory.
fn absolute(path: &Utf8PathBuf, process: &Process) -> Result<Utf8PathBuf, Failure> {
    if path.is_absolute() {
        return Ok(path.clone());
    }
    let directory = process.directory.as_ref().ok().and_then(|dir| dir.to_str());
    let directory = directory.ok_or_else(|| {
        Failure::Usage(
            "the working directory is gone or its path is not UTF-8; pass absolute paths"
                .to_owned(),
        )
    })?;
    Ok(Utf8PathBuf::from(directory).join(path).components().collect())
}
