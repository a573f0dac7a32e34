"""Writes the files that tests load."""

from pathlib import Path

REPOSITORY = Path(__file__).parents[3]


def write(path: Path, content: str | bytes) -> Path:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


def skill(folder: Path, name: str, keys: str = "", body: str = "Do it.") -> Path:
    header = f"name: {name}\ndescription: About {name}\n{keys}"
    return write(folder / name / "SKILL.md", f"---\n{header}\n---\n{body}\n")


def agent(base: Path, name: str, keys: str = "", body: str = "Be brief.") -> Path:
    header = f"name: {name}\ndescription: About {name}\n{keys}"
    return write(base / ".claude/agents" / f"{name}.md", f"---\n{header}\n---\n{body}\n")
