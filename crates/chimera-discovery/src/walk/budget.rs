//! The memory that one scan may take.

use std::sync::atomic::{AtomicUsize, Ordering};

use chimera_model::limits::{HEADER_BYTES, SCAN_BYTES};

use super::weight::Weigh;
use crate::catalog::record::{Item, Record};

/// Nearly every real header is shorter than this.
const ORDINARY_HEADER: usize = 4096;
/// A longer one is slow to parse, however little of it is kept. Charging for that bounds the time.
const LONG_HEADER_FACTOR: usize = 16;

/// What is left of the budget. Only one thread spends it, so the order is always the same.
pub(super) struct Budget(AtomicUsize);

impl Budget {
    pub(super) fn new() -> Budget {
        Budget(SCAN_BYTES.into())
    }

    pub(super) fn left(&self) -> usize {
        self.0.load(Ordering::Relaxed)
    }

    pub(super) fn spend(&self, cost: usize) {
        self.0.store(self.left().saturating_sub(cost), Ordering::Relaxed);
    }
}

/// What keeping `record` costs, whether it was just read or came from the cache.
pub(super) fn cost(record: &Record) -> usize {
    let header = match &record.item {
        Item::Skill(skill) => {
            skill.header().source().len()
                + skill.sidecar().map_or(0, |sidecar| sidecar.source().len())
        }
        Item::Agent(agent) => agent.header().source().len(),
        Item::Refused(_) => record
            .version
            .map_or(0, |version| version.file.size().min(HEADER_BYTES as u64) as usize),
        Item::Alias(_) => 0,
    };
    // The catalog has a copy of each diagnostic.
    record.weight()
        + record.diagnostics.weight()
        + LONG_HEADER_FACTOR * header.saturating_sub(ORDINARY_HEADER)
}
