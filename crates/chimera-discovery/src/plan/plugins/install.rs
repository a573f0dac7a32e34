//! What a harness's records say of a plugin, before its folder is opened.

use camino::Utf8PathBuf;
use chimera_model::{Harness, Node};

use crate::catalog::idle::IdleCause;

/// One plugin in one folder.
pub(super) struct Install {
    /// Its name, unless its manifest has another.
    pub(super) name: String,
    pub(super) dir: Utf8PathBuf,
    /// The harness that installed it. One that the host passes, or has installed itself, has none.
    pub(super) installer: Option<Harness>,
    /// Its marketplace's entry, if that has a say in what it holds.
    pub(super) entry: Node,
    pub(super) data_dir: Option<Utf8PathBuf>,
    pub(super) state: State,
    /// Whether its folder is in one of Claude Code's skills folders.
    pub(super) lies_among_skills: bool,
    /// Whether the repository switches it on, which the harness obeys even where we do not.
    pub(super) is_asked_for: bool,
}

/// Whether a plugin is switched on.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum State {
    On,
    /// Nobody has said, so its manifest's `defaultEnabled` decides.
    Unset,
    /// It is not, for this reason.
    Idle(IdleCause, String),
}

impl State {
    /// The state of a plugin if some settings of its harness's cannot be read.
    pub(super) fn in_doubt(cause: IdleCause) -> State {
        State::Idle(cause, "settings that may switch it off cannot be read".to_owned())
    }
}

impl Install {
    /// A plugin that is switched on, and of which nothing else is known.
    pub(super) fn new(name: &str, dir: impl Into<Utf8PathBuf>) -> Install {
        Install {
            name: name.to_owned(),
            dir: dir.into(),
            installer: None,
            entry: Node::default(),
            data_dir: None,
            state: State::On,
            lies_among_skills: false,
            is_asked_for: false,
        }
    }
}

/// The name and the marketplace in a plugin's `id`.
pub(super) fn split_id(id: &str) -> (&str, &str) {
    id.rsplit_once('@').unwrap_or((id, ""))
}
