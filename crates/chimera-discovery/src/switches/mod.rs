//! Each harness's own off-switches, applied to that harness's files.
//!
//! A settings file becomes a list of [`Rules`]. Every file is asked, and the narrowest answer
//! holds, so no file can switch back on what another has switched off.

mod claude;
mod codex;
mod document;
mod gemini;
mod opencode;
mod rules;
mod territory;
mod unread;

use std::collections::HashMap;

use chimera_model::{Form, Harness, Host, Kind};

use self::document::Setting;
use self::rules::Rules;
use self::territory::Territory;
use crate::candidate::{Candidate, Outcome};
use crate::findings::Findings;
use crate::layout::Layout;
use crate::switch::Switch;

/// Adds the switches of one harness's settings to the rules.
type Reader = fn(&Setting<'_>, &Layout<'_>, &mut Rules);

/// Gives each candidate the narrowest switch that is set on it. Aliases must be known by now.
pub(crate) fn apply(layout: &Layout<'_>, findings: &mut Findings) {
    for &harness in Harness::ALL {
        let (kinds, read): (&[Kind], Reader) = match harness {
            Harness::Claude => (Kind::ALL, claude::read),
            Harness::Codex => (&[Kind::Skill], codex::read),
            Harness::Gemini => (Kind::ALL, gemini::read),
            Harness::OpenCode => (Kind::ALL, opencode::read),
            _ => continue,
        };
        let Findings { places, candidates, diagnostics, consulted, .. } = findings;
        let territory = Territory::new(harness, layout, places);
        let is_its = |candidate: &Candidate| {
            territory.holds(candidate.place)
                && kinds.contains(&candidate.kind())
                && !matches!(candidate.outcome, Outcome::Skipped(_))
        };
        let its: Vec<usize> = (0..candidates.len()).filter(|&at| is_its(&candidates[at])).collect();
        if harness == Harness::Gemini && territory.places().next().is_some() {
            diagnostics.extend(unread::gemini_extensions(layout));
        }
        // OpenCode's settings can hold definitions, so they matter even if its folders are empty.
        let with_tables = || territory.places().filter(|_| harness == Harness::OpenCode);
        if its.is_empty() && with_tables().all(|place| place.form() == Some(Form::Folder)) {
            continue;
        }

        let mut all = Vec::new();
        if harness == Harness::Claude {
            all.push(claude::variables(layout.environment));
            consulted.extend(layout.managed_drop_ins());
        }
        for (path, origin) in territory.settings_files() {
            let mut rules = Rules::new(harness, &path);
            match document::read(layout.fs, &path, &origin, consulted) {
                Ok(document) => {
                    let settings = Setting::root(&document);
                    read(&settings, layout, &mut rules);
                    let beside = with_tables().filter(|place| place.scope() == origin.scope());
                    diagnostics.extend(
                        beside.filter_map(|place| unread::opencode_table(&settings, &path, place)),
                    );
                }
                Err(cause) => rules.unreadable(kinds, &cause),
            }
            diagnostics.append(&mut rules.diagnostics);
            all.push(rules);
        }
        all.retain(|rules| !rules.is_empty());
        for &at in &its {
            for rules in &all {
                if let Some(switch) = rules.switch_for(&candidates[at]) {
                    candidates[at].restrict(switch);
                }
            }
        }
    }
    follow_aliases(&mut findings.candidates, layout.host);
}

/// Passes a switch that is set on one way to a file on to the way that won.
///
/// A file that the owner has linked into the host's own folder is the host's, and is spared.
fn follow_aliases(candidates: &mut [Candidate], host: &Host) {
    let mut switches = HashMap::<_, Vec<Switch>>::new();
    for alias in candidates.iter().filter(|it| it.switch.is_some()) {
        if let Outcome::SameFile(first) = &alias.outcome {
            switches.entry(first.clone()).or_default().extend(alias.switch.clone());
        }
    }
    if switches.is_empty() {
        return;
    }
    for candidate in candidates.iter_mut().filter(|it| *it.origin().source() != host.source()) {
        for switch in switches.remove(candidate.origin()).unwrap_or_default() {
            candidate.restrict(switch);
        }
    }
}
