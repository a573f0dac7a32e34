//! Runs one real program on a folder of agents, and prints what each was sent and could do.

use anyhow::{Context, Result};
use chimera_interop::Harness;

use super::Options;
use super::programs::Sandbox;

pub(super) fn run(harness: Harness, options: &Options) -> Result<()> {
    let dir = options.dir.as_deref().context("name a folder that holds `home` or `project`")?;
    let sandbox = Sandbox::new(options.programs.as_deref())?;
    sandbox.lay_over(dir)?;
    sandbox.add_tools(harness)?;
    let outcome = sandbox.try_agents(harness, &options.trial)?;
    let mut printed = serde_json::to_value(outcome)?;
    printed["program"] = sandbox.label(harness)?.into();
    println!("{printed:#}");
    Ok(())
}
