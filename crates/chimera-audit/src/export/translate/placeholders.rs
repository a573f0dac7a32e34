//! Keeping a body text in a harness that takes it for a template, and has no escape.

use super::draft::Draft;

/// What a harness puts around the name of a placeholder.
pub(super) struct Placeholder {
    pub(super) open: &'static str,
    pub(super) close: &'static str,
    /// The full-width form of the first sign of `open`.
    pub(super) disarmed: char,
}

impl Placeholder {
    /// The agent's body with each placeholder disarmed, and then a line that tells its model so.
    pub(super) fn inert_body(&self, draft: &mut Draft<'_>) -> String {
        let Placeholder { open, close, disarmed } = self;
        let body = draft.agent.body().trim();
        let swap = |(at, c)| if self.starts(&body[at..]) { *disarmed } else { c };
        let inert: String = body.char_indices().map(swap).collect();
        if inert == body {
            return inert;
        }
        draft.note(format!(
            "takes `{open}name{close}` for a placeholder, so its first sign is written `{disarmed}`"
        ));
        format!(
            "{inert}\n\nAbove, {disarmed} stands for the ordinary sign. Write the ordinary one."
        )
    }

    fn starts(&self, text: &str) -> bool {
        text.strip_prefix(self.open).is_some_and(|inside| {
            let rest = inside.trim_start_matches(|c: char| c.is_ascii_alphanumeric() || c == '_');
            rest.len() < inside.len() && rest.starts_with(self.close)
        })
    }
}
