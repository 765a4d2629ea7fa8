"""What the Leads of all hosts share: readiness, counting failures, and what counts as verified."""

from collections import defaultdict
from collections.abc import Hashable, Iterable
from itertools import filterfalse
from typing import Any, Generic, TypeVar

from msgspec import Struct

from ..core.agent import Script
from .member import Member, is_signature, is_work_on
from .plan import Job
from .practices import VERIFY_BEFORE_ACCEPT

MAX_FAILURES = 3
MAX_HANDOVERS = 3

Item = TypeVar("Item", bound=Hashable)


class Readiness(Generic[Item]):
    """Which pieces of work wait for which, and so which can start."""

    def __init__(self) -> None:
        self.blockers: dict[Item, list[Item]] = {}
        self.dependents: defaultdict[Item, list[Item]] = defaultdict(list)
        self.done: set[Item] = set()
        self._unmet: dict[Item, int] = {}  # how many of an item's blockers are not done

    def add(self, item: Item, blockers: Iterable[Item]) -> None:
        self.blockers[item] = []
        self._unmet[item] = 0
        for blocker in blockers:
            self.add_blocker(item, blocker)

    def add_blocker(self, item: Item, blocker: Item) -> None:
        self.blockers[item].append(blocker)
        self.dependents[blocker].append(item)
        self._unmet[item] += blocker not in self.done

    def replace_blocker(self, item: Item, old: Item, new: Item) -> None:
        blockers = self.blockers[item]
        blockers[blockers.index(old)] = new
        self.dependents[old].remove(item)
        self.dependents[new].append(item)
        self._unmet[item] += (old in self.done) - (new in self.done)

    def is_blocked(self, item: Item) -> bool:
        return self._unmet[item] > 0

    def is_ready(self, item: Item) -> bool:
        return not self.is_blocked(item) and item not in self.done

    def finish(self, item: Item) -> list[Item]:
        """Mark an item done, and return those that this makes ready."""
        if item in self.done:
            return []
        self.done.add(item)
        for dependent in self.dependents[item]:
            self._unmet[dependent] -= 1
        return list(filter(self.is_ready, self.dependents[item]))

    def reopen(self, item: Item) -> None:
        self.done.remove(item)
        for dependent in self.dependents[item]:
            self._unmet[dependent] += 1


class Failures:
    """How often each job has failed. After three in a row, the Lead asks the human."""

    def __init__(self) -> None:
        self.total: defaultdict[str, int] = defaultdict(int)
        self._since_asked: defaultdict[str, int] = defaultdict(int)

    def add(self, job: Job) -> None:
        self.total[job.name] += 1
        self._since_asked[job.name] += 1

    def must_ask(self, job: Job) -> bool:
        return self._since_asked.get(job.name, 0) >= MAX_FAILURES

    def forgive(self, job: Job) -> None:
        """The human has said to go on."""
        self._since_asked.pop(job.name, None)


class Stalls(Struct):
    """How far `reassign-stalled-owner` has gone with one task: remind, hand on, do it oneself."""

    reminders: int = 0  # sent to its present worker
    handovers: int = 0

    def may_remind(self, *, models_fail: bool) -> bool:
        """Once is enough to tell a stall, but a model error can strike twice."""
        return self.reminders < (2 if models_fail else 1)

    def hand_on(self) -> None:
        self.reminders = 0
        self.handovers += 1

    @property
    def falls_to_lead(self) -> bool:
        return self.handovers >= MAX_HANDOVERS


class Verifier:
    """The meaning of `verify-before-accept`: some file of the job shows new work on it.

    New work is a new signature of that job, or any change to the lines that are not signatures,
    which is what a real model or a user's own fake leaves. Another job's signature is neither.
    """

    def __init__(self, lead: Member[Any]) -> None:
        self._lead = lead
        self.seen = dict(lead.plan.files)  # each file as the Lead last knew it
        self._signatures: dict[tuple[str, str], int] = defaultdict(int)  # seen, by job and path

    def accepts(self, job: Job, reported: Iterable[str] = ()) -> Script[bool]:
        """Read the job's outputs, and any other files in its scope that were `reported`."""
        if not self._lead.follows(VERIFY_BEFORE_ACCEPT):
            return True
        has_work = not job.writes
        for path in dict.fromkeys([*self._lead.plan.outputs(job), *reported]):
            has_work |= yield from self.inspect(path, job)
        return has_work

    def inspect(self, path: str, job: Job) -> Script[bool]:
        """Read a file. True if it shows work on the job that the Lead has not seen before."""
        text: str | None = yield from self._lead.moves.read(path)
        before = self.seen.pop(path, None)
        if text is None:
            return False
        self.seen[path] = text
        signed_before = self._signatures[job.name, path]
        signed = sum(is_work_on(job, line) for line in text.splitlines())
        self._signatures[job.name, path] = signed
        is_new_and_empty = before is None and not text
        is_edited = _unsigned_lines(text) != _unsigned_lines(before or "")
        return signed > signed_before or is_edited or is_new_and_empty

    def has_seen_signature(self, job: Job) -> bool:
        return any(self._signatures[job.name, path] for path in self._lead.plan.outputs(job))

    def passes_acceptance(self) -> Script[bool]:
        command = self._lead.plan.acceptance
        if not command or not self._lead.follows(VERIFY_BEFORE_ACCEPT):
            return True
        passed: bool = yield from self._lead.moves.run(command)
        return passed


def _unsigned_lines(text: str) -> list[str]:
    return list(filterfalse(is_signature, text.splitlines()))
