//! Finding and hashing the files of one definition, within the limits.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet, HashSet, VecDeque};

use camino::{Utf8Path, Utf8PathBuf};
use chimera_config::ApprovedSet;
use chimera_fs::{
    Decoded, FileKind, FileSystem, Metadata, child, is_absent, links, list, unreadable,
    with_slashes,
};
use chimera_model::limits::{REVIEW_BYTES, REVIEW_FILES};
use chimera_model::{Code, Diagnostic, Digest, Fingerprint, Origin, PLUGIN_ROOT, is_skill_file};

use super::named;
use super::sharing::Sharing;
use crate::catalog::record::Pin;
use crate::files::shared::{SharedFolder, Stamp};
use crate::files::texts::Texts;

/// Git and the Finder rewrite these by themselves. Neither can be read as a resource.
///
/// `__pycache__` is not among them, because Python runs a planted `.pyc` in place of its source.
fn is_left_out(name: &str) -> bool {
    links::is_in_git(name.into()) || name == ".DS_Store"
}

/// A definition's own file as it has just been read.
#[derive(Clone, Copy)]
pub(super) struct OwnFile<'a> {
    pub(super) bytes: &'a [u8],
    pub(super) digest: Digest,
}

impl OwnFile<'_> {
    pub(super) fn new(bytes: &[u8]) -> OwnFile<'_> {
        OwnFile { bytes, digest: Digest::of(bytes) }
    }
}

/// Something that has yet to be hashed.
struct Queued {
    key: String,
    path: Utf8PathBuf,
    /// Where it really is if it is no link itself. That is known for an entry of a listed folder.
    real: Option<Utf8PathBuf>,
}

/// What a hasher is for.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Job {
    /// A definition, with the folders that it names or links to taken from those of the scan.
    Sharing,
    /// A definition, file by file.
    Alone,
    /// One of those folders.
    Folder,
}

pub(super) struct Hasher<'a> {
    fs: &'a dyn FileSystem,
    texts: &'a Texts<'a>,
    origin: &'a Origin,
    /// The skill's folder, if it has one.
    dir: Option<&'a Utf8Path>,
    /// This is not opened or hashed again.
    own_file: Option<OwnFile<'a>>,
    queue: VecDeque<Queued>,
    /// Each path that has been queued.
    queued: HashSet<Utf8PathBuf>,
    /// Each folder that has been listed, with links resolved.
    listed: HashSet<Utf8PathBuf>,
    bytes: usize,
    files: Vec<(String, Digest)>,
    stamps: Vec<Stamp>,
    job: Job,
    sharing: Sharing,
    /// What the Markdown of a shared folder names, which each definition follows for itself.
    named: BTreeSet<(Utf8PathBuf, String)>,
}

impl<'a> Hasher<'a> {
    /// Hashes all that `start` adds, and what that leads to.
    pub(super) fn run(
        fs: &'a dyn FileSystem,
        texts: &'a Texts<'a>,
        origin: &'a Origin,
        dir: Option<&'a Utf8Path>,
        own_file: Option<OwnFile<'a>>,
        start: impl Fn(&mut Hasher<'a>),
    ) -> Pin {
        let attempt = |job| {
            let mut hasher = Hasher { dir, own_file, ..Hasher::new(fs, texts, origin, job) };
            start(&mut hasher);
            (hasher.fingerprint(), hasher)
        };
        let (mut fingerprint, mut hasher) = attempt(Job::Sharing);
        if hasher.sharing.is_used() && (fingerprint.is_err() || !hasher.sharing.is_exact()) {
            (fingerprint, hasher) = attempt(Job::Alone);
        }
        let (shared, first_shared) = hasher.sharing.into_folders();
        Pin { fingerprint, stamps: hasher.stamps, shared, first_shared }
    }

    fn new(fs: &'a dyn FileSystem, texts: &'a Texts<'a>, origin: &'a Origin, job: Job) -> Self {
        Hasher {
            fs,
            texts,
            origin,
            dir: None,
            own_file: None,
            queue: VecDeque::new(),
            queued: HashSet::new(),
            listed: HashSet::new(),
            bytes: 0,
            files: Vec::new(),
            stamps: Vec::new(),
            job,
            sharing: Sharing::default(),
            named: BTreeSet::new(),
        }
    }

    /// Adds the file at `path`, or all that is below it.
    pub(super) fn add_path(&mut self, key: &str, path: &Utf8Path) {
        self.add(Queued { key: key.to_owned(), path: path.to_owned(), real: None });
    }

    fn add(&mut self, next: Queued) {
        if self.queued.len() <= REVIEW_FILES && self.queued.insert(next.path.clone()) {
            self.queue.push_back(next);
        }
    }

    /// Adds text that is in no file of its own.
    pub(super) fn add_text(&mut self, key: &str, text: &str) {
        self.add_digest(key, Digest::of(text.as_bytes()));
        self.add_named(&named::words(text), None);
    }

    pub(super) fn add_digest(&mut self, key: &str, digest: Digest) {
        self.files.push((key.to_owned(), digest));
    }

    fn fingerprint(&mut self) -> Result<Fingerprint, Diagnostic> {
        while self.entries() <= REVIEW_FILES
            && let Some(Queued { key, path, real }) = self.queue.pop_front()
        {
            self.hash(&key, &path, real)?;
        }
        if self.entries() > REVIEW_FILES {
            return Err(self.over_limit(&format!("{REVIEW_FILES} files and folders")));
        }
        let mut files = BTreeMap::new();
        for (key, digest) in std::mem::take(&mut self.files) {
            // A file called `a (link)` must not hide where the link `a` leads.
            if files.insert(key, digest).is_some() {
                let problem = "one of its files has a name that is kept for a link or a plugin";
                let clash = Diagnostic::new(Code::Unreadable, problem);
                return Err(clash.with_remedy("rename it").with_path(self.origin.path()));
            }
        }
        Ok(Fingerprint::new(files, self.sharing.fingerprints()))
    }

    fn entries(&self) -> usize {
        self.queued.len() + self.sharing.entries()
    }

    fn hash(
        &mut self,
        key: &str,
        path: &Utf8Path,
        real: Option<Utf8PathBuf>,
    ) -> Result<(), Diagnostic> {
        let is_named = real.is_none();
        let own = self.fs.metadata(path);
        let is_link = own.as_ref().is_ok_and(|own| own.kind() == FileKind::Link);
        let mut target =
            if is_link { self.fs.follow(path).ok() } else { own.as_ref().ok().copied() };
        self.stamps.push((path.to_owned(), target));
        let own = match own {
            Err(error) if is_absent(&error) => return Ok(()),
            own => own.map_err(|error| unreadable(path, &error))?,
        };
        // Where the definition itself is linked from is no part of it.
        let is_own = Some(path) == self.dir || Some(path) == self.origin.path();
        if is_link && !is_own {
            let written = self.fs.read_link(path).map_err(|error| unreadable(path, &error))?;
            self.add_link(key, written.as_str().as_bytes());
        }
        let real = match real.filter(|_| !is_link) {
            Some(real) => Ok(real),
            None => links::resolve_symbolic(self.fs, path, self.origin)
                .or_else(|_| links::resolve(self.fs, path, self.origin)),
        };
        let Some(mut real) = unless_broken(real)? else { return Ok(()) };
        if is_link {
            target = self.stamp(&real);
        }

        let mut bytes = self.read(&real, target)?;
        if let Some(text) = bytes.as_deref()
            && let Some(written) = links::text_target(self.fs, &real, text)
        {
            self.add_link(key, text);
            self.stamp(&real.with_file_name(written));
            let Some(linked) = unless_broken(links::resolve(self.fs, path, self.origin))? else {
                return Ok(());
            };
            target = self.stamp(&linked);
            (bytes, real) = (self.read(&linked, target)?, linked);
        }
        let Some(bytes) = bytes else {
            if target.is_none_or(|target| target.kind() != FileKind::Folder) {
                return Ok(());
            }
            let is_link = own.kind() != FileKind::Folder;
            let is_apart = !is_own
                && (self.may_be_shared(&real) || key.starts_with(PLUGIN_ROOT))
                && (is_link || is_named);
            if is_apart || is_own {
                self.sharing.reach(&real, is_link && !is_own);
            }
            // A link to a folder that has been listed adds nothing, and may close a loop.
            if is_link && (self.job == Job::Folder || self.listed.contains(&real)) {
                return Ok(());
            }
            self.listed.insert(real.clone());
            // A path through a text link can name a folder, but cannot open it.
            if is_link && self.fs.kind(path) != Some(FileKind::Folder) {
                return self.list(key, &real, &real);
            }
            if is_apart && self.job == Job::Sharing && self.share(key, path, &real)? {
                return Ok(());
            }
            return self.list(key, path, &real);
        };
        let known = self.own_file_at(&real).map(|own| own.digest);
        self.add_digest(key, known.unwrap_or_else(|| Digest::of(&bytes)));
        let words = || named::words(Decoded::new(&bytes).as_str());
        if self.job == Job::Folder && is_markdown(path) {
            let dir = Utf8Path::new(key).parent().unwrap_or("".into());
            self.named.extend(words().into_iter().map(|word| (dir.to_owned(), word)));
        } else if self.origin.plugin().is_some() && (is_own || is_markdown(path)) {
            self.add_named(&words(), path.parent());
        }
        Ok(())
    }

    /// Takes the folder at `path`, which is really at `real`, from those of the scan, if it can be.
    fn share(&mut self, key: &str, path: &Utf8Path, real: &Utf8Path) -> Result<bool, Diagnostic> {
        let mut is_first = false;
        let folder = self.texts.folders.get(real, self.origin.boundary(), || {
            is_first = true;
            self.hash_folder(real)
        });
        let Some(folder) = folder else { return Ok(false) };
        self.bytes += folder.bytes;
        for (dir, word) in &folder.named {
            self.add_named([word], Some(&path.join(dir)));
        }
        self.sharing.add(key, folder, is_first);
        if self.bytes > REVIEW_BYTES { Err(self.too_large()) } else { Ok(true) }
    }

    /// What the folder at `real` holds, unless it links to another, which makes that depend on the asker.
    fn hash_folder(&self, real: &Utf8Path) -> Option<SharedFolder> {
        let origin = self.origin.without_file();
        let mut hasher = Hasher::new(self.fs, self.texts, &origin, Job::Folder);
        hasher.add_path("", real);
        let fingerprint = hasher.fingerprint().ok().filter(|_| !hasher.sharing.has_link())?;
        let Hasher { stamps, queued, bytes, named, .. } = hasher;
        Some(SharedFolder { fingerprint, stamps, entries: queued.len() - 1, bytes, named })
    }

    fn add_link(&mut self, key: &str, target: &[u8]) {
        self.files.push((format!("{key} (link)"), Digest::of(target)));
    }

    /// Notes how `path` is now. This comes before reading it, so that an edit in between is seen.
    fn stamp(&mut self, path: &Utf8Path) -> Option<Metadata> {
        let metadata = self.fs.follow(path).ok();
        self.stamps.push((path.to_owned(), metadata));
        metadata
    }

    fn own_file_at(&self, real: &Utf8Path) -> Option<OwnFile<'a>> {
        self.own_file.filter(|_| Some(real) == self.origin.real_path())
    }

    /// Whether the file at `real` may be another definition, or a part of several.
    fn may_be_shared(&self, real: &Utf8Path) -> bool {
        let own_folder = self.dir.and(self.origin.real_path()).and_then(Utf8Path::parent);
        !own_folder.is_some_and(|folder| real.starts_with(folder))
            || real.file_name().is_some_and(is_skill_file)
    }

    /// The bytes at `real`, if its `metadata` is that of a regular file.
    fn read(
        &mut self,
        real: &Utf8Path,
        metadata: Option<Metadata>,
    ) -> Result<Option<Cow<'a, [u8]>>, Diagnostic> {
        let Some(metadata) = metadata.filter(|metadata| metadata.kind() == FileKind::File) else {
            return Ok(None);
        };
        let room = REVIEW_BYTES - self.bytes;
        let bytes = match self.own_file_at(real) {
            Some(own) => Some(Cow::Borrowed(own.bytes)),
            None if metadata.size() > room as u64 => None,
            None if self.may_be_shared(real) => {
                Some(self.texts.read_once(real, metadata, REVIEW_BYTES)?.to_vec().into())
            }
            None => Some(self.fs.read_start(real, &metadata, room + 1)?.into()),
        };
        let Some(bytes) = bytes.filter(|bytes| bytes.len() <= room) else {
            return Err(self.too_large());
        };
        self.bytes += bytes.len();
        Ok(Some(bytes))
    }

    /// Queues what is in the folder `dir`, which is really at `real`.
    fn list(&mut self, key: &str, dir: &Utf8Path, real: &Utf8Path) -> Result<(), Diagnostic> {
        let holds_record = || {
            let dir = self.texts.record_dir.as_ref().and_then(|dir| self.fs.resolve(dir).ok());
            dir.is_some_and(|dir| dir == real)
        };
        // A repository that is one skill could otherwise never keep its own record for CI.
        let is_record = |name: &str| ApprovedSet::FILES.contains(&name) && holds_record();
        let found = list(self.fs, dir, 1, |_, name, _| !is_left_out(name) && !is_record(name));
        for (name, _) in &found.entries {
            let name = name.as_str();
            let key = if key.is_empty() { name.to_owned() } else { format!("{key}/{name}") };
            if Some(&*key) == PLUGIN_ROOT.strip_suffix('/') {
                self.sharing.give_up();
            }
            self.add(Queued { key, path: child(dir, name), real: Some(child(real, name)) });
        }
        let mut problems = found.diagnostics.into_iter();
        problems.find(|problem| problem.code() != Code::EntryLimit).map_or(Ok(()), Err)
    }

    /// Queues the files of its plugin that the `words` of a text in `dir` name.
    fn add_named<'w>(
        &mut self,
        words: impl IntoIterator<Item = &'w String>,
        dir: Option<&Utf8Path>,
    ) {
        let Some(root) = self.origin.plugin().map(|plugin| plugin.dir()) else { return };
        let (own_dir, own) = (self.dir, self.origin.own_file().unwrap_or(root));
        // A folder above the definition is named to say where things are, not to be read whole.
        let is_apart = |path: &&Utf8Path| {
            !own.starts_with(path) && !own_dir.is_some_and(|dir| path.starts_with(dir))
        };
        for path in named::paths(words, dir.unwrap_or(root), root) {
            // A script may load those beside it.
            let is_script = !is_markdown(&path) && self.fs.kind(&path) == Some(FileKind::File);
            let folder = path.parent().filter(|_| is_script);
            for path in folder.into_iter().chain([&*path]).filter(is_apart) {
                let Ok(inside) = path.strip_prefix(root) else { continue };
                if !inside.iter().any(is_left_out) {
                    self.add_path(&format!("{PLUGIN_ROOT}{}", with_slashes(inside)), path);
                }
            }
        }
    }

    fn too_large(&self) -> Diagnostic {
        self.over_limit(&format!("{} MiB", REVIEW_BYTES >> 20))
    }

    fn over_limit(&self, limit: &str) -> Diagnostic {
        let problem = format!("it is over the limit of {limit}");
        Diagnostic::new(Code::ReviewLimit, problem).with_path(self.origin.path())
    }
}

/// A link that leads nowhere, or where it may not, has only its target to go by.
fn unless_broken(real: Result<Utf8PathBuf, Diagnostic>) -> Result<Option<Utf8PathBuf>, Diagnostic> {
    real.map(Some).or_else(|why| match why.code() {
        Code::LinkDangling | Code::LinkCycle | Code::LinkRefused => Ok(None),
        _ => Err(why),
    })
}

fn is_markdown(path: &Utf8Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("md"))
}

#[cfg(test)]
mod tests;
