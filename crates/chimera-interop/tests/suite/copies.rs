//! Two skills are copies only if all their files are the same.

use std::sync::Arc;

use chimera_interop::audit::Likeness;
use chimera_interop::view::HarnessTable;
use chimera_interop::{Harness, Kind};
use chimera_model::limits::{REVIEW_BYTES, REVIEW_FILES};

use crate::common::{Logged, Machine};

const FIRST: &str = "home/.claude/skills/pdf";
const SECOND: &str = "home/.codex/skills/pdf";

/// A machine that has one skill, with a script, for Claude Code and again for Codex.
fn twins() -> Machine {
    let machine = Machine::new();
    for dir in [FIRST, SECOND] {
        machine.define(&format!("{dir}/SKILL.md"), "name: pdf\ndescription: d", "Work.");
        machine.write(&format!("{dir}/scripts/run.sh"), "echo a");
    }
    machine
}

/// How the second compares with the first. Codex must be served the first unless they are copies.
fn likeness(machine: &Machine) -> Likeness {
    let interop = machine.builder().all_sources().build();
    let table = HarnessTable::new(&interop.compare_harnesses());
    let second = table.skills.iter().find(|entry| entry.path.starts_with(machine.path(SECOND)));
    let likeness = second.and_then(|entry| entry.namesake.clone()).expect("a namesake").likeness;
    let lacked = interop.skills_lacked_by(Harness::Codex, &interop.scan_only(Kind::Skill));
    assert_eq!(lacked.iter().any(|skill| skill.name() == "pdf"), likeness != Likeness::Copy);
    likeness
}

#[test]
fn any_file_can_tell_them_apart() {
    let cases = [
        (SECOND, "scripts/run.sh", "differs in scripts/run.sh"),
        (SECOND, ".mcp.json", "adds .mcp.json"),
        (FIRST, "a/b/c/d/e/f/g/h.md", "lacks a/b/c/d/e/f/g/h.md"),
    ];
    for (dir, file, words) in cases {
        let machine = twins();
        assert_eq!(likeness(&machine), Likeness::Copy);
        machine.write(&format!("{dir}/{file}"), "echo b");
        assert_eq!(likeness(&machine), Likeness::Differs(words.to_owned()));
    }
}

#[test]
fn what_tools_leave_behind_does_not() {
    let machine = twins();
    let left = [
        ".git/HEAD",
        ".DS_Store",
        "scripts/__pycache__/run.pyc",
        "node_modules/x/index.js",
        ".venv/pyvenv.cfg",
        ".openskills.json",
    ];
    for file in left {
        machine.write(&format!("{SECOND}/{file}"), "x");
    }
    machine.folder(&format!("{SECOND}/empty"));
    assert_eq!(likeness(&machine), Likeness::Copy);
}

#[test]
#[cfg_attr(windows, ignore = "Wine cannot make links")]
fn a_link_counts_as_what_it_leads_to() {
    let machine = twins();
    machine.write("home/shared/notes.md", "Notes.");
    machine.link(&format!("{FIRST}/shared"), "home/shared");
    machine.write(&format!("{SECOND}/shared/notes.md"), "Notes.");
    assert_eq!(likeness(&machine), Likeness::Copy);

    machine.link(&format!("{FIRST}/scripts/up"), FIRST);
    let gap = "scripts/up: this link makes a loop";
    assert_eq!(likeness(&machine), Likeness::Unknown(gap.to_owned()));
}

#[test]
fn what_is_over_a_limit_is_no_copy() {
    let (large, many) = (twins(), twins());
    for dir in [FIRST, SECOND] {
        let data = std::fs::File::create(large.path(dir).join("data.bin"));
        data.and_then(|file| file.set_len(REVIEW_BYTES as u64)).expect("a sparse file");
        (0..REVIEW_FILES).for_each(|number| many.write(&format!("{dir}/data/{number}"), ""));
    }
    assert_eq!(
        likeness(&large).to_string(),
        "could not be compared in full (there are over 32 MiB)"
    );
    assert!(matches!(likeness(&many), Likeness::Unknown(why) if why.contains("5000 files")));
}

#[test]
fn only_the_files_of_namesakes_are_looked_at() {
    let machine = twins();
    machine.define("home/.codex/skills/lone/SKILL.md", "name: lone\ndescription: d", "Work.");
    machine.write("home/.codex/skills/lone/notes.md", "Notes.");
    let fs = Arc::new(Logged::default());
    let interop = machine.builder().all_sources().file_system(fs.clone()).build();
    let script = machine.path(FIRST).join("scripts/run.sh");

    interop.scan();
    assert!(!fs.paths().contains(&script));
    interop.compare_harnesses();
    assert!(fs.paths().contains(&script));
    assert!(!fs.paths().contains(&machine.path("home/.codex/skills/lone/notes.md")));
}
