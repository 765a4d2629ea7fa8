"""The delegation board, as the fuzzer and Hypothesis see it.

The Lead makes every call. The other members are the roster, and are played by stand-ins.
"""

from collections.abc import Iterator
from typing import Any

from ...core.events import LEAD
from ...fuzz.boards import HostBoard
from ...fuzz.draw import Draw
from ...fuzz.machine import BoardMachine
from ...fuzz.model import Answer, Board, BoardCall, BoardModel, Theme
from . import catalogue as tools
from .host import NAME
from .machine_calls import UNKNOWN_ID, Caller
from .machine_invariants import GIVES, INVARIANTS, Answered, NotedTask
from .roster import Config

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
    tasks: dict[str, NotedTask]

    themes = {
        "mixed": Theme(80, 4, _MIX),
        "schema": Theme(300, 2, _MIX, sweeps=True),
        "graph": Theme(60, 12, _MIX, growth=80, linking=80),
        "caps": Theme(80, 12, _MIX, linking=70, limits=_SMALL_CAPS),
    }
    tools = (*(tool.name for tool in tools.TASK_TOOLS), tools.RUN)
    invariants = INVARIANTS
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

    def audit(self) -> Iterator[BoardCall]:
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


class FlowStateMachine(BoardMachine):
    """A delegation board under Hypothesis. Its `tasks` are `NotedTask`s."""

    host = NAME


MODEL = FlowStateModel
