"""The ledger: the state of a team, rebuilt from its events for the rules to read.

Theory of operation
-------------------
The judge hands each event to the ledger first and to the rules second, so a rule sees the team as
it is just after the event. The ledger never asks a host anything. It is a second opinion, so that
a host's mistake cannot hide itself, and so that a real log is judged just as a simulated run is.

It keeps three accounts.

*Who holds what.* Each `TaskChanged` moves a task between `Member`s. A member's tasks are indexed by
scope, so the cost of an event does not grow with the number of tasks.

*What was delivered.* A job is work that the plan asks for, and a task is an entry on the board; a
task stands for the job that its subject names. A write is credited to the writer's tasks in
progress that cover the file, or failing that to all work that covers it. A completed task with no
credit is *hollow*. A job with no task and no credit is *forgotten*.

*How the Lead ended.* It may have asked the human, given up honestly, or closed, which is to end the
team's last turn in any other way. The first two hand the work back to the human, so nothing more is
owed until the human speaks or the Lead takes the work up again.

When the team is at rest, `outcome_at_rest` reads the outcome off these three.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator
from enum import StrEnum

from msgspec import Struct, field

from ..core import events as ev
from ..core import paths
from ..core.events import LEAD, USER, Purpose, Status, Stop, Task
from ..core.naming import job_named, tasks_named
from .base import Finding, Unjudged, on
from .scope_index import ScopeIndex


class Outcome(StrEnum):
    """How a run ended."""

    DELIVERED = "delivered"  # at rest, with all the work done
    INCOMPLETE = "incomplete"  # at rest with the work called done, but planned writes are missing
    ESCALATED = "escalated"  # at rest, with the work handed back to the human
    STALLED = "stalled"  # at rest, with work owed
    RUNNING = "running"  # not at rest


class Stretch(Struct):
    """A member's moves from one step to another, both included."""

    member: str
    first: int
    last: int

    @classmethod
    def of(cls, call: ev.Called) -> "Stretch":
        """The reply that made a call."""
        return cls(call.actor, call.reply, call.step)


class Member(Struct, eq=False):
    """The Lead or a teammate, with its tasks."""

    spawned: ev.Spawned | None = None
    role: ev.RoleDeclared | None = None
    running: bool = False
    left: bool = False
    is_logged: bool = True  # if not, its calls are unknown
    turn_began: int = 0  # the step
    last_order: int = 0  # the step at which the Lead last wrote to it or interrupted it
    lost_task: ev.TaskChanged | None = None  # taken in this turn, and it was not told
    last_stop: ev.TurnEnded | None = None
    has_read: bool = False
    opaque_command: ev.CommandRan | None = None  # its latest
    owned: dict[str, Task] = {}
    held: dict[str, Task] = {}  # the owned tasks that are in progress
    owned_scopes: ScopeIndex = field(default_factory=ScopeIndex)
    held_scopes: ScopeIndex = field(default_factory=ScopeIndex)
    deliverables: ScopeIndex = field(default_factory=ScopeIndex)  # of the held tasks
    # The same, less the tasks that a write was credited to.
    undelivered: ScopeIndex = field(default_factory=ScopeIndex)

    def gain(self, task: Task, scopes: tuple[str, ...], deliverables: tuple[str, ...]) -> None:
        self.owned[task.id] = task
        self.owned_scopes.add(task.id, scopes)
        if task.status is Status.IN_PROGRESS:
            self.held[task.id] = task
            self.held_scopes.add(task.id, scopes)
            self.deliverables.add(task.id, deliverables)
            self.undelivered.add(task.id, deliverables)

    def lose(self, task_id: str) -> None:
        self.owned.pop(task_id, None)
        self.owned_scopes.discard(task_id)
        if self.held.pop(task_id, None):
            self.held_scopes.discard(task_id)
            self.deliverables.discard(task_id)
            self.undelivered.discard(task_id)

    def task_behind(self, path: str) -> str | None:
        """The held task that a write is for: one that covers the path, or else the oldest."""
        return next(self.held_scopes.covering(path), None) or next(iter(self.held), None)

    @property
    def is_live(self) -> bool:
        """Whether it is running, or stopped in the ordinary way."""
        stopped_badly = self.last_stop is not None and self.last_stop.stop is not Stop.COMPLETED
        return not self.left and (self.running or not stopped_badly)


class Ledger:
    """The team as its events show it. A rule has it as `self.team`."""

    def __init__(
        self, styles: frozenset[str], is_aside: Callable[[str], bool] = paths.is_temporary
    ) -> None:
        self.styles = styles
        self.is_aside = is_aside  # whether a file is no part of the work, so that anyone may write
        self.findings: list[Finding] = []
        self.unjudged: dict[str, Unjudged] = {}  # the first for each rule
        self.declared = ev.TeamDeclared(LEAD)
        self.solo: ev.SoloRequested | None = None
        self.members: defaultdict[str, Member] = defaultdict(Member)
        self.teammates: list[str] = []
        self.available: set[str] = set()  # those that have neither left nor been asked to
        # By a finding's rule and step: the moves that it made pointless.
        self.wasted: defaultdict[tuple[str, int], list[Stretch]] = defaultdict(list)
        self.jobs: dict[str, ev.JobPlanned] = {}  # by name
        self.job_of: dict[str, ev.JobPlanned] = {}  # by task id, as are the next five
        self.tasks: dict[str, Task] = {}  # deleted ones too
        self.terms: dict[str, ev.TaskDeclared] = {}
        self.last_change: dict[str, ev.TaskChanged] = {}
        self.completed: dict[str, ev.TaskChanged] = {}  # stays when the task is deleted
        self.created_at: dict[str, int] = {}  # the step
        self.question: ev.Asked | None = None  # while it is open
        self.ending: ev.Finished | ev.GaveUp | None = None  # the Lead's, until work resumes
        self.last_reply = ""  # the Lead's
        self.last_stop: ev.TurnEnded | None = None  # anyone's
        self.last_news: ev.Event | None = None  # a turn's start or end, mail, or a task's change
        self.sent_at: dict[ev.Mail, int] = {}  # the step
        self._job_scopes = ScopeIndex()  # of job names
        self._credited: set[str | ev.JobPlanned] = set()  # jobs, and ids of tasks that have none
        self._tasks_awaiting = ScopeIndex()  # a write that no held task covers
        self._jobs_awaiting: dict[str, list[ev.JobPlanned]] = {}  # likewise, by scope

    # What rules ask.

    @property
    def gave_up(self) -> bool:
        return isinstance(self.ending, ev.GaveUp)

    @property
    def is_escalated(self) -> bool:
        """Whether the next move is the human's, who was asked or was told of a failure."""
        return self.question is not None or self.gave_up

    @property
    def closing(self) -> ev.TurnEnded | None:
        """For a team at rest: the end of the turn in which the Lead gave its final answer."""
        stop = self.last_stop
        is_answer = stop and stop.actor == LEAD and stop.stop is Stop.COMPLETED
        return stop if is_answer and not self.is_escalated else None

    def charge(self, *stretches: Stretch) -> None:
        """Name the moves that the mistake which was just reported has wasted."""
        finding = self.findings[-1]
        self.wasted[finding.rule, finding.step] += stretches

    def delegates(self) -> set[str]:
        """The teammates that the Lead could give work to.

        One without a log counts only while it runs, since its work may be long over.
        """
        members = self.members
        return {name for name in self.available if members[name].is_logged or members[name].running}

    def scopes(self, task: Task) -> tuple[str, ...]:
        """Where a task may write, by the board or else by the plan."""
        job = self.job_of.get(task.id)
        return task.scopes or (job.scopes + job.scratch if job else ())

    def purpose(self, task_id: str) -> Purpose:
        terms = self.terms.get(task_id)
        return terms.purpose if terms else Purpose.OTHER

    def work_of(self, task_id: str) -> str:
        """One name for all the tasks of a job: the job's, or else the task's own id."""
        job = self.job_of.get(task_id)
        return job.job if job else task_id

    def work_behind(self, write: ev.FileWritten) -> str | None:
        """The work that a write is for: that of the writer's task, or else the plan's."""
        if self.is_aside(write.path):
            return None
        task_id = self.members[write.actor].task_behind(write.path)
        if task_id:
            return self.work_of(task_id)
        return next(self._job_scopes.covering(write.path), None)

    def open_tasks(self) -> list[Task]:
        return [task for task in self.tasks.values() if task.is_open]

    def blockers(self, task_id: str) -> list[str]:
        """The ids that a task waits for, less those that no task has."""
        return [blocker for blocker in self.tasks[task_id].blockers if blocker in self.tasks]

    def open_blockers(self, task: Task) -> list[Task]:
        """The tasks that hold this one up. One that failed or was cancelled still does."""
        known = (self.tasks[blocker] for blocker in task.blockers if blocker in self.tasks)
        gone = (Status.COMPLETED, Status.DELETED)
        return [blocker for blocker in known if blocker.status not in gone]

    def forgotten_jobs(self) -> list[ev.JobPlanned]:
        """Planned work that no task stands for, and that was not done off the board either."""
        covered = {
            job
            for task, job in self.job_of.items()
            if task in self.completed or self.tasks[task].is_open
        }
        return [
            job
            for job in self.jobs.values()
            if job not in covered and not self._was_done_off_board(job)
        ]

    def _was_done_off_board(self, job: ev.JobPlanned) -> bool:
        if job.scopes:
            return job in self._credited
        leaves_no_trace = job.actor == LEAD and not job.reads and not self.declared.has_board
        return self.solo is not None or leaves_no_trace or self.members[job.actor].has_read

    def owed_jobs(self) -> list[ev.JobPlanned]:
        """The forgotten jobs. A final answer vouches for those that were never on the board."""
        if not isinstance(self.ending, ev.Finished):
            return self.forgotten_jobs()
        once_on_board = set(self.job_of.values())
        return [job for job in self.forgotten_jobs() if job in once_on_board]

    def hollow_jobs(self) -> list[ev.JobPlanned]:
        """Jobs that only the final answer vouches for, and whose planned writes are missing."""
        if not isinstance(self.ending, ev.Finished):
            return []
        once_on_board = set(self.job_of.values())
        return [job for job in self.forgotten_jobs() if job.scopes and job not in once_on_board]

    def hollow_tasks(self) -> Iterator[tuple[ev.TaskChanged, ev.CommandRan | None]]:
        """Completions that lack their writes, each with any command that may have made them."""
        for task_id, change in self.completed.items():
            if self.job_of.get(task_id, task_id) in self._credited:
                continue
            scopes = self._deliverables(change.task)
            if scopes and not any("*" in scope for scope in scopes):
                yield change, self.members[change.task.owner or change.actor].opaque_command

    def _deliverables(self, task: Task) -> tuple[str, ...]:
        """Where a task has to write. A job's scratch files are left out."""
        job = self.job_of.get(task.id)
        return job.scopes if job else task.scopes

    def unnoticed_failure(self) -> ev.TurnEnded | None:
        """A teammate's failure that ended the run: with no board or plan, the only sign of debt."""
        stop = self.last_stop
        is_failure = stop and stop.stop is Stop.ERROR and stop.actor != LEAD
        return stop if is_failure and not (self.tasks or self.jobs or self.ending) else None

    def outcome_at_rest(self) -> Outcome:
        if self.is_escalated:
            return Outcome.ESCALATED
        if self.open_tasks() or self.owed_jobs() or self.unnoticed_failure():
            return Outcome.STALLED
        if self.hollow_jobs() or any(command is None for _, command in self.hollow_tasks()):
            return Outcome.INCOMPLETE
        return Outcome.DELIVERED

    # How it keeps up: declarations.

    @on(ev.TeamDeclared)
    def _team_declared(self, event: ev.TeamDeclared) -> None:
        self.declared = event

    @on(ev.SoloRequested)
    def _solo_requested(self, event: ev.SoloRequested) -> None:
        self.solo = event

    @on(ev.RoleDeclared)
    def _role_declared(self, event: ev.RoleDeclared) -> None:
        self.members[event.actor].role = event

    @on(ev.TaskDeclared)
    def _task_declared(self, event: ev.TaskDeclared) -> None:
        self.terms[event.task] = event

    @on(ev.JobPlanned)
    def _job_planned(self, event: ev.JobPlanned) -> None:
        self.jobs[event.job] = event
        self._job_scopes.add(event.job, event.scopes)
        for scope in event.scopes:
            self._jobs_awaiting.setdefault(scope, []).append(event)

    # Members.

    @on(ev.Spawned)
    def _spawned(self, event: ev.Spawned) -> None:
        self.members[event.member].spawned = event
        self.teammates.append(event.member)
        self.available.add(event.member)
        if event.actor == LEAD:
            self.ending = None

    @on(ev.TurnStarted)
    def _turn_started(self, event: ev.TurnStarted) -> None:
        member = self.members[event.actor]
        if member.left and member.spawned:
            self.available.add(event.actor)
        member.running, member.left = True, False
        member.turn_began, member.lost_task = event.step, None
        self.last_news = event

    @on(ev.TurnEnded)
    def _turn_ended(self, event: ev.TurnEnded) -> None:
        member = self.members[event.actor]
        member.running = False
        member.last_stop = self.last_stop = self.last_news = event

    @on(ev.Left)
    def _left(self, event: ev.Left) -> None:
        member = self.members[event.actor]
        member.running, member.left = False, True
        self.available.discard(event.actor)

    @on(ev.Unlogged)
    def _unlogged(self, event: ev.Unlogged) -> None:
        self.members[event.actor].is_logged = False

    @on(ev.Intent.INTERRUPT)
    def _interrupted(self, event: ev.Called) -> None:
        if event.actor == LEAD and event.subject and event.subject in self.members:
            self._ordered(self.members[event.subject], event)

    def _ordered(self, member: Member, order: ev.Event) -> None:
        member.last_order, member.lost_task = order.step, None

    # How the Lead ended.

    @on(ev.Asked)
    def _asked(self, event: ev.Asked) -> None:
        self.question = event

    @on(ev.Finished, ev.GaveUp)
    def _ended(self, event: ev.Finished | ev.GaveUp) -> None:
        if event.actor == LEAD:
            self.ending = event

    @on(ev.Said)
    def _said(self, event: ev.Said) -> None:
        if event.actor == LEAD:
            self.last_reply = event.text

    @on(ev.MailSent)
    def _mail_sent(self, event: ev.MailSent) -> None:
        mail, form = event.mail, event.mail.form
        self.last_news = event
        self.sent_at[mail] = event.step
        if form == "shutdown_request":
            self.available.discard(mail.to)
        elif form == "shutdown_rejected":
            self.available.add(mail.sender)
        if event.actor == LEAD and form != "task_assignment":
            self._ordered(self.members[mail.to], event)
        if event.actor == USER and mail.to == LEAD:
            self.question = self.ending = None
        elif self.ending and event.actor == LEAD and not event.mail.frame:
            # A farewell resumes nothing, but a word about an open task does.
            named = tasks_named(event.mail.text, self.tasks)
            if any(self.tasks[task_id].is_open for task_id in named):
                self.ending = None

    # Work.

    @on(ev.TaskChanged)
    def _task_changed(self, event: ev.TaskChanged) -> None:
        before, task = event.before, event.task
        previous = self.last_change.get(task.id, event)
        self.tasks[task.id], self.last_change[task.id] = task, event
        self.last_news = event
        self.created_at.setdefault(task.id, event.step)
        job = job_named(task.subject, self.jobs) if before is None else None
        if job:
            self.job_of[task.id] = self.jobs[job]
        deliverables = self._deliverables(task)
        if before is None or before.scopes != task.scopes:
            self._tasks_awaiting.discard(task.id)
            self._tasks_awaiting.add(task.id, deliverables)
        if before and before.owner:
            owner = self.members[before.owner]
            owner.lose(task.id)
            is_taken = before.status is Status.IN_PROGRESS and task.owner != before.owner
            if is_taken and task.is_open and event.actor != before.owner and owner.running:
                # The order that set it to work is no word about giving that work up.
                since = max(previous.step, min(owner.turn_began, self.members[LEAD].turn_began))
                owner.lost_task = None if owner.last_order > since else event
        if task.owner:
            self.members[task.owner].gain(task, self.scopes(task), deliverables)
        if task.status is Status.COMPLETED:
            self.completed.setdefault(task.id, event)
        elif task.status is not Status.DELETED:
            self.completed.pop(task.id, None)
        if self.ending and event.actor == LEAD and _hands_out_work(event):
            self.ending = None

    @on(ev.FileWritten, ev.FileDeleted)
    def _file_changed(self, event: ev.FileWritten | ev.FileDeleted) -> None:
        writer = self.members[event.actor]
        if writer.deliverables.covers(event.path):
            self._credit(event.path, writer.undelivered)
            return
        self._credit(event.path, self._tasks_awaiting)
        for scope in (*paths.lineage(event.path), "."):
            self._credited.update(self._jobs_awaiting.pop(scope, ()))

    def _credit(self, path: str, awaiting: ScopeIndex) -> None:
        """Credit the tasks that cover a path. They leave the index, so each is visited once."""
        for task_id in list(awaiting.covering(path)):
            self._credited.add(self.job_of.get(task_id, task_id))
            awaiting.discard(task_id)

    @on(ev.FileRead)
    def _file_read(self, event: ev.FileRead) -> None:
        self.members[event.actor].has_read = True

    @on(ev.CommandRan)
    def _command_ran(self, event: ev.CommandRan) -> None:
        if event.opaque:
            self.members[event.actor].opaque_command = event


def _hands_out_work(change: ev.TaskChanged) -> bool:
    """Whether a task is created, reopened or given to someone, and not just tidied away."""
    before, task = change.before, change.task
    is_new = before is None or not before.is_open
    return task.is_open and (is_new or task.owner is not None)
