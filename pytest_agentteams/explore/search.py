"""The search: playing a scenario under many schedules, to find each way in which it fails.

The default schedule goes first, and seeded random choosers take over. The tree of past choices
steers them away from repeats, so a scenario with no more schedules than the budget gets them all.

A failure does not end the search, since a harmless one could hide a deadlock. The first schedule
that shows each is kept. At the end those are shrunk, the worst first, and each gets a replay token.
"""

from collections.abc import Callable, Iterator
from itertools import chain, count, islice
from random import Random

from ..core.chooser import first
from ..errors import InputError
from ..hosts.profile import Profile
from ..scenario.loader import Scenario
from ..scenario.play import LazyCollector
from ..scenario.run import Run, Search
from ..scenario.usercode import SimulatedTime
from . import determinism
from .choosers import random_chooser
from .failures import Failures
from .schedule import Runner, Schedule
from .tally import Tally
from .tokens import Token
from .tree import ChoiceTree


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
    with LazyCollector(), SimulatedTime() as time:
        runner = Runner(scenario, profile, time)
        shown = runner.play(first)
        tally = Tally(shown.run)
        search = tally.search
        schedules = chain([shown], _random_schedules(runner, shown, seed, tally.tree))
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


def _random_schedules(
    runner: Runner, default: Schedule, seed: int, tree: ChoiceTree
) -> Iterator[Schedule]:
    """New ones, while there are any. Each is random for three times the default's length."""
    rng = Random(seed)
    length = len(default.widths)
    fair_from = min(3 * len(default.taken) + 50, runner.scenario.budget // 2)
    for number in count():
        if tree.is_finished:
            return
        choose = random_chooser(rng, number, runner.mishaps, length, fair_from)
        yield runner.play(tree.steering(choose))
