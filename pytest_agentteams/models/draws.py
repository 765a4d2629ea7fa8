"""The choosers of trials, which decide what goes wrong. Members always move in the default order.

A search's choosers draw from one stream of random numbers, so one more move shifts all later draws.
Here each draw is a hash of the seed, the member and how often it has been asked about. Two versions
of a skill thus meet the same mishaps, however differently their models get there.

Cassettes hold only the seed, so a change to these numbers would void every recording.
"""

from collections import Counter
from collections.abc import Sequence
from hashlib import sha256

from ..core.chooser import CHOICE, LASTING_SETBACK, MOVE, PROCEED, SETBACK, Option
from ..core.faults import FAULTS

CHANCE_PER_MOVE = 0.1
CHANCE_PER_ATTEMPT = 0.3  # also for a call that a fault can strike


class Draws:
    """Draws a scenario's faults, and the outcomes that its scripts ask about, from a seed."""

    def __init__(self, seed: int) -> None:
        self._seed = seed
        self._times_asked: Counter[str] = Counter()

    def __call__(self, options: Sequence[Option]) -> int:
        default = options[0]
        if default.kind.startswith(CHOICE):
            return int(self._draw(CHOICE, default.actor) * len(options))
        mishaps = _mishaps_due(options)
        if not mishaps:
            return 0
        chance = CHANCE_PER_ATTEMPT if default.kind == PROCEED else CHANCE_PER_MOVE
        drawn = self._draw(mishaps[0].kind, default.actor)
        if drawn >= chance:
            return 0
        return options.index(mishaps[int(drawn / chance * len(mishaps))])

    def _draw(self, kind: str, actor: str) -> float:
        """A number from 0 up to 1."""
        subject = f"{kind} {actor}"
        self._times_asked[subject] += 1
        digest = sha256(f"{self._seed} {subject} {self._times_asked[subject]}".encode()).digest()
        return int.from_bytes(digest[:6]) / 2**48


def is_mishap(option: Option) -> bool:
    return option.kind in FAULTS or option.kind in (SETBACK, LASTING_SETBACK)


def _mishaps_due(options: Sequence[Option]) -> list[Option]:
    """A member that is queueing for a move meets its faults when its own turn comes."""
    queueing = {option.actor for option in options[1:] if option.kind == MOVE}
    return [option for option in options if is_mishap(option) and option.actor not in queueing]
