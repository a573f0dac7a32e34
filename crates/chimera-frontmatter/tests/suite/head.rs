//! A listing reads only the start of a file, and must find the header that an activation finds.

use chimera_frontmatter::{
    Code, Origin, Parsed, Scope, Skill, Source, parse_skill, parse_skill_head,
};
use chimera_model::Invocation;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::strategy::ValueTree;
use proptest::test_runner::TestRunner;

type Outcome = Result<(String, Invocation), Code>;

fn outcome(parsed: Parsed<Skill>) -> Outcome {
    let skill = parsed.into_result().map_err(|why| why.code())?;
    Ok((skill.description().to_owned(), skill.invocation()))
}

#[track_caller]
fn read_both_ways(text: &str) -> Outcome {
    let origin = Origin::new(Scope::User, Source::native("mine"));
    let whole = outcome(parse_skill(text.as_bytes(), "a", origin.clone()));
    let head = parse_skill_head(text.as_bytes(), "a", origin).map(outcome);
    assert_eq!(head.ok().as_ref(), Some(&whole), "{text}");
    whole
}

#[test]
fn a_listing_agrees_with_the_whole_file() {
    let long = |start: &str| format!("{start}{}", "x".repeat(2040));
    let short = ["---", "---", "", "# Title", "===", "<!--", "-->", "```", "description: d"];
    let mut lines = short.map(str::to_owned).to_vec();
    lines.extend(["disable-model-invocation: true".into(), long("# "), long("a: "), long("")]);
    let files = vec(select(lines), 1..9).prop_map(|lines| lines.join("\n") + "\n");
    let (mut runner, mut restricted) = (TestRunner::deterministic(), 0);
    for _ in 0..5000 {
        let outcome = read_both_ways(&files.new_tree(&mut runner).unwrap().current());
        restricted += usize::from(matches!(outcome, Ok((_, Invocation::ManualOnly))));
    }
    assert!(restricted > 100, "only {restricted} files had a restriction");
}

#[test]
fn the_limits_hold_below_a_title() {
    let end = "disable-model-invocation: true\n---\nShip it.\n";
    let (comments, words) = ("<!-- A licence -->\n".repeat(20_000), "word ".repeat(20_000));
    for start in [format!("{comments}---"), format!("---\ndescription: {words}")] {
        assert_eq!(read_both_ways(&format!("# Title\n{start}\n{end}")), Err(Code::HeaderTooLarge));
    }
}
