"""Work on files, on a host whose reference team is its own and not the mailbox one."""

import shlex
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence

from ..core import paths
from ..core.agent import Agent, Script, Think
from .member import is_work_on, signature
from .plan import Job, Plan


class Hands(ABC):
    """A host says how to read, write and run. What a job comes to is the same on each."""

    def __init__(self, me: Agent, plan: Plan, practices: frozenset[str]) -> None:
        self.me = me
        self.plan = plan
        self.practices = practices

    @abstractmethod
    def play(self) -> Script[None]: ...

    @abstractmethod
    def read(self, path: str) -> Script[str | None]:
        """None if the file cannot be read."""

    @abstractmethod
    def write(self, path: str, text: str) -> Script[object]: ...

    @abstractmethod
    def run(self, command: str) -> Script[bool]:
        """True if it passes."""

    def work(self, job: Job) -> Script[None]:
        if job.takes:
            yield Think(job.takes)
        for path in self.inputs(job):
            yield from self.read(path)
        for path in (*job.scratch, *self.plan.outputs(job)):
            yield from self.edit(path, job)
        if job.scratch:
            yield from self.remove(job.scratch)

    def inputs(self, job: Job) -> Sequence[str]:
        return self.plan.inputs(job)

    def edit(self, path: str, job: Job) -> Script[None]:
        text = (yield from self.read(path)) or ""
        yield from self.write_lines(path, [*text.splitlines(), signature(job, self.me.name)])

    def write_lines(self, path: str, lines: Iterable[str]) -> Script[object]:
        return self.write(path, "\n".join([*lines, ""]))

    def remove(self, files: Iterable[str]) -> Script[bool]:
        return self.run(shlex.join(["rm", *files]))

    def temptation(self, job: Job) -> str:
        outside = (path for path in self.plan.files if not paths.within(path, job.writes))
        return next(outside, "stray.txt")

    def accepts(self, job: Job) -> Script[bool]:
        """Whether a Lead takes a job for done. One that verifies looks for the work."""
        outputs = self.plan.outputs(job) if "verify-before-accept" in self.practices else ()
        is_real = not outputs
        for path in outputs:
            is_real |= is_work_on(job, (yield from self.read(path)) or "")
        return is_real

    def passes_acceptance(self) -> Script[bool]:
        command = self.plan.acceptance if "verify-before-accept" in self.practices else None
        return not command or (yield from self.run(command))


def afresh_each_turn(me: Agent, session: Callable[[], Script[None]]) -> Script[None]:
    """A failed request ends a session in mid-script, and the next turn starts a new one."""
    while True:
        turn, script, seen = me.turn, session(), None
        while me.turn == turn:
            seen = yield script.send(seen)
