"""The few kinds of choice that generators make, so that Hypothesis or a seed can drive them."""

from collections.abc import Callable, Mapping, Sequence
from random import Random
from typing import TypeVar

T = TypeVar("T")


class Draw:
    """A source of choices. Each comes down to `below(n)`, whose 0 gives the simplest outcome."""

    def __init__(self, below: Callable[[int], int]) -> None:
        self.below = below

    @classmethod
    def seeded(cls, seed: int) -> "Draw":
        fraction = Random(seed).random  # the one method that is stable across Python versions
        return cls(lambda bound: int(fraction() * bound))

    def chance(self, percent: int) -> bool:
        return percent > 0 and self.below(100) >= 100 - percent

    def pick(self, options: Sequence[T]) -> T:
        return options[self.below(len(options))]

    def weighted(self, weights: Mapping[T, int]) -> T:
        return self.pick([option for option, weight in weights.items() for _ in range(weight)])

    def some(self, options: Sequence[T], most: int) -> list[T]:
        """Up to `most` of the options, in any order."""
        left = list(options)
        wanted = self.below(min(most, len(left)) + 1)
        return [left.pop(self.below(len(left))) for _ in range(wanted)]

    def insert(self, items: list[T], item: T) -> None:
        items.insert(self.below(len(items) + 1), item)
