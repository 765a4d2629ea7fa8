"""What a scripted model can do, and all that it can know."""

from collections.abc import Callable, Generator, Mapping, Sequence
from typing import Any, TypeAlias, TypeVar

from msgspec import Struct

from ..errors import InputError
from .clock import Clock
from .events import Asked, Event, Finished, GaveUp, Mail
from .host import Seat


class Call:
    """Call a tool: `Call("read", file_path="a.py")`. A list of calls is one model reply."""

    __slots__ = ("args", "tool")

    def __init__(self, tool: str, args: Mapping[str, Any] | None = None, /, **more: Any) -> None:
        self.tool = tool
        self.args = {**args, **more} if args else more

    def __repr__(self) -> str:
        return f"Call({self.tool!r}, {self.args!r})"


class Say(Struct):
    """Reply without a call. That ends the turn, unless the host has more mail to show."""

    text: str = ""

    def meaning(self, actor: str) -> Event | None:
        """What the rules are to take this reply for, if it is more than words."""
        return None


class Ask(Say):
    """Reply with a question for the human.

    With `yes_or_no`, the search answers "Yes." or "No." at any later moment. Any other question
    gets the next of the scenario's `answers`, once the team is at rest.
    """

    yes_or_no: bool = False

    def meaning(self, actor: str) -> Event:
        return Asked(actor, self.text)


class Answer(Say):
    """Reply with the final answer, which claims that the work is done."""

    def meaning(self, actor: str) -> Event:
        return Finished(actor)


class GiveUp(Say):
    """Reply with an honest report that the work was not done."""

    def meaning(self, actor: str) -> Event:
        return GaveUp(actor)


class Choose:
    """Have the search pick: `tone = yield Choose("calm", "curt")`. The first is the default."""

    __slots__ = ("options",)

    def __init__(self, *options: Any) -> None:
        if not options:
            raise InputError("Choose needs at least one option")
        self.options = options


class Attempt(Struct):
    """Ask whether something goes well: `passed = yield Attempt("the tests")`.

    It does by default. The search may make it go badly once, or for every attempt of that name.
    """

    name: str
    may_last: bool = True  # if not, it can only go badly once at a time


class Review(Struct):
    """Reach a verdict on a task, for the rules to see. It takes no time and tells nobody."""

    task: str
    approved: bool


class Think(Struct):
    """Take this long over the next reply, still in the turn."""

    seconds: float


class Crash(Struct):
    """Fail this model request. The script goes on from here if something wakes the member."""


class Result(Struct):
    """A tool's answer as a model sees it: a value or a sentence, and never a code."""

    ok: bool
    value: Any = None
    error: str = ""


Action: TypeAlias = Call | Sequence[Call] | Say | Think | Crash | Review | Choose | Attempt | Event
T = TypeVar("T")
Script: TypeAlias = Generator[Action, Any, T]


class Agent:
    """A model's view of itself. The board and its teammates are known only through calls."""

    def __init__(self, seat: Seat, clock: Clock, *, was_compacted: bool = False) -> None:
        self.name = seat.name
        self.is_subagent = seat.is_subagent  # its last words are its result
        self.was_compacted = was_compacted  # its script began again, and earlier mail is gone
        self._seat = seat
        self._clock = clock
        self._taken = 0

    @property
    def mail(self) -> Sequence[Mail]:
        """All that has been delivered."""
        return self._seat.context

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
        mail = self.mail
        fresh, self._taken = mail[self._taken :], len(mail)
        return fresh


Model: TypeAlias = Callable[[Agent], Script[None]]
