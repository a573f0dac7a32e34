//! What the real programs made of the exports of our own agents, kept for the tests.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;

use anyhow::Result;
use camino::Utf8PathBuf;
use chimera_interop::model::Digest;
use serde::{Deserialize, Serialize};

use super::Round;
use super::case::{Case, Fate};
use super::tally::tools_in_reach;
use crate::harnesses::trial::{Attempt, Loaded};

/// The answers of each round, by its label.
#[derive(Serialize, Deserialize)]
pub(super) struct Record(BTreeMap<String, Vec<Answer>>);

/// The agents that fared alike.
#[derive(Serialize, Deserialize)]
struct Answer {
    /// Each as its source's path, and a digest of the file that was judged.
    agents: BTreeSet<String>,
    tools: BTreeSet<String>,
    went_through: BTreeSet<Attempt>,
}

fn path() -> Utf8PathBuf {
    crate::workspace().join("xtask/src/harnesses/export/recorded.json")
}

/// Names the file that was written for `case`. Its comments, such as the stamp, do not count.
fn key(case: &Case) -> Option<String> {
    let Fate::Written { text: Some(text), .. } = &case.fate else { return None };
    let text = String::from_iter(text.split_inclusive('\n').filter(|line| !line.starts_with('#')));
    let digest = Digest::of(text.as_bytes()).to_string();
    Some(format!("{} {}", case.label, &digest[digest.len() - 8..]))
}

impl Record {
    pub(super) fn read() -> Result<Record> {
        Ok(serde_json::from_slice(&fs::read(path())?)?)
    }

    pub(super) fn replace(&mut self, round: &Round<'_>, judged: &[(Case, Option<Loaded>)]) {
        let mut groups = BTreeMap::<_, BTreeSet<_>>::new();
        for (case, loaded) in judged {
            let run = loaded.as_ref().and_then(|loaded| loaded.run.as_ref().ok());
            let fared = run.map(|run| (tools_in_reach(case, run), run.went_through.clone()));
            if let Some(key) = key(case) {
                groups.entry(fared.unwrap_or_default()).or_default().insert(key);
            }
        }
        let answers = groups.into_iter();
        let answers =
            answers.map(|((tools, went_through), agents)| Answer { agents, tools, went_through });
        self.0.insert(round.label(), answers.collect());
    }

    /// Writes one line for each answer, so that a change reads well in a diff.
    pub(super) fn write(&self) -> Result<()> {
        let rounds = self.0.iter().map(|(label, answers)| {
            let lines = answers.iter().map(|answer| format!("    {}", serde_json::json!(answer)));
            format!("  {label:?}: [\n{}\n  ]", Vec::from_iter(lines).join(",\n"))
        });
        Ok(fs::write(path(), format!("{{\n{}\n}}\n", Vec::from_iter(rounds).join(",\n")))?)
    }
}

#[cfg(test)]
mod tests {
    use super::super::{sources, tally};
    use super::*;

    /// Where today's export is not the one that was judged, or was judged to be too wide.
    fn faults(round: &Round<'_>, answers: &[Answer]) -> Vec<String> {
        let sources = sources::own();
        let mut unseen = BTreeSet::from_iter(answers.iter().flat_map(|answer| &answer.agents));
        let mut faults = Vec::new();
        for batch in sources::batches(&sources, round.target) {
            for case in round.export(&batch).unwrap().1 {
                let Some(key) = key(&case) else { continue };
                unseen.remove(&key);
                let Some(answer) = answers.iter().find(|answer| answer.agents.contains(&key))
                else {
                    faults.push(format!("{key} was not judged"));
                    continue;
                };
                let gains = tally::gains(round, &case, &answer.tools, &answer.went_through);
                faults.extend(gains.iter().map(|gain| format!("{} gains {gain}", case.label)));
            }
        }
        faults.extend(unseen.iter().map(|key| format!("{key} is no longer written")));
        faults
    }

    #[test]
    #[cfg_attr(windows, ignore = "Wine has no git")]
    fn the_exports_are_those_that_the_programs_were_recorded_to_hold_to_their_grants() {
        let record = Record::read().unwrap();
        for round in Round::usual() {
            assert_eq!(
                faults(&round, &record.0[&round.label()]),
                [""; 0],
                "{}: run the judge again, with `cargo xtask harnesses --export --bless`",
                round.label()
            );
        }
    }

    #[test]
    #[cfg_attr(windows, ignore = "Wine has no git")]
    fn a_withheld_tool_an_unknown_one_and_a_write_are_gains() {
        let round = &Round::usual()[0];
        let mut answers = Record::read().unwrap().0.remove(&round.label()).unwrap();
        let is_reader = |agent: &String| agent.starts_with("claude/reader.md");
        let answer = answers.iter_mut().find(|answer| answer.agents.iter().any(is_reader)).unwrap();
        answer.tools.extend(["Bash".to_owned(), "Teleport".to_owned()]);
        answer.went_through.insert(Attempt::Write("docs".into()));
        let mut found = faults(round, &answers);
        found.retain(is_reader);
        let gains = ["Bash", "Teleport", "write:docs"];
        assert_eq!(found, gains.map(|gain| format!("claude/reader.md gains {gain}")));
    }
}
