use std::collections::BTreeMap;

use camino::Utf8PathBuf;
use chimera_fs::parallel;
use chimera_model::{Diagnostic, Harness, Invocation, Name, Scope, Source};
use foldhash::HashMap;
use serde::{Serialize, Serializer};

use super::namesake::{Namesake, namesakes};
use crate::compare::{ComparedFile, Comparison, Cut, Hindrance, HindranceKind, Rate, SkillListing};

/// Which harness loads which skill and agent: `harnesses`.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct HarnessTable {
    /// One entry for each file: by folder, with plugins last, and then by name.
    pub skills: Vec<HarnessEntry>,
    /// The same for agents. Those inside one file of settings have an entry each.
    pub agents: Vec<HarnessEntry>,
    /// What each harness's own list of skills costs and cuts. For the bearers of one name
    /// it is empty if the harnesses have over 2,000 skills.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub listings: BTreeMap<Harness, SkillListing>,
    /// The harnesses that have a folder of their own in the home, or a file in the project's.
    pub set_up: Vec<Harness>,
    /// The harnesses that an agent keeps from starting here.
    pub stopped: Vec<Harness>,
    /// What kept folders or settings from being read, and what keeps a harness from starting.
    pub diagnostics: Vec<Diagnostic>,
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
}

/// What one harness makes of one file.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Sighting {
    /// Whether it loads this very file.
    pub loads: bool,
    /// Whether any of its folders or plugins leads to this file.
    #[serde(skip)]
    pub is_in_folders: bool,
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
    /// How its list of skills cuts this one. Only a table that has `listings` can say.
    #[serde(serialize_with = "cut_word")]
    pub cut: Option<Cut>,
    /// For a skill that is not in its folders: about how many characters it would add to each
    /// request, if no budget cut it. A manual-only skill has no figure.
    pub would_add: Option<usize>,
}

impl HarnessTable {
    /// The view of all of `comparison`.
    pub fn new(comparison: &Comparison) -> HarnessTable {
        let lists = Lists::new(comparison);
        HarnessTable {
            skills: entries(comparison.skills(), &lists),
            agents: entries(comparison.agents(), &lists),
            listings: comparison.listings.clone(),
            set_up: comparison.set_up.clone(),
            stopped: comparison.stopped.clone(),
            diagnostics: comparison.diagnostics().to_vec(),
        }
    }
}

fn entries(files: &[ComparedFile], lists: &Lists<'_>) -> Vec<HarnessEntry> {
    let mut files = Vec::from_iter(files);
    files.sort_by_cached_key(|&file| {
        (file.origin().scope(), file.origin().source().as_str(), file.name())
    });
    let mut entries = parallel::map(&files, |file| HarnessEntry::new(file, lists));
    for (index, namesake) in namesakes(&files) {
        entries[index].namesake = Some(namesake);
    }
    entries
}

/// What the harnesses' lists of skills mean for one file.
struct Lists<'a> {
    cuts: HashMap<(Harness, &'a str), Cut>,
    rates: &'a BTreeMap<Harness, Rate>,
}

impl<'a> Lists<'a> {
    fn new(comparison: &'a Comparison) -> Lists<'a> {
        let cuts = comparison.listings.iter().flat_map(|(&harness, listing)| {
            let entries = listing.entries.iter();
            entries.filter_map(move |entry| Some(((harness, entry.path.as_str()), entry.cut?)))
        });
        Lists { cuts: cuts.collect(), rates: &comparison.rates }
    }

    fn cut(&self, file: &ComparedFile, harness: Harness) -> Option<Cut> {
        file.paths().find_map(|path| self.cuts.get(&(harness, path.as_str())).copied())
    }

    fn would_add(&self, file: &ComparedFile, harness: Harness) -> Option<usize> {
        let skill = file.way().candidate.record().as_skill()?;
        let rate = self.rates.get(&harness)?;
        (skill.invocation() != Invocation::ManualOnly)
            .then(|| rate.of(file.name().bare().as_str(), skill.description()))
    }
}

impl HarnessEntry {
    fn new(file: &ComparedFile, lists: &Lists<'_>) -> HarnessEntry {
        let origin = file.origin();
        let path = origin.path().map(Utf8PathBuf::from).unwrap_or_default();
        let sighting = |&harness| (harness, Sighting::new(file, harness, lists));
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
        }
    }
}

impl Sighting {
    fn new(file: &ComparedFile, harness: Harness, lists: &Lists<'_>) -> Sighting {
        let (verdict, ignored) = (file.loads_in(harness), file.ignored_by(harness));
        let hindrance = verdict.err();
        Sighting {
            loads: verdict.is_ok(),
            is_in_folders: file.is_met_by(harness),
            name: verdict.ok().map(Into::into),
            ignores: ignored.iter().map(|ignored| ignored.key.clone()).collect(),
            warnings: ignored.iter().map(|ignored| ignored.diagnostic.clone()).collect(),
            cause: hindrance.map(Hindrance::kind),
            reason: hindrance.map(|why| why.reason().into()),
            remedy: hindrance.and_then(Hindrance::remedy).map(Into::into),
            cut: verdict.ok().and_then(|_| lists.cut(file, harness)),
            would_add: hindrance
                .filter(|why| why.kind() == HindranceKind::Elsewhere)
                .and_then(|_| lists.would_add(file, harness)),
        }
    }
}

fn cut_word<S: Serializer>(cut: &Option<Cut>, to: S) -> Result<S::Ok, S::Error> {
    cut.map(Cut::as_str).serialize(to)
}

fn cause_word<S: Serializer>(cause: &Option<HindranceKind>, to: S) -> Result<S::Ok, S::Error> {
    cause.map(HindranceKind::as_str).serialize(to)
}
