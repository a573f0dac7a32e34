//! The verdict on an agent.

use chimera_model::{Code, Diagnostic};

/// What a harness itself does with an agent.
///
/// No diagnostic names the harness, so equal ones can be shown once.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum AgentVerdict {
    /// It loads the agent.
    Loads {
        /// What it calls the agent, before any plugin's name is put in front.
        name: String,
        /// The restrictions that it does not apply, in the order written.
        ignores: Vec<Ignored>,
    },
    /// It loads the other agents, but not this one. For a file that switches itself off, the
    /// reason is only a note.
    Rejected(Diagnostic),
    /// The program does not start.
    Breaks(Diagnostic),
}

/// A restriction that a file has, and that a harness does not apply in full.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Ignored {
    /// Its key as written, such as `disallowedTools`, or `permission.write` for a part of one.
    pub key: String,
    /// Where it stands, and what to do about it.
    pub diagnostic: Diagnostic,
}

impl AgentVerdict {
    pub(super) fn refused(reason: Diagnostic) -> AgentVerdict {
        match reason.code() {
            Code::HarnessBreaks => AgentVerdict::Breaks(reason),
            _ => AgentVerdict::Rejected(reason),
        }
    }
}
