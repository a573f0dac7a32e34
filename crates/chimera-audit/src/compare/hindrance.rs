//! Why a harness does not load a skill or an agent, and what to change.

use std::sync::Arc;

use chimera_discovery::Candidate;
use chimera_model::{
    Code, Diagnostic, EXPORT_REMEDY, Harness, Invocation, Kind, Origin, PLACING_REMEDY, Scope,
};

use super::version::Likeness;

const ELSEWHERE: &str = "the harness does not look there";

/// Why a harness does not load a skill or an agent.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Hindrance {
    kind: HindranceKind,
    /// Many files share one.
    cause: Arc<Diagnostic>,
}

/// The kinds of [`Hindrance`].
// With a later one the harness came nearer to loading the file, which the judge relies on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum HindranceKind {
    /// It is in none of the harness's folders.
    Elsewhere,
    /// It is below one of them, where the harness does not look.
    OutOfReach,
    /// The harness may yet load it: the link policy or a limit kept the file from being read, or
    /// no record says which plugins the harness has.
    Unknown,
    /// The harness refuses the file.
    Rejected,
    /// The file keeps the harness from starting at all.
    Breaks,
    /// The harness's own settings switch it off, or an agent's file does.
    SwitchedOff,
    /// The harness loads another file of the same name.
    Namesake,
    /// The harness loads a namesake whose files are all the same, or one is an export of the other.
    Copy,
    /// It lies in a nested folder, and the harness loads it once it works or starts there.
    Waiting,
}

impl HindranceKind {
    /// The kind in kebab case.
    pub fn as_str(self) -> &'static str {
        match self {
            HindranceKind::Elsewhere => "elsewhere",
            HindranceKind::OutOfReach => "out-of-reach",
            HindranceKind::Unknown => "unknown",
            HindranceKind::Rejected => "rejected",
            HindranceKind::Breaks => "breaks",
            HindranceKind::SwitchedOff => "switched-off",
            HindranceKind::Namesake => "namesake",
            HindranceKind::Copy => "copy",
            HindranceKind::Waiting => "waiting",
        }
    }
}

impl Hindrance {
    /// What sort of reason it is.
    pub fn kind(&self) -> HindranceKind {
        self.kind
    }

    /// The reason, as a clause that does not name the harness.
    pub fn reason(&self) -> &str {
        self.cause.problem()
    }

    /// What to change, unless nothing needs to be.
    pub fn remedy(&self) -> Option<&str> {
        self.cause
            .remedy()
            .filter(|_| !matches!(self.kind, HindranceKind::Copy | HindranceKind::Waiting))
    }

    /// It as a problem of the file at `origin`, in words that name `harness`.
    pub(crate) fn error(&self, harness: Harness, origin: &Origin) -> Diagnostic {
        let breaks = self.kind == HindranceKind::Breaks;
        self.told_as(
            if breaks { Code::HarnessBreaks } else { Code::HarnessRejects },
            harness,
            origin,
        )
    }

    pub(crate) fn told_as(&self, code: Code, harness: Harness, origin: &Origin) -> Diagnostic {
        let outcome = match self.kind {
            HindranceKind::Breaks => "will not start with this",
            _ => "will not load this",
        };
        let problem = format!("{} {outcome}: {}", harness.display_name(), self.reason());
        let mut error = Diagnostic::new(code, problem);
        if let Some(remedy) = self.remedy() {
            error = error.with_remedy(remedy);
        }
        match self.cause.location() {
            Some(location) => error.with_location(location.clone()).with_path(origin.path()),
            None => origin.place(error),
        }
    }

    pub(super) fn is_copy(&self) -> bool {
        self.kind == HindranceKind::Copy
    }

    pub(super) fn new(kind: HindranceKind, cause: Diagnostic) -> Hindrance {
        Hindrance { kind, cause: cause.into() }
    }

    fn worded(kind: HindranceKind, reason: &str, remedy: &str) -> Hindrance {
        Hindrance::new(kind, Diagnostic::new(Code::HarnessRejects, reason).with_remedy(remedy))
    }

    pub(super) fn elsewhere(harness: Harness, kind: Kind, scope: Scope) -> Hindrance {
        let remedy = match kind {
            Kind::Skill => &format!("link {} {}", PLACING_REMEDY, shared_folder(harness, scope)),
            // A link or a copy may lose the agent's restrictions.
            _ => EXPORT_REMEDY,
        };
        Hindrance::worded(HindranceKind::Elsewhere, ELSEWHERE, remedy)
    }

    /// It is in a plugin that `harness` lacks, and from which the harness `would_load` it or not.
    pub(super) fn in_other_plugin(harness: Harness, kind: Kind, would_load: bool) -> Hindrance {
        let remedy = match kind {
            _ if would_load => "install its plugin there too",
            // An update moves a plugin's folder, which would break a link.
            Kind::Skill => {
                &format!("copy {} {}", PLACING_REMEDY, shared_folder(harness, Scope::Plugin))
            }
            _ => EXPORT_REMEDY,
        };
        Hindrance::worded(HindranceKind::Elsewhere, ELSEWHERE, remedy)
    }

    pub(super) fn in_other_copy(kind: Kind) -> Hindrance {
        Hindrance::worded(
            HindranceKind::Elsewhere,
            &format!("it has this plugin, but not this {kind} of it"),
            &format!("update the plugin there, unless the {kind} is meant for another harness"),
        )
    }

    pub(crate) fn no_agents_in_plugins() -> Hindrance {
        let reason = "it takes no agents from a plugin";
        Hindrance::worded(HindranceKind::Elsewhere, reason, EXPORT_REMEDY)
    }

    /// `why` says why no file tells whether the harness has the file's plugin.
    pub(super) fn unrecorded(why: &str) -> Hindrance {
        let reason = format!("it may have this plugin: {why}");
        Hindrance::worded(HindranceKind::Unknown, &reason, "look at its own list of plugins")
    }

    pub(super) fn text_link() -> Hindrance {
        Hindrance::worded(
            HindranceKind::OutOfReach,
            "the link to it is checked out as a text file",
            "set `core.symlinks` in git, and check the link out again",
        )
    }

    pub(super) fn in_subfolder_of_plugin() -> Hindrance {
        Hindrance::worded(
            HindranceKind::OutOfReach,
            "it lies in a subfolder of its plugin's agents",
            "if it is meant to load, move it up into that folder",
        )
    }

    pub(super) fn in_idle_plugin() -> Hindrance {
        Hindrance::worded(
            HindranceKind::OutOfReach,
            "its folder is a plugin that is not switched on",
            "switch the plugin on in `enabledPlugins`, if you want it there",
        )
    }

    /// `cause` says why the file could not be read.
    pub(super) fn unread(cause: Diagnostic) -> Hindrance {
        let is_our_rule = matches!(cause.code(), Code::LinkRefused | Code::FileTooLarge);
        let kind = if is_our_rule { HindranceKind::Unknown } else { HindranceKind::Rejected };
        Hindrance::new(kind, cause)
    }

    pub(super) fn switched_off(switch: &str) -> Hindrance {
        let reason = format!("it is switched off: {switch}");
        Hindrance::worded(HindranceKind::SwitchedOff, &reason, "change that, if you want it there")
    }

    /// `likeness` is how `winner` compares with `loser`, if that is known.
    pub(super) fn namesake(
        loser: &Candidate,
        winner: &Origin,
        likeness: Option<Likeness>,
    ) -> Hindrance {
        // Naming only the folder lets one reason stand for many files.
        let folder = winner.source();
        let from =
            if folder == loser.origin().source() { winner.to_string() } else { folder.to_string() };
        let place = format!("is loaded in its place, from {from}");
        let (kind, reason) = match likeness {
            Some(Likeness::Copy) => (HindranceKind::Copy, format!("a copy {place}")),
            _ => {
                let how = likeness.map(|how| format!("; that one {how}")).unwrap_or_default();
                let reason = format!("another {} of this name {place}{how}", loser.kind());
                (HindranceKind::Namesake, reason)
            }
        };
        Hindrance::worded(kind, &reason, "rename one of them to have both")
    }

    /// Adds the remedy of `other`, which would be the next thing in the way.
    pub(super) fn besides(self, other: &Hindrance) -> Hindrance {
        let remedies: Vec<_> = self.cause.remedy().into_iter().chain(other.remedy()).collect();
        let remedy = remedies.join(", and ");
        self.with_remedy(&remedy)
    }

    pub(crate) fn with_remedy(self, remedy: &str) -> Hindrance {
        Hindrance::new(self.kind, Arc::unwrap_or_clone(self.cause).with_remedy(remedy))
    }

    /// Replaces a remedy that would show a model what the owner keeps from it.
    pub(crate) fn advised_for(self, candidate: &Candidate, harness: Harness) -> Hindrance {
        let skill = candidate.record().as_skill();
        let is_manual = skill.is_some_and(|skill| skill.invocation() == Invocation::ManualOnly);
        let remedy = match self.kind {
            HindranceKind::Unknown | HindranceKind::SwitchedOff | HindranceKind::Breaks => {
                return self;
            }
            _ if candidate.is_disabled() => match candidate.kind() {
                Kind::Skill => "leave a skill that is switched off as it is",
                _ => "leave an agent that is switched off as it is",
            },
            _ if is_manual && harness != Harness::Claude => {
                "leave a manual-only skill as it is, since not every harness keeps one from the model"
            }
            _ => return self,
        };
        self.with_remedy(remedy)
    }
}

/// A folder of skills that `harness` reads. One link in the shared folder serves most harnesses.
fn shared_folder(harness: Harness, scope: Scope) -> &'static str {
    let dirs = match scope {
        Scope::Project => harness.project_dirs(Kind::Skill),
        _ => harness.user_dirs(Kind::Skill),
    };
    dirs.iter().find(|dir| dir.contains(".agents")).unwrap_or(&dirs[0])
}
