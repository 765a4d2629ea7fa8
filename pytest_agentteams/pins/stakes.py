"""What teams win and lose with a skill's practices. Skills that teach alike share the runs."""

from collections.abc import Hashable
from difflib import SequenceMatcher
from functools import cache, cached_property
from pathlib import Path
from typing import NamedTuple

from ..project.discovery import Discovery
from ..report.data import Record, run_record
from ..scenario.loader import Scenario
from ..scenario.play import play
from ..scenario.run import Run, Verdict
from .gate import FAULT_NOT_SURVIVED, Gate
from .scenarios import Plans, ProjectScenarios, not_played


class Played(NamedTuple):
    records: list[Record]
    lost: list[Run]  # though every pin holds


class Stakes:
    """For each practice of the skill's role, a run that passes with it and fails without it."""

    def __init__(self, gate: Gate, plans: Plans) -> None:
        self._gate = gate
        self.scenarios = list(filter(gate.plays_in, (*plans.library, *plans.own.values())))
        partless = (path for path, one in plans.own.items() if not gate.plays_in(one))
        self.unplayed = plans.unplayed | {
            path: not_played(path, "it leaves the skill no part") for path in partless
        }
        self._played: dict[frozenset[str], Played] = {}  # by the broken pins

    def played(self, gate: Gate) -> Played:
        """`gate` is any with the same `team`."""
        if gate.broken not in self._played:
            self._played[gate.broken] = self._replay(gate) if gate.broken else self._search(gate)
        return self._played[gate.broken]

    def _search(self, gate: Gate) -> Played:
        runs = [gate.play(scenario) for scenario in self.scenarios]
        lost = [run for run in runs if run.verdict is not Verdict.PASS]
        return Played([_record(run, []) for run in runs], lost)

    def _replay(self, gate: Gate) -> Played:
        """A broken pin settles the result, so nothing is searched. What each loses comes first."""
        broken = sorted(gate.broken)
        runs = [(self.losses[name], [name]) for name in broken if name in self.losses]
        told = {run.scenario.name for run, without in runs if without == broken}
        rest = (one for one in self.scenarios if one.name not in told)
        runs += [(play(gate.cast(scenario), gate.profile), broken) for scenario in rest]
        return Played([_record(run, without) for run, without in runs], [])

    @cached_property
    def losses(self) -> dict[str, Run]:
        """A practice that loses no scenario on this host is left out: it is not asked for."""
        gate = self._gate
        known, taught = gate.profile.practices, gate.taught
        runs = {
            name: self._loss(name)
            for name, practice in known.items()
            if name in taught and practice.role in gate.roles
        }
        return {self._as_played(name, run): run for name, run in runs.items() if run}

    def _loss(self, practice: str) -> Run | None:
        """The plainest scenario comes first, and one with a finding before one without."""
        gate, silent = self._gate, None

        def plainness(scenario: Scenario) -> tuple[bool, int]:
            shared = SequenceMatcher(None, practice, scenario.name).find_longest_match().size
            return bool(scenario.expect.findings), -shared

        for scenario in sorted(self.scenarios, key=plainness):
            run = play(gate.cast(scenario, [practice]), gate.profile)
            is_lost = run.verdict is Verdict.FAIL and (run.errors or run.broken)
            if is_lost and play(gate.cast(scenario, []), gate.profile).verdict is Verdict.PASS:
                if run.errors:
                    return run
                silent = silent or run
        return silent

    def _as_played(self, practice: str, loss: Run) -> str:
        """A host that lacks the means for a practice plays its alternative, so ask for that."""
        gate = self._gate
        scenario = next(one for one in self.scenarios if one.document is loss.scenario.document)
        usual = gate.cast(scenario, [])
        for name, other in gate.profile.practices.items():
            if other.replaces == practice:
                switched = usual.switched(on=[name])
                if gate.story(switched) == gate.story(usual):
                    return name
        return practice


class SharedStakes:
    """It lasts for one check or one pytest session, in which scenario files do not change."""

    def __init__(self, discovery: Discovery | None = None) -> None:
        self._discovery = discovery or Discovery()
        self._scenarios_of = cache(ProjectScenarios.of)
        self._plans = cache(ProjectScenarios.plans)
        self._stakes: dict[Hashable, Stakes] = {}

    def of(self, gate: Gate, folder: Path) -> Stakes:
        project = self._scenarios_of(self._discovery.project(folder))
        if (key := (project, gate.team)) not in self._stakes:
            self._stakes[key] = Stakes(gate, self._plans(project, gate.profile.label))
        return self._stakes[key]


def _record(run: Run, without: list[str]) -> Record:
    is_fragile = any(one.rule == FAULT_NOT_SURVIVED for one in run.all_findings)
    return run_record(run) | {"without": without, "lost_to_fault": is_fragile}
