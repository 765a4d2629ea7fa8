"""The skill gate as pytest tests: one for each skill's pins, and the skills in the scenarios."""

import sys
from collections.abc import Iterable, Iterator
from functools import cache, partial
from pathlib import Path
from typing import Any

import click
import pytest

from ..check.report import finding_lines, finding_record
from ..errors import InputError
from ..files import shown
from ..hosts import find_host
from ..hosts.profile import Profile
from ..pins.result import PinResult
from ..pins.runs import RunCache
from ..pins.skill import PinnedSkill, open_skill
from ..pins.team import PinnedTeam
from ..rules.base import Severity
from ..scenario.loader import Scenario
from ..scenario.run import Run
from ..skills.files.repository import MAIN
from ..text import printable
from .playing import conduct
from .project import SKILLS

_SHARED = pytest.StashKey[RunCache]()


class Skills:
    """The skills that an option or a marker names, each on its own host unless one is `chosen`."""

    def __init__(
        self, paths: Iterable[Path], config: pytest.Config, chosen: Profile | None
    ) -> None:
        skills = {one.folder: one for one in (PinnedSkill.of(open_skill(path)) for path in paths)}
        shared = config.stash.setdefault(_SHARED, RunCache())
        strict = config.option.agentteams_strict
        self.standings = [
            PinResult(skill, chosen or find_host(skill.host), shared, strict=strict)
            for skill in skills.values()
        ]
        self.hosts = list({one.profile.label: one.profile for one in self.standings}.values())
        self._gates = {
            host.label: PinnedTeam([one.skill for one in self._on(host)], host)
            for host in self.hosts
        }
        self._exercised: dict[str, set[str]] = {}  # by host
        self._record = cache(_record)

    def _on(self, profile: Profile) -> list[PinResult]:
        return [one for one in self.standings if one.profile.label == profile.label]

    def gate_for(self, scenario: Scenario, profile: Profile) -> PinnedTeam | None:
        """None if the scenario has no part that these skills could play."""
        gate = self._gates.get(profile.label)
        return gate if gate and gate.plays_in(scenario) else None

    def conduct(
        self,
        item: pytest.Item,
        scenario: Scenario,
        gate: PinnedTeam,
        explore: int | None = None,
        seed: int | None = None,
    ) -> Run:
        """A search or a replay that was asked for by name excuses no fault."""
        option, profile = item.config.option, gate.profile
        search = partial(
            conduct, item, profile=profile, explore=explore or gate.schedules(scenario), seed=seed
        )
        is_asked = explore or option.agentteams_explore or option.agentteams_replay
        run = search(gate.cast(scenario)) if is_asked else gate.play(scenario, search)
        for standing in self._on(profile):
            self.publish(item, standing, runs=1)
        if "coverage" in sys.modules:
            self._cover(gate, scenario)
        return run

    def _cover(self, gate: PinnedTeam, scenario: Scenario) -> None:
        from ..pins import coverage

        if coverage.is_measuring():
            is_first = gate.profile.label not in self._exercised
            seen = self._exercised.setdefault(gate.profile.label, set())
            news = gate.exercised_by(scenario, gate.pinned - gate.broken - seen)
            seen |= news
            for skill in gate.skills if news or is_first else ():
                coverage.record(skill.lines_of(news))

    def publish(self, item: pytest.Item, standing: PinResult, runs: int) -> None:
        item.stash.setdefault(SKILLS, []).append(self._record(standing, runs))

    def errors(self) -> list[str]:
        return [error for standing in self.standings for error in _errors(standing)]

    def items(self, session: pytest.Session) -> Iterator[pytest.Item]:
        for standing in self.standings:
            folder = standing.skill.folder
            name = f"pins[{standing.profile.label}]"
            node = {"name": name, "nodeid": f"{shown(folder)}::{name}", "path": folder}
            yield PinsItem.from_parent(session, skills=self, standing=standing, **node)


class PinsItem(pytest.Item):
    """Fails for a broken pin, whichever scenarios are selected."""

    def __init__(self, *, skills: Skills, standing: PinResult, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self._skills = skills
        self._standing = standing
        self.add_marker("agentteams")

    def runtest(self) -> None:
        try:
            self._skills.publish(self, self._standing, runs=0)
        except InputError as error:  # in a scenario file of the project
            raise pytest.fail.Exception(printable(error), pytrace=False) from None
        if errors := _errors(self._standing):
            pytest.fail("\n\n".join(errors), pytrace=False)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, 0, f"{self.path.name}: {self.name}"


def _record(standing: PinResult, runs: int) -> dict[str, Any]:
    return {
        "path": shown(standing.skill.folder / MAIN),
        "host": standing.profile.label,
        "evidence": ["policy"],
        "findings": list(map(finding_record, standing.findings)),
        "pins": standing.record(),
        "runs": runs,
    }


def _errors(standing: PinResult) -> list[str]:
    errors = (one for one in standing.findings if one.severity is Severity.ERROR)
    return [click.unstyle("\n".join(finding_lines(error))) for error in errors]
