"""The options and settings of one pytest session, and the scenarios that they add to it."""

import os
from collections.abc import Generator
from pathlib import Path
from typing import TYPE_CHECKING

import pytest

from ..errors import InputError
from ..files import usable_paths
from ..hosts import find_host
from ..hosts.profile import Profile
from ..project.settings import load_settings
from ..report.data import Record
from ..scenario.library import in_library, is_scenario, library, scenarios_under, select
from ..scenario.loader import Scenario
from ..text import printable
from .trials import check_model_options

if TYPE_CHECKING:
    from ..explore.tokens import Token
    from .runtimes import Runtimes
    from .skills import Skills

_NAME = "agentteams-project"
RECORDS = pytest.StashKey[list[Record]]()
SKILLS = pytest.StashKey[list[Record]]()


class Project:
    def __init__(self, config: pytest.Config) -> None:
        self.settings = load_settings(config.rootpath)
        label = config.getoption("agentteams_host")
        self.host = find_host(label) if label else None
        self.token = _token(config.getoption("agentteams_replay"))
        self.skills = _skills(config, self.host)
        self._runtimes = _runtimes(config, self.host)
        if config.option.agentteams_model is not None:
            check_model_options(config)
        wanted: list[str] = config.getoption("agentteams_scenario") or []
        has_paths = config.args_source == config.ArgsSource.ARGS
        if self.token and not wanted and not has_paths:
            wanted = [""]
        here = config.invocation_params.dir
        found = (select(one, here, config.rootpath) if one else library() for one in wanted)
        self.selected = list(dict.fromkeys(path for paths in found for path in paths))
        self.scenarios_only = bool(wanted) and not has_paths
        self._has_selection = has_paths or bool(wanted)
        if self.scenarios_only:
            config.args = [] if all(wanted) else _whole_project(config)

    def on_runtime(
        self, item: pytest.Item, scenario: Scenario, profile: Profile, *, with_faults: bool = False
    ) -> Profile:
        """The profile to play on: the one given, or its real counterpart until the test ends."""
        runtimes = self._runtimes
        return runtimes.start(item, scenario, profile, with_faults) if runtimes else profile

    def pytest_ignore_collect(self, collection_path: Path) -> bool | None:
        """Stay out of folders without scenarios, whose conftest may need what is not installed."""
        if not self.scenarios_only or is_scenario(collection_path):
            return None
        is_searched = collection_path.is_dir() and not in_library(collection_path)
        return None if is_searched and scenarios_under(collection_path) else True

    @pytest.hookimpl(tryfirst=True)
    def pytest_collection_modifyitems(
        self, session: pytest.Session, items: list[pytest.Item]
    ) -> None:
        from .collect import ScenarioItem, collectors

        scenarios = [item for item in items if isinstance(item, ScenarioItem)]
        if self.scenarios_only:
            items[:] = scenarios
        if self.skills and not self._has_selection and not any(map(_may_play, items)):
            self.selected = list(library())  # or the skills would pass without playing
        already = {item.path.resolve() for item in scenarios}
        for collector in collectors(session, (one for one in self.selected if one not in already)):
            items += session.genitems(collector)
        if token := self.token:
            items[:] = [
                item
                for item in items
                if not isinstance(item, ScenarioItem) or token.is_for(item.scenario, item.profile)
            ]
        is_empty = not any(isinstance(item, ScenarioItem) for item in items)
        is_worker = hasattr(session.config, "workerinput")
        hosts = self.skills.hosts if self.skills else [self.host] if self.host else []
        if self.selected and hosts and is_empty and not session.testsfailed and not is_worker:
            labels = " or ".join(host.label for host in hosts)
            raise pytest.UsageError(f"none of the selected scenarios runs on {labels}")
        if self.skills and not self.token:
            items[:0] = self.skills.items(session)

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_makereport(
        self, item: pytest.Item, call: pytest.CallInfo[None]
    ) -> Generator[None, pytest.TestReport, pytest.TestReport]:
        report = yield
        # xdist carries a report's plain attributes to the controller.
        for name, key in (("agentteams", RECORDS), ("agentteams_skills", SKILLS)):
            if call.when == "call" and key in item.stash:
                vars(report)[name] = item.stash[key]
        return report


def _whole_project(config: pytest.Config) -> list[str]:
    """Where pytest would look, widened to the root directory if it was started inside that."""
    root, here = config.rootpath, config.invocation_params.dir
    if not here.is_relative_to(root):
        return config.args
    places = (Path(os.path.normpath(here / arg)) for arg in config.args)
    return [str(root), *(str(place) for place in places if not place.is_relative_to(root))]


def _may_play(item: pytest.Item) -> bool:
    return "team_run" in getattr(item, "fixturenames", ()) or any(item.iter_markers("agentteams"))


def _token(text: str | None) -> "Token | None":
    if text is None:
        return None
    from ..explore.tokens import Token

    return Token.parse(text)


def _skills(config: pytest.Config, host: Profile | None) -> "Skills | None":
    """A real model reads a skill for itself, and needs no pins."""
    if not config.option.agentteams_skill or config.option.agentteams_model is not None:
        return None
    from .skills import Skills

    here = config.invocation_params.dir
    return Skills((here / path for path in config.option.agentteams_skill), config, host)


def _runtimes(config: pytest.Config, host: Profile | None) -> "Runtimes | None":
    option = config.option
    if option.agentteams_runtime != "real":
        if option.agentteams_patch or option.agentteams_logs:
            raise InputError("patches and logs need --agentteams-runtime=real")
        return None
    from .runtimes import Runtimes

    runtimes = Runtimes(config, host)
    config.pluginmanager.register(runtimes, "agentteams-runtimes")
    return runtimes


def project_of(config: pytest.Config) -> Project:
    project = config.pluginmanager.get_plugin(_NAME)
    if not isinstance(project, Project):
        try:
            with usable_paths():
                project = Project(config)
        except InputError as error:
            raise pytest.UsageError(printable(error)) from None
        config.pluginmanager.register(project, _NAME)
    return project
