//! `cargo xtask harnesses`: runs the real programs, and compares what they do with what we say.

mod agents;
mod awkward;
mod export;
mod listings;
mod manifests;
mod manual_only;
mod mcp;
mod namesakes;
mod probe;
mod programs;
mod skills;
mod trial;

use std::collections::BTreeMap;
use std::fs;

use anyhow::{Result, ensure};
use camino::Utf8PathBuf;
use chimera_interop::Harness;

use programs::Sandbox;
use skills::Sample;
use trial::Trial;
pub(crate) use trial::{Part, play};

const PROGRAMS: [Harness; 5] =
    [Harness::Codex, Harness::Gemini, Harness::OpenCode, Harness::Copilot, Harness::Claude];

/// For each file, the name under which each of the [`PROGRAMS`] lists it.
type Answers = BTreeMap<Utf8PathBuf, [Option<String>; PROGRAMS.len()]>;

#[derive(Debug, clap::Args)]
#[command(group = clap::ArgGroup::new("each").args(["export", "listings", "mcp"]))]
pub(crate) struct Options {
    /// The folder of skills, or of agents [default: a set of awkward files]
    dir: Option<Utf8PathBuf>,
    /// Put each skill directly in the skills folder, so that every program reaches it
    #[arg(long, requires = "dir")]
    flat: bool,
    /// Have the programs start agents instead
    #[arg(long, conflicts_with_all = ["flat", "manifests", "export", "probe"])]
    agents: bool,
    /// See which of a set of manual-only skills each program shows to its model instead
    #[arg(long, conflicts_with_all = ["dir", "agents", "manifests", "export"])]
    manual_only: bool,
    /// Install a set of damaged plugins instead, in all but `opencode`
    #[arg(long, conflicts_with = "dir")]
    manifests: bool,
    /// Export the agents in these folders to each program instead, and check what they can do there
    /// [default: a set of awkward agents]
    #[arg(long, value_name = "DIR", num_args = 0.., conflicts_with_all = ["dir", "manifests"])]
    export: Option<Vec<Utf8PathBuf>>,
    /// Compare the size and the cuts of each program's own list instead, in DIR/home and
    /// DIR/project, or else with 30 and 470 of the skills in the DIRs [default: made-up homes]
    #[arg(long, value_name = "DIR", num_args = 0.., conflicts_with_all = ["dir", "agents", "manual_only", "manifests"])]
    listings: Option<Vec<Utf8PathBuf>>,
    /// Add our MCP server to each program as the manual says instead, and use it there, with the
    /// skills in DIR/home and DIR/project [default: 470 made-up skills]
    #[arg(long, value_name = "DIR", num_args = 0.., conflicts_with_all = ["dir", "agents", "manual_only", "manifests", "export", "bless"])]
    mcp: Option<Vec<Utf8PathBuf>>,
    /// With --mcp, judge this build of `chimera-interop` [default: build the workspace's]
    #[arg(long, value_name = "PROGRAM", requires = "mcp")]
    server: Option<Utf8PathBuf>,
    /// With --export, --listings or --mcp, run only this harness
    #[arg(long, value_name = "HARNESS", requires = "each")]
    to: Option<Harness>,
    /// Have this program start each agent in DIR/home and DIR/project instead, and print JSON
    #[arg(long, value_name = "HARNESS", requires = "dir")]
    probe: Option<Harness>,
    /// Where `claude`, `codex`, `gemini`, `opencode` and `copilot` are [default: on PATH]
    #[arg(long, value_name = "DIR")]
    programs: Option<Utf8PathBuf>,
    /// Record what the programs say of our own files, for the tests
    #[arg(long, conflicts_with = "dir")]
    bless: bool,
    #[command(flatten, next_help_heading = "With --export")]
    exporting: export::Options,
    #[command(flatten, next_help_heading = "With --probe")]
    trial: Trial,
}

pub(crate) fn run(options: &Options) -> Result<()> {
    if let Some(harness) = options.probe {
        return probe::run(harness, options);
    }
    if let Some(dirs) = &options.export {
        return export::run(dirs, options);
    }
    if let Some(dirs) = &options.mcp {
        return mcp::run(dirs, options);
    }
    if let Some(dirs) = &options.listings {
        return listings::run(dirs, options);
    }
    if options.agents {
        return agents::run(options.dir.as_deref(), options.programs.as_deref(), options.bless);
    }
    if options.manual_only {
        return manual_only::run(options.programs.as_deref(), options.bless);
    }
    if options.manifests {
        return manifests::run(options);
    }
    let files = match &options.dir {
        Some(dir) => skills::read(dir, options.flat)?,
        None => awkward::files()?,
    };
    ensure!(!files.is_empty(), "the folder holds no `SKILL.md`");
    let sandbox = Sandbox::new(options.programs.as_deref())?;
    let versions = PROGRAMS.map(|harness| sandbox.label(harness));
    let versions = versions.into_iter().collect::<Result<Vec<_>>>()?;

    let (mut answers, mut disagreements) = (Answers::new(), Vec::new());
    for batch in skills::batches(&files) {
        sandbox.install(&batch)?;
        for (column, harness) in PROGRAMS.into_iter().enumerate() {
            let mut listed = match harness {
                Harness::Claude => listings::claudes_skills(&sandbox)?,
                _ => sandbox.list(harness)?,
            };
            for file in &batch {
                answers.entry(file.label.clone()).or_default()[column] = listed.remove(&file.path);
            }
        }
        disagreements.extend(compare(&batch, &answers));
    }
    if options.bless {
        record(&answers)?;
    }

    disagreements.iter().for_each(|disagreement| println!("DIFFERS {disagreement}"));
    for (column, program) in versions.iter().enumerate() {
        let listed = answers.values().filter(|names| names[column].is_some()).count();
        println!("{program}: lists {listed} of {}", files.len());
    }
    println!("harnesses: {} files, {} disagreements", files.len(), disagreements.len());
    ensure!(disagreements.is_empty(), "correct the rules in the table of harnesses");
    Ok(())
}

fn compare(batch: &[&Sample], answers: &Answers) -> Vec<String> {
    let mut disagreements = Vec::new();
    for file in batch {
        for (harness, theirs) in PROGRAMS.into_iter().zip(&answers[&file.label]) {
            let ours = file.verdict(harness, batch);
            if ours.as_ref().ok() != theirs.as_ref() {
                let (label, name) = (&file.label, harness.display_name());
                let ours = ours.map_err(|refusal| refusal.problem().to_owned());
                disagreements.push(format!("{label}: {name} lists {theirs:?}, we say {ours:?}"));
            }
        }
    }
    disagreements
}

/// Writes one line for each file, so that a new version's changes read well in a diff.
fn record(answers: &Answers) -> Result<()> {
    let lines = answers.iter().map(|(label, names)| {
        format!("  {}: {}", serde_json::json!(label), serde_json::json!(names))
    });
    let text = format!("{{\n{}\n}}\n", lines.collect::<Vec<_>>().join(",\n"));
    Ok(fs::write(crate::workspace().join("xtask/src/harnesses/recorded.json"), text)?)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn disagreements(change: impl FnOnce(&mut Answers)) -> Vec<String> {
        let mut answers = serde_json::from_str(include_str!("recorded.json")).unwrap();
        change(&mut answers);
        let files = awkward::files().unwrap();
        skills::batches(&files).iter().flat_map(|batch| compare(batch, &answers)).collect()
    }

    #[test]
    fn our_verdicts_are_what_the_programs_were_recorded_to_say() {
        assert_eq!(disagreements(|_| {}), [""; 0]);
    }

    #[test]
    fn another_name_or_a_missing_skill_is_a_disagreement() {
        let found = disagreements(|answers| {
            let names = answers.get_mut(camino::Utf8Path::new("plain/SKILL.md")).unwrap();
            (names[0], names[1]) = (None, Some("other".to_owned()));
        });
        assert_eq!(
            found,
            [
                r#"plain/SKILL.md: Codex lists None, we say Ok("n-plain")"#,
                r#"plain/SKILL.md: Gemini CLI lists Some("other"), we say Ok("n-plain")"#,
            ]
        );
    }
}
