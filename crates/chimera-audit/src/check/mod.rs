//! Every problem in some files, in one run.
//!
//! A scan, or a survey of the given paths, finds the files. A [`Checker`] gathers what loading them
//! says and what each `file` shows when it is read whole, and ends as a `report`. It leaves out what a
//! closer look has `cleared`, or what does not hold once the files are `published`, and puts the rest
//! at their `real_paths`. Each file is also held to the loaders of its `owners` and of the `harnesses`
//! that are asked for, which gives the `findings`. The other modules are lints.

mod chimera;
mod cleared;
mod file;
mod findings;
mod harnesses;
pub(crate) mod manifests;
mod mentions;
mod models;
mod options;
mod own_files;
mod owners;
mod preloads;
mod published;
mod real_paths;
mod redundant;
mod report;
mod rules;
mod shadowed;
mod spelling;

use std::collections::{HashMap, HashSet};
use std::slice;
use std::sync::Arc;

use camino::{Utf8Path, Utf8PathBuf};
use chimera_config::Settings;
use chimera_discovery::steps::{Findings, Layout, Located, Part, Scanner, Texts};
use chimera_discovery::{Candidate, Catalog, Outcome, Root};
use chimera_frontmatter::lint_inline;
use chimera_fs::{parallel, tidy};
use chimera_model::limits::SKILL_FILE_BYTES;
use chimera_model::{Diagnostic, Harness, Invocation, Kind, Origin, Review, Severity, Skill};

use self::findings::HarnessFindings;
pub use self::options::CheckOptions;
use self::own_files::OwnFiles;
use self::owners::Owners;
use self::real_paths::RealPaths;
pub use self::report::CheckReport;
use crate::audit::{Audit, with_all_agents, with_review};
use crate::compare::Comparer;
use crate::survey::{Excluded, Survey};

impl Audit<'_> {
    /// Every problem that `options` ask for.
    pub fn check(&self, options: &CheckOptions) -> CheckReport {
        // A check is for the owner's eyes, and has to quote what is not approved yet.
        let settings = &with_review(&self.config.load(), Review::Off);
        let scanner = &Scanner::new(self.discovery);
        let layout = scanner.layout();
        let texts = scanner.texts();
        // A plugin's files are reported with their links resolved.
        let given = options.paths.iter().flatten().map(|path| tidy(&layout.project.join(path)));
        let tops: Vec<_> =
            given.flat_map(|top| layout.fs.resolve(&top).into_iter().chain([top])).collect();
        let excluded = Excluded::new(&options.exclusions, &tops, layout);
        let (diagnostics, findings, checked) = Default::default();
        let mut check = Checker {
            audit: *self,
            scanner,
            layout,
            texts,
            comparer: Comparer::new(scanner, Harness::ALL),
            settings,
            options,
            excluded,
            real_paths: RealPaths::new(layout, &tops),
            diagnostics,
            findings,
            checked,
        };
        match &options.paths {
            Some(paths) => check.given(paths, &tops),
            None => check.scan(),
        }
        check.finish(&tops)
    }
}

/// One check, while it runs.
struct Checker<'a> {
    audit: Audit<'a>,
    scanner: &'a Scanner<'a>,
    layout: &'a Layout<'a>,
    texts: &'a Texts<'a>,
    comparer: Comparer<'a>,
    settings: &'a Settings,
    options: &'a CheckOptions,
    excluded: Excluded,
    real_paths: RealPaths<'a>,
    diagnostics: Vec<Diagnostic>,
    findings: HarnessFindings,
    /// By real path and entry, what each file is, unless it turned out to be no definition.
    checked: HashMap<(String, Option<String>), Option<Part>>,
}

impl Checker<'_> {
    fn scan(&mut self) {
        let catalog = self.scanner.scan(&Part::ALL, self.settings);
        let catalogs = slice::from_ref(&catalog);
        self.add(catalogs);
        self.diagnostics.extend(chimera::passed_over(&catalog, self.layout.fs));
        self.judge_by_owners(catalogs, &Owners::of(catalogs, None, self.layout));
        self.judge_on_machine(&catalog);
    }

    /// `tops` has each of `paths` in full, both with and without its links resolved.
    fn given(&mut self, paths: &[Utf8PathBuf], tops: &[Utf8PathBuf]) {
        let Checker { audit, scanner, layout, settings, options, .. } = *self;
        let table = scanner.standard_roots(settings);
        let unlimited = &with_all_agents(settings);
        let (mut catalogs, mut partly_read) = (Vec::new(), HashSet::new());
        let mut in_doubt = HashSet::new();
        for path in paths {
            let Survey { groups, mut diagnostics, packages, partial, left_out, doubtful, .. } =
                Survey::of(
                    path,
                    options.dialect,
                    &self.excluded,
                    layout,
                    audit.discovery.file_system(),
                    self.texts,
                );
            partly_read.extend(partial);
            in_doubt.extend(doubtful);
            let (earlier, first) = (self.diagnostics.len(), catalogs.len());
            manifests::lint(layout.fs, &packages, &mut diagnostics);
            self.diagnostics.extend(diagnostics);
            for mut sites in groups.into_values() {
                // Folders that lie side by side rank as they would in a project.
                sites.sort_by_cached_key(|site| {
                    let is_its_root =
                        |root: &Root| root.dir().is_some_and(|dir| site.dir.ends_with(dir));
                    table.iter().position(is_its_root).unwrap_or(usize::MAX)
                });
                sites.iter_mut().for_each(|site| published::open_marketplace(site, layout));
                let mut findings = Findings::default();
                scanner.walk(
                    sites.into_iter().map(Located::Site).collect(),
                    unlimited,
                    &mut findings,
                );
                scanner.remember(&findings.candidates, &findings.places);
                catalogs.push(scanner.rank_apart(findings, settings));
            }
            self.add(&catalogs[first..]);
            let is_left_out =
                |path: &Utf8Path| path.ancestors().any(|above| left_out.contains(above));
            let found = self.diagnostics.split_off(earlier).into_iter();
            self.diagnostics
                .extend(found.filter(|problem| !problem.path().is_some_and(is_left_out)));
        }
        let owners = &Owners::of(&catalogs, options.dialect, layout);
        self.judge_by_owners(&catalogs, owners);
        self.judge_at_paths(&catalogs, owners);
        self.diagnostics.extend(preloads::lint(&catalogs, &partly_read, tops, scanner, settings));
        published::sift(&mut self.diagnostics, &catalogs);
        // A doubtful folder that is also given by name is checked in full.
        let is_doubtful = |path: &Utf8Path| {
            let is_given = |dir: &Utf8Path| tops.iter().any(|top| top == dir);
            !in_doubt.is_empty()
                && path
                    .ancestors()
                    .take_while(|dir| !is_given(dir))
                    .any(|dir| in_doubt.contains(dir))
        };
        let HarnessFindings { drops, others } = &mut self.findings;
        for found in [&mut self.diagnostics, drops, others] {
            found.retain(|found| {
                found.severity() != Severity::Warning || !found.path().is_some_and(is_doubtful)
            });
        }
    }

    /// Adds the problems of `catalogs`, and those of each of their files that is not checked yet.
    fn add(&mut self, catalogs: &[Catalog]) {
        let mut found = Vec::new();
        for catalog in catalogs {
            let mut standing = cleared::standing(catalog, self.layout.fs);
            shadowed::compare(&mut standing, catalog, self.scanner);
            self.diagnostics.extend(standing);
            for candidate in catalog.candidates() {
                found.push((self.real_paths.note(candidate.origin()), catalog, candidate));
            }
        }
        // A file is what its own place makes it, and not what a link to it does.
        found.sort_by_key(|(is_linked, ..)| *is_linked);
        let mut read = Vec::new();
        for (_, catalog, candidate) in found {
            let part = match (candidate.outcome(), candidate.kind()) {
                (Outcome::SameFile(_), _) => continue,
                (Outcome::Skipped(_), _) => None,
                (_, Kind::Agent) => Some(Part::Agents),
                _ if candidate.record().is_command() => Some(Part::Commands),
                _ => Some(Part::Skills),
            };
            if self.count(candidate.origin(), part)
                && (candidate.record().was_read() || candidate.origin().is_in_settings())
            {
                read.push((catalog, candidate));
                let notes =
                    candidate.record().as_agent().into_iter().flat_map(|agent| agent.notes());
                let path = candidate.origin().path();
                self.diagnostics.extend(notes.map(|note| note.clone().with_path(path)));
            }
        }
        let (options, texts) = (self.options, self.texts);
        let own_files = &OwnFiles::new(catalogs, self.layout);
        let lint = |(catalog, candidate): &(&Catalog, &Candidate)| {
            let origin = candidate.origin();
            let Some((path, real)) = origin.own_file().zip(origin.real_path()) else {
                return candidate.record().definition().map(lint_inline).unwrap_or_default();
            };
            // The scan has held the path to the link policy, and to resolve it again is slow.
            let bytes = match texts.read(real, SKILL_FILE_BYTES) {
                Ok(bytes) => bytes,
                Err(reason) => return vec![reason.with_path(path)],
            };
            // A harness's loader will need the file too.
            let record = candidate.record();
            let is_manual = |skill: &Skill| skill.invocation() == Invocation::ManualOnly;
            if !record.is_command()
                && (!options.harnesses.is_empty() || record.as_skill().is_none_or(is_manual))
            {
                texts.keep(real, Arc::clone(&bytes));
            }
            file::lint(candidate, &bytes, catalog, own_files, options)
        };
        let found = parallel::map(&read, lint);
        self.diagnostics.extend(found.into_iter().flatten());
    }

    /// Counts the file or entry of `origin` unless it is excluded, and says whether it is new.
    fn count(&mut self, origin: &Origin, part: Option<Part>) -> bool {
        let Some((path, (real, entry))) = origin.path().zip(origin.identity()) else {
            return false;
        };
        let key = (real.to_owned(), entry.map(str::to_owned));
        let is_new = !self.excluded.covers(path, false) && !self.checked.contains_key(&key);
        self.checked.extend(is_new.then_some((key, part)));
        is_new
    }

    fn finish(self, tops: &[Utf8PathBuf]) -> CheckReport {
        let Checker {
            layout, options, excluded, real_paths, diagnostics, findings, checked, ..
        } = self;
        let compile = |(code, globs): (_, &Vec<_>)| (code, Excluded::new(globs, tops, layout));
        let allowed_in: HashMap<_, _> = options.allowed_in.iter().map(compile).collect();
        let is_wanted = |found: &Diagnostic| {
            let mut globs = allowed_in.get(&found.code()).into_iter().chain([&excluded]);
            let is_matched = |path| globs.any(|globs| globs.covers_entry(path, layout.fs));
            !options.allowed.contains(&found.code()) && !found.path().is_some_and(is_matched)
        };
        // A pattern may name either the link or its target.
        let wanted = |all: Vec<Diagnostic>| -> Vec<Diagnostic> {
            let placed = all.into_iter().filter(is_wanted).map(|found| real_paths.place(found));
            placed.filter(is_wanted).collect()
        };
        let mut diagnostics = findings::merge(wanted(diagnostics), &wanted(findings.others));
        diagnostics.extend(wanted(findings.drops));
        CheckReport::new(diagnostics, checked.into_values().flatten().collect(), options.failing())
    }
}
