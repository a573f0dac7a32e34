//! The second step of a scan: from one folder to its candidates.
//!
//! A walk knows its [`Site`] and the file system, and nothing of the plan or the ranking.

mod agents;
pub(crate) mod cache;
mod claims;
mod commands;
mod parallel;
mod reader;
mod skill_head;
mod skills;
mod weight;

use std::sync::Arc;

use chimera_fs::FileSystem;

use self::cache::{Cache, CacheKey};
use self::claims::Claims;
use self::reader::Reader;
use crate::findings::Findings;
use crate::links;
use crate::place::PlaceState;
use crate::site::{Format, Site};

/// Walks the sites of one scan, and reads each file once however many of them lead to it.
pub(crate) struct Walker<'a> {
    fs: &'a Arc<dyn FileSystem>,
    cache: &'a Cache,
    max_agent_files: usize,
    claims: Claims,
}

impl<'a> Walker<'a> {
    pub(crate) fn new(
        fs: &'a Arc<dyn FileSystem>,
        cache: &'a Cache,
        max_agent_files: usize,
    ) -> Walker<'a> {
        Walker { fs, cache, max_agent_files, claims: Claims::default() }
    }

    /// Adds `site` and what it holds to `findings`.
    pub(crate) fn walk(&self, site: &Site, findings: &mut Findings) {
        let _span = tracing::debug_span!("root", dir = ?site.dir).entered();
        let (fs, key) = (&**self.fs, CacheKey::new(self.fs, site));
        let known = self.cache.snapshot(&key);
        let near = fs.near(&site.dir);
        let fs = near.as_deref().unwrap_or(fs);
        let reader = Reader::new(fs, site, &known, &self.claims, findings.places.len());
        let real = (!fs.is_missing(&site.dir)).then(|| links::resolve(fs, &site.dir, &site.origin));
        let (state, (files, diagnostics)) = match (real, site.format) {
            (None, _) => (PlaceState::Missing, Default::default()),
            (Some(Err(reason)), _) => (PlaceState::Unreadable, (Vec::new(), vec![reason])),
            (Some(Ok(real)), _) if !self.claims.folder(site, &real) => {
                return findings.add(site.place(PlaceState::Searched), Vec::new());
            }
            (Some(Ok(real)), Format::Skills) => (PlaceState::Searched, skills::walk(&reader, real)),
            (Some(Ok(real)), Format::Commands(harness)) => {
                (PlaceState::Searched, commands::walk(&reader, harness, real))
            }
            (Some(Ok(real)), Format::Agents(dialect)) => {
                (PlaceState::Searched, agents::walk(&reader, dialect, &real, self.max_agent_files))
            }
        };
        let (parsed, cached) = reader.counts();
        tracing::debug!(?state, parsed, cached, "searched");
        if parsed > 0 || cached != known.len() {
            self.cache.replace(key, &files);
        }
        findings.stats.parsed += parsed;
        findings.stats.cached += cached;
        findings.diagnostics.extend(diagnostics);
        findings.add(site.place(state), files);
    }
}
