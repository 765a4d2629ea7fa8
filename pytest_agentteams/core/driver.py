"""Drives a host one exact move at a time, for `steps`, recordings and the `team` fixture."""

from collections.abc import Mapping
from typing import Any

from ..errors import InputError, unknown
from .consent import is_consent
from .events import LEAD, USER, Asked, Called, Event, UserDecided
from .faults import EARLY_TIMEOUT, Fault
from .host import Host


class Driver:
    """Makes the moves that it is told to, where the `Simulator` would ask scripts and a chooser.

    Each move is one step. Time passes only in `wait`, or when a blocked member moves again.
    """

    def __init__(self, host: Host, *, scripts_workers: bool = False) -> None:
        """A host's stand-ins play out a blocking call at once, unless we script its workers."""
        self.host = host
        self._scripts_workers = scripts_workers
        self._has_open_question = False

    def prompt(self, text: str, to: str = LEAD) -> None:
        """Speak as the user."""
        self.host.trace.step += 1
        if to != LEAD:
            self.host.type_to(to, text)
            return
        if self._has_open_question:
            self._has_open_question = False
            self.host.emit(UserDecided(USER, is_consent(text)))
        self.host.prompt(text)

    def call(self, actor: str, tool: str, args: Mapping[str, Any], *, more: bool = False) -> Called:
        self._begin(actor)
        call = self.host.call(actor, tool, args, more=more)
        if call.pending and not self._scripts_workers:
            self.stand_in_until(actor)
        return call

    def say(self, actor: str, text: str, *, asks: bool = False) -> None:
        self._begin(actor)
        if asks:
            self._has_open_question = True
            self.host.emit(Asked(actor, text))
        self.host.say(actor, text)

    def note(self, fact: Event) -> None:
        """State something for the rules, such as that a review was passed."""
        self.host.trace.step += 1
        self.host.emit(fact)

    def inject(self, actor: str, fault: Fault) -> None:
        self._begin(actor, may_wait=fault is EARLY_TIMEOUT)
        fault.inject(self.host, actor)

    def wait(self, duration: int) -> None:
        self.host.trace.step += 1
        self.host.clock.advance(duration)

    def wake(self, actor: str) -> None:
        """Start the turn that mail is waiting for, where the host does not do so at once."""
        self._begin(actor)

    def time_out(self, actor: str) -> None:
        """End the wait that the actor is in, if it has a timeout. That takes no step."""
        self.host.clock.fire_for(actor)

    def stand_in_until(self, actor: str = LEAD) -> None:
        """Have the host's stand-ins play, a step for each move, until the actor can move."""
        host = self.host
        move = host.seats[actor].move
        while move not in host.ready and host.can_stand_in():
            host.trace.step += 1
            host.stand_in()

    def _begin(self, actor: str, *, may_wait: bool = False) -> None:
        host = self.host
        seat = host.seats.get(actor)
        if seat is None:
            raise InputError(unknown("member", actor, host.seats))
        if seat.move not in host.ready and not may_wait:
            self.time_out(actor)
            self.stand_in_until(actor)
        if seat.move not in host.ready and not (may_wait and seat.blocked_in):
            raise InputError(f"{actor} is not in a turn, and nothing has woken it")
        host.trace.step += 1
