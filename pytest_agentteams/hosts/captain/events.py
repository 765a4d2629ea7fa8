"""Captain's own events. Its tasks are contracts, which are worked on in attempts."""

from collections.abc import Mapping
from enum import StrEnum

from ...core.events import Event, TaskDeclared


class Kind(StrEnum):
    """The kinds of contract."""

    WORK = "work"
    REQUIREMENTS = "requirements"
    IMPLEMENTATION = "implementation"
    VERIFICATION = "verification"
    REVIEW = "review"
    REPAIR = "repair"
    INTEGRATION = "integration"


class Contracted(TaskDeclared):
    """The terms of a task, with the commands that have to pass before it is completed."""

    verify: Mapping[str, int | None] = {}  # each one's exit, if known


class AttemptBegan(Event):
    """The actor has been given a task, under a new attempt id."""

    task: str
    attempt: str


class AttemptReported(Event):
    """What a member says of its work. It comes before any change that this makes to the task.

    A report that the board ignores, as it does one under an old attempt, holds no evidence.
    """

    task: str
    attempt: str | None
    changed: tuple[str, ...] = ()
    passed: tuple[str, ...] = ()  # commands
    failed: tuple[str, ...] = ()  # commands and acceptance criteria
    verdict: str | None = None
    open_severities: tuple[str, ...] = ()  # of the findings that are not resolved
