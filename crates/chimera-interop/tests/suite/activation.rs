//! What happens after the listing: activation, resources and preloads.

use std::fs;

use crate::common::Machine;
use chimera_interop::policy::TaintKind;
use chimera_interop::{Cause, Code, Key, Listing, Sources, ToolSchema};

const SKILL: &str = "home/.chimera/skills/s/SKILL.md";

#[test]
fn a_skill_is_read_as_it_is_at_activation() {
    let machine = Machine::new();
    machine.define(SKILL, "description: d", "old");
    let interop = machine.builder().build();
    let (catalog, session) = (interop.scan(), interop.session([]));
    let activate = || session.activate(catalog.skill("s").unwrap(), "x");

    machine.define(SKILL, "description: d\nargument-hint: a", "new $0");
    assert!(activate().unwrap().text().contains("\nnew x\n"));
    machine.define(SKILL, "description: d\ndisable-model-invocation: yes", "");
    assert_eq!(activate().unwrap_err().cause(), Cause::Denied);
    assert!(session.activate_as_owner(catalog.skill("s").unwrap(), "").is_ok());
    for size in [(1 << 20) + 1, 5 << 20] {
        machine.define(SKILL, "description: d", &"x".repeat(size));
        assert_eq!(activate().unwrap_err().cause(), Cause::TooLarge);
    }
    fs::remove_file(machine.path(SKILL)).unwrap();
    let error = activate().unwrap_err();
    assert_eq!(error.cause(), Cause::NotFound);
    assert!(error.to_string().ends_with(
        "SKILL.md: the skill was removed after it was listed; restore it, or scan again"
    ));
}

#[test]
fn arguments_are_split_outside_quotes_and_cannot_swell_a_skill_without_bound() {
    let machine = Machine::new();
    machine.define(SKILL, "description: d\narguments: [first]", "[$first][$1][$2]");
    machine.define(
        "home/.chimera/skills/many/SKILL.md",
        "description: d",
        &"$ARGUMENTS ".repeat(50_000),
    );
    let interop = machine.builder().build();
    let (catalog, session) = (interop.scan(), interop.session([]));
    let text =
        |arguments| session.activate(catalog.skill("s").unwrap(), arguments).unwrap().to_string();
    assert!(text("'a b' #12").contains("[a b][#12][$2]"));
    assert!(text("don't stop").contains("[don't][stop][$2]"));
    assert!(text("Ann's login isn't").contains("[Ann's][login][isn't]"));
    assert!(text(r#"C:\work\a.txt "two words""#).contains(r"[C:\work\a.txt][two words][$2]"));
    let swollen = session.activate(catalog.skill("many").unwrap(), "x".repeat(100_000));
    assert_eq!(swollen.unwrap_err().cause(), Cause::TooLarge);
}

#[test]
#[cfg_attr(windows, ignore = "Wine cannot make links")]
fn resources_are_read_only_inside_the_skill_or_its_plugin() {
    let machine = Machine::new();
    machine.define("store/s/SKILL.md", "description: d", "");
    machine.write("store/s/references/a.md", "inside");
    machine.write("store/s/huge.bin", vec![0; 2 << 20]);
    machine.write("store/secret", "outside");
    machine.link("store/s/leak", "store/secret");
    machine.link("home/.chimera/skills/s", "store/s");
    machine.define("kit/skills/p/SKILL.md", "description: d", "");
    machine.write("kit/common.md", "plugin");
    let builder = machine.builder().sources(Sources::new().with_plugin(machine.path("kit")));
    let interop = builder.argument(Key::ScanForeign, true).argument(Key::ScanPlugins, true).build();
    let (catalog, session) = (interop.scan(), interop.session([]));
    let read = |name, path: &str| {
        session.read_resource(catalog.skill(name).unwrap(), path).map_err(|error| error.cause())
    };

    assert_eq!(read("s", "./references/a.md").unwrap(), b"inside");
    assert_eq!(read("p", "../../common.md").unwrap(), b"plugin");
    assert_eq!(
        (read("s", "huge.bin"), read("s", "gone")),
        (Err(Cause::TooLarge), Err(Cause::NotFound))
    );
    for path in ["leak", "../secret", machine.path("store/secret").as_str(), "../../kit/common.md"]
    {
        assert_eq!(read("s", path), Err(Cause::Denied), "{path}");
    }
    let activation = session.activate(catalog.skill("s").unwrap(), "").unwrap();
    assert_eq!(
        activation.resources().iter().map(|file| file.path()).collect::<Vec<_>>(),
        ["huge.bin", "references/a.md"]
    );
}

#[test]
#[cfg_attr(windows, ignore = "Wine cannot make links")]
fn a_repository_skill_that_becomes_a_link_is_not_read() {
    let machine = Machine::new();
    let path = "project/.chimera/skills/s/SKILL.md";
    machine.define(path, "description: d", "");
    machine.write("home/private.md", "secret");
    let interop = machine.builder().build();
    let catalog = interop.scan();
    fs::remove_file(machine.path(path)).unwrap();
    machine.link(path, "home/private.md");
    assert_eq!(
        interop.session([]).activate(catalog.skill("s").unwrap(), "").unwrap_err().cause(),
        Cause::Denied
    );
}

#[test]
fn two_hundred_resources_are_listed() {
    let machine = Machine::new();
    machine.define(SKILL, "description: d", "");
    (0..250).for_each(|number| machine.write(&format!("home/.chimera/skills/s/{number}"), ""));
    let interop = machine.builder().build();
    let text =
        interop.session([]).activate(interop.scan().skill("s").unwrap(), "").unwrap().to_string();
    assert_eq!((text.matches("<file>").count(), text.contains("More files")), (200, true));
}

#[test]
fn preloads_stop_at_32_skills_and_at_2_mib() {
    let machine = Machine::new();
    let names: Vec<String> = (0..40).map(|number| format!("s{number}")).collect();
    for (number, name) in names.iter().enumerate() {
        let body = "x".repeat(if number < 3 { 900_000 } else { 1 });
        machine.define(
            &format!("project/.chimera/skills/{name}/SKILL.md"),
            "description: d",
            &body,
        );
    }
    machine.agent("home", "a", &format!("skills: {}", names.join(", ")));
    let interop = machine.builder().argument(Key::TrustWorkspace, false).build();
    let run = interop.session([]).start(interop.scan().agent("a").unwrap()).unwrap();
    assert_eq!(run.system_prompt().matches("<skill_content ").count(), 31);
    assert_eq!(run.notes().iter().filter(|note| note.code() == Code::PreloadSkipped).count(), 2);
    assert_eq!(
        run.session()
            .taint()
            .entries()
            .iter()
            .filter(|taint| taint.kind() == TaintKind::Skill)
            .count(),
        31
    );
}

#[test]
fn a_filter_comes_before_the_budget_and_only_listed_text_is_taint() {
    let machine = Machine::new();
    machine.define("project/.chimera/skills/wanted/SKILL.md", "description: Whole", "");
    machine.define("project/.chimera/skills/other/SKILL.md", "description: d", "");
    let interop = machine.builder().argument(Key::TrustWorkspace, false).build();
    let (catalog, session) = (interop.scan(), interop.session([]));
    let wanted = catalog.skills().iter().filter(|skill| skill.name() == "wanted");
    assert_eq!(
        session.skills_section(wanted, Listing::new().with_budget(40)).text(),
        "## Available Skills\n- **wanted**: Whole"
    );
    assert_eq!(session.taint().entries().len(), 1);
}

#[test]
fn tool_schemas_offer_the_names_that_the_model_may_use() {
    let machine = Machine::new();
    machine.define(SKILL, "description: d", "");
    machine.define(
        "home/.chimera/skills/manual/SKILL.md",
        "description: d\ndisable-model-invocation: true",
        "",
    );
    let catalog = machine.builder().argument(Key::Bundled, false).build().scan();
    let skills = serde_json::to_value(ToolSchema::for_skills(catalog.skills())).unwrap();
    assert_eq!(skills["properties"]["skill"]["enum"], serde_json::json!(["s"]));
    assert_eq!(ToolSchema::for_skills([]), None);
}
