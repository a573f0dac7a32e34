//! The few files that matter to one name, so that `why` need not judge them all.

use std::collections::BTreeSet;

use chimera_fs::parallel;
use chimera_model::{Harness, Name, Node, text};
use foldhash::HashSet;

use super::way::Way;

/// The real path of each of `ways` that may bear `name` in some harness, or take its place.
///
/// A harness names a sound file by its header, its folder or its file, and changes only the punctuation.
/// What it makes of a file that has any problem is known only once that is judged.
pub(super) fn files_that_matter<'a>(name: &Name, ways: &[Way<'a>]) -> HashSet<&'a str> {
    let spelled = parallel::map(ways, |way| Spelled::of(*way));
    let all = || spelled.iter().flatten();

    let mut names = HashSet::from_iter([letters(name.as_str()), letters(name.bare().as_str())]);
    let bearers: HashSet<&str> =
        all().filter(|way| way.has_any(&names)).map(|way| way.file).collect();
    // Another link to a bearer may give it a further name, which a namesake could take.
    for way in all().filter(|way| bearers.contains(way.file)) {
        names.extend(way.names.iter().cloned());
    }
    all().filter(|way| way.always_matters || way.has_any(&names)).map(|way| way.file).collect()
}

/// The names among `ways` that `name` may have meant. A plugin's is also found by a slip after its prefix.
pub(super) fn near(name: &Name, ways: &[Way<'_>]) -> Vec<Name> {
    let named = ways.iter().filter(|way| !way.is_no_agent());
    let whole = BTreeSet::from_iter(named.map(|way| way.candidate.name().as_str()));
    let mut near = text::near_names(name.as_str(), whole.iter().copied());
    if near.is_empty() {
        let bare = whole.iter().filter_map(|whole| Some(whole.rsplit_once(':')?.1));
        near = text::near_names(name.as_str(), bare);
    }
    near.into_iter().map(Name::from).collect()
}

/// One way to a file, with the [`letters`] of each name that it may have there.
struct Spelled<'a> {
    file: &'a str,
    names: Vec<Name>,
    always_matters: bool,
}

impl<'a> Spelled<'a> {
    fn of(way: Way<'a>) -> Option<Spelled<'a>> {
        let (candidate, record) = (way.candidate, way.candidate.record());
        let (origin, name) = (candidate.origin(), candidate.name().as_str());
        let bare = name.rsplit(':').next().unwrap_or(name);
        let mut names = vec![name, bare, origin.stem(candidate.kind()).unwrap_or_default()];
        names.extend(
            record.as_agent().and_then(|agent| agent.header().get("name").and_then(Node::as_str)),
        );
        names.extend(record.stamp().map(|stamp| stamp.name.as_str()));
        names.dedup();
        Some(Spelled {
            file: origin.real_path()?.as_str(),
            names: names.into_iter().map(letters).collect(),
            // Any agent of OpenCode's may stop it, and so keep it from loading the bearers.
            always_matters: !candidate.diagnostics().is_empty()
                || way.written_for() == Some(Harness::OpenCode),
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
