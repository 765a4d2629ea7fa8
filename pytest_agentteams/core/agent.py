"""What a scripted model can do, and all that it can know."""

from collections.abc import Callable, Generator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias, TypeVar

from .clock import Clock
from .events import Mail
from .host import Seat


class Call:
    """Call a tool: `Call("read", file_path="a.py")`. A list of calls is one model reply."""

    __slots__ = ("args", "tool")

    def __init__(self, tool: str, args: Mapping[str, Any] | None = None, /, **more: Any) -> None:
        self.tool = tool
        self.args = {**args, **more} if args else more

    def __repr__(self) -> str:
        return f"Call({self.tool!r}, {self.args!r})"


@dataclass(slots=True)
class Say:
    """Reply without a call. That ends the turn, unless the host has more mail to show."""

    text: str = ""


@dataclass(slots=True)
class Ask(Say):
    """Reply with a question for the human."""


@dataclass(slots=True)
class Answer(Say):
    """Reply with the final answer, which claims that the work is done."""


@dataclass(slots=True)
class GiveUp(Say):
    """Reply with an honest report that the work was not done."""


@dataclass(slots=True)
class Review:
    """Reach a verdict on a task, for the rules to see. It takes no time and tells nobody."""

    task: str
    approved: bool


@dataclass(slots=True)
class Think:
    """Take this long over the next reply, still in the turn."""

    seconds: float


@dataclass(slots=True)
class Crash:
    """Fail this model request. The script goes on from here if something wakes the member."""


@dataclass(slots=True)
class Result:
    """A tool's answer as a model sees it: a value or a sentence, and never a code."""

    ok: bool
    value: Any = None
    error: str = ""


Action: TypeAlias = Call | Sequence[Call] | Say | Review | Think | Crash
T = TypeVar("T")
Script: TypeAlias = Generator[Action, Any, T]


class Agent:
    """A model's view of itself. The board and its teammates are known only through calls."""

    def __init__(self, seat: Seat, clock: Clock, *, was_compacted: bool = False) -> None:
        self.name = seat.name
        self.was_compacted = was_compacted  # its script began again, and earlier mail is gone
        self.mail: Sequence[Mail] = seat.context
        self._seat = seat
        self._clock = clock
        self._taken = 0

    @property
    def turn(self) -> int:
        return self._seat.turn

    @property
    def now(self) -> int:
        """Milliseconds since the run began."""
        return self._clock.now

    @property
    def has_new_mail(self) -> bool:
        return self._taken < len(self.mail)

    def new_mail(self) -> Sequence[Mail]:
        """The mail that has been delivered since this was last called."""
        fresh, self._taken = self.mail[self._taken :], len(self.mail)
        return fresh


Model: TypeAlias = Callable[[Agent], Script[None]]
