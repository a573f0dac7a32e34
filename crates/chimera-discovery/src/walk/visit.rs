//! Reading the files of one site, unless the cache or another way to them has done so.

use std::io::{Cursor, Read};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, OnceLock};

use camino::{Utf8Path, Utf8PathBuf};
use chimera_fs::{File, FileSystem, Lookup, OpenFile, Way, unreadable};
use chimera_model::limits::{SCAN_BYTES, SKILL_FILE_BYTES};
use chimera_model::{Code, Diagnostic, Origin, Review};

use super::budget::{self, Budget};
use super::cache::CachedSite;
use super::claims::Claims;
use super::records::Records;
use crate::catalog::record::{Record, Version};
use crate::files::texts::Texts;
use crate::pin;
use crate::site::Site;
use crate::skill::bundle::Bundle;

/// The files that a walk found, in ranking order, and the problems that belong to none of them.
pub(super) type Walked = (Vec<Arc<Record>>, Vec<Diagnostic>);

/// One site, while it is walked.
pub(super) struct Visit<'a> {
    pub(super) fs: &'a dyn FileSystem,
    pub(super) site: &'a Site,
    /// The site's number in the scan.
    pub(super) rank: usize,
    pub(super) review: Review,
    pub(super) cached: &'a CachedSite,
    pub(super) records: &'a Records,
    pub(super) texts: &'a Texts<'a>,
    pub(super) claims: &'a Claims,
    pub(super) budget: &'a Budget,
    pub(super) tally: Tally,
}

/// What became of the files of one site.
///
/// Every thread writes it, so it shares no cache line with the fields that every thread reads.
#[derive(Default)]
#[repr(align(128))]
pub(super) struct Tally {
    pub(super) parsed: AtomicUsize,
    pub(super) cached: AtomicUsize,
    /// The entries that were passed over because the budget was spent, and the first of them.
    left_out: AtomicUsize,
    first_left_out: OnceLock<Utf8PathBuf>,
}

impl<'a> Visit<'a> {
    /// What `load` gives for the file at `way`, unless the budget is spent.
    pub(super) fn within_budget(
        &self,
        way: Way,
        load: impl FnOnce(Way) -> Arc<Record>,
    ) -> Option<Arc<Record>> {
        if self.budget.left() == 0 {
            self.leave_out(way.path(), 1);
            return None;
        }
        let record = load(way);
        self.budget.spend(budget::cost(&record));
        Some(record)
    }

    /// Records that `count` entries, from `first` on, were not read.
    pub(super) fn leave_out(&self, first: &Utf8Path, count: usize) {
        self.tally.left_out.fetch_add(count, Ordering::Relaxed);
        self.tally.first_left_out.get_or_init(|| first.to_owned());
    }

    /// Says what was left out, if anything was.
    pub(super) fn limit_warning(&self) -> Option<Diagnostic> {
        let first = self.tally.first_left_out.get()?;
        let problem = format!(
            "the scan has used its budget of {} MiB, so it left out {} of the entries here, from {} on",
            SCAN_BYTES >> 20,
            self.tally.left_out.load(Ordering::Relaxed),
            first.strip_prefix(&self.site.dir).unwrap_or(first),
        );
        Some(Diagnostic::new(Code::ScanLimit, problem).with_path(&*self.site.dir))
    }

    /// Records a file that cannot be read. `name` is the best guess at its name.
    pub(super) fn refuse(&self, path: &Utf8Path, name: &str, reason: Diagnostic) -> Arc<Record> {
        let origin = self.site.origin.clone().with_path(path);
        Arc::new(Record::refused(self.site.format.kind(), name, origin, reason))
    }

    /// What stands for the file at `way`, if it is read by another way.
    pub(super) fn met_before(&self, way: &Way) -> Option<Arc<Record>> {
        let is_anothers =
            || self.yields(way) || self.claims.is_outranked(self.site.format, way, self.rank);
        self.records.get(self.fs, self.site, way).or_else(|| is_anothers().then(|| self.alias(way)))
    }

    /// A bundle is never left to another site, because its approval holds only under its own label.
    fn yields(&self, way: &Way) -> bool {
        let is_bundle = || {
            self.site.rules.conventions.has_bundle_records
                && way.path().parent().is_some_and(|dir| Bundle::of(self.fs, dir).is_some())
        };
        self.site.yields.as_ref().is_some_and(|dir| way.real().starts_with(dir)) && !is_bundle()
    }

    /// The ranking gives an alias the name of the file that it leads to.
    fn alias(&self, way: &Way) -> Arc<Record> {
        Arc::new(Record::alias(self.site.format.kind(), "".into(), way.origin(&self.site.origin)))
    }

    /// Looks up the file at `way`, which is an entry of a folder. Gives `None` if there is none.
    pub(super) fn find_file(&self, way: &mut Way) -> Result<Option<File<'a>>, Diagnostic> {
        // With nothing cached, the file has to be read in any case.
        let lookup = if self.cached.len() == 0 { Lookup::Open } else { Lookup::Describe };
        way.find_file(self.fs, &self.site.origin, lookup)
    }

    /// What the file at `way` holds, of which `parse` gets at most `limit` bytes.
    pub(super) fn read_whole(
        &self,
        mut way: Way,
        name: &str,
        limit: usize,
        parse: impl FnOnce(&[u8], Origin) -> Record,
    ) -> Arc<Record> {
        let file = match way.locate_file(self.fs, &self.site.origin) {
            Ok(file) => file,
            Err(reason) => return self.refuse(way.path(), name, reason),
        };
        if let Some(record) = self.met_before(&way) {
            return record;
        }
        let version = Version { file: file.metadata(), sidecar: None, bundle: None };
        let parse = |way: &Way, size: u64, opened: OpenFile<'a>| {
            let bytes = read_at_most(limit, size, opened, way)?;
            Ok(parse(&bytes, way.origin(&self.site.origin)))
        };
        self.read(way, file, version, || name.to_owned(), parse)
    }

    /// What `file` holds. Only if that is not known is `parse` called, with the file's size and
    /// contents. If that fails, the file is refused under `name`.
    pub(super) fn read(
        &self,
        mut way: Way,
        mut file: File<'a>,
        mut version: Version,
        name: impl FnOnce() -> String,
        parse: impl FnOnce(&Way, u64, OpenFile<'a>) -> Result<Record, Diagnostic>,
    ) -> Arc<Record> {
        let mut cached = self.cached.get(&way, &version);
        // A text link is never cached, so a file that is needs no look.
        if cached.is_none() {
            if let Err(reason) = file.follow_text_link(&mut way, &self.site.origin) {
                return self.refuse(way.path(), &name(), reason);
            }
            if file.metadata() != version.file {
                version.file = file.metadata();
                if let Some(record) = self.met_before(&way) {
                    return record;
                }
                cached = self.cached.get(&way, &version);
            }
        }
        if !self.claims.file(self.site.format, &way, self.rank) {
            return self.alias(&way);
        }
        if let Some(record) = cached
            && record.pin.as_ref().is_none_or(|pin| pin.is_current(self.fs, &self.texts.folders))
        {
            self.tally.cached.fetch_add(1, Ordering::Relaxed);
            return record;
        }

        match self.parse_and_pin(&way, file, &version, parse) {
            Ok(record) => {
                self.tally.parsed.fetch_add(1, Ordering::Relaxed);
                Arc::new(Record { version: Some(version), ..record })
            }
            Err(reason) => {
                let origin = way.origin(&self.site.origin);
                Arc::new(Record::refused(self.site.format.kind(), &name(), origin, reason))
            }
        }
    }

    /// Under review the file is read whole, so that the very bytes that are parsed are hashed.
    fn parse_and_pin(
        &self,
        way: &Way,
        mut file: File<'a>,
        version: &Version,
        parse: impl FnOnce(&Way, u64, OpenFile<'a>) -> Result<Record, Diagnostic>,
    ) -> Result<Record, Diagnostic> {
        let (size, opened) = (version.file.size(), file.open(way)?);
        // A bundle is a third party's, even among the owner's skills.
        let is_third_partys = self.site.origin.is_third_party() || version.bundle.is_some();
        if self.review != Review::Required || !is_third_partys {
            return parse(way, size, opened);
        }
        let bytes = read_at_most(SKILL_FILE_BYTES + 1, size, opened, way)?;
        let mut record = parse(way, size, Box::new(Cursor::new(bytes.clone())))?;
        pin::attach(self.fs, self.texts, &mut record, Some(&bytes));
        // A file behind a link may be read again where it really lies.
        if way.real() != way.path() && bytes.len() <= SKILL_FILE_BYTES {
            self.texts.keep(way.real(), bytes.into());
        }
        Ok(record)
    }
}

/// Up to `limit` bytes of a file that had `size` when it was looked up.
pub(super) fn read_at_most(
    limit: usize,
    size: u64,
    opened: OpenFile<'_>,
    way: &Way,
) -> Result<Vec<u8>, Diagnostic> {
    let mut bytes = Vec::with_capacity(size.min(limit as u64) as usize + 1);
    let read = opened.take(limit as u64).read_to_end(&mut bytes);
    read.map_err(|error| unreadable(way.path(), &error))?;
    Ok(bytes)
}
