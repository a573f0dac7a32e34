//! Each harness as the target of an export.

mod claude;
mod codex;
mod copilot;
mod cursor;
mod gemini;
mod opencode;
mod target;

use chimera_discovery::steps::Layout;
use chimera_model::{Harness, PerHarness};

pub(super) use self::target::Target;

type Constructor = fn(&Layout<'_>) -> Box<dyn Target>;

const TARGETS: PerHarness<Constructor> = PerHarness {
    claude: |_| Box::new(claude::Claude),
    codex: |_| Box::new(codex::Codex),
    gemini: |_| Box::new(gemini::Gemini),
    opencode: |layout| Box::new(opencode::OpenCode::new(layout)),
    copilot: |_| Box::new(copilot::Copilot),
    cursor: |_| Box::new(cursor::Cursor),
};

pub(super) fn target(harness: Harness, layout: &Layout<'_>) -> Box<dyn Target> {
    TARGETS.get(harness)(layout)
}
