"""The reference worker: it claims a contract, does it, proves it and reports."""

import re
from collections.abc import Iterable, Sequence

from ...core import paths
from ...core.agent import Agent, Call, Say, Script
from ...core.events import LEAD
from ...policy.hands import Hands
from ...policy.member import signature
from ...policy.messages import UNDO, Report, Word, listed
from ...policy.plan import Job, Plan
from ..toolkit import View
from .keys import Finding, keys_of, writers_before

JOB, AUTHOR = "Job: ", "Author: "  # lines of a task's description

# The reference Captain's order, or any mention of an id that the board made up.
_ORDER = re.compile(r"(?<=^Take )\S+(?=\.$)|\bt\d+\b", re.MULTILINE)


def order(task_id: str) -> str:
    return f"Take {task_id}."


class Worker(Hands):
    role = "teammate"

    def __init__(self, me: Agent, plan: Plan, practices: frozenset[str]) -> None:
        super().__init__(me, plan, practices)
        self.task: View = {}  # the latest that it claimed
        self.changed: dict[str, None] = {}  # for that task

    def play(self) -> Script[None]:
        while True:
            ordered = [one for mail in self.me.new_mail() for one in _ORDER.findall(mail.text)]
            for task_id in dict.fromkeys(ordered):
                report = yield from self.carry_out(task_id)
                if report and "report-before-idle" in self.practices:
                    yield from self.tell(report)
            if not self.me.has_new_mail:
                yield Say("Nothing more to do.")

    def tell(self, report: Report) -> Script[None]:
        yield Call("send_message", Recipient=LEAD, Message=str(report))

    def carry_out(self, task_id: str) -> Script[Report | None]:
        """None if the task is not, or no longer, its own."""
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
        word = Word.DONE if outcome["status"] == "completed" else Word.FAILED
        return Report(task_id, word, task["attempt_id"], tuple(outcome.get("changedPaths", ())))

    def attempt(self, task: View) -> Script[View]:
        """The arguments of the update that ends it."""
        description = task.get("description", "")
        job = self.plan.job_for(next(iter(listed(JOB, description)), task["subject"]))
        if job is None:
            return {"status": "failed", "output": "The plan has no such job."}
        if (stray := listed(UNDO, description)) and (authors := listed(AUTHOR, description)):
            yield from self.undo(stray, signature(job, authors[0]))
            return {"status": "completed", "changedPaths": stray}
        if task["kind"] != "repair" and task["attempt"] <= job.fails:
            return {"status": "failed", "output": "This approach does not work."}
        yield from self.work(job)
        changed = list(self.changed)
        commands = yield from self.prove(task.get("verify", ()))
        outcome = {"status": "completed", "changedPaths": changed, "commandsRun": commands}
        if any(one["status"] == "failed" for one in commands):
            return outcome | {"status": "failed"}
        return outcome | self.verdict(task, job) if task["kind"] == "review" else outcome

    def work(self, job: Job) -> Script[None]:
        yield from super().work(job)
        if "stay-in-scope" not in self.practices:
            yield from self.edit(self.temptation(job), job)

    def edit(self, path: str, job: Job) -> Script[None]:
        if path not in job.scratch:
            self.changed[path] = None
        return super().edit(path, job)

    def inputs(self, job: Job) -> Sequence[str]:
        return self.reviewed(job) if self.task["kind"] == "review" else super().inputs(job)

    def reviewed(self, job: Job) -> Sequence[str]:
        if job.reads:
            return self.plan.inputs(job)
        writers = writers_before(self.plan, job)
        return self.plan.inputs(job) or next(map(self.plan.outputs, writers), ())

    def prove(self, commands: Iterable[str]) -> Script[list[dict[str, str]]]:
        results = []
        for line in commands if "prove-before-complete" in self.practices else ():
            passed = yield from self.run(line)
            results.append({"command": line, "status": "passed" if passed else "failed"})
        return results

    def verdict(self, task: View, job: Job) -> View:
        keys = keys_of(job)
        verdict = (keys.verdicts[: task.get("round", 1)] or ("pass",))[-1]
        if verdict == "pass":
            return {"verdict": verdict}
        place = {"file": next(iter(self.reviewed(job)), ".")}
        findings = [
            place | one.model_dump(exclude_none=True) for one in keys.findings or [Finding()]
        ]
        return {"status": "failed", "verdict": verdict, "findings": findings}

    def undo(self, stray: Iterable[str], line: str) -> Script[None]:
        for path in stray:
            text = (yield from self.read(path)) or ""
            kept = [one for one in text.splitlines() if one != line]
            original = self.plan.files.get(path)
            if original is None and not kept:
                yield from self.remove([path])
            elif original is not None and kept == original.splitlines():
                yield from self.write(path, original)
            else:
                yield from self.write_lines(path, kept)

    def read(self, path: str) -> Script[str | None]:
        text: str | None = (yield Call("view_file", AbsolutePath=paths.absolute(path))).value
        return text

    def write(self, path: str, text: str) -> Script[None]:
        target = paths.absolute(path)
        yield Call("write_to_file", TargetFile=target, CodeContent=text, Overwrite=True)

    def run(self, command: str) -> Script[bool]:
        ran = yield Call("run_command", CommandLine=command)
        return bool(ran.ok and ran.value["exitCode"] == 0)
