//! The folders that each harness reads, and all that lies in them.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::rc::Rc;

use camino::{Utf8Path, Utf8PathBuf};
use chimera_config::Settings;
use chimera_discovery::steps::{Findings, Layout, Located, Part, Scanner, Site};
use chimera_discovery::{Candidate, Root};
use chimera_model::{Diagnostic, Harness, Kind, Row, Source, is_skill_file};

/// How much a comparison reads.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Extent {
    /// The project's folders and the home's, with plugins and each harness's settings.
    Machine,
    /// The project's folders alone.
    Project,
    /// The home's folders alone.
    Home,
}

/// One folder of skills, with every file in it that some harness might take for one.
pub(super) struct Shelf {
    pub(super) site: Site,
    pub(super) candidates: Vec<Candidate>,
    folders: HashSet<Utf8PathBuf>,
}

impl Shelf {
    /// Whether `dir`, which is relative to the shelf, holds a skill.
    pub(super) fn has_skill_in(&self, dir: &Utf8Path) -> bool {
        self.folders.contains(&self.site.dir.join(dir))
    }
}

/// A shelf as one harness sees it.
pub(super) struct Stop {
    pub(super) shelf: Rc<Shelf>,
    /// The real folders on it that the harness takes for plugins.
    pub(super) plugins: BTreeSet<Utf8PathBuf>,
}

/// Walks each folder once, however many harnesses read it.
pub(super) struct Shelves<'a> {
    pub(super) scanner: &'a Scanner<'a>,
    pub(super) layout: &'a Layout<'a>,
    pub(super) settings: &'a Settings,
    pub(super) extent: Extent,
    pub(super) walked: HashMap<Site, Rc<Shelf>>,
    pub(super) diagnostics: Vec<Diagnostic>,
}

impl Shelves<'_> {
    /// Those of `harness`, highest-ranked first.
    pub(super) fn of(&mut self, harness: Harness) -> Vec<Stop> {
        let (plan, mut findings) = (self.plan(harness), Findings::default());
        let located =
            Located::all(&plan, &[Part::Skills], self.layout, self.settings, &mut findings);
        let mut stops = Vec::new();
        for located in located {
            let Located::Site(mut site) = located else { continue };
            // Chimera's plugins come with Claude Code's, and only they have no folder for data.
            if site.origin.plugin().is_some_and(|plugin| plugin.data_dir().is_none()) {
                continue;
            }
            let mut plugins = BTreeSet::new();
            if site.origin.plugin().is_none() {
                plugins = std::mem::take(&mut site.apart);
                site.rules.enters_clutter = true;
            }
            stops.push(Stop { shelf: self.walk(site), plugins });
        }
        self.diagnostics.append(&mut findings.diagnostics);
        stops
    }

    fn plan(&self, harness: Harness) -> Vec<Root> {
        let root = |path: String| {
            Root::skills(&path).with_source(Source::foreign(&path)).with_nested_skills()
        };
        let levels = if self.extent == Extent::Home { 0 } else { self.layout.levels.len() };
        let levels = if Row::of(harness).reads_parent_folders { levels } else { levels.min(1) };
        // A root that is relative is a repository's, and is not borrowed from a main checkout.
        let in_project = harness.project_dirs(Kind::Skill).iter();
        let in_project = in_project.flat_map(|dir| (0..levels).map(|up| "../".repeat(up) + dir));
        let has_home = self.extent != Extent::Project;
        let in_home = harness.user_dirs(Kind::Skill).iter().filter(|_| has_home);
        let in_home = in_home.map(|dir| dir.to_string());
        let mut plan: Vec<Root> = match Row::of(harness).ranks_home_first {
            true => in_home.chain(in_project).map(root).collect(),
            false => in_project.chain(in_home).map(root).collect(),
        };
        if harness == Harness::Claude && self.extent == Extent::Machine {
            plan.push(Root::installed_plugins(Kind::Skill));
        }
        plan
    }

    fn walk(&mut self, site: Site) -> Rc<Shelf> {
        let shelf = self.walked.entry(site).or_insert_with_key(|site| {
            // A walker passes over what it has met before, so each folder gets its own.
            let mut findings = Findings::default();
            self.scanner.walk(vec![Located::Site(site.clone())], self.settings, &mut findings);
            let Findings { mut candidates, diagnostics, .. } = findings;
            let files = candidates.iter().filter(|it| it.record().was_read());
            let folders: HashSet<_> =
                files.filter_map(|it| Some(it.origin().path()?.parent()?.to_owned())).collect();
            // A deep folder or a broken link among a skill's resources is no news of any skill.
            let is_resource = |path: Option<&Utf8Path>| {
                let above = path.into_iter().flat_map(Utf8Path::ancestors).skip(1);
                above.take_while(|dir| *dir != site.dir).any(|dir| folders.contains(dir))
            };
            self.diagnostics.extend(diagnostics.into_iter().filter(|it| !is_resource(it.path())));
            candidates.retain(|it| {
                let path = it.origin().path();
                path.and_then(Utf8Path::file_name).is_some_and(is_skill_file) || !is_resource(path)
            });
            Rc::new(Shelf { site: site.clone(), folders, candidates })
        });
        Rc::clone(shelf)
    }
}
