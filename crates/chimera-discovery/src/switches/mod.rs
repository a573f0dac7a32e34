//! Each harness's own off-switches, applied to that harness's files.
//!
//! The harness's [`Reader`] turns each settings file into [`Rules`]. Every file is asked, and the
//! narrowest answer holds, so no file can switch back on what another has switched off.

mod claude;
mod codex;
mod gemini;
mod opencode;
mod reader;
mod rules;
mod setting;
mod territory;

use std::cell::LazyCell;
use std::collections::HashMap;

use camino::Utf8PathBuf;
use chimera_config::Settings;
use chimera_model::{Diagnostic, Harness, Host, Review};

use self::reader::Reader;
use self::rules::Rules;
use self::setting::Setting;
use crate::catalog::candidate::{Candidate, Outcome};
use crate::catalog::findings::Findings;
use crate::catalog::place::Place;
use crate::catalog::switch::Switch;
use crate::files::document;
use crate::files::layout::Layout;

fn reader(harness: Harness) -> Option<&'static dyn Reader> {
    match harness {
        Harness::Claude => Some(&claude::Claude),
        Harness::Codex => Some(&codex::Codex),
        Harness::Gemini => Some(&gemini::Gemini),
        Harness::OpenCode => Some(&opencode::OpenCode),
        _ => None,
    }
}

/// The rules of all of one harness's settings files.
#[derive(Default)]
pub(crate) struct Switches(Vec<Rules>);

impl Switches {
    pub(crate) fn read(
        harness: Harness,
        layout: &Layout<'_>,
        settings: &Settings,
        diagnostics: &mut Vec<Diagnostic>,
        consulted: &mut Vec<Utf8PathBuf>,
    ) -> Switches {
        let Some(reader) = reader(harness) else { return Switches::default() };
        let mut all = Vec::from_iter(reader.variables(layout.environment));
        let trusts_repository = settings.review() == Review::Off && settings.trust_workspace();
        let managed = reader.managed(layout, consulted);
        for (path, origin) in territory::settings_files(harness, layout, managed) {
            let mut rules = Rules::new(harness, &path);
            rules.is_withheld = !origin.scope().is_trusted() && !trusts_repository;
            match document::read(layout.fs, &path, &origin, consulted) {
                Ok(document) => reader.read(&Setting::root(&document), layout, &mut rules),
                Err(cause) => rules.unreadable(reader.kinds(), &cause),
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
pub(crate) fn apply(layout: &Layout<'_>, settings: &Settings, findings: &mut Findings) {
    let Findings { places, candidates, diagnostics, consulted, .. } = findings;
    for &harness in Harness::ALL {
        let Some(reader) = reader(harness) else { continue };
        let is_in_folders = territory::of(harness, layout, places);
        let governs = |place: &Place| is_in_folders(place) || reader.has_installed(place, layout);
        let governed: Vec<_> = places.iter().map(|it| governs(it).then_some(it)).collect();
        let its_places: Vec<_> = governed.iter().flatten().copied().collect();
        if its_places.is_empty() {
            continue;
        }
        diagnostics.extend(reader.unread(&its_places, layout, consulted));
        let its_candidates = candidates.iter_mut().filter(|it| {
            governed[it.place].is_some()
                && reader.kinds().contains(&it.kind())
                && !matches!(it.outcome, Outcome::Skipped(_))
        });
        // The settings are read only if they have something to govern.
        let switches =
            LazyCell::new(|| Switches::read(harness, layout, settings, diagnostics, consulted));
        for candidate in its_candidates {
            for switch in switches.on(candidate).collect::<Vec<_>>() {
                candidate.restrict(switch);
            }
        }
    }
    follow_aliases(candidates, layout.host);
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
