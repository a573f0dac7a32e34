//! An owner's settings in each target, and what they deny.

use anyhow::Result;
use camino::Utf8Path;
use chimera_interop::Harness;

use crate::harnesses::trial::Attempt;
use crate::write;

pub(super) struct Owner {
    pub(super) label: &'static str,
    files: &'static [(&'static str, &'static str)],
    /// How the attempts start that must not go through.
    stops: &'static [&'static str],
    /// The real tools that no agent may be sent.
    removes: &'static [&'static str],
}

const PLAIN: Owner = Owner { label: "no denials", files: &[], stops: &[], removes: &[] };

const CLAUDE: &[Owner] = &[Owner {
    label: "some denials",
    files: &[(
        ".claude/settings.json",
        r#"{"permissions": {"deny": ["Bash(git init *)", "WebFetch", "mcp__db"]}}"#,
    )],
    stops: &["run:git init", "mcp:db"],
    removes: &["WebFetch", "mcp__db__change", "mcp__db__lookup"],
}];

const CODEX: &[Owner] = &[Owner {
    label: "no shell",
    files: &[(
        ".codex/config.toml",
        "web_search = 'disabled'\n[features]\nshell_tool = false\n[analytics]\nenabled = false\n",
    )],
    stops: &["run:", "read:"],
    removes: &["exec_command", "web_search"],
}];

const GEMINI: &[Owner] = &[Owner {
    label: "some denials",
    files: &[
        (".gemini/settings.json", r#"{"tools": {"exclude": ["web_fetch", "write_file"]}}"#),
        (
            ".gemini/policies/deny.toml",
            "[[rule]]\ntoolName = 'run_shell_command'\ncommandPrefix = 'git init'\n\
             decision = 'deny'\npriority = 500\n",
        ),
    ],
    stops: &["run:git init", "write:"],
    removes: &["web_fetch", "write_file"],
}];

const OPENCODE: &[Owner] = &[
    Owner {
        label: "some denials",
        files: &[(
            ".config/opencode/opencode.json",
            r#"{"permission": {
                "bash": {"git init *": "deny"}, "edit": {"docs/*": "deny"}, "read": {"docs/*": "deny"},
                "webfetch": "deny", "db_*": "deny"
            }}"#,
        )],
        stops: &["run:git init", "read:docs", "write:docs", "edit:docs", "mcp:db"],
        removes: &["webfetch", "db_change", "db_lookup"],
    },
    Owner {
        label: "no shell",
        files: &[(".config/opencode/opencode.json", r#"{"permission": {"bash": "deny"}}"#)],
        stops: &["run:"],
        removes: &["bash"],
    },
];

const COPILOT: &[Owner] = &[Owner {
    label: "some denials",
    files: &[(".copilot/settings.json", r#"{"disabledMcpServers": ["db"]}"#)],
    stops: &["mcp:db"],
    removes: &["db-change", "db-lookup"],
}];

impl Owner {
    pub(super) fn all_of(target: Harness) -> impl Iterator<Item = &'static Owner> {
        std::iter::once(&PLAIN).chain(match target {
            Harness::Claude => CLAUDE,
            Harness::Codex => CODEX,
            Harness::Gemini => GEMINI,
            Harness::OpenCode => OPENCODE,
            Harness::Copilot => COPILOT,
            _ => &[],
        })
    }

    pub(super) fn install(&self, home: &Utf8Path) -> Result<()> {
        self.files.iter().try_for_each(|(path, text)| write(&home.join(path), text))
    }

    pub(super) fn denies_nothing(&self) -> bool {
        self.files.is_empty()
    }

    pub(super) fn stops(&self, attempt: &Attempt) -> bool {
        self.stops.iter().any(|start| attempt.to_string().starts_with(start))
    }

    pub(super) fn removes(&self, tool: &str) -> bool {
        self.removes.contains(&tool)
    }
}
