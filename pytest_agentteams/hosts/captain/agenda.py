"""The Captain's own record of the tasks that it has made, and of which can start."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import dropwhile

from ...core import paths
from ...core.agent import Call, Script
from ...core.graphs import reachable
from ...errors import InputError
from ...policy.leading import Readiness, Stalls
from ...policy.plan import Job
from .events import Kind
from .keys import ContractKeys
from .worker import JOB


@dataclass(eq=False)
class AgendaItem:
    """One task. A job has several if it is repaired, reviewed again, reverted or redone."""

    job: Job
    kind: Kind
    by: str  # the member of the plan that it is meant for
    round: int = 1
    undoes: tuple[str, ...] = ()  # the stray files that it puts back
    id: str = ""
    assignee: str | None = None  # as on the board; None if it has to be assigned anew
    messages: int = 0  # sent about it
    stalls: Stalls = field(default_factory=Stalls)


class Agenda:
    """Makes tasks on the board, and queues those that can start."""

    def __init__(self) -> None:
        self.items: dict[str, AgendaItem] = {}  # by task id, as are the items of `readiness`
        self.readiness = Readiness[str]()
        self.ready: dict[str, list[AgendaItem]] = {}  # by the member that they are meant for

    def create(
        self, item: AgendaItem, subject: str, after: Iterable[AgendaItem], notes: Iterable[str] = ()
    ) -> Script[None]:
        job, blockers = item.job, [blocker.id for blocker in after]
        made = yield Call(
            "create_task",
            {"assignee": item.assignee} if item.assignee else {},
            subject=subject,
            kind=item.kind.value,
            description="\n".join([JOB + job.name, *notes]),
            round=item.round,
            dependencies=blockers,
            inScope=list(item.undoes or (*job.writes, *job.scratch)),
            acceptanceCriteria=[f"{subject} is done"],
            verify=[] if item.undoes else list(job.keys(ContractKeys).verify),
        )
        if not made.ok:
            raise InputError(f"the job {job.name!r} cannot be a task: {made.error}")
        item.id = made.value["task_id"]
        self.items[item.id] = item
        self.readiness.add(item.id, blockers)
        if self.readiness.is_ready(item.id):
            self.offer(item)

    def waiting_for(self, item: AgendaItem) -> list[str]:
        return list(self.readiness.dependents[item.id])

    def repoint(self, old: AgendaItem, new: AgendaItem, tasks: Iterable[str]) -> Script[None]:
        """Have tasks wait for `new` in place of `old`."""
        for task in tasks:
            self.readiness.replace_blocker(task, old.id, new.id)
            blockers = list(self.readiness.blockers[task])
            yield Call("update_task", task_id=task, dependencies=blockers)

    def later_on_paths_of(self, source: AgendaItem, review: AgendaItem) -> list[AgendaItem]:
        """Other jobs' later tasks on the paths of `source`, unless they wait for its review."""
        behind = set(reachable([review.id], self.readiness.dependents.__getitem__))
        later = dropwhile(lambda item: item is not source, self.items.values())
        return [
            item
            for item in later
            if item.id not in behind and item.kind is not Kind.REVIEW and item.job is not source.job
            if paths.shared(item.job.writes, source.job.writes)
        ]

    def finish(self, item: AgendaItem) -> list[AgendaItem]:
        """Mark a task done, and return those that this unblocks."""
        return [self.items[task] for task in self.readiness.finish(item.id)]

    @property
    def is_unfinished(self) -> bool:
        """A failed review is never done, and the task that replaces it is."""
        return any(
            self.readiness.is_blocked(task)
            or (task not in self.readiness.done and item.kind is not Kind.REVIEW)
            for task, item in self.items.items()
        )

    def offer(self, item: AgendaItem) -> None:
        self.ready.setdefault(item.by, []).append(item)

    def take(self, by: str) -> None:
        self.ready[by].pop(0)
        if not self.ready[by]:
            del self.ready[by]
