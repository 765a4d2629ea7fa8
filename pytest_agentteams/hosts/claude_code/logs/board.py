"""No result shows a whole task, so the board is rebuilt from the updates that succeeded."""

from collections.abc import Iterator

from ....core.events import LEAD, Status, Task, TaskChanged
from ....logs.history import MAX_EXCERPT, History
from ....logs.reader import Json
from .mail import member_named


def create(history: History, actor: str, result: Json) -> None:
    match result:
        case {"task": {"id": str(task_id), "subject": str(subject)}}:
            history.change(actor, Task(task_id, subject[:MAX_EXCERPT]))


def update(history: History, actor: str, args: Json, result: Json) -> str | None:
    """Returns the task's new owner, if it has one."""
    task_id, fields = str(args.get("taskId")), list(_strings(result.get("updatedFields")))
    before = task = history.tasks.get(task_id) or Task(task_id, "")
    if "subject" in fields:
        task = task._replace(subject=str(args.get("subject"))[:MAX_EXCERPT])
    if "owner" in fields:  # without the argument, the caller got the task by starting it
        owner = member_named(str(args["owner"])) if "owner" in args else actor
        task = task._replace(owner=owner or None)
    if args.get("status") in list(Status):
        task = task._replace(status=Status(args["status"]))
    if task != before:
        history.change(actor, task._replace(revision=task.revision + 1))
    if task.status is Status.DELETED:
        return None
    _link(history, actor, task_id, list(_strings(args.get("addBlockedBy"))))
    for dependent in _strings(args.get("addBlocks")):
        _link(history, actor, dependent, [task_id])
    return task.owner if "owner" in fields else None


def release(history: History, member: str) -> None:
    """A member that approves its shutdown gives up its unfinished tasks."""
    for task in list(history.tasks.values()):
        if task.owner == member and task.is_open:
            history.change(member, task._replace(status=Status.PENDING, owner=None))


def look(history: History, result: Json) -> None:
    """A listing shows what teammates without logs have done, though not who did it or when."""
    listed = result.get("tasks") or [result.get("task")]
    if not (history.unlogged and isinstance(listed, list)):
        return
    for task in listed:
        match task:
            case {"id": str(task_id), "status": str(status)} if status in list(Status):
                history.statuses[task_id] = Status(status)


def wipe(history: History) -> None:
    """Deleting the team deletes its board. What a teammate was given and did not do stays owed."""
    given = {
        event.task.id
        for event in history.events
        if isinstance(event, TaskChanged) and event.task.owner in history.spawns
    }
    statuses = history.statuses.copy()  # the report tells how far each task got
    for task in list(history.tasks.values()):
        if task.is_open and task.id not in given:
            history.change(LEAD, task._replace(status=Status.DELETED))
    history.statuses = statuses


def _link(history: History, actor: str, task_id: str, blockers: list[str]) -> None:
    """An edge to or from a missing task is skipped, whatever the result says."""
    if _exists(history, task_id):
        task = history.tasks[task_id]
        known = (blocker for blocker in blockers if _exists(history, blocker))
        linked = tuple(dict.fromkeys([*task.blockers, *known]))
        if linked != task.blockers:
            history.change(actor, task._replace(blockers=linked))


def _exists(history: History, task_id: str) -> bool:
    return task_id in history.tasks and history.tasks[task_id].status is not Status.DELETED


def _strings(value: object) -> Iterator[str]:
    return map(str, value if isinstance(value, list) else ())
