"""Turns the rows that the real runtime logs in one step into that step's events."""

from collections.abc import Callable, Sequence
from typing import Any

from msgspec import convert

from ....core import events as ev
from ....core import paths
from ....core.events import LEAD, USER, Intent, Mail, MailKind, Stop
from ....core.host import Host, RefusalError, Seat
from ....logs.reader import Json
from ....wire.chat import json_or_text
from ...real_disk import Disk
from ...real_runtime import SILENCE
from ..catalogue import CATALOGUE, refusal
from ..logs import rows
from .patches import LEAD_SESSION
from .stepper import Row

_WORK = (Intent.READ, Intent.WRITE, Intent.SEARCH, Intent.COMMAND, Intent.SKILL)
TEAM_TOOLS = [name for name, tool in CATALOGUE.tools.items() if tool.intent not in _WORK]


class Translator:
    """Keeps a host's seats and trace in line with the runtime's logs."""

    def __init__(self, host: Host, disk: Disk) -> None:
        self.sessions = {LEAD: LEAD_SESSION}
        self.calls: dict[str, ev.Called] = {}  # those without a result yet, by id
        self._host = host
        self._disk = disk
        self._names = {LEAD_SESSION: LEAD}
        self._tasks: dict[str, ev.Task] = {}
        self._unread: dict[str, Mail] = {}  # by message id
        self._stops: dict[str, Stop] = {}  # how each member's latest turn ended
        self._mover = USER
        self._declared = ev.TeamDeclared(LEAD)
        host.emit(self._declared)

    def translate(self, mover: str, received: Sequence[Row]) -> None:
        """Emit the events of one step, which `mover` set going.

        Sessions log side by side, so they are taken in one fixed order to make a run repeatable.
        """
        self._mover = mover
        for row in received:
            if row.type == "team/member":
                self._member_changed(convert(row.data["member"], rows.Member))
            elif row.type == "team/task":
                self._task_changed(row.data["task"])
        stopped = {row.session for row in received if row.type == "turn/end"}

        def place(seat: Seat) -> tuple[bool, bool, bool]:
            has_stopped = self.sessions[seat.name] in stopped
            return not has_stopped, seat.name == mover, seat.blocked_in is not None

        for seat in sorted(self._host.seats.values(), key=place):
            for session, kind, data in received:
                if session == self.sessions[seat.name] and kind in _HANDLERS:
                    _HANDLERS[kind](self, seat, data)

    def _member_changed(self, member: rows.Member) -> None:
        self.sessions[member.name], self._names[member.id] = member.id, member.name
        if member.phase == "active" and member.name not in self._host.seats:
            self._host.seats[member.name] = Seat(member.name)
            prompt = next(reversed(self.calls.values())).text
            spawned = ev.Spawned(self._mover, member.name, prompt, description=member.description)
            self._host.emit(spawned)

    def _task_changed(self, data: Json) -> None:
        row = convert(data, rows.Task)
        task = row.as_task(self._names.get(row.owner_id or ""))
        task = task._replace(description=data["description"])
        self._host.emit(ev.TaskChanged(self._mover, self._tasks.get(task.id), task))
        self._tasks[task.id] = task

    def _turn_started(self, seat: Seat, data: Json) -> None:
        self._host.start_turn(seat)

    def _step_started(self, seat: Seat, data: Json) -> None:
        self._host.ask_model(seat)

    def _turn_ended(self, seat: Seat, data: Json) -> None:
        self._stops[seat.name] = convert(data, rows.TurnEnd).reason.stop
        self._host.end_turn(seat, self._stops[seat.name])
        if seat.blocked_in:  # the runtime found the whole reply malformed
            self._host.resume(seat, refusal(None, "the turn ended before this call ran"))

    def _spliced(self, seat: Seat, data: Json) -> None:
        for message in convert(data, rows.Splice).inserted:
            if mail := self._mail(message, seat.name):
                self._unread[message.id] = mail
                self._host.emit(ev.MailSent(mail.sender, mail))

    def _mail(self, message: rows.Message, to: str) -> Mail | None:
        sender = self._names.get(message.source.sender_session_id, "")
        match message.source.kind:
            case "user":
                return Mail(MailKind.PROMPT, self._mover, to, message.text())
            case "agent-message":
                return Mail(MailKind.MESSAGE, sender, to, message.body)
            case "subagent-settled":
                text = "" if message.body == SILENCE else message.body
                return Mail(MailKind.NOTICE, sender, to, text, self._stops.get(sender))
        return None

    def _read(self, seat: Seat, data: Json) -> None:
        message = convert(data, rows.Message)
        if mail := self._unread.pop(message.id, None):
            seat.inbox.append(mail)
            self._host.deliver(seat)
        elif message.source.kind == "skill-catalog" and seat.name == LEAD:
            self._declared.skills = tuple(skill.name for skill in message.source.entries)

    def _returned(self, seat: Seat, data: Json) -> None:
        row = convert(data, rows.Result)
        call = self.calls.pop(row.message.tool_call_id, None)
        if call is None:  # the rest of a reply that was interrupted
            return
        text = row.message.text()
        outcome: Any = self._disk.shown(text)
        if row.message.is_error:
            outcome = RefusalError(row.reason, row.code, outcome)
        else:
            outcome = json_or_text(text) if call.tool in TEAM_TOOLS else outcome
            self._succeeded(call, outcome)
        self._host.resume(seat, outcome)

    def _succeeded(self, call: ev.Called, result: Any) -> None:
        emit, actor = self._host.emit, call.actor
        if call.intent is Intent.WAIT:
            emit(ev.Waited(actor, call, rows.wait_end(result)))
        elif call.intent is Intent.SKILL:
            emit(ev.SkillLoaded(actor, call.args["name"]))
        elif call.intent is Intent.READ:
            emit(ev.FileRead(actor, paths.relative(call.args["file_path"])))
        elif call.intent is Intent.WRITE:
            path = paths.relative(call.args["file_path"])
            self._host.workspace.write(
                actor, path, self._disk.read(path), whole=call.tool != "edit"
            )
        for name in CATALOGUE.tools[call.tool].unused(call.args):
            emit(ev.ArgumentIgnored(actor, call, name))


_HANDLERS: dict[str, Callable[[Translator, Seat, Json], None]] = {
    "turn/start": Translator._turn_started,
    "step/start": Translator._step_started,
    "turn/end": Translator._turn_ended,
    "agent/inbox/spliced": Translator._spliced,
    "user/message": Translator._read,
    "tool/result": Translator._returned,
}
