"""Work that a protocol's team starts too early, does twice, or calls done when it is not."""

from ...core import events as ev
from ...core.events import LEAD, Stop
from ..base import MESSAGE_SENT, CitedLine, Severity, on
from ..ledger import Ledger
from . import notes
from .base import ProtocolRule, WorkRule

_STOP_FIRST = "make sure that the old owner has stopped: do: [stop owner, replace]"


class FalseFinish(WorkRule):
    """The Lead finishes with work undone, or rejected and not mended."""

    name = "false-done"
    fix = "finish only once the work is known to be done: {when: all done, do: finish}"

    @on(ev.Finished)
    def finished(self, event: ev.Finished) -> None:
        self.exercised = True
        owed = self.owed()
        if not owed:
            return
        rejection = next((self.faulted[task] for task in owed if task in self.faulted), None)
        task = rejection.task if rejection else owed[0]
        state = "was rejected and not mended" if rejection else "is not done"
        following = self.following.get(LEAD)
        trigger = f" on `{following.event}`" if following else ""
        self.report(
            event,
            f"the Lead finishes{trigger}, though {task} {state}",
            self.to_blame(LEAD),
            because=[(rejection, f"{task} is rejected")] if rejection else [],
            severity=Severity.WARNING if self.is_improvising(LEAD) else None,
        )


class EarlyStart(WorkRule):
    """Work begins before a task that it comes after was really done."""

    name = "blocked-start"
    fix = (
        "start on `ready`, and have the Lead say when that is: "
        "{when: ready, if: idle, do: order owner}"
    )

    @on(ev.WorkBegan)
    def began(self, event: ev.WorkBegan) -> None:
        job = self.team.jobs.get(event.task)
        if job is None or event.reviews == event.task:  # a plan can be reviewed before its time
            return
        for blocker in job.after:
            self.exercised = True
            if not self.was_done(blocker):
                message = f"{event.actor} starts {event.task} before {blocker} is done"
                self.report(event, message, self.to_blame(event.actor))
                return


class DoubleWork(ProtocolRule):
    """Two members both do one task, though neither had failed and nobody reopened it."""

    name = "double-work"
    fix = "claim in the host's safe way, and go on only if the task became yours: do: [claim, work]"
    blind_spots = "Judged only in protocols, whose player says what work it does."

    def __init__(self, team: Ledger) -> None:
        super().__init__(team)
        self.began: dict[tuple[str, str], ev.WorkBegan] = {}  # by member and task
        self.done_by: dict[str, ev.WorkEnded] = {}
        self.taken_back: dict[str, tuple[int, CitedLine | None]] = {}  # by task: when, and why
        self.excused: set[str] = set()  # the Lead had good reason to give their work to another

    @on(ev.TurnEnded)
    def stopped(self, event: ev.TurnEnded) -> None:
        if event.stop is not Stop.COMPLETED:
            self.excused.add(event.actor)

    @on(notes.Reopened, ev.Reviewed)
    def reopened(self, event: notes.Reopened | ev.Reviewed) -> None:
        if isinstance(event, notes.Reopened) or not event.approved:
            self.done_by.pop(event.task, None)
        if isinstance(event, notes.Reopened):
            self.taken_back[event.task] = event.step, self.to_blame(event.actor)

    @on(ev.WorkBegan)
    def work_began(self, event: ev.WorkBegan) -> None:
        if not event.reviews:  # a second opinion is no waste
            self.began[event.actor, event.task] = event

    @on(ev.WorkEnded)
    def work_ended(self, event: ev.WorkEnded) -> None:
        if not event.went_well or (event.actor, event.task) not in self.began:
            return
        self.exercised = True
        earlier = self.done_by.get(event.task, event)
        self.done_by[event.task] = event
        members = (earlier.actor, event.actor)
        if earlier.actor != event.actor and self.excused.isdisjoint(members):
            starts = [(self.began[name, event.task], f"{name} starts") for name in members]
            step, place = self.taken_back.get(event.task, (0, None))
            was_handed_on = step >= min(start.step for start, _ in starts)
            self.report(
                event,
                f"{earlier.actor} and {event.actor} both do {event.task}",
                place if was_handed_on else self.to_blame(event.actor),
                fix=_STOP_FIRST if was_handed_on else "",
                because=starts,
                severity=Severity.WARNING if self.is_improvising(LEAD) else None,
            )


class StrayKept(ProtocolRule):
    """A worker strays from its task's files, and the Lead finishes with no rule having answered.

    To pass the news on is an answer only if whoever gets it has a rule for it.
    """

    name = "out-of-scope-write"
    severity = Severity.WARNING
    fix = "have the Lead check what changed, or the worker own up: {when: strayed, do: undo}"

    def __init__(self, team: Ledger) -> None:
        super().__init__(team)
        self.stray: notes.Strayed | None = None  # the latest
        self.unanswered: str | None = None  # the event at which the news of it got stuck
        self.news = {"strayed"}  # and the words that have passed it on

    @on(notes.Strayed)
    def strayed(self, event: notes.Strayed) -> None:
        self.exercised = True
        self.stray, self.unanswered = event, "strayed"

    @on(notes.Followed)
    def answered(self, event: notes.Followed) -> None:
        if event.event in self.news:
            self.unanswered = None

    @on(MESSAGE_SENT)
    def passed_on(self, event: ev.MailSent) -> None:
        following = self.following.get(event.mail.sender)
        if following and following.event in self.news:
            self.news.add(event.mail.text.partition(" ")[0])

    @on(notes.Unanswered)
    def ignored(self, event: notes.Unanswered) -> None:
        if event.event in self.news and event.event != "strayed":  # another member may answer that
            self.unanswered = event.event

    @on(ev.Finished)
    def finished(self, event: ev.Finished) -> None:
        if self.stray and self.unanswered:
            stray, word = self.stray, self.unanswered
            self.report(
                event,
                f"{stray.actor} wrote {stray.path}, outside the files of {stray.task}, and no "
                f"passage answers `{word}`",
                self.to_blame(LEAD),
                cause=word,
                fix="" if word == "strayed" else f"for whoever gets it: {{when: {word}, do: undo}}",
                because=[(stray, "it has strayed")],
            )
