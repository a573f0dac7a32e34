//! No call opens a definition's file more than twice, however many ways lead to it.
#![expect(clippy::unwrap_used, reason = "a failure here is a failed test")]

use std::collections::BTreeMap;
use std::io;
use std::sync::{Arc, Mutex};

use chimera_interop::fs::{Disk, Entries, Metadata, OpenFile};
use chimera_interop::{
    Actor, Cache, CheckOptions, FileSystem, Harness, Interop, Key, Kind, Strictness, Utf8Path,
    Utf8PathBuf, Vocabulary,
};

use crate::common::Machine;

/// The real disk, with a count of how often each file is opened by any way.
#[derive(Debug, Default)]
struct Counting(Mutex<BTreeMap<Utf8PathBuf, usize>>);

impl FileSystem for Counting {
    fn metadata(&self, path: &Utf8Path) -> io::Result<Metadata> {
        Disk.metadata(path)
    }

    fn entries(&self, dir: &Utf8Path) -> io::Result<Entries<'_>> {
        Disk.entries(dir)
    }

    fn open(&self, path: &Utf8Path) -> io::Result<OpenFile<'_>> {
        *self.0.lock().unwrap().entry(Disk.resolve(path)?).or_default() += 1;
        Disk.open(path)
    }

    fn read_link(&self, path: &Utf8Path) -> io::Result<Utf8PathBuf> {
        Disk.read_link(path)
    }
}

type Call<'a> = &'a dyn Fn(&Interop);

const DEFINITIONS: [&str; 13] = [
    "home/.agents/skills/pdf/SKILL.md",
    "home/.claude/agents/helper.md",
    "home/.claude/commands/note.md",
    "home/.gemini/skills/pdf/SKILL.md",
    "project/.claude/agents/reviewer.md",
    "project/.claude/agents/README.md",
    "project/.claude/skills/broken/SKILL.md",
    "project/.opencode/agents/planner.md",
    "project/kit/agents/critic.md",
    "project/kit/skills/lint/SKILL.md",
    "project/loose/agents/scout.md",
    "project/loose/commands/fix.md",
    "project/skills/ship/SKILL.md",
];

fn machine() -> Machine {
    let machine = Machine::new();
    for path in DEFINITIONS {
        let name = path.trim_end_matches("/SKILL.md").trim_end_matches(".md").rsplit('/').next();
        let description = if path.contains("broken") { "Two things: this" } else { "One thing" };
        let header = format!("name: {}\ndescription: {description}", name.unwrap());
        machine.define(path, &header, "Run !`date`.");
    }
    machine.write("project/.claude/agents/README.md", "Our agents.");
    machine.write("home/.agents/skills/pdf/notes.txt", "Notes.");
    machine.write("project/kit/.claude-plugin/plugin.json", r#"{"name": "kit"}"#);
    for (link, target) in [
        ("home/.claude/skills/pdf", "home/.agents/skills/pdf"),
        ("home/.codex/skills/papers", "home/.agents/skills/pdf"),
        ("home/.cursor/skills/pdf", "home/.agents/skills/pdf"),
        ("project/.claude/skills/ship", "project/skills/ship"),
        ("project/.claude/skills/lint", "project/kit/skills/lint"),
        ("project/.agents/skills/ship", "project/skills/ship"),
    ] {
        machine.link(link, target);
    }
    machine
}

/// How often `call` opens the definition that it opens most, with no cache to help it.
fn most_opens(machine: &Machine, review: &str, call: impl FnOnce(&Interop)) -> usize {
    let fs = Arc::new(Counting::default());
    let builder = machine.builder().all_sources().argument(Key::Review, review);
    call(&builder.cache(Cache::with_capacity(0)).file_system(fs.clone()).build());
    let opens = fs.0.lock().unwrap();
    DEFINITIONS.iter().filter_map(|path| opens.get(&machine.path(path))).copied().max().unwrap()
}

#[test]
#[cfg_attr(windows, ignore = "Wine cannot make links")]
fn a_scan_opens_each_file_once_and_an_audit_once_more() {
    let machine = machine();
    let owner = machine.builder().all_sources().build();
    owner.approve(Actor::Owner, &mut owner.review()).unwrap();
    let for_all = || CheckOptions::new().for_harnesses(Harness::ALL.iter().copied());
    let session = |interop: &Interop| interop.session(Vocabulary::Claude.tools(["Read"]));

    for review in ["off", "required"] {
        assert_eq!(most_opens(&machine, review, |interop| drop(interop.scan())), 1);
        let calls: [(&str, Call<'_>); 11] = [
            ("why", &|interop| drop(interop.why("pdf"))),
            ("why an agent", &|interop| drop(interop.why("reviewer"))),
            ("harnesses", &|interop| drop(interop.compare_harnesses())),
            ("review", &|interop| drop(interop.review())),
            ("check", &|interop| drop(interop.check(Strictness::Strict))),
            ("check --for", &|interop| drop(interop.check_with(&for_all()))),
            ("check . --for", &|interop| drop(interop.check_with(&for_all().with_paths(["."])))),
            ("mcp --except", &|interop| {
                interop.skills_lacked_by(Harness::Codex, &interop.scan_only(Kind::Skill));
            }),
            ("skills show", &|interop| {
                session(interop).activate(interop.scan().skill("pdf").unwrap(), "").unwrap();
            }),
            ("skills read", &|interop| {
                let catalog = interop.scan();
                let skill = catalog.skill("pdf").unwrap();
                session(interop).read_resource_for_model(&catalog, skill, "notes.txt", 99).unwrap();
            }),
            ("agents show", &|interop| {
                let (catalog, session) = (interop.scan(), session(interop));
                let agent = catalog.agent("reviewer").unwrap();
                session.activate(catalog.skill("note").unwrap(), "").unwrap();
                session.start(agent).unwrap();
            }),
        ];
        for (name, call) in calls {
            assert_eq!(most_opens(&machine, review, call), 2, "{name}, with review {review}");
        }
    }
}

#[test]
#[cfg_attr(windows, ignore = "Wine cannot make links")]
fn a_skill_that_others_of_its_plugin_name_is_opened_once_for_them_all() {
    let machine = machine();
    let lint = "name: lint\ndescription: d\nallowed-tools: Bash";
    machine.define("project/kit/skills/lint/SKILL.md", lint, "");
    for name in ["one", "two", "three"] {
        let path = format!("project/kit/skills/{name}/SKILL.md");
        machine.define(&path, "description: d", "See ../lint/SKILL.md.");
    }
    let opens = most_opens(&machine, "required", |interop| {
        let report = interop.review().only(&["kit:three"]).unwrap();
        let asks = Vec::from_iter(report.items[0].asks.iter().map(ToString::to_string));
        assert_eq!(
            asks,
            ["pre-approved-tool: Bash (in ${CLAUDE_PLUGIN_ROOT}/skills/lint/SKILL.md)"]
        );
    });
    assert_eq!(opens, 2);
}
