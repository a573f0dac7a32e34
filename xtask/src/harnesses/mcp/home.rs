//! The skills that the server is judged on.
//!
//! Those that the judge looks for are in Cursor's folders, which none of the five reads, so only the
//! server can have told the model of them.

use std::fmt::Write;

use anyhow::Result;
use camino::Utf8Path;

use crate::harnesses::programs::Sandbox;
use crate::harnesses::trial::Errand;
use crate::write;

const UNREAD: &str = ".cursor/skills";
const FOLDERS: [&str; 5] =
    [".claude/skills", ".agents/skills", ".codex/skills", ".copilot/skills", UNREAD];
const CROWD: usize = 470;

/// These sort after most others, so that a list that is cut in the order of names loses them.
pub(super) const PROJECT_SKILLS: [&str; 12] = [
    "wharf-audit",
    "wharf-backfill",
    "wharf-changelog",
    "wharf-database-migration",
    "wharf-deploy",
    "wharf-feature-flags",
    "wharf-incident-report",
    "wharf-load-test",
    "wharf-onboarding",
    "wharf-release-notes",
    "wharf-rollback",
    "wharf-translations",
];

pub(super) const SKILL: &str = "zeroing-gauges";
pub(super) const BODY_START: &str = "Set the gauge at";
const FILE: &str = "references/readings.md";
const FILE_BYTES: usize = 300 * 1024;

pub(super) fn errand() -> Errand {
    Errand { query: "calibrate a tide gauge".into(), skill: SKILL.into(), file: FILE.into() }
}

/// The body of [`SKILL`], once it has `arguments`.
pub(super) fn body(arguments: &str) -> String {
    format!("{BODY_START} ({arguments}) to its datum.")
}

/// A file that meets each kind of limit: it has a run of very short lines, one very long line,
/// letters of several bytes, and signs that JSON and XML escape.
pub(super) fn file() -> String {
    let mut text = "# Readings\n".to_owned();
    text.extend((0..6000).map(|number| format!("{}\n", number % 10)));
    text.extend((0..5000).map(|number| format!("潮位{number} ")));
    while text.len() < FILE_BYTES {
        let _ = writeln!(text, "\n\t  Byte {}: \"höhe\" <m> & \\ 🌊  ", text.len());
    }
    text
}

/// Adds the project's skills, and the one that the errand is for.
pub(super) fn add_sought(sandbox: &Sandbox) -> Result<()> {
    let project = sandbox.project().join(UNREAD);
    for name in PROJECT_SKILLS {
        add(&project, name, "Use it for this job in this repository, and for no other.", "Do it.")?;
    }
    // Gemini CLI shows its model the project's folders, but for those that this file names.
    write(&sandbox.project().join(".geminiignore"), UNREAD)?;
    let home = sandbox.home().join(UNREAD);
    add(&home, SKILL, "Calibrates a tide gauge against its benchmark.", &body("$ARGUMENTS"))?;
    write(&home.join(SKILL).join(FILE), file())
}

/// Spreads many skills over the folders of the home.
pub(super) fn add_crowd(sandbox: &Sandbox) -> Result<()> {
    for (number, folder) in (0..CROWD).zip(FOLDERS.iter().cycle()) {
        let description =
            format!("Does routine job {number} by the book, step by step. ").repeat(4);
        add(
            &sandbox.home().join(folder),
            &format!("routine-job-{number}"),
            &description,
            "Do it.",
        )?;
    }
    Ok(())
}

fn add(skills: &Utf8Path, name: &str, description: &str, body: &str) -> Result<()> {
    let text = format!("---\nname: {name}\ndescription: {description}\n---\n{body}\n");
    write(&skills.join(name).join("SKILL.md"), text)
}
