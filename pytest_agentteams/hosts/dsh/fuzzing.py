"""The fuzz model of a DSH board: the calls to draw, and what their answers show.

Most calls are meant to succeed, which takes a run deep. The others carry several faults at once,
since only those show the order in which a board makes its checks.
"""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from ...core.events import LEAD
from ...fuzzkit.draw import Draw
from ...fuzzkit.graphs import LONG_CYCLE, cycle_length, is_diamond, live_graph, upstream
from ...fuzzkit.model import Answer, Board, BoardCall, BoardCaller, BoardModel, HostBoard, Theme
from . import edge_values as values
from .catalogue import CATALOGUE
from .invariants import CREATE, GET, INVARIANTS, LIST, UPDATE, Accepted, ShownTask, is_unblocked
from .validation import MAX_SUBJECT, MAX_TASK_DESCRIPTION

_ACTIONS = CATALOGUE.tools[UPDATE].params["action"].choices
_FILTERS = CATALOGUE.tools[LIST].params
_ONWARD = {
    "pending": ("claim", "claim", "reassign"),
    "in_progress": ("complete", "complete", "complete", "release", "reassign"),
    "completed": ("reopen", "edit", "set_dependencies"),
}
_UNKNOWN_IDS = ("task-0", "task-999", "", "1", "task-01", "TASK-1", " task-1")
_RISK = 40  # percent, for each argument of a careless call


class Caller(BoardCaller):
    """Draws one call to a DSH board, knowing what is on it."""

    tasks: dict[str, ShownTask]

    # Calls that are meant to succeed.

    def create(self, risk: int = 0) -> BoardCall:
        args: dict[str, Any] = {
            "subject": values.text(self.draw, MAX_SUBJECT, risk),
            "description": self._description(risk),
        }
        if self.draw.chance(self.theme.chaining):
            args["blocked_by"] = self.live[-1:]
        elif self.draw.chance(self.theme.linking + risk):
            args["blocked_by"] = self._blockers(self.live[-5:], risk)
        if self.draw.chance(70):
            args["write_scopes"] = values.scopes(self.draw, risk)
        return self.by_anyone(CREATE, args)

    def advance(self) -> BoardCall:
        """Move a task on through its life."""
        tasks = [self.tasks[task_id] for task_id in self.live]
        workable = [task for task in tasks if task.owner_name or is_unblocked(task, self.tasks)]
        unfinished = [task for task in workable if task.status != "completed"]
        task = self.draw.pick(unfinished if unfinished and not self.draw.chance(25) else tasks)
        return self._update(task, self.draw.pick(_ONWARD[task.status]))

    def start(self) -> BoardCall:
        """Claim a task, so that many are in progress at once."""
        pending = [task_id for task_id in self.live if self.tasks[task_id].status == "pending"]
        return self._update(self.tasks[self.draw.pick(pending or self.live)], "claim")

    def edit(self) -> BoardCall:
        return self._update(self._any_live(), "edit")

    def link(self) -> BoardCall:
        return self._update(self._any_live(), "set_dependencies")

    def join(self) -> BoardCall:
        """Add to a diamond: a second task that waits for a blocker, or one that waits for both."""
        edges = self._edges()
        if not edges:
            return self.link()
        _, top = self.draw.pick(edges)
        sides = [waiter for waiter, blocker in edges if blocker == top]
        blockers = sides[-2:] if len(sides) > 1 else [top]
        above = upstream(self.graph, sides)
        free = [task_id for task_id in self.live if task_id not in above]
        if free:
            call = self._update(self.tasks[self.draw.pick(free)], "set_dependencies")
        else:
            call = self.create()
        return call._replace(args=call.args | {"blocked_by": blockers})

    def delete(self) -> BoardCall:
        needed = {blocker for blockers in self.graph.values() for blocker in blockers}
        free = [task_id for task_id in self.live if task_id not in needed]
        return self._update(self.tasks[self.draw.pick(free or self.live)], "delete")

    def get(self) -> BoardCall:
        task_id = self._unknown_id() if self.draw.chance(15) else self.draw.pick(list(self.tasks))
        return self.by_anyone(GET, {"task_id": task_id})

    def page(self) -> BoardCall:
        draw, size = self.draw, len(self.live)
        least, most = _FILTERS["limit"].bounds or (0, 0)
        options: Mapping[str, Sequence[Any]] = {
            "status": _FILTERS["status"].choices,
            "owner": (*self.members, "unowned", "unowned", "nobody", "ad", " ada"),
            "ready": (True, False),
            "cursor": (0, 1, 1, 2, 3, size // 2, size - 1, size, size + 1, -1),
            "limit": (least, least, 2, 2, 3, min(size, most), most, most + 1, least - 1),
        }
        args = {name: draw.pick(choices) for name, choices in options.items() if draw.chance(35)}
        return self.by_anyone(LIST, args)

    # Calls that probe the checks.

    def careless_create(self) -> BoardCall:
        return self.create(self.draw.pick((_RISK, _RISK // 2)))

    def careless_edit(self) -> BoardCall:
        return self._update(self._any_live(), "edit", self.draw.pick((_RISK, _RISK // 2)))

    def bad_scope(self) -> BoardCall:
        """With nothing else wrong, which would hide it."""
        call = self.create() if self.draw.chance(50) else self.edit()
        return call._replace(args=call.args | {"write_scopes": values.scopes(self.draw, 100)})

    def careless_update(self) -> BoardCall:
        """Any action on any task. Each state is as likely as the next, however rare it is."""
        alike: dict[object, list[ShownTask]] = {}
        for task in self.tasks.values():
            is_blocked = task.status != "deleted" and not is_unblocked(task, self.tasks)
            alike.setdefault((task.status, is_blocked), []).append(task)
        task = self.draw.pick(self.draw.pick(list(alike.values())))
        call = self._update(task, self.draw.pick((*_ACTIONS, "claim", "reassign")), _RISK)
        if self.draw.chance(15):
            call.args["expected_revision"] += self.draw.pick((-1, 1, -task.revision, -2, 7))
        if self.draw.chance(5):
            call.args["task_id"] = self._unknown_id()
        if self.draw.chance(15):  # arguments that belong to another action
            call.args.update(self._details(task, self.draw.pick(_ACTIONS), _RISK) | call.args)
        return call._replace(actor=self.draw.pick(self.members)) if self.draw.chance(45) else call

    def close_cycle(self) -> BoardCall:
        """Have a task wait for one that waits for it, often from as far away as can be."""
        last = self.live[-1] if self.draw.chance(50) else self.draw.pick(self.live)
        above = list(upstream(self.graph, [last]))
        task = self.tasks[above[-1] if self.draw.chance(50) else self.draw.pick(above)]
        call = self._update(task, "set_dependencies", _RISK if self.draw.chance(20) else 0)
        self.draw.insert(call.args.setdefault("blocked_by", []), last)
        return call

    def disturb_blocker(self) -> BoardCall:
        """Reopen or delete a task that another waits for, whatever has become of that one."""
        edges = self._edges()
        if not edges:
            return self.link()
        begun = [edge for edge in edges if self.tasks[edge[0]].status != "pending"]
        task = self.tasks[self.draw.pick(begun or edges)[1]]
        reopens = task.status == "completed" and self.draw.chance(50)
        return self._update(task, "reopen" if reopens else "delete")

    # Their parts.

    def _update(self, task: ShownTask, action: str, risk: int = 0) -> BoardCall:
        """By a member who has the right."""
        if action == "claim":
            actor = self.draw.pick(self.members)
        else:
            by_lead = action == "reassign" or self.draw.chance(30)
            actor = LEAD if by_lead else task.owner_name or LEAD
        args = {"task_id": task.id, "expected_revision": task.revision, "action": action}
        return BoardCall(actor, UPDATE, args | self._details(task, action, risk))

    def _details(self, task: ShownTask, action: str, risk: int) -> dict[str, Any]:
        draw = self.draw
        if draw.chance(risk // 2):
            return {}
        if action == "reassign":
            return {"owner": self._owner(risk)}
        if action == "set_dependencies" and draw.chance(15):  # it changes nothing
            return {"blocked_by": list(task.blocked_by)}
        if action == "set_dependencies":
            others = [task_id for task_id in draw.some(self.live, 4) if task_id != task.id]
            return {"blocked_by": self._blockers(others, risk, task.id)}
        if action != "edit":
            return {}
        edits: dict[str, Any] = {"subject": task.subject, "write_scopes": list(task.write_scopes)}
        if not draw.chance(15):
            edits = {
                "subject": values.text(draw, MAX_SUBJECT, risk),
                "description": self._description(risk),
                "write_scopes": values.scopes(draw, risk),
            }
        chosen = [draw.pick(list(edits)), *draw.some(list(edits), 3)]
        return {name: edits[name] for name in chosen}

    def _description(self, risk: int) -> str:
        """Mostly short, since a task's description comes back in every view of it."""
        return values.text(self.draw, MAX_TASK_DESCRIPTION if risk else MAX_SUBJECT + 1, risk)

    def _blockers(self, sound: Sequence[str], risk: int, itself: str | None = None) -> list[str]:
        blockers = self.draw.some(sound, 3)
        while len(blockers) < 6 and self.draw.chance(risk + risk // 4):
            deleted = [task_id for task_id in self.tasks if task_id not in self.graph]
            faults = ([self._unknown_id()], blockers, deleted, [itself] if itself else [])
            self.draw.insert(blockers, self.draw.pick(self.draw.pick([*filter(None, faults)])))
        return blockers

    def _owner(self, risk: int) -> str:
        draw, member = self.draw, self.draw.pick(self.members)
        if draw.chance(risk):
            return draw.pick(
                ("nobody", "unowned", member.title(), member[:-1], values.unpadded(draw, member))
            )
        name = "" if draw.chance(25) else member
        return values.padded(draw, name) if draw.chance(30) else name

    def _unknown_id(self) -> str:
        return self.draw.pick((*_UNKNOWN_IDS, f"task-{len(self.tasks) + 2}"))

    def _edges(self) -> list[tuple[str, str]]:
        return [
            (waiter, blocker) for waiter, blockers in self.graph.items() for blocker in blockers
        ]

    def _any_live(self) -> ShownTask:
        return self.tasks[self.draw.pick(self.live)]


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
    """What the answers have shown of a DSH board in one run."""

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

    def full_read(self) -> Iterator[BoardCall]:
        live = live_graph(self.tasks)
        for cursor in range(0, len(live) + 1, _PAGE):
            yield BoardCall(LEAD, LIST, {"cursor": cursor, "limit": _PAGE})
        for task_id in self.tasks:
            if task_id not in live:  # no list shows a deleted task
                yield BoardCall(LEAD, GET, {"task_id": task_id})

    def is_served(self, call: BoardCall, answer: Answer) -> bool:
        return answer["ok"] and (call.tool != LIST or bool(answer["result"]["tasks"]))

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
        task = seen.written
        if task is None:
            return
        if "blocked_by" in seen.args and is_diamond(seen.graph, task.blocked_by):
            yield "diamond"
        if seen.tool == CREATE and len(seen.graph) + 1 == seen.cap <= len(self.tasks):
            yield "tombstone at the cap"
        if seen.action == "reopen" and self._dependents(task.id) - {"pending"}:
            yield "blocker reopened under a started task"

    def _dependents(self, task_id: str) -> set[str]:
        """The statuses of the tasks that wait for this one."""
        waiting = (
            waiter for waiter, blockers in live_graph(self.tasks).items() if task_id in blockers
        )
        return {self.tasks[waiter].status for waiter in waiting}
