//! How large Claude Code's list may be, and which skills come first when it is larger.

use std::time::UNIX_EPOCH;

use chimera_model::{Node, text};
use foldhash::HashMap;

use crate::compare::listing::setup::Setup;
use crate::compare::listing::step::Step;

const VARIABLE: &str = "SLASH_COMMAND_TOOL_CHAR_BUDGET";
const KEY: &str = "skillListingBudgetFraction";
const FRACTION: f64 = 0.01;
/// These have a window of 200,000 tokens of four characters. Later ones have a million, of three.
const OLDER_MODELS: &[&str] = &[
    "claude-3", "haiku-4", "sonnet-4", "opus-4-0", "opus-4-1", "opus-4-2", "opus-4-5", "opus-4-6",
];
const WEEK_MILLISECONDS: f64 = 7.0 * 24.0 * 3_600_000.0;

pub(super) struct Budget {
    pub(super) columns: usize,
    /// The model's context window in characters, unless the variable sets the budget.
    window: Option<usize>,
}

impl Budget {
    pub(super) fn of(setup: &Setup<'_>) -> Budget {
        let set = variable(setup, VARIABLE).and_then(|text| text.parse().ok());
        if let Some(columns) = set.filter(|&columns| columns > 0) {
            return Budget { columns, window: None };
        }
        let set = setup.all(&[KEY]).last().and_then(number);
        let fraction = set.filter(|&set| set > 0.0 && set <= 1.0).unwrap_or(FRACTION);
        let window = window(setup);
        Budget { columns: (window as f64 * fraction) as usize, window: Some(window) }
    }

    /// The setting that makes it at least `needed`.
    pub(super) fn raise_to(&self, needed: usize, setup: &Setup<'_>) -> Step {
        match self.window {
            Some(window) => {
                let percent = (needed * 100).div_ceil(window).min(100);
                setup.set(&[KEY], percent as f64 / 100.0)
            }
            None => setup.set(&["env", VARIABLE], needed.next_multiple_of(5_000).to_string()),
        }
    }
}

fn window(setup: &Setup<'_>) -> usize {
    let model = variable(setup, "ANTHROPIC_MODEL").or(setup.text(&["model"])).unwrap_or_default();
    let is_older = OLDER_MODELS.iter().any(|older| model.contains(older));
    let is_narrowed = variable(setup, "CLAUDE_CODE_DISABLE_1M_CONTEXT").and_then(text::switch);
    let is_wide = is_narrowed != Some(true) && (!is_older || model.ends_with("[1m]"));
    let tokens = if is_wide { 1_000_000 } else { 200_000 };
    tokens * if is_older { 4 } else { 3 }
}

/// How much the owner has used each skill. A use counts half after each week, down to a tenth.
pub(super) fn usage(setup: &Setup<'_>) -> HashMap<String, f64> {
    let is_moved = setup.environment().variable("CLAUDE_CONFIG_DIR").is_some();
    let state =
        setup.read_in_home(if is_moved { "~/.claude/.claude.json" } else { "~/.claude.json" });
    let now = UNIX_EPOCH.elapsed().unwrap_or_default().as_millis() as f64;
    let scores = state["skillUsage"].fields().filter_map(|(name, usage)| {
        let weeks = (now - number(&usage["lastUsedAt"])?) / WEEK_MILLISECONDS;
        Some((name.to_owned(), number(&usage["usageCount"])? * libm::exp2(-weeks).max(0.1)))
    });
    scores.collect()
}

/// Its settings can set variables, and those win.
fn variable<'a>(setup: &'a Setup<'_>, name: &str) -> Option<&'a str> {
    setup.text(&["env", name]).or(setup.environment().variable(name))
}

fn number(value: &Node) -> Option<f64> {
    value.as_str()?.parse().ok()
}
