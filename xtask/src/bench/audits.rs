//! The commands that read files whole, each against a listing of the same skills.

use std::fs;

use anyhow::{Result, ensure};
use camino::Utf8Path;
use chimera_interop::{CheckOptions, Harness, Interop, Kind};

use super::{Target, Tree, medians, trees};

const COUNT: usize = 10_000;
const LIST: [&str; 3] = ["skills", "list", "--json"];

/// Both ways to check `tree`: all that a scan finds, and the folder that is named.
pub(super) fn check(cli: &Utf8Path, tree: &Tree, rounds: u16) -> Result<[Target; 2]> {
    let whole = tree.interop().check_with(&CheckOptions::new().with_paths([&tree.home]));
    ensure!(whole.checked(Kind::Skill) == tree.count, "a check missed a skill");
    let list = || tree.run(cli, &LIST);
    let [list, found, named] = medians(
        rounds,
        [&list, &|| tree.run(cli, &["check"]), &|| tree.run(cli, &["check", "."])],
    )?;
    Ok([("check", found), ("check .", named)]
        .map(|(what, time)| (format!("`{what}` / CLI, {} skills", tree.count), time / list, 10.0)))
}

/// `why`, `harnesses` and `review`, on skills in a folder of the home that four harnesses read.
pub(super) fn in_home(cli: &Utf8Path, scratch: &Utf8Path, rounds: u16) -> Result<[Target; 3]> {
    const NAME: &str = "generated-skill-7";
    let tree = with_foreign_scan(scratch, "audits-home", ".claude/skills")?;
    let interop = tree.interop();
    let comparison = interop.compare_harnesses();
    let loaded = comparison.skills().iter().filter(|skill| skill.loads_in(Harness::Claude).is_ok());
    ensure!(loaded.count() == COUNT, "a comparison missed a skill");
    require_whole_review(&interop)?;

    let list = || tree.run(cli, &LIST);
    let why = || tree.run(cli, &["why", NAME]);
    let harnesses = || tree.run(cli, &["harnesses"]);
    let review = || run_review(cli, &tree);
    let [list, why, harnesses, review] = medians(rounds, [&list, &why, &harnesses, &review])?;
    let target = |what, time, most| (format!("`{what}` / CLI, {COUNT} skills"), time / list, most);
    Ok([
        target("why", why, 3.0),
        target("harnesses", harnesses, 5.0),
        target("review", review, 8.0),
    ])
}

/// `review` of a repository, all of which it also searches for other definitions and for settings.
pub(super) fn in_project(cli: &Utf8Path, scratch: &Utf8Path, rounds: u16) -> Result<Target> {
    let tree = with_foreign_scan(scratch, "audits-project", "project/.claude/skills")?;
    require_whole_review(&tree.interop())?;
    let [list, review] = medians(rounds, [&|| tree.run(cli, &LIST), &|| run_review(cli, &tree)])?;
    Ok((format!("`review` / CLI, {COUNT} skills in a repository"), review / list, 8.0))
}

/// A home with skills in `folder`, a repository, and settings that have a listing load them all.
fn with_foreign_scan(scratch: &Utf8Path, name: &str, folder: &str) -> Result<Tree> {
    let home = scratch.join(name);
    let tree = Tree { root: home.join(folder), project: home.join("project"), home, count: COUNT };
    trees::skills(&tree.root, COUNT, trees::BODY_BYTES)?;
    fs::create_dir_all(tree.project.join(".git"))?;
    fs::create_dir_all(tree.home.join(".chimera"))?;
    let settings = "[skills]\nscan-foreign = true\nscan-project = true\n";
    fs::write(tree.home.join(".chimera/config.toml"), settings)?;
    tree.scan(&tree.interop(), COUNT)?;
    trees::flush();
    Ok(tree)
}

fn require_whole_review(interop: &Interop) -> Result<()> {
    ensure!(interop.review().items.len() == COUNT, "a review missed a skill");
    Ok(())
}

/// Nothing is approved, so a review that has seen the skills exits with 1.
fn run_review(cli: &Utf8Path, tree: &Tree) -> Result<()> {
    ensure!(tree.status(cli, &["review"])?.code() == Some(1), "a review found nothing pending");
    Ok(())
}
