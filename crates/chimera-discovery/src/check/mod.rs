//! Every problem in some files, in one run.

mod chimera;
mod collection;
mod exclusion;
mod guess;
mod harnesses;
mod listing;
mod loose;
mod manifest;
mod marketplace;
mod models;
mod options;
mod own_files;
mod places;
mod pointing;
mod preloads;
mod rules;
mod survey;

use std::collections::{HashMap, HashSet};

use camino::{Utf8Path, Utf8PathBuf};
use chimera_config::{Key, Settings};
use chimera_frontmatter::{Strictness, lint_agent, lint_command, lint_skill};
use chimera_fs::{Decoded, FileKind};
use chimera_model::limits::SKILL_FILE_BYTES;
use chimera_model::{Code, Diagnostic, Kind};

use self::exclusion::Excluded;
pub use self::exclusion::Exclusion;
use self::harnesses::Targets;
pub(crate) use self::listing::{DEEPEST, SKIPPED};
pub use self::options::CheckOptions;
use self::survey::Survey;
pub(crate) use self::survey::sites_under;
use crate::catalog::Catalog;
use crate::catalog::candidate::{Candidate, Outcome};
use crate::discovery::Discovery;
use crate::files::layout::Layout;
use crate::plan::root::Root;
use crate::plan::standard;
use crate::site::Part;
use crate::walk::parallel;

/// What a check found.
#[derive(Clone, Debug)]
pub struct CheckReport {
    diagnostics: Vec<Diagnostic>,
    /// By real path, what each file is, unless it turned out to be no definition.
    checked: HashMap<Utf8PathBuf, Option<Part>>,
    options: CheckOptions,
}

impl CheckReport {
    /// Every problem, by path and then by line.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.diagnostics
    }

    /// How many files of this kind were checked. [Commands](Self::checked_commands) count apart.
    pub fn checked(&self, kind: Kind) -> usize {
        self.count(if kind == Kind::Agent { Part::Agents } else { Part::Skills })
    }

    /// How many commands were checked.
    pub fn checked_commands(&self) -> usize {
        self.count(Part::Commands)
    }

    /// Whether there is no error, and no warning either if the check is strict or denies them.
    pub fn passes(&self) -> bool {
        self.diagnostics.iter().all(|diagnostic| diagnostic.severity() < self.options.failing())
    }

    fn count(&self, part: Part) -> usize {
        self.checked.values().filter(|own| **own == Some(part)).count()
    }

    fn new(options: &CheckOptions) -> CheckReport {
        CheckReport { diagnostics: Vec::new(), checked: HashMap::new(), options: options.clone() }
    }

    fn add(&mut self, catalog: &Catalog, discovery: &Discovery, excluded: &Excluded) {
        self.diagnostics.extend_from_slice(catalog.diagnostics());
        let mut read = Vec::new();
        for candidate in catalog.candidates() {
            let Some(real) = candidate.origin().real_path() else { continue };
            let part = match candidate.kind() {
                _ if matches!(candidate.outcome(), Outcome::Skipped(_)) => None,
                Kind::Agent => Some(Part::Agents),
                _ if candidate.is_command() => Some(Part::Commands),
                _ => Some(Part::Skills),
            };
            if matches!(candidate.outcome(), Outcome::SameFile(_))
                || candidate.origin().path().is_some_and(|path| excluded.covers(path, false))
                || self.checked.insert(real.to_owned(), part).is_some()
            {
                continue;
            }
            // Without a version it was never read, and the scan has said why.
            read.extend(candidate.found.version.map(|_| candidate));
            if let Some(agent) = candidate.found.as_agent() {
                self.diagnostics.extend(
                    agent.notes().iter().map(|note| note.clone().with_path(agent.origin().path())),
                );
            }
        }
        let found = parallel::map(&read, |candidate| self.lint(candidate, catalog, discovery));
        self.diagnostics.extend(found.into_iter().flatten().flatten());
    }

    fn lint(
        &self,
        candidate: &Candidate,
        catalog: &Catalog,
        discovery: &Discovery,
    ) -> Option<Vec<Diagnostic>> {
        let (origin, place) = (candidate.origin(), &catalog.places()[candidate.place]);
        let path = origin.path()?;
        // The scan has held the path to the link policy, and to resolve it again is slow.
        let bytes = match discovery.fs.read(origin.real_path()?, SKILL_FILE_BYTES) {
            Ok(bytes) => bytes,
            Err(reason) => return Some(vec![reason.with_path(path)]),
        };
        let mut found = match place.dialect() {
            None if candidate.is_command() => lint_command(&bytes, candidate.found.as_skill()?),
            None => lint_skill(
                &bytes,
                path.parent()?.file_name().unwrap_or_default(),
                origin,
                self.options.strictness,
            ),
            Some(dialect) => {
                let below_root =
                    path.strip_prefix(place.dir()?).ok().filter(|below| !below.as_str().is_empty());
                lint_agent(
                    &bytes,
                    dialect,
                    below_root.or(path.file_name().map(Into::into))?,
                    origin,
                )
            }
        };
        let text = Decoded::new(&bytes);
        found.extend(rules::lint(candidate, text.as_str(), discovery.rule_lint));
        found.extend(models::lint(candidate, place.dialect(), text.as_str()));
        found.extend(own_files::lint(candidate, text.as_str(), &*discovery.fs));
        Some(found)
    }

    fn finish(mut self, layout: &Layout<'_>, excluded: &Excluded) -> CheckReport {
        let is_excluded = |path: &Utf8Path| {
            // Only a pattern that ends in `/` needs the disk.
            excluded.covers(path, true)
                && (excluded.covers(path, false) || layout.fs.kind(path) == Some(FileKind::Folder))
        };
        self.diagnostics.retain(|found| {
            !self.options.allowed.contains(&found.code()) && !found.path().is_some_and(is_excluded)
        });
        let mut seen = HashSet::new();
        self.diagnostics.retain(|diagnostic| seen.insert(diagnostic.clone()));
        // The scan only warns of a large body; reading it has given the error.
        let too_large = |diagnostic: &Diagnostic| {
            (diagnostic.code() == Code::FileTooLarge)
                .then(|| diagnostic.path().map(Utf8Path::to_owned))
        };
        let too_large: HashSet<_> = self.diagnostics.iter().filter_map(too_large).collect();
        self.diagnostics.retain(|found| {
            found.code() != Code::BodyTooLarge
                || !too_large.contains(&found.path().map(Utf8Path::to_owned))
        });
        self.diagnostics.sort_by_cached_key(|diagnostic| {
            (
                diagnostic.path().map(Utf8Path::to_owned),
                diagnostic.location().map(|at| (at.line(), at.column())),
            )
        });
        self
    }
}

impl Discovery {
    /// Checks all that a scan finds, reading each file whole. This blocks on the disk.
    pub fn check(&self, settings: &Settings, strictness: Strictness) -> CheckReport {
        self.check_with(settings, &CheckOptions::new().with_strictness(strictness))
    }

    /// Checks `paths`, whether or not a scan would find them. This blocks on the disk.
    ///
    /// Each is a file, a skill, a folder of definitions, a plugin or a whole repository.
    /// Where a file lies decides what it is, and then its name and its header.
    pub fn check_paths(
        &self,
        paths: impl IntoIterator<Item: AsRef<Utf8Path>>,
        settings: &Settings,
        strictness: Strictness,
    ) -> CheckReport {
        let options = CheckOptions::new().with_paths(paths).with_strictness(strictness);
        self.check_with(settings, &options)
    }

    /// Checks as `options` say, reading each file whole. This blocks on the disk.
    pub fn check_with(&self, settings: &Settings, options: &CheckOptions) -> CheckReport {
        // A check is for the owner's eyes, and has to quote what is not approved yet.
        let unreviewed = settings.clone().with(Key::Review, "off");
        let settings = unreviewed.as_ref().unwrap_or(settings);
        let (mut report, layout) = (CheckReport::new(options), self.layout());
        let paths = options.paths.as_deref();
        let excluded = Excluded::new(&options.exclusions, paths.unwrap_or_default(), &layout);
        let mut targets = Targets::new(&options.harnesses, self, &layout, settings);
        let Some(paths) = paths else {
            let catalog = self.scan(settings);
            report.add(&catalog, self, &excluded);
            report.diagnostics.extend(chimera::passed_over(&catalog, &layout));
            for (origin, errors) in targets.on_machine(&catalog) {
                let is_in = origin.path().is_some_and(|path| !excluded.covers(path, false));
                let real = origin.real_path().filter(|_| is_in);
                report.checked.extend(real.map(|real| (real.to_owned(), Some(Part::Skills))));
                report.diagnostics.extend(errors);
            }
            return report.finish(&layout, &excluded);
        };
        let table = standard::table(&layout, settings, &self.sources).concat();
        let mut catalogs = Vec::new();
        for path in paths {
            let survey = Survey::of(path, options.dialect, &excluded, &layout, &self.fs);
            let earlier = report.diagnostics.len();
            report.diagnostics.extend(survey.diagnostics);
            for mut sites in survey.groups.into_values() {
                // Folders that lie side by side rank as they would in a project.
                sites.sort_by_cached_key(|site| {
                    let is_its_root =
                        |root: &Root| root.dir().is_some_and(|dir| site.dir.ends_with(dir));
                    table.iter().position(is_its_root).unwrap_or(usize::MAX)
                });
                let catalog = self.scan_sites(&sites, &layout, settings);
                report.add(&catalog, self, &excluded);
                report.diagnostics.extend(targets.at_paths(&catalog));
                catalogs.push(catalog);
            }
            let is_left_out =
                |path: &Utf8Path| path.ancestors().any(|it| survey.left_out.contains(it));
            let found = report.diagnostics.split_off(earlier).into_iter();
            report.diagnostics.extend(found.filter(|it| !it.path().is_some_and(is_left_out)));
        }
        report.diagnostics.extend(preloads::lint(&catalogs, paths, self, settings));
        // These notes depend on where the files end up.
        report
            .diagnostics
            .retain(|found| !matches!(found.code(), Code::PreloadSkipped | Code::MemoryDisabled));
        report.finish(&layout, &excluded)
    }
}
