"""Draws one call to a Captain board, knowing what is on it."""

from collections.abc import Sequence
from typing import Any

from ...core.events import LEAD
from ...fuzz.caller import BoardCaller
from ...fuzz.draw import Draw
from ...fuzz.model import BoardCall, BoardModel
from .catalogue import STATES
from .machine_invariants import CLAIM, CREATE, REASSIGN, STATUS, UPDATE, ShownTask, graph_of

Attempt = tuple[str, str, str]  # a member, a task and an attempt id
_NEXT = {"claimed": ["in_progress"], "in_progress": ["completed", "completed", "failed"]}


class Caller(BoardCaller):
    tasks: dict[str, ShownTask]

    def __init__(self, model: BoardModel, draw: Draw, attempts: Sequence[Attempt]) -> None:
        super().__init__(model, draw, graph_of(model.tasks))
        self.attempts = attempts

    def create(self) -> BoardCall:
        args: dict[str, Any] = {"subject": "Work"}
        if self.draw.chance(self.theme.linking):
            args["dependencies"] = self.draw.some(self.live[-4:], 3)
        if self.draw.chance(40):
            args["assignee"] = self.draw.pick(self.members)
        return BoardCall(LEAD, CREATE, args)

    def careless_create(self) -> BoardCall:
        faults: list[dict[str, Any]] = [
            {},
            {"id": self._id()},
            {"dependencies": [self._id()]},
            {"assignee": "nobody"},
            {"subject": " "},
            {"inScope": ["../src"]},
        ]
        return self.by_anyone(CREATE, {"subject": "Work"} | self.draw.pick(faults))

    def advance(self) -> BoardCall:
        """The next step in some task's life, by the right member."""
        unfinished = [one for one in self.tasks.values() if one.status in ("pending", *_NEXT)]
        if not unfinished:
            return self.create()
        task = self.draw.pick(unfinished)
        actor = task.assignee or self.draw.pick(self.members)
        args: dict[str, Any] = {"task_id": task.task_id}
        if task.status == "pending":
            return BoardCall(actor, CLAIM, args)
        status = self.draw.pick(_NEXT[task.status])
        return BoardCall(actor, UPDATE, args | {"status": status, "attempt_id": task.attempt_id})

    def claim(self) -> BoardCall:
        whom = {"assignee": self._member()} if self.draw.chance(40) else {}
        return self.by_anyone(CLAIM, {"task_id": self._id(), **whom})

    def update(self) -> BoardCall:
        """Any move, mostly under an attempt that was once real."""
        status = self.draw.pick(STATES)
        if not self.attempts or self.draw.chance(30):
            return self.by_anyone(UPDATE, {"task_id": self._id(), "status": status})
        actor, task_id, attempt = self.draw.pick(self.attempts[-6:])
        args = {"task_id": task_id, "status": status, "attempt_id": attempt}
        return (
            self.by_anyone(UPDATE, args) if self.draw.chance(20) else BoardCall(actor, UPDATE, args)
        )

    def reassign(self) -> BoardCall:
        return self._mostly_captain(REASSIGN, {"task_id": self._id(), "assignee": self._member()})

    def repoint(self) -> BoardCall:
        dependencies = self.draw.some([*self.live, "t0"], 2)
        return self._mostly_captain(UPDATE, {"task_id": self._id(), "dependencies": dependencies})

    def look(self) -> BoardCall:
        return self.by_anyone(STATUS, {"task_id": self._id()} if self.draw.chance(50) else {})

    def _mostly_captain(self, tool: str, args: dict[str, Any]) -> BoardCall:
        return self.by_anyone(tool, args) if self.draw.chance(15) else BoardCall(LEAD, tool, args)

    def _id(self) -> str:
        return "t0" if self.draw.chance(5) else self.draw.pick(self.live)

    def _member(self) -> str:
        return "nobody" if self.draw.chance(5) else self.draw.pick(self.members)
