//! Deciding whether a file needs to be read at all.

use std::io::{Cursor, Read};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, OnceLock};

use camino::{Utf8Path, Utf8PathBuf};
use chimera_fs::{FileKind, FileSystem, OpenFile, unreadable};
use chimera_model::limits::{SCAN_BYTES, SKILL_FILE_BYTES};
use chimera_model::{Code, Diagnostic, Origin, Review};

use super::budget::{self, Budget};
use super::cache::Snapshot;
use super::claims::Claims;
use crate::catalog::found::{Found, Version};
use crate::files::tree::child;
use crate::files::{links, text_link};
use crate::pin;
use crate::site::Site;

/// The files that a walk found, in ranking order, and the problems that belong to none of them.
pub(super) type Walked = (Vec<Arc<Found>>, Vec<Diagnostic>);

/// A file or folder as the walk reached it, and where it really is.
pub(super) struct Reached {
    pub(super) path: Utf8PathBuf,
    /// Absent where it would equal `path`.
    pub(super) real: Option<Utf8PathBuf>,
}

impl Reached {
    pub(super) fn real(&self) -> &Utf8Path {
        self.real.as_ref().unwrap_or(&self.path)
    }

    /// An entry of this folder that is no link.
    pub(super) fn child(&self, name: &str) -> Reached {
        let real = self.real.as_ref().map(|real| child(real, name));
        Reached { path: child(&self.path, name), real }
    }
}

/// Reads the files of one site, unless an earlier scan or an earlier site has done so.
pub(super) struct Reader<'a> {
    pub(super) fs: &'a dyn FileSystem,
    pub(super) site: &'a Site,
    pub(super) known: &'a Snapshot,
    pub(super) claims: &'a Claims,
    pub(super) budget: &'a Budget,
    /// The site's number in the scan.
    rank: usize,
    review: Review,
    parsed: AtomicUsize,
    cached: AtomicUsize,
    /// The entries that were passed over because the budget was spent, and the first of them.
    left_out: AtomicUsize,
    first_left_out: OnceLock<Utf8PathBuf>,
}

impl<'a> Reader<'a> {
    pub(super) fn new(
        fs: &'a dyn FileSystem,
        site: &'a Site,
        known: &'a Snapshot,
        claims: &'a Claims,
        budget: &'a Budget,
        rank: usize,
        review: Review,
    ) -> Reader<'a> {
        let (parsed, cached, left_out, first_left_out) = Default::default();
        Reader {
            fs,
            site,
            known,
            claims,
            budget,
            rank,
            review,
            parsed,
            cached,
            left_out,
            first_left_out,
        }
    }

    /// What `load` gives for the file at `path`, unless the budget is spent.
    pub(super) fn within_budget(
        &self,
        path: &Utf8Path,
        load: impl FnOnce() -> Arc<Found>,
    ) -> Option<Arc<Found>> {
        if self.budget.left() == 0 {
            self.leave_out(path, 1);
            return None;
        }
        let found = load();
        self.budget.spend(budget::cost(&found));
        Some(found)
    }

    /// Records that `count` entries, from `first` on, were not read.
    pub(super) fn leave_out(&self, first: &Utf8Path, count: usize) {
        self.left_out.fetch_add(count, Ordering::Relaxed);
        self.first_left_out.get_or_init(|| first.to_owned());
    }

    /// Says what was left out, if anything was.
    pub(super) fn limit_warning(&self) -> Option<Diagnostic> {
        let first = self.first_left_out.get()?;
        let problem = format!(
            "the scan has used its budget of {} MiB, so it left out {} of the entries here, from {} on",
            SCAN_BYTES >> 20,
            self.left_out.load(Ordering::Relaxed),
            first.strip_prefix(&self.site.dir).unwrap_or(first),
        );
        Some(Diagnostic::new(Code::ScanLimit, problem).with_path(&*self.site.dir))
    }

    /// How many files were parsed, and how many came from the cache.
    pub(super) fn counts(self) -> (usize, usize) {
        (self.parsed.into_inner(), self.cached.into_inner())
    }

    pub(super) fn origin(&self, file: &Reached) -> Origin {
        self.site.origin_of(file.path.clone(), file.real.clone())
    }

    /// Records a file that cannot be read. `name` is the best guess at its name.
    pub(super) fn refuse(&self, path: Utf8PathBuf, name: &str, reason: Diagnostic) -> Arc<Found> {
        let origin = self.site.origin_of(path, None);
        Arc::new(Found::refused(self.site.format.kind(), name, origin, reason))
    }

    /// What the file at `path` holds, of which `parse` gets at most `limit` bytes.
    ///
    /// `real` is known unless the file may be a link.
    pub(super) fn read_whole(
        &self,
        path: Utf8PathBuf,
        real: Option<Utf8PathBuf>,
        name: &str,
        limit: usize,
        parse: impl FnOnce(&[u8], Origin) -> Found,
    ) -> Arc<Found> {
        let (fs, origin) = (self.fs, &self.site.origin);
        let located = match real {
            Some(real) => {
                fs.metadata(&real).map(|it| (real, it)).map_err(|it| unreadable(&path, &it))
            }
            None => links::resolve_file(fs, &path, origin)
                .or_else(|_| links::resolve_any_file(fs, &path, origin)),
        };
        let (file, metadata) = match located {
            Ok((real, metadata)) => (Reached { path, real: Some(real) }, metadata),
            Err(reason) => return self.refuse(path, name, reason),
        };
        let version = Version { file: metadata, sidecar: None, bundle: None };
        self.read(
            file,
            version,
            None,
            || name.to_owned(),
            |file, size, opened| {
                let mut bytes = Vec::with_capacity(size.min(limit as u64) as usize + 1);
                let read = opened.take(limit as u64).read_to_end(&mut bytes);
                read.map_err(|error| unreadable(&file.path, &error))?;
                Ok(parse(&bytes, self.origin(file)))
            },
        )
    }

    /// What `file` holds, which may be `opened` already. Only if that is not known is `parse`
    /// called, with the file's size and contents. If it fails, the file is refused under `name`.
    pub(super) fn read(
        &self,
        mut file: Reached,
        mut version: Version,
        opened: Option<OpenFile<'a>>,
        name: impl FnOnce() -> String,
        parse: impl FnOnce(&Reached, u64, OpenFile<'a>) -> Result<Found, Diagnostic>,
    ) -> Arc<Found> {
        let (format, kind) = (self.site.format, self.site.format.kind());
        let known = |file: &Reached, version: &Version| {
            self.known.get(file.path.as_str(), file.real().as_str(), version)
        };
        let mut opened = opened.filter(|_| version.file.kind() == FileKind::File);
        let mut cached = known(&file, &version);
        // A text link is never cached or claimed, so a file that is either is no link.
        if cached.is_none()
            && text_link::fits(&version.file)
            && !self.claims.has_file(format, file.real())
        {
            match self.look_into(&mut file, &mut version, opened) {
                Ok(unread) => opened = unread,
                Err(reason) => return self.refuse(file.path, &name(), reason),
            }
            cached = known(&file, &version);
        }
        if !self.claims.file(format, file.real(), self.rank, &file.path) {
            // The ranking gives it the name of the file that it leads to.
            return Arc::new(Found::alias(kind, "".into(), self.origin(&file)));
        }
        if let Some(found) = cached
            && found.pin.as_ref().is_none_or(|pin| pin.is_current(self.fs))
        {
            self.cached.fetch_add(1, Ordering::Relaxed);
            return found;
        }
        let opened = opened.map_or_else(|| self.open(&file, &version), Ok);
        let parse = |opened| parse(&file, version.file.size(), opened);
        // A bundle is a third party's, even among the owner's skills.
        let is_pinned = self.review == Review::Required
            && (self.site.origin.is_third_party() || version.bundle.is_some());
        let found = opened.and_then(|it| {
            if is_pinned { self.parse_and_pin(&file, it, parse) } else { parse(it) }
        });
        Arc::new(match found {
            Ok(found) => {
                self.parsed.fetch_add(1, Ordering::Relaxed);
                Found { version: Some(version), ..found }
            }
            Err(reason) => Found::refused(kind, &name(), self.origin(&file), reason),
        })
    }

    /// Reads `file` once, so that what is parsed can be held against what is hashed.
    fn parse_and_pin(
        &self,
        file: &Reached,
        opened: OpenFile<'a>,
        parse: impl FnOnce(OpenFile<'a>) -> Result<Found, Diagnostic>,
    ) -> Result<Found, Diagnostic> {
        let mut bytes = Vec::new();
        let read = opened.take(SKILL_FILE_BYTES as u64 + 1).read_to_end(&mut bytes);
        read.map_err(|error| unreadable(&file.path, &error))?;
        let mut found = parse(Box::new(Cursor::new(bytes.clone())))?;
        pin::attach(self.fs, &mut found, Some(&bytes));
        Ok(found)
    }

    /// Points `file` and `version` at the target if the file is a text link.
    ///
    /// Any other file comes back as if unread, so that looking costs it nothing.
    fn look_into(
        &self,
        file: &mut Reached,
        version: &mut Version,
        opened: Option<OpenFile<'a>>,
    ) -> Result<Option<OpenFile<'a>>, Diagnostic> {
        let mut opened = opened.map_or_else(|| self.open(file, version), Ok)?;
        let size = version.file.size();
        let mut bytes = Vec::with_capacity(size as usize + 32);
        let read = opened.by_ref().take(size).read_to_end(&mut bytes);
        read.map_err(|error| unreadable(&file.path, &error))?;
        if text_link::target(self.fs, file.real(), &bytes).is_none() {
            return Ok(Some(Box::new(Cursor::new(bytes).chain(opened))));
        }
        let (real, metadata) = links::resolve_any_file(self.fs, &file.path, &self.site.origin)?;
        (file.real, version.file) = (Some(real), metadata);
        Ok(None)
    }

    fn open(&self, file: &Reached, version: &Version) -> Result<OpenFile<'a>, Diagnostic> {
        self.fs.open_regular(file.real(), &version.file).map_err(|it| it.with_path(&*file.path))
    }
}
