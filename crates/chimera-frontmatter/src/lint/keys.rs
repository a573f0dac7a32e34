//! Keys that are misspelled.

use chimera_model::{Code, Diagnostic};

use crate::header::{Entry, Schema, respell, same_key, slips};
use crate::parsed::Report;

/// Known only so that they end a recovered description. No harness acts on them.
pub(super) const COSMETIC_KEYS: [&str; 3] = ["version", "author", "tags"];
/// Real keys of other formats that are one slip from a known one.
const LOOKALIKE_KEYS: [&str; 4] = ["mode", "agent", "agents", "models"];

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
        if !report.has_room_for(Code::KeyMisspelled) {
            return;
        }
        let written = entry.written.as_str();
        let (meant, effect, remedy) = match entry.key {
            Some(key)
                if spelling == KeyMatch::Exact
                    && key.name != written
                    && same_key(key.name, written) =>
            {
                (key, "is read here, but other harnesses ignore it", respell(entry, key, entries))
            }
            None if !LOOKALIKE_KEYS.contains(&written) => {
                // A slip for a restriction was applied or put in doubt, and has its own warning.
                let mut harmless = schema.keys().filter(|key| !key.restricts());
                let Some(key) = harmless.find(|key| is_slip(written, key.name)) else {
                    continue;
                };
                // It is a guess, and `paths` for `path` would hide a skill, so no edit is dictated.
                let remedy = match respell(entry, key, entries) {
                    question if question.ends_with('?') => question,
                    _ => format!("did you mean `{}`?", key.name),
                };
                (key, "is not a known key, so it has no effect", remedy)
            }
            _ => continue,
        };
        if !COSMETIC_KEYS.contains(&meant.name) {
            let diagnostic = Diagnostic::new(Code::KeyMisspelled, format!("`{written}` {effect}"));
            report.push(&entry.span, diagnostic.with_remedy(remedy));
        }
    }
}

/// A key with a word added, such as `description-en`, is the author's own.
fn is_slip(written: &str, name: &str) -> bool {
    slips(written, name).is_some() && !written.split(['-', '_', '.']).any(|word| word == name)
}
