"""Which tests a session runs: the scenarios that the options add, and those that pytest missed."""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path

import pytest

from ..omissions import Omission, Weight
from ..scenario.library import in_library, is_scenario, library, select
from ..skills.files.repository import real
from ..text import count
from .collect import ScenarioItem, collectors, not_played
from .context import as_usage_error, context_of
from .records import leave_out
from .runtimes import runtimes_of
from .skills import skills_of
from .trials import check_model_options, cost_of_session

_NAME = "agentteams-selection"
_HIDDEN = ".*"  # the entry of `norecursedirs` that keeps pytest out of folders such as .claude


class Selection:
    """The pytest plugin that changes what is collected. Only a session that needs it has it."""

    def __init__(self, config: pytest.Config) -> None:
        self._config = config
        self._context = context_of(config)
        self._skills = skills_of(config)
        self._runtimes = runtimes_of(config)
        if config.option.agentteams_model is not None:
            check_model_options(config)
        wanted: list[str] = config.option.agentteams_scenario or []  # "" is the bare option
        self._has_paths = config.args_source == config.ArgsSource.ARGS
        if self._context.token and not wanted and not self._has_paths:
            wanted = [""]
        here = config.invocation_params.dir
        self._selected = {
            name: select(name, here, config.rootpath) if name else library() for name in wanted
        }
        self._is_scenarios_only = bool(wanted) and not self._has_paths
        if self._is_scenarios_only:
            config.args = _whole_project(config) if "" in wanted else []

    @property
    def requests(self) -> dict[str, list[Path]]:
        """The scenario files behind each name or path that the user gave."""
        requests = {name: list(paths) for name, paths in self._selected.items() if name}
        if self._has_paths:
            named = zip(self._config.args, self._context.paths, strict=True)
            requests |= {argument: [path] for argument, path in named if is_scenario(path)}
        return requests

    def pytest_report_collectionfinish(self, items: list[pytest.Item]) -> list[str]:
        option = self._config.option
        is_recording = option.agentteams_model and option.agentteams_record
        return cost_of_session(self._config, items) if is_recording else []

    def pytest_ignore_collect(self, collection_path: Path) -> bool | None:
        """Stay out of folders without scenarios, whose conftest may need what is not installed."""
        if not self._is_scenarios_only or is_scenario(collection_path):
            return None
        folder = real(collection_path)
        has_scenario = any(path.is_relative_to(folder) for path in self._context.scenarios)
        return None if has_scenario and not in_library(folder) else True

    @pytest.hookimpl(tryfirst=True)
    @as_usage_error()
    def pytest_collection_modifyitems(
        self, session: pytest.Session, items: list[pytest.Item]
    ) -> None:
        if self._is_scenarios_only:
            items[:] = [item for item in items if isinstance(item, ScenarioItem)]
        items += self._items(session, self._hidden_scenarios(session))
        selected = [path for paths in self._selected.values() for path in paths]
        if self._skills and not (self._has_paths or selected or any(map(_may_play, items))):
            selected = list(library())  # or the skills would have nothing to play
        items += self._items(session, selected)
        leave_out(self._config, *self._passed_over(), *self._empty_folders(items))
        if token := self._context.token:
            items[:] = [
                item
                for item in items
                if not isinstance(item, ScenarioItem) or token.is_for(item.scenario, item.profile)
            ]
        if selected and not session.testsfailed:
            self._require_a_scenario(items)
        if self._runtimes:
            self._keep_real_hosts(items)
        if self._skills and not self._context.token:
            items[:0] = self._skills.items(session)

    def pytest_deselected(self, items: Sequence[pytest.Item]) -> None:
        if number := sum(isinstance(item, ScenarioItem) for item in items):
            message = f"pytest deselected {count(number, 'scenario test')}"
            leave_out(self._config, Omission("test", message, Weight.NOTE))

    def _items(self, session: pytest.Session, paths: list[Path]) -> list[pytest.Item]:
        new = [path for path in dict.fromkeys(paths) if real(path) not in self._context.collected]
        return [item for node in collectors(session, new) for item in session.genitems(node)]

    def _hidden_scenarios(self, session: pytest.Session) -> list[Path]:
        """Those that pytest would have collected, did it not keep out of hidden folders."""
        patterns: list[str] = self._config.getini("norecursedirs")
        usual = list(patterns)
        hidden = []
        # Ask pytest without that one pattern, so that --ignore and the like still hold.
        patterns[:] = [pattern for pattern in usual if pattern != _HIDDEN]
        try:
            for folder in self._context.folders:
                for path in self._context.discovery.contents(folder).playable:
                    way = [step for step in (path, *path.parents) if folder in step.parents]
                    is_hidden = any(step.name.startswith(".") for step in way)
                    is_missed = is_hidden and real(path) in self._context.scenarios
                    if is_missed and not any(_is_ignored(session, step) for step in way):
                        hidden.append(path)
        finally:
            patterns[:] = usual
        return hidden

    def _passed_over(self) -> Iterator[Omission]:
        """The folders that our walk did not enter, and the scenarios that pytest did not take."""
        config, collected = self._config, self._context.collected
        folders = self._context.folders
        if config.args_source == config.ArgsSource.TESTPATHS and not self._is_scenarios_only:
            folders = [config.rootpath]
        for contents in map(self._context.discovery.contents, folders):
            for omission in contents.left_out:
                # pytest does follow a link that leads out of the repository.
                place = real(omission.path or Path())
                if not any(path.is_relative_to(place) for path in collected):
                    yield omission
            for path in contents.playable:
                if real(path) not in collected and not in_library(path):
                    yield not_played(path, "the settings or options leave it out")

    def _empty_folders(self, items: list[pytest.Item]) -> Iterator[Omission]:
        """The folders that were named for our options to act on, and that gave no test."""
        option = self._config.option
        is_ours = option.agentteams_scenario or option.agentteams_skill or option.agentteams_host
        if not (self._has_paths and is_ours) or self._config.getoption("lf", False):
            return
        places = {real(path) for path in {item.path for item in items}}
        for folder in self._context.folders:
            if not any(place.is_relative_to(folder) for place in places):
                why = "the folder was named, and has no scenario or test to run"
                yield Omission("folder", why, Weight.ERROR, folder)

    def _require_a_scenario(self, items: list[pytest.Item]) -> None:
        """A worker of xdist cannot end the session, so there the account of omissions fails it."""
        hosts = self._skills.hosts if self._skills else self._context.hosts
        is_empty = not any(isinstance(item, ScenarioItem) for item in items)
        if hosts and is_empty and not hasattr(self._config, "workerinput"):
            labels = " or ".join(host.label for host in hosts)
            raise pytest.UsageError(f"none of the selected scenarios runs on {labels}")

    def _keep_real_hosts(self, items: list[pytest.Item]) -> None:
        """Leave out the other hosts of a scenario, and the library's scenarios for them alone."""
        assert self._runtimes
        can_run = self._runtimes.can_run
        scenarios = [item for item in items if isinstance(item, ScenarioItem)]
        others = [item for item in scenarios if not can_run(item.profile)]
        for profile in {item.profile.label: item.profile for item in scenarios}.values():
            if can_run(profile):
                self._runtimes.require(profile)
        for item in others:
            has_no_chance = not in_library(item.path) and not any(map(can_run, item.scenario.hosts))
            if has_no_chance or len(others) == len(items):
                self._runtimes.require(item.profile)
            why = str(self._runtimes.why_not(item.profile))
            leave_out(self._config, not_played(item.path, why))
        self._config.hook.pytest_deselected(items=others)
        items[:] = [item for item in items if item not in others]


def selection_of(config: pytest.Config) -> Selection:
    """The session's `Selection`. Making it checks the options."""
    selection = config.pluginmanager.get_plugin(_NAME)
    if not isinstance(selection, Selection):
        with as_usage_error():
            selection = Selection(config)
        config.pluginmanager.register(selection, _NAME)
    return selection


def _whole_project(config: pytest.Config) -> list[str]:
    """Where pytest would look, widened to the root directory if it was started inside that."""
    root, here = config.rootpath, config.invocation_params.dir
    if not here.is_relative_to(root):
        return config.args
    places = (Path(os.path.normpath(here / argument)) for argument in config.args)
    return [str(root), *(str(place) for place in places if not place.is_relative_to(root))]


def _is_ignored(session: pytest.Session, path: Path) -> bool:
    hook = session.gethookproxy(path.parent)
    return bool(hook.pytest_ignore_collect(collection_path=path, config=session.config))


def _may_play(item: pytest.Item) -> bool:
    return "team_run" in getattr(item, "fixturenames", ()) or any(item.iter_markers("agentteams"))
