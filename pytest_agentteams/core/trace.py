"""The record of a run."""

from .clock import Clock
from .events import Event


class Trace:
    """The events so far, each stamped with its step and time."""

    def __init__(self, clock: Clock) -> None:
        self.events: list[Event] = []
        self.step = 0
        self._clock = clock

    def emit(self, event: Event) -> None:
        event.step = self.step
        event.time = self._clock.now
        self.events.append(event)
