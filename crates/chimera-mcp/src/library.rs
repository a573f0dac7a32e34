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

use crate::shelf::Shelf;

/// Up to this many files, a repeated scan takes a few milliseconds.
const FEW_FILES: usize = 1000;
const SHORTEST_PAUSE: Duration = Duration::from_secs(2);
/// The thread rests this many times as long as a scan took.
const REST: u32 = 50;

pub(crate) type Reporter = fn(&Diagnostic);

pub(crate) struct Library {
    interop: Interop,
    except: Option<Harness>,
    report: Reporter,
    /// Receivers are woken only when the skills differ.
    latest: watch::Sender<Arc<Shelf>>,
    /// Held during a scan, so that an older one never replaces a newer.
    scanning: Mutex<()>,
}

impl Library {
    pub(crate) fn open(
        interop: Interop,
        except: Option<Harness>,
        report: Reporter,
    ) -> io::Result<Arc<Library>> {
        let shelf = Shelf::scan(&interop, except, None);
        problems(&shelf).for_each(report);
        let latest = watch::Sender::new(Arc::new(shelf));
        let library =
            Arc::new(Library { interop, except, report, latest, scanning: Mutex::new(()) });
        let followed = Arc::downgrade(&library);
        thread::Builder::new().spawn(move || follow(&followed))?;
        Ok(library)
    }

    /// The skills to answer a request from.
    pub(crate) fn shelf(&self) -> Arc<Shelf> {
        let latest = self.latest();
        let is_large = latest.catalog.candidates().len() > FEW_FILES;
        if is_large && latest.looks_current(&self.interop) { latest } else { self.scan() }
    }

    pub(crate) fn changes(&self) -> watch::Receiver<Arc<Shelf>> {
        self.latest.subscribe()
    }

    fn latest(&self) -> Arc<Shelf> {
        Arc::clone(&self.latest.borrow())
    }

    fn scan(&self) -> Arc<Shelf> {
        let _turn = self.scanning.lock().unwrap_or_else(PoisonError::into_inner);
        let earlier = self.latest();
        let shelf = Arc::new(Shelf::scan(&self.interop, self.except, Some(&earlier)));
        let known: HashSet<&Diagnostic> = problems(&earlier).collect();
        problems(&shelf).filter(|problem| !known.contains(problem)).for_each(self.report);
        let differs = shelf.skills() != earlier.skills();
        self.latest.send_if_modified(|latest| {
            *latest = Arc::clone(&shelf);
            differs
        });
        shelf
    }
}

/// What keeps the skills from being as the owner set them. One file's own faults are for `check`.
fn problems(shelf: &Shelf) -> impl Iterator<Item = &Diagnostic> {
    const CODES: [Code; 5] = [
        Code::ApprovalsUnreadable,
        Code::DisabledUnmatched,
        Code::PluginFileInvalid,
        Code::ScanLimit,
        Code::SwitchUnreadable,
    ];
    let of_the_scan =
        shelf.catalog.diagnostics().iter().filter(|problem| CODES.contains(&problem.code()));
    shelf.catalog.settings().diagnostics().iter().chain(of_the_scan)
}

/// Scans now and then, until the library is dropped.
fn follow(library: &Weak<Library>) {
    let mut pause = SHORTEST_PAUSE;
    while let Some(shelf) = library.upgrade().map(|library| library.latest()) {
        // Building the index here spares the next search the wait.
        shelf.index();
        drop(shelf);
        thread::sleep(pause);
        let start = Instant::now();
        let Some(library) = library.upgrade() else { return };
        library.scan();
        pause = SHORTEST_PAUSE.max(start.elapsed() * REST);
    }
}
