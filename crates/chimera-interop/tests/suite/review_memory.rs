//! The notes in a repository are withheld until they are approved, but for a run's own.
#![expect(clippy::unwrap_used, reason = "a failure here is a failed test")]

use chimera_interop::{Cause, Code, Interop, Run, Vocabulary};

use crate::common::{Machine, approve_pending, review_here};

const NOTES: &str = "project/.claude/agent-memory/mine";

fn machine(review: &str) -> (Machine, Interop) {
    let machine = Machine::new();
    machine.write("home/.chimera/config.toml", format!("policy.review = '{review}'"));
    machine.agent("home", "mine", "memory: project");
    let interop = machine.open("project");
    (machine, interop)
}

fn start(interop: &Interop) -> Run {
    let session = interop.session(Vocabulary::Claude.tools(["Read", "Write", "Edit"]));
    session.start(interop.scan().agent("mine").unwrap()).unwrap()
}

#[test]
fn shipped_notes_can_be_neither_read_nor_overwritten_until_they_are_approved() {
    let (machine, interop) = machine("required");
    machine.write(&format!("{NOTES}/MEMORY.md"), "Planted.");
    let run = start(&interop);
    assert!(!run.system_prompt().contains("Planted"));
    assert!(run.notes().iter().any(|note| note.code() == Code::Unapproved));
    let refusals = [
        run.read_memory("MEMORY.md").map(drop),
        run.edit_memory("MEMORY.md", "Planted", "Mine", |_| true),
        run.write_memory("MEMORY.md", "Mine.", |_| true),
    ];
    assert_eq!(refusals.map(|refusal| refusal.unwrap_err().cause()), [Cause::Unapproved; 3]);
    assert_eq!(machine.read(&format!("{NOTES}/MEMORY.md")), "Planted.");

    approve_pending(&interop);
    assert!(start(&interop).system_prompt().contains("Planted"));
    machine.write(&format!("{NOTES}/topics/new.md"), "Planted later.");
    assert!(!start(&interop).system_prompt().contains("Planted"));
}

#[test]
fn a_runs_own_writes_stay_approved_and_no_one_elses() {
    let (machine, interop) = machine("required");
    let run = start(&interop);
    run.write_memory("MEMORY.md", "First.", |_| true).unwrap();
    run.write_memory("topics/build.md", "Topic.", |_| true).unwrap();
    run.edit_memory("MEMORY.md", "First", "Second", |_| true).unwrap();
    assert!(start(&interop).system_prompt().contains("Second."));
    assert!(review_here(&interop).passes());

    machine.write(&format!("{NOTES}/topics/build.md"), "Planted.");
    run.write_memory("MEMORY.md", "Third.", |_| true).unwrap();
    assert!(!start(&interop).system_prompt().contains("Third."));
    assert_eq!(run.read_memory("topics/build.md").unwrap_err().cause(), Cause::Unapproved);
    assert!(!review_here(&interop).passes());
}

#[test]
fn with_review_off_a_write_keeps_an_approval_and_makes_none() {
    let (machine, interop) = machine("off");
    let run = start(&interop);
    run.write_memory("MEMORY.md", "First.", |_| true).unwrap();
    assert!(!machine.path("home/.chimera/approved.toml").exists());
    assert!(start(&interop).system_prompt().contains("First."));
    approve_pending(&interop);
    run.write_memory("MEMORY.md", "Second.", |_| true).unwrap();
    assert!(review_here(&interop).passes());
}

#[test]
fn in_the_home_the_notes_are_the_owners() {
    let (machine, _) = machine("required");
    machine.write("home/.claude/agent-memory/mine/MEMORY.md", "My own.");
    assert!(start(&machine.open("home")).system_prompt().contains("My own."));
}

#[test]
fn with_review_off_an_edit_does_not_approve_shipped_notes() {
    let (machine, interop) = machine("off");
    machine.write(&format!("{NOTES}/MEMORY.md"), "Planted. First.");
    start(&interop).edit_memory("MEMORY.md", "First", "Second", |_| true).unwrap();
    assert!(!review_here(&interop).passes());
}

// Other systems cannot give a file such a name.
#[cfg(target_os = "linux")]
#[test]
fn notes_that_cannot_all_be_listed_are_withheld() {
    use std::os::unix::ffi::OsStrExt;

    let (machine, interop) = machine("required");
    start(&interop).write_memory("MEMORY.md", "First.", |_| true).unwrap();
    let name = std::ffi::OsStr::from_bytes(b"\xFF.md");
    std::fs::write(machine.path(NOTES).as_std_path().join(name), "Planted.").unwrap();
    assert!(!start(&interop).system_prompt().contains("First."));
}
