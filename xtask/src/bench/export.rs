//! `agents export`, against a listing of the same agents.

use std::fs;

use anyhow::{Result, ensure};
use camino::Utf8Path;

use super::{Target, Tree, medians, trees};

const COUNT: usize = 2000;

/// The run that writes every file, and the run after it, which must find nothing to do.
pub(super) fn first_and_second(
    cli: &Utf8Path,
    scratch: &Utf8Path,
    rounds: u16,
) -> Result<[Target; 2]> {
    let home = scratch.join("export");
    let project = home.join("project");
    let tree = Tree { root: project.join(".claude/agents"), project, home, count: COUNT };
    trees::agents(&tree.root, COUNT)?;
    let settings = format!("[agents]\nmax-files = {COUNT}\n");
    crate::write(&tree.home.join(".chimera/config.toml"), settings)?;
    let exports = tree.project.join(".opencode/agents");

    let list = || tree.run(cli, &["agents", "list"]);
    let export = || tree.run(cli, &["agents", "export", "--to", "opencode"]);
    let clear = || {
        tree.run(cli, &["agents", "export", "--to", "opencode", "--check"])?;
        ensure!(fs::read_dir(&exports)?.count() == COUNT, "an export missed an agent");
        fs::remove_dir_all(&exports)?;
        trees::flush();
        Ok(())
    };
    trees::flush();
    let [list, first, second, _] = medians(rounds, [&list, &export, &export, &clear])?;
    println!(
        "\n`agents list` of {COUNT} agents: {list:.2} ms. First export: {first:.2} ms. Second: {second:.2} ms."
    );
    Ok([("first", first), ("second", second)].map(|(which, time)| {
        (format!("{which} `agents export` / `agents list`, {COUNT} agents"), time / list, 5.0)
    }))
}
