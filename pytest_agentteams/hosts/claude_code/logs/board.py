"""No result shows a whole task, so the board is rebuilt from the updates that succeeded."""

from collections.abc import Iterator

from ....core.events import Status, Task
from ....logs.reader import Json
from ....logs.story import MAX_EXCERPT, Story
from .mail import member_named


def create(story: Story, actor: str, result: Json) -> None:
    match result:
        case {"task": {"id": str(task_id), "subject": str(subject)}}:
            story.change(actor, Task(task_id, subject[:MAX_EXCERPT]))


def update(story: Story, actor: str, args: Json, result: Json) -> str | None:
    """Returns the task's new owner, if it has one."""
    task_id, fields = str(args.get("taskId")), list(_strings(result.get("updatedFields")))
    before = task = story.tasks.get(task_id) or Task(task_id, "")
    if "subject" in fields:
        task = task._replace(subject=str(args.get("subject"))[:MAX_EXCERPT])
    if "owner" in fields:  # without the argument, the caller got the task by starting it
        task = task._replace(
            owner=member_named(str(args["owner"])) or None if "owner" in args else actor
        )
    if args.get("status") in list(Status):
        task = task._replace(status=Status(args["status"]))
    if task != before:
        story.change(actor, task._replace(revision=task.revision + 1))
    if task.status is Status.DELETED:
        return None
    _link(story, actor, task_id, list(_strings(args.get("addBlockedBy"))))
    for dependent in _strings(args.get("addBlocks")):
        _link(story, actor, dependent, [task_id])
    return task.owner if "owner" in fields else None


def release(story: Story, member: str) -> None:
    """A member that approves its shutdown gives up its unfinished tasks."""
    for task in list(story.tasks.values()):
        if task.owner == member and task.is_open:
            story.change(member, task._replace(status=Status.PENDING, owner=None))


def _link(story: Story, actor: str, task_id: str, blockers: list[str]) -> None:
    """An edge to or from a missing task is skipped, whatever the result says."""
    if _exists(story, task_id):
        task = story.tasks[task_id]
        known = (blocker for blocker in blockers if _exists(story, blocker))
        linked = tuple(dict.fromkeys([*task.blockers, *known]))
        if linked != task.blockers:
            story.change(actor, task._replace(blockers=linked))


def _exists(story: Story, task_id: str) -> bool:
    return task_id in story.tasks and story.tasks[task_id].status is not Status.DELETED


def _strings(value: object) -> Iterator[str]:
    return map(str, value if isinstance(value, list) else ())
