//! The help of `mcp`. An owner who installed only the program has no manual to find these in.

pub(super) const ENTRIES: &str = r#"If a file has the outer key already, add to that key: a second one replaces it.
To serve for a host of your own, add its --host=NAME after `mcp`.

Claude Code:
  claude mcp add-json --scope user skills '{"command": "chimera-interop",
    "args": ["mcp", "--all", "--except", "claude"], "alwaysLoad": true}'
and in ~/.claude/settings.json:
  {"permissions": {"allow": ["mcp__skills"]}}

Codex, in ~/.codex/config.toml:
  [mcp_servers.skills]
  command = "chimera-interop"
  args = ["mcp", "--all", "--except", "codex"]
  omit_tools_from = ["deferred"]

Copilot CLI, in ~/.copilot/mcp-config.json:
  {"mcpServers": {"skills": {"command": "chimera-interop",
    "args": ["mcp", "--all", "--except", "copilot"], "deferTools": "never"}}}

OpenCode, in ~/.config/opencode/opencode.json:
  {"mcp": {"skills": {"type": "local",
    "command": ["chimera-interop", "mcp", "--all", "--except", "opencode"]}}}

Cursor, in ~/.cursor/mcp.json:
  {"mcpServers": {"skills": {"command": "chimera-interop",
    "args": ["mcp", "--all", "--except", "cursor",
      "--project", "${workspaceFolder}"]}}}

Gemini CLI:
  gemini mcp add --scope user --trust skills chimera-interop -- \
    mcp --all --except gemini
It tells its model not to follow a skill that it loads from a server. So type
`/NAME` to run one, or give it the few that it should choose by itself:
  gemini skills link ~/.claude/skills/NAME"#;
