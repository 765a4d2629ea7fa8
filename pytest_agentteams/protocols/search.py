"""Searches the runs of a protocol, and keeps the simplest run for each thing that goes wrong.

A *mishap* is an injected fault, or an outcome that goes badly. The search first plays the fair
schedule with no mishap, and then with each single one at each place where it could strike. It takes
both sides of every `or`, and plays both the literal and the sensible Lead. That part depends on no
seed, so two versions of a skill can be compared. The rest of the budget goes on random schedules
with up to three mishaps, none of which repeats an earlier one.
"""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import chain, count, islice
from random import Random
from typing import NamedTuple

from ..core.chooser import CHOICE, LASTING_SETBACK, SETBACK, SETBACKS, Chooser, Option, first
from ..core.events import Finished
from ..explore import determinism
from ..explore.choosers import random_chooser
from ..explore.failures import last_step
from ..explore.schedule import Runner, Schedule
from ..explore.shrink import shrink
from ..explore.tally import Tally
from ..explore.tokens import Token
from ..rules.base import CitedLine, Finding, Severity
from ..rules.protocol import notes
from ..scenario.run import Failure, Run
from .model import Reaction

SCHEDULES = 1000
_SHRINK_EFFORT = 2000  # steps of play for each story. Most are found short already
ODD_SCHEDULE = "an unusual schedule"


class Ration(NamedTuple):
    """The mishaps that one random run may have."""

    setbacks: int = 0
    faults: int = 0
    may_last: bool = False  # such runs are long, and the fair schedules have tried each already


# Taken in turn. Most have one mishap at a time, which makes for plain stories.
_RATIONS = (
    *(Ration(), Ration(setbacks=1), Ration(faults=1)) * 3,
    Ration(setbacks=2, faults=1),
    Ration(setbacks=2, faults=1, may_last=True),
)


class Sighting(NamedTuple):
    """A finding, in one run that shows it."""

    finding: Finding
    mishaps: frozenset[str]  # the kinds that struck before it
    schedule: Schedule
    number: int

    @property
    def key(self) -> tuple[str, str]:
        """Sightings with the same key are one finding."""
        return self.finding.rule, self.finding.cause

    @property
    def complexity(self) -> tuple[bool, int, int]:
        is_error = self.finding.severity is Severity.ERROR
        return not is_error, len(self.mishaps), last_step(self.finding)

    def hides(self, other: "Sighting") -> bool:
        """Whether this is of the same kind, as grave, and needs only some of the other's causes."""
        is_as_grave = self.complexity[0] <= other.complexity[0]
        is_same_kind = self.finding.rule == other.finding.rule
        return is_same_kind and is_as_grave and self.mishaps < other.mishaps


class Survey:
    """All that the runs of one protocol showed."""

    def __init__(self, runner: Runner, budget: int) -> None:
        self.runner = runner
        self.default = runner.play(first)
        self.tally = Tally(self.default.run)
        self.sightings: dict[object, Sighting] = {}  # the simplest for each finding and its causes
        self.fired: Counter[CitedLine] = Counter()  # in how many runs each rule did
        self.nondeterminism: str | None = None
        self.unfinished: Schedule | None = None  # one that ran out of steps
        self.success: Schedule | None = None  # the first in which nothing went wrong
        self.replayed: str | None = None  # the token, if this is a replay
        self._first_to_fire: dict[CitedLine, list[int]] = {}  # choices
        self._budget = budget

    def search(
        self,
        seed: int,
        progress: Callable[[int], None] | None = None,
        *,
        is_fair_only: bool = False,
    ) -> None:
        fair = self._fair_schedules()
        random = () if is_fair_only else self._random_schedules(seed)
        schedules = chain(((run, True) for run in fair), random)
        for number, (schedule, is_fair) in enumerate(islice(schedules, self._budget), 1):
            self.add(schedule, is_fair=is_fair)
            if progress:
                progress(number)

    def replay(self, token: Token) -> None:
        self.default = token.replay(self.runner)
        self.replayed = str(token)
        self.add(self.default, is_fair=True)

    def first_to_fire(self, rule: Reaction) -> Schedule:
        assert rule.place is not None
        return self.runner.repeat(self._first_to_fire[rule.place])

    def add(self, schedule: Schedule, *, is_fair: bool) -> None:
        run = schedule.run
        self.tally.add(schedule)
        number = self.tally.search.schedules
        followed = {event.place for event in run.events if type(event) is notes.Followed}
        for place in filter(None, followed):
            self.fired[place] += 1
            self._first_to_fire.setdefault(place, schedule.choices)
        if run.out_of_steps:
            self.unfinished = self.unfinished or schedule
        if run.scenario.has_user_code and determinism.is_due(number) and not self.nondeterminism:
            self.nondeterminism = determinism.nondeterminism(self.runner, schedule)
        if self.success and not run.findings:
            return
        mishaps = {move.kind for move in schedule.taken if move.kind in self.runner.mishaps}
        if not mishaps and not self.success and Finished in map(type, run.events):
            self.success = schedule
        if LASTING_SETBACK in mishaps:
            mishaps.add(SETBACK)
        if not is_fair:
            mishaps.add(ODD_SCHEDULE)
        for finding in run.findings:
            seen = Sighting(finding, frozenset(mishaps), schedule, number)
            key = seen.key, finding.severity, seen.mishaps
            if key not in self.sightings or seen.complexity < self.sightings[key].complexity:
                self.sightings[key] = seen

    def simplest(self, among: Sequence[Sighting]) -> list[Sighting]:
        """One sighting for each finding, errors first, less those that a simpler one hides."""
        best: dict[tuple[str, str], Sighting] = {}
        for seen in sorted(among, key=lambda seen: seen.complexity):
            best.setdefault(seen.key, seen)
        kept = best.values()
        return [seen for seen in kept if not any(other.hides(seen) for other in kept)]

    def story(self, seen: Sighting) -> Failure:
        """The shortest run that can be found for a sighting."""

        def same_in(run: Run) -> Finding | None:
            wanted = (*seen.key, seen.finding.severity)
            return next((f for f in run.findings if (f.rule, f.cause, f.severity) == wanted), None)

        def story_end(run: Run) -> int | None:
            finding = same_in(run)
            return last_step(finding) if finding else None

        effort = _SHRINK_EFFORT if ODD_SCHEDULE in seen.mishaps else 0
        best = shrink(self.runner, seen.schedule, story_end, effort, may_drop_jobs=False)
        story = self.story_of(best, same_in(best.run) or seen.finding)
        return replace(story, found_in=seen.number, found_steps=last_step(seen.finding))

    def story_of(self, schedule: Schedule, finding: Finding) -> Failure:
        token, end = str(Token.of(self.runner, schedule)), last_step(finding)
        return Failure(schedule.run, [finding], token, 1, end, end)

    def _fair_schedules(self) -> Iterator[Schedule]:
        """Up to half of the budget. Breadth first, so that a small one meets each early mishap."""
        mishaps, most = set(self.runner.mishaps), max(1, self._budget // 2)
        queue: list[tuple[list[int], bool]] = [([], False)]  # choices, and whether one is a mishap
        for choices, has_mishap in queue:  # it grows as it is walked
            schedule, offers = self._play_on(choices)
            yield schedule
            for place in range(len(choices), len(offers)):
                for index, option in enumerate(offers[place][1:], 1):
                    is_mishap = option.kind in mishaps
                    is_wanted = option.kind.startswith(CHOICE) or (is_mishap and not has_mishap)
                    if is_wanted and len(queue) < most:
                        queue.append(([*schedule.choices[:place], index], has_mishap or is_mishap))

    def _play_on(self, choices: Sequence[int]) -> tuple[Schedule, list[Sequence[Option]]]:
        """Make these choices and then fair ones, and keep what was on offer at each."""
        offers: list[Sequence[Option]] = []

        def choose(options: Sequence[Option]) -> int:
            if len(options) == 1:
                return 0
            offers.append(options)
            return choices[len(offers) - 1] if len(offers) <= len(choices) else 0

        return self.runner.play(choose), offers

    def _random_schedules(self, seed: int) -> Iterator[tuple[Schedule, bool]]:
        rng, mishaps = Random(seed), self.runner.mishaps
        # The default run may stall early, and others go further.
        length = max(len(self.default.widths), 15 * len(self.runner.scenario.plan.jobs))
        tree = self.tally.tree
        for number in count():
            if tree.is_finished:
                return
            round_, turn = divmod(number, len(_RATIONS))
            choose = random_chooser(rng, round_, mishaps, length, 4 * length + 50)
            rationed = _rationed(choose, mishaps, _RATIONS[turn])
            yield self.runner.play(tree.steering(rationed)), False


def _rationed(choose: Chooser, mishaps: Sequence[str], ration: Ration) -> Chooser:
    """Hides the mishaps from a chooser once it has had its share. They are the last options."""
    left = {True: ration.setbacks, False: ration.faults}

    def choose_within_ration(options: Sequence[Option]) -> int:
        last = options[-1].kind
        if last not in mishaps:
            return choose(options)
        is_setback = last in SETBACKS
        if not left[is_setback]:
            return choose([option for option in options if option.kind not in mishaps])
        index = choose(options[:-1] if last == LASTING_SETBACK and not ration.may_last else options)
        left[is_setback] -= options[index].kind in mishaps
        return index

    return choose_within_ration
