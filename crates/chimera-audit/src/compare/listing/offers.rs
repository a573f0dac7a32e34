//! The skills and commands that a harness could put in its list.

use std::sync::Arc;

use camino::Utf8Path;
use chimera_config::{Key, Settings};
use chimera_discovery::steps::{Findings, Located, Part, Scanner};
use chimera_discovery::{Candidate, Root};
use chimera_frontmatter::{Blurb, SkillFile};
use chimera_fs::links;
use chimera_model::limits::SKILL_FILE_BYTES;
use chimera_model::{Form, Harness, Kind, Origin, Paths, Review, Source};
use foldhash::HashSet;

use crate::audit::with_review;
use crate::check::manifests::loading::refusal;
use crate::compare::folders::{Folders, Route};
use crate::compare::hindrance::HindranceKind;
use crate::compare::plan::{self, Extent};
use crate::compare::table::Table;
use crate::compare::verdicts::Verdicts;

/// A skill or a command that a harness has.
#[derive(Clone)]
pub(super) struct Offer {
    /// Its name in that harness, with any plugin's prefix.
    pub(super) name: Arc<str>,
    pub(super) blurb: Arc<Blurb>,
    pub(super) form: Form,
    pub(super) origin: Origin,
    /// The folder of skills or commands in which the harness finds it.
    pub(super) dir: Arc<Utf8Path>,
    /// The position of that folder among those of its form, highest-ranked first.
    pub(super) rank: usize,
    /// Whether the harness's settings keep it from being used. Not all those take it off the list.
    pub(super) is_off: bool,
}

impl Offer {
    pub(super) fn path(&self) -> &Utf8Path {
        self.origin.path().unwrap_or(&self.dir)
    }

    pub(super) fn below(&self) -> &Utf8Path {
        self.path().strip_prefix(&*self.dir).unwrap_or(self.path())
    }

    pub(super) fn plugin(&self) -> Option<&str> {
        self.origin.plugin().map(|plugin| plugin.name().as_str())
    }

    /// Its name without its plugin's prefix.
    pub(super) fn bare_name(&self) -> &str {
        let rest = self.plugin().and_then(|plugin| self.name.strip_prefix(plugin));
        rest.and_then(|rest| rest.strip_prefix(':')).unwrap_or(&self.name)
    }

    pub(super) fn is_for_the_model(&self) -> bool {
        !self.is_off && !self.blurb.is_manual_only
    }
}

/// The skills that the harness of `route` loads or has switched off, highest-ranked first.
pub(super) fn skills(
    route: &Route,
    folders: &Folders,
    table: &Table,
    verdicts: &Verdicts<'_>,
) -> Vec<Offer> {
    let (mut offers, mut seen) = (Vec::new(), HashSet::default());
    for (rank, walked) in route.sites.iter().map(|&site| &folders.walked[site]).enumerate() {
        let dir = Arc::<Utf8Path>::from(&*walked.site.dir);
        for way in walked.ways() {
            let origin = way.candidate.origin();
            let Some(row) = table.find(origin) else { continue };
            let (loading, is_off) = match row.verdict(route.harness) {
                Ok(loading) => (loading.clone(), false),
                Err(why) if why.kind() == HindranceKind::SwitchedOff => {
                    let Ok(mut loading) = verdicts.of(way).of(route.harness).clone() else {
                        continue;
                    };
                    loading.name = origin.qualify(&loading.name).as_str().into();
                    (loading, true)
                }
                Err(_) => continue,
            };
            if seen.insert(std::ptr::from_ref(row)) {
                let (name, blurb) = (loading.name, loading.blurb.unwrap_or_default());
                let (origin, dir) = (origin.clone(), Arc::clone(&dir));
                offers.push(Offer { name, blurb, form: Form::Folder, origin, dir, rank, is_off });
            }
        }
    }
    offers
}

/// Claude Code's commands in `dirs` and in the plugins of the harness of `route`, if it lists such commands.
pub(super) fn commands(
    route: &Route,
    dirs: Option<Paths>,
    scanner: &Scanner<'_>,
    settings: &Settings,
) -> Vec<Offer> {
    let Some(Paths { project, user }) = dirs else { return Vec::new() };
    let harness = route.harness;
    let ups = (0..scanner.layout().levels.len()).map(|up| "../".repeat(up));
    let in_project = ups.flat_map(|up| project.iter().map(move |dir| format!("{up}{dir}")));
    let root =
        |dir: String| Root::commands(&dir, Harness::Claude).with_source(Source::foreign(&dir));
    let mut plan = Vec::from_iter(user.iter().map(|&dir| dir.into()).chain(in_project).map(root));
    // To look for a plugin among the skills takes as long as to list them.
    if route.plugins.is_empty() {
        plan.push(Root::plugins_of(harness, Kind::Skill));
    } else {
        plan.extend(plan::roots(harness, Kind::Skill, scanner.layout(), Extent::Machine));
    }

    let settings =
        &with_review(settings, Review::Off).overriding([(Key::ScanCommands, true.into())]);
    let mut findings = Findings::default();
    let located = Located::all(&plan, &[Part::Commands], scanner.layout(), settings, &mut findings);
    let mut offers = Vec::new();
    for (rank, located) in located.into_iter().enumerate() {
        let Located::Site(site) = &located else { continue };
        // The host's own plugins come with Claude Code's.
        if site.origin.plugin().is_some_and(|plugin| plugin.installer().is_none()) {
            continue;
        }
        let fs = scanner.layout().fs;
        if links::is_missing(fs, &site.dir, &site.origin)
            || refusal(harness, fs, &site.origin).is_some()
        {
            continue;
        }
        let (dir, mut findings) = (Arc::<Utf8Path>::from(&*site.dir), Findings::default());
        scanner.walk(vec![located], settings, &mut findings);
        scanner.remember(&findings.candidates, &findings.places);
        offers.extend(findings.candidates.iter().filter_map(|command| {
            Some(Offer {
                name: command.name().as_str().into(),
                blurb: blurb_of(command, harness, scanner)?.into(),
                form: Form::Command,
                origin: command.origin().clone(),
                dir: Arc::clone(&dir),
                rank,
                is_off: false,
            })
        }));
    }
    offers
}

fn blurb_of(command: &Candidate, harness: Harness, scanner: &Scanner<'_>) -> Option<Blurb> {
    let (record, origin) = (command.record(), command.origin());
    // A manifest may say more of a command than its file does, or hold all of it.
    let declared = record.as_skill().filter(|skill| !skill.overrides().is_empty());
    if declared.is_some() || origin.is_in_settings() {
        return Some(Blurb::new(record.as_skill()?.description()));
    }
    let real = origin.real_path().filter(|_| record.was_read())?;
    let bytes = scanner.texts().read(real, SKILL_FILE_BYTES).ok()?;
    // Two harnesses read a project's commands.
    if origin.plugin().is_none() {
        scanner.texts().keep(real, Arc::clone(&bytes));
    }
    SkillFile::new(&bytes, None).listed_as_command_in(harness)
}
