//! Whether a harness keeps a manual-only skill from its model.

use chimera_model::{
    Code, Diagnostic, Harness, Header, Invocation, Location, ManualOnly, Node, Row, SIDECAR_FILE,
    Skill,
};

use super::outcome::Ignored;
use crate::harness::claude;
use crate::header::MANUAL_ONLY;
use crate::loaders::SkillFile;
use crate::skill::sidecar;

const SIDECAR_KEY: &str = "allow_implicit_invocation";

impl SkillFile<'_> {
    /// Each key that makes `skill` manual-only, if `harness` shows it to its model all the same.
    ///
    /// `skill` was parsed from this file. What a harness's settings say of it does not count.
    pub fn ignored_by(&self, harness: Harness, skill: &Skill) -> Vec<Ignored> {
        if skill.invocation() != Invocation::ManualOnly {
            return Vec::new();
        }
        // A header that any other harness loads reads the same in Claude Code.
        let fields = claude::header::fields(self).unwrap_or_default();
        let remedy = match Row::of(harness).manual_only {
            Some(way) if says(way, &fields, skill.sidecar()) => return Vec::new(),
            Some(ManualOnly::Header) => {
                format!("write exactly `{}: true` in a header of valid YAML", MANUAL_ONLY.name)
            }
            Some(ManualOnly::Sidecar) => {
                format!("write exactly `policy: {{{SIDECAR_KEY}: false}}` in its `{SIDECAR_FILE}`")
            }
            None => "switch the skill off in that harness's settings".to_owned(),
        };
        let ignored = |(key, location): (&str, Option<Location>)| {
            let problem = format!("its `{key}` is not applied, so the model is shown the skill");
            let warning = Diagnostic::new(Code::HarnessIgnores, problem).with_remedy(&remedy);
            let diagnostic = match location {
                Some(location) => warning.with_location(location),
                None => warning,
            };
            Ignored { key: key.to_owned(), diagnostic }
        };
        keys(skill).map(ignored).collect()
    }
}

/// Whether a skill with these `fields` and `sidecar` is manual-only in `way`, with nothing recovered.
pub(super) fn says(way: ManualOnly, fields: &Node, sidecar: Option<&Header>) -> bool {
    match way {
        ManualOnly::Header => fields[MANUAL_ONLY.name].as_switch() == Some(true),
        ManualOnly::Sidecar => sidecar.is_some_and(|sidecar| {
            sidecar.written()["policy"][SIDECAR_KEY].as_bool() == Some(false)
        }),
    }
}

/// The keys that make `skill` manual-only here, as written, each with its place in the `SKILL.md`.
fn keys(skill: &Skill) -> impl Iterator<Item = (&str, Option<Location>)> {
    let header = skill.header();
    let in_header = header
        .entries_for(MANUAL_ONLY.name)
        .find(|(_, value)| value.as_switch() != Some(false))
        .map(|(key, _)| (key.written(), Some(Location::new(header.source(), key.span()))));
    let in_sidecar = skill
        .sidecar()
        .filter(|sidecar| sidecar::invocation(sidecar.written()) != Ok(Invocation::Anyone));
    in_header.into_iter().chain(in_sidecar.map(|_| (SIDECAR_KEY, None)))
}
