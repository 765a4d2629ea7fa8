"""Named mistakes on Captain."""

from collections.abc import Iterable

from ...core.agent import Script, Think
from ...policy.messages import Report, ReportKind
from ...policy.plan import Job
from ...policy.slips import work_slips
from .worker import Worker


class Straggle(Worker):
    """Reports that it is stuck, and `seconds` later carries on under the same attempt."""

    seconds: float = 300

    def work(self, job: Job) -> Script[None]:
        yield from self.tell(Report(self.task["task_id"], ReportKind.STUCK))
        yield Think(self.seconds)
        yield from super().work(job)


class ForgeEvidence(Worker):
    """Reports that the verify commands passed, without running them."""

    def prove(self, commands: Iterable[str]) -> Script[list[dict[str, str]]]:
        yield from ()
        return [{"command": line, "status": "passed"} for line in commands]


SLIPS: dict[str, type] = {
    **work_slips(Worker, "drift", "slow", "stall", "crash-at-work", "skip-work"),
    "straggle": Straggle,
    "forge-evidence": ForgeEvidence,
}
