//! Spreading the files of a large folder over a few threads.

use std::num::NonZeroUsize;
use std::sync::LazyLock;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;
use std::time::Duration;

/// With fewer items than this for each thread, starting one costs more than it saves.
const ITEMS_PER_THREAD: usize = 128;
/// The work is system calls on one folder tree, which more threads only contend for.
const MOST_THREADS: usize = 4;
const BATCH: usize = 32;

/// `items.iter().map(work)`, in order.
pub(crate) fn map<T: Sync, R: Send>(
    items: &[T],
    work: impl Fn(&T) -> R + Sync,
) -> impl Iterator<Item = R> {
    static CORES: LazyLock<usize> =
        LazyLock::new(|| thread::available_parallelism().map_or(1, NonZeroUsize::get));
    let next = AtomicUsize::new(0);
    let take_batches = || {
        let mut done = Vec::new();
        loop {
            let number = next.fetch_add(1, Ordering::Relaxed);
            let Some(batch) = items.chunks(BATCH).nth(number) else { return done };
            done.push((number, batch.iter().map(&work).collect::<Vec<R>>()));
        }
    };
    let help = || {
        // Linux may leave a new thread on its parent's core for most of a scan, but wakes a sleeper on an idle one.
        if cfg!(target_os = "linux") {
            thread::sleep(Duration::from_micros(1));
        }
        take_batches()
    };
    let wanted = (items.len() / ITEMS_PER_THREAD).min(MOST_THREADS);
    let threads = if wanted > 1 { wanted.min(*CORES) } else { 1 };
    let mut batches = thread::scope(|scope| {
        // If a thread cannot be started, the others do its share.
        let helpers: Vec<_> = (1..threads)
            .filter_map(|_| thread::Builder::new().spawn_scoped(scope, help).ok())
            .collect();
        let mut batches = take_batches();
        for helper in helpers {
            batches.extend(helper.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
        }
        batches
    });
    batches.sort_unstable_by_key(|(number, _)| *number);
    batches.into_iter().flat_map(|(_, results)| results)
}

#[test]
fn results_keep_their_order() {
    let numbers: Vec<usize> = (0..5000).collect();
    assert!(map(&numbers, |number| *number).eq(0..5000));
}
