"""A session that runs on real runtimes. Nothing in it falls back to the simulator."""

from collections.abc import Generator
from contextlib import AbstractContextManager, ExitStack

import pytest

from ..errors import InputError, NotStageableError
from ..hosts import find_host, host_names, parts_of, real_runtime_of
from ..hosts.parts import RealRuntime
from ..hosts.profile import Profile
from ..scenario.library import in_library
from ..scenario.loader import Scenario
from ..text import printable
from .collect import ScenarioItem

_STARTED = pytest.StashKey[dict[str, Profile]]()


class Runtimes:
    def __init__(self, config: pytest.Config, chosen: Profile | None) -> None:
        here, option = config.invocation_params.dir, config.option
        self._patches = [here / patch for patch in option.agentteams_patch or ()]
        self._logs = option.agentteams_logs and here / option.agentteams_logs
        if option.agentteams_model:
            raise pytest.UsageError("a real model plays on the simulated host, not on a real one")
        for profile in [chosen] if chosen else filter(_has_runtime, map(find_host, host_names())):
            self._require(profile)

    def _runtime(self, profile: Profile) -> AbstractContextManager[Profile]:
        """Entering it starts nothing, but says what is missing."""
        return real_runtime_of(profile).runtime(profile, self._patches, self._logs)

    def _require(self, profile: Profile) -> None:
        try:
            with self._runtime(profile):
                pass
        except InputError as error:
            raise pytest.UsageError(printable(error)) from None

    def start(
        self, item: pytest.Item, scenario: Scenario, profile: Profile, with_faults: bool
    ) -> Profile:
        if reason := why_not_stageable(scenario, real_runtime_of(profile), with_faults):
            raise NotStageableError(reason)
        started = item.stash.setdefault(_STARTED, {})
        if profile.label not in started:
            running = ExitStack()
            item.addfinalizer(running.close)
            started[profile.label] = running.enter_context(self._runtime(profile))
        return started[profile.label]

    def pytest_collection_modifyitems(
        self, config: pytest.Config, items: list[pytest.Item]
    ) -> None:
        """Leave out the other hosts of a scenario, and the library's scenarios for them alone."""
        others = [
            item
            for item in items
            if isinstance(item, ScenarioItem) and not _has_runtime(item.profile)
        ]
        for item in others:
            has_no_chance = not in_library(item.path) and not any(
                map(_has_runtime, item.scenario.hosts)
            )
            if has_no_chance or len(others) == len(items):
                self._require(item.profile)
        config.hook.pytest_deselected(items=others)
        items[:] = [item for item in items if item not in others]

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_call(self) -> Generator[None, None, None]:
        try:
            return (yield)
        except NotStageableError as error:
            pytest.skip(printable(f"the real runtime cannot stage this: {error}"))

    pytest_runtest_setup = pytest_runtest_call


def _has_runtime(profile: Profile) -> bool:
    return parts_of(profile.name).real_runtime is not None


def why_not_stageable(scenario: Scenario, runtime: RealRuntime, with_faults: bool) -> str | None:
    """A plan's `faults` strike only in a run `with_faults`: an exploration or its replay."""
    problems = []
    for step in scenario.spec.steps:
        if step.fault:
            problems.append(runtime.fault_problem(step.fault))
        if step.call:
            problems.append(runtime.call_problem(step.call, step.args))
    if with_faults:
        problems += [runtime.fault_problem(fault.name) for fault in scenario.faults.kinds]
    return next(filter(None, problems), None)
