//! Whether skills of one name are copies: they are if all their `files` are the same.
//!
//! Only namesakes are listed, and a file is read only if a namesake has one of its path and size.

mod files;
mod likeness;

use std::hash::BuildHasher;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use camino::{Utf8Path, Utf8PathBuf};
use chimera_discovery::Candidate;
use chimera_discovery::steps::{Scanner, Texts};
use chimera_fs::{FileSystem, parallel};
use chimera_model::limits::REVIEW_BYTES;
use chimera_model::{Diagnostic, Kind, Name, Origin, is_skill_file};
use foldhash::quality::RandomState;
use foldhash::{HashMap, HashSet};

use self::files::Files;
pub use self::likeness::Likeness;

/// The files of all namesakes together that are held in memory.
const MOST_FILES: usize = 500_000;

/// What the folder of a skill holds.
#[derive(Debug)]
pub(crate) struct Version {
    files: Files,
    /// Copies have the same. It is absent where a file is like no other, or could not be compared.
    pub(crate) digest: Option<u64>,
}

impl Version {
    /// How it compares with `other`, which is among the same [`Versions`].
    pub(crate) fn likeness(&self, other: &Version) -> Likeness {
        Likeness::of(&self.files, &other.files)
    }
}

/// The version of each skill that has a namesake, by the real path of its `SKILL.md`.
pub(crate) struct Versions(HashMap<Box<str>, Arc<Version>>);

impl Versions {
    /// Compares the namesakes among `candidates`. The `scanner` keeps each `SKILL.md` that this reads.
    pub(crate) fn among<'c>(
        scanner: &Scanner<'_>,
        candidates: impl Iterator<Item = &'c Candidate>,
    ) -> Versions {
        let namesakes = namesakes(candidates);
        let mut listed = list_all(scanner.layout().fs, &namesakes);
        let (texts, hasher) = (scanner.texts(), RandomState::default());
        let wanted = worth_reading(&namesakes, &listed);
        let hashes = parallel::map(&wanted, |real| Ok(hasher.hash_one(read(texts, real)?)));
        let hashes: HashMap<_, Result<u64, Diagnostic>> = wanted.into_iter().zip(hashes).collect();
        for Files { by_name, gap } in &mut listed {
            for (name, file) in by_name {
                match hashes.get(&file.real) {
                    Some(Ok(hash)) => file.hash = Some(*hash),
                    Some(Err(why)) if gap.is_none() => *gap = Some(files::gap(name, why)),
                    _ => {}
                }
            }
        }
        let versions = namesakes.iter().zip(listed).map(|(skill, files)| {
            let hashed = files.by_name.iter().map(|(name, file)| Some((name, file.hash?)));
            let hashed: Option<Vec<_>> = hashed.collect();
            let digest = hashed.filter(|_| files.gap.is_none()).map(|all| hasher.hash_one(all));
            (skill.real.into(), Arc::new(Version { files, digest }))
        });
        Versions(versions.collect())
    }

    /// The version of the skill at `origin`, if it has a namesake.
    pub(crate) fn of(&self, origin: &Origin) -> Option<&Arc<Version>> {
        self.0.get(origin.real_path()?.as_str())
    }

    /// How the skill at `own` compares with the one at `other`, if both have a version.
    pub(crate) fn likeness(&self, own: &Origin, other: &Origin) -> Option<Likeness> {
        Some(self.of(own)?.likeness(self.of(other)?))
    }
}

/// A skill that shares its name with another.
struct Namesake<'c> {
    /// It has no prefix, which a plugin's skill loses when it is copied out.
    name: Name,
    real: &'c str,
    origin: &'c Origin,
}

fn namesakes<'c>(candidates: impl Iterator<Item = &'c Candidate>) -> Vec<Namesake<'c>> {
    let skills = candidates.filter(|candidate| {
        let record = candidate.record();
        candidate.kind() == Kind::Skill && !record.is_command() && record.was_read()
    });
    let (mut found, mut seen) = (Vec::new(), HashSet::default());
    let mut bearers = HashMap::<Name, usize>::default();
    for skill in skills {
        let Some(real) = skill.origin().real_path().map(Utf8Path::as_str) else { continue };
        if seen.insert(real) {
            let name = skill.name().bare();
            *bearers.entry(name.clone()).or_default() += 1;
            found.push(Namesake { name, real, origin: skill.origin() });
        }
    }
    found.retain(|skill| bearers[&skill.name] > 1);
    found
}

/// The files of each of `skills`, as far as [`MOST_FILES`] goes.
fn list_all(fs: &dyn FileSystem, skills: &[Namesake<'_>]) -> Vec<Files> {
    let taken = AtomicUsize::new(0);
    let has_room = || taken.load(Ordering::Relaxed) <= MOST_FILES;
    let mut listed = parallel::map_while(skills, has_room, |skill| {
        let files = Files::of(fs, skill.origin);
        taken.fetch_add(files.by_name.len(), Ordering::Relaxed);
        files
    });
    // Threads stop soon after the limit. Exactly where it lies is decided here, in order.
    let mut total = 0;
    listed.retain(|files| {
        total += files.by_name.len();
        total <= MOST_FILES
    });
    listed.resize_with(skills.len(), || Files::unknown("the namesakes have too many files"));
    listed
}

/// The real path of each file whose size does not already tell it from its namesakes' files.
fn worth_reading(skills: &[Namesake<'_>], listed: &[Files]) -> Vec<Utf8PathBuf> {
    let mut alike = HashMap::<_, Vec<&Utf8Path>>::default();
    for (skill, files) in skills.iter().zip(listed) {
        for (name, file) in &files.by_name {
            alike.entry((&skill.name, name, file.size)).or_default().push(&file.real);
        }
    }
    let mut wanted = Vec::from_iter(alike.into_values().filter(|all| all.len() > 1).flatten());
    wanted.sort_unstable_by_key(|real| real.as_str());
    wanted.dedup_by_key(|real| real.as_str());
    wanted.into_iter().map(Utf8Path::to_owned).collect()
}

fn read(texts: &Texts<'_>, real: &Utf8Path) -> Result<Arc<Vec<u8>>, Diagnostic> {
    let bytes = texts.read(real, REVIEW_BYTES)?;
    if real.file_name().is_some_and(is_skill_file) {
        texts.keep(real, Arc::clone(&bytes));
    }
    Ok(bytes)
}
