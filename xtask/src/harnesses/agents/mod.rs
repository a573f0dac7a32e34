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
