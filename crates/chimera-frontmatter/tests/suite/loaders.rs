//! The reasons and remedies for other harnesses' refusals. The xtask `harnesses` holds the
//! verdicts themselves to the real programs.

use chimera_frontmatter::Harness::{Claude, Codex, Copilot, Cursor, Gemini, OpenCode};
use chimera_frontmatter::{Diagnostic, FileKind, Harness, found_by, loads_in};

fn load(harness: Harness, header: &str, folder: &str) -> Result<String, Diagnostic> {
    loads_in(harness, format!("---\n{header}\n---\nBody.\n").as_bytes(), folder)
}

fn refusal(harness: Harness, header: &str) -> Diagnostic {
    load(harness, header, "pdf").expect_err(header)
}

#[test]
fn a_refusal_names_its_cause() {
    let long = format!("description: {}", "😀".repeat(513));
    for (harness, header, problem) in [
        (Codex, "description: ' '", "it has no `description`"),
        (Cursor, "description: d", "it has no `name`"),
        (OpenCode, "name: 12", "its `name` is not a string"),
        (Copilot, "description:", "its `description` has no value"),
        (Copilot, "argument-hint: [file]", "its `argument-hint` is not a string"),
        (Copilot, &long, "its `description` has 1026 characters, and the limit is 1024"),
        (Copilot, "a: 1\na: 2", "its header repeats a key: duplicate entry with key \"a\""),
    ] {
        assert_eq!(refusal(harness, header).problem(), problem);
    }
    let marked = loads_in(Codex, b"\xEF\xBB\xBF---\ndescription: d\n---\n", "pdf");
    assert_eq!(marked.unwrap_err().problem(), "it starts with a byte-order mark");
}

#[test]
fn invalid_yaml_is_located_in_the_file() {
    let refusal = refusal(Copilot, "license: é\r\ndescription: Use when: asked");
    let location = refusal.location().unwrap();
    assert_eq!((location.line(), location.column()), (3, 22));
}

#[test]
fn the_suggested_name_loads_as_the_folders() {
    for folder in ["pdf", "2024", "true", "a #b", "[x]"] {
        let refusal = load(OpenCode, "description: d", folder).unwrap_err();
        let line = refusal.remedy().unwrap().split('`').nth(1).unwrap();
        assert_eq!(load(OpenCode, line, "other").unwrap(), folder);
    }
}

#[test]
fn a_suggested_boolean_keeps_its_meaning_or_else_allows_less() {
    for (written, mended) in [
        ("disable-model-invocation: yes", "disable-model-invocation: true"),
        ("disable-model-invocation: 'false'", "disable-model-invocation: false"),
        ("disable-model-invocation: perhaps", "disable-model-invocation: true"),
        ("user-invocable: 1", "user-invocable: true"),
        ("user-invocable: [a]", "user-invocable: false"),
    ] {
        assert_eq!(refusal(Copilot, written).remedy().unwrap(), format!("write `{mended}`"));
        assert!(load(Copilot, mended, "pdf").is_ok());
    }
}

#[test]
fn a_costly_header_is_refused_even_behind_a_tag() {
    let aliases = format!("a: &x {}\nb: [{}]", "y".repeat(20_000), "*x,".repeat(10_000));
    let nesting = format!("a: {}", "[".repeat(50_000));
    for costly in [format!("t: !tag v\n{aliases}"), aliases, "a: b\n".repeat(20_000)] {
        for harness in [Copilot, OpenCode] {
            assert!(load(harness, &format!("name: n\n{costly}"), "pdf").is_err());
        }
    }
    assert_eq!(refusal(Copilot, &nesting).problem(), "its header is too complex to judge");
}

#[test]
fn claude_code_goes_by_the_folder_alone() {
    assert_eq!(load(Claude, "name: [other", "pdf").unwrap(), "pdf");
    let finds = |path: &str| found_by(Claude, path.into(), FileKind::File, |_| false).is_ok();
    let paths = ["pdf/SKILL.md", "synced/pdf/SKILL.md", "docs/pdf/SKILL.md", "SKILL.md"];
    assert_eq!(paths.map(finds), [true, true, false, false]);
}

#[test]
fn a_file_cut_anywhere_gets_a_verdict() {
    let file = "\u{FEFF}---\r\nname: 'é''' é: [é] \"é\\é\": é #é\n\tdescription: é: é\n---\n";
    for &harness in Harness::ALL {
        for end in 0..file.len() {
            if let Err(refusal) = loads_in(harness, &file.as_bytes()[..end], "pdf") {
                assert!(refusal.remedy().is_some());
            }
        }
    }
    assert!(loads_in(Gemini, file.as_bytes(), "pdf").is_ok());
}
