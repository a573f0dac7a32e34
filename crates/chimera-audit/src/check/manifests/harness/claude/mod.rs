//! What `claude plugin validate` accepts, and what Claude Code then installs and loads.

mod hooks;
mod names;
mod servers;

use chimera_model::PluginFormat;

use self::hooks::*;
pub(super) use self::names::is_anthropics;
use self::names::*;
use self::servers::*;
use super::common::*;
use crate::check::manifests::rules::{Demand, MarketplaceRules, Parser, Rules};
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
    parser: Parser::SkipsMark,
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
    may("dependencies", List(&DEPENDENCY)),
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
    may("channels", List(&Closed(&[CHANNEL], Rejects))),
    may("experimental", Either(&[EXPERIMENTAL, Any])),
];

const DEPENDENCY: Shape =
    Either(&[NAME, Object(&[&[must("name", NAME), may("marketplace", Text)]])]);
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
const COMMAND: Shape = All(&[
    Object(&[&[
        may("source", All(&[DOTTED, Path])),
        may("content", Text),
        may("description", Text),
        may("argumentHint", Text),
        may("model", Text),
        may("allowedTools", TEXTS),
    ]]),
    Such(
        |command| command.get("source").is_some() != command.get("content").is_some(),
        Breach("needs either `source` or `content`", "give it just one of them"),
    ),
]);

const EXPERIMENTAL: Shape =
    Object(&[&[may("themes", PATHS), may("outputStyles", PATHS), may("monitors", MONITORS)]]);
const MONITORS: Shape = Either(&[All(&[JSON_PATH, Path]), List(&Closed(&[MONITOR], Rejects))]);
const MONITOR: &[Key] = &[
    must("name", FILLED),
    must("command", FILLED),
    must("description", FILLED),
    may("when", TRIGGER),
];
const TRIGGER: Shape = Spelled(
    |when| when == "always" || when.starts_with("on-skill-invoke:"),
    Breach("has an unknown value", "write `always` or `on-skill-invoke:NAME`"),
);

const CHANNEL: &[Key] =
    &[must("server", FILLED), may("displayName", Text), may("userConfig", OPTIONS)];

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
    may("default", Either(&[Text, Number, Bool, TEXTS])),
    may("options", TEXTS),
    may("min", Number),
    may("max", Number),
];

// The marketplace

const MARKETPLACE: MarketplaceRules = MarketplaceRules {
    file: Object(&[&[must("name", All(&[ID, NOT_RESERVED]))], LISTING]),
    entry: Object(&[&[must("name", All(&[ID, NOT_ANTHROPICS]))], ENTRY, PLUGIN]),
    source: Either(&[LOCAL, All(&[Map(&Any), FETCHED])]),
    demands: &[
        Demand::DistinctNames,
        Demand::RootForBareNames,
        Demand::SoundBareManifest,
        Demand::OneDefinition,
        Demand::Dependencies,
    ],
};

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
