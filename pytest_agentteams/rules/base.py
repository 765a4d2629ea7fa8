"""What rules and the ledger share: findings, their severities, and `on` to mark a handler."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from ..core.events import Event, Intent, MailKind, MailRead, MailSent, Status, TaskChanged

Handler = TypeVar("Handler", bound=Callable[[Any, Any], None])

Topic = type[Event] | Intent | tuple[type[Event], MailKind | Status]
"""What a handler can ask for: a kind of event, calls with one intent, or one of the following."""

PROMPT_SENT = MailSent, MailKind.PROMPT
MESSAGE_SENT = MailSent, MailKind.MESSAGE
NOTICE_SENT = MailSent, MailKind.NOTICE
MESSAGE_READ = MailRead, MailKind.MESSAGE
# Any change that leaves a task with this status, even if it had that before.
TASK_IN_PROGRESS = TaskChanged, Status.IN_PROGRESS
TASK_COMPLETED = TaskChanged, Status.COMPLETED


class Severity(StrEnum):
    """How much a finding matters. Only an error fails a run."""

    OFF = "off"
    WARNING = "warning"
    ERROR = "error"


class CitedLine(NamedTuple):
    """A line of a skill."""

    path: Path
    line: int
    rule: int = 0  # the number of the protocol's rule that cites it, since several may


@dataclass(frozen=True, slots=True)
class Finding:
    """A mistake that a rule found, and the step at which it was made."""

    rule: str
    severity: Severity
    actor: str
    step: int
    message: str
    causes: tuple[tuple[int, str], ...] = ()  # earlier steps, each with what it had to do with it
    fix: str = ""
    # The rest is for the findings of a protocol.
    place: CitedLine | None = None  # the passage that is to blame
    cause: str = ""  # tells apart the findings of one rule
    details: tuple[str, ...] = ()  # more lines for a report


@dataclass(frozen=True, slots=True)
class Unjudged:
    """A rule would have fired, but for an event that hides what happened, such as a command."""

    rule: str
    event: Event
    message: str


def cited(task_id: str) -> str:
    """A task's id as a message gives it. A bare number would read as a count."""
    return f"#{task_id}" if task_id.isdigit() else task_id


def on(*topics: Topic) -> Callable[[Handler], Handler]:
    """Have a method called with each event of these kinds, or each call with these intents."""

    def mark(handler: Handler) -> Handler:
        vars(handler)["topics"] = topics
        return handler

    return mark
