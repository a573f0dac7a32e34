//! Claude Code's hooks, in a file or in a manifest.

use std::collections::HashSet;

use chimera_model::Node;

use crate::check::manifests::harness::common::*;
use crate::check::manifests::shape::Outcome::*;
use crate::check::manifests::shape::Shape::{self, *};
use crate::check::manifests::shape::{Breach, Key, may, must};

#[rustfmt::skip]
const EVENTS: &[&str] = &[
    "ConfigChange", "CwdChanged", "DirectoryAdded", "Elicitation", "ElicitationResult", "FileChanged",
    "InstructionsLoaded", "MessageDisplay", "Notification", "PermissionDenied", "PermissionRequest",
    "PostCompact", "PostModelSwitch", "PostToolBatch", "PostToolUse", "PostToolUseFailure",
    "PreCompact", "PreModelSwitch", "PreToolUse", "SessionEnd", "SessionStart", "Setup", "Stop",
    "StopFailure", "SubagentStart", "SubagentStop", "TaskCompleted", "TaskCreated", "TeammateIdle",
    "UserPromptExpansion", "UserPromptSubmit", "WorktreeCreate", "WorktreeRemove",
];
/// A hook of these may be what stops a call, so Claude Code will not go on without it.
const GUARDS: [&str; 2] = ["PreToolUse", "PermissionRequest"];

pub(super) const OWN_HOOKS: Key = may(
    "hooks",
    All(&[
        OneOrMore(&Either(&[All(&[JSON_PATH, File(&HOOKS_FILE)]), HOOKS])),
        Such(
            |hooks| {
                let mut seen = HashSet::new();
                hooks.items().iter().filter_map(Node::as_text).all(|path| seen.insert(path))
            },
            Breach("lists a file twice", "remove one of them"),
        ),
    ]),
);

pub(super) const HOOKS_FILE: Shape = All(&[
    Such(
        |file| has_any(file, &["hooks", "modules"]) && !has_any(file, &GUARDS),
        Breach("does not have its events under `hooks`", r#"write `{"hooks": {"EVENT": […]}}`"#),
    ),
    Object(&[&[may("hooks", HOOKS), may("description", Text), may("modules", TEXTS)]]),
]);

pub(super) const HOOKS: Shape =
    Events(
        EVENTS,
        |event| if GUARDS.contains(&event) { &MATCHERS } else { &Else(SkipsHook, &MATCHERS) },
    );
const MATCHERS: Shape = List(&Object(&[&[may("matcher", Text), must("hooks", List(&HANDLER))]]));

const HANDLER: Shape = Chosen(|handler| match handler["type"].written() {
    "command" => &const { Object(&[ANY_HANDLER, COMMAND_HANDLER]) },
    "prompt" | "agent" => {
        &const { Object(&[ANY_HANDLER, &[must("prompt", Text), may("model", Text)]]) }
    }
    "http" => {
        &const {
            Object(&[
                ANY_HANDLER,
                &[must("url", URL), may("headers", Map(&Text)), may("allowedEnvVars", TEXTS)],
            ])
        }
    }
    "mcp_tool" => {
        &const {
            Object(&[
                ANY_HANDLER,
                &[must("server", Text), must("tool", Text), may("input", Map(&Any))],
            ])
        }
    }
    _ => &const { Object(&[ANY_HANDLER]) },
});
const ANY_HANDLER: &[Key] = &[
    must("type", Word(&["command", "prompt", "agent", "http", "mcp_tool"])),
    may("timeout", POSITIVE),
    may("if", Text),
    may("statusMessage", Text),
    may("once", Bool),
];
const COMMAND_HANDLER: &[Key] = &[
    must("command", Text),
    may("args", TEXTS),
    may("shell", Word(&["bash", "powershell"])),
    may("async", Bool),
    may("asyncRewake", Bool),
];
