"""The search: playing a scenario under many schedules, to find each way in which it fails.

The default schedule goes first. If the tree of choices is small, all the others follow, depth
first, and the search is exhaustive. Otherwise seeded random choosers take over.

A failure does not end the search, since a harmless one could hide a deadlock. The first schedule
that shows each is kept. At the end those are shrunk, the worst first, and each gets a replay token.
"""

from collections.abc import Callable, Iterator
from itertools import count, islice
from math import prod
from random import Random

from ..core.chooser import first
from ..errors import InputError
from ..hosts.profile import Profile
from ..scenario.loader import Scenario
from ..scenario.run import Run, Search
from ..scenario.usercode import SimulatedTime
from . import determinism
from .choosers import RandomChooser
from .failures import Failures
from .schedule import Runner, Schedule
from .tally import Tally
from .tokens import Token


def explore(
    scenario: Scenario,
    profile: Profile,
    budget: int,
    seed: int = 0,
    progress: Callable[[int], None] | None = None,
    *,
    shrinks: bool = True,
) -> Run:
    """The worst failing run, or else one that ran out of steps, or else the default one.

    Its `search` has the rest. Without `shrinks`, the caller only wants to know whether anything
    fails, so the first failure does end the search.
    """
    check_budget(budget)
    with SimulatedTime() as time:
        runner = Runner(scenario, profile, time)
        shown = runner.play(first)
        tally = Tally(shown.run, budget)
        search = tally.search
        schedules = _Schedules(runner, shown, budget, seed)
        failures = Failures(runner)
        has_user_code = scenario.has_user_code
        for number, schedule in enumerate(islice(schedules, budget), 1):
            tally.add(schedule)
            is_new_failure = failures.add(schedule, number)
            if has_user_code and (is_new_failure or determinism.is_due(number)):
                culprit = determinism.nondeterminism(runner, schedule)
                if culprit:
                    schedule.run.broken.insert(0, culprit)
                    return tally.close(schedule.run)
            if is_new_failure and not shrinks:
                break
            if schedule.run.out_of_steps and search.capped == 1:
                shown, search.token = schedule, str(Token.of(runner, schedule))
            if progress:
                progress(number)
        search.exhaustive = schedules.is_exhausted and not search.capped
        search.failures = failures.worst_first(shrinks=shrinks)
        if not search.failures:
            return tally.close(shown.run)
        search.token = search.failures[0].token
        return tally.close(search.failures[0].run, is_cut_short=not shrinks)


def check_budget(budget: object) -> None:
    if type(budget) is not int or budget < 1:
        raise InputError(f"explore takes a number of schedules, 1 or more, and not {budget!r}")


def replay(scenario: Scenario, profile: Profile, token: Token) -> Run:
    """Play the one schedule that a token holds."""
    with SimulatedTime() as time:
        run = token.replay(Runner(scenario, profile, time)).run
    run.missing.clear()  # those are owed by a whole search, and not by one schedule
    run.search = Search(1, 1, calls=run.call_count, token=str(token), is_replay=True)
    return run


def random_schedules(runner: Runner, default: Schedule, seed: int) -> Iterator[Schedule]:
    """Endless. Each is random for three times the default's length, and fair from there on."""
    rng = Random(seed)
    length = len(default.widths)
    fair_from = min(3 * len(default.taken) + 50, runner.scenario.budget // 2)
    for number in count():
        yield runner.play(RandomChooser(rng, number, runner.mishaps, length, fair_from))


class _Schedules:
    """The default schedule; then every other one if there are few; then random ones."""

    def __init__(self, runner: Runner, default: Schedule, budget: int, seed: int) -> None:
        self._runner = runner
        self._default = default
        self._budget = budget
        self._seed = seed
        self.is_exhausted = False

    def __iter__(self) -> Iterator[Schedule]:
        schedule = self._default
        # Depth first is a poor way to sample, so it gets a share of the budget, and ends at the
        # first sign that the tree is too large to finish.
        for _ in range(max(1, self._budget * 3 // 4)):
            following = _next_in_order(schedule)
            self.is_exhausted = following is None
            yield schedule
            if following is None:
                return
            if prod(schedule.widths[:64]) > 8 * self._budget:
                break
            schedule = self._runner.repeat(following)
        yield from random_schedules(self._runner, self._default, self._seed)


def _next_in_order(schedule: Schedule) -> list[int] | None:
    """Depth first: the last choice that has an untried option moves on to it."""
    for place in reversed(range(len(schedule.choices))):
        if schedule.choices[place] + 1 < schedule.widths[place]:
            return [*schedule.choices[:place], schedule.choices[place] + 1]
    return None
