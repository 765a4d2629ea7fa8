"""What the Lead and its teammates have in common: practices, and careful changes."""

from collections.abc import Callable

from ..core.agent import Script
from ..core.events import Reason
from .moves import Card, Moves
from .plan import Job, Plan

ATTEMPTS = 4
_SIGNED = " (work by "


def signature(job: Job, author: str) -> str:
    """A line that stands in for real work."""
    return f"{job.name}{_SIGNED}{author})"


def is_work_by(author: str, line: str) -> bool:
    return line.endswith(f"{_SIGNED}{author})")


def is_work_on(job: Job, text: str) -> bool:
    return any(line.startswith(job.name + _SIGNED) for line in text.splitlines())


class Member:
    def __init__(self, moves: Moves, plan: Plan, practices: frozenset[str]) -> None:
        self.moves = moves
        self.me = moves.me
        self.plan = plan
        self.practices = practices

    def play(self) -> Script[None]:
        raise NotImplementedError

    def update(
        self, move: Callable[[Card], Script[Card | Reason]], card: Card
    ) -> Script[Card | Reason]:
        """Change a task, trying again if someone else changed it first."""
        outcome = yield from move(card)
        for _ in range(ATTEMPTS - 1):
            if outcome is not Reason.STALE:
                break
            if "reread-on-stale" in self.practices:
                fresh = yield from self.moves.task(card.id)
                if isinstance(fresh, Reason):
                    return fresh
                card = fresh
            outcome = yield from move(card)
        return outcome

    def rewrite(self, path: str, change: Callable[[str], str]) -> Script[bool]:
        """Change a file, reading it again if someone else changed it first. True if it is new."""
        for _ in range(ATTEMPTS):
            text = yield from self.moves.read(path)
            refusal = yield from self.moves.write(path, change(text or ""))
            if refusal not in (Reason.STALE_FILE, Reason.UNREAD_FILE):
                return text is None and refusal is None
        return False

    def touch(self, path: str, job: Job) -> Script[bool]:
        """Stand in for real work with one more line."""
        line = signature(job, self.me.name)
        return self.rewrite(path, lambda text: "\n".join([*text.splitlines(), line, ""]))
