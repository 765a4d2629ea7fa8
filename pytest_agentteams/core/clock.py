"""Simulated time: integer milliseconds, and timers that fire only when they are chosen."""

from bisect import insort
from collections.abc import Callable
from operator import attrgetter

from msgspec import Struct

from .chooser import Option

SECOND = 1000
_DEADLINE = attrgetter("deadline")


class Timer(Struct, eq=False):
    """Something that will happen at a deadline, such as a timeout."""

    deadline: int
    option: Option  # its actor is the member that it will set going, or "" for housekeeping
    action: Callable[[], None]


class Clock:
    """The time of one run, and its pending timers."""

    def __init__(self) -> None:
        self.now = 0
        self.timers: list[Timer] = []  # earliest first

    def after(self, delay: int, option: Option, action: Callable[[], None]) -> None:
        insort(self.timers, Timer(self.now + delay, option, action), key=_DEADLINE)

    def cancel(self, actor: str) -> None:
        while self.timers and (timer := self.timer_of(actor)):
            self.timers.remove(timer)

    def next_due(self) -> dict[Option, Timer]:
        """The timers that are due, or else those that will be first. There has to be one."""
        due = {}
        for timer in self.timers:
            if timer.deadline > self.now and timer.deadline > self.timers[0].deadline:
                break
            due[timer.option] = timer
        return due

    def fire(self, timer: Timer) -> None:
        self.timers.remove(timer)
        if self.now < timer.deadline:
            self.now = timer.deadline
        timer.action()

    def fire_for(self, actor: str) -> None:
        """Fire the timer that the actor waits on, if there is one."""
        if timer := self.timer_of(actor):
            self.fire(timer)

    def advance(self, duration: int) -> None:
        """Let time pass, firing every timer on the way."""
        until = self.now + duration
        while self.timers and self.timers[0].deadline <= until:
            self.fire(self.timers[0])
        self.now = until

    def timer_of(self, actor: str) -> Timer | None:
        for timer in self.timers:
            if timer.option.actor == actor:
                return timer
        return None
