//! Where the project ends and the home begins, and so whose a folder is.

use std::collections::BTreeMap;

use camino::{Utf8Path, Utf8PathBuf};
use chimera_config::Environment;
use chimera_fs::{FileKind, FileSystem, is_clutter, links, list, unreadable};
use chimera_model::{Diagnostic, Harness, Host, Origin, Scope, Source};

use crate::files::worktree;

/// One machine and one project on it, with the project's links resolved.
#[derive(Debug)]
pub struct Layout<'a> {
    /// What every file is read through.
    pub fs: &'a dyn FileSystem,
    /// The program that embeds the library.
    pub host: &'a Host,
    /// The owner's home and variables.
    pub environment: &'a Environment,
    /// The project folder.
    pub project: Utf8PathBuf,
    /// The project folder and each parent up to the repository root. Never the home.
    pub levels: Vec<Utf8PathBuf>,
    /// The repository root, or else the project folder. It is empty if there is no such folder.
    pub top: Utf8PathBuf,
    /// The main checkout, if `top` is a linked worktree of it.
    pub(crate) main: Option<Utf8PathBuf>,
    /// Why the project folder could not be read.
    pub problem: Option<Diagnostic>,
    /// The folders below the project that count as its own, the touched ones first.
    pub nested: Vec<NestedFolder>,
    /// The touched files and the folders on the way to them, if the host says which they are.
    pub(crate) touched: Option<BTreeMap<Utf8PathBuf, FileKind>>,
    home: Option<Utf8PathBuf>,
}

/// A folder below the project that may have skills and agents of its own.
#[derive(Debug)]
pub struct NestedFolder {
    /// Its path from the project folder.
    pub dir: Utf8PathBuf,
    /// Whether a touched file lies in it. If none does, what it holds only waits.
    pub is_touched: bool,
}

impl<'a> Layout<'a> {
    /// `real` is `project` with its links resolved, or why it cannot be read.
    pub(crate) fn new(
        fs: &'a dyn FileSystem,
        host: &'a Host,
        environment: &'a Environment,
        project: &Utf8Path,
        real: Result<Utf8PathBuf, Diagnostic>,
    ) -> Layout<'a> {
        let home = environment.home().and_then(|home| fs.resolve(home).ok());
        let (project, top, problem) = match real {
            Ok(real) => {
                let top = repository_of(fs, &real, home.as_deref()).unwrap_or(&real).to_owned();
                (real, top, None)
            }
            Err(problem) => (project.to_owned(), "".into(), Some(problem)),
        };
        let levels = project
            .ancestors()
            .take_while(|dir| problem.is_none() && dir.starts_with(&top))
            .filter(|dir| Some(*dir) != home.as_deref())
            .map(Utf8Path::to_owned)
            .collect();
        let main = problem.is_none().then(|| worktree::main_checkout(fs, &top)).flatten();
        let main = main.filter(|main| !home.as_ref().is_some_and(|home| home.starts_with(main)));
        let (nested, touched) = Default::default();
        Layout { fs, host, environment, project, levels, top, main, problem, nested, touched, home }
    }

    /// The same machine, with the project in `dir`.
    pub fn at(&self, dir: &Utf8Path) -> Layout<'a> {
        let real = self.fs.resolve(dir).map_err(|error| unreadable(dir, &error));
        Layout::new(self.fs, self.host, self.environment, dir, real)
    }

    /// The top of the project, unless it cannot be read or the owner's home lies in it.
    pub fn own_top(&self) -> Option<&Utf8Path> {
        let holds_home = self.home.as_ref().is_some_and(|home| home.starts_with(&self.top));
        (self.problem.is_none() && !holds_home).then_some(&self.top)
    }

    /// Whether the real `path` holds the owner's home, or lies in one of the hidden folders there.
    pub fn is_owners(&self, path: &Utf8Path) -> bool {
        self.home.as_ref().is_some_and(|home| {
            let below = path.strip_prefix(home);
            home.starts_with(path) || below.is_ok_and(|below| below.as_str().starts_with('.'))
        })
    }

    /// The main checkout of the project's repository, or else its top.
    pub fn main_checkout(&self) -> &Utf8Path {
        self.main.as_deref().unwrap_or(&self.top)
    }

    /// The main checkout's counterpart of `path`, if that lies in a linked worktree.
    pub(crate) fn in_main(&self, path: &Utf8Path) -> Option<Utf8PathBuf> {
        Some(self.main.as_ref()?.iter().chain(path.strip_prefix(&self.top).ok()?).collect())
    }

    /// The main checkout's counterpart of `path`, if only it has this part of a harness's folder.
    ///
    /// Such folders are often ignored, so git leaves them out of a new worktree.
    pub(crate) fn borrowed(&self, path: &Utf8Path) -> Option<Utf8PathBuf> {
        let is_missing = |path| links::is_missing(self.fs, path, &self.repository_origin(path));
        let is_hidden = path.strip_prefix(&self.top).ok()?.iter().any(|part| part.starts_with('.'));
        let theirs = self.in_main(path)?;
        (is_hidden && is_missing(path) && !is_missing(&theirs)).then(|| theirs.clone())
    }

    /// The origin of a file at `path` in this checkout or the main one.
    pub fn repository_origin(&self, path: &Utf8Path) -> Origin {
        self.origin(Scope::Project, self.host.source(), path)
    }

    /// The folder of further settings that an administrator has for Claude Code.
    pub(crate) fn managed_drop_ins(&self) -> Option<Utf8PathBuf> {
        Some(self.environment.managed_dir(Harness::Claude)?.join("managed-settings.d"))
    }

    /// An administrator's settings files for Claude Code, lowest first.
    pub(crate) fn managed_settings(&self) -> Vec<Utf8PathBuf> {
        let Some(dir) = self.managed_drop_ins() else { return Vec::new() };
        let found =
            list(self.fs, &dir, 1, |_, name, _| !is_clutter(name) && name.ends_with(".json"));
        let drop_ins = found.entries.into_iter().map(|(name, _)| dir.join(name));
        [dir.with_file_name("managed-settings.json")].into_iter().chain(drop_ins).collect()
    }

    /// The nearest folder at or above `path` that has a `.git`, unless that is at or above the home.
    pub fn repository_of<'p>(&self, path: &'p Utf8Path) -> Option<&'p Utf8Path> {
        repository_of(self.fs, path, self.environment.home())
    }

    /// Whose the folder named `entry` is. This is the one rule of trust by location.
    pub(crate) fn scope_of(&self, entry: &Utf8Path) -> Scope {
        // A harness's folder is the owner's even if they keep it in git and work there.
        let is_harness_folder = || {
            let in_home =
                entry.strip_prefix("~").ok().filter(|below| !below.iter().any(|part| part == ".."));
            in_home.is_some_and(|below| {
                below.iter().next().is_some_and(|first| first.starts_with('.'))
            }) || entry.parent() == self.environment.host_dir(self.host).as_deref()
        };
        let is_projects = if is_relative(entry) {
            self.home.as_ref() != Some(&self.project)
        } else {
            !is_harness_folder()
                && self.environment.expand(entry.as_str()).is_some_and(|dir| self.enters(&dir))
        };
        if is_projects { Scope::Project } else { Scope::User }
    }

    /// Whether the way to `dir` enters the project, however it is spelled.
    ///
    /// Each step counts, since a link in the project may lead out again.
    fn enters(&self, dir: &Utf8Path) -> bool {
        let lies_inside = |dir| self.fs.resolve(dir).is_ok_and(|real| real.starts_with(&self.top));
        self.own_top().is_some() && dir.ancestors().any(lies_inside)
    }

    /// Whether `dir` lies in `main` and not in this worktree. Either may lie in the other.
    fn is_only_in(&self, main: &Utf8Path, dir: &Utf8Path) -> bool {
        dir.starts_with(main) && !dir.starts_with(&self.top)
    }

    /// The origin of the files in `dir`, with the boundary that their links must keep within.
    pub fn origin(&self, scope: Scope, source: Source, dir: &Utf8Path) -> Origin {
        let origin = Origin::new(scope, source);
        if scope.is_trusted() {
            origin
        } else if let Some(main) = self.main.as_ref().filter(|main| self.is_only_in(main, dir)) {
            origin.with_boundary(main)
        } else if self.problem.is_none() && (dir.starts_with(&self.top) || self.enters(dir)) {
            origin.with_boundary(&self.top)
        } else {
            // `../team-skills` is no link, so it may leave the project; links within it may not.
            let above = dir.parent().and_then(|above| self.fs.resolve(above).ok());
            let real = above.zip(dir.file_name()).map(|(above, name)| above.join(name));
            origin.with_boundary(real.as_deref().unwrap_or(dir))
        }
    }
}

/// Whether `entry` starts at a project folder, and not at the top or the home.
pub(crate) fn is_relative(entry: &Utf8Path) -> bool {
    !entry.has_root() && !entry.starts_with("~")
}

/// Resolves the links in as much of `path` as exists.
pub(crate) fn resolved(fs: &dyn FileSystem, path: &Utf8Path) -> Utf8PathBuf {
    let real = path
        .ancestors()
        .find_map(|known| Some(fs.resolve(known).ok()?.join(path.strip_prefix(known).ok()?)));
    real.unwrap_or_else(|| path.to_owned())
}

fn repository_of<'a>(
    fs: &dyn FileSystem,
    path: &'a Utf8Path,
    home: Option<&Utf8Path>,
) -> Option<&'a Utf8Path> {
    let mut below_home =
        path.ancestors().take_while(|dir| !home.is_some_and(|home| home.starts_with(dir)));
    below_home.find(|dir| fs.kind(&dir.join(".git")).is_some())
}
