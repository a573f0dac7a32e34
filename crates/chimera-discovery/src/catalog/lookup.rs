//! Why a name gave no skill or agent.

use chimera_model::{Code, Kind, text};

use super::candidate::{Candidate, Outcome, how_to_approve};
use super::switch::Effect;

/// Why a name gave nothing.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub struct LookupError {
    kind: LookupErrorKind,
    message: String,
}

/// The kinds of [`LookupError`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum LookupErrorKind {
    /// Nothing has the name.
    NotFound,
    /// Several plugins have it as a bare name.
    Ambiguous,
    /// The owner switched it off.
    Disabled,
    /// The file that has it was rejected.
    Rejected,
    /// Review is required, and the owner has not approved it as it is now.
    Unapproved,
}

impl LookupError {
    /// Why the name gave nothing.
    pub fn kind(&self) -> LookupErrorKind {
        self.kind
    }

    fn new(kind: LookupErrorKind, message: &str) -> LookupError {
        LookupError { kind, message: text::one_line(message) }
    }

    pub(super) fn not_found(kind: Kind, name: &str, near: &[&str]) -> LookupError {
        let hint = near.first().map(|it| format!("; did you mean `{it}`?")).unwrap_or_default();
        LookupError::new(LookupErrorKind::NotFound, &format!("no {kind} is called `{name}`{hint}"))
    }

    pub(super) fn ambiguous(name: &str, holders: &[&Candidate]) -> LookupError {
        let names: Vec<&str> = holders.iter().map(|it| it.name().as_str()).collect();
        let message = format!("`{name}` is ambiguous; use one of {}", names.join(", "));
        LookupError::new(LookupErrorKind::Ambiguous, &message)
    }

    /// A model may read this, so it has no word of a file that is not approved, not even its name.
    pub(super) fn not_loaded(name: &str, holder: &Candidate) -> LookupError {
        use LookupErrorKind::{Disabled, Rejected, Unapproved};
        let kind = holder.kind();
        let (error, state) = match (holder.outcome(), holder.reason_for_model(Effect::Off)) {
            (Outcome::Unapproved(why), _) => {
                let remedy = match why.code() {
                    Code::Unapproved => &how_to_approve(name),
                    _ => why.remedy().unwrap_or_default(),
                };
                (Unapproved, format!("is not approved: {}; {remedy}", why.problem()))
            }
            (Outcome::Rejected(_), _) if holder.unapproved => {
                (Rejected, "was rejected; `chimera-interop check` says why".to_owned())
            }
            (Outcome::Rejected(why), _) => (Rejected, format!("was rejected: {why}")),
            (_, Some(why)) => (Disabled, format!("is switched off: {why}")),
            (_, None) => {
                (Disabled, format!("is switched off; remove it from `{kind}s.disabled` to use it"))
            }
        };
        LookupError::new(error, &format!("the {kind} `{name}` {state}"))
    }
}
