"""The DSH task board. Checks stand in the order in which the runtime makes them."""

from collections.abc import Callable, Container, Sequence
from itertools import islice
from typing import NamedTuple

from ...core import paths
from ...core.events import LEAD, Event, Status, Task, TaskChanged
from ...core.graphs import reachable
from ..toolkit import Args, View
from .catalogue import CURSOR, PAGE_SIZE, refusal
from .validation import (
    MAX_SUBJECT,
    MAX_TASK_DESCRIPTION,
    checked_member,
    checked_scopes,
    checked_text,
    trim,
)

DEFAULT_PAGE = 50
# A listing needs these for each task, and an enum's attributes are slow to get.
_PENDING, _COMPLETED = Status.PENDING, Status.COMPLETED
_STATUS_NAMES = {status: status.value for status in Status}


class Move(NamedTuple):
    """What an action does to the status and the owner of a task."""

    source: Status
    target: Status
    keeps_owner: bool


MOVES = {
    "release": Move(Status.IN_PROGRESS, Status.PENDING, keeps_owner=False),
    "complete": Move(Status.IN_PROGRESS, Status.COMPLETED, keeps_owner=True),
    "reopen": Move(Status.COMPLETED, Status.PENDING, keeps_owner=False),
}


class Board:
    """The task board, with a method for each task tool."""

    def __init__(self, limit: int, members: Container[str], emit: Callable[[Event], None]) -> None:
        self._limit = limit
        self._members = members
        self._emit = emit
        self._live: dict[str, Task] = {}
        self._deleted: dict[str, Task] = {}
        self._writing: dict[str, tuple[str, ...]] = {}  # the scopes of the tasks in progress

    def create(self, actor: str, args: Args) -> View:
        if len(self._live) >= self._limit:
            raise refusal("TEAM_TASK_LIMIT", f"the board is at its task limit of {self._limit}")
        subject = checked_text("subject", args["subject"], MAX_SUBJECT)
        description = checked_text("description", args["description"], MAX_TASK_DESCRIPTION)
        blockers = self._checked_blockers(None, args.get("blocked_by", ()))
        scopes = checked_scopes(args.get("write_scopes", ()))
        task_id = f"task-{len(self._live) + len(self._deleted) + 1}"
        task = Task(task_id, subject, Status.PENDING, None, blockers, scopes, 1, description)
        return self._store(actor, None, task)

    def get(self, actor: str, args: Args) -> View:
        return self._view(self._find(args["task_id"]))

    def page(self, actor: str, args: Args) -> View:
        cursor, limit = int(args.get("cursor", 0)), int(args.get("limit", DEFAULT_PAGE))
        if not CURSOR.in_bounds(cursor):
            raise refusal(None, "the cursor has to be a safe integer, 0 or more")
        if not PAGE_SIZE.in_bounds(limit):
            raise refusal(None, "a page holds from 1 to 100 tasks")
        tasks = iter(self._live.values())
        if "status" in args:
            tasks = (task for task in tasks if task.status == args["status"])
        if "owner" in args:
            owner = None if args["owner"] == "unowned" else args["owner"]
            tasks = (task for task in tasks if task.owner == owner)
        if "ready" in args:
            tasks = (task for task in tasks if self._is_ready(task) == args["ready"])
        page: View = {"tasks": [self._view(task) for task in islice(tasks, cursor, cursor + limit)]}
        if next(tasks, None):
            page["nextCursor"] = cursor + limit
        return page

    def update(self, actor: str, args: Args) -> View:
        task, action = self._find(args["task_id"]), args["action"]
        if args["expected_revision"] != task.revision:
            sent = f"revision {int(args['expected_revision'])} of {task.id} is stale"
            raise refusal("TEAM_TASK_STALE_REVISION", f"{sent}; it is now at {task.revision}")
        if task.status is Status.DELETED:
            raise refusal("TEAM_TASK_DELETED", f"{task.id} has been deleted")
        if action == "claim":
            changes = self._claim(actor, task)
        elif action == "reassign":
            changes = self._reassign(actor, task, trim(args.get("owner", "")))
        elif actor not in (task.owner, LEAD):
            raise refusal("TEAM_TASK_UNAUTHORIZED", "only its owner or the Lead can change a task")
        elif action == "edit":
            changes = self._edit(args)
        elif action == "set_dependencies":
            changes = self._set_dependencies(task, args)
        elif action == "delete":
            changes = self._delete(task)
        else:
            changes = self._move(task, action)
        return self._store(actor, task, task._replace(revision=task.revision + 1, **changes))

    def bump(self, task_id: str) -> None:
        """What a fault does: the revision rises, and nothing else changes."""
        if task := self._live.get(task_id):
            self._store(LEAD, task, task._replace(revision=task.revision + 1))

    def _claim(self, actor: str, task: Task) -> Args:
        if task.owner not in (None, actor):
            raise refusal("TEAM_TASK_ALREADY_CLAIMED", f"{task.id} belongs to another member")
        if not self._is_ready(task):
            raise refusal("TEAM_TASK_BLOCKED", f"{task.id} is not ready, so it cannot be claimed")
        return {"status": Status.IN_PROGRESS, "owner": actor}

    def _reassign(self, actor: str, task: Task, owner: str) -> Args:
        if actor != LEAD:
            raise refusal("TEAM_LEAD_REQUIRED", "reassigning a task is for the Lead alone")
        if task.status is Status.COMPLETED:
            sentence = "a task has to be pending or in_progress for reassign"
            raise refusal("TEAM_TASK_INVALID_TRANSITION", sentence)
        if not owner:
            return {"status": Status.PENDING, "owner": None}
        if self._is_blocked(task):
            raise refusal("TEAM_TASK_BLOCKED", f"{task.id} is blocked by an unfinished task")
        return {"status": Status.IN_PROGRESS, "owner": checked_member(owner, self._members)}

    def _move(self, task: Task, action: str) -> Args:
        move = MOVES[action]
        if task.status is not move.source:
            sentence = f"a task has to be {move.source} for {action}"
            raise refusal("TEAM_TASK_INVALID_TRANSITION", sentence)
        return {"status": move.target, "owner": task.owner if move.keeps_owner else None}

    def _edit(self, args: Args) -> Args:
        changes: dict[str, object] = {
            field: checked_text(field, args[field], limit)
            for field, limit in (("subject", MAX_SUBJECT), ("description", MAX_TASK_DESCRIPTION))
            if field in args
        }
        if "write_scopes" in args:
            changes["scopes"] = checked_scopes(args["write_scopes"])
        if not changes:
            sentence = "edit needs one of subject, description and write_scopes"
            raise refusal("TEAM_INVALID_ARGUMENT", sentence)
        return changes

    def _set_dependencies(self, task: Task, args: Args) -> Args:
        if "blocked_by" not in args:
            raise refusal("TEAM_INVALID_ARGUMENT", "set_dependencies needs blocked_by")
        blockers = self._checked_blockers(task.id, args["blocked_by"])
        if task.id in reachable(blockers, lambda blocker: self._live[blocker].blockers):
            raise refusal("TEAM_TASK_DEPENDENCY_CYCLE", f"that makes a cycle through {task.id}")
        return {"blockers": blockers}

    def _delete(self, task: Task) -> Args:
        for other in self._live.values():
            if task.id in other.blockers:
                raise refusal("TEAM_TASK_HAS_DEPENDENTS", f"{other.id} still depends on {task.id}")
        return {"status": Status.DELETED}

    def _checked_blockers(self, own_id: str | None, blockers: Sequence[str]) -> tuple[str, ...]:
        seen = set()
        for blocker in blockers:
            if blocker == own_id:
                raise refusal("TEAM_TASK_DEPENDENCY_CYCLE", "a task cannot wait for itself")
            if blocker in seen:
                raise refusal("TEAM_INVALID_ARGUMENT", f'the blocker "{blocker}" is given twice')
            if blocker not in self._live:
                raise refusal("TEAM_TASK_NOT_FOUND", f'the blocker "{blocker}" was not found')
            seen.add(blocker)
        return tuple(blockers)

    def _find(self, task_id: str) -> Task:
        if task := self._live.get(task_id) or self._deleted.get(task_id):
            return task
        raise refusal("TEAM_TASK_NOT_FOUND", f'the task "{task_id}" was not found')

    def _store(self, actor: str, before: Task | None, task: Task) -> View:
        if task.status is Status.DELETED:
            del self._live[task.id]
            self._deleted[task.id] = task
        else:
            self._live[task.id] = task
        self._writing.pop(task.id, None)
        if task.status is Status.IN_PROGRESS and task.scopes:
            self._writing[task.id] = task.scopes
        self._emit(TaskChanged(actor, before, task))
        return self._view(task)

    def _is_blocked(self, task: Task) -> bool:
        for blocker in task.blockers:  # noqa: SIM110 (a hot path)
            if self._live[blocker].status is not _COMPLETED:
                return True
        return False

    def _is_ready(self, task: Task) -> bool:
        return task.status is _PENDING and not (task.blockers and self._is_blocked(task))

    def _warnings(self, task: Task) -> list[str]:
        others = []
        for other, scopes in self._writing.items():
            if other != task.id and paths.shared(task.scopes, scopes):
                others.append((len(other), other))  # to sort them in order of creation
        if not others:
            return []
        return [f"write scopes overlap with {other}" for _, other in sorted(others)]

    def _view(self, task: Task) -> View:
        task_id, subject, status, owner, blockers, scopes, revision, description = task
        view = {
            "id": task_id,
            "revision": revision,
            "subject": subject,
            "description": description,
            "status": _STATUS_NAMES[status],
            "blockedBy": [*blockers],
            "writeScopes": [*scopes],
            "ready": self._is_ready(task),
            "writeScopeWarnings": self._warnings(task) if self._writing and scopes else [],
        }
        if owner:
            view["ownerName"] = owner
        return view
