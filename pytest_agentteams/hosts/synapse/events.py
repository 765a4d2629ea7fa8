"""Synapse's own events. A job is leased first, and a doer is then launched to do it."""

from ...core.events import Called, Event


class LeaseGranted(Event):
    """The actor has claimed a job for an agent. Nothing runs yet."""

    job: str
    agent: str
    task: str


class LeaseDenied(Event):
    """A claim has met a live lease on its job."""

    job: str


class LeasePolled(Event):
    """The actor has asked for the status of a job."""

    job: str


class LeaseReleased(Event):
    """The holder of a lease has given it back."""

    job: str
    gave_up: bool  # as opposed to reporting the job done


class DoerLaunched(Event):
    """The actor has started a doer."""

    member: str
    job: str | None  # None if no lease covers the launch
    is_heard: bool = True  # whether its launcher can ever learn how it ended


class DoerSought(Event):
    """A tool for background shell jobs is used to find or stop a doer."""

    call: Called
    member: str
