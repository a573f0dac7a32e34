//! The whole header, as a host reads it.

#![expect(clippy::unwrap_used, reason = "a failure here is a failed test")]

use std::collections::BTreeMap;

use chimera_frontmatter::{
    Agent, Code, Dialect, Harness, Header, Origin, Scope, Skill, Source, ToolRule, apply_sidecar,
    parse_agent, parse_skill, parse_skill_head,
};
use chimera_model::{Handle, Invocation, ToolList};
use proptest::prelude::*;
use proptest::sample::select;
use proptest::strategy::ValueTree;
use proptest::test_runner::TestRunner;
use serde::Deserialize;
use serde_json::json;

fn origin() -> Origin {
    Origin::new(Scope::User, Source::native("mine"))
}

fn file(header: &str) -> Vec<u8> {
    format!("---\n{header}\n---\nWork.\n").into_bytes()
}

fn skill(header: &str) -> Skill {
    parse_skill(file(header), "a", origin()).into_result().unwrap()
}

fn agent(bytes: &[u8], dialect: &'static Dialect) -> Agent {
    parse_agent(bytes, dialect, "a".into(), origin()).into_result().unwrap()
}

fn to_json(header: &Header) -> serde_json::Value {
    serde_json::to_value(header).unwrap()
}

#[test]
fn an_agent_keeps_its_types_its_order_and_its_hooks() {
    let header =
        "name: a\ndescription: b\nz: [1.0, '1.0', true, ~]\nhooks: {Stop: x}\nmcpServers: [db]";
    let agent = agent(&file(header), Dialect::claude());
    assert_eq!(
        serde_json::to_string(agent.header()).unwrap(),
        r#"{"name":"a","description":"b","z":[1.0,"1.0",true,null],"hooks":{"Stop":"x"},"mcpServers":["db"]}"#
    );
    assert_eq!(agent.extra().iter().map(|(key, _)| key).collect::<Vec<_>>(), ["z"]);
}

#[test]
fn a_hosts_own_types_are_filled() {
    #[derive(Debug, PartialEq, Deserialize)]
    #[serde(rename_all = "lowercase")]
    enum Mode {
        Fast,
        Slow { by: u8 },
    }
    #[derive(Debug, PartialEq, Deserialize)]
    #[serde(untagged)]
    enum Tools {
        One(String),
        Many(Vec<String>),
    }
    #[derive(Debug, PartialEq, Deserialize)]
    struct Mine {
        version: String,
        heat: f32,
        modes: Vec<Mode>,
        tools: (Tools, Tools),
        blank: Option<u8>,
        absent: Option<u8>,
        tags: Vec<String>,
        #[serde(flatten)]
        rest: BTreeMap<String, u8>,
    }
    let header = "version: 1.10\nheat: 1\nmodes: [fast, slow: {by: 2}]\ntools: [a, [b]]\nblank:\ntags:\n7: 8";
    let expected = Mine {
        version: "1.10".into(),
        heat: 1.0,
        modes: vec![Mode::Fast, Mode::Slow { by: 2 }],
        tools: (Tools::One("a".into()), Tools::Many(vec!["b".into()])),
        blank: None,
        absent: None,
        tags: Vec::new(),
        rest: [("7".into(), 8)].into(),
    };
    assert_eq!(skill(header).header().deserialize(), Ok(expected));
}

#[test]
fn an_error_names_the_key_and_is_safe_to_print() {
    type Servers = BTreeMap<String, BTreeMap<String, Option<Vec<u8>>>>;
    let error = skill("mcp: {db: [1, '2']}").header().deserialize::<Servers>().unwrap_err();
    assert_eq!(error.key(), Some("mcp.db[1]"));
    assert_eq!(
        error.to_string(),
        "`mcp.db[1]` in the header cannot be read: invalid type: string \"2\", expected u8"
    );
    let hostile = skill(&format!("\"\\e[2J\\n\": {}", "x".repeat(9000)));
    let message = hostile.header().deserialize::<Servers>().unwrap_err().to_string();
    assert!(message.len() < 500 && !message.contains(char::is_control), "{message}");
}

#[test]
fn a_recovered_header_keeps_the_types_of_its_sound_keys() {
    let header = "description: Use: \"it\" [now]\nuser: é\\\nturns: 5\nid: '5'\nturns: 6\nm:\n\ta: true\nl:\n- 1\nhint: {{x}}";
    assert_eq!(
        to_json(skill(header).header()),
        json!({"description": "Use: \"it\" [now]\nuser: é\\", "turns": 5, "id": "5", "m": {"a": true}, "l": [1], "hint": "{{x}}"})
    );
}

#[test]
fn what_passed_the_guards_when_loaded_is_all_there() {
    let (key, brackets) = ("k".repeat(2000), "x: [".repeat(200));
    let header = format!("description: {brackets}\n{key}: 1\nlist: [{}]", "1,".repeat(5000));
    let read = to_json(skill(&header).header());
    assert_eq!((&read["description"], &read[&key]), (&json!(brackets), &json!(1)));
    assert_eq!(read["list"], json!(vec![1; 5000]));
}

#[test]
fn what_json_lacks_is_text() {
    let wide = "9".repeat(30);
    let header = format!("a: [.nan, -.inf, {wide}]\n1.5: x\n~: y\ntrue: z\n!t k: 1");
    assert_eq!(
        to_json(skill(&header).header()),
        json!({"a": [".nan", "-.inf", wide], "1.5": "x", "~": "y", "true": "z", "k": 1})
    );
}

#[test]
fn toml_is_read_the_same_way() {
    let toml = "name = 'a'\ndeveloper_instructions = 'b'\nv = 1.10\nn = [0x1F, -1_000, nan]\nday = 2020-01-02\n[mcp_servers.db]\non = true";
    let codex = Dialect::of(Harness::Codex);
    let agent = agent(toml.as_bytes(), codex);
    assert_eq!(
        serde_json::to_string(agent.header()).unwrap(),
        r#"{"name":"a","developer_instructions":"b","v":1.1,"n":[31,-1000,"nan"],"day":"2020-01-02","mcp_servers":{"db":{"on":true}}}"#
    );
    #[derive(Deserialize)]
    struct Mine {
        v: String,
    }
    assert_eq!(agent.header().deserialize::<Mine>().unwrap().v, "1.10");
}

#[test]
fn a_listing_has_the_header_and_a_skill_from_memory_has_none() {
    let listed = parse_skill_head(&file("description: b\nn: 1")[..], "a", origin()).unwrap();
    assert_eq!(
        to_json(listed.into_result().unwrap().header()),
        json!({"description": "b", "n": 1})
    );
    let made = Skill::new(Handle::new("a").unwrap(), "b", origin());
    assert_eq!((to_json(made.header()), made.sidecar()), (json!({}), None));
}

#[test]
fn a_sidecar_is_given_even_if_its_policy_is_in_doubt() {
    let mut skill = skill("name: a");
    apply_sidecar(&mut skill, b"a: [").unwrap_err();
    assert_eq!((skill.sidecar(), skill.invocation()), (None, Invocation::ManualOnly));
    apply_sidecar(&mut skill, b"policy: 1").unwrap_err();
    assert_eq!(to_json(skill.sidecar().unwrap()), json!({"policy": 1}));
}

#[test]
fn the_fields_of_the_specification_have_getters() {
    let full = skill("License: MIT\ncompatibility: Needs git\nmetadata: {version: 1.10}");
    assert_eq!((full.license(), full.compatibility()), (Some("MIT"), Some("Needs git")));
    assert_eq!(full.metadata().unwrap().get("version").unwrap().as_str(), Some("1.10"));
    let blank = skill("license:\nmetadata:");
    assert_eq!((blank.license(), blank.compatibility(), blank.metadata()), (None, None, None));
}

#[test]
fn absent_empty_and_unreadable_tool_lists_differ() {
    let listed = |list| ToolList::Listed(ToolRule::parse_list(list).unwrap());
    assert_eq!(skill("name: a").allowed_tool_list(), &ToolList::Absent);
    assert_eq!(skill("name: a").disallowed_tool_list(), &ToolList::Absent);
    for (value, expected) in [
        ("", listed("")),
        ("[]", listed("")),
        ("Read Bash(git *)", listed("Read, Bash(git *)")),
        ("Bash(git", ToolList::Unreadable),
        ("{Bash: true}", ToolList::Unreadable),
    ] {
        let header = format!("description: b\nallowed-tools: {value}\ndisallowed-tools: {value}");
        let parsed = parse_skill(file(&header), "a", origin());
        let warnings =
            parsed.diagnostics().iter().filter(|found| found.code() == Code::ValueInvalid);
        assert_eq!(warnings.count(), if expected == ToolList::Unreadable { 2 } else { 0 });
        let skill = parsed.into_result().unwrap();
        assert_eq!([skill.allowed_tool_list(), skill.disallowed_tool_list()], [&expected; 2]);
        assert_eq!(skill.extra()[0].0, "disallowed-tools");
    }
    for header in [
        "disallowed-tools: Bash\ndisallowedTools: Edit",
        "disalowed-tools: Bash, Edit",
        "description: a: b\ndisallowed-tools Bash, Edit",
    ] {
        assert_eq!(skill(header).disallowed_tool_list(), &listed("Bash, Edit"), "{header}");
    }
}

#[test]
fn a_header_reads_as_serde_yaml_reads_it_even_beside_a_broken_key() {
    let scalars = "word|1.10|'1.0'|\"true\"|True|no|~|null||0x1F|-7|007|1e3|.inf|!!str 5|!!float 5|é技|*x|2020-01-02";
    let scalar = select(scalars.split('|').collect::<Vec<_>>()).prop_map(str::to_owned);
    let key = || select(&["a", "b", "c d", "1", "2.5", "true", "~", "<<"][..]);
    let value = scalar.prop_recursive(3, 12, 3, move |inner| {
        prop_oneof![
            prop::collection::vec(inner.clone(), 0..3)
                .prop_map(|items| format!("[{}]", items.join(", "))),
            prop::collection::btree_map(key(), inner, 0..3).prop_map(|map| {
                let fields: Vec<_> =
                    map.iter().map(|(key, value)| format!("{key}: {value}")).collect();
                format!("{{{}}}", fields.join(", "))
            }),
        ]
    });
    let (mut runner, mut valid, mut flat) = (TestRunner::deterministic(), 0, 0);
    for _ in 0..1000 {
        let [a, b] = [(); 2].map(|()| value.new_tree(&mut runner).unwrap().current());
        let text = format!("x: &x 1\na: {a}\nb:\n  - {b}");
        let Ok(expected) = serde_yaml::from_str::<serde_yaml::Value>(&text) else { continue };
        assert_eq!(skill(&text).header().deserialize(), Ok(expected.clone()), "{text}");
        valid += 1;
        if !text.contains('*') {
            let broken = skill(&format!("{text}\nz: y: w"));
            let mut recovered: serde_yaml::Mapping = broken.header().deserialize().unwrap();
            assert_eq!(recovered.remove("z"), Some("y: w".into()));
            assert_eq!(Some(&recovered), expected.as_mapping(), "{text}");
        }
        let text = format!("a: {a}");
        if let Ok(expected) = serde_yaml::from_str::<BTreeMap<String, String>>(&text) {
            assert_eq!(skill(&text).header().deserialize(), Ok(expected), "{text}");
            flat += 1;
        }
    }
    assert!(valid > 700 && flat > 50, "only {valid} were valid, and {flat} flat");
}

#[test]
fn a_host_gets_an_agents_restrictions_as_they_add_up() {
    for (written, key, expected) in [
        ("disallowedTools: [Write, Bash", "disallowedTools", json!(["Write", "Bash"])),
        ("disallowedTools: Write\ndisallowedTools: Bash", "disallowedTools", json!("Write, Bash")),
        ("base: &base {disallowedTools: [Bash]}\n<<: *base", "disallowedTools", json!(["Bash"])),
        ("deniedTools: Bash", "disallowedTools", json!("Bash")),
        ("tools: [Read, Bash]\ntools: [Read]", "tools", json!(["Read"])),
        ("tools: '*'\nallowed-tools: Read", "tools", json!("Read")),
        ("tools:", "tools", json!([])),
        ("readonly: no\nreadonly: yes", "readonly", json!(true)),
        ("model: opus\n---\ntools: Read", "tools", json!("Read")),
    ] {
        let agent = agent(&file(&format!("name: a\ndescription: b\n{written}")), Dialect::claude());
        assert_eq!(to_json(agent.header())[key], expected, "{written}");
    }
}

#[test]
fn a_host_gets_manual_only_as_a_boolean_however_it_is_written() {
    #[derive(Deserialize)]
    #[serde(rename_all = "kebab-case")]
    struct Mine {
        disable_model_invocation: bool,
        user_invocable: bool,
    }
    for written in [
        "disable-model-invocation: yes",
        "disable-model-invocation: perhaps",
        "disable-model-invocation: false\ndisable-model-invocation: true",
        "disableModelInvocation: true",
        "<<: *absent",
        "---\ndisable-model-invocation: true",
    ] {
        let skill = skill(&format!("description: d\nuser-invocable: off\n{written}"));
        let mine: Mine = skill.header().deserialize().unwrap();
        assert!(mine.disable_model_invocation && !mine.user_invocable, "{written}");
    }
}

#[test]
fn a_restriction_that_no_value_stands_for_is_an_error_to_a_host_that_asks_for_it() {
    #[derive(Debug, Deserialize)]
    struct Named {
        name: String,
    }
    type Everything = BTreeMap<String, serde_json::Value>;
    let opencode = Dialect::named("opencode").unwrap();
    for (written, key, dialect) in [
        ("permissionMode: default\npermissionMode: plan", "permissionMode", Dialect::claude()),
        ("permission: {bash: allow, bash: deny}", "permission", opencode),
    ] {
        let agent = agent(&file(&format!("name: a\ndescription: b\n{written}")), dialect);
        assert_eq!(agent.header().deserialize::<Everything>().unwrap_err().key(), Some(key));
        assert_eq!(agent.header().deserialize::<Named>().unwrap().name, "a");
    }
    let error = skill("disallowed-tools: Bash(").header().deserialize::<Everything>().unwrap_err();
    assert_eq!(error.key(), Some("disallowed-tools"));
}

#[test]
fn a_field_with_an_alias_gets_a_restriction_once_under_either_name() {
    #[derive(Deserialize)]
    struct Mine {
        #[serde(rename = "disable-model-invocation", alias = "disable_model_invocation")]
        is_manual: bool,
    }
    for written in [
        "disable-model-invocation: true",
        "disable_model_invocation: true",
        "disableModelInvocation: true",
        "disable_model_invocation: false\ndisableModelInvocation: true",
        "<<: {disable_model_invocation: true}",
    ] {
        let skill = skill(&format!("description: d\n{written}"));
        let mine: Option<Mine> = skill.header().deserialize().unwrap();
        assert!(mine.unwrap().is_manual, "{written}");
    }
}

#[test]
fn one_value_is_read_as_text_unless_it_is_none_or_in_doubt() {
    let header = "name: a\ndescription: b\nv: 1.10\nblank: ' '\nlist: [x]\nModel: ' m '\n\
        permissionMode: default\npermissionMode: plan";
    let agent = agent(&file(header), Dialect::claude());
    let texts = ["v", "model", "blank", "list", "absent", "permissionMode"];
    let texts = texts.map(|key| agent.header().text(key));
    assert_eq!(texts, [Some("1.10"), Some("m"), None, None, None, None]);
}
