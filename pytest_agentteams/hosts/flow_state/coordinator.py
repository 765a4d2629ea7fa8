"""The reference coordinator: add what can be added, drain, read the result, and go round again."""

from collections import Counter
from collections.abc import Iterable
from difflib import get_close_matches
from itertools import filterfalse

from ...core.agent import Agent, Ask, Call, Result, Say, Script
from ...core.events import LEAD
from ...policy.plan import Job, Plan
from ..toolkit import View
from . import catalogue as tools
from .roster import AVAILABLE
from .worker import AppHands

MAX_FAILURES = 3


class Coordinator(AppHands):
    """Its notes are by the name of the job."""

    role = "lead"

    def __init__(self, me: Agent, plan: Plan, practices: frozenset[str]) -> None:
        super().__init__(me, plan, practices)
        order = plan.serialised if "disjoint-scopes" in practices else plan.stated
        self.blockers = {
            name: [*order.after[name], job.backs_up] if job.backs_up else order.after[name]
            for name, job in plan.jobs.items()
        }
        self.placed: set[str] = set()  # not to be added: done, on the board or given up
        self.queued: set[str] = set()  # what the next drain should run
        self.done: set[str] = set()
        self.ids: dict[str, str] = {}  # of each job's latest task
        self.failures: Counter[str] = Counter()
        self.pardons: Counter[str] = Counter()  # the failures that the human has heard of
        self.answered: set[str] = set()
        self.paused: list[str] = []
        self.settled: set[str] = set()  # the ids of tasks whose end it has dealt with
        self.is_full = False  # the board will never take another task

    def play(self) -> Script[None]:
        if self.me.was_compacted and (listed := (yield Call(tools.LIST))).ok:
            yield from self.take_stock(listed.value["tasks"], None)
        while True:
            yield from self.fill()
            if self.queued and "run-the-board" in self.practices:
                yield from self.drain()
            elif not (yield from self.consult()):
                break
        yield from self.close()

    # Planning.

    def can_follow(self, job: Job) -> bool:
        """Whether all that it waits for is done, or is for the next drain to run."""
        return self.queued.issuperset(filterfalse(self.done.__contains__, self.blockers[job.name]))

    def fill(self) -> Script[None]:
        for job in self.plan.jobs.values():
            if job.name in self.placed or not self.can_follow(job) or self.is_held(job):
                continue
            if self.plan.solo or self.is_own(job):
                if self.done.issuperset(self.blockers[job.name]) and not self.is_unsettled(job):
                    yield from self.work(job)
                    self.placed.add(job.name)
                    self.done.add(job.name)
            elif not self.is_full and (not job.backs_up or job.backs_up in self.done):
                has_room = yield from self.add(job)
                if not has_room:
                    return

    def is_own(self, job: Job) -> bool:
        """It cannot run a task itself. A job of its own that needs no file goes to anyone."""
        return job.by == LEAD and bool(job.writes or self.plan.inputs(job))

    def is_unsettled(self, job: Job) -> bool:
        return bool(job.question) and job.name not in self.answered

    def is_held(self, job: Job) -> bool:
        waits = "hold-off-board" in self.practices and self.is_unsettled(job)
        return waits or self.is_hopeless(job)

    def is_hopeless(self, job: Job) -> bool:
        failures = self.failures.get(job.name, 0)
        return failures >= MAX_FAILURES and failures - self.pardons[job.name] >= MAX_FAILURES

    def task_for(self, job: Job) -> View:
        task: View = {"goal": job.name}
        if job.by != LEAD:
            task["assignee"] = job.by
        if deps := [name for name in self.blockers[job.name] if name in self.ids]:
            task["deps"] = (
                [*map(self.ids.get, deps)] if "use-returned-ids" in self.practices else deps
            )
        if job.name in self.failures:
            task["input"] = {"failures": self.failures[job.name]}
        return task

    def add(self, job: Job) -> Script[bool]:
        """False if the board has no room for it."""
        task = self.task_for(job)
        added: Result = yield Call(tools.ADD, task)
        if added.error.startswith(tools.UNKNOWN_ASSIGNEE) and "correct-assignee" in self.practices:
            roster = added.error.rpartition(AVAILABLE)[2].split(", ")
            if meant := get_close_matches(task.pop("assignee"), roster, n=1):
                task["assignee"] = meant[0]
            added = yield Call(tools.ADD, task)
        if added.ok:
            self.ids[job.name] = added.value["taskId"]
            self.queued.add(job.name)
            if self.is_unsettled(job):
                self.paused.append(job.name)
                yield Call(tools.BLOCK, taskId=self.ids[job.name], reason=job.question)
        elif added.error in (tools.TOTAL_CAP, tools.ENQUEUED_CAP):
            if "respect-caps" in self.practices:
                self.is_full = added.error == tools.TOTAL_CAP
                return False
            yield Call(tools.ADD, task)
        self.placed.add(job.name)
        return True

    # Reading the board.

    def drain(self) -> Script[None]:
        ran: Result = yield Call(tools.RUN)
        if ran.value["status"] == "blocked" and "cancel-stranded" not in self.practices:
            ran = yield Call(tools.RUN)
        yield from self.take_stock(ran.value["tasks"], ran.value["status"])

    def take_stock(self, rows: Iterable[View], verdict: str | None) -> Script[None]:
        """`verdict` is the status of the drain that gave these rows, if one did."""
        self.queued.clear()
        for row in rows:
            if row["id"] in self.settled or not (job := self.plan.job_for(row["goal"])):
                continue
            self.ids[job.name] = row["id"]
            self.placed.add(job.name)
            status = row["status"]
            could_run = status == "pending" and self.can_follow(job)
            if could_run and verdict is None:
                self.queued.add(job.name)
                continue
            self.settled.add(row["id"])
            if status == "completed":
                yield from self.accept(job)
            elif verdict == "drained" and "read-task-statuses" not in self.practices:
                self.done.add(job.name)
            elif status != "blocked" and "replan-stranded" in self.practices:
                if status == "pending" and "cancel-stranded" in self.practices:
                    yield Call(tools.CANCEL, taskId=row["id"], reason="Stranded.")
                self.retry(job, has_failed=status == "errored" or could_run)

    def accept(self, job: Job) -> Script[None]:
        if (yield from self.accepts(job)):
            self.done.add(job.name)
        else:
            self.retry(job, has_failed=True)

    def retry(self, job: Job, *, has_failed: bool) -> None:
        if job.name not in self.done:
            self.placed.remove(job.name)
            self.failures.update([job.name] * has_failed)

    # The human.

    def consult(self) -> Script[bool]:
        """Ask about whatever stands in the way. False if nothing does."""
        left = [job for job in self.plan.jobs.values() if job.name not in self.done]
        for job in left:
            if job.question and job.name not in self.answered:
                yield Ask(job.question)
                self.answered.add(job.name)
                if job.name in self.paused:
                    self.queued.add(job.name)
                    yield Call(tools.UPDATE, taskId=self.ids[job.name], patch={"status": "pending"})
                return True
            if self.is_hopeless(job):
                yield Ask(f"{job.name} has failed {MAX_FAILURES} times. How should I go on?")
                self.pardons[job.name] = self.failures[job.name]
                return True
        if left and self.is_full:
            yield Ask(f"The board takes no more tasks. Jobs left undone: {len(left)}. What now?")
            return True
        return False

    def close(self) -> Script[None]:
        accepted = self.done | self.queued
        left = [name for name in self.plan.jobs if name not in accepted]
        if not left and not (yield from self.passes_acceptance()):
            yield Ask("The work is done, but the acceptance command fails. What now?")
        yield Say(f"These jobs failed or never ran: {', '.join(left)}." if left else "All done.")
