"""One member's transcript as moves: each reply in one piece, and each call with its result."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from msgspec import convert

from ....core.events import LEAD, Stop
from ....logs.history import History
from ....logs.reader import Json, Place, Reader, json_object
from .rows import Row, Usage

_FINAL = ("end_turn", "stop_sequence", "refusal")
_INTERRUPT = "[Request interrupted by user"
_LOCAL = ("<command-", "<local-command-", "<bash-")  # the user's own commands, and their output


@dataclass(slots=True)
class Move:
    """Something that a member did or was told."""

    member: str
    time: int
    place: Place


@dataclass(slots=True)
class Heard(Move):
    """Mail, or the user's prompt."""

    text: str


@dataclass(slots=True)
class Interrupted(Move):
    """The user stopped the member's turn."""


@dataclass(slots=True)
class Call(Move):
    """A tool call, with its result if the log has that."""

    tool: str
    args: Json
    cwd: str
    has_returned: bool = False
    error: str | None = None
    result: Json = field(default_factory=dict)


@dataclass(slots=True)
class Reply(Move):
    """A model's reply. The calls that it holds follow it as moves of their own."""

    id: str
    model: str
    text: str = ""
    usage: Usage | None = None
    stop: Stop | None = None  # set if it ends the turn
    calls: dict[str, Call] = field(default_factory=dict)


class Transcript:
    """Reads the files of one member."""

    def __init__(self, member: str, reader: Reader, history: Callable[[], History]) -> None:
        """`history` gives that of the present team."""
        self._member = member
        self._reader = reader
        self._history = history
        self._reply: Reply | None = None  # its blocks and results come a row each

    def moves(self, files: Iterable[Path]) -> Iterator[Move]:
        seen: set[int] = set()  # older versions write a file per turn, with all the earlier rows
        for path in files:
            for line, raw in self._reader.rows(path, json_object, self._bad_line):
                kind = raw.get("type")
                if kind == "user" or kind == "assistant":
                    place = Place(path, line)
                    try:
                        row = convert(raw, Row)
                    except ValueError as error:
                        self._history().skip(place, error)
                        continue
                    key = hash(row.uuid)
                    if key not in seen:
                        seen.add(key)
                        take = self._user if kind == "user" else self._assistant
                        yield from take(row, place)
                elif kind == "system" and raw.get("subtype") == "turn_duration":
                    yield from self._flush(is_last=True)
                elif kind == "attachment" and self._member == LEAD:
                    self._note_skills(raw.get("attachment"))
        # Some versions give no stop reason. A teammate's notice then shows if it really stopped.
        yield from self._flush(
            is_last=self._member != LEAD and bool(self._reply and self._reply.text)
        )

    def _bad_line(self, place: Place, is_cut: bool) -> None:
        self._history().bad_line(place, is_cut)

    def _note_skills(self, attachment: Any) -> None:
        match attachment:
            case {"type": "skill_listing", "names": list(names)}:
                declared = self._history().declared
                declared.skills = tuple(dict.fromkeys([*declared.skills, *map(str, names)]))

    def _assistant(self, row: Row, place: Place) -> Iterator[Move]:
        message, member, time = row.message, self._member, row.time
        reply, reply_id = self._reply, message.id or row.uuid
        if reply is None or reply.id != reply_id:
            yield from self._flush(is_last=False)
            reply = self._reply = Reply(member, time, place, reply_id, message.model)
        text = message.text
        if text:
            reply.text, reply.place = text, place
        reply.usage = message.usage or reply.usage  # each row repeats the count so far
        if not reply.calls:
            reply.time = time
        if row.is_api_error_message:
            reply.stop = Stop.ERROR
        elif text and message.stop_reason in _FINAL:
            reply.stop = Stop.COMPLETED
        for block in message.blocks:
            if block.type == "tool_use":
                args = block.input if isinstance(block.input, dict) else {}
                reply.calls[block.id] = Call(member, time, place, block.name, args, row.cwd)

    def _user(self, row: Row, place: Place) -> Iterator[Move]:
        results = [block for block in row.message.blocks if block.type == "tool_result"]
        for block in results:
            call = self._reply.calls.get(block.tool_use_id) if self._reply else None
            if call:
                call.has_returned = True
                call.error = block.output() if block.is_error else None
                if isinstance(row.tool_use_result, dict):
                    call.result = row.tool_use_result
                if call.tool == "Read":
                    call.time = row.time  # it saw whatever was written until it returned
        text = row.message.text
        if row.is_meta or row.is_compact_summary or (results and not text):
            return
        if text.startswith(_INTERRUPT):
            yield from self._flush(is_last=False)
            yield Interrupted(self._member, row.time, place)
        elif not results and not text.startswith(_LOCAL):
            yield from self._flush(is_last=True)
            yield Heard(self._member, row.time, place, text)

    def _flush(self, *, is_last: bool) -> Iterator[Move]:
        """`is_last` says that a reply without calls is known to have ended its turn."""
        reply, self._reply = self._reply, None
        if reply:
            if is_last and not reply.stop:
                reply.stop = Stop.COMPLETED
            yield reply
            yield from reply.calls.values()
