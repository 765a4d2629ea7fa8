"""What a skill's pins come to on one host: the findings and figures that reports show."""

import shlex
from dataclasses import replace
from functools import cached_property
from pathlib import Path

from ..files import shown
from ..hosts.profile import Profile
from ..omissions import Omission
from ..report.data import Record
from ..report.terminal import headline
from ..rules.base import Severity
from ..scenario.run import Run
from ..skills.checks.base import Check
from ..skills.checks.pin_broken import PinBroken
from ..skills.checks.practice_unpinned import PracticeUnpinned
from ..skills.checks.scenario_lost import ScenarioLost
from ..skills.files.repository import MAIN
from ..skills.findings import Place, SkillFinding
from ..skills.quotes.finder import Citation
from ..skills.quotes.words import word_diff
from ..text import count
from .commands import pin_command, pin_passage_command
from .runs import RunCache, TeamRuns
from .skill import PinnedSkill
from .team import PinnedTeam


class PinResult:
    """Which pins hold, which are broken and which were never set, and what each one is worth."""

    def __init__(
        self, skill: PinnedSkill, profile: Profile, cache: RunCache, *, strict: bool = False
    ) -> None:
        self.skill = skill
        self.profile = profile
        self.team = PinnedTeam([skill], profile)
        self._cache = cache
        self._strict = strict

    @cached_property
    def _runs(self) -> TeamRuns:
        return self._cache.runs_of(self.team, self.skill.folder)

    @property
    def pinned(self) -> list[str]:
        """A pin earns credit only if some scenario is lost without its practice."""
        return [name for name in self._runs.losses if name in self.skill.held]

    @property
    def unpinned(self) -> list[str]:
        """The practices of the skill's role that the team needs, and has with no pin."""
        return [name for name in self._runs.losses if name not in self.skill.pins]

    @property
    def unplayed(self) -> dict[Path, Omission]:
        return self._runs.unplayed

    def record(self) -> Record:
        team, needed = self.team, len(self._runs.losses)
        roles = " and ".join(sorted(team.roles))
        of_other_role = [
            name
            for name, practice in self.profile.practices.items()
            if name in team.intended and practice.role not in team.roles
        ]
        return {
            "summary": f"{len(self.pinned)} of {needed} {roles} practices pinned",
            "practices": needed,
            "pinned": self.pinned,
            "broken": list(self.skill.broken),
            "unpinned": self.unpinned,
            "helped_by": self.unpinned + of_other_role,
        }

    def run_records(self) -> list[Record]:
        return self._runs.played(self.team.broken).records

    @cached_property
    def findings(self) -> list[SkillFinding]:
        """Those that need no more than the pins and a run for each."""
        return [
            *(self._broken(name, found) for name, found in self.skill.broken.items()),
            *(self._unsure(name, found) for name, found in self.skill.unsure.items()),
            *map(self._unpinned, self.unpinned),
        ]

    def lost_scenarios(self) -> list[SkillFinding]:
        """What the team loses though every pin holds. A broken pin speaks for its own losses."""
        return [self._lost(run) for run in self._runs.played(self.team.broken).lost]

    def _broken(self, practice: str, found: Citation) -> SkillFinding:
        skill, pin = self.skill, self.skill.pins[practice]
        passage = skill.passage(practice)
        details = [f"old: {pin.text}"]
        if passage and found.status == "reworded":
            details += [f"new: {passage.text}", f"diff: {word_diff(pin.text, passage.text)}"]
            details.append(f"to accept: {pin_passage_command(skill, practice, passage)}")
        else:
            details.append(f"to pin another: {pin_command(skill.folder, practice, 'QUOTE')}")
        file, line = found.file, found.line
        if not file:
            section = skill.section_start(pin)
            file, line = (section.file, section.lines.start) if section else (MAIN, 1)
        message = f"the passage pinned to {practice} {found.why}; {self._cost(practice)}"
        return self._finding(PinBroken, Severity.ERROR, file, line, message, *details)

    def _unsure(self, practice: str, found: Citation) -> SkillFinding:
        message = (
            f'the passage pinned to {practice} stands under "{found.forbidden_by}", '
            "and the pin does not say whether it was meant as a prohibition"
        )
        command = pin_command(self.skill.folder, practice, f"--at={found.file}:{found.line}")
        detail = f"if it was: {command}"
        return self._finding(PinBroken, self._lenient, found.file, found.line, message, detail)

    def _unpinned(self, practice: str) -> SkillFinding:
        message = f"no passage is pinned to {practice}; {self._cost(practice)}"
        details = (
            f"the practice: {self.profile.practices[practice].does}",
            f"to pin it: {pin_command(self.skill.folder, practice, 'QUOTE')}",
        )
        return self._finding(PracticeUnpinned, self._lenient, MAIN, 1, message, *details)

    def _lost(self, run: Run) -> SkillFinding:
        known, held = self.profile.practices, self.skill.held
        departures = [name for name in known if name in held and not known[name].default]
        team, file, line = "the team", MAIN, 1
        if departures:
            team = f"with {' and '.join(departures)}, the team"
            file, line = held[departures[-1]].file, held[departures[-1]].line
        options = {
            "scenario": run.scenario.name,
            "host": self.profile.label,
            "skill": shown(self.skill.folder),
            "explore": self.team.schedules(run.scenario),
        }
        command = ["pytest", *(f"--agentteams-{key}={value}" for key, value in options.items())]
        message = f"{team} loses the scenario {run.scenario.name}: {_reason(run)}"
        detail = f"to see the run: {shlex.join(command)}"
        return self._finding(ScenarioLost, Severity.ERROR, file, line, message, detail)

    @property
    def _lenient(self) -> Severity:
        return Severity.ERROR if self._strict else Severity.WARNING

    def _finding(
        self,
        check: type[Check],
        severity: Severity,
        file: str,
        line: int,
        message: str,
        *details: str,
    ) -> SkillFinding:
        place = Place(self.skill.folder / file, line)
        return replace(check.finding(place, message, details=details), severity=severity)

    def _cost(self, practice: str) -> str:
        run = self._runs.losses.get(practice)
        if run is None:
            return f"no scenario on {self.profile.label} fails without it"
        return f"without it the scenario {run.scenario.name} fails: {_reason(run)}"


def _reason(run: Run) -> str:
    if run.out_of_steps:
        return f"the team was still moving after {count(run.steps, 'step')}"
    return headline(run.errors[0]) if run.errors else run.unmet[0]
