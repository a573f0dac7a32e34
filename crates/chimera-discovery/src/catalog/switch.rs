//! What another program's own settings say of a candidate.

/// How far a switch narrows. A later one is narrower.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Effect {
    /// An agent gets no memory.
    NoMemory,
    /// A skill is listed without its description.
    NameOnly,
    /// A skill or agent is kept from the model.
    ManualOnly,
    Off,
}

/// One switch that is set on a candidate.
#[derive(Clone, Debug)]
pub(crate) struct Switch {
    pub(crate) effect: Effect,
    /// A clause that names the file and the key.
    pub(crate) reason: String,
    /// Whether the reason may quote a repository, and so is not for a model.
    pub(crate) is_withheld: bool,
}

impl Switch {
    /// `cause` names the file and the key, as in "`enabled` in /a/b.json is false".
    pub(crate) fn new(effect: Effect, cause: &str) -> Switch {
        Switch { effect, reason: chimera_model::text::one_line(cause), is_withheld: false }
    }
}
