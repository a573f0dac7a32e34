//! What one harness makes of the files on its shelves.

use std::collections::HashMap;

use chimera_discovery::steps::Switches;
use chimera_discovery::{Candidate, Outcome};
use chimera_frontmatter::{found_by, loads_in};
use chimera_fs::{FileKind, FileSystem, links};
use chimera_model::limits::SKILL_FILE_BYTES;
use chimera_model::{Diagnostic, Harness, Origin, Row};

use super::comparison::Comparison;
use super::hindrance::{Hindrance, HindranceKind};
use super::shelves::Stop;

pub(super) struct Judge<'a> {
    pub(super) fs: &'a dyn FileSystem,
    pub(super) harness: Harness,
    pub(super) switches: Switches,
}

impl Judge<'_> {
    /// Gives every skill of `comparison` its verdict. `stops` come highest-ranked first.
    pub(super) fn decide(&self, stops: &[Stop], comparison: &mut Comparison) {
        let mut verdicts = HashMap::<usize, Result<String, Hindrance>>::new();
        let mut winners = HashMap::<String, &Origin>::new();
        let ways = stops.iter().flat_map(|it| it.shelf.candidates.iter().map(move |to| (it, to)));
        for (stop, candidate) in ways {
            let Some(index) = comparison.add(candidate) else { continue };
            comparison.skills[index].met_by.insert(self.harness);
            let earlier = verdicts.get(&index);
            if earlier.is_some_and(Result::is_ok) {
                continue;
            }
            let origin = candidate.origin();
            let verdict = self.admit(stop, candidate).and_then(|name| {
                let winner = *winners.entry(name.clone()).or_insert(origin);
                let loads = winner == origin || Row::of(self.harness).keeps_namesakes;
                if loads { Ok(name) } else { Err(self.namesake(origin, winner)) }
            });
            // Of several ways to one file, the one that got furthest says most.
            if !matches!((earlier, &verdict), (Some(Err(a)), Err(b)) if a.kind() >= b.kind()) {
                verdicts.insert(index, verdict);
            }
        }
        for (index, skill) in comparison.skills.iter_mut().enumerate() {
            let verdict = verdicts.remove(&index).unwrap_or_else(|| {
                let elsewhere = Hindrance::elsewhere(self.harness, skill.origin());
                Err(match winners.get(skill.name().as_str()) {
                    Some(winner) => self.namesake(skill.origin(), winner).besides(&elsewhere),
                    None => elsewhere,
                })
            });
            let verdict = verdict.map_err(|it| it.advised_for(&skill.candidate, self.harness));
            skill.verdicts.insert(self.harness, verdict);
        }
    }

    /// The name under which the harness loads the file by `way`, unless a namesake wins.
    fn admit(&self, Stop { shelf, plugins }: &Stop, way: &Candidate) -> Result<String, Hindrance> {
        let origin = way.origin();
        if let Outcome::Rejected(why) | Outcome::Skipped(why) = way.outcome()
            && !way.record().was_read()
        {
            return Err(Hindrance::unread(why.clone()));
        }
        if origin.real_path().is_some_and(|real| real.ancestors().any(|it| plugins.contains(it))) {
            return Err(Hindrance::in_idle_plugin());
        }
        let below = origin.path().and_then(|path| path.strip_prefix(&shelf.site.dir).ok());
        let below = below.ok_or_else(Hindrance::text_link)?;
        // A plugin may name a skill's own folder.
        if origin.plugin().is_none() || below.iter().count() > 1 {
            let file = self.fs.metadata(&shelf.site.dir.join(below));
            let kind = file.map_or(FileKind::File, |it| it.kind());
            found_by(self.harness, below, kind, |dir| shelf.has_skill_in(dir))
                .map_err(|why| Hindrance::new(HindranceKind::OutOfReach, why))?;
        }
        let name = judge_file(self.fs, self.harness, origin)?;
        match self.switches.switching_off(way) {
            Some(reason) => Err(Hindrance::switched_off(&reason)),
            None => Ok(origin.qualify(&name).to_string()),
        }
    }

    fn namesake(&self, loser: &Origin, winner: &Origin) -> Hindrance {
        let is_copy = read(self.fs, loser).is_ok_and(|own| read(self.fs, winner) == Ok(own));
        Hindrance::namesake(loser, winner, is_copy)
    }
}

/// The name under which `harness` would load the file of `origin`, if it found it.
pub(super) fn judge_file(
    fs: &dyn FileSystem,
    harness: Harness,
    origin: &Origin,
) -> Result<String, Hindrance> {
    let bytes = read(fs, origin).map_err(Hindrance::unread)?;
    let folder = origin.path().and_then(|path| path.parent()?.file_name()).unwrap_or_default();
    loads_in(harness, &bytes, folder).map_err(|why| Hindrance::new(HindranceKind::Rejected, why))
}

/// Reads under the link policy, but follows no text link, since no harness does.
fn read(fs: &dyn FileSystem, origin: &Origin) -> Result<Vec<u8>, Diagnostic> {
    let real = links::resolve_symbolic(fs, origin.path().unwrap_or("".into()), origin)?;
    fs.read(&real, SKILL_FILE_BYTES)
}
