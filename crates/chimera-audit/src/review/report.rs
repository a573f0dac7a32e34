//! Reviewing, approving and revoking: what is on the disk, set against the record.

use std::collections::HashSet;

use chimera_config::{Actor, Approved, ApprovedSet};
use chimera_discovery::Candidate;
use chimera_discovery::steps::Scanner;
use chimera_fs::parallel;
use chimera_model::{Ask, Cause, Fingerprint, Origin, Refusal};

use super::definition;
use super::files::Files;
use super::inventory::Inventory;
use crate::audit::Audit;
use crate::view::{
    ElsewhereEntry, ReviewItem, ReviewReport, ReviewStatus, Revocation, RevokedEntry,
};

impl Audit<'_> {
    /// What each third-party definition asks for, and whether it is approved. Nothing is run.
    ///
    /// This reads every harness's folders and the whole project, whatever is switched on, and blocks.
    pub fn review(&self) -> ReviewReport {
        let (settings, fs) = (self.config.load(), &**self.discovery.file_system());
        let scanner = &Scanner::new(self.discovery);
        let mut diagnostics = settings.diagnostics().to_vec();
        let path = ApprovedSet::path(self.config.host(), self.config.environment());
        let record = path.map(|path| ApprovedSet::read(fs, &path));
        let record = record.and_then(|read| read.map_err(|why| diagnostics.push(why)).ok());
        let (record, inventory) =
            (record.unwrap_or_default(), Inventory::of(self.discovery, scanner, &settings));
        diagnostics.extend(inventory.cut_short);

        let files = Files::new(fs, scanner.texts(), &inventory.candidates);
        let mut items = parallel::map(&inventory.candidates, |candidate| {
            self.item(candidate, definition::asks(candidate, &files, &settings), &record)
        });
        items.sort_by_key(|item| {
            (item.status, item.asks.is_empty(), item.asks.first().map(Ask::kind))
        });
        let elsewhere = inventory.elsewhere.into_iter();
        let mut elsewhere: Vec<_> =
            elsewhere.map(|(source, ask)| ElsewhereEntry { ask, source }).collect();
        elsewhere.sort_by_key(|entry| entry.ask.kind());
        let project = self.discovery.project();
        let project =
            self.discovery.file_system().resolve(project).unwrap_or_else(|_| project.into());
        ReviewReport { items, elsewhere, diagnostics, project }
    }

    /// Approves the items of `report` exactly as they were reviewed, and marks them so.
    ///
    /// One with a `problem` stays pending. Only the owner may approve. This blocks on the disk.
    pub fn approve(&self, actor: Actor, report: &mut ReviewReport) -> Result<(), Refusal> {
        let pending = report.items.iter().filter(|item| item.is_pending());
        self.config.approve(actor, pending.filter_map(|item| item.approval.clone()))?;
        for item in report.items.iter_mut().filter(|item| item.approval.is_some()) {
            item.status = ReviewStatus::Approved;
        }
        Ok(())
    }

    /// Takes back the approvals of what `names` [mean](ReviewReport::only). This blocks on the disk.
    ///
    /// A name or source that is no longer here is looked for in the record. A bridge may do this too.
    pub fn revoke(&self, names: &[impl AsRef<str>]) -> Result<Revocation, Refusal> {
        let report = self.review();
        let (mut here, mut gone) = (Vec::new(), Vec::new());
        for name in names.iter().map(AsRef::as_ref) {
            let meant = report.meant_by(name);
            gone.extend(meant.is_empty().then_some(name));
            here.extend(meant.into_iter().flat_map(|at| &report.items[at].history));
        }
        let bears = |entry: &Approved, name: &str| {
            entry.name() == name || entry.name().bare() == *name || entry.source() == name
        };
        let removed = self
            .config
            .revoke(|entry| here.contains(&entry) || gone.iter().any(|name| bears(entry, name)))?;
        // A slip in one name must not pass for a revocation.
        if let Some(name) = gone.iter().find(|name| !removed.iter().any(|entry| bears(entry, name)))
        {
            let refusal = report.not_found(name);
            if removed.is_empty() {
                return Err(refusal);
            }
            let message = format!("{refusal}; the other names were revoked");
            return Err(Refusal::new(Cause::NotFound, message));
        }
        let entry = |entry: &Approved| RevokedEntry {
            kind: entry.kind(),
            name: entry.name().clone(),
            source: entry.source().to_owned(),
            digest: entry.fingerprint().digest(),
        };
        Ok(Revocation {
            revoked: removed.iter().map(entry).collect(),
            diagnostics: report.diagnostics,
        })
    }

    fn item(&self, candidate: &Candidate, asks: Vec<Ask>, record: &ApprovedSet) -> ReviewItem {
        let (kind, name, origin) = (candidate.kind(), candidate.name(), candidate.origin());
        let files = candidate.fingerprint().and_then(Result::ok);

        let is_current = |entry: &Approved| Some(entry.fingerprint()) == files;
        let entries = record.of(kind, origin.source(), name).iter();
        let history: Vec<Approved> = entries
            .filter(|entry| is_current(entry) || self.is_about(entry, origin))
            .cloned()
            .collect();
        let (status, earlier) =
            match history.iter().max_by_key(|entry| entry.path() == origin.path()) {
                _ if history.iter().any(is_current) => (ReviewStatus::Approved, None),
                None => (ReviewStatus::New, None),
                earlier => (ReviewStatus::Changed, earlier),
            };
        let new_asks = earlier.map(|earlier| {
            let known: HashSet<&String> = earlier.asks().iter().collect();
            asks.iter().filter(|ask| !known.contains(&ask.to_string())).cloned().collect()
        });
        let approval = files.map(|files| {
            let asks = asks.iter().map(Ask::to_string).collect();
            Approved::new(kind, name.clone(), origin, files.clone()).with_asks(asks)
        });
        let changes = earlier.zip(files).map(|(old, new)| changes(old.fingerprint(), new));
        ReviewItem {
            kind,
            name: name.clone(),
            scope: origin.scope(),
            source: origin.source().clone(),
            path: origin.path().map(Into::into),
            status,
            digest: files.map(Fingerprint::digest),
            problem: candidate.fingerprint().and_then(Result::err).cloned(),
            changes: changes.unwrap_or_default(),
            new_asks: new_asks.unwrap_or_default(),
            asks,
            approval,
            history,
        }
    }

    /// Whether `entry` is about the file at `origin`, and not a namesake in another repository.
    fn is_about(&self, entry: &Approved, origin: &Origin) -> bool {
        let Some((then, now)) = entry.path().zip(origin.path()) else {
            return entry.path() == origin.path();
        };
        match origin.plugin() {
            // Each version of a plugin has a folder of its own.
            Some(plugin) => now.strip_prefix(plugin.dir()).is_ok_and(|below| then.ends_with(below)),
            None => then == now || self.discovery.file_system().is_missing(then),
        }
    }
}

fn changes(old: &Fingerprint, new: &Fingerprint) -> Vec<String> {
    let present = new.files().filter_map(|(file, digest)| match old.get(file) {
        None => Some(format!("added {file}")),
        Some(earlier) => (earlier != digest).then(|| format!("changed {file}")),
    });
    let removed = old.files().filter(|(file, _)| new.get(file).is_none());
    present.chain(removed.map(|(file, _)| format!("removed {file}"))).collect()
}
