"""The team as its events show it. Rules read it after it has taken in the event at hand.

It is rebuilt from events alone, so that a host's mistake cannot hide itself.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from enum import StrEnum

from ..core import events as ev
from ..core import paths
from ..core.events import LEAD, USER, Status, Stop, Task
from ..core.naming import job_named
from .base import Finding, on


class Outcome(StrEnum):
    DELIVERED = "delivered"  # at rest, with all the work done
    INCOMPLETE = "incomplete"  # at rest with a finished board, but planned writes are missing
    ESCALATED = "escalated"  # at rest, waiting for the human
    STALLED = "stalled"  # at rest, with work owed
    RUNNING = "running"  # not at rest


class Member:
    def __init__(self) -> None:
        self.spawned: ev.Spawned | None = None
        self.role: ev.RoleDeclared | None = None
        self.running = False
        self.left = False
        self.last_stop: ev.TurnEnded | None = None
        self.owned: dict[str, Task] = {}
        self.held: dict[str, Task] = {}  # the owned tasks that are in progress
        self.scopes: dict[str, int] = {}  # of the owned tasks, and how many have each
        self.has_read = False
        self.ran_opaque_command = False

    def gain(self, task: Task, scopes: Iterable[str]) -> None:
        self.owned[task.id] = task
        if task.status is Status.IN_PROGRESS:
            self.held[task.id] = task
        for scope in scopes:
            self.scopes[scope] = self.scopes.get(scope, 0) + 1

    def lose(self, task: Task, scopes: Iterable[str]) -> None:
        self.held.pop(task.id, None)
        for scope in scopes if self.owned.pop(task.id, None) else ():
            if left := self.scopes.pop(scope, 1) - 1:
                self.scopes[scope] = left

    @property
    def is_live(self) -> bool:
        """Running, or stopped in the ordinary way."""
        stopped_badly = self.last_stop is not None and self.last_stop.stop is not Stop.COMPLETED
        return not self.left and (self.running or not stopped_badly)


class Ledger:
    def __init__(
        self, styles: frozenset[str], is_aside: Callable[[str], bool] = paths.is_temporary
    ) -> None:
        self.styles = styles
        self.is_aside = is_aside  # whether a file is no part of the work, so that anyone may write
        self.findings: list[Finding] = []
        self.declared = ev.TeamDeclared(LEAD)
        self.solo: ev.SoloRequested | None = None
        self.members: defaultdict[str, Member] = defaultdict(Member)
        self.teammates: list[str] = []
        self.jobs: dict[str, ev.JobPlanned] = {}
        self.job_of: dict[str, ev.JobPlanned] = {}  # by task id
        self.tasks: dict[str, Task] = {}  # deleted ones too
        self.last_change: dict[str, ev.TaskChanged] = {}
        self.completed: dict[str, ev.TaskChanged] = {}  # stays when the task is deleted
        self.question: ev.Asked | None = None
        self.last_stop: ev.TurnEnded | None = None
        self._written: set[str | ev.JobPlanned] = set()
        self._awaited: dict[str, set[str]] = {}  # scope: tasks that a write there would credit
        self._planned: dict[str, list[ev.JobPlanned]] = {}  # and likewise jobs

    # What rules ask.

    @property
    def closing(self) -> ev.TurnEnded | None:
        """For a team at rest: the end of the turn in which the Lead gave its final answer."""
        stop = self.last_stop
        is_answer = stop and stop.actor == LEAD and stop.stop is Stop.COMPLETED
        return stop if is_answer and not self.question else None

    def scopes(self, task: Task) -> tuple[str, ...]:
        """From the board, or else from the plan."""
        job = self.job_of.get(task.id)
        return task.scopes or (job.scopes + job.scratch if job else ())

    def open_tasks(self) -> list[Task]:
        return [task for task in self.tasks.values() if task.is_open]

    def open_blockers(self, task: Task) -> list[Task]:
        """A blocker that failed or was cancelled still blocks."""
        known = (self.tasks.get(blocker) for blocker in task.blockers)
        return [
            one for one in known if one and one.status not in (Status.COMPLETED, Status.DELETED)
        ]

    def forgotten_jobs(self) -> list[ev.JobPlanned]:
        """Planned work that no task stands for, and that was not done off the board either."""
        covered = {
            job.job
            for task, job in self.job_of.items()
            if task in self.completed or self.tasks[task].is_open
        }
        return [
            job
            for job in self.jobs.values()
            if not (job.job in covered or self._was_done_off_board(job))
        ]

    def _was_done_off_board(self, job: ev.JobPlanned) -> bool:
        if job.scopes:
            return job in self._written
        leaves_no_trace = job.actor == LEAD and not job.reads and not self.declared.has_board
        return self.solo is not None or leaves_no_trace or self.members[job.actor].has_read

    def hollow_tasks(self) -> Iterator[ev.TaskChanged]:
        """Completions of tasks that should have changed a file, and did not."""
        for task_id, change in self.completed.items():
            scopes = self._deliverables(change.task)
            is_judged = scopes and not any("*" in scope for scope in scopes)
            is_hidden = self.members[change.task.owner or change.actor].ran_opaque_command
            is_written = self.job_of.get(task_id, task_id) in self._written
            if is_judged and not is_hidden and not is_written:
                yield change

    def _deliverables(self, task: Task) -> tuple[str, ...]:
        job = self.job_of.get(task.id)
        return job.scopes if job else task.scopes

    def unnoticed_failure(self) -> ev.TurnEnded | None:
        """On a team with no board or plan, the only sign of work owed."""
        stop = self.last_stop
        is_failure = stop and stop.stop is Stop.ERROR and stop.actor != LEAD
        return stop if is_failure and not self.tasks and not self.jobs else None

    def outcome_at_rest(self) -> Outcome:
        if self.question:
            return Outcome.ESCALATED
        if self.open_tasks() or self.forgotten_jobs() or self.unnoticed_failure():
            return Outcome.STALLED
        return Outcome.INCOMPLETE if any(self.hollow_tasks()) else Outcome.DELIVERED

    # How it keeps up.

    @on(ev.TeamDeclared, ev.SoloRequested, ev.JobPlanned, ev.RoleDeclared)
    def _declaration(self, event: ev.Event) -> None:
        if isinstance(event, ev.JobPlanned):
            self.jobs[event.job] = event
            for scope in event.scopes:
                self._planned.setdefault(scope, []).append(event)
        elif isinstance(event, ev.RoleDeclared):
            self.members[event.actor].role = event
        elif isinstance(event, ev.TeamDeclared):
            self.declared = event
        elif isinstance(event, ev.SoloRequested):
            self.solo = event

    @on(ev.Spawned)
    def _spawned(self, event: ev.Spawned) -> None:
        self.members[event.member].spawned = event
        self.teammates.append(event.member)

    @on(ev.TurnStarted)
    def _turn_started(self, event: ev.TurnStarted) -> None:
        member = self.members[event.actor]
        member.running, member.left = True, False

    @on(ev.TurnEnded)
    def _turn_ended(self, event: ev.TurnEnded) -> None:
        member = self.members[event.actor]
        member.running = False
        member.last_stop = self.last_stop = event

    @on(ev.Left)
    def _left(self, event: ev.Left) -> None:
        member = self.members[event.actor]
        member.running, member.left = False, True

    @on(ev.Asked)
    def _asked(self, event: ev.Asked) -> None:
        self.question = event

    @on(ev.MailSent)
    def _mail_sent(self, event: ev.MailSent) -> None:
        if event.actor == USER:
            self.question = None

    @on(ev.TaskChanged)
    def _task_changed(self, event: ev.TaskChanged) -> None:
        before, task = event.before, event.task
        self.tasks[task.id], self.last_change[task.id] = task, event
        if before is None and (job := job_named(task.subject, self.jobs)):
            self.job_of[task.id] = self.jobs[job]
        if before is None or before.scopes != task.scopes:
            for scope in self._deliverables(task):
                self._awaited.setdefault(scope, set()).add(task.id)
        if before and before.owner:
            self.members[before.owner].lose(before, self.scopes(before))
        if task.owner:
            self.members[task.owner].gain(task, self.scopes(task))
        if task.status is Status.COMPLETED:
            self.completed.setdefault(task.id, event)
        elif task.status is not Status.DELETED:
            self.completed.pop(task.id, None)

    @on(ev.FileWritten, ev.FileDeleted)
    def _file_changed(self, event: ev.FileWritten | ev.FileDeleted) -> None:
        """Credit the writer's task in progress, or failing that, all work that covers the file."""
        if not self._credit(event.path, self.members[event.actor].held.values()):
            for scope in (*paths.lineage(event.path), "."):
                self._credit(event.path, map(self.tasks.__getitem__, self._awaited.pop(scope, ())))
                self._written.update(self._planned.pop(scope, ()))

    def _credit(self, path: str, tasks: Iterable[Task]) -> bool:
        covering = [one for one in tasks if paths.within(path, self._deliverables(one))]
        for task in covering:
            self._written.add(self.job_of.get(task.id, task.id))
        return bool(covering)

    @on(ev.FileRead)
    def _file_read(self, event: ev.FileRead) -> None:
        self.members[event.actor].has_read = True

    @on(ev.CommandRan)
    def _command_ran(self, event: ev.CommandRan) -> None:
        self.members[event.actor].ran_opaque_command |= event.opaque
