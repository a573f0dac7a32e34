//! `cargo xtask harnesses --mcp`: uses our MCP server in each real client, set up by the manual.

mod entry;
mod home;
mod marks;

use std::fs;

use anyhow::{Context, Result, ensure};
use camino::{Utf8Path, Utf8PathBuf};
use chimera_interop::Harness;
use serde_json::json;

use super::Options;
use super::programs::{PINNED, Sandbox};
use super::trial::{Visit, this_binary};
use entry::Step;
use home::PROJECT_SKILLS;
use marks::Mark;

const COLUMNS: [&str; 7] =
    ["Told to search", "Project's skills", "Search", "Load", "300 KB file", "Three words", "None"];

pub(super) fn run(dirs: &[Utf8PathBuf], options: &Options) -> Result<()> {
    let server = options.server.clone().map_or_else(build, Ok)?;
    let manual = fs::read_to_string(crate::workspace().join("docs/mcp.md"))?;
    let mut faults = Vec::new();
    println!("| Client | Characters added | {} |", COLUMNS.join(" | "));
    println!("|---|--:|{}", "---|".repeat(COLUMNS.len()));
    for (harness, ..) in PINNED {
        if options.to.is_some_and(|to| to != harness) {
            continue;
        }
        let entry = entry::read(&manual, harness).context("cannot follow docs/mcp.md")?;
        let sandbox = furnish(dirs, options.programs.as_deref(), &server)?;
        let label = sandbox.label(harness)?;
        let (added, marks) = judge(&sandbox, harness, &entry)?;
        let mut cells = Vec::new();
        for (column, mark) in COLUMNS.iter().zip(marks) {
            cells.push(mark.unwrap_or_else(|fault| {
                faults.push(format!("FAILS {label}: {column}: {fault}"));
                "NO".to_owned()
            }));
        }
        println!("| {label} | {added} | {} |", cells.join(" | "));
    }
    faults.iter().for_each(|fault| println!("{fault}"));
    ensure!(faults.is_empty(), "correct the server, or the entry in docs/mcp.md");
    Ok(())
}

fn build() -> Result<Utf8PathBuf> {
    let mut build = crate::cargo();
    build.current_dir(crate::workspace()).args(["build", "--bin", "chimera-interop"]);
    ensure!(build.arg("--workspace").status()?.success(), "the build failed");
    let this = this_binary()?;
    let target = this.ancestors().nth(2).context("this program is not in a target folder")?;
    Ok(target.join("debug/chimera-interop"))
}

/// A home with skills, and with `server` on its path.
fn furnish(
    dirs: &[Utf8PathBuf],
    programs: Option<&Utf8Path>,
    server: &Utf8Path,
) -> Result<Sandbox> {
    let sandbox = Sandbox::new(programs)?;
    sandbox.put_on_path("chimera-interop", server)?;
    if dirs.is_empty() {
        home::add_crowd(&sandbox)?;
    }
    dirs.iter().try_for_each(|dir| sandbox.lay_over(dir))?;
    home::add_sought(&sandbox)?;
    Ok(sandbox)
}

/// How many characters `entry` adds to a request, and a mark for each of the [`COLUMNS`].
fn judge(sandbox: &Sandbox, harness: Harness, entry: &[Step]) -> Result<(usize, [Mark; 7])> {
    let model = match harness {
        Harness::Copilot => Some(make_copilot_defer(sandbox)?),
        _ => None,
    };
    let visit = |typed: &str, errand| {
        let model = model.map(str::to_owned);
        sandbox.visit(harness, &Visit { typed: typed.to_owned(), model, errand })
    };
    let before = visit("Hello.", None)?;
    ensure!(!before.opening.is_empty(), "`{harness}` asked no model:\n{}", before.printed);
    ensure!(
        marks::told_to_search(&before).is_err()
            && !PROJECT_SKILLS.iter().any(|name| before.opening.contains(name)),
        "`{harness}` tells its model of the skills with no entry, so the entry cannot be judged"
    );

    entry.iter().try_for_each(|step| step.follow(sandbox, harness))?;
    let after = visit("Hello.", Some(home::errand()))?;
    let prompt = |words| -> Result<Mark> {
        let Some(slash) = slash(harness) else { return Ok(Ok("no prompts".to_owned())) };
        let typed = format!("{slash}{} {words}", home::SKILL);
        Ok(marks::prompt(&visit(typed.trim_end(), None)?, words))
    };
    let added = after.opening.chars().count().saturating_sub(before.opening.chars().count());
    let marks = [
        marks::told_to_search(&after),
        marks::project_skills(&after),
        marks::search(&after),
        marks::load(&after),
        marks::file(&after),
        prompt("north harbour wall")?,
        prompt("")?,
    ];
    Ok((added, marks))
}

/// What comes before the name of a prompt, in a client that has prompts.
fn slash(harness: Harness) -> Option<&'static str> {
    match harness {
        Harness::Claude => Some("/mcp__skills__"),
        Harness::Gemini => Some("/"),
        Harness::OpenCode => Some("/skills:"),
        _ => None,
    }
}

/// Copilot defers every server's tools once it has about 30 tools, if the model can search for
/// them. This adds a server with enough of them, and gives such a model.
fn make_copilot_defer(sandbox: &Sandbox) -> Result<&'static str> {
    let mut arguments = vec!["stand-in".to_owned(), "server".to_owned()];
    arguments.extend((0..30).map(|number| format!("tool_{number}")));
    let servers = json!({"mcpServers": {"other": {"command": this_binary()?, "args": arguments}}});
    Step::Merge(".copilot/mcp-config.json".into(), servers).follow(sandbox, Harness::Copilot)?;
    Ok("claude-sonnet-4.6")
}
