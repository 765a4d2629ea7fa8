"""Named mistakes on flow-state."""

from ...policy.plan import Job
from ...policy.slips import work_slips
from ..toolkit import View
from .coordinator import Coordinator
from .worker import Worker


class MisspellAssignee(Coordinator):
    """Leaves a letter out of the first assignee that it names."""

    _has_slipped = False

    def task_for(self, job: Job) -> View:
        task = super().task_for(job)
        if "assignee" in task and not self._has_slipped:
            self._has_slipped = True
            task["assignee"] = job.by[:-2] + job.by[-1] if len(job.by) > 1 else ""
        return task


SLIPS: dict[str, type] = {
    **work_slips(Worker, "slow", "crash-at-work", "skip-work"),
    "misspell-assignee": MisspellAssignee,
}
