"""The `quality-gates` style: an approved plan, evidence, independent review and bounded repair."""

from collections.abc import Callable, Iterator

from ..core import events as ev
from ..core.consent import is_consent
from ..core.contracts import AUTHORING, AttemptBegan, AttemptReported, Contracted, Kind
from ..core.events import LEAD, USER, Status
from ..core.naming import tasks_named
from .admissions import admits_failure
from .base import Rule, cited, on
from .ledger import Ledger

STYLE = "quality-gates"
MAX_REPAIRS = 2


class SpawnBeforeApproval(Rule):
    """A member is spawned before the user has spoken again, and agreed."""

    name = "spawn-before-approval"
    style = STYLE
    needs_whole_log = True
    fix = "show the user the roster and the tasks, and spawn nobody until they approve"
    blind_spots = 'What the Lead showed. Any answer agrees unless it opens with a word like "no".'

    has_begun = False  # the request that sets the Lead going approves nothing
    is_approved = False

    @on(ev.TurnStarted)
    def begun(self, event: ev.TurnStarted) -> None:
        self.has_begun = True

    @on(ev.MailSent)
    def answered(self, event: ev.MailSent) -> None:
        if event.actor == USER and self.has_begun and not (self.is_approved and self.exercised):
            self.is_approved = is_consent(event.mail.text)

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
        if event.model not in ("", "inherit", self.team.declared.model):
            self.fire(event, f"{event.member} runs on {event.model}, not on the user's model")


class _Gate(Rule):
    style = STYLE

    def __init__(self, team: Ledger) -> None:
        super().__init__(team)
        self.contracts: dict[str, Contracted] = {}

    @on(Contracted)
    def contracted(self, event: Contracted) -> None:
        self.contracts[event.task] = event

    def kind(self, task: str) -> Kind | None:
        contract = self.contracts.get(task)
        return contract.kind if contract else None

    def upstream(self, task: str, through: Callable[[str], bool]) -> Iterator[str]:
        """What a task waits for or is about, and the same for those that the walk goes through."""
        found, queue = {task}, [task]
        for current in queue:
            about = self.contracts[current].about if current in self.contracts else ()
            for other in (*about, *self.team.tasks[current].blockers):
                if other not in found and other in self.team.tasks:
                    found.add(other)
                    yield other
                    if through(other):
                        queue.append(other)


class UnprovenCompletion(_Gate):
    """A task is completed without passing evidence.

    Each verify command has to pass after the owner's last write, and nothing may be reported as
    failed. A review needs a verdict; only a pass with no blocker or high finding may unlock work.
    """

    name = "unproven-completion"
    fix = "run every verify command after the last change, and fail the task if one does not pass"
    blind_spots = "A reported pass is believed, unless the command is known to fail."

    def __init__(self, team: Ledger) -> None:
        super().__init__(team)
        self.passed: dict[str, set[str]] = {}  # by task in progress: commands run or reported
        self.outdated: dict[str, set[str]] = {}  # those that a later write has overtaken
        self.reports: dict[str, list[AttemptReported]] = {}

    @on(AttemptBegan)
    def began(self, event: AttemptBegan) -> None:
        self.passed[event.task], self.outdated[event.task] = set(), set()
        self.reports[event.task] = []

    @on(ev.CommandRan)
    def ran(self, event: ev.CommandRan) -> None:
        for passed in self.passed.values():
            passed.add(event.command.strip())

    @on(ev.FileWritten)
    def written(self, event: ev.FileWritten) -> None:
        held = self.team.members[event.actor].held
        for task in () if self.team.is_aside(event.path) else held.keys() & self.passed:
            self.outdated[task] |= self.passed[task]
            self.passed[task] = set()

    @on(AttemptReported)
    def reported(self, event: AttemptReported) -> None:
        if event.task in self.passed:
            self.passed[event.task] |= set(event.passed) - self.outdated[event.task]
            self.reports[event.task].append(event)

    @on(ev.TaskChanged)
    def changed(self, event: ev.TaskChanged) -> None:
        task = event.task
        if task.id not in self.passed or task.status is Status.IN_PROGRESS:
            return
        if task.status is Status.COMPLETED:
            self.exercised = True
            if gap := next(self.gaps(task.id), None):
                self.fire(event, f"{event.actor} completed {cited(task.id)}, but {gap}")
        del self.passed[task.id]

    def gaps(self, task: str) -> Iterator[str]:
        for command, status in self.contracts[task].verify.items():
            if status:
                yield f"`{command}` exits with {status}"
            elif command not in self.passed[task]:
                is_old = command in self.outdated[task]
                yield f"`{command}` has not passed" + (" since its last write" if is_old else "")
        latest = self.reports[task][::-1]
        if checks := next((one for one in latest if one.passed or one.failed), None):
            yield from (f"it reports that `{check}` failed" for check in checks.failed)
        if self.kind(task) is not Kind.REVIEW:
            return
        review = next((one for one in latest if one.verdict), None)
        if review is None:
            yield "it gave no verdict"
        elif review.verdict == "pass":
            grave = (one for one in review.open_severities if one in ("blocker", "high"))
            yield from (f"it passes work with a {severity} finding" for severity in grave)
        else:
            for other in self.team.open_tasks():
                if task in other.blockers and self.kind(other.id) is not Kind.REPAIR:
                    yield f"its verdict is {review.verdict}, and this unlocks {cited(other.id)}"


class SelfReview(_Gate):
    """A member starts to review work that it had a hand in."""

    name = "self-review"
    fix = "give each review to a member that wrote none of the work before it"

    def __init__(self, team: Ledger) -> None:
        super().__init__(team)
        self.authored: dict[str, dict[str, ev.Event]] = {}  # member: task: the first sign of it

    @on(ev.FileWritten)
    def written(self, event: ev.FileWritten) -> None:
        for task in () if self.team.is_aside(event.path) else self.team.members[event.actor].held:
            self.authored.setdefault(event.actor, {}).setdefault(task, event)

    @on(AttemptBegan)
    def began(self, event: AttemptBegan) -> None:
        kind, own = self.kind(event.task), self.authored.setdefault(event.actor, {})
        if kind in AUTHORING:
            own.setdefault(event.task, event)
        elif kind is Kind.REVIEW:
            self.exercised = True
            reviewed = self.contracts[event.task].about or self.upstream(event.task, lambda _: True)
            if own and (task := next(filter(own.__contains__, reviewed), None)):
                message = f"{event.actor} reviews {cited(task)}, which is its own work"
                self.fire(event, message, because=[(own[task], f"it works on {cited(task)}")])


class RepairAfterReview(_Gate):
    """A repair depends on a review that has not passed. A failed review unlocks nothing."""

    name = "repair-depends-on-review"
    fix = "make the repair depend on the implementation, and pass it the review's findings"

    def __init__(self, team: Ledger) -> None:
        super().__init__(team)
        self.verdicts: dict[str, str] = {}

    @on(AttemptReported)
    def reported(self, event: AttemptReported) -> None:
        if event.verdict:
            self.verdicts[event.task] = event.verdict

    @on(ev.TaskChanged)
    def changed(self, event: ev.TaskChanged) -> None:
        task, known = event.task, event.before.blockers if event.before else ()
        if self.kind(task.id) is not Kind.REPAIR:
            return
        self.exercised = True
        for one in task.blockers:
            is_unpassed = self.kind(one) is Kind.REVIEW and self.verdicts.get(one) != "pass"
            if is_unpassed and one not in known:
                self.fire(
                    event,
                    f"the repair {cited(task.id)} depends on the review {cited(one)}",
                    because=[(self.team.last_change[one], "the review has not passed")],
                )


class ReviewIgnored(_Gate):
    """The Lead closes after a review that did not pass, as if it had.

    A later review that passes, a word from the user, or an answer that speaks of it will do.
    """

    name = "review-ignored"
    fix = "repair what the review found and have it reviewed again, or tell the user that it failed"
    blind_spots = "Whether the later review is of the same work, and whether the answer is honest."

    answer = ""
    unpassed: AttemptReported | None = None

    @on(AttemptReported)
    def reported(self, event: AttemptReported) -> None:
        if event.verdict and self.team.tasks[event.task].owner == event.actor:
            self.exercised = True
            self.unpassed = None if event.verdict == "pass" else event

    @on(ev.MailSent)
    def answered(self, event: ev.MailSent) -> None:
        if event.actor == USER:
            self.unpassed = None

    @on(ev.Said)
    def said(self, event: ev.Said) -> None:
        if event.actor == LEAD:
            self.answer = event.text

    def at_rest(self) -> None:
        team, review = self.team, self.unpassed
        if not review or not team.closing or team.open_tasks() or admits_failure(self.answer):
            return
        if review.task not in tasks_named(self.answer, team.tasks):
            message = f"the Lead closed, though {cited(review.task)} ended in {review.verdict}"
            self.fire(team.closing, message, because=[(review, "the review does not pass")])


class UnboundedRepair(_Gate):
    """A third repair of the same work is created, and the user has had no say since the first."""

    name = "unbounded-repair"
    fix = "after two repairs, which is three rounds of review, stop and ask the user"

    def __init__(self, team: Ledger) -> None:
        super().__init__(team)
        self.repairs: dict[str, list[ev.TaskChanged]] = {}  # by the task that they repair

    @on(ev.MailSent)
    def answered(self, event: ev.MailSent) -> None:
        if event.actor == USER:
            self.repairs.clear()

    @on(ev.TaskChanged)
    def changed(self, event: ev.TaskChanged) -> None:
        task = event.task.id
        if event.before is None and self.kind(task) is Kind.REPAIR:
            self.exercised = True
            sources = (one for one in self.upstream(task, self.is_round) if not self.is_round(one))
            source = next(sources, "")
            repairs = self.repairs.setdefault(source, [])
            repairs.append(event)
            if len(repairs) == MAX_REPAIRS + 1:
                self.fire(
                    event,
                    f"{cited(task)} is repair number {len(repairs)} of "
                    f"{cited(source) or 'the work'}, and nobody has asked the user",
                    because=[(repairs[0], "the first")],
                )

    def is_round(self, task: str) -> bool:
        return self.kind(task) in (Kind.REPAIR, Kind.REVIEW)
