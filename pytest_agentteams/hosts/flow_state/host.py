"""A coordinator, its private board, and the drain that runs workers on it.

Each agent has one seat. The tasks that it runs side by side are all in progress at once, and it
takes a turn for each, oldest first.
"""

from collections import deque
from typing import Any

from ...core import events as ev
from ...core.chooser import Chooser, Option, first
from ...core.events import LEAD, Called, Mail, MailKind, Reason, Stop
from ...core.host import PENDING, Host, Seat, Setup
from ...errors import InputError
from ..toolkit import Args, View, dropped_arguments, error
from . import catalogue as tools
from .app import stand_in_outcome, tool_seat_outcome, use_tool
from .board import MOVES, Board, Entry
from .catalogue import CATALOGUE, CONCURRENCY, GRANT, LIMITS
from .events import Drained
from .roster import DEFAULT_WORKER, Config, Roster, member_for

NAME = "flow-state"
_APP_TOOLS = frozenset(tool.name for tool in tools.APP_TOOLS)
_PICK_UP = Option("pick-up", "")


class FlowState(Host):
    """The simulated Flow State app."""

    catalogue = CATALOGUE

    def __init__(self, setup: Setup, choose: Chooser = first) -> None:
        super().__init__(setup, choose)
        self._config: Config = setup.config.get(NAME) or Config()
        total = setup.limits.get("tasks", LIMITS["tasks"])
        enqueued = setup.limits.get("enqueued", min(total, LIMITS["enqueued"]))
        if enqueued > total:
            raise InputError(f"the limit enqueued ({enqueued}) cannot be above tasks ({total})")
        self._roster = Roster(self._config.agents, self._config.tool_seats)
        self._board = Board(self._roster, total, enqueued, self.emit)
        self._held: dict[str, deque[Entry]] = {}  # by worker; the first is that of its turn
        self._busy = 0
        self._started = 0  # in this drain
        self._reports: list[Mail] = []  # which the Lead reads in this drain's result

    # Calls.

    def execute(self, seat: Seat, call: Called) -> Any:
        tool = CATALOGUE.tools.get(call.tool)
        if tool is None or not self._is_granted(seat.name, call.tool):
            sentence = f'{seat.name} has no tool named "{call.tool}"'
            raise error(sentence, Reason.FORBIDDEN if tool else Reason.UNKNOWN_TOOL)
        dropped = dropped_arguments(tool, call.args)
        if call.tool == tools.UPDATE:
            in_patch = dropped_arguments(tools.PATCH, call.args["patch"])
            dropped += (f"patch.{name}" for name in in_patch)
        if call.tool in _APP_TOOLS:
            result = use_tool(self.workspace, seat.name, call.tool, call.args)
        elif call.tool == tools.RUN:
            self._started = 0
            self._dispatch()
            result = PENDING if self._busy else self._end_drain(call)
        else:
            result = self._use_board(seat.name, call.tool, call.args)
        for name in dropped:
            self.emit(ev.ArgumentIgnored(seat.name, call, name))
        return result

    def _is_granted(self, actor: str, tool: str) -> bool:
        if actor == LEAD:
            return self._config.delegation or tool in _APP_TOOLS
        task = self.task_of(actor)
        granted = self._roster.agents.get(actor) if task.assignee is not None else None
        if granted is None:
            return False
        return tool in _APP_TOOLS or (GRANT in granted and tool != tools.RUN)

    def _use_board(self, actor: str, tool: str, args: Args) -> View:
        if tool == tools.LIST:
            return self._board.listing(args)
        if tool in MOVES:
            result = self._board.steer(actor, tool, args)
        elif tool == tools.ADD:
            result = self._board.add(actor, args)
            self._seat(member_for(args.get("assignee")))
        else:
            patch = args["patch"] if tool == tools.UPDATE else {"assignee": args["assignee"]}
            result = self._board.update(actor, args["taskId"], patch)
            self._seat(member_for(patch.get("assignee")))
        if self._busy and not self.clock.timer_of(_PICK_UP.actor):
            self.clock.after(0, _PICK_UP, self._dispatch)  # an idle worker notices in its own time
        return result

    # Turns.

    def post(self, mail: Mail) -> None:
        lead = self.seats[LEAD]
        if not lead.turn:
            self._bind()
        self.emit(ev.MailSent(mail.sender, mail))
        lead.inbox.append(mail)
        if not lead.running:
            self.start_turn(lead)

    def _bind(self) -> None:
        """Skills are in the Lead's prompt. Unless `config` has agents, the plan names them."""
        if not self._config.agents:
            taken = (LEAD, *self._roster.tool_seats)
            planned = (
                event.actor for event in self.trace.events if isinstance(event, ev.JobPlanned)
            )
            self._roster.agents.update((name, ()) for name in planned if name not in taken)
        for name in self._roster.agents:
            self._seat(name)
        for skill in self.setup.skills:
            self.emit(ev.SkillLoaded(LEAD, skill))

    def after_reply(self, seat: Seat) -> None:
        """Nothing reaches a model in the middle of its turn."""

    def stop(self, seat: Seat, why: Stop, text: str | None = None) -> None:
        if seat.name == LEAD:
            self.end_turn(seat, why)
            if seat.inbox:
                self.start_turn(seat)
        elif why is Stop.COMPLETED:
            self._finish(seat, {"output": text or ""})
        else:
            self._finish(seat, {"error": "the model request failed"})

    # The drain.

    def can_stand_in(self) -> bool:
        """Whether a drain is under way and can go on, as one whose workers all hang cannot."""
        return bool(self.clock.timer_of(_PICK_UP.actor) or self.workers())

    def task_of(self, worker: str) -> Entry:
        return self._held[worker][0]

    def workers(self) -> list[Seat]:
        """The workers that are in a turn and have not hung, by the age of their task."""
        seats = (self.seats[name] for name, held in self._held.items() if held)
        live = (seat for seat in seats if seat.move in self.ready or self.clock.timer_of(seat.name))
        return sorted(live, key=lambda seat: self.task_of(seat.name).place)

    def stand_in(self) -> None:
        if timer := self.clock.timer_of(_PICK_UP.actor):
            self.clock.fire(timer)
        else:
            self.finish_as_stand_in(self.workers()[0])

    def finish_as_stand_in(self, seat: Seat) -> None:
        self.clock.fire_for(seat.name)  # if it was slow
        agent = seat.name if seat.name in self._roster.agents else DEFAULT_WORKER
        outcome = stand_in_outcome(self.task_of(seat.name), agent)
        if "error" in outcome:
            self.emit(ev.FaultInjected(seat.name, outcome["error"]))
        else:
            self.emit(ev.Said(seat.name, outcome["output"]))
        self._finish(seat, outcome)

    def _seat(self, name: str) -> None:
        is_tool = name != DEFAULT_WORKER and name in self._roster.tool_seats
        if name not in self.seats and not is_tool:
            self.seats[name] = Seat(name)

    def _dispatch(self) -> None:
        while self._busy < CONCURRENCY and (task := self._board.start_next()):
            self._started += 1
            if task.assignee in self._roster.tool_seats:
                self._board.settle(task, tool_seat_outcome(task))
                continue
            self._busy += 1
            seat = self.seats[member_for(task.assignee)]
            if seat.name not in self._held:
                self._held[seat.name] = deque()
                self.emit(ev.Spawned(LEAD, seat.name, ""))
            self._held[seat.name].append(task)
            if not seat.running:
                self._begin(seat)

    def _begin(self, seat: Seat) -> None:
        task = self.task_of(seat.name)
        brief = Mail(MailKind.PROMPT, LEAD, seat.name, task.goal, frame=self._board.brief(task))
        self.emit(ev.MailSent(LEAD, brief))
        seat.inbox.append(brief)
        self.start_turn(seat)

    def _finish(self, seat: Seat, outcome: View) -> None:
        held = self._held[seat.name]
        task = held.popleft()
        if "output" in outcome:
            report = Mail(MailKind.MESSAGE, seat.name, LEAD, f"{task.id}: {outcome['output']}")
            self.emit(ev.MailSent(seat.name, report))
            self._reports.append(report)
        self._board.settle(task, outcome)
        self.end_turn(seat, Stop.COMPLETED if "output" in outcome else Stop.ERROR)
        self._busy -= 1
        if held:
            self._begin(seat)
        self._dispatch()
        lead = self.seats[LEAD]
        if not self._busy and lead.blocked_in:
            self.resume(lead, self._end_drain(lead.blocked_in))

    def _end_drain(self, call: Called) -> View:
        self.clock.cancel(_PICK_UP.actor)
        while self._reports:
            self.emit(ev.MailRead(LEAD, self._reports.pop()))
        result, reason = self._board.report()
        self.emit(Drained(LEAD, call, self._started, reason))
        return result
