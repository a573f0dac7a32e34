//! Every problem in some files, in one run.

mod rules;
mod survey;

use std::collections::{HashMap, HashSet};

use camino::{Utf8Path, Utf8PathBuf};
use chimera_config::Settings;
use chimera_frontmatter::{Strictness, lint_agent, lint_skill};
use chimera_model::limits::SKILL_FILE_BYTES;
use chimera_model::{Code, Diagnostic, Kind, Severity};

use self::survey::Survey;
use crate::candidate::{Candidate, Outcome};
use crate::catalog::Catalog;
use crate::discovery::Discovery;
use crate::links;
use crate::plan::root::Root;
use crate::plan::standard;

/// What a check found.
#[derive(Clone, Debug)]
pub struct CheckReport {
    diagnostics: Vec<Diagnostic>,
    /// By real path, the kind of each file, unless it turned out to be no definition.
    checked: HashMap<Utf8PathBuf, Option<Kind>>,
    strictness: Strictness,
}

impl CheckReport {
    /// Every problem, by path and then by line.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.diagnostics
    }

    /// How many files of this kind were checked.
    pub fn checked(&self, kind: Kind) -> usize {
        self.checked.values().filter(|own| **own == Some(kind)).count()
    }

    /// Whether there is no error, and in a strict check no warning either.
    pub fn passes(&self) -> bool {
        let failing =
            if self.strictness == Strictness::Strict { Severity::Warning } else { Severity::Error };
        self.diagnostics.iter().all(|diagnostic| diagnostic.severity() < failing)
    }

    fn new(strictness: Strictness) -> CheckReport {
        CheckReport { diagnostics: Vec::new(), checked: HashMap::new(), strictness }
    }

    fn add(&mut self, catalog: &Catalog, discovery: &Discovery) {
        self.diagnostics.extend_from_slice(catalog.diagnostics());
        for candidate in catalog.candidates() {
            let Some(real) = candidate.origin().real_path() else { continue };
            let kind =
                (!matches!(candidate.outcome(), Outcome::Skipped(_))).then(|| candidate.kind());
            if matches!(candidate.outcome(), Outcome::SameFile(_))
                || self.checked.insert(real.to_owned(), kind).is_some()
            {
                continue;
            }
            // Without a version it was never read, and the scan has said why.
            if candidate.found.version.is_some() {
                let found = self.lint(candidate, catalog, discovery);
                self.diagnostics.extend(found.into_iter().flatten());
            }
            if let Some(agent) = candidate.found.as_agent() {
                self.diagnostics.extend(
                    agent.notes().iter().map(|note| note.clone().with_path(agent.origin().path())),
                );
            }
        }
    }

    fn lint(
        &self,
        candidate: &Candidate,
        catalog: &Catalog,
        discovery: &Discovery,
    ) -> Option<Vec<Diagnostic>> {
        let (origin, place) = (candidate.origin(), &catalog.places()[candidate.place]);
        let path = origin.path()?;
        let bytes = match links::read(&*discovery.fs, path, origin, SKILL_FILE_BYTES) {
            Ok(bytes) => bytes,
            Err(reason) => return Some(vec![reason]),
        };
        let mut found = match place.dialect() {
            // The specification is for `SKILL.md` alone, and a scan has reported the rest.
            None if candidate.is_command() => Vec::new(),
            None => lint_skill(
                &bytes,
                path.parent()?.file_name().unwrap_or_default(),
                origin,
                self.strictness,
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
        found.extend(rules::lint(candidate, &bytes, discovery.rule_lint));
        Some(found)
    }

    fn finish(mut self) -> CheckReport {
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
        let mut report = CheckReport::new(strictness);
        report.add(&self.scan(settings), self);
        report.finish()
    }

    /// Checks `paths`, whether or not a scan would find them. This blocks on the disk.
    ///
    /// Each is a file, a skill, a folder of skills or agents, a plugin or a whole
    /// repository. Where a file lies decides what it is and which dialect it is in.
    pub fn check_paths(
        &self,
        paths: impl IntoIterator<Item: AsRef<Utf8Path>>,
        settings: &Settings,
        strictness: Strictness,
    ) -> CheckReport {
        let mut report = CheckReport::new(strictness);
        let layout = self.layout();
        let table = standard::table(&layout, settings, &self.sources).concat();
        for path in paths {
            let survey = Survey::of(path.as_ref(), &layout, &self.fs);
            report.diagnostics.extend(survey.diagnostics);
            for mut sites in survey.groups.into_values() {
                // Folders that lie side by side rank as they would in a project.
                sites.sort_by_cached_key(|site| {
                    let is_its_root =
                        |root: &Root| root.dir().is_some_and(|dir| site.dir.ends_with(dir));
                    table.iter().position(is_its_root).unwrap_or(usize::MAX)
                });
                report.add(&self.scan_sites(&sites, &layout, settings), self);
            }
        }
        // Which skills are there to preload, and where memory goes, depends on where the files end up.
        report
            .diagnostics
            .retain(|found| !matches!(found.code(), Code::PreloadSkipped | Code::MemoryDisabled));
        report.finish()
    }
}
