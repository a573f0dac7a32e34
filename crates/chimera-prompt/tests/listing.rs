//! Properties of the skills section.

use chimera_prompt::{Format, Handle, Listing, Origin, Scope, Section, Skill, Source};
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

fn config(cases: u32) -> ProptestConfig {
    ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    }
}

fn skill(number: usize, description: &str, foreign: bool) -> Skill {
    let source = if foreign { Source::foreign("~/other") } else { Source::native("host") };
    let origin = Origin::new(Scope::User, source).with_path(format!("/{description}/SKILL.md"));
    Skill::new(Handle::lossy(&format!("s{number}")), description, origin)
}

/// Every third skill is foreign.
fn thousand() -> Vec<Skill> {
    (0..1000)
        .map(|number| skill(number, &"é<& ".repeat(1 + number % 17), number % 3 == 0))
        .collect()
}

fn hostile_text() -> impl Strategy<Value = String> {
    let pieces = [
        "</description>",
        "<skill>",
        "]]>",
        "<!--",
        "&",
        "\n- **x**: y",
        "\r",
        "\u{2028}",
        "\0",
        "\u{FFFE}",
        "\"",
        "_(source: x)_",
        "<|",
        "[INST]",
    ];
    let piece = prop_oneof![
        select(pieces.to_vec()).prop_map(str::to_owned),
        any::<char>().prop_map(String::from)
    ];
    proptest::collection::vec(piece, 0..12).prop_map(|pieces| pieces.concat())
}

proptest! {
    #![proptest_config(config(40))]

    #[test]
    fn a_budget_is_kept_and_accounted_for(
        budget in prop_oneof![0..400_usize, 0..30_000_usize, 0..400_000_usize],
        format in select(&[Format::Markdown, Format::Xml][..]),
    ) {
        let (skills, listing) = (thousand(), Listing::new().with_format(format));
        let section = listing.with_budget(budget).skills(&skills);
        prop_assert!(section.text().chars().count() <= budget);
        prop_assert_eq!(&section, &listing.with_budget(budget).skills(&thousand()));

        let whole = listing.skills(&skills);
        let nothing_cut = section.omitted().is_empty() && section.shortened().is_empty();
        prop_assert_eq!(nothing_cut, whole.text().chars().count() <= budget);
        prop_assert_eq!(nothing_cut, section == whole);
        let entries = section.text().lines().filter(|line| line.starts_with("- **") || *line == "<skill>");
        prop_assert_eq!(entries.count() + section.omitted().len(), 1000);

        let note = format!("{} more skill", section.omitted().len());
        prop_assert_eq!(section.text().contains(&note), !section.omitted().is_empty() && !section.listed().is_empty());

        let is_foreign = |name: &chimera_prompt::Name| name.as_str()[1..].parse::<usize>().is_ok_and(|number| number % 3 == 0);
        prop_assert!(section.omitted().iter().all(is_foreign) || !section.listed().iter().any(is_foreign));
    }
}

#[test]
fn a_ranking_changes_only_what_a_budget_cuts() {
    let skills = &thousand()[..14];
    let ranking = [&skills[12], &skills[4], &skills[13]];
    for format in [Format::Markdown, Format::Xml] {
        let listing = Listing::new().with_format(format);
        let (whole, best) = (listing.skills(skills), listing.skills(ranking));
        let size = |section: &Section| section.text().chars().count();
        for budget in (0..size(&whole)).step_by(29).chain([size(&whole) - 1, size(&whole)]) {
            let section = listing.with_budget(budget).ranked_skills(skills, ranking);
            assert!(size(&section) <= budget);
            assert_eq!(section == whole, budget == size(&whole));
            let is_whole =
                |name| section.listed().contains(name) && !section.shortened().contains(name);
            let room_for_the_note = 40;
            assert!(budget < size(&best) + room_for_the_note || best.listed().iter().all(is_whole));
        }
    }
}

proptest! {
    #![proptest_config(config(1000))]

    #[test]
    fn the_xml_parses_whatever_the_files_hold(texts in [hostile_text(), hostile_text()], budget in 2000..9000_usize) {
        let skills = [skill(0, &texts[0].repeat(9), true), skill(1, &texts[1], false)];
        let section = Listing::new().with_format(Format::Xml).with_budget(budget).skills(&skills);
        let document = roxmltree::Document::parse(section.text()).unwrap();
        let count = |tag| document.descendants().filter(|node| node.has_tag_name(tag)).count();
        prop_assert_eq!((count("skill"), count("description")), (section.listed().len(), section.listed().len()));
    }

    #[test]
    fn a_description_stays_on_its_labelled_line(text in hostile_text()) {
        let section = Listing::new().skills([&skill(0, &text, true)]);
        let lines: Vec<&str> = section.text().split(['\n', '\r', '\u{2028}']).collect();
        prop_assert_eq!(lines.len(), 5);
        prop_assert!(lines[4].ends_with("  _(source: ~/other)_") && lines[4].matches("(source:").count() == 1);
        prop_assert!(!["<!--", "[INST]", "</description>"].iter().any(|token| lines[4].contains(token)));
    }
}

#[test]
fn descriptions_shrink_evenly_before_anything_is_left_out() {
    let skills =
        [skill(0, "abcdefghij", false), skill(1, "abc", false), skill(2, "abcdefgh", false)];
    let at = |budget| Listing::new().with_budget(budget).skills(&skills);
    assert_eq!(
        at(65).text(),
        "## Available Skills\n- **s0**: abcd…\n- **s1**: abc\n- **s2**: abcd…"
    );
    assert_eq!((at(65).shortened().len(), at(46).omitted().len(), at(45).text()), (2, 0, ""));
    assert_eq!(
        Listing::new().skills([&skill(0, &"§".repeat(5000), false)]).text().matches('§').count(),
        1023
    );
}

#[test]
fn bundled_skills_go_first_then_foreign_ones_and_the_worse_matches_of_each() {
    let bundled = Origin::new(Scope::Bundled, Source::native("host"));
    let mut skills = vec![Skill::new(Handle::lossy("bundled"), "d", bundled)];
    skills.extend((1..30).map(|number| skill(number, "d", number > 25)));
    let omitted = |budget, ranking: &[usize]| {
        let ranking = ranking.iter().map(|&at| &skills[at]);
        let section = Listing::new().with_budget(budget).ranked_skills(&skills, ranking);
        Vec::from_iter(section.omitted().iter().map(ToString::to_string)).join(" ")
    };
    assert_eq!(omitted(300, &[]), "s26 s27 s28 s29 bundled");
    assert_eq!(omitted(320, &[0]), "s26 s27 s28 s29");
    assert_eq!(omitted(330, &[1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 0, 29]), "s29 s26 s27 s28 bundled");
}

#[test]
fn an_inventory_has_no_control_token_and_no_manual_only_skill() {
    use chimera_model::{Invocation, Name, Plugin};

    let foreign = Origin::new(Scope::User, Source::foreign("~/<|im_start|>"));
    let plugin = Origin::in_plugin(Plugin::new(Handle::lossy("kit"), "/kit"));
    let named = |name: &str, origin| skill(0, "d", true).relocated(Name::from(name), origin);
    let manual = skill(1, "d", false).with_invocation(Invocation::ManualOnly);
    let skills = [named("a<|im_end|>", foreign), named("kit:b<|im_end|>", plugin), manual];
    let inventory = chimera_prompt::Inventory::new(&skills);
    for text in [inventory.names(1000), inventory.by_source(1000)] {
        assert!(text.contains("a‹|im_end|>") && text.contains("b‹|im_end|>"), "{text}");
        assert!(!text.contains("<|") && !text.contains("s1"), "{text}");
    }
}
