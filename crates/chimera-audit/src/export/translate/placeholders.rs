//! Keeping text as it is in a harness that takes it for a template, and has no escape.

use super::draft::Draft;

/// What a harness puts around the name of a placeholder.
pub(super) struct Placeholder {
    pub(super) open: &'static str,
    pub(super) close: &'static str,
    /// The full-width form of the first sign of `open`.
    pub(super) disarmed: char,
}

impl Placeholder {
    /// Disarms each placeholder in the description and the body, and tells the model so.
    pub(super) fn disarm(&self, draft: &mut Draft<'_>) {
        let Placeholder { open, close, disarmed } = self;
        let inert = |text: &str| -> String {
            let swap = |(at, c)| if self.starts(&text[at..]) { *disarmed } else { c };
            text.char_indices().map(swap).collect()
        };
        let (description, mut body) = (inert(&draft.description), inert(&draft.body));
        if description != draft.description || body != draft.body {
            draft.note(format!("takes `{open}name{close}` for a placeholder, so its first sign is written `{disarmed}`"));
        }
        if body != draft.body {
            body += &format!(
                "\n\nAbove, {disarmed} stands for the ordinary sign. Write the ordinary one."
            );
        }
        (draft.description, draft.body) = (description, body);
    }

    fn starts(&self, text: &str) -> bool {
        text.strip_prefix(self.open).is_some_and(|inside| {
            let rest = inside.trim_start_matches(|c: char| c.is_ascii_alphanumeric() || c == '_');
            rest.len() < inside.len() && rest.starts_with(self.close)
        })
    }
}
