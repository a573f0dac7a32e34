//! Runs one real program on a folder of agents, and prints what each was sent and could do.

use anyhow::{Context, Result, ensure};
use chimera_interop::Harness;

use super::Options;
use super::programs::Sandbox;

pub(super) fn run(harness: Harness, options: &Options) -> Result<()> {
    let dir = options.dir.as_deref().context("name a folder that holds `home` or `project`")?;
    let (home, project) = (dir.join("home"), dir.join("project"));
    ensure!(home.is_dir() || project.is_dir(), "{dir} holds neither `home` nor `project`");
    let sandbox = Sandbox::new(options.programs.as_deref())?;
    sandbox.lay_over(dir)?;
    sandbox.add_tools(harness)?;
    let outcome = sandbox.try_agents(harness, &options.trial)?;
    let mut printed = serde_json::to_value(outcome)?;
    printed["program"] = sandbox.label(harness)?.into();
    println!("{printed:#}");
    Ok(())
}
