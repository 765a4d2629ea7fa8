"""Skills under pytest: a test that checks each one, and their parts in the scenarios."""

import sys
from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property, partial
from pathlib import Path
from typing import Any

import click
import pytest

from ..check.gate import check
from ..check.report import finding_lines, finding_record, merged
from ..check.results import Options, Report
from ..files import shown
from ..hosts import find_host
from ..hosts.profile import Profile
from ..omissions import Weight
from ..pins.skill import PinnedSkill, open_skill
from ..pins.team import PinnedTeam
from ..protocols.loader import ProtocolScenario
from ..rules.base import Severity
from ..scenario.loader import Scenario
from ..scenario.run import Run
from ..skills.files.repository import MAIN
from ..skills.findings import SkillFinding
from .context import as_test_failure, context_of
from .playing import play_for
from .records import SKILLS, leave_out, leave_out_of_test


class SkillOnHost:
    """A pinned skill on one host, and what `agentteams check` says of it there."""

    def __init__(self, skill: PinnedSkill, profile: Profile, config: pytest.Config) -> None:
        self.skill = skill
        self.profile = profile
        self.team = PinnedTeam([skill], profile)
        self.path = skill.folder / MAIN
        here = config.invocation_params.dir  # and not the current folder, which a test can change
        place = self.path.relative_to(here) if self.path.is_relative_to(here) else self.path
        self.name = place.as_posix()
        self._config = config

    @cached_property
    def _checked(self) -> Report:
        strict = self._config.option.agentteams_strict
        return check([self.skill.folder], Options([self.profile.label], strict=strict))

    def report(self, item: pytest.Item, *, ignoring: Sequence[str] = ()) -> list[str]:
        """Hand the check's result to the reports, and return its errors as text."""
        results = self._checked.results
        findings = [
            finding
            for result in results
            for finding in result.findings
            if finding.rule not in ignoring
        ]
        pins = next((result.pins for result in results if result.pins), None)
        self.note(item, runs=0, pins=pins, findings=list(map(finding_record, findings)))
        # The session says for itself which scenarios it did not play.
        leave_out(item, *(entry for entry in self._checked.left_out if entry.kind != "scenario"))
        return _errors_as_text(findings)

    def note(self, item: pytest.Item, **facts: Any) -> None:
        record = {"path": self.name, "host": self.profile.label, **facts}
        item.stash.setdefault(SKILLS, []).append(record)


def cited_skill_errors(protocol: ProtocolScenario, config: pytest.Config) -> list[str]:
    """What fails the protocol's skill in `agentteams check`, apart from the runs of protocols."""
    options = Options(strict=config.option.agentteams_strict, plays_protocols=False)
    results = check(protocol.cited.files[:1], options).results
    # The text may be held to another version than the one that the test is named for.
    return _errors_as_text(
        replace(finding, message=f"{finding.message} (on {', '.join(hosts)})") if hosts else finding
        for finding, hosts in merged(results).items()
    )


def _errors_as_text(findings: Iterable[SkillFinding]) -> list[str]:
    errors = (finding for finding in findings if finding.severity is Severity.ERROR)
    return [click.unstyle("\n".join(finding_lines(error))) for error in errors]


_KNOWN = pytest.StashKey[dict[Hashable, SkillOnHost]]()


class Skills:
    """The skills that an option or a marker names. Those for one host make one team."""

    def __init__(
        self, paths: Iterable[Path], config: pytest.Config, hosts: Sequence[Profile]
    ) -> None:
        """With no `hosts`, each skill plays on the host of its pins."""
        known = config.stash.setdefault(_KNOWN, {})  # so that each is checked once in a session
        on_hosts = []
        for path in paths:
            opened = open_skill(path)
            skill = PinnedSkill.of(opened)
            texts = tuple(page.text for page in opened.pages)  # a test may edit a skill
            for host in hosts or [find_host(skill.host)]:
                key = (skill.folder, host.label, texts, repr(skill.pins))
                if key not in known:
                    known[key] = SkillOnHost(skill, host, config)
                on_hosts.append(known[key])
        self.on_hosts = list(dict.fromkeys(on_hosts))
        self.hosts = list({entry.profile.label: entry.profile for entry in on_hosts}.values())
        self._teams = {
            host.label: PinnedTeam([entry.skill for entry in self._on(host)], host)
            for host in self.hosts
        }
        self._exercised: dict[str, set[str]] = {}  # practices, by host

    def _on(self, profile: Profile) -> list[SkillOnHost]:
        return [entry for entry in self.on_hosts if entry.profile.label == profile.label]

    def team_for(self, scenario: Scenario, profile: Profile) -> PinnedTeam | None:
        """None if the scenario has no part that these skills could play."""
        team = self._teams.get(profile.label)
        return team if team and team.plays_in(scenario) else None

    def play(
        self,
        item: pytest.Item,
        scenario: Scenario,
        team: PinnedTeam,
        explore: int | None = None,
        seed: int | None = None,
    ) -> Run:
        """Play with the skills in their roles. A search that was asked for excuses no fault."""
        option, profile = item.config.option, team.profile
        budget = explore or team.schedules(scenario)
        search = partial(play_for, item, profile=profile, explore=budget, seed=seed)
        is_asked = explore or option.agentteams_explore or option.agentteams_replay
        run = search(team.cast(scenario)) if is_asked else team.play(scenario, search)
        entries = self._on(profile)
        # The team as a whole can have a part that none of its skills would have alone.
        for entry in [entry for entry in entries if entry.team.plays_in(scenario)] or entries:
            entry.note(item, runs=1)
        if "coverage" in sys.modules:
            self._cover(team, scenario)
        return run

    def note_absence(self, item: pytest.Item, scenario: Scenario) -> None:
        """Say that a scenario is played without the skills, and why."""
        weight = Weight.NOTE
        if not scenario.spec.plan:
            why = "its steps are exact"
        elif any(map(scenario.on_host, self.hosts)):
            why = "it scripts the part that the skill would play"
        else:
            why, weight = "it is not for the skill's host", Weight.WARNING
        leave_out_of_test(item, "skill", f"played without the skill, as {why}", weight)

    def _cover(self, team: PinnedTeam, scenario: Scenario) -> None:
        from ..pins import coverage

        if not coverage.is_measuring():
            return
        is_first = team.profile.label not in self._exercised
        seen = self._exercised.setdefault(team.profile.label, set())
        new = team.exercised_by(scenario, team.pinned - team.broken - seen)
        seen |= new
        if new or is_first:
            for skill in team.skills:
                coverage.record(skill.lines_of(new))

    def items(self, session: pytest.Session) -> Iterator[pytest.Item]:
        for entry in self.on_hosts:
            folder = entry.skill.folder
            name = f"pins[{entry.profile.label}]"
            node = {"name": name, "nodeid": f"{shown(folder)}::{name}", "path": folder}
            yield SkillItem.from_parent(session, skill=entry, **node)


_OF_SESSION = pytest.StashKey[Skills]()


def skills_of(config: pytest.Config) -> Skills | None:
    """Those of `--agentteams-skill`. A real model reads a skill for itself, and needs no pins."""
    option = config.option
    if not option.agentteams_skill or option.agentteams_model is not None:
        return None
    if _OF_SESSION not in config.stash:
        paths = [config.invocation_params.dir / path for path in option.agentteams_skill]
        config.stash[_OF_SESSION] = Skills(paths, config, context_of(config).hosts)
    return config.stash[_OF_SESSION]


class SkillItem(pytest.Item):
    """The test that fails when `agentteams check` would, whichever scenarios are selected."""

    def __init__(self, *, skill: SkillOnHost, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self._skill = skill
        self.add_marker("agentteams")

    @as_test_failure()
    def runtest(self) -> None:
        if errors := self._skill.report(self):
            pytest.fail("\n\n".join(errors), pytrace=False)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, 0, f"{self.path.name}: {self.name}"
