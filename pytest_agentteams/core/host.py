"""The plumbing that hosts share: seats, turns, mail and the journey of a call.

A host decides what each tool does and when mail wakes whom. It never judges.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ..errors import InputError
from .catalogue import Catalogue
from .chooser import MOVE, Chooser, Option, first
from .clock import Clock
from .events import (
    LEAD,
    USER,
    Called,
    Mail,
    MailKind,
    MailRead,
    MailSent,
    Reason,
    Refused,
    Said,
    Stop,
    TurnEnded,
    TurnStarted,
)
from .trace import Trace
from .workspace import Command, Workspace


@dataclass(frozen=True)
class Setup:
    """Everything that a host starts with."""

    limits: Mapping[str, int] = field(default_factory=dict)
    files: Mapping[str, str] = field(default_factory=dict)
    commands: Mapping[str, Command] = field(default_factory=dict)
    skills: Mapping[str, str] = field(default_factory=dict)  # name to body, besides any in `files`
    config: Mapping[str, Any] = field(default_factory=dict)  # by host
    plugins: Sequence[Path] = ()  # real folders, which the user has named


class RefusalError(Exception):
    """Raised by a tool. The model gets the sentence; the trace also gets the code."""

    def __init__(self, reason: Reason, code: str | None, sentence: str) -> None:
        self.reason = reason
        self.code = code
        self.sentence = sentence


PENDING = object()
"""Returned by a tool that blocks. The host later passes its outcome to `Host.resume`."""


class Seat:
    """A member as the host sees it: its inbox, and where it is in its turn."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.move = Option(MOVE, name)
        self.is_subagent = False  # its last words are its result
        self.turn = 0
        self.running = False
        self.inbox: list[Mail] = []
        self.context: list[Mail] = []  # all the mail that its model has been shown
        self.asked_at = 0  # when its model was last asked for a reply
        self.reply = 0  # the step at which its latest reply began
        self.mid_reply = False  # more calls of the same reply are to come
        self.blocked_in: Called | None = None


class Host(ABC):
    """A simulated team runtime: it carries out members' calls, routes their mail and emits events.

    A subclass defines the four abstract methods. The `Simulator` or a `Driver` says who moves next.
    Give a host's parts `emit` and not the host itself, as runs that form no cycles are quicker.
    """

    # A host can have 30 attributes, and in a dict of that size CPython finds them slowly.
    __slots__ = (
        "armed",
        "choose",
        "clock",
        "emit",
        "ready",
        "seats",
        "setup",
        "trace",
        "workspace",
    )

    catalogue: Catalogue
    call_faults: frozenset[str] = frozenset()  # the armed faults that it acts on

    def __init__(self, setup: Setup, choose: Chooser = first) -> None:
        self.setup = setup
        self.choose = choose
        self.clock = Clock()
        self.trace = Trace(self.clock)
        self.emit = self.trace.emit
        self.workspace = Workspace(setup.files, setup.commands, self.emit)
        self.seats = {LEAD: Seat(LEAD)}
        self.ready: dict[Option, Seat] = {}  # who awaits a model reply, longest first
        self.armed: set[tuple[str, str]] = set()  # faults, each with the member that it will hit

    # What each host defines.

    @abstractmethod
    def execute(self, seat: Seat, call: Called) -> Any:
        """Carry out a call: return its result or `PENDING`, or raise `RefusalError`."""

    @abstractmethod
    def post(self, mail: Mail) -> None:
        """Route mail, waking the recipient if this host would."""

    @abstractmethod
    def stop(self, seat: Seat, why: Stop, text: str | None = None) -> None:
        """React to a model that has nothing more to call, or has failed."""

    @abstractmethod
    def after_reply(self, seat: Seat) -> None:
        """React to the last call of a reply having returned."""

    # What drivers call.

    def prompt(self, text: str) -> None:
        self.post(Mail(MailKind.PROMPT, USER, LEAD, text))

    def type_to(self, member: str, text: str) -> None:
        """The user speaks to a teammate, past the Lead."""
        raise InputError("on this host the user can speak only to the Lead")

    def notes(self) -> Iterable[str]:
        """What a reader might take the run to have tested, and the host left out."""
        return ()

    def call(self, actor: str, tool: str, args: Mapping[str, Any], *, more: bool = False) -> Called:
        """Make one call. `more` says that the same model reply holds further calls."""
        seat = self.seats[actor]
        call = self.catalogue.describe(actor, tool, args)
        call.reply = seat.reply = seat.reply if seat.mid_reply else self.trace.step
        seat.mid_reply = more
        self.emit(call)
        try:
            outcome = self.execute(seat, call)
        except RefusalError as refusal:
            self._refuse(call, refusal)
        else:
            if outcome is PENDING:
                call.pending, seat.blocked_in = True, call
                del self.ready[seat.move]
                return call
            call.result = outcome
        self._go_on(seat)
        return call

    def plan_reply(self, actor: str, calls: Sequence[Any]) -> None:  # noqa: B027
        """Told of a reply's several calls before the first is made. A real runtime needs that."""

    def say(self, actor: str, text: str) -> None:
        self.emit(Said(actor, text))
        self.stop(self.seats[actor], Stop.COMPLETED, text)

    def fail(self, actor: str) -> None:
        """The actor's model request fails in a way that the host does not retry."""
        self.stop(self.seats[actor], Stop.ERROR)

    def delay(self, actor: str, duration: int) -> None:
        """The actor stays in its turn, but its model does not answer for a while."""
        seat = self.seats[actor]
        del self.ready[seat.move]
        self.clock.after(duration, Option("thought", actor), lambda: self.ask_model(seat))

    def can_stand_in(self) -> bool:
        """Whether the host can itself play a move of the workers that a blocked call waits for.

        That lets exact steps script only the workers that they care about.
        """
        return False

    def stand_in(self) -> None:  # noqa: B027
        """Play that move."""

    @property
    def at_rest(self) -> bool:
        """Nobody can move, and no timer will wake anyone. A member may yet show as running."""
        return not self.ready and not any(timer.option.actor for timer in self.clock.timers)

    # What hosts build on.

    def strikes(self, fault: str, actor: str) -> bool:
        """Whether this fault was armed against the actor. It strikes once."""
        is_armed = (fault, actor) in self.armed
        self.armed.discard((fault, actor))
        return is_armed

    def goes_astray(self, mail: Mail) -> bool:
        """Whether a fault takes this message, which the host then does not post."""
        if self.strikes("lost-wake", mail.sender) and not self.seats[mail.to].running:
            self.seats[mail.to].inbox.append(mail)
        elif not self.strikes("dropped-message", mail.sender):
            return False
        self.emit(MailSent(mail.sender, mail))
        return True

    def deliver(self, seat: Seat) -> None:
        for mail in seat.inbox:
            self.emit(MailRead(seat.name, mail))
        seat.context += seat.inbox
        seat.inbox.clear()

    def start_turn(self, seat: Seat) -> None:
        seat.running = True
        seat.turn += 1
        self.emit(TurnStarted(seat.name))
        self.deliver(seat)
        self.ask_model(seat)

    def end_turn(self, seat: Seat, why: Stop) -> None:
        seat.running = seat.mid_reply = False
        self.clock.cancel(seat.name)
        self.ready.pop(seat.move, None)
        self.emit(TurnEnded(seat.name, why))

    def ask_model(self, seat: Seat) -> None:
        """Send the seat to the back of the queue for a move."""
        seat.asked_at = self.clock.now
        self.ready.pop(seat.move, None)
        self.ready[seat.move] = seat

    def resume(self, seat: Seat, outcome: Any) -> None:
        """Finish the call that a seat is blocked in, with a result or a `RefusalError`."""
        call, seat.blocked_in = seat.blocked_in, None
        assert call is not None
        call.pending = False
        self.clock.cancel(seat.name)
        if isinstance(outcome, RefusalError):
            self._refuse(call, outcome)
        else:
            call.result = outcome
        self._go_on(seat)

    def _refuse(self, call: Called, error: RefusalError) -> None:
        call.refusal = Refused(call.actor, call, error.reason, error.code, error.sentence)
        self.emit(call.refusal)

    def _go_on(self, seat: Seat) -> None:
        """A call has returned to the seat."""
        if seat.running:
            self.ask_model(seat)
            if not seat.mid_reply:
                self.after_reply(seat)
