"""The Captain's board, as the fuzzer and Hypothesis see it."""

from collections.abc import Iterator
from typing import Any

from ...core.events import LEAD
from ...fuzz.boards import HostBoard
from ...fuzz.draw import Draw
from ...fuzz.graphs import is_diamond
from ...fuzz.machine import BoardMachine
from ...fuzz.model import Answer, Board, BoardCall, BoardModel, Opening, Theme
from ..profile import Profile
from .machine_calls import Attempt, Caller
from .machine_invariants import (
    CLAIM,
    CREATE,
    INVARIANTS,
    REASSIGN,
    STATUS,
    UPDATE,
    Accepted,
    ShownTask,
    graph_of,
)

_EVERYTHING = {
    Caller.advance: 8,
    Caller.claim: 3,
    Caller.update: 4,
    Caller.reassign: 3,
    Caller.repoint: 2,
    Caller.careless_create: 1,
    Caller.look: 1,
}


class CaptainModel(BoardModel):
    tasks: dict[str, ShownTask]

    themes = {
        "mixed": Theme(300, 4, _EVERYTHING),
        "schema": Theme(350, 2, _EVERYTHING, sweeps=True),
        "attempts": Theme(200, 3, _EVERYTHING | {Caller.reassign: 8, Caller.update: 8}, linking=0),
        "graph": Theme(250, 9, _EVERYTHING | {Caller.repoint: 6}, linking=90),
    }
    tools = (CREATE, CLAIM, UPDATE, REASSIGN, STATUS)
    invariants = INVARIANTS
    has_codes = False  # those of our board are our own
    deep_states = (
        "diamond",
        "third attempt",
        "stale update ignored",
        "failed task retried",
        "dependent moved off a failure",
    )

    def __init__(self, profile: Profile, opening: Opening) -> None:
        super().__init__(profile, opening)
        self.attempts: list[Attempt] = []

    def our_board(self) -> Board:
        spawns = self.spawns("invoke_subagent", "Role", TypeName="self", Prompt="Wait.")
        return HostBoard(self.profile, self.limits, spawns)

    def invent(self, draw: Draw) -> BoardCall:
        return Caller(self, draw, self.attempts).call()

    def audit(self) -> Iterator[BoardCall]:
        yield BoardCall(LEAD, STATUS, {})

    def agreed(self, result: dict[str, Any]) -> dict[str, Any]:
        """A board need not know who is running."""
        if isinstance(result.get("tasks"), list):
            return {
                "tasks": [_core(one) if isinstance(one, dict) else one for one in result["tasks"]]
            }
        return _core(result)

    def observe(self, call: BoardCall, answer: Answer) -> None:
        if not answer["ok"]:
            return
        seen = Accepted(call, answer, self.tasks, self.members)
        self.check(seen)
        if task := seen.task:
            self.reached.update(self._deep_states(seen, task))
            self.tasks[task.task_id] = task
            if seen.begins_attempt and task.assignee and task.attempt_id:
                self.attempts.append((task.assignee, task.task_id, task.attempt_id))

    def _deep_states(self, seen: Accepted, task: ShownTask) -> Iterator[str]:
        if "dependencies" in seen.args and is_diamond(graph_of(self.tasks), task.dependencies):
            yield "diamond"
        if seen.begins_attempt and task.attempt == 3:
            yield "third attempt"
        if seen.args.get("attempt_id") not in (None, task.attempt_id):
            yield "stale update ignored"
        if seen.move and seen.move[0] == "failed":
            yield "failed task retried"
        dropped = set(seen.before.dependencies if seen.before else ()) - set(task.dependencies)
        if any(self.tasks[one].status == "failed" for one in dropped):
            yield "dependent moved off a failure"


def _core(task: dict[str, Any]) -> dict[str, Any]:
    return {key: task.get(key) for key in ShownTask.model_fields}


class CaptainMachine(BoardMachine):
    """A Captain board under Hypothesis. Its `tasks` are `ShownTask`s."""

    host = "captain"


MODEL = CaptainModel
