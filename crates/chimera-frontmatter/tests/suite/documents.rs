//! Whole files of settings, and a host's agents in JSON.

#![expect(clippy::unwrap_used, reason = "a failure here is a failed test")]

use chimera_frontmatter::DocumentSyntax::{Json, JsonWithComments, Toml};
use chimera_frontmatter::{
    Code, Dialect, DocumentError, DocumentSyntax, Origin, Scope, Source, Syntax, parse_agent,
    parse_document,
};

fn as_values(text: &str, syntax: DocumentSyntax) -> String {
    serde_json::to_string(&parse_document(text, syntax).unwrap().to_value()).unwrap()
}

#[test]
fn keys_keep_their_order_and_their_repeats() {
    let json = "{z: 1.10, 'a': [true, null], z: 0x1F,} // note";
    assert_eq!(as_values(json, JsonWithComments), r#"{"z":"1.10","a":["true",null],"z":"0x1F"}"#);
    let toml = "z = 1_000\nday = 2020-01-02 03:04:05\n[a]\non = true";
    let expected = r#"{"z":"1000","day":"2020-01-02T03:04:05","a":{"on":"true"}}"#;
    assert_eq!(as_values(toml, Toml), expected);
}

#[test]
fn each_value_has_its_type_and_its_span() {
    for (text, syntax) in [(r#"{"a": [7, "7"]}"#, Json), (r#"a = [7, "7"]"#, Toml)] {
        let root = parse_document(text, syntax).unwrap();
        let [number, string] = root.get("a").unwrap().items() else { panic!("{root:?}") };
        assert_eq!((number.as_integer(), number.as_text()), (Some(7), None));
        assert_eq!((string.as_text(), &text[string.span()]), (Some("7"), "\"7\""));
    }
}

#[test]
fn strict_json_is_what_serde_json_takes() {
    for text in [
        r#"{"a": [1, -2.5e3, "\ud83d\ude00\n", {}], "b": null}"#,
        "{} // note",
        "{a: 1}",
        "{'a': 1}",
        "{\"a\": 1,}",
        "{\"a\": [1 2]}",
        "{\"a\": 01}",
        "{\"a\": +1}",
        "{\"a\": \"\t\"}",
        "{\"a\": \"\\x41\"}",
        "{\"a\": \"\\ud83d\"}",
        "{\"a\":\u{A0}1}",
        "{\"a\": 1}\u{A0}",
        "{\"a\": {} {}}",
        "{\"a\": NaN}",
        "{} {}",
    ] {
        let ours = parse_document(text, Json).ok().map(|root| serde_json::to_value(root).unwrap());
        assert_eq!(ours, serde_json::from_str(text).ok(), "{text}");
    }
}

#[test]
fn an_error_has_a_line_a_span_and_a_cause() {
    for (text, syntax, message) in [
        (
            "{\n\"a\": \"b\n\"}",
            JsonWithComments,
            "line 2 is not valid JSON (a string has no closing quote)",
        ),
        ("{", JsonWithComments, "line 1 is not valid JSON (Unterminated object)"),
        ("{\"a\": [1\n2]}", Json, "line 2 is not valid JSON (expected `,` or `]`)"),
        ("a = 1\na = 2", Toml, "line 2 is not valid TOML (duplicate key)"),
        ("[]", JsonWithComments, "it is not a JSON object"),
        ("null", Json, "it is not a JSON object"),
    ] {
        assert_eq!(parse_document(text, syntax).unwrap_err().to_string(), message);
    }
    let error = parse_document("{\"a\": }", Json).unwrap_err();
    assert!(matches!(error, DocumentError::Invalid { span, .. } if span == (6..7)));
    assert!(parse_document(" \n", Json).unwrap().is_null());
}

#[test]
fn a_hosts_json_may_escape_a_surrogate_pair_but_not_nest_deeply() {
    let dialect = Dialect::builder("json", Syntax::Json).build();
    let parse = |text: &str| {
        let origin = Origin::new(Scope::User, Source::native("mine"));
        parse_agent(text.as_bytes(), dialect, "a.json".into(), origin).into_result()
    };
    assert_eq!(parse(r#"{"description": "\ud83d\ude00"}"#).unwrap().description(), "😀");
    let deep = format!("{{\"a\": {}{}}}", "[".repeat(40), "]".repeat(40));
    assert_eq!(parse(&deep).unwrap_err().code(), Code::HeaderTooComplex);
}
