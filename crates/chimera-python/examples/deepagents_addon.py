"""A deep agent with the owner's skills and subagents, in which every tool call is authorized."""

from contextlib import nullcontext, suppress
from typing import Any

from chimera_interop import Caller, InteropError, Run, Tool
from deepagents import CompiledSubAgent, SubAgentMiddleware, backends, create_deep_agent
from deepagents.backends.utils import validate_path
from langchain.agents.middleware import AgentMiddleware, ToolCallRequest, ToolErrorMiddleware
from langchain_core.runnables import RunnableLambda
from langgraph.errors import GraphInterrupt
from langgraph.types import interrupt

# A tool's kind, its name in Claude Code, the argument that it acts on, and what that argument is.
MAPPED: dict[str, tuple[Any, str, str, str]] = {
    "ls": ("read", "Glob", "path", "paths"),
    "glob": ("read", "Glob", "path", "paths"),
    "grep": ("read", "Grep", "path", "paths"),
    "read_file": ("read", "Read", "file_path", "paths"),
    "write_file": ("write", "Write", "file_path", "paths"),
    "edit_file": ("write", "Edit", "file_path", "paths"),
    "execute": ("run", "Bash", "command", "commands"),
    "task": ("read", "Agent", "subagent_type", "agents"),
    "skill": ("read", "Skill", "name", "skills"),
    "skill_file": ("read", "Skill", "name", "skills"),
}
TOOLS = [Tool(name, kind, claude) for name, (kind, claude, _, _) in MAPPED.items()]


def deep_agent(caller: Caller, model: Any, prompt: str = "", hide: str = "", **options: Any) -> Any:
    """Builds the agent of a session that offers `TOOLS`, or of a run, without the tool `hide`."""
    # Folders are mounted at their real paths, and what deepagents offloads stays off the disk.
    folders = [caller.project, caller.memory_dir if isinstance(caller, Run) else None]
    mounts: dict[str, Any] = {f"{dir}/": backends.FilesystemBackend(dir) for dir in folders if dir}
    mounts["/.offload/"] = backends.StateBackend()
    shell = backends.LocalShellBackend(caller.project)
    backend = backends.CompositeBackend(shell, mounts, artifacts_root="/.offload")

    def skill(name: str, arguments: str = "") -> str:
        """Get the instructions of one of the Available Skills."""
        return caller.activate(name, arguments)

    def skill_file(name: str, path: str) -> str:
        """Read one of a skill's files, by its path from the skill's folder."""
        return caller.read_resource(name, path).decode(errors="replace")

    def subagent(name: str) -> CompiledSubAgent:
        def start(_state: Any) -> Any:
            try:
                run = caller.start(name)
            except InteropError as error:
                if (name, error.cause) == ("general-purpose", "not-found"):
                    return deep_agent(caller, model, prompt, hide="task")
                raise
            return deep_agent(run, run.model or model, run.system_prompt)

        about = "For any task. Each of the Available Agents is an agent type too."
        return {"name": name, "description": about, "runnable": RunnableLambda(start)}

    def authorized(request: ToolCallRequest) -> ToolCallRequest:
        name, args = request.tool_call["name"], dict(request.tool_call["args"])
        if name not in MAPPED or name == hide:
            raise ValueError(f"refused: {name!r} is not one of your tools")
        kind, _, key, subject = MAPPED[name]
        args[key] = str(args.get(key) or "")  # The tool gets the very value that is authorized.
        if subject == "paths":
            base = "" if f"{args[key]}/".startswith(tuple(mounts)) else caller.project
            args[key] = validate_path(f"{base}{validate_path(args[key])}")
        decision = caller.authorize(name, **{subject: [args[key]]})
        ask = {"reason": decision.reason, "call": {"tool": name, "args": args}}
        # A yes repeats the call. Only an ask waits, but a "no" binds even if the policy has eased.
        with nullcontext() if decision.kind == "ask" else suppress(GraphInterrupt):
            if (kind != "read" or decision.kind == "ask") and interrupt(ask) != ask["call"]:
                raise ValueError("refused: the owner did not approve")
        if decision.kind == "deny":
            raise ValueError(f"refused: {decision.reason}")
        if kind != "write" and subject in ("paths", "commands"):
            caller.taint_from_repository(caller.project)
        if name == "task":  # The session finds the agent, so deepagents gets no list of them.
            [tool] = SubAgentMiddleware(backend=backend, subagents=[subagent(args[key])]).tools
            request = request.override(tool=tool)
        return request.override(tool_call={**request.tool_call, "args": args})

    class Guard(AgentMiddleware):
        def wrap_tool_call(self, request: ToolCallRequest, handler: Any) -> Any:
            return handler(authorized(request))

        def wrap_model_call(self, request: Any, handler: Any) -> Any:
            shown = set(caller.tool_names) - {hide}
            return handler(request.override(tools=[t for t in request.tools if t.name in shown]))

        awrap_tool_call, awrap_model_call = wrap_tool_call, wrap_model_call  # The handler is async.

    refusals = (ValueError, ImportError, InteropError)
    tell = ToolErrorMiddleware(lambda error, _: str(error) if isinstance(error, refusals) else None)
    system = "\n\n".join([prompt, caller.skills_prompt(), "" if hide else caller.agents_prompt()])
    default = subagent("general-purpose")
    ours: Any = {"backend": backend, "middleware": [tell, Guard()], "subagents": [default]}
    return create_deep_agent(model, [skill, skill_file], system_prompt=system, **ours, **options)
