//! One entry of a plan.

use std::path::Path;
use std::sync::Arc;

use camino::{Utf8Path, Utf8PathBuf};
use chimera_config::{Key, Settings};
use chimera_frontmatter::{Dialect, Strictness};
use chimera_fs::not_utf8;
use chimera_model::{Agent, Code, Diagnostic, Harness, Kind, OptIn, Row, Scope, Skill, Source};

use super::bundled;
use crate::catalog::record::{Item, Record};
use crate::format::{FileFormat, Part};
use crate::site::{Nesting, WalkRules};

/// Somewhere to look for skills or agents. A plan is a list of roots, and an earlier one wins a name.
///
/// A folder is absolute, starts with `~`, or is relative to the project folder.
///
/// ```
/// use chimera_discovery::{Dialect, Root, Source};
///
/// let plan = [
///     Root::skills(".goose/skills").with_source(Source::native("workspace")).with_depth(1),
///     Root::skills("~/.agents/skills").with_source(Source::foreign("shared")),
///     Root::agents(".goose/agents", Dialect::claude()),
///     Root::bundled(),
/// ];
/// assert_eq!(plan[0].dir().unwrap(), ".goose/skills");
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[must_use]
pub struct Root {
    pub(super) holds: Holds,
    pub(super) scope: Option<Scope>,
    pub(super) source: Option<Source>,
    pub(super) rules: WalkRules,
    /// What the owner must allow for it to be searched.
    pub(super) opt_ins: Vec<OptIn>,
    /// The settings that keep it off.
    pub(super) needs: Vec<Key>,
    /// The harness that one of those settings has to name.
    pub(super) awaited: Option<Harness>,
    /// Why its folder cannot be used, which is then only an approximation of the path that was given.
    pub(super) unusable: Option<Diagnostic>,
    /// The folder below the project whose own it is.
    pub(super) nested_in: Option<Utf8PathBuf>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Holds {
    Folder(Utf8PathBuf, FileFormat),
    /// A plugin's definitions of one kind, or of both.
    Plugin(Utf8PathBuf, Option<Kind>),
    InstalledPlugins(Harness, Kind),
    InMemory(Kind, Vec<Arc<Record>>),
}

impl Root {
    pub(super) fn new(holds: Holds) -> Root {
        Root {
            holds,
            scope: None,
            source: None,
            rules: WalkRules::default(),
            opt_ins: Vec::new(),
            needs: Vec::new(),
            awaited: None,
            unusable: None,
            nested_in: None,
        }
    }

    fn at(dir: &Path, holds: impl FnOnce(Utf8PathBuf) -> Holds) -> Root {
        let unusable = dir.to_str().is_none().then(|| not_utf8(dir));
        Root { unusable, ..Root::new(holds(dir.to_string_lossy().into_owned().into())) }
    }

    fn in_memory(kind: Kind, items: impl Iterator<Item = Item>) -> Root {
        Root::new(Holds::InMemory(kind, items.map(|item| Arc::new(Record::new(item))).collect()))
    }

    /// A folder of skills.
    pub fn skills(dir: impl AsRef<Path>) -> Root {
        Root::at(dir.as_ref(), |dir| Holds::Folder(dir, FileFormat::Skills))
    }

    /// A folder of commands that are written for `harness`, or one such file.
    ///
    /// Wherever it stands in a plan, a command loses its name to any skill.
    pub fn commands(dir: impl AsRef<Path>, harness: Harness) -> Root {
        Root::at(dir.as_ref(), |dir| Holds::Folder(dir, FileFormat::Commands(harness)))
    }

    /// A folder of agents that are written in `dialect`, or one such file.
    pub fn agents(dir: impl AsRef<Path>, dialect: &'static Dialect) -> Root {
        Root::at(dir.as_ref(), |dir| Holds::Folder(dir, FileFormat::Agents(dialect)))
    }

    /// The skills and agents of any harness's plugin in `dir`, which gives their scope and label.
    ///
    /// Its commands come too if `skills.scan-commands` is on.
    pub fn plugin(dir: impl AsRef<Path>) -> Root {
        Root::at(dir.as_ref(), |dir| Holds::Plugin(dir, None)).with_scope(Scope::Plugin)
    }

    /// The skills, or the agents, of each plugin that Claude Code has installed and enabled.
    ///
    /// If the host is Chimera, its own plugins come first.
    /// Commands come with the skills if `skills.scan-commands` is on.
    pub fn installed_plugins(kind: Kind) -> Root {
        Root::plugins_of(Harness::Claude, kind)
    }

    /// Like [`installed_plugins`](Self::installed_plugins), for any harness's plugins or extensions.
    pub fn plugins_of(harness: Harness, kind: Kind) -> Root {
        let others = Row::of(harness).plugins.filter(|_| harness != Harness::Claude);
        Root::new(Holds::InstalledPlugins(harness, kind))
            .with_scope(Scope::Plugin)
            .with_source(Source::foreign(others.map_or("plugins", |plugins| plugins.folder)))
    }

    /// Skills that have no files, such as a host's built-in ones. Each keeps its own origin.
    pub fn skills_in_memory(skills: impl IntoIterator<Item = Skill>) -> Root {
        Root::in_memory(Kind::Skill, skills.into_iter().map(Item::Skill))
    }

    /// Agents that have no files. Each keeps its own origin.
    pub fn agents_in_memory(agents: impl IntoIterator<Item = Agent>) -> Root {
        Root::in_memory(Kind::Agent, agents.into_iter().map(Item::Agent))
    }

    /// The algorithm skills that come with the library.
    pub fn bundled() -> Root {
        Root::new(Holds::InMemory(Kind::Skill, bundled::always()))
    }

    /// Says whose its files are.
    ///
    /// By default a folder that is relative, or that lies in the project, holds repository files,
    /// and any other is the owner's. The owner's links may lead anywhere and their text is not
    /// fenced, so do not pass [`Scope::User`] for a folder that a clone can write.
    pub fn with_scope(self, scope: Scope) -> Root {
        Root { scope: Some(scope), ..self }
    }

    /// Sets its label, which is the host's name by default.
    pub fn with_source(self, source: Source) -> Root {
        Root { source: Some(source), ..self }
    }

    /// Sets how far down a skill's folder or another file may lie. With 1, the scan is flat.
    ///
    /// The default is 6 for skills and commands, and 4 for agents.
    pub fn with_depth(mut self, depth: usize) -> Root {
        self.rules.depth = Some(depth);
        self
    }

    /// Looks for more skills inside each skill's folder, where by default there are only resources.
    pub fn with_nested_skills(mut self) -> Root {
        self.rules.nesting = Nesting::Anywhere;
        self
    }

    /// Sets how much is asked of a skill.
    ///
    /// A strict root reads files whole, and rejects each breach of the Agent Skills specification.
    pub fn with_strictness(mut self, strictness: Strictness) -> Root {
        self.rules.strictness = strictness;
        self
    }

    /// Rejects each skill, command or agent in which a strict check finds one of `codes`. This reads files whole.
    ///
    /// It suits a host that has keys of its own, which a [strict](Self::with_strictness) root would refuse.
    pub fn rejecting(mut self, codes: &'static [Code]) -> Root {
        self.rules.rejected = codes;
        self
    }

    /// Keeps it off unless `settings` have `opt_in`.
    pub(super) fn needing(mut self, opt_in: OptIn, settings: &Settings) -> Root {
        if let Some(key) = settings.lacks(&opt_in) {
            self.needs.push(key);
            if let OptIn::SkillsOf(harness) | OptIn::AgentsOf(harness) = opt_in {
                self.awaited = Some(harness);
            }
        }
        self.opt_ins.push(opt_in);
        self
    }

    /// Whether it stands for one plugin or more.
    pub(crate) fn is_plugin(&self) -> bool {
        matches!(self.holds, Holds::Plugin(..) | Holds::InstalledPlugins(..))
    }

    /// Whether the pass for `part` has to look at it.
    pub(crate) fn has(&self, part: Part) -> bool {
        match &self.holds {
            Holds::Folder(_, format) => format.part() == part,
            Holds::InMemory(..) if part == Part::Commands => false,
            _ => self.holds(part.kind()),
        }
    }

    /// Its folder, unless it is in memory or stands for all installed plugins.
    pub fn dir(&self) -> Option<&Utf8Path> {
        match &self.holds {
            Holds::Folder(dir, _) | Holds::Plugin(dir, _) => Some(dir),
            _ => None,
        }
    }

    /// Whether definitions of `kind` can come from it.
    pub fn holds(&self, kind: Kind) -> bool {
        match &self.holds {
            Holds::Folder(_, format) => format.kind() == kind,
            Holds::Plugin(_, only) => only.is_none_or(|only| only == kind),
            Holds::InstalledPlugins(_, own) | Holds::InMemory(own, _) => *own == kind,
        }
    }

    /// The format of its files, if it is a folder of agents.
    pub fn dialect(&self) -> Option<&'static Dialect> {
        if let Holds::Folder(_, format) = self.holds { format.dialect() } else { None }
    }

    /// Whose it is, if that has been said. Each root of the standard plan says so.
    pub fn scope(&self) -> Option<Scope> {
        self.scope.or_else(|| Some(self.first_in_memory()?.origin().scope()))
    }

    /// Its label, unless that is the host's name by default or a plugin's own.
    pub fn source(&self) -> Option<&Source> {
        self.source.as_ref().or_else(|| Some(self.first_in_memory()?.origin().source()))
    }

    /// Whether a setting keeps it off. A scan reports such a root, and does not touch it.
    pub fn is_off(&self) -> bool {
        !self.needs.is_empty()
    }

    fn first_in_memory(&self) -> Option<&Record> {
        if let Holds::InMemory(_, all) = &self.holds {
            all.first().map(|first| &**first)
        } else {
            None
        }
    }
}
