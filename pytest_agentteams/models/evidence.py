"""What a number of trials show."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from math import ceil, hypot, sqrt
from statistics import NormalDist
from typing import TYPE_CHECKING

from ..core.events import FaultInjected, Setback
from ..core.host import Host
from ..scenario.run import Run
from ..scenario.verdict import Verdict

if TYPE_CHECKING:  # reports import this module in every run
    from ..wire.chat import Usage

CONFIDENCE = 0.95
_Z = NormalDist().inv_cdf((1 + CONFIDENCE) / 2)


@dataclass(frozen=True)
class Trial:
    """One run with a real model, and what it cost."""

    run: Run
    host: Host
    calls: int  # to the model
    usage: "Usage"
    halt: str | None  # why it is inconclusive
    seed: int | None
    mishaps_to_follow: int | None  # how many a replay token had
    is_live: bool = False

    @property
    def mishaps(self) -> list[str]:
        """The faults and setbacks that struck."""
        mishaps = []
        for event in self.run.events:
            if isinstance(event, FaultInjected):
                mishaps.append(f"{event.fault} of {event.actor}")
            elif isinstance(event, Setback):
                mishaps.append(f"a setback in {event.attempt}")
        return mishaps


@dataclass(frozen=True)
class Series:
    """The trials of one version of a skill. A provider's failure leaves fewer than `wanted`."""

    skill: str | None
    trials: Sequence[Trial]
    wanted: int
    threshold: float

    def having(self, verdict: Verdict) -> list[Trial]:
        return [trial for trial in self.trials if trial.run.verdict is verdict]

    @property
    def passes(self) -> int:
        return len(self.having(Verdict.PASS))

    @property
    def decided(self) -> int:
        return self.passes + len(self.having(Verdict.FAIL))

    @property
    def needed(self) -> int:
        return ceil(Fraction(str(self.threshold)) * self.wanted)  # as floats, 0.28 * 25 is over 7

    @property
    def verdict(self) -> Verdict:
        """Inconclusive only if the undecided trials could have tipped it."""
        if self.passes >= self.needed:
            return Verdict.PASS
        could_pass = self.passes + self.wanted - self.decided >= self.needed
        return Verdict.INCONCLUSIVE if could_pass else Verdict.FAIL

    @property
    def rules_broken(self) -> dict[str, int]:
        """In how many trials each was."""
        broken = (dict.fromkeys(error.rule for error in trial.run.errors) for trial in self.trials)
        return dict(Counter(rule for rules in broken for rule in rules).most_common())

    @property
    def interval(self) -> tuple[float, float]:
        return wilson(self.passes, self.decided)


class ModelRun(Run):
    """A series of trials, standing as one of those that have its verdict."""

    def __init__(self, model: str, role: str, series: Series, baseline: Series | None) -> None:
        self.trial = series.having(series.verdict)[0]
        run = self.trial.run
        super().__init__(run.scenario, run.profile, self.trial.host, out_of_steps=run.out_of_steps)
        self.broken = run.broken
        self.model = model
        self.role = role
        self.series = series
        self.baseline = baseline


def wilson(passes: int, trials: int) -> tuple[float, float]:
    """Wilson's score interval, which stays honest for few trials and for rates of 0 and 1."""
    if not trials:
        return 0.0, 1.0
    middle, weight = passes + _Z**2 / 2, trials + _Z**2
    margin = _Z * sqrt(passes * (trials - passes) / trials + _Z**2 / 4)
    return max(0.0, (middle - margin) / weight), min(1.0, (middle + margin) / weight)


def difference(new: tuple[int, int], old: tuple[int, int]) -> tuple[float, float]:
    """Newcombe's interval for one rate minus another. Each is given as passes and trials."""
    (new_low, new_high), (old_low, old_high) = wilson(*new), wilson(*old)
    new_rate, old_rate = new[0] / new[1], old[0] / old[1]
    return (
        new_rate - old_rate - hypot(new_rate - new_low, old_high - old_rate),
        new_rate - old_rate + hypot(new_high - new_rate, old_rate - old_low),
    )
