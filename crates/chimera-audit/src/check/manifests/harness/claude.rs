//! What `claude plugin validate` accepts, and what Claude Code then installs and loads.

use std::collections::HashSet;

use chimera_model::{Node, PluginFormat};

use super::common::*;
use crate::check::manifests::rules::{Demand, MarketplaceRules, Rules};
use crate::check::manifests::shape::Outcome::*;
use crate::check::manifests::shape::Shape::{self, *};
use crate::check::manifests::shape::{Breach, Key, may, must};

pub(super) const RULES: Rules = Rules {
    format: PluginFormat::Claude,
    judge: "Claude Code",
    manifest: Object(&[&[must("name", All(&[NAME, NOT_ANTHROPICS])), OWN_HOOKS], PLUGIN]),
    usual_files: &[
        ("hooks", &["hooks/hooks.json"], HOOKS_FILE),
        ("mcpServers", &[".mcp.json"], SERVERS_FILE),
        ("lspServers", &[".lsp.json"], LANGUAGE_SERVERS_FILE),
    ],
    keys_add_files: true,
    skips_utf8_mark: true,
    roots: &["${CLAUDE_PLUGIN_ROOT}", "$CLAUDE_PLUGIN_ROOT"],
    marketplace: Some(MARKETPLACE),
};

/// Anthropic's own marketplaces and plugins may have the names that are kept from others.
pub(super) const FOR_ANTHROPIC: Rules = Rules {
    manifest: Object(&[&[must("name", NAME), OWN_HOOKS], PLUGIN]),
    marketplace: Some(MarketplaceRules {
        file: Object(&[&[must("name", ID)], LISTING]),
        entry: Object(&[&[must("name", ID)], ENTRY, PLUGIN]),
        ..MARKETPLACE
    }),
    ..RULES
};

// Names

#[rustfmt::skip]
const ANTHROPICS_MARKETPLACES: [&str; 13] = [
    "agent-skills", "anthropic-agent-skills", "anthropic-marketplace", "anthropic-plugins",
    "claude-code-marketplace", "claude-code-plugins", "claude-community", "claude-plugins-community",
    "claude-plugins-official", "financial-services-plugins", "healthcare", "knowledge-work-plugins",
    "life-sciences",
];

/// Claude Code goes by where a marketplace is fetched from, which its files do not show.
pub(super) fn is_anthropics(marketplace: &Node) -> bool {
    ANTHROPICS_MARKETPLACES.contains(&marketplace["name"].written())
        && marketplace["owner"]["name"].written().starts_with("Anthropic")
}

const NAME: Shape = All(&[
    FILLED,
    Spelled(|name| !name.contains(' '), Breach("has a space", "write `-` in its place")),
]);

const ID: Shape = Spelled(
    |name| is_made_of(name, "._-") && name.starts_with(char::is_alphanumeric),
    Breach(
        "is not a usable name",
        "use letters, digits, `.`, `_` and `-`, and start with a letter",
    ),
);

const NOT_ANTHROPICS: Shape = Spelled(
    |name| {
        let name = name.to_lowercase();
        let words: Vec<_> = name.split(|c: char| !c.is_alphanumeric()).collect();
        let is_brand = |word: &str| matches!(word, "claude" | "anthropic" | "anthropics");
        let is_official =
            |pair: &[&str]| pair.contains(&"official") && pair.iter().copied().any(is_brand);
        !(is_brand(words[0])
            || words.starts_with(&["cc", "plugin"])
            || words.windows(2).any(is_official))
    },
    Breach(
        "is kept for Anthropic's own plugins",
        "choose one that does not start with `claude` or `anthropic`",
    ),
);

// The manifest

/// The keys that a manifest and a marketplace's entry share.
const PLUGIN: &[Key] = &[
    may("$schema", Text),
    may("displayName", Text),
    may("version", Text),
    may("description", Text),
    may("author", PERSON),
    may("homepage", URL),
    may("repository", Text),
    may("license", Text),
    may("keywords", TEXTS),
    may("defaultEnabled", Bool),
    may("dependencies", List(&Either(&[NAME, Object(&[&[must("name", NAME)]])]))),
    may("skills", OneOrMore(&SKILLS)),
    may("agents", OneOrMore(&All(&[DOTTED, MARKDOWN, Path]))),
    may("commands", Either(&[PATHS, Map(&COMMAND)])),
    may("mcpServers", OneOrMore(&Either(&[All(&[Text, SERVERS_PATH]), INLINE_SERVERS]))),
    may(
        "lspServers",
        OneOrMore(&Either(&[
            All(&[JSON_PATH, File(&LANGUAGE_SERVERS_FILE)]),
            Map(&LANGUAGE_SERVER),
        ])),
    ),
    may("outputStyles", PATHS),
    may("themes", PATHS),
    may("workflows", PATHS),
    may("monitors", MONITORS),
    may("types", All(&[DOTTED, Path])),
    may("settings", Map(&Any)),
    may("userConfig", OPTIONS),
    may("channels", List(&Object(&[&[must("server", FILLED), may("userConfig", OPTIONS)]]))),
    may("experimental", Either(&[EXPERIMENTAL, Any])),
];

const PATHS: Shape = OneOrMore(&All(&[DOTTED, Path]));
const SKILLS: Shape =
    All(&[Text, Chosen(|path| if path.written() == "." { &Any } else { &All(&[DOTTED, Folder]) })]);
const MARKDOWN: Shape = Spelled(
    |path| path.ends_with(".md"),
    Breach(
        "is not the path of a `.md` file",
        "list each file; `agents/` is read if the key is left out",
    ),
);
const JSON_PATH: Shape = All(&[
    DOTTED,
    Spelled(|path| path.ends_with(".json"), Breach("does not end in `.json`", "name the file")),
]);

const COMMAND: Shape = All(&[
    Object(&[&[
        may("source", All(&[DOTTED, Path])),
        may("content", Text),
        may("description", Text),
        may("allowedTools", TEXTS),
    ]]),
    Such(
        |command| command.get("source").is_some() != command.get("content").is_some(),
        Breach("needs either `source` or `content`", "give it just one of them"),
    ),
]);

const EXPERIMENTAL: Shape =
    Object(&[&[may("themes", PATHS), may("outputStyles", PATHS), may("monitors", MONITORS)]]);
const MONITORS: Shape = Either(&[
    All(&[JSON_PATH, Path]),
    List(&Object(&[&[must("name", FILLED), must("command", FILLED), must("description", FILLED)]])),
]);

const OPTIONS: Shape = All(&[
    Map(&Closed(&[OPTION], Rejects)),
    Such(
        |options| {
            options
                .fields()
                .all(|(key, _)| is_made_of(key, "_") && !key.starts_with(char::is_numeric))
        },
        Breach("has a key that cannot name a variable", "use only letters, digits and `_`"),
    ),
]);
const OPTION: &[Key] = &[
    must("type", Word(&["string", "number", "boolean", "directory", "file"])),
    must("title", Text),
    must("description", Text),
    may("required", Bool),
    may("sensitive", Bool),
    may("multiple", Bool),
    may("default", Any),
    may("options", TEXTS),
    may("min", Number),
    may("max", Number),
];

// Hooks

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

const OWN_HOOKS: Key = may(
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

const HOOKS_FILE: Shape = All(&[
    Such(
        |file| has_any(file, &["hooks", "modules"]) && !has_any(file, &GUARDS),
        Breach("does not have its events under `hooks`", r#"write `{"hooks": {"EVENT": […]}}`"#),
    ),
    Object(&[&[may("hooks", HOOKS), may("description", Text), may("modules", TEXTS)]]),
]);

const HOOKS: Shape =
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
    "http" => &const { Object(&[ANY_HANDLER, &[must("url", URL), may("headers", Map(&Text))]]) },
    "mcp_tool" => &const { Object(&[ANY_HANDLER, &[must("server", Text), must("tool", Text)]]) },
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
const POSITIVE: Shape = All(&[
    Number,
    Such(
        |number| number.written().parse().is_ok_and(|number: f64| number > 0.0),
        Breach("is not above zero", "raise it, or remove it"),
    ),
]);

// Servers

const SERVERS_PATH: Shape = Chosen(|path| {
    let is_bundle = [".mcpb", ".dxt"].iter().any(|ending| path.written().ends_with(ending));
    match (is_bundle, path.written().contains("://")) {
        (true, true) => &URL,
        (true, false) => &All(&[DOTTED, Path]),
        (false, _) => &All(&[JSON_PATH, File(&SERVERS_FILE)]),
    }
});

const INLINE_SERVERS: Shape = All(&[
    Such(
        |servers| {
            servers["mcpServers"].fields().all(|(_, server)| server.as_map().is_none())
                || has_any(&servers["mcpServers"], &["command", "url"])
        },
        Breach("has another `mcpServers` inside it", "put the servers in its place"),
    ),
    Map(&SERVER),
]);

const SERVERS_FILE: Shape = Chosen(|file| match file.get("mcpServers") {
    Some(servers) if servers.as_map().is_some() => {
        &const { Object(&[&[may("mcpServers", Map(&SERVER))]]) }
    }
    Some(_) => &const { Else(SkipsFile, &Object(&[&[may("mcpServers", Map(&Any))]])) },
    None => &Map(&SERVER),
});

const SERVER: Shape = Chosen(|server| match server.get("type").map(Node::written) {
    None if server.get("url").is_some() && server.get("command").is_none() => &Such(
        |_| false,
        Breach("has a `url` but no `type`", r#"add `"type": "http"`, or `sse` or `ws`"#),
    ),
    None | Some("stdio") => {
        &const {
            Object(&[
                ANY_SERVER,
                &[must("command", FILLED), may("args", TEXTS), may("env", Map(&Text))],
            ])
        }
    }
    Some(kind) if TRANSPORTS.contains(&kind) => {
        &const {
            Object(&[
                ANY_SERVER,
                &[must("url", SERVER_URL), may("headers", Map(&Text)), may("oauth", Map(&Any))],
            ])
        }
    }
    Some(_) => &const { Object(&[ANY_SERVER]) },
});
const TRANSPORTS: &[&str] = &["stdio", "http", "streamable-http", "sse", "ws"];
const ANY_SERVER: &[Key] = &[may("type", Word(TRANSPORTS)), may("timeout", Number)];

const LANGUAGE_SERVERS_FILE: Shape = Else(SkipsFile, &Map(&LANGUAGE_SERVER));
const LANGUAGE_SERVER: Shape = Closed(
    &[&[
        must(
            "command",
            Spelled(
                |command| {
                    !command.is_empty() && (command.starts_with('/') || !command.contains(' '))
                },
                Breach("is not one word", "put the program there, and the rest in `args`"),
            ),
        ),
        must(
            "extensionToLanguage",
            All(&[
                Map(&FILLED),
                Such(
                    |endings| {
                        endings.fields().next().is_some()
                            && endings.fields().all(|(key, _)| key.starts_with('.'))
                    },
                    Breach(
                        "needs keys that start with a dot",
                        r#"write them as in `{".go": "go"}`"#,
                    ),
                ),
            ]),
        ),
        may("args", TEXTS),
        may("transport", Word(&["stdio", "socket"])),
        may("env", Map(&Text)),
        may("initializationOptions", Any),
        may("settings", Any),
        may("workspaceFolder", Text),
        may("startupTimeout", POSITIVE),
        may("shutdownTimeout", POSITIVE),
        may("requestTimeout", POSITIVE),
        may("restartOnCrash", Bool),
        may("maxRestarts", Number),
        may("diagnostics", Bool),
    ]],
    Rejects,
);

// The marketplace

const MARKETPLACE: MarketplaceRules = MarketplaceRules {
    file: Object(&[&[must("name", All(&[ID, NOT_RESERVED]))], LISTING]),
    entry: Object(&[&[must("name", All(&[ID, NOT_ANTHROPICS]))], ENTRY, PLUGIN]),
    source: Either(&[LOCAL, All(&[Map(&Any), FETCHED])]),
    demands: &[
        Demand::DistinctNames,
        Demand::RootForBareNames,
        Demand::OneDefinition,
        Demand::Dependencies,
    ],
};

const NOT_RESERVED: Shape = Spelled(
    |name| name != "inline" && !ANTHROPICS_MARKETPLACES.contains(&name),
    Breach("is kept for Anthropic's own use", "choose another"),
);

const LISTING: &[Key] = &[
    must("owner", PERSON),
    must("plugins", List(&Any)),
    may("$schema", Text),
    may("version", Text),
    may("description", Text),
    may(
        "metadata",
        Object(&[&[may("pluginRoot", Text), may("version", Text), may("description", Text)]]),
    ),
    may("renames", Map(&Either(&[Text, Null]))),
    may("forceRemoveDeletedPlugins", Bool),
    may("allowCrossMarketplaceDependenciesOn", TEXTS),
];

const ENTRY: &[Key] = &[
    must("source", Any),
    may("category", Text),
    may("tags", TEXTS),
    may("strict", Bool),
    may("hooks", HOOKS),
];

const LOCAL: Shape = All(&[
    NO_CLIMBING,
    Spelled(
        |path| !path.contains('\\') && (path.starts_with("./") || !path.contains('/')),
        Breach(
            "is not a path that starts with `./`",
            "put `./` before it, and use no `\\`; a repository needs an object",
        ),
    ),
]);

const FETCHED: Shape = Chosen(|source| match source["source"].written() {
    "github" => &const { Object(&[REVISION, &[must("repo", Text)]]) },
    "url" => &const { Object(&[REVISION, &[must("url", Text)]]) },
    "git-subdir" => &const { Object(&[REVISION, &[must("url", Text), must("path", FILLED)]]) },
    "npm" => {
        &const { Object(&[&[must("package", Text), may("version", Text), may("registry", URL)]]) }
    }
    "archive" => &const { Object(&[&[must("url", URL)]]) },
    "command" => &const { Object(&[&[must("command", FILLED)]]) },
    _ => {
        &const {
            Object(&[&[must(
                "source",
                Word(&["github", "url", "git-subdir", "npm", "archive", "command"]),
            )]])
        }
    }
});
