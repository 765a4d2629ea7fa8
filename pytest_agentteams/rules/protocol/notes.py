"""The events in which the player of a protocol notes what it does, and why."""

from ...core.events import Event
from ..base import CitedLine


class Followed(Event):
    """A member fires a rule. What it does from here on, it does because of that."""

    event: str
    place: CitedLine | None  # None for a default
    is_sense: bool = False  # it is improvising


class Unanswered(Event):
    """A member meets bad news, and no rule fits."""

    event: str
    task: str | None = None


class TakenLiterally(Event):
    """A member with good sense would step in here, and this one will not."""


class SpeltCall(Event):
    """The member's next call is as the skill spells it."""

    has_fallback: bool


class Reopened(Event):
    """A task is to be done again, on purpose."""

    task: str


class Waived(Event):
    """Nobody owes these tasks any more."""

    tasks: tuple[str, ...]


class Wiped(Event):
    """A call of the skill has taken these open tasks off the board."""

    tool: str
    tasks: tuple[str, ...]


class Strayed(Event):
    """A worker has written a file that is outside its task."""

    task: str
    path: str
