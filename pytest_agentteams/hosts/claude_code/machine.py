"""The Claude Code board, as the fuzzer and Hypothesis see it."""

from collections.abc import Iterator, Mapping
from typing import Any

from ...core.events import LEAD
from ...fuzz.boards import HostBoard
from ...fuzz.draw import Draw
from ...fuzz.graphs import LONG_CYCLE, cycle_length, is_diamond, live_graph
from ...fuzz.machine import BoardMachine
from ...fuzz.model import Answer, Board, BoardCall, BoardModel, Theme
from .machine_calls import Caller
from .machine_invariants import CREATE, GET, INVARIANTS, LIST, UPDATE, Answered, NotedTask

_READS = {Caller.get: 3, Caller.page: 3}
_EVERYTHING = {Caller.advance: 4, Caller.change: 8, Caller.link: 1, Caller.delete: 1, **_READS}
_LINKS = {Caller.link: 8, Caller.advance: 4, Caller.change: 2, Caller.delete: 1, **_READS}
_CYCLES = {Caller.lengthen: 12, Caller.advance: 2, **_READS}


class ClaudeCodeModel(BoardModel):
    tasks: dict[str, NotedTask]

    themes = {
        "mixed": Theme(300, 4, _EVERYTHING),
        "schema": Theme(300, 2, _EVERYTHING, sweeps=True),
        "graph": Theme(200, 7, _LINKS),
        "chain": Theme(70, 12, _CYCLES, growth=80),
    }
    tools = (CREATE, GET, LIST, UPDATE)
    invariants = INVARIANTS
    has_codes = False
    deep_states = (
        "diamond",
        "long cycle",
        "blocked task started",
        "task stolen",
        "blocker deleted",
    )

    def our_board(self) -> Board:
        spawns = self.spawns("Agent", "name", description="Works on the board.", prompt="Wait.")
        if "TeamCreate" in self.profile.catalogue.tools:
            spawns.insert(0, BoardCall(LEAD, "TeamCreate", {"team_name": "fuzz"}))
        return HostBoard(self.profile, self.limits, spawns)

    def invent(self, draw: Draw) -> BoardCall:
        return Caller(self, draw, live_graph(self.tasks)).call()

    def audit(self) -> Iterator[BoardCall]:
        yield BoardCall(LEAD, LIST, {})
        yield from (BoardCall(LEAD, GET, {"taskId": task_id}) for task_id in list(self.tasks))

    def essence(self, answer: Answer) -> Answer:
        match answer:
            case {"result": {"success": False}}:
                return {"ok": False}
        return super().essence(answer)

    def agreed(self, result: dict[str, Any]) -> dict[str, Any]:
        """An `error` is a sentence, and an owner of "" is no owner."""
        if "error" in result:
            result = result | {"error": "..."}
        if isinstance(result.get("tasks"), list):
            result = result | {"tasks": [_without_blank_owner(task) for task in result["tasks"]]}
        return result

    def observe(self, call: BoardCall, answer: Answer) -> None:
        fits = self.tool_of(call).takes(call.args)
        seen = Answered(call, self.essence(answer), self.tasks, fits)
        self.check(seen)
        if seen.ok and call.tool == CREATE:
            made, args = seen.shown[0].id, call.args
            subject = args.get("subject", args.get("description", ""))
            self.tasks[made] = NotedTask(made, subject, args.get("description", subject))
        elif seen.ok and call.tool == UPDATE and fits:
            task = self.tasks[call.args["taskId"]]
            self.reached.update(self._deep_states(task, call))
            self._note(task, call, seen.live)

    def _note(self, task: NotedTask, call: BoardCall, live: Mapping[str, NotedTask]) -> None:
        actor, _, args = call
        task.status = args.get("status", task.status)
        if task.status == "deleted":
            for other in live.values():
                other.blocked_by = [one for one in other.blocked_by if one != task.id]
            return
        is_claim = args.get("status") == "in_progress" and actor != LEAD and not task.owner
        task.owner = args.get("owner", actor if is_claim else task.owner)
        task.subject = args.get("subject", task.subject)
        task.description = args.get("description", task.description)
        for waiter, blocker in _edges(args):
            if waiter in live and blocker in live and blocker not in live[waiter].blocked_by:
                live[waiter].blocked_by.append(blocker)

    def _deep_states(self, task: NotedTask, call: BoardCall) -> Iterator[str]:
        graph, status = live_graph(self.tasks), call.args.get("status")
        if status == "deleted":
            if any(task.id in blockers for blockers in graph.values()):
                yield "blocker deleted"
            return
        if any(cycle_length(graph, one, [other]) >= LONG_CYCLE for one, other in _edges(call.args)):
            yield "long cycle"
        added = call.args.get("addBlockedBy")
        if added and is_diamond(graph, [*task.blocked_by, *added]):
            yield "diamond"
        blockers = {self.tasks[one].status for one in task.blocked_by}
        if status == "in_progress" and blockers - {"completed"}:
            yield "blocked task started"
        if call.args.get("owner") == call.actor and task.owner not in ("", call.actor):
            yield "task stolen"


def _edges(args: Mapping[str, Any]) -> Iterator[tuple[str, str]]:
    """Each is a task, and one that it is to wait for."""
    yield from ((other, args["taskId"]) for other in args.get("addBlocks", ()))
    yield from ((args["taskId"], other) for other in args.get("addBlockedBy", ()))


def _without_blank_owner(task: Any) -> Any:
    is_blank = isinstance(task, dict) and task.get("owner") == ""
    return {key: value for key, value in task.items() if key != "owner"} if is_blank else task


class ClaudeCodeMachine(BoardMachine):
    """A Claude Code board under Hypothesis. Its `tasks` are `NotedTask`s."""

    host = "claude-code"


MODEL = ClaudeCodeModel
