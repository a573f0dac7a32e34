//! Why a name gave no skill or agent.

use std::fmt;

use chimera_model::{Cause, Code, Kind, Name, Refusal, text};

use super::candidate::{Candidate, Outcome, how_to_approve};
use super::switch::Effect;

/// Why a name gave nothing.
///
/// Its message is fit for a model: it quotes no third party's file, and suggests nothing that is
/// off or manual-only. [`for_owner`](Self::for_owner) gives one that holds nothing back.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{}", self.message)]
pub struct LookupError {
    cause: Cause,
    message: Message,
    owners_message: Box<Message>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
struct Message {
    problem: String,
    /// The names that may have been meant.
    hints: Vec<Name>,
}

impl fmt::Display for Message {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let hints: Vec<String> = self.hints.iter().map(|name| format!("`{name}`")).collect();
        f.write_str(&text::one_line(&self.problem))?;
        if !hints.is_empty() {
            write!(f, "; did you mean {}?", text::one_line(&hints.join(" or ")))?;
        }
        Ok(())
    }
}

impl From<LookupError> for Refusal {
    fn from(error: LookupError) -> Refusal {
        Refusal::new(error.cause, error)
    }
}

impl LookupError {
    /// Why the name gave nothing.
    pub fn cause(&self) -> Cause {
        self.cause
    }

    /// The same error, with all that the owner may be told.
    #[must_use]
    pub fn for_owner(self) -> LookupError {
        LookupError { message: Message::clone(&self.owners_message), ..self }
    }

    /// The same error, suggesting only the names that `keep` picks.
    #[must_use]
    pub fn keeping_hints(mut self, keep: impl FnMut(&Name) -> bool) -> LookupError {
        self.message.hints.retain(keep);
        self
    }

    /// `meant` are the candidates that the name may have meant.
    fn with_hints(cause: Cause, problem: String, meant: &[&Candidate]) -> LookupError {
        // An agent's name may hold any text, and the model did not ask for this one.
        let is_plain = |c: char| c.is_alphanumeric() || " -_.:/".contains(c);
        let is_for_model = |candidate: &&&Candidate| {
            candidate.loaded().is_some_and(|definition| !definition.is_manual_only())
                && candidate.name().as_str().chars().all(is_plain)
        };
        let name = |candidate: &&Candidate| candidate.name().clone();
        let hints = meant.iter().filter(is_for_model).map(name).collect();
        let owners_message =
            Message { problem: problem.clone(), hints: meant.iter().map(name).collect() };
        LookupError {
            cause,
            message: Message { problem, hints },
            owners_message: owners_message.into(),
        }
    }

    pub(super) fn not_found(kind: Kind, name: &str, near: &[&Candidate]) -> LookupError {
        let problem = format!("no {kind} is called `{name}`");
        LookupError::with_hints(Cause::NotFound, problem, near)
    }

    pub(super) fn ambiguous(name: &str, holders: &[&Candidate]) -> LookupError {
        let problem = format!("`{name}` is ambiguous without its prefix");
        LookupError::with_hints(Cause::Ambiguous, problem, holders)
    }

    pub(super) fn not_loaded(name: &str, holder: &Candidate) -> LookupError {
        let kind = holder.kind();
        let same = |state: String| (state.clone(), state);
        let (cause, (for_model, for_owner)) = match holder.outcome() {
            // This has no word of a file that is not approved, not even its name.
            Outcome::Unapproved(why) => {
                let remedy = match why.code() {
                    Code::Unapproved => &how_to_approve(name),
                    _ => why.remedy().unwrap_or_default(),
                };
                let state = format!("is not approved: {}; {remedy}", why.problem());
                (Cause::Unapproved, same(state))
            }
            Outcome::Rejected(why) => {
                let unquoted = "was rejected; `chimera-interop check` says why".to_owned();
                let quoted = format!("was rejected: {why}");
                let states = match holder.origin().scope().is_trusted() {
                    _ if holder.unapproved => same(unquoted),
                    true => same(quoted),
                    false => (unquoted, quoted),
                };
                (Cause::Rejected, states)
            }
            _ => {
                let state = |why: Option<&str>| match why {
                    Some(why) => format!("is switched off: {why}"),
                    None => format!("is switched off; remove it from `{kind}s.disabled` to use it"),
                };
                let for_model = state(holder.reason_for_model(Effect::Off));
                (Cause::Disabled, (for_model, state(holder.switched_off_by())))
            }
        };
        let message =
            |state| Message { problem: format!("the {kind} `{name}` {state}"), hints: Vec::new() };
        LookupError {
            cause,
            message: message(for_model),
            owners_message: message(for_owner).into(),
        }
    }
}
