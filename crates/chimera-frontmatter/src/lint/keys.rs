//! Keys that are misspelled.

use chimera_model::{Code, Diagnostic};

use crate::header::{Entry, Schema, respell, same_key, slips};
use crate::parsed::Report;

/// Known only so that they end a recovered description. No harness acts on them.
pub(super) const COSMETIC_KEYS: [&str; 3] = ["version", "author", "tags"];
/// Real keys of other harnesses that are one slip from a known one.
const LOOKALIKE_KEYS: [&str; 3] = ["mode", "agents", "models"];

/// Whether a key may differ from the known one in case, `-` and `_`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum KeyMatch {
    Exact,
    Any,
}

pub(super) fn check(
    entries: &[Entry],
    schema: Schema,
    spelling: KeyMatch,
    report: &mut Report<'_>,
) {
    for entry in entries {
        let written = entry.written.as_str();
        let (meant, effect) = match entry.key {
            Some(key)
                if spelling == KeyMatch::Exact
                    && key.name != written
                    && same_key(key.name, written) =>
            {
                (key, "is read here, but other harnesses ignore it")
            }
            None if !LOOKALIKE_KEYS.contains(&written) => {
                // A slip for a restriction was applied or put in doubt, and has its own warning.
                let mut harmless = schema.keys().filter(|key| !key.restricts());
                match harmless.find(|key| slips(written, key.name).is_some()) {
                    Some(key) => (key, "is not a known key, so it has no effect"),
                    None => continue,
                }
            }
            _ => continue,
        };
        if !COSMETIC_KEYS.contains(&meant.name) && report.has_room_for(Code::KeyMisspelled) {
            let diagnostic = Diagnostic::new(Code::KeyMisspelled, format!("`{written}` {effect}"));
            report.push(&entry.span, diagnostic.with_remedy(respell(entry, meant, entries)));
        }
    }
}
