"""Captain's own rules: what an attempt may do, and what completing a contract takes."""

from collections.abc import Iterator

from ...core import events as ev
from ...core.events import Purpose, Status
from ...core.patterns import is_in_scope
from ...rules.base import cited, on
from ...rules.ledger import Ledger
from ...rules.reviews import STYLE
from ...rules.rule import Rule
from ...rules.scope import SHELL_WRITES
from .events import AttemptBegan, AttemptReported, Contracted


class StaleAttempt(Rule):
    """A member updates a task under an old attempt, or writes a file after losing its attempt."""

    name = "stale-attempt"
    fix = "stop the old worker before its task is handed on, and give the new one the new attempt"
    blind_spots = "File writes by a member that has since started another task."

    def __init__(self, team: Ledger) -> None:
        super().__init__(team)
        self.current: dict[str, str] = {}  # by task
        self.lost: dict[str, ev.TaskChanged] = {}  # by member

    @on(AttemptBegan)
    def began(self, event: AttemptBegan) -> None:
        self.current[event.task] = event.attempt
        self.lost.pop(event.actor, None)

    @on(ev.TaskChanged)
    def changed(self, event: ev.TaskChanged) -> None:
        before = event.before
        if event.task.status is Status.PENDING and event.task.id in self.current:
            del self.current[event.task.id]
            self.exercised = True
            if before and before.owner and before.status is Status.IN_PROGRESS:
                self.lost[before.owner] = event

    @on(AttemptReported)
    def reported(self, event: AttemptReported) -> None:
        if event.attempt not in (None, self.current.get(event.task)):
            loss = self.lost.get(event.actor)
            self.fire(
                event,
                f"{event.actor} updated {cited(event.task)} under {event.attempt}, "
                "which is not its current attempt",
                because=[(loss, "the attempt ends")] if loss and loss.task.id == event.task else [],
            )

    @on(ev.FileWritten, ev.FileDeleted)
    def written(self, event: ev.FileWritten | ev.FileDeleted) -> None:
        loss = self.lost.get(event.actor)
        if loss and not self.team.is_aside(event.path):
            message = f"{event.actor} changed {event.path} after losing {cited(loss.task.id)}"
            self.fire(event, message, because=[(loss, "the attempt ends")])


class OutOfScopeCompletion(Rule):
    """A task is completed with a changed path outside its contract's scope.

    Paths that its owner reports count, and so do those that it changed and did not put back.
    """

    name = "out-of-scope-completion"
    fix = "compare the changed paths with the contract, and revert the others before completing"
    blind_spots = SHELL_WRITES

    def __init__(self, team: Ledger) -> None:
        super().__init__(team)
        self.admitted: dict[str, tuple[str, ...]] = {}  # by task
        self.originals: dict[str, dict[str, str | None]] = {}  # member: path: text, if it had any

    @on(AttemptBegan)
    def began(self, event: AttemptBegan) -> None:
        self.originals[event.actor] = {}
        self.admitted.pop(event.task, None)

    @on(AttemptReported)
    def reported(self, event: AttemptReported) -> None:
        if event.changed:
            self.admitted[event.task] = event.changed

    @on(ev.FileWritten, ev.FileDeleted)
    def written(self, event: ev.FileWritten | ev.FileDeleted) -> None:
        originals = self.originals.get(event.actor)
        if originals is None:
            return
        old: str | None = ""  # what a deleted file held is not known
        new = None
        if isinstance(event, ev.FileWritten):
            old = None if event.created else event.old
            new = event.new
        if originals.setdefault(event.path, old) == new:
            del originals[event.path]

    @on(ev.TaskChanged)
    def changed(self, event: ev.TaskChanged) -> None:
        task = event.task
        scope = self.team.terms[task.id].may_write
        if task.status is Status.COMPLETED and scope:
            self.exercised = True
            changed = {*self.admitted.get(task.id, ()), *self.originals.get(event.actor, ())}
            work = (path for path in changed if not self.team.is_aside(path))
            stray = sorted(path for path in work if not is_in_scope(path, scope))
            if stray:
                self.fire(
                    event,
                    f"{event.actor} completed {cited(task.id)} with changes to "
                    f"{', '.join(stray)}, outside its scope ({', '.join(scope)})",
                )


class UnprovenCompletion(Rule):
    """A task is completed without passing evidence.

    Each verify command has to pass after the owner's last write, and nothing may be reported as
    failed. A review needs a verdict; only a pass with no blocker or high finding may unlock work.
    """

    name = "unproven-completion"
    style = STYLE
    fix = "run every verify command after the last change, and fail the task if one does not pass"
    blind_spots = "A reported pass is believed, unless the command is known to fail."

    def __init__(self, team: Ledger) -> None:
        super().__init__(team)
        self.passed: dict[str, set[str]] = {}  # by task in progress: commands run or reported
        self.outdated: dict[str, set[str]] = {}  # those that a later write has overtaken
        self.reports: dict[str, list[AttemptReported]] = {}
        self.contracts: dict[str, Contracted] = {}

    @on(Contracted)
    def contracted(self, event: Contracted) -> None:
        self.contracts[event.task] = event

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
        if self.team.is_aside(event.path):
            return
        for task in self.team.members[event.actor].held.keys() & self.passed.keys():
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
        """Each way in which the evidence for a task falls short."""
        for command, status in self.contracts[task].verify.items():
            if status:
                yield f"`{command}` exits with {status}"
            elif command not in self.passed[task]:
                is_old = command in self.outdated[task]
                yield f"`{command}` has not passed" + (" since its last write" if is_old else "")
        latest = self.reports[task][::-1]
        checks = next((report for report in latest if report.passed or report.failed), None)
        if checks:
            yield from (f"it reports that `{check}` failed" for check in checks.failed)
        if self.team.purpose(task) is not Purpose.REVIEW:
            return
        review = next((report for report in latest if report.verdict), None)
        if review is None:
            yield "it gave no verdict"
        elif review.verdict == "pass":
            for severity in review.open_severities:
                if severity in ("blocker", "high"):
                    yield f"it passes work with a {severity} finding"
        else:
            for other in self.team.open_tasks():
                if task in other.blockers and self.team.purpose(other.id) is not Purpose.REPAIR:
                    yield f"its verdict is {review.verdict}, and this unlocks {cited(other.id)}"


class RepairAfterReview(Rule):
    """A repair depends on a review that has not passed. A failed review unlocks nothing."""

    name = "repair-depends-on-review"
    style = STYLE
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
        if self.team.purpose(task.id) is not Purpose.REPAIR:
            return
        self.exercised = True
        for blocker in task.blockers:
            is_unpassed = (
                self.team.purpose(blocker) is Purpose.REVIEW
                and self.verdicts.get(blocker) != "pass"
            )
            if is_unpassed and blocker not in known:
                self.fire(
                    event,
                    f"the repair {cited(task.id)} depends on the review {cited(blocker)}",
                    because=[(self.team.last_change[blocker], "the review has not passed")],
                )
