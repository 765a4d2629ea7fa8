"""Draws one call to a Claude Code board, knowing what is on it."""

from typing import Any

from ...fuzz.arguments import fitting
from ...fuzz.caller import BoardCaller
from ...fuzz.graphs import upstream
from ...fuzz.model import BoardCall
from .machine_invariants import CREATE, GET, LIST, UPDATE, NotedTask

_TEXTS = ("a", "Fix it", "Caf\xe9 \U0001f600")  # few, so that updates often change nothing
_UNKNOWN_IDS = ("0", "999", "#1")
_STATUSES = ("in_progress", "completed", "pending", "in_progress")


class Caller(BoardCaller):
    tasks: dict[str, NotedTask]

    def create(self) -> BoardCall:
        given = self.draw.pick((["subject", "description"],) * 3 + (["subject"], ["description"]))
        dropped = self.draw.some(("owner", "status", "addBlockedBy"), self.draw.chance(20))
        optional = self.draw.some(("activeForm", "metadata"), 1)
        return self.by_anyone(CREATE, self._values(*given, *optional, *dropped))

    def get(self) -> BoardCall:
        return self.by_anyone(GET, {"taskId": self._any_id()})

    def page(self) -> BoardCall:
        return self.by_anyone(LIST, {})

    def advance(self) -> BoardCall:
        return self._update(self.draw.pick(self.live), self._values("status"))

    def change(self) -> BoardCall:
        """Any fields at once."""
        names = [name for name, param in self.tools[UPDATE].params.items() if not param.required]
        return self._update(self._any_id(), self._values(*self.draw.some(names, 4)))

    def delete(self) -> BoardCall:
        ignored = self._values(*self.draw.some(("subject", "owner", "addBlocks"), 1))
        return self._update(self._any_id(), {"status": "deleted", **ignored})

    def link(self) -> BoardCall:
        """To earlier tasks, which makes diamonds and no cycle."""
        place = self.draw.below(len(self.live))
        blockers = self.draw.some(self.live[:place][-3:], 2)
        return self._update(self.live[place], {"addBlockedBy": blockers})

    def lengthen(self) -> BoardCall:
        """Have the first task that waits for nothing wait for the one before it."""
        for blocker, task_id in zip(self.live, self.live[1:], strict=False):
            if not self.graph[task_id]:
                return self._update(blocker, {"addBlocks": [task_id]})
        return self.close_cycle()

    def close_cycle(self) -> BoardCall:
        last = self.draw.pick(self.live)
        return self._update(list(upstream(self.graph, [last]))[-1], {"addBlockedBy": [last]})

    def _update(self, task_id: str, fields: dict[str, Any]) -> BoardCall:
        """Steers clear of two answers that nobody has observed: to one self-edge given from both
        ends at once, and to reopening a task that blocks itself."""
        if task_id in fields.get("addBlockedBy", ()) and task_id in fields.get("addBlocks", ()):
            del fields["addBlocks"]
        is_own_blocker = task_id in self.graph.get(task_id, ())
        if is_own_blocker and self.tasks[task_id].status == "completed" and "status" in fields:
            fields["status"] = "deleted"
        return self.by_anyone(UPDATE, {"taskId": task_id, **fields})

    def _values(self, *names: str) -> dict[str, Any]:
        return {name: self._value(name) for name in names}

    def _value(self, name: str) -> Any:
        match name:
            case "status":
                return self.draw.pick(_STATUSES)
            case "owner":
                return self.draw.pick((*self.members[1:], "", "nobody"))
            case "addBlocks" | "addBlockedBy":
                return [self._any_id() for _ in range(self.draw.pick((1, 2, 0, 3)))]
            case "metadata":
                return fitting(self.draw, self.tools[UPDATE].params[name])
        return self.draw.pick(_TEXTS)

    def _any_id(self) -> str:
        is_doubtful = not self.live or self.draw.chance(15)
        return self.draw.pick((*_UNKNOWN_IDS, *self.tasks) if is_doubtful else self.live)
