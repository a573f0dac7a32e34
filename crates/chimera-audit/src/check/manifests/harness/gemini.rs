//! What `gemini extensions validate` and `install` accept, and what Gemini CLI then loads.

use chimera_model::PluginFormat;

use super::common::*;
use crate::check::manifests::rules::{Parser, Rules};
use crate::check::manifests::shape::Outcome::*;
use crate::check::manifests::shape::Shape::{self, *};
use crate::check::manifests::shape::{Breach, Key, may, must};

pub(super) const RULES: Rules = Rules {
    format: PluginFormat::Gemini,
    judge: "Gemini CLI",
    manifest: Object(&[MANIFEST]),
    usual_files: &[("hooks", &["hooks/hooks.json"], HOOKS_FILE)],
    keys_add_files: true,
    parser: Parser::Usual,
    roots: &["${extensionPath}"],
    marketplace: None,
};

const MANIFEST: &[Key] = &[
    must("name", NAME),
    must("version", Either(&[FILLED, Number])),
    may("contextFileName", Either(&[OneOrMore(&All(&[NO_CLIMBING, Path])), Null])),
    may("mcpServers", Either(&[Map(&SERVER), Null])),
    may("lspServers", Any),
    may("settings", Either(&[List(&Map(&Any)), Null])),
    may("excludeTools", Any),
];

const NAME: Shape = Spelled(
    |name| is_made_of(name, "-"),
    Breach("is not a usable name", "use only letters, digits and `-`"),
);

const SERVER: Shape = All(&[
    Object(&[&[may("url", SERVER_URL), may("httpUrl", SERVER_URL)]]),
    Such(
        |server| {
            let is_set =
                |key: &str| server[key].as_text().is_some_and(|text| !text.trim().is_empty());
            ["command", "url", "httpUrl"].into_iter().any(is_set) || has_any(server, &["tcp"])
        },
        Breach("has no `command` or `url` that is a string", "add one of them"),
    ),
]);

#[rustfmt::skip]
const EVENTS: &[&str] = &[
    "AfterAgent", "AfterModel", "AfterTool", "BeforeAgent", "BeforeModel", "BeforeTool",
    "BeforeToolSelection", "Notification", "PreCompress", "SessionEnd", "SessionStart",
];

const HOOKS_FILE: Shape =
    Else(SkipsFile, &Object(&[&[must("hooks", Events(EVENTS, |_| &MATCHERS))]]));
const MATCHERS: Shape = Else(SkipsHook, &List(&Object(&[&[must("hooks", List(&HANDLER))]])));
const HANDLER: Shape = Object(&[&[must("type", Word(&["command"])), must("command", FILLED)]]);
