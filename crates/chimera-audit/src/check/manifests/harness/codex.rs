//! What `codex plugin marketplace add` and `codex plugin add` accept, and what Codex then loads.

use chimera_model::PluginFormat;

use super::common::*;
use crate::check::manifests::rules::{Demand, MarketplaceRules, Parser, Rules};
use crate::check::manifests::shape::Outcome::*;
use crate::check::manifests::shape::Shape::{self, *};
use crate::check::manifests::shape::{Breach, Key, may, must};

pub(super) const RULES: Rules = Rules {
    format: PluginFormat::Codex,
    judge: "Codex",
    manifest: Object(&[MANIFEST]),
    usual_files: &[
        ("hooks", &["hooks/hooks.json"], HOOKS_FILE),
        ("mcpServers", &[".mcp.json"], SERVERS_FILE),
    ],
    keys_add_files: false,
    parser: Parser::RefusesRepeats,
    roots: &["${PLUGIN_ROOT}", "$PLUGIN_ROOT", "${CLAUDE_PLUGIN_ROOT}", "$CLAUDE_PLUGIN_ROOT"],
    marketplace: Some(MarketplaceRules {
        file: Object(&[LISTING]),
        entry: Object(&[ENTRY]),
        source: Either(&[LOCAL, All(&[Map(&Any), SOURCE])]),
        demands: &[Demand::Manifest, Demand::SameName],
    }),
};

const TEXT_OR_NULL: Shape = Either(&[Text, Null]);

const NAME: Shape = Spelled(
    |name| name.is_empty() || is_made_of(name, "._-"),
    Breach("is not a usable name", "use only letters, digits, `.`, `_` and `-`"),
);

/// It names the folder that the plugin is installed in.
const VERSION: Shape = Spelled(
    |version| is_made_of(version.trim(), ".+_-") && ![".", ".."].contains(&version),
    Breach("is not a usable version", "use only letters, digits, `.`, `+`, `_` and `-`"),
);

const MANIFEST: &[Key] = &[
    may("name", NAME),
    may("version", Either(&[VERSION, Null])),
    may("description", TEXT_OR_NULL),
    may("keywords", TEXTS),
    may("skills", Else(Ignores, &Either(&[OneOrMore(&All(&[DOTTED, SKILLS_INSTEAD])), Null]))),
    may("commands", Else(Ignores, &OneOrMore(&All(&[DOTTED, Path])))),
    may("hooks", HOOKS),
    may("mcpServers", Else(Ignores, &Either(&[All(&[DOTTED, File(&SERVERS_FILE)]), SERVERS]))),
    may("lspServers", Any),
    may("apps", ASSET),
    may("interface", Either(&[Object(&[INTERFACE]), Null])),
];

const ASSET: Shape = Either(&[Else(Ignores, &All(&[DOTTED, Path])), Null]);

const INTERFACE: &[Key] = &[
    may("displayName", TEXT_OR_NULL),
    may("shortDescription", TEXT_OR_NULL),
    may("longDescription", TEXT_OR_NULL),
    may("developerName", TEXT_OR_NULL),
    may("category", TEXT_OR_NULL),
    may("brandColor", TEXT_OR_NULL),
    may("websiteURL", TEXT_OR_NULL),
    may("websiteUrl", TEXT_OR_NULL),
    may("privacyPolicyURL", TEXT_OR_NULL),
    may("privacyPolicyUrl", TEXT_OR_NULL),
    may("termsOfServiceURL", TEXT_OR_NULL),
    may("termsOfServiceUrl", TEXT_OR_NULL),
    may("capabilities", TEXTS),
    may("composerIcon", ASSET),
    may("logo", ASSET),
    may("logoDark", ASSET),
    may("screenshots", TEXTS),
];

// Hooks

#[rustfmt::skip]
const EVENTS: &[&str] = &[
    "Interrupt", "PermissionRequest", "PostCompact", "PostToolUse", "PreCompact", "PreToolUse",
    "SessionEnd", "SessionStart", "Stop", "SubagentStart", "SubagentStop", "UserPromptSubmit",
];

pub(super) const HOOKS: Shape = Else(
    Ignores,
    &OneOrMore(&Either(&[All(&[DOTTED, File(&HOOKS_FILE)]), Closed(&[HOOKS_KEYS], Ignores)])),
);
const HOOKS_FILE: Shape = Else(SkipsFile, &Closed(&[HOOKS_KEYS], SkipsFile));
const HOOKS_KEYS: &[Key] =
    &[may("description", TEXT_OR_NULL), may("hooks", Events(EVENTS, |_| &MATCHERS))];

const MATCHERS: Shape = List(&All(&[
    Object(&[&[may("matcher", TEXT_OR_NULL), may("hooks", List(&HANDLER))]]),
    Else(SkipsHook, &Object(&[&[must("hooks", Any)]])),
]));
const HANDLER: Shape = Chosen(|handler| match handler["type"].written() {
    "command" => {
        &const {
            Object(&[&[
                must("command", Text),
                may("timeout", Either(&[All(&[Number, WHOLE]), Null])),
                may("async", Bool),
            ]])
        }
    }
    _ => &const { Object(&[&[must("type", Word(&["command", "mcp_tool", "prompt", "agent"]))]]) },
});

// Servers

const SERVERS_FILE: Shape = Else(
    SkipsFile,
    &Chosen(|file| match file.get("mcpServers") {
        Some(_) => &const { Object(&[&[may("mcpServers", SERVERS)]]) },
        None => &SERVERS,
    }),
);
const SERVERS: Shape = Map(&Else(
    SkipsServer,
    &All(&[
        Object(&[&[
            may("command", Text),
            may("url", Text),
            may("args", TEXTS),
            may("env", Map(&Text)),
        ]]),
        REACHABLE,
    ]),
));

// The marketplace

const LISTING: &[Key] = &[
    must(
        "name",
        Spelled(
            |name| is_made_of(name, "_-"),
            Breach("is not a usable name", "use only letters, digits, `_` and `-`"),
        ),
    ),
    must("plugins", List(&Any)),
    may("interface", Either(&[Object(&[&[may("displayName", TEXT_OR_NULL)]]), Null])),
];

const ENTRY: &[Key] = &[
    must("name", NAME),
    must("source", Any),
    may("category", TEXT_OR_NULL),
    may("policy", Object(&[POLICY])),
];

const POLICY: &[Key] = &[
    may("installation", Word(&["AVAILABLE", "NOT_AVAILABLE", "INSTALLED_BY_DEFAULT"])),
    may("authentication", Word(&["ON_INSTALL", "ON_USE"])),
    may(
        "products",
        Either(&[List(&Word(&["CODEX", "CHATGPT", "ATLAS", "codex", "chatgpt", "atlas"])), Null]),
    ),
];

const LOCAL: Shape = All(&[
    NO_CLIMBING,
    Spelled(
        |path| path == "." || path.starts_with("./"),
        Breach("does not start with `./`", "write the path from the marketplace's root"),
    ),
]);

/// An entry that Codex cannot place is one that it cannot install.
const SOURCE: Shape = Chosen(|source| match source["source"].written() {
    "local" => &const { Object(&[&[must("path", LOCAL)]]) },
    "url" => &const { Object(&[&[must("url", FILLED)]]) },
    "git-subdir" => &const { Object(&[&[must("url", FILLED), must("path", FILLED)]]) },
    "npm" => &const { Object(&[&[must("package", FILLED)]]) },
    _ => &const { Object(&[&[must("source", Word(&["local", "url", "git-subdir", "npm"]))]]) },
});
