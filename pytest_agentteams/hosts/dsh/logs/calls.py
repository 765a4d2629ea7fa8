"""Tool calls. Each takes its step when it takes effect, which another member's log may show."""

from collections.abc import Callable
from dataclasses import dataclass

from ....core import events as ev
from ....core.events import Intent, Reason, WaitEnd
from ....logs.reader import Json, Place, json_object
from ....logs.story import Story
from ..catalogue import CATALOGUE, REASONS
from . import rows

_DELEGATES = ("workflow",)


@dataclass(slots=True)
class OpenCall:
    call: ev.Called
    args: Json
    place: Place
    has_step: bool = False


class Calls:
    def __init__(self, story: Story) -> None:
        self._story = story
        self._open: dict[tuple[str, str], OpenCall] = {}

    def begin(self, member: str, row: rows.Call, place: Place, time: int) -> None:
        args = json_object(row.arguments) or {}
        opened = OpenCall(self._story.describe(member, row.name, args), args, place)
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
        story, call, is_new = self._story, opened.call, not opened.has_step
        if is_new:
            self._give_step(opened, time)
        call.pending = False
        if row.message.is_error:
            code = row.error.code if row.error else None
            story.refuse(call, REASONS.get(code, Reason.OTHER), code, row.message.text())
            return None
        if call.intent is Intent.WAIT:
            end = wait_end(json_object(row.message.text()) or {})
            if end is WaitEnd.TIMEOUT:
                story.move(place, time)
            story.emit(ev.Waited(member, call, end))
        else:
            self._work(call, opened.args, row)
        tool = CATALOGUE.find(call.tool)
        if tool and (unused := tool.unused(opened.args)):
            if call.step != story.step:
                story.move(opened.place, time)
            for name in unused:
                story.emit(ev.ArgumentIgnored(member, call, name))
        return call if is_new else None

    def abandon(self, member: str | None, time: int) -> None:
        """The member's calls, or everyone's, will have no result."""
        for key in [key for key in self._open if member in (None, key[0])]:
            if not (opened := self._open.pop(key)).has_step:
                self._give_step(opened, time)

    def _give_step(self, opened: OpenCall, time: int) -> None:
        opened.has_step = True
        self._story.call(opened.call, opened.place, time)

    def _work(self, call: ev.Called, args: Json, row: rows.Result) -> None:
        story, actor, subject = self._story, call.actor, call.subject or ""
        meta = row.meta if isinstance(row.meta, dict) else {}
        given = real if isinstance(real := meta.get("path"), str) else subject
        if call.intent is Intent.READ or call.tool == "read_image":
            story.emit(ev.FileRead(actor, story.path(given)))
        elif call.intent is Intent.WRITE:
            path, whole = story.path(given), call.tool == "write"
            old = None if whole else str(args.get("old_string"))
            new = str(args.get("content" if whole else "new_string"))
            created = meta.get("operation") == "create"
            story.write(ev.FileWritten(actor, path, created, whole, old, new))
        elif call.intent is Intent.SKILL:
            story.emit(ev.SkillLoaded(actor, subject))
        elif call.intent is Intent.COMMAND:
            story.run_unseen(call)
            story.follow_rm(call, str(args.get("workdir") or ""))
        elif _is_unknown(call):
            story.run_unseen(call)


def _is_unknown(call: ev.Called) -> bool:
    is_listed = call.tool in CATALOGUE.tools or call.tool in CATALOGUE.others
    return call.tool in _DELEGATES or not is_listed


def wait_end(result: Json) -> WaitEnd:
    if result.get("timedOut"):
        return WaitEnd.TIMEOUT
    return WaitEnd.AT_ONCE if result.get("noProgress") else WaitEnd.CHANGE
