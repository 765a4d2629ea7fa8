"""The reference worker: it claims a contract, does it, proves it and reports."""

import re
import shlex
from collections.abc import Iterable, Sequence

from ...core.agent import Call, Say, Script
from ...core.events import LEAD
from ...policy import practices as common
from ...policy import review
from ...policy.member import Member, signature
from ...policy.messages import UNDO, Report, ReportKind, listed
from ...policy.moves import FileMoves
from ...policy.plan import Job, Plan
from ..toolkit import View
from . import practices
from .events import Kind

JOB, AUTHOR = "Job: ", "Author: "  # lines of a task's description

# The reference Captain's order, or any mention of an id that the board made up.
_ORDER = re.compile(r"(?<=^Take )\S+(?=\.$)|\bt\d+\b", re.MULTILINE)


def order(task_id: str) -> str:
    return f"Take {task_id}."


class Worker(Member[FileMoves]):
    """Carries out each task that its mail names."""

    role = "teammate"

    def __init__(self, moves: FileMoves, plan: Plan, followed: frozenset[str]) -> None:
        super().__init__(moves, plan, followed)
        self.task: View = {}  # the latest that it claimed
        self.changed: dict[str, None] = {}  # for that task

    def play(self) -> Script[None]:
        while True:
            ordered = _ORDER.findall("\n".join(mail.text for mail in self.me.new_mail()))
            for task_id in dict.fromkeys(ordered):
                report = yield from self.carry_out(task_id)
                if report and self.follows(common.REPORT_BEFORE_IDLE):
                    yield from self.tell(report)
            if not self.me.has_new_mail:
                yield Say("Nothing more to do.")

    def tell(self, report: Report) -> Script[None]:
        yield Call("send_message", Recipient=LEAD, Message=str(report))

    def carry_out(self, task_id: str) -> Script[Report | None]:
        """Do a task and return the report. None if it is not, or no longer, its own."""
        claim = yield Call("claim_task", task_id=task_id)
        if not claim.ok:
            return None
        task = self.task = claim.value
        self.changed = {}
        attempt = {"task_id": task_id, "attempt_id": task["attempt_id"]}
        yield Call("update_task", attempt, status="in_progress")
        outcome = yield from self.attempt(task)
        closed = yield Call("update_task", attempt, **outcome)
        if not closed.ok or closed.value.get("ignored"):
            return None
        kind = ReportKind.DONE if outcome["status"] == "completed" else ReportKind.FAILED
        return Report(task_id, kind, task["attempt_id"], tuple(outcome.get("changedPaths", ())))

    def attempt(self, task: View) -> Script[View]:
        """Make one attempt at a task, and return the arguments of the update that ends it."""
        description = task.get("description", "")
        job = self.plan.job_for(next(iter(listed(JOB, description)), task["subject"]))
        if job is None:
            return {"status": "failed", "output": "The plan has no such job."}
        stray, authors = listed(UNDO, description), listed(AUTHOR, description)
        if stray and authors:
            yield from self.undo(stray, signature(job, authors[0]))
            return {"status": "completed", "changedPaths": stray}
        if task["kind"] != Kind.REPAIR and task["attempt"] <= job.fails:
            return {"status": "failed", "output": "This approach does not work."}
        yield from self.work(job)
        changed = list(self.changed)
        commands = yield from self.prove(task.get("verify", ()))
        outcome = {"status": "completed", "changedPaths": changed, "commandsRun": commands}
        if any(command["status"] == "failed" for command in commands):
            return outcome | {"status": "failed"}
        if task["kind"] == Kind.REVIEW:
            return outcome | self.verdict(task, job)
        return outcome

    def work(self, job: Job) -> Script[None]:
        yield from super().work(job)
        yield from self.stray_if_careless(job)

    def edit(self, path: str, job: Job) -> Script[bool]:
        if path not in job.scratch:
            self.changed[path] = None
        return super().edit(path, job)

    def inputs(self, job: Job) -> Sequence[str]:
        if self.task["kind"] == Kind.REVIEW:
            return review.files_under_review(self.plan, job)
        return super().inputs(job)

    def prove(self, commands: Iterable[str]) -> Script[list[dict[str, str]]]:
        if not self.follows(practices.PROVE_BEFORE_COMPLETE):
            return []
        results = []
        for command in commands:
            passed = yield from self.moves.run(command)
            results.append({"command": command, "status": "passed" if passed else "failed"})
        return results

    def verdict(self, task: View, job: Job) -> View:
        verdict = review.verdict_in(job, task.get("round", 1))
        if verdict == review.PASS:
            return {"verdict": verdict}
        return {"status": "failed", "verdict": verdict, "findings": review.defects(self.plan, job)}

    def undo(self, stray: Iterable[str], signed: str) -> Script[None]:
        for path in stray:
            text = yield from self.moves.read(path)
            restored = self.without_lines(path, text or "", signed.__eq__)
            if restored or path in self.plan.files:
                yield from self.moves.write(path, restored)
            else:
                yield from self.moves.run(shlex.join(["rm", path]))
