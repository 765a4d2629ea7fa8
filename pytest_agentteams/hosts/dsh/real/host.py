"""A host whose every step is one thing let go on the real runtime, and all that follows from it."""

import json
from collections import defaultdict, deque
from collections.abc import Mapping, Sequence
from functools import partial
from itertools import count
from typing import Any

from ....core.agent import Call
from ....core.chooser import Chooser, Option
from ....core.events import LEAD, USER, Called, Intent, Mail, Stop
from ....core.host import PENDING, RefusalError, Seat, Setup
from ....errors import NotStageableError
from ....logs.reader import Json
from ....wire.chat import Reply, ReplyOrFailure, ToolCall, ToolSpec
from ...real_disk import Disk, argument_problem
from ...real_runtime import MODEL_ERROR, SILENCE, USAGE, RealHost
from ..catalogue import CATALOGUE, refusal
from ..files import FileTools
from ..host import NOTICE_RACE, Dsh
from ..skills import PROJECT_ROOTS
from .patches import LEAD_SESSION
from .stepper import Gate, Stepper
from .translator import TEAM_TOOLS, Translator

_PATH_ARGUMENTS = {
    "read": "file_path",
    "write": "file_path",
    "edit": "file_path",
    "glob": "path",
    "grep": "path",
}


def call_problem(tool: str, args: Mapping[str, Any]) -> str | None:
    return argument_problem(tool, args, _PATH_ARGUMENTS)


class RealDsh(RealHost):
    """The real runtime behind the interface of a simulated host."""

    catalogue = CATALOGUE
    call_faults = Dsh.call_faults  # so that one which strikes is refused, and not left out

    def __init__(self, setup: Setup, choose: Chooser, stepper: Stepper) -> None:
        super().__init__(setup, choose)
        self._stepper = stepper
        self._disk = Disk(stepper.workspace, stepper.home, _PATH_ARGUMENTS)
        self._disk.add_files(setup.files)
        for number, (name, body) in enumerate(setup.skills.items()):
            self._disk.add_skill(f"{PROJECT_ROOTS[-1]}/{number}", name, body)
        self._translator = Translator(self, self._disk)
        self._ids = (f"call-{number}" for number in count(1))
        self._planned: defaultdict[str, deque[str]] = defaultdict(deque)  # ids of calls to come
        self._late: list[Gate] = []  # notices that land once the Lead's reply is over

    @property
    def is_open(self) -> bool:
        return self._stepper.is_open

    def offered_tools(self, prompt: str) -> Mapping[str, ToolSpec]:
        self._stepper.prompt(prompt)
        self._follow(USER)
        return {**self._lead_tools(), "bash": ToolSpec("bash", "", {})}

    def _lead_tools(self) -> Mapping[str, ToolSpec]:
        held = self._stepper.requests.get(LEAD_SESSION)
        if held is None:
            raise self._stepper.fail("did not ask the Lead's model for a reply")
        return {tool.name: tool for tool in held.request.tools}

    # Moves.

    def post(self, mail: Mail) -> None:
        """Only the user's mail comes from us."""
        self.require_stageable()
        is_first = not self.seats[LEAD].turn
        self._stepper.prompt(mail.text)
        self._follow(USER)
        if is_first:
            self._require_team_tools()

    def plan_reply(self, actor: str, calls: Sequence[Call]) -> None:
        """The runtime needs a whole reply at once. Each call is then held until `call` makes it."""
        for call in calls:
            if problem := call_problem(call.tool, call.args):
                raise NotStageableError(problem)
        written = [
            ToolCall(call.tool, json.dumps(self._disk.real_args(call.tool, call.args)), id)
            for call, id in zip(calls, self._ids, strict=False)
        ]
        self._answer(actor, Reply(calls=written, usage=USAGE))
        self._planned[actor] = deque(call.id for call in written)

    def execute(self, seat: Seat, call: Called) -> Any:
        if not self._planned[seat.name]:
            if seat.mid_reply:
                raise NotStageableError("a reply with several calls has to be planned as a whole")
            self.plan_reply(seat.name, [Call(call.tool, call.args)])
        call_id = self._planned[seat.name].popleft()
        self._translator.calls[call_id] = call
        self._stepper.open_gate("call", call_id, self._command(call) if call.tool == "bash" else {})
        return PENDING

    def call(self, actor: str, tool: str, args: Mapping[str, Any], *, more: bool = False) -> Called:
        call = super().call(actor, tool, args, more=more)
        self._follow(actor)
        for timer in self._stepper.held("timer"):
            if self._translator.calls[timer.call] is call:
                time_out = partial(self._time_out, actor, timer)
                self.clock.after(timer.delay, Option("timeout", actor), time_out)
        return call

    def stop(self, seat: Seat, why: Stop, text: str | None = None) -> None:
        is_reply = why is Stop.COMPLETED
        self._answer(seat.name, Reply(text or SILENCE, usage=USAGE) if is_reply else MODEL_ERROR)
        self._follow(seat.name)

    def end_turn(self, seat: Seat, why: Stop) -> None:
        self._planned.pop(seat.name, None)
        super().end_turn(seat, why)

    def _answer(self, actor: str, answer: ReplyOrFailure) -> None:
        self.require_stageable()
        self._stepper.answer(self._translator.sessions[actor], answer)

    def _time_out(self, actor: str, timer: Gate) -> None:
        self.require_stageable()
        self._stepper.open_gate("timer", timer.call)
        self._follow(actor)

    def _command(self, call: Called) -> Json:
        """No shell is started. As in the simulator, the scenario says what a command does."""
        before = dict(self.workspace.files)
        try:
            if problems := "; ".join(CATALOGUE.tools[call.tool].problems(call.args)):
                raise refusal("INVALID_ARGS", problems)
            output = FileTools(self.workspace).bash(call.actor, call.args)
        except RefusalError as error:
            info = {"info": {"name": "Error", "code": error.code}} if error.code else {}
            return {"denial": {"reason": error.sentence.removeprefix("Error: "), **info}}
        self._disk.apply(before, self.workspace.files)
        return {"output": output}

    # What follows from a move.

    def _follow(self, mover: str) -> None:
        stepper = self._stepper
        stepper.settle()
        while gate := self._next_to_go():
            stepper.open_gate(gate.gate, gate.call)
            stepper.settle()
        self._translator.translate(mover, stepper.new_rows())

    def _next_to_go(self) -> Gate | None:
        """A stop notice races the return of the Lead's call. The chooser picks the winner."""
        stepper = self._stepper
        notice = next((gate for gate in stepper.held("notice") if gate not in self._late), None)
        returning = next(iter(stepper.held("return")), None)
        if notice and returning and not self.choose(NOTICE_RACE):
            if self._translator.calls[returning.call].intent is Intent.INTERRUPT:
                self._late.append(notice)
            return returning
        if notice or returning:
            return notice or returning
        return self._late.pop(0) if self._late and LEAD_SESSION in stepper.requests else None

    def _require_team_tools(self) -> None:
        offered = self._lead_tools()
        if missing := [name for name in TEAM_TOOLS if name not in offered]:
            raise self._stepper.fail(f"lacks the team tools {', '.join(missing)}")
