"""One running runtime, held still between steps.

Left alone, the runtime runs its members side by side, and no two runs are alike. We stop it at two
kinds of place. Each model request comes to our loopback server, which holds it until we answer.
And a plugin of ours (assets/gates.mjs) holds each tool call, return, timer and stop notice at a
gate until we open it. A step lets one of these go. `settle` then waits until every running member
is held again, and the rows that were logged meanwhile say what the step did.
"""

from collections import Counter
from collections.abc import Callable, Mapping
from contextlib import ExitStack
from pathlib import Path
from queue import Empty, SimpleQueue
from tempfile import TemporaryDirectory, TemporaryFile
from typing import Any, NamedTuple

from ....errors import InputError
from ....logs.reader import Json
from ....wire.chat import ReplyOrFailure, Request
from ....wire.endpoint import Endpoint
from ....wire.loopback import serve
from ...real_runtime import Held, HeldRequests, RealOptions
from ..host import Dsh
from .patches import LEAD_SESSION, write_patches
from .process import EXITED, Process

PATIENCE = 60  # seconds of silence from a runtime that has not settled
_CALLER = "x-deepseek-harness-session-id"


class Row(NamedTuple):
    """A line of a session's log."""

    session: str
    type: str
    data: Json


class Gate(NamedTuple):
    """Something that the gates plugin holds: a `call`, its `return`, its `timer`, or a `notice`."""

    gate: str
    call: str
    session: str
    delay: int = 0


class Stepper:
    """A running runtime, with the means to let it take one step and to see what it did."""

    def __init__(self, limits: Mapping[str, int], options: RealOptions) -> None:
        self.requests = HeldRequests()  # by session
        self._rows: list[Row] = []
        self._gates: dict[tuple[str, str], Gate] = {}
        self._opened: set[tuple[str, str]] = set()
        self._running: set[str] = set()
        self._unread: Counter[str] = Counter()
        self._leaving: set[str] = set()  # teammates that have stopped, and are still loaded
        self._heard: set[str] = set()  # the ids of answers, and the gates plugin's plain reports
        self._received: SimpleQueue[Json | Held] = SimpleQueue()
        self._keeps_logs = options.keep_logs is not None
        self.is_open = True
        with ExitStack() as stack:
            self._start(stack, limits, options)
            self._cleanup = stack.pop_all()

    def _start(self, stack: ExitStack, limits: Mapping[str, int], options: RealOptions) -> None:
        folder = Path(stack.enter_context(TemporaryDirectory(prefix="agentteams-"))).resolve()
        self.home, self.workspace = folder / "home", folder / "workspace"
        self.home.mkdir()
        self.workspace.mkdir()
        logs = options.new_log_folder(folder)
        url = stack.enter_context(serve(Endpoint(self._hold)))
        stack.callback(self.requests.drop_all, self._received)
        patches = write_patches(folder, limits, options.patches, url, logs)
        stderr = stack.enter_context(TemporaryFile())  # noqa: SIM115
        self._process = Process(self.home, patches, stderr, self._received.put)
        stack.callback(self._process.kill)
        route = {"provider": "deepseek-official", "model": Dsh.model}
        self._ask("initialize", {"cwd": str(self.workspace), **route})

    def close(self) -> None:
        with self._cleanup:
            if self.is_open and self._keeps_logs:
                self._process.finish()
            self.is_open = False

    def fail(self, what: str) -> InputError:
        self.is_open = False
        return self._process.failure(what)

    # Setting things going.

    def prompt(self, text: str) -> None:
        blocks = [{"type": "text", "text": text}]
        self._ask("session/prompt", {"sessionId": LEAD_SESSION, "contentBlocks": blocks})
        if "gates/listening" not in self._heard:
            raise self.fail("did not load the plugin that holds it still")

    def answer(self, session: str, answer: ReplyOrFailure) -> None:
        while not self._received.empty():  # after a long pause, it may have sent its request again
            self._take()
        self.requests.pop(session).answer.put(answer)

    def open_gate(self, gate: str, call: str, value: Any = True) -> None:
        self._opened.add((gate, call))
        self._gates.pop((gate, call), None)
        self._process.send("gates/open", {"gate": gate, "call": call, "value": value})

    # Seeing what came of it.

    def settle(self) -> None:
        """Return once nothing more can happen without us."""
        while True:
            self._until(self._is_accounted_for)
            self._heard.discard("gates/quiet")
            self._process.send("gates/settle", {})
            self._until(lambda: "gates/quiet" in self._heard)
            if self._is_accounted_for():
                return

    def held(self, gate: str) -> list[Gate]:
        return [held for held in self._gates.values() if held.gate == gate]

    def new_rows(self) -> list[Row]:
        rows, self._rows = self._rows, []
        return rows

    def _is_accounted_for(self) -> bool:
        stopped = {held.session for held in self._gates.values() if held.gate != "notice"}
        return not self._leaving and self._running <= {*self.requests, *stopped}

    # The wire.

    def _hold(self, request: Request) -> ReplyOrFailure:
        return Held.until_answered(request, self._received.put)

    def _ask(self, method: str, params: Json) -> None:
        self._heard.discard(method)
        self._process.send(method, params, id=method)
        self._until(lambda: method in self._heard)

    def _until(self, is_done: Callable[[], bool]) -> None:
        while not is_done():
            self._take()

    def _take(self) -> None:
        try:
            received = self._received.get(timeout=PATIENCE)
        except Empty:
            raise self.fail(f"did not settle, and was silent for {PATIENCE} s") from None
        if isinstance(received, Held):
            session = received.request.headers.get(_CALLER, "")
            self.requests.add(session, received)
        elif "error" in received:
            raise self.fail(f"refused {received['id']}: {received['error']['message']}")
        elif received.get("method") == EXITED:
            raise self.fail("has exited")
        else:
            self._note(received.get("method") or received["id"], received.get("params", {}))

    def _note(self, method: str, params: Json) -> None:
        session = params.get("sessionId", "")
        match method:
            case "session.event":
                self._note_row(Row(session, params["event"]["type"], params["event"]["data"]))
            case "session.status" if params["status"] == "running":
                self._running.add(session)
                self._leaving.discard(session)
            case "session.status":
                self._running.discard(session)
                if session != LEAD_SESSION and not self._unread[session]:
                    self._leaving.add(session)
            case "subagent.finished":
                self._leaving.discard(params["childSessionId"])
            case "gates/held" if (params["gate"], params["call"]) not in self._opened:
                self._gates[params["gate"], params["call"]] = Gate(**params)
            case "gates/freed":
                self._gates.pop((params["gate"], params["call"]), None)
            case _:
                self._heard.add(method)

    def _note_row(self, row: Row) -> None:
        self._rows.append(row)
        if row.type == "turn/end":
            self.requests.drop(row.session)
        elif row.type == "agent/inbox/spliced":
            self._unread[row.session] += len(row.data["inserted"]) - row.data.get("removedCount", 0)
