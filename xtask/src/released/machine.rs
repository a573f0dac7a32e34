//! The homes and projects that the release's code expects to find.

use anyhow::Result;
use camino::{Utf8Path, Utf8PathBuf};

use super::history;
use crate::write;

pub(super) struct Machine {
    pub(super) home: Utf8PathBuf,
    pub(super) project: Utf8PathBuf,
}

impl Machine {
    fn new(home: Utf8PathBuf, project: Utf8PathBuf) -> Result<Machine> {
        // Otherwise the project would count as part of the repository that holds the target folder.
        write(&project.join(".git/HEAD"), "")?;
        Ok(Machine { home, project })
    }

    fn demo(home: Utf8PathBuf, project: Utf8PathBuf) -> Result<Machine> {
        history::copy_folder("fixtures/demo/home", &home)?;
        history::copy_folder("fixtures/demo/project", &project)?;
        Machine::new(home, project)
    }

    /// A doctest runs in its package's folder, so that is the project.
    pub(super) fn for_pages(scratch: &Utf8Path, package: Utf8PathBuf) -> Result<Machine> {
        history::copy_folder("xtask/anvil", &package.join("anvil"))?;
        let deploy = "---\ndescription: Deploy\nallowed-tools: Read\n---\nGo.";
        write(&package.join(".claude/skills/deploy/SKILL.md"), deploy)?;
        Machine::demo(scratch.join("pages/home"), package)
    }

    pub(super) fn for_examples(scratch: &Utf8Path) -> Result<Machine> {
        Machine::demo(scratch.join("examples/home"), scratch.join("examples/project"))
    }

    pub(super) fn for_python_host(scratch: &Utf8Path) -> Result<Machine> {
        let (home, project) = (scratch.join("python/home"), scratch.join("python/project"));
        let notes = home.join(".chimera/skills/notes");
        write(&notes.join("SKILL.md"), "---\ndescription: Take notes\n---\nSee style.md.")?;
        write(&notes.join("style.md"), "Be brief.")?;
        let reviewer = "---\nname: reviewer\ndescription: Reviews\ntools: Read, Bash\n---\nReview.";
        write(&project.join(".claude/agents/reviewer.md"), reviewer)?;
        Machine::new(home, project)
    }
}
