//! The second step of a scan: from one folder to its candidates.
//!
//! A walk knows its [`Site`] and the file system, and nothing of the plan or the ranking.

mod adjustments;
mod agents;
mod aliases;
mod budget;
pub(crate) mod cache;
mod claims;
mod commands;
mod inline;
pub(crate) mod records;
mod skill_head;
mod skills;
mod visit;
mod weight;

use std::borrow::Cow;
use std::sync::Arc;

use camino::{Utf8Path, Utf8PathBuf};
use chimera_fs::{FileKind, FileSystem, Way, links};
use chimera_model::{Diagnostic, Review};

use self::budget::Budget;
use self::cache::{Cache, CacheKey, CachedSite};
use self::claims::Claims;
use self::inline::InlineWalk;
use self::records::Records;
use self::visit::{Tally, Visit};
use crate::catalog::candidate::Candidate;
use crate::catalog::findings::Findings;
use crate::catalog::place::PlaceState;
use crate::files::texts::Texts;
use crate::format::FileFormat;
use crate::pin;
use crate::site::Site;

/// Walks the sites of one scan, and reads each file once however many of them lead to it.
pub(crate) struct Walker<'a> {
    fs: &'a Arc<dyn FileSystem>,
    cache: &'a Cache,
    records: &'a Records,
    texts: &'a Texts<'a>,
    max_agent_files: usize,
    review: Review,
    /// What `~` stands for in a path that a definition names.
    home: Option<&'a Utf8Path>,
    claims: Claims,
    budget: Budget,
}

impl<'a> Walker<'a> {
    pub(crate) fn new(
        fs: &'a Arc<dyn FileSystem>,
        cache: &'a Cache,
        records: &'a Records,
        texts: &'a Texts<'a>,
        max_agent_files: usize,
        review: Review,
        home: Option<&'a Utf8Path>,
    ) -> Walker<'a> {
        Walker {
            fs,
            cache,
            records,
            texts,
            max_agent_files,
            review,
            home,
            claims: Claims::default(),
            budget: Budget::new(),
        }
    }

    /// What `site` holds. `rank` is its number in the plan, whatever the order of the walks.
    pub(crate) fn walk(&self, site: &Site, rank: usize) -> Findings {
        let mut findings = Findings::default();
        let _span = tracing::debug_span!("root", dir = ?site.dir).entered();
        let fs = &**self.fs;
        if site.format.is_inline_at(&site.dir) {
            return self.walk_settings(site, rank);
        }
        let (named, (site, real)) = (site, reach(fs, site));
        findings.consulted.extend((site.dir != named.dir).then(|| site.dir.clone()));
        let (site, key) = (&*site, CacheKey::new(self.fs, &site, self.review));
        let known = self.cache.cached(&key);
        let near = fs.near(&site.dir);
        let fs = near.as_deref().unwrap_or(fs);
        let visit = self.visit(fs, site, rank, &known);
        let (state, (files, diagnostics)) = match (real, site.format) {
            (None, _) => (PlaceState::Missing, Default::default()),
            (Some(Err(reason)), _) => (PlaceState::Unreadable, (Vec::new(), vec![reason])),
            (Some(Ok(real)), _) if !self.claims.folder(site, &real) => {
                findings.add(named.place(PlaceState::Searched), Vec::new());
                return findings;
            }
            (Some(Ok(real)), format) => {
                let top = Way::new(site.dir.clone(), real);
                let walked = match format {
                    FileFormat::Skills => skills::walk(&visit, top),
                    FileFormat::Commands(harness) => commands::walk(&visit, harness, top),
                    FileFormat::Agents(dialect) => {
                        agents::walk(&visit, dialect, top, self.max_agent_files)
                    }
                };
                (PlaceState::Searched, walked)
            }
        };
        findings.diagnostics.extend(diagnostics.into_iter().chain(visit.limit_warning()));
        let (parsed, cached) = (visit.tally.parsed.into_inner(), visit.tally.cached.into_inner());
        tracing::debug!(?state, parsed, cached, "searched");
        // What was read by another way has not been looked at here, so the cache must not vouch for it.
        if self.records.is_empty() && (parsed > 0 || cached != known.len()) {
            self.cache.replace(key, &files);
        }
        findings.stats.parsed += parsed;
        findings.stats.cached += cached;
        findings.add(named.place(state), files);
        findings
    }

    /// What is written inside the file of settings that `site` is.
    fn walk_settings(&self, site: &Site, rank: usize) -> Findings {
        let (fs, uncached) = (&**self.fs, CachedSite::default());
        let mut findings = Findings { consulted: vec![site.dir.clone()], ..Findings::default() };
        // There are many names for it, so one that is not used is not worth a line.
        if links::is_missing(fs, &site.dir, &site.origin) || !self.claims.folder(site, &site.dir) {
            return findings;
        }
        let visit = self.visit(fs, site, rank, &uncached);
        let inline = InlineWalk { visit: &visit, home: self.home, consulted: Default::default() };
        let (state, (records, diagnostics)) = match inline.walk(self.max_agent_files) {
            Ok(walked) => (PlaceState::Searched, walked),
            Err(reason) => (PlaceState::Unreadable, (Vec::new(), vec![reason])),
        };
        findings.consulted.append(&mut inline.consulted.into_inner());
        findings.diagnostics.extend(diagnostics.into_iter().chain(visit.limit_warning()));
        findings.add(site.place(state), records);
        findings
    }

    fn visit<'v>(
        &'v self,
        fs: &'v dyn FileSystem,
        site: &'v Site,
        rank: usize,
        cached: &'v CachedSite,
    ) -> Visit<'v> {
        let Walker { review, records, texts, ref claims, ref budget, .. } = *self;
        let tally = Tally::default();
        Visit { fs, site, rank, review, cached, records, texts, claims, budget, tally }
    }

    /// Ends the walks, whose candidates come highest-ranked first.
    pub(crate) fn finish(self, findings: &mut Findings) {
        let Findings { candidates, places, .. } = findings;
        aliases::merge(candidates);
        adjustments::skip(candidates, places);
        if self.review != Review::Required {
            return;
        }
        for Candidate { record, .. } in candidates {
            // One that is in memory, or an entry of a file, had no file of its own to read.
            if record.origin().is_third_party() && record.is_definition() && record.pin.is_none() {
                pin::attach(&**self.fs, self.texts, Arc::make_mut(record), None);
            }
        }
    }
}

/// The site to walk and, unless it is missing, where it really is.
///
/// No other program can open a path through a text link, so a folder behind one stands in for it.
fn reach<'a>(
    fs: &dyn FileSystem,
    site: &'a Site,
) -> (Cow<'a, Site>, Option<Result<Utf8PathBuf, Diagnostic>>) {
    // A definition's own file is looked into when it is read.
    if matches!(site.dir.extension(), Some("md" | "toml"))
        && fs.kind(&site.dir) == Some(FileKind::File)
    {
        let real = links::locate_file(fs, &site.dir, &site.origin).map(|(real, _)| real);
        return (Cow::Borrowed(site), Some(real));
    }
    let linked = match links::through_text(fs, &site.dir, &site.origin) {
        Ok(linked) => linked,
        Err(reason) => return (Cow::Borrowed(site), Some(Err(reason))),
    };
    let dir = linked.as_ref().unwrap_or(&site.dir);
    let real = (!fs.is_missing(dir)).then(|| links::resolve(fs, dir, &site.origin));
    let folder = linked.filter(|dir| fs.kind(dir) == Some(FileKind::Folder));
    (folder.map_or(Cow::Borrowed(site), |dir| Cow::Owned(Site { dir, ..site.clone() })), real)
}
