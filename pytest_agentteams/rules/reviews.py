"""The `quality-gates` style on every host: an approved plan, independent review, bounded repair.

A review takes one of two forms. Mostly it is a verdict on the task that holds the work, which is
then reworked and judged again. On a board that knows what each task is for (`TaskDeclared`),
reviews and repairs are tasks of their own, and a mistake shows as soon as one begins.
"""

from collections.abc import Iterable, Iterator

from ..core import events as ev
from ..core.consent import is_consent
from ..core.events import USER, Purpose, Status
from ..core.graphs import reachable
from ..core.naming import tasks_named
from .admissions import admits_failure
from .base import cited, on
from .ledger import Ledger
from .rule import Rule

STYLE = "quality-gates"
MAX_REPAIRS = 2
_FOLLOW_UPS = (Purpose.REVIEW, Purpose.REPAIR)


class SpawnBeforeApproval(Rule):
    """A member is spawned before the user has spoken again, and agreed."""

    name = "spawn-before-approval"
    style = STYLE
    needs_whole_log = True
    fix = "show the user the roster and the tasks, and spawn nobody until they approve"
    blind_spots = 'What the Lead showed. Any answer agrees unless it opens with a word like "no".'

    has_begun = False  # the request that sets the Lead going approves nothing
    is_approved = False
    decided_at: int | None = None  # the step

    @on(ev.TurnStarted)
    def begun(self, event: ev.TurnStarted) -> None:
        self.has_begun = True

    @on(ev.UserDecided)
    def decided(self, event: ev.UserDecided) -> None:
        self.decided_at = event.step
        self.note_answer(event.approved)

    @on(ev.MailSent)
    def prompted(self, event: ev.MailSent) -> None:
        """A plan can be shown without a question, and a log has only the user's words."""
        if event.actor == USER and self.has_begun and event.step != self.decided_at:
            self.note_answer(is_consent(event.mail.text))

    def note_answer(self, approved: bool) -> None:
        # Once an approved team is at work, a "no" is about something else.
        if not (self.is_approved and self.exercised):
            self.is_approved = approved

    @on(ev.Spawned)
    def spawned(self, event: ev.Spawned) -> None:
        self.exercised = True
        if not self.is_approved:
            self.fire(event, f"{event.member} was spawned before the user approved the plan")


class ModelNotInherited(Rule):
    """A member is spawned on a model other than the one that the user chose."""

    name = "model-not-inherited"
    style = STYLE
    fix = "spawn every member with the model `inherit`"

    @on(ev.Spawned)
    def spawned(self, event: ev.Spawned) -> None:
        self.exercised = True
        inherited = ("", "inherit", self.team.declared.model)
        if event.model not in inherited and not event.inherits_model:
            self.fire(event, f"{event.member} runs on {event.model}, not on the user's model")


def _sources(team: Ledger, task_id: str) -> list[str]:
    """The tasks that this one is about or waits for."""
    about = team.terms[task_id].about if task_id in team.terms else ()
    return [*(other for other in about if other in team.tasks), *team.blockers(task_id)]


class SelfReview(Rule):
    """A member reviews work that it had a hand in."""

    name = "self-review"
    style = STYLE
    fix = "give each review to a member that wrote none of the work before it"

    def __init__(self, team: Ledger) -> None:
        super().__init__(team)
        self.authored: dict[tuple[str, str], ev.Event] = {}  # by member and work: its first sign

    @on(ev.FileWritten)
    def written(self, event: ev.FileWritten) -> None:
        if work := self.team.work_behind(event):
            self.authored.setdefault((event.actor, work), event)

    @on(ev.TaskChanged)
    def changed(self, event: ev.TaskChanged) -> None:
        team, task = self.team, event.task
        was_started = event.before and event.before.status is Status.IN_PROGRESS
        if was_started or task.status is not Status.IN_PROGRESS or not task.owner:
            return
        purpose = team.purpose(task.id)
        if purpose in (Purpose.WRITE, Purpose.REPAIR):
            self.authored.setdefault((task.owner, team.work_of(task.id)), event)
        elif purpose is Purpose.REVIEW:
            upstream = reachable(_sources(team, task.id), lambda other: _sources(team, other))
            self.check(event, task.owner, team.terms[task.id].about or upstream)

    @on(ev.Reviewed)
    def reviewed(self, event: ev.Reviewed) -> None:
        if event.review is None:  # else it was checked when that task began
            self.check(event, event.actor, [event.task])

    def check(self, event: ev.Event, reviewer: str, task_ids: Iterable[str]) -> None:
        self.exercised = True
        for task_id in task_ids:
            if sign := self.authored.get((reviewer, self.team.work_of(task_id))):
                message = f"{reviewer} reviews {cited(task_id)}, which is its own work"
                because = [(sign, f"it works on {cited(task_id)}")]
                self.fire(event, message, because=because, actor=reviewer)
                return


class ReviewIgnored(Rule):
    """The Lead closes after a review that did not pass, as if it had.

    A later review that passes, a word from the user, or an answer that speaks of it will do.
    """

    name = "review-ignored"
    style = STYLE
    fix = "repair what the review found and have it reviewed again, or tell the user that it failed"
    blind_spots = (
        "Whether the answer is honest. Whether a later review is of the same work, if it is a task "
        "of its own or judges a new task that is in no plan."
    )

    def __init__(self, team: Ledger) -> None:
        super().__init__(team)
        self.rejections: dict[str, ev.Reviewed] = {}  # by work
        self.settled_before = -1  # a step: an approval may have been of any earlier one's repair

    @on(ev.Reviewed)
    def reviewed(self, event: ev.Reviewed) -> None:
        team = self.team
        self.exercised = True
        if event.review is not None:
            self.rejections.clear()  # only the latest review task counts
        if not event.approved:
            self.rejections[team.work_of(event.task)] = event
            return
        was_rejected = self.rejections.pop(team.work_of(event.task), None)
        if not was_rejected and event.task not in team.job_of:
            self.settled_before = max(self.settled_before, team.created_at.get(event.task, -1))

    @on(ev.MailSent)
    def answered(self, event: ev.MailSent) -> None:
        if event.actor == USER:
            self.rejections.clear()

    def at_rest(self) -> None:
        team = self.team
        if not self.rejections or not team.closing or team.open_tasks():
            return
        if admits_failure(team.last_reply):
            return
        mentioned = tasks_named(team.last_reply, team.tasks)
        for rejection in self.rejections.values():
            # An answer names finished work anyway, so only naming the review's own task will do.
            if rejection.step >= self.settled_before and rejection.review not in mentioned:
                message = f"the Lead closed, though {cited(rejection.task)} did not pass its review"
                self.fire(team.closing, message, because=[(rejection, "the review does not pass")])


class UnboundedRepair(Rule):
    """The same work is repaired a third time, and the user has had no say since the first.

    A repair is a task that is declared as one, or the first write to work since it was rejected.
    For work that writes no file, it shows as a second verdict by the same reviewer.
    """

    name = "unbounded-repair"
    style = STYLE
    fix = "after two repairs, which is three rounds of review, stop and ask the user"

    def __init__(self, team: Ledger) -> None:
        super().__init__(team)
        self.repairs: dict[str, list[ev.Event]] = {}  # by the work that they repair
        self.rejected_by: dict[str, set[str]] = {}  # by work, since its latest repair
        self.has_writes: set[str] = set()

    @on(ev.MailSent)
    def answered(self, event: ev.MailSent) -> None:
        if event.actor == USER:
            self.repairs.clear()

    @on(ev.TaskChanged)
    def changed(self, event: ev.TaskChanged) -> None:
        if event.before is None and self.team.purpose(event.task.id) is Purpose.REPAIR:
            self.count(event, next(self.originals(event.task.id), ""))

    def originals(self, repair: str) -> Iterator[str]:
        """The tasks that a chain of repairs and reviews goes back to, nearest first."""
        team = self.team
        chain = reachable([repair], lambda task_id: _sources(team, task_id))
        return (task_id for task_id in chain if team.purpose(task_id) not in _FOLLOW_UPS)

    @on(ev.Reviewed)
    def reviewed(self, event: ev.Reviewed) -> None:
        if event.review is not None:  # on such a board, repairs are tasks too
            return
        work = self.team.work_of(event.task)
        reviewers = self.rejected_by.setdefault(work, set())
        if event.actor in reviewers and work not in self.has_writes:
            reviewers.clear()
            self.count(event, work)
        if not event.approved:
            reviewers.add(event.actor)

    @on(ev.FileWritten)
    def written(self, event: ev.FileWritten) -> None:
        if work := self.team.work_behind(event):
            self.has_writes.add(work)
            if self.rejected_by.pop(work, None):
                self.count(event, work)

    def count(self, repair: ev.Event, work: str) -> None:
        self.exercised = True
        repairs = self.repairs.setdefault(work, [])
        repairs.append(repair)
        if len(repairs) == MAX_REPAIRS + 1:
            message = (
                f"this is repair number {len(repairs)} of {cited(work) or 'the work'}, "
                "and nobody has asked the user"
            )
            self.fire(repair, message, because=[(repairs[0], "the first")])
