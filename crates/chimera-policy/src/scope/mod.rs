//! Scoped rules: `Bash(git *)`, `Edit(docs/**)`, `WebFetch(domain:x)` and `Skill(a, b)`.
//!
//! The scopes that one list puts on one tool make a [`Limit`]. The tool decides their [`Subject`],
//! the part of a call that they speak of. A scope that cannot be used has a [`Flaw`], and is left out.

mod domain;
pub(crate) mod exception;
mod flaw;
mod name;
pub(crate) mod path;

use std::fmt;
use std::sync::{Arc, OnceLock};

use camino::Utf8Path;
use chimera_model::{CanonicalTool, Directories, Kind, Origin};

use self::domain::Domain;
pub(crate) use self::flaw::Flaw;
use self::name::NamePattern;
use self::path::PathPattern;
use crate::command::{self, Shell};
use crate::{Call, PathResolver};

/// The part of a call that a tool's scopes speak of.
#[derive(Clone, Copy, Debug)]
enum Subject {
    Commands(Shell),
    Paths,
    Domains,
    Names(Kind),
}

impl Subject {
    fn of(tool: Option<CanonicalTool>) -> Option<Subject> {
        use CanonicalTool::*;
        match tool? {
            Bash | Monitor => Some(Subject::Commands(Shell::Posix)),
            PowerShell => Some(Subject::Commands(Shell::Power)),
            Read | Write | Edit | NotebookEdit | NotebookRead => Some(Subject::Paths),
            WebFetch => Some(Subject::Domains),
            Agent => Some(Subject::Names(Kind::Agent)),
            Skill => Some(Subject::Names(Kind::Skill)),
            _ => None,
        }
    }
}

/// Why `scope` cannot be used on `tool`, if it cannot.
pub(crate) fn flaw(
    tool: Option<CanonicalTool>,
    scope: &str,
    directories: Directories<'_>,
) -> Option<Flaw> {
    match Subject::of(tool) {
        _ if is_whole(tool, scope) => None,
        None => Some(Flaw::ToolTakesNone),
        _ if scope.is_empty() => Some(Flaw::Empty),
        Some(Subject::Commands(shell)) => {
            command::rules(scope, shell, directories).err().map(Flaw::Command)
        }
        Some(Subject::Paths) => PathPattern::new(scope, directories).err(),
        Some(Subject::Domains) => Domain::list(scope).err(),
        Some(Subject::Names(kind)) => NamePattern::list(kind, scope).err(),
    }
}

/// Whether `scope` is a path with a `{a,b}`, which is plain text but was surely meant as a choice.
pub(crate) fn has_choice(tool: Option<CanonicalTool>, scope: &str) -> bool {
    let mut braced = scope.split('{').skip(1).filter_map(|after| after.split_once('}'));
    matches!(Subject::of(tool), Some(Subject::Paths))
        && braced.any(|(inside, _)| inside.contains(','))
}

/// Whether `scope` is only another way to write the bare `tool`, as in `Bash(*)`.
pub(crate) fn is_whole(tool: Option<CanonicalTool>, scope: &str) -> bool {
    let is_any_domain = || scope.split(',').any(|one| domain::name_in(one) == Some("*"));
    scope == "*" || (matches!(Subject::of(tool), Some(Subject::Domains)) && is_any_domain())
}

/// Whether the scopes of `tool` are paths.
pub(crate) fn takes_paths(tool: CanonicalTool) -> bool {
    matches!(Subject::of(Some(tool)), Some(Subject::Paths))
}

/// The directories for judging a scope before a call brings the project folder.
///
/// Any folder can stand for it, since which one it is cannot change a flaw.
pub(crate) fn in_any_project<'a>(
    origin: &'a Origin,
    skill_dir: Option<&'a Utf8Path>,
) -> Directories<'a> {
    Directories::new(origin, Some("/folder".into()), skill_dir)
}

/// The scopes that one list puts on one tool. Each part of a call must match one of them.
///
/// They are kept as text, because a listing makes a grant for every agent but checks no call.
#[derive(Clone, Debug)]
pub(crate) struct Limit {
    subject: Subject,
    written: Arc<[String]>,
    /// Whose scopes they are, since an agent passes its limits on to those that it starts.
    origin: Origin,
    /// The folder of the skill that lists the scopes, if a skill does.
    skill_dir: Option<Arc<Utf8Path>>,
    /// Only path patterns cost enough to compile that they are kept between calls.
    paths: Arc<OnceLock<Vec<PathPattern>>>,
}

impl Limit {
    /// Keeps the `scopes` that have no flaw. With none left, no limit could make the tool safe.
    pub(crate) fn new(
        tool: Option<CanonicalTool>,
        scopes: &[&str],
        origin: &Origin,
        skill_dir: Option<&Utf8Path>,
    ) -> Option<Limit> {
        let subject = Subject::of(tool)?;
        let directories = in_any_project(origin, skill_dir);
        let sound = scopes.iter().filter(|scope| flaw(tool, scope, directories).is_none());
        let written: Arc<[String]> = sound.map(|scope| (*scope).to_owned()).collect();
        (!written.is_empty()).then(|| Limit {
            subject,
            written,
            origin: origin.clone(),
            skill_dir: skill_dir.map(Arc::from),
            paths: Arc::default(),
        })
    }

    pub(crate) fn scopes(&self) -> impl Iterator<Item = &str> {
        self.written.iter().map(String::as_str)
    }

    fn directories<'a>(&'a self, project: &'a Utf8Path) -> Directories<'a> {
        Directories::new(&self.origin, Some(project), self.skill_dir.as_deref())
    }

    fn read<T, E>(&self, read: impl Fn(&str) -> Result<T, E>) -> Vec<T> {
        self.scopes().filter_map(|scope| read(scope).ok()).collect()
    }

    /// Says why `call` is outside this limit, if it is.
    pub(crate) fn check(&self, call: &Call, resolver: &dyn PathResolver) -> Result<(), String> {
        let within = |allowed: bool, what: &str| {
            allowed.then_some(()).ok_or_else(|| format!("`{what}` is outside its scope ({self})"))
        };
        match self.subject {
            Subject::Commands(shell) => {
                let directories = self.directories(resolver.project());
                let rules = self.read(|scope| command::rules(scope, shell, directories)).concat();
                each(&call.commands, "command", |line| command::check(&rules, shell, line, self))
            }
            Subject::Paths => {
                // A path pattern is anchored by each call's resolver, so `.` is the project.
                let directories = self.directories(".".into());
                let read = || self.read(|scope| PathPattern::new(scope, directories));
                let patterns = self.paths.get_or_init(read);
                let allows =
                    |real: &Utf8Path| patterns.iter().any(|pattern| pattern.allows(real, resolver));
                each(&call.paths, "path", |path| {
                    within(path::leads_only_to(path, resolver, allows), path.as_str())
                })
            }
            Subject::Domains => {
                let domains = self.read(Domain::list).concat();
                let allows = |host: String| domains.iter().any(|domain| domain.allows(&host));
                each(&call.urls, "URL", |url| within(domain::host_of(url).is_some_and(allows), url))
            }
            Subject::Names(kind) => {
                let patterns = self.read(|scope| NamePattern::list(kind, scope)).concat();
                let names = if kind == Kind::Skill { &call.skills } else { &call.agents };
                each(names, kind.as_str(), |name| {
                    within(patterns.iter().any(|pattern| pattern.allows(name)), name)
                })
            }
        }
    }
}

/// Checks each of `items`, of which the call must have at least one.
pub(crate) fn each<T>(
    items: &[T],
    what: &str,
    check: impl FnMut(&T) -> Result<(), String>,
) -> Result<(), String> {
    if items.is_empty() {
        return Err(format!("the call names no {what}, so it cannot be held to its scope"));
    }
    items.iter().try_for_each(check)
}

/// Two limits with the same text differ if it has a variable that may stand for different folders.
impl PartialEq for Limit {
    fn eq(&self, other: &Limit) -> bool {
        let has_variable = || self.scopes().any(|scope| scope.contains('$'));
        let same_values =
            self.origin.plugin() == other.origin.plugin() && self.skill_dir == other.skill_dir;
        self.written == other.written && (same_values || !has_variable())
    }
}

impl fmt::Display for Limit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.written.join(" or "))
    }
}
