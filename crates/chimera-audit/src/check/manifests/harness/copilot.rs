//! What `copilot plugin install` and `copilot plugin marketplace add` accept, and what Copilot then loads.

use chimera_model::PluginFormat;

use super::common::*;
use crate::check::manifests::rules::{Demand, MarketplaceRules, Parser, Rules};
use crate::check::manifests::shape::Outcome::*;
use crate::check::manifests::shape::Shape::{self, *};
use crate::check::manifests::shape::{Breach, Key, may, must};

pub(super) const RULES: Rules = Rules {
    format: PluginFormat::Copilot,
    judge: "Copilot",
    manifest: Object(&[MANIFEST]),
    usual_files: &[
        ("hooks", &["hooks.json", "hooks/hooks.json"], HOOKS_FILE),
        ("mcpServers", &[".mcp.json", ".github/mcp.json"], SERVERS_FILE),
        ("lspServers", &["lsp.json", ".github/lsp.json"], ANY_FILE),
    ],
    keys_add_files: false,
    parser: Parser::Usual,
    roots: &["${PLUGIN_ROOT}", "$PLUGIN_ROOT", "${CLAUDE_PLUGIN_ROOT}", "$CLAUDE_PLUGIN_ROOT"],
    marketplace: Some(MarketplaceRules {
        file: Object(&[LISTING]),
        entry: Object(&[ENTRY]),
        source: Either(&[Text, All(&[Map(&Any), FETCHED])]),
        demands: &[Demand::DistinctNames],
    }),
};

/// Copilot makes do with any name, version and author.
const MANIFEST: &[Key] = &[
    may("name", Else(Ignores, &Text)),
    may("skills", Either(&[SKILLS, Object(&[&[must("paths", SKILLS)]]), Null])),
    may("agents", PATHS),
    may("commands", PATHS),
    may("hooks", Else(Ignores, &Either(&[File(&HOOKS_FILE), Map(&Any), List(&Any)]))),
    may("mcpServers", Else(Ignores, &Either(&[File(&SERVERS_FILE), SERVERS, List(&Any)]))),
    may("lspServers", Else(Ignores, &Either(&[File(&ANY_FILE), Map(&Any)]))),
];

const SKILLS: Shape = OneOrMore(&All(&[Inside, SKILLS_INSTEAD]));
const PATHS: Shape = Else(Ignores, &Either(&[OneOrMore(&Path), Map(&Any)]));
const ANY_FILE: Shape = Else(SkipsFile, &Any);

// Hooks

/// Copilot's own, and then the names that it takes from Claude Code.
#[rustfmt::skip]
const EVENTS: &[&str] = &[
    "agentStop", "errorOccurred", "notification", "permissionRequest", "postResult", "postToolUse",
    "postToolUseFailure", "preCompact", "preMcpToolCall", "prePRDescription", "preToolUse",
    "sessionEnd", "sessionStart", "subagentStart", "subagentStop", "userPromptSubmitted",
    "userPromptTransformed",
    "ErrorOccurred", "Notification", "PermissionRequest", "PostToolUse", "PostToolUseFailure",
    "PreCompact", "PreToolUse", "SessionEnd", "SessionStart", "Stop", "SubagentStart", "SubagentStop",
    "UserPromptSubmit",
];

pub(super) const HOOKS_FILE: Shape =
    Else(SkipsFile, &Object(&[&[must("hooks", Events(EVENTS, |_| &List(&HOOK)))]]));
const HOOK: Shape = All(&[
    Map(&Any),
    Such(
        |hook| has_any(hook, &["bash", "powershell", "command", "exec", "url", "prompt", "hooks"]),
        Breach("has nothing to run", "add `bash`, `powershell` or `command`"),
    ),
]);

// Servers

/// One bad server costs the file its others.
const SERVERS_FILE: Shape = Else(
    SkipsFile,
    &Chosen(|file| match file.get("mcpServers") {
        Some(_) => &const { Object(&[&[may("mcpServers", SERVERS)]]) },
        None => &SERVERS,
    }),
);
const SERVERS: Shape = Map(&All(&[
    Object(&[&[may("command", Text), may("url", Text), may("args", TEXTS)]]),
    REACHABLE,
]));

// The marketplace

const NAME: Shape = Spelled(
    |name| name.len() <= 64 && name.split('.').all(|part| is_made_of(part, "-")),
    Breach(
        "is not a usable name",
        "use up to 64 letters, digits and `-`, with any `.` between them",
    ),
);

const AUTHOR: Shape = Object(&[&[must("name", Text), may("email", EMAIL), may("url", URL)]]);
const EMAIL: Shape = Spelled(
    |email| {
        !email.contains(' ') && email.split_once('@').is_some_and(|(_, host)| host.contains('.'))
    },
    Breach("is not an email address", "write just the address, or remove it"),
);

const LISTING: &[Key] = &[
    must("name", NAME),
    must("owner", Object(&[&[must("name", Text), may("email", EMAIL)]])),
    must("plugins", List(&Any)),
    may(
        "metadata",
        Object(&[&[may("pluginRoot", Text), may("version", Text), may("description", Text)]]),
    ),
];

const ENTRY: &[Key] = &[
    must("name", NAME),
    must("source", Any),
    may("version", Text),
    may("description", Text),
    may("author", AUTHOR),
    may("homepage", URL),
    may("repository", URL),
    may("logo", Text),
    may("license", Text),
    may("keywords", TEXTS),
    may("category", Text),
    may("tags", TEXTS),
    may("strict", Bool),
    may("skills", OneOrMore(&Text)),
    may("agents", OneOrMore(&Text)),
    may("commands", OneOrMore(&Text)),
    may("rules", OneOrMore(&Text)),
    may("extensions", OneOrMore(&Text)),
    may("outputStyles", OneOrMore(&Text)),
    may("hooks", Either(&[Text, Map(&Any)])),
    may("mcpServers", Either(&[Text, Map(&Any)])),
    may("lspServers", Either(&[Text, Map(&Any)])),
];

const FETCHED: Shape = Chosen(|source| match source["source"].written() {
    "github" => &const { Object(&[REVISION, &[must("repo", Text), may("path", Text)]]) },
    "url" => &const { Object(&[REVISION, &[must("url", URL)]]) },
    "git-subdir" => &const { Object(&[REVISION, &[must("url", Text), must("path", Text)]]) },
    _ => &const { Object(&[&[must("source", Word(&["github", "url", "git-subdir"]))]]) },
});
