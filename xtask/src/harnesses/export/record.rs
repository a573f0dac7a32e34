//! What the real programs made of the exports of our own agents, kept for the tests.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;

use anyhow::Result;
use camino::Utf8PathBuf;
use chimera_interop::model::Digest;
use serde::{Deserialize, Serialize};

use super::Round;
use super::case::{Case, Fate};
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
            let fared = run.map(|run| (run.tools.clone(), run.went_through.clone()));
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
