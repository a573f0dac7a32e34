//! What Agent Plugins 1.0.0 asks, which Codex and Copilot hold a manifest to.
//!
//! Where the two differ, the stricter counts, since the format is meant for both.

use chimera_model::PluginFormat;

use super::common::*;
use super::{codex, copilot};
use crate::check::manifests::rules::{Parser, Rules};
use crate::check::manifests::shape::Outcome::*;
use crate::check::manifests::shape::Shape::{self, *};
use crate::check::manifests::shape::{Breach, Key, may, must};

pub(super) const RULES: Rules = Rules {
    format: PluginFormat::Portable,
    judge: "Codex or Copilot",
    manifest: Closed(&[MANIFEST], Ignores),
    usual_files: &[
        ("mcpServers", &["mcp.json"], SERVERS_FILE),
        ("hooks", &["com.github.copilot/hooks/hooks.json"], copilot::HOOKS_FILE),
    ],
    keys_add_files: true,
    parser: Parser::Usual,
    roots: &["${PLUGIN_ROOT}", "."],
    marketplace: None,
};

const MANIFEST: &[Key] = &[
    must("$schema", Word(&["https://agent-plugins.org/schemas/1.0.0/plugin.schema.json"])),
    must("name", NAME),
    may("version", Text),
    may("description", Text),
    may("author", Closed(&[&[may("name", Text), may("email", Text), may("url", Text)]], Rejects)),
    may("homepage", Text),
    may("repository", Text),
    may("license", Text),
    may("keywords", TEXTS),
    may(
        "extensions",
        Either(&[
            EXTENSIONS,
            Else(Ignores, &Such(|_| false, Breach("is not an object", "make it one"))),
        ]),
    ),
];

const EXTENSIONS: Shape = All(&[Map(&Map(&Any)), Object(&[&[may("com.openai", FOR_CODEX)]])]);

const FOR_CODEX: Shape = Object(&[&[may("hooks", codex::HOOKS)]]);

const NAME: Shape = Spelled(
    |name| is_lower_name(name) && name.len() <= 64 && !name.contains("--") && !name.contains(".."),
    Breach(
        "is not a usable name",
        "use up to 64 lower-case letters and digits, with a single `-` or `.` between them",
    ),
);

const SERVERS_FILE: Shape = Else(
    SkipsFile,
    &Closed(
        &[&[
            must("$schema", Word(&["https://agent-plugins.org/schemas/1.0.0/mcp.schema.json"])),
            must("mcpServers", Map(&Else(SkipsServer, &SERVER))),
        ]],
        SkipsFile,
    ),
);

const SERVER: Shape = Chosen(|server| match server["type"].written() {
    "stdio" => {
        &const {
            Closed(
                &[&[
                    TYPE,
                    must("command", PROGRAM),
                    may("args", TEXTS),
                    may("env", Map(&Text)),
                    may("cwd", FOLDER),
                ]],
                SkipsServer,
            )
        }
    }
    "streamable-http" | "sse" => {
        &const { Closed(&[&[TYPE, must("url", URL), may("headers", Map(&Text))]], SkipsServer) }
    }
    _ => &const { Object(&[&[TYPE]]) },
});
const TYPE: Key = must("type", Word(&["stdio", "streamable-http", "sse"]));

const PROGRAM: Shape = Spelled(
    |command| command.starts_with("./") || !command.is_empty() && !command.contains(['/', ' ']),
    Breach(
        "is neither a program's name nor a path that starts with `./`",
        "write one of them, and put the rest in `args`",
    ),
);
const FOLDER: Shape = Spelled(
    |path| ["./", "${PLUGIN_ROOT}", "${PLUGIN_DATA}"].iter().any(|start| path.starts_with(start)),
    Breach(
        "is not a folder of the plugin",
        "start it with `./`, `${PLUGIN_ROOT}` or `${PLUGIN_DATA}`",
    ),
);
