//! Which harness loads which skill.
//!
//! The `shelves` are the folders that harnesses read, walked without any harness's limits. A `judge`
//! takes one harness through its shelves, and writes a name or a [`Hindrance`] beside each file of
//! the [`Comparison`].

mod comparison;
mod drops;
mod hindrance;
mod judge;
mod shelves;

use chimera_config::Settings;
use chimera_discovery::steps::{Layout, Part, Scanner, Switches};
use chimera_discovery::{Candidate, Catalog};
use chimera_model::{Harness, Kind, Name, Skill, drop_repeats};

pub use self::comparison::{ComparedSkill, Comparison};
pub(crate) use self::drops::drop_if_installed;
pub use self::hindrance::{Hindrance, HindranceKind};
use self::judge::Judge;
pub(crate) use self::shelves::Extent;
use self::shelves::Shelves;
use crate::audit::Audit;

impl Audit<'_> {
    /// Which harness loads which skill.
    ///
    /// It reads every harness's folders and settings, whatever the owner has switched on, and
    /// adds the skills that a scan finds elsewhere.
    pub fn compare_harnesses(&self) -> Comparison {
        let scanner = Scanner::new(self.discovery);
        let scan = scanner.scan(Part::of(Kind::Skill), &self.config.load());
        compare_with(&scanner, &scan, Harness::ALL)
    }

    /// Like [`compare_harnesses`](Self::compare_harnesses), for the skills that bear `name`.
    pub fn compare_bearers(&self, name: &str, scan: &Catalog) -> Comparison {
        let mut comparison = compare_with(&Scanner::new(self.discovery), scan, Harness::ALL);
        comparison.keep_bearers(&Name::from(name));
        comparison
    }

    /// The skills of `catalog` that `harness` has neither loaded, even as a copy, nor switched off.
    ///
    /// It reads that harness's folders and settings, unless the foreign scan is off.
    pub fn skills_lacked_by(&self, harness: Harness, catalog: &Catalog) -> Vec<Skill> {
        let mut skills = catalog.skills().to_vec();
        if catalog.settings().scan_foreign() {
            let comparison = compare_with(&Scanner::new(self.discovery), catalog, &[harness]);
            let switched_off = comparison.switched_off_in(harness);
            skills.retain(|skill| {
                !comparison.loads(harness, skill) && !switched_off.contains(skill.name())
            });
        }
        skills
    }
}

/// Compares the skills of `scan`, and all that `harnesses` have on this machine.
pub(crate) fn compare_with(
    scanner: &Scanner<'_>,
    scan: &Catalog,
    harnesses: &[Harness],
) -> Comparison {
    compare(
        scanner,
        harnesses,
        scanner.layout(),
        scan.settings(),
        Extent::Machine,
        scan.candidates(),
    )
}

/// Compares the skills in the folders of `harnesses`, and the `others`.
pub(crate) fn compare(
    scanner: &Scanner<'_>,
    harnesses: &[Harness],
    layout: &Layout<'_>,
    settings: &Settings,
    extent: Extent,
    others: &[Candidate],
) -> Comparison {
    let (walked, diagnostics) = (Default::default(), layout.problem.iter().cloned().collect());
    let mut shelves = Shelves {
        scanner,
        layout,
        settings: &crate::audit::with_review(settings, chimera_model::Review::Off),
        extent,
        walked,
        diagnostics,
    };
    let routes: Vec<_> = harnesses.iter().map(|&it| (it, shelves.of(it))).collect();

    let mut comparison = Comparison::default();
    for stop in routes.iter().flat_map(|(_, stops)| stops) {
        let plugin = stop.shelf.site.origin.plugin();
        comparison.plugins.extend(plugin.map(|plugin| plugin.dir().to_owned()));
        for candidate in &stop.shelf.candidates {
            comparison.add(candidate);
        }
    }
    for other in others.iter().filter(|it| it.record().is_skill_folder()) {
        comparison.add(other);
    }

    let mut diagnostics = shelves.diagnostics;
    for (harness, stops) in routes {
        let has_files = stops.iter().any(|stop| !stop.shelf.candidates.is_empty());
        let switches = match has_files && extent == Extent::Machine {
            true => Switches::read(harness, layout, &mut diagnostics, &mut Vec::new()),
            false => Switches::default(),
        };
        Judge { fs: layout.fs, harness, switches }.decide(&stops, &mut comparison);
    }
    drop_repeats(&mut diagnostics);
    comparison.diagnostics = diagnostics;
    comparison
}
