//! What Cursor's published schemas accept, and the check of its own marketplace. It was not run.

use chimera_model::{Node, PluginFormat};

use super::common::*;
use crate::check::manifests::rules::{MarketplaceRules, Parser, Rules};
use crate::check::manifests::shape::Outcome::*;
use crate::check::manifests::shape::Shape::{self, *};
use crate::check::manifests::shape::{Breach, Key, may, must};

/// The schemas allow no other keys, but published plugins have some, so only slips are reported.
pub(super) const RULES: Rules = Rules {
    format: PluginFormat::Cursor,
    judge: "Cursor, by its published rules,",
    manifest: Object(&[MANIFEST]),
    usual_files: &[
        ("hooks", &["hooks/hooks.json"], ANY_FILE),
        ("mcpServers", &["mcp.json"], ANY_FILE),
    ],
    keys_add_files: false,
    parser: Parser::SkipsMark,
    roots: &["${CURSOR_PLUGIN_ROOT}", "${CLAUDE_PLUGIN_ROOT}"],
    marketplace: Some(MarketplaceRules {
        file: Object(&[&[
            must("name", FILLED),
            must("plugins", List(&Any)),
            may("owner", PERSON),
            may("metadata", Map(&Any)),
        ]]),
        entry: Object(&[&[must("name", NAME), must("source", Any), may("description", Text)]]),
        source: FILLED,
        demands: &[],
    }),
};

const NAME: Shape = Spelled(
    is_lower_name,
    Breach(
        "is not a usable name",
        "use lower-case letters and digits, with `-` or `.` between them",
    ),
);

const MANIFEST: &[Key] = &[
    must("name", NAME),
    may("displayName", Text),
    may("description", Text),
    may("version", Text),
    may("minClientVersions", Map(&Text)),
    may("author", PERSON),
    may("publisher", FILLED),
    may("homepage", URL),
    may("repository", URL),
    may("license", Text),
    may("logo", Text),
    may("keywords", TEXTS),
    may("category", Text),
    may("tags", TEXTS),
    may(
        "skills",
        OneOrMore(&All(&[
            Inside,
            Chosen(|path| if is_glob(path) { &Any } else { &SKILLS_INSTEAD }),
        ])),
    ),
    may("agents", PATHS),
    may("commands", PATHS),
    may("rules", PATHS),
    may("hooks", FILE_OR_INLINE),
    may("mcpServers", OneOrMore(&FILE_OR_INLINE)),
    may("lspServers", Any),
    may(
        "variables",
        Object(&[&[
            must("type", Word(&["object"])),
            may("properties", Map(&Any)),
            may("required", TEXTS),
        ]]),
    ),
];

const PATHS: Shape = OneOrMore(&All(&[
    Inside,
    Chosen(|path| if is_glob(path) { &Any } else { &Else(Ignores, &Path) }),
]));
const FILE_OR_INLINE: Shape = Either(&[Else(Ignores, &File(&ANY_FILE)), Map(&Any)]);
/// No schema is published for hooks or servers.
const ANY_FILE: Shape = Else(SkipsFile, &Any);

fn is_glob(path: &Node) -> bool {
    path.written().contains(['*', '?', '[', '{'])
}
