"""Members undoing each other's work."""

from collections.abc import Iterator
from functools import cached_property

from ..core import paths
from ..core.events import CommandRan, FileDeleted, FileRead, FileWritten, Task, TaskChanged
from .base import Rule, Severity, cited, on
from .ledger import Ledger
from .scope import SHELL_WRITES


class TwoWriters(Rule):
    """Two members write one file for different tasks that no dependency orders.

    A task that was completed before the other was created counts as ordered.
    """

    name = "two-writers"
    fix = "give each file one writer, or make one task wait for the other"
    blind_spots = SHELL_WRITES

    def __init__(self, team: Ledger) -> None:
        super().__init__(team)
        self.created: dict[str, int] = {}
        self.writes: dict[str, dict[str, tuple[FileWritten, str]]] = {}  # path: member: latest

    @on(TaskChanged)
    def changed(self, event: TaskChanged) -> None:
        self.created.setdefault(event.task.id, event.step)

    @on(FileWritten)
    def written(self, event: FileWritten) -> None:
        held = list(self.team.members[event.actor].held.values())
        if not held or self.team.is_aside(event.path):
            return
        self.exercised = True
        task = next(
            (one for one in held if paths.within(event.path, self.team.scopes(one))), held[0]
        )
        writes = self.writes.setdefault(event.path, {})
        own = writes.get(event.actor)
        for member, (write, other) in writes.items():
            is_known = own and own[1] == task.id and own[0].step > write.step
            if member != event.actor and not is_known and not self.are_ordered(task.id, other):
                both = f"{event.actor} ({cited(task.id)}) and {member} ({cited(other)})"
                self.fire(
                    event, f"{both} both wrote {event.path}", because=[(write, "the other write")]
                )
        writes[event.actor] = event, task.id

    def are_ordered(self, task: str, other: str) -> bool:
        team = self.team
        done, job = team.completed.get(other), team.job_of.get(other)
        return (
            any(
                one == other or (done is not None and done.step < self.created[one])
                for one in self.upstream(task)
            )
            or (job is not None and job is team.job_of.get(task))
            or task in self.upstream(other)
        )

    def upstream(self, task: str) -> Iterator[str]:
        """The task and all that it waits for, nearest first."""
        tasks, found, queue = self.team.tasks, {task}, [task]
        for current in queue:
            yield current
            fresh = (tasks.keys() & tasks[current].blockers) - found
            found |= fresh
            queue += fresh


class LostUpdate(Rule):
    """A write replaces another member's change that its author never read."""

    name = "lost-update"
    fix = "read a shared file again just before replacing it, or give it one writer"
    blind_spots = (
        f"{SHELL_WRITES} Any such command counts as reading every file. "
        "Whether the change was kept after being read."
    )

    def __init__(self, team: Ledger) -> None:
        super().__init__(team)
        self.changes: dict[str, dict[str, tuple[FileWritten, set[str]]]] = {}  # with who read each
        self.last_command: dict[str, int] = {}  # the step at which each member may have read it all

    @on(CommandRan)
    def ran(self, event: CommandRan) -> None:
        if event.opaque:
            self.last_command[event.actor] = event.step

    @on(FileRead)
    def read(self, event: FileRead) -> None:
        for _, readers in self.changes.get(event.path, {}).values():
            readers.add(event.actor)

    @on(FileDeleted)
    def deleted(self, event: FileDeleted) -> None:
        self.changes.pop(event.path, None)

    @on(FileWritten)
    def written(self, event: FileWritten) -> None:
        changes = self.changes.setdefault(event.path, {})
        if event.whole:
            for author, (change, readers) in changes.items():
                self.exercised |= author != event.actor
                may_have_read = self.last_command.get(event.actor, -1) > change.step
                if event.actor not in readers and not may_have_read:
                    message = (
                        f"{event.actor} replaced {event.path} without reading {author}'s change"
                    )
                    self.fire(event, message, because=[(change, "this is lost")])
            changes.clear()
        changes[event.actor] = event, {event.actor}


class UnsafeCleanup(Rule):
    """A member deletes a file that it did not create, or that an open task needs.

    Without a plan, a task's inputs are guessed from its blockers' scopes, and that is a warning.
    """

    name = "unsafe-cleanup"
    fix = "let each member delete only its own temporary files, once no open task needs them"
    blind_spots = "In a log, all but a plain `rm` of a file that a write tool created."

    def __init__(self, team: Ledger) -> None:
        super().__init__(team)
        self.creators: dict[str, str] = {}

    @on(FileWritten)
    def written(self, event: FileWritten) -> None:
        if event.created:
            self.creators[event.path] = event.actor

    @on(FileDeleted)
    def deleted(self, event: FileDeleted) -> None:
        self.exercised = True
        deed = f"{event.actor} deleted {event.path}"
        if self.creators.pop(event.path, None) != event.actor:
            self.fire(event, f"{deed}, which it did not create")
        elif task := self.needed_by(event):
            is_sure = task.id in self.team.job_of or paths.within(event.path, task.scopes)
            message = f"{deed}, which {cited(task.id)} {'still needs' if is_sure else 'may need'}"
            self.fire(event, message, severity=None if is_sure else Severity.WARNING)

    @cached_property
    def planned_inputs(self) -> set[str]:
        return {scope for job in self.team.jobs.values() for scope in job.reads}

    def needed_by(self, event: FileDeleted) -> Task | None:
        team = self.team
        is_all_planned = len(team.job_of) == len(team.tasks)
        if is_all_planned and self.planned_inputs.isdisjoint(paths.lineage(event.path)):
            return None  # as for nearly every deletion, which so costs no look at the board
        return next((one for one in team.open_tasks() if self.needs(one, event)), None)

    def needs(self, task: Task, event: FileDeleted) -> bool:
        """Its inputs, and what its blockers deliver. A worker knows what its own task needs."""
        team = self.team
        if task.owner == event.actor:
            return False
        if job := team.job_of.get(task.id):
            return paths.within(event.path, job.reads)
        upstream = (team.tasks[one].scopes for one in task.blockers if one in team.tasks)
        return any(paths.within(event.path, scopes) for scopes in (task.scopes, *upstream))
