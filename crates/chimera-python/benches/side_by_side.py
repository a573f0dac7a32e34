"""Times the module beside other Python loaders and the command line, and watches its memory.

It needs `chimera-run`, `deepagents` and `strands-agents`. docs/performance.md has the method.
"""

import argparse
import json
import logging
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Mapping
from functools import partial
from importlib import import_module
from pathlib import Path

import chimera_interop

# A loader gives the name and the description of each skill.
Loader = Callable[[], list[tuple[str, str]]]

ROUNDS = 21
CALLS_IN_A_ROUND = 1000
TOOLS = ["Read", "Write", "Bash"]
AGENT = """---
name: writer
description: Writes the docs
tools: Read, Write(docs/**), Bash(git diff *)
---
Write.
"""


def first_catalog() -> chimera_interop.Catalog:
    """The cache knows a file by its path, so a new link to the home leaves it nothing to offer."""
    home = Path.home().with_name(f"home-{time.monotonic_ns()}")
    home.symlink_to(Path.home())
    return chimera_interop.scan(home=home)


def scan() -> list[tuple[str, str]]:
    return [(skill.name, skill.description) for skill in first_catalog().skills]


def scan_with_bodies() -> list[tuple[str, str]]:
    return [(skill.name, skill.description + skill.body) for skill in first_catalog().skills]


def scan_again() -> list[tuple[str, str]]:
    return [(skill.name, skill.description) for skill in chimera_interop.scan().skills]


def peers(skills: Path) -> dict[str, Loader]:
    """They are imported late, so that the memory that an import frees cannot hide a leak."""
    discover = import_module("chimera.skills.discovery").discover_skills
    from_directory = import_module("strands.vended_plugins.skills").Skill.from_directory
    backend = import_module("deepagents.backends").FilesystemBackend(skills, virtual_mode=False)
    middleware = import_module("deepagents.middleware.skills").SkillsMiddleware(
        backend=backend, sources=[str(skills)]
    )
    return {
        "chimera-run": lambda: [(skill.name, skill.description) for skill in discover([skills])],
        "deepagents": lambda: [
            (skill["name"], skill["description"])
            for skill in middleware.before_agent({}, None, {})["skills_metadata"]
        ],
        "strands-agents": lambda: [
            (skill.name, skill.description) for skill in from_directory(skills)
        ],
    }


def median_seconds(jobs: Mapping[str, Callable[[], object]]) -> dict[str, float]:
    """The jobs take turns, so that a busy moment of the machine slows them all."""
    times: dict[str, list[float]] = {name: [] for name in jobs}
    for _ in range(ROUNDS):
        for name, job in jobs.items():
            start = time.perf_counter()
            job()
            times[name].append(time.perf_counter() - start)
    return {name: statistics.median(own) for name, own in times.items()}


def verdict(is_met: bool) -> str:
    return "met" if is_met else "MISSED"


def compare_scans(skills: Path) -> None:
    others = peers(skills)
    loaders = {"scan": scan, "scan, with bodies": scan_with_bodies, "again": scan_again, **others}
    loaded = {name: len(load()) for name, load in loaders.items()}
    seconds = median_seconds(loaders)
    for name in loaders:
        print(f"{name:20}{loaded[name]:6} skills{seconds[name] * 1e3:9.2f} ms")
    fastest = min(others, key=seconds.__getitem__)
    ratio = seconds["scan"] / seconds[fastest]
    print(f"scan / {fastest}: {ratio:.3f}, at most 0.5: {verdict(ratio <= 0.5)}\n")


def repeat(job: Callable[[], object]) -> None:
    for _ in range(CALLS_IN_A_ROUND):
        job()


def compare_decisions(program: Path) -> None:
    session = chimera_interop.Session(chimera_interop.scan(), TOOLS)
    writer = session.start("writer")
    cases: dict[str, tuple[Callable[[], chimera_interop.Decision], list[str]]] = {
        "main agent, path": (
            lambda: session.authorize("Write", paths=["docs/a.md"]),
            ["authorize", "Write", "--path=docs/a.md"],
        ),
        "subagent, path": (
            lambda: writer.authorize("Write", paths=["docs/a.md"]),
            ["agents", "authorize", "writer", "Write", "--path=docs/a.md"],
        ),
        "subagent, command": (
            lambda: writer.authorize("Bash", commands=["git diff main"]),
            ["agents", "authorize", "writer", "Bash", "--command=git diff main"],
        ),
    }
    print(f"authorize, beside {program}")
    for name, (decide, words) in cases.items():
        command = [str(program), *words, "--json", f"--tools={','.join(TOOLS)}"]
        run = partial(subprocess.check_output, command)
        if {decide().kind, json.loads(run())["decision"]} != {"allow"}:
            sys.exit(f"{name}: the module and the command line should both allow this")
        seconds = median_seconds({"module": partial(repeat, decide), "process": run})
        one = seconds["module"] / CALLS_IN_A_ROUND
        ratio = one / seconds["process"]
        print(
            f"{name:20}{one * 1e6:7.2f} µs /{seconds['process'] * 1e3:7.2f} ms: "
            f"{ratio:.4f}, under 0.01: {verdict(ratio < 0.01)}"
        )


def resident_mib() -> float:
    return int(subprocess.check_output(["ps", "-o", "rss=", "-p", str(os.getpid())])) / 1024


def watch_memory(scans: int) -> None:
    """The first tenth fills the cache, and lets the allocator reach its working size."""
    sizes = []
    for _ in range(10):
        for _ in range(scans // 10):
            scan()
        sizes.append(resident_mib())
    growth = sizes[-1] - sizes[0]
    print(f"resident MiB after each {scans // 10} scans:", *(f"{size:.1f}" for size in sizes))
    print(f"growth: {growth:+.2f} MiB, under 1: {verdict(growth < 1)}\n")


def move_into(scratch: Path, skills: Path) -> Path:
    """Gives this process a new home and project, and returns the copy of `skills` there."""
    own, project = scratch / "home/.chimera", scratch / "project"
    shutil.copytree(skills, own / "skills", ignore_dangling_symlinks=True)
    (own / "config.toml").write_text("skills.bundled = false\n")
    for folder in [".git", ".claude/agents", "docs"]:
        (project / folder).mkdir(parents=True)
    (project / ".claude/agents/writer.md").write_text(AGENT)
    path = os.environ.get("PATH", os.defpath)
    os.environ.clear()
    os.environ.update(HOME=str(own.parent), PATH=path)
    os.chdir(project)
    return own / "skills"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("skills", type=Path, help="a folder with one folder for each skill")
    parser.add_argument(
        "--program",
        type=Path,
        default=Path(sys.executable).with_name("chimera-interop"),
        help="the command line to compare with; the default is the wheel's, which starts Python",
    )
    parser.add_argument("--scans", type=int, default=10_000, help="how many scans to watch")
    arguments = parser.parse_args()
    if not any(arguments.skills.glob("*/SKILL.md")):
        parser.error(f"no folder in {arguments.skills} has a SKILL.md")
    program = arguments.program.absolute()
    if not program.is_file():
        parser.error(f"{program} is not a file; pass --program")

    # No loader is to pay for printing its warnings.
    logging.disable()
    with tempfile.TemporaryDirectory() as scratch:
        skills = move_into(Path(scratch), arguments.skills)
        watch_memory(arguments.scans)
        compare_scans(skills)
        compare_decisions(program)


if __name__ == "__main__":
    main()
