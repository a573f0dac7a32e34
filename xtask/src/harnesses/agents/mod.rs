//! `cargo xtask harnesses --agents`: has the real programs start agents, and compares with our verdicts.

mod answer;
mod ask;
mod awkward;
mod case;

use std::collections::BTreeMap;
use std::fs;

use anyhow::{Result, ensure};
use camino::Utf8Path;
use chimera_frontmatter::AgentVerdict;

use self::answer::{Answer, Finding, compare};
use self::ask::Asker;
use self::case::{Case, Target};
use super::programs::Sandbox;

/// By the label of the target, and then by that of the file.
type Answers = BTreeMap<String, BTreeMap<String, Answer>>;

pub(super) fn run(dir: Option<&Utf8Path>, programs: Option<&Utf8Path>, bless: bool) -> Result<()> {
    let cases = dir.map_or_else(awkward::cases, case::read)?;
    ensure!(!cases.is_empty(), "the folder holds no agent");
    let (mut answers, mut disagreements) = (Answers::new(), 0);
    for target in Target::all() {
        let cases = Vec::from_iter(cases.iter().filter(|case| case.target == target));
        if !cases.is_empty() {
            println!("{}: {}", target.label(), Sandbox::new(programs)?.label(target.program)?);
            let given = Asker::new(programs, target)?.ask(&cases)?;
            disagreements += report(&cases, &given);
            answers.insert(target.label(), given);
        }
    }
    if bless {
        record(&answers)?;
    }
    println!("agents: {} verdicts, {disagreements} disagreements", cases.len());
    ensure!(disagreements == 0, "correct the harness's loader in `chimera-frontmatter`");
    Ok(())
}

/// Prints how our verdicts on one target's `cases` stand, and returns how many are wrong.
fn report(cases: &[&Case], answers: &BTreeMap<String, Answer>) -> usize {
    let (mut confirmed, mut unconfirmed, mut wrong) = (0, 0, 0);
    for case in cases {
        match compare(case, &answers[&case.label]) {
            Finding::Agrees => {}
            Finding::Confirmed => confirmed += 1,
            Finding::Unconfirmed => {
                unconfirmed += 1;
                println!("  unconfirmed {}: {}", case.label, ignored(case).join(", "));
            }
            Finding::Differs(how) => {
                wrong += 1;
                println!("  DIFFERS {}: {how}", case.label);
            }
        }
    }
    for stray in answers.keys().filter(|&label| cases.iter().all(|case| case.label != *label)) {
        wrong += 1;
        println!("  DIFFERS: we know {stray}");
    }
    let count = |answer| answers.values().filter(|&given| *given == answer).count();
    let (absent, breaks) = (count(Answer::Absent), count(Answer::Breaks));
    println!(
        "  {} load, {absent} do not, {breaks} break it; ignored restrictions: {confirmed} confirmed, \
        {unconfirmed} unconfirmed; {wrong} disagreements",
        cases.len() - absent - breaks
    );
    wrong
}

fn ignored(case: &Case) -> Vec<String> {
    match case.verdict() {
        AgentVerdict::Loads { ignores, .. } => ignores.into_iter().map(|one| one.key).collect(),
        _ => Vec::new(),
    }
}

/// Writes one line for each answer, so that a new version's changes read well in a diff.
fn record(answers: &Answers) -> Result<()> {
    let targets = answers.iter().map(|(target, answers)| {
        let lines = answers.iter().map(|(label, answer)| {
            format!("    {}: {}", serde_json::json!(label), serde_json::json!(answer))
        });
        format!("  \"{target}\": {{\n{}\n  }}", Vec::from_iter(lines).join(",\n"))
    });
    let text = format!("{{\n{}\n}}\n", Vec::from_iter(targets).join(",\n"));
    Ok(fs::write(crate::workspace().join("xtask/src/harnesses/agents/recorded.json"), text)?)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each finding that is not plain agreement, after `change` to the record.
    fn findings(change: impl FnOnce(&mut Answers)) -> Vec<(String, Finding)> {
        let mut answers: Answers = serde_json::from_str(include_str!("recorded.json")).unwrap();
        change(&mut answers);
        let cases = awkward::cases().unwrap();
        assert_eq!(answers.values().map(BTreeMap::len).sum::<usize>(), cases.len());
        let finding = |case: &Case| {
            let (target, label) = (case.target.label(), &case.label);
            (format!("{target}: {label}"), compare(case, &answers[&target][label]))
        };
        let plain = [Finding::Agrees, Finding::Confirmed];
        cases.iter().map(finding).filter(|(_, finding)| !plain.contains(finding)).collect()
    }

    /// A false alarm is a fault too, so each that the programs cannot rule out is accounted for.
    const UNCONFIRMED: &[&str] = &[
        // We refuse these files, so there is no grant to compare with.
        "claude: denied-map.md",
        "copilot in .claude: denied-map.md",
        "copilot: denied-map.md",
        "opencode: denied-map.md",
        "opencode: disabled.md",
        "opencode: permission-bare-star.md",
        "opencode: read-only-ours.md",
        // Another key leaves these agents no more.
        "claude: merge.md",
        "claude: tools-gemini-scope.md",
        "claude: tools-map-overridden.md",
        "claude: tools-twice-narrower.md",
        "copilot in .claude: memory-denied.md",
        "copilot: memory-denied.md",
    ];

    #[test]
    fn our_verdicts_are_what_the_programs_were_recorded_to_do() {
        let expected = UNCONFIRMED.iter().map(|&case| (case.to_owned(), Finding::Unconfirmed));
        assert_eq!(BTreeMap::from_iter(findings(|_| {})), BTreeMap::from_iter(expected));
    }

    #[test]
    fn another_outcome_name_or_ability_is_found() {
        let loads = |name: &str, abilities: &str| Answer::Loads(name.into(), abilities.into());
        let changes = [
            ("opencode", "color-word.md", Answer::Absent),
            ("gemini", "plain.md", loads("other", "listed")),
            ("claude", "tools-list.md", loads("n-tools-list", "listed Read Bash")),
            ("codex", "sandbox.toml", loads("n-sandbox", "listed")),
        ];
        let mut found = findings(|answers| {
            for (target, label, answer) in changes {
                answers.get_mut(target).unwrap().insert(label.into(), answer);
            }
        });
        found.retain(|(case, _)| !UNCONFIRMED.contains(&case.as_str()));
        let found = BTreeMap::from_iter(found);
        assert!(matches!(found["opencode: color-word.md"], Finding::Differs(_)));
        assert!(matches!(found["gemini: plain.md"], Finding::Differs(_)));
        let gained = "the agent has Bash, but we say that nothing is ignored";
        assert_eq!(found["claude: tools-list.md"], Finding::Differs(gained.into()));
        assert_eq!(found["codex: sandbox.toml"], Finding::Unconfirmed);
        assert_eq!(found.len(), 4);
    }
}
