"""What the module must never do to the process that it runs in."""

import subprocess
import sys
import threading
from collections.abc import Callable
from pathlib import Path

import pytest
from chimera_interop import Session, discover_all_skills, scan
from files import agent, skill, write


def python(code: str) -> str:
    """Runs `code` in an interpreter of its own, whose death is then only a failed test."""
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=False)
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout


def test_no_file_ends_the_interpreter(project: Path) -> None:
    bomb = "".join(f"k{n + 1}: &k{n + 1} [{f'*k{n},' * 9}]\n" for n in range(12))
    headers = [
        "k0: &k0 x\n" + bomb,
        "k: &k [*k]",
        *("k: " + "[" * depth + "]" * depth for depth in (30, 31, 32, 127, 20_000)),
        *("k: " + "{a: " * depth + "}" * depth for depth in (30, 31, 32, 10_000)),
        "k:\n" + "".join(" " * depth + "a:\n" for depth in range(1, 300)),
        "? [a, b]\n: 1\n? {a: 1}\n: 2\n~: 3",
        "k: [.nan, .inf, 1e999, 99999999999999999999999999999999999999999, !!binary x, !own 1]",
        'k: "\\ud800 \\0"',
        "tools: Bash(" + "(" * 20_000,
        "tools: Write(" + "{a," * 2_000 + "}" * 2_000 + ")",
    ]
    for number, header in enumerate(headers):
        skill(project / ".anvil/skills", f"s{number}", header, "> " * 20_000 + "$(" * 20_000)
        agent(project, f"a{number}", header)
    write(project / ".anvil/skills/bytes/SKILL.md", bytes(range(256)) * 99)
    write(project / ".codex/agents/a.toml", "k = " + "[" * 20_000)
    for name, levels in [("b", 5), ("c", 78)]:
        nested = ("{" + "a." * levels + "a=") * levels + "1" + "}" * levels
        toml = f"name='{name}'\ndescription='d'\ndeveloper_instructions='i'\nk={nested}"
        write(project / f".codex/agents/{name}.toml", toml)
    write(project / "opencode.json", '{"agent": ' + "[" * 20_000)
    write(project / ".opencode/opencode.json", '{"a":' * 80 + "1" + "}" * 80)
    skill(project / ".anvil/skills", "good")

    # Some platforms give a thread no more stack than this.
    printed = python("""
import contextlib, threading
from chimera_interop import InteropError, Session, scan

def use_everything():
    catalog = scan(host="anvil", all_sources=True)
    session = Session(catalog, ["Write", "Bash", "Skill"])
    session.skills_prompt(), session.agents_prompt(), session.search("about"), catalog.candidates
    for skill in catalog.skills:
        assert isinstance(skill.header, dict)
        with contextlib.suppress(InteropError):
            session.activate(skill.name, "a b")
    for agent in catalog.agents:
        assert isinstance(agent.header, dict)
        run = session.start_as_owner(agent.name)
        run.authorize("Write", ["a/" * 2000]), run.authorize("Bash", commands=["$(" * 20000])
    print("Do it." in session.activate("good"))

threading.stack_size(128 * 1024)
threading.Thread(target=use_everything).start()
""")
    assert printed == "True\n"


@pytest.mark.skipif(sys.platform != "linux", reason="it reads /proc")
def test_ten_thousand_scans_take_no_more_memory(project: Path) -> None:
    skill(project / ".anvil/skills", "pdf", "tags: [a, b]")
    agent(project, "a", "tools: Read\npermissionMode: auto")
    growth = python("""
import mmap, pathlib
from chimera_interop import Session, scan

def kib_after(rounds):
    for _ in range(rounds):
        catalog = scan(host="anvil")
        catalog.skills[0].header, Session(catalog, ["Read"]).start("a").notes
    return int(pathlib.Path("/proc/self/statm").read_text().split()[1]) * mmap.PAGESIZE // 1024

warm = kib_after(100)
print(kib_after(10_000) - warm)
""")
    assert int(growth) < 512, "KiB"


@pytest.mark.parametrize(
    "work",
    [
        lambda session: scan(),
        lambda session: discover_all_skills(),
        lambda session: session.activate("pdf"),
        lambda session: session.read_resource("pdf", "SKILL.md"),
        lambda session: session.authorize("Read", ["a"]),
        lambda session: session.start("a"),
    ],
    ids=["scan", "discover_all_skills", "activate", "read_resource", "authorize", "start"],
)
def test_other_threads_run_while_it_waits_for_the_disk(
    project: Path, work: Callable[[Session], object]
) -> None:
    skill(project / ".chimera/skills", "pdf")
    agent(project, "a")
    session = Session(scan(), ["Read"])
    gate, passed = threading.Event(), threading.Event()

    def pass_the_gate() -> None:
        gate.wait()
        passed.set()

    other = threading.Thread(target=pass_the_gate)
    interval = sys.getswitchinterval()
    # The other thread can now run only if this one gives up the interpreter's lock.
    sys.setswitchinterval(1000)
    try:
        other.start()
        gate.set()
        for _ in range(20_000):
            if passed.is_set():
                break
            work(session)
        assert passed.is_set()
    finally:
        sys.setswitchinterval(interval)
        other.join()
