"""Random choosers. No one of them finds every kind of race, so a search rotates through them.

Only `Random.random` is used, since Python keeps nothing else the same between versions.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Sequence
from random import Random
from typing import NamedTuple

from ..core.chooser import CHOICE, PROCEED, Chooser, Option

STAY = 7 / 8
FAULT_IS_ON = 3 / 4
_FIRST_CHOICE = f"{CHOICE}0"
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
        priority: dict[Option, float] = defaultdict(random)
        demotions = {int(random() * length): -1 - random() for _ in range(depth - 1)}

        def pick(options: Sequence[Option], count: int) -> int:
            nonlocal position
            best, highest = 0, -3.0  # below even a demoted rank
            for index in range(count):
                rank = priority[options[index]]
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


def random_chooser(
    rng: Random, number: int, faults: Sequence[str], length: int, tail: int
) -> Chooser:
    """One run's chooser: a scheduler, a random subset of the faults, and then a fair tail.

    `length` is how many choices a run usually has. From move `tail` on, all are default.
    """
    random = rng.random
    pick = ROTATION[number % len(ROTATION)](rng, length)
    all_faults = frozenset(faults)
    # The first runs have every fault, since most bugs need just one, anywhere.
    is_early = number < len(FAULT_RATES)
    enabled = {fault for fault in faults if is_early or random() < FAULT_IS_ON}
    rate = FAULT_RATES[number % len(FAULT_RATES)]
    usual_chance = rate.per_run / max(length, 4)
    moves_left = tail

    def strike(options: Sequence[Option], count: int) -> int:
        """Perhaps the index of a fault, or else 0. The first `count` options are no faults."""
        chance = usual_chance
        if count == 1:
            is_call = options[0].kind == PROCEED
            chance = rate.per_call if is_call else max(chance, rate.when_alone)
        if random() >= chance:
            return 0
        possible = [at for at, option in enumerate(options) if option.kind in enabled]
        return possible[int(random() * len(possible))] if possible else 0

    def choose(options: Sequence[Option]) -> int:
        nonlocal moves_left
        count = len(options)
        moves_left -= 1
        if count == 1 or moves_left < 0:
            return 0
        if options[0].kind == _FIRST_CHOICE:  # no scheduler's bias suits a script's own choice
            return int(random() * count)
        while options[count - 1].kind in all_faults:  # faults come last, and are never all
            count -= 1
        if enabled and count < len(options) and (fault := strike(options, count)):
            return fault
        return pick(options, count) if count > 1 else 0

    return choose
