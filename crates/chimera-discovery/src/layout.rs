//! Where the project ends and the home begins.

use camino::{Utf8Component, Utf8Path, Utf8PathBuf};
use chimera_config::{Environment, file};
use chimera_model::{Diagnostic, Origin, Scope, Source};

/// The folders of a project, with links resolved.
#[derive(Clone, Debug, Default)]
pub(crate) struct Layout {
    /// The project folder and each parent up to the repository root. Never the home.
    pub(crate) levels: Vec<Utf8PathBuf>,
    /// Whether `top` is a project, rather than the home or a folder above it.
    below_home: bool,
    /// The repository root, or else the project folder.
    pub(crate) top: Utf8PathBuf,
}

impl Layout {
    pub(crate) fn of(project: &Utf8Path, environment: &Environment) -> Result<Layout, Diagnostic> {
        let project =
            project.canonicalize_utf8().map_err(|error| file::unreadable(project, &error))?;
        let home = environment.home().and_then(|home| home.canonicalize_utf8().ok());
        let top = repository_of(&project, home.as_deref()).unwrap_or(&project);
        let levels = project.ancestors().take_while(|dir| dir.starts_with(top));
        Ok(Layout {
            levels: levels
                .filter(|dir| Some(*dir) != home.as_deref())
                .map(Utf8Path::to_owned)
                .collect(),
            below_home: !home.as_ref().is_some_and(|home| home.starts_with(top)),
            top: top.to_owned(),
        })
    }

    /// The origin of the repository's files.
    pub(crate) fn project_origin(&self, source: Source) -> Origin {
        Origin::new(Scope::Project, source).with_boundary(&self.top)
    }

    /// Whether the way to `dir` enters the project, however it is spelled.
    ///
    /// Each step counts, since a link in the project may lead out again.
    pub(crate) fn is_in_project(&self, dir: &Utf8Path) -> bool {
        let lies_inside =
            |dir: &Utf8Path| dir.canonicalize_utf8().is_ok_and(|real| real.starts_with(&self.top));
        self.below_home && dir.ancestors().any(lies_inside)
    }
}

/// The nearest folder at or above `path` that has a `.git`, unless that is at or above the home.
pub(crate) fn repository_of<'a>(
    path: &'a Utf8Path,
    home: Option<&Utf8Path>,
) -> Option<&'a Utf8Path> {
    let mut below_home =
        path.ancestors().take_while(|dir| !home.is_some_and(|home| home.starts_with(dir)));
    below_home.find(|dir| dir.join(".git").exists())
}

/// Joins paths, resolving `.` and `..` by their spelling alone.
pub(crate) fn join_plainly(base: &Utf8Path, relative: &Utf8Path) -> Utf8PathBuf {
    let mut path = base.to_owned();
    for component in relative.components() {
        match component {
            Utf8Component::CurDir => {}
            Utf8Component::ParentDir => drop(path.pop()),
            other => path.push(other),
        }
    }
    path
}
