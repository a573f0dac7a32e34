//! What a harness puts in its own list of skills.

use chimera_model::{Diagnostic, Harness, Header, Node, Row, SkillRule};

use super::manual_only::says;
use crate::loaders::{Blurb, Loader, SkillFile, no_header};

impl SkillFile<'_> {
    /// What [`loads_in`](Self::loads_in) says, with what `harness` tells its model of the skill.
    ///
    /// `sidecar` is the `agents/openai.yaml` in its folder.
    pub fn listed_in(
        &self,
        harness: Harness,
        folder: &str,
        sidecar: Option<&Header>,
    ) -> Result<(String, Blurb), Diagnostic> {
        let (name, fields) = Loader::of(harness).load(self, harness.skill_rules(), folder)?;
        Ok((name, self.blurb(harness, &fields, sidecar)))
    }

    /// What `harness` tells its model of this file as one of Claude Code's commands, unless it
    /// refuses the file. A command needs no header, and may have any name.
    pub fn listed_as_command_in(&self, harness: Harness) -> Option<Blurb> {
        let rules = harness.skill_rules().iter().copied();
        let rules = Vec::from_iter(rules.filter(|&rule| rule != SkillRule::AsciiName));
        match Loader::of(harness).load(self, &rules, "command") {
            Ok((_, fields)) => Some(self.blurb(harness, &fields, None)),
            Err(why) => (why == no_header()).then(|| self.blurb(harness, &Node::default(), None)),
        }
    }

    fn blurb(&self, harness: Harness, fields: &Node, sidecar: Option<&Header>) -> Blurb {
        let way = Row::of(harness).manual_only;
        let is_manual_only = way.is_some_and(|way| says(way, fields, sidecar));
        Blurb { is_manual_only, ..(Loader::of(harness).blurb)(self, fields) }
    }
}
