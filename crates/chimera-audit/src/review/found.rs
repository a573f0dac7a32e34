//! The third parties' definitions among what a walk found, each with what it asks for.

use chimera_config::Settings;
use chimera_discovery::steps::{self, Layout, Scanner};
use chimera_discovery::{Candidate, Outcome};
use chimera_fs::{links, parallel};
use chimera_model::{Ask, Diagnostic, Fingerprint, PLUGIN_ROOT};
use foldhash::HashSet;

use super::definition::{self, own_folder};
use super::files::Files;
use crate::view::Named;

/// A third party's file that is, or was meant as, a definition.
pub(super) struct Found {
    pub(super) candidate: Candidate,
    /// Its files, or why it cannot be approved.
    pub(super) fingerprint: Result<Fingerprint, Diagnostic>,
    pub(super) asks: Vec<Ask>,
    /// The scripts outside it that its hooks and snippets run.
    pub(super) named: Vec<Named>,
}

impl Found {
    /// Those among `candidates`. The reason goes to `gaps` for each that could not even be read.
    pub(super) fn among(
        candidates: Vec<Candidate>,
        scanner: &Scanner<'_>,
        settings: &Settings,
        gaps: &mut Vec<Diagnostic>,
    ) -> Vec<Found> {
        let (fs, texts) = (scanner.layout().fs, scanner.texts());
        let (mut found, mut in_memory) = (Vec::new(), HashSet::default());
        for candidate in candidates.into_iter().filter(|one| one.origin().is_third_party()) {
            let origin = candidate.origin();
            let fingerprint = match (candidate.fingerprint(), candidate.outcome(), origin.path()) {
                (Some(fingerprint), ..) => fingerprint.cloned().map_err(Clone::clone),
                // Another harness may load what is refused here.
                (None, Outcome::Rejected(_) | Outcome::Skipped(_), Some(path))
                    if candidate.record().was_read() =>
                {
                    steps::fingerprint(fs, texts, origin, own_folder(&candidate).unwrap_or(path))
                }
                // An entry that is refused is reviewed with the rest of its file.
                (None, Outcome::Rejected(reason), _) if origin.entry().is_none() => {
                    gaps.push(reason.clone());
                    continue;
                }
                (None, ..) => continue,
            };
            // What is in memory comes with both plans, and has no file to tell that by.
            let identity = || (candidate.kind(), candidate.name().clone(), origin.source().clone());
            if origin.path().is_some() || in_memory.insert(identity()) {
                found.push(Found { candidate, fingerprint, asks: Vec::new(), named: Vec::new() });
            }
        }
        let files = Files::new(fs, texts, found.iter().map(|found| &found.candidate));
        let asks = parallel::map(&found, |Found { candidate, fingerprint, .. }| {
            definition::asks(candidate, fingerprint.as_ref().ok(), &files, settings)
        });
        let with_asks = found.into_iter().zip(asks);
        with_asks.filter_map(|(found, asks)| Some(Found { asks: asks?, ..found })).collect()
    }

    /// The real files and folders that its approval covers.
    pub(super) fn covered(&self, layout: &Layout<'_>) -> Vec<String> {
        let origin = self.candidate.origin();
        let mut covered = Vec::new();
        if let Some((path, real)) = origin.own_file().zip(origin.real_path()) {
            let own = match own_folder(&self.candidate) {
                Some(dir) if path.as_str() == real.as_str() => Ok(dir.to_string()),
                Some(dir) => links::resolve(layout.fs, dir, origin).map(Into::into),
                None => Ok(real.to_string()),
            };
            covered.extend(own);
        }
        if let (Some(plugin), Ok(fingerprint)) = (origin.plugin(), &self.fingerprint) {
            let keys = fingerprint.own_files().map(|(key, _)| key);
            let keys = keys.chain(fingerprint.shared_folders().map(|(key, _)| key));
            let named = keys.filter_map(|key| key.strip_prefix(PLUGIN_ROOT));
            covered.extend(named.map(|below| plugin.dir().join(below).into_string()));
        }
        covered
    }
}
