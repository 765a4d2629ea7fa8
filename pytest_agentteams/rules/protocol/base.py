"""What the rules of protocols share: which passage is to blame, and what has really been done."""

from collections.abc import Iterable
from dataclasses import replace

from ...core import events as ev
from ...core.events import LEAD
from ..base import CitedLine, Severity, on
from ..ledger import Ledger
from ..rule import Rule
from . import notes

STYLE = "protocol"
_LEFT_TO_SENSE = "; the skill leaves this to the model's good sense"


class ProtocolRule(Rule):
    """A rule whose findings lie on a line of the skill."""

    style = STYLE

    def __init__(self, team: Ledger) -> None:
        super().__init__(team)
        self.following: dict[str, notes.Followed] = {}  # each member's latest rule
        self.last_cited: dict[str, CitedLine] = {}  # and the latest that was no default
        self.is_literal = False

    @on(notes.Followed)
    def followed(self, event: notes.Followed) -> None:
        self.following[event.actor] = event
        if event.place:
            self.last_cited[event.actor] = event.place

    @on(notes.TakenLiterally)
    def taken_literally(self, event: notes.TakenLiterally) -> None:
        self.is_literal = True

    def to_blame(self, member: str) -> CitedLine | None:
        """The passage that a member follows. If it acts by habit, the Lead set it going."""
        following = self.following.get(member)
        return (following and following.place) or self.last_cited.get(LEAD)

    def is_improvising(self, member: str) -> bool:
        following = self.following.get(member)
        return following is not None and following.is_sense

    def report(
        self,
        at: ev.Event,
        message: str,
        place: CitedLine | None,
        *,
        cause: str = "",
        fix: str = "",
        because: Iterable[tuple[ev.Event, str]] = (),
        severity: Severity | None = None,
    ) -> None:
        """What only a literal model meets is a warning: a real one would probably cope."""
        if severity is None and self.is_literal and self.severity is Severity.ERROR:
            severity = Severity.WARNING
            message += _LEFT_TO_SENSE
        self.fire(at, message, because=because, severity=severity)
        found = self.team.findings
        cause = cause or str(place)
        found[-1] = replace(found[-1], place=place, cause=cause, fix=fix or self.fix)


class WorkRule(ProtocolRule):
    """A protocol's rule that knows which work is really done, whatever the members believe."""

    def __init__(self, team: Ledger) -> None:
        super().__init__(team)
        self.done: set[str] = set()  # the tasks that have ever gone well
        self.waived: set[str] = set()
        self.faulted: dict[str, ev.Reviewed] = {}  # rejected, and not mended since
        self.subject_of: dict[str, str] = {}  # for each task that is a review
        self.rejecting: set[str] = set()  # the reviews that have found fault

    @on(ev.WorkBegan)
    def work_began(self, event: ev.WorkBegan) -> None:
        if event.reviews and event.reviews != event.task:
            self.subject_of[event.task] = event.reviews

    @on(ev.WorkEnded)
    def work_ended(self, event: ev.WorkEnded) -> None:
        if event.went_well:
            self.done.add(event.task)
            self.faulted.pop(event.task, None)
        elif event.task in self.subject_of:
            self.rejecting.add(event.task)

    @on(ev.Reviewed)
    def reviewed(self, event: ev.Reviewed) -> None:
        if event.approved:
            self.faulted.pop(event.task, None)
        else:
            self.faulted[event.task] = event

    @on(notes.Waived)
    def dropped(self, event: notes.Waived) -> None:
        self.waived.update(event.tasks)

    def was_done(self, task: str) -> bool:
        """A review that found fault has done its part once the fault is mended."""
        is_mended = task in self.rejecting and self.subject_of[task] not in self.faulted
        return task in self.done or task in self.waived or is_mended

    def is_owed(self, task: str) -> bool:
        return task not in self.waived and (task in self.faulted or not self.was_done(task))

    def owed(self) -> list[str]:
        return list(filter(self.is_owed, self.team.jobs))
