"""What a rule is: a monitor that reads the events of a run, and reports a team's mistakes."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, ClassVar

from ..core.events import Event
from .base import Finding, Severity, Unjudged

if TYPE_CHECKING:
    from .ledger import Ledger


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
    needs_event: ClassVar[type[Event]] = Event  # a run without one goes unwatched

    exercised = False  # whether the situation that it judges arose at all

    def __init__(self, team: Ledger) -> None:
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
