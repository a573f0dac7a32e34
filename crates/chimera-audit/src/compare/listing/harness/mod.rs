//! How each harness writes its list, in the module of its name.
//!
//! The rules and sizes are those of the row's `tested_version`. `cargo xtask harnesses --listings`
//! holds them to the real programs.

mod claude;
mod codex;
mod copilot;
mod cursor;
mod gemini;
mod opencode;

use chimera_model::PerHarness;

use super::lister::Lister;

pub(super) const LISTERS: PerHarness<&dyn Lister> = PerHarness {
    claude: &claude::Claude,
    codex: &codex::Codex,
    gemini: &gemini::Gemini,
    opencode: &opencode::OpenCode,
    copilot: &copilot::Copilot,
    cursor: &cursor::Cursor,
};
