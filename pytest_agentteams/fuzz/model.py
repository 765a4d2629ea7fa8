"""What a host's `machine` facet gives the fuzzer: a subclass of `BoardModel`, named `MODEL`."""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import islice, repeat
from typing import Any, ClassVar, NamedTuple, Protocol

from ..core.catalogue import Tool
from ..core.events import LEAD
from ..errors import InputError, canonical
from ..hosts import find_host, parts_of
from ..hosts.profile import Profile
from .arguments import breakable, disguise, misfits, spoil
from .draw import Draw
from .problem import ProblemError

Answer = dict[str, Any]  # {"ok": True, "result": ...} or {"ok": False, "code": ...}
Invariant = Callable[[Any], bool]  # reported by its name and its docstring

# Some names begin with others, which trips a board that compares them loosely.
_TEAMMATES = ("ada", "lead-2", "ada-2", "bo")


class Board(Protocol):
    """It may also have a `close()`, which is called when its run is over."""

    def call(self, actor: str, tool: str, args: dict[str, Any], /) -> Mapping[str, Any]: ...


Factory = Callable[[list[str], dict[str, int]], Board]


class BoardCall(NamedTuple):
    actor: str
    tool: str
    args: dict[str, Any]


class Theme(NamedTuple):
    """A kind of run. No one mix of calls gets to long chains, full boards and second pages."""

    calls: int
    tasks: int  # the size to which the board is grown
    weights: Mapping[Any, int]  # of the host's kinds of call
    growth: int = 40  # the chance, in percent, that a call adds a task until the board is that size
    linking: int = 40  # the chance that a new task waits for others
    chaining: int = 0  # the chance that it waits for just the one before it
    limits: Sequence[Mapping[str, int]] = ({},)  # one is drawn
    sweeps: bool = False  # whether to try every way of breaking each parameter's schema


class Opening(NamedTuple):
    members: list[str]
    limits: dict[str, int]
    theme: str = ""  # none, where the calls are given


class BoardModel(ABC):
    """One run's picture of a board, made from its answers alone, and the calls worth trying next.

    It shares no logic with any board, so its invariants are a second opinion on ours too.
    """

    themes: ClassVar[Mapping[str, Theme]]
    tools: ClassVar[Sequence[str]]  # all that a board is ever given
    invariants: ClassVar[Sequence[Invariant]]
    deep_states: ClassVar[Sequence[str]]  # all that `reached` can count
    limits_passed: ClassVar[Sequence[str]] = ()  # those that a factory is always told
    has_codes: ClassVar[bool] = True  # whether two boards have to refuse with the same code

    def __init__(self, profile: Profile, opening: Opening) -> None:
        self.profile = profile
        self.members = opening.members
        self.limits = opening.limits
        self.theme = self.themes[opening.theme or next(iter(self.themes))]
        self.tasks: dict[str, Any] = {}  # by id, in order of creation
        self.reached: Counter[str] = Counter()

    # What each host defines.

    @abstractmethod
    def our_board(self) -> Board:
        """The simulated host, with these members and limits."""

    @abstractmethod
    def invent(self, draw: Draw) -> BoardCall:
        """A call that fits the schema, chosen with the board's state in mind."""

    @abstractmethod
    def audit(self) -> Iterable[BoardCall]:
        """The reads that show the whole board."""

    @abstractmethod
    def observe(self, call: BoardCall, answer: Answer) -> None:
        """`check` an answer, and then learn from it.

        Raises pydantic's `ValidationError` for a result of the wrong shape.
        """

    def agreed(self, result: dict[str, Any]) -> dict[str, Any]:
        """The part of a result on which two boards have to agree."""
        return result

    def revision(self, task_id: str) -> int:
        """The task's revision, on a host that has them."""
        return 0

    # What they build on.

    @classmethod
    def opening(cls, profile: Profile, draw: Draw, theme: str) -> Opening:
        limits = {name: profile.limits[name] for name in cls.limits_passed}
        limits |= draw.pick(cls.themes[theme].limits)
        return Opening([LEAD, *_TEAMMATES[: draw.pick((2, 1, 3, 4))]], limits, theme)

    def next_call(self, draw: Draw) -> BoardCall:
        call = self.invent(draw)
        if not draw.chance(8):
            return call
        change = draw.pick((disguise, disguise, spoil))
        return call._replace(args=change(draw, self.tool_of(call), call.args))

    def run(self, draw: Draw, budget: int) -> Iterator[BoardCall]:
        """The calls of a whole run. Each has to be observed before the next is taken."""
        calls = self._sweep(draw) if self.theme.sweeps else map(self.next_call, repeat(draw))
        yield from islice(calls, min(budget, self.theme.calls))
        yield from self.audit()

    def _sweep(self, draw: Draw) -> Iterator[BoardCall]:
        """Chance alone would miss a board that is lax about one value of one parameter."""
        swept = set()
        while True:
            call = self.invent(draw)
            for param in breakable(self.tool_of(call), call.args):
                if (call.tool, param.name) not in swept:
                    swept.add((call.tool, param.name))
                    yield from (call._replace(args=args) for args in misfits(param, call.args))
            yield call

    def tool_of(self, call: BoardCall) -> Tool:
        return self.profile.catalogue.tools[call.tool]

    def spawns(self, tool: str, name_key: str, **brief: str) -> list[BoardCall]:
        """The Lead's calls that seat the teammates."""
        return [BoardCall(LEAD, tool, {name_key: name, **brief}) for name in self.members[1:]]

    def essence(self, answer: Answer) -> Answer:
        """The part of an answer on which two boards have to agree."""
        if not answer["ok"]:
            return answer if self.has_codes else {"ok": False}
        result = answer["result"]
        return {"ok": True, "result": self.agreed(result)} if isinstance(result, dict) else answer

    def check(self, seen: object) -> None:
        """`seen` is whatever the host's invariants take."""
        for holds in self.invariants:
            if not holds(seen):
                raise ProblemError(canonical(holds.__name__), holds.__doc__ or "")


def model_for(host: str) -> tuple[Profile, type[BoardModel]]:
    profile = find_host(host)
    load = parts_of(profile.name).board_model
    if load is None:
        raise InputError(f"{profile.label} has no board to fuzz")
    return profile, load()
