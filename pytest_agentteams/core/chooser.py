"""The chooser: the single source of every decision in a run.

Whatever a real team leaves to chance is offered to it as a list of options: who moves next, when
mail lands, whether a fault strikes, and how a piece of work turns out.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple


class Option(NamedTuple):
    """Something that could happen next: a member's move, a timer, a fault or one side of a race."""

    kind: str
    actor: str


MOVE = "move"
PROCEED = "proceed"  # a call or an attempt goes ahead, and nothing goes wrong with it
CHOICE = "choice "  # followed by the place of one option of a script's `Choose`
SETBACK = "setback"  # an attempt goes badly, this once
LASTING_SETBACK = "lasting-setback"  # it goes badly now and every time that it is repeated
SETBACKS = (SETBACK, LASTING_SETBACK)

Chooser = Callable[[Sequence[Option]], int]
"""Picks an option by index. The first is always the ordinary, fair choice; faults come last."""


def first(options: Sequence[Option]) -> int:
    """The default schedule: whoever has waited longest moves, and nothing goes wrong."""
    return 0
