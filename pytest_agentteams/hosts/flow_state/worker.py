"""The reference agent, which the board runs once for each task."""

from collections.abc import Mapping

from ...core.agent import Call, Crash, Say, Script
from ...core.events import LEAD
from ...policy.member import Member
from ...policy.moves import FileMoves
from ...policy.plan import Job
from .catalogue import ADD


class Worker(Member[FileMoves]):
    """Does the job that its task names, and adds the tasks of its backups."""

    role = "teammate"

    def play(self) -> Script[None]:
        return self.each_turn(self.take_task)

    def take_task(self) -> Script[None]:
        mail = self.me.mail[-1]
        job, brief = self.plan.job_for(mail.text), mail.frame
        if job and brief:
            given = brief.get("input")
            failures = given.get("failures", 0) if isinstance(given, Mapping) else 0
            if failures < job.fails:
                yield Crash()
            yield from self.work(job)
            yield from self.add_backups(job, brief["taskId"])
        yield Say("Done.")

    def add_backups(self, job: Job, task_id: str) -> Script[None]:
        """Those that wait for anything else, or that it cannot add, are left to the coordinator."""
        for backup in self.plan.backups.get(job.name, ()):
            waits_for = set(self.plan.serialised[backup.name])
            if waits_for <= {job.name} and backup.by != LEAD and not backup.question:
                added = yield Call(ADD, goal=backup.name, assignee=backup.by, deps=[task_id])
                if not added.ok:
                    return
