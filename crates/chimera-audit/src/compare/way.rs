//! One way to a file, and whether a harness goes that way.

use camino::Utf8Path;
use chimera_discovery::{Candidate, Catalog, Outcome};
use chimera_frontmatter::{Dialect, agent_found_by};
use chimera_fs::{FileKind, FileSystem};
use chimera_model::{Harness, Kind, Row};

use super::hindrance::{Hindrance, HindranceKind};

/// A file, or an entry of settings, as it is met in one folder.
#[derive(Clone, Copy)]
pub(crate) struct Way<'a> {
    pub(crate) candidate: &'a Candidate,
    /// The folder of skills or agents, or the file itself if that was named alone.
    pub(crate) dir: &'a Utf8Path,
    /// That of the folder, if it is of agents.
    pub(crate) dialect: Option<&'static Dialect>,
}

impl<'a> Way<'a> {
    /// The way to each candidate of `catalog` that lies on the disk.
    pub(crate) fn all_in(catalog: &'a Catalog) -> impl Iterator<Item = Way<'a>> {
        catalog.candidates().iter().filter_map(|candidate| {
            let place = catalog.place_of(candidate);
            Some(Way { candidate, dir: place.dir()?, dialect: place.dialect() })
        })
    }

    pub(crate) fn path(self) -> &'a Utf8Path {
        self.candidate.origin().path().unwrap_or("".into())
    }

    /// Its path from the folder, unless a link that is checked out as text has led elsewhere.
    pub(super) fn below(self) -> Option<&'a Utf8Path> {
        let below = self.path().strip_prefix(self.dir).ok()?;
        if below == "" { self.path().file_name().map(Into::into) } else { Some(below) }
    }

    /// The harness in whose format it is an agent.
    pub(crate) fn written_for(self) -> Option<Harness> {
        self.dialect?.harness()
    }

    /// Whether it is to a file of `kind`. Commands are not compared.
    pub(crate) fn is_of(self, kind: Kind) -> bool {
        self.candidate.kind() == kind && !self.candidate.record().is_command()
    }

    /// Whether it lies among agents, and is no subagent to this library: a README, for example.
    pub(crate) fn is_no_agent(self) -> bool {
        self.dialect.is_some() && matches!(self.candidate.outcome(), Outcome::Skipped(_))
    }

    /// Whether it is an entry of settings with no instructions, which is merged into any namesake.
    pub(super) fn only_adjusts(self) -> bool {
        self.candidate.origin().is_in_settings()
            && self.candidate.record().as_agent().is_none_or(|agent| agent.body().is_empty())
    }

    /// What is at its path, with no link followed.
    pub(super) fn file_kind(self, fs: &dyn FileSystem) -> FileKind {
        let (path, real) = (self.path(), self.candidate.origin().real_path());
        if real.is_some_and(|real| real.as_str() == path.as_str()) {
            return FileKind::File;
        }
        fs.metadata(path).map_or(FileKind::File, |metadata| metadata.kind())
    }

    /// Whether `harness` comes upon this agent when it reads the folder.
    pub(crate) fn agent_found_by(
        self,
        harness: Harness,
        fs: &dyn FileSystem,
    ) -> Result<(), Hindrance> {
        if self.candidate.origin().is_in_settings() {
            return Ok(());
        }
        let below = self.below().ok_or_else(Hindrance::text_link)?;
        let plugins =
            Row::of(harness).plugins.filter(|_| self.candidate.origin().plugin().is_some());
        if plugins.is_some_and(|own| !own.has_agents_in_subfolders) && below.iter().count() > 1 {
            return Err(Hindrance::in_subfolder_of_plugin());
        }
        agent_found_by(harness, below, self.file_kind(fs))
            .map_err(|why| Hindrance::new(HindranceKind::OutOfReach, why))
    }
}
