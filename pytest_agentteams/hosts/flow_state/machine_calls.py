"""Draws one of the Lead's calls to a delegation board, knowing what is on it."""

from typing import Any

from ...core.events import LEAD
from ...fuzz.caller import BoardCaller
from ...fuzz.model import BoardCall
from . import catalogue as tools
from .app import FAILING_GOAL
from .machine_invariants import GIVES

_GOALS = ("Survey", "Write it up", "", "Caf\xe9", f"{FAILING_GOAL} to survey")
UNKNOWN_ID = "ghost"


class Caller(BoardCaller):
    def create(self) -> BoardCall:
        draw = self.draw
        args: dict[str, Any] = {"goal": draw.pick(_GOALS)}
        if draw.chance(70):
            args["assignee"] = self._assignee()
        if draw.chance(self.theme.linking):
            args["deps"] = [self._any_id() for _ in range(draw.pick((1, 2, 0, 3)))]
        args |= dict.fromkeys(draw.some(("priority", "input"), 1), 3)
        return BoardCall(LEAD, tools.ADD, args)

    def drain(self) -> BoardCall:
        return BoardCall(LEAD, tools.RUN, {})

    def steer(self) -> BoardCall:
        tool = self.draw.pick(tuple(GIVES))
        *_, note = self.tools[tool].params.values()
        args = {note.name: self.draw.pick("ab")} if note.required or self.draw.chance(60) else {}
        return BoardCall(LEAD, tool, {"taskId": self._any_id(), **args})

    def assign(self) -> BoardCall:
        args = {"taskId": self._any_id(), "assignee": self._assignee()}
        return BoardCall(LEAD, tools.ASSIGN, args)

    def patch(self) -> BoardCall:
        fields = {"assignee": self._assignee(), "priority": 1, "status": "pending", "deps": []}
        patch = dict(self.draw.some(list(fields.items()), 2))
        return BoardCall(LEAD, tools.UPDATE, {"taskId": self._any_id(), "patch": patch})

    def page(self) -> BoardCall:
        filters = {"status": self.draw.pick(tools.STATUSES), "assignee": self._assignee()}
        return BoardCall(LEAD, tools.LIST, dict(self.draw.some(list(filters.items()), 2)))

    def _assignee(self) -> str:
        name = self.draw.pick(self.members[1:] or ["anyone"])
        return self.draw.pick((name.upper(), "", "default")) if self.draw.chance(12) else name

    def _any_id(self) -> str:
        is_unknown = not self.live or self.draw.chance(8)
        return UNKNOWN_ID if is_unknown else self.draw.pick(self.live[:-9:-1])
