"""The Captain's own record of the tasks that it has made, and of which can start."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import dropwhile

from ...core import paths
from ...core.agent import Call, Script
from ...core.graphs import reachable
from ...errors import InputError
from ...policy.plan import Job
from .keys import keys_of
from .worker import JOB


@dataclass(eq=False)
class Entry:
    job: Job
    kind: str
    after: list["Entry"]
    by: str  # the member of the plan that it is meant for
    round: int = 1
    undoes: tuple[str, ...] = ()
    id: str = ""
    assignee: str | None = None  # as on the board; None if it has to be assigned anew
    is_done: bool = False
    messages: int = 0
    reminders: int = 0  # sent to its present worker
    dependents: list[str] = field(default_factory=list)


class Agenda:
    def __init__(self) -> None:
        self.entries: dict[str, Entry] = {}
        self.ready: dict[str, list[Entry]] = {}  # by the member that they are meant for
        self._unmet: dict[str, int] = {}

    def create(self, entry: Entry, subject: str, notes: Iterable[str] = ()) -> Script[Entry]:
        job = entry.job
        made = yield Call(
            "create_task",
            {"assignee": entry.assignee} if entry.assignee else {},
            subject=subject,
            kind=entry.kind,
            description="\n".join([JOB + job.name, *notes]),
            round=entry.round,
            dependencies=[one.id for one in entry.after],
            inScope=list(entry.undoes or (*job.writes, *job.scratch)),
            acceptanceCriteria=[f"{subject} is done"],
            verify=[] if entry.undoes else list(keys_of(job).verify),
        )
        if not made.ok:
            raise InputError(f"the job {job.name!r} cannot be a task: {made.error}")
        entry.id = made.value["task_id"]
        self.entries[entry.id] = entry
        for one in entry.after:
            one.dependents.append(entry.id)
        self._unmet[entry.id] = sum(not one.is_done for one in entry.after)
        if not self._unmet[entry.id]:
            self.offer(entry)
        return entry

    def repoint(self, old: Entry, new: Entry, dependents: Iterable[str]) -> Script[None]:
        """Have tasks wait for `new` in place of `old`. Neither is done."""
        for entry in [self.entries[one] for one in dependents]:
            entry.after = [new if one is old else one for one in entry.after]
            old.dependents.remove(entry.id)
            new.dependents.append(entry.id)
            yield Call("update_task", task_id=entry.id, dependencies=[e.id for e in entry.after])

    def rivals(self, source: Entry, review: Entry) -> list[Entry]:
        """Other jobs' later tasks on the paths of `source`, unless they wait for its review."""
        behind = set(reachable([review.id], lambda one: self.entries[one].dependents))
        return [
            one
            for one in dropwhile(lambda one: one is not source, self.entries.values())
            if one.id not in behind and one.kind != "review" and one.job is not source.job
            if paths.shared(one.job.writes, source.job.writes)
        ]

    def finish(self, entry: Entry) -> list[Entry]:
        """The tasks that this unblocks."""
        entry.is_done = True
        for one in entry.dependents:
            self._unmet[one] -= 1
        return [self.entries[one] for one in entry.dependents if not self._unmet[one]]

    @property
    def is_unfinished(self) -> bool:
        """A failed review is never done, and the task that replaces it is."""
        return any(
            self._unmet[one.id] or not (one.is_done or one.kind == "review")
            for one in self.entries.values()
        )

    def offer(self, entry: Entry) -> None:
        self.ready.setdefault(entry.by, []).append(entry)

    def take(self, by: str) -> Entry:
        entry = self.ready[by].pop(0)
        if not self.ready[by]:
            del self.ready[by]
        return entry
