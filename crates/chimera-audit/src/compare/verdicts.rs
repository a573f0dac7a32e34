//! What each harness's own loader makes of a file, from one read of it.

use std::cell::LazyCell;
use std::hash::BuildHasher;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use camino::Utf8Path;
use chimera_discovery::Outcome;
use chimera_discovery::steps::Texts;
use chimera_frontmatter::{
    AgentVerdict, Blurb, CodexRole, Dialect, Ignored, InlineEntry, SkillFile, agent_loads_in,
    codex_role_loads, inline_agent_loads,
};
use chimera_fs::{Decoded, FileSystem, links, parallel};
use chimera_model::limits::SKILL_FILE_BYTES;
use chimera_model::{Code, Diagnostic, Harness, Kind, Origin, Scope, Skill};
use foldhash::HashMap;
use foldhash::quality::RandomState;

use super::hindrance::{Hindrance, HindranceKind};
use super::roles::Roles;
use super::way::Way;

/// What one harness makes of one file.
pub(crate) type Verdict = Result<Loading, Hindrance>;

/// How a harness loads a file.
#[derive(Clone, Debug)]
pub(crate) struct Loading {
    pub(crate) name: Arc<str>,
    pub(crate) ignores: Box<[Ignored]>,
    /// What it tells its model of a skill. An agent has none.
    pub(super) blurb: Option<Arc<Blurb>>,
}

/// One [`Reading`] of a file by every harness.
pub(crate) struct FileVerdict {
    /// A hash of its bytes, to tell a copy by. It is absent if the file cannot be read.
    pub(super) contents: Option<u64>,
    verdicts: Vec<(Harness, Verdict)>,
}

impl FileVerdict {
    /// What `harness` would make of the file, if it found it.
    pub(crate) fn of(&self, harness: Harness) -> &Verdict {
        let judged = self.verdicts.iter().find(|(judge, _)| *judge == harness);
        &judged.expect("a comparison asks only about its own harnesses").1
    }

    /// Why the file could not be read, if it could not.
    pub(super) fn why_unread(&self) -> Option<&Hindrance> {
        self.verdicts.first().filter(|_| self.contents.is_none())?.1.as_ref().err()
    }
}

/// The file that a harness opens, with all else that its verdict depends on.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Reading {
    file: Box<str>,
    read_as: ReadAs,
}

/// What a file is read as. Only one harness finds a role or an entry, so its verdict stands for all.
#[derive(Clone, PartialEq, Eq, Hash)]
enum ReadAs {
    /// A `SKILL.md` that is a link lies in two folders, of which only one may have a sidecar.
    Skill {
        folder: Box<str>,
        has_sidecar: bool,
    },
    Agent {
        below: Box<Utf8Path>,
        dialect: &'static Dialect,
        scope: Scope,
    },
    /// An agent that Codex's settings declare.
    Role(CodexRole),
    /// An agent inside OpenCode's settings, by its key.
    Entry(Box<str>),
}

impl ReadAs {
    fn of(way: Way<'_>) -> ReadAs {
        let (origin, path) = (way.candidate.origin(), way.path());
        match (way.dialect, origin.entry()) {
            (Some(_), Some(key)) => ReadAs::Entry(key.into()),
            (Some(dialect), None) => {
                let below = way.below().unwrap_or(path).into();
                ReadAs::Agent { below, dialect, scope: origin.scope() }
            }
            (None, _) => ReadAs::Skill {
                folder: path.parent().and_then(Utf8Path::file_name).unwrap_or_default().into(),
                has_sidecar: way.candidate.record().as_skill().and_then(Skill::sidecar).is_some(),
            },
        }
    }
}

/// The verdicts on all the files that have been judged so far.
pub(crate) struct Verdicts<'a> {
    fs: &'a dyn FileSystem,
    texts: &'a Texts<'a>,
    harnesses: &'a [Harness],
    hasher: RandomState,
    roles: Roles,
    known: Mutex<HashMap<Reading, Arc<FileVerdict>>>,
}

impl<'a> Verdicts<'a> {
    pub(crate) fn new(
        fs: &'a dyn FileSystem,
        texts: &'a Texts<'a>,
        harnesses: &'a [Harness],
    ) -> Verdicts<'a> {
        let (hasher, roles, known) = Default::default();
        Verdicts { fs, texts, harnesses, hasher, roles, known }
    }

    /// The verdict on the file at `way`.
    pub(crate) fn of(&self, way: Way<'_>) -> Arc<FileVerdict> {
        self.of_all(&[way]).remove(0)
    }

    /// The verdict on the file at each of `ways`. A file that is new is read once.
    pub(crate) fn of_all(&self, ways: &[Way<'_>]) -> Vec<Arc<FileVerdict>> {
        let readings = parallel::map(ways, |way| self.reading(*way));
        let mut new = HashMap::<&str, HashMap<&Reading, Way<'_>>>::default();
        let known = self.known();
        for (reading, &way) in readings.iter().zip(ways) {
            if let Ok(reading) = reading
                && !known.contains_key(reading)
            {
                let first = new.entry(&reading.file).or_default().entry(reading).or_insert(way);
                // A mere alias has no header.
                if first.candidate.record().definition().is_none() {
                    *first = way;
                }
            }
        }
        drop(known);
        let judged = parallel::map(&Vec::from_iter(new), |(file, ways)| self.read(file, ways));

        let mut known = self.known();
        known.extend(judged.into_iter().flatten());
        let verdict = |reading: &Result<Reading, Diagnostic>| match reading {
            Ok(reading) => Arc::clone(&known[reading]),
            Err(reason) => Arc::new(self.unread(reason)),
        };
        readings.iter().map(verdict).collect()
    }

    fn reading(&self, way: Way<'_>) -> Result<Reading, Diagnostic> {
        let (candidate, origin, path) = (way.candidate, way.candidate.origin(), way.path());
        // The link policy may be what kept the walk from reading it.
        if !candidate.record().was_read()
            && !origin.is_in_settings()
            && let Outcome::Rejected(why) | Outcome::Skipped(why) = candidate.outcome()
        {
            return Err(why.clone());
        }
        let real = origin.real_path().unwrap_or(path);
        // No harness follows a text link, and only then is the file at `path` not the real one.
        let is_same_file = path.as_str() == real.as_str()
            || self.fs.metadata(path).is_ok_and(|own| self.fs.metadata(real).ok() == Some(own));
        let file = if is_same_file {
            real.as_str().into()
        } else {
            links::resolve_symbolic(self.fs, path, origin)?.as_str().into()
        };
        let read_as = self.roles.of(way, self.fs).map_or_else(|| ReadAs::of(way), ReadAs::Role);
        Ok(Reading { file, read_as })
    }

    /// Judges `file` for each of the `ways` to it, which may read it as several things.
    fn read(
        &self,
        file: &str,
        ways: &HashMap<&Reading, Way<'_>>,
    ) -> Vec<(Reading, Arc<FileVerdict>)> {
        let bytes = match self.texts.read(file.into(), SKILL_FILE_BYTES) {
            Ok(bytes) => bytes,
            Err(reason) => {
                let unread = Arc::new(self.unread(&reason));
                return ways.keys().map(|&key| (key.clone(), Arc::clone(&unread))).collect();
            }
        };
        let settings = LazyCell::new(|| Decoded::new(&bytes));
        let entries = LazyCell::new(|| entries_in(settings.as_str()));
        let judge = |read_as: &ReadAs, way: Way<'_>| match read_as {
            ReadAs::Skill { folder, .. } => self.skill(&bytes, folder, way),
            ReadAs::Agent { below, dialect, .. } => self.each(&bytes, |harness| {
                of_agent(agent_loads_in(harness, &bytes, dialect, below, way.candidate.origin()))
            }),
            ReadAs::Role(role) => self
                .each(&bytes, |_| of_agent(codex_role_loads(role, &bytes, way.candidate.origin()))),
            ReadAs::Entry(key) => self.entry(entries.get(&**key), way.candidate.origin()),
        };
        ways.iter().map(|(&key, &way)| (key.clone(), Arc::new(judge(&key.read_as, way)))).collect()
    }

    fn skill(&self, bytes: &[u8], folder: &str, way: Way<'_>) -> FileVerdict {
        let skill = way.candidate.record().as_skill();
        let file = SkillFile::new(bytes, skill.map(Skill::header));
        // Most harnesses agree on the name and the blurb, which are then held once.
        let (mut last, mut last_blurb) = (Arc::<str>::default(), Arc::<Blurb>::default());
        self.each(bytes, |harness| {
            let listed = file.listed_in(harness, folder, skill.and_then(Skill::sidecar));
            let (name, blurb) =
                listed.map_err(|why| Hindrance::new(HindranceKind::Rejected, why))?;
            if *last != name {
                last = name.into();
            }
            if *last_blurb != blurb {
                last_blurb = blurb.into();
            }
            let blurb = Some(Arc::clone(&last_blurb));
            let ignores = skill.map(|skill| file.ignored_by(harness, skill)).unwrap_or_default();
            Ok(Loading { name: Arc::clone(&last), ignores: ignores.into(), blurb })
        })
    }

    fn entry(&self, entry: Option<&InlineEntry<'_>>, origin: &Origin) -> FileVerdict {
        let Some(entry) = entry else {
            return self
                .unread(&Diagnostic::new(Code::JsonInvalid, "it changed while it was read"));
        };
        let verdict = of_agent(inline_agent_loads(entry, origin));
        self.each(entry.text().as_bytes(), |_| verdict.clone())
    }

    fn each(&self, bytes: &[u8], mut judge: impl FnMut(Harness) -> Verdict) -> FileVerdict {
        let verdicts = self.harnesses.iter().map(|&harness| (harness, judge(harness))).collect();
        FileVerdict { contents: Some(self.hasher.hash_one(bytes)), verdicts }
    }

    fn unread(&self, reason: &Diagnostic) -> FileVerdict {
        let hindrance = Hindrance::unread(reason.clone());
        FileVerdict { contents: None, ..self.each(&[], |_| Err(hindrance.clone())) }
    }

    fn known(&self) -> MutexGuard<'_, HashMap<Reading, Arc<FileVerdict>>> {
        self.known.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// The agents in OpenCode's `settings`, by their keys.
fn entries_in(settings: &str) -> HashMap<String, InlineEntry<'_>> {
    let entries = InlineEntry::all(settings, Kind::Agent).unwrap_or_default();
    entries.into_iter().flatten().map(|entry| (entry.key(), entry)).collect()
}

fn of_agent(verdict: AgentVerdict) -> Verdict {
    let (kind, why) = match verdict {
        AgentVerdict::Loads { name, ignores } => {
            return Ok(Loading { name: name.into(), ignores: ignores.into(), blurb: None });
        }
        AgentVerdict::Rejected(why) if why.code() == Code::NotASubagent => {
            (HindranceKind::SwitchedOff, why)
        }
        AgentVerdict::Rejected(why) => (HindranceKind::Rejected, why),
        AgentVerdict::Breaks(why) => (HindranceKind::Breaks, why),
    };
    Err(Hindrance::new(kind, why))
}
