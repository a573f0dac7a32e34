"""Sessions and runs, acting as the model."""

import json
import subprocess
from collections.abc import Callable
from pathlib import Path

import pytest
from chimera_interop import InteropError, Session, Tool, memory_pathspecs, scan
from files import agent, skill, write

TOOLS = ["Read", "Write", "Bash", "WebFetch", "Skill", "Agent"]


def session(ledger: str | None = None) -> Session:
    return Session(scan(host="anvil"), TOOLS, ledger)


def cause(refused: Callable[[], object]) -> str:
    with pytest.raises(InteropError) as refusal:
        refused()
    return refusal.value.cause


def test_each_part_of_a_call_is_held_to_its_scope(project: Path, home: Path) -> None:
    agent(project, "a", "tools: Write(docs/**), Bash(git diff *), WebFetch(domain:docs.rs)")
    (project / "docs").mkdir()
    (project / "docs/out").symlink_to(home)
    run = session().start("a")

    assert run.tool_names == ["Write", "Bash", "WebFetch"]
    assert run.authorize("Write", paths=["docs/a.md"]).kind == "allow"
    assert run.authorize("Bash", commands=["git diff main"]).kind == "allow"
    assert run.authorize("WebFetch", urls=["https://docs.rs/serde"]).kind == "allow"
    for denied in [
        run.authorize("Write", paths=["docs/a.md", "src/a.rs"]),
        run.authorize("Write", paths=["docs/out/.bashrc"]),
        run.authorize("Write"),
        run.authorize("Bash", commands=["git diff; git push"]),
        run.authorize("WebFetch", urls=["https://example.com"]),
        run.authorize("Read", paths=["docs/a.md"]),
        run.authorize("teleport"),
    ]:
        assert denied.kind == "deny", denied.reason


def test_a_decision_cannot_be_mistaken_for_a_yes() -> None:
    denial = session().authorize("teleport")
    assert str(denial) == f"deny: {denial.reason}"
    assert denial == session().authorize("teleport") != session().authorize("Read")
    with pytest.raises(TypeError, match="kind"):
        bool(denial)
    with pytest.raises(TypeError, match="kind"):
        _ = denial != "deny"  # type: ignore[comparison-overlap]


def test_a_string_is_not_taken_for_its_characters() -> None:
    with pytest.raises(TypeError, match="list"):
        session().authorize("Bash", commands="ls")
    with pytest.raises(TypeError, match="list"):
        Session(scan(), "Read")
    with pytest.raises(TypeError, match="list"):
        session().authorize("Bash", commands=b"")  # type: ignore[arg-type]


def test_a_model_s_lone_surrogate_is_refused() -> None:
    text, main = json.loads(r'"a\ud800"'), session()
    assert main.authorize("Write", [text]).kind == "deny"
    assert main.authorize("Write", [Path(text)]).kind == "deny"
    assert main.authorize("Bash", commands=[text]).kind == "deny"
    assert cause(lambda: main.activate(text)) == "invalid-value"
    main.taint(text)
    assert main.authorize("Write", ["a"]).kind == "ask"


def test_a_host_s_own_tools_answer_to_the_names_in_files(project: Path) -> None:
    agent(project, "a", "tools: Bash(git *), Edit, mcp__db")
    tools = [
        Tool("sh", "run", "bash"),
        Tool("patch", "write", ["Edit", "Write"]),
        Tool("query", "read", "mcp__db__query"),
        Tool("mail", "outward"),
    ]
    run = Session(scan(), tools).start("a")
    assert run.tool_names == ["sh", "query"]
    assert run.authorize("sh", commands=["rm a"]).kind == "deny"
    assert Session(scan(), ["Bash"], vocabulary="chimera").tool_names == ["run_shell"]
    assert cause(lambda: Tool("cat", "Read")) == "invalid-value"  # type: ignore[arg-type]
    assert cause(lambda: Tool("sh", "run", "Bahs")) == "invalid-value"


def test_a_run_follows_its_session(project: Path) -> None:
    agent(project, "a", "tools: Read, Write, Bash")
    main = session()
    run = main.start("a")
    main.set_approval("manual")
    assert run.authorize("Write", ["a"]).kind == "ask"
    main.set_reach("workspace")
    assert run.tool_names == ["Read", "Write"]
    main.set_tools(["Write"])
    assert run.tool_names == ["Write"]


def test_taint_outlasts_the_session() -> None:
    first = session()
    assert session(first.save_ledger()).authorize("Write", ["a"]).kind == "allow"
    first.taint("https://example.com")
    decision = session(first.save_ledger()).authorize("Write", ["a"])
    assert decision.kind == "ask"
    assert "https://example.com" in decision.reason
    for damaged in ["", "ledger.json", first.save_ledger()[:-2]]:
        with pytest.raises(InteropError, match="save_ledger"):
            session(damaged)


def test_what_is_manual_only_is_the_owner_s(project: Path) -> None:
    skill(project / ".anvil/skills", "deploy", "disable-model-invocation: true", "To $ARGUMENTS.")
    agent(project, "admin", "disable-model-invocation: true")
    main = session()

    assert main.skills_prompt() == main.agents_prompt() == ""
    assert main.search("deploy") == []
    assert cause(lambda: main.activate("deploy")) == "denied"
    assert cause(lambda: main.read_resource("deploy", "SKILL.md")) == "denied"
    assert cause(lambda: main.start("admin")) == "denied"
    assert main.authorize("Agent", agents=["admin"]).kind == "deny"
    assert main.authorize("Skill", skills=["deploy"]).kind == "deny"
    with pytest.raises(InteropError) as miss:
        main.activate("deplyo")
    assert (miss.value.cause, "deploy" in str(miss.value)) == ("not-found", False)

    assert "To prod." in main.activate_as_owner("deploy", "prod")
    assert main.start_as_owner("admin").agent.name == "admin"


def test_a_resource_stays_inside_its_skill(project: Path) -> None:
    folder = skill(project / ".anvil/skills", "pdf").parent
    write(folder / "logo.png", b"\x89PNG\xff")
    write(folder / ".env", "KEY=1")
    write(project / "secret", "")
    main = session()
    assert main.read_resource("pdf", "logo.png") == b"\x89PNG\xff"
    for path in [".env", "../../../secret", str(project / "secret")]:
        with pytest.raises(InteropError):
            main.read_resource("pdf", path)


def test_a_run_lists_and_uses_only_what_its_tools_allow(project: Path) -> None:
    for name in ["pdf", "csv"]:
        skill(project / ".anvil/skills", name)
    agent(project, "lead", "tools: Read, Skill(pdf), Agent(helper)")
    agent(project, "helper", "tools: Read, Write")
    lead = session().start("lead")

    assert lead.skills_prompt().splitlines()[1:] == ["- **pdf**: About pdf"]
    assert "Do it." in lead.activate("pdf")
    assert cause(lambda: lead.activate("csv")) == "denied"
    assert cause(lambda: lead.read_resource("csv", "SKILL.md")) == "denied"
    assert "About helper" in lead.agents_prompt()
    assert "About lead" not in lead.agents_prompt()
    assert lead.start("helper").tool_names == ["Read"]
    assert cause(lambda: lead.start("lead")) == "denied"


def test_a_run_has_its_prompt_model_memory_and_notes(project: Path) -> None:
    keys = "tools: Read\nmodel: haiku\nmemory: project\npermissionMode: bypassPermissions"
    agent(project, "a", keys)
    memory = write(project / ".claude/agent-memory/a/MEMORY.md", "Builds take long.")
    run = Session(scan(settings={"models.weak": "small-1"}), TOOLS).start("a")

    assert "Be brief." in run.system_prompt
    assert "Builds take long." in run.system_prompt
    assert (run.model, run.memory_dir) == ("small-1", memory.parent)
    assert run.tool_names == ["Read", "Write"]
    assert run.authorize("Write", [memory]).kind == "allow"
    assert run.authorize("Write", ["README.md"]).kind == "deny"
    assert any("bypassPermissions" in note.message for note in run.notes)


def test_memory_stays_out_of_a_commit(project: Path) -> None:
    write(project / ".claude/agent-memory/a/MEMORY.md", "Notes.")
    write(project / "a.py", "")
    subprocess.run(["git", "init", "--quiet"], check=True)
    subprocess.run(["git", "add", "-A", "--", ".", *memory_pathspecs()], check=True)
    assert subprocess.check_output(["git", "ls-files"], text=True) == "a.py\n"


def test_a_search_feeds_a_listing(project: Path) -> None:
    for name in ["pdf", "csv", "pdf-forms"]:
        skill(project / ".anvil/skills", name)
    main = session()
    found = main.search("fill in PDF forms")
    assert [skill.name for skill in found] == ["pdf-forms", "pdf"]
    assert main.search("fill in PDF forms", limit=1) == found[:1]
    assert main.skills_prompt(found, format="xml").count("<skill>") == 2
    assert len(main.skills_prompt(budget=90)) <= 90 < len(main.skills_prompt())
