"""What always holds on a Claude Code board. It enforces nothing, so these say that it remembers."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from pydantic import BaseModel, Field

from ...fuzzkit.model import Answer, BoardCall

CREATE, GET, LIST, UPDATE = "TaskCreate", "TaskGet", "TaskList", "TaskUpdate"


@dataclass
class NotedTask:
    """What accepted calls have made of a task. An update's answer does not show it."""

    id: str
    subject: str
    description: str
    status: str = "pending"
    owner: str = ""
    blocked_by: list[str] = field(default_factory=list)


class _Shown(BaseModel):
    """A task as an answer shows it."""

    id: str
    subject: str
    description: str | None = None
    status: str = "pending"
    owner: str = ""
    blocks: list[str] = []
    blocked_by: list[str] = Field(default=[], alias="blockedBy")


class _Created(BaseModel):
    """The result of TaskCreate."""

    task: _Shown


class _Found(BaseModel):
    """The result of TaskGet."""

    task: _Shown | None


class _Listed(BaseModel):
    """The result of TaskList."""

    tasks: list[_Shown]


class Answered:
    """A call, and the board as it was known just before."""

    def __init__(
        self, call: BoardCall, answer: Answer, tasks: Mapping[str, NotedTask], fits: bool
    ) -> None:
        self.actor, self.tool, self.args = call
        self.ok: bool = answer["ok"]
        self.fits = fits  # whether its arguments fit the schema, and are all known
        self.tasks = tasks
        self.live = {task.id: task for task in tasks.values() if task.status != "deleted"}
        self.shown = _shown(self.tool, answer["result"]) if self.ok else []
        self.read = [] if self.tool == CREATE else self.shown


def _shown(tool: str, result: Any) -> Sequence[_Shown]:
    if tool == LIST:
        return _Listed.model_validate(result).tasks
    if tool == UPDATE:
        return []
    task = (_Created if tool == CREATE else _Found).model_validate(result).task
    return [task] if task else []


def ids_count_up(seen: Answered) -> bool:
    """Ids count from 1, and that of a deleted task is not used again."""
    return seen.tool != CREATE or all(task.id == str(len(seen.tasks) + 1) for task in seen.shown)


def nothing_is_enforced(seen: Answered) -> bool:
    """A well-formed update succeeds if its task exists, whoever owns it and whatever blocks it."""
    return not (seen.tool == UPDATE and seen.fits) or seen.ok == (seen.args["taskId"] in seen.live)


def only_deletion_removes(seen: Answered) -> bool:
    """Reads show the tasks that were created and not deleted, and no others."""
    if not seen.ok or seen.tool not in (GET, LIST):
        return True
    asked = [
        task_id for task_id in seen.live if seen.tool == LIST or task_id == seen.args.get("taskId")
    ]
    return sorted(task.id for task in seen.read) == sorted(asked)


def refusals_change_nothing(seen: Answered) -> bool:
    """A read shows the text and status that accepted calls last gave."""
    for task in seen.read:
        noted = seen.live[task.id]
        if (task.subject, task.status) != (noted.subject, noted.status):
            return False
        if task.description not in (None, noted.description):
            return False
    return True


def owner_is_named_or_started_it(seen: Answered) -> bool:
    """A task belongs to whoever was last named, or to the teammate who started it unowned."""
    return seen.tool != LIST or all(task.owner == seen.live[task.id].owner for task in seen.read)


def open_blockers_are_listed(seen: Answered) -> bool:
    """A list shows, once each, all of a task's blockers that are neither completed nor deleted."""
    unfinished = {task.id for task in seen.live.values() if task.status != "completed"}
    return seen.tool != LIST or all(
        sorted(task.blocked_by) == sorted(unfinished.intersection(seen.live[task.id].blocked_by))
        for task in seen.read
    )


def edges_have_two_ends(seen: Answered) -> bool:
    """A task blocks exactly those that are blocked by it."""
    return seen.tool != GET or all(
        set(task.blocks)
        == {other.id for other in seen.live.values() if task.id in other.blocked_by}
        for task in seen.read
    )


INVARIANTS = (
    ids_count_up,
    nothing_is_enforced,
    only_deletion_removes,  # those below rely on it
    refusals_change_nothing,
    owner_is_named_or_started_it,
    open_blockers_are_listed,
    edges_have_two_ends,
)
