//! The few files that matter to one name, so that `why` need not judge them all.

use chimera_discovery::Candidate;
use chimera_fs::parallel;
use chimera_model::Name;
use foldhash::HashSet;

/// The real path of each of `candidates` that may bear `name` in some harness, or take its place.
///
/// A harness names a sound file by its header or its folder, and changes only the punctuation.
/// What it makes of a file that has any problem is known only once that is judged.
pub(super) fn files_that_matter<'a>(name: &Name, candidates: &[&'a Candidate]) -> HashSet<&'a str> {
    let spellings = parallel::map(candidates, |candidate| {
        let origin = candidate.origin();
        let folder = origin.stem(candidate.kind()).unwrap_or_default();
        [
            letters(candidate.name().as_str()),
            letters(candidate.name().bare().as_str()),
            letters(folder),
        ]
    });
    let files = || {
        candidates.iter().zip(&spellings).filter_map(|(candidate, spellings)| {
            Some((candidate.origin().real_path()?.as_str(), *candidate, spellings))
        })
    };

    let mut names = HashSet::from_iter([letters(name.as_str()), letters(name.bare().as_str())]);
    let is_among = |spellings: &[Name; 3], names: &HashSet<Name>| {
        spellings.iter().any(|own| names.contains(own))
    };
    let bearers: HashSet<&str> = files()
        .filter(|(.., spellings)| is_among(spellings, &names))
        .map(|(file, ..)| file)
        .collect();
    for (_, _, spellings) in files().filter(|(file, ..)| bearers.contains(file)) {
        names.extend(spellings.iter().cloned());
    }
    let matters = files().filter(|(_, candidate, spellings)| {
        is_among(spellings, &names) || !candidate.diagnostics().is_empty()
    });
    matters.map(|(file, ..)| file).collect()
}

fn letters(name: &str) -> Name {
    name.replace(|c: char| c.is_whitespace() || c.is_ascii_punctuation(), "").into()
}
