"""Tool calls. Each takes its step when it takes effect, which another member's log may show."""

from collections.abc import Callable
from dataclasses import dataclass

from ....core import events as ev
from ....core.events import Intent, WaitEnd
from ....logs.history import Effect, History
from ....logs.reader import Json, Place, json_object
from ..catalogue import CATALOGUE
from . import rows

_DELEGATES = ("workflow",)


@dataclass(slots=True)
class OpenCall:
    """A call that has no result yet."""

    call: ev.Called
    args: Json
    place: Place
    time: int
    has_step: bool = False


class Calls:
    """The calls of a team that are in flight."""

    def __init__(self, history: History) -> None:
        self._history = history
        self._open: dict[tuple[str, str], OpenCall] = {}

    def begin(self, member: str, row: rows.Call, place: Place, time: int) -> None:
        args = json_object(row.arguments) or {}
        opened = OpenCall(self._history.describe(member, row.name, args), args, place, time)
        self._open[member, row.call_id] = opened
        if opened.call.intent is Intent.WAIT:
            self._give_step(opened, time)

    def cause(self, fits: Callable[[ev.Called], bool], time: int) -> ev.Called | None:
        """The oldest call in flight that could have had the effect at hand."""
        for opened in self._open.values():
            if not opened.has_step and fits(opened.call):
                self._give_step(opened, time)
                return opened.call
        return None

    def end(self, member: str, row: rows.Result, place: Place, time: int) -> ev.Called | None:
        """Returns a successful call whose effect on the team no row has shown yet."""
        opened = self._open.pop((member, row.message.tool_call_id), None)
        if opened is None:
            return None
        history, call, is_new = self._history, opened.call, not opened.has_step
        if is_new:
            self._give_step(opened, time)
        call.pending = False
        call.took = max(time - opened.time, 0)
        if row.message.is_error:
            history.refuse(call, row.reason, row.code, row.message.text())
            return None
        if call.intent is Intent.WAIT:
            end = rows.wait_end(json_object(row.message.text()) or {})
            if end is WaitEnd.TIMEOUT:
                history.begin_step(place, time)
            history.emit(ev.Waited(member, call, end))
        else:
            self._work(call, opened.args, row)
        tool = CATALOGUE.find(call.tool)
        unused = tool.unused(opened.args) if tool else []
        if unused:
            if call.step != history.step:
                history.begin_step(opened.place, time)
            for name in unused:
                history.emit(ev.ArgumentIgnored(member, call, name))
        return call if is_new else None

    def abandon(self, member: str | None, time: int) -> None:
        """The member's calls, or everyone's, will have no result."""
        for key in [key for key in self._open if member in (None, key[0])]:
            opened = self._open.pop(key)
            if not opened.has_step:
                self._give_step(opened, time)

    def _give_step(self, opened: OpenCall, time: int) -> None:
        opened.has_step = True
        self._history.call(opened.call, opened.place, time)

    def _work(self, call: ev.Called, args: Json, row: rows.Result) -> None:
        meta = row.meta if isinstance(row.meta, dict) else {}
        path = meta.get("path")
        effect = Effect(
            path=path if isinstance(path, str) else "",
            created=meta.get("operation") == "create",
            cwd=str(args.get("workdir") or ""),
            delegates=call.tool in _DELEGATES,
        )
        if call.tool == "read_image":
            self._history.emit(ev.FileRead(call.actor, self._history.path(effect.path)))
        else:
            self._history.work(call, args, effect)
