//! `cargo xtask released`: runs the code in the last release's user docs against today's crates.

mod history;
mod machine;
mod packages;

use std::env;
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};
use camino::{Utf8Path, Utf8PathBuf};

use self::machine::Machine;
use self::packages::Packages;

/// The commit of the last release, 0.1.1.
const RELEASE: &str = "5602dc9";

/// What the examples that have no test of their own print. The library's wording is free to change.
const PRINTED: [(&str, &[&str]); 2] = [
    ("own_roots", &["commit (built-in)"]),
    (
        "quickstart",
        &[
            "run-tests",
            "triage-flake",
            "reviewer has [\"Read\", \"Bash(git diff *)\"]\n  deny",
            "planner has [\"Read\"]\n  deny",
        ],
    ),
];

const PRINTED_BY_PYTHON_HOST: &str = "\
activated notes
read style.md: 'Be brief.'
a write by the main agent: allow
started reviewer with ['Read', 'sh']
a write by the main agent: ask
";

pub(crate) fn run() -> Result<()> {
    let this = Utf8PathBuf::try_from(env::current_exe()?)?;
    let target = this.ancestors().nth(2).context("this program is not in a target folder")?;
    let scratch = target.join("released");
    if scratch.exists() {
        std::fs::remove_dir_all(&scratch)?;
    }
    let packages = Packages::write(&scratch.join("packages"))?;
    run_blocks(&packages, target, &Machine::for_pages(&scratch, packages.manual())?)?;
    run_examples(&packages, target, &Machine::for_examples(&scratch)?)?;
    run_python_host(target, &Machine::for_python_host(&scratch)?)?;
    println!(
        "released: {} blocks, {} examples and the Python host of {RELEASE} still work",
        packages.blocks,
        packages.examples.len()
    );
    Ok(())
}

fn run_blocks(packages: &Packages, target: &Utf8Path, machine: &Machine) -> Result<()> {
    let report = stdout(cargo("test", packages, target, machine).args(["--workspace", "--doc"]))?;
    let (passed, blocks) = (count_passed(&report), packages.blocks);
    ensure!(passed == blocks, "{passed} blocks ran, and the pages have {blocks}:\n{report}");
    Ok(())
}

fn run_examples(packages: &Packages, target: &Utf8Path, machine: &Machine) -> Result<()> {
    let report = stdout(cargo("test", packages, target, machine).arg("--examples"))?;
    ensure!(count_passed(&report) > 0, "no example's test ran:\n{report}");
    for example in &packages.examples {
        let printed = stdout(cargo("run", packages, target, machine).args(["--example", example]))?;
        let expected = PRINTED.iter().filter(|(name, _)| name == example);
        for text in expected.flat_map(|(_, texts)| *texts) {
            ensure!(printed.contains(text), "{example} no longer prints {text:?}:\n{printed}");
        }
    }
    Ok(())
}

fn run_python_host(target: &Utf8Path, machine: &Machine) -> Result<()> {
    let build = ["build", "--quiet", "--package=chimera-interop-cli", "--target-dir"];
    stdout(crate::cargo().current_dir(crate::workspace()).args(build).arg(target))?;
    let script = machine.home.join("host.py");
    history::copy("crates/chimera-interop-cli/examples/host.py", &script)?;
    let mut python = Command::new("python3");
    python.arg(script).current_dir(&machine.project).env_clear().env("HOME", &machine.home);
    python.env("PATH", format!("{target}/debug:{}", env::var("PATH")?));
    let printed = stdout(&mut python)?;
    ensure!(printed == PRINTED_BY_PYTHON_HOST, "host.py now prints:\n{printed}");
    Ok(())
}

/// Cargo keeps the real environment. What it runs gets only the machine's home.
fn cargo(verb: &str, packages: &Packages, target: &Utf8Path, machine: &Machine) -> Command {
    // Under a runner, doctests share one process and warn of it, unless they are told their path.
    let script = r#"exec env -i HOME="$0" RUSTDOC_DOCTEST_BIN_PATH="$1" "$@""#;
    let runner = serde_json::json!(["sh", "-c", script, machine.home]);
    let mut cargo = crate::cargo();
    cargo.current_dir(&machine.project).args([verb, "--quiet"]);
    cargo.arg("--manifest-path").arg(packages.manifest()).arg("--target-dir").arg(target);
    cargo.arg("--config").arg(format!("target.'cfg(all())'.runner = {runner}"));
    cargo
}

fn count_passed(report: &str) -> usize {
    let count = |line: &str| {
        line.strip_prefix("test result: ok. ")?.split(' ').next()?.parse::<usize>().ok()
    };
    report.lines().filter_map(count).sum()
}

fn stdout(command: &mut Command) -> Result<String> {
    let output = command.stderr(Stdio::inherit()).output();
    let output = output.with_context(|| format!("{command:?} did not start"))?;
    let printed = String::from_utf8(output.stdout)?;
    ensure!(output.status.success(), "{command:?} failed\n{printed}");
    Ok(printed)
}
