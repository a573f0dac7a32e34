//! One skill or agent, with each harness's verdict on it.

use std::sync::Arc;

use camino::{Utf8Path, Utf8PathBuf};
use chimera_discovery::{Candidate, Outcome};
use chimera_frontmatter::{Dialect, Ignored};
use chimera_model::{Code, Diagnostic, Harness, Kind, Name, Origin};

use super::hindrance::{Hindrance, HindranceKind};
use super::verdicts::Verdict;
use super::version::Version;
use super::way::Way;

/// One skill or agent, however many links lead to it and however many harnesses have installed its plugin.
#[derive(Clone, Debug)]
pub struct ComparedFile {
    /// The way to it that is most like its real path.
    pub(super) candidate: Candidate,
    dir: Utf8PathBuf,
    dialect: Option<&'static Dialect>,
    pub(super) paths: Vec<Utf8PathBuf>,
    /// The harnesses whose folders lead to it.
    pub(super) met_by: Vec<Harness>,
    pub(super) verdicts: Vec<(Harness, Verdict)>,
    /// Present for a skill that has a namesake.
    pub(crate) version: Option<Arc<Version>>,
}

impl ComparedFile {
    pub(super) fn new(way: Way<'_>) -> ComparedFile {
        let (Way { candidate, dir, dialect }, (paths, met_by, verdicts)) =
            (way, Default::default());
        let (candidate, dir) = (candidate.clone(), dir.to_owned());
        ComparedFile { candidate, dir, dialect, paths, met_by, verdicts, version: None }
    }

    pub(crate) fn way(&self) -> Way<'_> {
        Way { candidate: &self.candidate, dir: &self.dir, dialect: self.dialect }
    }

    /// The name that this library gives it, or would have given it.
    pub fn name(&self) -> &Name {
        self.candidate.name()
    }

    /// Whether it has `name` as its own, as a skill's folder's, or in some harness.
    pub(super) fn bears(&self, name: &Name) -> bool {
        let ways = if self.candidate.kind() == Kind::Skill { &self.paths[..] } else { &[] };
        let folders = ways.iter().filter_map(|path| path.parent()?.file_name());
        let loadings = self.verdicts.iter().filter_map(|(_, verdict)| verdict.as_ref().ok());
        let mut others = loadings.map(|loading| &*loading.name).chain(folders);
        self.candidate.bears(name) || others.any(|other| name == other)
    }

    /// Where it is.
    pub fn origin(&self) -> &Origin {
        self.candidate.origin()
    }

    /// Each path at which it was found.
    pub(crate) fn paths(&self) -> impl Iterator<Item = &Utf8Path> {
        self.paths.iter().map(AsRef::as_ref)
    }

    /// The name under which `harness` loads it, or why it does not.
    pub fn loads_in(&self, harness: Harness) -> Result<&str, &Hindrance> {
        self.verdict(harness).as_ref().map(|loading| &*loading.name)
    }

    /// Its restrictions that `harness` does not apply, although it loads it.
    pub(crate) fn ignored_by(&self, harness: Harness) -> &[Ignored] {
        self.verdict(harness).as_ref().map_or(&[], |loading| &loading.ignores)
    }

    pub(crate) fn verdict(&self, harness: Harness) -> &Verdict {
        let judged = self.verdicts.iter().find(|(judge, _)| *judge == harness);
        &judged.expect("a comparison is asked only about its own harnesses").1
    }

    /// Whether any folder of `harness` leads to it.
    pub(crate) fn is_met_by(&self, harness: Harness) -> bool {
        self.met_by.contains(&harness)
    }

    /// Whether any folder of any harness leads to it.
    pub(crate) fn is_met_at_all(&self) -> bool {
        !self.met_by.is_empty()
    }

    pub(super) fn has_way(&self, origin: &Origin) -> bool {
        let path = origin.path().map(Utf8Path::as_str);
        self.paths.iter().any(|known| Some(known.as_str()) == path)
    }

    /// What is no agent here, such as a README, counts only if a harness takes it for one.
    pub(super) fn is_worth_a_row(&self) -> bool {
        let code = match self.candidate.outcome() {
            Outcome::Skipped(why) if self.candidate.kind() == Kind::Agent => why.code(),
            _ => return true,
        };
        code == Code::NotASubagent
            || self.verdicts.iter().any(|(_, verdict)| match verdict {
                Ok(_) => code != Code::OnlyAdjusts,
                Err(why) => why.kind() == HindranceKind::Breaks,
            })
    }

    /// Each harness that it keeps from starting, with the error that says so.
    pub(super) fn breakages(&self) -> impl Iterator<Item = (Harness, Diagnostic)> {
        self.verdicts.iter().filter_map(|(harness, verdict)| {
            let why = verdict.as_ref().err().filter(|why| why.kind() == HindranceKind::Breaks)?;
            Some((*harness, why.error(*harness, self.origin())))
        })
    }
}
