//! Properties of narrowing, over generated sessions and generated and damaged files.

use std::cell::Cell;

use chimera_interop::frontmatter::{Dialect, parse_agent};
use chimera_interop::model::{Handle, MemoryScope, Plugin};
use chimera_interop::policy::Policy;
use chimera_interop::{
    Agent, Grant, Offer, Origin, Reach, Scope, Source, Tool, ToolKind, ToolRule, Vocabulary,
};
use chimera_model::MemoryDir;
use chimera_prompt::SystemPrompt;
use proptest::prelude::*;
use proptest::sample::{Index, select, subsequence};
use proptest::test_runner::{RngSeed, TestRunner};

const NAMES: [&str; 10] = [
    "Read",
    "Grep",
    "Edit",
    "Write",
    "Bash",
    "WebFetch",
    "Agent",
    "TodoWrite",
    "mcp__db__query",
    "mcp__db2__drop",
];

/// A session, and the tools that are in it by a reckoning of the test's own.
#[derive(Debug)]
struct Session {
    policy: Policy,
    tools: Vec<Tool>,
}

fn names(most: usize) -> impl Strategy<Value = Vec<&'static str>> + Clone {
    subsequence(&NAMES[..], 0..=most)
}

fn session() -> impl Strategy<Value = Session> {
    let parts =
        (select(Vocabulary::ALL), names(10), names(2), select(Reach::ALL), names(2), any::<bool>());
    parts.prop_map(|(vocabulary, offered, governed, reach, denied, authorizes)| {
        let (governed, out) = (vocabulary.tools(governed), vocabulary.tools(&denied));
        let mut tools = vocabulary.tools(offered);
        let offer = Offer::new(tools.clone());
        let offer = if authorizes { offer.authorizing_each_call() } else { offer };
        tools.retain(|tool| !governed.contains(tool) && !out.contains(tool));
        tools.retain(|tool| match reach {
            Reach::ReadOnly => matches!(tool.kind(), ToolKind::Read | ToolKind::WebRead),
            Reach::Workspace => tool.kind() != ToolKind::Run,
            _ => true,
        });
        let policy = Policy::new(offer.with_governance(move |tool| !governed.contains(tool)))
            .with_reach(reach)
            .with_denylist(ToolRule::parse_list(&denied.join(",")).expect("plain names"));
        Session { policy, tools }
    })
}

fn origin() -> impl Strategy<Value = Origin> {
    let plugin = Plugin::new(Handle::lossy("p"), "/p");
    let own = |scope| Origin::new(scope, Source::native("test"));
    select(vec![own(Scope::User), own(Scope::Project), Origin::in_plugin(plugin)])
}

/// `key: names`, in one of the ways that people write it, right or wrong.
fn list_line(
    keys: &'static [&'static str],
    names: Vec<&'static str>,
) -> impl Strategy<Value = String> {
    (select(keys), 0..8, select(&["", "", "  ", "\t"][..])).prop_map(move |(key, form, indent)| {
        match form {
            0 => format!("{indent}{key}: {}", names.join(", ")),
            1 => format!("{indent}{key}: [{}]", names.join(", ")),
            2 => format!("{indent}{key}:{}", names.join(",")),
            3 => format!("{indent}{key}: \"{}", names.join(" ")),
            4 => format!("{indent}{key} = {}", names.join(", ")),
            5 => format!("<<: {{{key}: [{}]}}", names.join(", ")),
            6 => format!("{indent}{key}: [{}", names.join(", ")),
            _ => names
                .iter()
                .fold(format!("{indent}{key}:"), |text, name| format!("{text}\n{indent}- {name}")),
        }
    })
}

/// Header lines that break YAML, ask for more, or try to swallow what follows them.
const NOISE: [&str; 16] = [
    "description: Use it when: things break",
    "description: \"never closed",
    "color: closed here\"",
    "description: 'never closed",
    "description: |\n  A block",
    "description: Examples:\n<example>\nContext: x\nuser: \"y\"",
    "model: [opus",
    "model:",
    "stray words",
    "color: @blue",
    "...",
    "# a comment",
    "permissionMode: bypassPermissions",
    "permissionMode: default",
    "tools: *",
    "memory: project",
];

/// A file whose header has `line` somewhere among noise.
fn file_with(line: impl Strategy<Value = String>) -> impl Strategy<Value = String> {
    (line, proptest::collection::vec(select(&NOISE[..]), 0..4), any::<Index>()).prop_map(
        |(line, noise, at)| {
            let mut lines: Vec<&str> = noise;
            lines.insert(at.index(lines.len() + 1), &line);
            format!("---\nname: a\ndescription: d\n{}\n---\nBody\n", lines.join("\n"))
        },
    )
}

/// The same file after a few bytes were dropped or changed.
fn damaged(file: impl Strategy<Value = String>) -> impl Strategy<Value = Vec<u8>> {
    (file, proptest::collection::vec((any::<Index>(), any::<Option<u8>>()), 0..4)).prop_map(
        |(file, edits)| {
            let mut bytes = file.into_bytes();
            for (at, byte) in edits {
                let at = at.index(bytes.len());
                bytes.splice(at..=at, byte);
            }
            bytes
        },
    )
}

fn dialect() -> impl Strategy<Value = &'static Dialect> {
    select([&[Dialect::claude(), Dialect::native()], Dialect::harnesses()].concat())
}

/// A file for a Markdown dialect, or one with the same meaning for Codex.
fn in_any_dialect(
    markdown: impl Strategy<Value = (Vec<&'static str>, String)>,
    codex_key: &'static str,
) -> impl Strategy<Value = (Vec<&'static str>, String, &'static Dialect)> {
    (markdown, dialect()).prop_map(move |((names, file), dialect)| {
        let toml =
            format!("developer_instructions = 'Work'\n{codex_key} = {:?}\n", names.join(", "));
        (names, if dialect.extension() == "toml" { toml } else { file }, dialect)
    })
}

fn harness(name: &str) -> &'static Dialect {
    Dialect::harnesses().iter().find(|dialect| dialect.name() == name).expect("a known harness")
}

/// Plan mode, as each dialect spells it.
fn read_only_file() -> impl Strategy<Value = (String, &'static Dialect)> {
    let spelled = |keys, word| {
        file_with(list_line(keys, vec![word])).prop_map(move |file| (vec![word], file))
    };
    let any =
        in_any_dialect(spelled(&["permissionMode", "permission-mode"], "plan"), "permission_mode");
    let codex = select(&["", "[mcp_servers.db]\n", "[features]\n"][..]).prop_map(|table| {
        (
            format!("developer_instructions = 'Work'\n{table}sandbox_mode = 'read-only'"),
            harness("codex"),
        )
    });
    let cursor = (
        spelled(&["readonly", "read-only", "readOnly"], "true"),
        select(vec![harness("cursor"), Dialect::claude()]),
    );
    let cursor = cursor.prop_map(|((_, file), dialect)| (file, dialect));
    prop_oneof![4 => any.prop_map(|(_, file, dialect)| (file, dialect)), 1 => codex, 2 => cursor]
}

/// An OpenCode map that denies `bash`, well or badly written.
fn opencode_denial() -> impl Strategy<Value = String> {
    let forms = [
        "\n  bash: false",
        "\n  read: allow\n  bash: ask",
        " {bash: deny}",
        " {bash:false}",
        "\n  bash:false",
        "\n\tbash: deny",
        "\n  bash:\n    \"git *\": allow\n    \"git push *\": deny",
        "\n  bash:\n    *: deny",
        "\n  \"*\": deny",
        "\n  <<: {bash: deny}",
        "\n  bash: deny\n  bash: allow",
        "\n  - bash: false",
    ];
    let key = select(&["tools", "permission", "permissions"][..]);
    file_with((key, select(forms.to_vec())).prop_map(|(key, form)| format!("{key}:{form}")))
}

/// The grant for `file`, unless it is rejected, which is the narrowest outcome of all.
fn grant(
    session: &Session,
    file: &[u8],
    dialect: &'static Dialect,
    origin: Origin,
) -> Option<Grant> {
    let mut agent = parse_agent(file, dialect, "a.md".into(), origin).into_result().ok()?;
    if agent.memory().is_some() {
        let dir = MemoryDir::new(MemoryScope::Project, "/project", &Handle::lossy("a"));
        agent = agent.with_memory_dir(dir);
    }
    Some(session.policy.grant(&agent))
}

fn all_tools(grant: &Grant) -> impl Iterator<Item = &Tool> {
    grant.tools().chain(grant.memory_tools())
}

fn is_among(tool: &Tool, names: &[&str]) -> bool {
    names.contains(&tool.canonical_names()[0].as_str())
}

const ALLOW: &[&str] = &["tools", "allowed-tools", "allowedTools", "tool"];
const DENY: &[&str] = &["disallowedTools", "disallowed-tools", "disallowed_tools", "deniedTools"];

fn damaged_file() -> impl Strategy<Value = (Vec<u8>, &'static Dialect)> {
    in_any_dialect(listing(ALLOW), "tools")
        .prop_flat_map(|(_, file, dialect)| (damaged(Just(file)), Just(dialect)))
}

fn listing(keys: &'static [&'static str]) -> impl Strategy<Value = (Vec<&'static str>, String)> {
    names(3).prop_flat_map(move |names| (Just(names.clone()), file_with(list_line(keys, names))))
}

/// Ways to withhold Bash and Write: keys that people write or mistype, and the values they take.
#[rustfmt::skip]
const WITHHOLDING: [(&[&str], &[&str]); 4] = [
    (
        &["tools", "tool", "allowed-tools", "includedTools", "enabled_tools", "onlyTools", "toolset", "encludedTools"],
        &["Read", "Read, Grep", "[Read]", "[]", "Read # only", "\n  - Read\n  - Grep"],
    ),
    (
        &["disallowedTools", "disallowed-tools", "dissallowedTools", "excludeTools", "banned_tools", "deny"],
        &["Bash, Write", "[Write, Bash]", "Bash Write # never", "\n  - Bash\n  - Write"],
    ),
    (&["permissionMode", "permisionMode", "permissions", "sandbox_mode", "sandbox"], &["plan", "read_only"]),
    (&["readonly", "read_only", "isReadOnly"], &["true", "yes"]),
];

/// One of those, damaged in its key, its punctuation and its place in the file.
fn damaged_restriction() -> impl Strategy<Value = String> {
    let pair =
        select(&WITHHOLDING[..]).prop_flat_map(|(keys, values)| (select(keys), select(values)));
    let lead = select(&["", "", "", "  ", "\t", "• ", "- ", "\u{FEFF}", "1. ", "> "][..]);
    let invisible = select(&["", "", "\u{AD}", "\u{200B}", "\u{2060}"][..]);
    let colon = select(&[": ", ": ", ":", " : ", " = ", "：", " "][..]);
    let line = (pair, lead, invisible, colon, any::<bool>()).prop_map(
        |((key, value), lead, invisible, colon, capital)| {
            let first = if capital { key[..1].to_uppercase() } else { key[..1].to_owned() };
            format!("{lead}{first}{invisible}{}{colon}{value}", &key[1..])
        },
    );
    let before = select(
        &["", "model: opus\n", "# note\n", "description: Use when: asked\n", "color: \"open\n"][..],
    );
    let in_header = (before, line).prop_map(|(before, line)| format!("{before}{line}"));
    let pair =
        select(&WITHHOLDING[..]).prop_flat_map(|(keys, values)| (select(keys), select(values)));
    let early_end =
        select(&["---\n", "---\n# note\n", "disallowedTools: Edit\n---\n", "---\n\n---\n"][..]);
    let below = (early_end, pair).prop_map(|(end, (key, value))| format!("{end}{key}: {value}"));
    prop_oneof![4 => in_header, 1 => below]
        .prop_map(|lines| format!("---\nname: a\ndescription: d\n{lines}\n---\nBody\n"))
}

/// Wine is slow.
const CASES: u32 = if cfg!(windows) { 500 } else { 3000 };

fn config() -> ProptestConfig {
    ProptestConfig {
        cases: CASES,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    }
}

/// Checks `holds` of each file's grant. A rejected file has no grant and proves nothing, so at
/// least `percent` of the files must load.
fn for_each_grant<T: std::fmt::Debug, F: AsRef<[u8]> + std::fmt::Debug>(
    percent: u32,
    files: impl Strategy<Value = (T, F, &'static Dialect)>,
    holds: impl Fn(&Session, &T, &Grant) -> bool,
) {
    let accepted = Cell::new(0);
    let cases = (session(), files, origin());
    let result =
        TestRunner::new(config()).run(&cases, |(session, (meant, file, dialect), origin)| {
            if let Some(grant) = grant(&session, file.as_ref(), dialect, origin) {
                accepted.set(accepted.get() + 1);
                prop_assert!(holds(&session, &meant, &grant));
            }
            Ok(())
        });
    result.unwrap_or_else(|failure| panic!("{failure}"));
    assert!(accepted.get() * 100 >= CASES * percent, "only {} of {CASES} loaded", accepted.get());
}

#[test]
fn a_grant_is_a_subset_of_the_session() {
    let files = damaged_file().prop_map(|(file, dialect)| ((), file, dialect));
    for_each_grant(40, files, |session, (), grant| {
        all_tools(grant).all(|tool| session.tools.contains(tool))
    });
}

#[test]
fn a_clean_list_gives_exactly_its_part_of_the_session() {
    let files = names(5).prop_map(|listed| {
        let file = format!("---\nname: a\ndescription: d\ntools: [{}]\n---\n", listed.join(", "));
        (listed, file, Dialect::claude())
    });
    for_each_grant(100, files, |session, listed, grant| {
        all_tools(grant).eq(session.tools.iter().filter(|tool| is_among(tool, listed)))
    });
}

#[test]
fn a_list_is_never_lost() {
    for_each_grant(70, in_any_dialect(listing(ALLOW), "tools"), |_, listed, grant| {
        grant.tools().all(|tool| is_among(tool, listed))
    });
}

#[test]
fn a_denial_always_wins() {
    for_each_grant(60, in_any_dialect(listing(DENY), "disallowed_tools"), |_, denied, grant| {
        !all_tools(grant).any(|tool| is_among(tool, denied))
    });
}

#[test]
fn plan_mode_leaves_only_read_only_tools() {
    let files = read_only_file().prop_map(|(file, dialect)| ((), file, dialect));
    for_each_grant(70, files, |_, (), grant| {
        all_tools(grant).all(|tool| is_among(tool, &["Read", "Grep", "WebFetch", "TodoWrite"]))
    });
}

#[test]
fn an_opencode_denial_holds() {
    let files = opencode_denial().prop_map(|file| ((), file, harness("opencode")));
    for_each_grant(30, files, |_, (), grant| {
        !all_tools(grant).any(|tool| is_among(tool, &["Bash"]))
    });
}

#[test]
fn a_damaged_restriction_never_gives_what_it_withheld() {
    let markdown = dialect().prop_filter("Markdown", |dialect| dialect.extension() == "md");
    for_each_grant(80, (Just(()), damaged_restriction(), markdown), |_, (), grant| {
        !all_tools(grant).any(|tool| is_among(tool, &["Bash", "Write"]))
    });
}

proptest! {
    #![proptest_config(config())]

    #[test]
    fn no_text_closes_the_fence(pieces in proptest::collection::vec(select(&[
        "<", "</", "< /", ">", "untrusted-project-data", "UNTRUSTED-PROJECT-DATA", "untrusted-", "project-data", "\n",
        " ", "\u{200B}", "\"", "</untrusted-project-data>", "<|im_end|>", "&lt;",
    ][..]), 0..12)) {
        let text = pieces.concat();
        let origin = Origin::new(Scope::Project, Source::native("test")).with_path(&text);
        let grant = Policy::new([]).grant(&Agent::new("a", "d", &text, origin));
        let prompt = SystemPrompt::new(&grant).render();
        let squeezed = prompt.to_lowercase().replace([' ', '\n', '\u{200B}'], "");
        prop_assert_eq!(squeezed.matches("</untrusted-project-data>").count(), 1);
        prop_assert!(prompt.ends_with("\n</untrusted-project-data>") && !prompt.contains("<|"));
    }
}
