//! A small harness with real file tools. A script stands in for the model.
//!
//! It starts an agent in Manual mode, is asked for approval, saves a note, finds
//! the note in the next run's prompt, and is refused outside the memory fence.
//!
//! ```sh
//! cargo run -p chimera-interop --example harness
//! ```
#![expect(clippy::print_stdout, reason = "an example shows its work")]

use std::error::Error;
use std::fs;

use chimera_interop::{
    Approval, Call, Decision, Environment, Interop, Offer, Reason, Run, Utf8Path, Vocabulary,
};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

const REVIEWER: &str = "\
---
name: reviewer
description: Reviews code
tools: Read
memory: project
---
Review the code, and note what you learn.
";

/// What a model can ask for.
enum ToolCall {
    Read { path: &'static str },
    Write { path: &'static str, content: &'static str },
}

/// Decides one call, asks the owner if need be, and only then runs it.
fn dispatch(run: &Run, project: &Utf8Path, request: &ToolCall) -> Result<String> {
    let call = match request {
        ToolCall::Read { path } => Call::new("Read").with_path(path),
        ToolCall::Write { path, .. } => Call::new("Write").with_path(path),
    };
    match run.authorize(&call) {
        Decision::Allow => {}
        Decision::Ask(why) if ask_owner(&why) => {}
        // The reason goes back to the model as the tool's result.
        Decision::Ask(why) | Decision::Deny(why) => return Ok(format!("refused: {why}")),
    }
    match request {
        ToolCall::Read { path } => Ok(fs::read_to_string(project.join(path))?),
        ToolCall::Write { path, content } => {
            let path = project.join(path);
            fs::create_dir_all(path.parent().unwrap_or(project))?;
            fs::write(path, content)?;
            Ok("written".to_owned())
        }
    }
}

fn ask_owner(why: &Reason) -> bool {
    println!("owner, {why}. Approve? yes");
    true
}

fn replay(project: &Utf8Path) -> Result<Vec<String>> {
    // A real harness leaves out `environment`, and gets the owner's home and variables.
    let interop = Interop::builder(project).environment(Environment::new()).build();
    let tools = Vocabulary::Claude.tools(["Read", "Write"]);
    let session = interop.session(Offer::new(tools).authorizing_each_call());
    session.set_approval(Approval::Manual);

    let catalog = interop.scan();
    let run = session.start(session.find_agent(&catalog, "reviewer")?)?;
    // The model gets `run.system_prompt()` and these tools.
    let grant = run.grant();
    let offered: Vec<&str> =
        grant.tools().chain(grant.memory_tools()).map(|tool| tool.name()).collect();
    let mut log = vec![offered.join(", ")];

    let script = [
        ToolCall::Read { path: "main.rs" },
        ToolCall::Write {
            path: ".claude/agent-memory/reviewer/MEMORY.md",
            content: "main is empty",
        },
        ToolCall::Write { path: "main.rs", content: "rewritten" },
    ];
    for request in &script {
        log.push(dispatch(&run, project, request)?);
    }
    log.push(session.start(catalog.agent("reviewer")?)?.system_prompt().to_owned());
    Ok(log)
}

fn scratch_project() -> Result<tempfile::TempDir> {
    let scratch = tempfile::tempdir()?;
    fs::create_dir_all(scratch.path().join(".claude/agents"))?;
    fs::write(scratch.path().join(".claude/agents/reviewer.md"), REVIEWER)?;
    fs::write(scratch.path().join("main.rs"), "fn main() {}")?;
    Ok(scratch)
}

fn main() -> Result<()> {
    let scratch = scratch_project()?;
    replay(scratch.path().try_into()?)?.iter().for_each(|entry| println!("> {entry}"));
    Ok(())
}

#[test]
fn the_note_is_kept_and_the_fence_holds() -> Result<()> {
    let scratch = scratch_project()?;
    let log = replay(scratch.path().try_into()?)?;
    assert_eq!(log[..3], ["Read, Write", "fn main() {}", "written"]);
    assert!(log[3].starts_with("refused: Write: it works only inside"), "{}", log[3]);
    assert!(log[4].contains("main is empty\n</agent-memory>"), "{}", log[4]);
    assert_eq!(fs::read_to_string(scratch.path().join("main.rs"))?, "fn main() {}");
    Ok(())
}
