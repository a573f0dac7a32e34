//! Approving and revoking, as definitions change and move.

use crate::common::Machine;
use chimera_interop::view::{Cause, ReviewReport, ReviewStatus};
use chimera_interop::{Actor, Environment, Interop, Sources};

const SKILL: &str = ".claude/skills/deploy/SKILL.md";
const NO_NAMES: &[&str] = &[];

fn open(machine: &Machine, project: &str, sources: Sources) -> Interop {
    let environment = Environment::new().with_home(machine.path("home"));
    Interop::builder(machine.path(project)).environment(environment).sources(sources).build()
}

fn approve_all(interop: &Interop) {
    interop.approve(Actor::Owner, &mut interop.review()).expect("a written record");
}

fn statuses(report: &ReviewReport) -> Vec<ReviewStatus> {
    report.items.iter().map(|item| item.status).collect()
}

#[test]
fn an_upgraded_plugin_says_which_files_changed_and_what_it_newly_asks_for() {
    let machine = Machine::new();
    let version = |version: &str, tools: &str, script: &str| {
        let header = format!("description: d\nallowed-tools: {tools}");
        machine.define(&format!("{version}/kit/skills/deploy/SKILL.md"), &header, "Go.");
        machine.write(&format!("{version}/kit/skills/deploy/{script}"), "true");
        open(&machine, "project", Sources::new().with_plugin(machine.path(version).join("kit")))
    };
    approve_all(&version("1", "Read", "old.sh"));
    assert!(version("2", "Read", "old.sh").review().passes());

    let report = version("3", "Read, Bash", "new.sh").review();
    assert_eq!(statuses(&report), [ReviewStatus::Changed]);
    assert_eq!(report.items[0].changes, ["changed SKILL.md", "added new.sh", "removed old.sh"]);
    let new_asks = Vec::from_iter(report.items[0].new_asks.iter().map(ToString::to_string));
    assert_eq!(new_asks, ["pre-approved-tool: Bash", "script: new.sh"]);
}

#[test]
fn namesakes_in_two_repositories_are_approved_and_revoked_apart() {
    let machine = Machine::new();
    let [one, two] = ["one", "two"].map(|project| {
        machine.define(&format!("{project}/{SKILL}"), "description: d", project);
        open(&machine, project, Sources::new())
    });
    approve_all(&one);
    assert_eq!(statuses(&two.review()), [ReviewStatus::New]);
    approve_all(&two);
    assert!(one.review().passes());
    assert_eq!(two.revoke(&["deploy"]).unwrap().revoked.len(), 1);
    assert!(one.review().passes() && !two.review().passes());
}

#[test]
fn an_approval_follows_a_moved_checkout_and_ends_with_the_next() {
    let machine = Machine::new();
    machine.define(&format!("old/{SKILL}"), "description: d", "First.");
    approve_all(&open(&machine, "old", Sources::new()));
    std::fs::rename(machine.path("old"), machine.path("new")).unwrap();
    let interop = open(&machine, "new", Sources::new());
    assert!(interop.review().passes());
    for (body, other) in [("Second.", "Third."), ("Third.", "Second.")] {
        machine.define(&format!("new/{SKILL}"), "description: d", body);
        approve_all(&interop);
        machine.define(&format!("new/{SKILL}"), "description: d", other);
        assert_eq!(statuses(&interop.review()), [ReviewStatus::Changed]);
    }
}

#[test]
fn only_what_was_shown_is_approved() {
    let machine = Machine::new();
    let interop = machine.builder().build();
    machine.define(&format!("project/{SKILL}"), "description: d", "Shown.");
    let mut shown = interop.review();
    let digest = shown.items[0].digest.unwrap();
    assert_eq!(interop.review().to_approve(&["deploy"], &[digest]).unwrap().items.len(), 1);

    machine.define(&format!("project/{SKILL}"), "description: d", "Swapped.");
    for names in [&["deploy"], NO_NAMES] {
        assert_eq!(
            interop.review().to_approve(names, &[digest]).unwrap_err().cause,
            Cause::Changed
        );
    }
    interop.approve(Actor::Owner, &mut shown).unwrap();
    assert_eq!(statuses(&interop.review()), [ReviewStatus::Changed]);
}

#[test]
fn a_definition_past_the_limit_is_refused_by_name_and_hides_no_neighbour() {
    let machine = Machine::new();
    machine.define(&format!("project/{SKILL}"), "description: d", "Large.");
    machine.agent("project", "small", "");
    let data = std::fs::File::create(machine.path("project").join(SKILL).with_file_name("data"));
    data.unwrap().set_len(chimera_model::limits::REVIEW_BYTES as u64 + 1).unwrap();
    let interop = machine.builder().build();
    assert_eq!(interop.review().to_approve(&["deploy"], &[]).unwrap_err().cause, Cause::TooLarge);
    approve_all(&interop);
    assert_eq!(statuses(&interop.review()), [ReviewStatus::New, ReviewStatus::Approved]);
}

#[test]
fn what_is_gone_can_still_be_revoked() {
    let machine = Machine::new();
    machine.agent("project", "gone", "");
    let interop = machine.builder().build();
    approve_all(&interop);
    std::fs::remove_dir_all(machine.path("project/.claude")).unwrap();
    assert_eq!(interop.revoke(&["gone"]).unwrap().revoked.len(), 1);
    assert_eq!(interop.revoke(&["gone"]).unwrap_err().cause, Cause::NotFound);
}
