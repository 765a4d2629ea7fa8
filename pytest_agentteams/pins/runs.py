"""How a pinned team does in the scenarios, and what it loses without each of its practices."""

from collections.abc import Hashable
from difflib import SequenceMatcher
from functools import cache, cached_property
from pathlib import Path
from typing import NamedTuple

from ..project.discovery import Discovery
from ..report.data import Record, run_record
from ..scenario.loader import Scenario
from ..scenario.play import play
from ..scenario.run import Run
from ..scenario.verdict import Verdict
from .scenarios import Plans, ProjectScenarios, not_played
from .team import FAULT_NOT_SURVIVED, PinnedTeam


class Played(NamedTuple):
    """One run of each scenario."""

    records: list[Record]
    lost: list[Run]  # though every pin holds


class TeamRuns:
    """The runs of one team in one project. Each is made once, when it is first needed."""

    def __init__(self, team: PinnedTeam, plans: Plans) -> None:
        self._team = team
        self.scenarios = list(filter(team.plays_in, (*plans.library, *plans.own.values())))
        self.unplayed = dict(plans.unplayed)
        for path, scenario in plans.own.items():
            if not team.plays_in(scenario):
                self.unplayed[path] = not_played(path, "it leaves the skill no part")
        self._played: dict[frozenset[str], Played] = {}

    def played(self, broken: frozenset[str]) -> Played:
        if broken not in self._played:
            self._played[broken] = self._play_without(sorted(broken)) if broken else self._search()
        return self._played[broken]

    def _search(self) -> Played:
        runs = [self._team.play(scenario, without=()) for scenario in self.scenarios]
        lost = [run for run in runs if run.verdict is not Verdict.PASS]
        return Played([_record(run, []) for run in runs], lost)

    def _play_without(self, broken: list[str]) -> Played:
        """A broken pin settles the result, so nothing is searched. What each loses comes first."""
        runs = [(self.losses[name], [name]) for name in broken if name in self.losses]
        told = {run.scenario.name for run, without in runs if without == broken}
        for scenario in self.scenarios:
            if scenario.name not in told:
                runs.append((self._play(scenario, broken), broken))
        return Played([_record(run, without) for run, without in runs], [])

    def _play(self, scenario: Scenario, without: list[str]) -> Run:
        return play(self._team.cast(scenario, without), self._team.profile)

    @cached_property
    def losses(self) -> dict[str, Run]:
        """For each practice that the skill is asked to pin, a run that fails for want of it."""
        team, losses = self._team, {}
        for name, practice in team.profile.practices.items():
            is_wanted = name in team.pinned or not practice.optional
            if is_wanted and name in team.intended and practice.role in team.roles:
                run = self._loss(name)
                if run:
                    losses[self._as_played(name, run)] = run
        return losses

    def _loss(self, practice: str) -> Run | None:
        """The plainest scenario comes first, and one with a finding before one without."""

        def plainness(scenario: Scenario) -> tuple[bool, int]:
            shared = SequenceMatcher(None, practice, scenario.name).find_longest_match().size
            return bool(scenario.expect.findings), -shared

        without_finding = None
        for scenario in sorted(self.scenarios, key=plainness):
            run = self._play(scenario, [practice])
            is_lost = run.verdict is Verdict.FAIL and (run.errors or run.broken)
            if is_lost and self._play(scenario, []).verdict is Verdict.PASS:
                if run.errors:
                    return run
                without_finding = without_finding or run
        return without_finding

    def _as_played(self, practice: str, loss: Run) -> str:
        """A host that lacks the means for a practice plays its alternative, so ask for that."""
        team = self._team
        scenario = next(each for each in self.scenarios if each.document is loss.scenario.document)
        usual = team.cast(scenario, [])
        for name, other in team.profile.practices.items():
            if other.replaces == practice:
                switched = usual.switched(on=[name])
                if team.story(switched) == team.story(usual):
                    return name
        return practice


class RunCache:
    """Lets skills that teach alike share their runs, for one check or one pytest session."""

    def __init__(self, discovery: Discovery | None = None) -> None:
        self._discovery = discovery or Discovery()
        self._scenarios_of = cache(ProjectScenarios.of)
        self._plans = cache(ProjectScenarios.plans)
        self._runs: dict[Hashable, TeamRuns] = {}

    def runs_of(self, team: PinnedTeam, folder: Path) -> TeamRuns:
        project = self._scenarios_of(self._discovery.project(folder))
        key = (project, team.key)
        if key not in self._runs:
            self._runs[key] = TeamRuns(team, self._plans(project, team.profile.label))
        return self._runs[key]


def _record(run: Run, without: list[str]) -> Record:
    is_fragile = any(finding.rule == FAULT_NOT_SURVIVED for finding in run.all_findings)
    return run_record(run) | {"without": without, "lost_to_fault": is_fragile}
