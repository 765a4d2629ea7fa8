"""A session that runs on real runtimes. Nothing in it falls back to the simulator."""

from collections.abc import Generator
from contextlib import AbstractContextManager, ExitStack
from pathlib import Path

import pytest

from ..errors import InputError, NotStageableError
from ..files import expand_home
from ..hosts import find_host, host_names, parts_of, real_runtime_of
from ..hosts.parts import RealRuntime
from ..hosts.profile import Profile
from ..hosts.real_runtime import RealOptions, fault_problem
from ..omissions import Omission, Weight
from ..scenario.loader import Scenario
from ..text import printable
from .context import context_of
from .records import leave_out, skip

_NAME = "agentteams-runtimes"
_STARTED = pytest.StashKey[dict[str, Profile]]()


class Runtimes:
    """The pytest plugin that starts a real runtime for each test, and stops it afterwards."""

    def __init__(self, config: pytest.Config) -> None:
        option = config.option
        self._options = _real_options(config)
        self._named = [profile.name for profile in context_of(config).hosts]
        if option.agentteams_model:
            raise InputError("a real model plays on the simulated host, not on a real one")
        for profile in context_of(config).hosts:
            self.require(profile)
        if not self._named and not self._options.program:
            for profile in filter(self.can_run, map(find_host, host_names())):
                self.require(profile)

    def can_run(self, profile: Profile) -> bool:
        return self.why_not(profile) is None

    def why_not(self, profile: Profile) -> str | None:
        """Where no host is named, --agentteams-program says which kind of host is meant."""
        if parts_of(profile.name).real_runtime is None:
            return f"we cannot drive the real {profile.name}"
        needs_program = real_runtime_of(profile).NEEDS_PROGRAM
        if profile.name in self._named or needs_program == bool(self._options.program):
            return None
        if needs_program:
            return f"the real {profile.name} needs --agentteams-program"
        return f"--agentteams-program is not for {profile.name}"

    def _runtime(self, profile: Profile) -> AbstractContextManager[Profile]:
        """It starts nothing yet, but says what is missing."""
        return real_runtime_of(profile).runtime(profile, self._options)

    def require(self, profile: Profile) -> None:
        """Raise `InputError` unless the host's runtime is installed."""
        with self._runtime(profile):
            pass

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

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_call(self, item: pytest.Item) -> Generator[None, None, None]:
        try:
            return (yield)
        except NotStageableError as error:
            skip(item, printable(f"the real runtime cannot stage this: {error}"))

    pytest_runtest_setup = pytest_runtest_call


def _real_options(config: pytest.Config) -> RealOptions:
    here, option = config.invocation_params.dir, config.option

    def located(given: str) -> Path:
        return here / expand_home(given)

    return RealOptions.of(
        program=option.agentteams_program and located(option.agentteams_program),
        patches=[located(patch) for patch in option.agentteams_patch or ()],
        keep_logs=option.agentteams_logs and located(option.agentteams_logs),
    )


def runtimes_of(config: pytest.Config) -> Runtimes | None:
    """None in a session that runs on the simulator."""
    option = config.option
    if option.agentteams_runtime != "real":
        if option.agentteams_patch or option.agentteams_logs:
            raise InputError("patches and logs need --agentteams-runtime=real")
        return None
    runtimes = config.pluginmanager.get_plugin(_NAME)
    if not isinstance(runtimes, Runtimes):
        runtimes = Runtimes(config)
        config.pluginmanager.register(runtimes, _NAME)
    return runtimes


def on_runtime(
    item: pytest.Item, scenario: Scenario, profile: Profile, *, with_faults: bool = False
) -> Profile:
    """The profile to play on: the one given, or its real counterpart until the test ends."""
    runtimes = runtimes_of(item.config)
    return runtimes.start(item, scenario, profile, with_faults) if runtimes else profile


def note_unobserved(item: pytest.Item, profile: Profile) -> None:
    """Say so if the version that was asked for is not the one that is played."""
    if profile.stands_for:
        asked = f"{profile.name}@{profile.stands_for}"
        message = f"{asked} was not observed, so {profile.version} was played in its place"
        leave_out(item, Omission("host", message, Weight.NOTE))


def why_not_stageable(scenario: Scenario, runtime: RealRuntime, with_faults: bool) -> str | None:
    """A plan's `faults` strike only in a run `with_faults`: an exploration or its replay."""
    problems = []
    for step in scenario.spec.steps:
        if step.fault:
            problems.append(fault_problem(step.fault))
        if step.call:
            problems.append(runtime.call_problem(step.call, step.args))
    if with_faults:
        problems += [fault_problem(fault.name) for fault in scenario.faults.kinds]
    return next(filter(None, problems), None)
