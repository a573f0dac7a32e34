//! The workspace's own checks: `cargo xtask --help`.
#![expect(clippy::print_stdout, reason = "this is a command-line tool")]

mod bench;
mod codes;
mod fixture;
mod fixtures;
mod harnesses;
mod layers;
mod ranking;
mod released;

use anyhow::{Context, Result};
use camino::{Utf8Path, Utf8PathBuf};
use clap::Parser;

/// The workspace's own checks
#[derive(Debug, Parser)]
#[command(bin_name = "cargo xtask")]
enum Task {
    /// Run each fixture, and compare its output with the snapshot beside it
    Fixtures(fixtures::Options),
    /// Time scans against the cost of opening the files, and against a peer
    Bench(bench::Options),
    /// Run the real harnesses with no network, and compare what they do with what we say
    Harnesses(Box<harnesses::Options>),
    #[command(subcommand, hide = true)]
    StandIn(harnesses::Part),
    /// Count how often a search puts a right skill first
    Ranking(ranking::Options),
    /// Run the code in the last release's user docs against today's crates
    Released,
    /// Check the reference page of diagnostic codes
    Codes {
        /// Rewrite its table instead
        #[arg(long)]
        bless: bool,
    },
    /// Check each crate's dependencies, disk access, import circles and hidden items
    Layers {
        /// The workspace to check [default: this one]
        #[arg(long, value_name = "DIR")]
        workspace: Option<Utf8PathBuf>,
    },
}

fn workspace() -> &'static Utf8Path {
    let xtask = Utf8Path::new(env!("CARGO_MANIFEST_DIR"));
    xtask.parent().unwrap_or(xtask)
}

fn cargo() -> std::process::Command {
    std::process::Command::new(std::env::var_os("CARGO").unwrap_or_else(|| "cargo".into()))
}

/// Writes the file at `path`, and makes the folders above it.
fn write(path: &Utf8Path, content: impl AsRef<[u8]>) -> Result<()> {
    std::fs::create_dir_all(path.parent().unwrap_or(path))?;
    std::fs::write(path, content).with_context(|| format!("{path} was not written"))
}

fn main() -> std::process::ExitCode {
    let result: Result<()> = match Task::parse() {
        Task::Fixtures(options) => fixtures::run(&options),
        Task::Codes { bless } => codes::run(bless),
        Task::Bench(options) => bench::run(&options),
        Task::Harnesses(options) => harnesses::run(&options),
        Task::StandIn(part) => harnesses::play(&part),
        Task::Ranking(options) => ranking::run(&options),
        Task::Released => released::run(),
        Task::Layers { workspace: dir } => layers::run(dir.as_deref().unwrap_or(workspace())),
    };
    result.map_or_else(
        |error| {
            println!("error: {error:#}");
            std::process::ExitCode::FAILURE
        },
        |()| std::process::ExitCode::SUCCESS,
    )
}
