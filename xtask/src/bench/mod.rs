//! `cargo xtask bench`: times scans against the cost of opening the files, and against a peer.

mod approvals;
mod audits;
mod export;
mod mcp;
mod plugins;
mod trees;

use std::hint::black_box;
use std::io::Read;
use std::path::PathBuf;
use std::process::{Command, ExitStatus, Stdio};
use std::time::Instant;
use std::{env, fs};

use anyhow::{Context, Result, ensure};
use camino::{Utf8Path, Utf8PathBuf};
use chimera_interop::{
    Actor, Call, Decision, Environment, Interop, InteropBuilder, Key, Kind, Offer, Vocabulary,
};
use clap::ValueEnum;

const CLI: &str = "chimera-interop";
const PEER: &str = "agent-skills";

#[derive(Debug, clap::Args)]
pub(crate) struct Options {
    /// How many times each thing is timed
    #[arg(long, default_value_t = 41, value_parser = clap::value_parser!(u16).range(1..))]
    rounds: u16,
    /// The parts to run [default: all]
    #[arg(value_enum, value_name = "PART")]
    parts: Vec<Part>,
}

/// A part of the benchmark that can be run alone.
#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
enum Part {
    Skills,
    Plugins,
    Audits,
    Approvals,
    Agents,
    Export,
}

/// What was measured, its result, and the most that it may be.
type Target = (String, f64, f64);

/// Something to time. It checks its own result, so that it cannot win by doing less.
type Work<'a> = &'a dyn Fn() -> Result<()>;

/// The median milliseconds of each. They take turns, so a noisy moment hits all alike.
fn medians<const N: usize>(rounds: u16, works: [Work<'_>; N]) -> Result<[f64; N]> {
    let mut samples = works.map(|_| Vec::new());
    for _ in 0..=rounds {
        for (work, samples) in works.iter().zip(&mut samples) {
            let start = Instant::now();
            work()?;
            samples.push(start.elapsed().as_secs_f64() * 1000.0);
        }
    }
    Ok(samples.map(|mut samples| {
        // The first round only warms up.
        samples[1..].sort_by(f64::total_cmp);
        samples[1 + usize::from(rounds) / 2]
    }))
}

/// A home with skills in it.
struct Tree {
    home: Utf8PathBuf,
    /// Where commands run, which may be the home itself.
    project: Utf8PathBuf,
    root: Utf8PathBuf,
    count: usize,
}

impl Tree {
    fn new(scratch: &Utf8Path, count: usize, body_bytes: usize) -> Result<Tree> {
        let home = scratch.join(format!("{count}-{body_bytes}"));
        let root = home.join(".chimera/skills");
        trees::skills(&root, count, body_bytes)?;
        Ok(Tree { project: home.clone(), home, root, count })
    }

    /// Lists the root, then opens each file and reads 4 KB, on one thread.
    fn floor(&self) -> Result<()> {
        let mut page = [0; 4096];
        for entry in fs::read_dir(&self.root)? {
            black_box(fs::File::open(entry?.path().join("SKILL.md"))?.read(&mut page)?);
        }
        Ok(())
    }

    fn builder(&self) -> InteropBuilder {
        Interop::builder(&self.project)
            .environment(Environment::new().with_home(&self.home))
            .argument(Key::Bundled, false)
    }

    fn interop(&self) -> Interop {
        self.builder().build()
    }

    fn scan(&self, interop: &Interop, parsed: usize) -> Result<()> {
        let catalog = interop.scan();
        ensure!(
            (catalog.skills().len(), catalog.stats().parsed()) == (self.count, parsed),
            "a scan gave the wrong result"
        );
        Ok(())
    }

    fn command(&self, program: &Utf8Path, arguments: &[&str]) -> Command {
        let mut command = Command::new(program);
        command.args(arguments).env_clear().env("HOME", &self.home).current_dir(&self.project);
        command
    }

    fn status(&self, program: &Utf8Path, arguments: &[&str]) -> Result<ExitStatus> {
        Ok(self.command(program, arguments).stdout(Stdio::null()).stderr(Stdio::null()).status()?)
    }

    fn run(&self, program: &Utf8Path, arguments: &[&str]) -> Result<()> {
        ensure!(self.status(program, arguments)?.success(), "{program} failed");
        Ok(())
    }
}

fn rerun_optimized() -> Result<()> {
    // Two builds, so that this program's dependencies add no features to the binary that is timed.
    for package in ["chimera-interop-cli", "xtask"] {
        let mut build = crate::cargo();
        build.current_dir(crate::workspace()).args(["build", "--release", "--package", package]);
        ensure!(build.status()?.success(), "the build failed");
    }
    let this = env::current_exe()?;
    let target = this.ancestors().nth(2).context("this program is not in a target folder")?;
    // `cargo run` would hand over its own process, with the compiler's peak memory on record.
    let mut bench = Command::new(target.join("release/xtask"));
    bench.args(env::args_os().skip(1));
    ensure!(bench.status()?.success(), "the benchmark failed");
    Ok(())
}

pub(crate) fn run(options: &Options) -> Result<()> {
    if cfg!(debug_assertions) {
        return rerun_optimized();
    }
    let scratch = tempfile::tempdir()?;
    let scratch =
        Utf8Path::from_path(scratch.path()).context("the temporary folder is not UTF-8")?;
    // How a program got into the file cache changes its start-up by a fifth, so both are copied.
    let copy = |program: PathBuf, name: &str| {
        let copy = scratch.join(name).with_extension(env::consts::EXE_EXTENSION);
        fs::copy(program.with_extension(env::consts::EXE_EXTENSION), &copy).map(|_| copy)
    };
    let cli = copy(env::current_exe()?.with_file_name(CLI), CLI)?;
    let on_path = env::split_paths(&env::var_os("PATH").unwrap_or_default())
        .map(|dir| dir.join(PEER))
        .find(|path| path.is_file());
    let peer = on_path.map(|peer| copy(peer, PEER)).transpose()?;

    let (cli, rounds) = (&*cli, options.rounds);
    println!("Medians of {rounds} rounds, in milliseconds");
    let mut targets = Vec::new();
    let is_wanted = |part: &&Part| options.parts.is_empty() || options.parts.contains(part);
    for part in Part::value_variants().iter().filter(is_wanted) {
        match part {
            Part::Skills => targets.extend(skills(cli, peer.as_deref(), scratch, rounds)?),
            Part::Plugins => targets.extend(plugins::growth(cli, scratch, rounds)?),
            Part::Audits => {
                targets.extend(audits::in_home(cli, scratch, rounds)?);
                targets.push(audits::in_project(cli, scratch, rounds)?);
            }
            Part::Approvals => {
                targets.push(review(scratch, rounds)?);
                targets.extend(approvals::namesakes(cli, scratch, rounds)?);
                targets.push(approvals::shared_folder(cli, scratch, rounds)?);
            }
            Part::Agents => targets.extend(agents(scratch, rounds)?),
            Part::Export => targets.extend(export::first_and_second(cli, scratch, rounds)?),
        }
    }

    println!("\n| Measure | Result | At most | |\n|---|--:|--:|---|");
    for (what, result, most) in targets {
        println!(
            "| {what} | {result:.4} | {most} | {} |",
            if result <= most { "met" } else { "MISSED" }
        );
    }
    Ok(())
}

/// Scans, listings, `check` and the MCP server, on the owner's own skills.
fn skills(
    cli: &Utf8Path,
    peer: Option<&Utf8Path>,
    scratch: &Utf8Path,
    rounds: u16,
) -> Result<Vec<Target>> {
    let list = |tree: &Tree| tree.run(cli, &["skills", "list", "--json"]);

    let [small, medium, large] =
        [30, 1000, 10_000].map(|count| Tree::new(scratch, count, trees::BODY_BYTES));
    let (small, medium, large) = (small?, medium?, large?);
    let heavy = Tree::new(scratch, 1000, 100 * trees::BODY_BYTES)?;
    trees::flush();
    // First, while this process is small and has had no larger child.
    let peak = list(&large).map(|()| peak_of_children())?;
    let server_peak = mcp::peak(cli, &large)?;

    println!(
        "\n| Skills | Floor | First scan | Repeated scan | CLI | Peer |\n|--:|--:|--:|--:|--:|--:|"
    );
    let mut targets = Vec::new();
    for tree in [&small, &medium, &large] {
        let warm = tree.interop();
        tree.scan(&warm, tree.count)?;
        let run_peer = || {
            peer.iter().try_for_each(|peer| tree.run(peer, &["--json", "list", tree.root.as_str()]))
        };
        let [floor, first, repeated, ours, theirs] = medians(
            rounds,
            [
                &|| tree.floor(),
                &|| tree.scan(&tree.interop(), tree.count),
                &|| tree.scan(&warm, 0),
                &|| list(tree),
                &run_peer,
            ],
        )?;
        let shown =
            if peer.is_some() { format!("{theirs:.2}") } else { "not installed".to_owned() };
        println!(
            "| {} | {floor:.2} | {first:.2} | {repeated:.2} | {ours:.2} | {shown} |",
            tree.count
        );
        if peer.is_some() {
            let most = if tree.count >= 1000 { 0.33 } else { 1.0 };
            targets.push((format!("CLI / peer, {} skills", tree.count), ours / theirs, most));
        }
        if tree.count >= 1000 {
            targets.push((
                format!("first scan / floor, {} skills", tree.count),
                first / floor,
                2.0,
            ));
            targets.push((
                format!("repeated / first scan, {} skills", tree.count),
                repeated / first,
                0.5,
            ));
        }
    }
    if let Some(peer) = peer {
        let run_peer = || medium.run(peer, &["--json", "list", medium.root.as_str()]);
        let times = on_one_core(|| medians(rounds, [&|| list(&medium), &run_peer]))?;
        let what = "CLI / peer, 1000 skills, one core";
        targets.extend(times.map(|[ours, theirs]| (what.to_owned(), ours / theirs, 0.45)));
    }
    let [thousand, ten_thousand] = medians(rounds, [&|| list(&medium), &|| list(&large)])?;
    let [usual, heavier] = medians(rounds, [&|| list(&medium), &|| list(&heavy)])?;
    targets.push(("CLI, 10000 / 1000 skills".to_owned(), ten_thousand / thousand, 12.0));
    targets.push(("CLI, bodies 100 times larger / usual".to_owned(), heavier / usual, 1.1));
    targets.extend(
        peak.map(|mebibytes| ("CLI peak memory in MiB, 10000 skills".to_owned(), mebibytes, 40.0)),
    );
    targets.extend(audits::check(cli, &large, rounds)?);
    targets.extend(mcp::searches(cli, &large, rounds)?);
    targets.extend(server_peak);
    Ok(targets)
}

fn review(scratch: &Utf8Path, rounds: u16) -> Result<Target> {
    let home = scratch.join("review");
    let tree = Tree { root: home.join(".agents/skills"), project: home.clone(), home, count: 1000 };
    trees::skills(&tree.root, tree.count, trees::BODY_BYTES)?;
    let open = |review| {
        tree.builder().argument(Key::ScanForeign, true).argument(Key::Review, review).build()
    };
    let (off, required) = (open("off"), open("required"));
    required.approve(Actor::Owner, &mut required.review())?;
    tree.scan(&off, tree.count)?;
    let [without, with] = medians(rounds, [&|| tree.scan(&off, 0), &|| tree.scan(&required, 0)])?;
    let [first] = medians(rounds, [&|| tree.scan(&open("required"), tree.count)])?;
    println!("\nFirst scan of 1000 approved skills: {first:.2} ms. Repeated: {with:.2} ms.");
    Ok(("repeated scan, review required / off, 1000 skills".to_owned(), with / without, 2.0))
}

fn agents(scratch: &Utf8Path, rounds: u16) -> Result<[Target; 2]> {
    const CALLS: u16 = 1000;
    let project = scratch.join("agents");
    trees::agents(&project.join(".claude/agents"), 200)?;
    fs::create_dir(project.join("docs"))?;
    let open = || Interop::builder(&project).environment(Environment::new()).build();
    let session = open().session(
        Offer::new(Vocabulary::Claude.tools(Vocabulary::Claude.names())).authorizing_each_call(),
    );
    let run = session.start(open().scan().agent("agent-0")?)?;
    let authorize = |call: Call| {
        ensure!(
            (0..CALLS).all(|_| run.authorize(black_box(&call)) == Decision::Allow),
            "a call was not allowed"
        );
        Ok(())
    };
    let scan = || {
        (open().scan_only(Kind::Agent).agents().len() == 200)
            .then_some(())
            .context("an agent is missing")
    };
    let command = || authorize(Call::new("Bash").with_command("git status && git diff --stat"));
    let path = || authorize(Call::new("Edit").with_path("docs/new.md"));
    let [scan, command, path] = medians(rounds, [&scan, &command, &path])?;
    let [command, path] = [command, path].map(|total| total / f64::from(CALLS));
    println!(
        "\nFirst scan of 200 agents: {scan:.2} ms. One `authorize`: {:.2} µs for a command, {:.2} µs for a path.",
        command * 1000.0,
        path * 1000.0
    );
    Ok([("command", command), ("path", path)].map(|(what, time)| {
        (format!("authorize a {what} / first scan of 200 agents"), time / scan, 0.01)
    }))
}

/// Runs `work` with this thread, and the programs that it starts, held to one core.
#[cfg(target_os = "linux")]
fn on_one_core<T>(work: impl FnOnce() -> Result<T>) -> Result<Option<T>> {
    use nix::sched::{CpuSet, sched_getaffinity, sched_getcpu, sched_setaffinity};

    let this_thread = nix::unistd::Pid::from_raw(0);
    let (all, mut one) = (sched_getaffinity(this_thread)?, CpuSet::new());
    one.set(sched_getcpu()?)?;
    sched_setaffinity(this_thread, &one)?;
    let result = work();
    sched_setaffinity(this_thread, &all)?;
    result.map(Some)
}

#[cfg(not(target_os = "linux"))]
fn on_one_core<T>(_: impl FnOnce() -> Result<T>) -> Result<Option<T>> {
    Ok(None)
}

#[cfg(unix)]
fn peak_of_children() -> Option<f64> {
    let usage =
        nix::sys::resource::getrusage(nix::sys::resource::UsageWho::RUSAGE_CHILDREN).ok()?;
    // Linux counts kibibytes, and macOS bytes.
    Some(usage.max_rss() as f64 / if cfg!(target_os = "macos") { 1024.0 * 1024.0 } else { 1024.0 })
}

#[cfg(not(unix))]
fn peak_of_children() -> Option<f64> {
    None
}
