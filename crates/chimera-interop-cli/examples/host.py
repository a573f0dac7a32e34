"""A host that uses only the JSON of `chimera-interop`. Run it in a project."""

import json
import os
import subprocess
import tempfile
from typing import Any

TOOLS = "--tools=Read,Write,Skill,Agent,sh=run:Bash"


def ask(ledger: str, *arguments: str) -> Any:
    """Runs one command of a conversation. Any failure raises, so it never counts as "allow"."""
    done = subprocess.run(
        ["chimera-interop", "--json", "--host=heron", f"--ledger={ledger}", *arguments],
        env={**os.environ, "HERON_TRUST_WORKSPACE": "false"},
        capture_output=True,
        encoding="utf-8",
        check=False,
    )
    if done.returncode != 0:
        raise RuntimeError(done.stderr)
    return json.loads(done.stdout)


def may_write(ledger: str, path: str) -> str:
    answer = ask(ledger, "authorize", TOOLS, f"--path={path}", "--", "Write")
    return str(answer["decision"])


with tempfile.TemporaryDirectory() as folder:
    ledger = os.path.join(folder, "ledger.json")

    for skill in ask(ledger, "skills", "list", "--full", "--actor=model")["skills"]:
        name = skill["name"]
        print(f"activated {name}")
        for path in skill["resources"]:
            file = ask(ledger, "skills", "read", "--actor=model", "--", name, path)
            print(f"read {path}: {file['text']!r}")
    print("a write by the main agent:", may_write(ledger, "notes.md"))

    started = ask(ledger, "agents", "list", TOOLS, "--full", "--actor=model")
    for run in started["agents"]:
        print(f"started {run['name']} with {run['tools']}")
    print("a write by the main agent:", may_write(ledger, "notes.md"))
