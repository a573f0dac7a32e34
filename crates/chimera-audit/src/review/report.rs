//! Reviewing and approving.

use std::sync::Arc;

use camino::Utf8PathBuf;
use chimera_config::Actor;
use chimera_discovery::steps::{self, Scanner};
use chimera_fs::{FileKind, parallel};
use chimera_model::{Ask, Refusal};
use foldhash::HashSet;

use super::history::History;
use super::inventory::{Extent, Inventory};
use super::status;
use crate::audit::Audit;
use crate::view::{ReviewReport, ReviewStatus, path_named};

impl Audit<'_> {
    /// What third parties ask for, and whether it is approved. Nothing is run.
    ///
    /// This reads every harness's folders and the whole project, whatever is switched on, and blocks.
    pub fn review(&self) -> ReviewReport {
        self.review_in(Extent::ProjectAndHome)
    }

    /// A [review](Self::review) that reads enough to cover `names`. It may hold more, so call
    /// [`only`](ReviewReport::only) on it before you show or approve it.
    ///
    /// If the names are all paths in the project, the home is not read. A folder outside the project
    /// and the home is reviewed as a project of its own.
    pub fn review_for(&self, names: &[impl AsRef<str>]) -> ReviewReport {
        let scanner = Scanner::new(self.discovery);
        let layout = scanner.layout();
        let paths = names.iter().filter_map(|name| path_named(name.as_ref(), &layout.project));
        let paths: Vec<Utf8PathBuf> =
            paths.filter_map(|path| layout.fs.resolve(&path).ok()).collect();
        let is_inside =
            |path: &Utf8PathBuf| layout.own_top().is_some_and(|top| path.starts_with(top));
        // A source's label, such as `.claude/skills`, is a path too, and means nothing outside.
        let is_project =
            !names.is_empty() && paths.len() == names.len() && paths.iter().all(is_inside);
        let mut report =
            self.review_in(if is_project { Extent::Project } else { Extent::ProjectAndHome });
        for path in paths.iter().filter(|path| !is_inside(path) && !layout.is_owners(path)) {
            let is_folder = layout.fs.kind(path) == Some(FileKind::Folder);
            let dir = path.parent().filter(|_| !is_folder).unwrap_or(path);
            report
                .merge(Audit::new(&self.discovery.at(dir), self.config).review_in(Extent::Project));
        }
        let real = |name: &str| {
            Some((name.to_owned(), layout.fs.resolve(&layout.project.join(name)).ok()?))
        };
        report.existing = names.iter().filter_map(|name| real(name.as_ref())).collect();
        report
    }

    fn review_in(&self, extent: Extent) -> ReviewReport {
        let (settings, fs) = (self.config.load(), &**self.discovery.file_system());
        let scanner = &Scanner::new(self.discovery);
        let mut diagnostics = settings.diagnostics().to_vec();
        let record = steps::approvals(self.discovery)
            .map_err(|why| diagnostics.push(why))
            .unwrap_or_default();
        let Inventory { definitions, files, cut_short } =
            Inventory::of(self.discovery, scanner, &settings, extent);
        diagnostics.extend(cut_short);

        let history = History::new(fs, &record);
        let mut items = parallel::map(&definitions, |found| status::item(found, &history));
        items.sort_by_key(|item| {
            (item.status, item.asks.is_empty(), item.asks.first().map(Ask::kind))
        });
        ReviewReport {
            items,
            elsewhere: status::entries(files, &history),
            diagnostics,
            project: scanner.layout().project.clone(),
            existing: Default::default(),
        }
    }

    /// Approves all in `report` exactly as it was reviewed, and marks it so.
    ///
    /// What has no digest stays pending. Only the owner may approve. This blocks on the disk.
    pub fn approve(&self, actor: Actor, report: &mut ReviewReport) -> Result<(), Refusal> {
        let pending = report.items.iter().filter(|item| item.is_pending());
        let mut approvals = Vec::from_iter(pending.filter_map(|item| item.approval.clone()));
        let pending = report.elsewhere.iter().filter(|entry| entry.is_pending());
        let mut seen = HashSet::default();
        let files = pending.filter_map(|entry| entry.approval.as_ref());
        approvals.extend(
            files.filter(|file| seen.insert(Arc::as_ptr(file))).map(|file| (**file).clone()),
        );
        self.config.approve(actor, &approvals)?;
        for item in report.items.iter_mut().filter(|item| item.approval.is_some()) {
            item.status = ReviewStatus::Approved;
        }
        for entry in report.elsewhere.iter_mut().filter(|entry| entry.approval.is_some()) {
            entry.status = ReviewStatus::Approved;
        }
        Ok(())
    }
}
