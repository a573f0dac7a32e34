use std::fmt;
use std::sync::Arc;

use camino::{Utf8Path, Utf8PathBuf};

use crate::keyword::keywords;
use crate::text::windows;
use crate::{Diagnostic, Kind, Location, Name, OptIn, Plugin};

keywords! {
    /// Whose a definition is, and so how far it is trusted.
    pub enum Scope {
        /// Compiled into the library.
        Bundled = "bundled",
        /// The repository's, written by whoever can commit to it.
        Project = "project",
        /// The owner's.
        User = "user",
        /// A plugin's.
        Plugin = "plugin",
    }
}

impl Scope {
    /// Whether text from here carries the owner's authority.
    pub fn is_trusted(self) -> bool {
        matches!(self, Scope::Bundled | Scope::User)
    }
}

/// The label that says where a definition was found.
///
/// It is the host's name for the host's own folders (`chimera`), the folder as
/// configured for another harness's (`~/.codex/skills`), or `plugin:NAME`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Source(Label);

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
enum Label {
    Native(Arc<str>),
    Foreign(Arc<str>),
}

impl Source {
    /// A source that belongs to the host.
    pub fn native(label: &str) -> Source {
        Source(Label::Native(label.into()))
    }

    /// A source that belongs to another harness or to a plugin.
    pub fn foreign(label: &str) -> Source {
        Source(Label::Foreign(label.into()))
    }

    /// Whether skills from here are labelled as third-party in a prompt.
    pub fn is_foreign(&self) -> bool {
        matches!(self.0, Label::Foreign(_))
    }

    /// The label.
    pub fn as_str(&self) -> &str {
        let (Label::Native(label) | Label::Foreign(label)) = &self.0;
        label
    }
}

impl serde::Serialize for Source {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.as_str())
    }
}

impl fmt::Display for Source {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.as_str())
    }
}

/// Where a skill or agent came from.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Origin {
    shared: Arc<RootOrigin>,
    path: Option<Utf8PathBuf>,
    /// Absent where it would equal `path`.
    real_path: Option<Utf8PathBuf>,
    entry: Option<Arc<Entry>>,
}

/// One definition's part of a file that holds other things too.
#[derive(Debug, PartialEq, Eq, Hash)]
struct Entry {
    key: String,
    start: Option<Location>,
}

/// What all the files of one root have in common.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
struct RootOrigin {
    scope: Scope,
    source: Source,
    plugin: Option<Plugin>,
    boundary: Option<Utf8PathBuf>,
    opt_ins: Vec<OptIn>,
    nested_in: Option<Utf8PathBuf>,
    /// What tells a nested definition from its namesakes.
    prefix: Option<Box<str>>,
}

impl Origin {
    /// An origin with no file, as for a definition held in memory.
    pub fn new(scope: Scope, source: Source) -> Origin {
        let (plugin, boundary, opt_ins, nested_in, prefix) = Default::default();
        let shared = RootOrigin { scope, source, plugin, boundary, opt_ins, nested_in, prefix };
        Origin { shared: Arc::new(shared), path: None, real_path: None, entry: None }
    }

    /// The origin of a plugin's definitions.
    pub fn in_plugin(plugin: Plugin) -> Origin {
        let source = Source::foreign(&format!("plugin:{}", plugin.name()));
        let mut origin = Origin::new(Scope::Plugin, source).with_boundary(plugin.dir());
        Arc::make_mut(&mut origin.shared).plugin = Some(plugin);
        origin
    }

    /// Sets the file's path, as it was found.
    #[must_use]
    pub fn with_path(mut self, path: impl Into<Utf8PathBuf>) -> Origin {
        self.path = Some(windows::plain(path));
        self
    }

    /// Sets the file's path with links resolved, where that differs.
    #[must_use]
    pub fn with_real_path(mut self, path: impl Into<Utf8PathBuf>) -> Origin {
        self.real_path = Some(windows::plain(path));
        self
    }

    /// Says that it is only the [entry](Self::entry) `key` of its file, and where that starts.
    #[must_use]
    pub fn with_entry(mut self, key: &str, start: Option<Location>) -> Origin {
        self.entry = Some(Arc::new(Entry { key: key.to_owned(), start }));
        self
    }

    /// Sets the folder, given with its links resolved, that links must not leave.
    #[must_use]
    pub fn with_boundary(mut self, dir: impl Into<Utf8PathBuf>) -> Origin {
        Arc::make_mut(&mut self.shared).boundary = Some(dir.into());
        self
    }

    /// Sets what the owner had to allow for its source to be searched.
    #[must_use]
    pub fn with_opt_ins(mut self, opt_ins: Vec<OptIn>) -> Origin {
        Arc::make_mut(&mut self.shared).opt_ins = opt_ins;
        self
    }

    /// Sets the folder below the project whose own it is, such as `apps/web`.
    #[must_use]
    pub fn with_nested_in(mut self, dir: impl Into<Utf8PathBuf>) -> Origin {
        Arc::make_mut(&mut self.shared).nested_in = Some(dir.into());
        self
    }

    /// Sets what [`qualify`](Self::qualify) puts before a name, where no plugin gives that.
    #[must_use]
    pub fn with_prefix(mut self, prefix: &str) -> Origin {
        Arc::make_mut(&mut self.shared).prefix = Some(prefix.into());
        self
    }

    /// The origin of another file in the same source, before that has a path.
    #[must_use]
    pub fn without_file(&self) -> Origin {
        Origin { shared: Arc::clone(&self.shared), path: None, real_path: None, entry: None }
    }

    /// What the owner had to allow for its source to be searched. A session holds it to these.
    pub fn opt_ins(&self) -> &[OptIn] {
        &self.shared.opt_ins
    }

    /// Whose it is.
    pub fn scope(&self) -> Scope {
        self.shared.scope
    }

    /// Its label.
    pub fn source(&self) -> &Source {
        &self.shared.source
    }

    /// Whether it is a repository's, a plugin's or a foreign folder's, and so subject to review.
    pub fn is_third_party(&self) -> bool {
        !self.scope().is_trusted() || self.source().is_foreign()
    }

    /// The plugin that ships it.
    pub fn plugin(&self) -> Option<&Plugin> {
        self.shared.plugin.as_ref()
    }

    /// The nested folder whose own it is, from the project folder: `apps/web`.
    pub fn nested_in(&self) -> Option<&Utf8Path> {
        self.shared.nested_in.as_deref()
    }

    /// The repository or plugin that its links must not leave. The owner's files have none.
    pub fn boundary(&self) -> Option<&Utf8Path> {
        self.shared.boundary.as_deref()
    }

    /// The file as it was found. Bundled and in-memory definitions have none.
    pub fn path(&self) -> Option<&Utf8Path> {
        self.path.as_deref()
    }

    /// The file with links resolved.
    pub fn real_path(&self) -> Option<&Utf8Path> {
        self.real_path.as_deref().or(self.path())
    }

    /// What tells it from its neighbours, such as `agent.review`, if it is inside settings or a manifest.
    pub fn entry(&self) -> Option<&str> {
        self.entry.as_ref().map(|entry| entry.key.as_str())
    }

    /// Whether it is an [entry](Self::entry) of a harness's settings, and not of a plugin's manifest.
    pub fn is_in_settings(&self) -> bool {
        self.entry.is_some() && self.plugin().is_none()
    }

    /// Its [path](Self::path), unless it is only an entry there. The rest of such a file may hold secrets.
    pub fn own_file(&self) -> Option<&Utf8Path> {
        self.path().filter(|_| self.entry.is_none())
    }

    /// What all the ways to one definition have in common: its real path, and its entry there.
    pub fn identity(&self) -> Option<(&str, Option<&str>)> {
        Some((self.real_path()?.as_str(), self.entry()))
    }

    /// Points `problem`, which was found in the definition's own text, into its file.
    pub fn place(&self, problem: Diagnostic) -> Diagnostic {
        let problem = problem.with_path(self.path());
        let Some(start) = self.entry.as_ref().and_then(|entry| entry.start.as_ref()) else {
            return problem;
        };
        let location = match problem.location() {
            Some(inside) => inside.clone().counted_from(start.line(), start.column()),
            None => start.clone(),
        };
        // The entry lies among settings, which may hold keys.
        problem.with_location(location.with_credentials_masked())
    }

    /// The full name of a definition from here that calls itself `name`: a plugin's is
    /// `plugin:name`, and that of a nested one with a namesake is `apps/web:name`.
    pub fn qualify(&self, name: &str) -> Name {
        match self.prefix() {
            Some(prefix) => format!("{prefix}:{name}").into(),
            None => name.into(),
        }
    }

    /// The full `name` without what [`qualify`](Self::qualify) has put before it.
    pub fn unqualified(&self, name: &Name) -> Name {
        let rest = |prefix| name.as_str().strip_prefix(prefix)?.strip_prefix(':');
        self.prefix().and_then(rest).map_or_else(|| name.clone(), Name::from)
    }

    fn prefix(&self) -> Option<&str> {
        self.plugin().map(|plugin| plugin.name().as_str()).or(self.shared.prefix.as_deref())
    }

    /// `apps/web:name`, if it is nested. A switch on that holds whether or not there is a namesake.
    pub fn nested_name(&self, name: &Name) -> Option<Name> {
        Some(format!("{}:{}", Name::of_folder(self.nested_in()?), self.unqualified(name)).into())
    }

    /// The name of the folder, for a `SKILL.md`, or else that of the file without its extension.
    pub fn stem(&self, kind: Kind) -> Option<&str> {
        let path = self.own_file()?;
        let is_skill_file = path.file_name()?.eq_ignore_ascii_case("SKILL.md");
        if kind == Kind::Skill && is_skill_file {
            path.parent()?.file_name()
        } else {
            path.file_stem()
        }
    }

    /// The names besides `name` that find a definition from here: a skill's [stem](Self::stem),
    /// and where there is a prefix, each without it.
    pub fn other_names(&self, kind: Kind, name: &Name) -> Vec<Name> {
        let stem = self.stem(kind).filter(|_| kind == Kind::Skill);
        let mut names = Vec::new();
        if self.prefix().is_some() {
            names.push(if self.plugin().is_some() { name.bare() } else { self.unqualified(name) });
            names.extend(stem.map(|stem| self.qualify(stem)));
        }
        names.extend(stem.map(Name::from));
        names
    }
}

/// The origin of a text that could be anyone's: a repository's, with the foreign label `unknown`.
impl Default for Origin {
    fn default() -> Origin {
        Origin::new(Scope::Project, Source::foreign("unknown"))
    }
}

/// Shows the path and any entry, or the source where there is no file.
impl fmt::Display for Origin {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.path(), self.scope()) {
            (Some(path), _) => match self.entry() {
                Some(key) => write!(f, "`{key}` in {path}"),
                None => path.fmt(f),
            },
            (None, Scope::Bundled) => f.write_str("the bundled skills"),
            (None, _) => write!(f, "{} (in memory)", self.source()),
        }
    }
}
