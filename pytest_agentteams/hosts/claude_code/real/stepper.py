"""One running Claude Code, held still between steps.

A member is in a turn while our server holds its model request. Answering that is one step. The
program has no signal for "nothing more will happen", so each kind of step waits for its own end: a
call for the request that carries its result, a teammate's turn for its notice in the Lead's inbox,
and the Lead's turn for the log of its Stop hooks. Hooks of ours, which only report, supply what no
request shows, such as a call's structured result.
"""

import json
from collections.abc import Callable, Mapping
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path
from queue import Empty, SimpleQueue
from tempfile import TemporaryDirectory
from time import monotonic, sleep
from typing import Any, NamedTuple

from ....core.events import LEAD
from ....core.host import Setup
from ....errors import InputError, NotStageableError
from ....wire.chat import Json, Reply, ReplyOrFailure, Request, ToolCall, ToolResult
from ....wire.endpoint import Endpoint, Response
from ....wire.loopback import serve
from ...real_runtime import USAGE, Held, HeldRequests, RealOptions
from ..config import ClaudeCodeConfig
from ..names import member_at
from .home import REPORT_PATH, RUNNER_PATH, Home
from .hooks import HookGate
from .limitations import config_problem
from .process import Process

# In seconds.
PATIENCE = 60  # for what has to happen
POLLED = 2  # for what need not. The program looks at inboxes once a second.
_GLANCE = 0.005
_DRAWN = 1  # for a prompt to appear, or for typed text to be taken
_LOGGED = 0.5  # for rows to reach a transcript

_MAX_TRIES = 20
_CALLER = "x-claude-code-agent-id"
_ERROR_TAGS = ("<tool_use_error>", "</tool_use_error>")


class Outcome(NamedTuple):
    """What came of a call: a structured result, or the text of an error."""

    result: Any
    error: str | None


@dataclass(frozen=True)
class _HookEndpoint(Endpoint):
    """A model endpoint that also hears from hooks."""

    routes: Mapping[str, Callable[[Json], object]] = field(kw_only=True)  # by path

    def respond(self, method: str, url: str, headers: Mapping[str, str], body: bytes) -> Response:
        if url not in self.routes:
            return super().respond(method, url, headers, body)
        answer = self.routes[url](json.loads(body))
        return Response(200, {"content-type": "application/json"}, [json.dumps(answer).encode()])


class Stepper:
    """The program, with the means to let it take one step. The first prompt starts it."""

    def __init__(self, setup: Setup, options: RealOptions) -> None:
        config = setup.config.get("claude-code") or ClaudeCodeConfig()
        if problem := config_problem(config):
            raise NotStageableError(problem)
        self.hooks = HookGate(setup, config)
        self.requests = HeldRequests()  # by member, or by a subagent's id
        self.is_open = True
        self._options = options
        self._process: Process | None = None
        self._received: SimpleQueue[Held | Json] = SimpleQueue()
        self._reports: list[Json] = []  # of our hooks, in this step
        self._call_ids = (f"toolu_{number}" for number in count(1))
        with ExitStack() as stack:
            folder = stack.enter_context(TemporaryDirectory(prefix="agentteams-"))
            routes = {REPORT_PATH: self._report, RUNNER_PATH: self.hooks.hear}
            url = stack.enter_context(serve(_HookEndpoint(self._hold, routes=routes)))
            stack.callback(self.requests.drop_all, self._received)
            self.home = Home(Path(folder).resolve(), url, setup.plugins, config)
            self.home.write_settings(self.hooks.settings())
            self._cleanup = stack.pop_all()

    def close(self) -> None:
        self.is_open = False
        with self._cleanup:
            if self._process and self._options.keep_logs:
                sleep(_LOGGED)
                self.home.copy_logs(self._options.new_log_folder(self.home.folder))

    def fail(self, what: str) -> InputError:
        self.is_open = False
        screen = self._process.screen() if self._process else []
        return InputError("\n  ".join([f"the real Claude Code {what}. Its screen:", *screen]))

    # Steps.

    def prompt(self, line: str) -> None:
        """Say one line as the user. A Lead that is in a turn gets it later."""
        self._reports.clear()
        is_busy = LEAD in self.requests
        if self._process is None:
            home = self.home
            command = [str(self._options.program), *home.arguments(line)]
            self._process = Process(command, home.environment(), home.workspace, home.folder)
            self._cleanup.callback(self._process.close)
        else:
            self._process.press(f"\x1b[200~{line}\x1b[201~")  # as a paste, so no key is a shortcut
            sleep(_DRAWN)
            self._process.press("\r")
        if is_busy:
            sleep(_DRAWN)
        else:
            self.require(lambda: LEAD in self.requests, "did not take the user's prompt")

    def call(self, member: str, tool: str, args: Mapping[str, Any], *, is_last: bool) -> Outcome:
        """`is_last` says that if the call succeeds, the member makes no further request."""
        call_id = next(self._call_ids)
        has_stopped = self._watch_for_stop(member)
        self._answer(member, Reply(calls=[ToolCall(tool, json.dumps(args), call_id)], usage=USAGE))

        def result() -> Any:
            reports = self._reported("PostToolUse")
            own = (report for report in reports if report.get("tool_use_id") == call_id)
            return next((report["tool_response"] for report in own), None)

        def is_over() -> bool:
            has_left = is_last and result() and result().get("success")
            return member in self.requests or bool(has_left) or has_stopped()

        self.require(is_over, f"did not finish {member}'s call of {tool}")
        for message in self.requests[member].request.news if member in self.requests else ():
            if isinstance(message, ToolResult) and message.call_id == call_id and message.is_error:
                opening, closing = _ERROR_TAGS
                return Outcome(None, message.text.removeprefix(opening).removesuffix(closing))
        return Outcome(result(), None)

    def end_turn(self, member: str, answer: ReplyOrFailure) -> None:
        """Afterwards the member is idle, or has made another request."""
        has_stopped = self._watch_for_stop(member)
        version = self.home.inbox_version(LEAD)

        def is_over() -> bool:
            return has_stopped() if member == LEAD else self.home.inbox_version(LEAD) != version

        # The program tries a failed request again in other forms before it gives up.
        for _ in range(_MAX_TRIES):
            self._answer(member, answer)
            self.require(
                lambda: member in self.requests or is_over(), f"did not end {member}'s turn"
            )
            if isinstance(answer, Reply) or is_over():
                break
        else:
            raise self.fail(f"keeps repeating a request of {member} that has failed")
        if member == LEAD and any(row.get("hookErrors") for row in self.home.lead_stops()[-1:]):
            self.wait(lambda: LEAD in self.requests, POLLED)

    def _watch_for_stop(self, member: str) -> Callable[[], bool]:
        """A test of whether the member's turn has ended in this step."""
        if member != LEAD:
            return lambda: bool(self._reported("TeammateIdle"))
        before = len(self.home.lead_stops())

        def has_stopped() -> bool:
            if self._reported("StopFailure"):
                return True
            return bool(self._reported("Stop")) and len(self.home.lead_stops()) > before

        return has_stopped

    def _answer(self, member: str, answer: ReplyOrFailure) -> None:
        self.wait(lambda: True, 0)  # after a long pause, it may have sent its request again
        self._reports.clear()
        self.requests.pop(member).answer.put(answer)

    def _reported(self, event: str) -> list[Json]:
        return [report for report in self._reports if report["hook_event_name"] == event]

    # Waiting.

    def require(self, has_happened: Callable[[], bool], otherwise: str) -> None:
        if not self.wait(has_happened, PATIENCE):
            raise self.fail(f"{otherwise} within {PATIENCE} s")

    def wait(self, has_happened: Callable[[], bool], seconds: float) -> bool:
        deadline = monotonic() + seconds
        while True:
            while not self._received.empty():
                self._take(self._received.get())
            if has_happened():
                return True
            if self._process and self._process.has_exited:
                raise self.fail("has exited")
            if monotonic() > deadline:
                return False
            with suppress(Empty):
                self._take(self._received.get(timeout=_GLANCE))

    def _take(self, received: Held | Json) -> None:
        if isinstance(received, Held):
            caller = received.request.headers.get(_CALLER)
            member = member_at(caller.partition("@")[0]) if caller else LEAD
            self.requests.add(member, received)
        else:
            self._reports.append(received)
            if received["hook_event_name"] == "PermissionRequest":
                sleep(_DRAWN)
                tool = received["tool_name"]
                raise self.fail(f"asks the user to allow {tool}, and nobody is there to answer")

    # The wire.

    def _hold(self, request: Request) -> ReplyOrFailure:
        if not request.tools:  # no member's: it wants a title or a summary
            return Reply("Nothing to add.", usage=USAGE)
        return Held.until_answered(request, self._received.put)

    def _report(self, report: Json) -> Json:
        self._received.put(report)
        return {}
