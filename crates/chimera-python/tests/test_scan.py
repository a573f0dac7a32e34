"""`scan`, and the catalog that it gives."""

import copy
import os
import pickle
import sys
from pathlib import Path

import pytest
from chimera_interop import Agent, InteropError, Session, Skill, scan
from files import agent, skill, write


def names(definitions: list[Skill] | list[Agent]) -> list[str]:
    return [definition.name for definition in definitions]


def test_a_skill_gives_what_its_file_says(project: Path) -> None:
    path = skill(project / ".anvil/skills", "ship", "disable-model-invocation: true\nsize: 1.5")
    [ship] = scan(host="anvil").skills
    assert (ship.name, ship.description, ship.body) == ("ship", "About ship", "Do it.")
    assert (ship.source, ship.scope, ship.path) == ("anvil", "project", path)
    assert ship.manual_only
    assert ship.header["size"] == 1.5
    assert {ship} == set(scan(host="anvil").skills)

    path.unlink()
    with pytest.raises(InteropError, match="SKILL.md"):
        _ = ship.body


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux counts a process's reads")
def test_a_second_scan_reads_only_what_has_changed(project: Path) -> None:
    def bytes_read() -> int:
        return int(Path("/proc/self/io").read_text().split()[1])

    size = 500_000
    agent(project, "big", body="x" * size)
    before = bytes_read()
    assert names(scan().agents) == ["big"]
    between = bytes_read()
    agent(project, "new")
    assert names(scan().agents) == ["big", "new"]
    assert bytes_read() - between < size < between - before


def test_another_host_has_nothing_of_chimera_s(home: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    skill(home / ".chimera/skills", "chimeras")
    skill(home / ".anvil/skills", "own")
    skill(home / ".codex/skills", "foreign")
    monkeypatch.setenv("CHIMERA_SKILLS_FOREIGN", "1")
    assert names(scan(host="anvil").skills) == ["own"]
    assert names(scan(host="anvil", all_sources=True).skills) == ["own", "foreign"]
    monkeypatch.setenv("ANVIL_SKILLS_FOREIGN", "1")
    assert names(scan(host="anvil").skills) == ["own", "foreign"]


def test_given_folders_are_the_only_ones_of_their_kind(home: Path, project: Path) -> None:
    skill(project / ".chimera/skills", "standard")
    skill(project / "kit", "given")
    agent(home, "standard")
    agent(project / "kit", "given")

    catalog = scan(skill_dirs=["kit"])
    assert (names(catalog.skills), names(catalog.agents)) == (["given"], ["standard"])
    catalog = scan(skill_dirs=[], agent_dirs=[project / "kit/.claude/agents"])
    assert (names(catalog.skills), names(catalog.agents)) == ([], ["given"])


def test_home_stands_in_for_the_owner_s(home: Path, tmp_path: Path) -> None:
    agent(home, "real")
    agent(tmp_path / "other", "other", "maxTurns: 3")
    [other] = scan(home="../other").agents
    assert (other.name, other.scope, other.max_turns) == ("other", "user", 3)


def test_a_touched_file_brings_in_its_package(project: Path) -> None:
    skill(project / "web/.anvil/skills", "style")
    write(project / "web/a.css", "")
    assert names(scan(host="anvil").skills) == []
    assert names(scan(host="anvil", touched=["web/a.css"]).skills) == ["style"]


def test_every_file_has_an_outcome(home: Path, project: Path) -> None:
    winner = skill(project / ".anvil/skills", "pdf")
    loser = skill(home / ".anvil/skills", "pdf")
    empty = write(project / ".anvil/skills/empty/SKILL.md", "")
    sloppy = write(project / ".claude/agents/a.md", "---\nname: a\ndescription: Use: it\n---\nGo.")
    catalog = scan(host="anvil")

    outcomes = {file.path: (file.kind, file.name, file.outcome) for file in catalog.candidates}
    assert outcomes == {
        winner: ("skill", "pdf", "loaded"),
        loser: ("skill", "pdf", "shadowed"),
        empty: ("skill", "empty", "rejected"),
        sloppy: ("agent", "a", "loaded"),
    }
    assert any(str(winner) in file.reason for file in catalog.candidates if file.path == loser)
    [recovered] = [problem for problem in catalog.diagnostics if problem.path == sloppy]
    assert (recovered.code, recovered.severity, recovered.line) == ("yaml-invalid", "warning", 3)
    assert str(recovered) == f"{sloppy}:3:{recovered.column}: {recovered.message}"


def test_a_later_change_of_directory_moves_no_scope(project: Path, home: Path) -> None:
    agent(project, "writer", "tools: Write(docs/**)")
    catalog = scan()
    os.chdir(home)
    run = Session(catalog, ["Write"]).start("writer")
    assert run.project == project
    assert run.authorize("Write", [project / "docs/a"]).kind == "allow"
    assert run.authorize("Write", [home / "docs/a"]).kind == "deny"


def test_a_mistaken_argument_is_refused() -> None:
    with pytest.raises(InteropError, match="policy.approval") as refusal:
        scan(settings={"policy.aproval": "manual"})
    assert pickle.loads(pickle.dumps(refusal.value)).cause == "not-found"
    with pytest.raises(InteropError) as refusal:
        scan(host="../up")
    assert refusal.value.cause == "invalid-value"
    with pytest.raises(InteropError, match="manual"):
        scan(settings={"policy.approval": "often"})
    with pytest.raises(InteropError, match="typo is not a folder"):
        scan("typo")
    with pytest.raises(TypeError, match="list"):
        scan(skill_dirs="kit")


def test_the_sources_say_what_was_searched(home: Path) -> None:
    skill(home / "kit", "pdf")
    catalog = scan("~", skill_dirs=["~/kit", "~/typo"], agent_dirs=[])
    states = [(source["dir"], source["state"], source["loaded"]) for source in catalog.sources]
    assert states == [(str(home / "kit"), "searched", 1), (str(home / "typo"), "missing", 0)]


def test_results_can_be_compared_and_copied(project: Path) -> None:
    skill(project / ".chimera/skills", "pdf", "note: a: b")
    catalog = scan()
    held = [catalog, catalog.skills, catalog.diagnostics]
    assert copy.deepcopy(held) == held
    assert len({*catalog.diagnostics, *scan().diagnostics}) == 1
