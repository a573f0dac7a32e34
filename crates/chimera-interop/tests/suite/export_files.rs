//! Which files an export writes, replaces and removes, on a real disk.

use std::sync::Arc;
use std::{fs, io};

use chimera_interop::fs::{Disk, Entries, Metadata, OpenFile};
use chimera_interop::view::ExportReport;
use chimera_interop::{
    Actor, Cause, ExportOptions, FileSystem, Harness, Interop, Key, Utf8Path, Utf8PathBuf,
};

use crate::common::{Machine, approve_pending};

const HOME: &str = "home/.config/opencode/agents";
const PROJECT: &str = "project/.opencode/agents";

fn opencode() -> ExportOptions {
    ExportOptions::new(Harness::OpenCode)
}

fn run(interop: &Interop, options: &ExportOptions) -> ExportReport {
    interop.plan_export(options).expect("known names").apply(Actor::Owner).expect("the owner")
}

/// Exports everything to OpenCode, from the folder `dir`.
fn export(machine: &Machine, dir: &str) -> ExportReport {
    run(&machine.open(dir), &opencode())
}

/// A repository with the agent `theirs`, and a home with the agent `mine`.
fn machine() -> Machine {
    let machine = Machine::new();
    machine.folder("project/.git");
    machine.agent("project", "theirs", "tools: Read");
    machine.agent("home", "mine", "tools: Read");
    machine
}

fn files(machine: &Machine, dir: &str) -> Vec<String> {
    let entries = machine.path(dir).read_dir_utf8().into_iter().flatten().flatten();
    let mut names = Vec::from_iter(entries.map(|entry| entry.file_name().to_owned()));
    names.sort();
    names
}

fn remove(machine: &Machine, path: &str) {
    fs::remove_file(machine.path(path)).expect("a file to remove");
}

/// The one agent that is refused, and why.
fn refusal(report: &ExportReport) -> (&str, &str) {
    let [refused] = &report.refused[..] else { panic!("{:?}", report.refused) };
    (refused.name.as_str(), &refused.reason)
}

/// Installs the plugin `kit` for Claude Code. `scope` is the rest of its record.
fn install(machine: &Machine, version: &str, agents: &[&str], scope: &str) {
    let dir = format!("home/.claude/plugins/cache/shop/kit/{version}");
    machine.folder(&format!("{dir}/agents"));
    for name in agents {
        let header = format!("name: {name}\ndescription: d\ntools: Read");
        machine.define(&format!("{dir}/agents/{name}.md"), &header, "Work.");
    }
    let record = format!("{{\"installPath\": {:?}{scope}}}", machine.path(&dir));
    let records = format!("{{\"plugins\": {{\"kit@shop\": [{record}]}}}}");
    machine.write("home/.claude/plugins/installed_plugins.json", records);
}

#[test]
fn each_agent_goes_to_the_level_that_defines_it() {
    let machine = machine();
    machine.agent("project/web", "inner", "tools: Read");
    export(&machine, "project/web/.claude/agents");
    assert_eq!(files(&machine, HOME), ["mine.md"]);
    assert_eq!(files(&machine, PROJECT), ["theirs.md"]);
    assert_eq!(files(&machine, "project/web/.opencode/agents"), ["inner.md"]);
    assert!(!machine.read(&format!("{PROJECT}/theirs.md")).contains(machine.path("").as_str()));
}

#[test]
fn a_variable_moves_the_folder_in_the_home() {
    let machine = machine();
    let moved = |dir: &str| {
        let environment = machine.environment().with_variable("XDG_CONFIG_HOME", dir);
        run(&machine.builder().environment(environment).build(), &opencode())
    };
    moved(machine.path("moved").as_str());
    assert_eq!(files(&machine, "moved/opencode/agents"), ["mine.md"]);
    assert_eq!(refusal(&moved("relative")).0, "mine");
    assert_eq!(files(&machine, "home"), [".claude"]);
}

#[test]
fn only_a_plugin_that_is_on_everywhere_goes_to_the_home() {
    let machine = machine();
    let scope = format!(", \"scope\": \"project\", \"projectPath\": {:?}", machine.path("project"));
    install(&machine, "1", &["a"], &scope);
    machine.define("project/shipped/agents/b.md", "name: b\ndescription: d\ntools: Read", "Work.");
    machine.folder("project/web");
    let sources = chimera_interop::Sources::new().with_plugin(machine.path("project/shipped"));
    let builder = Interop::builder(machine.path("project/web")).environment(machine.environment());
    run(&builder.sources(sources).build(), &opencode());
    assert_eq!(files(&machine, HOME), ["mine.md"]);
    assert_eq!(files(&machine, PROJECT), ["kit-a.md", "shipped-b.md", "theirs.md"]);

    install(&machine, "1", &["a"], "");
    let report = export(&machine, "project");
    assert_eq!(files(&machine, HOME), ["kit-a.md", "mine.md"]);
    assert_eq!(files(&machine, PROJECT), ["shipped-b.md", "theirs.md"]);
    assert_eq!(report.kept[0].path, machine.path(&format!("{PROJECT}/shipped-b.md")));
}

#[test]
fn a_second_run_touches_nothing_even_after_a_checkout_has_changed_the_line_ends() {
    let machine = machine();
    assert!(export(&machine, "project").has_changes());
    let path = format!("{PROJECT}/theirs.md");
    machine.write(&path, machine.read(&path).replace('\n', "\r\n"));
    let times = || {
        [PROJECT, &path, HOME, &format!("{HOME}/mine.md")]
            .map(|path| fs::metadata(machine.path(path)).unwrap().modified().unwrap())
    };
    let before = times();
    let report = run(&machine.builder().all_sources().build(), &opencode());
    assert_eq!((report.has_changes(), report.exported.len(), times()), (false, 2, before));

    machine.agent("project", "theirs", "tools: Grep");
    assert!(export(&machine, "project").exported[0].changed);
    assert!(!machine.read(&path).contains('\r'));
}

#[test]
fn a_byte_order_mark_is_no_edit_and_is_removed_only_if_the_target_would_misread_it() {
    let machine = machine();
    export(&machine, "project");
    let path = format!("{PROJECT}/theirs.md");
    let text = machine.read(&path);
    let marked = format!("\u{FEFF}{text}");
    machine.write(&path, &marked);
    let report = export(&machine, "project");
    assert_eq!((report.refused.len(), report.has_changes()), (0, false));
    machine.write(&path, Vec::from_iter(marked.encode_utf16().flat_map(u16::to_le_bytes)));
    export(&machine, "project");
    assert_eq!(machine.read(&path), text);
}

#[test]
fn a_copy_of_the_repository_is_up_to_date() {
    let machine = machine();
    export(&machine, "project");
    fs::rename(machine.path("project"), machine.path("home/clone")).unwrap();
    assert!(!export(&machine, "home/clone").has_changes());
}

#[test]
fn an_empty_list_of_names_exports_nothing() {
    assert!(!run(&machine().open("project"), &opencode().with_names([""; 0])).has_changes());
}

#[test]
fn planning_writes_nothing_and_a_bridge_may_not_apply() {
    let machine = machine();
    let plan = machine.open("project").plan_export(&opencode()).unwrap();
    assert!(plan.report().has_changes());
    assert_eq!(plan.apply(Actor::Bridge).unwrap_err().cause, Cause::OwnerOnly);
    assert_eq!(files(&machine, "project"), [".claude", ".git"]);
    assert_eq!(files(&machine, "home"), [".claude"]);
}

#[test]
fn what_is_edited_between_planning_and_applying_stays() {
    let machine = machine();
    export(&machine, "project");
    remove(&machine, "project/.claude/agents/theirs.md");
    machine.agent("home", "mine", "tools: Grep");
    let plan = machine.open("project").plan_export(&opencode()).unwrap();
    let paths = [format!("{PROJECT}/theirs.md"), format!("{HOME}/mine.md")];
    paths.iter().for_each(|path| machine.write(path, "Edited."));
    let report = plan.apply(Actor::Owner).unwrap();
    assert_eq!((report.refused.len(), report.has_changes()), (2, false));
    assert_eq!(paths.map(|path| machine.read(&path)), ["Edited."; 2]);
}

#[test]
fn an_export_follows_its_source_in_a_project_that_shadows_it() {
    let machine = machine();
    machine.agent("home", "mine", "tools: Read, Bash");
    export(&machine, "project");
    machine.agent("home", "mine", "tools: Read");
    machine.agent("project", "mine", "");
    export(&machine, "project");
    assert!(machine.read(&format!("{HOME}/mine.md")).contains("bash: deny"));
}

#[test]
fn an_edited_export_is_neither_replaced_nor_removed() {
    let machine = machine();
    export(&machine, "project");
    let path = format!("{PROJECT}/theirs.md");
    let edited = machine.read(&path) + "And more.\n";
    machine.write(&path, &edited);
    assert!(refusal(&export(&machine, "project")).1.contains("was edited"));
    remove(&machine, "project/.claude/agents/theirs.md");
    assert_eq!(export(&machine, "project").kept[0].path, machine.path(&path));
    assert_eq!(machine.read(&path), edited);
}

#[test]
fn an_export_goes_when_its_source_is_gone_renamed_off_rejected_or_unapproved() {
    let changes: [&dyn Fn(&Machine); 6] = [
        &|machine| remove(machine, "project/.claude/agents/theirs.md"),
        &|machine| {
            machine.define("project/.claude/agents/theirs.md", "name: b\ndescription: d", "x")
        },
        &|machine| machine.write("home/.chimera/config.toml", "agents.disabled = ['theirs']"),
        &|machine| {
            let settings = r#"{"permissions": {"deny": ["Agent(theirs)"]}}"#;
            machine.write("project/.claude/settings.json", settings)
        },
        &|machine| machine.write("project/.claude/agents/theirs.md", "---\nname: theirs\n"),
        &|machine| machine.write("home/.chimera/config.toml", "policy.review = 'required'"),
    ];
    for (number, change) in changes.iter().enumerate() {
        let machine = machine();
        export(&machine, "project");
        change(&machine);
        let path = machine.path(&format!("{PROJECT}/theirs.md"));
        assert_eq!(export(&machine, "project").removed, [&*path], "change {number}");
        assert!(!path.exists());
    }
}

#[test]
fn an_approved_agent_is_exported_under_review() {
    let machine = machine();
    let interop = machine.builder().argument(Key::Review, "required").build();
    assert_eq!(run(&interop, &opencode()).left_out[0].name.as_str(), "theirs");
    approve_pending(&interop);
    run(&interop, &opencode());
    assert_eq!(files(&machine, PROJECT), ["theirs.md"]);
}

#[test]
fn a_plugins_exports_follow_its_updates_although_its_old_files_linger() {
    let machine = machine();
    let exported = || {
        export(&machine, "project");
        files(&machine, HOME).join(" ")
    };
    install(&machine, "1", &["a", "b"], "");
    assert_eq!(exported(), "kit-a.md kit-b.md mine.md");
    install(&machine, "2", &["a"], "");
    assert_eq!(exported(), "kit-a.md mine.md");

    let off = r#"{"enabledPlugins": {"kit@shop": false}}"#;
    machine.write("project/.claude/settings.json", off);
    assert_eq!(exported(), "kit-a.md mine.md");
    remove(&machine, "project/.claude/settings.json");
    machine.write("home/.claude/settings.json", off);
    assert_eq!(exported(), "mine.md");
    remove(&machine, "home/.claude/settings.json");
    assert_eq!(exported(), "kit-a.md mine.md");

    machine.write("home/.claude/plugins/installed_plugins.json", "{");
    assert_eq!(exported(), "kit-a.md mine.md");
    machine.write("home/.claude/plugins/installed_plugins.json", "{}");
    assert_eq!(exported(), "mine.md");
}

#[test]
fn a_run_removes_nothing_that_it_did_not_judge() {
    let machine = machine();
    machine.agent("project", "second", "tools: Read");
    machine.define("home/.gemini/agents/g.md", "name: g\ndescription: d\ntools: [read_file]", "x");
    run(&machine.builder().all_sources().build(), &opencode());

    // One project shadows the owner's agent, another switches it off, and a subfolder shadows the top's.
    machine.agent("other", "mine", "tools: Grep");
    machine.write("third/.claude/settings.json", r#"{"permissions": {"deny": ["Agent(mine)"]}}"#);
    machine.agent("project/web", "theirs", "tools: Grep");
    let limited = machine.builder().argument(Key::MaxAgentFiles, 1).build();
    let without_claude = machine.builder().argument(Key::ClaudeAgents, false).build();
    let elsewhere = ["other", "third", "project/web", "home"].map(|dir| machine.open(dir));
    for interop in elsewhere.iter().chain([&limited, &without_claude]) {
        assert_eq!(run(interop, &opencode()).removed, [""; 0]);
    }
    remove(&machine, "project/.claude/agents/theirs.md");
    run(&machine.open("project"), &opencode().with_names(["second"]));
    assert_eq!(files(&machine, PROJECT), ["second.md", "theirs.md"]);
    assert_eq!(files(&machine, HOME), ["g.md", "mine.md"]);
}

#[test]
fn a_projects_settings_narrow_only_the_exports_of_its_own_agents() {
    let machine = machine();
    export(&machine, "project");
    machine.write("project/.claude/settings.json", r#"{"permissions": {"deny": ["Read"]}}"#);
    let report = export(&machine, "project");
    let is_noted = |notes: &[String]| notes.iter().any(|note| note.contains("narrow it further"));
    let agents = report.exported.iter();
    let agents = agents.map(|agent| (agent.name.as_str(), agent.changed, is_noted(&agent.notes)));
    assert_eq!(Vec::from_iter(agents), [("theirs", true, false), ("mine", false, true)]);
}

#[test]
fn a_nested_agent_goes_to_its_own_folder_under_its_own_name() {
    let machine = machine();
    machine.agent("project/web", "theirs", "tools: Grep");
    let touched = machine.builder().touched(["web/a.ts"].into_iter().collect()).build();
    assert_eq!(run(&touched, &opencode()).exported.len(), 3);
    assert_eq!(files(&machine, "project/web/.opencode/agents"), ["theirs.md"]);
    assert!(!export(&machine, "project/web").has_changes());
}

#[test]
fn an_entry_of_opencodes_settings_takes_its_export_with_it() {
    let machine = Machine::new();
    let entry = |name| format!(r#""{name}": {{"description": "d", "prompt": "Work."}}"#);
    let exported = |settings: &str| {
        machine.write("project/opencode.json", settings);
        run(&machine.builder().all_sources().build(), &ExportOptions::new(Harness::Claude));
        files(&machine, "project/.claude/agents").join(" ")
    };
    assert_eq!(
        exported(&format!(r#"{{"agent": {{{}, {}}}}}"#, entry("a"), entry("b"))),
        "a.md b.md"
    );
    assert_eq!(exported("{"), "a.md b.md");
    assert_eq!(exported(&format!(r#"{{"agent": {{{}}}}}"#, entry("a"))), "a.md");
}

#[test]
fn an_entry_that_adjusts_an_export_is_no_clash() {
    let machine = machine();
    machine.write("project/opencode.json", r#"{"agent": {"theirs": {"model": "a/b"}}}"#);
    for _ in 0..2 {
        let report = run(&machine.builder().all_sources().build(), &opencode());
        assert_eq!((report.exported.len(), report.refused.len()), (2, 0));
    }
}

#[test]
fn two_projects_can_share_a_folder_of_the_owners_choice() {
    let machine = machine();
    machine.agent("other", "third", "tools: Read");
    let options = opencode().with_out("../out");
    run(&machine.open("project"), &options);
    run(&machine.open("other"), &options);
    assert_eq!(files(&machine, "out"), ["mine.md", "theirs.md", "third.md"]);

    let for_gemini =
        run(&machine.open("other"), &ExportOptions::new(Harness::Gemini).with_out("../out"));
    assert_eq!((for_gemini.refused.len(), for_gemini.has_changes()), (2, false));
    remove(&machine, "other/.claude/agents/third.md");
    run(&machine.open("other"), &options);
    assert_eq!(files(&machine, "out"), ["mine.md", "theirs.md"]);
}

#[test]
#[cfg_attr(windows, ignore = "Wine has no git")]
fn a_worktree_gets_the_exports_that_the_main_checkout_would() {
    let machine = Machine::new();
    machine.git("project", &["init", "-q"]);
    machine.git("project", &["commit", "-q", "--allow-empty", "-m", "start"]);
    machine.git("project", &["worktree", "add", "-q", "../tree"]);
    machine.agent("project", "a", "tools: Read");
    export(&machine, "tree");
    assert_eq!(files(&machine, PROJECT), [""; 0]);
    assert!(!export(&machine, "tree").has_changes());
    export(&machine, "project");
    assert_eq!(
        machine.read("tree/.opencode/agents/a.md"),
        machine.read(&format!("{PROJECT}/a.md"))
    );
}

#[test]
fn a_file_whose_name_differs_only_in_case_is_in_the_way() {
    let machine = machine();
    machine.write(&format!("{PROJECT}/Theirs.md"), "---\nname: other\n---\nMine.\n");
    assert!(refusal(&export(&machine, "project")).1.contains("Theirs.md is there already"));
    assert_eq!(files(&machine, PROJECT), ["Theirs.md"]);
}

#[test]
fn a_file_in_place_of_the_folder_refuses_only_its_agents() {
    let machine = machine();
    machine.write("project/.opencode", "");
    assert!(refusal(&export(&machine, "project")).1.contains("it is not a folder"));
    assert_eq!(files(&machine, HOME), ["mine.md"]);
}

#[test]
fn what_an_interrupted_run_left_is_cleared_away() {
    let machine = machine();
    machine.write(&format!("{PROJECT}/.chimera-export-a1b2c3.tmp"), "---\n# chim");
    machine.write(&format!("{PROJECT}/.chimera-export-notes"), "Mine.");
    export(&machine, "project");
    assert_eq!(files(&machine, PROJECT), [".chimera-export-notes", "theirs.md"]);
}

#[test]
fn one_agents_export_is_not_replaced_by_anothers_of_the_same_file_name() {
    let machine = machine();
    machine.agent("project", "a b", "tools: Read");
    machine.agent("project", "a-b", "");
    let only = |name| run(&machine.open("project"), &opencode().with_names([name]));
    only("a b");
    assert!(refusal(&only("a-b")).1.contains("is the export of `a b`"));
}

#[test]
fn a_shared_folder_keeps_another_targets_exports_and_another_projects_plugins() {
    let machine = machine();
    let scope = format!(", \"scope\": \"project\", \"projectPath\": {:?}", machine.path("project"));
    install(&machine, "1", &["a"], &scope);
    machine.folder("other/.git");
    run(&machine.open("project"), &opencode().with_out("../out"));
    assert_eq!(run(&machine.open("other"), &opencode().with_out("../out")).removed, [""; 0]);
    remove(&machine, "project/.claude/agents/theirs.md");
    run(&machine.open("project"), &ExportOptions::new(Harness::Gemini).with_out("../out"));
    assert_eq!(files(&machine, "out"), ["kit-a.md", "mine.md", "theirs.md"]);
}

#[test]
fn a_folder_that_cannot_be_listed_takes_no_export() {
    #[derive(Debug)]
    struct Unlisted(Utf8PathBuf);

    impl FileSystem for Unlisted {
        fn metadata(&self, path: &Utf8Path) -> io::Result<Metadata> {
            Disk.metadata(path)
        }

        fn entries(&self, dir: &Utf8Path) -> io::Result<Entries<'_>> {
            if dir == self.0 {
                Err(io::ErrorKind::PermissionDenied.into())
            } else {
                Disk.entries(dir)
            }
        }

        fn open(&self, path: &Utf8Path) -> io::Result<OpenFile<'_>> {
            Disk.open(path)
        }
    }

    let machine = machine();
    machine.folder(PROJECT);
    let interop = machine.builder().file_system(Arc::new(Unlisted(machine.path(PROJECT)))).build();
    assert_eq!(refusal(&run(&interop, &opencode())).0, "theirs");
}

mod links {
    use super::*;

    #[test]
    #[cfg_attr(windows, ignore = "Wine cannot make links")]
    fn no_link_leads_a_write_out_of_a_repository_or_into_another_harnesss_folder() {
        for (link, target) in [
            ("project/.opencode", "outside"),
            ("project/.opencode/agents", "outside"),
            ("project/.opencode/agents", "nowhere"),
            ("project/.opencode/agents", "project/.git"),
            ("project/.opencode/agents", "project/.claude/agents"),
            ("project/.opencode/agents", "project/.gemini/agents"),
            ("project/.cursor/agents", "project/.opencode/agents"),
            ("project/.opencode/agents/theirs.md", "outside/new.md"),
        ] {
            let machine = machine();
            machine.folder("outside");
            machine.folder("project/.gemini/agents");
            machine.link(link, target);
            let before = files(&machine, target);
            assert_eq!(refusal(&export(&machine, "project")).0, "theirs", "{link} -> {target}");
            assert_eq!((files(&machine, target), files(&machine, "outside")), (before, vec![]));
            assert_eq!(files(&machine, HOME), ["mine.md"]);
        }
    }

    #[test]
    #[cfg_attr(windows, ignore = "Wine cannot make links")]
    fn a_folder_of_the_owners_choice_follows_no_link_out_of_the_repository() {
        let machine = machine();
        machine.folder("outside");
        machine.link("project/dist", "outside");
        let report = run(&machine.open("project"), &opencode().with_out("dist"));
        assert_eq!((report.refused.len(), files(&machine, "outside")), (2, vec![]));
    }

    #[test]
    #[cfg_attr(windows, ignore = "Wine cannot make links")]
    fn a_link_that_appears_between_planning_and_applying_refuses_its_agent() {
        let (file, mine) = (format!("{PROJECT}/theirs.md"), format!("{HOME}/mine.md"));
        for (link, target) in [("project/.opencode", "outside"), (&file, &mine)] {
            let machine = machine();
            machine.folder("outside");
            export(&machine, "home");
            let plan = machine.open("project").plan_export(&opencode()).unwrap();
            machine.link(link, target);
            assert_eq!(refusal(&plan.apply(Actor::Owner).unwrap()).0, "theirs", "{link}");
            assert!(machine.path(link).is_symlink() && files(&machine, "outside").is_empty());
        }
    }

    #[test]
    #[cfg_attr(windows, ignore = "Wine cannot make links")]
    fn a_repository_cannot_have_the_homes_exports_removed_through_a_link() {
        let machine = machine();
        export(&machine, "home");
        remove(&machine, "home/.claude/agents/mine.md");
        machine.link(&format!("{PROJECT}/mine.md"), &format!("{HOME}/mine.md"));
        let report = export(&machine, "project");
        assert_eq!(report.removed, [machine.path(&format!("{HOME}/mine.md"))]);
    }

    #[test]
    #[cfg_attr(windows, ignore = "Wine cannot make links")]
    fn the_owners_links_are_followed_and_stay() {
        let machine = machine();
        machine.folder("dotfiles/opencode");
        machine.link("home/.config/opencode", "dotfiles/opencode");
        export(&machine, "project");
        let (link, moved) = ("dotfiles/opencode/agents/mine.md", "dotfiles/mine.md");
        fs::rename(machine.path(link), machine.path(moved)).unwrap();
        machine.link(link, moved);
        machine.define("home/.claude/agents/mine.md", "name: mine\ndescription: d", "Anew.");
        assert_eq!(export(&machine, "project").refused.len(), 0);
        assert!(machine.path(link).is_symlink() && machine.read(moved).contains("Anew."));
    }

    #[test]
    #[cfg_attr(windows, ignore = "Wine cannot make links")]
    fn a_source_folder_that_cannot_be_reached_keeps_its_exports() {
        let machine = machine();
        export(&machine, "project");
        fs::remove_dir_all(machine.path("home/.claude/agents")).unwrap();
        machine.link("home/.claude/agents", "unmounted/agents");
        let report = export(&machine, "project");
        assert_eq!((report.kept.len(), files(&machine, HOME)), (1, vec!["mine.md".to_owned()]));
    }
}
