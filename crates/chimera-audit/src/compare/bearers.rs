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
    let spelled = parallel::map(candidates, |candidate| Spelled::of(candidate));
    let all = || spelled.iter().flatten();

    let mut names = HashSet::from_iter([letters(name.as_str()), letters(name.bare().as_str())]);
    let bearers: HashSet<&str> =
        all().filter(|way| way.has_any(&names)).map(|way| way.file).collect();
    // Another link to a bearer may give it a further name, which a namesake could take.
    for way in all().filter(|way| bearers.contains(way.file)) {
        names.extend(way.names.iter().cloned());
    }
    all().filter(|way| way.has_problems || way.has_any(&names)).map(|way| way.file).collect()
}

/// One way to a file, with the [`letters`] of each name that it may have there.
struct Spelled<'a> {
    file: &'a str,
    names: Vec<Name>,
    has_problems: bool,
}

impl<'a> Spelled<'a> {
    fn of(candidate: &'a Candidate) -> Option<Spelled<'a>> {
        let (origin, name) = (candidate.origin(), candidate.name().as_str());
        let bare = name.rsplit(':').next().unwrap_or(name);
        let mut names = vec![name, bare, origin.stem(candidate.kind()).unwrap_or_default()];
        names.dedup();
        Some(Spelled {
            file: origin.real_path()?.as_str(),
            names: names.into_iter().map(letters).collect(),
            has_problems: !candidate.diagnostics().is_empty(),
        })
    }

    fn has_any(&self, names: &HashSet<Name>) -> bool {
        self.names.iter().any(|own| names.contains(own))
    }
}

fn letters(name: &str) -> Name {
    let mut letters = name.to_owned();
    letters.retain(|c| !c.is_whitespace() && !c.is_ascii_punctuation());
    letters.into()
}
