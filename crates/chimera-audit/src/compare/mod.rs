//! Which harness loads which skill and agent.
//!
//! The `folders` in each harness's `plan` are walked without any harness's limits, and each file
//! gets its `verdicts` from one read. A `judge` then takes one harness through its folders, and
//! writes a name or a [`Hindrance`] beside each file of a `table`. There is one for each kind.
//! The `version` of a skill tells its copies from its other namesakes.
//! The skills that a harness loads then make its `listing`.

mod bearers;
mod comparison;
mod copies;
mod folders;
mod hindrance;
mod holdings;
mod judge;
mod listing;
mod nested;
mod plan;
mod plugins;
mod roles;
mod row;
mod table;
mod verdicts;
mod version;
mod way;

use std::cell::{Cell, LazyCell};
use std::collections::{BTreeMap, HashSet};

use chimera_config::Settings;
use chimera_discovery::Catalog;
use chimera_discovery::steps::{Layout, Scanner, foreseeing};
use chimera_fs::parallel;
use chimera_model::{Form, Harness, Kind, Name, Row, Skill};

pub use self::comparison::Comparison;
use self::folders::Folders;
pub use self::hindrance::{Hindrance, HindranceKind};
pub(crate) use self::holdings::{HarnessAgents, agents_of, file_id};
use self::judge::{Judge, Lead};
pub(crate) use self::listing::Rate;
pub use self::listing::{Cut, ListedSkill, RepeatedSkill, SkillListing, Spot, Step};
pub(crate) use self::plan::Extent;
pub(crate) use self::roles::Roles;
pub use self::row::ComparedFile;
pub(crate) use self::table::Table;
pub(crate) use self::verdicts::{Verdict, Verdicts};
pub use self::version::Likeness;
pub(crate) use self::version::Versions;
pub(crate) use self::way::Way;
use crate::audit::Audit;

/// To say whether a list cuts one skill takes judging all, which past this many is too slow for one name.
const MOST_JUDGED_FOR_ONE: usize = 2000;

impl Audit<'_> {
    /// Which harness loads which skill and agent.
    ///
    /// It reads every harness's folders and settings, whatever the owner has switched on, and
    /// adds what a scan finds elsewhere. That goes for nested folders too, touched or not.
    pub fn compare_harnesses(&self) -> Comparison {
        let settings = self.config.load();
        let (discovery, cut_short) = foreseeing(self.discovery, &settings);
        let scan = discovery.scan(&settings);
        let mut comparison = Audit::new(&discovery, self.config).compare(&scan, None);
        comparison.diagnostics.extend(cut_short);
        comparison
    }

    /// Like [`compare_harnesses`](Self::compare_harnesses), for the files that bear `name`.
    pub fn compare_bearers(&self, name: &str, scan: &Catalog) -> Comparison {
        self.compare(scan, Some(&name.into()))
    }

    /// The skills of `catalog` that `harness` has neither loaded, even as a copy, nor kept from its model.
    ///
    /// One that it leaves out of its list for want of room is lacked, since its model cannot find that.
    /// It reads that harness's folders and settings, unless the foreign scan is off.
    pub fn skills_lacked_by(&self, harness: Harness, catalog: &Catalog) -> Vec<Skill> {
        let mut skills = catalog.skills().to_vec();
        if !catalog.settings().scan_foreign() {
            return skills;
        }
        let (scanner, harnesses) = (Scanner::new(self.discovery), [harness]);
        scanner.remember(catalog.candidates(), catalog.places());
        let (comparer, settings) = (Comparer::new(&scanner, &harnesses), catalog.settings());
        let folders = comparer.walk_machine(Kind::Skill, settings);
        let table = comparer.judge_machine(&folders, catalog, None);
        let (switched_off, manual_only) =
            (table.switched_off_in(harness), table.manual_only_in(harness));
        let listings = listing::of_all(&folders, &table, &comparer.verdicts, &scanner, settings);
        let entries = listings.values().flat_map(|listing| listing.entries.iter());
        let omitted = entries.filter(|entry| entry.cut == Some(Cut::Omitted));
        let omitted =
            HashSet::<Name>::from_iter(omitted.map(|entry| Name::from(&*entry.name).bare()));
        let commands = LazyCell::new(|| plugins::commands_of(harness, &table, &scanner, settings));
        skills.retain(|skill| {
            let (name, origin) = (skill.name(), skill.origin());
            let is_off = switched_off.contains(name)
                || manual_only.contains(&name.bare())
                || origin.plugin().is_some_and(|plugin| {
                    table.plugins_off.contains(&(harness, plugin.name().clone()))
                });
            let has_it = match (skill.form(), origin.plugin()) {
                (Form::Command, Some(_)) => commands.contains(name),
                (Form::Command, None) if origin.nested_in().is_some() => false,
                (Form::Command, None) if origin.is_in_settings() => harness == Harness::OpenCode,
                (Form::Command, None) => {
                    Row::of(harness).command_dirs().any(|dir| dir == origin.source().as_str())
                }
                _ => table.loads(harness, origin),
            };
            !is_off && (!has_it || omitted.contains(&name.bare()))
        });
        skills
    }

    fn compare(&self, scan: &Catalog, name: Option<&Name>) -> Comparison {
        let scanner = Scanner::new(self.discovery);
        scanner.remember(scan.candidates(), scan.places());
        let comparer = Comparer::new(&scanner, Harness::ALL);
        let folders = comparer.walk_machine(Kind::Skill, scan.settings());
        let is_whole = name.is_none() || folders.ways().count() <= MOST_JUDGED_FOR_ONE;
        let mut skills = comparer.judge_machine(&folders, scan, name.filter(|_| !is_whole));
        skills.near = near(name, &skills, &folders, scan);
        let listings = match is_whole {
            true => {
                listing::of_all(&folders, &skills, &comparer.verdicts, &scanner, scan.settings())
            }
            false => BTreeMap::new(),
        };
        let folders = comparer.walk_machine(Kind::Agent, scan.settings());
        let mut agents = comparer.judge_machine(&folders, scan, name);
        agents.near = near(name, &agents, &folders, scan);
        let is_asked_for = |row: &ComparedFile| name.is_none_or(|name| row.bears(name));
        Comparison::new(
            skills,
            agents,
            listings,
            listing::rates(&scanner),
            scanner.layout(),
            is_asked_for,
        )
    }
}

/// The names that may have been meant, if no row of `table` bears `name`.
fn near(name: Option<&Name>, table: &Table, folders: &Folders, scan: &Catalog) -> Vec<Name> {
    let Some(name) = name.filter(|name| !table.rows.iter().any(|row| row.bears(name))) else {
        return Vec::new();
    };
    let scanned = Way::all_in(scan).filter(|way| way.is_of(folders.kind));
    bearers::near(name, &Vec::from_iter(folders.ways().chain(scanned)))
}

/// Makes tables for some harnesses, which share the files that they have read.
pub(crate) struct Comparer<'a> {
    scanner: &'a Scanner<'a>,
    harnesses: &'a [Harness],
    pub(crate) verdicts: Verdicts<'a>,
    /// Such a plugin has agents too, but to look for one takes as long as to list the skills.
    may_have_plugin_among_skills: Cell<bool>,
}

impl<'a> Comparer<'a> {
    pub(crate) fn new(scanner: &'a Scanner<'a>, harnesses: &'a [Harness]) -> Comparer<'a> {
        Comparer {
            scanner,
            harnesses,
            verdicts: Verdicts::new(scanner.layout().fs, scanner.texts(), harnesses),
            may_have_plugin_among_skills: Cell::new(true),
        }
    }

    /// Compares all of `kind` that `scan` and the harnesses have.
    ///
    /// The scanner should have remembered `scan`.
    pub(crate) fn on_machine(&self, kind: Kind, scan: &Catalog) -> Table {
        self.judge_machine(&self.walk_machine(kind, scan.settings()), scan, None)
    }

    /// Compares all that `folders` and `scan` have, or at least all that matters to `name`.
    fn judge_machine(&self, folders: &Folders, scan: &Catalog, name: Option<&Name>) -> Table {
        let others = Vec::from_iter(Way::all_in(scan).filter(|way| way.is_of(folders.kind)));
        let Some(name) = name else { return self.compare(folders, &others, |_| true) };

        let ways = Vec::from_iter(folders.ways().chain(others.iter().copied()));
        let files = bearers::files_that_matter(name, &ways);
        self.compare(folders, &others, |way| {
            way.candidate.origin().real_path().is_some_and(|real| files.contains(real.as_str()))
        })
    }

    /// Compares `others` and the folders of a project or of the home, with no harness's switches.
    pub(crate) fn in_folders(
        &self,
        kind: Kind,
        others: &[Way<'_>],
        layout: &Layout<'_>,
        settings: &Settings,
        extent: Extent,
    ) -> Table {
        let folders =
            Folders::walk(self.scanner, self.harnesses, kind, &[kind], layout, settings, extent);
        self.compare(&folders, others, |_| true)
    }

    fn walk_machine(&self, kind: Kind, settings: &Settings) -> Folders {
        let (Comparer { scanner, harnesses, .. }, layout) = (self, self.scanner.layout());
        let planned = if self.may_have_plugin_among_skills.get() { Kind::ALL } else { &[kind] };
        let folders =
            Folders::walk(scanner, harnesses, kind, planned, layout, settings, Extent::Machine);
        if kind == Kind::Skill {
            let has_one = folders.routes.iter().any(|route| !route.plugins.is_empty());
            self.may_have_plugin_among_skills.set(has_one);
        }
        folders
    }

    /// Judges what `keep` picks in `folders` and among `others`.
    fn compare(
        &self,
        folders: &Folders,
        others: &[Way<'_>],
        keep: impl Fn(Way<'_>) -> bool + Sync,
    ) -> Table {
        let mut table = Table::default();
        let mut found = Vec::new();
        for (site, walked) in folders.walked.iter().enumerate() {
            let ways = Vec::from_iter(walked.ways());
            for way in parallel::map(&ways, |&way| keep(way).then_some(way)).into_iter().flatten() {
                found.extend(table.add(way).map(|row| (site, way, row)));
            }
        }
        let new = parallel::map(others, |&other| {
            let origin = other.candidate.origin();
            let is_new = || table.find(origin).is_none_or(|known| !known.has_way(origin));
            (keep(other) && is_new()).then_some(other)
        });
        for other in new.into_iter().flatten() {
            table.add(other);
        }

        let rows = table.rows.iter().map(|row| &row.candidate);
        let ways = found.iter().map(|(_, way, _)| way.candidate);
        let versions = &Versions::among(self.scanner, rows.chain(ways));
        for row in &mut table.rows {
            row.version = versions.of(row.origin()).cloned();
        }

        let verdicts = self.verdicts.of_all(&Vec::from_iter(found.iter().map(|(_, way, _)| *way)));
        let mut leads: Vec<Vec<Lead<'_>>> = folders.walked.iter().map(|_| Vec::new()).collect();
        for ((site, way, row), verdict) in found.into_iter().zip(verdicts) {
            leads[site].push(Lead { walked: &folders.walked[site], way, row, verdict });
        }
        for route in &folders.routes {
            let (layout, verdicts) = (self.scanner.layout(), &self.verdicts);
            let judge = Judge { layout, folders, route, verdicts, versions };
            let leads: Vec<&Lead<'_>> = route.sites.iter().flat_map(|&site| &leads[site]).collect();
            judge.decide(&leads, &mut table);
        }
        table.diagnostics.clone_from(&folders.diagnostics);
        table
    }
}
