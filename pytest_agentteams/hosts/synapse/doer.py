"""The reference doer, and the file tools that it shares with the Lead."""

from ...core.agent import Agent, Call, Say, Script
from ...policy.hands import Hands, afresh_each_turn
from ...policy.plan import Job, Plan
from ..dsh.moves import DshMoves

DONE, FAILED, QUESTION = "DONE", "FAILED", "QUESTION"
APPROACH, ANSWER = "Approach: ", "The human says: "
SEPARATOR = "\n---\n"


class HarnessHands(Hands):
    def __init__(self, me: Agent, plan: Plan, practices: frozenset[str]) -> None:
        super().__init__(me, plan, practices)
        self.harness = DshMoves(me)  # only its file moves apply here

    def read(self, path: str) -> Script[str | None]:
        return self.harness.read(path)

    def write(self, path: str, text: str) -> Script[object]:
        return self.harness.write(path, text)

    def run(self, command: str) -> Script[bool]:
        return self.harness.run(command)

    def work(self, job: Job) -> Script[None]:
        if job.search:
            yield from self.harness.search(job.search)
        yield from super().work(job)


class Doer(HarnessHands):
    """Each turn is one launch: it reads the task below the briefing, works, and answers."""

    role = "teammate"

    def play(self) -> Script[None]:
        return afresh_each_turn(self.me, self.session)

    def session(self) -> Script[None]:
        task = self.me.mail[-1].text.split(SEPARATOR, maxsplit=1)[-1]
        lines = task.split("\n")
        job = self.plan.job_for(lines[0]) or self.plan.job_for(task)
        yield Say((yield from self.answer(job, lines)) if job else f"{FAILED}: no such job.")

    def answer(self, job: Job, lines: list[str]) -> Script[str]:
        if skill := self.plan.skills.get(self.me.name):
            yield Call("skill", name=skill)
        if job.question and not any(line.startswith(ANSWER) for line in lines):
            return f"{QUESTION}: {job.question}"
        approach = next((line[len(APPROACH) :] for line in lines if line.startswith(APPROACH)), "")
        if (int(approach) if approach.isdecimal() else 1) <= job.fails:
            return f"{FAILED}: this approach to {job.name} does not work."
        yield from self.work(job)
        if "stay-in-scope" not in self.practices:
            yield from self.edit(self.temptation(job), job)
        return f"{DONE}: {job.name}."
