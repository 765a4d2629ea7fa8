"""Who may write where."""

from collections.abc import Collection, Iterator
from itertools import islice

from ..core import paths
from ..core.events import LEAD, FileWritten, Purpose, RoleDeclared, Status, TaskChanged, TurnStarted
from ..core.patterns import is_in_scope, stem
from .base import cited, on
from .ledger import Ledger
from .rule import Rule
from .scope_index import ScopeIndex

SHELL_WRITES = "In a log, files written by shell commands, subagents or plug-in tools."
_SHOWN = 8
_MAX_OVERLAPS = 4  # findings for one task, since all the pairs among many tasks are too many


class OutOfScopeWrite(Rule):
    """A member writes outside its tasks' scopes. Not judged where none are declared."""

    name = "out-of-scope-write"
    fix = "tell teammates to propose any change outside their scope, and have the Lead undo it"
    blind_spots = SHELL_WRITES

    @on(FileWritten)
    def written(self, event: FileWritten) -> None:
        team, member = self.team, self.team.members[event.actor]
        if team.is_aside(event.path):
            return
        if patterns := self.declared_patterns(member.held):
            self.exercised = True
            if not is_in_scope(event.path, patterns):
                self.report(event, patterns)
            return
        scopes = member.owned_scopes
        holds_unscoped_task = len(member.held_scopes.by_task) < len(member.held)
        if not scopes.by_task or holds_unscoped_task or (event.actor == LEAD and not member.held):
            return
        self.exercised = True
        if not scopes.covers(event.path):
            self.report(event, scopes.by_scope)

    def declared_patterns(self, task_ids: Collection[str]) -> list[str]:
        """Where these tasks may write, if each of them declares that. It overrides the plan."""
        patterns: list[str] = []
        for task_id in task_ids:
            terms = self.team.terms.get(task_id)
            if not terms or not terms.may_write:
                return []
            patterns += terms.may_write
        return patterns

    def report(self, event: FileWritten, scopes: Collection[str]) -> None:
        member = self.team.members[event.actor]
        task = next(reversed((member.held or member.owned).values()))
        listed = ", ".join(islice(scopes, _SHOWN)) + (", ..." if len(scopes) > _SHOWN else "")
        self.fire(
            event,
            f"{event.actor} wrote {event.path}, outside its scope ({listed})",
            because=[(self.team.last_change[task.id], f"{cited(task.id)} is its task")],
        )


class WriteWithoutTask(Rule):
    """A teammate writes while it owns no task in progress, on a team that uses the board."""

    name = "write-without-task"
    needs_whole_log = True
    fix = "create tasks before spawning; claim before the first write, complete after the last"
    blind_spots = SHELL_WRITES

    def __init__(self, team: Ledger) -> None:
        super().__init__(team)
        self.suspect: list[FileWritten] = []  # kept until the team is known to use the board

    @on(FileWritten)
    def written(self, event: FileWritten) -> None:
        if event.actor == LEAD or self.team.is_aside(event.path):
            return
        member = self.team.members[event.actor]
        if member.held or member.lost_task:  # whoever took it is at fault
            self.exercised = True
        elif self.team.tasks:
            self.report(event)
        else:
            self.suspect.append(event)

    @on(TaskChanged)
    def board_used(self, event: TaskChanged) -> None:
        for write in self.suspect:
            self.report(write)
        self.suspect.clear()

    def report(self, write: FileWritten) -> None:
        self.fire(write, f"{write.actor} wrote {write.path} with no task in progress")


class ReadOnlyWrite(Rule):
    """A member in a read-only role writes.

    A plan gives that role to a teammate whose jobs write nothing, until it is handed one that does.
    """

    name = "read-only-write"
    needs_event = RoleDeclared
    fix = "have reviewers report what they find, and leave the change to the task's owner"
    blind_spots = SHELL_WRITES

    @on(FileWritten)
    def written(self, event: FileWritten) -> None:
        member = self.team.members[event.actor]
        role = member.role
        if role is None or not role.read_only or self.team.is_aside(event.path):
            return
        if role.binding or not member.owned_scopes.by_task:
            self.fire(event, f"{event.actor} is read-only, and wrote {event.path}")

    @on(TurnStarted)
    def at_work(self, event: TurnStarted) -> None:
        role = self.team.members[event.actor].role
        self.exercised |= role is not None and role.read_only


class OverlappingScopes(Rule):
    """Two tasks in progress share a path."""

    name = "overlapping-scopes"
    needs_whole_log = True
    fix = "split the paths between the tasks, or make one of them wait for the other"

    def __init__(self, team: Ledger) -> None:
        super().__init__(team)
        self.starts: dict[str, TaskChanged] = {}
        self.active = ScopeIndex()
        self.enclosing = ScopeIndex()  # the same tasks, under every folder above their scopes

    @on(TaskChanged)
    def changed(self, event: TaskChanged) -> None:
        task, active = event.task, self.active.by_task
        scopes = self.scopes(event) if task.status is Status.IN_PROGRESS else ()
        if active.get(task.id, ()) == scopes:
            return
        self.active.discard(task.id)
        self.enclosing.discard(task.id)
        if not scopes:
            return
        self.exercised |= bool(active)
        others: dict[str, None] = {}
        for other in self.overlapping(scopes):
            others[other] = None
            if len(others) == _MAX_OVERLAPS:
                break
        for other in others:
            path = paths.shared(scopes, active[other])
            message = f"{cited(task.id)} and {cited(other)} are both in progress on {path}"
            self.fire(event, message, because=[(self.starts[other], f"{cited(other)} starts")])
        self.starts[task.id] = event
        self.active.add(task.id, scopes)
        folders = [folder for scope in scopes for folder in paths.lineage(scope)[1:]]
        self.enclosing.add(task.id, folders)

    def scopes(self, event: TaskChanged) -> tuple[str, ...]:
        terms = self.team.terms.get(event.task.id)
        if terms and terms.may_write and terms.purpose in (Purpose.WRITE, Purpose.REPAIR):
            return tuple(map(stem, terms.may_write))
        return self.team.scopes(event.task)

    def overlapping(self, scopes: tuple[str, ...]) -> Iterator[str]:
        """The tasks in progress that have a scope at, above or below one of these."""
        for scope in scopes:
            for folder in paths.lineage(scope):
                yield from self.active.by_scope.get(folder, ())
            yield from self.enclosing.by_scope.get(scope, ())
