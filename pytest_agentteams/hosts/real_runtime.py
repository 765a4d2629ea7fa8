"""What the drivers of real programs share. Each is in the folder `real` of its host.

A driver points the program's model endpoint at a loopback server, which holds every request. A
step answers one of them, waits until the program is still again, and reads what it did.
"""

import os
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from queue import SimpleQueue
from tempfile import mkdtemp
from typing import Any, NamedTuple, Self

from ..core.chooser import Chooser
from ..core.faults import FAULTS
from ..core.host import Host, Seat, Setup
from ..errors import InputError, NotStageableError
from ..files import expand_home
from ..wire.chat import HttpError, ReplyOrFailure, Request, ToolSpec, Usage
from .profile import Profile

USAGE = Usage(1, 1)  # so little that no conversation is ever compacted
MODEL_ERROR = HttpError(400)  # a status that is not retried
SILENCE = "\u200b"  # stands for an empty reply, which a runtime would take for a failure
_DROPPED = HttpError(400, "The turn is over.")


@dataclass(frozen=True)
class RealOptions:
    """What the user has asked of a real runtime."""

    program: Path | None = None  # for a host whose program the user installs
    patches: Sequence[Path] = ()
    keep_logs: Path | None = None

    @classmethod
    def of(
        cls,
        program: str | os.PathLike[str] | None = None,
        patches: Sequence[str | os.PathLike[str]] = (),
        keep_logs: str | os.PathLike[str] | None = None,
    ) -> Self:
        """Checks the paths and makes them absolute, as a runtime works in a folder of its own."""
        return cls(
            _existing(program, "program") if program else None,
            [_existing(patch, "patch file") for patch in patches],
            _log_folder(Path(keep_logs)) if keep_logs else None,
        )

    def new_log_folder(self, otherwise: Path) -> Path:
        return Path(mkdtemp(prefix="run-", dir=self.keep_logs or otherwise))


def _existing(given: str | os.PathLike[str], what: str) -> Path:
    path = expand_home(os.fspath(given))
    if not path.is_file():
        raise InputError(f"there is no such {what}", path)
    return path.resolve()


def _log_folder(path: Path) -> Path:
    try:
        path.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"cannot keep logs here: {error.strerror}", path) from None
    return path.resolve()


class Held(NamedTuple):
    """A model's request that waits for our answer."""

    request: Request
    answer: SimpleQueue[ReplyOrFailure]

    @classmethod
    def until_answered(cls, request: Request, hand_over: Callable[[Self], None]) -> ReplyOrFailure:
        """Runs in the server's thread for that request."""
        held = cls(request, SimpleQueue())
        hand_over(held)
        return held.answer.get()

    def drop(self) -> None:
        self.answer.put(_DROPPED)


class HeldRequests(dict[str, Held]):
    """Each caller's held request. One that gets no answer is dropped, to free its server thread."""

    def add(self, caller: str, held: Held) -> None:
        """A caller that asks again has given up on its earlier request."""
        self.drop(caller)
        self[caller] = held

    def drop(self, caller: str) -> None:
        if held := self.pop(caller, None):
            held.drop()

    def drop_all(self, unread: SimpleQueue[Any]) -> None:
        """Drop these, and the requests among what is still `unread`."""
        late = [unread.get() for _ in range(unread.qsize())]
        for held in (*self.values(), *late):
            if isinstance(held, Held):
                held.drop()


class RealHost(Host, ABC):
    """A real program behind the interface of a simulated host."""

    @property
    @abstractmethod
    def is_open(self) -> bool:
        """Whether the program still runs."""

    @abstractmethod
    def offered_tools(self, prompt: str) -> Mapping[str, ToolSpec]:
        """Prompt a Lead that has not moved yet, and give the tools that its model is offered.

        A tool that we stand in for has no schema.
        """

    def after_reply(self, seat: Seat) -> None:
        """The program delivers the mail."""

    def strikes(self, fault: str, actor: str) -> bool:
        self.require_stageable()
        return False

    def require_stageable(self) -> None:
        for fault, _ in self.armed:
            raise NotStageableError(fault_problem(fault))
        if not self.is_open:
            raise InputError("this team's real runtime is closed; only the newest team can move")


def fault_problem(name: str) -> str | None:
    """A fault with an effect only fails, delays or withholds a reply, or runs out a timer."""
    if FAULTS[name].effect:
        return None
    if FAULTS[name].is_real:
        return f"the real runtime cannot be made to have the fault {name} on demand"
    return f"the fault {name} is a defect that this runtime is not known to have"


@contextmanager
def one_at_a_time(
    profile: Profile, start: Callable[[Setup, Chooser], AbstractContextManager[RealHost]]
) -> Iterator[Profile]:
    """A profile whose `build` starts a real runtime, having closed the one before."""
    with ExitStack() as running:

        def build(setup: Setup, choose: Chooser) -> Host:
            running.close()
            return running.enter_context(start(setup, choose))

        yield replace(profile, build=build, is_real=True)
