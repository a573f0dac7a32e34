//! Parsed files, kept from one scan to the next.

use std::hash::{Hash, Hasher};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};

use chimera_fs::{FileSystem, Way};
use chimera_model::Review;
use foldhash::{HashMap, HashMapExt};

use super::weight::Weigh;
use crate::catalog::record::{Record, Version};
use crate::site::Site;

const DEFAULT_BYTES: usize = 64 << 20;
/// Roughly what a site costs before it holds any file.
const SITE_BYTES: usize = 512;

/// A site on one file system. Two sandboxes may have different files at one path.
#[derive(Clone, Debug)]
pub(super) struct CacheKey {
    /// This keeps the address from being reused, without keeping the files alive.
    fs: Weak<dyn FileSystem>,
    site: Site,
    review: Review,
}

impl CacheKey {
    pub(super) fn new(fs: &Arc<dyn FileSystem>, site: &Site, review: Review) -> CacheKey {
        CacheKey { fs: Arc::downgrade(fs), site: site.clone(), review }
    }
}

impl PartialEq for CacheKey {
    fn eq(&self, other: &CacheKey) -> bool {
        self.fs.ptr_eq(&other.fs) && self.site == other.site && self.review == other.review
    }
}

impl Eq for CacheKey {}

impl Hash for CacheKey {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.site.hash(state);
    }
}

/// One site's files as the last scan left them. It is read without a lock.
#[derive(Debug, Default)]
pub(super) struct CachedSite(HashMap<Box<str>, Arc<Record>>);

impl CachedSite {
    pub(super) fn get(&self, way: &Way, version: &Version) -> Option<Arc<Record>> {
        let record = self.0.get(way.path().as_str())?;
        let same_file =
            record.origin().real_path().is_some_and(|real| real.as_str() == way.real().as_str());
        (same_file && version.is_unchanged_since(&record.version?)).then(|| Arc::clone(record))
    }

    pub(super) fn len(&self) -> usize {
        self.0.len()
    }
}

/// Parsed files, so that a repeated scan opens only what changed.
///
/// Clones share one store, so many projects and threads can use one cache. A
/// file is known by its path, modification time and size, and on Unix also by
/// its inode and change time. A file system of the host's gives its own revisions.
#[derive(Clone, Debug)]
pub struct Cache(Arc<Mutex<Store>>);

#[derive(Debug, Default)]
struct Store {
    capacity: usize,
    bytes: usize,
    clock: u64,
    sites: HashMap<CacheKey, Slot>,
}

#[derive(Debug)]
struct Slot {
    cached: Arc<CachedSite>,
    bytes: usize,
    last_used: u64,
}

impl Cache {
    /// A cache of about `bytes` at most. The folder scanned longest ago is dropped first.
    ///
    /// With 0, nothing is kept, which saves a little in a program that scans once.
    pub fn with_capacity(bytes: usize) -> Cache {
        Cache(Arc::new(Mutex::new(Store { capacity: bytes, ..Store::default() })))
    }

    /// An estimate of the bytes held.
    pub fn bytes(&self) -> usize {
        self.lock().bytes
    }

    fn lock(&self) -> MutexGuard<'_, Store> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(super) fn cached(&self, site: &CacheKey) -> Arc<CachedSite> {
        let store = &mut *self.lock();
        store.clock += 1;
        store.sites.get_mut(site).map_or_else(Arc::default, |slot| {
            slot.last_used = store.clock;
            Arc::clone(&slot.cached)
        })
    }

    /// Replaces all that is known of `site`, so files that are gone drop out.
    pub(super) fn replace(&self, site: CacheKey, files: &[Arc<Record>]) {
        if self.lock().capacity == 0 {
            return;
        }
        let mut cached = HashMap::with_capacity(files.len());
        let mut bytes = SITE_BYTES;
        for record in files.iter().filter(|record| record.version.is_some()) {
            if let Some(path) = record.origin().path() {
                bytes += record.weight();
                cached.insert(path.as_str().into(), Arc::clone(record));
            }
        }
        let store = &mut *self.lock();
        store.remove(&site);
        if cached.is_empty() || bytes > store.capacity {
            return;
        }
        while store.bytes + bytes > store.capacity
            && let Some((oldest, _)) = store.sites.iter().min_by_key(|(_, slot)| slot.last_used)
        {
            store.remove(&oldest.clone());
        }
        store.bytes += bytes;
        let slot = Slot { cached: Arc::new(CachedSite(cached)), bytes, last_used: store.clock };
        store.sites.insert(site, slot);
    }
}

impl Store {
    fn remove(&mut self, site: &CacheKey) {
        self.bytes -= self.sites.remove(site).map_or(0, |slot| slot.bytes);
    }
}

/// A cache of 64 MiB.
impl Default for Cache {
    fn default() -> Cache {
        Cache::with_capacity(DEFAULT_BYTES)
    }
}
