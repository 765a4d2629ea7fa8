"""The reference doer."""

from dataclasses import replace

from ...core.agent import Say, Script
from ...policy.member import Member
from ...policy.messages import listed, number_after
from ...policy.moves import Moves
from ...policy.plan import Job

DONE, FAILED, QUESTION = "DONE", "FAILED", "QUESTION"
APPROACH, ANSWER = "Approach: ", "The human says: "
SEPARATOR = "\n---\n"


class HarnessMember(Member[Moves]):
    """The Lead or a doer at work. On this host, a member searches before all else."""

    def work(self, job: Job) -> Script[None]:
        if job.search:
            yield from self.moves.search(job.search)
        yield from super().work(replace(job, search=None))


class Doer(HarnessMember):
    """Each turn is one launch: it reads the task below the briefing, works, and answers."""

    role = "teammate"

    def play(self) -> Script[None]:
        return self.each_turn(self.session)

    def session(self) -> Script[None]:
        task = self.me.mail[-1].text.split(SEPARATOR, maxsplit=1)[-1]
        headline = task.partition("\n")[0]
        job = self.plan.job_for(headline) or self.plan.job_for(task)
        if job is None:
            yield Say(f"{FAILED}: no such job.")
        else:
            answer = yield from self.answer(job, task)
            yield Say(answer)

    def answer(self, job: Job, task: str) -> Script[str]:
        if self.me.name in self.plan.skills:
            yield from self.moves.load_skill(self.plan.skills[self.me.name])
        if job.question and not listed(ANSWER, task):
            return f"{QUESTION}: {job.question}"
        approach = number_after(APPROACH, task) or 1
        if approach <= job.fails:
            return f"{FAILED}: this approach to {job.name} does not work."
        yield from self.work(job)
        yield from self.stray_if_careless(job)
        return f"{DONE}: {job.name}."
