//! Why a name gave no skill or agent.

use std::fmt;

use chimera_model::{Cause, Code, Kind, Name, Refusal, text};

use super::candidate::{Candidate, Outcome};
use super::switch::Effect;

/// Why a name gave nothing.
///
/// Its message is fit for a model: it quotes no third party's file, and suggests nothing that is
/// off or manual-only. [`for_owner`](Self::for_owner) gives one that holds nothing back.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{}", self.message)]
pub struct LookupError {
    cause: Cause,
    name: String,
    message: Box<Message>,
    owners_message: Box<Message>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
struct Message {
    problem: String,
    /// The names that may have been meant.
    hints: Vec<Name>,
    /// What the owner can do about a problem that the message does not go into.
    remedy: Option<&'static str>,
}

impl Message {
    fn new(problem: String, hints: Vec<Name>) -> Message {
        Message { problem, hints, remedy: None }
    }
}

impl fmt::Display for Message {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let hints: Vec<String> = self.hints.iter().map(|name| format!("`{name}`")).collect();
        f.write_str(&text::one_line(&self.problem))?;
        if let Some(remedy) = self.remedy {
            write!(f, "; {remedy}")?;
        }
        if !hints.is_empty() {
            write!(f, "; did you mean {}?", text::one_line(&hints.join(" or ")))?;
        }
        Ok(())
    }
}

impl From<LookupError> for Refusal {
    fn from(error: LookupError) -> Refusal {
        match error.message.remedy {
            Some(remedy) => Refusal::new(error.cause, text::one_line(&error.message.problem))
                .with_remedy(remedy),
            None => Refusal::new(error.cause, error),
        }
    }
}

impl LookupError {
    /// Why the name gave nothing.
    pub fn cause(&self) -> Cause {
        self.cause
    }

    /// The name that was asked for.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The same error, with all that the owner may be told.
    #[must_use]
    pub fn for_owner(self) -> LookupError {
        LookupError { message: self.owners_message.clone(), ..self }
    }

    /// The same error, suggesting only the names that `keep` picks.
    #[must_use]
    pub fn keeping_hints(mut self, keep: impl FnMut(&Name) -> bool) -> LookupError {
        self.message.hints.retain(keep);
        self
    }

    /// `meant` are the candidates that the name may have meant.
    fn with_hints(cause: Cause, asked: &str, problem: String, meant: &[&Candidate]) -> LookupError {
        // An agent's name may hold any text, and the model did not ask for this one.
        let is_plain = |c: char| c.is_alphanumeric() || " -_.:/".contains(c);
        let is_for_model = |candidate: &&&Candidate| {
            candidate.loaded().is_some_and(|definition| !definition.is_manual_only())
                && candidate.name().as_str().chars().all(is_plain)
        };
        let name = |candidate: &&Candidate| candidate.name().clone();
        let hints = meant.iter().filter(is_for_model).map(name).collect();
        let owners_message = Message::new(problem.clone(), meant.iter().map(name).collect());
        LookupError {
            cause,
            name: asked.to_owned(),
            message: Message::new(problem, hints).into(),
            owners_message: owners_message.into(),
        }
    }

    pub(super) fn not_found(kind: Kind, name: &str, near: &[&Candidate]) -> LookupError {
        let problem = format!("no {kind} is called `{name}`");
        LookupError::with_hints(Cause::NotFound, name, problem, near)
    }

    pub(super) fn ambiguous(name: &str, holders: &[&Candidate]) -> LookupError {
        let problem = format!("`{name}` is ambiguous without its prefix");
        LookupError::with_hints(Cause::Ambiguous, name, problem, holders)
    }

    pub(super) fn not_loaded(name: &str, holder: &Candidate) -> LookupError {
        let kind = holder.kind();
        let message = |state: &str, remedy| Message {
            problem: format!("the {kind} `{name}` {state}"),
            hints: Vec::new(),
            remedy,
        };
        let same = |message: Message| (message.clone(), message);
        let (cause, (for_model, for_owner)) = match holder.outcome() {
            // This has no word of a file that is not approved, not even its name.
            Outcome::Unapproved(why) if why.code() == Code::Unapproved => {
                let state = format!("is not approved: {}", why.problem());
                (Cause::Unapproved, same(message(&state, Code::Unapproved.remedy())))
            }
            Outcome::Unapproved(why) => {
                let state = format!("is not approved: {}", why.message());
                (Cause::Unapproved, same(message(&state, None)))
            }
            Outcome::Rejected(why) => {
                let unquoted = message("was rejected", Some("its owner can check the file"));
                let quoted = message(&format!("was rejected: {why}"), None);
                let messages = if holder.unapproved {
                    same(unquoted)
                } else if holder.origin().scope().is_trusted() {
                    same(quoted)
                } else {
                    (unquoted, quoted)
                };
                (Cause::Rejected, messages)
            }
            _ => {
                let state = match holder.switched_off_by() {
                    Some(why) => format!("is switched off: {why}"),
                    None => format!("is switched off; remove it from `{kind}s.disabled` to use it"),
                };
                let quoted = message(&state, None);
                let messages = if holder.withholds_reason(Effect::Off) {
                    let remedy = "its owner can look in its harness's own settings";
                    (message("is switched off", Some(remedy)), quoted)
                } else {
                    same(quoted)
                };
                (Cause::Disabled, messages)
            }
        };
        LookupError {
            cause,
            name: name.to_owned(),
            message: for_model.into(),
            owners_message: for_owner.into(),
        }
    }
}
