"""The delegation board: its eight task tools, and which task is next."""

from collections.abc import Callable
from dataclasses import dataclass, field
from heapq import heappop, heappush

from ...core.events import Event, Status, Task, TaskChanged
from ..toolkit import Args, View
from . import catalogue as tools
from .catalogue import TERMINAL, refusal
from .roster import Roster, member_for

# Each tool's new status, and those from which it gets there.
MOVES = {
    tools.COMPLETE: ("completed", ("in_progress", "completed")),
    tools.FAIL: ("errored", ("in_progress", "errored")),
    tools.BLOCK: ("blocked", ("pending", "blocked")),
    tools.CANCEL: ("cancelled", ("pending", "in_progress", "blocked")),
}
_NEUTRAL = {
    "pending": Status.PENDING,
    "in_progress": Status.IN_PROGRESS,
    "blocked": Status.PARKED,
    "completed": Status.COMPLETED,
    "errored": Status.FAILED,
    "cancelled": Status.CANCELLED,
}


@dataclass(slots=True)
class Entry:
    """A task as the board keeps it."""

    id: str
    place: int
    goal: str
    assignee: str | None
    deps: tuple[str, ...]
    payload: View  # `input` and `metadata`, where given
    unmet: int = 0  # deps that are not completed; an unknown one never will be
    dependents: list["Entry"] = field(default_factory=list)
    status: str = "pending"
    runner: str | None = None  # who started it; a later assignee does not take it over
    outcome: View = field(default_factory=dict)  # `output` or `error`
    shown: Task | None = None

    def view(self, more: View) -> View:
        view = {"id": self.id, "goal": self.goal, "status": self.status}
        if self.assignee is not None:
            view["assignee"] = self.assignee
        return view | more


class Board:
    """The tasks, with a queue of those that are ready to run."""

    def __init__(
        self, roster: Roster, total: int, enqueued: int, emit: Callable[[Event], None]
    ) -> None:
        self.tasks: dict[str, Entry] = {}
        self._roster = roster
        self._total = total
        self._enqueued = enqueued
        self._emit = emit
        self._pending = 0
        self._ready: list[tuple[int, Entry]] = []  # a heap; some may since have been withdrawn

    # The tools.

    def add(self, actor: str, args: Args) -> View:
        if "assignee" in args:
            self._roster.check(args["assignee"])
        if len(self.tasks) >= self._total:
            raise refusal(tools.TOTAL_CAP)
        if self._pending >= self._enqueued:
            raise refusal(tools.ENQUEUED_CAP)
        place = len(self.tasks) + 1
        deps = tuple(dict.fromkeys(args.get("deps", ())))
        payload = {key: args[key] for key in ("input", "metadata") if key in args}
        task = Entry(f"t{place}", place, args["goal"], args.get("assignee"), deps, payload)
        # Real ids cannot be guessed, so one that is unknown now never comes to mean a later task.
        for blocker in map(self.tasks.get, deps):
            task.unmet += blocker is None or blocker.status != "completed"
            if blocker:
                blocker.dependents.append(task)
        if not task.unmet:
            heappush(self._ready, (place, task))
        self.tasks[task.id] = task
        self._pending += 1
        self._show(actor, task)
        return {"ok": True, "taskId": task.id}

    def update(self, actor: str, task_id: str, patch: Args) -> View:
        """Priorities and labels are accepted, and nothing ever reads them."""
        task = self._find(task_id)
        if "assignee" in patch:
            self._roster.check(patch["assignee"])
            self._check_open(task)
            task.assignee = patch["assignee"]
            self._show(actor, task)
        if "metadata" in patch:
            task.payload["metadata"] = {**task.payload.get("metadata", {}), **patch["metadata"]}
        return {"ok": True}

    def steer(self, actor: str, tool: str, args: Args) -> View:
        task = self._find(args["taskId"])
        status, sources = MOVES[tool]
        if tool == tools.CANCEL:
            self._check_open(task)
        if task.status not in sources:
            left = ", ".join(name for name, move in MOVES.items() if task.status in move[1])
            detail = f"{task.id} is {task.status}, and cannot become {status}"
            raise refusal(tools.ILLEGAL, f"{detail}. Still open: {left or 'nothing'}.")
        if tool == tools.COMPLETE:
            task.outcome = {"output": args["output"]} if "output" in args else {}
        else:
            why = args.get("error" if tool == tools.FAIL else "reason")
            if why is not None:
                task.outcome = {"error": why}
        self._move(actor, task, status)
        return {"ok": True}

    def listing(self, args: Args) -> View:
        rows = [
            task.view({"attempts": int(task.runner is not None)})
            for task in self.tasks.values()
            if args.get("status", task.status) == task.status
            and args.get("assignee", task.assignee) == task.assignee
        ]
        return {"ok": True, "tasks": rows}

    # The drain's side.

    def start_next(self) -> Entry | None:
        """The oldest ready task, whatever the priorities."""
        while self._ready:
            _, task = heappop(self._ready)
            if task.status == "pending":
                task.runner = member_for(task.assignee)
                self._move(task.runner, task, "in_progress")
                return task
        return None

    def settle(self, task: Entry, outcome: View) -> None:
        """Record a worker's return or exception, unless the task was settled before it."""
        if task.status == "in_progress":
            task.outcome = outcome
            self._move(str(task.runner), task, "errored" if "error" in outcome else "completed")

    def brief(self, task: Entry) -> View:
        """What an agent is given."""
        brief = {"taskId": task.id, "goal": task.goal, **task.payload, "attempts": 1}
        if task.deps:
            brief["deps"] = {dep: self.tasks[dep].outcome.get("output") for dep in task.deps}
        return brief

    def report(self) -> tuple[View, str]:
        """The result of a drain, and its termination reason."""
        statuses = {task.status for task in self.tasks.values()}
        result = {
            "status": "drained" if statuses <= TERMINAL else "blocked",
            "tasks": [task.view(task.outcome) for task in self.tasks.values()],
        }
        return result, "all-completed" if statuses <= {"completed"} else "blocked-by-failures"

    def _find(self, task_id: str) -> Entry:
        if task_id not in self.tasks:
            raise refusal(tools.NOT_FOUND)
        return self.tasks[task_id]

    @staticmethod
    def _check_open(task: Entry) -> None:
        if task.status in TERMINAL:
            raise refusal(tools.DECLINED, f"{task.id} is {task.status} for good; add a new task")

    def _move(self, actor: str, task: Entry, status: str) -> None:
        if status == task.status:
            return
        self._pending -= task.status == "pending"
        task.status = status
        self._show(actor, task)
        if status != "completed":
            return
        for dependent in task.dependents:
            dependent.unmet -= 1
            if not dependent.unmet:
                heappush(self._ready, (dependent.place, dependent))

    def _show(self, actor: str, task: Entry) -> None:
        owner = task.runner or (member_for(task.assignee) if task.assignee else None)
        before = task.shown
        task.shown = Task(task.id, task.goal, _NEUTRAL[task.status], owner, task.deps)
        self._emit(TaskChanged(actor, before, task.shown))
