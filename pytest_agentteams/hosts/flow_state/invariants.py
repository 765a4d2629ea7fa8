"""What always holds on a delegation board, told from its answers alone."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from pydantic import BaseModel, Field

from ...fuzzkit.model import Answer, BoardCall

_ENDED = ("completed", "errored", "cancelled")
GIVES = {
    "completeTask": "completed",
    "failTask": "errored",
    "blockTask": "blocked",
    "cancelTask": "cancelled",
}


@dataclass
class NotedTask:
    """What accepted calls and drains have made of a task."""

    id: str
    goal: str
    assignee: str | None
    deps: list[str]
    status: str = "pending"


class _Row(BaseModel):
    """A task as an answer shows it."""

    id: str
    goal: str
    status: str
    assignee: str | None = None


class _Listed(BaseModel):
    """The result of listTasks."""

    tasks: list[_Row]


class _Drained(_Listed):
    """The result of runBoard."""

    status: str


class _Added(BaseModel):
    """The result of addTask."""

    id: str = Field(alias="taskId")


class Answered:
    """A call, and the board as it was known just before."""

    def __init__(
        self,
        call: BoardCall,
        answer: Answer,
        tasks: Mapping[str, NotedTask],
        limits: Mapping[str, int],
        agents: list[str],
    ) -> None:
        _, self.tool, self.args = call
        self.ok: bool = answer["ok"]
        self.tasks, self.limits, self.agents = tasks, limits, agents
        result = answer.get("result")
        self.added = _Added.model_validate(result).id if self.did("addTask") else None
        self.drain = _Drained.model_validate(result) if self.did("runBoard") else None
        self.listed = _Listed.model_validate(result).tasks if self.did("listTasks") else None
        self.ran = {row.id: row.status for row in self.drain.tasks} if self.drain else {}
        self.target = tasks.get(str(self.args.get("taskId"))) if self.ok else None

    def did(self, tool: str) -> bool:
        return self.ok and self.tool == tool

    @property
    def assignee(self) -> Any:
        """The one that an accepted call gives a task."""
        if self.did("updateTask"):
            patch = self.args.get("patch")
            return patch.get("assignee") if isinstance(patch, dict) else None
        return self.args.get("assignee") if self.did("addTask") or self.did("assignTask") else None

    def is_ready(self, task: NotedTask) -> bool:
        return all(self.ran.get(dep) == "completed" for dep in task.deps)


def caps_hold(seen: Answered) -> bool:
    """No task is added once all tasks, or the pending ones, have reached their cap."""
    if seen.added is None:
        return True
    pending = sum(task.status == "pending" for task in seen.tasks.values())
    return len(seen.tasks) < seen.limits["tasks"] and pending < seen.limits["enqueued"]


def assignees_are_on_the_roster(seen: Answered) -> bool:
    """Where there are agents, only the exact name of one is accepted as an assignee."""
    return seen.assignee is None or not seen.agents or seen.assignee in seen.agents


def only_a_drain_runs_tasks(seen: Answered) -> bool:
    """A list shows the tasks, oldest first, as accepted calls and drains last left them."""
    if seen.listed is None:
        return True
    return [(row.id, row.goal, row.status, row.assignee) for row in seen.listed] == [
        (task.id, task.goal, task.status, task.assignee)
        for task in seen.tasks.values()
        if all(seen.args.get(key) in (None, getattr(task, key)) for key in ("status", "assignee"))
    ]


def a_drain_lists_every_task(seen: Answered) -> bool:
    """The result of a drain has every task that was ever added, oldest first."""
    return seen.drain is None or list(seen.ran) == list(seen.tasks)


def a_drain_runs_just_what_is_ready(seen: Answered) -> bool:
    """A pending task runs if and only if all its dependencies complete. No other task changes."""
    return seen.drain is None or all(
        seen.ran[task.id] in ("completed", "errored")
        if task.status == "pending" and seen.is_ready(task)
        else seen.ran[task.id] == task.status
        for task in seen.tasks.values()
    )


def drained_means_nothing_is_open(seen: Answered) -> bool:
    """A drain is `blocked` if a task is left open, and otherwise `drained`, failures or not."""
    is_over = all(status in _ENDED for status in seen.ran.values())
    return seen.drain is None or seen.drain.status == ("drained" if is_over else "blocked")


def statuses_go_one_way(seen: Answered) -> bool:
    """Between drains a task can be blocked, and then cancelled. One that has ended stays so."""
    if seen.target is None:
        return True
    old = seen.target.status
    if seen.tool == "cancelTask" or seen.assignee is not None:
        return old not in _ENDED
    new = GIVES.get(seen.tool, old)
    return new == old or (old, new) == ("pending", "blocked")


INVARIANTS = (
    caps_hold,
    assignees_are_on_the_roster,
    only_a_drain_runs_tasks,
    a_drain_lists_every_task,  # those below rely on it
    a_drain_runs_just_what_is_ready,
    drained_means_nothing_is_open,
    statuses_go_one_way,
)
