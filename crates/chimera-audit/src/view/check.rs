use chimera_model::{Diagnostic, Kind};
use serde::Serialize;

use crate::check::CheckReport;

/// What a check found: `check`.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Check {
    /// How much it read.
    pub checked: Checked,
    /// Whether there is no error, and no warning either if the check is strict or denies them.
    pub passed: bool,
    /// Every problem, by path and then by line.
    pub diagnostics: Vec<Diagnostic>,
}

/// How many files a check read.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Checked {
    /// Those that are agents.
    pub agents: usize,
    /// Those that are skills.
    pub skills: usize,
    /// Those that are commands.
    pub commands: usize,
}

impl Check {
    /// The view of `report`.
    pub fn new(report: &CheckReport) -> Check {
        let (agents, skills) = (report.checked(Kind::Agent), report.checked(Kind::Skill));
        Check {
            checked: Checked { agents, skills, commands: report.checked_commands() },
            passed: report.passes(),
            diagnostics: report.diagnostics().to_vec(),
        }
    }
}
