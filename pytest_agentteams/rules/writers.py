"""Members undoing each other's work."""

from collections import defaultdict
from collections.abc import Iterator, Mapping

from ..core.events import FileDeleted, FileRead, FileWritten, Status, Task, TaskChanged
from ..core.graphs import reachable
from .base import Severity, cited, on
from .ledger import Ledger
from .rule import Rule
from .scope import SHELL_WRITES
from .scope_index import ScopeIndex


class TwoWriters(Rule):
    """Two members write one file for different tasks that no dependency orders.

    A task that was completed before the other was created or reopened counts as ordered.
    """

    name = "two-writers"
    fix = "give each file one writer, or make one task wait for the other"
    blind_spots = SHELL_WRITES

    def __init__(self, team: Ledger) -> None:
        super().__init__(team)
        self.writes: dict[str, dict[str, tuple[FileWritten, str]]] = {}  # path: member: latest
        self.started_at: dict[str, int] = {}  # by task: the step of its first start
        self.reopened_at: dict[str, int] = {}  # and of its latest reopening

    @on(TaskChanged)
    def changed(self, event: TaskChanged) -> None:
        if event.task.status is Status.IN_PROGRESS:
            self.started_at.setdefault(event.task.id, event.step)
        if event.before and event.before.status is Status.COMPLETED and event.task.is_open:
            self.reopened_at[event.task.id] = event.step

    @on(FileWritten)
    def written(self, event: FileWritten) -> None:
        task = self.team.members[event.actor].task_behind(event.path)
        if task is None or self.team.is_aside(event.path):
            return
        self.exercised = True
        writes = self.writes.setdefault(event.path, {})
        own_write, own_task = writes.get(event.actor, (None, None))
        for member, (write, other) in writes.items():
            was_judged = own_write and own_task == task and own_write.step > write.step
            if member != event.actor and not was_judged and not self.are_ordered(task, other):
                both = f"{event.actor} ({cited(task)}) and {member} ({cited(other)})"
                message = f"{both} both wrote {event.path}"
                self.fire(event, message, because=[(write, "the other write")])
        writes[event.actor] = event, task

    def are_ordered(self, task: str, other: str) -> bool:
        team = self.team
        if team.work_of(task) == team.work_of(other):
            return True
        done = team.completed.get(other)
        for earlier in self.upstream(task, toward=other):
            opened_at = self.reopened_at.get(earlier, team.created_at[earlier])
            if earlier == other or (done and done.step < opened_at):
                return True
        return task in self.upstream(other, toward=task)

    def upstream(self, task: str, toward: str) -> Iterator[str]:
        """The task and what it waits for, nearest first.

        A task that was completed before `toward` started did not wait for it. The walk stops
        there, or it would cover the whole history of the board for each write.
        """
        team = self.team

        def blockers(task_id: str) -> list[str]:
            done = team.completed.get(task_id)
            return [] if done and done.step < self.started_at[toward] else team.blockers(task_id)

        return reachable([task], blockers)


class LostUpdate(Rule):
    """A write replaces another member's change that its author never read."""

    name = "lost-update"
    fix = "read a shared file again just before replacing it, or give it one writer"
    blind_spots = (
        f"{SHELL_WRITES} A write after such a command, which may have read the file. "
        "Whether the change was kept after being read."
    )

    def __init__(self, team: Ledger) -> None:
        super().__init__(team)
        self.changes: dict[str, dict[str, tuple[FileWritten, set[str]]]] = {}  # with who read each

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
                if event.actor not in readers:
                    self.report(event, change)
            changes.clear()
        changes[event.actor] = event, {event.actor}

    def report(self, write: FileWritten, lost: FileWritten) -> None:
        deed = f"{write.actor} replaced {write.path}"
        command = self.team.members[write.actor].opaque_command
        if command and command.step > lost.step:
            message = f"{deed}, and only a shell command may have shown it {lost.actor}'s change"
            self.cannot_judge(command, message)
        else:
            message = f"{deed} without reading {lost.actor}'s change"
            self.fire(write, message, because=[(lost, "this is lost")])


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
        # What open tasks need, by owner. Deletions are rare, so it is brought up to date at each.
        self.needs: defaultdict[str | None, ScopeIndex] = defaultdict(ScopeIndex)
        self.guesses: defaultdict[str | None, ScopeIndex] = defaultdict(ScopeIndex)
        self.changes: list[TaskChanged] = []  # since the last deletion
        self.dependents: defaultdict[str, dict[str, None]] = defaultdict(dict)

    @on(TaskChanged)
    def changed(self, event: TaskChanged) -> None:
        self.changes.append(event)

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
            return
        self.catch_up()
        if task_id := _needed_by(event, self.needs):
            self.fire(event, f"{deed}, which {cited(task_id)} still needs")
        elif task_id := _needed_by(event, self.guesses):
            self.fire(event, f"{deed}, which {cited(task_id)} may need", severity=Severity.WARNING)

    def catch_up(self) -> None:
        outdated: dict[str, None] = {}
        for change in self.changes:
            before, task = change.before, change.task
            outdated[task.id] = None
            for blocker in task.blockers:
                self.dependents[blocker][task.id] = None
            if before is None or before.scopes != task.scopes:
                outdated |= self.dependents[task.id]
            if before:
                self.needs[before.owner].discard(task.id)
                self.guesses[before.owner].discard(task.id)
        self.changes.clear()
        for task_id in outdated:
            self.index(self.team.tasks[task_id])

    def index(self, task: Task) -> None:
        """A task needs what the plan says that it reads, or else its own scopes."""
        team, needs, guesses = self.team, self.needs[task.owner], self.guesses[task.owner]
        needs.discard(task.id)
        guesses.discard(task.id)
        if not task.is_open:
            return
        if job := team.job_of.get(task.id):
            needs.add(task.id, job.reads)
            return
        needs.add(task.id, task.scopes)
        blockers = (team.tasks[blocker] for blocker in team.blockers(task.id))
        guesses.add(task.id, [scope for blocker in blockers for scope in blocker.scopes])


def _needed_by(deletion: FileDeleted, by_owner: Mapping[str | None, ScopeIndex]) -> str | None:
    """Someone else's task that covers the file. A worker knows what its own task needs."""
    for owner, needs in by_owner.items():
        if owner != deletion.actor and needs.covers(deletion.path):
            return next(needs.covering(deletion.path))
    return None
