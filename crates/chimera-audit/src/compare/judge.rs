//! What one harness makes of the files in its folders.

use std::sync::Arc;

use camino::Utf8Path;
use chimera_discovery::Candidate;
use chimera_discovery::steps::{NestedFolder, Switches};
use chimera_frontmatter::found_by;
use chimera_fs::{FileKind, FileSystem, parallel};
use chimera_model::{Name, Origin, Prefixing, Row, Scope};
use foldhash::HashMap;

use super::comparison::Comparison;
use super::folders::{Route, WalkedSite};
use super::hindrance::{Hindrance, HindranceKind};
use super::nested;
use super::plugins::Absences;
use super::verdicts::{FileVerdict, Verdicts};

/// One way to a skill of the comparison, with all that is the same for every harness.
pub(super) struct Lead<'a> {
    pub(super) walked: &'a WalkedSite,
    pub(super) candidate: &'a Candidate,
    /// The position of its skill in the comparison.
    pub(super) skill: usize,
    pub(super) verdict: Arc<FileVerdict>,
}

/// The files that a harness loads, by their names without any prefix and then by their contents.
///
/// A skill in a plugin may have a copy outside one, whose full name differs.
#[derive(Default)]
struct Loaded<'a>(HashMap<Name, HashMap<u64, &'a Candidate>>);

impl<'a> Loaded<'a> {
    fn add(&mut self, lead: &Lead<'a>) {
        if let Some(contents) = lead.verdict.contents {
            let files = self.0.entry(lead.candidate.name().bare()).or_default();
            files.entry(contents).or_insert(lead.candidate);
        }
    }

    fn copy_of(&self, skill: &Candidate, verdicts: &Verdicts<'_>) -> Option<&'a Candidate> {
        self.0.get(&skill.name().bare())?.get(&verdicts.of(skill).contents?).copied()
    }
}

pub(super) struct Judge<'a> {
    pub(super) fs: &'a dyn FileSystem,
    pub(super) nested: &'a [NestedFolder],
    pub(super) route: &'a Route,
    pub(super) walked: &'a [WalkedSite],
    pub(super) switches: Switches,
    pub(super) verdicts: &'a Verdicts<'a>,
}

impl Judge<'_> {
    /// Gives every skill of `comparison` its verdict. `leads` come highest-ranked first.
    pub(super) fn decide(&self, leads: &[&Lead<'_>], comparison: &mut Comparison) {
        let harness = self.route.harness;
        let mut verdicts: Vec<Option<Result<Arc<str>, Hindrance>>> =
            vec![None; comparison.skills.len()];
        let mut winners = HashMap::<Arc<str>, &Candidate>::default();
        let mut loaded = Loaded::default();
        let mut admitted = parallel::map(leads, |lead| self.admit(lead));
        let sites = leads.iter().map(|lead| &lead.walked.site);
        nested::settle(harness, self.nested, sites, &mut admitted);
        self.add_prefixes(leads, &mut admitted);
        for (lead, admitted) in leads.iter().zip(admitted) {
            comparison.skills[lead.skill].met_by.push(harness);
            let earlier = &mut verdicts[lead.skill];
            if matches!(earlier, Some(Ok(_))) {
                continue;
            }
            let verdict = admitted.and_then(|name| {
                let winner = *winners.entry(Arc::clone(&name)).or_insert(lead.candidate);
                let loads =
                    std::ptr::eq(winner, lead.candidate) || Row::of(harness).keeps_namesakes;
                if loads { Ok(name) } else { Err(self.namesake(lead.candidate, winner)) }
            });
            if verdict.is_ok() {
                loaded.add(lead);
            }
            // Of several ways to one file, the one that got furthest says most.
            if !matches!((&*earlier, &verdict), (Some(Err(old)), Err(new)) if old.kind() >= new.kind())
            {
                *earlier = Some(verdict);
            }
        }

        // Most skills are in only some harnesses' folders, and all have one of a few remedies.
        let mut remedies = HashMap::<Scope, Hindrance>::default();
        let mut absences = Absences::new(self.fs, self.route, self.walked);
        let judged = comparison.skills.iter().zip(verdicts).map(|(skill, verdict)| {
            let verdict = verdict.unwrap_or_else(|| {
                let origin = skill.origin();
                let absent = match origin.plugin() {
                    Some(plugin) => absences.of(plugin),
                    None => remedies
                        .entry(origin.scope())
                        .or_insert_with(|| Hindrance::elsewhere(harness, origin.scope())),
                };
                let namesake = winners.get(skill.name().as_str()).copied();
                Err(match loaded.copy_of(&skill.candidate, self.verdicts).or(namesake) {
                    Some(winner) => self.namesake(&skill.candidate, winner).besides(absent),
                    None => absent.clone(),
                })
            });
            verdict.map_err(|why| why.advised_for(&skill.candidate, harness))
        });
        let judged: Vec<_> = judged.collect();

        let off =
            absences.idle.into_iter().filter(|(_, why)| why.kind() == HindranceKind::SwitchedOff);
        comparison.plugins_off.extend(off.map(|(name, _)| (harness, name)));
        for (skill, verdict) in comparison.skills.iter_mut().zip(judged) {
            skill.verdicts.push((harness, verdict));
        }
    }

    /// Puts a plugin's name before each of its skills' `names`, where the harness does.
    fn add_prefixes(&self, leads: &[&Lead<'_>], names: &mut [Result<Arc<str>, Hindrance>]) {
        let Some(plugins) = Row::of(self.route.harness).plugins else { return };
        // For each name, whether several plugins have it, and no skill outside them.
        let mut bearers = HashMap::default();
        for (lead, name) in leads.iter().zip(&*names) {
            let Ok(name) = name else { continue };
            let plugin = lead.candidate.origin().plugin();
            let (first, clashes) = bearers.entry(Arc::clone(name)).or_insert((plugin, false));
            *clashes |= first.is_some() && *first != plugin;
        }
        for (lead, name) in leads.iter().zip(names) {
            let Ok(name) = name else { continue };
            let has_prefix = match plugins.prefixing {
                Prefixing::Always => true,
                Prefixing::OnClash => bearers[name].1,
                Prefixing::Never => false,
            };
            let origin = lead.candidate.origin();
            if has_prefix && origin.plugin().is_some() {
                *name = origin.qualify(name).as_str().into();
            }
        }
    }

    /// The name, before any prefix, under which the harness loads the file by `lead` if no namesake wins.
    fn admit(
        &self,
        Lead { walked, candidate, verdict, .. }: &Lead<'_>,
    ) -> Result<Arc<str>, Hindrance> {
        let (harness, origin) = (self.route.harness, candidate.origin());
        if let Some(why) = verdict.why_unread().filter(|_| !candidate.record().was_read()) {
            return Err(why.clone());
        }
        if origin.plugin().is_none() && self.lies_in_a_plugin(origin) {
            return Err(Hindrance::in_idle_plugin());
        }
        let path = origin.path().unwrap_or("".into());
        let below = path.strip_prefix(&walked.site.dir).map_err(|_| Hindrance::text_link())?;
        // A plugin may name a skill's own folder.
        if origin.plugin().is_none() || below.iter().count() > 1 {
            found_by(harness, below, self.kind_of(path, origin), |dir| walked.has_skill_in(dir))
                .map_err(|why| Hindrance::new(HindranceKind::OutOfReach, why))?;
        }
        let name = verdict.name_in(harness).map_err(Hindrance::clone)?;
        match self.switches.switching_off(candidate) {
            Some(reason) => Err(Hindrance::switched_off(&reason)),
            None => Ok(Arc::clone(name)),
        }
    }

    fn lies_in_a_plugin(&self, origin: &Origin) -> bool {
        let plugins = &self.route.plugins;
        let mut above = origin.real_path().into_iter().flat_map(Utf8Path::ancestors);
        !plugins.is_empty() && above.any(|dir| plugins.contains(dir))
    }

    /// What is at `path`, with no link followed.
    fn kind_of(&self, path: &Utf8Path, origin: &Origin) -> FileKind {
        if origin.real_path().is_some_and(|real| real.as_str() == path.as_str()) {
            return FileKind::File;
        }
        self.fs.metadata(path).map_or(FileKind::File, |metadata| metadata.kind())
    }

    fn namesake(&self, loser: &Candidate, winner: &Candidate) -> Hindrance {
        let is_copy = self.verdicts.of(loser).is_copy_of(&self.verdicts.of(winner));
        Hindrance::namesake(loser.origin(), winner.origin(), is_copy)
    }
}
