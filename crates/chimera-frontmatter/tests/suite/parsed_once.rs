//! What is learned from a parsed definition is what a fresh parse of its file would give.

#![expect(clippy::unwrap_used, reason = "a failure here is a failed test")]

use chimera_frontmatter::{
    Code, Dialect, Field, Harness, Origin, Scope, Skill, SkillFile, Skim, Source, Strictness,
    Syntax, lint_agent, lint_parsed_skill, lint_skill, load_body, loads_in, parse_agent,
    parse_command, parse_skill, parse_skill_head, skim_header,
};

fn origin() -> Origin {
    Origin::new(Scope::User, Source::native("mine")).with_path("/skills/a/SKILL.md")
}

fn listed(file: &[u8]) -> Skill {
    parse_skill_head(file, "a", origin()).unwrap().into_result().unwrap()
}

const FILES: &[&str] = &[
    "---\nname: a\ndescription: d\n---\nWork.\n",
    "---\r\nname: a\r\ndescription: d\r\n---\r\nOther work.\r\n",
    "---\nname: a\ndescription: d\n---\ndisable-model-invocation: true\n\nWork.\n",
    "---\nname: a\ndescription: d\n---\ndisallowed-tools: Bash\n\nWork.\n",
    "---\nname: a\ndescription: d\n---\ndisallowed-tools: Bash\n  Edit\n\nWork.\n",
    "---\nname: a\ndescription: d\nallowed_tools: Raed\nmodle: x\n---\nWork.\n",
    "---\nname: a\n---\nFirst.\n",
    "---\nname: a\n---\nSecond.\n",
    "---\nname: 2024-01-15\ndescription: >\n  folded\n---\n",
    "---\nname: a\ndescription: Use when: asked\n---\n",
    "---\nname: a\nname: b\ndescription: [d]\nmetadata: ~\n---\n",
    "---\n!t name: a\ndescription: d\n---\n",
    "---\nname: a\ndescription: d\n1: x\n0x1: y\nn: 99999999999999999999\n---\n",
    "---\nname: a\ndescription: d\n----\n---\n",
    "\u{FEFF}---\nname: a\ndescription: d\nuser-invocable: 0x1\n---\n",
    "# Title\n\n---\ndescription: d\n---\nWork.\n",
    "No header.\n",
];

#[test]
fn a_body_comes_with_all_that_the_file_says_now() {
    for before in FILES {
        for now in FILES {
            let fresh = parse_skill(now.as_bytes(), "a", origin()).into_result();
            assert_eq!(
                load_body(&listed(before.as_bytes()), now.as_bytes()),
                fresh,
                "{before}{now}"
            );
        }
    }
}

#[test]
fn a_file_whose_listing_is_unchanged_is_not_parsed_again() {
    let toml = b"prompt = ' Work. '";
    let command = parse_command(toml, Harness::Gemini, "a.toml".into(), origin());
    let command = command.into_result().unwrap().without_body();
    for (skill, file) in [
        (listed(FILES[0].as_bytes()), FILES[1].as_bytes()),
        (listed(FILES[2].as_bytes()), FILES[2].as_bytes()),
        (listed(FILES[6].as_bytes()), FILES[6].as_bytes()),
        (command, toml),
    ] {
        // No file can set this, so a parse would lose it.
        let loaded = load_body(&skill.with_name_only(true), file).unwrap();
        assert!(loaded.is_name_only() && loaded.body().is_some(), "{loaded:?}");
    }
}

#[test]
fn a_listing_and_its_lints_report_what_the_whole_file_does() {
    let invalid = [FILES[0].as_bytes(), &b"x\n".repeat(5000), b"\xFF"].concat();
    let large = [&invalid[..], &b"x".repeat(1 << 20)].concat();
    for file in FILES.iter().map(|file| file.as_bytes()).chain([&invalid[..], &large]) {
        let mut found = parse_skill_head(file, "a", origin()).unwrap().diagnostics().to_vec();
        found.extend(lint_parsed_skill(&listed(file), file, Strictness::Strict));
        assert_eq!(found, lint_skill(file, "a", &origin(), Strictness::Strict));
    }
}

#[test]
fn a_refused_agent_hears_of_its_misspelled_keys() {
    let file = b"---\nname: a\ndescripton: d\n---\nWork.";
    for (dialect, path) in [("claude", "a.md"), ("gemini", "_a.md")] {
        let found = lint_agent(file, Dialect::named(dialect).unwrap(), path.into(), &origin());
        assert_eq!(found.last().unwrap().code(), Code::KeyMisspelled, "{dialect}");
    }
}

#[test]
fn a_header_changes_no_verdict_even_if_it_is_another_files() {
    for parsed in FILES {
        let skill = listed(parsed.as_bytes());
        for text in FILES {
            let file = SkillFile::new(text.as_bytes(), Some(skill.header()));
            for &harness in Harness::ALL {
                let fresh = loads_in(harness, text.as_bytes(), "a");
                assert_eq!(file.loads_in(harness, "a"), fresh, "{harness:?}\n{text}");
            }
        }
    }
}

#[test]
fn a_word_is_located_under_its_key_however_that_is_written() {
    let host = |syntax| Dialect::builder("acme", syntax).key(Field::Tools, "kit").build();
    let claude = Dialect::claude();
    for (dialect, file, place) in [
        (claude, "---\nname: Read\ndescription: Read\ntools: ReadAll, Read\n---\n", (4, 17)),
        (claude, "---\nname: a\ndescription: d\nalowedTools: # note\n- Read\n---\n", (5, 3)),
        (claude, "---\nname: a\ndescription: Read: it\nTools: [Read\n---\n", (4, 9)),
        (claude, "---\nname: a\ndescription: d\n---\ntools: Read\n", (5, 8)),
        (host(Syntax::Toml), "prompt = 'Read'\nkit = ['Read']", (2, 9)),
        (host(Syntax::Json), "{\"prompt\": \"Read\", \"kit\": [\"Read\"]}", (1, 29)),
    ] {
        let agent =
            parse_agent(file.as_bytes(), dialect, "a".into(), origin()).into_result().unwrap();
        let location = agent.header().locate("tools", "Read").unwrap();
        assert_eq!((location.line(), location.column()), place, "{file}");
        assert!(agent.header().get("tools").is_some());
        assert_eq!(agent.header().locate("tools", "Bash"), None);
    }
}

#[test]
fn a_skim_sees_keys_and_tools_even_in_broken_yaml() {
    assert_eq!(skim_header(b"\0"), Skim::NotText);
    assert_eq!(skim_header(b"Prose."), Skim::Absent);
    assert_eq!(skim_header(b"---\nname: a\n"), Skim::Unclosed);
    for tools in
        [" Read, Grep # note", " ['Read',\n  'Grep']", "\n- Read\n- Grep", " >-\n  Read\n  Grep"]
    {
        let file = format!("---\ndescription: a: b\n  nested: c\ntools:{tools}\nmode: x\n---\n");
        let Skim::Header { keys, tools } = skim_header(file.as_bytes()) else { panic!("{file}") };
        assert_eq!(keys, ["description", "tools", "mode"]);
        assert_eq!(
            tools.unwrap().iter().map(|rule| rule.name()).collect::<Vec<_>>(),
            ["Read", "Grep"]
        );
    }
}
