"""The functions for a host that wants only skills, and the parsers."""

import logging
from pathlib import Path

import pytest
from chimera_interop import (
    InteropError,
    Session,
    Skill,
    default_foreign_skill_dirs,
    discover_all_skills,
    discover_foreign_skills,
    format_skills_for_prompt,
    parse_agent,
    parse_skill,
    resolve_foreign_config,
    scan,
)
from files import skill, write


def sources(skills: list[Skill]) -> dict[str, str]:
    return {skill.name: skill.source for skill in skills if skill.scope != "bundled"}


def test_foreign_skills_are_off_until_asked_for(home: Path, project: Path) -> None:
    skill(project / ".chimera/skills", "run-tests")
    skill(home / ".codex/skills", "run-tests")
    skill(home / ".codex/skills", "triage")
    skill(home / ".claude/skills", "not-allowed")
    assert sources(discover_all_skills(project)) == {"run-tests": "chimera"}

    skills = discover_all_skills(project, include_foreign=True, foreign_dirs=["~/.codex/skills"])
    assert sources(skills) == {"run-tests": "chimera", "triage": "~/.codex/skills"}
    assert format_skills_for_prompt(skills).endswith(
        "- **run-tests**: About run-tests\n- **triage**: About triage  _(source: ~/.codex/skills)_"
    )


def test_each_call_reads_the_config_chain(home: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    defaults = ["~/.claude/skills", "~/.codex/skills", "~/.agents/skills"]
    assert default_foreign_skill_dirs() == defaults
    assert resolve_foreign_config() == (False, defaults)
    write(home / ".chimera/config.toml", '[skills]\nscan-foreign = true\nforeign-dirs = ["~/team"]')
    assert resolve_foreign_config() == (True, ["~/team"])
    monkeypatch.setenv("CHIMERA_SKILLS_FOREIGN", "off")
    assert resolve_foreign_config() == (False, ["~/team"])


def test_the_first_foreign_folder_wins(home: Path) -> None:
    skill(home / ".chimera/skills", "native")
    skill(home / ".codex/skills", "pdf")
    skill(home / "team", "pdf")
    assert sources(discover_foreign_skills()) == {"pdf": "~/.codex/skills"}
    assert sources(discover_foreign_skills([home / "team", "~/.codex/skills"])) == {
        "pdf": str(home / "team")
    }
    assert discover_foreign_skills([]) == []


def test_a_rejected_file_is_logged_and_hides_no_neighbour(
    project: Path, caplog: pytest.LogCaptureFixture
) -> None:
    skill(project / ".chimera/skills", "good")
    empty = write(project / ".chimera/skills/empty/SKILL.md", "")
    assert sources(discover_all_skills()) == {"good": "chimera"}
    [(logger, level, message)] = caplog.record_tuples
    assert (logger, level) == ("chimera_interop", logging.ERROR)
    assert message.startswith(str(empty))


@pytest.mark.parametrize("encoding", [None, "utf-8", "utf-8-sig", "utf-16"])
def test_a_text_parses_as_its_author_meant(
    encoding: str | None, caplog: pytest.LogCaptureFixture
) -> None:
    text = "---\r\ndescription: Use when: café\r\ntags: [git, 2]\r\n---\r\n\r\nTag it.\r\n"
    parsed = parse_skill(text.encode(encoding) if encoding else text, "ship")
    assert (parsed.name, parsed.description, parsed.body) == ("ship", "Use when: café", "Tag it.")
    assert parsed.header["tags"] == ["git", 2]
    assert (parsed.scope, parsed.source, parsed.path) == ("project", "unknown", None)
    assert "yaml-invalid" in caplog.text


def test_a_text_that_is_no_definition_raises_with_its_name() -> None:
    with pytest.raises(InteropError, match="^ship: ") as refusal:
        parse_skill("", "ship")
    assert refusal.value.cause == "rejected"
    with pytest.raises(InteropError, match="claude") as refusal:
        parse_agent("", "a.md", dialect="clod")
    assert refusal.value.cause == "invalid-value"


def test_definitions_from_memory_run_as_a_repository_s_would() -> None:
    codex = 'name = "scout"\ndescription = "Looks"\ndeveloper_instructions = "Look."\n'
    scout = parse_agent(codex + 'sandbox_mode = "read-only"', "scout.toml", dialect="codex")
    ship = Skill("ship", "Ships", "Ship $ARGUMENTS.", source="the database")
    catalog = scan(definitions=[scout, ship], settings={"policy.trust-workspace": False})
    session = Session(catalog, ["Read", "Write"])

    assert session.authorize("Write", ["a"]).kind == "allow"
    assert "Ship 1.2." in session.activate("ship", "1.2")
    assert session.authorize("Write", ["a"]).kind == "ask"
    assert session.start("scout").tool_names == ["Read"]
    assert "- **ship**: Ships  _(source: the database)_" in session.skills_prompt()
