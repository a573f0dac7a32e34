//! Files in a harness's folders that it does not treat as their author meant.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use chimera_interop::audit::HindranceKind;
use chimera_interop::view::{HarnessEntry, HarnessTable};
use chimera_interop::{Harness, Kind, Scope};
use chimera_model::Row;

use super::{Concern, Detail, EXAMPLES};
use crate::commands::harnesses::Rows;
use crate::commands::harnesses::reasons::{Reason, Reasons};
use crate::rerun::Rerun;
use crate::words::{count, enumerate};

/// What can be wrong with a file in a harness, the worst first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Fault {
    Stops,
    Lax,
    Dropped,
    Unread,
    Hidden,
}

impl Fault {
    fn of(kind: Kind, entry: &HarnessEntry, harness: Harness) -> Option<Fault> {
        let seen = &entry.seen_by[&harness];
        match seen.cause {
            _ if !seen.is_in_folders => None,
            None => (!seen.ignores.is_empty()).then_some(Fault::Lax),
            Some(HindranceKind::Breaks) => Some(Fault::Stops),
            // One harness's version of an agent is no fault in another's.
            Some(HindranceKind::Namesake) => (kind == Kind::Skill).then_some(Fault::Hidden),
            // Nothing can be done about a harness that keeps no record of its plugins.
            Some(HindranceKind::Unknown) => (entry.scope != Scope::Plugin).then_some(Fault::Unread),
            Some(
                HindranceKind::Elsewhere
                | HindranceKind::Copy
                | HindranceKind::SwitchedOff
                | HindranceKind::Waiting,
            ) => None,
            Some(_) => Some(Fault::Dropped),
        }
    }

    fn headline(self, files: usize, harnesses: &str) -> String {
        let (skills, files) = (count(files, "skill"), count(files, "file"));
        match self {
            Fault::Stops => format!("{harnesses} will not start, because of {files}"),
            Fault::Lax => format!("Restrictions in {files} are ignored by {harnesses}"),
            Fault::Dropped => format!("{files} will not load in {harnesses}"),
            Fault::Unread => format!("{files} could not be judged for {harnesses}"),
            Fault::Hidden => format!("A different namesake hides {skills} in {harnesses}"),
        }
    }
}

pub(super) fn concerns(table: &HarnessTable, harnesses: &[Harness], rerun: &Rerun) -> Vec<Concern> {
    let mut faults = BTreeMap::<Fault, Reasons<'_>>::new();
    for (kind, entry) in Rows::of(table).0 {
        for &harness in harnesses {
            if let Some(fault) = Fault::of(kind, entry, harness) {
                faults.entry(fault).or_default().add(entry, harness, Some(&entry.path));
            }
        }
    }
    let concerns = faults.into_iter().map(|(fault, reasons)| {
        let mut concern = concern(fault, reasons.all, rerun);
        if fault == Fault::Lax {
            concern.details.extend(harnesses.iter().filter_map(|&own| how_to_hide(table, own)));
        }
        concern
    });
    concerns.collect()
}

/// No file can keep a skill from the model of some harnesses, and then only a setting can.
fn how_to_hide(table: &HarnessTable, harness: Harness) -> Option<Detail> {
    if Row::of(harness).manual_only.is_some() {
        return None;
    }
    let shown = table.skills.iter().find(|entry| !entry.seen_by[&harness].ignores.is_empty())?;
    let (name, listing) = (shown.seen_by[&harness].name.as_ref()?, &table.listings[&harness]);
    let step = listing.remove_skill(listing.entries.iter().find(|entry| entry.name == *name)?)?;
    Some(Detail::Step(format!("To switch `{name}` off in {}", harness.display_name()), step))
}

fn concern(fault: Fault, mut reasons: Vec<Reason<'_>>, rerun: &Rerun) -> Concern {
    let files =
        BTreeSet::from_iter(reasons.iter().flat_map(|own| own.files.values().flatten())).len();
    let harnesses = BTreeSet::from_iter(reasons.iter().flat_map(|own| own.harnesses.clone()));
    reasons.sort_by_key(|reason| Reverse(reason.files.values().map(BTreeSet::len).sum::<usize>()));

    let (mut details, mut is_whole) = (Vec::new(), reasons.len() <= EXAMPLES);
    for reason in reasons.iter().take(EXAMPLES) {
        details.push(Detail::Text(reason.sentence()));
        let (mut room, mut by_remedy) = (EXAMPLES, Vec::from_iter(&reason.files));
        by_remedy.sort_by_key(|(_, files)| Reverse(files.len()));
        for (remedy, files) in by_remedy {
            is_whole &= files.len() <= room;
            if room > 0 {
                details.extend(remedy.iter().map(|remedy| Detail::Help(remedy.to_string())));
                details.extend(files.iter().take(room).map(|&file| Detail::File(file.into())));
                room = room.saturating_sub(files.len());
            }
        }
    }
    if !is_whole {
        let words = Vec::from_iter(harnesses.iter().map(|harness| harness.as_str()));
        let all = rerun.command(&format!("harnesses {}", words.join(" ")));
        details.push(Detail::Aside(format!("and more, which `{all}` shows")));
    }
    let names = Vec::from_iter(harnesses.iter().map(|harness| harness.display_name()));
    Concern { headline: fault.headline(files, &enumerate(&names)), details }
}
