"""Random choosers. No one of them finds every kind of race, so a search rotates through them.

Only `Random.random` is used, since Python keeps nothing else the same between versions.
"""

from collections.abc import Callable, Sequence
from random import Random
from typing import NamedTuple

from ..core.chooser import CHOICE, PROCEED, Option

STAY = 7 / 8
FAULT_IS_ON = 3 / 4
Pick = Callable[[Sequence[Option], int], int]
"""Picks among the first so many options."""


def uniform(rng: Random, length: int) -> Pick:
    random = rng.random
    return lambda options, count: int(random() * count)


def sticky(rng: Random, length: int) -> Pick:
    """Mostly lets whoever moved last move again."""
    random, last = rng.random, None

    def pick(options: Sequence[Option], count: int) -> int:
        nonlocal last
        stays = last in options and random() < STAY
        index = options.index(last) if stays else int(random() * count)
        last = options[index]
        return index

    return pick


def pct(depth: int) -> Callable[[Random, int], Pick]:
    """Members get random priorities, and at `depth - 1` random points the mover drops to last.

    This follows Burckhardt et al. (2010), but faults and the fair tail void their bound.
    """

    def start(rng: Random, length: int) -> Pick:
        random, position = rng.random, 0
        priority: dict[Option, float] = {}
        demotions = {int(random() * length): -1 - random() for _ in range(depth - 1)}

        def pick(options: Sequence[Option], count: int) -> int:
            nonlocal position
            best, highest = 0, -3.0
            for index in range(count):
                rank = priority.get(options[index])
                if rank is None:
                    rank = priority[options[index]] = random()
                if rank > highest:
                    best, highest = index, rank
            if position in demotions:
                priority[options[best]] = demotions[position]
            position += 1
            return best

        return pick

    return start


ROTATION = (uniform, pct(1), sticky, pct(2), pct(3))


class FaultRate(NamedTuple):
    """How readily faults strike: in a whole run, at a call or an attempt, and on a lone member."""

    per_run: float
    per_call: float
    when_alone: float


FAULT_RATES = (
    FaultRate(12, 0.6, 0),  # thickly, on the start of the run
    FaultRate(0, 0.35, 0.5),  # when one member alone is awake, and a lost wake is fatal
    FaultRate(2, 0.15, 0),  # evenly
)


class RandomChooser:
    """One run's chooser: a scheduler, a random subset of the faults, and then a fair tail."""

    def __init__(
        self, rng: Random, number: int, faults: Sequence[str], length: int, tail: int
    ) -> None:
        """`length` is how many choices a run usually has. From move `tail` on, all are default."""
        self._random = random = rng.random
        self._pick = ROTATION[number % len(ROTATION)](rng, length)
        self._faults = frozenset(faults)
        # The first runs have every fault, since most bugs need just one, anywhere.
        is_early = number < len(FAULT_RATES)
        self._enabled = {fault for fault in faults if is_early or random() < FAULT_IS_ON}
        self._moves_left = tail
        self._rate = FAULT_RATES[number % len(FAULT_RATES)]
        self._chance = self._rate.per_run / max(length, 4)

    def __call__(self, options: Sequence[Option]) -> int:
        count = len(options)
        self._moves_left -= 1
        if count == 1 or self._moves_left < 0:
            return 0
        if options[0].kind.startswith(CHOICE):  # no scheduler's bias suits a script's own choice
            return int(self._random() * count)
        while options[count - 1].kind in self._faults:  # faults come last, and are never all
            count -= 1
        if self._enabled and count < len(options):
            chance = self._chance
            if count == 1:
                is_call = options[0].kind == PROCEED
                chance = self._rate.per_call if is_call else max(chance, self._rate.when_alone)
            if self._random() < chance:
                enabled = [at for at, option in enumerate(options) if option.kind in self._enabled]
                if enabled:
                    return enabled[int(self._random() * len(enabled))]
        return self._pick(options, count) if count > 1 else 0
