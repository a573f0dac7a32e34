//! Installs the plugins of `damaged.json` with the real programs, and compares with `check`.
//!
//! Each case is a change to its harness's `sound` marketplace, whose one plugin is `kit`. An object
//! is laid over the keys of a file, where `"-"` removes one. A string is a whole file, and null none.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;

use anyhow::{Result, anyhow, ensure};
use camino::{Utf8Path, Utf8PathBuf};
use chimera_interop::{CheckOptions, Environment, Harness, Interop};
use serde_json::{Map, Value};

use super::Options;
use super::programs::Sandbox;
use crate::write;

const COMMON: [(&str, &str); 3] = [
    ("kit/skills/tidy/SKILL.md", "---\nname: tidy\ndescription: Tidies files.\n---\nTidy.\n"),
    ("kit/agents/scout.md", "---\nname: scout\ndescription: Looks around.\n---\nLook.\n"),
    ("kit/scripts/run.sh", "#!/bin/sh\n"),
];

type Files = Map<String, Value>;
/// The cases that their program refuses, each as `harness/name`.
type Refused = BTreeSet<String>;

pub(super) fn run(options: &Options) -> Result<()> {
    let sandbox = Sandbox::new(options.programs.as_deref())?;
    let mut refused = Refused::new();
    let count = each_case(|harness, label, dir| {
        if !is_taken(&sandbox, harness, dir)? {
            refused.insert(label.to_owned());
        }
        Ok(())
    })?;
    if options.bless {
        let path = crate::workspace().join("xtask/src/harnesses/refused.json");
        fs::write(path, serde_json::to_string_pretty(&refused)? + "\n")?;
    }
    let disagreements = compare(&refused)?;
    disagreements.iter().for_each(|disagreement| println!("DIFFERS {disagreement}"));
    println!(
        "manifests: {count} cases, {} refused, {} disagreements",
        refused.len(),
        disagreements.len()
    );
    ensure!(disagreements.is_empty(), "correct the rules in `check/manifests/harness`");
    Ok(())
}

/// Whether `harness` validates, installs and loads the plugin of the marketplace in `dir`.
fn is_taken(sandbox: &Sandbox, harness: Harness, dir: &Utf8Path) -> Result<bool> {
    let kit = dir.join("kit");
    let (root, kit) = (dir.as_str(), kit.as_str());
    let add: &[&str] = &["plugin", "marketplace", "add", root];
    let install: &[&str] = &["plugin", "install", "kit@shop"];
    let succeeds = |steps: &[&[&str]]| -> Result<Option<String>> {
        sandbox.reset()?;
        let mut printed = Some(String::new());
        for step in steps {
            if printed.is_some() {
                printed = sandbox.attempt(harness, step)?;
            }
        }
        Ok(printed)
    };
    let has_skill = |listed: Option<String>| listed.is_some_and(|listed| listed.contains("tidy"));
    Ok(match harness {
        Harness::Claude => {
            let validate = |path| ["plugin", "validate", path];
            let steps =
                [&validate(kit), &validate(root), add, install, &["plugin", "list", "--json"]];
            succeeds(&steps)?.is_some_and(|listed| !listed.contains(r#""errors""#))
        }
        Harness::Codex => {
            has_skill(succeeds(&[add, &["plugin", "add", "kit@shop"], &["debug", "prompt-input"]])?)
        }
        // From a marketplace in a folder, Copilot installs a plugin without reading its manifest.
        Harness::Copilot => {
            let is_plugin = dir.join("kit/plugin.json").exists();
            (!is_plugin || has_skill(succeeds(&[&["plugin", "install", kit], &["skill", "list"]])?))
                && succeeds(&[add, install])?.is_some()
        }
        _ => succeeds(&[
            &["extensions", "validate", kit],
            &["extensions", "install", kit, "--consent"],
        ])?
        .is_some(),
    })
}

fn compare(refused: &Refused) -> Result<Vec<String>> {
    let mut disagreements = Vec::new();
    each_case(|_, label, dir| {
        let interop = Interop::builder(dir).environment(Environment::new()).build();
        let report = interop.check_with(&CheckOptions::new().with_paths([dir]));
        if report.passes() == refused.contains(label) {
            let verdict = if report.passes() { "refuses" } else { "takes" };
            let ours = Vec::from_iter(report.diagnostics().iter().map(|found| found.problem()));
            disagreements.push(format!("{label}: the program {verdict} it, we say {ours:?}"));
        }
        Ok(())
    })?;
    Ok(disagreements)
}

/// Builds each case in a folder of its own for `visit`, and counts them.
fn each_case(mut visit: impl FnMut(Harness, &str, &Utf8Path) -> Result<()>) -> Result<usize> {
    let all: BTreeMap<String, BTreeMap<String, Files>> =
        serde_json::from_str(include_str!("damaged.json"))?;
    for (owner, cases) in &all {
        let harness = Harness::ALL.iter().find(|harness| harness.as_str() == owner);
        let harness = *harness.ok_or_else(|| anyhow!("`{owner}` is no harness"))?;
        for (name, changes) in cases {
            let scratch = tempfile::tempdir()?;
            let dir = Utf8PathBuf::try_from(scratch.path().canonicalize()?)?.join("shop");
            build(&dir, cases["sound"].clone(), changes)?;
            visit(harness, &format!("{owner}/{name}"), &dir)?;
        }
    }
    Ok(all.values().map(BTreeMap::len).sum())
}

fn build(dir: &Utf8Path, mut files: Files, changes: &Files) -> Result<()> {
    files.extend(COMMON.map(|(path, text)| (path.to_owned(), text.into())));
    for (path, change) in changes {
        match (files.get_mut(path), change) {
            (Some(Value::Object(keys)), Value::Object(changed)) => {
                keys.extend(changed.clone());
                keys.retain(|_, value| value != "-");
            }
            _ => drop(files.insert(path.clone(), change.clone())),
        }
    }
    files.iter().try_for_each(|(path, content)| match content {
        Value::Null => Ok(()),
        Value::String(text) => write(&dir.join(path), text),
        _ => write(&dir.join(path), serde_json::to_string_pretty(content)?),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    #[cfg_attr(windows, ignore = "it was recorded where letter case counts")]
    fn check_fails_where_the_programs_were_recorded_to_refuse() {
        let refused = serde_json::from_str(include_str!("refused.json")).unwrap();
        assert_eq!(compare(&refused).unwrap(), [""; 0]);
    }
}
