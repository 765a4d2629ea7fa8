"""Plays a scenario on a host."""

from __future__ import annotations

import gc
from collections.abc import Iterator
from contextlib import nullcontext

from ..core.agent import Agent, Script
from ..core.chooser import Chooser, first
from ..core.events import Asked
from ..core.faults import NO_FAULTS
from ..core.host import Host
from ..core.simulator import Simulator
from ..hosts.profile import Profile
from ..policy.review import ApprovalConfig, shows_plan
from .loader import Scenario
from .run import Run
from .steps import play_steps
from .usercode import SimulatedTime

_GARBAGE_INTERVAL = 20_000  # new objects between collections; Python's default is 700


class LazyCollector:
    """While it is entered, Python seldom looks for cycles of garbage.

    A run keeps its events and forms few cycles, so by default each would be scanned for nothing.
    """

    def __enter__(self) -> None:
        self._usual = gc.get_threshold()
        if 0 < self._usual[0] < _GARBAGE_INTERVAL:
            gc.set_threshold(_GARBAGE_INTERVAL)

    def __exit__(self, *error: object) -> None:
        gc.set_threshold(*self._usual)


def play(
    scenario: Scenario,
    profile: Profile,
    choose: Chooser = first,
    *,
    with_faults: bool = False,
    time: SimulatedTime | None = None,
) -> Run:
    """Steps are exact, so they leave nothing to `choose`. Many plays can share one `time`."""
    with LazyCollector():
        if scenario.spec.steps:
            host = stage(scenario, profile)
            return Run(scenario, profile, host, broken_steps=play_steps(scenario, host))
        with nullcontext(time) if time else SimulatedTime() as time:
            return _play_plan(scenario, profile, choose, with_faults, time)


def _play_plan(
    scenario: Scenario, profile: Profile, choose: Chooser, with_faults: bool, time: SimulatedTime
) -> Run:
    host, plan, keep = stage(scenario, profile, choose), scenario.plan, time.keep

    def cast(me: Agent) -> Script[None]:
        part = scenario.part_of(me.name)
        return keep(part.model, me) if part.model else scenario.scripted(profile, part, me)

    faults = scenario.faults if with_faults else NO_FAULTS
    simulator = Simulator(
        host,
        cast,
        budget=scenario.budget,
        answers=human_answers(scenario, profile, host),
        faults=faults,
    )
    is_over = simulator.run(plan.request)
    return Run(scenario, profile, host, out_of_steps=not is_over)


def human_answers(scenario: Scenario, profile: Profile, host: Host) -> Iterator[str]:
    """The human's replies: `config.approval` to the Lead's plan, and `answers` to all else."""
    config = scenario.setup.config.get(profile.name)
    answers = list(scenario.spec.answers)
    while True:
        asked = next(event for event in reversed(host.trace.events) if isinstance(event, Asked))
        if isinstance(config, ApprovalConfig) and shows_plan(asked.question):
            yield config.approval
        elif answers:
            yield answers.pop(0)
        else:
            return


def stage(scenario: Scenario, profile: Profile, choose: Chooser = first) -> Host:
    """A host on which the scenario's plan and roles are declared, and nothing has moved yet."""
    host = profile.build(scenario.setup, choose)
    host.trace.events += scenario.declarations
    return host
