//! The files that definitions consist of, with nothing read or parsed again that the scan has kept.

use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use camino::{Utf8Path, Utf8PathBuf};
use chimera_discovery::Candidate;
use chimera_discovery::steps::Texts;
use chimera_frontmatter::parse_skill_head;
use chimera_fs::{FileSystem, links};
use chimera_model::limits::REVIEW_BYTES;
use chimera_model::{Ask, AskKind, Code, Diagnostic, Digest, Fingerprint, Origin, Skill};
use foldhash::HashMap;

pub(super) struct Files<'a> {
    fs: &'a dyn FileSystem,
    texts: &'a Texts<'a>,
    /// Each `SKILL.md` that the scan has parsed, by its real path.
    skills: HashMap<&'a str, &'a Skill>,
    shared: Mutex<HashMap<Digest, Arc<OnceLock<Arc<Notable>>>>>,
}

/// The files of a shared folder that ask for something. The rest need no second look.
pub(super) struct Notable {
    /// Those that are only scripts.
    pub(super) scripts: Vec<String>,
    pub(super) others: Vec<String>,
}

impl Notable {
    pub(super) fn among(folder: &Fingerprint, asks_of: impl Fn(&str) -> Vec<Ask>) -> Notable {
        let (mut scripts, mut others) = (Vec::new(), Vec::new());
        for (file, _) in folder.own_files() {
            match &asks_of(file)[..] {
                [] => {}
                [only] if only.kind() == AskKind::Script => scripts.push(file.to_owned()),
                _ => others.push(file.to_owned()),
            }
        }
        Notable { scripts, others }
    }
}

/// A file that a definition has besides its own.
pub(super) struct OtherFile {
    pub(super) real: Utf8PathBuf,
    pub(super) bytes: Arc<Vec<u8>>,
}

impl<'a> Files<'a> {
    pub(super) fn new(
        fs: &'a dyn FileSystem,
        texts: &'a Texts<'a>,
        candidates: impl IntoIterator<Item = &'a Candidate>,
    ) -> Files<'a> {
        let mut skills = HashMap::default();
        for candidate in candidates {
            if let Some(skill) = candidate.record().as_skill().filter(|skill| skill.dir().is_some())
                && let Some(real) = candidate.origin().real_path()
            {
                skills.insert(real.as_str(), skill);
            }
        }
        Files { fs, texts, skills, shared: Mutex::default() }
    }

    /// What `find` gives for `folder`, however many definitions share it.
    pub(super) fn notable(
        &self,
        folder: &Fingerprint,
        find: impl FnOnce() -> Notable,
    ) -> Arc<Notable> {
        let mut shared = self.shared.lock().unwrap_or_else(PoisonError::into_inner);
        let slot = Arc::clone(shared.entry(folder.digest()).or_default());
        drop(shared);
        Arc::clone(slot.get_or_init(|| Arc::new(find())))
    }

    /// The file at `real`, which the link policy has allowed.
    pub(super) fn read(&self, real: &Utf8Path) -> Result<Arc<Vec<u8>>, Diagnostic> {
        self.texts.read(real, REVIEW_BYTES)
    }

    /// Fails if the link at `path` leads out of its repository or plugin, where nothing is reviewed.
    pub(super) fn check_link(&self, path: &Utf8Path, origin: &Origin) -> Result<(), Diagnostic> {
        match links::resolve(self.fs, path, origin) {
            Err(why) if why.code() == Code::LinkRefused => Err(why),
            _ => Ok(()),
        }
    }

    /// The file that `path` leads to, if there is one that `origin` may read.
    pub(super) fn other(
        &self,
        path: &Utf8Path,
        origin: &Origin,
    ) -> Result<Option<OtherFile>, Diagnostic> {
        let read = |real: Utf8PathBuf| match self.read(&real) {
            Ok(bytes) => Ok(Some(OtherFile { real, bytes })),
            Err(why) if why.code() == Code::NotAFile => Ok(None),
            Err(why) => Err(why),
        };
        let is_text_link =
            |file: &OtherFile| links::text_target(self.fs, &file.real, &file.bytes).is_some();
        // Few files are text links, and `resolve` would open each small one to see.
        if let Ok(real) = links::resolve_symbolic(self.fs, path, origin) {
            let file = read(real)?;
            if !file.as_ref().is_some_and(is_text_link) {
                return Ok(file);
            }
        }
        links::resolve(self.fs, path, origin).map_or(Ok(None), read)
    }

    /// What a harness would get if it loaded the Markdown `file` as a skill.
    pub(super) fn as_skill(&self, file: &OtherFile, origin: &Origin) -> Option<Skill> {
        if let Some(&skill) = self.skills.get(file.real.as_str()) {
            return Some(skill.clone());
        }
        parse_skill_head(&file.bytes[..], "nested", origin.clone()).ok()?.into_result().ok()
    }
}
