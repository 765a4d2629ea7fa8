"""A host that a test drives by hand."""

from collections.abc import Mapping
from typing import Any

from ..core.clock import SECOND
from ..core.driver import Driver
from ..core.events import LEAD, Called, Mail
from ..core.faults import FAULTS
from ..errors import pick, unknown
from ..hosts.profile import Profile
from .history import History
from .loader import Scenario
from .play import stage
from .run import Run
from .steps import OPENING_PROMPT


class Team(History):
    """The Lead is `lead`, and starts in a turn. Each method that acts is one step."""

    def __init__(self, scenario: Scenario, profile: Profile) -> None:
        super().__init__(stage(scenario, profile))
        self._scenario = scenario
        self._profile = profile
        self._driver = Driver(self._host)
        self._host.prompt(OPENING_PROMPT)

    def call(
        self, by: str, tool: str, args: Mapping[str, Any] | None = None, /, **more: Any
    ) -> Called:
        """A refusal is a value: look at `ok`, `code` and `result`. A wait stays `pending`."""
        return self._driver.call(by, tool, {**(args or {}), **more})

    def say(self, by: str, text: str = "") -> None:
        self._driver.say(by, text)

    def ask(self, by: str, question: str) -> None:
        self._driver.say(by, question, asks=True)

    def prompt(self, text: str, to: str = LEAD) -> None:
        """Speak as the user."""
        self._driver.prompt(text, to)

    def fault(self, by: str, name: str) -> None:
        self._driver.inject(by, FAULTS[pick("fault", name, FAULTS)])

    def wait(self, seconds: float) -> None:
        self._driver.wait(round(seconds * SECOND))

    @property
    def now(self) -> int:
        """Milliseconds since the start."""
        return self._host.clock.now

    @property
    def running(self) -> list[str]:
        return [name for name, seat in self._host.seats.items() if seat.running]

    def mail(self, member: str) -> list[Mail]:
        """All that has been delivered to a member."""
        assert member in self._host.seats, unknown("member", member, self._host.seats)
        return list(self._host.seats[member].context)

    def judge(self) -> Run:
        """Run the rules over what has happened so far."""
        return Run(self._scenario, self._profile, self._host)
