use camino::Utf8PathBuf;
use chimera_config::Key;
use chimera_discovery::{Catalog, Place, PlaceState};
use chimera_model::{Diagnostic, Form, Harness, Kind, Scope, Source};
use serde::{Serialize, Serializer};

use super::unapproved::{UnapprovedEntry, held_back};

/// Where skills and agents come from: what the program shows with no command.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Overview {
    /// Every source, on or off, highest-ranked first.
    pub sources: Vec<SourceEntry>,
    /// The definitions that wait for approval. The key is absent if there are none.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub unapproved: Vec<UnapprovedEntry>,
    /// Every problem of the scan.
    pub diagnostics: Vec<Diagnostic>,
}

impl Overview {
    /// The sources of `catalog`.
    pub fn new(catalog: &Catalog) -> Overview {
        Overview {
            sources: catalog.places().iter().map(SourceEntry::new).collect(),
            unapproved: held_back(catalog, Kind::ALL),
            diagnostics: catalog.diagnostics().to_vec(),
        }
    }
}

/// Somewhere that definitions can come from.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct SourceEntry {
    /// Its folder, unless it is in memory or switched off.
    pub dir: Option<Utf8PathBuf>,
    /// What it holds.
    pub kind: Kind,
    /// Whether its skills are folders or commands, unless it holds agents.
    pub form: Option<Form>,
    /// The harness to add to `skills.harnesses` or `agents.harnesses`, if that list keeps it off.
    pub awaited_harness: Option<Harness>,
    /// How many definitions in the catalog came from it.
    pub loaded: usize,
    /// Why Claude Code's own files keep it off, if it is such a plugin.
    pub reason: Option<String>,
    /// Whose it is.
    pub scope: Scope,
    /// Its label.
    pub source: Source,
    /// Whether it was searched, or else the settings that keep it off.
    #[serde(serialize_with = "state_word")]
    pub state: PlaceState,
    /// What switches it on: one step, in words, for each setting that keeps it off.
    pub switch_on: Vec<String>,
}

impl SourceEntry {
    fn new(place: &Place) -> SourceEntry {
        let state = place.state();
        SourceEntry {
            dir: place.dir().map(Into::into),
            kind: place.kind(),
            form: place.form(),
            awaited_harness: place.awaited_harness(),
            loaded: place.loaded(),
            reason: if let PlaceState::Inactive(why) = state { Some(why.clone()) } else { None },
            scope: place.scope(),
            source: place.source().clone(),
            state: state.clone(),
            switch_on: steps_to_switch_on(place),
        }
    }
}

fn steps_to_switch_on(place: &Place) -> Vec<String> {
    let PlaceState::Off(keys) = place.state() else { return Vec::new() };
    let step = |key: &Key| match place.awaited_harness() {
        Some(harness) if key.is_list() => format!("add `{harness}` to `{key}`"),
        _ => format!("set `{key}` to true"),
    };
    keys.iter().map(step).collect()
}

fn state_word<S: Serializer>(state: &PlaceState, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_str(match state {
        PlaceState::Searched => "searched",
        PlaceState::Missing => "missing",
        PlaceState::Off(_) | PlaceState::Inactive(_) => "off",
        _ => "unreadable",
    })
}
