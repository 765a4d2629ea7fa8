"""Shrinking: making a failing schedule shorter by playing variants of it.

A variant is a list of moves to imitate, and the jobs to leave out. It takes the place of the best
so far if it still shows the same failure and is simpler.
"""

from collections.abc import Callable, Container, Iterator
from itertools import groupby, pairwise

from ..core.chooser import Option
from ..core.events import LEAD
from ..scenario.run import Run
from .schedule import Runner, Schedule

Variant = tuple[list[Option], tuple[int, ...]]
StoryEnd = Callable[[Run], int | None]
"""The step at which a run has shown the failure that is being shrunk, if it does show it."""


def shrink(
    runner: Runner, failing: Schedule, story_end: StoryEnd, effort: int, *, may_drop_jobs: bool
) -> Schedule:
    """The simplest schedule that `effort` steps of play can find. It is not always minimal."""
    mishaps = set(runner.mishaps)

    def size(schedule: Schedule, end: int) -> tuple[int, ...]:
        moves = schedule.taken
        switches = sum(move.actor != following.actor for move, following in pairwise(moves[:end]))
        injected = sum(move.kind in mishaps for move in moves)
        return end, -len(schedule.dropped), injected, switches, sum(map(bool, schedule.choices))

    passes = [_fewer_faults(mishaps), _postponed_members, _fewer_moves, _fewer_switches]
    if may_drop_jobs:
        passes.insert(0, _fewer_jobs(len(runner.scenario.plan.jobs), mishaps))
    best = failing
    least = size(failing, story_end(failing.run) or 0)
    has_improved = True
    while has_improved:
        has_improved = False
        for variants in passes:
            remaining = variants(best)
            while effort > 0 and (variant := next(remaining, None)):
                candidate = runner.imitate(*variant)
                effort -= candidate.run.steps
                end = None if candidate.run.out_of_steps else story_end(candidate.run)
                if end is not None and size(candidate, end) < least:
                    best, least = candidate, size(candidate, end)
                    has_improved = True
                    remaining = variants(best)
    return best


def _chunks(length: int) -> Iterator[tuple[int, int]]:
    """Halves, then quarters, and so on down to single places; the late ones first."""
    size = length
    while size := size // 2:
        yield from ((start, start + size) for start in reversed(range(0, length, size)))


def _fewer_jobs(total: int, faults: Container[str]) -> Callable[[Schedule], Iterator[Variant]]:
    def variants(schedule: Schedule) -> Iterator[Variant]:
        kept = [place for place in range(total) if place not in schedule.dropped]
        drops = [kept[start:end] for start, end in _chunks(len(kept))]
        all_but_one = [kept[:at] + kept[at + 1 :] for at in range(len(kept)) if len(kept) > 2]
        for more in all_but_one[:16] + drops:
            dropped = tuple(sorted([*schedule.dropped, *more]))
            yield schedule.taken, dropped
            # A smaller plan seldom fits the old order of moves, but its faults may still bite.
            yield (
                [move for move in schedule.taken if move.actor == LEAD or move.kind in faults],
                dropped,
            )

    return variants


def _fewer_faults(faults: Container[str]) -> Callable[[Schedule], Iterator[Variant]]:
    def variants(schedule: Schedule) -> Iterator[Variant]:
        moves = schedule.taken
        for place, move in enumerate(moves):
            if move.kind in faults:
                yield moves[:place] + moves[place + 1 :], schedule.dropped
                # Without the victim's earlier moves, the fault strikes sooner.
                before = [other for other in moves[:place] if other.actor != move.actor]
                yield before + moves[place:], schedule.dropped

    return variants


def _postponed_members(schedule: Schedule) -> Iterator[Variant]:
    yield [], schedule.dropped
    for actor in dict.fromkeys(move.actor for move in schedule.taken):
        yield sorted(schedule.taken, key=lambda move: move.actor == actor), schedule.dropped


def _fewer_moves(schedule: Schedule) -> Iterator[Variant]:
    moves = schedule.taken
    return ((moves[:start] + moves[end:], schedule.dropped) for start, end in _chunks(len(moves)))


def _fewer_switches(schedule: Schedule) -> Iterator[Variant]:
    """Swap two neighbouring stretches, so that one may join its member's other moves."""
    stretches = [list(group) for _, group in groupby(schedule.taken, key=lambda move: move.actor)]
    for at in range(len(stretches) - 1):
        order = [*stretches[:at], stretches[at + 1], stretches[at], *stretches[at + 2 :]]
        yield [move for stretch in order for move in stretch], schedule.dropped
