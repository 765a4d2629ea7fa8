"""A simulated host, behind the interface that users' boards have."""

from collections.abc import Iterable, Mapping
from typing import Any

from ..core.chooser import first
from ..core.driver import Driver
from ..core.host import Setup
from ..errors import InputError
from ..hosts.profile import Profile
from .model import Answer, BoardCall


class HostBoard:
    """Everybody stays in a turn, and no time passes. Stand-ins play any drain."""

    def __init__(
        self,
        profile: Profile,
        limits: Mapping[str, int],
        spawns: Iterable[BoardCall] = (),
        config: object = None,
    ) -> None:
        setup = Setup(limits, config={profile.name: config} if config else {})
        self._driver = Driver(profile.build(setup, first))
        self._driver.prompt("Work on the board.")
        for spawn in spawns:
            if refusal := self._driver.call(*spawn).refusal:
                raise InputError(f"{profile.label} cannot seat these members: {refusal.message}")

    def call(self, actor: str, tool: str, args: Mapping[str, Any]) -> Answer:
        call = self._driver.call(actor, tool, args)
        return {"ok": True, "result": call.result} if call.ok else {"ok": False, "code": call.code}
