//! A role in Codex can lose its shell, and no other tool. It reads files only through that shell.

use std::fmt::Write;

use chimera_model::CanonicalTool;

use super::target::Target;
use crate::export::translate::draft::Draft;
use crate::export::translate::rest::Restriction;
use crate::export::translate::target_tool::TargetTool;
use crate::export::translate::text::quoted;

const IMAGES: TargetTool = TargetTool::new("view_image", CanonicalTool::Read);

const ALWAYS: &[TargetTool] = &[
    IMAGES,
    TargetTool::writer("apply_patch"),
    TargetTool::new("web_search", CanonicalTool::WebSearch),
    TargetTool::new("spawn_agent", CanonicalTool::Agent),
    TargetTool::new("list_mcp_resources", CanonicalTool::ListMcpResourcesTool),
    TargetTool::new("read_mcp_resource", CanonicalTool::ReadMcpResourceTool),
];

const SHELL: TargetTool = TargetTool::shell("exec_command");

pub(super) struct Codex;

impl Target for Codex {
    fn ending(&self) -> &'static str {
        ".toml"
    }

    fn built_in(&self) -> &'static [&'static str] {
        &["default", "explorer", "worker"]
    }

    fn applies(&self) -> &'static [Restriction] {
        &[]
    }

    fn write(&self, draft: &mut Draft<'_>) -> String {
        ALWAYS.iter().for_each(|tool| draft.force(tool));
        draft.force_mcp();
        let mut text = format!(
            "name = {}\ndescription = {}\n",
            quoted(draft.name),
            quoted(&draft.description)
        );
        text += "developer_instructions = \"\"\"\n";
        for line in draft.body.lines().map(quoted) {
            _ = writeln!(text, "{}", &line[1..line.len() - 1]);
        }
        text += "\"\"\"\n";
        if draft.give(&SHELL) {
            draft.keep([CanonicalTool::Grep, CanonicalTool::Glob, CanonicalTool::LS]);
        } else {
            text += "\n[features]\nshell_tool = false\n";
            if draft.earns(&IMAGES) {
                draft.lose(CanonicalTool::Read.as_str());
            }
            draft
                .note("reads files through its shell, so an agent that has none reads only images");
        }
        text
    }
}
