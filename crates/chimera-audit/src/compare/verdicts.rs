//! What each harness's own loader makes of a file, from one read of it.

use std::hash::BuildHasher;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use camino::Utf8Path;
use chimera_discovery::steps::Texts;
use chimera_discovery::{Candidate, Outcome};
use chimera_frontmatter::SkillFile;
use chimera_fs::{FileSystem, links, parallel};
use chimera_model::limits::SKILL_FILE_BYTES;
use chimera_model::{Diagnostic, Harness, Header, Origin, Skill};
use foldhash::HashMap;
use foldhash::quality::RandomState;

use super::hindrance::{Hindrance, HindranceKind};

/// One file, in a folder of one name.
pub(super) struct FileVerdict {
    /// A hash of its bytes, to tell a copy by. It is absent if the file cannot be read.
    pub(super) contents: Option<u64>,
    names: Vec<(Harness, Result<Arc<str>, Hindrance>)>,
}

impl FileVerdict {
    /// The name under which `harness` would load the file, if it found it.
    pub(super) fn name_in(&self, harness: Harness) -> Result<&Arc<str>, &Hindrance> {
        let judged = self.names.iter().find(|(judge, _)| *judge == harness);
        judged.expect("a comparison asks only about its own harnesses").1.as_ref()
    }

    /// Why the file could not be read, if it could not.
    pub(super) fn why_unread(&self) -> Option<&Hindrance> {
        self.names.first().filter(|_| self.contents.is_none())?.1.as_ref().err()
    }

    pub(super) fn is_copy_of(&self, other: &FileVerdict) -> bool {
        self.contents.is_some() && self.contents == other.contents
    }
}

/// The file that a harness opens, and the name of the folder that it has found it in.
#[derive(Clone, PartialEq, Eq, Hash, PartialOrd, Ord)]
struct FileInFolder {
    file: Box<str>,
    folder: Box<str>,
}

/// The verdicts on all the files that have been judged so far.
pub(crate) struct Verdicts<'a> {
    fs: &'a dyn FileSystem,
    texts: &'a Texts<'a>,
    harnesses: &'a [Harness],
    hasher: RandomState,
    known: Mutex<HashMap<FileInFolder, Arc<FileVerdict>>>,
}

impl<'a> Verdicts<'a> {
    pub(super) fn new(
        fs: &'a dyn FileSystem,
        texts: &'a Texts<'a>,
        harnesses: &'a [Harness],
    ) -> Verdicts<'a> {
        Verdicts { fs, texts, harnesses, hasher: RandomState::default(), known: Mutex::default() }
    }

    /// The verdict on the file of `candidate`.
    pub(super) fn of(&self, candidate: &Candidate) -> Arc<FileVerdict> {
        self.of_all(&[candidate]).remove(0)
    }

    /// The verdict on the file of each of `candidates`. A file that is new is read once.
    pub(super) fn of_all(&self, candidates: &[&Candidate]) -> Vec<Arc<FileVerdict>> {
        let keys = parallel::map(candidates, |candidate| self.key(candidate));
        let mut new = HashMap::<&str, Vec<(&FileInFolder, &Candidate)>>::default();
        let known = self.known();
        for (key, candidate) in keys.iter().zip(candidates) {
            if let Ok(key) = key
                && !known.contains_key(key)
            {
                new.entry(&key.file).or_default().push((key, candidate));
            }
        }
        drop(known);
        let judged = parallel::map(&Vec::from_iter(new), |(file, ways)| self.read(file, ways));

        let mut known = self.known();
        known.extend(judged.into_iter().flatten());
        let verdict = |key: &Result<FileInFolder, Diagnostic>| match key {
            Ok(key) => Arc::clone(&known[key]),
            Err(reason) => self.judge(Err(reason), None, ""),
        };
        keys.iter().map(verdict).collect()
    }

    /// Judges `file` for each of the `ways` to it, which may give its folder several names.
    fn read(
        &self,
        file: &str,
        ways: &[(&FileInFolder, &Candidate)],
    ) -> Vec<(FileInFolder, Arc<FileVerdict>)> {
        let bytes = self.texts.read(file.into(), SKILL_FILE_BYTES);
        let header =
            ways.iter().find_map(|(_, candidate)| candidate.record().as_skill()).map(Skill::header);
        let mut keys: Vec<&FileInFolder> = ways.iter().map(|(key, _)| *key).collect();
        keys.sort_unstable();
        keys.dedup();
        keys.into_iter()
            .map(|key| {
                (
                    key.clone(),
                    self.judge(bytes.as_ref().map(|bytes| bytes.as_slice()), header, &key.folder),
                )
            })
            .collect()
    }

    fn key(&self, candidate: &Candidate) -> Result<FileInFolder, Diagnostic> {
        // The link policy may be what kept the walk from reading it.
        if !candidate.record().was_read()
            && let Outcome::Rejected(why) | Outcome::Skipped(why) = candidate.outcome()
        {
            return Err(why.clone());
        }
        let origin = candidate.origin();
        let path = origin.path().unwrap_or("".into());
        let real = origin.real_path().unwrap_or(path);
        // No harness follows a text link, and only then is the file at `path` not the real one.
        let is_same_file = path.as_str() == real.as_str()
            || self.fs.metadata(path).is_ok_and(|own| self.fs.metadata(real).ok() == Some(own));
        let file = if is_same_file {
            real.as_str().into()
        } else {
            links::resolve_symbolic(self.fs, path, origin)?.as_str().into()
        };
        Ok(FileInFolder { file, folder: folder_name(origin).into() })
    }

    fn judge(
        &self,
        bytes: Result<&[u8], &Diagnostic>,
        header: Option<&Header>,
        folder: &str,
    ) -> Arc<FileVerdict> {
        let file = bytes.map(|bytes| SkillFile::new(bytes, header));
        let mut names: Vec<(Harness, Result<Arc<str>, Hindrance>)> =
            Vec::with_capacity(self.harnesses.len());
        for &harness in self.harnesses {
            let name = match &file {
                Ok(file) => file
                    .loads_in(harness, folder)
                    .map_err(|why| Hindrance::new(HindranceKind::Rejected, why)),
                Err(reason) => Err(Hindrance::unread(Diagnostic::clone(reason))),
            };
            // Most harnesses agree on the name, which is then held once.
            let shared = |name: String| match names.last() {
                Some((_, Ok(last))) if **last == name => Arc::clone(last),
                _ => name.into(),
            };
            names.push((harness, name.map(shared)));
        }
        Arc::new(FileVerdict {
            contents: bytes.ok().map(|bytes| self.hasher.hash_one(bytes)),
            names,
        })
    }

    fn known(&self) -> MutexGuard<'_, HashMap<FileInFolder, Arc<FileVerdict>>> {
        self.known.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

fn folder_name(origin: &Origin) -> &str {
    origin.path().and_then(Utf8Path::parent).and_then(Utf8Path::file_name).unwrap_or_default()
}
