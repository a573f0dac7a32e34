//! Setting a definition or a file against the record.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use camino::Utf8Path;
use chimera_config::{Approved, Label};
use chimera_model::{Ask, AskKind, Digest, Fingerprint, Plugin};
use foldhash::{HashMap, HashSet};

use super::elsewhere::{ReviewedFile, place_of};
use super::found::Found;
use super::history::History;
use crate::view::{ElsewhereEntry, Named, ReviewItem, ReviewStatus};

pub(super) fn item(found: &Found, history: &History<'_>) -> ReviewItem {
    let Found { candidate, fingerprint, asks, named } = found;
    let (kind, name, origin) = (candidate.kind(), candidate.name(), candidate.origin());
    let (label, files) = (Label::of_definition(kind, name, origin), fingerprint.as_ref().ok());
    let is_approved =
        files.is_some_and(|files| history.record.approves(&label, files.digest(), origin.path()));
    let earlier = history.earlier(&label, origin.path());
    // An approval of this very content that does not hold has been revoked here.
    let earlier = earlier.filter(|earlier| !is_approved && Some(&earlier.fingerprint) != files);
    let new_asks = earlier.map(|earlier| {
        let known: HashSet<&String> = earlier.asks.iter().collect();
        asks.iter().filter(|ask| !known.contains(&ask.to_string())).cloned().collect()
    });
    let approval = files.map(|files| Approved {
        asks: asks.iter().map(Ask::to_string).collect(),
        ..Approved::new(label, origin.path(), files.clone())
    });
    let changes = earlier.zip(files).map(|(old, new)| changes(&old.fingerprint, new));
    ReviewItem {
        kind,
        name: name.clone(),
        scope: origin.scope(),
        source: origin.source().clone(),
        path: origin.path().map(Into::into),
        status: match earlier {
            _ if is_approved => ReviewStatus::Approved,
            Some(_) => ReviewStatus::Changed,
            None => ReviewStatus::New,
        },
        digest: files.map(Fingerprint::digest),
        problem: fingerprint.as_ref().err().cloned(),
        changes: changes.unwrap_or_default(),
        new_asks: new_asks.unwrap_or_default(),
        asks: asks.clone(),
        approval,
        place: origin.path().or(origin.plugin().map(Plugin::dir)).map(Into::into),
        named: named.clone(),
    }
}

fn changes(old: &Fingerprint, new: &Fingerprint) -> Vec<String> {
    let present = new.files().filter_map(|(file, digest)| match old.get(&file) {
        None => Some(format!("added {file}")),
        Some(earlier) => (earlier != digest).then(|| format!("changed {file}")),
    });
    let removed = old.files().filter(|(file, _)| new.get(file).is_none());
    present.chain(removed.map(|(file, _)| format!("removed {file}"))).collect()
}

/// The entries of all `files`. One whose script is new or changed has changed with it.
pub(super) fn entries(files: Vec<ReviewedFile>, history: &History<'_>) -> Vec<ElsewhereEntry> {
    let mut entries = Vec::from_iter(files.into_iter().flat_map(|file| entries_of(file, history)));
    let pending = entries.iter().filter(|entry| entry.is_pending()).map(|entry| entry.file.clone());
    let (pending, mut known) = (HashSet::from_iter(pending), HashMap::default());
    for entry in entries.iter_mut().filter(|entry| !entry.is_pending()) {
        let has_changed = |named: &Named| {
            *known
                .entry(named.as_ptr())
                .or_insert_with(|| named.iter().any(|file| pending.contains(file)))
        };
        if entry.named.iter().any(has_changed) {
            entry.status = ReviewStatus::Changed;
        }
    }
    entries.sort_by_key(|entry| entry.ask.kind());
    entries
}

fn entries_of(file: ReviewedFile, history: &History<'_>) -> Vec<ElsewhereEntry> {
    let ReviewedFile { source, label, path, entries, parts } = file;
    // Any project may have a file of this name, so one that asks for nothing answers only to its own past.
    let is_own = |earlier: &&Approved| !entries.is_empty() || earlier.path.as_ref() == Some(&path);
    let earlier = history.earlier(&label, Some(&path)).filter(is_own);
    let fingerprint = parts.map(|parts| Fingerprint::new(parts, BTreeMap::new()));
    let approval =
        fingerprint.map(|parts| Arc::new(Approved::new(label.clone(), Some(&path), parts)));
    let label = Arc::new(label);
    let is_approved = approval.as_ref().is_some_and(|wanted| history.record.has(wanted));
    let difference = match (earlier, &approval) {
        (Some(old), Some(new)) if !is_approved && old.fingerprint != new.fingerprint => {
            Some(Difference::new(&old.fingerprint, &new.fingerprint))
        }
        _ => None,
    };
    let new_entry = |ask, status, named| ElsewhereEntry {
        ask,
        source: source.clone(),
        status,
        digest: approval.as_ref().map(|approval| approval.fingerprint.digest()),
        file: path.clone(),
        label: Arc::clone(&label),
        approval: approval.clone(),
        named,
    };

    let (mut shown, mut seen, mut explained) = (Vec::new(), HashSet::default(), HashSet::default());
    for entry in entries {
        let status = match &difference {
            _ if is_approved => ReviewStatus::Approved,
            Some(difference) => difference.status(&entry.part),
            None => ReviewStatus::New,
        };
        explained
            .extend((status != ReviewStatus::Approved).then(|| place_of(&entry.part).to_owned()));
        if seen.insert((entry.ask.clone(), entry.part)) {
            shown.push(new_entry(entry.ask, status, entry.named));
        }
    }
    let asks = difference.iter().flat_map(|difference| difference.unexplained(&explained, &path));
    shown.extend(asks.map(|ask| new_entry(ask, ReviewStatus::Changed, Vec::new())));
    shown
}

/// How the parts of a file differ from those that were approved.
struct Difference<'a> {
    old: &'a Fingerprint,
    new: &'a Fingerprint,
    /// The places that have lost a value, and those that have gained one.
    lost: BTreeSet<&'a str>,
    gained: BTreeSet<&'a str>,
}

impl<'a> Difference<'a> {
    fn new(old: &'a Fingerprint, new: &'a Fingerprint) -> Difference<'a> {
        let only_in = |one: &'a Fingerprint, other: &Fingerprint| {
            let is_own = |&(key, digest): &(&str, Digest)| other.get(key) != Some(digest);
            one.own_files().filter(is_own).map(|(key, _)| place_of(key)).collect()
        };
        Difference { old, new, lost: only_in(old, new), gained: only_in(new, old) }
    }

    fn status(&self, part: &str) -> ReviewStatus {
        if self.old.get(part) == self.new.get(part) {
            ReviewStatus::Approved
        } else if self.lost.contains(place_of(part)) {
            ReviewStatus::Changed
        } else {
            ReviewStatus::New
        }
    }

    /// A line for each place that has changed and has no line to show it, such as a list of denials.
    fn unexplained(&self, explained: &HashSet<String>, path: &Utf8Path) -> Vec<Ask> {
        let places = self.lost.union(&self.gained).filter(|place| !explained.contains(**place));
        let line = |place: &&str| match (self.lost.contains(place), self.gained.contains(place)) {
            (true, false) => format!("{place} has lost something that it had"),
            _ => format!("{place} has changed"),
        };
        places.map(|place| Ask::new(AskKind::Setting, line(place), Some(path))).collect()
    }
}
