//! Why a harness does not load a skill, and what to change.

use std::sync::Arc;

use chimera_discovery::Candidate;
use chimera_model::{Code, Diagnostic, Harness, Invocation, Kind, Origin, Scope};

/// Why a harness does not load a skill.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Hindrance {
    kind: HindranceKind,
    /// Many skills share one.
    pub(super) cause: Arc<Diagnostic>,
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
    /// The link policy or a limit kept the file from being read, so the harness may yet load it.
    Unknown,
    /// The harness refuses the file.
    Rejected,
    /// The harness's own settings switch it off.
    SwitchedOff,
    /// The harness loads another skill of the same name.
    Namesake,
    /// The harness loads another file that has the same name and the same bytes.
    Copy,
}

impl HindranceKind {
    /// The kind in kebab case.
    pub fn as_str(self) -> &'static str {
        match self {
            HindranceKind::Elsewhere => "elsewhere",
            HindranceKind::OutOfReach => "out-of-reach",
            HindranceKind::Unknown => "unknown",
            HindranceKind::Rejected => "rejected",
            HindranceKind::SwitchedOff => "switched-off",
            HindranceKind::Namesake => "namesake",
            HindranceKind::Copy => "copy",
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
        self.cause.remedy().filter(|_| !self.is_copy())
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

    pub(super) fn elsewhere(harness: Harness, origin: &Origin) -> Hindrance {
        let dirs = match origin.scope() {
            Scope::Project => harness.project_dirs(Kind::Skill),
            _ => harness.user_dirs(Kind::Skill),
        };
        // One link in the shared folder serves most harnesses.
        let dir = dirs.iter().find(|dir| dir.contains(".agents")).unwrap_or(&dirs[0]);
        // An update moves a plugin's folder, which would break a link.
        let verb = if origin.plugin().is_some() { "copy" } else { "link" };
        let remedy = format!("{verb} the skill's folder into {dir}");
        Hindrance::worded(HindranceKind::Elsewhere, "it is not in its folders", &remedy)
    }

    pub(super) fn text_link() -> Hindrance {
        Hindrance::worded(
            HindranceKind::OutOfReach,
            "the link to it is checked out as a text file",
            "set `core.symlinks` in git, and check the link out again",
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

    pub(super) fn namesake(loser: &Origin, winner: &Origin, is_copy: bool) -> Hindrance {
        let (kind, what) = if is_copy {
            (HindranceKind::Copy, "a copy")
        } else {
            (HindranceKind::Namesake, "another skill of this name")
        };
        // Naming only the folder lets one reason stand for many skills.
        let folder = winner.source();
        let from = if folder == loser.source() { winner.to_string() } else { folder.to_string() };
        let reason = format!("{what} is loaded in its place, from {from}");
        Hindrance::worded(kind, &reason, "rename one of them to have both")
    }

    /// Adds the remedy of `other`, which would be the next thing in the way.
    pub(super) fn besides(self, other: &Hindrance) -> Hindrance {
        let remedies: Vec<_> = self.cause.remedy().into_iter().chain(other.remedy()).collect();
        let remedy = remedies.join(", and ");
        self.with_remedy(&remedy)
    }

    fn with_remedy(self, remedy: &str) -> Hindrance {
        Hindrance::new(self.kind, Arc::unwrap_or_clone(self.cause).with_remedy(remedy))
    }

    /// Replaces a remedy that would show a model what the owner keeps from it.
    pub(super) fn advised_for(self, candidate: &Candidate, harness: Harness) -> Hindrance {
        let skill = candidate.record().as_skill();
        let is_manual = skill.is_some_and(|skill| skill.invocation() == Invocation::ManualOnly);
        let remedy = match self.kind {
            HindranceKind::Unknown | HindranceKind::SwitchedOff => return self,
            _ if candidate.is_disabled() => "leave a skill that is switched off as it is",
            _ if is_manual && harness != Harness::Claude => {
                "leave a manual-only skill as it is, since not every harness keeps one from the model"
            }
            _ => return self,
        };
        self.with_remedy(remedy)
    }
}
