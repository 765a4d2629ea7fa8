"""The fuzz model of a Captain board: the calls to draw, and what their answers show."""

from collections.abc import Iterator, Sequence
from typing import Any

from ...core.events import LEAD
from ...fuzzkit.draw import Draw
from ...fuzzkit.graphs import is_diamond
from ...fuzzkit.model import (
    Answer,
    Board,
    BoardCall,
    BoardCaller,
    BoardModel,
    HostBoard,
    HostVersion,
    Opening,
    Theme,
)
from .catalogue import STATES
from .invariants import (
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

Attempt = tuple[str, str, str]  # a member, a task and an attempt id
_NEXT = {"claimed": ["in_progress"], "in_progress": ["completed", "completed", "failed"]}


class Caller(BoardCaller):
    """Draws one call to a Captain board, knowing what is on it."""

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
        unfinished = [task for task in self.tasks.values() if task.status in ("pending", *_NEXT)]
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
    """What the answers have shown of a Captain board in one run."""

    tasks: dict[str, ShownTask]

    themes = {
        "mixed": Theme(300, 4, _EVERYTHING),
        "schema": Theme(350, 2, _EVERYTHING, sweeps=True),
        "attempts": Theme(200, 3, _EVERYTHING | {Caller.reassign: 8, Caller.update: 8}, linking=0),
        "graph": Theme(250, 9, _EVERYTHING | {Caller.repoint: 6}, linking=90),
    }
    tools = (CREATE, CLAIM, UPDATE, REASSIGN, STATUS)
    invariants = INVARIANTS
    life = ("pending", "claimed", "in_progress", "completed")
    has_codes = False  # those of our board are our own
    deep_states = (
        "diamond",
        "third attempt",
        "stale update ignored",
        "failed task retried",
        "dependent moved off a failure",
    )

    def __init__(self, profile: HostVersion, opening: Opening) -> None:
        super().__init__(profile, opening)
        self.attempts: list[Attempt] = []

    def our_board(self) -> Board:
        spawns = self.spawns("invoke_subagent", "Role", TypeName="self", Prompt="Wait.")
        return HostBoard(self.profile, self.limits, spawns)

    def invent(self, draw: Draw) -> BoardCall:
        return Caller(self, draw, self.attempts).call()

    def full_read(self) -> Iterator[BoardCall]:
        yield BoardCall(LEAD, STATUS, {})

    def agreed(self, result: dict[str, Any]) -> dict[str, Any]:
        """A board need not know who is running."""
        if isinstance(result.get("tasks"), list):
            return {
                "tasks": [
                    _core(task) if isinstance(task, dict) else task for task in result["tasks"]
                ]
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
        if any(self.tasks[task_id].status == "failed" for task_id in dropped):
            yield "dependent moved off a failure"


def _core(task: dict[str, Any]) -> dict[str, Any]:
    return {key: task.get(key) for key in ShownTask.model_fields}
