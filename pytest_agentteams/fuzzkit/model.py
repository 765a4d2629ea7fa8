"""What a host gives the fuzzer: a `BoardModel`, and usually a `BoardCaller` for its calls.

A model learns the state of a board from its answers alone. It uses that state twice: to check each
answer against the host's invariants, and to draw a next call that gets somewhere.
"""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import islice, repeat
from typing import Any, ClassVar, NamedTuple, Protocol

from ..core.catalogue import Catalogue, Tool
from ..core.chooser import Chooser, first
from ..core.driver import Driver
from ..core.events import LEAD
from ..core.host import Host, Setup
from ..errors import InputError, canonical
from .arguments import breakable, disguise, misfits, spoil
from .draw import Draw
from .graphs import Graph

Answer = dict[str, Any]  # {"ok": True, "result": ...} or {"ok": False, "code": ...}
Invariant = Callable[[Any], bool]  # reported by its name and its docstring

# Some names begin with others, which trips a board that compares them loosely.
_TEAMMATES = ("ada", "lead-2", "ada-2", "bo")


class ProblemError(Exception):
    """A board did something wrong. `kind` is an invariant's name, or one of the fuzzer's."""

    def __init__(self, kind: str, message: str, **answers: Mapping[str, Any]) -> None:
        super().__init__(f"{kind}: {message}")
        self.kind = kind
        self.message = message
        self.answers = answers


class HostVersion(Protocol):
    """What a model needs of a host's `Profile`."""

    @property
    def name(self) -> str: ...

    @property
    def label(self) -> str: ...

    @property
    def catalogue(self) -> Catalogue: ...

    @property
    def limits(self) -> Mapping[str, int]: ...

    @property
    def build(self) -> Callable[[Setup, Chooser], Host]: ...


class Board(Protocol):
    """A board under test. It may also have a `close()`, which is called when its run is over."""

    def call(self, actor: str, tool: str, args: dict[str, Any], /) -> Mapping[str, Any]: ...


Factory = Callable[[list[str], dict[str, int]], Board]


class BoardCall(NamedTuple):
    """One member's call to a task tool."""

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
    """How a run starts: the team, the limits and the kind of run."""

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
    # The statuses of a task's ordinary life. Invariants prove nothing until each has been seen.
    life: ClassVar[Sequence[str]] = ("pending", "in_progress", "completed")
    rare_tools: ClassVar[Sequence[str]] = ()  # those that even a right board seldom accepts
    limits_passed: ClassVar[Sequence[str]] = ()  # those that a factory is always told
    has_codes: ClassVar[bool] = True  # whether two boards have to refuse with the same code

    def __init__(self, profile: HostVersion, opening: Opening) -> None:
        self.profile = profile
        self.members = opening.members
        self.limits = opening.limits
        self.theme = self.themes[opening.theme or next(iter(self.themes))]
        self.tasks: dict[str, Any] = {}  # by id, in order of creation; each has a `status`
        self.reached: Counter[str] = Counter()

    # What each host defines.

    @abstractmethod
    def our_board(self) -> Board:
        """The simulated host, with these members and limits."""

    @abstractmethod
    def invent(self, draw: Draw) -> BoardCall:
        """A call that fits the schema, chosen with the board's state in mind."""

    @abstractmethod
    def full_read(self) -> Iterable[BoardCall]:
        """The reads that show the whole board."""

    @abstractmethod
    def observe(self, call: BoardCall, answer: Answer) -> None:
        """`check` an answer, and then learn from it.

        Raises pydantic's `ValidationError` for a result of the wrong shape.
        """

    def agreed(self, result: dict[str, Any]) -> dict[str, Any]:
        """The part of a result on which two boards have to agree."""
        return result

    def is_served(self, call: BoardCall, answer: Answer) -> bool:
        """Whether an observed answer shows its tool at work, and not turning the call away."""
        return bool(self.essence(answer)["ok"])

    def revision(self, task_id: str) -> int:
        """The task's revision, on a host that has them."""
        return 0

    # What they build on.

    @classmethod
    def opening(cls, profile: HostVersion, draw: Draw, theme: str) -> Opening:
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
        yield from self.full_read()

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


class BoardCaller(ABC):
    """Draws one call. A host's subclass has a method for each kind that its themes weigh."""

    def __init__(self, model: BoardModel, draw: Draw, graph: Graph) -> None:
        """`graph` has the tasks that are not deleted."""
        self.draw = draw
        self.members = model.members
        self.theme = model.theme
        self.tools = model.profile.catalogue.tools
        self.tasks = model.tasks
        self.graph = graph
        self.live = list(graph)

    @abstractmethod
    def create(self) -> BoardCall:
        """A call that adds a task, if there is room."""

    def call(self) -> BoardCall:
        is_small = len(self.live) < self.theme.tasks
        if not self.live or (is_small and self.draw.chance(self.theme.growth)):
            return self.create()
        kind: Callable[[Any], BoardCall] = self.draw.weighted(self.theme.weights)
        return kind(self)

    def by_anyone(self, tool: str, args: dict[str, Any]) -> BoardCall:
        return BoardCall(self.draw.pick(self.members), tool, args)


class HostBoard:
    """A simulated host as a `Board`. Everybody stays in a turn, and no time passes."""

    def __init__(
        self,
        profile: HostVersion,
        limits: Mapping[str, int],
        spawns: Iterable[BoardCall] = (),
        config: object = None,
    ) -> None:
        setup = Setup(limits, config={profile.name: config} if config else {})
        self._driver = Driver(profile.build(setup, first))
        self._driver.prompt("Work on the board.")
        for spawn in spawns:
            if refusal := self._driver.call(*spawn).refusal:
                raise InputError(f"{profile.label} cannot seat these members: {refusal.message}")

    def call(self, actor: str, tool: str, args: Mapping[str, Any]) -> Answer:
        call = self._driver.call(actor, tool, args)
        return {"ok": True, "result": call.result} if call.ok else {"ok": False, "code": call.code}
