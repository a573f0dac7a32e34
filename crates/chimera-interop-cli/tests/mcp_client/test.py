"""Drives `chimera-interop mcp` with the official Python client, in both eras of the protocol.

usage: test.py BINARY
"""

import asyncio
import sys
import tempfile
from pathlib import Path

from mcp import Client, MCPError, StdioServerParameters
from mcp.extensions.skills.client import SkillsClient, SkillsClientExtension
from mcp.types import TextContent, TextResourceContents

PDF = {
    "SKILL.md": b"---\nname: pdf\ndescription: Fills PDF forms\nversion: 1.5\n---\nFill $ARGUMENTS[0] in $ARGUMENTS[1].\n",
    "references/two words.md": "Café\n".encode(),
    "long.txt": b"line\n" * 3000,
    "logo.png": b"\x89PNG\r\n\x1a\n\0",
}
DEPLOY = b"---\nname: deploy\ndescription: Ships\ndisable-model-invocation: true\n---\nShip $ARGUMENTS.\n"


def write(path: Path, content: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content)


def text_of(content: object) -> str:
    assert isinstance(content, TextContent | TextResourceContents)
    return content.text


async def use_tools_and_prompts(client: Client, skills: Path) -> None:
    async def call(tool: str, **arguments: object) -> tuple[bool, str]:
        result = await client.call_tool(tool, arguments)
        return result.is_error, text_of(result.content[0])

    assert client.instructions is not None
    assert "**pdf**" in client.instructions and "deploy" not in client.instructions
    search, _, _ = (await client.list_tools()).tools
    assert search.description is not None
    assert "pdf" in search.description and "deploy" not in search.description
    assert "Fills PDF forms" in (await call("search_skills", query="filling a form", limit=1))[1]
    assert "Fill my name in a.pdf." in (await call("load_skill", name="pdf", arguments="'my name' a.pdf"))[1]
    assert await call("read_skill_resource", name="pdf", path="references/two words.md") == (False, "Café\n")
    parts = [(await call("read_skill_resource", name="pdf", path="long.txt", part=part))[1] for part in (1, 2)]
    assert "".join(part.rpartition("\n\n[Part ")[0] for part in parts).encode() == PDF["long.txt"]
    failed, why = await call("load_skill", name="deploy")
    assert failed and "manual-only" in why

    assert {"pdf", "deploy"} <= {prompt.name for prompt in (await client.list_prompts()).prompts}
    prompt = await client.get_prompt("deploy", {"arguments": "v2"})
    assert "Ship v2." in text_of(prompt.messages[0].content)
    [resource] = (await client.list_resources()).resources
    assert text_of((await client.read_resource(resource.uri)).contents[0]).encode() == PDF["SKILL.md"]

    write(skills / "late/SKILL.md", b"---\nname: late\ndescription: Feeds zebras\n---\n")
    assert "**late**" in (await call("search_skills", query="zebra"))[1]


async def use_extension(extension: SkillsClient) -> None:
    late, pdf = (await extension.list_skills()).skills
    assert (late.name, pdf.name, len(pdf.resources)) == ("late", "pdf", len(PDF))
    assert (await extension.get_skill(pdf.uri)).skill == pdf
    for path, content in PDF.items():
        # This verifies the size, the digest and the frontmatter.
        assert (await extension.read_file(pdf, path)).content == content
    try:
        await extension.get_skill("skill://deploy/SKILL.md")
    except MCPError as error:
        assert error.code == -32602
    else:
        raise AssertionError("a manual-only skill was served")


async def main(binary: str) -> None:
    for mode, version in [("legacy", "2025-11-25"), ("auto", "2026-07-28")]:
        with tempfile.TemporaryDirectory() as home:
            skills = Path(home, ".chimera/skills")
            write(skills / "deploy/SKILL.md", DEPLOY)
            for path, content in PDF.items():
                write(skills / "pdf" / path, content)
            server = StdioServerParameters(command=binary, args=["mcp", "--home", home], cwd=home)
            async with Client(server, mode=mode, extensions=[SkillsClientExtension()]) as client:
                assert client.protocol_version == version
                await use_tools_and_prompts(client, skills)
                if mode != "legacy":
                    await use_extension(client.extension(SkillsClientExtension))
        print(f"{version}: passed")


asyncio.run(asyncio.wait_for(main(str(Path(sys.argv[1]).resolve())), timeout=120))
