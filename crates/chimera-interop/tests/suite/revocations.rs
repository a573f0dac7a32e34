//! A revocation leaves nothing loadable in its project, and takes nothing from another.

use chimera_interop::{Cause, Interop};

use crate::common::{Machine, approve_pending, review_here};

fn machine() -> Machine {
    let machine = Machine::new();
    machine.write("home/.chimera/config.toml", "policy.review = 'required'");
    machine
}

fn with_version(machine: &Machine, project: &str, body: &str) -> Interop {
    machine.define(&format!("{project}/.chimera/skills/deploy/SKILL.md"), "description: d", body);
    machine.open(project)
}

fn loads(interop: &Interop) -> bool {
    interop.scan().skill("deploy").is_ok()
}

#[test]
fn an_unrelated_repository_revokes_nothing() {
    let machine = machine();
    let one = with_version(&machine, "one", "First.");
    approve_pending(&one);
    for name in ["deploy", "chimera"] {
        assert_eq!(machine.open("project").revoke(&[name]).unwrap_err().cause, Cause::NotFound);
    }
    assert_eq!(machine.open("project").revoke(&["."]).unwrap().revoked.len(), 0);
    assert!(loads(&one));
}

#[test]
fn no_older_version_loads_in_a_second_checkout_and_the_first_keeps_its_own() {
    let machine = machine();
    let one = with_version(&machine, "one", "First.");
    approve_pending(&one);
    let two = with_version(&machine, "two", "Second.");
    approve_pending(&two);

    let revocation = two.revoke(&["deploy"]).unwrap();
    let path = |project: &str| machine.path(project).join(".chimera/skills/deploy/SKILL.md");
    assert_eq!(
        (revocation.revoked[0].path.clone(), revocation.kept),
        (Some(path("two")), vec![path("one")])
    );
    assert!(!loads(&two) && !loads(&with_version(&machine, "two", "First.")));
    assert!(loads(&one) && loads(&with_version(&machine, "three", "First.")));

    approve_pending(&with_version(&machine, "two", "Third."));
    assert!(loads(&two));
    assert!(!loads(&with_version(&machine, "two", "First.")));
}

#[test]
#[cfg_attr(windows, ignore = "Wine has no git")]
fn a_worktree_is_the_same_project() {
    let machine = machine();
    let main = with_version(&machine, "project", "First.");
    machine.git("project", &["init", "-q"]);
    machine.git("project", &["add", "-A"]);
    machine.git("project", &["commit", "-qm", "first"]);
    machine.git("project", &["worktree", "add", "-q", "../tree"]);
    approve_pending(&with_version(&machine, "tree", "Second."));
    approve_pending(&main);
    let revocation = main.revoke(&["deploy"]).unwrap();
    assert_eq!((revocation.revoked.len(), revocation.kept.len()), (2, 0));
}

#[test]
fn a_file_of_settings_is_revoked_by_its_path() {
    let machine = machine();
    machine.write("project/.mcp.json", r#"{"mcpServers": {"db": {"command": "db"}}}"#);
    let interop = machine.open("project");
    approve_pending(&interop);
    assert_eq!(interop.revoke(&["./.mcp.json"]).unwrap().elsewhere.len(), 1);
    assert!(!review_here(&interop).passes());
}

#[test]
fn a_name_that_is_gone_is_barred_too_and_a_repository_inside_keeps_its_own() {
    let machine = machine();
    ["project/.git", "project/vendor/inner/.git"].into_iter().for_each(|dir| machine.folder(dir));
    let inner = with_version(&machine, "project/vendor/inner", "First.");
    approve_pending(&inner);
    let outer = with_version(&machine, "project", "Second.");
    approve_pending(&outer);
    std::fs::remove_dir_all(machine.path("project/.chimera")).unwrap();
    assert_eq!(outer.revoke(&["./.chimera"]).unwrap().revoked.len(), 1);
    assert!(loads(&inner));
    assert!(!loads(&with_version(&machine, "project", "Second.")));
}

#[test]
fn another_folders_plugin_is_revoked_only_by_its_path() {
    let machine = machine();
    machine.write("kit/.claude-plugin/plugin.json", r#"{"name": "kit"}"#);
    machine.define("kit/skills/deploy/SKILL.md", "description: d", "Go.");
    approve_pending(&machine.open("kit"));
    let interop = machine.open("project");
    assert_eq!(interop.revoke(&["deploy"]).unwrap_err().cause, Cause::NotFound);
    std::fs::remove_dir_all(machine.path("kit")).unwrap();
    assert_eq!(interop.revoke(&["../kit"]).unwrap().revoked.len(), 1);
}

#[test]
fn another_project_keeps_its_approval_of_the_same_content() {
    let machine = machine();
    let [one, two] = ["one", "two"].map(|project| with_version(&machine, project, "Same."));
    approve_pending(&one);
    assert!(loads(&two));
    let revocation = two.revoke(&["deploy"]).unwrap();
    assert_eq!((revocation.revoked.len(), revocation.kept.len()), (1, 1));
    assert!(loads(&one) && !loads(&two));
}
