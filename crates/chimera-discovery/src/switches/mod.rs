//! Each harness's own off-switches, applied to that harness's files.
//!
//! A settings file becomes a list of [`Rules`]. Every file is asked, and the narrowest answer
//! holds, so no file can switch back on what another has switched off.

mod claude;
mod codex;
pub(crate) mod document;
mod gemini;
mod opencode;
mod rules;
mod territory;
mod unread;

use std::collections::HashMap;

use camino::Utf8PathBuf;
use chimera_model::{Diagnostic, Form, Harness, Host, Kind};

use self::document::Setting;
use self::rules::Rules;
use self::territory::Territory;
use crate::catalog::candidate::{Candidate, Outcome};
use crate::catalog::findings::Findings;
use crate::catalog::place::Place;
use crate::catalog::switch::Switch;
use crate::files::layout::Layout;

/// Adds the switches of one harness's settings to the rules.
type Reader = fn(&Setting<'_>, &Layout<'_>, &mut Rules);

/// The kinds that `harness` can switch off, and how its settings say so.
fn reader(harness: Harness) -> Option<(&'static [Kind], Reader)> {
    match harness {
        Harness::Claude => Some((Kind::ALL, claude::read)),
        Harness::Codex => Some((&[Kind::Skill], codex::read)),
        Harness::Gemini => Some((Kind::ALL, gemini::read)),
        Harness::OpenCode => Some((Kind::ALL, opencode::read)),
        _ => None,
    }
}

/// The rules of all of one harness's settings files.
#[derive(Default)]
pub(crate) struct Switches(Vec<Rules>);

impl Switches {
    /// Reads them, and notes what they define inline for any of the places `with_tables`.
    pub(crate) fn read(
        harness: Harness,
        layout: &Layout<'_>,
        with_tables: &[&Place],
        diagnostics: &mut Vec<Diagnostic>,
        consulted: &mut Vec<Utf8PathBuf>,
    ) -> Switches {
        let Some((kinds, read)) = reader(harness) else { return Switches::default() };
        let mut all = Vec::new();
        if harness == Harness::Claude {
            all.push(claude::variables(layout.environment));
            consulted.extend(layout.managed_drop_ins());
        }
        for (path, origin) in territory::settings_files(harness, layout) {
            let mut rules = Rules::new(harness, &path);
            match document::read(layout.fs, &path, &origin, consulted) {
                Ok(document) => {
                    let settings = Setting::root(&document);
                    read(&settings, layout, &mut rules);
                    let beside = with_tables.iter().filter(|place| place.scope() == origin.scope());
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
        Switches(all)
    }

    /// What each file sets on `candidate`.
    pub(crate) fn on(&self, candidate: &Candidate) -> impl Iterator<Item = Switch> {
        self.0.iter().filter_map(|rules| rules.switch_for(candidate))
    }
}

/// Gives each candidate the narrowest switch that is set on it. Aliases must be known by now.
pub(crate) fn apply(layout: &Layout<'_>, findings: &mut Findings) {
    for &harness in Harness::ALL {
        let Some((kinds, _)) = reader(harness) else { continue };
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
        let with_tables: Vec<_> =
            territory.places().filter(|_| harness == Harness::OpenCode).collect();
        if its.is_empty() && with_tables.iter().all(|place| place.form() == Some(Form::Folder)) {
            continue;
        }
        let switches = Switches::read(harness, layout, &with_tables, diagnostics, consulted);
        for at in its {
            for switch in switches.on(&candidates[at]).collect::<Vec<_>>() {
                candidates[at].restrict(switch);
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
