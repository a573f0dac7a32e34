//! A skill's resources for a model, which are no way to a definition that it may not have.
//!
//! Such a definition may lie inside the skill or beside it in a plugin, where no scan has looked.

use std::cell::RefCell;
use std::collections::HashMap;

use camino::{Utf8Path, Utf8PathBuf};
use chimera_config::{Key, Settings};
use chimera_frontmatter::parse_command;
use chimera_fs::list;
use chimera_model::limits::{LISTED_RESOURCES, SKILL_FILE_BYTES};
use chimera_model::{Definition, Diagnostic, Harness, Resource, Review, Skill, is_skill_file};

use crate::catalog::Catalog;
use crate::catalog::candidate::{Candidate, Outcome};
use crate::catalog::findings::Findings;
use crate::discovery::Discovery;
use crate::format::Part;
use crate::plan::locate::Located;
use crate::scanner::Scanner;
use crate::site::Site;
use crate::skill::resources;
use crate::skill::resources::IsWithheld;
use crate::switches::KnownSwitches;

/// The folders in which a plugin keeps the definitions that are one file each.
const DEFINITION_FOLDERS: [&str; 2] = ["commands", "agents"];

/// Says whether the model may have a definition that loads.
pub type MayHave<'a> = &'a dyn Fn(Definition<'_>) -> bool;

fn may_be_command_or_agent(path: &Utf8Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("md"))
        && !path.file_name().is_some_and(is_skill_file)
}

/// Whether a file within a skill's folder would be a command or an agent of a plugin there.
fn lies_as_a_definition(within: &Utf8Path) -> bool {
    may_be_command_or_agent(within) && within.iter().any(|part| DEFINITION_FOLDERS.contains(&part))
}

/// One skill's resources, less the definitions among and beside them that a model may not have.
pub struct Neighbours<'a> {
    skill: &'a Skill,
    discovery: &'a Discovery,
    catalog: &'a Catalog,
    may_have: MayHave<'a>,
    /// The answer for each path so far, since many files share their folders.
    known: RefCell<HashMap<Utf8PathBuf, bool>>,
    switches: RefCell<KnownSwitches>,
}

impl std::fmt::Debug for Neighbours<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_tuple("Neighbours").field(self.skill.name()).finish()
    }
}

impl<'a> Neighbours<'a> {
    /// Those of `skill`, whether or not `catalog` has them.
    pub fn of(
        skill: &'a Skill,
        discovery: &'a Discovery,
        catalog: &'a Catalog,
        may_have: MayHave<'a>,
    ) -> Neighbours<'a> {
        let (known, switches) = Default::default();
        Neighbours { skill, discovery, catalog, may_have, known, switches }
    }

    /// Up to `most` of the files in the skill's folder that a model may read, nearest first.
    pub fn list_resources(&self, most: usize) -> Vec<Resource> {
        let is_withheld: IsWithheld<'_> = &|path, within| self.withhold(path, within);
        resources::list(&*self.discovery.fs, self.skill, Some(is_withheld), most)
    }

    /// Reads a file of at most `limit` bytes, unless it is hidden or withheld.
    ///
    /// The caller has just read the skill itself, and so held it to its fingerprint.
    pub fn read_resource(&self, path: &Utf8Path, limit: usize) -> Result<Vec<u8>, Diagnostic> {
        let is_withheld: IsWithheld<'_> = &|path, within| self.withhold(path, within);
        resources::read(&*self.discovery.fs, self.skill, Some(is_withheld), path, limit)
    }

    /// The files that an activation of `skill` names to a model.
    ///
    /// It calls `scan` only if one of them could belong to another definition.
    pub fn resources_to_name(
        skill: &Skill,
        discovery: &Discovery,
        scan: impl FnOnce() -> Catalog,
        may_have: MayHave<'_>,
    ) -> Vec<Resource> {
        let files = discovery.list_resources(skill);
        let is_whole_plugin =
            skill.origin().plugin().is_some_and(|plugin| Some(plugin.dir()) == skill.dir());
        let may_be_definition = |file: &Resource| {
            file.path().file_name().is_some_and(is_skill_file) || lies_as_a_definition(file.path())
        };
        if files.len() <= LISTED_RESOURCES
            && !is_whole_plugin
            && !files.iter().any(may_be_definition)
        {
            return files;
        }
        Neighbours::of(skill, discovery, &scan(), may_have).list_resources(resources::MOST_LISTED)
    }

    fn withhold(&self, path: &Utf8Path, within: Option<&Utf8Path>) -> bool {
        *self.known.borrow_mut().entry(path.to_owned()).or_insert_with(|| {
            self.withholds_in(self.catalog, path)
                || (may_be_command_or_agent(path) && self.withholds_file(path, within))
                || self.withholds_unscanned_skill(path)
        })
    }

    /// The settings for a closer look. A resource is approved with its skill, and not by itself.
    fn settings(&self) -> Settings {
        self.catalog.settings().clone().overriding([
            (Key::ScanCommands, true.into()),
            (Key::Review, Review::Off.as_str().into()),
            (Key::MaxAgentFiles, i64::from(u32::MAX).into()),
        ])
    }

    fn withholds_in(&self, catalog: &Catalog, path: &Utf8Path) -> bool {
        catalog.candidates_at(path).any(|candidate| self.is_withheld(candidate))
    }

    fn is_withheld(&self, candidate: &Candidate) -> bool {
        match candidate.outcome() {
            Outcome::SameFile(_) | Outcome::Skipped(_) => false,
            _ => !candidate.loaded().is_some_and(self.may_have),
        }
    }

    fn withholds_file(&self, file: &Utf8Path, within: Option<&Utf8Path>) -> bool {
        let unlisted = self.catalog.unlisted(|| {
            let scanner = Scanner::new(self.discovery);
            scanner.remember(self.catalog.candidates(), self.catalog.places());
            scanner.scan_where(&Part::ALL, &self.settings(), |root, part| {
                if root.is_plugin() {
                    root.has(Part::Skills)
                } else {
                    root.has(part) && part != Part::Skills
                }
            })
        });
        if self.withholds_in(unlisted, file) {
            return true;
        }
        // It may be a definition of a plugin that is not known as one, so its own header counts too.
        let may_be_manual_only = |bytes: Vec<u8>| {
            let origin = self.skill.origin().without_file();
            let command = parse_command(&bytes, Harness::Claude, "neighbour.md".into(), origin);
            command
                .into_result()
                .ok()
                .is_none_or(|command| Definition::from(&command).is_manual_only())
        };
        within.is_none_or(lies_as_a_definition)
            && self.discovery.fs.read(file, SKILL_FILE_BYTES).is_ok_and(may_be_manual_only)
    }

    /// Whether `dir` holds a skill that would be withheld if it lay beside this one.
    fn withholds_unscanned_skill(&self, dir: &Utf8Path) -> bool {
        let Neighbours { skill, discovery, catalog, .. } = *self;
        let has_skill =
            || !list(&*discovery.fs, dir, 1, |_, name, _| is_skill_file(name)).entries.is_empty();
        if catalog.candidates_at(dir).next().is_some() || !has_skill() {
            return false;
        }
        let settings = self.settings();
        let mut site = Site::skill_or_skills(dir, skill.origin().without_file());
        site.rules.depth = Some(0);
        let mut findings = Findings { places: catalog.places().to_vec(), ..Findings::default() };
        let scanner = Scanner::new(discovery);
        scanner.walk(vec![Located::Site(site)], &settings, &mut findings);
        // A place decides which harnesses' switches govern a skill.
        if let Some(own) = skill.dir().and_then(|dir| catalog.candidates_at(dir).next()) {
            for inner in &mut findings.candidates {
                inner.place = own.place;
            }
        }

        let inner = scanner.ranker(&settings, &mut findings).rank_knowing(
            &mut self.switches.borrow_mut(),
            findings,
            None,
        );
        inner.candidates().iter().any(|candidate| self.is_withheld(candidate))
    }
}
