"""The `chimera-interop` command that the wheel installs."""

import json
import signal
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest
from chimera_interop import Session, __version__, scan
from files import agent, skill

COMMAND = Path(sysconfig.get_path("scripts")) / "chimera-interop"


def command(*arguments: str) -> subprocess.CompletedProcess[str]:
    # An empty PATH shows that it needs nothing else installed.
    environment = {"PATH": "", "HOME": str(Path.home())}
    return subprocess.run(
        [COMMAND, *arguments], env=environment, capture_output=True, text=True, check=False
    )


def test_it_gives_the_program_s_exit_status() -> None:
    assert command("--version").stdout == f"chimera-interop {__version__}\n"
    assert command("skills", "show", "missing").returncode == 1
    assert command("--no-such-flag").returncode == 2


def test_the_module_and_the_command_give_the_same_text(project: Path) -> None:
    skill(project / ".chimera/skills", "pdf")
    agent(project, "a", "tools: Read, Bash(git *)")
    session = Session(scan(), ["Read", "Bash"])

    shown = json.loads(command("--json", "skills", "show", "pdf").stdout)
    assert shown["content"] == session.activate("pdf")
    shown = json.loads(command("--json", "agents", "show", "--tools=Read,Bash", "a").stdout)
    assert shown["system_prompt"] == session.start("a").system_prompt


def test_they_share_a_ledger(tmp_path: Path) -> None:
    ledger = tmp_path / "ledger.json"
    assert command(f"--ledger={ledger}", "taint", "a page").returncode == 0
    session = Session(scan(), ["Write"], ledger.read_text())
    assert session.authorize("Write", ["a"]).kind == "ask"
    session.taint("an email")
    ledger.write_text(session.save_ledger())
    assert "an email" in command(f"--ledger={ledger}", "taint").stdout


@pytest.mark.skipif(sys.platform == "win32", reason="it sends a signal")
def test_ctrl_c_ends_the_server() -> None:
    with subprocess.Popen(
        [COMMAND, "mcp"],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        # A job in the background would pass on that it ignores the signal.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # noqa: PLW1509
    ) as server:
        assert server.stdin and server.stdout
        server.stdin.write(b'{"jsonrpc": "2.0", "id": 1, "method": "ping"}\n')
        server.stdin.flush()
        assert json.loads(server.stdout.readline())["id"] == 1
        server.send_signal(signal.SIGINT)
        assert server.wait(timeout=60) == -signal.SIGINT
