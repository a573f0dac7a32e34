"""Loads the skills and subagents that people keep for coding-agent harnesses.

`scan` finds them, and says what became of every file. A `Session` puts them to work under the
owner's settings, so that a file can only narrow what the session allows. A host that wants only a
list of skills can call `discover_all_skills` and `format_skills_for_prompt`.
"""

import logging

from chimera_interop._native import (
    Agent,
    Caller,
    Candidate,
    Catalog,
    Decision,
    Definition,
    Diagnostic,
    InteropError,
    Run,
    Session,
    Skill,
    Tool,
    __version__,
    default_foreign_skill_dirs,
    discover_all_skills,
    discover_foreign_skills,
    format_skills_for_prompt,
    memory_pathspecs,
    parse_agent,
    parse_skill,
    resolve_foreign_config,
    scan,
)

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

# A library never prints, so diagnostics show only once the host has set up logging.
logging.getLogger(__name__).addHandler(logging.NullHandler())
