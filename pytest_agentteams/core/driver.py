"""Drives a host one exact move at a time, for `steps`, recordings and the `team` fixture."""

from collections.abc import Mapping
from typing import Any

from ..errors import InputError, unknown
from .drains import Draining
from .events import LEAD, Asked, Called
from .faults import EARLY_TIMEOUT, Fault
from .host import Host


class Driver:
    """Each method is one step. Time passes only in `wait`, or when a blocked member moves again."""

    def __init__(self, host: Host, *, holds_drains: bool = False) -> None:
        """A drain runs to its end at once, unless it is held so that workers can be given moves."""
        self.host = host
        self._holds_drains = holds_drains

    def prompt(self, text: str) -> None:
        self.host.trace.step += 1
        self.host.prompt(text)

    def call(self, actor: str, tool: str, args: Mapping[str, Any], *, more: bool = False) -> Called:
        self._begin(actor)
        call = self.host.call(actor, tool, args, more=more)
        if call.pending and not self._holds_drains:
            self.drain_until(actor)
        return call

    def say(self, actor: str, text: str, *, asks: bool = False) -> None:
        self._begin(actor)
        if asks:
            self.host.emit(Asked(actor, text))
        self.host.say(actor, text)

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
        """This is not a step."""
        self.host.clock.fire_for(actor)

    def drain_until(self, actor: str = LEAD) -> None:
        """Have stand-ins play any drain, a step for each move, until the actor can move."""
        host = self.host
        move = host.seats[actor].move
        while move not in host.ready and isinstance(host, Draining) and host.is_draining:
            host.trace.step += 1
            host.stand_in()

    def _begin(self, actor: str, *, may_wait: bool = False) -> None:
        host = self.host
        seat = host.seats.get(actor)
        if seat is None:
            raise InputError(unknown("member", actor, host.seats))
        if seat.move not in host.ready and not may_wait:
            self.time_out(actor)
            self.drain_until(actor)
        if seat.move not in host.ready and not (may_wait and seat.blocked_in):
            raise InputError(f"{actor} is not in a turn, and nothing has woken it")
        host.trace.step += 1
