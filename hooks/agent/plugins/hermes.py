"""Hands a repository's knowledge to Hermes as it works.

Written by `git knowledge init`; `git knowledge uninstall` removes it.
The binary answers only in repositories that were wired up for Hermes.
"""

from __future__ import annotations

import json
import os
import shutil
import subprocess
from collections.abc import Callable, Mapping
from typing import Protocol

INSTALLED = ""
TIMEOUT_SECONDS = 3
TOOLS = ("terminal", "patch", "write_file", "read_file")


class PluginContext(Protocol):
    """The part of Hermes' plugin context that is used here."""

    def register_hook(self, hook_name: str, callback: Callable[..., object]) -> object: ...


def working_directory() -> str:
    """Return the session's directory, which in a gateway is not the process's."""
    try:
        from agent.runtime_cwd import resolve_agent_cwd  # type: ignore[import-not-found]
    except ImportError:
        return os.environ.get("TERMINAL_CWD") or os.getcwd()
    return str(resolve_agent_cwd())


def ask(event: str, session_id: str, **payload: object) -> str:
    """Return what git-knowledge has to say about an event, or "" on any trouble."""
    binary = INSTALLED if os.path.exists(INSTALLED) else shutil.which("git-knowledge")
    if not binary:
        return ""
    try:
        request = {"session_id": session_id, "cwd": working_directory(), **payload}
        answer = subprocess.run(
            [binary, "hook", "hermes", event],
            input=json.dumps(request, default=str).encode(),
            capture_output=True,
            timeout=TIMEOUT_SECONDS,
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
            check=True,
        )
        return str(json.loads(answer.stdout)["context"])
    except (OSError, ValueError, LookupError, TypeError, subprocess.SubprocessError):
        return ""


def on_prompt(session_id: str = "", user_message: object = "", **_: object) -> dict[str, str] | None:
    """Add the briefing, and what bears on the request, to the user's message."""
    context = ask("prompt", session_id, prompt=user_message if isinstance(user_message, str) else "")
    return {"context": context} if context else None


def on_result(
    tool_name: str = "",
    args: Mapping[str, object] | None = None,
    result: object = None,
    session_id: str = "",
    **_: object,
) -> str | None:
    """Add a known fix, or a file's pitfalls, to a tool's result."""
    if tool_name not in TOOLS or not isinstance(result, str):
        return None
    context = ask("tool", session_id, tool_name=tool_name, tool_input=args, tool_response=result)
    if not context:
        return None
    # Hermes goes on to read the result as JSON, to tell whether the call failed.
    try:
        return json.dumps({**json.loads(result), "git_knowledge": context}, ensure_ascii=False)
    except (ValueError, TypeError):
        return f"{result}\n\n{context}"


def on_idle(session_id: str = "", **_: object) -> None:
    """Start mining. Hermes sends this after each turn; one-shot runs send nothing later."""
    ask("idle", session_id)


def register(ctx: PluginContext) -> None:
    """Called by Hermes when it loads the plugin."""
    ctx.register_hook("pre_llm_call", on_prompt)
    ctx.register_hook("transform_tool_result", on_result)
    ctx.register_hook("on_session_end", on_idle)
