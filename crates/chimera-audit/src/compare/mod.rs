//! Which harness loads which skill.
//!
//! The `folders` that harnesses read are walked without any harness's limits, and each file gets
//! its `verdicts` from one read. A `judge` then takes one harness through its folders, and writes a
//! name or a [`Hindrance`] beside each file of the [`Comparison`].

mod bearers;
mod comparison;
mod drops;
mod folders;
mod hindrance;
mod judge;
mod nested;
mod plugins;
mod verdicts;

use std::cell::LazyCell;

use chimera_config::Settings;
use chimera_discovery::steps::{Layout, Scanner, Switches, foreseeing};
use chimera_discovery::{Candidate, Catalog};
use chimera_fs::parallel;
use chimera_model::{Form, Harness, Kind, Name, Row, Skill, drop_repeats};

pub use self::comparison::{ComparedSkill, Comparison};
pub(crate) use self::drops::drop_if_installed;
pub(crate) use self::folders::Extent;
use self::folders::Folders;
pub use self::hindrance::{Hindrance, HindranceKind};
use self::judge::{Judge, Lead};
use self::verdicts::Verdicts;
use crate::audit::Audit;

impl Audit<'_> {
    /// Which harness loads which skill.
    ///
    /// It reads every harness's folders and settings, whatever the owner has switched on, and
    /// adds the skills that a scan finds elsewhere. That goes for nested folders too, touched or not.
    pub fn compare_harnesses(&self) -> Comparison {
        let settings = self.config.load();
        let (discovery, cut_short) = foreseeing(self.discovery, &settings);
        let scan = discovery.scan_only(Kind::Skill, &settings);
        let mut comparison = Audit::new(&discovery, self.config).compare(Harness::ALL, &scan, None);
        comparison.diagnostics.extend(cut_short);
        comparison
    }

    /// Like [`compare_harnesses`](Self::compare_harnesses), for the skills that bear `name`.
    pub fn compare_bearers(&self, name: &str, scan: &Catalog) -> Comparison {
        self.compare(Harness::ALL, scan, Some(&name.into()))
    }

    /// The skills of `catalog` that `harness` has neither loaded, even as a copy, nor switched off.
    ///
    /// It reads that harness's folders and settings, unless the foreign scan is off.
    pub fn skills_lacked_by(&self, harness: Harness, catalog: &Catalog) -> Vec<Skill> {
        let mut skills = catalog.skills().to_vec();
        if !catalog.settings().scan_foreign() {
            return skills;
        }
        let (scanner, harnesses) = (Scanner::new(self.discovery), [harness]);
        let comparison = Comparer::new(&scanner, &harnesses).on_machine(catalog, None);
        let switched_off = comparison.switched_off_in(harness);
        let commands = LazyCell::new(|| {
            plugins::commands_of(harness, &comparison, &scanner, catalog.settings())
        });
        skills.retain(|skill| {
            let (name, origin) = (skill.name(), skill.origin());
            let is_off = switched_off.contains(name)
                || origin.plugin().is_some_and(|plugin| {
                    comparison.plugins_off.contains(&(harness, plugin.name().clone()))
                });
            let has_it = match (skill.form(), origin.plugin()) {
                (Form::Command, Some(_)) => commands.contains(name),
                (Form::Command, None) if origin.nested_in().is_some() => false,
                (Form::Command, None) if origin.is_in_settings() => harness == Harness::OpenCode,
                (Form::Command, None) => {
                    Row::of(harness).command_dirs().any(|dir| dir == origin.source().as_str())
                }
                _ => comparison.loads(harness, skill),
            };
            !is_off && !has_it
        });
        skills
    }

    fn compare(&self, harnesses: &[Harness], scan: &Catalog, name: Option<&Name>) -> Comparison {
        let scanner = Scanner::new(self.discovery);
        Comparer::new(&scanner, harnesses).on_machine(scan, name)
    }
}

/// Makes comparisons of some harnesses, which share the files that they have read.
pub(crate) struct Comparer<'a> {
    scanner: &'a Scanner<'a>,
    harnesses: &'a [Harness],
    pub(crate) verdicts: Verdicts<'a>,
}

impl<'a> Comparer<'a> {
    pub(crate) fn new(scanner: &'a Scanner<'a>, harnesses: &'a [Harness]) -> Comparer<'a> {
        Comparer {
            scanner,
            harnesses,
            verdicts: Verdicts::new(scanner.layout().fs, scanner.texts(), harnesses),
        }
    }

    /// Compares the skills of `scan` and all that the harnesses have, or only the bearers of `name`.
    pub(crate) fn on_machine(&self, scan: &Catalog, name: Option<&Name>) -> Comparison {
        let layout = self.scanner.layout();
        self.scanner.remember(scan.candidates(), scan.places());
        let mut folders =
            Folders::walk(self.scanner, self.harnesses, layout, scan.settings(), Extent::Machine);
        let mut others: Vec<&Candidate> = scan.candidates().iter().collect();
        others.retain(|other| other.record().is_skill_folder());

        let mut switches = Vec::new();
        for route in &folders.routes {
            let has_files =
                route.sites.iter().any(|&site| !folders.walked[site].candidates.is_empty());
            switches.push(if has_files {
                Switches::read(route.harness, layout, &mut folders.diagnostics, &mut Vec::new())
            } else {
                Switches::default()
            });
        }
        let Some(name) = name else { return self.compare(&folders, switches, &others, |_| true) };

        let in_folders = folders.walked.iter().flat_map(|walked| &walked.candidates);
        let files = bearers::files_that_matter(
            name,
            &Vec::from_iter(in_folders.chain(others.iter().copied())),
        );
        let matters = |candidate: &Candidate| {
            candidate.origin().real_path().is_some_and(|real| files.contains(real.as_str()))
        };
        let mut comparison = self.compare(&folders, switches, &others, matters);
        comparison.keep_bearers(name);
        comparison
    }

    /// Compares the skills in the folders of a project or of the home, without any settings of theirs.
    pub(crate) fn in_folders(
        &self,
        layout: &Layout<'_>,
        settings: &Settings,
        extent: Extent,
    ) -> Comparison {
        let folders = Folders::walk(self.scanner, self.harnesses, layout, settings, extent);
        let switches = folders.routes.iter().map(|_| Switches::default()).collect();
        self.compare(&folders, switches, &[], |_| true)
    }

    /// Judges what `keep` picks in `folders` and among `others`. Each route has its `switches`.
    fn compare(
        &self,
        folders: &Folders,
        switches: Vec<Switches>,
        others: &[&Candidate],
        keep: impl Fn(&Candidate) -> bool + Sync,
    ) -> Comparison {
        let mut comparison = Comparison::default();
        let mut ways = Vec::new();
        for (site, walked) in folders.walked.iter().enumerate() {
            let kept = parallel::map(&walked.candidates, &keep);
            for (candidate, _) in walked.candidates.iter().zip(kept).filter(|(_, is_kept)| *is_kept)
            {
                ways.extend(comparison.add(candidate).map(|skill| (site, candidate, skill)));
            }
        }
        let kept = parallel::map(others, |other| {
            keep(other)
                && comparison
                    .find(other.origin())
                    .is_none_or(|known| !known.has_way(other.origin()))
        });
        for (other, _) in others.iter().zip(kept).filter(|(_, is_kept)| *is_kept) {
            comparison.add(other);
        }

        let verdicts =
            self.verdicts.of_all(&Vec::from_iter(ways.iter().map(|(_, candidate, _)| *candidate)));
        let mut leads: Vec<Vec<Lead<'_>>> = folders.walked.iter().map(|_| Vec::new()).collect();
        for ((site, candidate, skill), verdict) in ways.into_iter().zip(verdicts) {
            leads[site].push(Lead { walked: &folders.walked[site], candidate, skill, verdict });
        }
        for (route, switches) in folders.routes.iter().zip(switches) {
            let judge = Judge {
                fs: self.scanner.layout().fs,
                nested: &self.scanner.layout().nested,
                route,
                walked: &folders.walked,
                switches,
                verdicts: &self.verdicts,
            };
            let leads: Vec<&Lead<'_>> = route.sites.iter().flat_map(|&site| &leads[site]).collect();
            judge.decide(&leads, &mut comparison);
        }
        comparison.diagnostics.clone_from(&folders.diagnostics);
        drop_repeats(&mut comparison.diagnostics);
        comparison
    }
}
