"""The code in the manual, and the docstrings in the stub."""

import ast
import inspect
import re
import shutil
from pathlib import Path

import pytest
from chimera_interop import _native
from files import REPOSITORY

PAGES = ["README.md", "docs/python.md", "crates/chimera-python/README.md"]


@pytest.mark.parametrize("page", PAGES)
def test_a_page_s_code_prints_what_the_page_shows(
    page: str, home: Path, project: Path, capsys: pytest.CaptureFixture[str]
) -> None:
    shutil.copytree(REPOSITORY / "fixtures/demo/home", home, dirs_exist_ok=True)
    shutil.copytree(REPOSITORY / "fixtures/demo/project", project, dirs_exist_ok=True)
    text = (REPOSITORY / page).read_text(encoding="utf-8")
    examples = re.findall(r"```python\n((?:(?!```).)*)```\n\n```text\n(.*?)```", text, re.DOTALL)
    assert examples
    names: dict[str, object] = {}
    for code, shown in examples:
        exec(code, names)  # noqa: S102
        assert capsys.readouterr().out == shown


def test_an_editor_shows_the_docstrings_that_help_does() -> None:
    def compare(stub: ast.Module | ast.ClassDef, owner: object) -> None:
        for node in stub.body:
            if isinstance(node, ast.FunctionDef | ast.ClassDef) and not node.name.startswith("__"):
                native = getattr(owner, node.name)
                assert ast.get_docstring(node) == inspect.cleandoc(native.__doc__), node.name
                if isinstance(node, ast.ClassDef):
                    compare(node, native)

    stub = Path(_native.__file__).with_name("_native.pyi")
    compare(ast.parse(stub.read_text(encoding="utf-8")), _native)
