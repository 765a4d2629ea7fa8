"""The fuzz model of a delegation board: the calls to draw, and what their answers show.

The Lead makes every call. The other members are the roster, and are played by stand-ins.
"""

from collections.abc import Iterator
from typing import Any

from ...core.events import LEAD
from ...fuzzkit.draw import Draw
from ...fuzzkit.model import Answer, Board, BoardCall, BoardCaller, BoardModel, HostBoard, Theme
from . import catalogue as tools
from .app import FAILING_GOAL
from .invariants import GIVES, INVARIANTS, Answered, NotedTask
from .roster import Config

_GOALS = ("Survey", "Write it up", "", "Caf\xe9", f"{FAILING_GOAL} to survey")
UNKNOWN_ID = "ghost"


class Caller(BoardCaller):
    """Draws one call to a delegation board, knowing what is on it."""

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


_MIX = {
    Caller.create: 5,
    Caller.steer: 5,
    Caller.drain: 2,
    Caller.assign: 1,
    Caller.patch: 1,
    Caller.page: 1,
}
_SMALL_CAPS = ({"tasks": 12, "enqueued": 3}, {"tasks": 30, "enqueued": 2})


class FlowStateModel(BoardModel):
    """What the answers have shown of a delegation board in one run."""

    tasks: dict[str, NotedTask]

    themes = {
        "mixed": Theme(80, 4, _MIX),
        "schema": Theme(300, 2, _MIX, sweeps=True),
        "graph": Theme(60, 12, _MIX, growth=80, linking=80),
        "caps": Theme(80, 12, _MIX, linking=70, limits=_SMALL_CAPS),
    }
    tools = (*(tool.name for tool in tools.TASK_TOOLS), tools.RUN)
    invariants = INVARIANTS
    life = ("pending", "completed")
    rare_tools = ("completeTask", "failTask")  # only a drain starts a task
    deep_states = (
        "stranded behind a failure",
        "drained with a failure",
        "stranded tasks fill the queue",
        "lifetime cap",
    )

    @property
    def caps(self) -> dict[str, int]:
        caps = {**self.profile.limits, **self.limits}
        return caps | {"enqueued": min(caps.values())}

    def our_board(self) -> Board:
        config = Config.model_validate({"agents": self.members[1:]})
        return HostBoard(self.profile, self.caps, config=config)

    def invent(self, draw: Draw) -> BoardCall:
        return Caller(self, draw, {task.id: task.deps for task in self.tasks.values()}).call()

    def full_read(self) -> Iterator[BoardCall]:
        yield BoardCall(LEAD, tools.LIST, {})

    def agreed(self, result: dict[str, Any]) -> dict[str, Any]:
        """A result may repeat the answer's `ok`, or leave it out."""
        return {key: value for key, value in result.items() if key != "ok"}

    def observe(self, call: BoardCall, answer: Answer) -> None:
        seen = Answered(call, answer, self.tasks, self.caps, self.members[1:])
        self.check(seen)
        if seen.added:
            goal, deps = call.args.get("goal", ""), call.args.get("deps")
            deps = deps if isinstance(deps, list) else []
            known = [dep if dep in list(self.tasks) else UNKNOWN_ID for dep in deps]
            self.tasks[seen.added] = NotedTask(seen.added, goal, seen.assignee, known)
        elif task := seen.target:
            task.status = GIVES.get(call.tool, task.status)
            task.assignee = task.assignee if seen.assignee is None else seen.assignee
        for task_id, status in seen.ran.items():
            self.tasks[task_id].status = status
        self.reached.update(self._deep_states(seen, answer))

    def _deep_states(self, seen: Answered, answer: Answer) -> Iterator[str]:
        if answer.get("code") == tools.TOTAL_CAP:
            yield "lifetime cap"
        if seen.drain:
            pending = [task for task in self.tasks.values() if task.status == "pending"]
            if any(seen.ran.get(dep) == "errored" for task in pending for dep in task.deps):
                yield "stranded behind a failure"
            if seen.drain.status == "drained" and "errored" in seen.ran.values():
                yield "drained with a failure"
            if len(pending) == self.caps["enqueued"]:
                yield "stranded tasks fill the queue"
