//! The bounds on what is read. A later release may raise them.

const KIB: usize = 1024;
const MIB: usize = 1024 * KIB;

/// Bytes in the header of a skill or agent.
pub const HEADER_BYTES: usize = 64 * KIB;
/// Bytes in an agent file, a skill's body, a skill's resource or a memory file.
pub const FILE_BYTES: usize = MIB;
/// Bytes in a whole `SKILL.md`.
pub const SKILL_FILE_BYTES: usize = HEADER_BYTES + FILE_BYTES;
/// Bytes in `config.toml`, or in a JSON file of settings or plugins.
pub const SETTINGS_BYTES: usize = 8 * MIB;
/// Bytes in Chimera's `.env`.
pub const ENV_FILE_BYTES: usize = 256 * KIB;
/// Directory entries visited in one root.
pub const ROOT_ENTRIES: usize = 100_000;
/// Bytes of memory, as estimated, that all the definitions of one scan may take.
pub const SCAN_BYTES: usize = 256 * MIB;
/// Folders between a root and a `SKILL.md`.
pub const SKILL_DEPTH: usize = 6;
/// Characters of a description in a prompt.
pub const DESCRIPTION_CHARS: usize = 1024;
/// Folders between an agents folder and an agent's file.
pub const AGENT_DEPTH: usize = 3;
/// Agents in a chain, each started by the one before.
pub const AGENT_NESTING: usize = 3;
/// Lines of `MEMORY.md` in a prompt.
pub const MEMORY_LINES: usize = 200;
/// Bytes of `MEMORY.md` in a prompt.
pub const MEMORY_BYTES: usize = 25 * KIB;
/// Bytes in an activated skill, or in all of an agent's preloads.
pub const ACTIVATION_BYTES: usize = 2 * MIB;
/// Tool rules in one agent or skill.
pub const TOOL_RULES: usize = 1000;

/// The most rules on an agent's tools in all of one harness's settings.
pub const SETTINGS_RULES: usize = 2000;
/// Names in a header's `skills` or `arguments`, and values in the fields kept for the host.
pub const LIST_ITEMS: usize = 1000;
/// Names in `arguments` that are filled in. Each `$` in a body is tried against each of them.
pub const ARGUMENT_NAMES: usize = 64;
/// Skills that one agent may preload.
pub const PRELOADS: usize = 32;
/// Resource files listed when a skill is activated.
pub const LISTED_RESOURCES: usize = 200;
/// Files and folders in a definition that can be approved.
pub const REVIEW_FILES: usize = 5000;
/// Bytes in all the files of a definition that can be approved.
pub const REVIEW_BYTES: usize = 32 * MIB;
/// Bytes of a search query that are read.
pub const QUERY_BYTES: usize = 64 * KIB;
/// Skills that a search gives, unless it is asked for another number.
pub const SEARCH_RESULTS: usize = 10;
/// Skills that a model may ask a search tool for.
pub const MOST_SEARCH_RESULTS: usize = 50;
/// Links that are followed in one path, which is as many as Linux follows.
pub const PATH_LINKS: usize = 40;
