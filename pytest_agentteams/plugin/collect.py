"""Scenario files as pytest tests: one for each host."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

import pytest

from ..errors import InputError
from ..hosts.profile import Profile
from ..omissions import Omission, Weight
from ..protocols.loader import ProtocolScenario, load_protocol
from ..scenario.library import in_library, is_protocol
from ..scenario.loader import Scenario, load
from ..scenario.verdict import Verdict
from ..skills.files.repository import real
from ..text import printable
from .context import context_of
from .playing import failure_text, play_for, publish
from .records import leave_out, skip
from .skills import cited_skill_errors, skills_of
from .trials import wants_model

_PACKAGE = Path(__file__).parent.parent


class RunFailedError(Exception):
    """Carries the story of a run, which needs no traceback."""


class ScenarioItem(pytest.Item):
    """The test that plays one scenario on one host."""

    def __init__(self, *, scenario: Scenario, profile: Profile, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.scenario = scenario
        self.profile = profile
        self.extra_keyword_matches.add(self.path.parent.name)
        self.add_marker("agentteams")

    def runtest(self) -> None:
        is_own_team = wants_model(self) or isinstance(self.scenario, ProtocolScenario)
        skills = None if is_own_team else skills_of(self.config)
        team = skills and skills.team_for(self.scenario, self.profile)
        if skills and team:
            run = skills.play(self, self.scenario, team)
        elif skills and in_library(self.path):
            skip(self, "the scenario scripts the part that the skill would play")
        else:
            if skills:
                skills.note_absence(self, self.scenario)
            run = play_for(self, self.scenario, self.profile)
        publish(self, [run])
        problems = [] if run.verdict is Verdict.PASS else [failure_text(self, run)]
        if isinstance(self.scenario, ProtocolScenario):
            problems += cited_skill_errors(self.scenario, self.config)
        if problems:
            raise RunFailedError("\n\n".join(problems))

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
    """A scenario file of the project."""

    def collect(self) -> Iterator[ScenarioItem]:
        is_asked_for = self.parent is self.session  # and not just met in a folder
        if is_asked_for or not context_of(self.config).is_ignored(self.path):
            yield from _items(self, self.path)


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


def not_played(path: Path, why: str) -> Omission:
    return Omission("scenario", f"not played, as {why}", Weight.NOTE, path)


def _items(parent: pytest.Collector, path: Path) -> Iterator[ScenarioItem]:
    context_of(parent.config).collected.add(real(path))
    try:
        plays = _plays(parent.config, path)
    except InputError as error:
        raise parent.CollectError(printable(error)) from None
    if not plays:
        hosts = (skills_of(parent.config) or context_of(parent.config)).hosts
        labels = " or ".join(host.label for host in hosts)
        leave_out(parent.config, not_played(path, f"it is not for {labels}"))
    for scenario, profile in plays:
        name = f"{scenario.name}[{profile.label}]"
        # pytest 9 recognises a name with brackets in `--lf` only if it is given as a whole id.
        node = {"name": name, "nodeid": f"{parent.nodeid}::{name}", "path": path}
        yield ScenarioItem.from_parent(parent, scenario=scenario, profile=profile, **node)


def _plays(config: pytest.Config, path: Path) -> list[tuple[Scenario, Profile]]:
    """The scenario on each host that it is to be played on: the skills' hosts, if it fits any."""
    context, skills = context_of(config), skills_of(config)
    settings = context.settings_for(path)
    if is_protocol(path):
        protocol = load_protocol(path, settings)
        return [(protocol, host) for host in context.hosts_for(protocol)]
    plays = []
    for host in skills.hosts if skills else ():
        # As in `check`, a plan that names no host is for the skill's. If it does not fit that
        # host, it is read again below, where a mistake in it is reported.
        with suppress(InputError):
            scenario = load(path, replace(settings, host=host.label))
            if scenario.on_host(host) and (scenario.spec.plan or in_library(path)):
                plays.append((scenario, host))
    if plays or (skills and in_library(path)):
        return plays
    scenario = load(path, settings)
    return [(scenario, host) for host in context.hosts_for(scenario)]
