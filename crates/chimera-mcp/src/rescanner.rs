//! Following changes on the disk.
//!
//! A thread scans now and then, so that a client can be told of a change. A request scans too,
//! unless there are so many skills that it would feel the wait, and nothing is plainly different.

use std::collections::HashSet;
use std::sync::{Arc, Mutex, PoisonError, Weak};
use std::time::{Duration, Instant};
use std::{io, thread};

use chimera_interop::{Code, Diagnostic, Harness, Interop};
use tokio::sync::watch;

use crate::snapshot::Snapshot;

/// Up to this many files, a repeated scan takes a few milliseconds.
const FEW_FILES: usize = 1000;
const SHORTEST_PAUSE: Duration = Duration::from_secs(2);
/// The thread rests this many times as long as a scan took.
const REST: u32 = 50;

pub(crate) type Reporter = Arc<dyn Fn(&Diagnostic) + Send + Sync>;

pub(crate) struct Rescanner {
    interop: Interop,
    except: Option<Harness>,
    report: Reporter,
    /// Receivers are woken only when the skills or the settings differ.
    latest: watch::Sender<Arc<Snapshot>>,
    /// Held during a scan, so that an older one never replaces a newer.
    scanning: Mutex<()>,
}

impl Rescanner {
    pub(crate) fn start(
        interop: Interop,
        except: Option<Harness>,
        report: Reporter,
    ) -> io::Result<Arc<Rescanner>> {
        let snapshot = Snapshot::scan(&interop, except, None);
        problems(&snapshot).for_each(&*report);
        let latest = watch::Sender::new(Arc::new(snapshot));
        let rescanner =
            Arc::new(Rescanner { interop, except, report, latest, scanning: Mutex::new(()) });
        let followed = Arc::downgrade(&rescanner);
        thread::Builder::new().spawn(move || follow(&followed))?;
        Ok(rescanner)
    }

    /// The skills to answer a request from.
    pub(crate) fn snapshot(&self) -> Arc<Snapshot> {
        let is_large = self.latest().catalog.candidates().len() > FEW_FILES;
        if is_large { self.recent() } else { self.scan() }
    }

    /// The last scan, unless something is plainly different.
    ///
    /// This is for the requests that a client starts with, since it goes on without a slow server.
    pub(crate) fn recent(&self) -> Arc<Snapshot> {
        let latest = self.latest();
        if latest.looks_current(&self.interop) { latest } else { self.scan() }
    }

    pub(crate) fn changes(&self) -> watch::Receiver<Arc<Snapshot>> {
        self.latest.subscribe()
    }

    fn latest(&self) -> Arc<Snapshot> {
        Arc::clone(&self.latest.borrow())
    }

    fn scan(&self) -> Arc<Snapshot> {
        let _turn = self.scanning.lock().unwrap_or_else(PoisonError::into_inner);
        let earlier = self.latest();
        let snapshot = Arc::new(Snapshot::scan(&self.interop, self.except, Some(&earlier)));
        let known: HashSet<&Diagnostic> = problems(&earlier).collect();
        problems(&snapshot).filter(|problem| !known.contains(problem)).for_each(&*self.report);
        // A denial in the settings takes the skills from the model, and leaves them served.
        let differs = snapshot.skills() != earlier.skills()
            || snapshot.catalog.settings() != earlier.catalog.settings();
        self.latest.send_if_modified(|latest| {
            *latest = Arc::clone(&snapshot);
            differs
        });
        snapshot
    }
}

/// What keeps the skills from being as the owner set them. One file's own faults are for `check`.
fn problems(snapshot: &Snapshot) -> impl Iterator<Item = &Diagnostic> {
    const CODES: [Code; 5] = [
        Code::ApprovalsUnreadable,
        Code::DisabledUnmatched,
        Code::PluginFileInvalid,
        Code::ScanLimit,
        Code::SwitchUnreadable,
    ];
    let of_the_scan =
        snapshot.catalog.diagnostics().iter().filter(|problem| CODES.contains(&problem.code()));
    snapshot.catalog.settings().diagnostics().iter().chain(of_the_scan)
}

/// Scans now and then, until the scanner is dropped.
fn follow(rescanner: &Weak<Rescanner>) {
    let mut pause = SHORTEST_PAUSE;
    while let Some(snapshot) = rescanner.upgrade().map(|rescanner| rescanner.latest()) {
        // Building the index here spares the next search the wait.
        snapshot.index();
        drop(snapshot);
        thread::sleep(pause);
        let start = Instant::now();
        let Some(rescanner) = rescanner.upgrade() else { return };
        rescanner.scan();
        pause = SHORTEST_PAUSE.max(start.elapsed() * REST);
    }
}
