"""The fuzz model of a Claude Code board: the calls to draw, and what their answers show."""

from collections.abc import Iterator, Mapping
from typing import Any

from ...core.events import LEAD
from ...fuzzkit.arguments import fitting
from ...fuzzkit.draw import Draw
from ...fuzzkit.graphs import LONG_CYCLE, cycle_length, is_diamond, live_graph, upstream
from ...fuzzkit.model import Answer, Board, BoardCall, BoardCaller, BoardModel, HostBoard, Theme
from .invariants import CREATE, GET, INVARIANTS, LIST, UPDATE, Answered, NotedTask

_TEXTS = ("a", "Fix it", "Caf\xe9 \U0001f600")  # few, so that updates often change nothing
_UNKNOWN_IDS = ("0", "999", "#1")
_STATUSES = ("in_progress", "completed", "pending", "in_progress")


class Caller(BoardCaller):
    """Draws one call to a Claude Code board, knowing what is on it."""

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


_READS = {Caller.get: 3, Caller.page: 3}
_EVERYTHING = {Caller.advance: 4, Caller.change: 8, Caller.link: 1, Caller.delete: 1, **_READS}
_LINKS = {Caller.link: 8, Caller.advance: 4, Caller.change: 2, Caller.delete: 1, **_READS}
_CYCLES = {Caller.lengthen: 12, Caller.advance: 2, **_READS}


class ClaudeCodeModel(BoardModel):
    """What the answers have shown of a Claude Code board in one run."""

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

    def full_read(self) -> Iterator[BoardCall]:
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
                other.blocked_by = [blocker for blocker in other.blocked_by if blocker != task.id]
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
        if any(
            cycle_length(graph, waiter, [other]) >= LONG_CYCLE
            for waiter, other in _edges(call.args)
        ):
            yield "long cycle"
        added = call.args.get("addBlockedBy")
        if added and is_diamond(graph, [*task.blocked_by, *added]):
            yield "diamond"
        blockers = {self.tasks[blocker].status for blocker in task.blocked_by}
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
