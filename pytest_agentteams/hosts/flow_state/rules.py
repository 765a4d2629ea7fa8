"""Flow State's own rules: mistakes with a board that runs its tasks only when it is drained."""

import re

from ...core import events as ev
from ...core.events import LEAD, Intent, Reason, Status, Task
from ...core.naming import job_named, tasks_named
from ...rules.admissions import admits_failure
from ...rules.base import Severity, cited, on
from ...rules.ledger import Ledger
from ...rules.rule import Rule
from .events import Drained


class _DrainRule(Rule):
    """A rule that looks at the tasks that wait to run."""

    def places(self) -> dict[str, int]:
        """Each task's place in the order of creation."""
        return {task_id: place for place, task_id in enumerate(self.team.tasks)}

    def pending(self) -> list[Task]:
        return [task for task in self.team.tasks.values() if task.status is Status.PENDING]


def _unknown_blockers(task: Task, places: dict[str, int]) -> list[str]:
    """The blockers that did not exist when the task was added."""
    own = places[task.id]
    return [blocker for blocker in task.blockers if places.get(blocker, own) >= own]


class NeverDrained(_DrainRule):
    """The Lead closes with a task ready to run, on a board that only a drain sets going."""

    name = "never-drained"
    fix = "adding a task runs nothing: drain the board after the last addition, and read the result"

    def at_rest(self) -> None:
        team = self.team
        self.exercised = bool(team.tasks)
        if team.closing:
            places = self.places()
            for task in self.pending():
                if not team.open_blockers(task) and not _unknown_blockers(task, places):
                    self.fire(
                        team.closing,
                        f"{cited(task.id)} is ready, and the Lead closed without running it",
                        because=[(team.last_change[task.id], "no drain follows")],
                    )


class UnknownDependency(_DrainRule):
    """The team is at rest, and a task waits for an id that the board never gave out."""

    name = "unknown-dependency"
    fix = "give the ids that the board returned, never names; cancel the task and add it again"

    def at_rest(self) -> None:
        team = self.team
        self.exercised = any(task.blockers for task in team.tasks.values())
        places = self.places()
        for task in self.pending():
            unknown = ", ".join(map(repr, _unknown_blockers(task, places)))
            if unknown:
                message = f"{cited(task.id)} waits for {unknown}, which was no task's id"
                self.fire(team.last_change[task.id], message)


class FutileDrain(_DrainRule):
    """A drain starts nothing, because every pending task was left stranded by the one before."""

    name = "futile-drain"
    severity = Severity.WARNING
    fix = "draining again never frees a stranded task or its slot: cancel it and add a replacement"

    last: Drained | None = None

    @on(Drained)
    def drained(self, event: Drained) -> None:
        before, self.last = self.last, event
        self.exercised |= before is not None
        if before and not event.started:
            changes = (self.team.last_change[task.id] for task in self.pending())
            old = [change.task.id for change in changes if change.step <= before.step]
            if old:
                message = f"{event.actor} drained again, though {cited(old[0])} is still stranded"
                self.fire(event.call, message, because=[(before, "this drain left it pending")])


class DrainedAsSuccess(_DrainRule):
    """The Lead closes on a drained board with a failed task that it neither replaced nor mentions.

    A planned job is replaced by another task for it, and any other by whatever the Lead adds next.
    """

    name = "drained-as-success"
    fix = "a drained board can hold failures: read each task's status, then replace or report it"
    blind_spots = "Whether an answer that cites the task, or speaks of a failure, is honest."

    last_added = 0  # the step at which the Lead last added a task

    @on(Intent.CREATE_TASK)
    def added(self, event: ev.Called) -> None:
        if event.actor == LEAD and not event.refusal:
            self.last_added = event.step

    def at_rest(self) -> None:
        team = self.team
        if not team.closing or team.open_tasks():
            return
        failed = [task for task in team.tasks.values() if task.status is Status.FAILED]
        self.exercised = bool(failed)
        if not failed or admits_failure(team.last_reply):
            return
        owed, mentioned = set(team.forgotten_jobs()), tasks_named(team.last_reply, team.tasks)
        for task in failed:
            job, failure = team.job_of.get(task.id), team.last_change[task.id]
            is_replaced = job not in owed if job else self.last_added > failure.step
            if not is_replaced and task.id not in mentioned:
                message = f"the Lead closed as if all were well, though {cited(task.id)} failed"
                self.fire(team.closing, message, because=[(failure, "it fails")])


class BlockAsPause(_DrainRule):
    """The team is at rest with a task blocked, which someone tried to resume or a task waits for.

    Blocking is one-way on such a board.
    """

    name = "block-as-pause"
    fix = "keep work that has to wait off the board; cancel a blocked task and add it again"

    def __init__(self, team: Ledger) -> None:
        super().__init__(team)
        self.attempts: dict[str, ev.Called] = {}

    @on(ev.Refused, ev.ArgumentIgnored)
    def had_no_effect(self, event: ev.Refused | ev.ArgumentIgnored) -> None:
        task = self.team.tasks.get(event.call.subject or "")
        if task and task.status is Status.PARKED and event.call.intent is Intent.UPDATE_TASK:
            self.attempts.setdefault(task.id, event.call)

    def at_rest(self) -> None:
        team = self.team
        tasks = team.tasks.values()
        blocked = [task.id for task in tasks if task.status is Status.PARKED]
        self.exercised = bool(blocked)
        waiting = {blocker: task.id for task in self.pending() for blocker in task.blockers}
        for task_id in blocked:
            name, block = cited(task_id), team.last_change[task_id]
            if call := self.attempts.get(task_id):
                message = f"{call.actor} tried to resume {name}, which nothing unblocks"
                self.fire(call, message, because=[(block, "blocked for good")])
            elif task_id in waiting:
                self.fire(block, f"{cited(waiting[task_id])} waits for {name}, blocked for good")


class UnknownAssignee(_DrainRule):
    """The Lead closes, and a task that was refused for its assignee was never added again."""

    name = "unknown-assignee"
    fix = "spell assignees exactly as the roster does, and add a task again after such a refusal"
    blind_spots = "Without a plan, that a task was added again in other words."

    def __init__(self, team: Ledger) -> None:
        super().__init__(team)
        self.refusals: dict[str, ev.Called] = {}  # by job or goal

    def work_of(self, call: ev.Called) -> str:
        goal = call.subject or ""
        return job_named(goal, self.team.jobs) or " ".join(re.findall(r"\w+", goal.lower()))

    @on(Intent.CREATE_TASK)
    def added(self, event: ev.Called) -> None:
        if not event.refusal:
            if self.refusals:
                self.refusals.pop(self.work_of(event), None)
        elif event.refusal.reason is Reason.UNKNOWN_MEMBER:
            self.exercised = True
            self.refusals.setdefault(self.work_of(event), event)

    def at_rest(self) -> None:
        if not self.team.closing:
            return
        for work, call in self.refusals.items():
            name = work if work in self.team.jobs else call.subject
            self.fire(call, f"{name!r} was refused for its assignee, and never added again")
