//! Cursor has one restriction, `readonly`. All of this is from its documentation.

use chimera_model::CanonicalTool;

use super::target::Target;
use crate::export::translate::draft::Draft;
use crate::export::translate::rest::Restriction;
use crate::export::translate::target_tool::TargetTool;
use crate::export::translate::text::Markdown;

/// What even a read-only agent has.
const READING: &[TargetTool] = &[
    TargetTool::new("read", CanonicalTool::Read),
    TargetTool::new("grep", CanonicalTool::Grep),
    TargetTool::new("glob", CanonicalTool::Glob),
    TargetTool::new("fetch", CanonicalTool::WebFetch),
    TargetTool::new("search", CanonicalTool::WebSearch),
];

const WRITER: TargetTool = TargetTool::writer("edit");
const CHANGING: &[TargetTool] =
    &[WRITER, TargetTool::shell("shell"), TargetTool::new("task", CanonicalTool::Agent)];

pub(super) struct Cursor;

impl Target for Cursor {
    fn built_in(&self) -> &'static [&'static str] {
        &["bash", "browser", "explore"]
    }

    fn applies(&self) -> &'static [Restriction] {
        &[]
    }

    fn write(&self, draft: &mut Draft<'_>) -> String {
        let mut file = Markdown::new(draft);
        READING.iter().for_each(|tool| draft.force(tool));
        if draft.earns(&WRITER) {
            CHANGING.iter().for_each(|tool| draft.force(tool));
            draft.force_mcp();
        } else {
            file.key("readonly", true);
            CHANGING.iter().for_each(|tool| draft.withhold(tool));
            draft.give_mcp(|_| None);
            draft.note("leaves a read-only agent the commands that change nothing, and no others");
        }
        file.with_body(&draft.body)
    }
}
