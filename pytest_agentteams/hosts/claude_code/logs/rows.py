"""The parts of a Claude Code transcript's rows that matter to the rules."""

from datetime import UTC, datetime
from typing import Any

from msgspec import Struct

from ....logs.reader import Count


class Block(Struct):
    """A part of a message: text, a call or a call's result."""

    type: str
    text: str = ""
    id: str = ""
    name: str = ""
    input: Any = None
    tool_use_id: str = ""
    content: Any = None
    is_error: bool | None = None

    def output(self) -> str:
        """The text of a tool's result."""
        parts = self.content if isinstance(self.content, list) else [{"text": self.content or ""}]
        return "\n".join(str(part.get("text", "")) for part in parts if isinstance(part, dict))


class Usage(Struct):
    """The tokens of one reply."""

    input_tokens: Count | None = None
    cache_creation_input_tokens: Count | None = None
    cache_read_input_tokens: Count | None = None
    output_tokens: Count | None = None

    @property
    def all_input(self) -> int:
        cached = (self.cache_creation_input_tokens or 0) + (self.cache_read_input_tokens or 0)
        return (self.input_tokens or 0) + cached


class Message(Struct):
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
        return "\n".join(block.text for block in self.content if block.type == "text")


class Row(Struct, rename="camel"):
    """A `user` or `assistant` row."""

    uuid: str
    timestamp: datetime
    message: Message
    session_id: str = ""
    version: str = ""
    cwd: str = ""
    agent_name: str | None = None
    team_name: str | None = None
    is_sidechain: bool = False
    is_meta: bool = False
    is_compact_summary: bool = False
    is_api_error_message: bool = False
    tool_use_result: Any = None

    @property
    def time(self) -> int:
        return milliseconds(self.timestamp)


class Stamped(Struct):
    """A protocol frame, of which only the time is read."""

    timestamp: datetime | None = None


def milliseconds(moment: datetime) -> int:
    return round((moment if moment.tzinfo else moment.replace(tzinfo=UTC)).timestamp() * 1000)
