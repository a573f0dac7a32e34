use std::collections::BTreeMap;

use camino::Utf8PathBuf;
use chimera_fs::parallel;
use chimera_model::{Diagnostic, Harness, Invocation, Name, Scope, Skill, Source};
use serde::{Serialize, Serializer};

use super::namesake::{Namesake, namesakes};
use crate::compare::{ComparedFile, Comparison, Hindrance, HindranceKind, Rate, SkillListing};

/// Which harness loads which skill and agent: `harnesses`.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct HarnessTable {
    /// One entry for each file: by folder, with plugins last, and then by name.
    pub skills: Vec<HarnessEntry>,
    /// The same for agents. Those inside one file of settings have an entry each.
    pub agents: Vec<HarnessEntry>,
    /// What each harness's own list of skills costs and cuts. It is empty for the bearers of one name.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub listings: BTreeMap<Harness, SkillListing>,
    /// What kept folders or settings from being read, and what keeps a harness from starting.
    pub diagnostics: Vec<Diagnostic>,
    #[serde(skip)]
    rates: BTreeMap<Harness, Rate>,
}

/// One skill or agent, and what each harness makes of it.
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
    /// How it compares with an earlier skill of its name, if there is one.
    pub namesake: Option<Namesake>,
    /// The verdict of each harness.
    pub seen_by: BTreeMap<Harness, Sighting>,
    #[serde(skip)]
    skill: Option<Skill>,
}

/// What one harness makes of one file.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Sighting {
    /// Whether it loads this very file.
    pub loads: bool,
    /// The name that it loads it under.
    pub name: Option<String>,
    /// The key of each restriction that it does not apply, although it loads the file.
    pub ignores: Vec<String>,
    /// A warning for each of those, in words that do not name the harness.
    #[serde(skip)]
    pub warnings: Vec<Diagnostic>,
    /// What sort of reason keeps it from loading the file.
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
        HarnessTable {
            skills: entries(comparison.skills()),
            agents: entries(comparison.agents()),
            listings: comparison.listings.clone(),
            rates: comparison.rates.clone(),
            diagnostics: comparison.diagnostics().to_vec(),
        }
    }

    /// About how many characters `skill` would add to each request of `harness` if it were linked
    /// into that harness's folder in the home, and if no budget cut it. A manual-only
    /// skill has no figure, since a harness may keep it off the list.
    pub fn characters_if_linked(&self, skill: &HarnessEntry, harness: Harness) -> Option<usize> {
        if skill.skill.as_ref().is_some_and(|own| own.invocation() == Invocation::ManualOnly) {
            return None;
        }
        let description = skill.skill.as_ref().map_or("", Skill::description);
        Some(self.rates.get(&harness)?.of(skill.name.bare().as_str(), description))
    }
}

fn entries(files: &[ComparedFile]) -> Vec<HarnessEntry> {
    let mut files = Vec::from_iter(files);
    files.sort_by_cached_key(|&file| {
        (file.origin().scope(), file.origin().source().as_str(), file.name())
    });
    let mut entries = parallel::map(&files, |file| HarnessEntry::new(file));
    for (index, namesake) in namesakes(&files) {
        entries[index].namesake = Some(namesake);
    }
    entries
}

impl HarnessEntry {
    fn new(file: &ComparedFile) -> HarnessEntry {
        let origin = file.origin();
        let path = origin.path().map(Utf8PathBuf::from).unwrap_or_default();
        let sighting = |&harness| (harness, Sighting::new(file, harness));
        HarnessEntry {
            name: file.name().clone(),
            links: file
                .paths()
                .filter(|other| other.as_str() != path.as_str())
                .map(Into::into)
                .collect(),
            path,
            scope: origin.scope(),
            source: origin.source().clone(),
            namesake: None,
            seen_by: Harness::ALL.iter().map(sighting).collect(),
            skill: file.way().candidate.record().as_skill().cloned(),
        }
    }
}

impl Sighting {
    fn new(file: &ComparedFile, harness: Harness) -> Sighting {
        let (verdict, ignored) = (file.loads_in(harness), file.ignored_by(harness));
        let hindrance = verdict.err();
        Sighting {
            loads: verdict.is_ok(),
            name: verdict.ok().map(Into::into),
            ignores: ignored.iter().map(|ignored| ignored.key.clone()).collect(),
            warnings: ignored.iter().map(|ignored| ignored.diagnostic.clone()).collect(),
            cause: hindrance.map(Hindrance::kind),
            reason: hindrance.map(|why| why.reason().into()),
            remedy: hindrance.and_then(Hindrance::remedy).map(Into::into),
        }
    }
}

fn cause_word<S: Serializer>(cause: &Option<HindranceKind>, to: S) -> Result<S::Ok, S::Error> {
    cause.map(HindranceKind::as_str).serialize(to)
}
