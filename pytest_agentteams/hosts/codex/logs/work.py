"""Patches and commands. A script's text does not tell what it did, but the items after it do."""

import re
from urllib.parse import unquote

from ....core import events as ev
from ....logs.history import Effect, History
from ....logs.reader import Place
from ..catalogue import refusal_in
from . import rows

_PLAIN_CAT = re.compile(r"cat(?: +[\w./][\w./@+-]*)+")
_FAILURES = ("Script failed", "apply_patch verification failed", "patch rejected", "unsupported")


class Work:
    """Turns each patch and each command into a call of its own, whatever script made it."""

    def __init__(self, history: History) -> None:
        self._history = history
        self._silent: dict[str, dict[str, tuple[str, Place]]] = {}  # calls with no item yet
        self._existing: set[str] = set()

    def began(self, member: str, row: rows.ToolRow, place: Place) -> None:
        inner = (tool for tool in ("apply_patch", "exec_command") if f"tools.{tool}(" in row.input)
        self._silent.setdefault(member, {})[row.call_id] = next(inner, row.name), place

    def returned(self, member: str, row: rows.ToolRow, time: int) -> None:
        """A call that left no item: a patch that failed, or a tool that we do not know."""
        silent = self._silent.get(member, {}).pop(row.call_id, None)
        if silent is None:
            return
        call = self._call(member, silent[0], {}, silent[1], time)
        if row.text.startswith(_FAILURES):
            refusal = refusal_in(row.text)
            self._history.refuse(call, refusal.reason, None, refusal.words or "the script failed")
        elif call.intent is not ev.Intent.WRITE:
            self._history.work(call, {}, Effect())

    def patched(self, member: str, item: rows.Item, place: Place, time: int) -> None:
        history = self._history
        self._account_for(member)
        call = self._call(member, "apply_patch", {}, place, time)
        if item.status not in (None, "completed"):
            history.refuse(call, ev.Reason.OTHER, None, "the patch was not applied")
            return
        for given, change in item.changes.items():
            path = history.path(change.move_path or given)
            call.subject = call.subject or path
            call.args = {"path": call.subject}
            if change.type == "delete" or change.move_path:
                self._existing.discard(history.path(given))
                history.emit(ev.FileDeleted(member, history.path(given)))
            if change.type == "add":
                is_new = path not in self._existing
                history.write(ev.FileWritten(member, path, is_new, new=change.content))
            elif change.type != "delete":
                old, new = change.marked("-"), change.marked("+")
                history.write(ev.FileWritten(member, path, whole=False, old=old, new=new))
            if change.type != "delete":
                self._existing.add(path)

    def ran(self, member: str, item: rows.Item, place: Place, time: int) -> None:
        history = self._history
        is_in_shell = len(item.command) == 3 and item.command[1].startswith("-")
        line = item.command[-1] if is_in_shell else " ".join(item.command)
        cwd = unquote(item.cwd.removeprefix("file://"))
        self._account_for(member)
        call = self._call(member, "exec_command", {"cmd": line}, place, time)
        read = [part.path for part in item.parsed_cmd if part.type == "read" and part.path]
        is_plain_cat = _PLAIN_CAT.fullmatch(line)
        if not item.exit_code:
            for given in line.split()[1:] if is_plain_cat else read:
                self._existing.add(history.path(given, cwd))
                history.emit(ev.FileRead(member, history.path(given, cwd)))
        if item.exit_code or not is_plain_cat:
            history.work(call, {"command": line}, Effect(cwd=cwd, failed=bool(item.exit_code)))

    def _account_for(self, member: str) -> None:
        """An item has come, and stands for the member's oldest call that had none."""
        if silent := self._silent.get(member):
            del silent[next(iter(silent))]

    def _call(
        self, member: str, tool: str, args: dict[str, str], place: Place, time: int
    ) -> ev.Called:
        call = self._history.describe(member, tool, args)
        call.pending = False
        self._history.call(call, place, time)
        return call
