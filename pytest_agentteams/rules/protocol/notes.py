"""The events in which the player of a protocol notes what it does, and why."""

from dataclasses import dataclass

from ...core.events import Event
from ..base import CitedLine


@dataclass(slots=True, eq=False)
class Followed(Event):
    """A member fires a rule. What it does from here on, it does because of that."""

    event: str
    place: CitedLine | None  # None for a default
    is_sense: bool = False  # it is improvising


@dataclass(slots=True, eq=False)
class Unanswered(Event):
    """A member meets bad news, and no rule fits."""

    event: str
    task: str | None = None


@dataclass(slots=True, eq=False)
class TakenLiterally(Event):
    """A member with good sense would step in here, and this one will not."""


@dataclass(slots=True, eq=False)
class SpeltCall(Event):
    """The member's next call is as the skill spells it."""

    has_fallback: bool


@dataclass(slots=True, eq=False)
class Reopened(Event):
    """A task is to be done again, on purpose."""

    task: str


@dataclass(slots=True, eq=False)
class Waived(Event):
    """Nobody owes these tasks any more."""

    tasks: tuple[str, ...]


@dataclass(slots=True, eq=False)
class Strayed(Event):
    """A worker has written a file that is outside its task."""

    task: str
    path: str
