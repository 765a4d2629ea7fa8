"""The parts of a Claude Code log's rows that matter to the rules.

Most of a log's bytes are files' contents and tools' output. Those fields are `Raw`: the decoder
only finds their ends, and the few that matter are decoded later.
"""

from datetime import UTC, datetime
from typing import Any

from msgspec import Raw, Struct, field

from ....logs.costs import Tokens
from ....logs.reader import Count, Json, decode, json_object

_NULL = Raw(b"null")


class Block(Struct, gc=False):
    """A part of a message: text, a call or a call's result."""

    type: str
    text: str = ""
    id: str = ""
    name: str = ""
    input: Raw = _NULL
    tool_use_id: str = ""
    content: Raw = _NULL
    is_error: bool | None = None

    def output(self) -> str:
        """The text of a tool's result."""
        content = (json_object(b'{"content":%b}' % bytes(self.content)) or {}).get("content")
        parts = content if isinstance(content, list) else [{"text": content or ""}]
        return "\n".join(str(part.get("text", "")) for part in parts if isinstance(part, dict))


class Usage(Struct, gc=False):
    """The tokens of one reply, or in a `result` row those of a whole turn."""

    input_tokens: Count | None = None
    cache_creation_input_tokens: Count | None = None
    cache_read_input_tokens: Count | None = None
    output_tokens: Count | None = None

    def tokens(self) -> Tokens:
        return Tokens(
            self.input_tokens or 0,
            self.cache_creation_input_tokens or 0,
            self.cache_read_input_tokens or 0,
            self.output_tokens or 0,
        )


class Message(Struct, gc=False):
    """What the user or the model said."""

    content: str | list[Block]
    id: str | None = None
    model: str = ""
    stop_reason: str | None = None
    usage: Usage | None = None

    @property
    def blocks(self) -> list[Block]:
        return [] if isinstance(self.content, str) else self.content

    @property
    def text(self) -> str:
        if isinstance(self.content, str):
            return self.content
        return "\n".join([block.text for block in self.content if block.type == "text"])


class Row(Struct, rename="camel", gc=False):
    """A row of a transcript, or of the output of `--output-format stream-json`."""

    type: str
    subtype: Any = None
    uuid: str = ""
    timestamp: datetime | None = None
    message: Message | None = None
    session_id: str = ""
    request_id: str | None = None
    version: str = ""
    cwd: str = ""
    agent_name: str | None = None
    team_name: str | None = None
    is_sidechain: bool = False
    is_meta: bool = False
    is_compact_summary: bool = False
    is_api_error_message: bool = False
    tool_use_result: Raw = _NULL
    attachment: Raw = _NULL
    # The stream spells its keys differently.
    stream_id: str = field(default="", name="session_id")
    stream_version: str = field(default="", name="claude_code_version")
    stream_result: Raw = field(default=_NULL, name="tool_use_result")
    subagent_call: str | None = field(default=None, name="parent_tool_use_id")
    usage: Usage | None = None

    @property
    def is_of_stream(self) -> bool:
        return bool(self.stream_id) and not self.session_id  # a transcript's row may have both

    @property
    def time(self) -> int:
        """0 in a stream, which has no times."""
        return milliseconds(self.timestamp) if self.timestamp else 0

    @property
    def result(self) -> Json:
        """A tool's structured result. That of an error is only a text."""
        return object_in(self.stream_result if self.is_of_stream else self.tool_use_result) or {}


def row_in(line: bytes) -> Row | ValueError | None:
    """None for a line that is no JSON object, and the error for a message of the wrong shape."""
    try:
        row = decode(line, Row)
    except ValueError as error:
        fields = json_object(line)
        if fields is None:
            return None
        return error if fields.get("type") in ("user", "assistant") else Row("other")
    is_whole = row.message and (row.is_of_stream or (row.uuid and row.timestamp))
    if not is_whole and row.type in ("user", "assistant"):
        return ValueError("it lacks its `message`, `uuid` or `timestamp`")
    return row


def object_in(raw: Raw) -> Json | None:
    return json_object(bytes(raw))


class Stamped(Struct):
    """A protocol frame, of which only the time is read."""

    timestamp: datetime | None = None


def milliseconds(moment: datetime) -> int:
    return round((moment if moment.tzinfo else moment.replace(tzinfo=UTC)).timestamp() * 1000)
