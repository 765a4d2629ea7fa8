"""The few moves that the reference teams are written in. Each host spells them in its own tools.

A move sees what a model sees: results and sentences, never codes or simulator state.
"""

from abc import ABC, abstractmethod
from collections.abc import Container, Mapping, Sequence
from enum import Enum, auto
from functools import lru_cache
from re import Pattern
from typing import ClassVar

from msgspec import Struct

from ..core.agent import Agent, Call, Result, Say, Script
from ..core.events import Mail, Reason, Status, Stop


class Card(Struct):
    """A task as a member last saw it."""

    id: str
    subject: str
    status: Status
    owner: str | None
    blocked: bool
    blockers: Sequence[str]
    scopes: Sequence[str]
    revision: int
    description: str


class Presence(Enum):
    """Whether a teammate is in a turn, between turns, or off the team."""

    RUNNING = auto()
    IDLE = auto()
    GONE = auto()


@lru_cache(maxsize=1024)  # the runs of a search say the same things
def ids_in(text: str, spelling: Pattern[str]) -> tuple[str, ...]:
    """The ids that a text cites, each once."""
    return tuple(dict.fromkeys(spelling.findall(text)))


def reason_for(result: Result, reasons: Mapping[str, Reason]) -> Reason | None:
    """Why a call was refused, going by the words of its error. None if it succeeded."""
    if result.ok:
        return None
    found = (reason for words, reason in reasons.items() if words in result.error)
    return next(found, Reason.OTHER)


class FileMoves(ABC):
    """The moves that every host has: those on files and the shell."""

    def __init__(self, me: Agent) -> None:
        self.me = me
        self.left_to_script: Container[str] = ()  # tools that no move is to call unasked

    @abstractmethod
    def read(self, path: str) -> Script[str | None]:
        """A file's text, or None if there is no such file."""

    @abstractmethod
    def write(self, path: str, text: str) -> Script[Reason | None]: ...

    @abstractmethod
    def run(self, command: str) -> Script[bool]:
        """True if the command succeeded."""

    def search(self, text: str) -> Script[None]:
        """A host with no tool for this skips it."""
        yield from ()


class Moves(FileMoves):
    """The moves of a host with mailboxes and a shared board.

    Those that can be refused return the `Reason`, in place of their card or of None.
    """

    can_wait: ClassVar[bool]
    has_board: ClassVar[bool] = True
    has_subagents: ClassVar[bool] = False  # whose last words come back as their result
    must_dismiss: ClassVar[bool] = False  # teammates live on until they are told to leave
    number_mark: ClassVar[str] = "-"  # between the role and the number in a name such as `dev-2`

    @abstractmethod
    def cite(self, task: str) -> str:
        """A task's id as one writes it in a message."""

    @abstractmethod
    def cited(self, text: str) -> Sequence[str]:
        """The ids of the tasks that a message cites."""

    def assigned(self, notice: Mail) -> str | None:
        """The task that the host says another member has given to this one."""
        return None

    def is_dismissal(self, notice: Mail) -> bool:
        return False

    def stop_shown(self, notice: Mail) -> Stop | None:
        """How its sender's turn ended, as far as a notice lets a model see."""
        return notice.stop

    def is_hold(self, notice: Mail) -> bool:
        """Whether it says that a hook would not let the turn end."""
        return False

    def is_result(self, notice: Mail) -> bool:
        """Whether its text is the last words of a subagent."""
        return False

    def is_subagent(self, member: str) -> bool:
        """Whether a member that this one has started turned out to be a subagent."""
        return False

    def note_call(self, call: Call, result: Result) -> None:
        """Hear of a call that the script made by itself, and not through a move."""

    @abstractmethod
    def board(self) -> Script[list[Card]]: ...

    @abstractmethod
    def task(self, task: str) -> Script[Card | Reason]: ...

    @abstractmethod
    def create(
        self, subject: str, description: str, scopes: Sequence[str], blockers: Sequence[str]
    ) -> Script[Card | Reason]: ...

    def assign(self, card: Card, member: str) -> Script[Card | Reason]:
        """Name a task's owner without starting it. A host that cannot do so leaves it as it is."""
        yield from ()
        return card

    @abstractmethod
    def claim(self, card: Card) -> Script[Card | Reason]: ...

    @abstractmethod
    def complete(self, card: Card) -> Script[Card | Reason]: ...

    @abstractmethod
    def release(self, card: Card) -> Script[Card | Reason]:
        """Give up a task of one's own."""

    @abstractmethod
    def take_back(self, card: Card) -> Script[Card | Reason]:
        """As the Lead, make any task pending and unowned, even a completed one."""

    @abstractmethod
    def annotate(self, card: Card, note: str) -> Script[Card | Reason]: ...

    @abstractmethod
    def add_blocker(self, card: Card, blocker: str) -> Script[Card | Reason]: ...

    @abstractmethod
    def repoint(self, card: Card, old: str, new: str) -> Script[Card | Reason]:
        """Make a task wait for `new`, so that its blocker `old` can be deleted."""

    @abstractmethod
    def delete(self, card: Card) -> Script[Card | Reason]: ...

    @abstractmethod
    def roster(self) -> Script[dict[str, Presence]]:
        """Every teammate that was ever spawned."""

    @abstractmethod
    def spawn(self, name: str, description: str, prompt: str) -> Script[Reason | None]: ...

    def delegate(self, name: str, prompt: str) -> Script[Reason | None]:
        """Start a subagent. Hosts that set `has_subagents` define this."""
        raise NotImplementedError

    @abstractmethod
    def tell(self, member: str, text: str) -> Script[Reason | None]: ...

    @abstractmethod
    def wait(self, seconds: int) -> Script[bool]:
        """Block until something happens; true if the time ran out first."""

    def say(self, words: Say) -> Script[None]:
        """End the turn."""
        yield words

    @abstractmethod
    def interrupt(self, member: str) -> Script[None]: ...

    def dismiss(self, member: str) -> Script[Reason | None]:
        """Ask a teammate to leave. Hosts that set `must_dismiss` define this and `leave`."""
        raise NotImplementedError

    def leave(self, dismissal: Mail) -> Script[None]:
        raise NotImplementedError

    def disband(self) -> Script[None]:
        """Clear up after a team that has left."""
        yield from ()

    @abstractmethod
    def load_skill(self, name: str) -> Script[None]: ...


class BoardlessMoves(Moves):
    """The moves of a host with mailboxes and no board. Tasks stay in the Lead's head."""

    has_board = False

    def cite(self, task: str) -> str:
        return task

    def cited(self, text: str) -> Sequence[str]:
        return []

    def board(self) -> Script[list[Card]]:
        yield from ()
        return []

    def _refuse(self, *args: object, **more: object) -> Script[Card | Reason]:
        yield from ()
        return Reason.UNKNOWN_TOOL

    task = create = claim = complete = release = take_back = _refuse
    annotate = add_blocker = repoint = delete = _refuse
