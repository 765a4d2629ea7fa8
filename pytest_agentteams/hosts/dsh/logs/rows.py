"""The parts of a DSH session's rows that matter to the rules, and what they mean as events.

The reader of saved logs and the driver of the real runtime both read rows through these classes.
"""

from typing import Any

from msgspec import Raw, Struct, field

from ....core import events as ev
from ....logs.reader import Count, Json
from ..catalogue import REASONS

_STOPS = {"completed": ev.Stop.COMPLETED, "aborted": ev.Stop.ABORTED}
# By a message's source: how many blocks of its own the runtime puts before the sender's words.
_PREAMBLES = {"agent-message": 1, "subagent-settled": 2}


class Shape(Struct, rename="camel"):
    """Keys that a subclass does not name are dropped."""


class Header(Shape):
    """The first row of a log."""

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
    """A part of a message."""

    type: str
    text: str = ""


class Skill(Shape):
    """An entry in the list of skills that a model is offered."""

    name: str


class Source(Shape):
    """Where a message came from."""

    kind: str = ""
    sender_session_id: str = ""
    model: str = ""
    entries: list[Skill] = []


class Message(Shape):
    """Mail, a model's reply or a tool's result."""

    id: str = ""
    content: list[Block] = []
    source: Source = field(default_factory=Source)
    tool_call_id: str = ""
    is_error: bool = False

    def text(self, skip: int = 0) -> str:
        return "\n".join(block.text for block in self.content[skip:] if block.type == "text")

    @property
    def body(self) -> str:
        """The sender's own words, if this is mail."""
        return self.text(skip=_PREAMBLES.get(self.source.kind, 0))


class Usage(Shape):
    """The tokens of one reply."""

    input_tokens: Count = 0
    cache_read_tokens: Count = 0
    cache_write_tokens: Count = 0
    output_tokens: Count = 0


class Reply(Shape):
    """The data of `assistant/message`."""

    message: Message
    usage: Usage | None = None


class Call(Shape):
    """The data of `tool/call`."""

    call_id: str
    name: str
    arguments: str = ""


class Failure(Shape):
    """The error of a refused call."""

    code: str | None = None


class Result(Shape):
    """The data of `tool/result`."""

    message: Message
    error: Failure | None = None
    meta: Any = None

    @property
    def code(self) -> str | None:
        return self.error.code if self.error else None

    @property
    def reason(self) -> ev.Reason:
        """Why the call was refused, if it was."""
        return REASONS.get(self.code, ev.Reason.OTHER)


class Splice(Shape):
    """The data of `agent/inbox/spliced`: mail has reached an inbox."""

    inserted: list[Message] = []
    outcome: str | None = None


class StopReason(Shape):
    """Why a turn ended."""

    kind: str
    reason: Any = None

    @property
    def stop(self) -> ev.Stop:
        return _STOPS.get(self.kind, ev.Stop.ERROR)


class TurnEnd(Shape):
    """The data of `turn/end`."""

    reason: StopReason


class Member(Shape):
    """A teammate, as the roster has it."""

    id: str
    name: str
    phase: str
    description: str = ""


class Task(Shape):
    """The Lead's log gives the owner's session, and a tool's result gives its name."""

    id: str
    revision: int
    subject: str
    status: ev.Status
    blocked_by: tuple[str, ...] = ()
    write_scopes: tuple[str, ...] = ()
    owner_id: str | None = None
    owner_name: str | None = None

    def as_task(self, owner: str | None) -> ev.Task:
        return ev.Task(
            self.id,
            self.subject,
            self.status,
            owner,
            self.blocked_by,
            self.write_scopes,
            self.revision,
        )


class MemberChange(Shape):
    """The data of `team/member`."""

    member: Member


class TaskChange(Shape):
    """The data of `team/task`."""

    task: Task


class Job(Shape):
    """The data of `job/registered` and `job/settled`: a command in the background."""

    job_id: str | int | None = None


def wait_end(result: Json) -> ev.WaitEnd:
    if result.get("timedOut"):
        return ev.WaitEnd.TIMEOUT
    return ev.WaitEnd.AT_ONCE if result.get("noProgress") else ev.WaitEnd.CHANGE
