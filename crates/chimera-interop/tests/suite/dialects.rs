//! Dialects that a host defines, modelled on the formats of other harnesses.

use crate::common::Machine;
use chimera_interop::frontmatter::{Field, Naming, Parsed, Syntax, parse_agent};
use chimera_interop::{
    Agent, Code, Dialect, Offer, Origin, Scope, Source, Sources, Tool, ToolKind,
};

const ALL: [&str; 5] = ["view", "patch", "shell", "git_log", "db_query"];
const SYNTAXES: [Syntax; 4] = [Syntax::Markdown, Syntax::Yaml, Syntax::Toml, Syntax::Json];

fn acme(syntax: Syntax) -> &'static Dialect {
    Dialect::builder("acme", syntax)
        .key(Field::Name, "id")
        .key(Field::Prompt, "instructions")
        .key(Field::Tools, "kit")
        .key(Field::DisallowedTools, "without")
        .key(Field::ReadOnly, "safe")
        .key(Field::MaxTurns, "rounds")
        .require(Field::Name)
        .own_keys(["tool_supported", "provider", "allowedTools", "tools"])
        .tool("shell", ["Bash"])
        .tool("cat", ["Read"])
        .mcp_tools("mcp_", "_tool_")
        .build()
}

/// A file with these keys, whose values are written as all four syntaxes can read them.
fn file(syntax: Syntax, keys: &[(&str, &str)]) -> String {
    let common = [("id", "\"a\""), ("description", "\"d\""), ("instructions", "\"Work.\"")];
    let lines =
        |line: fn(&(&str, &str)) -> String| common.iter().chain(keys).map(line).collect::<Vec<_>>();
    let yaml = lines(|(key, value)| format!("{key}: {value}\n")).concat();
    match syntax {
        Syntax::Markdown => format!("---\n{yaml}---\n"),
        Syntax::Toml => lines(|(key, value)| format!("{key} = {value}\n")).concat(),
        Syntax::Json => {
            format!("{{\n{}\n}}", lines(|(key, value)| format!("\t\"{key}\": {value}")).join(",\n"))
        }
        _ => yaml,
    }
}

fn parse(dialect: &'static Dialect, text: &str) -> Parsed<Agent> {
    // Gemini CLI reads no subfolder.
    let path = if dialect.name() == "gemini" { "file.x" } else { "team/file.x" };
    let origin = Origin::new(Scope::User, Source::native("acme"));
    parse_agent(text.as_bytes(), dialect, path.into(), origin)
}

fn granted(dialect: &'static Dialect, text: &str) -> Vec<String> {
    let agent = parse(dialect, text).into_result().expect("the file loads");
    let offer = Offer::new([
        Tool::new("view", ToolKind::Read).standing_for(["Read"]),
        Tool::new("patch", ToolKind::Write).standing_for(["Edit"]),
        Tool::new("shell", ToolKind::Run),
        Tool::new("git_log", ToolKind::Unknown).on_mcp_server("git", "log"),
        Tool::new("db_query", ToolKind::Unknown).on_mcp_server("db", "query"),
    ]);
    let machine = Machine::new();
    let session = machine.builder().build().session(offer);
    session.grant(&agent).tools().map(|tool| tool.name().to_owned()).collect()
}

#[test]
fn each_syntax_reads_the_hosts_names_without_a_warning() {
    for syntax in SYNTAXES {
        let keys = [("name", "\"A label\""), ("rounds", "3"), ("provider", "\"p\""), ("kit", "[]")];
        let parsed = parse(acme(syntax), &file(syntax, &keys));
        assert_eq!(parsed.diagnostics(), [], "{syntax:?}");
        let agent = parsed.into_result().unwrap();
        assert_eq!((agent.name().as_str(), agent.body()), ("a", "Work."));
        assert_eq!(agent.max_turns().map(u32::from), Some(3));
        assert_eq!(agent.notes(), []);
        let header: serde_json::Value = agent.header().deserialize().unwrap();
        assert_eq!((&header["rounds"], &header["provider"]), (&3.into(), &"p".into()));
    }
}

#[test]
fn each_syntax_is_narrowed_and_has_the_backstop() {
    let cases: [(&str, &str, &[&str]); 12] = [
        ("kit", r#"["cat", "shell"]"#, &["view", "shell"]),
        ("kit", r#"["mcp_git_tool_log"]"#, &["git_log"]),
        ("kit", r#"["mcp_db_*"]"#, &["db_query"]),
        ("kit", "[]", &[]),
        ("kits", r#"["patch"]"#, &["patch"]),
        ("without", r#"["shell", "mcp_*"]"#, &["view", "patch"]),
        ("safe", "true", &["view"]),
        ("tools", r#"["Edit"]"#, &["patch"]),
        ("tool_policy", "\"strict\"", &["view"]),
        ("permissions", "\"read_only\"", &["view"]),
        ("tool_supported", "true", &ALL),
        ("allowedTools", r#"["cat"]"#, &ALL),
    ];
    for syntax in SYNTAXES {
        for (key, value, tools) in cases {
            let text = file(syntax, &[(key, value)]);
            assert_eq!(granted(acme(syntax), &text), tools, "{text}");
        }
    }
}

#[test]
fn the_backstop_knows_a_dialects_own_names() {
    // In TOML, a key that is typed at the end of a file lands in its last table.
    for line in ["kit = ['cat']", "without = 'shell, cat'", "safe = true", "tools = ['mcp_db_*']"] {
        let text = format!("id = 'a'\n[sampling]\n{line}");
        assert_eq!(granted(acme(Syntax::Toml), &text), ["view"], "{line}");
    }
    for (harness, line, tools) in [
        ("gemini", "read_many_files: deny", &[][..]),
        ("gemini", "run_shell_command: false", &["view"]),
        ("gemini", "security: {tools: [grep_search]}", &["view"]),
        ("gemini", "only: [grep_search]", &["view"]),
        ("copilot", "search: true\ncapabilities: [search]", &ALL),
        ("opencode", "thinking: {disabled: true}", &ALL),
    ] {
        let text = format!("---\nname: a\ndescription: d\n{line}\n---\nWork.");
        assert_eq!(granted(Dialect::named(harness).unwrap(), &text), tools, "{line}");
    }
}

#[test]
fn a_prompt_and_the_hosts_tables_hold_no_restriction() {
    let yaml = "---\nid: a\ninstructions: |\n  Tools: Bash\n  tools: Read\n";
    assert_eq!(granted(acme(Syntax::Yaml), yaml), ALL);
    assert_eq!(granted(acme(Syntax::Toml), "id = 'a'\n[tools.shell]\ntimeout = 3"), ALL);
}

#[test]
fn a_dialect_cannot_switch_a_restriction_off() {
    for (key, value) in [
        ("tools", "[Read]"),
        ("disallowed_tools", "[Edit]"),
        ("blockedTools", "[Edit]"),
        ("readonly", "true"),
        ("permissionMode", "plan"),
        ("kit", "[Read]"),
    ] {
        let start = || Dialect::builder("lax", Syntax::Yaml);
        for builder in [start().own_keys([key]), start().key(Field::Color, key)] {
            let dialect = builder.key(Field::Tools, "kit").build();
            assert!(
                !granted(dialect, &format!("{key}: {value}")).contains(&"patch".into()),
                "{key}"
            );
        }
    }
}

#[test]
fn a_bad_file_is_refused_with_its_cause() {
    let large = format!("id: {}", "a".repeat(70_000));
    for (syntax, text, code, cause) in [
        (Syntax::Markdown, "---\nname: a\n---\nWork.", Code::FieldMissing, "no `id`"),
        (Syntax::Yaml, "# nothing", Code::FieldMissing, "no keys"),
        (Syntax::Yaml, &large, Code::FileTooLarge, "64 KiB"),
        (Syntax::Toml, "id = ", Code::TomlInvalid, "TOML"),
        (Syntax::Json, r#"{"id": "a", "kit": ["#, Code::JsonInvalid, "JSON"),
        (
            Syntax::Json,
            r#"{"id": "a", "without": {"a": 1}}"#,
            Code::RestrictionUnreadable,
            "`without`",
        ),
    ] {
        let reason = parse(acme(syntax), text).into_result().unwrap_err();
        assert_eq!(reason.code(), code);
        assert!(reason.message().contains(cause), "{reason}");
    }
}

#[test]
fn the_host_chooses_what_names_an_agent() {
    for (naming, text, name) in [
        (Naming::HeaderOrFile, "model: m", "file"),
        (Naming::HeaderOrPath, "model: m", "team/file"),
        (Naming::File, "name: label", "file"),
    ] {
        let dialect = Dialect::builder("acme", Syntax::Yaml).naming(naming).build();
        assert_eq!(parse(dialect, text).into_result().unwrap().name().as_str(), name);
    }
}

#[test]
fn a_shared_cache_keeps_two_dialects_of_one_name_apart() {
    let machine = Machine::new();
    machine.write("home/team/a.yml", "id: first\nslug: second\ndescription: d");
    let dialect = |key| {
        Dialect::builder("acme", Syntax::Yaml).extension(".yml").key(Field::Name, key).build()
    };
    assert_eq!(dialect("id"), dialect("id"));
    assert_ne!(Dialect::builder("native", Syntax::Markdown).build(), Dialect::native());
    let cache = chimera_interop::Cache::default();
    for (key, name) in [("id", "first"), ("slug", "second")] {
        let sources = Sources::new().with_agents_dir("~/team", dialect(key));
        let catalog = machine.builder().cache(cache.clone()).sources(sources).build().scan();
        assert_eq!(catalog.agents()[0].name().as_str(), name);
    }
}

#[test]
fn built_in_dialects_are_found_by_name() {
    for &dialect in [Dialect::claude(), Dialect::native()].iter().chain(Dialect::harnesses()) {
        assert_eq!(Dialect::named(&dialect.name().to_uppercase()), Ok(dialect));
    }
    let error = Dialect::named("codx").unwrap_err().to_string();
    assert!(error.contains("`codx`") && error.contains("claude, codex"), "{error}");
}
