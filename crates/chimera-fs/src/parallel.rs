//! Spreading the files of a large folder over a few threads.

use std::num::NonZeroUsize;
use std::panic::resume_unwind;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Barrier, LazyLock};
use std::thread;

/// With fewer items than this for each thread, starting one costs more than it saves.
const ITEMS_PER_THREAD: usize = 128;
/// The work is system calls on one folder tree, which more threads only contend for.
const MOST_THREADS: usize = 4;
/// The other threads wait while the last batch is worked on, so batches are small.
const BATCH: usize = 8;

/// `items.iter().map(work)`, in order.
pub fn map<T: Sync, R: Send>(items: &[T], work: impl Fn(&T) -> R + Sync) -> Vec<R> {
    map_while(items, || true, work)
}

/// Like [`map`], for a prefix of `items` that goes at least as far as `has_room` stays true.
pub fn map_while<T: Sync, R: Send>(
    items: &[T],
    has_room: impl Fn() -> bool + Sync,
    work: impl Fn(&T) -> R + Sync,
) -> Vec<R> {
    spread(items, items.len() / ITEMS_PER_THREAD, BATCH, has_room, work)
}

/// Like [`map`], for a few items that each take long.
pub fn map_few<T: Sync, R: Send>(items: &[T], work: impl Fn(&T) -> R + Sync) -> Vec<R> {
    spread(items, items.len(), 1, || true, work)
}

/// Shares `items` among at most `threads`, each of which takes a `batch` at a time.
fn spread<T: Sync, R: Send>(
    items: &[T],
    threads: usize,
    batch: usize,
    has_room: impl Fn() -> bool + Sync,
    work: impl Fn(&T) -> R + Sync,
) -> Vec<R> {
    static CORES: LazyLock<usize> =
        LazyLock::new(|| thread::available_parallelism().map_or(1, NonZeroUsize::get));
    let wanted = threads.min(MOST_THREADS);
    if wanted < 2 || *CORES < 2 {
        return items.iter().take_while(|_| has_room()).map(work).collect();
    }
    let next = AtomicUsize::new(0);
    let take_batches = || {
        let numbers =
            std::iter::from_fn(|| has_room().then(|| next.fetch_add(1, Ordering::Relaxed)));
        let batches = numbers.map_while(|number| Some((number, items.chunks(batch).nth(number)?)));
        batches.map(|(number, batch)| (number, batch.iter().map(&work).collect())).collect()
    };
    // A new thread may be queued behind its parent for most of a scan, unless the parent sleeps
    // until it starts. A channel would not do, because its receiver spins.
    let started = Barrier::new(2);
    let help = || {
        started.wait();
        grow_heap();
        take_batches()
    };
    let mut batches = thread::scope(|scope| {
        // If a thread cannot be started, the others do its share.
        let start = |_| {
            let helper = thread::Builder::new().spawn_scoped(scope, help).ok()?;
            started.wait();
            Some(helper)
        };
        let helpers: Vec<_> = (1..wanted.min(*CORES)).filter_map(start).collect();
        let mut batches: Vec<(usize, Vec<R>)> = take_batches();
        for helper in helpers {
            batches.extend(helper.join().unwrap_or_else(|panic| resume_unwind(panic)));
        }
        batches
    });
    batches.sort_unstable_by_key(|(number, _)| *number);
    let mut all = Vec::with_capacity(items.len());
    batches.into_iter().for_each(|(_, results)| all.extend(results));
    all
}

/// Gives this thread about a mebibyte of heap, in a few steps.
///
/// glibc would grow it by a page at a time, each with a system call that holds up the other
/// threads. A block of 128 KiB or more would not come from the heap at all.
fn grow_heap() {
    if cfg!(all(target_os = "linux", target_env = "gnu")) {
        std::hint::black_box([(); 8].map(|()| Vec::<u8>::with_capacity(120 * 1024)));
    }
}
