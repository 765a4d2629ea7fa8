"""Calls that a skill spells, and that the host refuses or that cost the team its board."""

from ...core import events as ev
from ...core.events import Intent, Reason
from ..base import CitedLine, Severity, on
from ..ledger import Ledger
from . import notes
from .base import ProtocolRule

_LOST_RACE = (Reason.NOT_FOUND, Reason.CLAIMED, Reason.BLOCKED, Reason.STALE)
_TOO_SOON = "make the call later, on the event that it needs, such as `all gone`"


class RefusedCall(ProtocolRule):
    """The host refuses a `call` of a protocol.

    It is a warning if the call has a fallback, `as`, or only comes too soon, since a model that is
    told to wait calls again.
    """

    name = "refused-call"
    fix = "spell the call as the host takes it; `agentteams explain HOST` lists its tools"

    def __init__(self, team: Ledger) -> None:
        super().__init__(team)
        self.spelt: dict[str, notes.SpeltCall] = {}

    @on(notes.SpeltCall)
    def announced(self, event: notes.SpeltCall) -> None:
        self.spelt[event.actor] = event

    @on(ev.Called)
    def called(self, event: ev.Called) -> None:
        spelt = self.spelt.pop(event.actor, None) if self.spelt else None
        if spelt is None:
            return
        self.exercised = True
        refusal = event.refusal
        if refusal is None or refusal.reason is Reason.HOOK or refusal.reason.endswith("-cap"):
            return
        # A task that has changed under the caller is no fault of the spelling.
        if event.intent is not Intent.UPDATE_TASK or refusal.reason not in _LOST_RACE:
            is_too_soon = refusal.reason is Reason.BLOCKED
            self.report(
                event,
                f"the host refuses this call of {event.tool}: {refusal.message}",
                self.to_blame(event.actor),
                fix=_TOO_SOON if is_too_soon else "",
                severity=Severity.WARNING if spelt.has_fallback or is_too_soon else None,
            )


class BoardWiped(ProtocolRule):
    """A `call` of a protocol takes open tasks off the board, and the team goes on without them."""

    name = "board-wiped"
    severity = Severity.WARNING
    fix = "file the tasks after that call, or make it only when they are done"

    def __init__(self, team: Ledger) -> None:
        super().__init__(team)
        self.lost: dict[str, tuple[notes.Wiped, CitedLine | None]] = {}

    @on(notes.Wiped)
    def wiped(self, event: notes.Wiped) -> None:
        self.exercised = True
        self.lost |= dict.fromkeys(event.tasks, (event, self.to_blame(event.actor)))

    @on(ev.WorkBegan)
    def began(self, event: ev.WorkBegan) -> None:
        if event.task not in self.lost:
            return
        wipe, place = self.lost.pop(event.task)
        if not any(task.subject == event.task for task in self.team.open_tasks()):
            message = f"{wipe.tool} takes {event.task} off the board, so its work has no task there"
            self.report(event, message, place, because=[(wipe, "the board is wiped")])
