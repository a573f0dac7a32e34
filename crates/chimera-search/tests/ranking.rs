//! What comes first, and what never comes at all.

use chimera_model::Invocation;
use chimera_model::limits::QUERY_BYTES;
use chimera_search::{Handle, Origin, Scope, SearchIndex, Skill, Source};
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

fn skill(name: &str, description: &str) -> Skill {
    Skill::new(Handle::lossy(name), description, Origin::new(Scope::User, Source::native("host")))
}

fn found(skills: &[Skill], query: &str) -> Vec<String> {
    SearchIndex::new(skills).search(query).iter().map(|skill| skill.name().to_string()).collect()
}

#[test]
fn each_kind_of_query_finds_its_skill() {
    let skills = [
        skill("sheets", "Edit Excel workbooks (.xlsx), and keep their formulas"),
        skill("manners", "What you should do before you write to them, and what you must not"),
        skill("tidy", "Save each output file in the right folder"),
        skill("kubernetes-deploy", "Roll out a service"),
        skill("pydicom", "Read medical scans"),
        skill("native", "Modern C++"),
        skill("managed", "Modern C#"),
        skill("triage", "Bisect a failure").with_when_to_use("A test is flaky"),
        skill("returns", "处理产品退货和退款"),
        skill("freight", "货物延误时，退回承运商"),
        skill("storage", "データベーステストを書く"),
        skill("resume", "Rédiger un résumé, étape par étape"),
    ];
    let task = "You should repair the formula in /srv/in/Budget_2025.xlsx before you write to \
        them. You must not change what the workbook looks like. Save the output.";
    for (query, first) in [
        (task, "sheets"),
        ("editing workbook", "sheets"),
        ("kube", "kubernetes-deploy"),
        ("DICOM", "pydicom"),
        ("c++", "native"),
        ("c#", "managed"),
        ("flaky tests", "triage"),
        ("我想退货", "returns"),
        ("ﾃｽﾄの書き方", "storage"),
        ("etapes", "resume"),
    ] {
        assert_eq!(found(&skills, query)[0], first, "{query}");
    }
    for nothing in ["", " \n", "?!", "what should you do", "zebra", "a long text on kube or dico"] {
        assert_eq!(found(&skills, nothing), [""; 0], "{nothing}");
    }
}

#[test]
fn a_name_comes_before_any_other_match() {
    let command = |name: &str| {
        let origin = Origin::new(Scope::User, Source::native("host"));
        Skill::command(chimera_model::Harness::Claude, name.into(), "Look it over", origin)
    };
    let keen = skill("a-code-review", "Code review, code review");
    let skills = [keen, command("kit:code-review"), command("code-review"), command("do")];
    assert_eq!(found(&skills, "Code Review"), ["code-review", "kit:code-review", "a-code-review"]);
    assert_eq!(found(&skills, "do"), ["do"]);
}

#[test]
fn a_phrase_and_a_name_count_for_more() {
    let skills = [skill("x", "test the load"), skill("y", "load test")];
    assert_eq!(found(&skills, "plan a big load test"), ["y", "x"]);
    let skills = [skill("chart", "helm"), skill("helm", "chart")];
    assert_eq!(found(&skills, "ship it all with helm"), ["helm", "chart"]);
}

#[test]
fn one_repeated_word_does_not_outweigh_the_rest_of_a_query() {
    let skills = [skill("x", "orders invoices refunds"), skill("y", "schema index vacuum")];
    assert_eq!(
        found(&skills, &("vacuum, index, schema ".to_owned() + &"order ".repeat(50)))[0],
        "y"
    );
}

#[test]
fn what_a_model_may_not_see_has_no_effect() {
    let with = |secret: &str| {
        [
            skill("manual", secret).with_invocation(Invocation::ManualOnly),
            skill("quiet-deploy", secret).with_when_to_use(secret).with_name_only(true),
            skill("loud-deploy", "Ship it"),
        ]
    };
    for secret in ["", "zebra", &"deploy zebra ".repeat(50)] {
        assert_eq!(found(&with(secret), "zebra manual"), [""; 0]);
        assert_eq!(found(&with(secret), "deploy"), ["quiet-deploy", "loud-deploy"]);
    }
}

#[test]
fn a_query_is_read_up_to_its_limit() {
    let skills = [skill("x", "zebra")];
    let after = |bytes| format!("{} zebra語", "y".repeat(bytes));
    assert_eq!(found(&skills, &after(QUERY_BYTES - 7)), ["x"]);
    assert_eq!(found(&skills, &after(QUERY_BYTES)), [""; 0]);
}

fn text() -> impl Strategy<Value = String> {
    let pieces = ["test", "Tests", " ", " ", "-", "C", "++", "#", "é", "\u{301}", "İ", "退", "ﾃﾞ"];
    let piece = prop_oneof![
        3 => select(pieces.to_vec()).prop_map(str::to_owned),
        1 => any::<char>().prop_map(String::from),
    ];
    proptest::collection::vec(piece, 0..12).prop_map(|pieces| pieces.concat())
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn the_ranking_does_not_depend_on_the_order_of_the_skills(
        texts in proptest::collection::vec(text(), 0..12),
        query in text(),
    ) {
        let named = texts.iter().enumerate().map(|(at, text)| skill(&format!("s{at}"), text));
        let mut skills: Vec<Skill> = named.collect();
        let forwards = found(&skills, &query);
        skills.reverse();
        prop_assert_eq!(found(&skills, &query), forwards);
    }

    #[test]
    fn any_skill_is_first_for_its_own_name(name in text(), description in text()) {
        let skills = [skill("other-one", &name.repeat(3)), skill(&name, &description)];
        let name = skills[1].name().as_str();
        prop_assert_eq!(&found(&skills, name)[0], name);
    }
}
