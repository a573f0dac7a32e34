//! Each harness's [`Rules`]. But for Cursor's, they follow what the real programs do.

mod claude;
mod codex;
mod common;
mod copilot;
mod cursor;
mod gemini;
mod portable;

use chimera_model::{Node, PluginFormat};

use super::rules::Rules;

/// The rules for a plugin that Claude Code has installed, which may be Anthropic's.
pub(super) const INSTALLED_IN_CLAUDE: &Rules = &claude::FOR_ANTHROPIC;

pub(super) fn rules(format: PluginFormat) -> &'static Rules {
    match format {
        PluginFormat::Claude => &claude::RULES,
        PluginFormat::Codex => &codex::RULES,
        PluginFormat::Copilot => &copilot::RULES,
        PluginFormat::Cursor => &cursor::RULES,
        PluginFormat::Gemini => &gemini::RULES,
        PluginFormat::Portable => &portable::RULES,
    }
}

/// The rules for the marketplace whose file holds `listing`, and for its plugins.
pub(super) fn rules_within(format: PluginFormat, listing: &Node) -> &'static Rules {
    match format {
        PluginFormat::Claude if claude::is_anthropics(listing) => &claude::FOR_ANTHROPIC,
        _ => rules(format),
    }
}
