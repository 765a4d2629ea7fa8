"""What always holds on a DSH board, judged from its answers alone."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict
from pydantic.alias_generators import to_camel

from ...core.events import LEAD
from ...fuzzkit.graphs import Graph, cycle_length, live_graph
from ...fuzzkit.model import BoardCall

CREATE, GET, LIST, UPDATE = (f"team_task_{verb}" for verb in ("create", "get", "list", "update"))


class ShownTask(BaseModel):
    """A task as an answer shows it."""

    model_config = ConfigDict(alias_generator=to_camel)

    id: str
    revision: int
    subject: str
    description: str
    status: Literal["pending", "in_progress", "completed", "deleted"]
    blocked_by: list[str]
    write_scopes: list[str]
    owner_name: str | None = None
    ready: bool
    write_scope_warnings: list[str]

    def stored(self) -> tuple[Any, ...]:
        """All but what is worked out afresh for each view."""
        text = self.subject, self.description
        return self.revision, text, self.status, self.blocked_by, self.write_scopes, self.owner_name


class _Page(BaseModel):
    """The result of `team_task_list`."""

    tasks: list[ShownTask]


Tasks = Mapping[str, ShownTask]


def is_unblocked(task: ShownTask, tasks: Tasks) -> bool:
    return all(
        blocker in tasks and tasks[blocker].status == "completed" for blocker in task.blocked_by
    )


class Accepted:
    """An accepted call, and the board as it was known just before."""

    def __init__(
        self, call: BoardCall, result: Any, tasks: Tasks, members: Sequence[str], cap: int
    ) -> None:
        self.actor, self.tool, self.args = call
        self.action = self.args.get("action") if self.tool == UPDATE else None
        self.tasks = tasks
        self.members = members
        self.cap = cap
        self.shown: Sequence[ShownTask] = (
            _Page.model_validate(result).tasks
            if self.tool == LIST
            else [ShownTask.model_validate(result)]
        )
        self.written = self.shown[0] if self.tool in (CREATE, UPDATE) else None
        self.old = tasks.get(self.shown[0].id) if self.tool == UPDATE else None

    @cached_property
    def graph(self) -> Graph:
        return live_graph(self.tasks)


def ids_are_not_reused(seen: Accepted) -> bool:
    """A new task gets an id that no task has had, not even a deleted one."""
    return seen.tool != CREATE or seen.shown[0].id not in seen.tasks


def revisions_rise_by_one(seen: Accepted) -> bool:
    """A task starts at revision 1, and each accepted update adds 1, even if it changes nothing."""
    return not seen.written or seen.written.revision == (seen.old.revision if seen.old else 0) + 1


def stale_updates_are_refused(seen: Accepted) -> bool:
    """An update is accepted only at the task's present revision."""
    return not seen.old or seen.args.get("expected_revision") == seen.old.revision


def refusals_change_nothing(seen: Accepted) -> bool:
    """A read shows each task as its last accepted write left it."""
    return bool(seen.written) or all(
        task.id in seen.tasks and task.stored() == seen.tasks[task.id].stored()
        for task in seen.shown
    )


def deletion_is_final(seen: Accepted) -> bool:
    """A deleted task takes no update, and is in no list."""
    if seen.tool == LIST:
        return all(task.status != "deleted" for task in seen.shown)
    return seen.old is None or seen.old.status != "deleted"


def cap_holds(seen: Accepted) -> bool:
    """The tasks that are not deleted never outnumber the limit."""
    return seen.tool != CREATE or len(seen.graph) < seen.cap


def only_owner_or_lead_mutates(seen: Accepted) -> bool:
    """Anyone claims an unowned task, only the Lead reassigns, and all else takes owner or Lead."""
    if not seen.old:
        return True
    if seen.action == "claim":
        return seen.old.owner_name in (None, seen.actor)
    return seen.actor == LEAD or (seen.actor == seen.old.owner_name and seen.action != "reassign")


def graph_has_no_cycle(seen: Accepted) -> bool:
    """No task waits for itself, directly or through others."""
    task = seen.written
    return not (task and task.blocked_by and cycle_length(seen.graph, task.id, task.blocked_by))


def blockers_exist(seen: Accepted) -> bool:
    """No task waits for one that is unknown or deleted."""
    task = seen.written
    if task is None:
        return True
    if task.status == "deleted":
        return all(task.id not in blockers for blockers in seen.graph.values())
    return all(blocker in seen.graph for blocker in task.blocked_by)


def blocked_tasks_do_not_start(seen: Accepted) -> bool:
    """A claim or a reassignment starts a task only if all its blockers are completed."""
    starts = seen.action in ("claim", "reassign") and seen.shown[0].status == "in_progress"
    return not starts or is_unblocked(seen.shown[0], seen.tasks)


def ready_means_unblocked(seen: Accepted) -> bool:
    """A task is ready exactly when it is pending and all its blockers are completed."""
    return all(
        task.ready == (task.status == "pending" and is_unblocked(task, seen.tasks))
        for task in seen.shown
    )


def owner_follows_status(seen: Accepted) -> bool:
    """A pending task has no owner, and one that is in progress or completed is a member's."""
    task = seen.written
    if task is None:
        return True
    if task.owner_name not in (None, *seen.members):
        return False
    return task.status == "deleted" or (task.status == "pending") == (task.owner_name is None)


INVARIANTS = (
    ids_are_not_reused,
    revisions_rise_by_one,
    stale_updates_are_refused,
    refusals_change_nothing,
    deletion_is_final,
    cap_holds,
    only_owner_or_lead_mutates,
    graph_has_no_cycle,
    blockers_exist,
    blocked_tasks_do_not_start,
    ready_means_unblocked,
    owner_follows_status,
)
