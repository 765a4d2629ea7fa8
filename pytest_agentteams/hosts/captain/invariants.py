"""What always holds on a Captain board, said without its logic."""

from collections.abc import Mapping, Sequence
from typing import Literal

from pydantic import BaseModel

from ...core.events import LEAD
from ...fuzzkit.graphs import Graph, cycle_length
from ...fuzzkit.model import Answer, BoardCall

CREATE, CLAIM, UPDATE, REASSIGN = "create_task", "claim_task", "update_task", "reassign_task"
STATUS = "status"
HELD = ("claimed", "in_progress")
ENDED = ("completed", "failed", "cancelled")


class ShownTask(BaseModel):
    """A task as an answer shows it."""

    task_id: str
    status: Literal["pending", "claimed", "in_progress", "completed", "failed", "cancelled"]
    assignee: str | None = None
    dependencies: list[str] = []
    attempt: int
    attempt_id: str | None = None


class _Listing(BaseModel):
    """The result of `status`."""

    tasks: list[ShownTask]


def graph_of(tasks: Mapping[str, ShownTask]) -> Graph:
    return {task_id: task.dependencies for task_id, task in tasks.items()}


class Accepted:
    """A call that succeeded, and the board as it was known just before."""

    def __init__(
        self,
        call: BoardCall,
        answer: Answer,
        tasks: Mapping[str, ShownTask],
        members: Sequence[str],
    ) -> None:
        self.actor, self.tool, self.args = call
        self.tasks = tasks
        self.members = members
        result = answer["result"]
        self.listed = _Listing.model_validate(result).tasks if self.tool == STATUS else []
        self.task = None if self.tool == STATUS else ShownTask.model_validate(result)
        self.before = tasks.get(self.task.task_id) if self.task else None

    @property
    def move(self) -> tuple[str, str] | None:
        if self.before and self.task and self.before.status != self.task.status:
            return self.before.status, self.task.status
        return None

    @property
    def begins_attempt(self) -> bool:
        if self.task is None or self.task.status != "claimed":
            return False
        return self.tool == REASSIGN or self.move is not None


def reads_show_the_writes(seen: Accepted) -> bool:
    """The status lists every task as its last accepted change left it."""
    if seen.tool != STATUS:
        return True
    wanted = seen.args.get("task_id")
    return seen.listed == [task for task in seen.tasks.values() if wanted in (None, task.task_id)]


def new_tasks_are_pending(seen: Accepted) -> bool:
    """Only the Captain creates a task. It has a new id, is pending and has had no attempt."""
    if seen.tool != CREATE or seen.task is None:
        return seen.task is None or seen.before is not None
    is_fresh = (seen.task.status, seen.task.attempt, seen.task.attempt_id) == ("pending", 0, None)
    return seen.actor == LEAD and seen.before is None and is_fresh


def dependencies_form_a_dag(seen: Accepted) -> bool:
    """Every dependency exists, and no task waits for itself."""
    task = seen.task
    if task is None or (seen.before and seen.before.dependencies == task.dependencies):
        return True
    graph = graph_of(seen.tasks)
    is_known = graph.keys() >= set(task.dependencies)
    return is_known and not cycle_length(graph, task.task_id, task.dependencies)


def claims_wait_for_dependencies(seen: Accepted) -> bool:
    """An attempt begins only once every dependency is completed, not failed or cancelled."""
    waited = seen.task.dependencies if seen.task and seen.begins_attempt else ()
    return all(seen.tasks[task_id].status == "completed" for task_id in waited)


def moves_are_legal(seen: Accepted) -> bool:
    """A task is claimed, started and completed in order. Only a reassignment takes it back."""
    if seen.move is None:
        return True
    old, new = seen.move
    if seen.tool == REASSIGN:
        return old != "completed" and new in ("pending", "claimed")
    if seen.tool == CLAIM:
        return seen.move == ("pending", "claimed")
    sources = {"in_progress": ["claimed"], "completed": ["in_progress"], "failed": HELD}
    return old not in ENDED if new == "cancelled" else old in sources.get(new, ())


def attempts_rise_on_claim(seen: Accepted) -> bool:
    """Each claim raises the attempt by one and has a new id. A reassignment voids the id."""
    before, task = seen.before, seen.task
    if before is None or task is None:
        return True
    if seen.begins_attempt:
        is_new = task.attempt_id not in (None, before.attempt_id)
        return is_new and task.attempt == before.attempt + 1
    kept = None if seen.tool == REASSIGN else before.attempt_id
    return (task.attempt, task.attempt_id) == (before.attempt, kept)


def stale_attempts_change_nothing(seen: Accepted) -> bool:
    """A member changes only its own task, and only under the current attempt id."""
    before = seen.before
    if seen.tool != UPDATE or seen.actor == LEAD or before is None or before == seen.task:
        return True
    given = seen.args.get("attempt_id")
    return before.assignee == seen.actor and given is not None and given == before.attempt_id


def assignees_are_members(seen: Accepted) -> bool:
    """A task is assigned to a member of the team, or to nobody."""
    return seen.task is None or seen.task.assignee in (None, *seen.members)


def one_task_per_member(seen: Accepted) -> bool:
    """Nobody holds two tasks that are claimed or in progress."""
    task = seen.task
    if task is None or task.status not in HELD:
        return True
    others = (other for other in seen.tasks.values() if other.task_id != task.task_id)
    return not any(other.status in HELD and other.assignee == task.assignee for other in others)


INVARIANTS = (
    reads_show_the_writes,
    new_tasks_are_pending,
    dependencies_form_a_dag,  # those below rely on it
    claims_wait_for_dependencies,
    moves_are_legal,
    attempts_rise_on_claim,
    stale_attempts_change_nothing,
    assignees_are_members,
    one_task_per_member,
)
