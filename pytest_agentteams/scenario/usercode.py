"""Gives users' Python the simulated time."""

import sys
from collections.abc import Generator
from contextlib import ExitStack
from datetime import UTC, datetime, timedelta
from functools import lru_cache
from typing import Any

from ..core.agent import Agent, Model, Script
from ..errors import InputError

EPOCH = datetime(2030, 1, 1, tzinfo=UTC)
_ON_REAL_TIME = ["_pytest", "hypothesis", "concurrent.futures"]  # they time things, or wait
# These hold no clock that a fake reads, and neither does the standard library.
_LIBRARIES = (
    *("pytest_agentteams", "pydantic", "pydantic_core", "ruamel", "markdown_it", "pluggy"),
    *("jinja2", "click", "coverage", "pygments", "msgspec", "dateutil", "typing_extensions"),
)


@lru_cache(maxsize=1)
def _unscanned(loaded: frozenset[str]) -> list[str]:
    """freezegun takes these for prefixes, so `re` is left out if the user has a `reviewer`."""
    packages = {name.partition(".")[0] for name in loaded}
    known = [*_LIBRARIES, *sorted(packages & sys.stdlib_module_names)]
    others = packages.difference(known)
    return [name for name in known if not any(other.startswith(name) for other in others)]


class SimulatedTime(ExitStack):
    """Freezing scans the loaded modules, so it is done once, and only if there is user code."""

    def __init__(self) -> None:
        super().__init__()
        self._frozen: Any = None
        self._now = 0

    def _freeze(self) -> None:
        """To freezegun, `ignore` names both what it does not scan and what stays on real time.

        So the outer freeze scans few modules, and the inner one, which scans none, sets the time.
        """
        from freezegun import freeze_time

        unscanned = [*_unscanned(frozenset(sys.modules)), *_ON_REAL_TIME]
        outer = freeze_time(EPOCH, ignore=unscanned, real_asyncio=True)
        inner = freeze_time(EPOCH, ignore=_ON_REAL_TIME)
        self.enter_context(outer)
        outer.ignore = inner.ignore  # whatever is imported meanwhile gets its clocks back
        self._frozen = self.enter_context(inner)

    def _set(self, now: int) -> None:
        if self._frozen is None:
            self._freeze()
        if now != self._now:
            self._frozen.tick(timedelta(milliseconds=now - self._now))
            self._now = now

    def keep(self, model: Model, me: Agent) -> Script[None]:
        """Play a user's model, with the clock set each time that it resumes."""
        self._set(me.now)
        script, seen = model(me), None
        if not isinstance(script, Generator):
            raise InputError(
                f"the fake for {me.name} has to be a generator: it should yield its calls"
            )
        while True:
            try:
                action = script.send(seen)
            except StopIteration:
                return
            seen = yield action
            self._set(me.now)
