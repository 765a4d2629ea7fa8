"""The author's own gates: `expect.order`, in protocols and in scenarios."""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from ...core import events as ev
from ...core.events import LEAD, MailKind, Status
from ...core.naming import role_of
from ..base import Severity, on
from ..ledger import Ledger
from .base import ProtocolRule

MILESTONES = {
    "ask": "The Lead asks the human.",
    "yes": "The human agrees.",
    "no": "The human refuses.",
    "file": "A task is put on the board.",
    "spawn": "A teammate is started.",
    "claim": "A task is started on the board.",
    "work": "Work on a task begins, or a teammate writes a file.",
    "done": "Work on a task ends well, or it is completed.",
    "failed": "Work on a task ends badly.",
    "complete": "A task is completed on the board.",
    "review": "A review takes place.",
    "approved": "A review passes the work.",
    "rejected": "A review finds fault.",
    "dismiss": "A teammate leaves the team.",
    "finish": "The Lead gives its final answer.",
    "give-up": "The Lead gives up.",
}


class Milestone(NamedTuple):
    """One entry of `expect.order`."""

    text: str  # as it was written
    kind: str  # a key of MILESTONES, the first word of a message, or a tool
    of: str | None = None  # a member, a role or a task
    values: tuple[str, ...] = ()  # that the arguments of a call have to hold


class OrderExpected(ev.Event):
    """In every run, each of these has to have happened by the first time that the next one does."""

    milestones: tuple[Milestone, ...]


class OutOfOrder(ProtocolRule):
    """Something happens before what `expect.order` puts ahead of it. That key turns this on."""

    name = "out-of-order"
    fix = "make the later step wait for the earlier: move it to that event's rule, or use `after`"

    def __init__(self, team: Ledger) -> None:
        super().__init__(team)
        self.awaited: list[tuple[Milestone, Milestone]] = []  # the pairs that are still undecided
        self.at_task: dict[str, str] = {}  # by member: the task that it began last

    @on(OrderExpected)
    def expected(self, event: OrderExpected) -> None:
        self.awaited += pairwise(event.milestones)

    @on(ev.WorkBegan)
    def began(self, event: ev.WorkBegan) -> None:
        self.at_task[event.actor] = event.task

    @on(ev.Event)
    def happened(self, event: ev.Event) -> None:
        if not self.awaited:
            return
        for kind, member, task in self.milestones_in(event):
            for pair in list(self.awaited):
                earlier, later = pair
                if _fits(earlier, event, kind, member, task):
                    self.exercised = True
                    self.awaited.remove(pair)
                elif _fits(later, event, kind, member, task):
                    self.awaited.remove(pair)
                    self.report(
                        event,
                        f"`{later.text}` comes before any `{earlier.text}`",
                        self.to_blame(event.actor),
                        cause=f"{earlier.text} before {later.text}",
                        severity=Severity.ERROR,
                    )

    def milestones_in(self, event: ev.Event) -> Iterator[tuple[str, str, str | None]]:
        """Each kind of milestone that an event is, with its member and its task."""
        actor = event.actor
        match event:
            case ev.Called() if event.refusal is None:
                yield event.tool, actor, None
            case ev.MailSent():
                for line in _lines_with_words(event.mail):
                    word, _, task = line.partition(" ")
                    if word.isupper():
                        yield word, actor, task
            case ev.TaskChanged():
                for kind in _moves_on_board(event):
                    yield kind, event.task.owner or actor, self.team.work_of(event.task.id)
            case ev.WorkBegan():
                yield "review" if event.reviews else "work", actor, event.task
            case ev.FileWritten() if actor != LEAD and not self.team.is_aside(event.path):
                yield "work", actor, self.team.work_behind(event)
            case ev.WorkEnded():
                yield "done" if event.went_well else "failed", actor, event.task
            case ev.Reviewed():
                for kind in ("review", "approved" if event.approved else "rejected"):
                    yield kind, actor, self.team.work_of(event.task)
                    if actor in self.at_task:  # a review that is a task goes by either name
                        yield kind, actor, self.at_task[actor]
            case ev.UserDecided():
                yield "yes" if event.approved else "no", actor, None
            case ev.Spawned():
                yield "spawn", event.member, None
            case _ if type(event) in _PLAIN:
                yield _PLAIN[type(event)], actor, None


_PLAIN = {ev.Asked: "ask", ev.Left: "dismiss", ev.Finished: "finish", ev.GaveUp: "give-up"}


def _lines_with_words(mail: ev.Mail) -> list[str]:
    """A message has its word in its first line. A subagent's result has one in each."""
    if mail.kind is MailKind.MESSAGE:
        return mail.text.split("\n")[:1]
    return mail.text.split("\n") if mail.form == "task_notification" else []


def _moves_on_board(change: ev.TaskChanged) -> tuple[str, ...]:
    if change.before is None:
        return ("file",)
    if change.before.status is change.task.status:
        return ()
    moves = {Status.IN_PROGRESS: ("claim",), Status.COMPLETED: ("complete", "done")}
    return moves.get(change.task.status, ())


def _fits(wanted: Milestone, event: ev.Event, kind: str, member: str, task: str | None) -> bool:
    if wanted.kind != kind:
        return False
    if isinstance(event, ev.Called):
        given = set(map(str, event.args.values()))
        if not given.issuperset(wanted.values):
            return False
    return wanted.of in (None, task, member, role_of(member))
