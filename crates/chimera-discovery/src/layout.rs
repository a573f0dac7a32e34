//! Where the project ends and the home begins.

use camino::{Utf8Component, Utf8Path, Utf8PathBuf};
use chimera_config::{Environment, file};
use chimera_model::{Diagnostic, Origin, Scope, Source};

/// The folders of a project, with links resolved.
#[derive(Clone, Debug, Default)]
pub(crate) struct Layout {
    /// The project folder and each parent up to the repository root. Never the home.
    pub(crate) levels: Vec<Utf8PathBuf>,
    /// The repository root, if there is one below the home.
    pub(crate) repository: Option<Utf8PathBuf>,
    /// The repository root, or else the project folder.
    pub(crate) top: Utf8PathBuf,
}

impl Layout {
    pub(crate) fn of(project: &Utf8Path, environment: &Environment) -> Result<Layout, Diagnostic> {
        let project =
            project.canonicalize_utf8().map_err(|error| file::unreadable(project, &error))?;
        let home = environment.home().and_then(|home| home.canonicalize_utf8().ok());
        let holds_home = |dir: &Utf8Path| home.as_ref().is_some_and(|home| home.starts_with(dir));

        let repository = project
            .ancestors()
            .take_while(|dir| !holds_home(dir))
            .find(|dir| dir.join(".git").exists());
        let top = repository.unwrap_or(&project);
        let levels = project.ancestors().take_while(|dir| dir.starts_with(top));
        Ok(Layout {
            levels: levels
                .filter(|dir| Some(*dir) != home.as_deref())
                .map(Utf8Path::to_owned)
                .collect(),
            repository: repository.map(Utf8Path::to_owned),
            top: top.to_owned(),
        })
    }

    /// The origin of the repository's files.
    pub(crate) fn project_origin(&self, source: Source) -> Origin {
        Origin::new(Scope::Project, source).with_boundary(&self.top)
    }

    /// The origin of a folder that the owner named. Naming it does not make a repository theirs.
    pub(crate) fn origin_of(&self, dir: &Utf8Path, source: Source) -> Origin {
        let within = |repository: &Utf8PathBuf| {
            dir.ancestors()
                .any(|above| above.canonicalize_utf8().is_ok_and(|real| real == *repository))
        };
        if self.repository.as_ref().is_some_and(within) {
            self.project_origin(source)
        } else {
            Origin::new(Scope::User, source)
        }
    }

    /// `relative` at each level, nearest first, with the origin of its files.
    pub(crate) fn at_each_level(
        &self,
        relative: &str,
        source: &Source,
    ) -> Vec<(Utf8PathBuf, Origin)> {
        let place = |level: &Utf8PathBuf| {
            let dir = join_plainly(level, relative.into());
            let origin = self.project_origin(source.clone());
            // `../team-skills` is no link, so it may leave; links within it may not.
            let origin =
                if dir.starts_with(&self.top) { origin } else { origin.with_boundary(&dir) };
            (dir, origin)
        };
        self.levels.iter().map(place).collect()
    }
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
