//! The keys of an agent that mean the same in every dialect.

use crate::header::{Entry, Key, MANUAL_ONLY, Shape, same_key};

/// The keys that every dialect honours: Claude Code's, and the restrictions of Cursor and Copilot,
/// which also read other harnesses' folders.
pub(crate) const KEYS: &[Key] = &[
    Key {
        name: "tools",
        shape: Shape::Allowance,
        mistaken_as: &[
            "allowedTools",
            "allowTools",
            "includedTools",
            "includeTools",
            "enabledTools",
            "permittedTools",
        ],
    },
    Key {
        name: "disallowedTools",
        shape: Shape::Denial,
        mistaken_as: &[
            "disallowTools",
            "unallowedTools",
            "notAllowedTools",
            "deniedTools",
            "denyTools",
            "blockedTools",
            "disabledTools",
            "disableTools",
            "excludedTools",
            "excludeTools",
            "forbiddenTools",
        ],
    },
    Key::new("permissionMode", Shape::Denial),
    Key::new("readonly", Shape::Denial),
    MANUAL_ONLY,
    Key::new("maxTurns", Shape::Word),
    Key::new("skills", Shape::Word),
    Key::new("mcpServers", Shape::Nested),
    Key::new("provider", Shape::Nested),
    Key::new("memory", Shape::Word),
    Key::new("isolation", Shape::Word),
    Key::new("color", Shape::Word),
    Key::new("initialPrompt", Shape::Prose),
];

/// Whether `entry` is `permissions: read_only`, which is how Chimera's own agents ask for plan mode.
pub(crate) fn is_read_only(entry: &Entry) -> bool {
    same_key(&entry.written, "permissions")
        && entry.value.as_str().is_some_and(|value| same_key(value, "read_only"))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::header::Schema;

    #[test]
    fn a_near_miss_never_crosses_between_allowing_and_denying() {
        let meant = |written| Schema(&[KEYS]).find(written).map(|key| key.name);
        for key in KEYS {
            key.mistaken_as.iter().for_each(|name| assert_eq!(meant(name), Some(key.name)));
        }
        assert_eq!(meant("alowedTools"), Some("tools"));
        assert_eq!(meant("dissallowedTools"), Some("disallowedTools"));
        for written in ["encludedTools", "isAllowedTools", "devAllowedTools", "nonAllowedTools"] {
            assert_ne!(meant(written), Some("tools"), "{written}");
        }
        for written in ["encludedTools", "isAllowedTools", "devAllowedTools", "includdTools"] {
            assert_ne!(meant(written), Some("disallowedTools"), "{written}");
        }
    }
}
