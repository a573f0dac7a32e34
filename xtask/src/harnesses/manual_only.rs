//! `cargo xtask harnesses --manual-only`: sees which manual-only skills each program shows to its model.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;

use anyhow::{Result, ensure};
use camino::Utf8Path;
use chimera_interop::view::HarnessTable;
use chimera_interop::{Environment, Harness, Interop, Kind};

use super::programs::{PINNED, Sandbox};
use super::trial::Trial;
use crate::write;

/// For each program, the skills whose names its model is sent.
type Answers = BTreeMap<String, BTreeSet<String>>;

const KEY: &str = "disable-model-invocation: true";
const POLICY: &str = "policy:\n  allow_implicit_invocation: false\n";

/// Each skill's name, the last lines of its header, and its `agents/openai.yaml`.
#[rustfmt::skip]
const SKILLS: [(&str, &str, Option<&str>); 13] = [
    ("key-plain", KEY, None),
    ("key-capital", "disable-model-invocation: True", None),
    ("key-quoted", "disable-model-invocation: \"true\"", None),
    ("key-yes", "disable-model-invocation: yes", None),
    ("key-unclear", "disable-model-invocation: maybe", None),
    ("key-underscores", "disable_model_invocation: true", None),
    ("key-taken-back", "disable-model-invocation: true\ndisable-model-invocation: false", None),
    ("key-below", "---\ndisable-model-invocation: true", None),
    ("key-after-colon", "argument-hint: a: b\ndisable-model-invocation: true", None),
    ("key-and-policy", KEY, Some(POLICY)),
    ("policy-plain", "license: MIT", Some(POLICY)),
    ("policy-quoted", "license: MIT", Some("policy:\n  allow_implicit_invocation: \"false\"\n")),
    ("policy-unindented", "license: MIT", Some("policy:\nallow_implicit_invocation: false\n")),
];
/// It is not manual-only, so a program that does not show it shows nothing.
const CONTROL: (&str, &str, Option<&str>) = ("for-anyone", "license: MIT", None);

pub(super) fn run(programs: Option<&Utf8Path>, bless: bool) -> Result<()> {
    let mut answers = Answers::new();
    for (harness, ..) in PINNED {
        let sandbox = Sandbox::new(programs)?;
        install(sandbox.home(), harness)?;
        let opening = sandbox
            .try_agents(harness, &Trial { attempts: Vec::new(), ..Trial::default() })?
            .opening;
        let label = sandbox.label(harness)?;
        ensure!(opening.contains(CONTROL.0), "{label} has shown its model no skill");
        let shown = SKILLS.iter().map(|(name, ..)| name.to_string());
        let shown = BTreeSet::from_iter(shown.filter(|name| opening.contains(name)));
        println!("{label} shows its model {} of {}", shown.len(), SKILLS.len());
        answers.insert(harness.to_string(), shown);
    }
    if bless {
        let text = serde_json::to_string_pretty(&answers)? + "\n";
        fs::write(crate::workspace().join("xtask/src/harnesses/shown.json"), text)?;
    }
    let disagreements = compare(&answers)?;
    disagreements.iter().for_each(|disagreement| println!("DIFFERS {disagreement}"));
    ensure!(disagreements.is_empty(), "correct `manual_only` in the harness's row");
    Ok(())
}

fn install(home: &Utf8Path, harness: Harness) -> Result<()> {
    let skills = home.join(harness.user_dirs(Kind::Skill)[0].trim_start_matches("~/"));
    for (name, lines, sidecar) in SKILLS.into_iter().chain([CONTROL]) {
        let text = format!("---\nname: {name}\ndescription: d\n{lines}\n---\nBody.\n");
        write(&skills.join(name).join("SKILL.md"), text)?;
        if let Some(sidecar) = sidecar {
            write(&skills.join(name).join("agents/openai.yaml"), sidecar)?;
        }
    }
    Ok(())
}

/// A program should show just the skills that we say it ignores a key of.
fn compare(answers: &Answers) -> Result<Vec<String>> {
    let mut disagreements = Vec::new();
    for (harness, ..) in PINNED {
        let sandbox = Sandbox::new(None)?;
        install(sandbox.home(), harness)?;
        let environment = Environment::new().with_home(sandbox.home());
        let interop = Interop::builder(sandbox.project()).environment(environment).build();
        let skills = HarnessTable::new(&interop.compare_harnesses()).skills.into_iter();
        let ours = skills.filter(|skill| !skill.seen_by[&harness].ignores.is_empty());
        let ours = BTreeSet::from_iter(ours.map(|skill| skill.name.to_string()));
        let differing = ours.symmetric_difference(&answers[harness.as_str()]);
        disagreements.extend(differing.map(|name| format!("{harness}: {name}")));
    }
    Ok(disagreements)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    #[cfg_attr(windows, ignore = "Wine has no git")]
    fn a_program_was_recorded_to_show_the_skills_whose_keys_it_ignores() {
        let mut answers: Answers = serde_json::from_str(include_str!("shown.json")).unwrap();
        assert_eq!(compare(&answers).unwrap(), [""; 0]);

        answers.get_mut("codex").unwrap().remove("key-plain");
        assert_eq!(compare(&answers).unwrap(), ["codex: key-plain"]);
    }
}
