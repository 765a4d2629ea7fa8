"""Scenario files as pytest tests: one for each host."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import pytest

from ..errors import InputError
from ..hosts.profile import Profile
from ..scenario.library import in_library
from ..scenario.loader import Scenario, load
from ..scenario.run import Verdict
from ..text import printable
from .playing import conduct, failure_text, publish
from .project import project_of
from .trials import wants_model

_PACKAGE = Path(__file__).parent.parent


class RunFailedError(Exception):
    """Carries the story of a run, which needs no traceback."""


class ScenarioItem(pytest.Item):
    def __init__(self, *, scenario: Scenario, profile: Profile, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.scenario = scenario
        self.profile = profile
        self.extra_keyword_matches.add(self.path.parent.name)
        self.add_marker("agentteams")

    def runtest(self) -> None:
        skills = None if wants_model(self) else project_of(self.config).skills
        if skills and (gate := skills.gate_for(self.scenario, self.profile)):
            run = skills.conduct(self, self.scenario, gate)
        elif skills and in_library(self.path):
            pytest.skip("the scenario scripts the part that the skill would play")
        else:
            run = conduct(self, self.scenario, self.profile)
        publish(self, [run])
        if run.verdict is not Verdict.PASS:
            raise RunFailedError(failure_text(self, run))

    def repr_failure(self, excinfo: pytest.ExceptionInfo[BaseException], style: Any = None) -> Any:
        if isinstance(excinfo.value, RunFailedError):
            return str(excinfo.value)
        if isinstance(excinfo.value, InputError):
            return printable(excinfo.value)
        frames = excinfo.traceback.cut(path=__file__)
        theirs = frames.filter(lambda frame: not Path(frame.path).is_relative_to(_PACKAGE))
        excinfo.traceback = theirs or frames
        return excinfo.getrepr(style="short", tbfilter=False)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, 0, self.name


class ScenarioFile(pytest.File):
    def collect(self) -> Iterator[ScenarioItem]:
        return _items(self, self.path)


class Family(pytest.Collector):
    """Scenarios of the library. It is no `File`, which `--lf` would look for in the project."""

    def __init__(self, *, files: list[Path], **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.files = files

    def collect(self) -> Iterator[ScenarioItem]:
        for path in self.files:
            yield from _items(self, path)


def collectors(session: pytest.Session, paths: Iterable[Path]) -> Iterator[pytest.Collector]:
    families: dict[str, list[Path]] = {}
    root = session.config.rootpath
    for path in paths:
        if in_library(path):
            families.setdefault(path.parent.name, []).append(path)
        else:
            place = path.relative_to(root) if path.is_relative_to(root) else path
            yield ScenarioFile.from_parent(session, path=path, nodeid=place.as_posix())
    for name, files in families.items():
        yield Family.from_parent(session, name=name, nodeid=f"agentteams/{name}", files=files)


def _items(parent: pytest.Collector, path: Path) -> Iterator[ScenarioItem]:
    project = project_of(parent.config)
    try:
        scenario = load(path, project.settings)
    except InputError as error:
        raise parent.CollectError(printable(error)) from None
    profiles = scenario.on_host(project.host)
    if project.skills:
        theirs = [one for host in project.skills.hosts for one in scenario.on_host(host)]
        profiles = theirs if theirs or in_library(path) else profiles
    for profile in profiles:
        name = f"{scenario.name}[{profile.label}]"
        # pytest 9 recognises a name with brackets in `--lf` only if it is given as a whole id.
        node = {"name": name, "nodeid": f"{parent.nodeid}::{name}", "path": path}
        yield ScenarioItem.from_parent(parent, scenario=scenario, profile=profile, **node)
