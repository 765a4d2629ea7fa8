"""One schedule of a scenario: playing it, and remembering the choices that made it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from ..core.chooser import SETBACKS, Chooser, Option
from ..core.events import Called, Said
from ..hosts.profile import Profile
from ..rules.protocol.order import OrderExpected
from ..scenario.loader import Scenario
from ..scenario.planfile import declarations
from ..scenario.play import play
from ..scenario.run import Run
from ..scenario.usercode import SimulatedTime


@dataclass
class Schedule:
    """A run, with the choices that made it."""

    run: Run
    taken: list[Option]  # every move, forced ones too
    choices: list[int]  # the index that was picked, wherever there was more than one option
    widths: list[int]  # how many options there were
    dropped: tuple[int, ...] = ()  # the places in the plan of jobs that were left out

    @cached_property
    def story(self) -> list[tuple[int, str, str]]:
        """What each model did. Two plays of one schedule have to agree on it."""
        return [
            (event.step, event.actor, f"{event.tool} {event.args}")
            if isinstance(event, Called)
            else (event.step, event.actor, event.text)
            for event in self.run.events
            if isinstance(event, (Called, Said))
        ]


class Runner:
    """Plays many schedules of one scenario on one host."""

    def __init__(self, scenario: Scenario, profile: Profile, time: SimulatedTime) -> None:
        self.scenario = scenario
        self.profile = profile
        self._time = time
        # The kinds of option that are things going wrong, and not just another order of moves.
        self.mishaps = [fault.name for fault in scenario.faults.kinds]
        if scenario.has_outcomes:
            self.mishaps += SETBACKS

    def play(self, choose: Chooser, dropped: tuple[int, ...] = ()) -> Schedule:
        taken: list[Option] = []
        choices: list[int] = []
        widths: list[int] = []

        def record(options: Sequence[Option]) -> int:
            index = choose(options)
            taken.append(options[index])
            if len(options) > 1:
                choices.append(index)
                widths.append(len(options))
            return index

        scenario = without_jobs(self.scenario, dropped) if dropped else self.scenario
        run = play(scenario, self.profile, record, with_faults=True, time=self._time)
        return Schedule(run, taken, choices, widths, dropped)

    def repeat(self, choices: Sequence[int], dropped: tuple[int, ...] = ()) -> Schedule:
        """Make these choices, and then the default ones. So too for a choice that is not there."""
        remaining = iter(choices)

        def follow(options: Sequence[Option]) -> int:
            index = next(remaining, 0) if len(options) > 1 else 0
            return index if index < len(options) else 0

        return self.play(follow, dropped)

    def imitate(self, moves: Sequence[Option], dropped: tuple[int, ...] = ()) -> Schedule:
        return self.play(imitating(moves), dropped)


def imitating(moves: Sequence[Option]) -> Chooser:
    """Makes the earliest of these moves that is possible, each time, or else the default one."""
    remaining = list(moves)

    def choose(options: Sequence[Option]) -> int:
        for place, move in enumerate(remaining):
            if move in options:
                del remaining[place]
                return options.index(move)
        return 0

    return choose


def without_jobs(scenario: Scenario, dropped: tuple[int, ...]) -> Scenario:
    kept = {
        job.name: job for at, job in enumerate(scenario.plan.jobs.values()) if at not in dropped
    }
    jobs = {
        name: replace(
            job,
            after=tuple(before for before in job.after if before in kept),
            backs_up=job.backs_up if job.backs_up in kept else None,
        )
        for name, job in kept.items()
    }
    plan = replace(scenario.plan, jobs=jobs)
    # What was expected of the whole plan says nothing about a part of it.
    expect = scenario.expect.model_copy(update={"outcome": None, "unchanged": ()})
    orders = [event for event in scenario.declarations if isinstance(event, OrderExpected)]
    declared = [*declarations(plan, scenario.spec), *orders]
    return replace(scenario, plan=plan, declarations=declared, expect=expect)
