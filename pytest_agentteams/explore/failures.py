"""The distinct failures of a search: telling them apart, ranking them, and shrinking each."""

from functools import partial
from typing import NamedTuple

from ..rules.base import Finding
from ..rules.ledger import Outcome
from ..scenario.run import Failure, Run
from .schedule import Runner, Schedule
from .shrink import shrink
from .tokens import Token

EFFORT = 60_000  # steps of play for shrinking the worst failure; each later one gets less
_DEADLOCK = "team-stalled"


class _Sighting(NamedTuple):
    """A failure, as it was first seen."""

    name: str  # of the rule that is broken, or else the text of the expectation
    finding: Finding | None
    schedule: Schedule
    number: int

    @property
    def has_stalled(self) -> bool:
        return self.schedule.run.outcome is Outcome.STALLED


class Failures:
    """Two failures are the same if they break the same rule or the same expectation."""

    def __init__(self, runner: Runner) -> None:
        self._runner = runner
        self._firsts: dict[str, _Sighting] = {}

    def add(self, schedule: Schedule, number: int) -> bool:
        """Take in a schedule, and say whether it failed in a new way."""
        run, known = schedule.run, len(self._firsts)
        if run.out_of_steps:
            return False
        errors = run.errors
        for error in errors:
            self._firsts.setdefault(error.rule, _Sighting(error.rule, error, schedule, number))
        # A stall breaks expectations as a matter of course, and its errors say why.
        if not (errors and run.outcome is Outcome.STALLED):
            for text in run.broken:
                self._firsts.setdefault(text, _Sighting(text, None, schedule, number))
        return len(self._firsts) > known

    def worst_first(self, *, shrinks: bool) -> list[Failure]:
        """A deadlock comes first. What an earlier story already shows gets none of its own."""
        failures: list[Failure] = []
        told: set[str] = set()
        for sighting in sorted(self._firsts.values(), key=_rank):
            if sighting.name not in told:
                effort = max(EFFORT // (len(failures) + 1), 20 * sighting.schedule.run.steps)
                failure = self._shrunk(sighting, effort if shrinks else 0, told)
                told.update(failure.run.broken, (found.rule for found in failure.findings))
                failures.append(failure)
        return failures

    def _shrunk(self, sighting: _Sighting, effort: int, told: set[str]) -> Failure:
        runner, story_end = self._runner, partial(_story_end, sighting)
        # Users' Python knows its own plan, and an expectation is about the whole of one.
        may_drop_jobs = sighting.finding is not None and not runner.scenario.has_user_code
        best = shrink(runner, sighting.schedule, story_end, effort, may_drop_jobs=may_drop_jobs)
        end = story_end(best.run) or 0
        errors = [e for e in best.run.errors if last_step(e) <= end and e.rule not in told]
        errors.sort(key=lambda error: error.rule != sighting.name)
        token = str(Token.of(runner, best))
        return Failure(best.run, errors, token, sighting.number, sighting.schedule.run.steps, end)


def last_step(finding: Finding) -> int:
    """The last step that a finding points to."""
    return max([finding.step, *(step for step, _ in finding.causes)])


def _rank(sighting: _Sighting) -> tuple[bool, bool, int]:
    return sighting.name != _DEADLOCK, not sighting.has_stalled, sighting.number


def _story_end(sighting: _Sighting, run: Run) -> int | None:
    """A team that stalled has to stall still, and its story ends only where the run does."""
    if sighting.has_stalled and run.outcome is not Outcome.STALLED:
        return None
    if sighting.finding is None:
        return run.steps if sighting.name in run.broken else None
    for error in run.errors:
        if (error.rule, error.actor) == (sighting.name, sighting.finding.actor):
            return run.steps if sighting.has_stalled else last_step(error)
    return None
