"""Calls that a skill spells, and that the host refuses."""

from ...core import events as ev
from ...core.events import Intent, Reason
from ..base import Severity, on
from ..ledger import Ledger
from . import notes
from .base import ProtocolRule

_LOST_RACE = (Reason.NOT_FOUND, Reason.CLAIMED, Reason.BLOCKED, Reason.STALE)
_TOO_SOON = "make the call later, on the event that it needs, such as `all gone`"


class RefusedCall(ProtocolRule):
    """The host refuses a `call` of a protocol. It is a warning if the call has a fallback, `as`."""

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
            self.report(
                event,
                f"the host refuses this call of {event.tool}: {refusal.message}",
                self.to_blame(event.actor),
                fix=_TOO_SOON if refusal.reason is Reason.BLOCKED else "",
                severity=Severity.WARNING if spelt.has_fallback else None,
            )
