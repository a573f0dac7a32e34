//! Memory directories, on real folders, links and git.

use std::fs;
use std::sync::atomic::{AtomicBool, Ordering};

use crate::common::Machine;
use chimera_interop::policy::{Taint, TaintKind};
use chimera_interop::{
    Approval, Call, Cause, Code, Key, Offer, Reach, Run, Vocabulary, is_memory_path,
    memory_pathspecs,
};

const INDEX: &str = "project/.claude/agent-memory/a/MEMORY.md";

fn start_with(machine: &Machine, interop: chimera_interop::InteropBuilder, header: &str) -> Run {
    machine.agent("project", "a", &format!("tools: Grep\nmemory: project\n{header}"));
    let interop = interop.build();
    let tools = Vocabulary::Chimera.tools(["Read", "Write", "Edit", "Grep"]);
    interop
        .session(Offer::new(tools).authorizing_each_call())
        .start_as_owner(&interop.scan().agents()[0])
}

fn start(machine: &Machine) -> Run {
    start_with(machine, machine.builder(), "")
}

/// Writes, and fails the test if the owner is asked.
fn write(run: &Run, path: &str, content: &str) -> Result<(), Cause> {
    run.write_memory(path, content, |why| panic!("asked: {why}")).map_err(|error| error.cause())
}

#[test]
fn the_directory_is_made_by_the_first_write_and_read_by_the_next_run() {
    let machine = Machine::new();
    let run = start(&machine);
    assert_eq!(run.read_memory("MEMORY.md").unwrap_err().cause(), Cause::NotFound);
    assert!(!machine.path("project/.claude/agent-memory").exists());

    write(&run, machine.path(INDEX).as_str(), "one two two").unwrap();
    write(&run, "topics/build.md", "more").unwrap();
    assert_eq!(
        run.edit_memory("MEMORY.md", "two", "x", |_| true).unwrap_err().cause(),
        Cause::NoUniqueMatch
    );
    run.edit_memory("MEMORY.md", "one", "three", |_| true).unwrap();
    assert_eq!(run.read_memory("./topics/build.md").unwrap(), "more");
    assert!(start(&machine).system_prompt().ends_with(">\nthree two two\n</agent-memory>"));
    machine.write(INDEX, "a\r\nb\r\n");
    run.edit_memory("MEMORY.md", "a\r\n", "c\r\nd\n", |_| true).unwrap();
    assert_eq!(machine.read(INDEX), "c\r\nd\r\nb\r\n");
    assert_eq!(write(&run, "MEMORY.md", &"x".repeat(2 << 20)), Err(Cause::TooLarge));
}

#[test]
fn manual_mode_asks_before_each_write() {
    let machine = Machine::new();
    let run = start(&machine);
    run.session().set_approval(Approval::Manual);
    let mut asked = 0;
    let mut answer = |yes| {
        asked += 1;
        yes
    };
    assert_eq!(
        run.write_memory("MEMORY.md", "no", |_| answer(false)).unwrap_err().cause(),
        Cause::Unapproved
    );
    assert!(!machine.path("project/.claude/agent-memory").exists());
    run.write_memory("MEMORY.md", "one", |_| answer(true)).unwrap();
    run.write_memory("MEMORY.md", "two", |_| answer(true)).unwrap();
    assert!(run.edit_memory("MEMORY.md", "two", "three", |_| answer(false)).is_err());
    assert_eq!((asked, run.read_memory("MEMORY.md").unwrap().as_str()), (4, "two"));

    let narrowed_meanwhile = run.write_memory("MEMORY.md", "late", |_| {
        run.session().set_reach(Reach::ReadOnly);
        true
    });
    assert_eq!(narrowed_meanwhile.unwrap_err().cause(), Cause::Denied);
}

#[test]
fn the_denylist_reach_plan_mode_and_taint_apply_to_memory() {
    let machine = Machine::new();
    machine.write(INDEX, "old");
    for run in [
        start_with(&machine, machine.builder().argument(Key::Deny, "Write, Edit"), ""),
        start_with(&machine, machine.builder().argument(Key::Reach, "read-only"), ""),
        start_with(&machine, machine.builder(), "permissionMode: plan"),
        start_with(&machine, machine.builder(), "disallowedTools: Write, Edit"),
    ] {
        assert_eq!(write(&run, "MEMORY.md", "new"), Err(Cause::Denied));
        assert_eq!(
            run.edit_memory("MEMORY.md", "old", "new", |_| true).unwrap_err().cause(),
            Cause::Denied
        );
        assert_eq!(run.read_memory("MEMORY.md").unwrap(), "old");
    }
    let run = start(&machine);
    run.session().taint().record(Taint::new(TaintKind::Host, "https://example.com"));
    assert_eq!(
        run.write_memory("MEMORY.md", "new", |_| false).unwrap_err().cause(),
        Cause::Unapproved
    );
    assert_eq!(machine.read(INDEX), "old");
}

#[test]
fn no_path_leaves_the_directory() {
    let machine = Machine::new();
    let run = start(&machine);
    let outside = [
        "outside.md",
        "project/.claude/agent-memory/ab/x.md",
        "project/.claude/agent-memory/a/../b/x.md",
    ];
    for path in outside
        .map(|path| machine.path(path).into_string())
        .iter()
        .map(String::as_str)
        .chain(["../b/x.md", "..", ""])
    {
        assert_eq!(write(&run, path, "x"), Err(Cause::Denied), "{path}");
        assert_eq!(
            run.authorize(&Call::new("write_file").with_path(path)).as_str(),
            "deny",
            "{path}"
        );
    }
    assert_eq!(write(&run, ".git/config", "x"), Err(Cause::Denied));
    let one_of_two =
        Call::new("write_file").with_path(machine.path(INDEX)).with_path("src/main.rs");
    assert_eq!(run.authorize(&one_of_two).as_str(), "deny");
    assert!(!machine.path("project/.claude/agent-memory").exists());
}

#[test]
#[cfg_attr(windows, ignore = "Wine cannot make links")]
fn a_link_that_appears_later_disables_memory_at_any_level() {
    for link in
        ["project/.claude", "project/.claude/agent-memory", "project/.claude/agent-memory/a", INDEX]
    {
        for target in ["outside", "project/src", "dangling"] {
            let machine = Machine::new();
            let run = start(&machine);
            let rest = INDEX.strip_prefix(link).unwrap();
            if target != "dangling" {
                machine.write(&format!("{target}{rest}"), "secret");
            }
            fs::remove_dir_all(machine.path("project/.claude")).unwrap();
            machine.link(link, target);

            assert_eq!(write(&run, "MEMORY.md", "x"), Err(Cause::Denied), "{link} -> {target}");
            assert_eq!(
                run.authorize(&Call::new("Write").with_path(machine.path(INDEX))).as_str(),
                "deny"
            );
            assert!(run.read_memory("MEMORY.md").is_err());
            let next = run.session().start(run.agent()).unwrap();
            assert!(!next.system_prompt().contains("secret"));
            assert_eq!(next.notes()[0].code(), Code::MemoryDisabled);
            let content = fs::read_to_string(machine.path(&format!("{target}{rest}"))).ok();
            assert_eq!(content.as_deref(), (target != "dangling").then_some("secret"));
        }
    }
}

#[test]
#[cfg_attr(windows, ignore = "Wine cannot make links")]
fn a_link_to_another_agents_memory_is_not_followed() {
    let machine = Machine::new();
    let run = start(&machine);
    machine.write("project/.claude/agent-memory/b/MEMORY.md", "secret");
    machine.link_as_written("project/.claude/agent-memory/a", "b");
    assert_eq!(write(&run, "MEMORY.md", "x"), Err(Cause::Denied));
    assert!(!run.session().start(run.agent()).unwrap().system_prompt().contains("secret"));
}

#[test]
#[cfg_attr(windows, ignore = "Wine cannot make links")]
fn a_link_swapped_in_during_thousands_of_writes_leads_nowhere() {
    let machine = Machine::new();
    let run = start(&machine);
    machine.folder("outside");
    machine.folder("project/.claude/agent-memory/a");
    machine.link("project/link", "outside");
    let [dir, link, aside] = ["project/.claude/agent-memory/a", "project/link", "project/aside"]
        .map(|path| machine.path(path));
    let done = AtomicBool::new(false);
    let (mut written, mut refused) = (0, 0);
    std::thread::scope(|scope| {
        scope.spawn(|| {
            while !done.load(Ordering::Relaxed) {
                // A step fails when a write has just made the folder anew; the next round goes on.
                if fs::rename(&dir, &aside).is_ok() && fs::rename(&link, &dir).is_ok() {
                    std::thread::yield_now();
                    fs::rename(&dir, &link).ok();
                }
                fs::remove_dir_all(&aside).ok();
                fs::create_dir(&dir).ok();
                std::thread::yield_now();
            }
        });
        for _ in 0..200_000 {
            if written + refused >= 3000 && written.min(refused) >= 50 {
                break;
            }
            *if write(&run, "MEMORY.md", "x").is_ok() { &mut written } else { &mut refused } += 1;
        }
        done.store(true, Ordering::Relaxed);
    });
    assert!(
        written > 0 && refused > 0,
        "the race never happened: {written} written, {refused} refused"
    );
    assert_eq!(fs::read_dir(machine.path("outside")).unwrap().count(), 0);
}

#[test]
fn concurrent_writers_leave_no_mixture_and_lose_no_edit() {
    let machine = Machine::new();
    let run = start(&machine);
    write(&run, "list.md", "end").unwrap();
    std::thread::scope(|scope| {
        for letter in ["a", "b", "c", "d"] {
            let run = &run;
            scope.spawn(move || {
                for _ in 0..10 {
                    write(run, "MEMORY.md", &letter.repeat(100_000)).unwrap();
                    let seen = run.read_memory("MEMORY.md").unwrap();
                    assert!(seen == seen[..1].repeat(100_000));
                    run.edit_memory("list.md", "end", "+end", |_| true).unwrap();
                }
            });
        }
    });
    assert_eq!(run.read_memory("list.md").unwrap(), "+".repeat(40) + "end");
}

/// Runs itself again under a file size limit, which stops the write partway.
#[test]
#[cfg_attr(windows, ignore = "Wine has no `sh`")]
fn a_write_that_fails_or_is_killed_leaves_the_old_content() {
    const PROJECT: &str = "MEMORY_TEST_PROJECT";
    if let Ok(project) = std::env::var(PROJECT) {
        let interop =
            chimera_interop::Interop::builder(project).environment(Default::default()).build();
        let run = interop
            .session(Vocabulary::Claude.tools(["Write"]))
            .start_as_owner(&interop.scan().agents()[0]);
        return assert_eq!(write(&run, "MEMORY.md", &"new".repeat(100_000)), Err(Cause::File));
    }
    let machine = Machine::new();
    write(&start(&machine), "MEMORY.md", "old").unwrap();
    for (signal, status) in [("trap '' XFSZ", Some(0)), (":", None)] {
        let script = format!(
            "{signal}; ulimit -c 0; ulimit -f 8; exec \"$0\" a_write_that_fails_or_is_killed"
        );
        let mut shell = std::process::Command::new("sh");
        shell
            .args(["-c", &script])
            .arg(std::env::current_exe().unwrap())
            .env(PROJECT, machine.path("project"));
        assert_eq!(shell.output().unwrap().status.code(), status);
        assert_eq!(machine.read(INDEX), "old");
    }
}

#[test]
fn the_prompt_has_200_lines_or_25_kb_and_says_when_it_is_cut() {
    let machine = Machine::new();
    let shown = |notes: String, unit: char| {
        machine.write(INDEX, notes);
        let prompt = start(&machine).system_prompt().to_owned();
        (prompt.matches(unit).count(), prompt.contains("was cut"))
    };
    assert_eq!(shown("§\n".repeat(200), '§'), (200, false));
    assert_eq!(shown("§\n".repeat(201), '§'), (200, true));
    assert_eq!(shown("§".repeat(12_800), '§'), (12_800, false));
    assert_eq!(shown("技".repeat(500_000), '技'), (25_600 / 3, true));
}

#[test]
fn an_anchor_keeps_memory_out_of_a_temporary_worktree() {
    let machine = Machine::new();
    let run = start_with(&machine, machine.builder().memory_anchor(machine.path("checkout")), "");
    write(&run, "MEMORY.md", "kept").unwrap();
    assert_eq!(machine.read("checkout/.claude/agent-memory/a/MEMORY.md"), "kept");
}

#[test]
#[cfg_attr(windows, ignore = "Wine has no git")]
fn git_stages_everything_but_memory() {
    let machine = Machine::new();
    let memory = [
        ".claude/agent-memory/a/MEMORY.md",
        ".claude/agent-memory-local/a/deep/notes.md",
        ".claude/agent-memory.bak",
        "app/.claude/agent-memory/a/MEMORY.md",
        "x/y/.claude/agent-memory-local/b/MEMORY.md",
    ];
    let others = [
        ".claude/agents/agent-memory.md",
        "agent-memory/x",
        "app/main.rs",
        "not.claude/agent-memory/x",
    ];
    memory.iter().chain(&others).for_each(|path| machine.write(&format!("project/{path}"), "x"));
    assert!(memory.iter().all(is_memory_path) && !others.iter().any(is_memory_path));

    machine.git("project", &["init"]);
    for (dir, scope) in [("project", "."), ("project/app", ":/")] {
        machine.git(dir, &[&["add", "-A", "--", scope], memory_pathspecs()].concat());
        assert_eq!(machine.git("project", &["ls-files"]).lines().collect::<Vec<_>>(), others);
        machine.git("project", &["read-tree", "--empty"]);
    }
}
