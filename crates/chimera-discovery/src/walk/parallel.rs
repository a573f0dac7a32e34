//! Spreading the files of a large folder over a few threads.

use std::num::NonZeroUsize;
use std::panic::resume_unwind;
use std::sync::LazyLock;
use std::thread;

/// With fewer items than this for each thread, starting one costs more than it saves.
const ITEMS_PER_THREAD: usize = 128;
/// The work is system calls on one folder tree, which more threads only contend for.
const MOST_THREADS: usize = 4;

/// `items.iter().map(work)`, in order.
pub(super) fn map<T: Sync, R: Send>(items: &[T], work: impl Fn(&T) -> R + Sync) -> Vec<R> {
    static CORES: LazyLock<usize> =
        LazyLock::new(|| thread::available_parallelism().map_or(1, NonZeroUsize::get));
    let work = |share: &[T]| share.iter().map(&work).collect::<Vec<R>>();
    let wanted = (items.len() / ITEMS_PER_THREAD).min(MOST_THREADS);
    if wanted < 2 || *CORES < 2 {
        return work(items);
    }
    // The calling thread only waits, which leaves its core free for one of the others.
    thread::scope(|scope| {
        let shares = items.chunks(items.len().div_ceil(wanted.min(*CORES)));
        let start =
            |share| (share, thread::Builder::new().spawn_scoped(scope, move || work(share)));
        let started: Vec<_> = shares.map(start).collect();
        let results = started.into_iter().flat_map(|(share, thread)| match thread {
            Ok(thread) => thread.join().unwrap_or_else(|panic| resume_unwind(panic)),
            Err(_) => work(share),
        });
        results.collect()
    })
}
