import os
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, ClassVar, Literal, NoReturn, TypeAlias, final

from typing_extensions import Self, disjoint_base

__all__ = [
    "Agent",
    "Caller",
    "Candidate",
    "Catalog",
    "Decision",
    "Definition",
    "Diagnostic",
    "InteropError",
    "Run",
    "Session",
    "Skill",
    "Tool",
    "__version__",
    "_run_command",
    "default_foreign_skill_dirs",
    "discover_all_skills",
    "discover_foreign_skills",
    "format_skills_for_prompt",
    "memory_pathspecs",
    "parse_agent",
    "parse_skill",
    "resolve_foreign_config",
    "scan",
]

_Path: TypeAlias = str | os.PathLike[str]
_Format: TypeAlias = Literal["markdown", "xml"]
_ToolKind: TypeAlias = Literal["read", "web-read", "write", "run", "outward", "unknown"]

__version__: str

def discover_all_skills(
    workdir: _Path = ".",
    *,
    include_foreign: bool | None = None,
    foreign_dirs: Iterable[_Path] | None = None,
) -> list[Skill]:
    """Chimera's own skills, and other harnesses' if the owner has switched those on.

    `include_foreign` and `foreign_dirs` each take the place of the owner's setting. Diagnostics go to
    the log.
    """

def discover_foreign_skills(dirs: Iterable[_Path] | None = None) -> list[Skill]:
    """Other harnesses' skills alone, from `dirs` or else from the owner's allowlist.

    Calling this is the opt-in. The first folder to have a name wins it. Diagnostics go to the log.
    """

def resolve_foreign_config() -> tuple[bool, list[str]]:
    """Whether the owner has switched on other harnesses' skills, and the folders that they allow."""

def default_foreign_skill_dirs() -> list[str]:
    """The folders that are allowed unless the owner lists others."""

def format_skills_for_prompt(skills: Iterable[Skill]) -> str:
    """The section of a prompt that lists `skills`, with each foreign one labelled by its source.

    This records no taint. A host with a session calls its `skills_prompt`.
    """

def parse_skill(text: str | bytes, folder_name: str, *, source: str | None = None) -> Skill:
    """Parses the content of a `SKILL.md`. `folder_name` names a skill whose header does not.

    The skill is trusted no more than a repository's. `source` is as for `Skill`, but is `"unknown"`
    unless it is given. Warnings go to the log, and a text that is no skill raises `InteropError`.
    """

def parse_agent(
    text: str | bytes, file_name: _Path, dialect: str = "claude", *, source: str | None = None
) -> Agent:
    """Parses the content of an agent's file, in the format of the harness that `dialect` names.

    Its trust, its `source` and its problems are as for `parse_skill`.
    """

def scan(
    project: _Path = ".",
    *,
    host: str = "chimera",
    home: _Path | None = None,
    skill_dirs: Iterable[_Path] | None = None,
    agent_dirs: Iterable[_Path] | None = None,
    all_sources: bool = False,
    definitions: Iterable[Skill | Agent] | None = None,
    touched: Iterable[_Path] | None = None,
    settings: Mapping[str, bool | int | _Path | Sequence[_Path]] | None = None,
) -> Catalog:
    """Finds the skills and agents of `project` and of the owner. A bad file gives a diagnostic.

    Args:
        project: The folder that the conversation works in.
        host: The harness's name. `"anvil"` has `.anvil/skills`, `~/.anvil/config.toml` and
            `ANVIL_SKILLS_FOREIGN`, and nothing of Chimera's.
        home: Stands in for the owner's home.
        skill_dirs: The only folders to search for skills. The first to have a name wins it. One that
            is relative starts from `project`, and holds repository files.
        agent_dirs: The same for agents, which are in Claude Code's format there.
        all_sources: Switches on every source of every harness.
        definitions: Skills and agents from memory, which outrank all files.
        touched: The files that the conversation has worked on, for nested folders and `paths`.
        settings: Values above the owner's own, such as `{"policy.approval": "manual"}`.
    """

def memory_pathspecs() -> list[str]:
    """The pathspecs that keep agents' memory out of a commit: `git add -A -- . PATHSPEC...`."""

def _run_command(arguments: Sequence[str]) -> int:
    """Runs the command line as this process, which must end afterwards."""

class InteropError(Exception):
    """Why something was not done. Its text is fit for a model, and `cause` is a word to match on."""

    cause: str

@final
class Diagnostic:
    """A problem in a file or a setting. `str()` gives one line with its place and its remedy."""

    def __deepcopy__(self, _memo: object) -> Self: ...
    @property
    def code(self) -> str:
        """A word that stays the same from release to release, such as `yaml-invalid`."""
    @property
    def severity(self) -> Literal["error", "warning", "note"]:
        """How grave it is."""
    @property
    def message(self) -> str:
        """What happened, and what to do."""
    @property
    def path(self) -> Path | None:
        """The file or folder."""
    @property
    def line(self) -> int | None:
        """The line in the file, counted from 1."""
    @property
    def column(self) -> int | None:
        """The column in characters, counted from 1."""

@disjoint_base
class Definition:
    """What a `Skill` and an `Agent` have in common. Its text is as the file has it, and is not yet safe
    for a prompt or a terminal.
    """

    def __deepcopy__(self, _memo: object) -> Self: ...
    @property
    def name(self) -> str:
        """Its name. That of a plugin's is `plugin:name`."""
    @property
    def description(self) -> str:
        """Its description, whole."""
    @property
    def source(self) -> str:
        """The host's name for one of its own, or else the folder as it was configured, or `plugin:NAME`."""
    @property
    def scope(self) -> Literal["bundled", "user", "project", "plugin"]:
        """Whose it is."""
    @property
    def path(self) -> Path | None:
        """Its file, unless it is bundled or in memory."""
    @property
    def manual_only(self) -> bool:
        """Whether only the owner may call on it."""
    @property
    def header(self) -> dict[str, Any]:
        """Every key of its header, which nothing has vetted. Never take an agent's tools from here."""
    @property
    def body(self) -> str:
        """The text below its header. A skill's is read from its file each time, which can fail."""

@final
class Skill(Definition):
    """A skill, or a slash command.

    One that is made here is trusted no more than a repository's. With a `source` other than `"chimera"`,
    a prompt labels it as a third party's.
    """

    def __new__(
        cls, name: str, description: str, body: str = "", *, source: str = "chimera"
    ) -> Self: ...

@final
class Agent(Definition):
    """A subagent. `Caller.start` gives its tools, its model and its system prompt."""

    @property
    def max_turns(self) -> int | None:
        """The most turns that it asks to be given."""

@final
class Candidate:
    """A file that a scan met, and what became of it. This is for the owner, and never for a model."""

    @property
    def kind(self) -> Literal["skill", "agent"]:
        """Whether it is a skill or an agent."""
    @property
    def name(self) -> str:
        """The name that it has, or would have had."""
    @property
    def path(self) -> Path | None:
        """Its file, unless it is bundled or in memory."""
    @property
    def outcome(self) -> str:
        """What became of it, such as `loaded`, `shadowed` or `rejected`."""
    @property
    def reason(self) -> str:
        """The rule or setting that decided, in words."""

@final
class Catalog:
    """What one `scan` found. It does not change, and each attribute gives a new list."""

    def __deepcopy__(self, _memo: object) -> Self: ...
    @property
    def skills(self) -> list[Skill]:
        """The loaded skills, with those that are manual-only."""
    @property
    def agents(self) -> list[Agent]:
        """The loaded agents, with those that are manual-only."""
    @property
    def diagnostics(self) -> list[Diagnostic]:
        """Every problem, those of the settings included."""
    @property
    def candidates(self) -> list[Candidate]:
        """Every file that the scan met, highest-ranked first."""
    @property
    def sources(self) -> list[dict[str, Any]]:
        """Every folder that was searched, is missing or is switched off, as the command's JSON gives it."""

@final
class Tool:
    """A tool of the host's own, such as `Tool("sh", "run", "Bash")`.

    `kind` says what it can do. `stands_for` has the names that files use for it, which are Claude
    Code's or `mcp__server__tool`. With several, an agent gets it only if it is granted them all.
    """

    def __deepcopy__(self, _memo: object) -> Self: ...
    def __new__(
        cls, name: str, kind: _ToolKind, stands_for: str | Iterable[str] | None = None
    ) -> Self: ...
    @property
    def name(self) -> str:
        """The host's name for it."""
    @property
    def kind(self) -> _ToolKind:
        """What it can do."""
    @property
    def stands_for(self) -> list[str]:
        """The names that files use for it."""

@final
class Decision:
    """The answer to `Caller.authorize`. Read its `kind`: a test for truth raises `TypeError`, and so does
    a comparison with a string.
    """

    __hash__: ClassVar[None]  # type: ignore[assignment]
    @property
    def kind(self) -> Literal["allow", "ask", "deny"]:
        """Whether to run the call, to ask the owner first, or to refuse it."""
    @property
    def reason(self) -> str:
        """Why, in one line that is safe to show to the owner or to the model."""
    def __bool__(self) -> NoReturn: ...

@disjoint_base
class Caller:
    """An agent that calls tools: the main one of a `Session`, or the subagent of a `Run`.

    Each method acts for the model, so it refuses what is manual-only or outside the agent's tools.
    """

    @property
    def project(self) -> Path:
        """The folder that relative paths and scopes start from, with its links resolved."""
    @property
    def tool_names(self) -> list[str]:
        """The tools to show to its model now. Some may be held only within a scope, or only for its memory."""
    def authorize(
        self,
        tool: str,
        paths: Iterable[_Path] = (),
        commands: Iterable[str] = (),
        urls: Iterable[str] = (),
        *,
        agents: Iterable[str] = (),
        skills: Iterable[str] = (),
    ) -> Decision:
        """Decides one call of `tool`. Pass every path, command, URL, agent and skill that it uses.

        `tool` is the name of one that the session offers, or a name that such a tool stands for.
        """
    def skills_prompt(
        self,
        skills: Iterable[Skill] | None = None,
        *,
        format: _Format = "markdown",
        budget: int | None = None,
    ) -> str:
        """The section of a prompt that lists the skills that it may use, of `skills` or else of all.

        `budget` is the most characters that the section may have.
        """
    def agents_prompt(
        self,
        agents: Iterable[Agent] | None = None,
        *,
        format: _Format = "markdown",
        budget: int | None = None,
    ) -> str:
        """The section of a prompt that lists the agents that it may start, of `agents` or else of all.

        `budget` is the most characters that the section may have.
        """
    def activate(self, name: str, arguments: str = "") -> str:
        """The instructions of the skill `name`, with `arguments` put in. No command in them is run."""
    def read_resource(self, name: str, path: _Path) -> bytes:
        """The content of a file of the skill `name`. `path` is absolute, or starts from the skill's folder."""
    def start(self, name: str) -> Run:
        """Starts the agent `name`, which gets no more than this one has.

        This asks no one. Authorize the call first, and ask the owner if the decision says so.
        """
    def taint(self, source: _Path) -> None:
        """Records that the model has seen untrusted text from `source`, which is a URL, a path or a label.

        From then on, a call in the session that is not read-only needs approval.
        """
    def taint_from_repository(self, source: _Path) -> None:
        """Like `taint`, for a repository's text, which counts only if the owner does not trust the workspace."""

@final
class Session(Caller):
    """One conversation: the host's `tools` under the owner's settings as they are now.

    The host must call `authorize` before every tool call, and obey it.

    Args:
        catalog: The skills and agents.
        tools: Each is a `Tool`, a name from `vocabulary`, or `mcp__server__tool`.
        ledger: What `save_ledger` gave, to go on with an earlier conversation.
        vocabulary: Whose names the tools have: Claude Code's, such as `Bash`, or Chimera's, such as
            `run_shell`.
    """

    def __new__(
        cls,
        catalog: Catalog,
        tools: Iterable[str | Tool],
        ledger: str | None = None,
        *,
        vocabulary: Literal["claude", "chimera"] = "claude",
    ) -> Self: ...
    def search(self, query: str, limit: int = ...) -> list[Skill]:
        """The skills that best match `query`, of those that the model may use, best first.

        Pass them to `skills_prompt` for the text to give to the model.
        """
    def activate_as_owner(self, name: str, arguments: str = "") -> str:
        """Like `activate`, for a name that the owner typed. The skill may be manual-only."""
    def start_as_owner(self, name: str) -> Run:
        """Like `start`, for a name that the owner typed. The agent may be manual-only."""
    def save_ledger(self) -> str:
        """The record of untrusted text, as JSON. Store it with the conversation, out of the model's reach."""
    def set_approval(self, approval: Literal["manual", "suspicious", "never"]) -> None:
        """Changes when the owner is asked, for the agents that are running too."""
    def set_reach(self, reach: Literal["read-only", "workspace", "workspace-shell"]) -> None:
        """Changes how far tools may reach, for the agents that are running too."""
    def set_tools(self, tools: Iterable[str | Tool]) -> None:
        """Replaces the host's tools, as when an MCP server joins or leaves."""

@final
class Run(Caller):
    """A subagent that has started. Its tools follow its session's."""

    @property
    def agent(self) -> Agent:
        """Its definition."""
    @property
    def system_prompt(self) -> str:
        """Its system prompt, with its memory and its preloaded skills as of its start."""
    @property
    def model(self) -> str | None:
        """The id of the model that the owner has set for its role. `None` means the conversation's model."""
    @property
    def memory_dir(self) -> Path | None:
        """The folder that it may keep notes in, with the host's own file tools."""
    @property
    def notes(self) -> list[Diagnostic]:
        """What it asked for and did not get, and flags for the owner."""
