//! What one harness makes of the files in its folders.

use std::borrow::Cow;
use std::sync::Arc;

use camino::Utf8Path;
use chimera_discovery::Candidate;
use chimera_discovery::steps::Layout;
use chimera_frontmatter::found_by;
use chimera_fs::parallel;
use chimera_model::{Kind, Origin, Prefixing, Row, Scope};
use foldhash::HashMap;

use super::copies::Copies;
use super::folders::{Folders, Route, WalkedSite};
use super::hindrance::{Hindrance, HindranceKind};
use super::nested;
use super::plugins::Absences;
use super::table::Table;
use super::verdicts::{FileVerdict, Loading, Verdict, Verdicts};
use super::version::{Likeness, Versions};
use super::way::Way;

/// One way to a row of the table, with all that is the same for every harness.
pub(super) struct Lead<'a> {
    pub(super) walked: &'a WalkedSite,
    pub(super) way: Way<'a>,
    /// The position of its row in the table.
    pub(super) row: usize,
    pub(super) verdict: Arc<FileVerdict>,
}

pub(super) struct Judge<'a> {
    pub(super) layout: &'a Layout<'a>,
    pub(super) folders: &'a Folders,
    pub(super) route: &'a Route,
    pub(super) verdicts: &'a Verdicts<'a>,
    pub(super) versions: &'a Versions,
}

impl<'a> Judge<'a> {
    /// Gives every row of `table` its verdict. `leads` come highest-ranked first.
    pub(super) fn decide(&self, leads: &[&Lead<'a>], table: &mut Table) {
        let (harness, kind) = (self.route.harness, self.folders.kind);
        let keeps_namesakes = kind == Kind::Skill && Row::of(harness).keeps_namesakes;
        let mut verdicts: Vec<Option<Verdict>> = vec![None; table.rows.len()];
        let mut winners = HashMap::<Box<str>, &Candidate>::default();
        let mut by_name = HashMap::<Arc<str>, &Candidate>::default();
        let mut copies = Copies::new(self.verdicts, self.versions, self.layout.environment.home());
        let mut admitted = parallel::map(leads, |lead| self.admit(lead));
        let sites = leads.iter().map(|lead| &lead.walked.site);
        nested::settle(harness, &self.layout.nested, sites, &mut admitted);
        self.add_prefixes(leads, &mut admitted);
        for (lead, admitted) in leads.iter().zip(admitted) {
            let (way, earlier) = (lead.way, &mut verdicts[lead.row]);
            if self.is_borrowed(way)
                && admitted.as_ref().is_err_and(|why| why.kind() == HindranceKind::OutOfReach)
            {
                continue;
            }
            table.rows[lead.row].met_by.push(harness);
            if matches!(earlier, Some(Ok(_))) {
                continue;
            }
            let verdict = admitted.and_then(|loading| {
                let claim = self.claim(way, &loading.name);
                match winners.get(&*claim) {
                    Some(winner) if !keeps_namesakes => Err(self.displaced(way, winner, &copies)),
                    None if !way.only_adjusts() => {
                        winners.insert(claim.into(), way.candidate);
                        Ok(loading)
                    }
                    _ => Ok(loading),
                }
            });
            if let Ok(loading) = &verdict {
                by_name.entry(Arc::clone(&loading.name)).or_insert(way.candidate);
                copies.add(way, lead.verdict.contents);
            }
            // Of several ways to one file, the one that got furthest says most.
            if !matches!((&*earlier, &verdict), (Some(Err(old)), Err(new)) if old.kind() >= new.kind())
            {
                *earlier = Some(verdict);
            }
        }

        // Most files are in only some harnesses' folders, and all have one of a few remedies.
        let mut remedies = HashMap::<Scope, Hindrance>::default();
        let mut absences = Absences::new(self.layout.fs, kind, self.route, &self.folders.walked);
        let judged = table.rows.iter().zip(verdicts).map(|(row, verdict)| {
            let (way, origin) = (row.way(), row.origin());
            let stand_in = || {
                let name = row.name().as_str();
                let namesake = winners.get(&*self.claim(way, name)).or(by_name.get(name));
                let winner = copies.of(way).or(namesake.copied())?;
                Some(self.displaced(way, winner, &copies))
            };
            let verdict = match verdict {
                // The harness needs no other harness's file if it has a version of its own.
                Some(Err(why))
                    if why.kind() == HindranceKind::Rejected && self.is_borrowed(way) =>
                {
                    Err(stand_in().unwrap_or(why))
                }
                Some(verdict) => verdict,
                None => {
                    let absent = match origin.plugin() {
                        Some(plugin) => absences.of(plugin),
                        None => remedies
                            .entry(origin.scope())
                            .or_insert_with(|| Hindrance::elsewhere(harness, kind, origin.scope())),
                    };
                    Err(stand_in().map_or_else(|| absent.clone(), |why| why.besides(absent)))
                }
            };
            verdict.map_err(|why| why.advised_for(way.candidate, harness))
        });
        let judged: Vec<_> = judged.collect();

        let off =
            absences.idle.into_iter().filter(|(_, why)| why.kind() == HindranceKind::SwitchedOff);
        table.plugins_off.extend(off.map(|(name, _)| (harness, name)));
        for (row, verdict) in table.rows.iter_mut().zip(judged) {
            row.verdicts.push((harness, verdict));
        }
    }

    /// What the file at `way`, which goes by `name`, can lose to another file.
    fn claim<'n>(&self, way: Way<'_>, name: &'n str) -> Cow<'n, str> {
        let (row, origin) = (Row::of(self.route.harness), way.candidate.origin());
        let by_file = row.agents_clash_by_file && self.folders.kind == Kind::Agent;
        let Some(file) = origin.own_file().filter(|_| by_file) else { return name.into() };
        let stem = row.agent_suffix.and_then(|suffix| file.file_name()?.strip_suffix(suffix));
        origin.qualify(stem.or(file.file_stem()).unwrap_or(name)).to_string().into()
    }

    /// Puts a plugin's name before each of its files' names, where the harness does.
    fn add_prefixes(&self, leads: &[&Lead<'_>], verdicts: &mut [Verdict]) {
        let Some(plugins) = Row::of(self.route.harness).plugins else { return };
        // For each name, whether several plugins have it, and no skill outside them.
        let mut bearers = HashMap::default();
        for (lead, verdict) in leads.iter().zip(&*verdicts) {
            let Ok(Loading { name, .. }) = verdict else { continue };
            let plugin = lead.way.candidate.origin().plugin();
            let (first, clashes) = bearers.entry(Arc::clone(name)).or_insert((plugin, false));
            *clashes |= first.is_some() && *first != plugin;
        }
        for (lead, verdict) in leads.iter().zip(verdicts) {
            let Ok(Loading { name, .. }) = verdict else { continue };
            let has_prefix = match plugins.prefixing {
                Prefixing::Always => true,
                Prefixing::OnClash => bearers[name].1 || self.folders.kind == Kind::Agent,
                Prefixing::Never => false,
            };
            let origin = lead.way.candidate.origin();
            if has_prefix && origin.plugin().is_some() {
                *name = origin.qualify(name).as_str().into();
            }
        }
    }

    /// How the harness loads the file by `lead` if no namesake wins. The name has no prefix yet.
    fn admit(&self, lead: &Lead<'_>) -> Verdict {
        let (harness, candidate) = (self.route.harness, lead.way.candidate);
        if let Some(why) = lead.verdict.why_unread().filter(|_| !candidate.record().was_read()) {
            return Err(why.clone());
        }
        let plugin = candidate.origin().plugin();
        if let Some(why) = plugin.and_then(|plugin| self.route.refusals.get(plugin.dir())?.clone())
        {
            return Err(Hindrance::new(HindranceKind::Rejected, why));
        }
        match self.folders.kind {
            Kind::Skill => self.finds_skill(lead)?,
            _ => lead.way.agent_found_by(harness, self.layout.fs)?,
        }
        let loading = lead.verdict.of(harness).clone()?;
        // The switches also rule out what is no subagent, although the harness does load that.
        match self.route.switches.switching_off(candidate).filter(|_| !lead.way.is_no_agent()) {
            Some(reason) => Err(Hindrance::switched_off(&reason)),
            None => Ok(loading),
        }
    }

    fn finds_skill(&self, &Lead { walked, way, .. }: &Lead<'_>) -> Result<(), Hindrance> {
        let origin = way.candidate.origin();
        if origin.plugin().is_none() && self.lies_in_a_plugin(origin) {
            return Err(Hindrance::in_idle_plugin());
        }
        let below = way.below().ok_or_else(Hindrance::text_link)?;
        // A plugin may name a skill's own folder.
        if origin.plugin().is_some() && below.iter().count() <= 1 {
            return Ok(());
        }
        let file_kind = way.file_kind(self.layout.fs);
        found_by(self.route.harness, below, file_kind, |dir| walked.has_skill_in(dir))
            .map_err(|why| Hindrance::new(HindranceKind::OutOfReach, why))
    }

    fn lies_in_a_plugin(&self, origin: &Origin) -> bool {
        let plugins = &self.route.plugins;
        let mut above = origin.real_path().into_iter().flat_map(Utf8Path::ancestors);
        !plugins.is_empty() && above.any(|dir| plugins.contains(dir))
    }

    /// Whether `way` is to an agent in another harness's folder, which was not written for this one.
    fn is_borrowed(&self, way: Way<'_>) -> bool {
        way.candidate.origin().plugin().is_none()
            && way.written_for().is_some_and(|owner| owner != self.route.harness)
    }

    /// Why the harness loads `winner`, and not the file at `way`.
    fn displaced(&self, way: Way<'_>, winner: &Candidate, copies: &Copies<'_>) -> Hindrance {
        let likeness = match copies.of(way) {
            Some(copy) if std::ptr::eq(copy, winner) => Some(Likeness::Copy),
            _ => self.versions.likeness(winner.origin(), way.candidate.origin()),
        };
        Hindrance::namesake(way.candidate, winner.origin(), likeness)
    }
}
