"""The Claude Code board. It remembers whatever it is told, and enforces nothing."""

from collections.abc import Callable, Iterable
from itertools import chain

from msgspec import Struct

from ...core.chooser import Option
from ...core.clock import SECOND, Clock
from ...core.events import LEAD, Event, Status, Task, TaskChanged
from ..toolkit import Args, View, error
from .names import member_at
from .refusals import Phrase

SWEEP_DELAY = 5 * SECOND
_NOBODY = ""
_SWEEP = Option("sweep", _NOBODY)
_TEXT_FIELDS = ("subject", "description", "activeForm", "owner")
_STATUS = {status.value: status for status in Status}


class Entry(Struct, eq=False):
    """A task as the host stores it. `published` is how the trace last saw it."""

    id: str
    text: dict[str, str]  # by the names that the tools use
    status: str = "pending"
    blocks: dict[str, None] = {}
    blocked_by: dict[str, None] = {}
    published: Task | None = None


def text_of(args: Args) -> dict[str, str]:
    """A new task's subject and description, of which either fills in for the other."""
    subject = args.get("subject", args.get("description"))
    if subject is None:
        raise error('the arguments are invalid: "subject" and "description" are missing')
    return {"subject": subject, "description": args.get("description", subject)}


class Board:
    """The task board, with a method for each task tool."""

    def __init__(self, clock: Clock, emit: Callable[[Event], None]) -> None:
        self.entries: dict[str, Entry] = {}
        self._clock = clock
        self._emit = emit
        self.last_id = 0
        self._unfinished: set[str] = set()
        self._is_sweep_due = False

    def create(self, actor: str, args: Args) -> View:
        text = text_of(args)
        self.last_id += 1
        entry = Entry(str(self.last_id), text)
        self.entries[entry.id] = entry
        self._unfinished.add(entry.id)
        view = {"id": entry.id, **text}
        if "activeForm" in args:
            text["activeForm"] = args["activeForm"]
        self._publish(actor, entry)
        return {"task": view}

    def get(self, actor: str, args: Args) -> View:
        entry = self.entries.get(args["taskId"])
        if entry is None:
            return {"task": None}
        return {
            "task": {
                "id": entry.id,
                "subject": entry.text["subject"],
                "description": entry.text["description"],
                "status": entry.status,
                "blocks": list(entry.blocks),
                "blockedBy": self._open_blockers(entry),
            }
        }

    def page(self, actor: str, args: Args) -> View:
        return {"tasks": list(map(self._row, self.entries.values()))}

    def update(self, actor: str, args: Args) -> View:
        task_id = args["taskId"]
        entry = self.entries.get(task_id)
        if entry is None:
            raise Phrase.UNKNOWN_TASK.soft_error(key="error", taskId=task_id, updatedFields=[])
        status = args.get("status", entry.status)
        fields: list[str] = []
        result: View = {"success": True, "taskId": task_id, "updatedFields": fields}
        if status != entry.status:
            result["statusChange"] = {"from": entry.status, "to": status}
        if status == "deleted":
            fields.append("deleted")
            self._delete(actor, entry)
            return result

        # A teammate that starts an unowned task becomes its owner.
        if args.get("status") == "in_progress" and actor != LEAD and not entry.text.get("owner"):
            args = {"owner": actor, **args}
        for name in _TEXT_FIELDS:
            if name in args and args[name] != entry.text.get(name):
                entry.text[name] = args[name]
                fields.append(name)
        if "metadata" in args:  # no tool shows it, so it is not kept
            fields.append("metadata")
        if status != entry.status:
            self._set_status(entry, status)
            fields.append("status")
        is_assigned = "owner" in fields and args["owner"] and status != "completed"
        is_started = "status" in fields and status == "in_progress"
        blockers = self._open_blockers(entry)
        if blockers and (is_assigned or is_started):
            result["openBlockers"] = blockers
        if "addBlocks" in args or "addBlockedBy" in args:
            self._link(actor, entry, args, result)
        self._publish(actor, entry)
        return result

    def release(self, owner: str) -> list[Entry]:
        """Make a leaver's unfinished tasks pending and unowned."""
        released = self._unfinished_of(owner)
        for entry in released:
            entry.status = "pending"
            del entry.text["owner"]
            self._publish(owner, entry)
        return released

    def in_progress(self, owner: str) -> list[Entry]:
        return [entry for entry in self._unfinished_of(owner) if entry.status == "in_progress"]

    def _unfinished_of(self, owner: str) -> list[Entry]:
        unfinished = (self.entries[task_id] for task_id in sorted(self._unfinished, key=int))
        return [entry for entry in unfinished if entry.text.get("owner") == owner]

    def wipe(self, actor: str = _NOBODY) -> None:
        entries, self.entries = self.entries, {}
        for entry in entries.values():
            self._set_status(entry, "deleted")
            self._publish(actor, entry)

    def _link(self, actor: str, entry: Entry, args: Args, result: View) -> None:
        blocks = [task_id for task_id in args.get("addBlocks", ()) if task_id not in entry.blocks]
        blocked_by = [
            task_id for task_id in args.get("addBlockedBy", ()) if task_id not in entry.blocked_by
        ]
        for waiter in self._existing(blocks):
            entry.blocks[waiter.id] = waiter.blocked_by[entry.id] = None
            self._publish(actor, waiter)
        for blocker in self._existing(blocked_by):
            blocker.blocks[entry.id] = entry.blocked_by[blocker.id] = None
        self._report_links({"blocks": blocks, "blockedBy": blocked_by}, result)

    def _report_links(self, asked: dict[str, list[str]], result: View) -> None:
        result["updatedFields"] += [name for name, ids in asked.items() if self._existing(ids)]
        named = chain.from_iterable(asked.values())
        missing = [task_id for task_id in named if task_id not in self.entries]
        if missing:
            ends = f"#{result['taskId']} and #{', #'.join(missing)}"
            result["error"] = f"No dependency was added between {ends}: a task is missing"

    def _delete(self, actor: str, entry: Entry) -> None:
        del self.entries[entry.id]
        self._set_status(entry, "deleted")
        self._publish(actor, entry)
        for blocker in self._existing(entry.blocked_by):
            del blocker.blocks[entry.id]
        for waiter in self._existing(entry.blocks):
            del waiter.blocked_by[entry.id]
            self._publish(actor, waiter)

    def _set_status(self, entry: Entry, status: str) -> None:
        entry.status = status
        if status in ("completed", "deleted"):
            self._unfinished.discard(entry.id)
        else:
            self._unfinished.add(entry.id)

    def _existing(self, ids: Iterable[str]) -> list[Entry]:
        return [self.entries[task_id] for task_id in ids if task_id in self.entries]

    def _open_blockers(self, entry: Entry) -> list[str]:
        if not entry.blocked_by:
            return []
        return [blocker for blocker in entry.blocked_by if blocker in self._unfinished]

    def _row(self, entry: Entry) -> View:
        row: View = {"id": entry.id, "subject": entry.text["subject"], "status": entry.status}
        if "owner" in entry.text:
            row["owner"] = entry.text["owner"]
        row["blockedBy"] = self._open_blockers(entry)
        return row

    def _publish(self, actor: str, entry: Entry) -> None:
        """Tell the trace of a change, and start or stop the countdown to the sweep."""
        text, before = entry.text, entry.published
        task = Task(
            entry.id,
            text["subject"],
            _STATUS[entry.status],
            member_at(text.get("owner", "")) or None,
            tuple(entry.blocked_by),
            description=text["description"],
        )
        if task != before:
            entry.published = task
            self._emit(TaskChanged(actor, before, task))
        is_finished = bool(self.entries) and not self._unfinished
        if is_finished and not self._is_sweep_due:
            self._clock.after(SWEEP_DELAY, _SWEEP, self.wipe)
        elif self._is_sweep_due and not is_finished:
            self._clock.cancel(_NOBODY)
        self._is_sweep_due = is_finished


class LegacyBoard(Board):
    """The board of 2.1.177, which says less about blockers."""

    def create(self, actor: str, args: Args) -> View:
        result = super().create(actor, args)
        del result["task"]["description"]
        return result

    def get(self, actor: str, args: Args) -> View:
        result = super().get(actor, args)
        if task := result["task"]:
            task["blockedBy"] = list(self.entries[task["id"]].blocked_by)
        return result

    def update(self, actor: str, args: Args) -> View:
        result = super().update(actor, args)
        result.pop("openBlockers", None)
        return result

    def ready(self) -> list[Entry]:
        """The tasks that are pending, unowned and not blocked."""
        return [
            entry
            for entry in self.entries.values()
            if entry.status == "pending"
            and not entry.text.get("owner")
            and not self._open_blockers(entry)
        ]

    def reset(self, actor: str) -> None:
        """Each team has a board of its own, whose ids start again."""
        self.wipe(actor)
        self.last_id = 0

    def _report_links(self, asked: dict[str, list[str]], result: View) -> None:
        result["updatedFields"] += [name for name, ids in asked.items() if ids]
