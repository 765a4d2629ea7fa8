"""The reference coordinator: add what can be added, drain, read the result, and go round again."""

from collections.abc import Iterable
from difflib import get_close_matches

from ...core.agent import Answer, Ask, Call, Result, Say, Script
from ...core.events import LEAD
from ...policy import practices as common
from ...policy.leading import MAX_FAILURES, Failures, Readiness, Verifier
from ...policy.member import Member
from ...policy.moves import FileMoves
from ...policy.plan import Job, Plan
from ..toolkit import View
from . import catalogue as tools
from . import practices
from .roster import AVAILABLE


class Coordinator:
    """The Lead on this host. Its notes are by the name of the job."""

    role = "lead"

    def __init__(self, moves: FileMoves, plan: Plan, followed: frozenset[str]) -> None:
        self.member = Member(moves, plan, followed)
        self.follows = self.member.follows
        self.me = moves.me
        self.plan = plan
        self.verifier = Verifier(self.member)
        self.failures = Failures()
        self.readiness = Readiness[str]()
        for name, blockers in self.member.job_blockers().items():
            requester = plan.jobs[name].backs_up
            self.readiness.add(name, [*blockers, requester] if requester else blockers)
        self.placed: set[str] = set()  # not to be added: done, on the board or given up
        self.queued: set[str] = set()  # what the next drain should run
        self.ids: dict[str, str] = {}  # of each job's latest task
        self.answered: set[str] = set()  # those whose question the human has answered
        self.paused: list[str] = []  # blocked on the board, to wait for that answer
        self.settled: set[str] = set()  # the ids of tasks whose end it has dealt with
        self.is_full = False  # the board will never take another task

    def play(self) -> Script[None]:
        if self.me.was_compacted:
            listed = yield Call(tools.LIST)
            if listed.ok:
                yield from self.take_stock(listed.value["tasks"], None)
        while True:
            yield from self.fill()
            if self.queued and self.follows(practices.RUN_THE_BOARD):
                yield from self.drain()
            elif not (yield from self.consult()):
                break
        yield from self.close()

    # Planning.

    def can_follow(self, job: Job) -> bool:
        """Whether all that it waits for is done, or is for the next drain to run."""
        blockers = self.readiness.blockers[job.name]
        return all(name in self.readiness.done or name in self.queued for name in blockers)

    def fill(self) -> Script[None]:
        for job in self.plan.jobs.values():
            if job.name in self.placed or not self.can_follow(job) or self.is_held(job):
                continue
            if self.plan.solo or self.is_own(job):
                if self.readiness.is_ready(job.name) and not self.awaits_answer(job):
                    yield from self.member.work(job)
                    self.placed.add(job.name)
                    self.readiness.finish(job.name)
            elif not self.is_full and (not job.backs_up or job.backs_up in self.readiness.done):
                has_room = yield from self.add(job)
                if not has_room:
                    return

    def is_own(self, job: Job) -> bool:
        """It cannot run a task itself. A job of its own that needs no file goes to anyone."""
        return job.by == LEAD and bool(job.writes or self.plan.inputs(job))

    def awaits_answer(self, job: Job) -> bool:
        return bool(job.question) and job.name not in self.answered

    def is_held(self, job: Job) -> bool:
        waits = self.follows(practices.HOLD_OFF_BOARD) and self.awaits_answer(job)
        return waits or self.failures.must_ask(job)

    def task_for(self, job: Job) -> View:
        task: View = {"goal": job.name}
        if job.by != LEAD:
            task["assignee"] = job.by
        blockers = [name for name in self.readiness.blockers[job.name] if name in self.ids]
        if blockers and self.follows(practices.USE_RETURNED_IDS):
            task["deps"] = [self.ids[name] for name in blockers]
        elif blockers:
            task["deps"] = blockers
        if job.name in self.failures.total:
            task["input"] = {"failures": self.failures.total[job.name]}
        return task

    def add(self, job: Job) -> Script[bool]:
        """Put a job on the board. False if there is no room for it."""
        task = self.task_for(job)
        added: Result = yield Call(tools.ADD, task)
        is_misspelt = added.error.startswith(tools.UNKNOWN_ASSIGNEE)
        if is_misspelt and self.follows(practices.CORRECT_ASSIGNEE):
            roster = added.error.rpartition(AVAILABLE)[2].split(", ")
            meant = get_close_matches(task.pop("assignee"), roster, n=1)
            if meant:
                task["assignee"] = meant[0]
            added = yield Call(tools.ADD, task)
        if added.ok:
            self.ids[job.name] = added.value["taskId"]
            self.queued.add(job.name)
            if self.awaits_answer(job):
                self.paused.append(job.name)
                yield Call(tools.BLOCK, taskId=self.ids[job.name], reason=job.question)
        elif added.error in (tools.TOTAL_CAP, tools.ENQUEUED_CAP):
            if self.follows(common.RESPECT_CAPS):
                self.is_full = added.error == tools.TOTAL_CAP
                return False
            yield Call(tools.ADD, task)
        self.placed.add(job.name)
        return True

    # Reading the board.

    def drain(self) -> Script[None]:
        ran: Result = yield Call(tools.RUN)
        if ran.value["status"] == "blocked" and not self.follows(practices.CANCEL_STRANDED):
            ran = yield Call(tools.RUN)
        yield from self.take_stock(ran.value["tasks"], ran.value["status"])

    def take_stock(self, rows: Iterable[View], verdict: str | None) -> Script[None]:
        """Act on how each task stands. `verdict` is the status of the drain, if there was one."""
        self.queued.clear()
        for row in rows:
            if row["id"] in self.settled:
                continue
            job = self.plan.job_for(row["goal"])
            if job is None:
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
            elif verdict == "drained" and not self.follows(practices.READ_TASK_STATUSES):
                self.readiness.finish(job.name)
            elif status != "blocked" and self.follows(common.REPLAN_STRANDED):
                if status == "pending" and self.follows(practices.CANCEL_STRANDED):
                    yield Call(tools.CANCEL, taskId=row["id"], reason="Stranded.")
                self.retry(job, has_failed=status == "errored" or could_run)

    def accept(self, job: Job) -> Script[None]:
        if (yield from self.verifier.accepts(job)):
            self.readiness.finish(job.name)
        else:
            self.retry(job, has_failed=True)

    def retry(self, job: Job, *, has_failed: bool) -> None:
        if job.name not in self.readiness.done:
            self.placed.remove(job.name)
            if has_failed:
                self.failures.add(job)

    # The human.

    def consult(self) -> Script[bool]:
        """Ask about whatever stands in the way. False if nothing does."""
        left = [job for job in self.plan.jobs.values() if job.name not in self.readiness.done]
        for job in left:
            if job.question and self.awaits_answer(job):
                yield Ask(job.question)
                self.answered.add(job.name)
                if job.name in self.paused:
                    self.queued.add(job.name)
                    yield Call(tools.UPDATE, taskId=self.ids[job.name], patch={"status": "pending"})
                return True
            if self.failures.must_ask(job):
                yield Ask(f"{job.name} has failed {MAX_FAILURES} times. How should I go on?")
                self.failures.forgive(job)
                return True
        if left and self.is_full:
            yield Ask(f"The board takes no more tasks. Jobs left undone: {len(left)}. What now?")
            return True
        return False

    def close(self) -> Script[None]:
        accepted = self.readiness.done | self.queued
        left = [name for name in self.plan.jobs if name not in accepted]
        if not left and not (yield from self.verifier.passes_acceptance()):
            yield Ask("The work is done, but the acceptance command fails. What now?")
        if left:
            yield Say(f"These jobs failed or never ran: {', '.join(left)}.")
        else:
            yield Answer("All done.")
