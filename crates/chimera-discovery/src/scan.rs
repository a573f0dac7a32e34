//! One scan in progress: roots go in, highest-ranked first, and a catalog comes out.

use std::collections::HashSet;
use std::sync::{Arc, OnceLock};

use camino::{Utf8Path, Utf8PathBuf};
use chimera_config::{Key, Settings, file};
use chimera_model::limits::ROOT_ENTRIES;
use chimera_model::{CanonicalTool, Code, Diagnostic, Host, Kind, Origin, Scope};

use crate::cache::{Cache, Snapshot};
use crate::candidate::{Candidate, Found, Item, Outcome};
use crate::catalog::{Catalog, Contents, ScanStats};
use crate::claims::Claims;
use crate::discovery::Search;
use crate::names::Names;
use crate::root::{Holds, Place, PlaceState, Root};
use crate::{agents, links, rank, skills};

/// A file's contents, and whether it had to be opened for them.
pub(crate) enum Loaded {
    Cached(Arc<Found>),
    Parsed(Arc<Found>),
    Unread(Arc<Found>),
}

/// One root, and what its walk can know from earlier scans and earlier roots.
#[derive(Clone, Copy)]
pub(crate) struct Visit<'a> {
    pub(crate) root: &'a Root,
    pub(crate) known: &'a Snapshot,
    pub(crate) claims: &'a Claims,
    rank: usize,
}

impl Visit<'_> {
    /// Stands in for the file at `path`, if a better way to `real` has been read.
    pub(crate) fn alias(&self, path: &Utf8Path, real: &Utf8Path) -> Option<Loaded> {
        let kind = self.root.kind();
        (!self.claims.file(kind, real, self.rank, path)).then(|| {
            let origin = self.root.origin_of(path.to_owned(), Some(real.to_owned()));
            Loaded::Unread(Arc::new(Found::new(Item::Alias(kind, "".into(), origin))))
        })
    }
}

/// What the walk of one root found.
#[derive(Default)]
pub(crate) struct Harvest {
    pub(crate) files: Vec<Arc<Found>>,
    pub(crate) diagnostics: Vec<Diagnostic>,
    pub(crate) stats: ScanStats,
}

impl Harvest {
    pub(crate) fn add(&mut self, loaded: Loaded) {
        match loaded {
            Loaded::Cached(_) => self.stats.cached += 1,
            Loaded::Parsed(_) => self.stats.parsed += 1,
            Loaded::Unread(_) => {}
        }
        let (Loaded::Cached(found) | Loaded::Parsed(found) | Loaded::Unread(found)) = loaded;
        self.files.push(found);
    }
}

pub(crate) fn entry_limit(root: &Utf8Path) -> Diagnostic {
    let problem = format!(
        "this folder holds more than {ROOT_ENTRIES} entries, and the rest were not searched"
    );
    Diagnostic::new(Code::EntryLimit, problem).with_path(root)
}

pub(crate) struct Scan<'a> {
    pub(crate) settings: &'a Settings,
    cache: &'a Cache,
    pub(crate) diagnostics: Vec<Diagnostic>,
    pub(crate) candidates: Vec<Candidate>,
    /// Files besides definitions that decided the result.
    pub(crate) consulted: Vec<Utf8PathBuf>,
    claims: Claims,
    places: Vec<Place>,
    stats: ScanStats,
}

impl<'a> Scan<'a> {
    pub(crate) fn new(settings: &'a Settings, cache: &'a Cache) -> Scan<'a> {
        Scan {
            settings,
            cache,
            diagnostics: settings.diagnostics().to_vec(),
            candidates: Vec::new(),
            consulted: settings.file().map(Utf8Path::to_owned).into_iter().collect(),
            claims: Claims::default(),
            places: Vec::new(),
            stats: ScanStats::default(),
        }
    }

    /// Records a place that is switched off, without touching it.
    pub(crate) fn off(&mut self, kind: Kind, origin: Origin, needs: Vec<Key>) {
        self.place(Place::new(kind, origin, PlaceState::Off(needs)), Vec::new());
    }

    /// Adds definitions that have no files.
    pub(crate) fn in_memory(&mut self, kind: Kind, origin: Origin, found: Vec<Arc<Found>>) {
        self.place(Place::new(kind, origin, PlaceState::Searched), found);
    }

    /// Adds the definitions that the host holds in memory, if it has any.
    pub(crate) fn hosts_own(&mut self, kind: Kind, host: &Host, items: impl Iterator<Item = Item>) {
        let found: Vec<_> = items.map(|item| Arc::new(Found::new(item))).collect();
        if !found.is_empty() {
            self.in_memory(kind, Origin::new(Scope::User, host.source()), found);
        }
    }

    pub(crate) fn search(&mut self, root: &Root) {
        let _span = tracing::debug_span!("root", dir = ?root.dir).entered();
        let known = self.cache.snapshot(root);
        let place = |state| Place {
            dir: Some(root.dir.clone()),
            dialect: root.dialect(),
            ..Place::new(root.kind(), root.origin.clone(), state)
        };
        let (state, harvest) = if file::is_missing(&root.dir) {
            (PlaceState::Missing, Harvest::default())
        } else {
            match links::resolve(&root.dir, &root.origin) {
                Ok(real) if !self.claims.folder(root, &real) => {
                    return self.place(place(PlaceState::Searched), Vec::new());
                }
                Ok(real) => {
                    let (claims, rank) = (&self.claims, self.places.len());
                    let visit = Visit { root, known: &known, claims, rank };
                    let harvest = match root.holds {
                        Holds::Skills | Holds::SkillOrSkills => skills::walk(visit, real),
                        Holds::Agents(dialect) => {
                            agents::walk(visit, dialect, &real, self.settings.max_agent_files())
                        }
                    };
                    (PlaceState::Searched, harvest)
                }
                Err(reason) => (
                    PlaceState::Unreadable,
                    Harvest { diagnostics: vec![reason], ..Harvest::default() },
                ),
            }
        };
        let ScanStats { parsed, cached } = harvest.stats;
        tracing::debug!(?state, parsed, cached, "searched");
        if parsed > 0 || cached != known.len() {
            self.cache.replace(root, &harvest.files);
        }
        self.stats.parsed += parsed;
        self.stats.cached += cached;
        self.diagnostics.extend(harvest.diagnostics);
        self.place(place(state), harvest.files);
    }

    pub(crate) fn place(&mut self, place: Place, found: Vec<Arc<Found>>) {
        let index = self.places.len();
        self.places.push(place);
        self.candidates.extend(found.into_iter().map(|found| Candidate::new(found, index)));
    }

    pub(crate) fn needs_preloads(&self) -> bool {
        self.candidates.iter().any(|found| {
            matches!(&found.found.item, Item::Agent(agent) if !agent.skills().is_empty()
                || agents::own_names::are_used(agent, CanonicalTool::Skill))
        })
    }

    /// Gives each loaded agent its memory directory and its preloads.
    fn equip_agents(&mut self, search: &Search<'_>, skills: Option<&Catalog>) {
        let mut memory = agents::Placement::new(search);
        let mut names = None;
        for index in 0..self.candidates.len() {
            let Candidate { found, outcome: Outcome::Loaded, place } = &self.candidates[index]
            else {
                continue;
            };
            let Item::Agent(agent) = &found.item else { continue };
            if agent.memory().is_some() || !agent.skills().is_empty() {
                let agent = memory.assign(agent.clone(), self.places[*place].dir());
                let among = skills.map_or(&self.candidates[..], Catalog::candidates);
                let names = names.get_or_insert_with(|| Names::of(among));
                let agent = agents::preloads::assign(agent, among, names);
                self.candidates[index].found =
                    Arc::new(Found { item: Item::Agent(agent), ..Found::clone(found) });
            }
        }
    }

    /// Settles who gets each name. Preloads come from `skills`, or else from this scan.
    pub(crate) fn finish(mut self, search: &Search<'_>, skills: Option<&Catalog>) -> Catalog {
        rank::settle(&mut self.candidates, &mut self.diagnostics);
        rank::disable(&mut self.candidates, Kind::Skill, self.settings.disabled_skills());
        rank::disable(&mut self.candidates, Kind::Agent, self.settings.disabled_agents());
        self.equip_agents(search, skills);
        agents::own_names::assign(&mut self.candidates, skills.map_or(&[], Catalog::candidates));

        let mut loaded: Vec<&Candidate> =
            self.candidates.iter().filter(|found| found.outcome == Outcome::Loaded).collect();
        loaded.sort_by_key(|found| {
            (found.origin().scope() != Scope::Bundled, found.place, found.name())
        });
        let (mut skills, mut agents) = (Vec::with_capacity(loaded.len()), Vec::new());
        for candidate in loaded {
            self.places[candidate.place].loaded += 1;
            match &candidate.found.item {
                Item::Skill(skill) => skills.push(skill.clone()),
                Item::Agent(agent) => agents.push(agent.clone()),
                Item::Refused(_) | Item::Alias(..) => {}
            }
        }
        // Two roots can lead to one folder.
        let mut seen = HashSet::new();
        let diagnostics = self
            .diagnostics
            .iter()
            .filter(|diagnostic| seen.insert(*diagnostic))
            .cloned()
            .collect();
        Catalog(Arc::new(Contents {
            skills,
            agents,
            candidates: self.candidates,
            names: OnceLock::new(),
            places: self.places,
            consulted: self.consulted,
            diagnostics,
            settings: self.settings.clone(),
            stats: self.stats,
        }))
    }
}
