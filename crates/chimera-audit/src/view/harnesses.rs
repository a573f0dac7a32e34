use std::collections::BTreeMap;

use camino::Utf8PathBuf;
use chimera_fs::parallel;
use chimera_model::{Diagnostic, Harness, Name, Scope, Source};
use serde::{Serialize, Serializer};

use crate::compare::{ComparedSkill, Comparison, Hindrance, HindranceKind};

/// Which harness loads which skill: `harnesses`.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct HarnessTable {
    /// One entry for each file: by folder, with plugins last, and then by name.
    pub skills: Vec<HarnessEntry>,
    /// What kept folders or settings from being read.
    pub diagnostics: Vec<Diagnostic>,
}

/// One skill's file, and what each harness makes of it.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct HarnessEntry {
    /// The name that it has here, or would have had.
    pub name: Name,
    /// Its file.
    pub path: Utf8PathBuf,
    /// The other paths that lead to the same file.
    pub links: Vec<Utf8PathBuf>,
    /// Whose it is.
    pub scope: Scope,
    /// Where it was found.
    pub source: Source,
    /// The verdict of each harness.
    pub seen_by: BTreeMap<Harness, Sighting>,
}

/// What one harness makes of one file.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Sighting {
    /// Whether it loads this very file.
    pub loads: bool,
    /// The name that it loads it under.
    pub name: Option<String>,
    /// What sort of reason keeps it from doing so.
    #[serde(serialize_with = "cause_word")]
    pub cause: Option<HindranceKind>,
    /// That reason, in words.
    pub reason: Option<String>,
    /// What to change.
    pub remedy: Option<String>,
}

impl HarnessTable {
    /// The view of all of `comparison`.
    pub fn new(comparison: &Comparison) -> HarnessTable {
        let mut skills: Vec<&ComparedSkill> = comparison.skills().iter().collect();
        skills.sort_by_cached_key(|&skill| {
            (skill.origin().scope(), skill.origin().source().as_str(), skill.name())
        });
        let skills = parallel::map(&skills, |skill| HarnessEntry::new(skill));
        HarnessTable { skills, diagnostics: comparison.diagnostics().to_vec() }
    }
}

impl HarnessEntry {
    fn new(skill: &ComparedSkill) -> HarnessEntry {
        let origin = skill.origin();
        let path = origin.path().map(Utf8PathBuf::from).unwrap_or_default();
        let sighting = |&harness| (harness, Sighting::new(skill.loads_in(harness)));
        HarnessEntry {
            name: skill.name().clone(),
            links: skill
                .paths()
                .filter(|other| other.as_str() != path.as_str())
                .map(Into::into)
                .collect(),
            path,
            scope: origin.scope(),
            source: origin.source().clone(),
            seen_by: Harness::ALL.iter().map(sighting).collect(),
        }
    }
}

impl Sighting {
    fn new(verdict: Result<&str, &Hindrance>) -> Sighting {
        let hindrance = verdict.err();
        Sighting {
            loads: verdict.is_ok(),
            name: verdict.ok().map(Into::into),
            cause: hindrance.map(Hindrance::kind),
            reason: hindrance.map(|why| why.reason().into()),
            remedy: hindrance.and_then(Hindrance::remedy).map(Into::into),
        }
    }
}

fn cause_word<S: Serializer>(cause: &Option<HindranceKind>, to: S) -> Result<S::Ok, S::Error> {
    cause.map(HindranceKind::as_str).serialize(to)
}
