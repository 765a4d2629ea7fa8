"""The fuzzer's calls and checks as a Hypothesis state machine, for users to extend."""

from collections.abc import Callable, Mapping
from contextlib import ExitStack
from functools import cache
from typing import Any, ClassVar, TypeVar

from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, rule

from ..fuzzkit.model import Answer, BoardCall, Factory, Opening, ProblemError
from .failure import BoardFailure
from .runner import fuzz_board
from .session import Session, Target
from .strategies import drawing, openings

T = TypeVar("T")

_TRIAL_CALLS = 1000
_OPENINGS = st.runner().flatmap(lambda machine: openings(machine.host))
_CALLS = st.runner().flatmap(lambda machine: drawing(machine.session.model.next_call).map(tuple))


class BoardMachine(RuleBasedStateMachine):
    """A board under Hypothesis. Set `host` and `factory`, and add rules and invariants.

    Their calls go through `self.call`, and `self.tasks` is the board as its answers have shown it.
    """

    host: ClassVar[str]
    factory: ClassVar[Factory | str | None] = None  # without one, our own board is tested
    compare: ClassVar[bool] = True

    session: Session  # from the first step on

    def __init__(self) -> None:
        super().__init__()
        self._cleanup = ExitStack()

    @property
    def board(self) -> Any:
        """What the factory returned."""
        return self.session.board

    @property
    def members(self) -> list[str]:
        return self.session.opening.members

    @property
    def tasks(self) -> Mapping[str, Any]:
        return self.session.model.tasks

    def call(self, actor: str, tool: str, args: Mapping[str, Any]) -> Answer:
        """Call the board, and check the answer against the invariants and our board's."""
        __tracebackhide__ = True
        return _checked(self.session.call, BoardCall(actor, tool, dict(args)))

    @initialize(opening=_OPENINGS.map(tuple))
    def start(self, opening: tuple[list[str], dict[str, int], str]) -> None:
        target = Target.of(self.host, type(self).factory, self.compare)
        if not self.compare and (failure := _trial(type(self))):
            raise AssertionError(str(failure))
        self.session = Session(target, Opening(*opening))
        self._cleanup.callback(self.session.close)
        _checked(self.session.open)

    @rule(call=_CALLS)
    def step(self, call: tuple[str, str, dict[str, Any]]) -> None:
        self.call(*call)

    @invariant()
    def audit(self) -> None:
        """Read the whole board, so that a change that no answer showed is caught at once."""
        for call in self.session.model.full_read():
            self.call(*call)

    def teardown(self) -> None:
        _checked(self._cleanup.close)


class DshMachine(BoardMachine):
    """A DSH board under Hypothesis. Its `tasks` have a task's fields, in snake case."""

    host = "dsh"


class ClaudeCodeMachine(BoardMachine):
    """A Claude Code board under Hypothesis. Its `tasks` are `NotedTask`s."""

    host = "claude-code"


class CaptainMachine(BoardMachine):
    """A Captain board under Hypothesis. Its `tasks` are `ShownTask`s."""

    host = "captain"


class FlowStateMachine(BoardMachine):
    """A delegation board under Hypothesis. Its `tasks` are `NotedTask`s."""

    host = "flow-state"


class SynapseMachine(BoardMachine):
    """Synapse's leases under Hypothesis. Its `tasks` are `NotedLease`s, by owner."""

    host = "synapse"


@cache
def _trial(machine: type[BoardMachine]) -> BoardFailure | None:
    """A short fuzz, which catches a board that keeps the invariants by refusing calls.

    One example is too short to tell that, and Hypothesis has no step after the last one. So this
    runs once, before the first.
    """
    report = fuzz_board(
        machine.host, machine.factory, compare=False, calls=_TRIAL_CALLS, check=False
    )
    return report.failure


def _checked(step: Callable[..., T], *args: Any) -> T:
    __tracebackhide__ = True
    try:
        return step(*args)
    except ProblemError as problem:
        raise AssertionError(str(problem)) from None
