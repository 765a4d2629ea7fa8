"""What all the tests of a session share: its hosts, its replay token and its projects."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import replace
from functools import cached_property
from pathlib import Path

import pytest

from ..errors import InputError
from ..explore.tokens import Token
from ..files import usable_paths
from ..hosts import find_host
from ..hosts.profile import Profile
from ..project.discovery import Discovery
from ..project.settings import Settings
from ..scenario.library import in_library
from ..scenario.loader import Scenario
from ..skills.files.repository import real
from ..text import printable


class Context:
    """The options of one pytest session, resolved."""

    def __init__(self, config: pytest.Config) -> None:
        self._config = config
        option = config.option
        self.discovery = Discovery()
        chosen = map(find_host, option.agentteams_host or ())
        self.hosts = list({host.label: host for host in chosen}.values())  # none means any
        replay = option.agentteams_replay
        self.token = None if replay is None else Token.parse(replay)
        self.collected: set[Path] = set()  # the real paths of the scenario files that were read
        # The library is in no project. It takes the settings of the skill that plays in it.
        skills = [config.invocation_params.dir / path for path in option.agentteams_skill or ()]
        self._library_owner = skills[0] if skills else config.rootpath
        named = (config.invocation_params.dir / path for path in option.agentteams_plugin or ())
        self.plugins = tuple(dict.fromkeys(map(real, named)))
        for folder in self.plugins:
            if not folder.is_dir():
                raise InputError(f"--agentteams-plugin: there is no folder {folder}")

    def settings_for(self, path: Path) -> Settings:
        """Those of the project that owns a file, wherever pytest was started."""
        project = self.discovery.project(self._library_owner if in_library(path) else path)
        return replace(project.settings, plugins=self.plugins)

    def hosts_for(self, scenario: Scenario) -> list[Profile]:
        """The scenario's hosts, or those of them that `--agentteams-host` selects."""
        if not self.hosts:
            return list(scenario.hosts)
        return [host for host in self.hosts if scenario.on_host(host)]

    @cached_property
    def paths(self) -> list[Path]:
        """The real paths of the files and folders that pytest collects from."""
        here = self._config.invocation_params.dir
        return [real(here / argument.partition("::")[0]) for argument in self._config.args]

    @cached_property
    def folders(self) -> list[Path]:
        return [path for path in self.paths if path.is_dir()]

    @cached_property
    def scenarios(self) -> set[Path]:
        """The real paths of the scenarios that our own walk finds in those folders."""
        contents = map(self.discovery.contents, self.folders)
        paths = (path for found in contents for path in found.playable)
        return {real(path) for path in paths if not self.discovery.is_excluded(path)}

    def is_ignored(self, scenario: Path) -> bool:
        """Whether pytest came upon a file that our walk passes over, as when Git ignores it."""
        path = real(scenario)
        is_inside = any(path.is_relative_to(folder) for folder in self.folders)
        return is_inside and path not in self.scenarios and path not in self.paths


_CONTEXT = pytest.StashKey[Context]()


def context_of(config: pytest.Config) -> Context:
    if _CONTEXT not in config.stash:
        config.stash[_CONTEXT] = Context(config)
    return config.stash[_CONTEXT]


@contextmanager
def as_usage_error() -> Iterator[None]:
    """Bad input here ends the session, with a message and no traceback."""
    try:
        with usable_paths():
            yield
    except InputError as error:
        raise pytest.UsageError(printable(error)) from None


@contextmanager
def as_test_failure() -> Iterator[None]:
    """Bad input here fails the test, with a message and no traceback."""
    try:
        yield
    except InputError as error:
        raise pytest.fail.Exception(printable(error), pytrace=False) from None


def show_now(config: pytest.Config, line: str) -> None:
    """Print while a test is running, past pytest's capture."""
    capture = config.pluginmanager.get_plugin("capturemanager")
    with capture.global_and_fixture_disabled() if capture else nullcontext():
        print(printable(line), file=sys.stderr)
