"""Gives users' Python the simulated time."""

from collections.abc import Generator
from contextlib import ExitStack
from datetime import UTC, datetime, timedelta
from typing import Any

from ..core.agent import Agent, Model, Script
from ..errors import InputError

EPOCH = datetime(2030, 1, 1, tzinfo=UTC)
_ON_REAL_TIME = ["_pytest", "hypothesis", "concurrent.futures"]  # they time things, or wait


class SimulatedTime(ExitStack):
    """Freezing scans every loaded module, so it is done once, and only if there is user code."""

    def __init__(self) -> None:
        super().__init__()
        self._frozen: Any = None

    def _set(self, now: int) -> None:
        if self._frozen is None:
            from freezegun import freeze_time

            freeze = freeze_time(EPOCH, ignore=_ON_REAL_TIME, real_asyncio=True)
            self._frozen = self.enter_context(freeze)
        self._frozen.move_to(EPOCH + timedelta(milliseconds=now))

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
