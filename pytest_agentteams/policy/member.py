"""What the members of every reference team have in common: practices, and work on files.

Real work is stood in for by one signed line in each file, so that a Lead can tell whose it is.
"""

import shlex
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Generic, TypeVar

from ..core import paths
from ..core.agent import Script, Think
from ..core.events import Reason
from .moves import FileMoves
from .plan import Job, Plan
from .practices import DISJOINT_SCOPES, STAY_IN_SCOPE, Practice

MAX_ATTEMPTS = 4  # at a change that others keep getting in ahead of
_SIGNED = " (work by "

HostMoves = TypeVar("HostMoves", bound=FileMoves)


def signature(job: Job, author: str) -> str:
    return f"{job.name}{_SIGNED}{author})"


def is_signature(line: str) -> bool:
    return _SIGNED in line


def is_work_by(author: str, line: str) -> bool:
    return line.endswith(f"{_SIGNED}{author})")


def is_work_on(job: Job, line: str) -> bool:
    return line.startswith(job.name + _SIGNED)


def as_text(lines: Iterable[str]) -> str:
    return "\n".join([*lines, ""])


class Member(Generic[HostMoves]):
    """A Lead or a worker. It acts only through its host's `moves`."""

    stray_file = "stray.txt"  # where it strays to if the workspace has no other file

    def __init__(self, moves: HostMoves, plan: Plan, practices: frozenset[str]) -> None:
        self.moves = moves
        self.me = moves.me
        self.plan = plan
        self._practices = practices

    def follows(self, practice: Practice) -> bool:
        return practice.name in self._practices

    def job_blockers(self) -> Mapping[str, Sequence[str]]:
        """The jobs that this member, as a Lead, makes each job wait for."""
        return self.plan.serialised if self.follows(DISJOINT_SCOPES) else self.plan.stated

    def work(self, job: Job) -> Script[None]:
        if job.takes:
            yield Think(job.takes)
        if job.search:
            yield from self.moves.search(job.search)
        for path in self.inputs(job):
            yield from self.moves.read(path)
        for path in (*job.scratch, *self.plan.outputs(job)):
            yield from self.edit(path, job)
        yield from self.clear_scratch(job)

    def inputs(self, job: Job) -> Sequence[str]:
        return self.plan.inputs(job)

    def clear_scratch(self, job: Job) -> Script[None]:
        if job.scratch:
            yield from self.moves.run(shlex.join(["rm", *job.scratch]))

    def stray_if_careless(self, job: Job) -> Script[None]:
        if not self.follows(STAY_IN_SCOPE):
            yield from self.edit(self.file_outside(job), job)

    def file_outside(self, job: Job) -> str:
        outside = (path for path in self.plan.files if not paths.within(path, job.writes))
        return next(outside, self.stray_file)

    def edit(self, path: str, job: Job) -> Script[bool]:
        """Add this member's signature to a file. True if that created the file."""
        line = signature(job, self.me.name)
        return self.rewrite(path, lambda text: as_text([*text.splitlines(), line]))

    def rewrite(self, path: str, change: Callable[[str], str]) -> Script[bool]:
        """Change a file, reading it again if someone else changed it first. True if it is new."""
        for _ in range(MAX_ATTEMPTS):
            text = yield from self.moves.read(path)
            refusal = yield from self.moves.write(path, change(text or ""))
            if refusal not in (Reason.STALE_FILE, Reason.UNREAD_FILE):
                return text is None and refusal is None
        return False

    def without_lines(self, path: str, text: str, is_unwanted: Callable[[str], bool]) -> str:
        """A file's text less some lines: the original, to the byte, if nothing else changed."""
        kept = [line for line in text.splitlines() if not is_unwanted(line)]
        original = self.plan.files.get(path, "")
        return original if kept == original.splitlines() else as_text(kept)

    def each_turn(self, session: Callable[[], Script[None]]) -> Script[None]:
        """Start `session` afresh in each turn, since a failed request can end one in mid-script."""
        while True:
            turn, script, result = self.me.turn, session(), None
            while self.me.turn == turn:
                result = yield script.send(result)
