//! What harnesses would do with the files that a check meets: their own, and those that it is made for.

use std::collections::{BTreeMap, HashSet};

use camino::{Utf8Path, Utf8PathBuf};
use chimera_discovery::steps::{Layout, Part};
use chimera_discovery::{Catalog, Outcome};
use chimera_model::{EXPORT_REMEDY, Harness, Kind, Name, Row};

use super::Checker;
use super::owners::{Owners, is_own_manual_skill};
use crate::compare::{ComparedFile, Extent, Hindrance, HindranceKind, Verdict, Verdicts, Way};

impl Checker<'_> {
    /// Judges each agent and manual-only skill of `catalogs` as its own harness does.
    pub(super) fn judge_by_owners(&mut self, catalogs: &[Catalog], owners: &Owners) {
        let all = Vec::from_iter(catalogs.iter().flat_map(Way::all_in));
        for &harness in Harness::ALL {
            let skills = Vec::from_iter(
                all.iter().copied().filter(|way| is_own_manual_skill(*way, harness)),
            );
            for (way, verdict) in skills.iter().zip(self.verdicts_of(harness, &skills)) {
                if verdict.is_ok() {
                    self.findings.add(*way, harness, &verdict);
                }
            }

            let agents =
                all.iter().filter(|way| way.is_of(Kind::Agent) && owners.has(**way, harness));
            let agents =
                agents.map(|&way| Way { dir: owners.folder_of(way).unwrap_or(way.dir), ..way });
            let agents = Vec::from_iter(agents);
            // A file that the harness does not look at may have been put aside on purpose.
            let must_be_found = self.options.harnesses.contains(&harness);
            for (way, verdict) in agents.iter().zip(self.verdicts_of(harness, &agents)) {
                let verdict = way.agent_found_by(harness, self.layout.fs).and(verdict);
                let is_aside =
                    verdict.as_ref().is_err_and(|why| why.kind() == HindranceKind::OutOfReach);
                if must_be_found || !is_aside {
                    self.findings.add(*way, harness, &verdict);
                }
            }
        }
    }

    /// Judges each skill and agent of `scan` and of every harness.
    pub(super) fn judge_on_machine(&mut self, scan: &Catalog) {
        if self.options.harnesses.is_empty() {
            return;
        }
        self.scanner.remember(scan.candidates(), scan.places());
        for (kind, part) in [(Kind::Skill, Part::Skills), (Kind::Agent, Part::Agents)] {
            for row in &self.comparer.on_machine(kind, scan).rows {
                self.count(row.origin(), (!row.way().is_no_agent()).then_some(part));
                for &harness in &self.options.harnesses {
                    self.judge_row(row, harness);
                }
            }
        }
    }

    /// Judges the skills and agents that were `given`, without any harness's settings.
    pub(super) fn judge_at_paths(&mut self, given: &[Catalog], owners: &Owners) {
        let Checker { layout, settings, options, .. } = *self;
        if options.harnesses.is_empty() {
            return;
        }
        for &kind in Kind::ALL {
            let dirs = Dirs::of(kind, layout);
            let (mut by_base, mut loose) = (BTreeMap::<_, Vec<Way<'_>>>::new(), Vec::new());
            for way in given.iter().flat_map(Way::all_in).filter(|way| way.is_of(kind)) {
                match dirs.base_of(way.path()) {
                    _ if matches!(way.candidate.outcome(), Outcome::SameFile(_)) => {}
                    Some(base) => by_base.entry(base).or_default().push(way),
                    None => loose.push(way),
                }
            }
            let mut unplaced = Vec::from_iter(options.harnesses.iter().map(|_| loose.clone()));
            for ((extent, dir), ways) in by_base {
                let table =
                    self.comparer.in_folders(kind, &ways, &layout.at(dir), settings, extent);
                for way in ways {
                    let origin = way.candidate.origin();
                    // A file that is only linked into a harness's folder is published some other way.
                    let lives_there =
                        origin.real_path().and_then(|real| dirs.base_of(real)).is_some();
                    for (&harness, unplaced) in options.harnesses.iter().zip(&mut unplaced) {
                        match table.find(origin).filter(|row| lives_there || row.is_met_by(harness))
                        {
                            Some(row) => self.judge_row(row, harness),
                            None => unplaced.push(way),
                        }
                    }
                }
            }
            for (&harness, ways) in options.harnesses.iter().zip(unplaced) {
                match kind {
                    Kind::Skill => self.judge_skills_as_installed(&ways, harness),
                    _ => self.judge_agents_as_installed(ways, harness, owners),
                }
            }
        }
    }

    fn judge_row(&mut self, row: &ComparedFile, harness: Harness) {
        let (way, verdict) = (row.way(), row.verdict(harness));
        if row.is_met_by(harness) || way.candidate.kind() == Kind::Agent {
            self.findings.add(way, harness, verdict);
        } else if !row.is_met_at_all() || row.origin().plugin().is_some() {
            self.judge_skills_as_installed(&[way], harness);
        // A namesake in the harness's own folder is the author's version for that harness.
        } else if verdict.as_ref().is_err_and(|why| why.kind() == HindranceKind::Elsewhere) {
            self.findings.add(way, harness, verdict);
        }
    }

    /// Judges skills as if each had a folder of its own among those of `harness`.
    fn judge_skills_as_installed(&mut self, ways: &[Way<'_>], harness: Harness) {
        let mut ways = ways.to_vec();
        ways.retain(|way| way.candidate.record().was_read());
        for (way, file) in ways.iter().zip(self.comparer.verdicts.of_all(&ways)) {
            let verdict = file.of(harness).clone();
            let verdict = verdict.map_err(|why| why.advised_for(way.candidate, harness));
            self.findings.add(*way, harness, &verdict);
        }
    }

    /// Judges agents as if `harness` had their plugin, or had each directly in one of its folders.
    fn judge_agents_as_installed(
        &mut self,
        mut ways: Vec<Way<'_>>,
        harness: Harness,
        owners: &Owners,
    ) {
        let is_its_own =
            |way: &Way<'_>| way.written_for() == Some(harness) || owners.has(*way, harness);
        let versions: HashSet<Name> = ways
            .iter()
            .filter(|way| is_its_own(way))
            .map(|way| way.candidate.name().bare())
            .collect();
        // Its own files are judged in any check, and it needs no other version of them.
        ways.retain(|way| {
            !owners.has(*way, harness)
                && !way.is_no_agent()
                && (is_its_own(way) || !versions.contains(&way.candidate.name().bare()))
        });
        for way in ways.iter_mut().filter(|way| !owners.is_a_plugins(**way)) {
            way.dir = way.path();
        }
        let takes_plugins =
            Row::of(harness).plugins.is_some_and(|own| own.kinds.contains(&Kind::Agent));
        for (way, verdict) in ways.iter().zip(self.verdicts_of(harness, &ways)) {
            let verdict = match way.agent_found_by(harness, self.layout.fs) {
                _ if !takes_plugins && owners.is_a_plugins(*way) => {
                    Err(Hindrance::no_agents_in_plugins())
                }
                // A new name would not turn it into that harness's format.
                Err(why) if !is_its_own(way) => Err(why.with_remedy(EXPORT_REMEDY)),
                found => found.and(verdict),
            };
            self.findings.add(*way, harness, &verdict);
        }
    }

    /// What `harness` would make of the file at each of `ways`, if it found it.
    fn verdicts_of(&self, harness: Harness, ways: &[Way<'_>]) -> Vec<Verdict> {
        let files = Verdicts::new(self.layout.fs, self.texts, &[harness]).of_all(ways);
        files.iter().map(|file| file.of(harness).clone()).collect()
    }
}

/// Every folder, or file of settings, in which some harness or the host has one kind.
struct Dirs<'a> {
    project: &'a Utf8Path,
    in_project: Vec<Utf8PathBuf>,
    in_home: Vec<Utf8PathBuf>,
}

impl<'a> Dirs<'a> {
    fn of(kind: Kind, layout: &'a Layout<'_>) -> Dirs<'a> {
        let Layout { environment, host, project, .. } = layout;
        let mut dirs = Dirs { project, in_project: Vec::new(), in_home: Vec::new() };
        let mut add = |in_project: &[&str], in_home: &[&str]| {
            dirs.in_project.extend(in_project.iter().map(Utf8PathBuf::from));
            dirs.in_home.extend(in_home.iter().filter_map(|dir| environment.expand(dir)));
        };
        for harness in Harness::ALL {
            add(harness.project_dirs(kind), harness.user_dirs(kind));
        }
        if kind == Kind::Agent {
            let settings = Row::of(Harness::OpenCode).settings;
            add(settings.project, settings.user);
            dirs.in_project.push(Utf8Path::new(&host.folder()).join("agents"));
            dirs.in_home.extend(environment.host_dir(host).map(|dir| dir.join("agents")));
        }
        dirs
    }

    /// The home or project that has `path` in one of them.
    fn base_of<'p>(&'p self, path: &'p Utf8Path) -> Option<(Extent, &'p Utf8Path)> {
        if self.in_home.iter().any(|dir| path.starts_with(dir)) {
            return Some((Extent::Home, self.project));
        }
        path.ancestors().find_map(|above| {
            let fitting = self.in_project.iter().filter(|dir| above.ends_with(dir));
            let depth = fitting.map(|dir| dir.iter().count()).max()?;
            Some((Extent::Project, above.ancestors().nth(depth)?))
        })
    }
}
