//! Whether a harness has a file that it does not load in another form.

use camino::{Utf8Path, Utf8PathBuf};
use chimera_discovery::Candidate;
use chimera_model::{Kind, Name};
use foldhash::HashMap;

use super::verdicts::Verdicts;
use super::version::Versions;
use super::way::Way;

/// The files that one harness loads.
pub(super) struct Copies<'a> {
    verdicts: &'a Verdicts<'a>,
    versions: &'a Versions,
    home: Option<&'a Utf8Path>,
    /// By name and then by contents. The name has no prefix, which a plugin's copy outside it lacks.
    by_contents: HashMap<Name, HashMap<u64, &'a Candidate>>,
    by_original: HashMap<Original, &'a Candidate>,
}

/// The file and the name of an agent, or of the one that it was exported from.
type Original = (Utf8PathBuf, Name);

impl<'a> Copies<'a> {
    pub(super) fn new(
        verdicts: &'a Verdicts<'a>,
        versions: &'a Versions,
        home: Option<&'a Utf8Path>,
    ) -> Copies<'a> {
        let (by_contents, by_original) = Default::default();
        Copies { verdicts, versions, home, by_contents, by_original }
    }

    /// Records that the harness loads the file at `way`, whose own bytes have the hash `bytes`.
    pub(super) fn add(&mut self, way: Way<'a>, bytes: Option<u64>) {
        if let Some(contents) = self.contents(way, || bytes) {
            let files = self.by_contents.entry(way.candidate.name().bare()).or_default();
            files.entry(contents).or_insert(way.candidate);
        }
        if let Some(original) = self.original(way) {
            self.by_original.entry(original).or_insert(way.candidate);
        }
    }

    /// The file that it loads which has the same name and contents, or the same original.
    pub(super) fn of(&self, way: Way<'_>) -> Option<&'a Candidate> {
        let by_original = self.original(way).and_then(|original| self.by_original.get(&original));
        let by_contents = || {
            let files = self.by_contents.get(&way.candidate.name().bare())?;
            files.get(&self.contents(way, || self.verdicts.of(way).contents)?)
        };
        by_original.or_else(by_contents).copied()
    }

    /// A hash of all of a skill's files, or the one of an agent's `bytes`.
    fn contents(&self, way: Way<'_>, bytes: impl FnOnce() -> Option<u64>) -> Option<u64> {
        match way.candidate.kind() {
            Kind::Skill => self.versions.of(way.candidate.origin())?.digest,
            _ => bytes(),
        }
    }

    fn original(&self, way: Way<'_>) -> Option<Original> {
        let file = way.dialect.and(way.candidate.origin().real_path())?;
        Some(match way.candidate.record().stamp() {
            Some(stamp) => {
                (stamp.source_path(file.parent()?, self.home)?, stamp.name.as_str().into())
            }
            None => (file.to_owned(), way.candidate.name().clone()),
        })
    }
}
