//! Claude Code's MCP and language servers, in a file or in a manifest.

use chimera_model::Node;

use crate::check::manifests::harness::common::*;
use crate::check::manifests::shape::Outcome::*;
use crate::check::manifests::shape::Shape::{self, *};
use crate::check::manifests::shape::{Breach, Key, may, must};

pub(super) const SERVERS_PATH: Shape = Chosen(|path| {
    let is_bundle = [".mcpb", ".dxt"].iter().any(|ending| path.written().ends_with(ending));
    match (is_bundle, path.written().contains("://")) {
        (true, true) => &URL,
        (true, false) => &All(&[DOTTED, Path]),
        (false, _) => &All(&[JSON_PATH, File(&SERVERS_FILE)]),
    }
});

pub(super) const INLINE_SERVERS: Shape = All(&[
    Such(
        |servers| {
            servers["mcpServers"].fields().all(|(_, server)| server.as_map().is_none())
                || has_any(&servers["mcpServers"], &["command", "url"])
        },
        Breach("has another `mcpServers` inside it", "put the servers in its place"),
    ),
    Map(&SERVER),
]);

pub(super) const SERVERS_FILE: Shape = Chosen(|file| match file.get("mcpServers") {
    Some(servers) if servers.as_map().is_some() => {
        &const { Object(&[&[may("mcpServers", Map(&SERVER))]]) }
    }
    Some(_) => &const { Else(SkipsFile, &Object(&[&[may("mcpServers", Map(&Any))]])) },
    None => &Map(&SERVER),
});

const SERVER: Shape = All(&[BY_TRANSPORT, DeclaredOptions]);
const BY_TRANSPORT: Shape = Chosen(|server| match server.get("type").map(Node::written) {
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
                &[
                    must("url", SERVER_URL),
                    may("headers", Map(&Text)),
                    may("headersHelper", Text),
                    may("oauth", Object(&[OAUTH])),
                ],
            ])
        }
    }
    Some(_) => &const { Object(&[ANY_SERVER]) },
});
const TRANSPORTS: &[&str] = &["stdio", "http", "streamable-http", "sse", "ws"];
const ANY_SERVER: &[Key] = &[
    may("type", Word(TRANSPORTS)),
    may("timeout", All(&[POSITIVE, WHOLE])),
    may("alwaysLoad", Bool),
];
const OAUTH: &[Key] = &[
    may("clientId", Text),
    may("callbackPort", Number),
    may("scopes", FILLED),
    may("authServerMetadataUrl", URL),
];

pub(super) const LANGUAGE_SERVERS_FILE: Shape = Else(SkipsFile, &Map(&LANGUAGE_SERVER));
pub(super) const LANGUAGE_SERVER: Shape = Closed(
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
