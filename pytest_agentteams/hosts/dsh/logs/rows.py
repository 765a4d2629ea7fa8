"""The parts of a DSH session's rows that matter to the rules."""

from typing import Any

from msgspec import Raw, Struct, field

from ....core.events import Status
from ....logs.reader import Count


class Shape(Struct, rename="camel"):
    """Keys that a subclass does not name are dropped."""


class Header(Shape):
    version: Any
    id: str
    cwd: str = ""
    parent_session: str | None = None
    is_seeded: bool = False
    origin: Any = None


class Row(Shape):
    """Only a row of a type that we know has to be more than an object."""

    type: Any = None
    time: Any = None
    data: Raw = Raw(b"null")


class Block(Shape):
    type: str
    text: str = ""


class Skill(Shape):
    name: str


class Source(Shape):
    kind: str = ""
    sender_session_id: str = ""
    model: str = ""
    entries: list[Skill] = []


class Message(Shape):
    id: str = ""
    content: list[Block] = []
    source: Source = field(default_factory=Source)
    tool_call_id: str = ""
    is_error: bool = False

    def text(self, skip: int = 0) -> str:
        return "\n".join(block.text for block in self.content[skip:] if block.type == "text")


class Usage(Shape):
    input_tokens: Count = 0
    cache_read_tokens: Count = 0
    cache_write_tokens: Count = 0
    output_tokens: Count = 0


class Reply(Shape):
    message: Message
    usage: Usage | None = None


class Call(Shape):
    call_id: str
    name: str
    arguments: str = ""


class Failure(Shape):
    code: str | None = None


class Result(Shape):
    message: Message
    error: Failure | None = None
    meta: Any = None


class Splice(Shape):
    inserted: list[Message] = []
    outcome: str | None = None


class Reason(Shape):
    kind: str
    reason: Any = None


class TurnEnd(Shape):
    reason: Reason


class Member(Shape):
    id: str
    name: str
    phase: str
    description: str = ""


class Task(Shape):
    """The Lead's log gives the owner's session, and a tool's result gives its name."""

    id: str
    revision: int
    subject: str
    status: Status
    blocked_by: tuple[str, ...] = ()
    write_scopes: tuple[str, ...] = ()
    owner_id: str | None = None
    owner_name: str | None = None


class MemberChange(Shape):
    member: Member


class TaskChange(Shape):
    task: Task


class Job(Shape):
    job_id: str | int | None = None
