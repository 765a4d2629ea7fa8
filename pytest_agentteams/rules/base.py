"""What a rule is: a monitor that reads the events of a run, and reports a team's mistakes."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from enum import StrEnum
from typing import TYPE_CHECKING, Any, ClassVar, TypeVar

from ..core.events import Event, Intent

if TYPE_CHECKING:
    from .ledger import Ledger

Handler = TypeVar("Handler", bound=Callable[[Any, Any], None])


class Severity(StrEnum):
    """How much a finding matters. Only an error fails a run."""

    OFF = "off"
    WARNING = "warning"
    ERROR = "error"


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


@dataclass(frozen=True, slots=True)
class Unjudged:
    """A rule would have fired, but for an event that hides what happened, such as a command."""

    rule: str
    event: Event
    message: str


def cited(task_id: str) -> str:
    """A task's id as a message gives it. A bare number would read as a count."""
    return f"#{task_id}" if task_id.isdigit() else task_id


def on(*kinds: type[Event] | Intent) -> Callable[[Handler], Handler]:
    """Have a method called with each event of these kinds, or each call with these intents."""

    def mark(handler: Handler) -> Handler:
        vars(handler)["kinds"] = kinds
        return handler

    return mark


class Rule:
    """A monitor for one kind of mistake. A fresh instance watches each run.

    A subclass sets `name`, marks its handlers with `on`, and calls `fire`. Its docstring says when
    it fires, and is its entry in the reference.
    """

    name: ClassVar[str]
    fix: ClassVar[str] = ""
    blind_spots: ClassVar[str] = ""
    severity: ClassVar[Severity] = Severity.ERROR
    style: ClassVar[str | None] = None  # if set, only teams that opt into it get this rule
    needs_whole_log: ClassVar[bool] = False  # a gap in a team's logs could make it fire falsely
    needs_text: ClassVar[bool] = False  # it reads `old` and `new` of writes to Markdown files

    exercised = False  # whether the situation that it judges arose at all

    def __init__(self, team: "Ledger") -> None:
        self.team = team

    def at_rest(self) -> None:
        """Called after the last event, if the team came to rest."""

    def fire(
        self,
        at: Event,
        message: str,
        *,
        because: Iterable[tuple[Event, str]] = (),
        actor: str | None = None,
        severity: Severity | None = None,
    ) -> None:
        """Report a mistake made at an event. `because` gives earlier events, each with a note."""
        self.exercised = True
        causes = tuple((event.step, note) for event, note in because)
        level = severity or self.severity
        self.team.findings.append(
            Finding(self.name, level, actor or at.actor, at.step, message, causes, self.fix)
        )

    def cannot_judge(self, because: Event, message: str) -> None:
        """Record that an event hides whether the mistake was made. Reports name the first."""
        self.team.unjudged.setdefault(self.name, Unjudged(self.name, because, message))
