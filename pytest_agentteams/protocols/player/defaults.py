"""What a member does about an event for which its protocol has no rule."""

from ...core.events import LEAD
from ..model import Move, Reaction, When
from ..vocabulary import DONE, TEAMMATE

OWN_TASK = "own task"  # an event of the Lead: a task that it is to do itself is ready


def _default(role: str, events: str, moves: str, **more: object) -> Reaction:
    whens = tuple(When(name) for name in events.split(", "))
    return Reaction(role, whens, _moves(moves), **more)  # type: ignore[arg-type]


def _moves(text: str) -> tuple[Move, ...]:
    return tuple(Move(*move.split()) for move in text.split(", "))  # type: ignore[arg-type]


HABITS = (
    _default(TEAMMATE, "ready", "claim, work"),
    _default(TEAMMATE, "done, approved", f"complete, tell lead {DONE}"),
    _default(TEAMMATE, "failed", "tell lead FAILED"),
    _default(TEAMMATE, "rejected", "tell lead REJECTED"),
    _default(LEAD, OWN_TASK, "claim, work"),
    _default(LEAD, "done", "complete"),
    _default(LEAD, "no", "give-up"),
)
"""What every model does."""

FINISH = _default(LEAD, "all done", "finish")
"""One more habit, for a protocol in which no rule says `finish`."""

_TWICE = {"condition": "owed", "limit": 2, "past_limit": _moves("give-up")}
SENSE = (
    _default(LEAD, "error", "order sender", **_TWICE),
    _default(LEAD, "quiet", "order owner", **_TWICE),
    _default(LEAD, "quiet", "finish", condition="owed", is_negated=True),
    _default(LEAD, "stale", "retry"),
    _default(TEAMMATE, "stale", "retry"),
)
"""What a sensible model improvises while it is awake, and a literal one does not."""
