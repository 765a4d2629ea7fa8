"""Calls that are repeated when nothing could make their answer differ."""

from ..core import events as ev
from ..core.events import LEAD, Intent, Reason, Status, WaitEnd
from .base import Severity, on
from .ledger import Ledger, Stretch
from .rule import Rule

REPEATS = 3
_CAPS = (Reason.MEMBER_CAP, Reason.ACTIVE_CAP, Reason.TASK_CAP, Reason.QUEUE_CAP, Reason.SIZE_CAP)
_Aim = tuple[str, Intent, str | None]  # who calls, what for, and to whom if it is a message


class CapRetry(Rule):
    """A call refused at a cap is repeated, though nothing made room.

    At a cap on members or tasks, any further spawn or new task is a repeat.
    """

    name = "cap-retry"
    needs_event = ev.Refused
    needs_whole_log = True
    fix = (
        "make room or do without: reuse a member, wait for one to stop, clear finished or "
        "stranded tasks, or plan smaller"
    )

    def __init__(self, team: Ledger) -> None:
        super().__init__(team)
        self.capped: dict[Reason, dict[_Aim, ev.Refused]] = {}  # until something makes room

    @on(ev.Refused)
    def refused(self, event: ev.Refused) -> None:
        call, aim = event.call, _aim(event.call)
        for refusals in self.capped.values():
            first = refusals.get(aim)
            if first and first.call.reply != call.reply and not _is_shortened(call, first):
                message = f"{event.actor} called {call.tool} again at the {first.reason}"
                self.fire(call, message, because=[(first, "refused at the cap")])
                self.team.charge(Stretch.of(call))
                return
        if event.reason in _CAPS:
            self.exercised = True
            refusals = self.capped.setdefault(event.reason, {})
            if aim not in refusals or _is_shortened(call, refusals[aim]):
                refusals[aim] = event

    @on(ev.TaskChanged)
    def changed(self, event: ev.TaskChanged) -> None:
        if not self.capped:
            return
        if event.task.status is Status.DELETED:
            self.relieve(Reason.TASK_CAP)
        was_pending = event.before and event.before.status is Status.PENDING
        if was_pending and event.task.status is not Status.PENDING:
            self.relieve(Reason.QUEUE_CAP)

    @on(ev.TurnEnded)
    def stopped(self, event: ev.TurnEnded) -> None:
        if self.capped and event.actor != LEAD:
            self.relieve(Reason.ACTIVE_CAP)

    @on(ev.Left)
    def left(self, event: ev.Left) -> None:
        self.relieve(Reason.MEMBER_CAP)

    def relieve(self, cap: Reason) -> None:
        self.capped.pop(cap, None)


def _aim(call: ev.Called) -> _Aim:
    return call.actor, call.intent, call.subject if call.intent is Intent.SEND else None


def _is_shortened(call: ev.Called, refusal: ev.Refused) -> bool:
    """Whether a message is shorter than one that was too long, and so is a fair second try."""
    was_too_long = refusal.reason is Reason.SIZE_CAP and call.intent is Intent.SEND
    return was_too_long and len(call.text) < len(refusal.call.text)


def _question(call: ev.Called) -> str:
    """What a status read asks, as a key."""
    return f"{call.tool}{call.args}" if call.args else call.tool


class Polling(Rule):
    """A member repeats a status read, or a wait that returns at once, three times with no change.

    Three timeouts with no change are a warning, and an error in the `end-turn` style.
    """

    name = "polling"
    needs_whole_log = True
    fix = "use the host's wait tool with a long timeout, or end the turn while someone runs"

    def __init__(self, team: Ledger) -> None:
        super().__init__(team)
        self.reads: dict[str, dict[str, list[ev.Called]]] = {}  # member: tool and args: calls
        self.waits: dict[tuple[str, WaitEnd], list[ev.Waited]] = {}
        self.since: ev.Event | None = None  # the news after which those were made

    def forget_if_team_changed(self) -> None:
        if self.since is not self.team.last_news:
            self.since = self.team.last_news
            self.reads.clear()
            self.waits.clear()

    @on(ev.MailRead, ev.FileWritten, ev.FaultInjected)
    def progressed(self, event: ev.Event) -> None:
        self.reads.pop(event.actor, None)

    @on(Intent.STATUS)
    def looked(self, event: ev.Called) -> None:
        self.exercised = True
        self.forget_if_team_changed()
        same = self.reads.setdefault(event.actor, {}).setdefault(_question(event), [])
        same.append(event)
        if len(same) == REPEATS:
            message = f"{event.actor} called {event.tool} {REPEATS} times with no change"
            self.fire(event, message, because=[(same[0], "the first")])
            self.team.charge(*map(Stretch.of, same[1:]))

    @on(ev.Waited)
    def waited(self, event: ev.Waited) -> None:
        self.exercised = True
        self.forget_if_team_changed()
        if event.end is not WaitEnd.AT_ONCE:
            self.reads.pop(event.actor, None)  # a look after a real wait is no poll
        waits = self.waits.setdefault((event.actor, event.end), [])
        waits.append(event)
        if len(waits) == REPEATS and event.end is not WaitEnd.CHANGE:
            is_timeout = event.end is WaitEnd.TIMEOUT
            is_mild = is_timeout and "end-turn" not in self.team.styles
            how = "timed out" if is_timeout else "returned at once"
            self.fire(
                event.call,
                f"{event.actor} waited {REPEATS} times with no change, and each wait {how}",
                because=[(waits[0].call, "the first")],
                severity=Severity.WARNING if is_mild else None,
            )
            self.team.charge(*(Stretch.of(wait.call) for wait in waits[1:]))
