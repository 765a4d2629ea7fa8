"""Says who plays each member, and builds that member."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cache
from typing import Any

from ..core.agent import Agent, Model, Script
from ..core.events import LEAD
from .mailbox.lead import Lead
from .mailbox.teammate import Teammate
from .moves import FileMoves
from .plan import Plan
from .practices import REFERENCE
from .slips import SLIPS


@dataclass(frozen=True)
class Part:
    """How one member plays: as the reference, with these practices and slips, or as a `model`."""

    practices: frozenset[str] = REFERENCE
    slips: tuple[str, ...] = ()
    settings: Mapping[str, object] = field(default_factory=dict)  # of the slips
    model: Model | None = None  # a user's own script


@dataclass(frozen=True)
class ReferenceTeam:
    """The classes that play on one host. Calling it gives a member's script.

    Each class is built from `(moves, plan, practices)` and has `play()`. A slip is a subclass of
    one of them. The defaults are the team of a host with mailboxes and a board.
    """

    moves: Callable[[Agent], FileMoves]
    lead: type = Lead
    worker: type = Teammate
    slips: Mapping[str, type] = field(default_factory=lambda: SLIPS, hash=False)

    def __call__(self, plan: Plan, part: Part, me: Agent) -> Script[None]:
        role = self.lead if me.name == LEAD else self.worker
        if part.slips:
            role = _mixed(*(self.slips[name] for name in part.slips))
        member: Any = role(self.moves(me), plan, part.practices)
        for name, value in part.settings.items():
            setattr(member, name, value)
        script: Script[None] = member.play()
        return script


@cache
def _mixed(*slips: type) -> type:
    return type("Fake", slips, {})
