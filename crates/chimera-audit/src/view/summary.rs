use std::cmp::Reverse;
use std::collections::BTreeMap;

use chimera_model::{Ask, AskKind, Source};
use serde::Serialize;

use super::review::{ReviewReport, ReviewStatus};

/// What one source of a review comes to.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct SourceSummary {
    /// Its label.
    pub source: Source,
    /// How many of its definitions have each status.
    pub definitions: BTreeMap<ReviewStatus, usize>,
    /// How often it asks for each kind of thing. Named tools narrow an agent, and are not counted.
    pub asks: BTreeMap<AskKind, usize>,
}

/// When a source's files take effect.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Timing {
    /// As soon as a harness is started at the top of the repository.
    Immediate,
    /// Only once they are copied, or a harness is started in a folder below the top.
    Dormant,
}

impl Timing {
    fn of(source: &Source) -> Timing {
        match source.as_str().strip_prefix("./") {
            Some(path) if path.contains('/') && !path.starts_with('.') => Timing::Dormant,
            None if source.as_str() == "templates" => Timing::Dormant,
            _ => Timing::Immediate,
        }
    }
}

impl SourceSummary {
    /// Lower for a source that needs attention sooner.
    fn rank(&self) -> impl Ord + use<> {
        let is_changed = self.definitions.contains_key(&ReviewStatus::Changed);
        let asks: Vec<_> = AskKind::ALL.iter().map(|kind| self.asks.get(kind).copied()).collect();
        (Reverse(is_changed), Timing::of(&self.source), Reverse(asks))
    }
}

impl ReviewReport {
    /// Sums the report up by source, in order of attention.
    ///
    /// Sources that have changed come first, and then those that take effect at the top of the
    /// repository. Within these, they go by how often they ask for each kind, earlier kinds first.
    pub fn by_source(&self) -> Vec<SourceSummary> {
        let items = self.items.iter().map(|item| (&item.source, Some(item.status), &item.asks[..]));
        let files = self
            .elsewhere
            .iter()
            .map(|entry| (&entry.source, None, std::slice::from_ref(&entry.ask)));
        let mut sources = BTreeMap::new();
        for (source, status, asks) in items.chain(files) {
            let summary = sources.entry(source.as_str()).or_insert_with(|| SourceSummary {
                source: source.clone(),
                definitions: BTreeMap::new(),
                asks: BTreeMap::new(),
            });
            if let Some(status) = status {
                *summary.definitions.entry(status).or_default() += 1;
            }
            for kind in asks.iter().map(Ask::kind).filter(|kind| *kind != AskKind::Tool) {
                *summary.asks.entry(kind).or_default() += 1;
            }
        }
        let mut sources: Vec<_> = sources.into_values().collect();
        sources.sort_by_cached_key(SourceSummary::rank);
        sources
    }
}
