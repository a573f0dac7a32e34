//! `check` leaves out what `.gitignore` matches, unless git tracks it.

use chimera_interop::{CheckOptions, Interop};

use crate::common::Machine;

const BROKEN: &str = "---\n";

/// A repository that ignores `.claude`, and tracks two of the three broken skills there.
fn repository(init: &[&str]) -> Machine {
    let machine = Machine::new();
    machine.write("project/.gitignore", ".claude\n");
    // The long name makes version 4 write a number of two bytes.
    machine.write(&format!("project/.claude/{}", "a".repeat(200)), "");
    machine.write("project/.claude/skills/added/SKILL.md", BROKEN);
    machine.git("project", &[&["init", "-q"], init].concat());
    machine.git("project", &["add", "--force", "."]);
    machine.git("project", &["commit", "-q", "-m", "start"]);
    machine.write("project/.claude/skills/intended/SKILL.md", BROKEN);
    machine.git("project", &["add", "--force", "--intent-to-add", "."]);
    machine.write("project/.claude/skills/add/SKILL.md", BROKEN);
    machine
}

/// The folders of the skills that a check of `dir` finds fault with.
fn faulty(machine: &Machine, dir: &str) -> Vec<String> {
    let interop = Interop::builder(machine.path(dir)).environment(machine.environment()).build();
    let report = interop.check_with(&CheckOptions::new().with_paths(["."]));
    let folders = report.diagnostics().iter().filter_map(|found| found.path()?.parent());
    folders.filter_map(|dir| dir.file_name()).map(str::to_owned).collect()
}

#[test]
#[cfg_attr(windows, ignore = "Wine has no git")]
fn what_git_tracks_is_checked_in_each_format_of_its_index() {
    for hash in ["--object-format=sha1", "--object-format=sha256"] {
        let machine = repository(&[hash]);
        assert_eq!(faulty(&machine, "project"), ["added", "intended"], "{hash}");
        machine.git("project", &["update-index", "--index-version", "4"]);
        assert_eq!(faulty(&machine, "project"), ["added", "intended"], "{hash}");
    }
}

#[test]
#[cfg_attr(windows, ignore = "Wine has no git")]
fn a_worktree_has_an_index_of_its_own() {
    let machine = repository(&[]);
    machine.git("project", &["worktree", "add", "-q", "../beside"]);
    machine.write("beside/.claude/skills/intended/SKILL.md", BROKEN);
    assert_eq!(faulty(&machine, "beside"), ["added"]);
}

#[test]
#[cfg_attr(windows, ignore = "Wine has no git")]
fn nothing_is_ignored_where_the_index_cannot_be_read() {
    let machine = repository(&[]);
    machine.git("project", &["update-index", "--split-index"]);
    assert_eq!(faulty(&machine, "project"), ["add", "added", "intended"]);
    machine.write("project/.git/index", "DIRC\0\0\0\x02\0\0\0\x01cut short");
    assert_eq!(faulty(&machine, "project"), ["add", "added", "intended"]);
}
