//! Windows' own ways to spell a path. No test here opens a device or a share.
#![cfg(windows)]

use std::io;
use std::sync::{Arc, Mutex};

use chimera_interop::fs::{Disk, Entries, Metadata, OpenFile};
use chimera_interop::{
    Actor, Agent, Call, Cause, CheckOptions, Code, Decision, Environment, FileSystem, Interop,
    MemoryFs, Offer, Origin, Run, Scope, Source, Sources, ToolRule, Touched, Utf8Path, Vocabulary,
};

use crate::common::{Machine, approve_pending, review_here};

const RECORD: &str = "home/.chimera/approved.toml";
const EVERYTHING: &str =
    "[skills]\nbundled = false\nscan-foreign = true\nscan-project = true\nscan-commands = true\n";

fn offer() -> Offer {
    let tools = ["Read", "Write", "Edit", "Bash", "PowerShell"];
    Offer::new(Vocabulary::Claude.tools(tools)).authorizing_each_call()
}

fn agent() -> Agent {
    Agent::new("a", "d", "", Origin::new(Scope::User, Source::native("test")))
}

fn allowing(interop: &Interop, rules: &str) -> Run {
    let rules = ToolRule::parse_list(rules).expect("a valid list");
    interop.session(offer()).start_as_owner(&agent().with_tools(rules))
}

fn denying(interop: &Interop, rules: &str) -> Run {
    let rules = ToolRule::parse_denials(rules).expect("a valid list");
    interop.session(offer()).start_as_owner(&agent().with_exceptions(rules))
}

fn may(run: &Run, tool: &str, path: &str) -> bool {
    !matches!(run.authorize(&Call::new(tool).with_path(path)), Decision::Deny(_))
}

fn slashed(machine: &Machine, path: &str) -> String {
    machine.path(path).as_str().replace('\\', "/")
}

/// A plugin with a skill and an agent, and a skill in the project.
fn with_kit(machine: &Machine) -> Interop {
    machine.write("kit/.claude-plugin/plugin.json", r#"{"name": "kit"}"#);
    machine.define("kit/skills/s/SKILL.md", "description: d", "Run ${CLAUDE_PLUGIN_ROOT}/run.sh");
    machine.write("kit/skills/s/scripts/run.sh", "true");
    let tools = "Bash(${CLAUDE_PLUGIN_ROOT}/run.sh *), Bash(${CLAUDE_PROJECT_DIR}/tools/*)";
    machine.define("kit/agents/a.md", &format!("name: a\ndescription: d\ntools: {tools}"), "Do.");
    machine.builder().sources(Sources::new().with_plugin(machine.path("kit"))).build()
}

#[test]
fn a_model_and_the_record_get_paths_as_people_write_them() {
    let machine = Machine::new();
    machine.write("home/.chimera/config.toml", EVERYTHING);
    let interop = with_kit(&machine);
    let catalog = interop.scan();
    let activation = interop.session([]).activate(catalog.skill("kit:s").unwrap(), "").unwrap();
    for wanted in [
        format!("Run {}\n", slashed(&machine, "kit/run.sh")),
        format!("Skill directory: {}\n", machine.path("kit/skills/s")),
        "<file>scripts/run.sh</file>".to_owned(),
    ] {
        assert!(activation.text().contains(&wanted), "{wanted} in {activation}");
    }
    approve_pending(&interop);
    let record = machine.read(RECORD);
    assert!(record.contains(machine.path("kit/skills/s/SKILL.md").as_str()), "{record}");
    assert!(!record.contains(r"\\?\"), "{record}");
}

#[test]
fn a_record_with_verbatim_paths_still_approves_and_is_replaced() {
    let machine = Machine::new();
    machine.write("home/.chimera/config.toml", "policy.review = 'required'");
    machine.agent("project", "a", "");
    let interop = machine.open("project");
    approve_pending(&interop);
    let record = machine.read(RECORD).replace("path = '", r"path = '\\?\");
    assert!(record.contains(r"\\?\"), "{record}");
    machine.write(RECORD, record);
    assert!(machine.open("project").scan().agent("a").is_ok());

    machine.agent("project", "a", "tools: Read");
    assert!(interop.scan().agent("a").is_err());
    let mut report = interop.review().to_approve(&["a"], &[]).unwrap();
    interop.approve(Actor::Owner, &mut report).unwrap();
    assert_eq!(machine.read(RECORD).matches("[[approved]]").count(), 1);
}

#[test]
fn a_command_may_spell_a_variables_folder_with_either_slash() {
    let machine = Machine::new();
    let interop = with_kit(&machine);
    let run = interop.session(offer()).start_as_owner(interop.scan().agent("kit:a").unwrap());
    let (script, native) = (slashed(&machine, "kit/run.sh"), machine.path("kit/run.sh"));
    let tools = slashed(&machine, "project/tools");
    for (command, is_allowed) in [
        (format!("{script} x"), true),
        (format!("{}{} x", script[..1].to_lowercase(), &script[1..]), true),
        (format!("'{native}' x"), true),
        (format!("{tools}/lint.sh x"), true),
        // Bash drops these backslashes, and so runs something else.
        (format!("{native} x"), false),
        (format!(r"'{tools}\..\lint.sh'"), false),
    ] {
        let decision = run.authorize(&Call::new("Bash").with_command(&command));
        assert_eq!(!matches!(decision, Decision::Deny(_)), is_allowed, "{command}: {decision}");
    }
}

#[test]
fn a_scope_allows_a_path_in_any_case_and_with_either_slash() {
    let machine = Machine::new();
    machine.write("project/Docs/a.md", "");
    let (interop, project) = (machine.open("project"), machine.path("project"));
    let whole = [format!(r"\\?\{project}\docs\b.md"), format!("{project}/docs/b").to_uppercase()];
    let absolute = format!(r"{project}\docs\**");
    for scope in ["docs/**", r"DOCS\**", "wildcard:docs/*", &absolute] {
        let run = allowing(&interop, &format!("Edit({scope})"));
        for path in ["docs/a.md", r"DOCS\A.MD", "Docs/new/b.md", &whole[0], &whole[1]] {
            assert!(may(&run, "Edit", path), "{scope}: {path}");
        }
        for path in [r"docs\..\a.md", "docs/.. /a.md", "docs/a.md:x", "docs/nul", "C:docs/a.md"] {
            assert!(!may(&run, "Edit", path), "{scope}: {path}");
        }
    }
    assert!(may(&allowing(&interop, r"Edit(app/\[id\]/**)"), "Edit", "app/[id]/a.ts"));
}

/// Of the short names that Windows and Wine would give a file in `dir`, the one that it has.
fn short_name<'a>(dir: &Utf8Path, names: [&'a str; 2]) -> &'a str {
    names.into_iter().find(|name| dir.join(name).exists()).expect("a short name")
}

#[test]
fn a_denial_holds_in_every_spelling_of_the_path_and_of_the_rule() {
    let machine = Machine::new();
    machine.write("project/LongSecrets/key", "");
    let (interop, project) = (machine.open("project"), machine.path("project"));
    let (drive, below) = (&project.as_str()[..1], &slashed(&machine, "project")[2..]);
    let paths = [
        r"LONGSECRETS\KEY".to_owned(),
        "longsecrets/new".to_owned(),
        "LongSecrets./key".to_owned(),
        "LongSecrets /key".to_owned(),
        "LongSecrets/key::$DATA".to_owned(),
        "LongSecrets::$INDEX_ALLOCATION/key".to_owned(),
        format!("{}/key", short_name(&project, ["LONGSE~1", "LONG~JLR"])),
        format!("LongSecrets/{}key", "deep/".repeat(60)),
        format!("{drive}:LongSecrets/key"),
        format!("{below}/LongSecrets/key"),
        format!("/{drive}{below}/LongSecrets/key"),
        format!(r"\\?\{project}\LongSecrets\key"),
        format!(r"\\.\{project}\LongSecrets\key"),
    ];
    for scope in [
        "longsecrets/**".to_owned(),
        r".\LongSecrets\*".to_owned(),
        format!(r"{project}\LongSecrets\**"),
        format!("{drive}:{below}/LongSecrets"),
        format!("//{drive}{below}/LongSecrets/**"),
        "//**/LongSecrets/**".to_owned(),
        format!("//*{below}/LongSecrets/**"),
        format!(r"\\?\{project}\LongSecrets\**"),
    ] {
        let run = denying(&interop, &format!("Read({scope})"));
        assert!(may(&run, "Read", "other.md"), "{scope}");
        for path in &paths {
            assert!(!may(&run, "Read", path), "{scope}: {path}");
        }
    }
}

#[test]
fn a_denial_whose_spelling_is_in_doubt_covers_each_meaning() {
    let machine = Machine::new();
    let (interop, project) = (machine.open("project"), machine.path("project"));
    for scope in [r"app\(admin)\**", r"app/\(admin\)/**", "//*", &format!(r"\\.\{project}\app\**")]
    {
        assert!(
            !may(&denying(&interop, &format!("Read({scope})")), "Read", "app/(admin)/a"),
            "{scope}"
        );
    }
}

#[test]
fn a_denied_command_may_spell_a_path_with_either_slash() {
    let machine = Machine::new();
    let interop = machine.open("project");
    for scope in [r"Remove-Item *\secret\*", "Remove-Item */secret/*", r"*C:\p\secret*"] {
        let run = denying(&interop, &format!("PowerShell({scope})"));
        let may_remove = |path: &str| {
            let call = Call::new("PowerShell").with_command(format!("Remove-Item {path}"));
            !matches!(run.authorize(&call), Decision::Deny(_))
        };
        assert!(!may_remove(r"C:\p\secret\k") && !may_remove("c:/p/secret/k"), "{scope}");
        assert!(may_remove(r"C:\p\open\k"), "{scope}");
    }
}

#[test]
fn a_denial_from_the_top_holds_on_every_drive() {
    let files = MemoryFs::new().with_file("C:/work/a", "").with_file("D:/other/.env", "");
    let builder = Interop::builder("C:/work").environment(Environment::new());
    let run = denying(&builder.file_system(Arc::new(files)).build(), "Read(//**/.env)");
    assert!(!may(&run, "Read", "D:/other/.env"));
    assert!(may(&run, "Read", "D:/other/a"));
}

#[test]
fn memory_takes_no_name_that_stands_for_another() {
    let machine = Machine::new();
    for name in ["a", "nul", "a."] {
        let header = format!("name: {name}\ndescription: d\ntools: Grep\nmemory: project");
        machine.define(&format!("project/.claude/agents/{}.md", name.len()), &header, "Do.");
    }
    let interop = machine.open("project");
    let catalog = interop.scan();
    for name in ["nul", "a."] {
        let notes = catalog.agent(name).unwrap().notes();
        assert!(notes.iter().any(|note| note.code() == Code::MemoryDisabled), "{name}");
    }
    let run = interop.session(offer()).start_as_owner(catalog.agent("a").unwrap());
    let write = |path: &str| run.write_memory(path, "x", |_| true).map_err(|error| error.cause());
    let dir = machine.path("project/.claude/agent-memory/a");
    assert_eq!(write(r"topics\a.md"), Ok(()));
    assert_eq!(write(&format!(r"\\?\{dir}\b.md")), Ok(()));
    for name in [r"..\b\a.md", ".. /a.md", ".git./config", ".GIT/config", "a.md:x", "a.md.", "nul"]
    {
        assert_eq!(write(name), Err(Cause::Denied), "{name}");
        assert!(!may(&run, "Write", &format!(r"{dir}\{name}")), "{name}");
    }
    for path in ["C:a.md", r"\a.md"] {
        assert_eq!(write(path), Err(Cause::Denied), "{path}");
    }
}

#[test]
fn no_spelling_gives_a_model_a_hidden_or_withheld_file() {
    let machine = Machine::new();
    machine.write("home/.chimera/config.toml", EVERYTHING);
    machine.define(
        "kit/skills/manual/SKILL.md",
        "description: d\ndisable-model-invocation: true",
        "",
    );
    for file in [".environment", "node_modules/a.js"] {
        machine.write(&format!("kit/skills/s/{file}"), "secret");
    }
    let interop = with_kit(&machine);
    let (catalog, session) = (interop.scan(), interop.session([]));
    let skill = catalog.skill("kit:s").unwrap();
    let read = |path: &str| session.read_resource_for_model(&catalog, skill, path, 1000);
    let dir = machine.path("kit/skills/s");
    for path in [r"scripts\run.sh", "SCRIPTS/RUN.SH", &format!(r"\\?\{dir}\scripts\run.sh")] {
        assert_eq!(read(path).unwrap(), b"true", "{path}");
    }
    for path in [
        short_name(&dir, ["ENVIRO~1", "_ENV~ACW"]),
        &format!("{}/a.js", short_name(&dir, ["NODE_M~1", "NODE~IOW"])),
        "NODE_MODULES/a.js",
        "node_modules./a.js",
        ".environment:a.example",
        r"..\MANUAL\skill.md",
        "../manual./SKILL.md",
        r"..\..\..\home\.chimera\config.toml",
        "scripts/run.sh::$DATA",
    ] {
        assert!(read(path).is_err(), "{path}");
    }
}

#[test]
fn the_disk_refuses_a_misread_name_and_takes_a_long_path() {
    let machine = Machine::new();
    let long = format!("project/{}a.md", "folder/".repeat(40));
    machine.write(&long, "");
    assert!(Disk.open(&machine.path(&long)).is_ok());
    for name in ["project.", "project/nul", "project:x"] {
        let error = Disk.metadata(&machine.path(name)).unwrap_err();
        assert_eq!(error.kind(), io::ErrorKind::InvalidFilename, "{name}");
    }
}

/// Files in memory, with each path on a share or device that was asked about.
#[derive(Debug)]
struct Watched(MemoryFs, Mutex<Vec<String>>);

impl Watched {
    fn note<'a>(&self, path: &'a Utf8Path) -> &'a Utf8Path {
        if path.as_str().replace('/', r"\").starts_with(r"\\") {
            self.1.lock().expect("no panic under the lock").push(path.to_string());
        }
        path
    }
}

impl FileSystem for Watched {
    fn metadata(&self, path: &Utf8Path) -> io::Result<Metadata> {
        self.0.metadata(self.note(path))
    }

    fn entries(&self, dir: &Utf8Path) -> io::Result<Entries<'_>> {
        self.0.entries(self.note(dir))
    }

    fn open(&self, path: &Utf8Path) -> io::Result<OpenFile<'_>> {
        self.0.open(self.note(path))
    }
}

#[test]
fn neither_a_repository_nor_a_model_has_another_machine_looked_at() {
    for share in ["//elsewhere/share", "//?/UNC/elsewhere/share", "//?/UNC/?/UNC/elsewhere/share"] {
        assert_never_looked_at(share);
    }
}

fn assert_never_looked_at(share: &str) {
    let files = [
        (".git", "gitdir: SHARE/git"),
        (
            ".chimera/skills/s/SKILL.md",
            "---\ndescription: d\n---\n[a](SHARE/a.md) @SHARE/b.md ${CLAUDE_SKILL_DIR}/SHARE/c.sh",
        ),
        (".claude/agents/a.md", "---\nname: a\ndescription: d\ntools: Read(/SHARE/**)\n---\nDo."),
        (
            ".claude/settings.json",
            r#"{"permissions": {"deny": ["Read(/SHARE/a/**)"]}, "enabledPlugins": {"p@m": true},
                "extraKnownMarketplaces": {"m": {"source": {"source": "directory", "path": "SHARE/m"}}},
                "hooks": {"Stop": [{"hooks": [{"type": "command", "command": "sh SHARE/a.sh"}]}]}}"#,
        ),
        (
            ".claude-plugin/plugin.json",
            r#"{"name": "p", "skills": "SHARE/s", "agents": ["SHARE/a.md"], "hooks": "SHARE/h.json",
                "mcpServers": "SHARE/m.json", "commands": {"c": {"source": "SHARE/c.md"}}}"#,
        ),
        (
            ".claude-plugin/marketplace.json",
            r#"{"name": "m", "plugins": [{"name": "p", "source": "SHARE/p"}, {"name": "q", "source": "q"}],
                "metadata": {"pluginRoot": "SHARE/r"}}"#,
        ),
        (".mcp.json", r#"{"mcpServers": {"a": {"command": "SHARE/a.exe", "cwd": "SHARE/d"}}}"#),
        (
            ".codex/config.toml",
            "[agents.a]\nconfig_file = 'SHARE/a.toml'\n[[skills.config]]\npath = 'SHARE/s/SKILL.md'\nenabled = false",
        ),
        (
            "opencode.json",
            r#"{"agent": {"o": {"prompt": "{file:SHARE/a.md}"}}, "skills": {"paths": ["SHARE/s"]},
                "instructions": ["SHARE/i.md"], "plugin": ["SHARE/p.js"]}"#,
        ),
    ];
    let home = MemoryFs::new().with_file("C:/home/.chimera/config.toml", EVERYTHING);
    let files = files.iter().fold(home, |files, (path, text)| {
        files.with_file(format!("C:/work/{path}"), text.replace("SHARE", share))
    });
    let fs = Arc::new(Watched(files, Mutex::default()));
    let interop = Interop::builder("C:/work")
        .environment(Environment::new().with_home("C:/home"))
        .sources(Sources::new().with_plugin("C:/work"))
        .touched(Touched::from_iter([format!("{share}/touched")]))
        .file_system(fs.clone())
        .build();
    let (catalog, session) = (interop.scan(), interop.session(offer()));
    assert!(!review_here(&interop).passes());
    interop.check_with(&CheckOptions::new().with_paths(["C:/work"]));
    interop.compare_harnesses();

    let skill = catalog.skill("s").expect("it loads");
    let runs = [
        session.start_as_owner(catalog.agent("a").expect("it loads")),
        denying(&interop, "Read(a)"),
    ];
    for path in [r"\\elsewhere\share\a", "//elsewhere/C$/work/a", r"\\?\UNC\elsewhere\share\a"] {
        assert!(session.read_resource(skill, path).is_err());
        assert!(session.read_resource_for_model(&catalog, skill, path, 9).is_err());
        assert!(runs.iter().all(|run| !may(run, "Read", path)), "{path}");
    }
    assert!(!may(&runs[0], "Read", "b"));
    assert_eq!(*fs.1.lock().expect("no panic under the lock"), [""; 0], "{share}");
}

#[test]
fn a_project_on_a_share_has_its_scopes_and_denials() {
    let files = MemoryFs::new().with_file("//server/share/work/docs/a.md", "");
    let builder = Interop::builder("//server/share/work").environment(Environment::new());
    let interop = builder.file_system(Arc::new(files)).build();
    assert!(may(&allowing(&interop, "Read(docs/**)"), "Read", r"\\server\share\work\docs\a.md"));
    let run = denying(&interop, r"Read(\\server\share\work\docs\**)");
    assert!(!may(&run, "Read", "docs/a.md") && may(&run, "Read", "b.md"));
}
