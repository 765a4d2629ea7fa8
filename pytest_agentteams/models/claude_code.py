"""The user's own Claude Code as the model, signed in as it already is.

`claude -p` runs a loop of its own, where a provider's API gives one reply at a time. So a `Session`
turns that loop inside out. Claude Code gets no tool but those of `tool_server`. A call that reaches
the server is the model's reply, and is held until the next request brings its result. The end of a
turn is a reply without a call, and the next request then becomes a new prompt.

We never see the sign-in, and make no request to any API.
"""

import json
import os
import secrets
import shutil
import subprocess
import sys
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from importlib.util import find_spec
from multiprocessing.connection import Connection, Listener
from pathlib import Path
from queue import Empty, SimpleQueue
from tempfile import TemporaryDirectory
from threading import Thread
from typing import Any

from ..core.paths import ROOT
from ..credentials import masked
from ..errors import InputError
from ..wire.anthropic_messages import usage_of
from ..wire.chat import (
    Finish,
    Json,
    Message,
    Reply,
    Request,
    ToolCall,
    ToolResult,
    Usage,
    UserText,
    json_or_text,
)
from .options import HaltError, ProviderError, TrialOptions
from .replies import LiveModel

PATIENCE = 900  # seconds for one reply, with Claude Code's own retries
_PREFIX = "mcp__team__"
_DIFFERENCES = (  # Claude Code renames the tools, and tells the model of its real working directory
    f"A tool that is called NAME in any text is offered to you as {_PREFIX}NAME. "
    f"The tools work in {ROOT}, whatever you are told of a working directory."
)
_FLAGS = (
    *("--print", "--verbose", "--input-format=stream-json", "--output-format=stream-json"),
    # None of its own tools, and none of the user's servers, hooks, plugins or skills.
    *("--tools=", "--strict-mcp-config", "--setting-sources=", "--disable-slash-commands"),
    *("--allowedTools=mcp__team", "--no-session-persistence"),
)
_ENVIRONMENT = {
    "CLAUDE_CODE_DISABLE_ATTACHMENTS": "1",  # or `@path` in a message would read a real file
    "CLAUDE_CODE_DISABLE_AUTO_MEMORY": "1",
    "CLAUDE_CODE_DISABLE_CLAUDE_MDS": "1",
    "MAX_MCP_OUTPUT_TOKENS": "1000000",
    "MCP_TIMEOUT": "120000",
}


@contextmanager
def claude_code(options: TrialOptions) -> Iterator[LiveModel]:
    """Each member gets a process of its own, which ends with the trial."""
    if not find_spec("mcp"):
        raise InputError("this model needs mcp: pip install 'pytest-agentteams[claude-code]'")
    if options.base_url:
        raise InputError("claude-code takes no base URL, since your sign-in would be sent there")
    # `Path` would turn `./claude` into `claude`, which is the one on PATH.
    program = shutil.which(os.path.expanduser(options.program or "claude"))  # noqa: PTH111
    if program is None:
        where = f"at {options.program}" if options.program else "on PATH"
        raise InputError(f"there is no Claude Code {where}; name it with --agentteams-program")
    sessions: dict[str, Session] = {}
    with ExitStack() as stack:

        def reply(member: str, request: Request) -> Reply:
            if member not in sessions or not sessions[member].is_continued_by(request):
                sessions[member] = stack.enter_context(Session())
                sessions[member].start(Path(program).absolute(), options, request)
            return sessions[member].reply(request)

        yield reply


class Session(ExitStack):
    """One conversation, held by one `claude -p`."""

    def __init__(self) -> None:
        super().__init__()
        # Rows of its output, calls that reached the server, and None when its output ends.
        self._events: SimpleQueue[Json | ToolCall | None] = SimpleQueue()
        self._server: Connection[Any, Any] | None = None
        self._sent: Sequence[Message] = ()
        self._counted: set[str] = set()  # the ids of the messages whose tokens are in `_used`
        self._used = Usage(0, 0)  # in this turn
        self._reported = Usage(0, 0)  # of those, in the replies so far
        self._other_output = ""

    def start(self, program: Path, options: TrialOptions, request: Request) -> None:
        folder = Path(self.enter_context(TemporaryDirectory(ignore_cleanup_errors=True)))
        key = secrets.token_hex()
        listener = self.enter_context(Listener(authkey=key.encode()))
        server = {
            "command": sys.executable,
            "args": ["-P", str(Path(__file__).with_name("tool_server.py"))],
            "env": {"AGENTTEAMS_TRIAL": listener.address, "AGENTTEAMS_TRIAL_KEY": key},
        }
        (folder / "servers.json").write_text(json.dumps({"mcpServers": {"team": server}}))
        (folder / "system.txt").write_text(
            f"{request.system}\n\n{_DIFFERENCES}", "utf-8", "replace"
        )
        command = [str(program), *_FLAGS, f"--max-turns={options.max_calls}"]
        command += ["--mcp-config=servers.json", "--system-prompt-file=system.txt"]
        if options.model_name:
            command.append(f"--model={options.model_name}")
        environment = os.environ | _ENVIRONMENT
        if options.reply_tokens:
            environment["CLAUDE_CODE_MAX_OUTPUT_TOKENS"] = str(options.reply_tokens)
        try:
            self._process = subprocess.Popen(
                command,
                cwd=folder,
                env=environment,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                encoding="utf-8",
                errors="replace",
            )
        except OSError as error:
            raise InputError(f"cannot start Claude Code: {error.strerror}", program) from None
        self.callback(self._stop)
        Thread(target=self._read_output, daemon=True).start()
        Thread(target=self._read_calls, args=[listener, request], daemon=True).start()

    def is_continued_by(self, request: Request) -> bool:
        """It is not after a compaction, which starts the conversation afresh."""
        return request.messages[0] is self._sent[0]

    def reply(self, request: Request) -> Reply:
        unsent = request.messages[len(self._sent) :]
        self._sent = request.messages
        with suppress(OSError):  # if it has ended, its last output says why
            self._send([message for message in unsent if not isinstance(message, Reply)])
        while True:
            try:
                event = self._events.get(timeout=PATIENCE)
            except Empty:
                raise ProviderError(f"Claude Code gave no reply in {PATIENCE} seconds") from None
            if event is None:
                raise ProviderError(f"Claude Code ended unexpectedly: {masked(self._other_output)}")
            if isinstance(event, ToolCall):
                return Reply(calls=[event], usage=self._unreported())
            if event.get("type") == "result":
                return self._end_of_turn(event)
            self._note(event)

    def _send(self, news: Sequence[UserText | ToolResult]) -> None:
        texts = [message.text for message in news]
        if isinstance(news[0], ToolResult):  # mail that came in mid-turn goes with the result
            assert self._server is not None
            self._server.send((texts, news[0].is_error))
            return
        content = [{"type": "text", "text": text} for text in texts]
        row = {"type": "user", "message": {"role": "user", "content": content}}
        print(json.dumps(row), file=self._process.stdin, flush=True)

    def _note(self, row: Json) -> None:
        if row.get("subtype") == "init":
            _check_tools(row)
        elif row.get("type") == "assistant" and row["message"]["id"] not in self._counted:
            self._counted.add(row["message"]["id"])
            # What it writes is counted only at the end of the turn.
            read = usage_of(row["message"]["usage"]).input
            self._used = Usage(self._used.input + read, 0)

    def _end_of_turn(self, result: Json) -> Reply:
        text = result.get("result") or ""
        if result["subtype"] == "error_max_turns":
            raise HaltError("the budget of model calls ran out")
        if result["is_error"] and "/login" in text:
            remedy = "run `claude`, type /login, and record again"
            raise InputError(f"Claude Code is not signed in; {remedy} (it says: {masked(text)})")
        if result.get("stop_reason") == "refusal":
            return Reply(finish=Finish.REFUSAL, usage=self._unreported())
        if result["is_error"]:
            raise ProviderError(f"Claude Code failed: {masked(text) or result['subtype']}")
        self._used = usage_of(result["usage"])
        usage = self._unreported()
        self._used = self._reported = Usage(0, 0)
        return Reply(text, usage=usage)

    def _unreported(self) -> Usage:
        read = max(0, self._used.input - self._reported.input)
        self._reported = self._used
        return Usage(read, self._used.output)

    def _read_output(self) -> None:
        assert self._process.stdout is not None
        with self._process.stdout as lines:
            for line in lines:
                row = json_or_text(line)
                if isinstance(row, dict):
                    self._events.put(row)
                elif line.strip():
                    self._other_output = line.strip()
        self._events.put(None)

    def _read_calls(self, listener: Listener, request: Request) -> None:
        with suppress(OSError, EOFError), listener.accept() as server:
            self._server = server
            server.send([tuple(tool) for tool in request.tools])
            while True:
                name, arguments = server.recv()
                self._events.put(ToolCall(name, json.dumps(arguments, ensure_ascii=False)))

    def _stop(self) -> None:
        process = self._process
        assert process.stdin is not None
        process.terminate()
        with suppress(OSError):
            if self._server:  # which may be holding a call, and would outlive its parent
                self._server.send(([], True))
        with suppress(OSError):
            process.stdin.close()
        try:
            process.wait(timeout=10)
        except subprocess.TimeoutExpired:
            process.kill()
            process.wait()


def _check_tools(init: Json) -> None:
    """Another version might take our flags otherwise."""
    own = [tool for tool in init["tools"] if not tool.startswith(_PREFIX)]
    if own:
        raise InputError(f"Claude Code kept tools of its own ({', '.join(own)}), so it was stopped")
    if not init["tools"]:
        raise ProviderError("Claude Code could not start the MCP server that has the team's tools")
