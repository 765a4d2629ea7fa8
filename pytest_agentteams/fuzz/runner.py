"""The fuzzer: seeded runs, one theme after another, until a board fails or the budget is spent."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import cycle
from typing import Any, NamedTuple

from ..core.events import LEAD
from ..errors import InputError
from ..fuzzkit.draw import Draw
from ..fuzzkit.model import BoardCall, BoardModel, Factory, Opening, ProblemError
from ..scenario.foreign import not_here
from ..text import count
from .failure import BoardFailure, failure_of, script_for
from .session import REAL, SIMULATED, Patches, Program, Session, Target
from .shrink import shrink

NOT_EXERCISED = "not-exercised"


class Budget(NamedTuple):
    """How many calls to make, and how many boards shrinking may start."""

    calls: int
    shrinks: int


BUDGETS = {SIMULATED: Budget(25_000, 2000), REAL: Budget(5000, 30)}


@dataclass
class FuzzReport:
    """What was tested."""

    host: str
    seed: int
    reached: Counter[str]  # how often each deep state arose, those that never did included
    runtime: str = SIMULATED
    runs: int = 0
    calls: int = 0
    accepted: int = 0
    failure: BoardFailure | None = field(default=None, repr=False)

    def __str__(self) -> str:
        where = f"the real runtime of {self.host}" if self.runtime == REAL else self.host
        lines = [
            f"{count(self.calls, 'call')} in {count(self.runs, 'run')} on {where}, "
            f"seed {self.seed}; {self.accepted:,} were accepted. Reached:",
            *(f"{times:>8,}  {state}" for state, times in self.reached.items()),
        ]
        return "\n".join(lines)


def fuzz_board(
    host: str,
    board: Factory | str | None = None,
    *,
    seed: int = 0,
    calls: int | None = None,
    shrinks: int | None = None,
    compare: bool = True,
    runtime: str = SIMULATED,
    patches: Patches = (),
    program: Program = None,
    check: bool = True,
) -> FuzzReport:
    """Fuzz `board(members, limits)` against ours, or without one, ours against the invariants.

    Raises `BoardFailure` with a shrunk sequence of calls, or with `check=False`, puts it in the
    report. `shrinks` is how many boards shrinking may start. With `compare=False`, a board only
    has to keep the host's invariants, and to accept enough for them to be tested.
    With `runtime="real"`, the board is the real host's. Claude Code's needs its `program`.
    """
    __tracebackhide__ = True
    with Target.of(host, board, compare).on(runtime, patches, program) as target:
        budget = BUDGETS[target.runtime]
        calls = budget.calls if calls is None else calls
        if calls < 1:
            raise InputError("fuzzing takes at least one call")
        report = _fuzz(target, board, seed, calls, budget.shrinks if shrinks is None else shrinks)
    if check and report.failure:
        raise report.failure
    return report


def _fuzz(
    target: Target, board: Factory | str | None, seed: int, calls: int, shrinks: int
) -> FuzzReport:
    profile, model, draw = target.profile, target.model, Draw.seeded(seed)
    reached = Counter(dict.fromkeys(model.deep_states, 0))
    report = FuzzReport(profile.label, seed, reached, target.runtime)
    themes = cycle(model.themes)
    tools_served: set[str] = set()
    statuses_shown: set[str] = set()
    while report.calls < calls and not report.failure:
        session = Session(target, model.opening(profile, draw, next(themes)))
        session.play(session.model.run(draw, calls - report.calls))
        report.runs += 1
        report.calls += len(session.steps)
        report.accepted += session.accepted
        report.reached.update(session.model.reached)
        tools_served |= session.tools_served
        statuses_shown |= session.statuses_shown
        if session.problem:
            origin = f"Found after {count(report.calls, 'call')} with seed {seed}. "
            report.failure = failure_of(shrink(session, shrinks), board, origin)
    if report.failure or target.compare:
        return report

    # Invariants speak of accepted calls, so a board could keep them all by refusing.
    made = count(report.calls, "call")
    if not statuses_shown:
        raise InputError(f"the board took no task in {made}, so the invariants had nothing to test")
    if gaps := _gaps(model, tools_served, statuses_shown):
        message = f"in {made}, {gaps}; mend the board, or give it more calls"
        arguments = [f"seed={seed},", f"calls={calls},"]
        report.failure = BoardFailure(
            ProblemError(NOT_EXERCISED, message),
            Session(target, session.opening),
            script_for("fuzz_board", target, board, arguments),
        )
    return report


def _gaps(model: type[BoardModel], tools_served: set[str], statuses_shown: set[str]) -> str:
    """In words, the ordinary work that the board never did."""
    gaps = []
    excused = {*tools_served, *model.rare_tools}
    tools = [tool for tool in model.tools if tool not in excused]
    if tools:
        gaps.append(f"no call to {' or '.join(tools)} did its work")
    statuses = [status for status in model.life if status not in statuses_shown]
    if statuses:
        gaps.append(f"no task became {' or '.join(statuses)}")
    return ", and ".join(gaps)


def replay_calls(
    host: str,
    board: Factory | str | None = None,
    *,
    members: Sequence[str],
    limits: Mapping[str, int],
    calls: Iterable[tuple[str, str, dict[str, Any]]],
    compare: bool = True,
    runtime: str = SIMULATED,
    patches: Patches = (),
    program: Program = None,
) -> None:
    """Make exactly these calls, each `(actor, tool, args)`, and check them as the fuzzer does."""
    __tracebackhide__ = True
    target = Target.of(host, board, compare)
    if list(members[:1]) != [LEAD]:
        raise InputError(f"the first member has to be {LEAD!r}")
    for name in limits:
        if name not in target.profile.limits:
            raise InputError(not_here("limit", name, [target.profile], lambda host: host.limits))
    opening = Opening(list(members), dict(limits))
    with target.on(runtime, patches, program) as target:
        session = Session(target, opening).play(BoardCall(*call) for call in calls)
    if session.problem:
        raise failure_of(session, board)
