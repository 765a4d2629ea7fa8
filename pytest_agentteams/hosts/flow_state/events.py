"""Flow State's own event. Its board runs tasks by itself, but only while the Lead drains it."""

from ...core.events import Called, Event


class Drained(Event):
    """A drain has ended, because nothing runs and nothing is ready."""

    call: Called
    started: int  # how many tasks it ran
    reason: str  # in the host's words; the caller does not see it
