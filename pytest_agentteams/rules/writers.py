"""Members undoing each other's work."""

from collections import defaultdict
from collections.abc import Iterator, Mapping

from ..core.events import (
    LEAD,
    FileDeleted,
    FileRead,
    FileWritten,
    GitAction,
    GitRan,
    MailSent,
    Status,
    Task,
    TaskChanged,
)
from ..core.graphs import reachable
from ..text import count
from .base import MESSAGE_SENT, TASK_IN_PROGRESS, Severity, cited, on
from .ledger import Ledger
from .rule import Rule
from .scope import SHELL_WRITES
from .scope_index import ScopeIndex
from .summing import SummingRule
from .uncommitted import Uncommitted


class TwoWriters(Rule):
    """Two members write one file for different tasks that no dependency orders.

    A task that was completed before the other was created or reopened counts as ordered. Where a
    teammate has claimed no task, its write collides with that of a peer who has not finished since.
    With no board, the file may be shared on purpose, and that is a warning.
    """

    name = "two-writers"
    fix = "give each file one writer, or make one task wait for the other"
    blind_spots = SHELL_WRITES

    def __init__(self, team: Ledger) -> None:
        super().__init__(team)
        self.writes: dict[str, dict[str, tuple[FileWritten, str]]] = {}  # path: member: latest
        self.started_at: dict[str, int] = {}  # by task: the step of its first start
        self.reopened_at: dict[str, int] = {}  # and of its latest reopening
        # By path and teammate: its latest write, and whether it had claimed a task for that.
        self.latest: defaultdict[str, dict[str, tuple[FileWritten, bool]]] = defaultdict(dict)
        self.reported_at: dict[str, int] = {}  # the step of each member's last message
        self.collided: set[tuple[str, frozenset[str]]] = set()

    @on(MESSAGE_SENT)
    def reported(self, event: MailSent) -> None:
        self.reported_at[event.actor] = event.step

    def finished_at(self, member: str) -> int:
        """The step of its last report or stop."""
        stop = self.team.members[member].last_stop
        return max(self.reported_at.get(member, 0), stop.step if stop else 0)

    @on(TASK_IN_PROGRESS)
    def started(self, event: TaskChanged) -> None:
        self.started_at.setdefault(event.task.id, event.step)

    @on(TaskChanged)
    def changed(self, event: TaskChanged) -> None:
        if event.before and event.before.status is Status.COMPLETED and event.task.is_open:
            self.reopened_at[event.task.id] = event.step

    @on(FileWritten)
    def written(self, event: FileWritten) -> None:
        task = self.team.members[event.actor].task_behind(event.path)
        if self.team.is_aside(event.path):
            return
        if event.actor != LEAD:
            self.judge_unclaimed(event, has_claim=task is not None)
        if task is None:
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

    def judge_unclaimed(self, event: FileWritten, *, has_claim: bool) -> None:
        latest, began = self.latest[event.path], self.team.members[event.actor].turn_began
        for member, (write, had_claim) in latest.items():
            if member == event.actor or (has_claim and had_claim):
                continue
            self.exercised = True
            # A peer's work is handed over if it finished before this member's turn began.
            is_handed_over = write.step < self.finished_at(member) and write.step <= began
            pair = event.path, frozenset((member, event.actor))
            if not is_handed_over and pair not in self.collided:
                self.collided.add(pair)
                message = f"{event.actor} and {member} both wrote {event.path}, at the same time"
                severity = None if self.team.tasks else Severity.WARNING
                self.fire(event, message, because=[(write, "the other write")], severity=severity)
        latest[event.actor] = event, has_claim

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


class LostUpdate(SummingRule):
    """A write replaces another member's change that its author never read, or git throws it away.

    That is `git reset --hard`, `checkout`, `restore` or `clean` over a peer's uncommitted change,
    and a `git stash` that is never brought back.
    """

    name = "lost-update"
    fix = (
        "read a shared file again just before replacing it, or give it one writer; in a shared "
        "tree, let nobody reset, stash or clean"
    )
    blind_spots = (
        f"{SHELL_WRITES} A write after such a command, which may have read the file. "
        "Whether the change was kept after being read."
    )

    def __init__(self, team: Ledger) -> None:
        super().__init__(team)
        self.changes: dict[str, dict[str, tuple[FileWritten, set[str]]]] = {}  # with who read each
        self.uncommitted = Uncommitted()
        self.stashes: list[tuple[GitRan, list[FileWritten]]] = []

    @on(FileRead)
    def read(self, event: FileRead) -> None:
        for _, readers in self.changes.get(event.path, {}).values():
            readers.add(event.actor)

    @on(FileDeleted)
    def deleted(self, event: FileDeleted) -> None:
        self.changes.pop(event.path, None)
        self.uncommitted.take(event.path)

    @on(GitRan)
    def git_ran(self, event: GitRan) -> None:
        if event.action is GitAction.UNSTASH:
            for write in self.stashes.pop()[1] if self.stashes else ():
                self.uncommitted.add(write)
            return
        if event.action is GitAction.COMMIT:
            covered = self.uncommitted.files_under(event.paths, edited=True, new=True)
            # What was staged earlier is not known, so a commit of nothing that we know takes all.
            for path in covered or list(self.uncommitted.writes):
                self.uncommitted.commit(path)
            return
        self.exercised = True
        covered = self.uncommitted.files_under(event.paths, edited=event.edits, new=event.new_files)
        lost = [write for path in covered for write in self.uncommitted.take(path)]
        if event.action is GitAction.STASH:
            self.stashes.append((event, lost))
        else:
            self.report_git(event, lost)

    def sum_up(self) -> None:
        for stash, writes in self.stashes:
            self.report_git(stash, writes)

    def report_git(self, command: GitRan, writes: list[FileWritten]) -> None:
        lost = [write for write in writes if write.actor != command.actor]
        if not lost:
            return
        first = lost[0]
        message = f"{command.actor} ran git {command.verb} over {first.actor}'s uncommitted change"
        message += f" to {first.path}"
        if len(lost) > 1:
            message += f", and {count(len(lost) - 1, 'other')}"
        # The Lead that puts back a file by name is as likely to be undoing a stray change.
        is_aimed = command.actor == LEAD and first.path in command.paths
        severity = Severity.WARNING if is_aimed else None
        self.fire(command, message, because=[(first, "this is lost")], severity=severity)

    @on(FileWritten)
    def written(self, event: FileWritten) -> None:
        self.uncommitted.add(event)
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
    needs_event = FileDeleted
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
