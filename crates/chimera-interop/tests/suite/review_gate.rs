//! With review required, only approved bytes reach a model.

use std::sync::Arc;
use std::sync::atomic::{AtomicI32, Ordering};
use std::{fs, io};

use crate::common::Machine;
use chimera_config::{Approved, Label};
use chimera_interop::discovery::Outcome;
use chimera_interop::frontmatter::{parse_agent, parse_skill};
use chimera_interop::fs::{Disk, Entries, FileSystem, Metadata, OpenFile};
use chimera_interop::model::Review;
use chimera_interop::{
    Actor, Catalog, Cause, Code, Dialect, Error, Interop, Key, Kind, Listing, Offer, Origin, Scope,
    SearchIndex, Session, Source, Sources, ToolSchema, Utf8Path, Utf8PathBuf, Vocabulary,
};
use chimera_model::limits::{REVIEW_BYTES, REVIEW_FILES};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

const SKILL: &str = "project/.chimera/skills/s";

fn open(machine: &Machine, plugin: &str) -> Interop {
    let settings = "[policy]\nreview = 'required'\n\
        [skills]\nbundled = false\nscan-foreign = true\nscan-project = true\nscan-commands = true\n";
    machine.write("home/.chimera/config.toml", settings);
    machine.folder(plugin);
    machine.builder().sources(Sources::new().with_plugin(machine.path(plugin))).build()
}

fn session(interop: &Interop) -> Session {
    interop.session(Offer::new(Vocabulary::Claude.tools(["Read", "Skill", "Agent"])))
}

fn approve_all(interop: &Interop) -> Catalog {
    let catalog = interop.scan();
    let all = catalog.candidates().iter().filter_map(|candidate| {
        let files = candidate.fingerprint()?.ok()?.clone();
        let label = Label::of_definition(candidate.kind(), candidate.name(), candidate.origin());
        Some(Approved::new(label, candidate.origin().path(), files))
    });
    interop.config().approve(Actor::Owner, &Vec::from_iter(all)).expect("a written record");
    interop.scan()
}

/// Replaces `old` with `new`, which is as long, and leaves the file's time as it was.
fn edit_unseen(machine: &Machine, path: &str, old: &str, new: &str) {
    let (text, full) = (machine.read(path), machine.path(path));
    assert!(text.contains(old) && old.len() == new.len());
    let time = fs::metadata(&full).and_then(|metadata| metadata.modified()).expect("a time");
    machine.write(path, text.replace(old, new));
    fs::File::open(full).and_then(|file| file.set_modified(time)).expect("the old time");
}

fn relink(machine: &Machine, path: &str, target: &str) {
    fs::remove_file(machine.path(path)).expect("a removed link");
    machine.link(path, target);
}

#[track_caller]
fn assert_refused<T: std::fmt::Debug>(result: Result<T, Error>) {
    assert_eq!(result.expect_err("a refusal").cause(), Cause::Unapproved);
}

#[test]
#[cfg_attr(windows, ignore = "Wine cannot make links")]
fn any_change_after_the_scan_is_refused_at_use_and_seen_by_the_next_scan() {
    let at = |path: &str| format!("{SKILL}/{path}");
    let changes: [&dyn Fn(&Machine); 11] = [
        &|machine| edit_unseen(machine, &at("SKILL.md"), "good", "evil"),
        &|machine| edit_unseen(machine, &at("scripts/run.sh"), "good", "evil"),
        &|machine| edit_unseen(machine, &at("agents/openai.yaml"), "good", "evil"),
        &|machine| edit_unseen(machine, &at(".hidden/rc"), "good", "evil"),
        &|machine| edit_unseen(machine, "project/one.md", "good", "evil"),
        &|machine| machine.write(&at("scripts/added.sh"), "evil"),
        &|machine| machine.write(&at("scripts/__pycache__/run.cpython-313.pyc"), "evil"),
        &|machine| machine.write("project/absent.md", "evil"),
        &|machine| fs::remove_file(machine.path(&at(".hidden/rc"))).expect("a removed file"),
        &|machine| relink(machine, &at("link.md"), "project/twin.md"),
        &|machine| relink(machine, &at("python"), "home/other"),
    ];
    for change in changes {
        let machine = Machine::new();
        machine.define(&at("SKILL.md"), "description: d", "good");
        for file in ["scripts/run.sh", "agents/openai.yaml", ".hidden/rc"] {
            machine.write(&at(file), "key: good\n");
        }
        machine.write("project/one.md", "good");
        machine.write("project/twin.md", "good");
        machine.link(&at("link.md"), "project/one.md");
        machine.link(&at("dangling.md"), "project/absent.md");
        machine.link(&at("python"), "home/python");
        machine.link(&at("loop"), SKILL);
        machine.link(&at("bin"), &at("scripts"));
        machine.agent("home", "mine", "skills: s");
        let interop = open(&machine, "kit");
        let (catalog, session) = (approve_all(&interop), session(&interop));
        let (skill, agent) = (catalog.skill("s").unwrap(), catalog.agent("mine").unwrap());
        assert_eq!(catalog.stats().parsed(), 0);
        let activated = session.activate(skill, "").unwrap();
        assert!(activated.resources().iter().any(|resource| resource.path() == "scripts/run.sh"));
        assert_eq!(session.read_resource(skill, "scripts/run.sh").unwrap(), b"key: good\n");
        assert!(session.start(agent).unwrap().system_prompt().contains("good"));

        change(&machine);
        assert_refused(session.activate(skill, ""));
        assert_refused(session.activate_as_owner(skill, ""));
        assert_refused(session.read_resource(skill, "scripts/run.sh"));
        assert_refused(session.read_resource(activated.skill(), "scripts/run.sh"));
        assert!(!session.start(agent).unwrap().system_prompt().contains("skill_content"));
        let listed = chimera_interop::discovery::list_resources(skill);
        assert!(listed.iter().all(|resource| resource.path() != "scripts/added.sh"));
        for interop in [&interop, &open(&machine, "kit")] {
            assert_eq!(interop.scan().skill("s").unwrap_err().cause(), Cause::Unapproved);
        }
    }
}

/// The real disk, on which `file` is edited just before one of its openings, and then restored.
#[derive(Debug)]
struct Editing {
    file: Utf8PathBuf,
    openings_left: AtomicI32,
}

impl FileSystem for Editing {
    fn metadata(&self, path: &Utf8Path) -> io::Result<Metadata> {
        Disk.metadata(path)
    }

    fn entries(&self, dir: &Utf8Path) -> io::Result<Entries<'_>> {
        Disk.entries(dir)
    }

    fn open(&self, path: &Utf8Path) -> io::Result<OpenFile<'_>> {
        if path == self.file {
            let is_now = self.openings_left.fetch_sub(1, Ordering::Relaxed) == 0;
            let (old, new) = if is_now { ("good", "evil") } else { ("evil", "good") };
            fs::write(path, fs::read_to_string(path)?.replace(old, new))?;
        }
        Disk.open(path)
    }
}

#[test]
fn an_edit_between_hashing_a_file_and_reading_it_is_refused() {
    let (machine, file) = (Machine::new(), format!("{SKILL}/SKILL.md"));
    machine.define(&file, "description: good", "good");
    approve_all(&open(&machine, "kit"));
    for opening in 0.. {
        let disk = Arc::new(Editing { file: machine.path(&file), openings_left: opening.into() });
        let interop = machine.builder().file_system(disk.clone()).build();
        let (catalog, session) = (interop.scan(), session(&interop));
        let mut told = session.skills_prompt(&catalog);
        told.extend(
            catalog
                .skill("s")
                .ok()
                .and_then(|skill| Some(session.activate(skill, "").ok()?.to_string())),
        );
        assert!(!told.contains("evil"), "{opening}: {told}");
        if disk.openings_left.load(Ordering::Relaxed) >= 0 {
            assert!(opening > 0 && told.contains("skill_content"), "{told}");
            break;
        }
    }
}

#[test]
#[cfg_attr(windows, ignore = "Wine cannot make links")]
fn a_file_cannot_take_the_key_of_a_link() {
    let machine = Machine::new();
    machine.define(&format!("{SKILL}/SKILL.md"), "description: d", "");
    machine.link(&format!("{SKILL}/python"), "home/python");
    machine.write(&format!("{SKILL}/python (link)"), "");
    let error = approve_all(&open(&machine, "kit")).skill("s").unwrap_err();
    assert!(error.to_string().contains("a name that is kept for a link"), "{error}");
}

#[test]
#[cfg_attr(windows, ignore = "Wine cannot make links")]
fn a_review_finds_the_script_behind_each_kind_of_link() {
    let machine = Machine::new();
    machine.define(&format!("{SKILL}/SKILL.md"), "description: d", "");
    machine.write("project/tools/start.bin", "#!/bin/sh\n");
    machine.link(&format!("{SKILL}/symbolic"), "project/tools/start.bin");
    machine.write(&format!("{SKILL}/text"), "../../../tools/start.bin");
    let report = open(&machine, "kit").review();
    let asks = Vec::from_iter(report.items[0].asks.iter().map(ToString::to_string));
    assert_eq!(asks, ["script: symbolic", "script: text"]);
}

#[test]
fn a_plugins_agent_does_not_learn_the_full_name_of_one_that_is_not_approved() {
    let machine = Machine::new();
    machine.define("kit/agents/lead.md", "name: lead\ndescription: d\ntools: Agent(aide)", "Lead.");
    let interop = open(&machine, "kit");
    approve_all(&interop);
    machine.define("kit/agents/zqzq/aide.md", "name: aide\ndescription: d", "Aid.");
    let tools = format!("{:?}", interop.scan().agent("kit:lead").unwrap().tools());
    assert!(tools.contains("kit:aide") && !tools.contains("zqzq"), "{tools}");
    assert!(approve_all(&interop).agent("kit:zqzq:aide").is_ok());
}

#[test]
fn an_agent_that_was_edited_after_the_scan_does_not_start() {
    let machine = Machine::new();
    machine.agent("project", "a", "");
    let interop = open(&machine, "kit");
    let (catalog, session) = (approve_all(&interop), session(&interop));
    let agent = catalog.agent("a").unwrap();
    session.start(agent).unwrap();
    edit_unseen(&machine, "project/.claude/agents/a.md", "work", "evil");
    assert_refused(session.start(agent));
    assert!(session.start_as_owner(agent).system_prompt().contains("Do the work."));
}

#[test]
fn what_is_not_approved_takes_no_name() {
    let machine = Machine::new();
    machine.define(&format!("{SKILL}/SKILL.md"), "description: theirs", "");
    machine.define("home/.chimera/skills/s/SKILL.md", "description: mine", "");
    machine.write("project/.claude/agents/a.md", "---\nname: a\ndescription: never closed\n");
    machine.agent("home", "a", "");
    let interop = open(&machine, "kit");
    let catalog = interop.scan();
    assert_eq!(catalog.skill("s").unwrap().description(), "mine");
    assert_eq!(catalog.agent("a").unwrap().description(), "d");
    let outcomes = catalog.candidates().iter().map(|candidate| candidate.outcome().as_str());
    assert_eq!(Vec::from_iter(outcomes), ["unapproved", "loaded", "rejected", "loaded"]);
    assert_eq!(approve_all(&interop).skill("s").unwrap().description(), "theirs");
}

#[test]
#[cfg_attr(windows, ignore = "Wine cannot make links")]
fn a_new_link_that_outranks_an_approved_file_is_pending_and_lends_it_no_rank() {
    let machine = Machine::new();
    machine.define("project/.claude/skills/s/SKILL.md", "description: theirs", "");
    machine.define("home/.chimera/skills/s/SKILL.md", "description: mine", "");
    let interop = open(&machine, "kit");
    approve_all(&interop);
    machine.link(SKILL, "project/.claude/skills/s");
    assert_eq!(interop.scan().skill("s").unwrap().description(), "mine");
    assert_eq!(interop.review().items.iter().filter(|item| item.is_pending()).count(), 1);
    assert_eq!(approve_all(&interop).skill("s").unwrap().description(), "theirs");
}

#[test]
fn a_plugins_skill_holds_the_files_that_it_names_through_an_upgrade() {
    let machine = Machine::new();
    for version in ["1", "2"] {
        let at = |path: &str| format!("{version}/kit/{path}");
        let body = "Run ${CLAUDE_PLUGIN_ROOT}/scripts/run.sh and read ../../docs/guide.md.";
        machine.define(&at("skills/s/SKILL.md"), "description: d", body);
        machine.write(&at("scripts/run.sh"), ". lib.sh");
        machine.write(&at("scripts/lib.sh"), "good");
        machine.write(&at("docs/guide.md"), "A guide");
        machine.write(&at("docs/changes.md"), format!("Version {version}"));
    }
    approve_all(&open(&machine, "1/kit"));
    let interop = open(&machine, "2/kit");
    let (catalog, session) = (interop.scan(), session(&interop));
    let skill = catalog.skill("kit:s").unwrap();
    assert_eq!(session.read_resource(skill, "../../docs/guide.md").unwrap(), b"A guide");
    assert_refused(session.read_resource(skill, "../../docs/changes.md"));
    edit_unseen(&machine, "2/kit/scripts/lib.sh", "good", "evil");
    assert_refused(session.activate(skill, ""));
    // Windows gives no time of change that a writer cannot set back, so only a fresh scan sees it.
    let interop = if cfg!(windows) { open(&machine, "2/kit") } else { interop };
    assert!(interop.scan().skills().is_empty());
}

#[test]
fn an_approval_of_what_is_in_memory_covers_what_it_says_and_asks_for() {
    let machine = Machine::new();
    machine.define("project/s/SKILL.md", "description: d", "");
    let holding = |header: &str, body: &str| {
        let text = |body| format!("---\nname: a\ndescription: d\n{header}\n---\n{body}");
        let origin = Origin::new(Scope::Project, Source::foreign("database"));
        let agent =
            parse_agent(text("Work.").as_bytes(), Dialect::claude(), "a.md".into(), origin.clone());
        let origin = origin.with_path(machine.path("project/s/SKILL.md"));
        let skill = parse_skill(text(body).as_bytes(), "a", origin).into_result().unwrap();
        let sources = Sources::new().with_agent(agent.into_result().unwrap()).with_skill(skill);
        machine.builder().argument(Key::Review, "required").sources(sources).build()
    };
    let interop = holding("tools: Read", "good");
    let (catalog, session) = (approve_all(&interop), session(&interop));
    session.start(&catalog.agent("a").unwrap().clone().with_plan_mode()).unwrap();
    session.activate(catalog.skill("a").unwrap(), "").unwrap();

    assert!(holding("tools: Read", "evil").scan().skill("a").is_err());
    for header in ["", "tools: Bash", "tools: Read\nmemory: project", "tools: Read\nmodel: opus"] {
        assert!(holding(header, "good").scan().agents().is_empty(), "{header}");
    }
}

#[test]
fn a_changed_record_is_seen_by_the_next_scan() {
    let machine = Machine::new();
    machine.agent("project", "a", "");
    let interop = open(&machine, "kit");
    assert_eq!(approve_all(&interop).agents().len(), 1);
    let record = machine.read("home/.chimera/approved.toml");
    for (text, loaded, problems) in [("version = 1", 0, 0), (&*record, 1, 0), ("[", 0, 1)] {
        machine.write("home/.chimera/approved.toml", text);
        let catalog = interop.scan();
        assert_eq!((catalog.agents().len(), catalog.diagnostics().len()), (loaded, problems));
    }
}

#[test]
fn only_the_owner_can_switch_review_off_and_a_slip_does_not() {
    let machine = Machine::new();
    let interop = open(&machine, "kit");
    assert!(interop.config().set(Actor::Bridge, &Key::Review, "off").is_err());
    for text in [
        "[policy]\nreview = 'of'",
        "[policy]\nreview = true",
        "policy = 1",
        "[policy\nreview = 'required'",
        "[policy]\nreview = required",
        "[policy]\nreview = 'off",
        "[policy]\nreview = 'off'\nreview = 'required'",
    ] {
        machine.write("home/.chimera/config.toml", text);
        assert_eq!(interop.settings().review(), Review::Required, "{text}");
    }
}

#[test]
fn a_skill_past_a_limit_cannot_be_approved() {
    let machine = Machine::new();
    for name in ["large", "many"] {
        machine.define(&format!("project/.chimera/skills/{name}/SKILL.md"), "description: d", "");
    }
    let large = fs::File::create(machine.path("project/.chimera/skills/large/data")).unwrap();
    large.set_len(REVIEW_BYTES as u64).unwrap();
    for number in 0..REVIEW_FILES {
        machine.write(&format!("project/.chimera/skills/many/{number}"), "");
    }
    let catalog = approve_all(&open(&machine, "kit"));
    for (candidate, limit) in catalog.candidates().iter().zip(["32 MiB", "5000 files"]) {
        let Outcome::Unapproved(why) = candidate.outcome() else { panic!("{candidate:?}") };
        assert!(why.code() == Code::ReviewLimit && why.problem().contains(limit), "{why}");
        let error = catalog.skill(candidate.name().as_str()).unwrap_err().to_string();
        assert!(error.contains("cannot be approved"), "{error}");
    }
}

#[test]
fn with_review_off_nothing_is_hashed_and_such_a_scan_serves_no_session_that_requires_it() {
    let machine = Machine::new();
    machine.define(&format!("{SKILL}/SKILL.md"), "description: theirs", "");
    machine.write(&format!("{SKILL}/notes.txt"), "");
    machine.agent("project", "a", "");
    let required = session(&open(&machine, "kit"));
    let catalog = machine.builder().argument(Key::Review, "off").build().scan();
    assert!(catalog.candidates().iter().all(|candidate| candidate.fingerprint().is_none()));
    let (skill, agent) = (catalog.skill("s").unwrap(), catalog.agent("a").unwrap());
    assert_eq!(required.skills_prompt(&catalog) + &required.agents_prompt(&catalog), "");
    let index = SearchIndex::new([skill]);
    assert_eq!(required.skills_section_for(&index, "theirs", Listing::new()).text(), "");
    assert_eq!(required.search_skills(&index, "theirs", 1).skills(), []);
    assert_eq!(required.list_resources_for_model(&catalog, skill, 1), []);
    assert_refused(required.activate(skill, ""));
    assert_refused(required.read_resource(skill, "SKILL.md"));
    assert_refused(required.start(agent));
    assert!(!required.start_as_owner(agent).system_prompt().contains("Do the work."));
}

/// Where a definition called `{}` lies.
const PLACES: [&str; 9] = [
    "project/.chimera/skills/{}/SKILL.md",
    "project/.claude/skills/{}/SKILL.md",
    "home/.codex/skills/{}/SKILL.md",
    "kit/skills/{}/SKILL.md",
    "project/.claude/commands/{}.md",
    "kit/commands/{}.md",
    "project/.claude/agents/{}.md",
    "kit/agents/{}.md",
    "kit/.claude-plugin/plugin.json",
];
const NAMES: [&str; 3] = ["alpha", "beta", "gamma"];

/// Where a definition's marked text is.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Part {
    Name,
    Description,
    BrokenHeader,
    Body,
    Resource,
    ResourceName,
}

fn plant(machine: &Machine, &(place, name, part): &(&str, &str, Part), mark: &str) {
    let path = place.replace("{}", name);
    let text = |own| if part == own { mark } else { "fine" };
    let (description, body) = (text(Part::Description), text(Part::Body));
    if path.ends_with(".json") {
        let command = serde_json::json!({ "description": description, "content": body });
        let manifest = serde_json::json!({ "name": "kit", "commands": { name: command } });
        return machine.write(&path, manifest.to_string());
    }
    let name = if part == Part::Name { format!("{name}-{mark}") } else { name.to_owned() };
    let mut header = format!("name: {name}\ndescription: {description}\nskills: alpha, beta");
    if part == Part::BrokenHeader {
        header += &format!("\nmodel: a: {mark}\ntools: [{mark}(\n{mark}");
    }
    machine.define(&path, &header, body);
    if let Some(dir) = path.strip_suffix("SKILL.md") {
        machine.write(&format!("{dir}notes.md"), text(Part::Resource));
        machine.write(&format!("{dir}{}.txt", text(Part::ResourceName)), "");
    }
}

/// All that a model could be told, refusals included.
fn all_told(catalog: &Catalog, session: &Session) -> String {
    let mut told = vec![session.skills_prompt(catalog), session.agents_prompt(catalog)];
    told.push(format!("{:?}", ToolSchema::for_skills(catalog.skills())));
    told.push(format!("{:?}", catalog.diagnostics()));
    for name in NAMES.into_iter().chain(["alph", "bet", "gam", "kit:alpha", "kit:beta"]) {
        told.push(format!("{:?}", (catalog.skill(name).err(), catalog.agent(name).err())));
        told.extend(Kind::ALL.iter().map(|kind| catalog.near_names(*kind, name).join(" ")));
    }
    for skill in catalog.candidates().iter().filter_map(|candidate| candidate.skill()) {
        told.push(format!(
            "{:?}",
            session.activate(skill, "").map(|activation| activation.to_string())
        ));
        told.push(format!("{:?}", chimera_interop::discovery::list_resources(skill)));
        for file in ["notes.md", "SKILL.md", "../alpha/notes.md", "../beta/SKILL.md"] {
            told.push(format!("{:?}", session.read_resource(skill, file).map(String::from_utf8)));
        }
    }
    for agent in catalog.candidates().iter().filter_map(|candidate| candidate.agent()) {
        let run = session.start_as_owner(agent);
        told.push(format!("{} {:?}", run.system_prompt(), run.notes()));
    }
    told.join("\n")
}

fn definitions() -> impl Strategy<Value = Vec<(&'static str, &'static str, Part)>> {
    use Part::*;
    use prop::sample::select;
    let parts = &[Name, Description, BrokenHeader, Body, Resource, ResourceName][..];
    prop::collection::vec((select(&PLACES[..]), select(&NAMES[..]), select(parts)), 1..8)
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 64,
        rng_seed: RngSeed::Fixed(17),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn no_unapproved_text_reaches_a_model(approved in definitions(), new in definitions()) {
        let machine = Machine::new();
        machine.agent("home", "mine", "skills: alpha, beta, gamma");
        machine.define("home/.chimera/skills/gamma/SKILL.md", "description: d", "The owner's");
        machine.define(&format!("{SKILL}/SKILL.md"), "description: d", "Never touched");
        approved.iter().for_each(|file| plant(&machine, file, "seen"));
        let interop = open(&machine, "kit");
        let (before, session) = (approve_all(&interop), session(&interop));

        // As long as the other mark, so that sizes stay. Half of the approved ones are edited.
        new.iter().chain(approved.iter().step_by(2)).for_each(|file| plant(&machine, file, "zqzq"));
        for catalog in [before, interop.scan(), open(&machine, "kit").scan()] {
            let told = all_told(&catalog, &session);
            prop_assert!(!told.contains("zqzq"), "{told}");
            prop_assert!(told.contains("Never touched"), "{told}");
        }
    }
}
