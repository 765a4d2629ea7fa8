"""The DSH board, as the fuzzer and Hypothesis see it."""

from collections.abc import Iterator

from ...core.events import LEAD
from ...fuzz.boards import HostBoard
from ...fuzz.draw import Draw
from ...fuzz.graphs import LONG_CYCLE, cycle_length, is_diamond, live_graph
from ...fuzz.machine import BoardMachine
from ...fuzz.model import Answer, Board, BoardCall, BoardModel, Theme
from .machine_calls import Caller
from .machine_invariants import CREATE, GET, INVARIANTS, LIST, UPDATE, Accepted, ShownTask

_PAGE = 100
_EVERYTHING = {
    Caller.advance: 8,
    Caller.edit: 1,
    Caller.link: 2,
    Caller.delete: 1,
    Caller.get: 1,
    Caller.page: 2,
    Caller.careless_create: 2,
    Caller.careless_update: 9,
    Caller.close_cycle: 1,
    Caller.disturb_blocker: 2,
}
_AT_THE_CAP = _EVERYTHING | {Caller.create: 3, Caller.careless_create: 5, Caller.delete: 4}
_LINKS = _EVERYTHING | {Caller.link: 6, Caller.join: 6, Caller.close_cycle: 6, Caller.delete: 2}
_CYCLES = {Caller.advance: 3, Caller.close_cycle: 4, Caller.disturb_blocker: 1, Caller.get: 1}
_OVERLAPS = {Caller.start: 6, Caller.advance: 2, Caller.edit: 3, Caller.delete: 1, Caller.page: 3}
_VALUES = {
    Caller.careless_create: 3,
    Caller.careless_edit: 4,
    Caller.bad_scope: 3,
    Caller.delete: 2,
}
_CHECKS = _EVERYTHING | {Caller.careless_update: 40, Caller.disturb_blocker: 4}
_PAGES = {Caller.advance: 4, Caller.page: 5, Caller.delete: 1, Caller.create: 1}


class DshModel(BoardModel):
    tasks: dict[str, ShownTask]

    themes = {
        "mixed": Theme(300, 4, _EVERYTHING, limits=[{"tasks": 8}, {"tasks": 12}]),
        "schema": Theme(350, 2, _EVERYTHING, sweeps=True),
        "checks": Theme(700, 5, _CHECKS, linking=70, limits=[{"tasks": 8}]),
        "cap": Theme(250, 2, _AT_THE_CAP, limits=[{"tasks": cap} for cap in (2, 1, 3, 5)]),
        "graph": Theme(300, 7, _LINKS, linking=90),
        "values": Theme(500, 2, _VALUES, linking=0),
        "overlaps": Theme(120, 13, _OVERLAPS, growth=70, linking=0),
        "chain": Theme(60, 10, _CYCLES, growth=80, chaining=90),
        "long-chain": Theme(70, 40, _CYCLES, growth=90, chaining=100),
        "pages": Theme(190, 105, _PAGES, growth=90, linking=10),
    }
    tools = (CREATE, GET, LIST, UPDATE)
    invariants = INVARIANTS
    limits_passed = ("members", "tasks")
    deep_states = (
        "diamond",
        "long cycle refused",
        "tombstone at the cap",
        "delete refused for a completed dependent",
        "blocker reopened under a started task",
        "several overlap warnings",
        "second page at the default size",
    )

    def our_board(self) -> Board:
        spawns = self.spawns("spawn_teammate", "name", description="Works on the board.", prompt="")
        return HostBoard(self.profile, self.limits, spawns)

    def invent(self, draw: Draw) -> BoardCall:
        return Caller(self, draw, live_graph(self.tasks)).call()

    def audit(self) -> Iterator[BoardCall]:
        live = live_graph(self.tasks)
        for cursor in range(0, len(live) + 1, _PAGE):
            yield BoardCall(LEAD, LIST, {"cursor": cursor, "limit": _PAGE})
        yield from (BoardCall(LEAD, GET, {"task_id": one}) for one in self.tasks if one not in live)

    def revision(self, task_id: str) -> int:
        return self.tasks[task_id].revision

    def observe(self, call: BoardCall, answer: Answer) -> None:
        if not answer["ok"]:
            self.reached.update(self._refused_in(call, answer["code"]))
            return
        cap = self.limits.get("tasks", self.profile.limits["tasks"])
        seen = Accepted(call, answer["result"], self.tasks, self.members, cap)
        self.check(seen)
        self.reached.update(self._accepted_in(seen, answer))
        if seen.written:
            self.tasks[seen.written.id] = seen.written

    def _refused_in(self, call: BoardCall, code: object) -> Iterator[str]:
        """The deep states in which a call was refused."""
        if not self.tool_of(call).takes(call.args):
            return
        task_id, blockers = call.args.get("task_id", ""), call.args.get("blocked_by", ())
        if code == "TEAM_TASK_DEPENDENCY_CYCLE":
            if cycle_length(live_graph(self.tasks), task_id, blockers) >= LONG_CYCLE:
                yield "long cycle refused"
        elif code == "TEAM_TASK_HAS_DEPENDENTS" and self._dependents(task_id) == {"completed"}:
            yield "delete refused for a completed dependent"

    def _accepted_in(self, seen: Accepted, answer: Answer) -> Iterator[str]:
        if any(len(task.write_scope_warnings) > 1 for task in seen.shown):
            yield "several overlap warnings"
        if "nextCursor" in answer["result"] and "limit" not in seen.args:
            yield "second page at the default size"
        if not (task := seen.written):
            return
        if "blocked_by" in seen.args and is_diamond(seen.graph, task.blocked_by):
            yield "diamond"
        if seen.tool == CREATE and len(seen.graph) + 1 == seen.cap <= len(self.tasks):
            yield "tombstone at the cap"
        if seen.action == "reopen" and self._dependents(task.id) - {"pending"}:
            yield "blocker reopened under a started task"

    def _dependents(self, task_id: str) -> set[str]:
        """The statuses of the tasks that wait for this one."""
        waiting = (one for one, blockers in live_graph(self.tasks).items() if task_id in blockers)
        return {self.tasks[one].status for one in waiting}


class DshMachine(BoardMachine):
    """A DSH board under Hypothesis. Its `tasks` have a task's fields, in snake case."""

    host = "dsh"


MODEL = DshModel
