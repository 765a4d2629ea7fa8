"""The DSH team: its roster, its mail, and who wakes whom."""

from collections.abc import Callable
from functools import partial
from operator import attrgetter
from typing import Any

from ...core.chooser import Chooser, Option, first
from ...core.events import (
    LEAD,
    USER,
    ArgumentIgnored,
    Called,
    Intent,
    Mail,
    MailKind,
    MailSent,
    Spawned,
    Stop,
    TeamDeclared,
    Waited,
    WaitEnd,
)
from ...core.host import PENDING, Host, RefusalError, Seat, Setup
from ..toolkit import Args, View
from .board import Board
from .catalogue import CATALOGUE, LIMITS, TIMEOUT, refusal
from .harness import Harness, admitted
from .validation import (
    MAX_MEMBER_DESCRIPTION,
    checked_member,
    checked_text,
    message_bytes,
    name_problem,
)

DEFAULT_TIMEOUT = 30_000
# When the Lead's call returns because a teammate stopped, the notice can land either side of that.
NOTICE_RACE = (Option("late-notice", LEAD), Option("early-notice", LEAD))
_NOBODY_RUNS = {
    "reason": "no-active-peer",
    "message": "Nobody else is running, and waiting wakes nobody. Look at the roster and the "
    "board, and message each inactive teammate that you need before you wait again.",
}
_BOARD_WRITES = frozenset({Intent.CREATE_TASK, Intent.UPDATE_TASK})
_TOOLS: dict[str, Callable[["Dsh"], Callable[[str, Args], Any]]] = {
    "spawn_teammate": attrgetter("_spawn"),
    "send_message": attrgetter("_send"),
    "list_agents": attrgetter("_list"),
    "wait_agent": attrgetter("_wait"),
    "interrupt_agent": attrgetter("_interrupt"),
    "team_task_create": attrgetter("_board.create"),
    "team_task_get": attrgetter("_board.get"),
    "team_task_list": attrgetter("_board.page"),
    "team_task_update": attrgetter("_board.update"),
}


class Dsh(Host):
    """The simulated DSH. Mail wakes an idle member, and any change ends every wait."""

    catalogue = CATALOGUE
    call_faults = frozenset({"failed-spawn", "revision-bump", "lost-wake", "dropped-message"})
    model = "deepseek-v4-flash"
    fork_provider = "fork"  # under any other name it is missing, and forks fail

    def __init__(self, setup: Setup, choose: Chooser = first) -> None:
        super().__init__(setup, choose)
        self._limits = {**LIMITS, **setup.limits}
        self._rows: dict[str, View] = {}  # every teammate ever spawned, the failed ones too
        self._late: list[Mail] = []  # notices that land once the present step is over
        self._prompts: list[Mail] = []  # the user's, kept for turns of their own
        self._last_words: dict[str, str] = {}  # the text of each loaded member's latest reply
        self._harness = Harness(self.workspace, setup.skills, self.emit)
        self._board = Board(self._limits["tasks"], self.seats, self.emit)
        self.emit(TeamDeclared(LEAD, skills=self._harness.skills.offered()))

    def execute(self, seat: Seat, call: Called) -> Any:
        self._last_words[seat.name] = ""
        tool, dropped = admitted(CATALOGUE, call)
        if (
            self.armed
            and tool.intent is Intent.UPDATE_TASK
            and self.strikes("revision-bump", seat.name)
        ):
            self._board.bump(call.args["task_id"])
        use = self._harness.tools.get(call.tool) or _TOOLS[call.tool](self)
        result = use(seat.name, call.args)
        for name in dropped:
            self.emit(ArgumentIgnored(seat.name, call, name))
        if tool.intent in _BOARD_WRITES:
            self._end_waits()
        elif call.tool == "wait_agent" and result is not PENDING:
            self.emit(Waited(seat.name, call, WaitEnd.AT_ONCE))
        return result

    # Turns and mail.

    def post(self, mail: Mail) -> None:
        self.emit(MailSent(mail.sender, mail))
        seat = self.seats[mail.to]
        queue = self._prompts if mail.sender == USER else seat.inbox
        queue.append(mail)
        if not seat.running:
            self.start_turn(seat)
            self._end_waits()

    def start_turn(self, seat: Seat) -> None:
        if self._prompts and seat.name == LEAD:
            seat.inbox.append(self._prompts.pop(0))
        super().start_turn(seat)

    def after_reply(self, seat: Seat) -> None:
        if seat.inbox:
            self.deliver(seat)
        while self._late and seat.name == LEAD:
            self.post(self._late.pop(0))

    def stop(self, seat: Seat, why: Stop, text: str | None = None) -> None:
        if text is not None:
            self._last_words[seat.name] = text
        if why is Stop.COMPLETED and seat.inbox:
            self.deliver(seat)
            self.ask_model(seat)
            return
        self.end_turn(seat, why)
        if seat.blocked_in:
            self.resume(seat, refusal("TEAM_WAIT_ABORTED", "the wait was interrupted"))
        if seat.name == LEAD and self._prompts and why is Stop.COMPLETED:
            self.start_turn(seat)
        elif seat.name == LEAD or seat.inbox:
            # With unread mail a teammate stays loaded, and the Lead hears nothing of its stop.
            self._end_waits()
        else:
            self._unload(seat.name, why)

    def _unload(self, name: str, why: Stop) -> None:
        """A teammate has stopped: it forgets its reads, and the Lead gets a notice."""
        self._harness.files.forget(name)
        notice = Mail(MailKind.NOTICE, name, LEAD, self._last_words.pop(name, ""), why)
        is_race = why is Stop.ABORTED or self.seats[LEAD].blocked_in is not None
        is_late = is_race and not self.choose(NOTICE_RACE)
        if is_late and why is Stop.ABORTED:
            self._late.append(notice)
            self._end_waits()
        elif is_late:
            self._end_waits()
            self.post(notice)
        else:
            self.post(notice)
            self._end_waits()

    def _end_waits(self) -> None:
        if self.clock.timers:  # every wait has one
            for seat in self.seats.values():
                if seat.blocked_in:
                    self._end_wait(seat, WaitEnd.CHANGE)

    def _end_wait(self, seat: Seat, end: WaitEnd) -> None:
        assert seat.blocked_in is not None
        self.emit(Waited(seat.name, seat.blocked_in, end))
        self.resume(seat, {"timedOut": end is WaitEnd.TIMEOUT})

    # The roster's tools.

    def _spawn(self, actor: str, args: Args) -> View:
        name, context = args["name"], args.get("context", "fresh")
        _require_lead(actor, "spawning")
        if problem := name_problem(name):
            raise refusal("TEAM_INVALID_MEMBER_NAME", problem)
        description = checked_text("description", args["description"], MAX_MEMBER_DESCRIPTION)
        if name in self._rows:
            raise refusal("TEAM_MEMBER_NAME_TAKEN", f'this team has already used the name "{name}"')
        limit = self._limits["members"]
        if len(self._rows) >= limit:
            raise refusal("TEAM_MEMBER_LIMIT", f"the team is at its member limit of {limit}")
        provider = self.fork_provider if context == "fork" else "spawn"
        row: View = {"description": description, "provider": provider, "context": context}
        self._rows[name] = row
        try:
            if provider not in ("spawn", "fork") or self.strikes("failed-spawn", actor):
                raise refusal("NO_PROVIDER", f'no provider named "{provider}" can start teammates')
            self._require_slot()
        except RefusalError as failure:
            row["diagnostics"] = [failure.sentence.removeprefix("Error: ")]
            self._end_waits()
            raise
        self.seats[name] = Seat(name)
        self.emit(Spawned(actor, name, args["prompt"]))
        self.post(Mail(MailKind.PROMPT, actor, name, args["prompt"]))
        return {"member": self._row(name)}

    def _send(self, actor: str, args: Args) -> View:
        seat = self.seats[checked_member(args["target"], self.seats)]
        if seat.name == actor:
            raise refusal("TEAM_SELF_MESSAGE", "a member cannot send a message to itself")
        limit = self._limits["message_bytes"]
        if message_bytes(actor, args["message"]) > limit:
            raise refusal("TEAM_MESSAGE_TOO_LARGE", f"the message is larger than {limit} bytes")
        if seat.name != LEAD and not _is_loaded(seat):
            self._require_slot()
        mail = Mail(MailKind.MESSAGE, actor, seat.name, args["message"])
        if not (self.armed and self.goes_astray(mail)):
            self.post(mail)
        self._end_waits()
        return {"sent": True}

    def _list(self, actor: str, args: Args) -> list[View]:
        return list(map(self._row, (LEAD, *self._rows)))

    def _wait(self, actor: str, args: Args) -> object:
        timeout = int(args.get("timeout_ms", DEFAULT_TIMEOUT))
        if not TIMEOUT.in_bounds(timeout):
            raise refusal("TEAM_INVALID_TIMEOUT", "timeout_ms has to be from 10000 to 3600000")
        if [seat.running for seat in self.seats.values()].count(True) == 1:
            return {"timedOut": False, "noProgress": dict(_NOBODY_RUNS)}
        time_out = partial(self._end_wait, self.seats[actor], WaitEnd.TIMEOUT)
        self.clock.after(timeout, Option("timeout", actor), time_out)
        return PENDING

    def _interrupt(self, actor: str, args: Args) -> View:
        _require_lead(actor, "interrupting")
        seat = self.seats[checked_member(args["target"], self.seats)]
        if seat.name == LEAD:
            raise refusal("TEAM_INVALID_TARGET", "the Lead cannot be its own target")
        status = _status(seat)
        if seat.running:
            self.stop(seat, Stop.ABORTED)
        return {"previousStatus": status}

    def _require_slot(self) -> None:
        loaded = sum(_is_loaded(seat) for seat in self.seats.values() if seat.name != LEAD)
        limit = self._limits["active"]
        if loaded >= limit:
            advice = "wait for one to stop, or make do with those that run"
            sentence = f"the team is at its active child limit of {limit}; {advice}"
            raise refusal("ACTIVATION_LIMIT_REACHED", sentence)

    def _row(self, name: str) -> View:
        row: View = {
            "target": name,
            "role": "lead" if name == LEAD else "teammate",
            "status": _status(self.seats.get(name)),
            "model": self.model,
            "diagnostics": [],
        }
        if name != LEAD:
            row |= self._rows[name]
        return row


def _status(seat: Seat | None) -> str:
    if seat is None:
        return "failed"
    return "running" if seat.running else "inactive"


def _is_loaded(seat: Seat) -> bool:
    """Whether a teammate takes up one of the `active` slots."""
    return seat.running or bool(seat.inbox)


def _require_lead(actor: str, action: str) -> None:
    if actor != LEAD:
        raise refusal("TEAM_LEAD_REQUIRED", f"{action} a teammate is for the Lead alone")
