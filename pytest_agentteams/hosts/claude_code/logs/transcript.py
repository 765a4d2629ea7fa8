"""One member's transcript as moves: each reply in one piece, and each call with its result.

A reply comes as a row for each block, with the results of its calls in between. So it is held until
a row shows that it is over. Early releases give no stop reason: there a reply without calls has
ended its turn if mail or a prompt follows it.
"""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from ....core.events import LEAD, Stop
from ....logs.costs import SUBAGENTS, Tokens
from ....logs.history import History
from ....logs.reader import MAX_DEPTH, Json, Place, Reader
from .rows import Message, Row, object_in, row_in

_FINAL = ("end_turn", "stop_sequence", "refusal")
_INTERRUPT = "[Request interrupted by user"
_LOCAL = ("<command-", "<local-command-", "<bash-")  # the user's own commands, and their output
_HOOK_FEEDBACK = " hook feedback:"
_BULKY = frozenset({"Read", "Edit", "Bash", "Grep", "Glob", "WebFetch", "TaskOutput"})  # results


@dataclass(slots=True)
class Move:
    """Something that a member did or was told."""

    member: str
    time: int
    place: Place


@dataclass(slots=True)
class Heard(Move):
    """Mail, the user's prompt, or word that something in the background has ended."""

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
    took: int = 0
    error: str | None = None
    result: Json = field(default_factory=dict)


@dataclass(slots=True)
class Reply(Move):
    """A model's reply. The calls that it holds follow it as moves of their own."""

    id: str
    model: str
    key: int | None = None  # see `BilledReply`
    text: str = ""
    tokens: Tokens | None = None
    output_at_first_row: int = 0
    stop: Stop | None = None  # set if it ends the turn
    calls: dict[str, Call] = field(default_factory=dict)


class Transcript:
    """Reads the files of one member."""

    def __init__(self, member: str, reader: Reader, history: Callable[[], History]) -> None:
        """`history` gives that of the present team."""
        self._member = member
        self._reader = reader
        self._history = history
        self._reply: Reply | None = None
        self._heard: list[Heard] = []  # while a call of that reply had not returned
        self._gives_stop_reasons = False
        self._time = 0
        self._cwd = ""
        self._turn_output: dict[str, int] = {}  # in a stream, by reply

    def moves(self, files: Iterable[Path]) -> Iterator[Move]:
        seen: set[int] = set()  # older versions write a file per turn, with all the earlier rows
        for path in files:
            for line, row in self._reader.rows(path, row_in, self._bad_line):
                if isinstance(row, ValueError):
                    self._history().skip(Place(path, line), row)
                elif row.message is None or row.type not in ("user", "assistant"):
                    yield from self._other(row)
                elif not row.uuid or hash(row.uuid) not in seen:
                    seen.add(hash(row.uuid))
                    self._time = row.time or self._time
                    take = self._user if row.type == "user" else self._assistant
                    yield from take(row, row.message, Place(path, line))
        # If a teammate did not really stop here, the Lead's log lacks the notice.
        may_have_stopped = self._member != LEAD or not self._gives_stop_reasons
        yield from self._flush(is_last=may_have_stopped and bool(self._reply and self._reply.text))

    def _bad_line(self, place: Place, is_cut: bool) -> None:
        self._history().bad_line(place, is_cut)

    def _other(self, row: Row) -> Iterator[Move]:
        reply = self._reply
        if row.type == "result" and row.is_of_stream:
            self._add_missing_output(row)
            yield from self._flush(is_last=True)
        elif row.subtype == "init":
            self._cwd = row.cwd
            yield from self._flush(is_last=True)
        elif row.subtype == "turn_duration" and reply and not reply.calls:
            yield from self._flush(is_last=True)
        elif row.subtype == "stop_hook_summary" and reply and not reply.calls:
            reply.stop = reply.stop or Stop.COMPLETED
        elif row.type == "attachment" and self._member == LEAD:
            match object_in(row.attachment):
                case {"type": "skill_listing", "names": list(names)}:
                    declared = self._history().declared
                    declared.skills = tuple(dict.fromkeys([*declared.skills, *map(str, names)]))

    def _add_missing_output(self, result: Row) -> None:
        """A stream counts a reply's output before it is written. The turn's last reply gets it."""
        reply = self._reply
        if reply and reply.tokens and result.usage:
            missing = result.usage.tokens().output - sum(self._turn_output.values())
            reply.tokens = reply.tokens._replace(output=reply.tokens.output + max(missing, 0))
        self._turn_output.clear()

    def _assistant(self, row: Row, message: Message, place: Place) -> Iterator[Move]:
        member, time = SUBAGENTS if row.subagent_call else self._member, self._time
        reply, reply_id = self._reply, message.id or row.uuid
        tokens = message.usage.tokens() if message.usage else None
        if row.subagent_call or reply is None or reply.id != reply_id:
            reply = Reply(member, time, place, reply_id, message.model, tokens=tokens)
            reply.key = hash((reply_id, row.request_id)) if row.request_id else None
            reply.output_at_first_row = tokens.output if tokens else 0
            if row.subagent_call:
                yield reply
                return
            yield from self._flush(is_last=False)
            self._reply = reply
        if tokens:
            reply.tokens = tokens  # each row repeats the count so far
            if row.is_of_stream:
                self._turn_output[reply_id] = tokens.output
        if member == SUBAGENTS:
            return
        text = message.text
        if text:
            reply.text, reply.place = text, place
        if not reply.calls:
            reply.time = time
        if row.is_api_error_message:
            reply.stop = Stop.ERROR
        elif message.stop_reason:
            self._gives_stop_reasons = True
            if text and message.stop_reason in _FINAL:
                reply.stop = Stop.COMPLETED
        for block in message.blocks:
            if block.type == "tool_use":
                args = object_in(block.input)
                if args is None and bytes(block.input).startswith(b"{"):
                    self._history().skip(place, f"a call is nested over {MAX_DEPTH} levels deep")
                    continue
                cwd = row.cwd or self._cwd
                reply.calls[block.id] = Call(member, time, place, block.name, args or {}, cwd)

    def _user(self, row: Row, message: Message, place: Place) -> Iterator[Move]:
        if row.subagent_call or self._member == SUBAGENTS:
            return
        reply, has_results = self._reply, False
        for block in message.blocks:
            if block.type == "tool_result":
                has_results = True
                call = reply.calls.get(block.tool_use_id) if reply else None
                if call:
                    self._returned(call, row, block.output() if block.is_error else None)
        text = message.text
        if row.is_meta and reply and _HOOK_FEEDBACK in text[:80]:
            reply.stop = None  # a hook has refused to let the turn end
        if row.is_meta or row.is_compact_summary or (has_results and not text):
            return
        if text.startswith(_INTERRUPT):
            yield from self._flush(is_last=False)
            yield Interrupted(self._member, self._time, place)
        elif not has_results and not text.startswith(_LOCAL):
            self._heard.append(Heard(self._member, self._time, place, text))
            if reply is None or all(call.has_returned for call in reply.calls.values()):
                yield from self._flush(is_last=True)

    def _returned(self, call: Call, row: Row, error: str | None) -> None:
        call.has_returned, call.error = True, error
        call.took = max(self._time - call.time, 0) if call.time else 0
        if call.tool not in _BULKY:
            call.result = row.result
        if call.tool == "Read":
            call.time, call.took = self._time, 0  # it saw whatever was written until it returned

    def _flush(self, *, is_last: bool) -> Iterator[Move]:
        """`is_last` says that a reply without calls is known to have ended its turn."""
        reply, self._reply = self._reply, None
        if reply:
            if is_last and not reply.stop:
                reply.stop = Stop.COMPLETED
            yield reply
            yield from reply.calls.values()
        yield from self._heard
        self._heard.clear()
