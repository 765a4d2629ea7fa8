"""The parts of a rollout's rows that matter to the rules. Keys that are not named are dropped."""

from datetime import UTC, datetime
from typing import Any

from msgspec import Raw, Struct, field

from ....logs.reader import Count, decode, parser_of

MAX_OUTPUT = 400  # characters, which is enough to tell a result from a refusal


class Row(Struct):
    """Only a row of a type that we know has to be more than an object."""

    type: Any = None
    timestamp: Any = None
    ordinal: Any = None
    payload: Raw = Raw(b"null")

    @property
    def time(self) -> int:
        """Milliseconds since 1970. Raises `ValueError` if the row has no time."""
        moment = datetime.fromisoformat(str(self.timestamp))
        return max(round(moment.replace(tzinfo=moment.tzinfo or UTC).timestamp() * 1000), 0)


class Meta(Struct):
    """The payload of `session_meta`."""

    id: str
    session_id: str | None = None  # the Lead's id
    cwd: str = ""
    cli_version: Any = None
    source: Any = None
    agent_path: str | None = None
    subagent_history_start_ordinal: int | None = None

    @property
    def parent(self) -> str | None:
        """The thread that spawned it. Codex's own helpers, such as its reviewer, have none."""
        match self.source:
            case {"subagent": {"thread_spawn": {"parent_thread_id": str(parent)}}}:
                return parent
        return self.session_id if self.agent_path and self.session_id != self.id else None


class Typed(Struct):
    """Any payload or item, for its type alone."""

    type: str


class Part(Struct):
    """A piece of a message or of an output."""

    text: str = ""
    encrypted_content: str = ""


class ToolRow(Typed):
    """A call, or its output."""

    call_id: str
    name: str = ""
    namespace: str | None = None
    arguments: str = ""
    input: str = ""  # a script or a patch
    output: str | list[Part] = ""

    @property
    def text(self) -> str:
        """How the output starts. Of a script's, that is its status and its last part."""
        if isinstance(self.output, str):
            return self.output[:MAX_OUTPUT]
        return "".join(part.text[:MAX_OUTPUT] for part in self.output[:1] + self.output[1:][-1:])


class AgentMail(Struct):
    """The payload of `agent_message`, which is written when the mail is read."""

    author: str
    content: list[Part]

    def split(self) -> tuple[str, str]:
        """Its type, and its text, which may be ciphertext."""
        whole = "".join(part.text + part.encrypted_content for part in self.content)
        heading, _, text = whole.partition("Payload:\n")
        return heading.partition("\n")[0].removeprefix("Message Type: "), text


class FileChange(Struct):
    """What a patch did to one file."""

    type: str
    content: str | None = None
    unified_diff: str = ""
    move_path: str | None = None

    def marked(self, mark: str) -> str:
        lines = self.unified_diff.split("\n")
        return "".join(f"{line[1:]}\n" for line in lines if line.startswith(mark))


class ParsedCommand(Typed):
    """One part of a command, as Codex understood it."""

    path: str | None = None


class Item(Typed):
    """What `item_completed` tells of: such as a prompt, a patch or a command."""

    status: Any = None
    content: Raw = Raw(b"[]")
    changes: dict[str, FileChange] = {}
    command: list[str] = []
    parsed_cmd: list[ParsedCommand] = []
    cwd: str = ""
    exit_code: int | None = None


class Happening(Typed):
    """The payload of `event_msg`."""

    item: Item | None = None
    last_agent_message: str | None = None
    error: Any = None


class Usage(Struct):
    """The tokens of one reply. The input includes what was read from the cache or written to it."""

    input_tokens: Count = 0
    cached_input_tokens: Count = 0
    cache_write_input_tokens: Count = 0
    output_tokens: Count = 0


class Charge(Struct):
    """The payload of `token_usage_record`, or for its model that of `turn_context`."""

    model: str = ""
    usage: Usage = field(default_factory=Usage)


parse = parser_of(Row)


def parse_tool_row(line: bytes) -> ToolRow | None:
    try:
        return decode(decode(line, Row).payload, ToolRow)
    except ValueError:
        return None
